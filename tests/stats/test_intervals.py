import numpy as np
import pandas as pd
import pytest
from scipy import stats

import lingblame
from lingblame.core.metric import ratio_metric
from lingblame.core.scale import IDENTITY, LOGIT
from lingblame.stats.clusters import mean_intervals
from lingblame.stats.comparison import holm, q_values
from lingblame.stats.resampling import MAX_UNITS, Resamples
from lingblame.stats.scores import score_intervals

ERRORS = ratio_metric("errors", "errors", {"wrong": 100}, {"gold": 1}, higher_is_better=False)


def error_rate(wrong, sentence, document=None):
    counts = np.column_stack([np.bincount(sentence, wrong), np.bincount(sentence)])
    return score_intervals([(ERRORS, [counts])], Resamples(len(counts), 2000, 0, document)).iloc[0]


def test_a_score_has_the_jackknifes_variance_and_bell_and_mccaffreys_degrees():
    """The degrees come from their definition: the eigenvalues of the variance's quadratic form."""
    random, document = np.random.default_rng(0), np.repeat(np.arange(4), [150, 30, 15, 5])
    wrong = random.random(200) < np.array([0.2, 0.6, 0.4, 0.8])[document]
    left_out = np.array([wrong[document != each].mean() for each in range(4)]) - wrong.mean()
    weights = np.array([(document != each) / np.sum(document != each) - 1 / 200 for each in range(4)])
    leverage = 1 - np.bincount(document) / 200
    values = np.linalg.eigvalsh((weights @ weights.T) * np.sqrt(np.outer(leverage, leverage)))
    margin = stats.t.ppf(0.975, values.sum() ** 2 / np.sum(values**2)) * np.sqrt(left_out @ left_out)
    found = error_rate(wrong, np.arange(200), document)
    assert np.log([found.low, found.high]) == pytest.approx(
        np.log(100 * wrong.mean()) + np.array([-1, 1]) * margin / wrong.mean()
    )


def test_three_documents_that_agree_by_chance_vary_as_their_sentences_do():
    found = error_rate(np.arange(300) % 4 == 0, np.arange(300), np.arange(300) // 100)
    margin = stats.t.ppf(0.975, 2) * np.sqrt(0.25 * 0.75 / 300) / 0.25
    assert (found.low, found.high) == pytest.approx(25 * np.exp([-margin, margin]), rel=0.01)


def test_repeating_each_token_within_its_sentence_adds_no_certainty():
    wrong, sentence = np.arange(200) % 4 == 0, np.arange(200)
    once, tenfold = error_rate(wrong, sentence), error_rate(wrong.repeat(10), sentence.repeat(10))
    assert (once.low, once.high) == pytest.approx((tenfold.low, tenfold.high))
    assert (once.low, once.high) == pytest.approx((19, 31), abs=1)
    low, high = mean_intervals(np.zeros(2000, dtype=int), 1, wrong.repeat(10), sentence.repeat(10), LOGIT)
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


def test_a_mean_has_students_interval_which_leans_towards_a_long_tail():
    half, group = np.random.default_rng(0).exponential(size=20), np.zeros(40, dtype=int)
    even, skewed = np.append(half, -half), np.append(half, half**2)
    students = [stats.ttest_1samp(each, 0).confidence_interval() for each in (even, skewed)]
    found = [np.ravel(mean_intervals(group, 1, each, np.arange(40), IDENTITY)) for each in (even, skewed)]
    assert found[0] == pytest.approx(np.sqrt(40 / 39) * np.array(students[0]), abs=1e-5)
    assert (found[1] > students[1]).all()


def test_groups_without_errors_or_without_sentences():
    group, sentence = np.repeat([0, 1], 20), np.append(np.arange(20), np.zeros(20, dtype=int))
    low, high = mean_intervals(group, 3, np.zeros(40), sentence, LOGIT)
    assert low[0] == 0
    assert 0.1 < high[0] < 0.2
    assert np.isnan([*low[1:], *high[1:]]).all()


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
        ([50, 50], "sentence", "only two documents"),
        ([96, 2, 2], "sentence", "one that is nearly all of it"),
        ([80, 10, 10], "document", None),
    ],
)
def test_documents_are_the_units_from_three_up(sizes, unit, doubt):
    document = np.repeat([f"d{number}" for number in range(len(sizes))], sizes)
    gold = pd.DataFrame({"sentence": range(100), "form": "word", "upos": "NOUN", "document": document})
    results = lingblame.analyze(gold, {"a": gold.assign(upos=["NOUN", "VERB"] * 50)}, task="upos")
    assert results.corpora.unit.tolist() == [unit]
    assert [doubt in note for note in results.notes.note if "documents" in note] == [True] * bool(doubt)
