"""The user's own hypotheses: what certain words cost, beyond the budget's other causes and the controls."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from functools import cache
from typing import Any

import numpy as np

from lingblame.analysis.budget.controls import OUTCOMES, controlled, mentioned
from lingblame.analysis.budget.estimates import MIN_SENTENCES, Estimate
from lingblame.analysis.budget.findings import ALPHA, finding, unit_note, with_interval
from lingblame.analysis.budget.model import FORMS, adjusted
from lingblame.analysis.context import Diagnosis, Select
from lingblame.analysis.settings import Hypothesis
from lingblame.core.findings import Finding, findings_table
from lingblame.stats.multiplicity import holm
from lingblame.support import wording
from lingblame.support.arrays import Bools
from lingblame.support.errors import LingblameError
from lingblame.support.tables import Tables

_OPTIONS = {"seen": "--train", "subwords": "--tokenizer"}
"""The columns of `words` that exist, but are empty, without their input."""


@dataclass(frozen=True)
class _Test:
    row: dict[str, Any]
    cost: Estimate | None = None


def analyse(diagnosis: Diagnosis) -> Tables:
    tests = _tests(diagnosis, diagnosis.hypotheses, diagnosis.corpus.outputs)
    findings = (_finding(test, unit_note(diagnosis)) for test in tests)
    return {"hypotheses": [test.row for test in tests], **findings_table(findings)}


def hypothesis_rows(
    diagnosis: Diagnosis, hypotheses: Mapping[str, Hypothesis], outputs: Iterable[str] | None = None
) -> list[dict[str, Any]]:
    """Rows of the table `hypotheses`, by default for all outputs."""
    return [test.row for test in _tests(diagnosis, hypotheses, outputs or diagnosis.corpus.outputs)]


def _tests(diagnosis: Diagnosis, hypotheses: Mapping[str, Hypothesis], outputs: Iterable[str]) -> list[_Test]:
    if not (hypotheses and diagnosis.select):
        return []
    select, tests = cache(diagnosis.select), []
    for output in outputs:
        own = []
        for name, hypothesis in hypotheses.items():
            try:
                own.append(_test(diagnosis, select, output, name, hypothesis))
            except LingblameError as fault:
                named = "" if name == hypothesis.where else f"hypothesis {name}: "
                raise LingblameError(f"{named}{fault}") from None
        tested = [test.row for test in own if test.cost]
        for row, p_value in zip(tested, holm(np.array([row["p_unadjusted"] for row in tested])), strict=True):
            row["p_value"] = float(p_value)
        tests += own
    return tests


def _test(diagnosis: Diagnosis, select: Select, output: str, name: str, hypothesis: Hypothesis) -> _Test:
    evaluation, marks = diagnosis.corpus.outputs[output].evaluation, select(hypothesis.where)[output]
    chosen, others = evaluation.items.labelled & marks, evaluation.items.labelled & ~marks
    model = controlled(diagnosis, select, output, hypothesis, marks)
    row = {
        "system": output,
        "name": name,
        "tokens": int(chosen.sum()),
        "error_rate": _mean(evaluation.items.wrong[chosen]),
        **dict.fromkeys(("points", "low", "high", "p_value", "p_unadjusted"), np.nan),
        "errors": int(evaluation.items.wrong[chosen].sum()),
        "other_error_rate": _mean(evaluation.items.wrong[others]),
        "raw_points": np.nan,
        "controls": ", ".join(
            dict.fromkeys([*(each.cause.name for each in model.factors), *[FORMS] * model.has_intercepts])
        ),
        "where": hypothesis.where,
        "reason": _reason(diagnosis, output, hypothesis, marks),
    }
    if row["reason"]:
        return _Test(row)
    cost, inside = model.cost_of(marks), marks[model.words]
    raw = model.scale * inside.sum() * (model.wrong[inside].mean() - model.wrong[~inside].mean())
    figures = {"points": cost.points, "low": cost.low, "high": cost.high, "p_unadjusted": cost.p_value}
    return _Test({**row, **figures, "raw_points": float(raw)}, cost)


def _reason(diagnosis: Diagnosis, output: str, hypothesis: Hypothesis, marks: Bools) -> str | None:
    model, names = adjusted(diagnosis, output), mentioned(hypothesis.where)
    if outcomes := names & OUTCOMES:
        return f"it is circular, since it selects words by {min(outcomes)}"
    if empty := names & _OPTIONS.keys() - diagnosis.corpus.outputs[output].columns.keys():
        return f"the column {min(empty)} is empty without {_OPTIONS[min(empty)]}"
    for verb, side in (("selects", marks[model.words]), ("leaves out", ~marks[model.words])):
        sentences = model.clusters.sentences_with(model.words[side])
        if sentences < MIN_SENTENCES:
            found = wording.counted(sentences, "sentence")
            return f"it {verb} scored words in {found}, where {MIN_SENTENCES} are needed"
    predicted = sorted(name for name in names if name.startswith("predicted_"))
    is_settled = any(model.wrong[marks[model.words] == side].all() for side in (True, False))
    if predicted and is_settled:
        return f"it is circular, since {predicted[0]} tells which words are wrong"
    return model.reason


def _mean(wrong: Bools) -> float:
    return float(wrong.mean()) if len(wrong) else np.nan


def _finding(test: _Test, unit: str) -> Finding:
    row, cost = test.row, test.cost
    system, name, where = row["system"], row["name"], row["where"]
    if cost is None:
        text = f"The hypothesis {name} cannot be tested on {system}: {row['reason']}."
        return Finding("hypothesis", text, system, where=where, topic=name)
    verdict = "is not supported" if row["p_value"] > ALPHA else "holds" if cost.points > 0 else "is reversed"
    text = (
        f"The hypothesis {name} {verdict}: beyond the other causes, its words cost {system} "
        f"{with_interval(cost)}, with {wording.p_clause(row['p_value'])}. Before that adjustment, "
        f"{wording.percent(row['error_rate'])} of the {row['tokens']:,} words with {' '.join(where.split())} "
        f"are wrong, against {wording.percent(row['other_error_rate'])} of the others.{unit}"
    )
    return finding("hypothesis", text, system, name, cost, row["p_value"], where)
