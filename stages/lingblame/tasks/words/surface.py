"""A corpus as the text that a language model reads, and the bits of its tokens as bits of words."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import pairwise

import numpy as np
import pandas as pd

from lingblame.core.corpus import Corpus
from lingblame.features.tagged_text import surface_forms
from lingblame.formats.running_text import needs_no_space
from lingblame.support.arrays import Floats, Ints, strings


def joint(left: str, right: str) -> str:
    """What stands between two texts that are read as one."""
    is_joined = not left[-1:].strip() or needs_no_space(left[-1:]) or needs_no_space(right[:1])
    return "" if is_joined else " "


def with_texts(corpus: Corpus) -> Corpus:
    """A sentence's `text` is kept if its words spell it. Otherwise it is written by `SpaceAfter`."""
    forms, given = surface_forms(corpus), corpus.metadata.get("text", [None] * corpus.sentence_count)
    texts = []
    for number, (words, text) in enumerate(zip(corpus.sentences(), given, strict=True)):
        tokens = list(filter(None, forms[words]))
        if not text or "".join(text.split()) != "".join("".join(tokens).split()):
            text, is_spaced = "", False
            for token, has_space in zip(tokens, _spaces_after(corpus, number, tokens), strict=True):
                text, is_spaced = text + joint(text, token) * is_spaced + token, has_space
        texts.append(text.strip())
    return replace(corpus, metadata={**corpus.metadata, "text": strings(texts)})


def _spaces_after(corpus: Corpus, sentence: int, tokens: list[str]) -> Iterator[bool]:
    if not corpus.blocks:
        yield from [True] * len(tokens)
        return
    covered = 0
    for line in corpus.blocks[sentence].lines:
        last = line.partition("\t")[0].rpartition("-")[2]
        if not line.startswith("#") and last.isdecimal() and int(last) > covered:
            covered = int(last)
            yield "SpaceAfter=No" not in line.rpartition("\t")[2]


@dataclass(frozen=True, eq=False)
class Surface:
    """The words as they are written, of a corpus `with_texts`. Its arrays have an entry for each of them.

    Any two divisions of the text are matched by its UTF-8 bytes without whitespace, which are its `spelling`.
    """

    corpus: Corpus

    @cached_property
    def word(self) -> Ints:
        """The gold word that carries the bits. For a multiword token, that is its first content word."""
        return np.flatnonzero(surface_forms(self.corpus) != "")

    @cached_property
    def of_gold(self) -> Ints:
        """For each gold word, the written word that it is, or is part of."""
        opens = np.ones(len(self.corpus), np.int64)
        for token in self.corpus.multiwords:
            opens[token.start + 1 : token.end] = 0
        return np.cumsum(opens) - 1

    @cached_property
    def spelling(self) -> bytes:
        return spelt(" ".join(self.corpus.metadata["text"]))

    @cached_property
    def ends(self) -> Ints:
        """In `spelling`."""
        return np.cumsum([len(spelt(form)) for form in surface_forms(self.corpus)[self.word]])

    def passages(self, by_document: bool) -> "Passages":
        texts, size = self.corpus.metadata["text"].tolist(), self.corpus.sentence_count
        group = self.corpus.metadata.get("document", np.zeros(size)) if by_document else np.arange(size)
        opens = np.append(True, group[1:] != group[:-1])
        joined = [
            text if is_first else joint(before, text) + text
            for before, text, is_first in zip(["", *texts], texts, opens, strict=False)
        ]
        whole = ["".join(joined[start:end]) for start, end in pairwise([*np.flatnonzero(opens), size])]
        return Passages(self, whole, (np.cumsum(opens) - 1)[self.corpus.sentence[self.word]])

    def bits(self, spans: Ints, bits: Floats, boundary: Floats | None = None) -> pd.DataFrame:
        """A row for each written word, from tokens with their `spans` in `spelling`.

        A space belongs to the next word, and words that share a token share their bits equally. `boundary`
        has the surprisal of a boundary before each token: at the start of a word, the word before pays it.
        """
        size = len(self.word)
        first = np.minimum(self.ends.searchsorted(spans[:, 0], "right"), size - 1)
        last = np.maximum(self.ends.searchsorted(spans[:, 1]), first)
        before = np.append(-1, last[:-1])
        own = np.bincount(first, bits, size)
        if boundary is not None:
            moved = boundary * (first > before)
            own += np.bincount(before[1:], moved[1:], size) - np.bincount(first, moved, size)
        goes_on = np.cumsum(np.bincount(first, minlength=size) - np.bincount(last, minlength=size)) > 0
        group = np.cumsum(np.append(0, ~goes_on[:-1]))
        is_later = (first == before) & (np.roll(spans[:, 1], 1) > np.append(0, self.ends)[first])
        sums = {
            "bits": own,
            "later_bits": np.bincount(first, np.where(is_later, bits, 0), size),
            "tokens": np.bincount(first, minlength=size),
        }
        members = np.bincount(group)[group]
        table = pd.DataFrame({name: np.bincount(group, each)[group] / members for name, each in sums.items()})
        return table.assign(bits=table["bits"].where(table["tokens"] > 0), is_shared=members > 1)


@dataclass(frozen=True, eq=False)
class Passages:
    """The texts that are scored, each after a BOS of its own."""

    surface: Surface
    texts: list[str]
    of_word: Ints
    """The text of each written word."""

    @cached_property
    def offsets(self) -> Ints:
        """Of each text, among the characters of all."""
        return np.cumsum([0, *map(len, self.texts)])

    @cached_property
    def spelt_before(self) -> Ints:
        """For each of all characters, and for their end, its place in `Surface.spelling`."""
        codes, letters = pd.factorize(strings(list("".join(self.texts))))
        return np.append(0, np.cumsum(np.array([len(spelt(each)) for each in letters])[codes]))

    @cached_property
    def starts(self) -> Ints:
        """The character of its text at which each written word starts."""
        starts = self.spelt_before.searchsorted(np.append(0, self.surface.ends[:-1]), "right") - 1
        return np.asarray(starts - self.offsets[self.of_word])

    @cached_property
    def sizes(self) -> Ints:
        """The bytes of each written word, with the spaces before it."""
        text, edges = "".join(self.texts), [0, *self.spelt_before.searchsorted(self.surface.ends).tolist()]
        return np.array([len(text[start:end].encode(errors="replace")) for start, end in pairwise(edges)])


def spelt(text: str) -> bytes:
    return "".join(text.split()).encode(errors="replace")
