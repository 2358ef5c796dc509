"""The slices on which one output fails most."""

from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np

from lingblame.analysis.budget.factors import Factor
from lingblame.analysis.slices.adjustment import Adjustment
from lingblame.analysis.slices.search import confirm, discover
from lingblame.analysis.slices.space import SliceSpace, searched_conditions
from lingblame.core.items import Evaluation
from lingblame.stats.clustered_tests import Outcome
from lingblame.stats.rates import rate_intervals
from lingblame.stats.resampling import ratio
from lingblame.support.arrays import Ints


@dataclass(frozen=True)
class ErrorSlice:
    """A row of `slices`, without its rank."""

    slice: str
    terms: int
    tokens: int
    errors: int
    error_rate: float
    low: float
    high: float
    lift: float
    error_share: float
    p_value: float
    q_value: float
    words: int
    top_word: str
    top_word_share: float
    description: str
    where: str
    expected_error_rate: float
    cost: float
    cost_low: float
    cost_high: float
    adjusted_q_value: float
    is_finding: bool


def error_slices(
    space: SliceSpace, evaluation: Evaluation, factors: Iterable[Factor]
) -> dict[int, ErrorSlice]:
    """By their index: the findings, the costliest first, and then the other slices."""
    slices, errors = space.slices, space.errors_of(evaluation)
    found = discover(slices, errors)
    if not len(found):
        return {}
    adjustment = Adjustment.of(space, errors, factors)
    candidates = found.select(np.flatnonzero(~slices.made_of("control", "flag")[found.index]))
    confirmed = confirm(slices, adjustment.residuals, candidates, adjustment.sharpen)
    survivors = confirmed.distinct(slices, adjustment.residuals)
    plain = found.distinct(slices, errors, with_crossings=True).index
    index = np.concatenate([survivors.index, plain[~np.isin(plain, survivors.index)]])
    excess, margin = adjustment.excess_errors(index)
    inside = [np.flatnonzero(space.words_in(each) & errors.labelled) for each in index.tolist()]
    words, group = np.concatenate(inside), np.repeat(np.arange(len(index)), list(map(len, inside)))
    low, high = rate_intervals(group, len(index), evaluation.items.wrong[words], space.unit[words])
    scale, scope, overall = (
        100 / evaluation.items.in_budget.sum(),
        searched_conditions(evaluation),
        errors.mean(),
    )
    tests = dict(zip(found.index.tolist(), zip(found.p_value, found.q_value, strict=True), strict=True))
    adjusted = dict(zip(confirmed.index.tolist(), confirmed.q_value, strict=True))
    rows = {}
    for place, (each, own) in enumerate(zip(index.tolist(), inside, strict=True)):
        wrong, survives = int(evaluation.items.wrong[own].sum()), place < len(survivors)
        word, share = top_word(errors, own)
        rows[each] = ErrorSlice(
            slice=slices.name(each),
            terms=int(slices.sizes[each]),
            tokens=len(own),
            errors=wrong,
            error_rate=wrong / len(own),
            low=low[place],
            high=high[place],
            lift=wrong / len(own) / overall,
            error_share=wrong / errors.total.sum(),
            p_value=tests[each][0],
            q_value=tests[each][1],
            words=int(np.count_nonzero(np.bincount(space.clusters.word[own]))),
            top_word=space.clusters.words[word],
            top_word_share=share,
            description=space.description(each),
            where=space.where(each, scope),
            expected_error_rate=np.clip((wrong - excess[place]) / len(own), 0, 1),
            cost=scale * np.minimum(excess[place], wrong),
            cost_low=scale * np.minimum(excess[place] - margin[place], wrong),
            cost_high=scale * (excess[place] + margin[place]),
            adjusted_q_value=adjusted.get(each, np.nan),
            # The search weights frequent words down. A finding quotes plain figures, which must agree.
            is_finding=bool(survives and excess[place] > margin[place] and low[place] > overall),
        )
    return dict(sorted(rows.items(), key=lambda item: -item[1].cost if item[1].is_finding else 0))


def top_word(errors: Outcome, words: Ints) -> tuple[int, float]:
    """The form with the most errors above the system's rate, and its part of those of all the words."""
    above = np.bincount(errors.clusters.word[words], errors.value[words] - errors.mean())
    return int(above.argmax()), float(ratio(above.max(), above.sum()))
