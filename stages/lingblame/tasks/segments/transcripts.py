"""The two texts of each utterance as they are compared: normalised, cut alike, and without alternations."""

import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from itertools import chain, pairwise, takewhile
from operator import eq

import numpy as np
import pandas as pd

from lingblame.core.corpus import sentence_too_long
from lingblame.formats.sclite import Choices, choices_in
from lingblame.formats.segments import Segments
from lingblame.support import limits
from lingblame.support.arrays import Bools, Ints, strings
from lingblame.support.edit_paths import align, distances
from lingblame.support.errors import LingblameError
from lingblame.tasks.segments.normalising import Normaliser
from lingblame.tasks.segments.references import Hypotheses

SCLITE_LAYOUTS = ("trn", "stm", "ctm")

_SUBSTITUTED, _UNPAIRED = 4, 3
"""sclite's costs."""
_MAX_WORD_PAIRS = 4_000_000

_Lattice = list[list[list[str]]]
"""The words of each alternative of each stretch."""


@dataclass(frozen=True)
class Reader:
    """One way to read transcripts as words."""

    normalise: Normaliser
    word: re.Pattern[str]

    def texts(self, segments: Segments) -> list[str]:
        """Of an alternation, the longest alternative, so that the words of any other can take its places."""
        return [
            " ".join(max(each, key=lambda text: len(self.word.findall(text))) for each in choices)
            for choices in self.choices(segments)
        ]

    def choices(self, segments: Segments) -> Iterator[Choices]:
        for index, text in enumerate(segments.texts):
            found = choices_in(text, segments.place(index)) if segments.layout in SCLITE_LAYOUTS else [[text]]
            yield [list(map(self.normalise, each)) for each in found]

    def lattice(self, choices: Choices) -> _Lattice:
        return [list(map(self.word.findall, each)) for each in choices]


@dataclass(frozen=True)
class Transcripts:
    reference: list[str]
    output: list[str]
    judged: Bools
    """Of the words of `Reader.texts`, those in whose place `reference` has a word."""
    word: re.Pattern[str]

    @classmethod
    def of(cls, gold: Segments, given: Hypotheses, reader: Reader) -> "Transcripts":
        heard = list(reader.choices(given.segments))
        if given.recordings:
            heard = [[[text]] for text in _recut(reader.texts(gold), given, reader)]
        reference, output, judged = list[str](), list[str](), list[bool]()
        for index, sides in enumerate(zip(reader.choices(gold), heard, strict=True)):
            ours, theirs = map(reader.lattice, sides)
            picks = [[0] * len(side) for side in sides]
            if any(len(each) > 1 for each in (*ours, *theirs)):
                if _word_pairs(ours, theirs) > _MAX_WORD_PAIRS:
                    raise LingblameError(f"{gold.place(index)}: is too long to choose among its alternatives")
                *picks, _ = _cheapest(ours, theirs)
            for texts, side, own in zip((reference, output), sides, picks, strict=True):
                texts.append(
                    " ".join(
                        filter(None, (each[pick].strip(" ") for each, pick in zip(side, own, strict=True)))
                    )
                )
            for each, pick in zip(ours, picks[0], strict=True):
                judged += [True] * len(each[pick]) + [False] * (max(map(len, each)) - len(each[pick]))
        return cls(reference, output, np.array(judged, dtype=np.bool_), reader.word)

    def word_counts(self) -> Ints:
        """The edits and the reference's words in each utterance."""
        ours, theirs = [], []
        for pair in zip(self.reference, self.output, strict=True):
            words = list(map(self.word.findall, pair))
            sign = {word: chr(number) for number, word in enumerate({*words[0], *words[1]})}
            ours.append("".join(map(sign.__getitem__, words[0])))
            theirs.append("".join(map(sign.__getitem__, words[1])))
        return np.column_stack([distances(ours, theirs), list(map(len, ours))])

    def character_counts(self, spell: Callable[[str], str]) -> Ints:
        ours, theirs = (list(map(spell, side)) for side in (self.reference, self.output))
        return np.column_stack([distances(ours, theirs), list(map(len, ours))])


def sclite_counts(gold: Segments, given: Hypotheses) -> Ints | None:
    """As sclite counts by default: without regard to case, and on the path that its own costs choose.

    That may have more edits than the fewest. None where sclite would not align these texts.
    """
    if given.recordings or not {gold.layout, given.segments.layout} <= {*SCLITE_LAYOUTS}:
        return None
    reader, counts = Reader(str.lower, re.compile(r"\S+")), []
    for sides in zip(reader.choices(gold), reader.choices(given.segments), strict=True):
        ours, theirs = map(reader.lattice, sides)
        alike = 0
        if len(ours[-1]) == len(theirs[-1]) == 1:
            # The path is traced from the end, where it takes every match.
            alike = sum(takewhile(bool, map(eq, ours[-1][0][::-1], theirs[-1][0][::-1])))
            for side in (ours, theirs):
                del side[-1][0][len(side[-1][0]) - alike :]
        if _word_pairs(ours, theirs) > _MAX_WORD_PAIRS:
            return None
        picks, _, edits = _cheapest(ours, theirs)
        counts.append([edits, alike + sum(len(each[pick]) for each, pick in zip(ours, picks, strict=True))])
    return np.array(counts)


def _recut(reference: list[str], given: Hypotheses, reader: Reader) -> list[str]:
    """Cut each recording's text where its alignment passes from one utterance to the next."""
    texts = reader.texts(given.segments)
    for own in given.recordings:
        text, said = texts[own[0]], [reader.word.findall(reference[index]) for index in own]
        heard = list(reader.word.finditer(text))
        if len(heard) > limits.SENTENCE_WORDS:
            raise sentence_too_long(given.segments.name, given.segments.lines[own[0]])
        number = pd.factorize(strings([*chain.from_iterable(said), *(each[0] for each in heard)]))[0]
        ends = np.cumsum(list(map(len, said)))
        size = ends[-1]
        paired = align(number[:size], np.array([0, size]), number[size:], np.array([0, len(heard)]))
        # An inserted word stays with the word before it.
        cuts = np.searchsorted(np.maximum.accumulate(paired), ends[:-1])
        offsets = np.array([*(each.start() for each in heard), len(text)])[cuts].tolist()
        for index, (start, end) in zip(own, pairwise([0, *offsets, len(text)]), strict=True):
            texts[index] = text[start:end]
    return texts


@dataclass(frozen=True)
class _Node:
    word: str
    before: Sequence[int]
    stretch: int = -1
    alternative: int = -1


def _word_pairs(ours: _Lattice, theirs: _Lattice) -> int:
    one, other = (sum(len(words) for each in side for words in each) for side in (ours, theirs))
    return one * other


def _network(lattice: _Lattice) -> tuple[list[_Node], list[int]]:
    """A node for the start and for each word, and the nodes at which a path may end."""
    nodes, ends = [_Node("", ())], [0]
    for stretch, alternatives in enumerate(lattice):
        reached: list[int] = []
        for alternative, words in sorted(enumerate(alternatives), key=lambda each: not each[1]):
            before = ends
            for word in words:
                nodes.append(_Node(word, before, stretch, alternative))
                before = [len(nodes) - 1]
            reached += before
        ends = list(dict.fromkeys(reached))
    return nodes, ends


def _cheapest(ours: _Lattice, theirs: _Lattice) -> tuple[list[int], list[int], int]:
    """The alternative that each stretch of each side takes on the cheapest alignment, and its edits."""
    (one, our_ends), (other, their_ends) = _network(ours), _network(theirs)
    cost: list[list[int]] = []
    never = [_SUBSTITUTED * (len(one) + len(other))] * len(other)
    for node in one:
        above = [min(column) for column in zip(never, *(cost[each] for each in node.before), strict=True)]
        row = [above[0] + _UNPAIRED if cost else 0]
        for heard, deleted in zip(other[1:], above[1:], strict=True):
            best, step = deleted + _UNPAIRED, _SUBSTITUTED * (heard.word != node.word)
            for each in heard.before:
                best = min(best, above[each] + step, row[each] + _UNPAIRED)
            row.append(best)
        cost.append(row)
    our_picks, their_picks = (
        [each.index([]) if [] in each else 0 for each in side] for side in (ours, theirs)
    )
    _, i, j = min((cost[i][j], i, j) for i in our_ends for j in their_ends)
    edits = 0
    while i or j:
        for picks, node in ((our_picks, one[i]), (their_picks, other[j])):
            if node.before:
                picks[node.stretch] = node.alternative
        step = _SUBSTITUTED * (one[i].word != other[j].word)
        moves = [
            *((p, q, step) for p in one[i].before for q in other[j].before),
            *((i, q, _UNPAIRED) for q in other[j].before),
            *((p, j, _UNPAIRED) for p in one[i].before),
        ]
        i, j, step = next(move for move in moves if cost[move[0]][move[1]] + move[2] == cost[i][j])
        edits += step > 0
    return our_picks, their_picks, edits
