"""Align the words of two tokenisations of one text, by the rules of CoNLL 2018 (Zeman et al. 2018)."""

import os
from dataclasses import dataclass

import numpy as np

from lingblame import limits
from lingblame.arrays import Ints
from lingblame.errors import LingblameError
from lingblame.formats.corpus import SPACES, Corpus


@dataclass(frozen=True)
class Alignment:
    system_word: Ints
    """For each gold word, the index of its system word, or -1."""
    gold_sentence: Ints
    """For each system word, the gold sentence in which its token starts."""


@dataclass(frozen=True)
class _Spans:
    """For each word, the characters of the text that its token covers."""

    corpus: Corpus
    text: str
    start: list[int]
    end: list[int]
    is_part: list[bool]
    forms: list[str]


def align(gold: Corpus, system: Corpus) -> Alignment:
    ours, theirs = _spans(gold), _spans(system)
    if ours.text != theirs.text:
        raise _text_difference(ours, theirs)
    system_word = [-1] * len(gold)
    g = s = 0
    gold_size, system_size = len(gold), len(system)
    while g < gold_size and s < system_size:
        if ours.is_part[g] or theirs.is_part[s]:
            gold_words, system_words = _multiword_region(ours, theirs, g, s)
            for left, right in _common_forms(ours, theirs, gold_words, system_words):
                system_word[left] = right
            g, s = gold_words.stop, system_words.stop
        elif ours.start[g] > theirs.start[s]:
            s += 1
        else:
            if ours.start[g] == theirs.start[s] and ours.end[g] == theirs.end[s]:
                system_word[g] = s
                s += 1
            g += 1
    sentence_offsets = np.array(ours.start)[gold.starts[:-1]]
    return Alignment(np.array(system_word), np.searchsorted(sentence_offsets, theirs.start, "right") - 1)


def _spans(corpus: Corpus) -> _Spans:
    # Forms hold no tab, so one substitution serves the whole column.
    forms = SPACES.sub("", "\t".join(corpus.form.tolist())).split("\t")
    surface = forms.copy()
    is_part = [False] * len(corpus)
    token_of = np.arange(len(corpus))
    for token in corpus.multiwords:
        size = token.end - token.start
        surface[token.start : token.end] = [SPACES.sub("", token.form)] + [""] * (size - 1)
        forms[token.start : token.end] = corpus.form[token.start : token.end]
        is_part[token.start : token.end] = [True] * size
        token_of[token.start : token.end] = token.start
    lengths = np.fromiter(map(len, surface), dtype=np.int64, count=len(surface))
    end = np.cumsum(lengths)[token_of]
    start = end - lengths[token_of]
    if (start == end).any():
        raise corpus.error((start == end).argmax(), "FORM holds only spaces")
    return _Spans(corpus, "".join(surface), start.tolist(), end.tolist(), is_part, forms)


def _multiword_region(gold: _Spans, system: _Spans, g: int, s: int) -> tuple[range, range]:
    """The words on either side of the shortest stretch of text that cuts no multiword token."""
    if gold.is_part[g]:
        limit = gold.end[g]
        s += not system.is_part[s] and system.start[s] < gold.start[g]
    else:
        limit = system.end[s]
        g += gold.start[g] < system.start[s]

    def is_inside(side: _Spans, word: int) -> bool:
        if word == len(side.start):
            return False
        return side.start[word] < limit if side.is_part[word] else side.end[word] <= limit

    first_gold, first_system = g, s
    while is_inside(gold, g) or is_inside(system, s):
        if s == len(system.start) or (g < len(gold.start) and gold.start[g] <= system.start[s]):
            side, word, g = gold, g, g + 1
        else:
            side, word, s = system, s, s + 1
        if side.is_part[word]:
            limit = max(limit, side.end[word])
    if max(g - first_gold, s - first_system) > limits.MULTIWORD_SPAN_WORDS:
        cause = f"overlapping multiword tokens span more than {limits.MULTIWORD_SPAN_WORDS:,} words"
        raise system.corpus.error(min(first_system, s - 1), cause)
    return range(first_gold, g), range(first_system, s)


def _common_forms(gold: _Spans, system: _Spans, ours: range, theirs: range) -> list[tuple[int, int]]:
    """A longest common subsequence of the lower-cased forms. A tie skips the gold word."""
    left = [gold.forms[word].lower() for word in ours]
    right = [system.forms[word].lower() for word in theirs]
    if left == right:
        return list(zip(ours, theirs, strict=True))
    # common[i][j] is the length of the longest common subsequence of left[i:] and right[j:].
    common = [[0] * (len(right) + 1) for _ in range(len(left) + 1)]
    for i in reversed(range(len(left))):
        row, below = common[i], common[i + 1]
        for j in reversed(range(len(right))):
            row[j] = below[j + 1] + 1 if left[i] == right[j] else max(below[j], row[j + 1])
    pairs = []
    i = j = 0
    while i < len(left) and j < len(right):
        if left[i] == right[j]:
            pairs.append((ours[i], theirs[j]))
            i, j = i + 1, j + 1
        elif common[i][j] == common[i + 1][j]:
            i += 1
        else:
            j += 1
    return pairs


def _text_difference(gold: _Spans, system: _Spans) -> LingblameError:
    offset = len(os.path.commonprefix([gold.text, system.text]))  # noqa: RUF071 (these are no paths)

    def describe(side: _Spans) -> str:
        word = min(int(np.searchsorted(side.end, offset, "right")), len(side.end) - 1)
        place = side.corpus.place(word)
        if offset == len(side.text):
            return f"{place} is its last word"
        return f"{place} has {side.text[side.start[word] : offset + 20]!r}"

    return LingblameError(f"the texts of gold and system differ: {describe(gold)}, but {describe(system)}")
