import numpy as np
import pytest
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import f1_score, roc_auc_score

from lingblame.features.registry import CONTROL
from lingblame.features.table import FeatureTable
from lingblame.features.word_types import POS
from lingblame.papers.bollmann2021.gains import corrected_gains
from lingblame.papers.bollmann2021.importance import importance_floor
from lingblame.papers.bollmann2021.learn.ridge import held_out_logits, ridge_scores
from lingblame.papers.bollmann2021.learn.settings import ClassifierSettings
from lingblame.papers.bollmann2021.permutation import merge_spellings, permute_types
from lingblame.papers.bollmann2021.tokens import LabelledTokens, full_and_control, importance
from lingblame.support.arrays import strings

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


def gains_of(tokens, permutations):
    found = corrected_gains(tokens, full_and_control(tokens, SETTINGS, 1), SETTINGS, permutations, 1, 2)
    return found.set_index(["control", "learner", "measure"])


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


def test_ridge_agrees_with_scikit_learn():
    tokens = tokens_with(0.3)
    x, y, fold = tokens.features.matrix[tokens.features.word_type], tokens.is_error, tokens.sentence % 3
    logits = held_out_logits(tokens.dataset, tokens.everything, fold)
    f1, auc = [], []
    for test in (fold == each for each in range(3)):
        model = LogisticRegression(class_weight="balanced", tol=1e-10, max_iter=1000).fit(x[~test], y[~test])
        assert logits[test] == pytest.approx(model.decision_function(x[test]), abs=1e-3)
        f1.append(f1_score(y[test], logits[test] > 0))
        auc.append(roc_auc_score(y[test], logits[test]))
    scores = ridge_scores(tokens.dataset, tokens.everything, fold)
    assert scores == pytest.approx({"f1": np.mean(f1), "auc": np.mean(auc)})


def test_a_strong_effect_gets_the_smallest_p_value_and_few_permutations_get_none():
    tokens = tokens_with(0.6)
    found = gains_of(tokens, 19)
    assert (found.p_value == 1 / 20).all()
    assert (found.gain > 0.1).all()
    assert gains_of(tokens, 18).p_value.isna().all()


def test_without_features_beyond_pos_that_gain_is_exactly_zero():
    found = gains_of(tokens_with(0, ("LEN", "FREQ", POS)), 19).loc["pos_len_freq"]
    assert (found.gain == 0).all()
    assert (found.p_value == 1).all()


def test_the_floor_matches_eq_2_on_noise_and_lies_below_a_real_effect():
    noise, planted = tokens_with(0), tokens_with(0.6)
    floor = importance_floor(noise, SETTINGS, 5, 1, 2).floor
    for category in ("U:Case", "LEN"):
        assert floor[category] > 0.01
        assert importance(noise, SETTINGS, 1)[category] == pytest.approx(floor[category], abs=0.025)
    floor = importance_floor(planted, SETTINGS, 5, 1, 2).floor
    assert importance(planted, SETTINGS, 1)["U:Case"] > floor["U:Case"] + 0.03
