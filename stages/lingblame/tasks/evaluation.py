"""What every task takes and returns."""

from collections.abc import Mapping
from dataclasses import dataclass, field

import numpy as np

from lingblame.arrays import Bools, Ints, Strings


@dataclass(frozen=True)
class Rules:
    """The choices that a corpus makes about scoring."""

    ud: bool = True
    """udp: the relations are UD's, so the scores that are defined on UD's relation sets apply."""
    punctuation: str = "punct"
    """udp: the relation of punctuation."""
    ignore: frozenset[str] = frozenset()
    """udp: words with one of these gold relations get no label and enter no score."""
    mark_missed_mwes: bool = True
    """vmwe: the words of a gold MWE that the system wholly missed are wrong."""


@dataclass(frozen=True)
class Counts:
    """The counts behind one score, for each gold sentence, so that resampling is cheap.

    For an accuracy, `system` equals `gold`.
    """

    correct: Ints
    gold: Ints
    system: Ints

    @property
    def score(self) -> float | None:
        """F1 from 0 to 100, or None if there is nothing to score."""
        total = int(self.gold.sum() + self.system.sum())
        return 200 * int(self.correct.sum()) / total if total else None


@dataclass(frozen=True)
class Arcs:
    """A parser's decision on each gold word, in the gold file's terms."""

    head: Ints
    """The position of the predicted head in the gold sentence, 0 for the root, or -1 if that head or the
    word itself has no counterpart there."""
    relation: Strings
    """The predicted relation without subtype, or `_` for an unaligned word."""


@dataclass(frozen=True)
class Evaluation:
    """One system's output, judged against gold. The arrays have one entry per gold word."""

    labelled: Bools
    wrong: Bools
    """False wherever `labelled` is."""
    counts: Mapping[str, Counts] = field(default_factory=dict)
    unaligned: int = 0
    """Gold words that have no label because the system tokenised them otherwise."""
    notes: tuple[str, ...] = ()
    """What the user should be told about the input."""
    arcs: Arcs | None = None

    def summary(self) -> dict[str, float | None]:
        sizes = {"tokens": int(np.sum(self.labelled)), "errors": int(np.sum(self.wrong))}
        scores = {metric: counts.score for metric, counts in self.counts.items()}
        return {**sizes, "unaligned": self.unaligned, **scores}
