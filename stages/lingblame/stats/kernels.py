"""The inner loops of the slice search. They allocate nothing, which keeps their compilation short."""

from typing import NamedTuple

import numpy as np
from scipy.sparse import csr_array

from lingblame.support.arrays import Floats, Indices, Ints, Sparse
from lingblame.support.compiling import njit


class Tokens(NamedTuple):
    """Those of pattern `p` lie from `starts[p]` to `starts[p + 1]`."""

    starts: Indices
    cluster: Indices
    value: Floats
    weight: Floats


def cluster_squares(
    members: csr_array, tokens: Tokens, inner: Ints, outer: Ints, share: Floats, centre: Floats
) -> Floats:
    """For each test, the sum over clusters of (x of the inner set - share * x of the outer set) squared.

    A set is a row of `members`; x sums `value - centre * weight` over tokens, with the outer set's centre.
    """
    order, shape, result = np.argsort(outer), (2, int(tokens.cluster.max()) + 1), np.empty(len(inner))
    scratch = np.zeros(shape), np.zeros(shape, dtype=np.int64)
    # A strided array would have the kernel compiled a second time.
    sets = np.ascontiguousarray(inner), np.ascontiguousarray(outer)
    _cluster_squares(Sparse.of(members), tokens, order, *sets, share, centre, *scratch, result)
    return result


def cluster_sums(tokens: Tokens, side: Floats, centre: Floats) -> Floats:
    """For each cluster, the sum of `side * (value - centre * weight)`. Both factors go by pattern."""
    sums = np.zeros(int(tokens.cluster.max()) + 1)
    _add_to_clusters(tokens, side, centre, sums)
    return sums


@njit()
def _cluster_squares(
    members: Sparse,
    tokens: Tokens,
    order: Ints,
    inner: Ints,
    outer: Ints,
    share: Floats,
    centre: Floats,
    sums: Floats,
    stamps: Ints,
    result: Floats,
) -> None:
    """Row 0 of `sums` is the outer set's, and serves consecutive tests. Row 1 is the inner set's.

    An entry holds only if it has the stamp of the current pass, so that no row needs clearing.
    """
    (starts, patterns, _), (token_starts, cluster, value, weight) = members, tokens
    outer_square, stamp, summed = 0.0, 0, -1
    for test in order:
        for row in range(1 if outer[test] == summed else 0, 2):
            chosen, middle = inner[test] if row else outer[test], centre[outer[test]]
            square, cross, stamp = 0.0, 0.0, stamp + 1
            for place in range(starts[chosen], starts[chosen + 1]):
                for token in range(token_starts[patterns[place]], token_starts[patterns[place] + 1]):
                    cell, x = cluster[token], value[token] - middle * weight[token]
                    before = sums[row, cell] * (stamps[row, cell] == stamp)
                    sums[row, cell], stamps[row, cell] = before + x, stamp
                    square += x * (2 * before + x)
                    cross += x * sums[0, cell]
            if row:
                result[test] = square - 2 * share[test] * cross + share[test] * share[test] * outer_square
            else:
                outer_square, summed = square, chosen


@njit()
def _add_to_clusters(tokens: Tokens, side: Floats, centre: Floats, sums: Floats) -> None:
    starts, cluster, value, weight = tokens
    for pattern in range(len(side)):
        if side[pattern]:
            for token in range(starts[pattern], starts[pattern + 1]):
                sums[cluster[token]] += side[pattern] * (value[token] - centre[pattern] * weight[token])
