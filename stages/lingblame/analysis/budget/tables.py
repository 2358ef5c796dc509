"""The budget of each output and the gaps between the systems, as tables."""

from collections import Counter
from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np
import pandas as pd

from lingblame.analysis.budget.findings import budget_findings, gap_findings
from lingblame.analysis.budget.gaps import default_pairs, gap_between, gap_rows, reversed_gap
from lingblame.analysis.budget.hidden import with_hidden_costs
from lingblame.analysis.budget.lines import DEFINITION, MODELLED, Budget, Line
from lingblame.analysis.context import CorpusAnalysis
from lingblame.analysis.evaluated import EvaluatedCorpus
from lingblame.analysis.scores.groupings import closed_labels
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
    for name, runs in corpus.subjects.items():
        own = {
            "losses": loss_rows(corpus, runs),
            "budget": _lines(analysis, name),
            "budget_levels": _levels(analysis, name),
        }
        for table, rows in own.items():
            tables.setdefault(table, []).extend({"system": name, **row} for row in rows)
        findings += with_hidden_costs(analysis, name, list(budget_findings(analysis, name)))
    gaps: dict[tuple[str, str], Budget] = {}
    for system, other in default_pairs(analysis):
        known = gaps.get((other, system))
        gap = gaps[system, other] = reversed_gap(known) if known else gap_between(analysis, system, other)
        if (gap.total, other) > (0, system):
            findings += gap_findings(analysis, gap, system, other)
    rows = [row for pair, gap in gaps.items() for row in gap_rows(gap, *pair)]
    return {**tables, "budget_gaps": rows, "notes": list(_notes(analysis)), **findings_table(findings)}


def _lines(analysis: CorpusAnalysis, name: str) -> list[dict[str, Any]]:
    budgets = analysis.budgets
    budget, whole = budgets.of(name), budgets.of(name, with_indirect=True).lines
    p_values = budget.p_values("estimated")
    rows: list[dict[str, Any]] = []
    for cause, line in budget.ordered():
        # A cause that clearly makes words easier gives no evidence of a cost.
        is_reversed = cause in p_values and line.estimate and line.estimate.points <= 0
        rows.append(_row(cause, line) | {"p_value": 1.0 if is_reversed else p_values.get(cause)})
        if cause in whole and line.kind != "floor":
            rows[-1] |= {f"{key}_with_indirect": value for key, value in whole[cause].figures().items()}
    reasons = [budgets.model(each).reason for each in analysis.corpus.runs_of(name)]
    about = {"total": budget.total, "reason": reasons[0] if all(reasons) else None, "definition": DEFINITION}
    return [{**row, **about, "ordinal": place} for place, row in enumerate(rows, 1)]


def _row(cause: str, line: Line) -> dict[str, Any]:
    about = {key: getattr(line, key) for key in ("kind", "title", "reference", "where")}
    return {"cause": cause, **about, **line.figures()}


def _levels(analysis: CorpusAnalysis, name: str) -> list[dict[str, Any]]:
    budget, whole = analysis.budgets.of(name), analysis.budgets.of(name, with_indirect=True)
    place = {cause: index for index, (cause, _) in enumerate(budget.ordered())}
    rows = []
    for ordinal, each in enumerate(sorted(budget.levels, key=lambda each: place[each.cause]), 1):
        level, scope = each.level, "in_budget" if each.level.role == "forced" else MODELLED
        row = {
            "cause": each.cause,
            "part": each.part,
            "level": level.text.removeprefix("words with "),
            "is_reference": level.role == "reference",
            "tokens": round(each.words),
            "errors": analysis.corpus.task.scale.link.errors(each.loss),
            "error_rate": each.loss / each.words,
            "points": each.points,
            "where": all_of([level.where, scope]) if level.where else None,
            "ordinal": ordinal,
        }
        for lines, suffix in ((budget.lines, ""), (whole.lines, "_with_indirect")):
            if each.part and each.cause in lines:
                figures = lines[each.cause].parts[each.part].figures()
                row |= {f"part_{key}{suffix}": value for key, value in figures.items()}
        rows.append(row)
    return rows


def _notes(analysis: CorpusAnalysis) -> Iterator[dict[str, Any]]:
    """Which causes are left out for want of an input, and which option adds them."""
    corpus = analysis.corpus
    given = [output.columns for output in corpus.outputs.values() if output.parser is None]
    trained = "what was unseen in training" if "rarity" in corpus.task.non_causes else "rarity"
    if "rarity" not in corpus.task.non_causes:
        has_trees = any(each.evaluation.has_trees for each in corpus.outputs.values())
        trained += ", rare constructions" * has_trees + " and morphology's sparsity and syncretism"
    wants = {
        f"{trained}, which --train adds": "seen",
        "subwords, which --tokenizer adds": "subwords",
    }
    wants = {text: column for text, column in wants.items() if column not in corpus.task.non_causes}
    if corpus.task.words_of:
        wants = {text: "subwords_per_word" for text, column in wants.items() if column == "subwords"}
    notes: list[tuple[str | None, str]] = []
    if absent := [text for text, column in wants.items() if any(column not in each for each in given)]:
        notes.append((None, f"the error budget leaves out {'; and '.join(absent)}"))
    for name, output in corpus.outputs.items():
        if reason := analysis.budgets.model(name).reason:
            notes.append((name, f"the error budget estimates no cause: {reason}"))
        elif output.evaluation.has_trees and (corpus.words.upos != "_").any() and TAGS not in output.columns:
            notes.append((name, "the error budget leaves out tags, since the output has no UPOS of its own"))
    return ({"system": system, "note": note, "undermines": False} for system, note in notes)


def loss_rows(corpus: EvaluatedCorpus, runs: Sequence[str]) -> list[dict[str, Any]]:
    """The mean over the runs."""
    evaluations, label = [corpus.outputs[each].evaluation for each in runs], corpus.task.wording.label
    link, items = corpus.task.scale.link, [each.items for each in evaluations]
    is_item, kinds = (
        np.concatenate([each.in_budget for each in items]),
        np.concatenate([each.kind for each in items]),
    )
    upos, labels = (
        np.tile(corpus.words.upos, len(runs)),
        [each.label for each in evaluations if each.label is not None],
    )
    ways = {"kind": ("kind of error", "error_kind", kinds)} if link.is_binary or (kinds != "").any() else {}
    are_texts = corpus.task.words_of and closed_labels(corpus.task, corpus.outputs[runs[0]]) is None
    if labels and not are_texts and not np.array_equal(np.concatenate(labels), upos):
        ways[label] = (f"gold {label}", "label", np.concatenate(labels))
    if (upos != "_").any():
        ways["upos"] = ("part of speech", "upos", upos)
    extra = Counter[str]()
    for each in items:
        extra.update({kind: int(counts.sum()) for kind, counts in each.extra.items()})
    scale, rows = link.points * len(runs) / max(int(is_item.sum()), 1), []
    lost = np.concatenate([each.lost for each in items])[is_item]
    for by, (title, column, values) in ways.items():
        code, distinct = pd.factorize(values[is_item], use_na_sentinel=False)
        sizes, errors = np.bincount(code) / len(runs), np.bincount(code, lost) / len(runs)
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
        for kind, total in (+extra).items():
            found.append((kind if by == "kind" else f"({kind})", total / len(runs), None, None))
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
