import numpy as np
import pandas as pd
import pytest
from scipy import stats

from lingblame.papers.rehbein2017.across_treebanks import parser_correlations
from lingblame.papers.statistics import grouped_correlation, grouped_mean, rank_correlation, regress
from support.mirror import expected


def test_figures_equal_scipys():
    random = np.random.default_rng(0)
    x = pd.Series(random.normal(size=12).round(1))
    y = (x + random.normal(size=12)).round()
    line, ranks = stats.linregress(x, y), stats.spearmanr(x, y)
    ours = regress(x, y)
    assert [ours[key] for key in ("slope", "intercept", "r", "p")] == pytest.approx(list(line[:4]))
    assert [rank_correlation(x, y)[key] for key in ("r", "p")] == pytest.approx(list(ranks))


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


def test_unrelated_points_get_the_textbook_mean():
    values = np.random.default_rng(0).normal(size=30)
    mean, test = grouped_mean(values, np.arange(30)), stats.ttest_1samp(values, 0)
    assert (mean.low, mean.high, mean.p_value) == pytest.approx((*test.confidence_interval(), test.pvalue))
    assert grouped_mean(values, np.arange(30) % 2) is None


def test_likeness_within_families_is_not_taken_for_an_effect():
    random, family = np.random.default_rng(0), np.repeat(np.arange(10), [9, 8, 7, 4, 3, 2, 2, 1, 1, 1])
    found = []
    for _ in range(200):
        values = random.normal(size=10)[family] + random.normal(0, 0.5, len(family))
        found.append((grouped_mean(values, family).p_value, stats.ttest_1samp(values, 0).pvalue))
    ours, plain = np.mean(np.array(found) <= 0.05, axis=0)
    assert ours <= 0.1
    assert plain > 0.25


def test_a_correlation_that_only_families_share_is_seldom_a_trend():
    random, family = np.random.default_rng(0), np.repeat(np.arange(10), [9, 8, 7, 4, 3, 2, 2, 1, 1, 1])
    found = []
    for _ in range(100):
        x, y = random.normal(size=(2, 10))[:, family] + random.normal(0, 0.5, (2, len(family)))
        ours, plain = grouped_correlation(x, y, family), stats.pearsonr(x, y)
        assert ours.value == pytest.approx(plain[0])
        found.append((not ours.low < 0 < ours.high, plain[1] <= 0.05))
    ours, plain = np.mean(found, axis=0)
    assert ours <= 0.12
    assert plain > 0.25
    assert grouped_correlation(x, x + 0.3 * y, family).low > 0.5
    assert grouped_correlation(0 * x, y, family) is None
