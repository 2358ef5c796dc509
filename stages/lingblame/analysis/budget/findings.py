"""What a budget, or the gap between two, allows one to say."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence

import numpy as np

from lingblame.analysis.budget.causes import FLOOR
from lingblame.analysis.budget.factors import MIN_WORDS
from lingblame.analysis.budget.gaps import (
    budgets_on_shared_text,
    comparable_budgets,
    gap_between,
    runs_of,
    seeds_of,
)
from lingblame.analysis.budget.lines import MODELLED, Budget, Line
from lingblame.analysis.budget.model import LevelCost, Model
from lingblame.analysis.context import CorpusAnalysis
from lingblame.analysis.evaluated import EvaluatedCorpus
from lingblame.core.estimate import Estimate
from lingblame.core.findings import Finding
from lingblame.core.items import Evaluation
from lingblame.core.scale import Scale
from lingblame.stats.resampling import ALPHA
from lingblame.support import wording
from lingblame.support.arrays import Bools, Ints
from lingblame.support.conditions import all_of

_ALPHA_IF_NEGATIVE = 0.01
_LEAST_LOSS = 0.001
"""A smaller mean cost is no finding, however certain: 0.1 points, or so much of a standard deviation."""
_NOTABLE_POINTS = 0.5
_NOTABLE_SHARE = 0.05


def budget_findings(analysis: CorpusAnalysis, output: str) -> Iterator[Finding]:
    """The counted lines, the causes that cost points after Holm's adjustment, and the floor."""
    model, budget = analysis.budgets.model(output), analysis.budgets.of(output)
    p_values, scale, least = budget.p_values("estimated"), model.scale, _least_points(model)
    of_total = f"of {scale.number(budget.total.points)} in all"
    unit = unit_note(analysis)
    for cause, line in budget.ordered():
        cost, where = line.estimate, line.where
        if cost.points <= -least and p_values.get(cause, 1) <= _ALPHA_IF_NEGATIVE:
            text, hard = _hard_reference(model, output, cause, line)
            yield finding("budget", text + unit, output, cause, cost, p_values[cause], hard)
        if cost.points < least or not (line.kind == "counted" or p_values.get(cause, 1) <= ALPHA):
            continue
        text = f"{output} loses {scale.amount(cost.points)} to {line.title} "
        text += f"({_interval(cost, scale)}), {of_total}."
        if line.kind == "counted":
            errors = scale.link.errors(cost.points / model.points)
            text += " That is " + (f"{wording.counted(errors, 'error')}, " if errors else "")
            text += "counted and not modelled."
            text += _score_note(analysis, "total", _score_lost(analysis, [output]), budget.total.points)
        else:
            evidence, where = _evidence(model, cause, line)
            text += f" {evidence}"
            text += "".join(_on_mediator(analysis, output)) if model.causes[cause].is_mediator else ""
        yield finding("budget", text + unit, output, cause, cost, p_values.get(cause), where)
    if model.is_fitted and model.causes:
        floor = budget.cost(FLOOR)
        text = f"With every cause at its reference level, {output} would "
        if floor.points <= budget.total.points:
            text += f"still lose {with_interval(floor, scale)}, {of_total}."
        else:
            text += (
                f"lose {with_interval(floor, scale)}. That is more than its "
                f"{scale.number(budget.total.points)}, "
                "since some reference levels are harder than the others."
            )
        yield Finding("budget", text + unit, output, None, floor.points, floor.low, floor.high, topic=FLOOR)


def gap_findings(analysis: CorpusAnalysis, system: str, other: str) -> Iterator[Finding]:
    """The lines in which `system`, which loses more, differs from `other` after Holm's adjustment."""
    gap, sides = gap_between(analysis, system, other), comparable_budgets(analysis, system, other)
    p_values = gap.p_values("counted", "estimated")
    notes = _gap_notes(analysis, system, other, gap.total.points)
    scale, least = (
        analysis.corpus.task.scale,
        _least_points(analysis.budgets.model(analysis.corpus.runs_of(system)[0])),
    )
    for cause, line in gap.ordered():
        cost = line.estimate
        if abs(cost.points) >= least and p_values.get(cause, 1) <= ALPHA:
            size, way = (cost, "more") if cost.points > 0 else (-cost, "less")
            text = (
                f"{system} loses {scale.amount(size.points)} {way} than {other} to {line.title} "
                f"({_interval(size, scale)}), of a gap of {scale.number(gap.total.points)}. That cause costs "
                f"{system} {_share(sides[0], cause, scale)}, and {other} {_share(sides[1], cause, scale)}."
            )
            text += notes[line.kind] + unit_note(analysis)
            text += shared_text_note(analysis.corpus, runs_of(analysis, system, other))
            yield finding("gap", text, system, cause, cost, p_values[cause], line.where, other)


def unit_note(analysis: CorpusAnalysis) -> str:
    """A sentence for a task whose budget does not divide the points of its headline score."""
    task = analysis.corpus.task
    score = task.metric(task.headline).title
    if score in task.scale.loss or not task.scale.link.is_binary:
        return ""
    return f" These points are {task.scale.loss}, and not points of {score}."


def shared_text_note(corpus: EvaluatedCorpus, runs: Sequence[Evaluation]) -> str:
    """A sentence for a comparison of outputs that judge different items."""
    left_out = len(np.unique(corpus.clusters.segment[~corpus.shared_sentences(runs)]))
    sentences = wording.counted(left_out, corpus.task.wording.sentence)
    return f" That leaves out {sentences} that the two do not share." if left_out else ""


def with_interval(cost: Estimate, scale: Scale) -> str:
    return f"{scale.amount(cost.points)} ({_interval(cost, scale)})"


def finding(
    kind: str,
    text: str,
    system: str,
    topic: str,
    cost: Estimate,
    p_value: float | None,
    where: str | None,
    other: str | None = None,
) -> Finding:
    """Only a cost that is positive, and counted or significant, takes part in the ranking."""
    is_shown = cost.points > 0 and (p_value is None or p_value <= ALPHA)
    figures = cost.points, cost.low, cost.high, p_value
    return Finding(kind, text, system, other, *figures, where, cost.points if is_shown else None, topic)


def _least_points(model: Model) -> float:
    return _LEAST_LOSS * model.scale.link.points * model.scale.link.spread(model.loss)


def _interval(cost: Estimate, scale: Scale) -> str:
    return wording.interval(cost.low, cost.high, scale.number)


def _share(budget: Budget, cause: str, scale: Scale) -> str:
    """A system that is weaker on all words has larger costs, but like shares."""
    points, total = budget.cost(cause).points, budget.total.points
    share = f" ({points / total:.0%})" if points > 0 and scale.link.is_binary else ""
    return f"{scale.number(points)} of its {scale.amount(total)}{share}"


def _score_lost(analysis: CorpusAnalysis, outputs: list[str]) -> float:
    """The mean distance of their headline score from a perfect one."""
    corpus = analysis.corpus
    metric = corpus.task.metric(corpus.task.headline)
    scores = [metric.of(corpus.outputs[each].evaluation.counts[metric.name]) for each in outputs]
    score = float(np.mean(np.array(scores, dtype=np.float64)))
    return 100 - score if metric.higher_is_better else score


def _score_note(analysis: CorpusAnalysis, subject: str, points: float, total: float) -> str:
    """An F1 also counts the system's own words, so it can lie far from the recall that a budget divides."""
    task = analysis.corpus.task
    if not task.scale.link.is_binary or unit_note(analysis) or not abs(points - total) >= _NOTABLE_POINTS:
        return ""
    score = task.metric(task.headline).title
    return f" The {subject} is that of {task.scale.loss}; by {score} itself it is {points:z.1f}."


def _gap_notes(analysis: CorpusAnalysis, system: str, other: str, total: float) -> dict[str, str]:
    """For each kind of line, what a reader must know where the two systems have unlike forced errors."""
    seeds, notes = (
        {name: seeds_of(analysis.corpus, name) for name in (system, other)},
        defaultdict[str, str](str),
    )
    by_score = _score_lost(analysis, seeds[system]) - _score_lost(analysis, seeds[other])
    notes["counted"] = _score_note(analysis, "gap", by_score, total)
    budgets = budgets_on_shared_text(analysis, system, other)
    models = {name: budgets.model(own[0]) for name, own in seeds.items()}
    (fewer, name), (more, _) = sorted((len(each.words) * each.points, name) for name, each in models.items())
    if not analysis.corpus.has_own_words and fewer < (1 - _NOTABLE_SHARE) * more:
        notes["estimated"] = (
            f" Since {name} has {1 - fewer / more:.0%} fewer {analysis.corpus.task.scale.items} that could "
            "be right, it has fewer to lose to any such cause."
        )
    return notes


def _on_mediator(analysis: CorpusAnalysis, output: str) -> Iterator[str]:
    """Which cause lies behind the wrong tags, and what right ones really gain."""
    direct, whole = analysis.budgets.of(output), analysis.budgets.unmediated(output)
    p_values, model = whole.p_values("estimated"), analysis.budgets.model(output)
    scale, least = model.scale, _least_points(model)
    passed = {
        cause: whole.cost(cause) - direct.cost(cause)
        for cause, p_value in p_values.items()
        if p_value <= ALPHA and whole.cost(cause).points > 0
    }
    if passed:
        cause = max(passed, key=lambda each: passed[each].points)
        if passed[cause].points >= least and passed[cause].p_value <= ALPHA / len(p_values):
            yield (
                f" With tagging left out of the model, the cost of {direct.lines[cause].title} rises most: "
                f"from {scale.number(direct.cost(cause).points)} "
                f"to {with_interval(whole.cost(cause), scale)}."
            )
    if measured := analysis.budgets.measured(output):
        yield f" Running {output} on gold tags gains {with_interval(measured, scale)}."


def _hard_reference(model: Model, output: str, name: str, line: Line) -> tuple[str, str | None]:
    """A negative cost says that the reference is the hard level. The easiest level is set against it."""
    rows = [each for each in model.levels if each.cause == name]
    references = {each.level.group: each for each in reversed(rows) if each.level.role == "reference"}
    others = [each for each in rows if each.level.role == "costed" and each.level.group in references]
    text = (
        f"For {line.title}, {output} finds the reference level the hard one, so its cost is negative: "
        f"{with_interval(line.estimate, model.scale)}."
    )
    if not others:
        return text, None
    easiest = min(others, key=lambda each: each.points)
    hard = references[easiest.level.group]
    text += " " + _rates(model, (hard.words, hard.level.text), (easiest.words, easiest.level.text))
    return text, all_of([hard.level.where, MODELLED])


def _evidence(model: Model, name: str, line: Line) -> tuple[str, str | None]:
    """The mean losses behind a line, and the condition for the words that they are of."""
    cause, rows = model.causes[name], [each for each in model.levels if each.cause == name]
    costed, references = (
        [each for each in rows if each.level.role == role] for role in ("costed", "reference")
    )
    is_exposed, against = _marks(model, costed), f"words with {cause.reference}"
    hard, where = (np.flatnonzero(is_exposed), f"words with {cause.exposed}"), line.where
    part = ""
    if not cause.exposed:
        costliest = max(costed, key=lambda each: each.points)
        hard = costliest.words, costliest.level.text
        if costliest.points >= line.estimate.points / 2:
            where = all_of([costliest.level.where, MODELLED])
        else:
            most = model.scale.number(costliest.points)
            part = f"The cost is spread over levels, of which the costliest has {most}. "
        if costliest.level.group:
            references = [each for each in references if each.level.group == costliest.level.group]
            against = references[0].level.text if references else against
    easy = np.flatnonzero(_marks(model, references) & ~is_exposed), against
    return part + _rates(model, hard, easy), where


def _rates(model: Model, hard: tuple[Ints, str], easy: tuple[Ints, str]) -> str:
    """Each side has its words and their description."""
    scale, rates = model.scale, [float(model.loss[words].mean()) for words, _ in (hard, easy) if len(words)]
    first, second = (
        f"the {len(own):,} {text.replace('words', scale.items, 1)}" for own, text in (hard, easy)
    )
    text = scale.say("among", rates[0], first)
    if len(rates) == 1:
        return f"Before adjustment for the other causes, {text}."
    text += f", {scale.say('against', rates[1], second)}."
    if len(easy[0]) < MIN_WORDS:
        text += " With so small a reference, the cost is largely the model's extrapolation."
    if rates[0] <= rates[1]:
        return f"This shows only after adjustment for the other causes. Before it, {text}"
    return f"Before adjustment for the other causes, {text}"


def _marks(model: Model, levels: Iterable[LevelCost]) -> Bools:
    marks = np.zeros(len(model.words), dtype=np.bool_)
    for each in levels:
        marks[each.words] = True
    return marks
