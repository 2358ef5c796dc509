"""The correlations of sections 5.1 and 5.2, over outputs and over languages."""

from collections.abc import Iterator

import pandas as pd

from lingblame.analysis.context import StudyView
from lingblame.stats.correlations import Row, regress
from lingblame.support.tables import Tables


def analyse(study: StudyView) -> Tables:
    outputs = study.query(
        "SELECT task, error_rate, f1_full, delta_f1, mfe FROM morphology_gain "
        "JOIN corpora USING (task, corpus) WHERE encoding = 'orig' ORDER BY corpus, system"
    )
    return {"correlations": list(error_correlations(outputs, study.query("FROM language_summary")))}


def error_correlations(outputs: pd.DataFrame, languages: pd.DataFrame) -> Iterator[Row]:
    """Bollmann and Søgaard (2021), sections 5.1 and 5.2."""
    pairs = [("error_rate", "f1_full"), ("error_rate", "delta_f1"), ("mfe", "delta_f1")]
    sets = [("all", "system", outputs)] if outputs["task"].nunique() > 1 else []
    for unit, frame in (("system", outputs), ("language", languages)):
        sets += [(str(task), unit, points) for task, points in frame.groupby("task")]
    for task, unit, points in sets:
        for x, y in pairs:
            fit = regress(points[x], points[y])
            figures = {"n": fit["n"], "r": fit["r"], "p": fit["p"] if unit == "language" else None}
            yield {"task": task, "x": x, "y": y, "unit": unit, **figures, "reason": fit["reason"]}
