from itertools import product

import numpy as np
import pandas as pd
import pytest

from lingblame.analysis.diagnose import diagnose
from lingblame.core.metric import f1_metric, ratio_metric
from lingblame.papers.rehbein2017.recommendation import recommend
from lingblame.stats.comparison import compare_groups, compare_pairs, rank_systems
from lingblame.stats.resampling import Resamples
from lingblame.stats.scores import ResampledScores
from support.evaluated import diagnosis_of
from support.workspace import EXAMPLES

ACCURACY = f1_metric("accuracy", "accuracy")


def scores_of(correct, seed=0, resamples=2000):
    """Each sentence has 20 words."""
    size = np.full(len(next(iter(correct.values()))), 20)
    counts = {name: np.column_stack([each, size, size]) for name, each in correct.items()}
    return ResampledScores.of(ACCURACY, counts, Resamples(len(size), resamples, seed))


def noisy(accuracies, seed=0):
    random = np.random.default_rng(seed)
    return scores_of({name: random.binomial(20, each, 300) for name, each in accuracies.items()}, seed)


def pairs_of(scores):
    return compare_pairs(scores).set_index(["system", "other"])


def test_a_system_against_itself():
    correct = np.random.default_rng(0).integers(21, size=100)
    scores = scores_of({"one": correct, "same": correct, "worse": correct // 2})
    assert pairs_of(scores).loc["one", "same"].tolist() == [0, 0, 0, 1, 1]
    grouped = compare_groups(scores, {"one": ["one"], "same": ["same"]}).iloc[0]
    assert (grouped.low, grouped.high, grouped.p_value) == (0, 0, 1)


def test_both_systems_are_resampled_on_the_same_sentences():
    correct = np.random.default_rng(0).integers(20, size=100)
    pairs = pairs_of(scores_of({"one": correct + 1, "other": correct}))
    assert pairs.loc["one", "other"].tolist() == pytest.approx([5, 5, 5, 1 / 2001, 1 / 2001])
    assert pairs.loc["other", "one"].tolist() == pytest.approx([-5, -5, -5, 1 / 2001, 1 / 2001])


def test_the_p_value_is_that_of_all_possible_swaps():
    one, other = np.array([9, 12, 15, 7, 20, 11, 13, 8]), np.array([8, 9, 16, 5, 17, 11, 10, 9])
    swaps = np.array(list(product((1, -1), repeat=8))) @ (one - other)
    found = pairs_of(scores_of({"one": one, "other": other}, resamples=20_000)).loc["one", "other"]
    assert found.p_value == pytest.approx(np.mean(np.abs(swaps) >= (one - other).sum()), abs=0.01)
    assert np.isnan(found.low), "eight sentences give no interval"


def test_a_swap_moves_the_denominators_too():
    """Systems that tokenise for themselves have labels on different words."""
    random = np.random.default_rng(0)
    sizes = random.integers(5, 30, (2, 200))
    correct = random.binomial(sizes, [[0.9], [0.88]])
    counts = {name: np.column_stack([correct[row], sizes[row], sizes[row]]) for row, name in enumerate("ab")}
    found = pairs_of(ResampledScores.of(ACCURACY, counts, Resamples(200, 10_000, 0))).loc["a", "b"]
    swaps, sentence = random.integers(2, size=(10_000, 200)), np.arange(200)
    one, other = (
        100 * correct[at, sentence].sum(1) / sizes[at, sentence].sum(1) for at in (swaps, 1 - swaps)
    )
    assert found.p_value == pytest.approx(np.mean(np.abs(one - other) >= abs(found.difference)), abs=0.01)


def test_systems_that_cannot_be_told_apart_share_a_rank():
    scores = noisy({"a": 0.9, "b": 0.8, "c": 0.8, "d": 0.7})
    pairs = compare_pairs(scores)
    ranks = rank_systems(scores, pairs)
    assert ranks["rank"].tolist() == [1, 2, 2, 4]
    assert ranks.worst_rank.tolist() == [1, 3, 3, 4]
    assert sorted(ranks.place) == [1, 2, 3, 4]
    assert (pairs.low <= pairs.difference).all()
    assert (pairs.difference <= pairs.high).all()


def test_where_lower_is_better_the_lowest_is_the_best():
    wer = ratio_metric("wer", "WER", {"edits": 100}, {"gold": 1}, higher_is_better=False)
    random = np.random.default_rng(0)
    counts = {
        name: np.column_stack([random.binomial(20, rate, 100), np.full(100, 20)])
        for name, rate in {"poor": 0.4, "good": 0.1}.items()
    }
    scores = ResampledScores.of(wer, counts, Resamples(100, 500, 0))
    assert scores.best == "good"
    assert rank_systems(scores, compare_pairs(scores))[["place", "rank"]].to_numpy().tolist() == [
        [2, 2],
        [1, 1],
    ]


def test_a_lead_on_one_document_of_ten_is_no_lead():
    size, document = np.full(200, 20), np.arange(200) // 20
    counts = {
        "a": np.column_stack([15 + 4 * (document == 0), size, size]),
        "b": np.tile([15, 20, 20], (200, 1)),
    }
    by_sentence, by_document = (
        compare_pairs(ResampledScores.of(ACCURACY, counts, Resamples(200, 1000, 0, unit))).iloc[0]
        for unit in (None, document)
    )
    assert by_sentence.p_value < 0.01 < 0.2 < by_document.p_value
    assert by_document.low < 0 < by_sentence.low


def test_the_adjustment_holds_for_all_pairs_of_equal_systems():
    runs = [compare_pairs(noisy(dict.fromkeys("abcdefgh", 0.8), seed)) for seed in range(40)]
    assert np.mean([(pairs.p_value <= 0.05).any() for pairs in runs]) > 0.3
    assert np.mean([(pairs.p_adjusted <= 0.05).any() for pairs in runs]) <= 0.125


def test_a_missing_submission_scores_zero():
    first, second = scores_of({"a": [16] * 40, "b": [20] * 40}), scores_of({"a": [12] * 90}, seed=1)
    macro = first.plus(second).divided_by(2)
    assert dict(zip(macro.systems, macro.score, strict=True)) == {"a": 70, "b": 50}
    assert pairs_of(macro).loc["a", "b"].tolist()[:3] == pytest.approx([20, 20, 20])


ENCODINGS = {"orig": ["o1", "o2", "o3"], "cop": ["c1", "c2", "c3"], "prep": ["p1", "p2", "p3"]}


@pytest.mark.parametrize(
    ("dev", "test", "candidate", "recommended"),
    [
        ((80, 85, 82), (0.8, 0.85, 0.9), "cop", "cop"),
        ((80, 85, 82), (0.8, 0.8, 0.9), "cop", "orig"),
        ((80, 75, 78), (0.8, 0.9, 0.9), "prep", "orig"),
    ],
)
def test_dev_chooses_and_test_confirms(dev, test, candidate, recommended):
    on_dev, on_test = (
        {run: each for runs, each in zip(ENCODINGS.values(), scores, strict=True) for run in runs}
        for scores in (dev, test)
    )
    found = recommend(on_dev, noisy(on_test), ENCODINGS)
    assert (found.candidate, found.recommended) == (candidate, recommended)
    assert found.verdict == ("no clear gain" if recommended == "orig" else "gain")


def test_one_lucky_seed_is_no_clear_gain():
    test = noisy({"o1": 0.8, "o2": 0.8, "o3": 0.8, "c1": 0.8, "c2": 0.8, "c3": 0.92})
    dev = dict(zip(test.systems, test.score, strict=True))
    found = recommend(dev, test, {name: ENCODINGS[name] for name in ("orig", "cop")})
    assert found.low < 0 < found.sentence_low < found.test_gain < found.sentence_high
    assert found.verdict == "no clear gain"
    assert found.seed_sd > 5 > found.baseline_seed_sd


def test_systems_are_compared_on_the_segments_that_both_have():
    ratings = pd.read_csv(EXAMPLES / "mqm/ratings.tsv", sep="\t").query("system == 'system-a'")
    hardest = ratings.groupby("seg_id").size().nlargest(10).index
    parts = {"full": ratings, "easy": ratings[~ratings.seg_id.isin(hardest)]}
    parts["hard"] = ratings[ratings.seg_id.isin(hardest)]
    table = pd.concat(each.assign(system=name) for name, each in parts.items())
    analysis = diagnosis_of(table.to_csv(sep="\t", index=False), {}, task="mqm", options={"segments": "all"})
    tables, score = diagnose(analysis), analysis.corpus.task.headline
    assert len(set(analysis.scores[score].score)) == 3
    pairs = tables["comparisons"].query("metric == @score").set_index(["system", "other"])
    assert set(pairs.index) == {("full", "easy"), ("easy", "full"), ("full", "hard"), ("hard", "full")}
    assert pairs.difference.tolist() == pytest.approx([0] * 4)
    assert (pairs.p_adjusted > 0.9).all()
    assert set(tables["budget_gaps"].other) == set(parts)
    assert tables["budget_gaps"].points.abs().max() < 1e-9
    (lead,) = tables["findings"].query("kind == 'comparison'").text
    assert "cannot tell" in lead
    assert "leaves out 10 " in lead
