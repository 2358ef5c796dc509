from itertools import product

import numpy as np
import pytest

from lingblame.stats.comparison import compare_pairs, rank_systems
from lingblame.stats.resampled_scores import ResampledScores
from lingblame.analysis.recommendation import recommend
from lingblame.stats.resampling import Resamples
from lingblame.stats.seed_groups import compare_groups
from lingblame.tasks.evaluation import Counts


def draws_of(correct, seed=0, resamples=2000):
    """Each sentence has 20 words."""
    size = np.full(len(next(iter(correct.values()))), 20)
    counts = {name: Counts(np.asarray(each), size, size) for name, each in correct.items()}
    return ResampledScores.of(counts, Resamples(len(size), resamples, seed))


def noisy(accuracies, seed=0):
    random = np.random.default_rng(seed)
    return draws_of({name: random.binomial(20, each, 300) for name, each in accuracies.items()}, seed)


def pairs_of(draws):
    return compare_pairs(draws).set_index(["system", "other"])


def test_a_system_against_itself():
    correct = np.random.default_rng(0).integers(21, size=100)
    draws = draws_of({"one": correct, "same": correct, "worse": correct // 2})
    assert pairs_of(draws).loc["one", "same"].tolist() == [0, 0, 0, 1, 1]
    grouped = compare_groups(draws, {"one": ["one"], "same": ["same"]}).iloc[0]
    assert (grouped.low, grouped.high, grouped.p_value) == (0, 0, 1)


def test_both_systems_are_resampled_on_the_same_sentences():
    correct = np.random.default_rng(0).integers(20, size=100)
    pairs = pairs_of(draws_of({"one": correct + 1, "other": correct}))
    assert pairs.loc["one", "other"].tolist() == pytest.approx([5, 5, 5, 1 / 2001, 1 / 2001])
    assert pairs.loc["other", "one"].tolist() == pytest.approx([-5, -5, -5, 1 / 2001, 1 / 2001])


def test_the_p_value_is_that_of_all_possible_swaps():
    one, other = np.array([9, 12, 15, 7, 20, 11, 13, 8]), np.array([8, 9, 16, 5, 17, 11, 10, 9])
    swaps = np.array(list(product((1, -1), repeat=8))) @ (one - other)
    found = pairs_of(draws_of({"one": one, "other": other}, resamples=20_000)).loc["one", "other"]
    assert found.p_value == pytest.approx(np.mean(np.abs(swaps) >= (one - other).sum()), abs=0.01)
    assert np.isnan(found.low), "eight sentences give no interval"


def test_a_swap_moves_the_denominators_too():
    """Systems that tokenise for themselves have labels on different words."""
    random = np.random.default_rng(0)
    sizes = random.integers(5, 30, (2, 200))
    correct = random.binomial(sizes, [[0.9], [0.88]])
    counts = {name: Counts(correct[row], sizes[row], sizes[row]) for row, name in enumerate("ab")}
    found = pairs_of(ResampledScores.of(counts, Resamples(200, 10_000, 0))).loc["a", "b"]
    swaps, sentence = random.integers(2, size=(10_000, 200)), np.arange(200)
    one, other = (
        100 * correct[at, sentence].sum(1) / sizes[at, sentence].sum(1) for at in (swaps, 1 - swaps)
    )
    assert found.p_value == pytest.approx(np.mean(np.abs(one - other) >= abs(found.difference)), abs=0.01)


def test_systems_that_cannot_be_told_apart_share_a_rank():
    draws = noisy({"a": 0.9, "b": 0.8, "c": 0.8, "d": 0.7})
    pairs = compare_pairs(draws)
    ranks = rank_systems(draws, pairs)
    assert ranks["rank"].tolist() == [1, 2, 2, 4]
    assert ranks.worst_rank.tolist() == [1, 3, 3, 4]
    assert sorted(ranks.place) == [1, 2, 3, 4]
    assert (pairs.low <= pairs.difference).all()
    assert (pairs.difference <= pairs.high).all()


def test_the_adjustment_holds_for_all_pairs_of_equal_systems():
    runs = [compare_pairs(noisy(dict.fromkeys("abcdefgh", 0.8), seed)) for seed in range(40)]
    assert np.mean([(pairs.p_value <= 0.05).any() for pairs in runs]) > 0.3
    assert np.mean([(pairs.p_adjusted <= 0.05).any() for pairs in runs]) <= 0.125


def test_a_missing_submission_scores_zero():
    first, second = draws_of({"a": [16] * 40, "b": [20] * 40}), draws_of({"a": [12] * 90}, seed=1)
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
