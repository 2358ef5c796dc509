"""Where an output's points go, by counting: by kind of error, by gold label and by part of speech."""

from typing import Any

import numpy as np
import pandas as pd

from lingblame.analysis.evaluated import EvaluatedCorpus
from lingblame.support.conditions import all_of, equals, quote_name

MAX_VALUES = 100
"""A label with more values, such as a lemma, keeps the costliest."""


def loss_rows(corpus: EvaluatedCorpus, output: str) -> list[dict[str, Any]]:
    evaluation, upos = corpus.outputs[output].evaluation, corpus.words.upos
    items, label = evaluation.items, corpus.task.wording.label
    ways = {"kind": ("kind of error", "error_kind", items.kind)}
    if evaluation.label is not None and not np.array_equal(evaluation.label, upos):
        ways[label] = (f"gold {label}", "label", evaluation.label)
    if (upos != "_").any():
        ways["upos"] = ("part of speech", "upos", upos)
    scale, lost, rows = 100 / max(int(items.in_budget.sum()), 1), items.lost[items.in_budget] > 0, []
    for by, (title, column, values) in ways.items():
        code, distinct = pd.factorize(values[items.in_budget], use_na_sentinel=False)
        sizes, errors = np.bincount(code), np.bincount(code[lost], minlength=len(distinct))
        order = [each for each in np.argsort(-errors, kind="stable").tolist() if by != "kind" or errors[each]]
        found: list[tuple[str, int, int | None, str | None]] = []
        for index in order[:MAX_VALUES]:
            value = distinct[index]
            where = f"{quote_name(column)} IS NULL" if pd.isna(value) else equals(column, value)
            size = None if by == "kind" else int(sizes[index])
            found.append(
                (
                    "(none)" if pd.isna(value) else value,
                    int(errors[index]),
                    size,
                    all_of([where, "in_budget"]),
                )
            )
        if rest := order[MAX_VALUES:]:
            found.append(("(other)", int(errors[rest].sum()), int(sizes[rest].sum()), None))
        for kind, counts in items.extra.items():
            if counts.any():
                found.append((kind if by == "kind" else f"({kind})", int(counts.sum()), None, None))
        rows += [
            {
                "by": by,
                "value": value,
                "points": scale * count,
                "errors": count,
                "items": size,
                "title": title,
                "where": where,
            }
            for value, count, size, where in found
        ]
    return rows
