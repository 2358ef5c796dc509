"""Carry a tool's annotation back from its own sentences and tokens to a task's words.

Texts are compared by their letters and digits, so case, punctuation and spacing may differ.
"""

import unicodedata
from bisect import bisect_left
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import pairwise

import numpy as np

from lingblame.core.corpus import Corpus
from lingblame.formats.running_text import (
    bare,
    letters,
)
from lingblame.support.arrays import Bools, Ints, Strings, is_among, map_distinct, strings

_COLUMNS = ("lemma", "upos", "xpos", "feats")
_FUNCTION_WORDS = frozenset({"ADP", "AUX", "CCONJ", "DET", "PART", "PRON", "SCONJ"})
_OPENING_LETTERS = 200
_SKIPPED_LETTERS = 200
"""How far past the last sentence the next one may start, as it does after an utterance's id."""


@dataclass(frozen=True, eq=False)
class _Spelling:
    """The letters of a corpus in one string."""

    words: Corpus
    text: str
    bounds: Ints
    """Word `w` is `text[bounds[w]:bounds[w + 1]]`."""

    @classmethod
    def of(cls, words: Corpus, forms: Strings) -> "_Spelling":
        # Turkish capitals lose the difference between its two i's.
        spelt = map_distinct(lambda form: letters(form).replace("ı", "i"), forms).tolist()
        return cls(words, "".join(spelt), np.cumsum([0, *map(len, spelt)]))

    @cached_property
    def _edges(self) -> frozenset[int]:
        return frozenset(self.bounds.tolist())

    @cached_property
    def _openings(self) -> list[tuple[str, int]]:
        starts = self.bounds[self.words.starts[:-1]].tolist()
        return sorted((self.text[start : start + _OPENING_LETTERS], start) for start in starts)

    def find(self, sentence: str, expected: int) -> int:
        """Where a sentence stands: at `expected`, at any sentence's start, or soon after `expected`."""
        if self._holds(sentence, expected):
            return expected
        opening = sentence[:_OPENING_LETTERS]
        for index in range(bisect_left(self._openings, (opening, 0)), len(self._openings)):
            found, start = self._openings[index]
            if not found.startswith(opening):
                break
            if self._holds(sentence, start):
                return start
        start = self.text.find(sentence, expected, expected + _SKIPPED_LETTERS + len(sentence))
        return start if self._holds(sentence, start) else -1

    def _holds(self, sentence: str, start: int) -> bool:
        is_whole = start in self._edges and start + len(sentence) in self._edges
        return is_whole and self.text.startswith(sentence, start)

    def locate(self, other: "_Spelling") -> Ints:
        """For each sentence of `other`, where it starts in this text, or -1."""
        edges, expected, starts = other.bounds[other.words.starts].tolist(), 0, []
        for start, end in pairwise(edges):
            starts.append(found := self.find(other.text[start:end], expected) if end > start else -1)
            expected = found + end - start if found >= 0 else expected
        return np.array(starts, dtype=np.int64)


class TaggedText:
    def __init__(self, files: Sequence[Corpus]) -> None:
        self._spellings = [_Spelling.of(file, file.form) for file in files]
        self._spellings += [_Spelling.of(file, surface_forms(file)) for file in files if file.multiwords]

    def annotate(self, corpus: Corpus) -> Corpus:
        """A word takes the analysis of the token at its middle. In a sentence not found, it gets none."""
        own = _Spelling.of(corpus, corpus.form)
        has_letters = np.diff(own.bounds) > 0
        middle = (own.bounds[:-1] + own.bounds[1:] - 1) // 2 - own.bounds[corpus.starts[corpus.sentence]]
        columns = {name: strings(["_"] * len(corpus)) for name in _COLUMNS}
        left = has_letters.copy()
        located = [(each, each.locate(own)) for each in self._spellings]
        for tagged, starts in sorted(located, key=lambda pair: np.sum(pair[1] < 0)):
            found = left & (starts >= 0)[corpus.sentence]
            token = np.searchsorted(tagged.bounds, (starts[corpus.sentence] + middle)[found], "right") - 1
            for name, column in columns.items():
                column[found] = getattr(tagged.words, name)[token]
            # A character of an uninflected word must not look like an inflected form of that word.
            is_part = np.diff(tagged.bounds)[token] > np.diff(own.bounds)[found]
            parts, whole = np.flatnonzero(found)[is_part], token[is_part]
            lemma, form = (
                map_distinct(letters, each[whole]) for each in (tagged.words.lemma, tagged.words.form)
            )
            columns["lemma"][parts[lemma == form]] = bare(corpus).form[parts[lemma == form]]
            left &= ~found
        _tag_signs(corpus, ~has_letters, columns)
        return replace(corpus, **columns)  # type: ignore[arg-type]


def surface_forms(file: Corpus) -> Strings:
    """The forms as written: a multiword token stands in the place of its first content word."""
    forms, is_content = file.form.copy(), ~is_among(file.upos, _FUNCTION_WORDS)
    for token in file.multiwords:
        forms[token.start : token.end] = ""
        forms[token.start + is_content[token.start : token.end].argmax()] = token.form
    return forms


def _tag_signs(corpus: Corpus, signs: Bools, columns: dict[str, Strings]) -> None:
    columns["lemma"][signs] = corpus.form[signs]
    columns["upos"][signs] = map_distinct(
        lambda sign: "PUNCT" if unicodedata.category(sign[0])[0] == "P" else "SYM", corpus.form[signs]
    )
