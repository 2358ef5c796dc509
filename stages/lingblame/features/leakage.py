"""Find the user's columns that restate the outcome (target leakage), by their values alone.

As a cause, such a column would explain every error and hide the real causes. A cause sets the chance of an
error, or the expected loss, however strongly. Only the outcome knows what happened in each case.
"""

from dataclasses import replace

import numpy as np
import pandas as pd

from lingblame.core.family import Column, ColumnUse, WordColumn
from lingblame.core.items import Items
from lingblame.support.arrays import Bools, Floats, Ints

_RESTATES, _SUSPECT = 0.95, 0.8
"""Shares of the variance of the words' loss that a column explains."""
_RESAMPLES = 20
_MIN_SENTENCES = 20
_LUCKY_SENTENCES = 7
"""Where so many are expected, the chance of at most one is under 1%."""
_WORDS_AT_A_CUT = 10
_SEED = 0


def without_leak(column: WordColumn, items: Items, sentence: Ints) -> WordColumn:
    """A column that restates the outcome stays in the view `words`, but is no cause and makes no slices."""
    use = column.use
    if not (use.is_users and use.cause):
        return column
    loss = items.loss[items.labelled]
    if not len(loss) or not np.ptp(loss):
        return column
    level = _levels(column.values[items.labelled], loss)
    explained = _explained(np.asarray(pd.Series(loss).rank(), np.float64), level)
    extra = np.sum([*items.extra.values()], axis=0) if items.extra else np.zeros(sentence.max() + 1)
    if explained >= _RESTATES or _cuts(loss, level) or _sums_up(loss, level, sentence[items.labelled], extra):
        note = f"the column {use.title} restates the outcome, so it is left out of the budget and the slices"
        return WordColumn(column.values, ColumnUse(use.title), (note,))
    if explained < _SUSPECT:
        return column
    note = (
        f"the column {use.title} alone explains {explained:.0%} of the variance of the outcome. If it was "
        "worked out from a system's output, it hides the real causes: remove it"
    )
    return replace(column, notes=(*column.notes, note))


def _levels(values: Column, loss: Floats) -> Ints:
    """Number the values so that like ones are neighbours: numbers by size, and text by its mean loss."""
    level = pd.factorize(values, sort=values.dtype.kind in "if", use_na_sentinel=False)[0]
    if values.dtype.kind in "if":
        return level
    return np.argsort(np.argsort(np.bincount(level, loss) / np.bincount(level)))[level]


def _shuffled_order(key: Column) -> Ints:
    """Sorts by the key, with ties in a random order."""
    order = np.random.default_rng(_SEED).permutation(len(key))
    return order[np.argsort(key[order], kind="stable")]


def _unexplained(outcome: Floats, level: Ints) -> float:
    """The residual variance, from the differences between neighbours. It fits no curve, so cannot overfit."""
    return float(np.mean(np.diff(outcome[_shuffled_order(level)]) ** 2) / 2)


def _explained(outcome: Floats, level: Ints) -> float:
    return 1 - _unexplained(outcome, level) / float(outcome.var()) if np.ptp(outcome) else 0.0


def _cuts(loss: Floats, level: Ints) -> bool:
    """Whether the levels are ranges of a continuous loss, as with `bits > 10`.

    The levels of a strong cause may not overlap either, but they meet where few words lie.
    """
    order = _shuffled_order(loss)
    cuts = np.flatnonzero(np.diff(level[order])) + 1
    sizes = np.diff([0, *cuts.tolist(), len(loss)])
    if not 0 < len(cuts) == level.max() or sizes.min() < _WORDS_AT_A_CUT:
        return False
    spans = loss[order[cuts + _WORDS_AT_A_CUT - 1]] - loss[order[cuts - _WORDS_AT_A_CUT]]
    return bool(spans.min() < loss.std() / 4)


def _sums_up(loss: Floats, level: Ints, sentence: Ints, extra: Floats) -> bool:
    """Whether a column of sentences is their mean loss, their total, or a verdict on them.

    Resampling each sentence's words adds their sampling noise. A cause leaves that much unexplained anyway,
    so its residual variance at most doubles. A summary leaves none, and its residual grows far more.
    """
    numbers, first, sentence = np.unique(sentence, return_index=True, return_inverse=True)
    own, sizes, extra = level[first], np.bincount(sentence), extra[numbers]
    if len(own) < _MIN_SENTENCES or (own[sentence] != level).any():
        return False
    total, random = np.bincount(sentence, loss) + extra, np.random.default_rng(_SEED)

    def resampled() -> Floats:
        return np.bincount(sentence, loss[first[sentence] + random.integers(sizes[sentence])]) + extra

    def follows(divisor: Ints | int) -> bool:
        residual = _unexplained(total / divisor, own)
        return _explained(total / divisor, own) > 1 / 2 and all(
            3 * residual < _unexplained(resampled() / divisor, own) for _ in range(_RESAMPLES)
        )

    wrong = np.bincount(sentence[loss != 0], minlength=len(own))
    return follows(sizes) or follows(1) or _is_verdict(own, total != 0, wrong, sizes)


def _is_verdict(level: Ints, is_flawed: Bools, wrong: Ints, sizes: Ints) -> bool:
    """Whether one value marks the flawless sentences, as a CER of 0 does. Each array has an entry for each.

    Even if a cause is behind every error, luck spares some of the sentences that have it.
    """
    is_marked = level == np.bincount(level, ~is_flawed).argmax()
    if is_marked.all() or is_flawed[is_marked].mean() > 1 - _RESTATES:
        return False
    rate = wrong[~is_marked].sum() / sizes[~is_marked].sum()
    expected, spared = np.sum((1 - rate) ** sizes[~is_marked]), np.sum(~is_flawed & ~is_marked)
    return bool(expected >= _LUCKY_SENTENCES * max(spared, 1))
