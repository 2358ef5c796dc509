"""Line up an output with gold where its text is not gold's: sentences are skipped, words changed or added.

Sentences that can be recognised cut both files into short stretches. A stretch with the same text on both
sides is aligned as CoNLL 2018 does. The others are compared word by word.
"""

from bisect import bisect_left
from collections import Counter
from collections.abc import Hashable, Iterator, Sequence
from dataclasses import dataclass
from difflib import SequenceMatcher
from itertools import pairwise

import numpy as np

from lingblame import limits
from lingblame.arrays import Ints, Strings, strings
from lingblame.errors import LingblameError
from lingblame.formats.conllu import sentence_ids
from lingblame.formats.corpus import SPACES, Corpus
from lingblame.tasks.alignment import Alignment, align, spans_of

MISSING_SENTENCE = "missing sentence"
MISSING_WORD = "missing word"
CHANGED_WORD = "changed word"
EXTRA_SENTENCE = "extra sentence"
EXTRA_WORD = "extra word"

# Two unrelated texts share punctuation and function words, but fewer than this.
_LEAST_SHARED = 1 / 3
_OPENING_WORDS = 3
# From this length on, difflib passes over frequent words.
_LONG_STRETCH = 200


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


@dataclass(frozen=True, slots=True)
class _Run:
    """Words that stand in each other's place, as slices of a stretch."""

    ours: slice
    theirs: slice
    is_same: bool


class _Side:
    """What sentences and words are recognised by."""

    def __init__(self, corpus: Corpus) -> None:
        self.corpus, self.starts = corpus, corpus.starts.tolist()
        self.forms = SPACES.sub("", "\t".join(corpus.form.tolist())).split("\t")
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


def line_up(gold: Corpus, system: Corpus) -> LinedUp:
    ours, theirs = gold.derived(_Side), _Side(system)
    order = _gold_order(ours, theirs)
    if order is not None:
        theirs = _Side(system.select(order))
    alignment = Alignment(np.full(len(gold), -1), np.zeros(len(system), np.int64))
    faults = np.full(len(gold), MISSING_WORD, object), np.full(len(system), EXTRA_WORD, object)
    result = LinedUp(theirs.corpus, alignment, *faults, is_reordered=order is not None)
    same: tuple[list[int], list[int]] = [], []
    for (g, s), (gold_end, system_end) in pairwise(_cuts(ours, theirs)):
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


def _pairs(ours: Sequence[Hashable], theirs: Sequence[Hashable], *, repeats: bool = False) -> dict[int, int]:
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

    return {s: g for s, g in _pairs(ours.ids, theirs.ids).items() if agrees(g, s)}


def _gold_order(ours: _Side, theirs: _Side) -> Ints | None:
    """None if the sentences are in order. One that is not recognised stays behind the one before it."""
    sure = _by_id(ours, theirs) | _pairs(ours.texts, theirs.texts)
    if all(left <= right for left, right in pairwise(sure[s] for s in sorted(sure))):
        return None
    pairs = _pairs(ours.openings, theirs.openings) | _pairs(ours.texts, theirs.texts, repeats=True) | sure
    places = [-1]
    for sentence in range(len(theirs.texts)):
        places.append(pairs.get(sentence, places[-1]))
    return np.argsort(places[1:], kind="stable")


def _cuts(ours: _Side, theirs: _Side) -> list[tuple[int, int]]:
    """Pairs of a gold and a system sentence that start at the same place, and the ends of the files."""
    pairs = _pairs(ours.openings, theirs.openings) | _by_id(ours, theirs) | _pairs(ours.texts, theirs.texts)
    cuts = {(0, 0), (len(ours.texts), len(theirs.texts))}
    for g, s in _longest_rising(pairs):
        cuts |= {(g, s), (g + 1, s + 1)} if ours.texts[g] == theirs.texts[s] else {(g, s)}
    return sorted(cuts)


def _longest_rising(places: dict[int, int]) -> list[tuple[int, int]]:
    """As many of `_pairs` as can be kept without crossing, by patience sorting; gold's place first."""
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


def _align_same(result: LinedUp, ours: _Side, theirs: _Side, gold: list[int], system: list[int]) -> None:
    alignment = align(ours.corpus.select(gold), theirs.corpus.select(system))
    assert alignment is not None
    left, right = ours.words(gold), theirs.words(system)
    result.alignment.system_word[left] = np.append(right, -1)[alignment.system_word]
    result.alignment.gold_sentence[right] = np.array(gold)[alignment.gold_sentence]
    result.gold_fault[left] = result.system_fault[right] = ""


def _compare_stretch(result: LinedUp, ours: _Side, theirs: _Side, gold: range, system: range) -> None:
    """Surplus sentences are set aside first, lest their common words be matched with another's."""
    left, right = ours.words(gold), theirs.words(system)
    runs = list(_runs(ours, theirs, left, right))
    found = [word for run in runs if run.is_same for word in left[run.ours]]
    missing = _least_matched(ours, gold, found, len(gold) - len(system))
    found = [word for run in runs if run.is_same for word in right[run.theirs]]
    extra = _least_matched(theirs, system, found, len(system) - len(gold))
    result.gold_fault[ours.words(sorted(missing))] = MISSING_SENTENCE
    result.system_fault[theirs.words(sorted(extra))] = EXTRA_SENTENCE
    left, right = ours.words(sorted({*gold} - missing)), theirs.words(sorted({*system} - extra))
    for run in _runs(ours, theirs, left, right) if missing or extra else runs:
        words = right[run.theirs]
        _compare_words(result, ours, theirs, left[run.ours], words)
        if words and left:
            nearest = run.ours.start - int(theirs.corpus.position[words[0]] > 1)
            beside = left[run.ours] or [left[min(max(nearest, 0), len(left) - 1)]]
            places = np.array(beside)[np.arange(len(words)) * len(beside) // len(words)]
            result.alignment.gold_sentence[words] = ours.corpus.sentence[places]


def _runs(ours: _Side, theirs: _Side, left: list[int], right: list[int]) -> Iterator[_Run]:
    """The time of difflib grows fast, so a long stretch is first cut at triples of words that occur once."""
    forms, size = (ours.spelling(left), theirs.spelling(right)), limits.UNMATCHED_WORDS
    cuts: list[tuple[int, int]] = []
    if min(len(left), len(right)) >= _LONG_STRETCH:
        triples = [list(zip(side, side[1:], side[2:], strict=False)) for side in forms]
        cuts = _longest_rising(_pairs(*triples))
    for (g, s), (gold_end, system_end) in pairwise([(0, 0), *cuts, (len(left), len(right))]):
        if min(gold_end - g, system_end - s) > size:
            cause = f"nothing is recognised within the limit of {size:,} words"
            raise _other_text(ours, theirs, left[g], right[s], cause)
        matcher = SequenceMatcher(None, forms[0][g:gold_end][:size], forms[1][s:system_end][:size])
        for tag, i, i_end, j, j_end in matcher.get_opcodes():
            yield _Run(slice(g + i, g + i_end), slice(s + j, s + j_end), tag == "equal")


def _least_matched(side: _Side, sentences: range, matched: list[int], surplus: int) -> set[int]:
    """At most `surplus` sentences, of those in which most words have no match."""
    found = Counter(side.corpus.sentence[matched].tolist())
    share = {each: found[each] / (side.starts[each + 1] - side.starts[each]) for each in reversed(sentences)}
    return {each for each in sorted(share, key=share.__getitem__)[: max(surplus, 0)] if share[each] <= 0.5}


def _compare_words(result: LinedUp, ours: _Side, theirs: _Side, left: list[int], right: list[int]) -> None:
    forms = ours.spelling(left), theirs.spelling(right)
    surfaces = "".join(ours.surface[word] for word in left), "".join(theirs.surface[word] for word in right)
    if forms[0] != forms[1] and ("".join(forms[0]) == "".join(forms[1]) or surfaces[0] == surfaces[1]):
        result.gold_fault[left] = result.system_fault[right] = ""
    elif len(left) == len(right):
        result.alignment.system_word[left] = right
        changed = strings(["" if one == other else CHANGED_WORD for one, other in zip(*forms, strict=True)])
        result.gold_fault[left] = result.system_fault[right] = changed
    elif left and right:
        result.gold_fault[left] = result.system_fault[right] = CHANGED_WORD


def _other_text(ours: _Side, theirs: _Side, g: int, s: int, cause: str) -> LingblameError:
    left, right = (" ".join(side.forms[word : word + 5])[:60] for side, word in ((ours, g), (theirs, s)))
    return LingblameError(
        f"the texts of gold and system differ, and {cause}: {ours.corpus.place(g)} has {left!r}, but "
        f"{theirs.corpus.place(s)} has {right!r}; is it the output for another file?"
    )
