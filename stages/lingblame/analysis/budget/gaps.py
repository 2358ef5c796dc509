"""Why one system loses more points than another: a regression on the words where the two differ.

Subtracting their budgets would charge the causes for a system that is merely weaker, since any weakness costs
most where words are hard.
"""

from collections.abc import Iterator, Mapping
from dataclasses import replace
from itertools import permutations
from math import lcm
from typing import Any

import numpy as np

from lingblame.analysis.budget.causes import GENERAL
from lingblame.analysis.budget.factors import Factor
from lingblame.analysis.budget.lines import (
    DEFINITION,
    TITLES,
    Budget,
    Budgets,
    Line,
    estimated_line,
    forced_causes,
    mean_budget,
    together,
)
from lingblame.analysis.budget.model import MIN_ERRORS, Model
from lingblame.analysis.budget.shares import EASIEST
from lingblame.analysis.context import CorpusAnalysis
from lingblame.core.corpus import ORIGINAL
from lingblame.core.estimate import Estimate
from lingblame.core.items import Evaluation, Items
from lingblame.support.arrays import Bools, Floats
from lingblame.support.errors import LingblameError

ALL_PAIRS_UP_TO = 6

_TIES, _MOST_TIED_WORDS = 20, 1000
"""The words on which the two agree count as so many ties, and so many of them stand for all.

Without them, a system that adds errors on one kind of word, and mends none, would seem weaker everywhere.
"""
_SPARED_ERRORS = 3
"""Standard errors. A cause has up to hundreds of kinds of word."""


def default_pairs(analysis: CorpusAnalysis) -> list[tuple[str, str]]:
    """Among the systems that are judged against the original gold."""
    corpus, best = analysis.corpus, analysis.best
    systems = [name for name in corpus.systems if corpus.encoding_of(name) == ORIGINAL]
    if len(systems) <= ALL_PAIRS_UP_TO:
        pairs = list(permutations(systems, 2))
    else:
        if best not in systems:
            best = min(systems, key=lambda name: analysis.budgets.of(name).total)
        pairs = [(name, str(best)) for name in systems if name != best]
    return [pair for pair in pairs if _share_items(analysis, *pair)]


def gap_between(analysis: CorpusAnalysis, system: str, other: str) -> Budget:
    """What `system` loses beyond `other`, on the text that they share. Runs are paired and averaged."""
    if other < system:
        return reversed_gap(gap_between(analysis, other, system))
    if not _share_items(analysis, system, other):
        raise LingblameError(f"{system} and {other} are judged on different text, so they have no gap")
    corpus = analysis.corpus
    sentences = corpus.shared_sentences(evaluations_of(analysis, system, other))
    ours, theirs = corpus.runs_of(system), corpus.runs_of(other)
    count, varying = lcm(len(ours), len(theirs)), (len(ours) > 1) + (len(theirs) > 1)
    pairs = [(ours[each % len(ours)], theirs[each % len(theirs)]) for each in range(count)]
    # A run may be in several pairs, and a lone run has as much luck in it as each of the other side's.
    luck = count * (1 / len(ours) + 1 / len(theirs)) / max(varying, 1)
    return mean_budget([_gap(analysis.budgets, pair, sentences) for pair in pairs], luck)


def reversed_gap(gap: Budget) -> Budget:
    return Budget({cause: -line for cause, line in gap.lines.items()})


def gap_rows(gap: Budget, system: str, other: str) -> list[dict[str, Any]]:
    """Rows of the table `budget_gaps`."""
    p_values = gap_p_values(gap)
    about = {"system": system, "other": other, "total": gap.total, "definition": DEFINITION}
    return [
        {"cause": cause, "kind": line.kind, "title": line.title, "where": line.where, **line.figures()}
        | {"p_value": p_values.get(cause), "ordinal": place, **about}
        for place, (cause, line) in enumerate(gap.ordered(), 1)
    ]


def gap_p_values(gap: Budget) -> dict[str, float]:
    return gap.p_values("counted", "estimated", "general")


def evaluations_of(analysis: CorpusAnalysis, *systems: str) -> list[Evaluation]:
    corpus = analysis.corpus
    return [corpus.outputs[each].evaluation for name in systems for each in corpus.runs_of(name)]


def _share_items(analysis: CorpusAnalysis, system: str, other: str) -> bool:
    corpus, runs = analysis.corpus, evaluations_of(analysis, system, other)
    shared = corpus.shared_sentences(runs)
    return bool(shared.all() or (shared[corpus.words.sentence] & runs[0].items.in_budget).any())


def _gap(budgets: Budgets, pair: tuple[str, str], sentences: Bools) -> Budget:
    """A word that is forced wrong in either output is counted, for the cause that forces it."""
    corpus = budgets.corpus
    ours, theirs = sides = [_within(budgets, name, sentences) for name in pair]
    forced_by = np.where(ours.forced_by != "", ours.forced_by, theirs.forced_by)
    forced = {cause: forced_by == cause for cause in forced_causes(sides)}
    first, second = (budgets.counted(items, forced) for items in sides)
    is_free = forced_by == ""
    rest, less = (budgets.mean(each, corpus.clusters.by_sentence(each.lost * is_free)) for each in sides)
    counted = {}
    for cause, line in (second | first).items():
        costs = [each[cause].estimate if cause in each else rest - rest for each in (first, second)]
        assert isinstance(costs[0], Estimate)
        assert isinstance(costs[1], Estimate)
        counted[cause] = replace(line, points=(cost := costs[0] - costs[1]).points, estimate=cost)
    is_binary = corpus.task.scale.link.is_binary
    is_paired = is_free & (
        ours.in_budget | theirs.in_budget if is_binary else ours.in_budget & theirs.in_budget
    )
    model, general, estimated = _differences(budgets, pair, ours, theirs, is_paired), rest - less, {}
    if model:
        difference = np.where(is_paired, ours.lost - theirs.lost, np.nan)
        estimates = _estimated(model, _ease(budgets, pair), difference)
        general = estimates.pop(GENERAL)
        estimated = {
            name: estimated_line(model.lines[name], each.points, each) for name, each in estimates.items()
        }
    general = replace(general, points=(rest - less).points - sum(each.points for each in estimated.values()))
    # Where nothing is fitted, the remainder is not known to be general.
    title = TITLES[GENERAL] if model else "the rest, for which no cause can be estimated"
    lines = together(counted, estimated) | {GENERAL: Line("general", title, general.points, general)}
    return Budget({cause: replace(line, is_signed=True, parts={}) for cause, line in lines.items()})


def _within(budgets: Budgets, output: str, sentences: Bools) -> Items:
    items = budgets.corpus.outputs[output].evaluation.items
    extra = {kind: errors * sentences for kind, errors in items.extra.items()}
    return replace(items, in_budget=items.in_budget & sentences[budgets.corpus.words.sentence], extra=extra)


def _differences(
    budgets: Budgets, pair: tuple[str, str], ours: Items, theirs: Items, is_paired: Bools
) -> Model | None:
    """Of a continuous loss's difference; or, where just one output is wrong, of which one that is.

    The latter is conditional logistic regression for matched pairs (Breslow and Day 1980). Where each system
    has words of its own, it serves as well: every error is then in just one of them.
    """
    corpus, difference = budgets.corpus, ours.lost - theirs.lost
    link, points = corpus.task.scale.link, 2 / max(ours.in_budget.sum() + theirs.in_budget.sum(), 1)
    weight = is_paired.astype(np.float64)
    if corpus.clusters.sentences_with(np.flatnonzero(weight * difference)) < MIN_ERRORS:
        return None
    if link.is_binary and len(tied := np.flatnonzero((weight > 0) & (difference == 0))):
        chosen = np.random.default_rng(budgets.seed).permutation(tied)[:_MOST_TIED_WORDS]
        weight[tied] = 0
        weight[chosen] = min(_TIES / len(chosen), 1)
    words = np.flatnonzero(weight)
    loss = (difference[words] + 1) / 2 if link.is_binary else difference[words]
    factors = tuple(_factors(budgets, pair))
    model = Model(
        factors, words, loss, link.points * points, corpus.task.scale, corpus.clusters, weight[words]
    )
    return model if model.lines and model.is_fitted else None


def _factors(budgets: Budgets, pair: tuple[str, str]) -> Iterator[Factor]:
    """Those of both outputs, such as both sets of tags. A cause that is known for one only is left out."""
    ours, theirs = (budgets.model(name).factors for name in pair)
    known = {each.cause.name for each in ours} & {each.cause.name for each in theirs}
    for factor in dict.fromkeys([*ours, *theirs]):
        is_shared = all(any(map(factor.is_like, side)) for side in (ours, theirs))
        # A column of an output with words of its own would only tell whose word it is.
        is_of_use = factor in ours if is_shared else not budgets.corpus.has_own_words
        if factor.cause.name in known and is_of_use:
            yield factor


def _ease(budgets: Budgets, pair: tuple[str, str]) -> dict[str, Floats]:
    """For each sampled line, the probability that it costs a word nothing in either output."""
    ease: dict[str, Floats] = {}
    for budget in map(budgets.of, pair):
        ease |= {name: ease.get(name, 1.0) * own for name, own in budget.ease.items()}
    return ease


def _estimated(model: Model, ease: Mapping[str, Floats], difference: Floats) -> dict[str, Estimate]:
    """Each word's expected difference is shared in proportion to the effects. The remainder is general."""
    fitted, link = model.regression, model.scale.link
    # Of an outcome of 0 or 1, the difference is 2 p - 1. So it is none at a predictor of 0 under either link.
    stretch = model.weight * (2.0 if link.is_binary else 1.0)
    rate, by_predictor, by_span = (stretch * each for each in link.secant(fitted.predictor, fitted.predictor))
    statistics, general, left = {}, fitted.statistic(0, stretch * link.slope(fitted.mean)), fitted.predictor
    for name, factors in model.lines.items():
        effect, direct = np.zeros(len(rate)), np.zeros(len(fitted.fit.coefficients))
        for factor in factors:
            contrast, kind = _contrast(model, factor, ease.get(name), difference), factor.kind[model.words]
            effect += (contrast @ fitted.fit.coefficients[model.terms[factor]])[kind]
            direct[model.terms[factor]] = np.bincount(kind, rate, len(contrast)) @ contrast
        statistic = fitted.statistic(float(effect @ rate), effect * (by_predictor + by_span), direct)
        statistics[name] = replace(statistic, noise=_sampling(model, effect * rate))
        general, left = general - statistic, left - effect
    statistics[GENERAL] = replace(general, noise=_sampling(model, left * rate))
    return dict(zip(statistics, fitted.estimates(list(statistics.values())), strict=True))


def _sampling(model: Model, shares: Floats) -> float:
    """On which words two outputs differ is itself chance, which the regression takes as given."""
    return float(shares @ shares) * model.scale.link.is_binary


def _contrast(model: Model, factor: Factor, ease: Floats | None, difference: Floats) -> Floats:
    """Shape (kinds, terms): what each coefficient adds to a kind's effect.

    An unordered cause is measured from the words that both outputs find easiest, which favours neither.
    But a weakness is not general if many words clearly lack it, so those serve where there are any.
    """
    design = factor.design * factor.is_costed
    if factor.group is None:
        return design
    is_modelled = np.isin(np.arange(len(design)), factor.kind[model.words])
    # Where no word of a group is easy for both, all of them serve.
    weight = np.bincount(factor.kind, None if ease is None else ease + 1e-3, len(design)) * is_modelled
    centred, words = np.zeros_like(design), ~np.isnan(difference)
    size, total, squares = (
        np.bincount(factor.kind[words], difference[words] ** power, len(design)) for power in range(3)
    )
    for group in np.unique(factor.group[is_modelled & (factor.group >= 0)]):
        own = factor.group == group
        spared = _spared(size[own], total[own], squares[own]) * is_modelled[own]
        reference = spared if spared.sum() >= EASIEST * size[own].sum() else weight[own]
        centred[own] = design[own] - np.average(design[own], 0, reference)
    return centred


def _spared(size: Floats, total: Floats, squares: Floats) -> Floats:
    """The words of each kind whose gap is clearly under half that of all, from sums of their differences."""
    # A kind without any difference gets the variance of one word, so that few words prove nothing.
    most = np.sign(total.sum()) * total + _SPARED_ERRORS * np.sqrt(squares + squares.sum() / size.sum())
    return np.asarray(size * (most < size * abs(total.sum()) / size.sum() / 2))
