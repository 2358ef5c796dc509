"""Recognise gold's sentences in an output whose text is not quite gold's."""

from bisect import bisect_left
from collections import Counter
from collections.abc import Hashable, Sequence
from itertools import pairwise

import numpy as np

from lingblame.core.corpus import SPACES, Corpus
from lingblame.formats.conllu import sentence_ids
from lingblame.support.arrays import Ints
from lingblame.tasks.alignment import spans_of

_OPENING_WORDS = 3


class Side:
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


def same_keys(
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


def _by_id(ours: Side, theirs: Side) -> dict[int, int]:
    """A tool that splits sentences itself also numbers them, so an equal sent_id needs the words' support."""

    def agrees(g: int, s: int) -> bool:
        left, right = ours.spelling(ours.words([g])), theirs.spelling(theirs.words([s]))
        shared = (Counter(left) & Counter(right)).total()
        return (left[0] == right[0] or len(left) == len(right)) and 2 * shared >= max(len(left), len(right))

    return {s: g for s, g in same_keys(ours.ids, theirs.ids).items() if agrees(g, s)}


def gold_order(ours: Side, theirs: Side) -> Ints | None:
    """None if the sentences are in order. One that is not recognised stays behind the one before it."""
    sure = _by_id(ours, theirs) | same_keys(ours.texts, theirs.texts)
    if all(left <= right for left, right in pairwise(sure[s] for s in sorted(sure))):
        return None
    pairs = (
        same_keys(ours.openings, theirs.openings) | same_keys(ours.texts, theirs.texts, repeats=True) | sure
    )
    places = [-1]
    for sentence in range(len(theirs.texts)):
        places.append(pairs.get(sentence, places[-1]))
    return np.argsort(places[1:], kind="stable")


def sentence_cuts(ours: Side, theirs: Side) -> list[tuple[int, int]]:
    """Pairs of a gold and a system sentence that start at the same place, and the ends of the files."""
    pairs = (
        same_keys(ours.openings, theirs.openings) | _by_id(ours, theirs) | same_keys(ours.texts, theirs.texts)
    )
    cuts = {(0, 0), (len(ours.texts), len(theirs.texts))}
    for g, s in longest_rising(pairs):
        cuts |= {(g, s), (g + 1, s + 1)} if ours.texts[g] == theirs.texts[s] else {(g, s)}
    return sorted(cuts)


def longest_rising(places: dict[int, int]) -> list[tuple[int, int]]:
    """As many of `same_keys` as can be kept without crossing, by patience sorting; gold's place first."""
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
