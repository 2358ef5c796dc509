"""What a study concludes across languages, against planted effects and the paper's own table."""

import re

import numpy as np
import pandas as pd
import pytest
from scipy import stats

from lingblame.papers.bollmann2021.families import family_of
from lingblame.papers.bollmann2021.language_findings import _complexity
from lingblame.papers.bollmann2021.languages import TITLES, mfe_correlations, morphology_costs
from lingblame.stats.grouped import grouped_correlation, grouped_mean
from support.mirror import expected
from support.planted_languages import POINTS, measure
from support.workspace import EXAMPLES, make_workspace, run_in_process


def languages(mfe, value, family=None):
    names = [f"language {index}" for index in range(len(mfe))]
    columns = {"language_name": names, "family": names if family is None else family}
    return pd.DataFrame({"mfe": mfe, "paper_mfe": mfe, "value": value, **columns})


def trend(points):
    return mfe_correlations({"delta_f1": points}).iloc[0]


def test_unrelated_languages_get_the_textbook_figures():
    random = np.random.default_rng(0)
    x = random.normal(size=30)
    y, groups = x + random.normal(size=30), np.arange(30)
    fit, mean = grouped_correlation(x, y, groups), grouped_mean(y, groups)
    assert (fit.pearson.value, fit.rho) == pytest.approx((stats.pearsonr(x, y)[0], stats.spearmanr(x, y)[0]))
    assert fit.without[3] == pytest.approx(stats.pearsonr(np.delete(x, 3), np.delete(y, 3))[0])
    test = stats.ttest_1samp(y, 0)
    assert (mean.low, mean.high, mean.p_value) == pytest.approx((*test.confidence_interval(), test.pvalue))


def test_likeness_within_families_is_not_taken_for_a_trend():
    random, family = np.random.default_rng(0), np.repeat(np.arange(10), [9, 8, 7, 4, 3, 2, 2, 1, 1, 1])
    found = []
    for _ in range(200):
        x, y = (random.normal(size=10)[family] + random.normal(0, 0.5, len(family)) for _ in range(2))
        found.append((grouped_correlation(x, y, family).p_value, stats.pearsonr(x, y).pvalue))
    ours, plain = np.mean(np.array(found) <= 0.05, axis=0)
    assert ours <= 0.08
    assert plain > 0.25


def test_a_real_trend_holds_and_one_outlier_makes_none():
    random = np.random.default_rng(0)
    mfe, noise = random.uniform(3, 9, 25), random.normal(size=25)
    assert trend(languages(mfe, mfe + noise)).holds
    lone = trend(languages([*mfe, -20], [*noise, 30]))
    assert (lone.r < -0.8, lone.holds, lone.most_influential) == (True, False, "language 25")
    assert lone.loo_high > -0.3


def test_p_values_are_adjusted_for_the_number_of_measures():
    random = np.random.default_rng(1)
    mfe = random.uniform(3, 9, 25)
    points = {name: languages(mfe, random.normal(size=25)) for name in ("corrected_gain", "gain_beyond_pos")}
    first = mfe_correlations({"delta_f1": languages(mfe, mfe + random.normal(0, 2, 25)), **points}).iloc[0]
    assert first.p_adjusted == pytest.approx(3 * first.p_value)


@pytest.mark.parametrize(
    ("slope", "wording"),
    [
        (0, "shows no clear link"),
        (0.15, "may rise .* the 11 measures"),
        (2, "rises with"),
        (-2, "falls with"),
    ],
)
def test_a_trend_is_stated_as_firmly_as_it_holds(slope, wording):
    random = np.random.default_rng(0)
    mfe, noise = random.uniform(3, 9, 25), random.normal(size=25)
    points = {name: languages(mfe, noise + slope * mfe * (name == "morphology_points")) for name in TITLES}
    cost, _ = _complexity(mfe_correlations(points).set_index("measure"))
    assert re.match(f"the cost of morphology {wording}", cost.text)


@pytest.mark.parametrize(
    ("points", "reason"),
    [
        (languages([1, 2, 3, 4, np.nan], range(5)), "needs 5 languages"),
        (languages(range(6), range(6), list("aaabbb")), "in 3 families"),
        (languages(range(6), [1.0] * 6), "constant"),
    ],
)
def test_too_little_gives_a_reason(points, reason):
    row = trend(points)
    assert reason in row.reason
    assert not row.holds


def test_the_papers_own_table_shows_no_trend_that_holds():
    table = expected("bollmann_table5").query("task == 'udp'")
    points = languages(
        table.mfe.to_numpy(), table.delta_f1.to_numpy(), [family_of(code, code) for code in table.language]
    )
    row = trend(points.assign(mfe=points.mfe.where(points.mfe > 0)))
    assert row.paper_r == pytest.approx(-0.37, abs=0.01)
    assert not row.holds


def test_a_language_is_the_mean_of_its_corpora_and_gets_a_verdict():
    known = pd.DataFrame({"mfe": [5, 5, 5, 5, np.nan]}, index=["two", "narrow", "free", "easy", "bare"])
    corpora = pd.DataFrame(
        [("two", 2, 0.6), ("two", 4, 0.8), ("narrow", 1.1, 1), ("free", 0, 1), ("easy", -3, 1)],
        columns=["language", "points", "margin"],
    ).assign(outputs=3, points_without_tags=0.0, margin_without_tags=1.0)
    costs = morphology_costs(known, corpora)
    assert costs.loc["two", ["points", "low", "high", "outputs"]].tolist() == pytest.approx([3, 2.5, 3.5, 6])
    assert costs.low["narrow"] > 0
    assert costs.verdict.tolist() == ["costs", "unclear", "unclear", "easier", "no FEATS"]


@pytest.mark.parametrize("treebank", ["af_afribooms", "tr_imst"])
def test_the_same_planted_cost_is_measured_alike_in_poor_and_rich_morphology(treebank):
    rows = measure(treebank, ["nothing", "morphology"], 4, with_gains=False)
    means = rows.query("measure == 'morphology_points'").groupby("scenario").value.mean()
    assert means[["nothing", "morphology"]].tolist() == pytest.approx([0, POINTS], abs=0.8)


def test_a_study_names_the_languages_in_which_morphology_costs_points(tmp_path, monkeypatch):
    """Datives and genitives get a wrong relation in Turkish and Finnish. Some other words do everywhere."""
    members = []
    for code in ("tr", "fi", "en", "eu", "ta", "vi"):
        rows = [line.split("\t") for line in (EXAMPLES / "treebank.conllu").read_text().splitlines()]
        words = [row for row in rows if row[0].isdigit()]
        is_hard = [re.search("Case=(Dat|Gen)", row[5]) and code in ("tr", "fi") for row in words]
        for row in words if code == "vi" else ():
            row[5] = "_"
        (tmp_path / f"{code}.conllu").write_text("\n".join(map("\t".join, rows)) + "\n")
        for place, row in enumerate(words):
            row[7] = "dep" if row[7] != "root" and (is_hard[place] or place % 7 == 0) else row[7]
        (tmp_path / f"{code}.out").write_text("\n".join(map("\t".join, rows)) + "\n")
        members.append(f"{code}: {{language: {code}, gold: ../{code}.conllu, systems: {{a: ../{code}.out}}}}")
    params = f"corpora: {{all: {{members: {{{', '.join(members)}}}}}}}\nclassifier: {{trees: 5}}\n"
    folder = make_workspace(tmp_path / "study", params + "diagnosis: {permutations: 1, resamples: 200}\n")
    monkeypatch.chdir(folder)
    results = run_in_process(folder)
    verdicts = results.morphology_by_language.groupby("verdict").language.agg(set).to_dict()
    assert verdicts == {"costs": {"tur", "fin"}, "unclear": {"eng", "eus", "tam"}, "no FEATS": {"vie"}}
    text = results.sql("FROM findings WHERE corpus IS NULL AND topic = 'morphology'").text[0]
    assert re.search(
        r"costs points in 2 of 5 languages.*Finnish \(.*95% CI.*Turkish.*Vietnamese cannot", text
    )
    assert (results.mfe_correlations.languages == 5).all()
    table = results.importance_by_task.set_index("category").importance
    for text in results.sql("FROM findings WHERE corpus IS NULL AND topic = 'importance'").text:
        for category, value in re.findall(r"category (\S+) helps.* importance is ([\d.]+\d)", text):
            assert value == f"{table[category]:.4f}"
