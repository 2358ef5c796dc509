"""The compiled core of the forest: scikit-learn 0.23's model, for binary features and two classes.

Tokens with the same features form a pattern, and a bootstrap sample is a tally for each pattern: its
correct tokens in the low 32 bits and its wrong tokens in the high 32, so that one addition sums both.
No tree is stored. The patterns to be predicted go down the tree while it grows.

Several loops write every item to a list and advance its end only for those that belong there. That is
far faster than a branch which the processor cannot predict.

`learn.reference` is the plain version that tests compare this with.
"""

import numpy as np
from numba import njit

from lingblame.arrays import Bits, Bools, Floats, Ints

# A token is predicted wrong when the trees' mean probability is above one half by more than rounding.
TIE = 1e-9

_ZERO, _ONE, _HALF, _LOW = np.uint64(0), np.uint64(1), np.uint64(32), np.uint64(0xFFFFFFFF)


@njit(cache=True, inline="always")
def _next_random(state: np.uint64) -> tuple[np.uint64, np.uint64]:
    """SplitMix64 (Steele et al. 2014): the new state and 64 random bits."""
    state += np.uint64(0x9E3779B97F4A7C15)
    bits = (state ^ (state >> np.uint64(30))) * np.uint64(0xBF58476D1CE4E5B9)
    bits = (bits ^ (bits >> np.uint64(27))) * np.uint64(0x94D049BB133111EB)
    return state, bits ^ (bits >> np.uint64(31))


@njit(cache=True, inline="always")
def _below(bits: np.uint64, bound: int) -> np.uint64:
    return ((bits >> _HALF) * np.uint64(bound)) >> _HALF


@njit(cache=True)
def bootstrap(row: Ints, is_error: Bools, rows: int, trees: int, seed: int) -> Bits:
    """Draw as many tokens as there are, uniformly, for each tree. Return tallies of shape (trees, rows)."""
    size = len(row)
    cell = np.empty(size, dtype=np.uint32)
    for token in range(size):
        cell[token] = 2 * row[token] + is_error[token]
    drawn = np.empty(2 * rows, dtype=np.uint32)
    tallies = np.empty((trees, rows), dtype=np.uint64)
    state = np.uint64(seed)
    for tree in range(trees):
        drawn[:] = 0
        for _ in range(size):
            state, bits = _next_random(state)
            drawn[cell[_below(bits, size)]] += np.uint32(1)
        for index in range(rows):
            tallies[tree, index] = np.uint64(drawn[2 * index]) | (np.uint64(drawn[2 * index + 1]) << _HALF)
    return tallies


@njit(cache=True, inline="always")
def _masses(tally: np.uint64, weights: tuple[float, float]) -> tuple[float, float]:
    return np.int64(tally & _LOW) * weights[0], np.int64(tally >> _HALF) * weights[1]


@njit(cache=True, inline="always")
def _error_share(tally: np.uint64, weights: tuple[float, float]) -> float:
    right, wrong = _masses(tally, weights)
    return float(wrong / (right + wrong))


@njit(cache=True, inline="always")
def _purity(tally: np.uint64, weights: tuple[float, float]) -> float:
    """The split whose two sides have the largest sum of this has the least Gini impurity."""
    right, wrong = _masses(tally, weights)
    return float((right * right + wrong * wrong) / (right + wrong))


@njit(cache=True, inline="always")
def _mark_varying(sample: Bits, start: int, end: int, varying: Bits) -> bool:
    """Set the bits of the features that are not constant in a node; say whether there is one."""
    found = False
    for word in range(len(varying)):
        some, every = _ZERO, ~_ZERO
        for index in range(np.uint64(start), np.uint64(end)):
            some |= sample[word, index]
            every &= sample[word, index]
        varying[word] = some ^ every
        found |= bool(some != every)
    return found


@njit(cache=True, inline="always")
def _tally_having(sample: Bits, start: int, end: int, feature: int) -> np.uint64:
    word, shift, last = feature >> 6, np.uint64(feature & 63), len(sample) - 1
    total = _ZERO
    for index in range(np.uint64(start), np.uint64(end)):
        total += sample[last, index] & (_ZERO - ((sample[word, index] >> shift) & _ONE))
    return total


@njit(cache=True, inline="always")
def _partition(table: Bits, start: int, end: int, feature: int, places: Bits) -> int:
    """Move the columns that have the feature to the end of the range, and return where they begin."""
    word, shift = feature >> 6, np.uint64(feature & 63)
    count = _ZERO
    for index in range(np.uint64(start), np.uint64(end)):
        places[count] = index
        count += (table[word, index] >> shift) & _ONE
    edge = np.uint64(end) - count
    for line in range(len(table)):
        for step in range(count):
            last = count - _ONE - np.uint64(step)
            source, target = places[last], edge + last
            table[line, source], table[line, target] = table[line, target], table[line, source]
    return np.int64(edge)  # type: ignore[return-value]


@njit(cache=True, error_model="numpy", _nrt=False)
def _grow(
    sample: Bits,
    size: int,
    total: np.uint64,
    queries: Bits,
    asked: int,
    features: Ints,
    weights: tuple[float, float],
    state: np.uint64,
    votes: Floats,
    scratch: tuple[Bits, Ints, Bits, Ints, Bits],
) -> None:
    """Grow the branches of one tree that hold a query, and add each leaf's error share to its queries.

    Each column of `sample` is a pattern's words and then its tally; of `queries`, its words and then its
    index in `votes`. A node is a range of columns in both. With its working arrays in `scratch`, this
    allocates nothing and needs no reference counting.
    """
    candidates = max(1, int(np.sqrt(len(features))))
    varying, ranges, totals, usable, places = scratch
    ranges[0, 0], ranges[0, 1], ranges[0, 2], ranges[0, 3], totals[0] = 0, size, 0, asked, total
    top = 0
    while top >= 0:
        start, end, first, last = ranges[top, 0], ranges[top, 1], ranges[top, 2], ranges[top, 3]
        total = totals[top]
        top -= 1
        is_pure = total & _LOW == _ZERO or total >> _HALF == _ZERO
        if is_pure or not _mark_varying(sample, start, end, varying):
            share = _error_share(total, weights)
            for query in range(first, last):
                votes[queries[len(varying), query]] += share
            continue
        # As in scikit-learn, a constant feature uses up a draw, and drawing goes on until one can split.
        draws, found = 0, np.uint64(0)
        while draws < candidates or not found:
            state, bits = _next_random(state)
            pick = np.uint64(draws) + _below(bits, len(features) - draws)
            feature = features[pick]
            features[pick], features[np.uint64(draws)] = features[np.uint64(draws)], feature
            draws += 1
            usable[found] = feature
            found += (varying[np.uint64(feature >> 6)] >> np.uint64(feature & 63)) & _ONE
        best, best_purity, best_tally = -1, -1.0, _ZERO
        for index in range(found):
            tally = _tally_having(sample, start, end, usable[index])
            purity = _purity(tally, weights) + _purity(total - tally, weights)
            if purity > best_purity:
                best, best_purity, best_tally = usable[index], purity, tally
        edge, query_edge = (
            _partition(sample, start, end, best, places),
            _partition(queries, first, last, best, places),
        )
        if first < query_edge:
            top += 1
            ranges[top, 0], ranges[top, 1], ranges[top, 2], ranges[top, 3] = start, edge, first, query_edge
            totals[top] = total - best_tally
        if query_edge < last:
            top += 1
            ranges[top, 0], ranges[top, 1], ranges[top, 2], ranges[top, 3] = edge, end, query_edge, last
            totals[top] = best_tally


@njit(cache=True, inline="always")
def _gather(patterns: Bits, chosen: Bits, count: int, table: Bits) -> None:
    for word in range(len(patterns)):
        for column in range(count):
            table[word, column] = patterns[word, chosen[column]]


@njit(cache=True, inline="always")
def _fill_sample(patterns: Bits, tallies: Bits, places: Bits, sample: Bits) -> tuple[np.int64, np.uint64]:
    """Copy the patterns that one tree drew, with their tallies. Return their number and their total."""
    drawn, total = _ZERO, _ZERO
    for pattern in range(len(tallies)):
        places[drawn], sample[len(patterns), drawn] = pattern, tallies[pattern]
        total += tallies[pattern]
        drawn += np.uint64(tallies[pattern] != _ZERO)
    _gather(patterns, places, np.int64(drawn), sample)
    return np.int64(drawn), total


@njit(cache=True, error_model="numpy")
def vote(
    patterns: Bits,
    pattern_of_row: Ints,
    row_tallies: Bits,
    wanted: Bools,
    features: Ints,
    weights: tuple[float, float],
    seed: int,
) -> Bools:
    """Predict the `wanted` ones among the distinct `patterns` (shape (words, patterns)).

    A fully grown tree gives a pattern in its sample that pattern's own error share, so those votes need
    no tree. A pattern whose remaining votes cannot change its class is asked no more.
    """
    words, size = patterns.shape
    trees = len(row_tallies)
    tallies = np.zeros((trees, size), dtype=np.uint64)
    votes, pending = np.zeros(size), np.zeros(size)
    for tree in range(trees):
        for row in range(len(pattern_of_row)):
            tallies[tree, np.uint64(pattern_of_row[row])] += row_tallies[tree, row]
        for pattern in range(size):
            # A pattern that was not drawn counts as one correct token, which adds nothing.
            is_absent = tallies[tree, pattern] == _ZERO
            votes[pattern] += _error_share(tallies[tree, pattern] + np.uint64(is_absent), weights)
            pending[pattern] += is_absent
    majority = trees * (0.5 + TIE)
    sample, queries = np.empty((words + 1, size), np.uint64), np.empty((words + 1, size), np.uint64)
    # No path uses a feature twice, which bounds the depth.
    depth = len(features) + 2
    ranges, totals = np.empty((depth, 4), np.int64), np.empty(depth, np.uint64)
    places = np.empty(size, np.uint64)
    scratch = np.empty(words, np.uint64), ranges, totals, np.empty(depth, np.int64), places
    state = np.uint64(seed)
    for tree in range(trees):
        state, tree_state = _next_random(state)
        asked = np.int64(0)  # A literal 0 would have numba compile `_grow` twice.
        for pattern in range(size):
            is_open = (votes[pattern] <= majority) & (votes[pattern] + pending[pattern] > majority)
            queries[words, np.uint64(asked)] = pattern
            asked += is_open & wanted[pattern] & (tallies[tree, pattern] == _ZERO)
        if asked:
            for query in range(asked):
                pending[queries[words, query]] -= 1
            _gather(patterns, queries[words], asked, queries)
            drawn, total = _fill_sample(patterns, tallies[tree], places, sample)
            _grow(sample, drawn, total, queries, asked, features, weights, tree_state, votes, scratch)
    return votes > majority
