"""Score texts with a causal or masked language model of Hugging Face."""

import json
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field
from functools import cached_property, partial
from itertools import chain, pairwise
from typing import Any

import numpy as np
import pandas as pd

from lingblame.core.corpus import Corpus
from lingblame.core.language_model import Choice, LanguageModel, Tokens
from lingblame.formats.frames import Frame
from lingblame.formats.inputs import Input
from lingblame.support.arrays import Floats, Ints
from lingblame.support.errors import LingblameError
from lingblame.support.files import hash_bytes
from lingblame.systems.huggingface import Checkpoint, window_size
from lingblame.systems.runs import Batch, run_batches

_LONGEST_WINDOW = 2048
_TOKENS_AT_ONCE = 512
"""With the window, this bounds the logits that are held, however long the text is."""
_WORDS_IN_BATCH, _WORD_LENGTH, _SLOWER_THAN_TAGGERS = 1000, 5, 10
_LONGEST_FORM = 24
"""In tokens. A window leaves this much room for a branch."""


@dataclass
class _Pass:
    """One row of a batch. Its answer scores each of `asked`: the token, and both kinds of boundary."""

    ids: list[int]
    asked: list[tuple[int, int]] = field(default_factory=list)
    """A place, and the token that the model's output there is asked about."""
    parents: list[int] | None = None
    """For a trie, the place before each place. A token then sees only those on its own path."""


@dataclass(frozen=True)
class Scorer(Checkpoint):
    """A `LanguageModel`."""

    @cached_property
    def is_masked(self) -> bool:
        from transformers import MODEL_FOR_MASKED_LM_MAPPING

        is_causal = any(getattr(self.config, key, False) for key in ("is_decoder", "causal"))
        return type(self.config) in MODEL_FOR_MASKED_LM_MAPPING and not is_causal

    def load(self) -> object:
        return self._boundaries

    @cached_property
    def _parts(self) -> tuple[Any, Any]:
        tokenizer, model = self.open(
            "AutoModelForMaskedLM" if self.is_masked else "AutoModelForCausalLM", "language model"
        )
        if model.config.is_encoder_decoder or model.get_output_embeddings() is None:
            raise LingblameError(f"{self.name}: is no causal or masked language model")
        # Half precision is slow on a processor, and its bits would depend on the batch.
        return tokenizer, model.float() if model.device.type == "cpu" and self.signature else model

    def totals(self, texts: Sequence[str], prefix: str = "") -> tuple[Floats, Ints]:
        scores = [each.log_probability for each in self.tokens(texts, prefix)]
        return np.array([each.sum() for each in scores]), np.array([len(each) for each in scores], np.int64)

    def tokens(self, texts: Sequence[str], prefix: str = "") -> list[Tokens]:
        found = []
        for rows in self._answers("_tokens", [(text,) for text in texts], prefix):
            table = np.array(rows)
            found.append(Tokens(table[:-1, :2].astype(int), table[:-1, 2], table[:-1, 3] > 0, table[:, 4:]))
        return found

    def choices(
        self, texts: Sequence[str], asked: Sequence[Sequence[Choice]], prefix: str = ""
    ) -> list[list[Floats]]:
        answers = self._answers("_choices", list(zip(texts, asked, strict=True)), prefix)
        return [[np.array(scores) for scores in answer] for answer in answers]

    def _answers(self, method: str, jobs: list[Any], prefix: str) -> list[Any]:
        """A job starts with its text. Equal jobs are done once, so that equal texts score exactly alike."""
        keys = [json.dumps(job) for job in jobs]
        by_key = dict(sorted(zip(keys, jobs, strict=True), key=lambda each: len(each[1][0])))
        due = list(by_key.values())
        # A masked model reads a text once for each token, and so gets more time.
        words = np.array([len(job[0]) // _WORD_LENGTH + 1 for job in due], np.int64)
        words *= np.minimum(words, _TOKENS_AT_ONCE) if self.is_masked else 1
        starts = np.flatnonzero(np.diff(np.cumsum(words) // _WORDS_IN_BATCH, prepend=-1)).tolist()
        batches = [
            Batch(
                json.dumps([method, prefix, due[start:end]]).encode(),
                range(start, end),
                _SLOWER_THAN_TAGGERS * int(words[start:end].sum()),
                partial(_answer, method, due[start:end], prefix),
            )
            for start, end in pairwise([*starts, len(due)])
        ]

        def blame(passages: range, cause: str) -> LingblameError:
            return LingblameError(f"{self.name} fails on {due[passages[0]][0][:60]!r}: {cause}")

        answers = chain.from_iterable(map(json.loads, run_batches(self.name, self, batches, blame)))
        found = dict(zip(by_key, answers, strict=True))
        return [found[key] for key in keys]

    def _encode(self, texts: list[str]) -> list[Any]:
        """A text that spells a special token stays text."""
        options = {"add_special_tokens": False, "split_special_tokens": True, "verbose": False}
        return list(self._parts[0](texts, **options).encodings) if texts else []

    def _tokens(self, jobs: list[tuple[str]], prefix: str) -> list[Any]:
        encoded = self._encode([prefix + text for (text,) in jobs])
        passes = [list((self._masked if self.is_masked else self._causal)(each)) for each in encoded]
        answers, tables = iter(self._run([each for own in passes for each in own])), []
        for text, own in zip(encoded, passes, strict=True):
            scores = np.concatenate([*(next(answers) for _ in own), np.zeros((1, 3))])[: len(text) + 1]
            table = np.zeros((len(scores), 6))
            table[:-1, :2] = np.reshape(text.offsets, (-1, 2)) - len(prefix)
            table[:-1, 2], table[:-1, 3] = scores[:-1, 0], np.equal(text.ids, self._unknown)
            if not self.is_masked:
                table[:, 4:] = scores[:, 1:]
                table[:-1, 4:] *= self._boundaries.cpu().numpy()[text.ids]
            tables.append(table[int(np.sum(table[:-1, 1] <= 0)) if prefix else 0 :].tolist())
        return tables

    def _causal(self, text: Any) -> Iterator[_Pass]:
        """Past the window, a token has at least half of it as context."""
        ids, done, end = [*text.ids, self._first], 0, self._window
        while done < len(ids):
            start, end = max(0, end - self._window), min(end, len(ids))
            asked = [(place - start, ids[place]) for place in range(done, end)]
            yield _Pass([self._first, *ids[start : end - 1]], asked)
            done, end = end, end + self._window // 2

    def _masked(self, text: Any) -> Iterator[_Pass]:
        """PLL-word-l2r (Kauf and Ivanova 2023): a token is masked together with the rest of its word."""
        tokenizer, ids, words = self._parts[0], text.ids, text.word_ids
        frame = tokenizer(tokenizer.mask_token)["input_ids"]
        before, after = frame[: (cut := frame.index(tokenizer.mask_token_id))], frame[cut + 1 :]
        size = self._window - len(before) - len(after)
        for place, token in enumerate(ids):
            start = max(0, min(place - size // 2, len(ids) - size))
            shown = [
                tokenizer.mask_token_id if other >= place and words[other] == words[place] else ids[other]
                for other in range(start, min(start + size, len(ids)))
            ]
            yield _Pass([*before, *shown, *after], [(len(before) + place - start, token)])

    def _choices(self, jobs: list[tuple[str, Sequence[Choice]]], prefix: str) -> list[Any]:
        if self.is_masked or not self._takes_tries:
            return [[[np.nan] * len(each.forms) for each in choices] for _, choices in jobs]
        # A trie's mask takes the place of any sliding window that the model would apply.
        sliding = getattr(self._parts[1].config.get_text_config(), "sliding_window", None) or self._window
        reach = min(self._window, sliding) - _LONGEST_FORM - 1
        tries: list[_Trie] = []
        found: list[list[list[tuple[int, slice] | None]]] = []
        for (text, choices), encoded in zip(
            jobs, self._encode([prefix + job[0] for job in jobs]), strict=True
        ):
            text, ends, trie = prefix + text, [0, *(end for _, end in encoded.offsets)], None
            ids = encoded.ids
            found.append([])
            for start, forms in choices:
                start += len(prefix)
                fork = int(np.searchsorted(ends[1:], len(text[:start].rstrip()), "right"))
                if trie is None or fork - trie.start > reach or len(trie.asked) > 2 * _TOKENS_AT_ONCE:
                    skipped = fork - reach // 2 if fork > reach else 0
                    tries.append(trie := _Trie([self._first], [], [-1], skipped, skipped))
                trie.grow(ids, fork)
                # A few words before the form are enough to tokenise it as in the whole text.
                left = text[max(0, ends[fork] - 40) : start]
                stem, *whole = self._encode(
                    [left[: len(left) - start + ends[fork]], *(left + f for f in forms)]
                )
                found[-1].append(
                    [
                        (len(tries) - 1, trie.ask(each.ids[len(stem) :]))
                        if each.ids[: len(stem)] == stem.ids
                        and 0 < len(each) - len(stem) <= _LONGEST_FORM
                        and self._unknown not in each.ids[len(stem) :]
                        else None
                        for each in whole
                    ]
                )
        answers = self._run(tries)

        def score(trie: int, rows: slice) -> float:
            return float(answers[trie][rows][:-1, 0].sum() + answers[trie][rows][-1, 1])

        return [[[score(*form) if form else np.nan for form in forms] for forms in own] for own in found]

    @cached_property
    def _takes_tries(self) -> bool:
        """Recurrent models, and those that take positions from the order of tokens, cannot."""
        one, two, three = self._encode(["a b c"])[0].ids[:3]
        trie = _Pass([self._first, one, one, one, two, three], [(5, one)], [-1, 0, 1, 2, 0, 4])
        try:
            (branched,), (alone,) = (
                self._run([trie]),
                self._run([_Pass([self._first, two, three], [(2, one)])]),
            )
        except (TypeError, ValueError, RuntimeError, IndexError):
            return False
        return bool(np.allclose(branched, alone, atol=1e-3 if self._parts[1].dtype.itemsize > 2 else 0.2))

    def _run(self, passes: Sequence[_Pass]) -> list[Floats]:
        """Passes of like length go together, padded on the right, where padding moves no position."""
        answers: list[Any] = [None] * len(passes)
        order = sorted(range(len(passes)), key=lambda each: -len(passes[each].ids))
        while order:
            size = max(1, _TOKENS_AT_ONCE // len(passes[order[0]].ids))
            group, order = order[:size], order[size:]
            scores = self._forward([passes[each] for each in group])
            parts = np.split(scores, np.cumsum([len(passes[each].asked) for each in group]))
            for each, part in zip(group, parts, strict=False):
                answers[each] = part
        return answers

    def _forward(self, passes: Sequence[_Pass]) -> Floats:
        import torch

        tokenizer, model = self._parts
        width = len(passes[0].ids)
        ids = np.full((len(passes), width), tokenizer.pad_token_id or 0)
        for row, each in enumerate(passes):
            ids[row, : len(each.ids)] = each.ids
        given = {"input_ids": ids, "attention_mask": np.arange(width) < [[len(each.ids)] for each in passes]}
        if passes[0].parents:
            sees = np.tile(np.eye(width, dtype=np.bool_), (len(passes), 1, 1))
            for row, each in enumerate(passes):
                for place, parent in enumerate((each.parents or [])[1:], 1):
                    sees[row, place] |= sees[row, parent]
            given |= {"attention_mask": sees[:, None], "position_ids": sees.sum(-1) - 1}
        inputs = {name: torch.tensor(value, device=model.device).long() for name, value in given.items()}
        if passes[0].parents:
            inputs["attention_mask"] = (1 - inputs["attention_mask"]).to(model.dtype) * torch.finfo(
                model.dtype
            ).min
        asked = [
            (row * width + place, token) for row, each in enumerate(passes) for place, token in each.asked
        ]
        places, tokens = torch.tensor(asked, device=model.device, dtype=torch.long).reshape(-1, 2).T
        places, which = places.unique(return_inverse=True)
        # The output layer is much of the work, so it gets only the places that are asked about.
        with (
            torch.inference_mode(),
            model.get_output_embeddings().register_forward_pre_hook(lambda _, x: x[0].flatten(0, 1)[places]),
        ):
            logits = model(**inputs, **({} if self.is_masked else {"use_cache": False})).logits
            logits = (logits if logits.ndim == 2 else logits.flatten(0, 1)[places]).float()
            logits -= logits.amax(-1, keepdim=True)
            chosen, weights = logits[which, tokens], logits.exp_()
            total = weights.sum(-1).log()[which, None]
            boundaries = (weights @ self._boundaries[: weights.shape[1]]).clamp(min=1e-30).log()[which]
            return np.asarray((torch.column_stack([chosen, boundaries]) - total).cpu().numpy(), np.float64)

    @cached_property
    def _boundaries(self) -> Any:
        """Shape (vocabulary, 2), as in `Tokens.boundary`. A piece of a character counts as a letter."""
        import regex
        import torch

        tokenizer, model = self._parts
        marks = torch.zeros(max(len(tokenizer), model.get_output_embeddings().weight.shape[0]), 2)
        if not self.is_masked:
            # Some decoders drop the space before the first token, so each is decoded after another.
            anchor = self._encode(["a"])[0].ids[:1]
            pairs = [anchor, *([*anchor, token] for token in range(len(tokenizer)))]
            alone, *texts = tokenizer.backend_tokenizer.decode_batch(pairs, skip_special_tokens=False)
            starts, breaks = [text[len(alone) :][:1] for text in texts], regex.compile(r"[^\pL\pN\pM\ufffd]")
            marks[: len(starts)] = torch.tensor([(bool(breaks.match(s)), s == " ") for s in starts])
            marks[tokenizer.eos_token_id or self._first] = 1
        return marks.to(model.device)

    @cached_property
    def _first(self) -> int:
        """BOS, which many tokenizers do not add. A model without one has seen EOS before each text."""
        tokenizer, model = self._parts
        for token in (
            tokenizer.bos_token_id,
            getattr(model.config, "bos_token_id", None),
            tokenizer.eos_token_id,
        ):
            if token is not None and token < len(tokenizer):
                return int(token)
        raise LingblameError(f"{self.name}: has no BOS or EOS token after which a first word could be scored")

    @cached_property
    def _unknown(self) -> int:
        unknown = self._parts[0].unk_token_id
        return -1 if unknown is None else int(unknown)

    @cached_property
    def _window(self) -> int:
        return min(window_size(self._parts[0], self._parts[1].config.get_text_config()), _LONGEST_WINDOW)


@dataclass
class _Trie(_Pass):
    """The tokens `start:end` of a text as a trunk, and the branches that leave it."""

    start: int = 0
    end: int = 0
    tip: int = 0
    children: dict[tuple[int, int], int] = field(default_factory=dict)

    def grow(self, ids: list[int], end: int) -> None:
        for token in ids[self.end : end]:
            self.tip = self._child(self.tip, token)
        self.end = end

    def ask(self, form: list[int]) -> slice:
        """The rows of the answer: one for each token after the trunk, and one for the boundary."""
        first, place = len(self.asked), self.tip
        for token in form:
            self.asked.append((place, token))
            place = self._child(place, token)
        self.asked.append((place, 0))
        return slice(first, len(self.asked))

    def _child(self, parent: int, token: int) -> int:
        assert self.parents is not None
        if (place := self.children.setdefault((parent, token), len(self.ids))) == len(self.ids):
            self.ids.append(token)
            self.parents.append(parent)
        return place


def _answer(method: str, jobs: list[Any], prefix: str, model: Scorer, part: range) -> bytes:
    return json.dumps(getattr(model, method)(jobs[part.start : part.stop], prefix)).encode()


@dataclass(frozen=True, eq=False)
class LanguageSystem:
    """A language model as a system. The task says what it is asked."""

    name: str
    model: Scorer
    ask: Callable[[LanguageModel, Corpus], pd.DataFrame]

    def output(self, corpus: Corpus) -> Input:
        table = self.ask(self.model, corpus)
        checksum = hash_bytes(table.to_csv().encode(errors="replace"))
        return Input("system", self.name, self.name, checksum, Frame(self.name, table), from_model=True)
