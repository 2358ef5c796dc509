import numpy as np
import pandas as pd
import pytest
from scipy import stats

import lingblame
from lingblame.core.metric import ratio_metric
from lingblame.papers.bollmann2021.intervals import f1_intervals
from lingblame.papers.bollmann2021.learn.validation import Predictions
from lingblame.papers.bollmann2021.tokens import LabelledTokens
from lingblame.stats.intervals import score_intervals
from lingblame.stats.multiplicity import holm, q_values
from lingblame.stats.rates import rate_intervals
from lingblame.stats.resampling import MAX_UNITS, Resamples, percentile_interval

ERRORS = ratio_metric("errors", "errors", {"wrong": 100}, {"gold": 1}, higher_is_better=False)


def error_rate(wrong, sentence, document=None):
    counts = np.column_stack([np.bincount(sentence, wrong), np.bincount(sentence)])
    return score_intervals([(ERRORS, counts)], Resamples(len(counts), 2000, 0, document)).iloc[0]


def test_few_documents_get_the_interval_of_students_t():
    random, sentence = np.random.default_rng(0), np.arange(4000) // 10
    wrong = random.random(4000) < random.uniform(0.2, 0.5, 8).repeat(500)
    found, means = error_rate(wrong, sentence, np.arange(400) // 50), 100 * wrong.reshape(8, -1).mean(axis=1)
    low, high = stats.ttest_1samp(means, 0).confidence_interval()
    assert (found.low, found.high) == pytest.approx((low, high), abs=0.06 * (high - low))


def test_repeating_each_token_within_its_sentence_adds_no_certainty():
    wrong, sentence = np.arange(200) % 4 == 0, np.arange(200)
    once, tenfold = error_rate(wrong, sentence), error_rate(wrong.repeat(10), sentence.repeat(10))
    assert (once.low, once.high) == pytest.approx((tenfold.low, tenfold.high))
    assert (once.low, once.high) == pytest.approx((19, 31), abs=1)
    low, high = rate_intervals(np.zeros(2000, dtype=int), 1, wrong.repeat(10), sentence.repeat(10))
    wilson = stats.binomtest(50, 200).proportion_ci(method="wilson")
    assert (low[0], high[0]) == pytest.approx(tuple(wilson), abs=0.002)


@pytest.mark.parametrize(
    ("errors", "sentences", "reason"),
    [(0, 100, "with a mistake"), (3, 100, "with a mistake"), (100, 100, "a success"), (1, 3, "needs 30")],
)
def test_no_interval_where_the_bootstrap_would_mislead(errors, sentences, reason):
    found = error_rate(np.arange(sentences) < errors, np.arange(sentences))
    assert found.value == pytest.approx(100 * errors / sentences)
    assert np.isnan([found.low, found.high]).all()
    assert reason in found.reason


def test_groups_without_errors_or_without_sentences():
    group, sentence = np.repeat([0, 1], 20), np.append(np.arange(20), np.zeros(20, dtype=int))
    low, high = rate_intervals(group, 3, np.zeros(40, dtype=bool), sentence)
    assert low[0] == 0
    assert 0.1 < high[0] < 0.2
    assert np.isnan([*low[1:], *high[1:]]).all()


def test_f1_intervals_equal_a_plain_bootstrap_of_the_same_sentences():
    random = np.random.default_rng(0)
    sentence, wrong = np.arange(600) // 10, random.random(600) < 0.3
    flagged = np.array([wrong ^ (random.random(600) < noise) for noise in (0.2, 0.4)])
    predictions, resamples = Predictions(flagged, np.arange(600) // 201), Resamples(60, 200, 0)
    deltas = []
    for times in resamples.totals(np.eye(60)).astype(int):
        drawn = np.arange(600).repeat(times[sentence])
        full, control = Predictions(flagged[:, drawn], predictions.fold[drawn]).f1(wrong[drawn])
        deltas.append(full - control)
    found = f1_intervals(LabelledTokens(None, wrong, sentence), predictions, resamples).iloc[2]
    assert found.statistic == "delta_f1"
    assert [found.low, found.high] == pytest.approx(np.quantile(deltas, [0.025, 0.975]))


def test_f1_intervals_cover_the_truth_where_a_fold_is_a_few_documents():
    def sample(random, documents):
        wrong = random.random(200 * documents) < 0.3
        flips = random.random((2, len(wrong))) < random.uniform(0.1, 0.4, (2, documents)).repeat(200, axis=1)
        return wrong, Predictions(wrong ^ flips, np.arange(len(wrong)) // (40 * documents))

    random, sentence = np.random.default_rng(0), np.arange(3000) // 10
    wrong, predictions = sample(random, 5000)
    truth, covered = predictions.f1(wrong)[0], []
    resamples = Resamples(300, 400, 0, np.arange(300) // 20)
    for _ in range(200):
        wrong, predictions = sample(random, 15)
        found = f1_intervals(LabelledTokens(None, wrong, sentence), predictions, resamples).iloc[0]
        covered.append(found.low <= truth <= found.high)
    assert 0.91 <= np.mean(covered) <= 0.99


@pytest.mark.parametrize("count", [1, 2, 41, 200])
def test_percentile_intervals_are_numpys(count):
    draws = np.random.default_rng(0).normal(size=(count, 3))
    draws[0, 2] = np.nan
    expected = np.quantile(draws, [0.025, 0.975], axis=0)
    assert np.array(percentile_interval(draws)) == pytest.approx(expected, nan_ok=True)


@pytest.mark.parametrize("scale", [1, 0.1, 10**7 + 1])
def test_remembered_and_single_precision_totals_are_the_plain_product(scale):
    values, resamples = scale * np.random.default_rng(0).integers(9, size=(50, 3)), Resamples(50, 20, 0)
    expected = resamples.totals(np.eye(50)) @ values
    resamples.totals_of([values[:, 1:2]])
    for found in (np.hstack(resamples.totals_of([values[:, :2], values[:, 2:]])), resamples.totals(values)):
        assert found == pytest.approx(expected, rel=1e-12)


def test_corrections_for_many_tests():
    p = np.random.default_rng(0).random(50) ** 3
    assert q_values(p) == pytest.approx(stats.false_discovery_control(p))
    assert holm(np.array([0.04, 0.01, 0.03, 0.6])) == pytest.approx([0.09, 0.04, 0.09, 0.6])


def test_very_many_sentences_are_pooled_and_keep_their_interval():
    right = np.random.default_rng(0).random((2 * MAX_UNITS + 7, 1)) < 0.3
    resamples = Resamples(len(right), 400, 0)
    assert resamples.units == MAX_UNITS
    totals = resamples.totals(right * 1)
    assert totals.mean() == pytest.approx(right.sum(), rel=0.002)
    assert totals.std() == pytest.approx(np.sqrt(len(right) * right.var()), rel=0.1)


@pytest.mark.parametrize(
    ("sizes", "unit", "doubt"),
    [
        ([20] * 5, "document", None),
        ([50, 50], "sentence", "too few documents to resample them (2,"),
        ([40] + [2] * 30, "document", "one of gold's 31 documents holds 40.0% of the sentences"),
    ],
)
def test_few_or_unequal_documents_get_a_note(sizes, unit, doubt):
    document = np.repeat([f"d{number}" for number in range(len(sizes))], sizes)
    gold = pd.DataFrame({"sentence": range(100), "form": "word", "upos": "NOUN", "document": document})
    results = lingblame.analyze(gold, {"a": gold.assign(upos=["NOUN", "VERB"] * 50)}, task="upos")
    assert results.resampling.unit.tolist() == [unit]
    assert [doubt in note for note in results.notes.note if "documents" in note] == [True] * bool(doubt)
