"""Why a parser's score against its own gold changes with the encoding, by the error budget."""

from collections.abc import Iterator
from math import nan
from typing import Any

import numpy as np

from lingblame.analysis.budget.gaps import gap_between
from lingblame.analysis.budget.model import LevelCost, adjusted
from lingblame.analysis.diagnosis import Diagnosis
from lingblame.analysis.evaluated import Seeds
from lingblame.schemes.names import ORIGINAL

TREE_CAUSES = {"annotation": "unusual arcs", "arc_length": "long arcs", "projectivity": "crossing arcs"}
"""The causes that an encoding changes, each with the arcs that have it."""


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
    the encoding. It is NaN where the two budgets pool their levels differently.
    """
    before, after = (_levels(diagnosis, output, cause) for output in (orig, encoded))
    if not after or not after.keys() <= before.keys():
        return nan
    sizes = {where: len(level.words) for where, level in after.items()}
    return sum(level.points * (1 - sizes.get(where, 0) / len(level.words)) for where, level in before.items())


def _levels(diagnosis: Diagnosis, output: str, cause: str) -> dict[str, LevelCost]:
    model = adjusted(diagnosis, output)
    return {each.level.where: each for each in model.levels if each.cause == cause} if model.is_fitted else {}
