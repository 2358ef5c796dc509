"""Line up an output with gold where its text is not gold's: sentences are skipped, words changed or added.

Sentences that can be recognised cut both files into short stretches. A stretch with the same text on both
sides is aligned as CoNLL 2018 does. The others are compared word by word.
"""

from bisect import bisect_left
from collections import Counter
from collections.abc import Hashable, Sequence
from dataclasses import dataclass
from difflib import SequenceMatcher
from itertools import accumulate, pairwise

import numpy as np

from lingblame.core.corpus import Corpus
from lingblame.formats.conllu import sentence_ids
from lingblame.support import edit_paths, limits
from lingblame.support.arrays import Ints, Strings
from lingblame.support.errors import LingblameError
from lingblame.tasks.words.alignment import Alignment, align, characters, spans_of

MISSING_SENTENCE = "missing sentence"
MISSING_WORD = "missing word"
CHANGED_WORD = "changed word"
EXTRA_SENTENCE = "extra sentence"
EXTRA_WORD = "extra word"

# Two unrelated texts share punctuation and function words, but fewer than this.
_LEAST_SHARED = 1 / 3
# From this length on, difflib passes over frequent words.
_LONG_STRETCH = 200
_OPENING_WORDS = 3


class _Side:
    """What sentences and words are recognised by."""

    def __init__(self, corpus: Corpus) -> None:
        self.corpus, self.starts = corpus, corpus.starts.tolist()
        self.forms = characters("\t".join(corpus.form.tolist())).split("\t")
        self.surface = spans_of(corpus).surface
        self.texts = ["".join(self.surface[words]) for words in corpus.sentences()]
        self.openings = [
            "\t".join(self.forms[words][:_OPENING_WORDS]).casefold() for words in corpus.sentences()
        ]
        self.ids = sentence_ids(corpus).tolist()

    def words(self, sentences: Sequence[int]) -> list[int]:
        return [word for each in sentences for word in range(self.starts[each], self.starts[each + 1])]

    def spelling(self, words: Sequence[int]) -> list[str]:
        return [self.forms[word] for word in words]


@dataclass(frozen=True)
class LinedUp:
    system: Corpus
    """With its sentences in gold's order."""
    alignment: Alignment
    """A changed word is aligned if it alone stands in a gold word's place."""
    gold_fault: Strings
    """For each gold word: empty, or how the output fails to hold it."""
    system_fault: Strings
    is_reordered: bool = False

    @classmethod
    def faultless(cls, gold: Corpus, system: Corpus, alignment: Alignment) -> "LinedUp":
        return cls(system, alignment, np.full(len(gold), "", object), np.full(len(system), "", object))


def line_up(gold: Corpus, system: Corpus) -> LinedUp:
    ours, theirs = gold.derived(_Side), _Side(system)
    order = _gold_order(ours, theirs)
    if order is not None:
        theirs = _Side(system.select(order))
    alignment = Alignment(np.full(len(gold), -1), np.zeros(len(system), np.int64))
    faults = np.full(len(gold), MISSING_WORD, object), np.full(len(system), EXTRA_WORD, object)
    result = LinedUp(theirs.corpus, alignment, *faults, is_reordered=order is not None)
    same: tuple[list[int], list[int]] = [], []
    for (g, s), (gold_end, system_end) in pairwise(_sentence_cuts(ours, theirs)):
        if "".join(ours.texts[g:gold_end]) == "".join(theirs.texts[s:system_end]):
            same[0].extend(range(g, gold_end))
            same[1].extend(range(s, system_end))
        else:
            _compare_stretch(result, ours, theirs, range(g, gold_end), range(s, system_end))
    if same[0]:
        _align_same(result, ours, theirs, *same)
    np.maximum.accumulate(alignment.gold_sentence, out=alignment.gold_sentence)
    if np.sum(result.gold_fault == "") < _LEAST_SHARED * min(len(gold), len(system)):
        raise _other_text(ours, theirs, 0, 0, "fewer than a third of their words agree")
    return result


def _align_same(result: LinedUp, ours: _Side, theirs: _Side, gold: list[int], system: list[int]) -> None:
    alignment = align(ours.corpus.select(gold), theirs.corpus.select(system))
    assert alignment is not None
    left, right = ours.words(gold), theirs.words(system)
    result.alignment.system_word[left] = np.append(right, -1)[alignment.system_word]
    result.alignment.gold_sentence[right] = np.array(gold)[alignment.gold_sentence]
    result.gold_fault[left] = result.system_fault[right] = ""


def _compare_stretch(result: LinedUp, ours: _Side, theirs: _Side, gold: range, system: range) -> None:
    """Surplus sentences are set aside first, since edit distance would match their common words too."""
    left, right = ours.words(gold), theirs.words(system)
    if surplus := len(gold) - len(system):
        pairs = _longest_blocks(ours, theirs, left, right)
        missing = _least_matched(ours, gold, [g for g, _ in pairs], surplus)
        extra = _least_matched(theirs, system, [s for _, s in pairs], -surplus)
        result.gold_fault[ours.words(sorted(missing))] = MISSING_SENTENCE
        result.system_fault[theirs.words(sorted(extra))] = EXTRA_SENTENCE
        left, right = ours.words(sorted({*gold} - missing)), theirs.words(sorted({*system} - extra))
    if not (left and right):
        return
    pairs = _fewest_edits(ours, theirs, left, right)
    _pair(result, ours, [left[i] for i, _ in pairs], [right[j] for _, j in pairs], "")
    for (i, j), (gold_end, system_end) in pairwise([(-1, -1), *pairs, (len(left), len(right))]):
        between, words = left[i + 1 : gold_end], right[j + 1 : system_end]
        if words:
            opens = i < 0 or theirs.corpus.position[words[0]] == 1
            beside = between or [left[min(i + int(opens), len(left) - 1)]]
            places = np.array(beside)[np.arange(len(words)) * len(beside) // len(words)]
            result.alignment.gold_sentence[words] = ours.corpus.sentence[places]
        if between or words:
            _compare_words(result, ours, theirs, between, words)


def _pieces(ours: _Side, theirs: _Side, left: list[int], right: list[int]) -> list[tuple[int, int]]:
    """Where to cut a stretch, ends included. A long one is cut at triples of words that occur once."""
    cuts = [(0, 0), (len(left), len(right))]
    if min(len(left), len(right)) >= _LONG_STRETCH:
        forms = ours.spelling(left), theirs.spelling(right)
        cuts[1:1] = _longest_rising(
            _same_keys(*(list(zip(each, each[1:], each[2:], strict=False)) for each in forms))
        )
    for (i, j), (gold_end, system_end) in pairwise(cuts):
        if min(gold_end - i, system_end - j) > limits.UNMATCHED_WORDS:
            cause = f"nothing is recognised within the limit of {limits.UNMATCHED_WORDS:,} words"
            raise _other_text(ours, theirs, left[i], right[j], cause)
    return cuts


def _longest_blocks(ours: _Side, theirs: _Side, left: list[int], right: list[int]) -> list[tuple[int, int]]:
    """Pairs of equal words, found longest run first. This is slow, so the longer side is cut short."""
    pairs: list[tuple[int, int]] = []
    for (g, s), (gold_end, system_end) in pairwise(_pieces(ours, theirs, left, right)):
        one, other = left[g:gold_end][: limits.UNMATCHED_WORDS], right[s:system_end][: limits.UNMATCHED_WORDS]
        for i, j, size in SequenceMatcher(
            None, ours.spelling(one), theirs.spelling(other)
        ).get_matching_blocks():
            pairs += zip(one[i : i + size], other[j : j + size], strict=True)
    return pairs


def _fewest_edits(ours: _Side, theirs: _Side, left: list[int], right: list[int]) -> list[tuple[int, int]]:
    """The places in `left` and `right` of the equal words in a Levenshtein alignment."""
    numbers: dict[str, int] = {}
    one, other = (
        np.array([numbers.setdefault(form, len(numbers)) for form in forms])
        for forms in (ours.spelling(left), theirs.spelling(right))
    )
    starts = np.array(_pieces(ours, theirs, left, right)).T
    place = edit_paths.align(one, starts[0], other, starts[1])
    equal = np.flatnonzero((place >= 0) & (one[place] == other))
    return list(zip(place[equal].tolist(), equal.tolist(), strict=True))


def _least_matched(side: _Side, sentences: range, matched: list[int], surplus: int) -> set[int]:
    """At most `surplus` sentences, of those in which most words have no match."""
    found = Counter(side.corpus.sentence[matched].tolist())
    share = {each: found[each] / (side.starts[each + 1] - side.starts[each]) for each in reversed(sentences)}
    return {each for each in sorted(share, key=share.__getitem__)[: max(surplus, 0)] if share[each] <= 0.5}


def _compare_words(result: LinedUp, ours: _Side, theirs: _Side, left: list[int], right: list[int]) -> None:
    """Words that stand in each other's place are the same text in other tokens, or else changed."""
    forms = ours.spelling(left), theirs.spelling(right)
    surfaces = [ours.surface[word] for word in left], [theirs.surface[word] for word in right]
    if any("".join(one) == "".join(other) for one, other in (forms, surfaces)):
        result.gold_fault[left] = result.system_fault[right] = ""
        placed = [list(zip(accumulate(map(len, side)), side, strict=True)) for side in forms]
        same = _same_keys(*placed)
        _pair(result, ours, [left[i] for i in same.values()], [right[j] for j in same], "")
    elif len(left) == len(right):
        _pair(result, ours, left, right, CHANGED_WORD)
    elif left and right:
        result.gold_fault[left] = result.system_fault[right] = CHANGED_WORD


def _pair(result: LinedUp, ours: _Side, left: list[int], right: list[int], fault: str) -> None:
    result.alignment.system_word[left] = right
    result.alignment.gold_sentence[right] = ours.corpus.sentence[left]
    result.gold_fault[left] = result.system_fault[right] = fault


def _other_text(ours: _Side, theirs: _Side, g: int, s: int, cause: str) -> LingblameError:
    left, right = (
        " ".join(side.corpus.form[word : word + 5])[:60] for side, word in ((ours, g), (theirs, s))
    )
    return LingblameError(
        f"the texts of gold and system differ, and {cause}: {ours.corpus.place(g)} has {left!r}, but "
        f"{theirs.corpus.place(s)} has {right!r}; is it the output for another file?"
    )


def _same_keys(
    ours: Sequence[Hashable], theirs: Sequence[Hashable], *, repeats: bool = False
) -> dict[int, int]:
    """For places in `theirs`, the place in `ours` with the same key. Unless `repeats`, it is unique."""
    places: list[dict[Hashable, list[int]]] = [{}, {}]
    for found, keys in zip(places, (ours, theirs), strict=True):
        for place, key in enumerate(keys):
            found.setdefault(key, []).append(place)
    return {
        s: g
        for key, own in places[1].items()
        if key and len(own) == len(places[0].get(key, ())) and (repeats or len(own) == 1)
        for g, s in zip(places[0][key], own, strict=True)
    }


def _by_id(ours: _Side, theirs: _Side) -> dict[int, int]:
    """A tool that splits sentences itself also numbers them, so an equal sent_id needs the words' support."""

    def agrees(g: int, s: int) -> bool:
        left, right = ours.spelling(ours.words([g])), theirs.spelling(theirs.words([s]))
        shared = (Counter(left) & Counter(right)).total()
        return (left[0] == right[0] or len(left) == len(right)) and 2 * shared >= max(len(left), len(right))

    return {s: g for s, g in _same_keys(ours.ids, theirs.ids).items() if agrees(g, s)}


def _gold_order(ours: _Side, theirs: _Side) -> Ints | None:
    """None if the sentences are in order. One that is not recognised stays behind the one before it."""
    sure = _by_id(ours, theirs) | _same_keys(ours.texts, theirs.texts)
    if all(left <= right for left, right in pairwise(sure[s] for s in sorted(sure))):
        return None
    pairs = (
        _same_keys(ours.openings, theirs.openings) | _same_keys(ours.texts, theirs.texts, repeats=True) | sure
    )
    places = [-1]
    for sentence in range(len(theirs.texts)):
        places.append(pairs.get(sentence, places[-1]))
    return np.argsort(places[1:], kind="stable")


def _sentence_cuts(ours: _Side, theirs: _Side) -> list[tuple[int, int]]:
    """Pairs of a gold and a system sentence that start at the same place, and the ends of the files."""
    pairs = (
        _same_keys(ours.openings, theirs.openings)
        | _by_id(ours, theirs)
        | _same_keys(ours.texts, theirs.texts)
    )
    cuts = {(0, 0), (len(ours.texts), len(theirs.texts))}
    for g, s in _longest_rising(pairs):
        cuts |= {(g, s), (g + 1, s + 1)} if ours.texts[g] == theirs.texts[s] else {(g, s)}
    return sorted(cuts)


def _longest_rising(places: dict[int, int]) -> list[tuple[int, int]]:
    """As many of `_same_keys` as can be kept without crossing, by patience sorting; gold's place first."""
    pairs = [(places[s], s) for s in sorted(places)]
    tops: list[int] = []
    lengths = []
    for value, _ in pairs:
        lengths.append(pile := bisect_left(tops, value))
        tops[pile : pile + 1] = [value]
    chain: list[tuple[int, int]] = []
    for pair, length in zip(reversed(pairs), reversed(lengths), strict=True):
        if length == len(tops) - 1 - len(chain):
            chain.append(pair)
    return chain[::-1]
