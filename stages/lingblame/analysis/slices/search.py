"""Find the slices in which an outcome is high, with the false discovery rate held at 5%."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from scipy.special import ndtr

from lingblame.analysis.slices.conjunctions import EVERYTHING, Conjunctions
from lingblame.arrays import Bools, Floats, Ints
from lingblame.stats.clustered_tests import Outcome
from lingblame.stats.multiplicity import q_values
from lingblame.stats.resampling import ALPHA, ratio


@dataclass(frozen=True)
class Discovery:
    index: int
    side: int
    """Which of the searched outcomes is high."""
    p_value: float
    q_value: float


def discover(slices: Conjunctions, sides: Sequence[Outcome], *, above_zero: bool) -> list[Discovery]:
    """The strongest slice first. All `sides` form one family of tests.

    A slice must exceed the rest of the corpus and the rest of each parent (and zero, if asked), so its
    p-value is the largest of those tests'.
    """
    if len(slices.terms) == 1 or not sides[0].labelled.any():
        return []
    screened = [_screen(slices, outcome) for outcome in sides]
    strength, z = (np.array(part)[:, 1:] for part in zip(*screened, strict=True))
    weights = _test_weights(slices)
    # Screening can only overstate z, so what fails here would also fail the full test.
    hopeful = (q_values((ndtr(-z) / weights).ravel()) <= ALPHA).reshape(z.shape)
    p = np.full(z.shape, np.inf)
    for side, place in np.argwhere(hopeful).tolist():
        p[side, place] = ndtr(-_weakest_z(slices, sides[side], place + 1, above_zero))
    q = q_values((p / weights).ravel()).reshape(p.shape)
    # Rounding lets the simpler of two slices with the same tokens win.
    found = sorted(np.argwhere(q <= ALPHA).tolist(), key=lambda at: (-strength[*at].round(6), at))
    discoveries = [Discovery(place + 1, side, p[side, place], q[side, place]) for side, place in found]
    return _without_echoes(slices, sides, discoveries, weights * ALPHA * len(found) / p.size)


def _screen(slices: Conjunctions, outcome: Outcome) -> tuple[Floats, Floats]:
    """For every slice, z under the model's variance alone: against the corpus, and at its weakest."""
    size, total, squares = map(slices.sums, outcome.moments)
    mean = ratio(total, size)
    variance = ratio(squares, size) - mean**2
    # The weighted test must not announce a slice whose plain mean points the other way.
    plain = ratio(slices.sums(outcome.total), slices.sums(outcome.tokens))

    def against(parent: Ints) -> Floats:
        spread = size * (1 - ratio(size, size[parent])) * variance[parent]
        testable = (spread > 1e-9) & (plain > plain[parent])
        return np.where(testable, (total - size * mean[parent]) / np.sqrt(np.where(testable, spread, 1)), 0)

    overall = against(np.full(len(size), EVERYTHING))
    return overall, np.min([overall, *map(against, slices.parents.T)], axis=0)


def _weakest_z(slices: Conjunctions, outcome: Outcome, index: int, above_zero: bool) -> float:
    inside = slices.members(index)
    parents = {EVERYTHING, *slices.parents[index].tolist()}
    z = min(outcome.above_rest(inside, slices.members(parent)) for parent in parents)
    if not above_zero:
        return z
    return min(z, outcome.above_zero(inside)) if outcome.mean(inside) > 0 else 0.0


def _without_echoes(
    slices: Conjunctions, sides: Sequence[Outcome], discoveries: list[Discovery], thresholds: Floats
) -> list[Discovery]:
    """Drop each slice that is high only through the stronger slice that it most resembles.

    Where neither adds to the other, the one with fewer terms stays.
    """
    members = {each.index: slices.members(each.index) for each in discoveries}
    shares = np.bincount(slices.pattern, minlength=slices.columns.shape[1]) / len(slices.pattern)

    def adds(one: Discovery, other: Discovery) -> bool:
        z = sides[one.side].above_rest(members[one.index], stratum=members[other.index].astype(np.int64))
        return bool(ndtr(-z) <= thresholds[one.index - 1])

    kept: list[Discovery] = []
    for found in discoveries:
        stronger = [other for other in kept if other.side == found.side]
        resemblances = [
            _resemblance(members[found.index], members[other.index], shares) for other in stronger
        ]
        nearest = stronger[np.argmax(resemblances)] if stronger else None
        if nearest is None or adds(found, nearest):
            kept.append(found)
        elif len(slices.terms[found.index]) < len(slices.terms[nearest.index]) and not adds(nearest, found):
            kept[kept.index(nearest)] = found
    return kept


def _test_weights(slices: Conjunctions) -> Floats:
    """Weights with a mean of 1 that give single features, pairs and triples equal parts of the error rate.

    Otherwise thousands of triples would set the bar for a few dozen features (Genovese et al. 2006).
    """
    _, order, counts = np.unique(list(map(len, slices.terms[1:])), return_inverse=True, return_counts=True)
    return np.asarray(len(order) / (len(counts) * counts[order]))


def _resemblance(first: Bools, second: Bools, shares: Floats) -> float:
    """The correlation of two sets of words, given each pattern's share of the text."""
    one, other, both = (shares @ marks for marks in (first, second, first & second))
    return float((both - one * other) / np.sqrt(one * (1 - one) * other * (1 - other)))
