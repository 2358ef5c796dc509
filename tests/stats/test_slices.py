from functools import cache

import numpy as np
import pytest

from lingblame.features.table import FeatureTable
from lingblame.formats.corpus import Corpus
from lingblame.analysis.slices.describe import SliceSpace, differing_slices, error_slices, word_slices
from lingblame.tasks.evaluation import Evaluation
from support.labelled import has

SIZE = 6000
VALUES = {"LEN": 2, "U:POS": 2, "U:Case": 4, "U:Number": 2, "U:Tense": 3}


@cache
def toy():
    """Random features on 2,000 words, one of which makes up 5% of the text and most of U:Odd=Yes."""
    random = np.random.default_rng(0)
    types = [[f"{name}={random.integers(size)}" for name, size in VALUES.items()] for _ in range(2000)]
    for each in types[:30]:
        each.append("U:Odd=Yes")
    word_type = np.where(random.random(SIZE) < 0.05, 0, random.integers(2000, size=SIZE))
    gold = Corpus.of_words("toy", np.char.mod("W%d", word_type).reshape(-1, 10).tolist(), np.arange(SIZE))
    features = FeatureTable.of_types(types, word_type, "toy")
    return SliceSpace.of(gold, features), features


def output(probability, seed=0, labelled=True):
    labelled = np.ones(SIZE, dtype=bool) & labelled
    return Evaluation(labelled, labelled & (np.random.default_rng(seed).random(SIZE) < probability))


def test_a_conjunction_is_reported_alone_with_its_figures():
    space, features = toy()
    inside = has(features, "U:Case=1", "U:Number=0")
    errors = output(np.where(inside, 0.7, 0.2), labelled=np.arange(SIZE) % 7 > 0)
    (found,) = error_slices(space, errors).itertuples()
    wrong = errors.wrong[inside & errors.labelled]
    assert found.slice == "U:Case=1 & U:Number=0"
    assert (found.tokens, found.errors) == (len(wrong), wrong.sum())
    assert found.low < wrong.mean() == found.error_rate < found.high
    assert found.lift == pytest.approx(wrong.mean() / errors.wrong[errors.labelled].mean())
    assert found.error_share == wrong.sum() / errors.wrong.sum()
    assert found.excess == pytest.approx(0.5, abs=0.05)


def test_two_causes_are_reported_with_the_slice_in_which_they_add_up():
    space, features = toy()
    probability = 0.1 + 0.4 * has(features, "U:Case=1") + 0.2 * has(features, "U:Tense=2")
    found = error_slices(space, output(probability))["slice"].tolist()
    assert found == ["U:Case=1", "U:Case=1 & U:Tense=2", "U:Tense=2"]


def test_a_part_of_speech_has_no_peers_to_exceed():
    space, features = toy()
    (found,) = error_slices(space, output(0.2 + 0.3 * has(features, "U:POS=1"))).itertuples()
    assert found.slice == "U:POS=1"
    assert np.isnan([found.excess, found.excess_p_value]).all()


def test_one_hard_word_is_named_and_makes_no_slice():
    space, features = toy()
    errors = output(np.where(features.word_type == 0, 0.9, 0.2))
    assert error_slices(space, errors).empty
    found = word_slices(space, errors).set_index("slice")
    assert set(found.word) == {"w0"}
    assert found.word_error_rate["U:Odd=Yes"] > 0.8 > 0.35 > found.error_rate_without_word["U:Odd=Yes"]


@pytest.mark.parametrize(("probability", "labelled"), [(0, True), (1, True), (0.5, False)])
def test_no_slices_without_a_contrast(probability, labelled):
    space, errors = toy()[0], output(probability, labelled=labelled)
    assert error_slices(space, errors).empty
    assert word_slices(space, errors).empty
    assert differing_slices(space, [errors], [errors]).empty


def test_differences_are_found_in_both_directions():
    space, features = toy()
    one, other = (output(0.2 + 0.4 * has(features, f"U:Case={case}"), case) for case in (1, 2))
    found = differing_slices(space, [one], [other]).set_index("slice").difference
    assert found.to_dict() == pytest.approx({"U:Case=1": 0.4, "U:Case=2": -0.4}, abs=0.05)


def test_a_slice_on_which_both_are_equal_is_no_difference():
    space, features = toy()
    one, other = output(np.where(has(features, "U:Number=0"), 0.2, 0.5)), output(0.2, 1)
    assert differing_slices(space, [one], [other])["slice"].tolist() == ["U:Number=1"]


def test_a_weakness_of_one_seed_is_no_difference():
    space, features = toy()
    weak = 0.2 + 0.6 * has(features, "U:Case=1")
    baseline = [output(0.2, seed) for seed in range(3)]
    assert differing_slices(space, [output(weak, 3), output(0.2, 4), output(0.2, 5)], baseline).empty
    always = differing_slices(space, [output(weak, seed) for seed in range(3, 6)], baseline)
    assert always["slice"].tolist() == ["U:Case=1"]
