"""The paper's regressions and correlations across corpora."""

from collections.abc import Iterator
from itertools import combinations

import pandas as pd

from lingblame.analysis.context import StudyView
from lingblame.stats.correlations import Row, rank_correlation, regress
from lingblame.support.tables import Tables

PREDICTORS = (
    "dlm_ratio",
    "ade_change",
    "ade_per_type_change",
    "ade_lexicalised_change",
    "head_entropy_change",
)


def analyse(study: StudyView) -> Tables:
    effects = study.query("FROM encoding_effects")
    return {
        "regressions": list(encoding_regressions(effects)),
        "parser_correlations": list(parser_correlations(effects)),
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
