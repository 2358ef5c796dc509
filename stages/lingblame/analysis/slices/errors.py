"""The slices on which one output loses most, and what they cost beyond the budget's other causes."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from functools import partial

import numpy as np
from scipy.sparse import csr_array

from lingblame.analysis.budget.causes import FLAGS, POS
from lingblame.analysis.budget.factors import Factor, Level
from lingblame.analysis.budget.model import Model
from lingblame.analysis.slices.search import Discoveries, confirm, discover
from lingblame.analysis.slices.space import SliceSpace, searched_conditions
from lingblame.core.family import MORPHOLOGY, Cause
from lingblame.core.items import Evaluation
from lingblame.features.table import category_of
from lingblame.features.training import SYNCRETISM
from lingblame.stats.clusters import mean_intervals
from lingblame.stats.fitted import MIN_OWN_SHARE, SETS_AT_ONCE, Regression
from lingblame.stats.resampling import ratio
from lingblame.stats.slice_tests import NestedSets, Outcome
from lingblame.support.arrays import Floats, Ints, distinct_patterns, pack_bits

_LARGE = 10
"""A finding that costs so many times the least gets a fit of its own. One step of Newton's overshoots."""


@dataclass(frozen=True)
class ErrorSlice:
    """A row of `slices`, without its rank."""

    slice: str
    terms: int
    tokens: int
    errors: int | None
    error_rate: float
    """The mean loss."""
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


def error_slices(space: SliceSpace, evaluation: Evaluation, model: Model) -> dict[int, ErrorSlice]:
    """By their index: the findings, the costliest first, and then the others. `model` is the budget's."""
    slices, losses, link = space.slices, space.losses_of(evaluation), space.scale.link
    found = discover(slices, losses)
    if not len(found):
        return {}
    model = controlled(space, model)
    confirmed, survivors = _beyond_the_causes(space, losses, model, found)
    plain = found.distinct(slices, losses, with_crossings=True).index
    index = np.concatenate([survivors, plain[~np.isin(plain, survivors)]])
    inside = [np.flatnonzero(space.words_in(each) & losses.labelled) for each in index]
    batches = (inside[start : start + SETS_AT_ONCE] for start in range(0, len(inside), SETS_AT_ONCE))
    low, high = np.hstack([_intervals(space, losses, each) for each in batches])
    scope, overall = searched_conditions(evaluation, space.scale), losses.mean()
    # A share of a sum means nothing where its terms can cancel.
    whole = losses.total.sum() if losses.value[losses.labelled].min() >= 0 else np.nan
    tests = dict(zip(found.index.tolist(), zip(found.p_value, found.q_value, strict=True), strict=True))
    adjusted = dict(zip(confirmed.index.tolist(), confirmed.q_value, strict=True))
    passed, costed, rows = set(survivors.tolist()), {}, {}
    words_of = dict(zip(index.tolist(), inside, strict=True))
    for without, alike in sorted(_by_reproducers(model, words_of).items(), key=lambda each: len(each[0])):
        own_model = model.changed(without) if without else model
        if without:
            free = [each for each in alike if not _restates_a_line(model, without, words_of[each])]
            chosen = found.select(np.flatnonzero(np.isin(found.index, free)))
            confirmed, survivors = _beyond_the_causes(space, losses, own_model, chosen)
            adjusted |= dict(zip(confirmed.index.tolist(), confirmed.q_value, strict=True))
            passed = passed - set(alike) | set(survivors.tolist())
        for each, cost in zip(alike, own_model.costs_of([words_of[each] for each in alike]), strict=True):
            is_large = each in passed and cost.points > _LARGE * model.least_points
            best = own_model.cost_of(space.words_in(each)) if is_large else cost
            costed[each] = best.points, best.low, best.high
        model.release()
    for place, (each, own) in enumerate(words_of.items()):
        estimate, lowest, highest = costed[each]
        loss, (word, share) = float(losses.value[own].sum()), _top_word(losses, own)
        rate, points = loss / len(own), model.points * len(own)
        expected = link.bounded(rate - np.array([estimate, lowest]) / points)
        costs = points * (rate - expected)
        rows[each] = ErrorSlice(
            slice=slices.name(each),
            terms=int(slices.sizes[each]),
            tokens=len(own),
            errors=link.errors(loss),
            error_rate=rate,
            low=low[place],
            high=high[place],
            lift=rate * losses.tokens.sum() / whole,
            error_share=loss / whole,
            p_value=tests[each][0],
            q_value=tests[each][1],
            words=int(np.count_nonzero(np.bincount(space.clusters.form[own]))),
            top_word=space.clusters.spellings[word],
            top_word_share=share,
            description=space.description(each),
            where=space.where(each, scope),
            expected_error_rate=expected[0],
            cost=costs[0],
            cost_low=costs[1],
            cost_high=highest,
            adjusted_q_value=adjusted.get(each, np.nan),
            # The search weights frequent words down. A finding quotes a plain rate, which must agree.
            is_finding=bool(each in passed and lowest > 0 and low[place] > overall),
        )
    return dict(sorted(rows.items(), key=lambda item: -item[1].cost if item[1].is_finding else 0))


def _intervals(space: SliceSpace, losses: Outcome, sets: Sequence[Ints]) -> tuple[Floats, Floats]:
    words, group = np.concatenate(sets), np.repeat(np.arange(len(sets)), list(map(len, sets)))
    unit = space.clusters.unit_of_word[words]
    return mean_intervals(group, len(sets), losses.value[words], unit, space.scale.link)


def controlled(space: SliceSpace, model: Model) -> Model:
    """The budget's model without values and syncretism, and with the search's length, frequency and flags."""
    table = space.slices.table
    is_pos_judged = any(term.kind == "label" and term.is_tag for term in table.terms)
    columns: dict[str, list[int]] = {}
    for place, term in enumerate(table.terms):
        if term.kind == "flag" or (term.kind == "control" and not term.is_tag):
            columns.setdefault(FLAGS if term.kind == "flag" else category_of(term.name), []).append(place)
    controls = []
    for name, own in columns.items():
        example, kind = distinct_patterns(pack_bits(members := table.rows[:, own]))
        cause, levels = Cause(f"#{name}", name), (Level("", ""),) * len(own)
        controls.append(
            Factor(cause, frozenset(), levels, kind[table.pattern], members[example], is_control=True)
        )
    return model.changed([MORPHOLOGY, SYNCRETISM, FLAGS, *([POS] if is_pos_judged else [])], controls)


def _by_reproducers(model: Model, words_of: Mapping[int, Ints]) -> dict[frozenset[str], list[int]]:
    """The slices, by the factors that would explain them away."""
    groups: dict[frozenset[str], list[int]] = {}
    for index, names in zip(words_of, model.reproducing(list(words_of.values())), strict=True):
        groups.setdefault(names, []).append(index)
    return groups


def _restates_a_line(model: Model, reproducers: frozenset[str], words: Ints) -> bool:
    causes = (each for each in model.factors if each.cause.name in reproducers and not each.is_control)
    return any(not each.is_unknown_on(words) for each in causes)


def _beyond_the_causes(
    space: SliceSpace, losses: Outcome, model: Model, found: Discoveries
) -> tuple[Discoveries, Ints]:
    """The slices that pass the score test for being added to the model, and the distinct ones among them.

    The tests weight frequent words down. The model is refitted under those weights, so that its residuals
    hold nothing of the causes.
    """
    slices = space.slices
    is_control = slices.made_of("control", "flag") & ~slices.is_part_of_speech
    candidates = found.select(np.flatnonzero(~is_control[found.index]))
    if not len(candidates):
        return candidates, candidates.index
    weighted = model.regression.reweighted(losses.weight[model.words])
    expected = np.zeros(len(losses.value))
    expected[model.words] = weighted.problem.unit * weighted.mean
    residuals = replace(losses, value=losses.value - expected, given_weight=losses.weight, expected=expected)
    confirmed = confirm(slices, residuals, candidates, partial(_sharpen, weighted))
    return confirmed, confirmed.distinct(slices, residuals).index


def _sharpen(regression: Regression, sets: NestedSets, inner: Ints, outer: Ints) -> Floats:
    """Residuals vary less along a contrast that resembles the causes. This factor on z allows for it."""
    patterns, hessian = sets.outcome.patterns, regression.hessian
    places = patterns.of_word[regression.words], np.arange(len(regression.words))
    by_pattern = csr_array((hessian.weight, places), (patterns.count, len(regression.words)))
    sums = (sets.members @ (by_pattern @ regression.problem.design)).toarray()
    share, whitened = (
        np.nan_to_num(ratio(sets.moments[0, inner], sets.moments[0, outer])),
        hessian.whitened(sums),
    )
    explained = np.sum((whitened[inner] - share[:, np.newaxis] * whitened[outer]) ** 2, axis=1)
    own_share = 1 - ratio(explained, (1 - 2 * share) * sums[inner, 0] + share**2 * sums[outer, 0])
    return np.where(own_share >= MIN_OWN_SHARE, np.fmax(own_share, MIN_OWN_SHARE) ** -0.5, 0)


def _top_word(losses: Outcome, words: Ints) -> tuple[int, float]:
    """The form with the most loss above the system's mean, and its part of that of all the words."""
    above = np.bincount(losses.clusters.form[words], losses.value[words] - losses.mean())
    return int(above.argmax()), float(ratio(above.max(), above.sum()))
