"""Several training runs of one system, through each way in."""

import json
from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from scipy import stats

import lingblame
from lingblame import LingblameError, Runs
from lingblame.analysis.scores import comparison
from support import commands
from support.planted_tables import planted_words, table_diagnosis, with_outcomes
from support.workspace import EXAMPLES

GOLD, A, B = (EXAMPLES / "udp" / f"{name}.conllu" for name in ("gold", "system-a", "system-b"))
WORDS = pd.DataFrame({"sentence": np.arange(4000) // 10, "form": np.arange(4000).astype(str), "upos": "NOUN"})


def tagger(error_rate, seed):
    is_wrong = np.random.default_rng(seed).permutation(len(WORDS)) < error_rate * len(WORDS)
    return WORDS.assign(upos=np.where(is_wrong, "VERB", "NOUN"))


@pytest.fixture(scope="module")
def results():
    """The first run of `lucky` is the best of all, and its mean the worst."""
    lucky = Runs(*(tagger(rate, seed) for seed, rate in enumerate([0.1, 0.25, 0.4])))
    steady = Runs(tagger(0.2, 3), tagger(0.2, 4))
    systems = {"lucky": lucky, "steady": steady, "single": tagger(0.15, 5)}
    return lingblame.analyze(WORDS, systems, task="upos", hypotheses={"second": "seed = 2 AND position = 1"})


def test_the_name_of_a_system_stands_for_the_mean_of_its_runs(results):
    headline = results.corpora.headline[0]
    for query in (
        f"SELECT value FROM scores WHERE metric = '{headline}'",
        f"SELECT score FROM ranking WHERE metric = '{headline}'",
        "SELECT 100 - 100 * value FROM intervals WHERE statistic = 'error_rate'",
        "SELECT 100 - 100 * error_rate FROM error_rates WHERE true",
        "SELECT 100 - 100 * avg(loss) FROM words WHERE true",
    ):
        assert results.sql(f"{query} AND system = 'lucky'").to_numpy().tolist() == [[pytest.approx(75)]]
    ranked = results.ranking[results.ranking.metric == headline]
    assert list(zip(ranked.system, ranked.seeds, strict=True)) == [("single", 1), ("steady", 2), ("lucky", 3)]


def test_each_run_keeps_its_own_rows(results):
    by_seed = results.words.query("system == 'lucky'").groupby("seed").loss.mean()
    assert by_seed.to_dict() == pytest.approx({1: 0.1, 2: 0.25, 3: 0.4})
    rates = results.error_rates.query("run_of == 'lucky'").set_index("system").error_rate
    assert rates.to_dict() == pytest.approx({"lucky_seed1": 0.1, "lucky_seed2": 0.25, "lucky_seed3": 0.4})
    selected = results.hypotheses.set_index("system").tokens
    assert (selected["lucky_seed1"], selected["lucky_seed2"]) == (0, 400)


def test_intervals_and_tests_hold_the_luck_of_training(results):
    width = results.intervals.query("statistic == 'error_rate'").set_index("system").eval("high - low")
    assert width["steady"] < width["steady_seed1"] < 0.03 < 0.5 < width["lucky"]
    pair = results.comparisons.query("system == 'lucky' and other == 'single'").iloc[0]
    students = stats.ttest_1samp([90, 75, 60], 85)
    assert (pair.difference, pair.p_value) == pytest.approx((-10, students.pvalue), abs=0.01)
    assert set(results.budget_gaps.system) == {"lucky", "steady", "single"}


def test_runs_are_compared_on_the_words_that_all_judge():
    whole, _ = with_outcomes(*planted_words(100, seed=0), 1.5, seed=0)
    part = whole.assign(
        is_error=whole.is_error.astype("boolean").mask(whole.is_error & (whole.sentence <= 50))
    )
    analysis = table_diagnosis(first=part, second=part, whole=whole)
    runs = {name: replace(analysis.corpus.outputs[name], run_of="part") for name in ("first", "second")}
    corpus = replace(analysis.corpus, outputs={**analysis.corpus.outputs, **runs})
    pairs = comparison.analyse(replace(analysis, corpus=corpus))["comparisons"]
    assert set(zip(pairs.system, pairs.difference, strict=True)) == {("part", 0), ("whole", 0)}


def test_one_output_twice_gets_a_warning():
    notes = lingblame.analyze(GOLD, {"p": Runs(A, A)}).notes
    assert notes[notes.undermines].note.str.startswith("Runs of p are identical").tolist() == [True]


@pytest.mark.parametrize(
    ("systems", "with_gold_tags", "cause"),
    [
        ({"p": Runs(A, B), "p_seed2": A}, None, "p_seed2 is the name of a run of p"),
        ({"p": Runs(A, B)}, {"p": GOLD}, "p has 2 runs, but 1 output with gold tags"),
    ],
)
def test_runs_that_cannot_be_told_apart_are_refused(systems, with_gold_tags, cause):
    with pytest.raises(LingblameError, match=cause):
        lingblame.analyze(GOLD, systems, with_gold_tags=with_gold_tags)
    with pytest.raises(LingblameError, match="an output for each training run"):
        Runs()


def test_one_name_twice_on_the_command_line(tmp_path):
    runs = "--system", f"p={A}", "--system", f"p={B}"
    on_gold_tags = "--with-gold-tags", f"p={B}", "--with-gold-tags", f"p={A}"
    printed = commands.lingblame("analyze", "--gold", GOLD, *runs, *on_gold_tags, "--out", tmp_path).stdout
    figures = json.loads((tmp_path / "metrics.json").read_text())["gold"]
    assert {name: each["las"] for name, each in figures.items()} == {
        "p": 92.51,
        "p_seed1": 92.19,
        "p_seed2": 92.82,
    }
    assert "92.51" in printed
    assert "92.19" not in printed
    assert "the mean of 2 runs" in (tmp_path / "index.html").read_text(encoding="utf-8")
