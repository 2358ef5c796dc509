"""Thin out slices that say the same thing."""

import numpy as np
from scipy.special import ndtri

from lingblame.analysis.slices.conjunctions import Conjunctions
from lingblame.stats.clustered_tests import NO_VARIANCE, Outcome
from lingblame.stats.resampling import ratio
from lingblame.support.arrays import Bools, Floats, Ints


def without_echoes(
    slices: Conjunctions, outcome: Outcome, index: Ints, sign: Ints, threshold: Floats, is_apart: Bools
) -> list[int]:
    """The places of those that add something to the stronger slice that they most resemble.

    The strongest comes first. Where neither of two adds to the other, the one with fewer terms stays.
    A crossing is judged within its gold label. One that `is_apart` can only echo a slice of that label.
    """
    if len(index) < 2:
        return list(range(len(index)))
    members, bar, sizes = slices.incidence[index], -ndtri(threshold), slices.sizes[index]
    label, is_crossing = slices.label[index], slices.is_crossing[index]
    shares = np.bincount(outcome.clusters.pattern) / len(outcome.value)
    values = np.vstack([shares, outcome.moments]).T
    own, whole, by_pattern = members @ values, values.sum(axis=0), members.T.tocsr()

    def against(other: int) -> tuple[Floats, Floats]:
        """For each slice: its resemblance to the other, and what it adds to it if tokens were independent."""
        patterns = slices.patterns(index[other])
        both = by_pattern[patterns].T @ values[patterns]
        inside, outside = _score(both, own[other]), _score(own - both, whole - own[other])
        z = sign * (inside[0] + outside[0]) / np.sqrt(np.maximum(inside[1] + outside[1], NO_VARIANCE))
        resemblance = _correlation(own[:, 0], own[other, 0], both[:, 0])
        may_echo = (sign == sign[other]) & ((label == label[other]) | ~is_apart)
        return np.where(may_echo, resemblance, -np.inf), np.where(is_crossing, np.inf, z)

    def adds(one: int, other: int) -> bool:
        stratum = slices.members(index[other]).astype(np.int64)
        among = slices.members(slices.single(label[one])) if is_crossing[one] else None
        return bool(sign[one] * outcome.above_rest(slices.members(index[one]), among, stratum) >= bar[one])

    kept: list[int] = []
    compared: list[tuple[Floats, Floats]] = []
    nearest = np.full(len(index), -1)
    for place in range(len(index)):
        slot = nearest[place]
        if slot < 0 or (compared[slot][1][place] >= bar[place] and adds(place, kept[slot])):
            kept.append(place)
            compared.append(against(place))
        elif sizes[place] < sizes[kept[slot]] and not adds(kept[slot], place):
            kept[slot], compared[slot] = place, against(place)
        else:
            continue
        resemblances = np.array([each[0] for each in compared])
        nearest = np.where(np.isfinite(resemblances).any(axis=0), resemblances.argmax(axis=0), -1)
    return kept


def _score(parts: Floats, stratum: Floats) -> tuple[Floats, Floats]:
    """The excess of each part over its stratum's mean, and the variance of that. Sums are as in `values`."""
    _, size, total, squares = stratum
    if size < NO_VARIANCE:
        return np.zeros(len(parts)), np.zeros(len(parts))
    own, mean = parts[:, 1], total / size
    return parts[:, 2] - own * mean, own * (1 - own / size) * (squares / size - mean**2)


def _correlation(one: Floats, other: float, both: Floats) -> Floats:
    """Of two sets of words, from their shares of the text."""
    return ratio(both - one * other, np.sqrt(one * (1 - one) * other * (1 - other)))
