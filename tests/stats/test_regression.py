import numpy as np
import pandas as pd
import pytest
from scipy import stats

from lingblame.papers.rehbein2017.correlations import parser_correlations
from lingblame.stats.correlations import rank_correlation, regress
from support.mirror import expected


def test_figures_equal_scipys():
    random = np.random.default_rng(0)
    x = pd.Series(random.normal(size=12).round(1))
    y = (x + random.normal(size=12)).round()
    line, ranks = stats.linregress(x, y), stats.spearmanr(x, y)
    ours = regress(x, y)
    assert [ours[key] for key in ("slope", "intercept", "r", "p")] == pytest.approx(list(line[:4]))
    assert [rank_correlation(x, y)[key] for key in ("rho", "p")] == pytest.approx(list(ranks))


def test_too_few_or_constant_points_give_a_reason():
    x = pd.Series([1.0, 2, 3, 4, None])
    assert regress(x, x) | {"reason": ""} == {
        "n": 4,
        "slope": None,
        "intercept": None,
        "r": None,
        "p": None,
        "reason": "",
    }
    assert "too few" in regress(x, x)["reason"]
    assert "constant" in regress(pd.Series([1.0] * 6), pd.Series(range(6)))["reason"]


def test_the_papers_own_tables_give_its_findings():
    """Rehbein et al. (2017): the gain goes with entropy and not with length, and the parsers agree."""
    table = expected("rehbein_tables")
    gains = table.filter(like="cnc_gain")
    for parser in gains:
        assert (
            regress(table.ade_delta_all, gains[parser])["p"]
            < 0.05
            < regress(table.dlm_all, gains[parser])["p"]
        )
    effects = gains.assign(corpus=table.language, encoding="all").melt(
        ["corpus", "encoding"], var_name="parser", value_name="cnc_change"
    )
    assert [row["p"] < 0.005 for row in parser_correlations(effects)] == [True] * 3
