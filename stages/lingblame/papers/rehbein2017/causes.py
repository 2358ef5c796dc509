"""Why a parser's score against its own gold changes with the encoding, by the error budget."""

from collections.abc import Iterator
from math import nan
from typing import Any

import numpy as np
import pandas as pd

from lingblame.analysis.budget.gaps import gap_between
from lingblame.analysis.budget.model import adjusted
from lingblame.analysis.context import Diagnosis
from lingblame.analysis.evaluated import Output, Seeds
from lingblame.core.corpus import ORIGINAL
from lingblame.core.family import Column

TREE_CAUSES = {
    "annotation": "unusual arcs",
    "unusual_use": "words in an unusual role",
    "arc_length": "long arcs",
    "projectivity": "crossing arcs",
}
"""The causes that an encoding changes, as the findings name them."""


def cause_rows(diagnosis: Diagnosis, encodings: Seeds) -> Iterator[dict[str, Any]]:
    """Rows of `encoding_causes`, without the parser."""
    for encoding, seeds in encodings.items():
        if encoding == ORIGINAL:
            continue
        gap = gap_between(diagnosis, encodings[ORIGINAL][0], seeds[0])
        p_values = gap.p_values("estimated")
        for cause, line in gap.lines.items():
            row = {key: getattr(line.estimate, key) for key in ("points", "low", "high")}
            row |= {"p_adjusted": p_values.get(cause, nan), "from_trees": nan}
            if cause in TREE_CAUSES:
                parts = [_from_trees(diagnosis, cause, orig, seeds[0]) for orig in encodings[ORIGINAL]]
                row["from_trees"] = float(np.mean(parts))
            yield {"encoding": encoding, "cause": cause, **row}


def _from_trees(diagnosis: Diagnosis, cause: str, orig: str, encoded: str) -> float:
    """The points gained if the words had the encoding's levels, at what each level costs a word in `orig`.

    This is the composition part of a Kitagawa-Oaxaca-Blinder decomposition. It reads no error that is made in
    the encoding. It is NaN if the encoding has a level that no word has in `orig`.
    """
    model, outputs = adjusted(diagnosis, orig), diagnosis.corpus.outputs
    cost = np.zeros(len(model.words))
    for level in (each for each in model.levels if each.cause == cause):
        cost[level.words] = level.points / len(level.words)
    before, after = (_declared_levels(outputs[name], cause)[model.words] for name in (orig, encoded))
    by_level = pd.Series(cost).groupby(before).mean()
    return float(by_level.loc[before].to_numpy().sum() - by_level.reindex(after).to_numpy().sum())


def _declared_levels(output: Output, name: str) -> Column:
    """Before small levels are pooled, which each encoding's budget does in its own way."""
    ((values, cause),) = (
        (column.values, cause)
        for column in output.columns.values()
        if (cause := column.use.cause) and cause.name == name
    )
    return np.searchsorted(cause.bins, values, side="right") if cause.bins else values
