"""Find the slices in which an outcome is high, with the false discovery rate held at 5%."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

import numpy as np
from scipy.special import ndtr, ndtri

from lingblame.analysis.slices.conjunctions import EVERYTHING, MAX_TERMS, Conjunctions
from lingblame.analysis.slices.terms import MIN_TOKENS
from lingblame.stats.comparison import q_values
from lingblame.stats.resampling import ALPHA, ratio
from lingblame.stats.slice_tests import NO_VARIANCE, NestedSets, Outcome, model_z
from lingblame.support.arrays import Bools, Floats, Ints

# However few the tests against parents are, a larger p-value than this gets no relief.
_MOST_AGAINST_PARENT = 0.01

Sharpen = Callable[[NestedSets, Ints, Ints], Floats]
"""Gives a factor for the z of each inner set against its outer one."""


@dataclass(frozen=True)
class Discoveries:
    """An entry for each slice that passed, the strongest first."""

    index: Ints
    sign: Ints
    """1 where the outcome is high, and -1 where it is low."""
    p_value: Floats
    q_value: Floats
    threshold: Floats
    """The p-value that the slice had to reach."""

    def __len__(self) -> int:
        return len(self.index)

    def select(self, places: Ints | Sequence[int]) -> "Discoveries":
        chosen = np.asarray(places, dtype=np.int64)
        return Discoveries(*(each[chosen] for each in vars(self).values()))

    def distinct(
        self, slices: Conjunctions, outcome: Outcome, *, with_crossings: bool = False
    ) -> "Discoveries":
        """Those that add something. `with_crossings`, nominative objects do not repeat nominatives."""
        is_apart = slices.is_crossing[self.index] & with_crossings
        return self.select(without_repeats(slices, outcome, self.index, self.sign, self.threshold, is_apart))


def discover(slices: Conjunctions, outcome: Outcome, *, is_difference: bool = False) -> Discoveries:
    """A slice must exceed the rest of each of its rivals, so its p-value is the largest of those tests'.

    A difference is searched in both directions, as one family of tests, and must differ from zero too.
    """
    signs = (1, -1) if is_difference else (1,)
    every, moments = np.arange(len(slices)), (slices.incidence @ outcome.moments.T).T
    screened = model_z(moments, every[:, np.newaxis], slices.rivals)
    index, sign = np.tile(every[1:], len(signs)), np.repeat(signs, len(slices) - 1)
    z = sign[:, np.newaxis] * screened[index]
    relief = _relief(slices, index, z[:, 0])
    # Screening can only overstate z, so what fails here would also fail the full test.
    least = _p_values(_taken_on_trust(slices, index, z), relief[index])
    hopeful = np.flatnonzero(_weighted_q(slices, index, least, len(index))[1] <= ALPHA)
    index, sign, strength = index[hopeful], sign[hopeful], z[hopeful, 0]
    p = _p_values(_z_against_rivals(slices, outcome, index, sign, above_zero=is_difference), relief[index])
    return _discoveries(slices, index, sign, p, strength, len(z))


def confirm(slices: Conjunctions, residuals: Outcome, found: Discoveries, sharpen: Sharpen) -> Discoveries:
    """Those that pass the same tests on the residuals of a model, as members of the same family of tests."""
    every = np.arange(len(slices))
    strength = model_z((slices.incidence @ residuals.moments.T).T, every, np.full(len(slices), EVERYTHING))
    found = found.select(np.flatnonzero(strength[found.index] > 0))
    z = _z_against_rivals(slices, residuals, found.index, found.sign, sharpen=sharpen)
    p = _p_values(z, _relief(slices, every[1:], strength[1:])[found.index])
    return _discoveries(slices, found.index, found.sign, p, strength[found.index], len(slices) - 1)


def _relief(slices: Conjunctions, index: Ints, z: Floats) -> Floats:
    """For each slice, the share of the tests of its size that pass against the corpus, where they have `z`.

    Only those go on to be set against their parents, so only those count in that second family of tests.
    Otherwise a slice could be far above the corpus and go unreported: too like its parent for the bar of
    thousands of tests, while the parent is too diluted. A crossing has no first test, and no relief.
    """
    passes = _weighted_q(slices, index, ndtr(-z), len(index))[1] <= ALPHA
    passed, tests = (
        np.bincount(slices.sizes[each], minlength=MAX_TERMS + 1) for each in (index[passes], index)
    )
    return np.where(slices.is_crossing, 1, ((passed + 1) / (tests + 1))[slices.sizes])


def _p_values(z: Floats, relief: Floats) -> Floats:
    """The largest of each row's. The first column is against the corpus, and the others against parents."""
    parents = ndtr(-z[:, 1:].min(axis=1))
    relieved = np.where(parents <= _MOST_AGAINST_PARENT, parents * relief, parents)
    return np.asarray(np.maximum(ndtr(-z[:, 0]), relieved))


def _discoveries(
    slices: Conjunctions, index: Ints, sign: Ints, p: Floats, strength: Floats, tests: int
) -> Discoveries:
    weights, q = _weighted_q(slices, index, p, tests)
    passed = np.flatnonzero(q <= ALPHA)
    found = Discoveries(index, sign, p, q, weights * ALPHA * len(passed) / max(tests, 1))
    # Rounding lets the simpler of two slices with the same tokens win.
    return found.select(passed[np.lexsort((index[passed], -strength[passed].round(6)))])


def _weighted_q(slices: Conjunctions, index: Ints, p: Floats, tests: int) -> tuple[Floats, Floats]:
    """The weights and q-values of some of the `tests`; the others have failed.

    The weights give single terms, pairs and triples equal parts of the error rate. Otherwise thousands of
    triples would set the bar for a few dozen features (Genovese et al. 2006).
    """
    counts = np.bincount(slices.sizes[1:], minlength=MAX_TERMS + 1)
    weights = counts.sum() / (np.count_nonzero(counts) * counts[slices.sizes[index]])
    return weights, q_values(p / weights) * tests / max(len(p), 1)


def _taken_on_trust(slices: Conjunctions, index: Ints, z: Floats) -> Floats:
    """A crossing is tested within its label. Against the corpus, it need only point the right way."""
    is_waived = slices.is_crossing[index, np.newaxis] & (slices.rivals[index] == EVERYTHING)
    return np.where(is_waived & (z > 0), np.inf, z)


def _z_against_rivals(
    slices: Conjunctions,
    outcome: Outcome,
    index: Ints,
    sign: Ints,
    *,
    above_zero: bool = False,
    sharpen: Sharpen | None = None,
) -> Floats:
    z = np.full((len(index), MAX_TERMS + 1), np.inf)
    if not len(index):
        return z
    involved, place = np.unique(np.column_stack([index, slices.rivals[index]]), return_inverse=True)
    place = place.reshape(len(index), -1)
    sets = NestedSets(outcome, slices.incidence[involved])
    test, slot = np.nonzero((place[:, 1:] != EVERYTHING) | (np.arange(MAX_TERMS + 1) == 0))
    inner, outer = place[test, 0], place[test, slot + 1]
    signed = sign[test] * sets.above_rest(inner, outer) * (sharpen(sets, inner, outer) if sharpen else 1)
    # The weighted test must not announce a slice whose plain mean points the other way.
    z[test, slot] = signed * (sign[test] * (sets.plain_means[inner] - sets.plain_means[outer]) > 0)
    z = _taken_on_trust(slices, index, z)
    if above_zero:
        from_zero = sign * sets.above_zero(place[:, 0]) * (sign * sets.plain_means[place[:, 0]] > 0)
        z[:, 0] = np.minimum(z[:, 0], from_zero)
    return np.where((sets.members @ outcome.tokens)[place[:, :1]] >= MIN_TOKENS, z, 0)


def without_repeats(
    slices: Conjunctions, outcome: Outcome, index: Ints, sign: Ints, threshold: Floats, is_apart: Bools
) -> list[int]:
    """The places of those that add something to the stronger slice that they most resemble.

    The strongest comes first. Where neither of two adds to the other, the one with fewer terms stays.
    A crossing is judged within its gold label. One that `is_apart` can only repeat a slice of that label.
    """
    if len(index) < 2:
        return list(range(len(index)))
    members, bar, sizes = slices.incidence[index], -ndtri(threshold), slices.sizes[index]
    label, is_crossing = slices.label[index], slices.is_crossing[index]
    shares = np.bincount(outcome.patterns.of_word) / len(outcome.value)
    values = np.vstack([shares, outcome.moments]).T
    own, whole, by_pattern = members @ values, values.sum(axis=0), members.T.tocsr()

    def against(other: int) -> tuple[Floats, Floats]:
        """For each slice: its resemblance to the other, and what it adds to it if tokens were independent."""
        patterns = slices.patterns(index[other])
        both = by_pattern[patterns].T @ values[patterns]
        inside, outside = _excess(both, own[other]), _excess(own - both, whole - own[other])
        z = sign * (inside[0] + outside[0]) / np.sqrt(np.maximum(inside[1] + outside[1], NO_VARIANCE))
        resemblance = _correlation(own[:, 0], own[other, 0], both[:, 0])
        may_repeat = (sign == sign[other]) & ((label == label[other]) | ~is_apart)
        return np.where(may_repeat, resemblance, -np.inf), np.where(is_crossing, np.inf, z)

    def adds(one: int, other: int) -> bool:
        stratum = slices.members(index[other]).astype(np.int64)
        among = slices.members(slices.single(label[one])) if is_crossing[one] else None
        return bool(sign[one] * outcome.above_rest(slices.members(index[one]), among, stratum) >= bar[one])

    kept: list[int] = []
    compared: list[tuple[Floats, Floats]] = []
    nearest, closest = np.full(len(index), -1), np.full(len(index), -np.inf)
    for place in range(len(index)):
        slot = nearest[place]
        if slot < 0 or (compared[slot][1][place] >= bar[place] and adds(place, kept[slot])):
            kept.append(place)
            compared.append(against(place))
            nearest[compared[-1][0] > closest] = len(kept) - 1
            closest = np.fmax(closest, compared[-1][0])
        elif sizes[place] < sizes[kept[slot]] and not adds(kept[slot], place):
            kept[slot], compared[slot] = place, against(place)
            stale = np.flatnonzero((nearest == slot) | (compared[slot][0] >= closest))
            resemblances = np.array([each[0][stale] for each in compared])
            closest[stale] = resemblances.max(axis=0)
            nearest[stale] = np.where(np.isfinite(closest[stale]), resemblances.argmax(axis=0), -1)
    return kept


def _excess(parts: Floats, stratum: Floats) -> tuple[Floats, Floats]:
    """The excess of each part over its stratum's mean, and the variance of that. Sums are as in `values`."""
    _, size, total, squares = stratum
    if size < NO_VARIANCE:
        return np.zeros(len(parts)), np.zeros(len(parts))
    own, mean = parts[:, 1], total / size
    return parts[:, 2] - own * mean, own * (1 - own / size) * (squares / size - mean**2)


def _correlation(one: Floats, other: float, both: Floats) -> Floats:
    """Of two sets of words, from their shares of the text."""
    return ratio(both - one * other, np.sqrt(one * (1 - one) * other * (1 - other)))
