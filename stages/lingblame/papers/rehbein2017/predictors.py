"""Which measure of an encoding predicts its gain across treebanks."""

from collections.abc import Iterator
from itertools import product

import numpy as np
import pandas as pd
from scipy.special import stdtr

from lingblame.core.findings import Finding
from lingblame.papers.rehbein2017.correlations import encoding_regressions
from lingblame.papers.rehbein2017.terms import KIND
from lingblame.stats.correlations import Row, regress
from lingblame.stats.multiplicity import holm
from lingblame.stats.resampling import ALPHA
from lingblame.support.wording import p_clause

_ENTROPY = "ade_change"
_GAINS = ("cnc_change", "las_change", "way_back_change")
_RIVALS = ("annotation_forecast", "annotation_change")
_TITLES = {
    "dlm_ratio": "the DLM ratio",
    "ade_change": "the change in arc direction entropy",
    "ade_per_type_change": "the change in arc direction entropy per type",
    "ade_lexicalised_change": "the change in lexicalised arc direction entropy",
    "head_entropy_change": "the change in head-word entropy",
}
_MOST_SHOWN = 3


def contrasts(effects: pd.DataFrame) -> Iterator[Row]:
    """Rows of `predictor_contrasts`."""
    for (parser, encoding), rows in effects.groupby(["parser", "encoding"]):
        for gain, predictor in product(_GAINS, _RIVALS):
            points = rows[[gain, predictor, _ENTROPY]].dropna()
            own, entropy = (regress(points[name], points[gain]) for name in (predictor, _ENTROPY))
            row = {"parser": parser, "encoding": encoding, "gain": gain, "predictor": predictor}
            row |= {"n": own["n"], "r": own["r"], "p": own["p"], "entropy_r": entropy["r"]}
            reason = own["reason"] or entropy["reason"]
            between = None if reason else points[predictor].corr(points[_ENTROPY])
            p = None if between is None else williams_p(own["r"], entropy["r"], between, own["n"])
            yield row | {"p_difference": p, "reason": reason}


def williams_p(first: float, second: float, between: float, n: int) -> float:
    """The two-sided test that two predictors correlate equally with one outcome (Steiger 1980, Eq. 7).

    `between` is the correlation of the predictors.
    """
    determinant = 1 - first**2 - second**2 - between**2 + 2 * first * second * between
    spread = 2 * (n - 1) / (n - 3) * determinant + ((first + second) / 2) ** 2 * (1 - between) ** 3
    t = (first - second) * np.sqrt((n - 1) * max(1 + between, 0) / max(spread, 1e-12))
    return float(2 * stdtr(n - 3, -abs(t)))


def regression_findings(effects: pd.DataFrame) -> Iterator[Finding]:
    """On the measures of Rehbein et al. (2017)."""
    rows = [row for row in encoding_regressions(effects) if not row["reason"] and row["predictor"] in _TITLES]
    tests = f"adjusted for {len(rows)} regressions, p"
    ranked = sorted(zip(holm(np.array([row["p"] for row in rows])), rows, strict=True), key=_by_p)
    clear = [(p, row) for p, row in ranked if p <= ALPHA]
    for p, row in clear[:_MOST_SHOWN]:
        text = (
            f"With the encoding {row['encoding']}, the change in the CNC of {row['parser']} "
            f"{'rises' if row['r'] > 0 else 'falls'} with {_TITLES[row['predictor']]} "
            f"(r = {row['r']:+.2f} over {row['n']} treebanks; {p_clause(p, tests)})."
        )
        yield Finding(KIND, text, estimate=row["r"], p_value=p, topic="predictor")
    if rows and not clear:
        text = (
            "Neither dependency length nor entropy is shown to predict an encoding's change in CNC across "
            f"{max(row['n'] for row in rows)} treebanks (the strongest of {len(rows)} regressions has "
            f"{p_clause(ranked[0][0], 'adjusted p')})."
        )
        yield Finding(KIND, text, p_value=ranked[0][0], topic="predictor")


def contrast_findings(rows: list[Row]) -> Iterator[Finding]:
    """On the paper's gain, and the rival that is not computed from the errors in the encoding."""
    tested = [
        row
        for row in rows
        if (row["gain"], row["predictor"]) == (_GAINS[0], _RIVALS[0]) and not row["reason"]
    ]
    if not tested:
        return
    p_values = holm(np.array([row["p_difference"] for row in tested]))
    p, row = min(zip(p_values, tested, strict=True), key=lambda each: each[1]["p_difference"])
    verb = "predicts" if p <= ALPHA and -row["r"] > abs(row["entropy_r"]) else "is not shown to predict"
    text = (
        f"The forecast from unusual arcs {verb} an encoding's change in CNC better than arc direction "
        f"entropy does. The correlations are {row['r']:+.2f} and "
        f"{row['entropy_r']:+.2f} for {row['parser']} and {row['encoding']}, over {row['n']} treebanks "
        f"(Williams' test{f', the clearest of {len(tested)}' if len(tested) > 1 else ''}, "
        f"{p_clause(p, 'adjusted p' if len(tested) > 1 else 'p')})."
    )
    yield Finding(KIND, text, estimate=row["r"], p_value=p, topic="predictor")


def _by_p(each: tuple[float, Row]) -> float:
    return float(each[1]["p"])
