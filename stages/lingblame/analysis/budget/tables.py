"""The budget of each output and the gaps between the systems, as tables."""

from collections.abc import Iterator
from typing import Any

from lingblame.analysis.budget.findings import budget_findings, gap_findings
from lingblame.analysis.budget.gaps import default_pairs, gap_rows
from lingblame.analysis.budget.lines import MODELLED, Line, budget_of, measured_cost, unmediated_budget
from lingblame.analysis.budget.losses import loss_rows
from lingblame.analysis.budget.model import adjusted
from lingblame.analysis.context import Diagnosis
from lingblame.core.findings import Finding, findings_table
from lingblame.features.preprocessing import TAGS
from lingblame.support.conditions import all_of
from lingblame.support.tables import Tables


def analyse(diagnosis: Diagnosis) -> Tables:
    corpus = diagnosis.corpus
    tables: dict[str, list[dict[str, Any]]] = {}
    findings: list[Finding] = []
    for output in corpus.outputs:
        own = {
            "losses": loss_rows(corpus, output),
            "budget": _lines(diagnosis, output),
            "budget_levels": _levels(diagnosis, output),
        }
        for table, rows in own.items():
            tables.setdefault(table, []).extend({"system": output, **row} for row in rows)
        findings += budget_findings(diagnosis, output)
    gaps = []
    for system, other in default_pairs(diagnosis):
        gaps += gap_rows(diagnosis, system, other)
        if (gaps[-1]["total"], other) > (0, system):
            findings += gap_findings(diagnosis, system, other)
    return {**tables, "budget_gaps": gaps, "notes": list(_notes(diagnosis)), **findings_table(findings)}


def _lines(diagnosis: Diagnosis, output: str) -> list[dict[str, Any]]:
    budget, unmediated = budget_of(diagnosis, output), unmediated_budget(diagnosis, output).lines
    p_values = budget.p_values("estimated")
    rows: list[dict[str, Any]] = []
    for cause, line in budget.ordered():
        rows.append(
            {"cause": cause, **line.columns(), "reference": line.reference, "p_value": p_values.get(cause)}
        )
        if cause in unmediated:
            figures = unmediated[cause].columns()
            rows[-1] |= {f"{name}_without_tags": figures[name] for name in ("points", "low", "high")}
    if measured := measured_cost(diagnosis, output):
        line = Line("measured", "wrong tagging, measured by running on gold tags", measured)
        after = next((place for place, row in enumerate(rows, 1) if row["cause"] == TAGS), len(rows))
        rows.insert(after, {"cause": TAGS, **line.columns(), "reference": "gold tags"})
    whole = {"total": budget.total.points, "reason": adjusted(diagnosis, output).reason}
    return [{**row, **whole, "ordinal": place} for place, row in enumerate(rows, 1)]


def _levels(diagnosis: Diagnosis, output: str) -> list[dict[str, Any]]:
    model = adjusted(diagnosis, output)
    return [
        {
            "cause": each.cause,
            "level": each.level.text.removeprefix("words with "),
            "is_reference": each.level.role == "reference",
            "tokens": len(each.words),
            "errors": int(model.wrong[each.words].sum()),
            "error_rate": model.wrong[each.words].mean(),
            "points": each.points,
            "where": all_of([each.level.where, MODELLED]),
            "ordinal": place,
        }
        for place, each in enumerate(model.levels if model.is_fitted else (), 1)
    ]


def _notes(diagnosis: Diagnosis) -> Iterator[dict[str, Any]]:
    """Which causes are left out for want of an input, and which option adds them."""
    corpus = diagnosis.corpus
    given = [output.columns for output in corpus.outputs.values() if output.parser is None]
    trained = "what was unseen in training" if "rarity" in corpus.task.non_causes else "rarity"
    trained += " and annotation" if any(each.evaluation.has_trees for each in corpus.outputs.values()) else ""
    wants = {
        f"{trained}, which --train (in params.yaml, train) adds": "seen",
        "subwords, which --tokenizer (in params.yaml, tokenizer) adds": "subwords",
    }
    notes: list[tuple[str | None, str]] = []
    if absent := [text for text, column in wants.items() if any(column not in each for each in given)]:
        notes.append((None, f"the error budget leaves out {'; and '.join(absent)}"))
    for name, output in corpus.outputs.items():
        if reason := adjusted(diagnosis, name).reason:
            notes.append((name, f"the error budget estimates no cause: {reason}"))
        elif output.evaluation.has_trees and (corpus.words.upos != "_").any() and TAGS not in output.columns:
            notes.append((name, "the error budget leaves out tags, since the output has no UPOS of its own"))
    return ({"system": system, "note": note, "undermines": False} for system, note in notes)
