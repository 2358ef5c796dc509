"""Align the words of two tokenisations of one text, by the rules of CoNLL 2018 (Zeman et al. 2018)."""

import unicodedata
from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np

from lingblame.core.corpus import SPACES, Corpus
from lingblame.support import limits
from lingblame.support.arrays import Bools, Ints


@dataclass(frozen=True)
class Alignment:
    system_word: Ints
    """For each gold word, the index of its system word, or -1."""
    gold_sentence: Ints
    """For each system word, the gold sentence in which its token starts."""


@dataclass(frozen=True)
class Spans:
    """For each word, the characters of the text that its token covers. The text has no spaces."""

    text: str
    surface: list[str]
    """A token's characters stand at its first word."""
    start: Ints
    end: Ints
    is_part: Bools
    """Whether the word belongs to a multiword token."""
    forms: list[str]


def align(gold: Corpus, system: Corpus) -> Alignment | None:
    """None if the texts differ.

    A plain token that both sides have is aligned whatever surrounds it. Between two of those, only
    multiword tokens can give further pairs.
    """
    ours, theirs = gold.derived(spans_of), spans_of(system)
    if ours.text != theirs.text:
        return None
    twin = np.minimum(np.searchsorted(theirs.start, ours.start), len(system) - 1)
    is_plain = ~ours.is_part & ~theirs.is_part[twin]
    shared = np.flatnonzero(is_plain & (theirs.start[twin] == ours.start) & (theirs.end[twin] == ours.end))
    system_word = np.full(len(gold), -1)
    system_word[shared] = twin[shared]
    gold_bounds, system_bounds = np.r_[-1, shared, len(gold)], np.r_[-1, twin[shared], len(system)]
    with_parts = np.union1d(
        np.searchsorted(shared, np.flatnonzero(ours.is_part)),
        np.searchsorted(twin[shared], np.flatnonzero(theirs.is_part)),
    )
    bounds = np.column_stack(
        [side[with_parts + step] + 1 - step for side in (gold_bounds, system_bounds) for step in (0, 1)]
    )
    if len(bounds):
        left, right = _Side(gold, ours), _Side(system, theirs)
        pairs = [pair for stretch in bounds.tolist() for pair in _align_stretch(left, right, *stretch)]
        system_word[[g for g, _ in pairs]] = [s for _, s in pairs]
    sentence_offsets = ours.start[gold.starts[:-1]]
    return Alignment(system_word, np.searchsorted(sentence_offsets, theirs.start, "right") - 1)


def characters(text: str) -> str:
    """Without spaces, and decomposed: however a text is cut into tokens, those then add up to the same."""
    return SPACES.sub("", _decomposed(text))


def _decomposed(text: str) -> str:
    return unicodedata.normalize("NFD", text)


def spans_of(corpus: Corpus) -> Spans:
    # Forms hold no tab, so one substitution serves them all.
    distinct = set(corpus.form.tolist())
    plain = dict(zip(distinct, characters("\t".join(distinct)).split("\t"), strict=False))
    forms = list(map(plain.__getitem__, corpus.form.tolist()))
    surface = forms.copy()
    parts = np.zeros(len(corpus), np.bool_)
    for token in corpus.multiwords:
        size = token.end - token.start
        surface[token.start : token.end] = [characters(token.form)] + [""] * (size - 1)
        forms[token.start : token.end] = map(_decomposed, corpus.form[token.start : token.end])
        parts[token.start : token.end] = True
    is_first = ~parts
    is_first[[token.start for token in corpus.multiwords]] = True
    lengths = np.fromiter(map(len, surface), dtype=np.int64, count=len(surface))
    end = np.cumsum(lengths)
    start = (end - lengths)[is_first][np.cumsum(is_first) - 1]
    if (start == end).any():
        raise corpus.error((start == end).argmax(), "FORM holds only spaces")
    return Spans("".join(surface), surface, start, end, parts, forms)


class _Side:
    """`Spans` as views that give plain integers, which are quicker to step through."""

    def __init__(self, corpus: Corpus, spans: Spans) -> None:
        self.corpus, self.forms = corpus, spans.forms
        self.start, self.end, self.is_part = spans.start.data, spans.end.data, spans.is_part.data


def _align_stretch(
    gold: _Side, system: _Side, g: int, gold_end: int, s: int, system_end: int
) -> Iterable[tuple[int, int]]:
    if (
        gold.forms[g:gold_end] == system.forms[s:system_end]
        and gold.end[g:gold_end] == system.end[s:system_end]
    ):
        return zip(range(g, gold_end), range(s, system_end), strict=True)
    pairs = []
    while g < gold_end and s < system_end:
        if gold.is_part[g] or system.is_part[s]:
            gold_words, system_words = _multiword_region(gold, system, g, s)
            pairs += _common_forms(gold, system, gold_words, system_words)
            g, s = gold_words.stop, system_words.stop
        elif gold.start[g] > system.start[s]:
            s += 1
        else:
            g += 1
    return pairs


def _multiword_region(gold: _Side, system: _Side, g: int, s: int) -> tuple[range, range]:
    """The words on either side of the shortest stretch of text that cuts no multiword token."""
    if gold.is_part[g]:
        limit = gold.end[g]
        s += not system.is_part[s] and system.start[s] < gold.start[g]
    else:
        limit = system.end[s]
        g += gold.start[g] < system.start[s]

    def is_inside(side: _Side, word: int) -> bool:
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


def _common_forms(gold: _Side, system: _Side, ours: range, theirs: range) -> list[tuple[int, int]]:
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
