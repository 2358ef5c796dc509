"""Both papers' regressions and correlations across corpora and languages."""

from collections.abc import Iterator
from itertools import combinations

import pandas as pd

from lingblame.analysis.study.view import StudyView
from lingblame.stats.regression import Row, rank_correlation, regress
from lingblame.tables import Tables

PREDICTORS = (
    "dlm_ratio",
    "ade_change",
    "ade_per_type_change",
    "ade_lexicalised_change",
    "head_entropy_change",
)


def analyse(study: StudyView) -> Tables:
    effects = study.query("FROM encoding_effects")
    outputs = study.query(
        "SELECT task, error_rate, f1_full, delta_f1, mfe FROM morphology_gain "
        "JOIN corpora USING (task, corpus) WHERE encoding = 'orig' ORDER BY corpus, system"
    )
    return {
        "regressions": list(encoding_regressions(effects)),
        "parser_correlations": list(parser_correlations(effects)),
        "correlations": list(error_correlations(outputs, study.query("FROM language_summary"))),
    }


def encoding_regressions(effects: pd.DataFrame) -> Iterator[Row]:
    """Rehbein et al. (2017), sections 4.4 and 4.5.

    Each encoding has its own regression, since the encodings of one corpus are not independent.
    """
    for (parser, encoding), points in effects.groupby(["parser", "encoding"]):
        for predictor in PREDICTORS:
            fit = regress(points[predictor], points["cnc_change"])
            yield {"parser": parser, "encoding": encoding, "predictor": predictor, **fit}


def parser_correlations(effects: pd.DataFrame) -> Iterator[Row]:
    """Rehbein et al. (2017), footnote 12."""
    for encoding, points in effects.groupby("encoding"):
        changes = points.pivot(index="corpus", columns="parser", values="cnc_change")
        for parser, other in combinations(changes.columns, 2):
            fit = rank_correlation(changes[parser], changes[other])
            yield {"encoding": encoding, "parser": parser, "other_parser": other, **fit}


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
