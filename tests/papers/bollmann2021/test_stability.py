import numpy as np
import pytest
from sklearn.linear_model import LogisticRegression

from lingblame.papers.bollmann2021.learn.stability import THRESHOLD, fit_predict, selection_frequencies
from lingblame.support.errors import LingblameError

RESAMPLES = 30


def features(rng, tokens=4000):
    """Thirty features, from common to rare, over 400 word types."""
    return (rng.random((400, 30)) < np.geomspace(0.4, 0.02, 30))[rng.integers(400, size=tokens)]


def planted(seed):
    """Features 2 and 15 raise the error rate, and feature 0 lowers it."""
    rng = np.random.default_rng(seed)
    x = features(rng)
    log_odds = -2.5 - 1.5 * x[:, 0] + 2 * x[:, 2] + 3 * x[:, 15]
    return x, rng.random(len(x)) < 1 / (1 + np.exp(-log_odds))


@pytest.mark.parametrize("seed", range(3))
def test_exactly_the_planted_features_are_stable(seed):
    frequencies = selection_frequencies(*planted(seed), seed, RESAMPLES)
    assert np.flatnonzero(frequencies >= THRESHOLD).tolist() == [0, 2, 15]


@pytest.mark.parametrize(("tokens", "error_rate"), [(500, 0.2), (4000, 0.03), (4000, 0.9), (50_000, 0.2)])
def test_noise_is_not_stable_at_any_size_or_error_rate(tokens, error_rate):
    rng = np.random.default_rng(0)
    x, y = features(rng, tokens), rng.random(tokens) < error_rate
    frequencies = selection_frequencies(x, y, 0, RESAMPLES)
    assert frequencies.max() < THRESHOLD
    assert 0 < frequencies.mean() < 0.15
    assert not fit_predict(x, y, x, 0, RESAMPLES).any()


def test_copies_and_negations_do_not_split_the_selections():
    x, y = planted(0)
    constant = np.ones(len(x), dtype=bool)
    frequencies = selection_frequencies(np.column_stack([x, x[:, 2], ~x[:, 2], constant]), y, 0, RESAMPLES)
    assert frequencies[[2, 30, 31, 32]].tolist() == [1, 1, 1, 0]


def test_the_seed_matters_and_the_order_of_tokens_does_not():
    x, y = planted(0)
    first = selection_frequencies(x, y, 1, 10).tolist()
    assert first == selection_frequencies(x[::-1], y[::-1], 1, 10).tolist()
    assert first != selection_frequencies(x, y, 2, 10).tolist()


def test_predictions_are_those_of_a_balanced_regression_on_uncollapsed_rows():
    x, y = planted(0)
    train, test = x[:3000], x[3000:]
    reference = LogisticRegression(class_weight="balanced").fit(train[:, [0, 2, 15]], y[:3000])
    predicted = fit_predict(train, y[:3000], test, 0, RESAMPLES)
    assert predicted.tolist() == reference.predict(test[:, [0, 2, 15]]).tolist()
    assert predicted[y[3000:]].mean() > 0.6


@pytest.mark.parametrize("label", [False, True])
def test_one_class_is_predicted_as_it_is(label):
    x, y = planted(0)[0][:50], np.full(50, label)
    assert not selection_frequencies(x, y, 0).any()
    assert fit_predict(x, y, x[:3], 0).tolist() == [label] * 3


@pytest.mark.parametrize("width", [0, 1, 30])
def test_three_tokens_select_nothing(width):
    x = planted(0)[0][:3, :width]
    assert fit_predict(x, np.array([True, False, False]), x, 0, 10).tolist() == [False] * 3


@pytest.mark.parametrize("settings", [{"resamples": 0}, {"threshold": 0}, {"threshold": 60}])
def test_bad_settings_are_refused(settings):
    x, y = planted(0)
    with pytest.raises(LingblameError, match="stability selection"):
        fit_predict(x, y, x, 0, **settings)
