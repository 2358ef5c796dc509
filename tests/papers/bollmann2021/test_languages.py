"""What a study concludes across languages, against planted effects."""

import re

import numpy as np
import pandas as pd
import pytest
from scipy import stats

from lingblame.papers.bollmann2021.analyses import PART_COSTS, morphology_costs
from lingblame.papers.bollmann2021.findings import COMPARABLE, category_title
from support.planted_languages import POINTS, measure
from support.workspace import EXAMPLES, make_workspace, run_in_process


def test_a_language_is_the_mean_of_its_corpora_and_gets_a_verdict():
    known = pd.DataFrame({"mfe": [5, 5, 5, np.nan]}, index=["two", "narrow", "free", "bare"])
    corpora = pd.DataFrame(
        [("two", 2, 0.6), ("two", 4, 0.8), ("narrow", 1.05, 1), ("free", 0, 1)],
        columns=["language", "points", "margin"],
    ).eval("low = points - margin\nhigh = points + margin")
    corpora = corpora.join(corpora[["points", "low", "high"]].add_suffix("_with_indirect")).assign(outputs=3)
    corpora[PART_COSTS] = 0.0
    corpora = corpora.assign(**corpora.filter(regex="^(points|low|high)_with").add_prefix("values_"))
    costs = morphology_costs(known, corpora, 0.1)
    assert costs.loc["two", ["points", "low", "high", "outputs"]].tolist() == pytest.approx([3, 2.5, 3.5, 6])
    assert costs.low["narrow"] > 0
    assert costs.verdict.tolist() == ["costs", "unclear", "unclear", "no FEATS"]


@pytest.mark.parametrize("treebank", ["af_afribooms", "tr_imst"])
def test_the_same_planted_cost_is_measured_alike_in_poor_and_rich_morphology(treebank):
    rows = measure(treebank, ["nothing", "a few values"], 5, with_gains=False)
    found = rows[rows.measure == COMPARABLE].groupby("scenario").value.median()
    assert found[["nothing", "a few values"]].tolist() == pytest.approx([0, POINTS], abs=0.8)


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
        systems = f"a: ../{code}.out" + ", b: ../fi.out" * (code == "fi")
        members.append(f"{code}: {{language: {code}, gold: ../{code}.conllu, systems: {{{systems}}}}}")
    params = f"corpora: {{all: {{members: {{{', '.join(members)}}}}}}}\nclassifier: {{trees: 5}}\n"
    folder = make_workspace(tmp_path / "study", params + "diagnosis: {permutations: 1, resamples: 200}\n")
    monkeypatch.chdir(folder)
    results = run_in_process(folder)
    verdicts = results.morphology_by_language.groupby("verdict").language.agg(set).to_dict()
    assert verdicts == {"costs": {"tur", "fin"}, "unclear": {"eng", "eus", "tam"}, "no FEATS": {"vie"}}
    assert results.morphology_by_language.outputs.max() == 1, "b ran in one language only"
    texts = results.sql("FROM findings WHERE corpus IS NULL").set_index("topic").text
    assert re.search(
        r"of LAS in 2 of the 5 languages.*95% CI.*most in (Finnish, Turkish|Turkish, Finnish)",
        texts["morphology"],
    )
    assert "cannot be judged in Vietnamese" in texts["coverage"]
    gains = results.morphology_gain.query("system == 'a'").merge(results.corpora[["corpus", "mfe"]])
    correlations = results.sql("FROM correlations WHERE unit = 'language'").set_index(["x", "y"])
    assert correlations.r["mfe", "delta_f1"] == pytest.approx(stats.pearsonr(gains.mfe, gains.delta_f1)[0])
    assert correlations.query("n > 0").n["annotated_mfe"].to_dict() == dict.fromkeys(
        ["corrected_gain", "points", "points_with_indirect", "values_points", "values_points_with_indirect"],
        5,
    )
    costs = results.morphology_by_language.dropna(subset="points")
    assert costs.values_points.tolist() == pytest.approx(costs.points.tolist())
    table = results.importance.groupby("category").importance.mean().rename(category_title)
    for text in results.sql("FROM findings WHERE corpus IS NULL AND topic = 'importance'").text:
        for category, value in re.findall(r"(.+) helps.* importance is ([\d.]+\d)", text):
            assert value == f"{table.rename(str.lower)[category.lower()]:.4f}"
