"""Regressions and correlations on a few points. A missing figure has a reason."""

from typing import Any

import numpy as np
import pandas as pd

Row = dict[str, Any]

MIN_POINTS = 5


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
    # Importing scipy.stats takes longer than a small analysis, which never gets here.
    from scipy.stats import linregress

    fit = linregress(xs, ys)
    return {
        "n": n,
        "slope": fit.slope,
        "intercept": fit.intercept,
        "r": fit.rvalue,
        "p": fit.pvalue,
        "reason": None,
    }


def rank_correlation(x: "pd.Series[float]", y: "pd.Series[float]") -> Row:
    """Spearman's rho, with the p-value of the t approximation."""
    known = x.notna() & y.notna()
    # Differences of scores that are equal on paper may differ in their last bits, and must still tie.
    fit = regress(x[known].round(9).rank(), y[known].round(9).rank())
    return {"n": fit["n"], "rho": fit["r"], "p": fit["p"], "reason": fit["reason"]}
