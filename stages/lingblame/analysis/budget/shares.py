"""How a fitted loss is shared out among its causes, so that the shares add up.

A cause's effect on a word is how far it moves the word's predictor. For an ordered cause that is measured
from its reference level, and for an unordered one from the easiest fifth of the words. Each word's loss is
then shared in proportion to the effects (Aumann and Shapley 1974).
"""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace

import numpy as np
from scipy.sparse import csr_array

from lingblame.analysis.budget.factors import Factor
from lingblame.analysis.budget.model import Model
from lingblame.core.estimate import Estimate
from lingblame.stats.clusters import sums_by
from lingblame.stats.fitted import Regression
from lingblame.stats.posterior import DRAWS, EXPECTED, SPARSE, Posterior, sparse_draws
from lingblame.support.arrays import Floats
from lingblame.support.files import derive_seed

EASIEST = 0.2

_WIDENING = 1.15
"""The delta method takes the column that lets causes overlap as known, though it comes from a fit."""
_LEAST_GROWTH = 0.1
_MIDDLE = [(DRAWS - 1) // 2, DRAWS // 2]
"""The places of the median. A sort finds them in a third of the time of `np.median`."""


@dataclass(frozen=True, eq=False)
class Shares:
    points: Mapping[Factor, Floats]
    """What each factor costs on each of the model's words."""
    estimates: Mapping[str, Estimate]
    """Of each line of ordered causes. One that is negative has no `points`."""
    draws: Mapping[Factor, Floats]
    """Of the summed points of each factor of the other lines."""
    ease: Mapping[str, Floats]
    """For each of those lines, the probability that it costs a gold word nothing."""

    def posterior(self, factors: Sequence[Factor], least: float) -> Posterior:
        points = sum(float(self.points[each].sum()) for each in factors)
        return Posterior(points, np.sum([self.draws[each] for each in factors], axis=0), least)


def share_out(model: Model, seed: int) -> Shares:
    """Take each line that comes out negative from the effects, and share again: it is merely adjusted for."""
    link, words = model.scale.link, model.words
    drawn = _effect_draws(model, seed)
    draws = {each: _excess(model, each, effects) for each, effects in drawn.items()}
    # A mean would charge each of hundreds of harmless values a little, for the chance that it is hard.
    typical = {each: np.sort(own.T)[:, _MIDDLE].mean(axis=1) for each, own in draws.items()}
    excess = {each: own[each.kind[words]] for each, own in typical.items()}
    ordered = {name: factors for name, factors in model.lines.items() if factors[0] not in draws}
    fitted, loading, growth = _with_overlap(model, [each for own in ordered.values() for each in own], excess)
    effects = {each: excess[each] * growth[each] for each in draws} | {
        each: _fitted_effect(model, fitted, each) + fitted.fit.coefficients[-1] * own
        for each, own in loading.items()
    }
    estimates = _estimates(model, fitted, ordered, effects, loading)
    del loading
    while True:
        rate, by_predictor, by_span = link.secant(
            fitted.predictor, sum(effects.values(), np.zeros(len(words)))
        )
        negative = [own for own in ordered.values() if sum(effects[each] @ rate for each in own) < 0]
        if not negative:
            break
        effects |= {each: np.zeros(len(words)) for own in negative for each in own}
    # A sum of effects can exceed a loss that is never negative, where its causes really multiply.
    explained, most = sum(own @ rate for own in effects.values()), fitted.problem.outcome.sum()
    unit = fitted.points * (most / explained if model.loss.min() >= 0 and explained > most else 1)
    points = {each: unit * effects.pop(each) * rate for each in list(effects)}
    for name, own in ordered.items():
        if (cost := sum(float(points[each].sum()) for each in own)) > 0:
            estimates[name] = replace(estimates[name], points=cost)
    ease = {
        name: np.prod([(draws[each] == 0).mean(axis=0)[each.kind] for each in own], axis=0)
        for name, own in model.lines.items()
        if name not in ordered
    }
    costs = {}
    for each, sample in draws.items():
        slopes = (growth[each] * rate, growth[each] ** 2 * by_span, growth[each] * by_predictor)
        changes = sample - typical[each], _shifts(model, each, drawn[each])
        costs[each] = unit * _cost_draws(model, each, sample, changes, slopes)
    return Shares(points, estimates, costs, ease)


def _effect_draws(model: Model, seed: int) -> dict[Factor, Floats]:
    """Shape (draws, kinds), for each factor of the lines that are sampled. Parts are drawn together."""
    draws = {}
    for name, factors in model.lines.items():
        if any(each.group is not None or each.cause.part_of for each in factors):
            terms = [model.terms[each][each.is_costed] for each in factors]
            block = np.repeat(np.arange(len(terms)), [len(each) for each in terms])
            evidence = model.regression.evidence(np.concatenate(terms))
            priors = np.array([EXPECTED if each.group is None else SPARSE for each in factors])
            drawn = sparse_draws(*evidence, block, priors, model.scale.link.log_odds, derive_seed(seed, name))
            for place, each in enumerate(factors):
                draws[each] = (csr_array(each.design[:, each.is_costed]) @ drawn.T[block == place]).T
    return draws


def _fitted_effect(model: Model, fitted: Regression, factor: Factor) -> Floats:
    """On each of the model's words, against the reference level."""
    by_kind = factor.design @ (fitted.fit.coefficients[model.terms[factor]] * factor.is_costed)
    return np.asarray(by_kind[factor.kind[model.words]])


def _effect_gradient(model: Model, factors: Iterable[Factor], by_term: Floats) -> Floats:
    """Keep the entries of the terms that make up these factors' effects."""
    kept = np.zeros(len(by_term))
    for factor in factors:
        terms = model.terms[factor][factor.is_costed]
        kept[terms] = by_term[terms]
    return kept


def _excess(model: Model, factor: Factor, effects: Floats) -> Floats:
    """Each kind's effect above the easiest fifth of its group, or above the reference where there is one."""
    if factor.group is None:
        return np.maximum(effects, 0)
    size, excess = np.bincount(factor.kind[model.words], minlength=len(factor.group)), np.zeros_like(effects)
    for group in np.unique(factor.group[(size > 0) & (factor.group >= 0)]):
        kinds = np.flatnonzero(factor.group == group)
        own, every = effects[:, kinds], np.arange(DRAWS)
        order = own.argsort(axis=1)
        place = (size[kinds][order].cumsum(axis=1) < EASIEST * size[kinds].sum()).sum(axis=1)
        excess[:, kinds] = np.maximum(own - own[every, order[every, place], np.newaxis], 0)
    return excess


def _with_overlap(
    model: Model, ordered: Sequence[Factor], excess: Mapping[Factor, Floats]
) -> tuple[Regression, dict[Factor, Floats], dict[Factor, Floats]]:
    """Refit with the column 1 - exp(-D), where D sums a word's effects.

    A word that one cause has broken cannot break again, so the first cause raises the log-odds more than a
    second. Return the fit, each ordered factor's part of that column, and the factor by which it raises each
    excess. The fitted terms of an excess have absorbed a part of the column already, which is taken off.
    """
    fitted, nothing = model.regression, np.zeros(len(model.words))
    if not model.scale.link.is_binary:
        return fitted, dict.fromkeys(ordered, nothing), dict.fromkeys(excess, nothing + 1)
    own = {each: np.maximum(_fitted_effect(model, fitted, each), 0) for each in ordered}
    span = sum([*own.values(), *excess.values()], nothing + 1e-9)
    column = -np.expm1(-span)
    fitted = fitted.with_term(column)
    slope, growth = model.scale.link.slope(model.regression.mean), {}
    for each, effect in excess.items():
        absorbed = np.average(np.exp(effect / 2 - span), weights=slope * effect + 1e-12)
        growth[each] = np.maximum(1 + fitted.fit.coefficients[-1] * (column / span - absorbed), _LEAST_GROWTH)
    return fitted, {each: column * own.pop(each) / span for each in ordered}, growth


def _estimates(
    model: Model,
    fitted: Regression,
    lines: Mapping[str, Sequence[Factor]],
    effects: Mapping[Factor, Floats],
    loading: Mapping[Factor, Floats],
) -> dict[str, Estimate]:
    """By the delta method. A line moves with its own effect, each word's predictor, and all effects."""
    if not lines:
        return {}
    link, by_term, nothing = model.scale.link, fitted.problem.transposed, np.zeros(len(model.words))
    rate, by_predictor, by_span = link.secant(fitted.predictor, sum(effects.values(), nothing))
    statistics, by_rate, loadings = [], by_term @ rate, sum(loading.values(), nothing)
    for factors in lines.values():
        effect = sum((effects[each] for each in factors), nothing)
        direct = _effect_gradient(model, factors, by_rate)
        direct += _effect_gradient(model, loading, by_term @ (effect * by_span))
        direct[-1] += sum(loading[each] @ rate for each in factors) + loadings @ (effect * by_span)
        statistics.append(fitted.statistic(float(effect @ rate), effect * by_predictor, direct))
    widening = _WIDENING if link.is_binary else 1
    estimates = zip(lines, fitted.estimates(statistics), strict=True)
    return {name: replace(each, spread=widening * each.spread) for name, each in estimates}


def _shifts(model: Model, factor: Factor, effects: Floats) -> Floats:
    """How each draw moves the kinds' predictors. The constant of their group keeps its errors as they are."""
    shifts, kind = effects - effects.mean(axis=0), factor.kind[model.words]
    weight = np.bincount(kind, model.regression.hessian.weight, effects.shape[1]) + 1e-9
    groups, group = np.unique(0 * weight if factor.group is None else factor.group, return_inverse=True)
    share = weight / np.bincount(group, weight)[group]
    return np.asarray(shifts - sums_by(group, len(groups), (shifts * share).T)[group].T)


def _cost_draws(
    model: Model, factor: Factor, excess: Floats, changes: Sequence[Floats], slopes: Sequence[Floats]
) -> Floats:
    """`slopes` has each word's loss for a unit of excess, and its derivatives by the `changes` of a draw.

    That rate is taken to change exponentially, so that it stays positive.
    """
    rate, *others = (np.bincount(factor.kind[model.words], each, excess.shape[1]) for each in slopes)
    growth = sum(change * slope for change, slope in zip(changes, others, strict=True)) / np.where(
        rate > 0, rate, 1
    )
    return np.asarray((excess * np.exp(growth)) @ rate)
