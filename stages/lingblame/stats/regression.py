"""Regressions and correlations across corpora and languages. A missing figure has a reason."""

from collections.abc import Iterator
from itertools import combinations
from typing import Any

import numpy as np
import pandas as pd
from scipy.special import stdtr

Row = dict[str, Any]

MIN_POINTS = 5
PREDICTORS = (
    "dlm_ratio",
    "ade_change",
    "ade_per_type_change",
    "ade_lexicalised_change",
    "head_entropy_change",
)


def regress(x: "pd.Series[float]", y: "pd.Series[float]") -> Row:
    """Least squares of y on x, over the points that have both, with the t-test of R's `lm`."""
    known = x.notna() & y.notna()
    xs, ys = x[known].to_numpy(dtype=float), y[known].to_numpy(dtype=float)
    n = len(xs)
    empty = {"n": n, "slope": None, "intercept": None, "r": None, "p": None}
    if n < MIN_POINTS:
        return empty | {"reason": f"too few points: {n}, where {MIN_POINTS} are needed"}
    if min(np.ptp(xs), np.ptp(ys)) < 1e-12:
        return empty | {"reason": "one of the two variables is constant"}
    r = float(np.corrcoef(xs, ys)[0, 1])
    slope = r * ys.std() / xs.std()
    p = 2 * stdtr(n - 2, -abs(r) * np.sqrt((n - 2) / (1 - r * r))) if abs(r) < 1 else 0.0
    return {
        "n": n,
        "slope": slope,
        "intercept": ys.mean() - slope * xs.mean(),
        "r": r,
        "p": p,
        "reason": None,
    }


def rank_correlation(x: "pd.Series[float]", y: "pd.Series[float]") -> Row:
    """Spearman's rho, with the p-value of the t approximation."""
    known = x.notna() & y.notna()
    # Differences of scores that are equal on paper may differ in their last bits, and must still tie.
    fit = regress(x[known].round(9).rank(), y[known].round(9).rank())
    return {"n": fit["n"], "rho": fit["r"], "p": fit["p"], "reason": fit["reason"]}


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
