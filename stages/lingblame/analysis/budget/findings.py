"""What a budget, or the gap between two, allows one to say."""

from collections import defaultdict
from collections.abc import Iterable, Iterator

import numpy as np

from lingblame.analysis.budget.causes import FLOOR
from lingblame.analysis.budget.estimates import Estimate
from lingblame.analysis.budget.factors import MIN_WORDS
from lingblame.analysis.budget.gaps import comparable_budgets, gap_between, seeds_of
from lingblame.analysis.budget.lines import (
    MODELLED,
    Budget,
    Line,
    budget_of,
    measured_cost,
    unmediated_budget,
)
from lingblame.analysis.budget.model import LevelCost, Model, adjusted
from lingblame.analysis.context import Diagnosis
from lingblame.core.findings import Finding
from lingblame.support import wording
from lingblame.support.arrays import Bools, Ints
from lingblame.support.conditions import all_of

ALPHA = 0.05
_ALPHA_IF_NEGATIVE = 0.01
LEAST_POINTS = 0.1
"""A smaller cost is no finding, however certain."""
_NOTABLE_POINTS = 0.5
_NOTABLE_SHARE = 0.05


def budget_findings(diagnosis: Diagnosis, output: str) -> Iterator[Finding]:
    """The counted lines, the causes that cost points after Holm's adjustment, and the floor."""
    model, budget = adjusted(diagnosis, output), budget_of(diagnosis, output)
    p_values, items = budget.p_values("estimated"), diagnosis.corpus.task.scale.items
    of_total = f"of {budget.total.points:.1f} in all"
    unit = unit_note(diagnosis)
    for cause, line in budget.ordered():
        cost, where = line.estimate, line.where
        if cost.points <= -LEAST_POINTS and p_values.get(cause, 1) <= _ALPHA_IF_NEGATIVE:
            text, hard = _hard_reference(model, output, cause, line, items)
            yield finding("budget", text + unit, output, cause, cost, p_values[cause], hard)
        if cost.points < LEAST_POINTS or not (line.kind == "counted" or p_values.get(cause, 1) <= ALPHA):
            continue
        text = f"{output} loses {cost.points:.1f} points to {line.title} ({_interval(cost)}), {of_total}."
        if line.kind == "counted":
            errors = wording.counted(round(cost.points / model.scale), "error")
            text += f" That is {errors}, counted and not modelled."
            if not unit and abs(_score_lost(diagnosis, [output]) - budget.total.points) >= _NOTABLE_POINTS:
                text += _score_note(diagnosis, "total", _score_lost(diagnosis, [output]))
        else:
            evidence, where = _evidence(model, cause, line, items)
            text += f" {evidence}"
            text += "".join(_on_mediator(diagnosis, output)) if model.causes[cause].is_mediator else ""
        yield finding("budget", text + unit, output, cause, cost, p_values.get(cause), where)
    if model.is_fitted and model.causes:
        floor = budget.cost(FLOOR)
        text = f"With every cause at its reference level, {output} would "
        if floor.points <= budget.total.points:
            text += f"still lose {with_interval(floor)}, {of_total}."
        else:
            text += (
                f"lose {with_interval(floor)}. That is more than its {budget.total.points:.1f}, "
                "since some reference levels are harder than the others."
            )
        yield Finding("budget", text + unit, output, None, floor.points, floor.low, floor.high, topic=FLOOR)


def gap_findings(diagnosis: Diagnosis, system: str, other: str) -> Iterator[Finding]:
    """The lines in which `system`, which loses more, differs from `other` after Holm's adjustment."""
    gap, sides = gap_between(diagnosis, system, other), comparable_budgets(diagnosis, system, other)
    p_values = gap.p_values("counted", "estimated")
    notes = _gap_notes(diagnosis, system, other, gap.total.points)
    for cause, line in gap.ordered():
        cost = line.estimate
        if abs(cost.points) >= LEAST_POINTS and p_values.get(cause, 1) <= ALPHA:
            size, way = (cost, "more") if cost.points > 0 else (-cost, "less")
            text = (
                f"{system} loses {size.points:.1f} points {way} than {other} to {line.title} "
                f"({_interval(size)}), of a gap of {gap.total.points:.1f}. That cause costs {system} "
                f"{_share(sides[0], cause)}, and {other} {_share(sides[1], cause)}."
            )
            text += notes[line.kind] + unit_note(diagnosis)
            yield finding("gap", text, system, cause, cost, p_values[cause], line.where, other)


def unit_note(diagnosis: Diagnosis) -> str:
    """A sentence for a task whose budget does not divide the points of its headline score."""
    task = diagnosis.corpus.task
    score = task.metric(task.headline).title
    return (
        "" if score in task.scale.loss else f" These points are {task.scale.loss}, and not points of {score}."
    )


def with_interval(cost: Estimate) -> str:
    return f"{cost.points:z.1f} points ({_interval(cost)})"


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


def _interval(cost: Estimate) -> str:
    return wording.interval(cost.low, cost.high, "{:z.1f}".format)


def _share(budget: Budget, cause: str) -> str:
    """A system that is weaker on all words has larger costs, but like shares."""
    points, total = budget.cost(cause).points, budget.total.points
    return f"{points:z.1f} of its {total:.1f} points" + (f" ({points / total:.0%})" if points > 0 else "")


def _score_lost(diagnosis: Diagnosis, outputs: list[str]) -> float:
    """The mean distance of their headline score from a perfect one."""
    corpus = diagnosis.corpus
    metric = corpus.task.metric(corpus.task.headline)
    scores = [metric.of(corpus.outputs[each].evaluation.counts[metric.name]) for each in outputs]
    score = float(np.mean(np.array(scores, dtype=np.float64)))
    return 100 - score if metric.higher_is_better else score


def _score_note(diagnosis: Diagnosis, subject: str, points: float) -> str:
    """An F1 also counts the system's own words, so it can lie far from the recall that a budget divides."""
    task = diagnosis.corpus.task
    score = task.metric(task.headline).title
    return f" The {subject} is that of {task.scale.loss}; by {score} itself it is {points:z.1f}."


def _gap_notes(diagnosis: Diagnosis, system: str, other: str, total: float) -> dict[str, str]:
    """For each kind of line, what a reader must know where the two systems have unlike forced errors."""
    seeds, notes = {name: seeds_of(diagnosis, name) for name in (system, other)}, defaultdict[str, str](str)
    by_score = _score_lost(diagnosis, seeds[system]) - _score_lost(diagnosis, seeds[other])
    if not unit_note(diagnosis) and abs(by_score - total) >= _NOTABLE_POINTS:
        notes["counted"] = _score_note(diagnosis, "gap", by_score)
    models = {name: adjusted(diagnosis, own[0]) for name, own in seeds.items()}
    (fewer, name), (more, _) = sorted((len(each.words) * each.scale, name) for name, each in models.items())
    if not diagnosis.corpus.has_own_words and fewer < (1 - _NOTABLE_SHARE) * more:
        notes["estimated"] = (
            f" Since {name} has {1 - fewer / more:.0%} fewer {diagnosis.corpus.task.scale.items} that could "
            "be right, it has fewer to lose to any such cause."
        )
    return notes


def _on_mediator(diagnosis: Diagnosis, output: str) -> Iterator[str]:
    """Which cause lies behind the wrong tags, and what right ones really gain."""
    direct, whole = budget_of(diagnosis, output), unmediated_budget(diagnosis, output)
    p_values = whole.p_values("estimated")
    passed = {
        cause: whole.cost(cause) - direct.cost(cause)
        for cause, p_value in p_values.items()
        if p_value <= ALPHA and whole.cost(cause).points > 0
    }
    if passed:
        cause = max(passed, key=lambda each: passed[each].points)
        if passed[cause].points >= LEAST_POINTS and passed[cause].p_value <= ALPHA / len(p_values):
            yield (
                f" With tagging left out of the model, the cost of {direct.lines[cause].title} rises most: "
                f"from {direct.cost(cause).points:z.1f} to {with_interval(whole.cost(cause))}."
            )
    if measured := measured_cost(diagnosis, output):
        yield f" Running {output} on gold tags gains {with_interval(measured)}."


def _hard_reference(model: Model, output: str, name: str, line: Line, items: str) -> tuple[str, str | None]:
    """A negative cost says that the reference is the hard level. The easiest level is set against it."""
    rows = [each for each in model.levels if each.cause == name]
    references = {each.level.group: each for each in reversed(rows) if each.level.role == "reference"}
    others = [each for each in rows if each.level.role == "costed" and each.level.group in references]
    text = (
        f"For {line.title}, {output} finds the reference level the hard one, so its cost is negative: "
        f"{with_interval(line.estimate)}."
    )
    if not others:
        return text, None
    easiest = min(others, key=lambda each: each.points)
    hard = references[easiest.level.group]
    text += " " + _rates(model, (hard.words, hard.level.text), (easiest.words, easiest.level.text), items)
    return text, all_of([hard.level.where, MODELLED])


def _evidence(model: Model, name: str, line: Line, items: str) -> tuple[str, str | None]:
    """The error rates behind a line, and the condition for the words that they are of."""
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
            part = f"The cost is spread over levels, of which the costliest has {costliest.points:.1f}. "
        if costliest.level.group:
            references = [each for each in references if each.level.group == costliest.level.group]
            against = references[0].level.text if references else against
    easy = np.flatnonzero(_marks(model, references) & ~is_exposed), against
    return part + _rates(model, hard, easy, items), where


def _rates(model: Model, hard: tuple[Ints, str], easy: tuple[Ints, str], items: str) -> str:
    """Each side has its words and their description."""
    rates = [float(model.wrong[words].mean()) for words, _ in (hard, easy) if len(words)]
    first, second = (text.replace("words", items, 1) for _, text in (hard, easy))
    text = f"{wording.percent(rates[0])} of the {len(hard[0]):,} {first} are wrong"
    if len(rates) == 1:
        return f"Before adjustment for the other causes, {text}."
    text += f", against {wording.percent(rates[1])} of the {len(easy[0]):,} {second}."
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
