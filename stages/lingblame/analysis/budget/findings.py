"""What a budget, or the gap between two, allows one to say."""

from collections.abc import Iterator

import numpy as np

from lingblame import wording
from lingblame.analysis.budget.causes import FLOOR
from lingblame.analysis.budget.estimates import Estimate
from lingblame.analysis.budget.gaps import comparable_budgets, gap_between
from lingblame.analysis.budget.lines import MODELLED, Budget, Line, budget_of, measured_cost
from lingblame.analysis.budget.model import Model, adjusted
from lingblame.analysis.diagnosis import Diagnosis
from lingblame.analysis.findings import Finding
from lingblame.arrays import Ints
from lingblame.conditions import all_of

ALPHA = 0.05
_ALPHA_IF_NEGATIVE = 0.01
LEAST_POINTS = 0.1
"""A smaller cost is no finding, however certain."""


def budget_findings(diagnosis: Diagnosis, output: str) -> Iterator[Finding]:
    """The counted lines, the causes that cost points after Holm's adjustment, and the floor."""
    model, budget = adjusted(diagnosis, output), budget_of(diagnosis, output)
    p_values = budget.p_values("estimated")
    for cause, line in budget.ordered():
        cost, where = line.estimate, line.where
        if cost.points <= -LEAST_POINTS and p_values.get(cause, 1) <= _ALPHA_IF_NEGATIVE:
            yield _hard_reference(model, output, cause, line, p_values[cause])
        if cost.points < LEAST_POINTS or not (line.kind == "counted" or p_values.get(cause, 1) <= ALPHA):
            continue
        text = f"{output} loses {with_interval(cost)} to {line.title}, out of {budget.total.points:.1f}"
        if line.kind == "counted":
            text += (
                f": {wording.counted(round(cost.points / model.scale), 'error')}, counted and not modelled."
            )
        else:
            evidence, where = _evidence(model, cause, line)
            text += f", with the other causes held fixed. {evidence}"
            measured = measured_cost(diagnosis, output) if model.causes[cause].is_mediator else None
            text += f" Running it on gold tags gains {with_interval(measured)}." if measured else ""
        yield finding("budget", text, output, cause, cost, p_values.get(cause), where)
    if model.is_fitted and model.causes:
        floor = budget.cost(FLOOR)
        text = (
            f"With every cause at its reference level, {output} would still lose {with_interval(floor)}, "
            f"out of {budget.total.points:.1f}."
        )
        yield Finding("budget", text, output, None, floor.points, floor.low, floor.high, topic=FLOOR)


def gap_findings(diagnosis: Diagnosis, system: str, other: str) -> Iterator[Finding]:
    """The lines in which `system`, which loses more, differs from `other` after Holm's adjustment."""
    gap, sides = gap_between(diagnosis, system, other), comparable_budgets(diagnosis, system, other)
    p_values = gap.p_values("counted", "estimated")
    for cause, line in gap.ordered():
        cost = line.estimate
        if abs(cost.points) >= LEAST_POINTS and p_values.get(cause, 1) <= ALPHA:
            size, way = (cost, "more") if cost.points > 0 else (cost - cost - cost, "less")
            text = (
                f"{system} loses {with_interval(size)} {way} than {other} to {line.title}, out of a "
                f"gap of {gap.total.points:.1f}. That costs the first {_share(sides[0], cause)}, "
                f"and the second {_share(sides[1], cause)}."
            )
            yield finding("gap", text, system, cause, cost, p_values[cause], line.where, other)


def with_interval(cost: Estimate) -> str:
    return f"{cost.points:z.1f} points ({wording.interval(cost.low, cost.high, '{:z.1f}'.format)})"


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


def _share(budget: Budget, cause: str) -> str:
    return f"{budget.cost(cause).points:z.1f} of its {budget.total.points:.1f} points"


def _hard_reference(model: Model, output: str, name: str, line: Line, p_value: float) -> Finding:
    """A negative cost says that the reference is the hard level. The easiest level is set against it."""
    rows = [each for each in model.levels if each.cause == name]
    references = {each.level.group: each for each in reversed(rows) if each.level.role == "reference"}
    easiest = min((each for each in rows if each.level.group in references), key=lambda each: each.points)
    hard = references[easiest.level.group]
    text = (
        f"For {line.title}, {output} finds the reference level the hard one, so its cost is negative: "
        f"{with_interval(line.estimate)}. The {len(hard.words):,} {hard.level.text} are wrong in "
        f"{_rate(model, hard.words)} of cases, against {_rate(model, easiest.words)} "
        f"for {easiest.level.text}."
    )
    return finding("budget", text, output, name, line.estimate, p_value, all_of([hard.level.where, MODELLED]))


def _rate(model: Model, words: Ints) -> str:
    return wording.percent(model.wrong[words].mean())


def _evidence(model: Model, name: str, line: Line) -> tuple[str, str | None]:
    """The error rates behind a line, and the condition for the words that they are of."""
    cause, rows = model.causes[name], [each for each in model.levels if each.cause == name]
    costed = [each for each in rows if each.level.role == "costed"]
    is_exposed = np.zeros(len(model.words), dtype=np.bool_)
    is_exposed[np.concatenate([each.words for each in costed])] = True
    subject, words, where = f"words with {cause.exposed}", np.flatnonzero(is_exposed), line.where
    if not cause.exposed:
        costliest = max(costed, key=lambda each: each.points)
        subject, words, where = (
            costliest.level.text,
            costliest.words,
            all_of([costliest.level.where, MODELLED]),
        )
    is_reference = np.zeros_like(is_exposed)
    for each in rows:
        is_reference[each.words] |= each.level.role == "reference"
    reference = np.flatnonzero(is_reference & ~is_exposed)
    text = f"The {len(words):,} {subject} are wrong in {_rate(model, words)} of cases"
    if len(reference):
        text += f", against {_rate(model, reference)} for words with {cause.reference}"
    return f"{text}.", where
