import numpy as np
import pytest

from lingblame.features.registry import CONTROL
from lingblame.features.table import FeatureTable
from lingblame.features.word_types import POS
from lingblame.papers.bollmann2021.learn.validation import Predictions
from lingblame.papers.bollmann2021.measures import (
    CONTROLS,
    corrected_gain,
    f1_intervals,
    importance,
    importance_floor,
)
from lingblame.papers.bollmann2021.settings import ClassifierSettings
from lingblame.papers.bollmann2021.tokens import (
    LabelledTokens,
    full_and_control,
    merge_spellings,
    permute_types,
)
from lingblame.stats.resampling import Resamples
from lingblame.support.arrays import strings
from support.simulations.errors import POOR, RICH
from support.simulations.gains import gains, held_out

SETTINGS = ClassifierSettings(trees=10)
VALUES = {"LEN": 2, "FREQ": 2, POS: 3, "U:Case": 4, "U:Tense": 5}


def tokens_with(effect, categories=tuple(VALUES), size=2000):
    """Errors are likelier by `effect` on U:Case=0. The last 50 types occur in no token."""
    random = np.random.default_rng(0)
    types = [[f"{name}={random.integers(VALUES[name])}" for name in categories] for _ in range(400)]
    word_type = random.integers(350, size=size)
    marked = np.array(["U:Case=0" in each for each in types])[word_type]
    wrong = random.random(size) < 0.2 + effect * marked
    return LabelledTokens(FeatureTable.of_types(types, word_type, "toy"), wrong, np.arange(size) // 10)


def gain_of(tokens, control, permutations):
    f1, _ = full_and_control(tokens, SETTINGS, 1).f1(tokens.is_error)
    return corrected_gain(tokens, f1, control, SETTINGS, permutations, 1, 2)


def importance_of(tokens):
    return importance(tokens, SETTINGS, Resamples(200, 200, 0), 1).importance


@pytest.mark.parametrize("within", [CONTROL, (POS, *CONTROL)])
def test_permuting_moves_whole_types_within_strata(within):
    tokens = tokens_with(0)
    before, after = tokens.features, permute_types(tokens, within, 1).features
    kept = before.matrix[:, before.in_categories(*within)]
    assert (kept[before.word_type] == kept[after.word_type]).all()
    assert set(after.word_type) == set(before.word_type)
    assert len(set(zip(before.word_type, after.word_type, strict=True))) == len(set(before.word_type))
    assert np.mean(before.word_type != after.word_type) > 0.7
    octave = np.log2(np.bincount(before.word_type).clip(1)).astype(int)
    assert (octave[before.word_type] == octave[after.word_type]).all()


def test_spellings_of_a_word_with_one_analysis_are_one_type():
    types = [["U:POS=DET"], ["U:POS=DET"], ["U:POS=PRON"], ["U:POS=DET"]]
    word_type, form = np.array([0, 1, 2, 3, 1]), strings(["That", "that", "that", "this", "that"])
    tokens = LabelledTokens(FeatureTable.of_types(types, word_type, "toy"), word_type > 1, word_type)
    assert merge_spellings(tokens, form).features.word_type.tolist() == [0, 0, 2, 3, 0]


@pytest.mark.parametrize("control", CONTROLS)
def test_a_strong_effect_gets_the_smallest_p_value_and_few_permutations_get_none(control):
    tokens = tokens_with(0.6)
    found = gain_of(tokens, control, 19)
    assert found.p_value == 1 / 20
    assert found.gain > 0.1
    assert np.isnan(gain_of(tokens, control, 18).p_value)


def test_without_features_beyond_pos_that_gain_is_exactly_zero():
    found = gain_of(tokens_with(0, ("LEN", "FREQ", POS)), "pos_len_freq", 19)
    assert (found.gain, found.p_value) == (0, 1)


def test_the_floor_matches_eq_2_on_noise_and_lies_below_a_real_effect():
    noise, planted = tokens_with(0), tokens_with(0.6)
    floor = importance_floor(noise, SETTINGS, 5, 1, 2).floor
    for category in ("U:Case", "LEN"):
        assert floor[category] > 0.01
        assert importance_of(noise)[category] == pytest.approx(floor[category], abs=0.025)
    floor = importance_floor(planted, SETTINGS, 5, 1, 2).floor
    assert importance_of(planted)["U:Case"] > floor["U:Case"] + 0.03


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


@pytest.mark.parametrize(
    ("cause", "control"), [("len_freq", "len_freq"), ("word", "len_freq"), ("pos", "pos_len_freq")]
)
def test_no_gain_where_morphology_plays_no_part(cause, control):
    found = gains(RICH, cause, control, runs=8, permutations=2)
    assert -0.015 < found.gain < 0.012
    assert abs(found.uncorrected) > abs(found.gain)


def test_null_p_values_are_seldom_small():
    assert gains(POOR, "word", "len_freq", runs=10, trees=5).significant <= 0.2


@pytest.mark.parametrize("control", CONTROLS)
def test_a_planted_case_effect_is_found(control):
    found = gains(RICH, "oblique case", control, runs=1)
    assert found.gain > 0.02
    assert found.significant == 1


def test_held_out_importance_is_not_raised_by_noise():
    assert held_out(POOR, "nothing", runs=5).held_out.max() < 0.005
