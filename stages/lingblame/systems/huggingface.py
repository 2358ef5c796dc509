"""Load a model of Hugging Face, and run a token classifier."""

from dataclasses import dataclass
from functools import cached_property
from importlib.metadata import PackageNotFoundError, version
from os.path import expanduser, isdir
from pathlib import Path
from typing import Any, ClassVar

import numpy as np

from lingblame.core.corpus import Corpus
from lingblame.formats.entities import OUTSIDE, TAG
from lingblame.formats.inputs import Input
from lingblame.sources.tokenizers import described
from lingblame.support.errors import LingblameError
from lingblame.support.files import hash_folder
from lingblame.systems.layers import WORDS
from lingblame.systems.system import BATCH_WORDS

_WINDOWS_AT_ONCE = 16
_USUAL_SUBWORDS = 512


@dataclass(frozen=True)
class Checkpoint:
    source: Any
    """A name on the Hub, a folder, or a pipeline."""

    @cached_property
    def signature(self) -> str:
        """A pipeline has none: its weights may change in memory."""
        if not isinstance(self.source, str):
            return ""
        try:
            libraries = [version(name) for name in ("transformers", "tokenizers", "torch")]
        except PackageNotFoundError:
            raise LingblameError("hf:NAME needs the hf extra: pip install 'lingblame[hf]'") from None
        weights = self._commit or hash_folder(Path(self.source).expanduser())
        return " ".join(["hf", *libraries, self.source, weights])

    @cached_property
    def _commit(self) -> str | None:
        """Of a model on the Hub."""
        from huggingface_hub import hf_hub_download

        if isdir(expanduser(self.source)):  # noqa: PTH111, PTH112 (pathlib raises for a name that is too long)
            return None
        try:
            return Path(hf_hub_download(self.source, "config.json")).parent.name
        # The library's faults and those of its HTTP client share no narrower class.
        except Exception as fault:
            cause = " ".join(str(fault).split())
            raise LingblameError(
                f"{self.source}: is no folder, and Hugging Face gives no model: {cause}"
            ) from None

    @property
    def name(self) -> str:
        return (
            self.source if isinstance(self.source, str) else self.source.model.name_or_path or "the pipeline"
        )

    @cached_property
    def config(self) -> Any:
        return self._pretrained("AutoConfig") if isinstance(self.source, str) else self.source.model.config

    def open(self, auto_class: str, kind: str) -> tuple[Any, Any]:
        """The tokenizer and the model. `kind` is what a message calls the model, as in "token classifier"."""
        if isinstance(self.source, str):
            tokenizer, model = self._load(auto_class, kind)
        else:
            tokenizer, model = self.source.tokenizer, self.source.model
        if not getattr(tokenizer, "is_fast", False):
            raise LingblameError(
                f"{self.name}: needs a fast tokenizer, which tells where each subword stands"
            )
        return tokenizer, model.eval()

    def _load(self, auto_class: str, kind: str) -> tuple[Any, Any]:
        import torch

        model, found = self._pretrained(auto_class, output_loading_info=True)
        tokenizer = self._pretrained("AutoTokenizer")
        # The library fills in both silently: weights with random numbers, and a vocabulary with nothing.
        if found["missing_keys"]:
            raise LingblameError(f"{self.name}: is no trained {kind}; it lacks {min(found['missing_keys'])}")
        if len(tokenizer) <= len(tokenizer.all_special_ids):
            raise LingblameError(f"{self.name}: has no tokenizer; save that into the model's folder")
        device = (
            "cuda" if torch.cuda.is_available() else "mps" if torch.backends.mps.is_available() else "cpu"
        )
        return tokenizer, model.to(device)

    def _pretrained(self, auto_class: str, **options: Any) -> Any:
        import transformers

        options |= {"revision": self._commit, "trust_remote_code": False}
        # Its report lists unused weights, such as BERT's pooler. Missing ones are refused here.
        verbosity = transformers.logging.get_verbosity()
        transformers.logging.set_verbosity_error()
        try:
            return getattr(transformers, auto_class).from_pretrained(expanduser(self.source), **options)  # noqa: PTH111
        except Exception as fault:
            cause = f"cannot be loaded: {' '.join(str(fault).split()):.500}"
            if "trust_remote_code" in str(fault):
                cause = "needs code of its own, which is not run. If you trust it, give a pipeline in Python"
            raise LingblameError(f"{self.name}: {cause}") from None
        finally:
            transformers.logging.set_verbosity(verbosity)


@dataclass(frozen=True)
class ClassifierCheckpoint(Checkpoint):
    """A model that chooses among labels."""

    head: ClassVar[str]
    """As in the names of transformers' classes."""
    kind: ClassVar[str]

    def load(self) -> Any:
        return self._parts

    def check_labels(self, config: Any) -> None:
        raise NotImplementedError

    @cached_property
    def _parts(self) -> tuple[Any, Any]:
        tokenizer, model = self.open(f"AutoModelFor{self.head}", self.kind)
        if self.head not in type(model).__name__:
            raise LingblameError(f"{self.name}: is a {type(model).__name__}, and no {self.kind}")
        self.check_labels(model.config)
        return tokenizer, model


@dataclass(frozen=True)
class TokenClassifier(ClassifierCheckpoint):
    """A word gets the label of its first subword."""

    judged: tuple[str, ...]
    head, kind = "TokenClassification", "token classifier"
    accepts = frozenset({WORDS})
    batch_words = BATCH_WORDS

    @cached_property
    def tokenizer_file(self) -> Input | None:
        """As `--tokenizer` would give it. `open` refuses a tokenizer that has no such form."""
        own = self._pretrained("AutoTokenizer") if isinstance(self.source, str) else self.source.tokenizer
        backend = getattr(own, "backend_tokenizer", None)
        return backend and described(backend.to_str(), f"the tokenizer of {self.name}")

    def check_labels(self, config: Any) -> None:
        if config.id2label[0] == "LABEL_0":
            raise LingblameError(f"{self.name}: its labels have no names; set id2label in its config.json")

    def predict(self, batch: Corpus, layer: str) -> list[list[str]]:
        """Where windows overlap, a word takes its label from the one that has the most context around it."""
        tokenizer, model = self._parts
        sentences = [batch.form[words].tolist() for words in batch.sentences()]
        size = window_size(tokenizer, model.config)
        # With a space before each word, the subwords are those of training on split words.
        windows = tokenizer(
            ["".join(f" {word}" for word in words) for words in sentences],
            truncation=True,
            max_length=size,
            stride=size // 4,
            return_overflowing_tokens=True,
        )
        # A word of which the tokenizer keeps nothing, such as a soft hyphen, gets no label.
        labels = [[OUTSIDE if TAG in self.judged else "_"] * len(words) for words in sentences]
        ends = [np.cumsum([len(word) + 1 for word in words]) for words in sentences]
        best: dict[tuple[int, int], tuple[int, int]] = {}
        for window, chosen in _classify(tokenizer, model, windows).items():
            sentence, subwords = windows["overflow_to_sample_mapping"][window], windows.encodings[window]
            last_word = -1
            for place, (_, end) in enumerate(subwords.offsets):
                word = int(ends[sentence].searchsorted(end))
                if subwords.sequence_ids[place] is None or word == last_word:
                    continue
                # A window may begin inside a word, so the earliest subword comes before the widest context.
                rank, last_word = (end, -min(place, len(chosen) - 1 - place)), word
                if rank <= best.setdefault((sentence, word), rank):
                    best[sentence, word], labels[sentence][word] = rank, model.config.id2label[chosen[place]]
        return labels


def window_size(tokenizer: Any, config: Any) -> int:
    """Where the tokenizer states no limit: RoBERTa's first two positions are not for subwords."""
    positions = getattr(config, "max_position_embeddings", None) or _USUAL_SUBWORDS
    return int(tokenizer.model_max_length if tokenizer.model_max_length <= positions else positions - 2)


def _classify(tokenizer: Any, model: Any, windows: Any) -> dict[int, list[int]]:
    """The best label for each subword of each window. Windows of like length go together, to save padding."""
    import torch

    ids, chosen = windows["input_ids"], {}
    order = sorted(range(len(ids)), key=lambda window: len(ids[window]))
    for start in range(0, len(order), _WINDOWS_AT_ONCE):
        group = order[start : start + _WINDOWS_AT_ONCE]
        rows = [torch.tensor(ids[window], dtype=torch.long) for window in group]
        padded = torch.nn.utils.rnn.pad_sequence(rows, True, tokenizer.pad_token_id or 0)
        mask = torch.nn.utils.rnn.pad_sequence([torch.ones_like(row) for row in rows], True)
        with torch.inference_mode():
            scores = model(input_ids=padded.to(model.device), attention_mask=mask.to(model.device)).logits
        for window, row in zip(group, scores.argmax(-1).tolist(), strict=True):
            chosen[window] = row[: len(ids[window])]
    return chosen
