"""The budget of each output and the gaps between the systems, as tables."""

from collections.abc import Iterator
from typing import Any

import numpy as np
import pandas as pd

from lingblame.analysis.budget.findings import budget_findings, gap_findings
from lingblame.analysis.budget.gaps import default_pairs, gap_rows
from lingblame.analysis.budget.lines import MODELLED, Line
from lingblame.analysis.context import CorpusAnalysis
from lingblame.analysis.evaluated import EvaluatedCorpus
from lingblame.core.findings import Finding, findings_table
from lingblame.features.preprocessing import TAGS
from lingblame.support.conditions import all_of, equals, quote_name
from lingblame.support.tables import Tables

MAX_VALUES = 100
"""A label with more values, such as a lemma, keeps the costliest."""


def analyse(analysis: CorpusAnalysis) -> Tables:
    corpus = analysis.corpus
    tables: dict[str, list[dict[str, Any]]] = {}
    findings: list[Finding] = []
    for output in corpus.outputs:
        own = {
            "losses": loss_rows(corpus, output),
            "budget": _lines(analysis, output),
            "budget_levels": _levels(analysis, output),
        }
        for table, rows in own.items():
            tables.setdefault(table, []).extend({"system": output, **row} for row in rows)
        findings += budget_findings(analysis, output)
    gaps = []
    for system, other in default_pairs(analysis):
        gaps += gap_rows(analysis, system, other)
        if (gaps[-1]["total"], other) > (0, system):
            findings += gap_findings(analysis, system, other)
    return {**tables, "budget_gaps": gaps, "notes": list(_notes(analysis)), **findings_table(findings)}


def _lines(analysis: CorpusAnalysis, output: str) -> list[dict[str, Any]]:
    budget, unmediated = analysis.budgets.of(output), analysis.budgets.unmediated(output).lines
    p_values = budget.p_values("estimated")
    rows: list[dict[str, Any]] = []
    for cause, line in budget.ordered():
        rows.append(
            {"cause": cause, **line.columns(), "reference": line.reference, "p_value": p_values.get(cause)}
        )
        if cause in unmediated:
            figures = unmediated[cause].columns()
            rows[-1] |= {f"{name}_without_tags": figures[name] for name in ("points", "low", "high")}
    if measured := analysis.budgets.measured(output):
        line = Line("measured", "wrong tagging, measured by running on gold tags", measured)
        after = next((place for place, row in enumerate(rows, 1) if row["cause"] == TAGS), len(rows))
        rows.insert(after, {"cause": TAGS, **line.columns(), "reference": "gold tags"})
    whole = {"total": budget.total.points, "reason": analysis.budgets.model(output).reason}
    return [{**row, **whole, "ordinal": place} for place, row in enumerate(rows, 1)]


def _levels(analysis: CorpusAnalysis, output: str) -> list[dict[str, Any]]:
    model = analysis.budgets.model(output)
    return [
        {
            "cause": each.cause,
            "level": each.level.text.removeprefix("words with "),
            "is_reference": each.level.role == "reference",
            "tokens": len(each.words),
            "errors": model.scale.link.errors(float(model.loss[each.words].sum())),
            "error_rate": model.loss[each.words].mean(),
            "points": each.points,
            "where": all_of([each.level.where, MODELLED]),
            "ordinal": place,
        }
        for place, each in enumerate(model.levels if model.is_fitted else (), 1)
    ]


def _notes(analysis: CorpusAnalysis) -> Iterator[dict[str, Any]]:
    """Which causes are left out for want of an input, and which option adds them."""
    corpus = analysis.corpus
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
        if reason := analysis.budgets.model(name).reason:
            notes.append((name, f"the error budget estimates no cause: {reason}"))
        elif output.evaluation.has_trees and (corpus.words.upos != "_").any() and TAGS not in output.columns:
            notes.append((name, "the error budget leaves out tags, since the output has no UPOS of its own"))
    return ({"system": system, "note": note, "undermines": False} for system, note in notes)


def loss_rows(corpus: EvaluatedCorpus, output: str) -> list[dict[str, Any]]:
    evaluation, upos = corpus.outputs[output].evaluation, corpus.words.upos
    items, label = evaluation.items, corpus.task.wording.label
    has_kinds = corpus.task.scale.link.is_binary or (items.kind != "").any()
    ways = {"kind": ("kind of error", "error_kind", items.kind)} if has_kinds else {}
    if evaluation.label is not None and not np.array_equal(evaluation.label, upos):
        ways[label] = (f"gold {label}", "label", evaluation.label)
    if (upos != "_").any():
        ways["upos"] = ("part of speech", "upos", upos)
    link = corpus.task.scale.link
    scale, lost, rows = link.points / max(int(items.in_budget.sum()), 1), items.lost[items.in_budget], []
    for by, (title, column, values) in ways.items():
        code, distinct = pd.factorize(values[items.in_budget], use_na_sentinel=False)
        sizes, errors = np.bincount(code), np.bincount(code, lost)
        order = [each for each in np.argsort(-errors, kind="stable").tolist() if by != "kind" or errors[each]]
        found: list[tuple[str, float, int | None, str | None]] = []
        for index in order[:MAX_VALUES]:
            value = None if by == "kind" and not distinct[index] else distinct[index]
            where = f"{quote_name(column)} IS NULL" if pd.isna(value) else equals(column, value)
            size = None if by == "kind" else int(sizes[index])
            found.append(
                (
                    "(none)" if pd.isna(value) else str(value),
                    float(errors[index]),
                    size,
                    all_of([where, "in_budget"]),
                )
            )
        if rest := order[MAX_VALUES:]:
            found.append(("(other)", float(errors[rest].sum()), int(sizes[rest].sum()), None))
        for kind, counts in items.extra.items():
            if counts.any():
                found.append((kind if by == "kind" else f"({kind})", int(counts.sum()), None, None))
        rows += [
            {
                "by": by,
                "value": value,
                "points": scale * count,
                "errors": link.errors(count),
                "items": size,
                "title": title,
                "where": where,
            }
            for value, count, size, where in found
        ]
    return rows
