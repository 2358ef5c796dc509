"""The default engine: scikit-learn 0.23's random forest, compiled for binary features and two classes.

Tokens with the same features form a pattern, and a bootstrap sample is a tally for each pattern: its
correct tokens in the low 32 bits and its wrong tokens in the high 32, so that one addition sums both.
No tree is stored. The patterns to be predicted go down the tree while it grows.

Several loops write every item to a list and advance its end only for those that belong there. That is
far faster than a branch which the processor cannot predict.

`learn.reference` is the plain version that tests compare this with.
"""

from collections.abc import Sequence
from functools import lru_cache

import numpy as np
from numpy.typing import NDArray

from lingblame.papers.bollmann2021.learn.scans import (
    PADDING,
    differing_bits,
    lowest_bit,
    mask_having,
    sum_having,
)
from lingblame.papers.bollmann2021.learn.validation import Dataset, balanced_weights
from lingblame.papers.bollmann2021.settings import ClassifierSettings
from lingblame.support.arrays import Bits, Bools, Floats, Ints
from lingblame.support.compiling import njit
from lingblame.support.files import derive_seed

# A token is predicted wrong when the trees' mean probability is above one half by more than rounding.
TIE = 1e-9

Counts = NDArray[np.int32]
"""Shape (2, patterns, trees): the correct and the wrong tokens that each tree drew of each pattern."""

_ZERO, _ONE, _HALF, _LOW = np.uint64(0), np.uint64(1), np.uint64(32), np.uint64(0xFFFFFFFF)
_TREES_A_PASS = 20
# A function that Python never calls compiles sooner without the wrappers for that.
_INNER = {"no_cpython_wrapper": True, "no_cfunc_wrapper": True}


@njit(inline="always")
def _next_random(state: np.uint64) -> tuple[np.uint64, np.uint64]:
    """SplitMix64 (Steele et al. 2014): the new state and 64 random bits."""
    state += np.uint64(0x9E3779B97F4A7C15)
    bits = (state ^ (state >> np.uint64(30))) * np.uint64(0xBF58476D1CE4E5B9)
    bits = (bits ^ (bits >> np.uint64(27))) * np.uint64(0x94D049BB133111EB)
    return state, bits ^ (bits >> np.uint64(31))


@njit(inline="always")
def _below(bits: np.uint64, bound: int) -> np.uint64:
    return ((bits >> _HALF) * np.uint64(bound)) >> _HALF


@njit(nogil=True)
def bootstrap(tokens: int, trees: int, seed: int) -> NDArray[np.uint8]:
    """How often each tree draws each token, in as many uniform draws as there are. Shape (tokens, trees)."""
    drawn, state = np.empty((tokens, trees), dtype=np.uint8), np.uint64(seed)
    # Each pass over `drawn` misses the cache, so it serves several trees.
    for first in range(0, trees, _TREES_A_PASS):
        own = np.zeros((min(_TREES_A_PASS, trees - first), tokens), dtype=np.uint8)
        for tree in range(len(own)):
            for _ in range(tokens):
                state, bits = _next_random(state)
                own[tree, _below(bits, tokens)] += np.uint8(1)
        for token in range(tokens):
            for tree in range(len(own)):
                drawn[token, np.uint64(first + tree)] = own[tree, token]
    return drawn


@njit(nogil=True)
def count_drawn(drawn: NDArray[np.uint8], pattern: Ints, is_error: Bools, patterns: int) -> Counts:
    """Trees come last in both arrays, so that the processor adds several at once."""
    counts = np.zeros((2, patterns, drawn.shape[1]), dtype=np.int32)
    for token in range(len(drawn)):
        label, own = np.uint64(is_error[token]), np.uint64(pattern[token])
        for tree in range(drawn.shape[1]):
            counts[label, own, tree] += drawn[token, tree]
    return counts


@njit(inline="always")
def _masses(tally: np.uint64, weights: tuple[float, float]) -> tuple[float, float]:
    return np.int64(tally & _LOW) * weights[0], np.int64(tally >> _HALF) * weights[1]


@njit(inline="always")
def _error_share(tally: np.uint64, weights: tuple[float, float]) -> float:
    right, wrong = _masses(tally, weights)
    return float(wrong / (right + wrong))


@njit(inline="always")
def _purity(tally: np.uint64, weights: tuple[float, float]) -> float:
    """The split whose two sides have the largest sum of this has the least Gini impurity."""
    right, wrong = _masses(tally, weights)
    return float((right * right + wrong * wrong) / (right + wrong))


@njit(inline="always")
def _place(feature: int) -> tuple[int, np.uint64]:
    """A feature's line in `sample` and `queries`, and its bit there."""
    return 1 + (feature >> 6), _ONE << np.uint64(feature & 63)


@njit(inline="always")
def _mark_varying(sample: Bits, start: int, end: int, varying: Bits) -> bool:
    """Set the bits of the features that are not constant in a node; say whether there is one."""
    some = _ZERO
    for word in range(len(varying)):
        varying[word] = differing_bits(sample, 1 + word, start, end)
        some |= varying[word]
    return bool(some != _ZERO)


@njit(forceinline=True, _nrt=False, **_INNER)
def _swap(table: Bits, line: int, one: np.uint64, other: np.uint64) -> None:
    table[line, one], table[line, other] = table[line, other], table[line, one]


@njit(forceinline=True, _nrt=False, **_INNER)
def _partition(table: Bits, start: int, end: int, feature: int, having_first: bool) -> int:
    """Move the columns with the feature, or those without it, to the front. Return where the others begin."""
    line, bit = _place(feature)
    edge, flip = np.uint64(start), np.uint64(having_first) - _ONE
    while start < end:
        size = min(64, end - start)
        moved = (mask_having(table, line, bit, start, start + size) ^ flip) & (~_ZERO >> np.uint64(64 - size))
        while moved:
            column = np.uint64(start) + lowest_bit(moved)
            moved &= moved - _ONE
            # Written out for up to 128 features, since a loop this short costs more than its work.
            _swap(table, 0, column, edge)
            _swap(table, 1, column, edge)
            if len(table) > 2:
                _swap(table, 2, column, edge)
                for further in range(3, len(table)):
                    _swap(table, further, column, edge)
            edge += _ONE
        start += 64
    return np.int64(edge)  # type: ignore[return-value]


@njit(inline="always")
def _tokens(tally: np.uint64) -> np.uint64:
    return (tally & _LOW) + (tally >> _HALF)


@njit(forceinline=True, _nrt=False, **_INNER)
def _push(ranges: Ints, totals: Bits, top: int, node: tuple[int, int, int, int], total: np.uint64) -> int:
    """Put a node on the stack if it holds a query. Return the new top."""
    ranges[top + 1, 0], ranges[top + 1, 1], ranges[top + 1, 2], ranges[top + 1, 3] = node
    totals[top + 1] = total
    return top + (node[2] < node[3])


@njit(error_model="numpy", _nrt=False, **_INNER)
def _grow(
    sample: Bits,
    size: np.int64,
    total: np.uint64,
    queries: Bits,
    asked: np.int64,
    features: Ints,
    weights: tuple[float, float],
    state: np.uint64,
    votes: Floats,
    scratch: tuple[Bits, Ints, Bits, Ints],
) -> None:
    """Grow the branches of one tree that hold a query, and add each leaf's error share to its queries.

    Each column of `sample` is a pattern's tally and then its words; of `queries`, its index in `votes` and
    then its words. A node is a range of columns in both. With its working arrays in `scratch`, this
    allocates nothing and needs no reference counting.
    """
    candidates = max(1, int(np.sqrt(len(features))))
    varying, ranges, totals, usable = scratch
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
                votes[queries[0, query]] += share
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
            line, bit = _place(usable[index])
            tally = sum_having(sample, line, bit, start, end)
            purity = _purity(tally, weights) + _purity(total - tally, weights)
            if purity > best_purity:
                best, best_purity, best_tally = usable[index], purity, tally
        # The smaller side is the one that moves.
        is_rare = bool(_tokens(best_tally) <= _tokens(total - best_tally))
        query_edge = _partition(queries, first, last, best, is_rare)
        edge = _partition(sample, start, end, best, is_rare)
        front, back = (start, edge, first, query_edge), (edge, end, query_edge, last)
        having, lacking = (front, back) if is_rare else (back, front)
        top = _push(ranges, totals, top, lacking, total - best_tally)
        top = _push(ranges, totals, top, having, best_tally)


@njit(inline="always")
def _gather(patterns: Bits, chosen: Bits, count: np.int64, table: Bits) -> None:
    for word in range(len(patterns)):
        for column in range(count):
            table[1 + word, column] = patterns[word, chosen[column]]


@njit(inline="always")
def _fill_sample(
    patterns: Bits, counts: Counts, tree: int, places: Bits, sample: Bits
) -> tuple[np.int64, np.uint64]:
    """Copy the patterns that one tree drew, with their tallies. Return their number and their total."""
    drawn, total = _ZERO, _ZERO
    for pattern in range(patterns.shape[1]):
        tally = np.uint64(counts[0, pattern, tree]) | (np.uint64(counts[1, pattern, tree]) << _HALF)
        places[drawn], sample[0, drawn] = pattern, tally
        total += tally
        drawn += np.uint64(tally != _ZERO)
    _gather(patterns, places, np.int64(drawn), sample)
    return np.int64(drawn), total


@njit(inline="always")
def _merge(counts: Counts, merged: Ints, size: int) -> Counts:
    sums = np.zeros((2, size, counts.shape[2]), dtype=np.int32)
    for label in range(2):
        for pattern in range(len(merged)):
            target = np.uint64(merged[pattern])
            for tree in range(counts.shape[2]):
                sums[label, target, tree] += counts[label, pattern, tree]
    return sums


@njit(error_model="numpy", fastmath={"reassoc"}, **_INNER)
def _in_bag_votes(counts: Counts, pattern: int, weights: tuple[float, float]) -> tuple[float, int]:
    """The sum of a pattern's error shares in the trees that drew it, and the number of other trees."""
    votes, absent = 0.0, 0
    for tree in range(counts.shape[2]):
        right, wrong = counts[0, pattern, tree] * weights[0], counts[1, pattern, tree] * weights[1]
        is_absent = right + wrong == 0
        votes += wrong / (right + wrong + is_absent)
        absent += is_absent
    return votes, absent


@njit(error_model="numpy", nogil=True)
def vote(
    patterns: Bits,
    merged: Ints,
    full_counts: Counts,
    is_queried: Bools,
    features: Ints,
    weights: tuple[float, float],
    seed: int,
) -> Bools:
    """Predict those of the distinct `patterns`, of shape (words, patterns), that `is_queried` marks.

    `merged` maps the patterns of `full_counts` to these. A fully grown tree gives a pattern in its sample
    that pattern's own error share, so those votes need no tree. A pattern whose remaining votes cannot
    change its class is asked no more.
    """
    words, size = patterns.shape
    trees = full_counts.shape[2]
    counts = _merge(full_counts, merged, size)
    votes, pending, undecided = np.zeros(size), np.zeros(size, np.int64), np.empty(size, np.uint64)
    left = 0
    for pattern in range(size):
        if is_queried[pattern]:
            votes[pattern], pending[pattern] = _in_bag_votes(counts, pattern, weights)
            undecided[left] = pattern
            left += 1
    majority = trees * (0.5 + TIE)
    shape = 1 + words, size + PADDING
    sample, queries = np.zeros(shape, np.uint64), np.zeros(shape, np.uint64)
    # No path uses a feature twice, which bounds the depth.
    depth = len(features) + 2
    ranges, totals = np.empty((depth, 4), np.int64), np.empty(depth, np.uint64)
    places = np.empty(size, np.uint64)
    scratch = np.empty(words, np.uint64), ranges, totals, np.empty(depth, np.int64)
    state = np.uint64(seed)
    for tree in range(trees):
        state, tree_state = _next_random(state)
        asked, kept = np.int64(0), 0  # A literal 0 would have numba compile `_grow` twice.
        for index in range(left):
            own = undecided[index]
            is_open = (votes[own] <= majority) & (votes[own] + pending[own] > majority)
            is_asked = is_open & (counts[0, own, tree] + counts[1, own, tree] == 0)
            undecided[np.uint64(kept)], queries[0, np.uint64(asked)] = own, own
            pending[own] -= is_asked
            kept += is_open
            asked += is_asked
        left = kept
        if asked:
            _gather(patterns, queries[0], asked, queries)
            drawn, total = _fill_sample(patterns, counts, tree, places, sample)
            _grow(sample, drawn, total, queries, asked, features, weights, tree_state, votes, scratch)
    flagged: Bools = votes > majority
    return flagged


# A bootstrap depends on nothing but the number of tokens, so permutations and systems share it.
_shared_bootstrap = lru_cache(maxsize=12)(bootstrap)
_MOST_SHARED_BYTES = 20_000_000


def predict(
    data: Dataset, train: Ints, test: Ints, subsets: Sequence[Bools], settings: ClassifierSettings, seed: int
) -> Bools:
    """Fit one forest for each subset of features. All share their bootstrap samples."""
    labels, test_patterns = data.is_error[train], data.pattern[test]
    draw = _shared_bootstrap if len(train) * settings.trees <= _MOST_SHARED_BYTES else bootstrap
    drawn = draw(len(train), settings.trees, derive_seed(seed, "bags"))
    counts = count_drawn(drawn, data.pattern[train], labels, len(data.patterns.first))
    weights, tree_seed = balanced_weights(labels), derive_seed(seed, "trees")
    predictions = np.empty((len(subsets), len(test)), dtype=np.bool_)
    for index, subset in enumerate(subsets):
        patterns, merged = data.patterns.within(subset)
        asked = merged[test_patterns]
        is_queried = np.zeros(patterns.shape[1], dtype=np.bool_)
        is_queried[asked] = True
        flagged = vote(patterns, merged, counts, is_queried, np.flatnonzero(subset), weights, tree_seed)
        predictions[index] = flagged[asked]
    return predictions
