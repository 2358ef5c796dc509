"""Costs that a line hides: the hard words are in its easiest fifth, or its reference is too uncertain."""

import shlex
from collections.abc import Iterator
from dataclasses import replace

import numpy as np
import pandas as pd

from lingblame.analysis.budget.causes import POS
from lingblame.analysis.budget.factors import MIN_WORDS, Factor, Level
from lingblame.analysis.budget.findings import finding, with_interval
from lingblame.analysis.budget.lines import MODELLED, Budget, Line
from lingblame.analysis.budget.model import Model
from lingblame.analysis.budget.shares import EASIEST
from lingblame.analysis.context import CorpusAnalysis
from lingblame.analysis.slices.errors import ErrorSlice
from lingblame.analysis.slices.space import searched
from lingblame.core.estimate import Estimate, mean_over_seeds
from lingblame.core.family import MORPHOLOGY
from lingblame.core.findings import Finding
from lingblame.stats.resampling import ALPHA
from lingblame.support import wording
from lingblame.support.conditions import all_of

_NOTABLE = 0.1
"""Of a line, or for a line of the total. Less is not worth a sentence."""


def with_hidden_costs(analysis: CorpusAnalysis, name: str, findings: list[Finding]) -> list[Finding]:
    """A line's finding goes on to say what the line leaves out. A line without one gets one."""
    budget = analysis.budgets.of(name)
    by_cause, scale = {each.topic: each for each in findings}, analysis.corpus.task.scale
    for cause, line in budget.ordered():
        for text, whole, where in _of_line(analysis, name, budget, cause, is_told=cause in by_cause):
            opening = f"{name} loses {with_interval(line, scale)} to {line.title}."
            own = by_cause.get(cause) or finding("budget", opening, name, cause, line, None, where)
            by_cause[cause] = replace(own, text=f"{own.text} {text}", cost=whole)
    return list(by_cause.values())


def _of_line(
    analysis: CorpusAnalysis, name: str, budget: Budget, cause: str, *, is_told: bool
) -> Iterator[tuple[str, float, str]]:
    """A sentence, the cost with what is left out, and the condition for the hard words."""
    line, models = (
        budget.lines[cause],
        [analysis.budgets.model(each) for each in analysis.corpus.runs_of(name)],
    )
    if line.kind != "estimated" or not all(each.is_fitted and cause in each.lines for each in models):
        return
    factor = models[0].lines[cause][0]
    if factor.is_users and factor.group is not None:
        yield from _against_the_easiest(analysis, name, models, cause, line)
    elif cause == MORPHOLOGY and not factor.is_users:
        yield from _charged_to_pos(analysis, name, line)
    elif factor.group is None and not is_told and line.points >= _NOTABLE * budget.total > 0:
        yield from _of_the_hardest(models, budget, cause)


def _of_the_hardest(models: list[Model], budget: Budget, cause: str) -> Iterator[tuple[str, float, str]]:
    """Few errors at the reference level make a line uncertain, however clearly another level is hard."""
    levels = [each for each in budget.levels if each.cause == cause and each.level.role == "costed"]
    level, scale, costs = max(levels, key=lambda each: each.points).level, models[0].scale, []
    for model in models:
        own = [each for each in model.lines[cause] if level in each.levels]
        if not own:
            return
        marks = own[0].members[own[0].kind, own[0].levels.index(level)]
        costs.append(model.changed([cause]).cost_of(marks))
    cost = mean_over_seeds(costs)
    if len(levels) > 1 and cost.points > 0 and cost.p_value * len(levels) * len(models[0].lines) <= ALPHA:
        line, subject = budget.lines[cause], level.text.replace("words", scale.items, 1)
        text = (
            f"Its cost is uncertain, but {subject} clearly cost "
            f"{with_interval(cost, scale)} against all other {scale.items}."
        )
        yield text, line.points, all_of([level.where, MODELLED])


def _against_the_easiest(
    analysis: CorpusAnalysis, name: str, models: list[Model], cause: str, line: Line
) -> Iterator[tuple[str, float, str]]:
    """Where the easiest value of a user's column has under a fifth of the words, and is clearly easier."""
    first, scale = models[0], analysis.corpus.task.scale
    factor = first.lines[cause][0]
    size = np.bincount(factor.kind[first.words], minlength=len(factor.levels))
    effect = factor.design @ first.fit.coefficients[first.terms[factor]]
    is_value = (size >= MIN_WORDS) & [each.role == "costed" for each in factor.levels]
    easiest = int(np.where(is_value, effect, np.inf).argmin())
    level, share = factor.levels[easiest], size[easiest] / size[is_value].sum(initial=1)
    if (
        not is_value[easiest]
        or share >= EASIEST
        or any(level not in each.lines[cause][0].levels for each in models)
    ):
        return
    cost = mean_over_seeds([_with_baseline(analysis, each, each.lines[cause][0], level) for each in models])
    beyond = replace(cost, points=cost.points - line.points)
    # Any of the values might have looked the easiest by chance.
    if (
        beyond.points < max(first.least_points, _NOTABLE * line.points)
        or not beyond.p_value * is_value.sum() <= ALPHA
    ):
        return
    subject = level.text.replace("words", scale.items, 1)
    text = (
        f"The line for {line.title} is measured from the easiest fifth, and {subject}, which are clearly "
        f"easier, are only {share:.0%}. Against them, {line.title} costs {with_interval(cost, scale)}"
    )
    (column,) = factor.columns
    values = analysis.corpus.outputs[analysis.corpus.runs_of(name)[0]].columns[column].values
    own = pd.unique(values[factor.kind == easiest])
    if pd.notna(own[0]) and (len(own) == 1 or factor.cause.bins):
        text += f"; to make that the line, give --baseline {shlex.quote(f'{column}={own[0]}')}"
    yield f"{text}.", cost.points, all_of([f"({level.where}) IS NOT TRUE", MODELLED])


def _with_baseline(analysis: CorpusAnalysis, model: Model, factor: Factor, level: Level) -> Estimate:
    levels = tuple(replace(each, role="reference") if each == level else each for each in factor.levels)
    ordered = replace(factor, levels=levels, group=None)
    shares = analysis.budgets.shares(model.changed([factor.cause.name], [ordered]))
    assert shares
    return shares.estimates[factor.cause.line]


def _charged_to_pos(analysis: CorpusAnalysis, name: str, line: Line) -> Iterator[tuple[str, float, str]]:
    """Where a hard value has over four fifths of a POS. Its slice shows its cost, from the other words."""
    runs, scale = analysis.corpus.runs_of(name), analysis.corpus.task.scale
    found: dict[str, list[tuple[ErrorSlice, float, list[str]]]] = {}
    for run in runs:
        for row, points, tags in _dominant_values(analysis, run):
            found.setdefault(row.slice, []).append((row, points, tags))
    means = [
        (float(np.mean([points for _, points, _ in own])), own)
        for own in found.values()
        if 2 * len(own) > len(runs)
    ]
    further, own = max(means, key=lambda each: each[0], default=(0, []))
    if own and further >= max(analysis.budgets.model(runs[0]).least_points, _NOTABLE * line.points):
        (row, _, tags), whole = own[0], float(np.mean([row.cost for row, _, _ in own]))
        text = (
            f"The line for morphology leaves out a further {scale.amount(further)} of the "
            f"{scale.number(whole)} that {row.description} cost. They are over {1 - EASIEST:.0%} of the "
            f"{wording.listed(tags)} {scale.items}, so there the cost goes to the part of speech."
        )
        yield text, line.points + further, row.where


def _dominant_values(analysis: CorpusAnalysis, run: str) -> Iterator[tuple[ErrorSlice, float, list[str]]]:
    """Each finding on values alone, with the part of its cost that lies in the POS that it dominates."""
    output, model = analysis.corpus.outputs[run], analysis.budgets.model(run)
    space, among = analysis.space_of(output.encoding), searched(output.evaluation)
    pos, tags = pd.factorize(output.words.upos, sort=True)
    for index, row in analysis.slices_of(run).items():
        if row.is_finding and all(each.kind == "morphology" for each in space.slices.terms_in(index)):
            inside = space.words_in(index) & among
            own, size = (np.bincount(pos, each) for each in (inside, among))
            is_dominated = (own > (1 - EASIEST) * size) & (own >= MIN_WORDS) & (tags != "_")
            # A value that is a POS by another name, as PronType=Art may be, says nothing of morphology.
            if is_dominated.any() and POS not in model.reproducing([np.flatnonzero(inside)])[0]:
                yield row, row.cost * own[is_dominated].sum() / own.sum(), tags[is_dominated].tolist()
