import zlib

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from sklearn.dummy import DummyClassifier
from sklearn.metrics import f1_score
from sklearn.model_selection import StratifiedKFold

from lingblame.papers.bollmann2021.learn import forest
from lingblame.papers.bollmann2021.learn.validation import (
    Dataset,
    assign_folds,
    cross_validate,
    dummy_f1,
    fit_all,
    why_unlearnable,
)
from lingblame.papers.bollmann2021.measures import importance
from lingblame.papers.bollmann2021.settings import ClassifierSettings
from lingblame.stats.resampling import Resamples
from support.labelled import has, planted_errors, real_errors, real_gold

NUMBA, SKLEARN = ClassifierSettings(), ClassifierSettings(engine="sklearn")
# From scikit-learn 1.9.1's trees. They take 90 seconds for these, so a slow test recomputes only two.
SKLEARN_F1 = {
    "tr_imst": 0.4452,
    "af_afribooms": 0.3254,
    "ga_idt": 0.5013,
    "hu_szeged, with over 192 features": 0.3541,
    "tr_imst, on the training data": 0.5620,
}


def dataset(rows, is_error, sentence=None):
    tokens = np.arange(len(is_error))
    return Dataset(
        np.array(rows, bool), tokens, np.array(is_error, bool), tokens if sentence is None else sentence
    )


def mean_f1(data, settings, validate=cross_validate, seeds=10):
    everything = [np.ones(data.rows.shape[1], dtype=bool)]
    return np.mean([validate(data, everything, settings, seed).f1(data.is_error)[0] for seed in range(seeds)])


def with_frequent_words(data):
    """Indicators of frequent words come first, which puts the morphology into the third 64-bit word."""
    frequent = np.argsort(-np.bincount(data.row), kind="stable")[:128]
    rows = np.hstack([np.arange(len(data.rows))[:, None] == frequent, data.rows])
    assert rows.shape[1] > 128 + 64
    return Dataset(rows, data.row, data.is_error, data.sentence)


def real_f1(case, settings):
    treebank, _, variant = case.partition(", ")
    data = real_errors(treebank).dataset
    if variant == "on the training data":
        return mean_f1(data, settings, fit_all, 5)
    return mean_f1(with_frequent_words(data) if variant else data, settings)


@pytest.mark.parametrize("case", SKLEARN_F1)
def test_the_kernel_gives_scikit_learns_f1_on_real_errors(case):
    assert real_f1(case, NUMBA) == pytest.approx(SKLEARN_F1[case], abs=0.002 if "training" in case else 0.005)


@pytest.mark.slow
@pytest.mark.parametrize("case", ["af_afribooms", "tr_imst, on the training data"])
def test_the_stored_values_are_scikit_learns(case):
    assert real_f1(case, SKLEARN) == pytest.approx(SKLEARN_F1[case], abs=0.002)


def test_the_engines_flag_the_same_tokens():
    random = np.random.default_rng(0)
    rows = random.random((1500, 8)) < 0.4
    data = dataset(rows, random.random(1500) < 0.1 + 0.6 * (rows[:, 0] & rows[:, 1]))
    ours, theirs = (
        cross_validate(data, [np.ones(8, bool)], ClassifierSettings(engine=engine, folds=2), 0).flagged
        for engine in ("numba", "sklearn")
    )
    assert 0.1 < ours.mean() < 0.5
    assert np.mean(ours == theirs) > 0.95


@pytest.mark.parametrize(("treebank", "feature"), [("tr_imst", "U:Case=Dat"), ("et_edt", "U:Case=Ine")])
def test_a_planted_case_effect_is_the_top_category(treebank, feature):
    probability = np.where(has(real_gold(treebank)[1], feature), 0.8, 0.05)
    tokens = planted_errors(treebank, probability, seed=0)
    scores = importance(tokens, NUMBA, Resamples(tokens.sentence.max() + 1, 200, 0), 0).importance.to_dict()
    assert max(scores, key=scores.get) == "U:Case"


@pytest.mark.parametrize("informative", [0, 63, 64, 127, 128, 199])
def test_a_feature_is_found_at_any_bit(informative):
    rows = np.random.default_rng(0).random((600, 200)) < 0.3
    data = dataset(rows, rows[:, informative])
    subsets = [np.ones(200, dtype=bool), np.arange(200) != informative, np.zeros(200, dtype=bool)]
    with_it, without, _ = cross_validate(data, subsets, NUMBA, 0).f1(data.is_error)
    assert with_it > 0.8
    assert without < 0.3


@pytest.mark.parametrize(("features", "checksum"), [(20, 4032360069), (100, 2040995373), (200, 1796965935)])
def test_the_kernel_flags_the_same_tokens_as_in_the_first_release(features, checksum):
    """Published figures must repeat. `RandomState` gives the same numbers in every version of numpy."""
    random = np.random.RandomState(0)
    rows = random.random((700, features)) < random.random(features)
    row = random.zipf(1.2, 3000) % 700
    data = Dataset(rows, row, random.random(3000) < 0.2 + 0.3 * rows[row, -1], np.arange(3000))
    subsets = [np.ones(features, bool), np.arange(features) % 3 > 0]
    flagged = [validate(data, subsets, NUMBA, 1).flagged for validate in (cross_validate, fit_all)]
    assert zlib.crc32(np.array(flagged).tobytes()) == checksum


def test_the_bootstrap_is_uniform_and_of_full_size():
    is_error = np.arange(1000) < 100
    drawn = forest.bootstrap(1000, 500, 7)
    right, wrong = forest.count_drawn(drawn, np.arange(1000) % 4, is_error, 4).transpose(0, 2, 1)
    assert ((right + wrong).sum(axis=1) == 1000).all()
    assert wrong.mean(axis=0) == pytest.approx([25] * 4, abs=1)
    assert wrong.sum(axis=1).var() == pytest.approx(90, rel=0.2)


def test_a_tie_is_not_an_error():
    one_each = np.ones((2, 1, 4), dtype=np.int32)
    arguments = np.zeros((1, 1), np.uint64), np.array([0]), one_each, np.array([True]), np.array([0])
    assert not forest.vote(*arguments, (1.0, 1.0), 0)[0]
    assert forest.vote(*arguments, (1.0, 1.01), 0)[0]


def test_a_seed_fixes_the_result_and_f1_is_scikit_learns():
    random = np.random.default_rng(1)
    data = dataset(random.random((400, 12)) < 0.4, random.random(400) < 0.3)
    first, again, other = (cross_validate(data, [np.ones(12, bool)], NUMBA, seed) for seed in (1, 1, 2))
    assert (first.flagged == again.flagged).all()
    assert (first.flagged != other.flagged).any()
    folds = [first.fold == fold for fold in range(5)]
    theirs = np.mean([f1_score(data.is_error[fold], first.flagged[0, fold]) for fold in folds])
    assert first.f1(data.is_error)[0] == pytest.approx(theirs)


@given(st.integers(0, 1000), st.integers(5, 60), st.integers(5, 60), st.integers(2, 5))
def test_folds_are_those_of_stratified_k_fold(seed, right, wrong, folds):
    labels = np.random.default_rng(seed).permutation([False] * right + [True] * wrong)
    ours = assign_folds(dataset(labels[:, None], labels), ClassifierSettings(folds=folds))
    for fold, (_, test) in enumerate(StratifiedKFold(folds).split(labels, labels)):
        assert np.flatnonzero(ours == fold).tolist() == test.tolist()


def test_folds_by_sentence_keep_sentences_whole_and_share_the_errors():
    labels, sentence = np.random.default_rng(0).random(2000) < 0.2, np.arange(2000) // 10
    folds = assign_folds(dataset(labels[:, None], labels, sentence), ClassifierSettings(fold_by="sentence"))
    assert (folds.reshape(-1, 10).std(axis=1) == 0).all()
    assert np.bincount(folds, labels) == pytest.approx([labels.sum() / 5] * 5, abs=6)


@pytest.mark.parametrize(
    ("errors", "fold_by", "reason"),
    [(0, "token", "too few wrong"), (95, "token", "too few correct"), (30, "sentence", "too few sentences")],
)
def test_too_little_data_has_a_reason(errors, fold_by, reason):
    labels = np.arange(100) < errors
    data = dataset(labels[:, None], labels, np.arange(100) // 40)
    assert reason in why_unlearnable(data, ClassifierSettings(fold_by=fold_by))


@pytest.mark.parametrize("rate", [0.2, 0.7])
def test_dummy_baselines_are_scikit_learns(rate):
    labels = np.arange(100_000) < rate * 100_000
    names = {
        "always": "constant",
        "majority": "most_frequent",
        "stratified": "stratified",
        "uniform": "uniform",
    }
    for name, strategy in names.items():
        dummy = DummyClassifier(strategy=strategy, constant=1, random_state=0).fit(
            labels[:, None], labels * 1
        )
        theirs = f1_score(labels, dummy.predict(labels[:, None]))
        assert dummy_f1(rate)[f"f1_{name}"] == pytest.approx(theirs, abs=0.005)
