"""The slice search on random features, where nothing goes with anything else by accident."""

from dataclasses import replace
from functools import cache

import numpy as np
import pandas as pd
import pytest

from lingblame.analysis.budget.factors import column_factor
from lingblame.analysis.budget.model import Model
from lingblame.analysis.evaluated import EvaluatedCorpus, Output
from lingblame.analysis.slices.differences import differing_slices
from lingblame.analysis.slices.errors import ErrorSlice, error_slices
from lingblame.analysis.slices.findings import slice_findings
from lingblame.analysis.slices.space import SliceSpace
from lingblame.core.corpus import Corpus
from lingblame.core.family import Cause
from lingblame.core.items import Evaluation, Items
from lingblame.core.scale import IDENTITY, LOGIT
from lingblame.features.table import FeatureTable
from lingblame.support.arrays import strings
from lingblame.support.tables import frame_of
from lingblame.tasks.registry import task_named
from support.labelled import has

SIZE = 6000
VALUES = {"LEN": 2, "U:POS": 2, "U:Case": 4, "U:Number": 2, "U:Tense": 3}
LABEL = strings(["obj", "nsubj", "obl"])[np.random.default_rng(1).integers(3, size=SIZE)]


@cache
def words():
    """Random features on 2,000 words, one of which makes up 5% of the text and most of U:Odd=Yes."""
    random = np.random.default_rng(0)
    types = [[f"{name}={random.integers(size)}" for name, size in VALUES.items()] for _ in range(2000)]
    for each in types[:30]:
        each.append("U:Odd=Yes")
    for each in types[30:230]:
        each.append("U:Typo=Yes")
    word_type = np.where(random.random(SIZE) < 0.05, 0, random.integers(2000, size=SIZE))
    gold = Corpus.of_words("toy", np.char.mod("W%d", word_type).reshape(-1, 10).tolist(), np.arange(SIZE))
    return gold, FeatureTable.of_types(types, word_type, "toy")


@cache
def toy(with_labels=False):
    gold, features = words()
    outputs = {"a": Output(gold, with_answers(output(0)) if with_labels else output(0))}
    return SliceSpace.of(EvaluatedCorpus("toy", task_named("table"), gold, features, outputs, 10)), features


def output(probability, seed=0, labelled=True):
    labelled = np.ones(SIZE, dtype=bool) & labelled
    return Evaluation(
        Items.of(np.where(labelled, np.random.default_rng(seed).random(SIZE) < probability, np.nan))
    )


def with_answers(errors):
    return replace(errors, label=LABEL, predicted={"label": np.where(errors.items.wrong, "dep", LABEL)})


def model_of(space, errors, *factors):
    return Model.of(factors, errors.items, space.scale, space.clusters)


def slices_of(space, errors, *factors):
    return frame_of(ErrorSlice, list(error_slices(space, errors, model_of(space, errors, *factors)).values()))


def findings_of(space, errors):
    return pd.DataFrame(
        slice_findings(space, "a", errors, error_slices(space, errors, model_of(space, errors)))
    )


def test_a_conjunction_is_reported_alone_with_its_figures():
    space, features = toy()
    inside = has(features, "U:Case=1", "U:Number=0")
    errors = output(np.where(inside, 0.7, 0.2), labelled=np.arange(SIZE) % 7 > 0)
    (found,) = slices_of(space, errors).itertuples()
    wrong = errors.items.wrong[inside & errors.items.labelled]
    assert found.slice == "U:Case=1 & U:Number=0"
    assert (found.tokens, found.errors) == (len(wrong), wrong.sum())
    assert found.low < wrong.mean() == found.error_rate < found.high
    assert found.lift == pytest.approx(wrong.mean() / errors.items.wrong[errors.items.labelled].mean())
    assert found.error_share == wrong.sum() / errors.items.wrong.sum()
    assert found.is_finding
    assert found.cost_low < 100 * 0.5 * len(wrong) / errors.items.labelled.sum() < found.cost_high
    assert found.expected_error_rate == pytest.approx(0.2, abs=0.02)


@pytest.mark.parametrize("link", [LOGIT, IDENTITY])
def test_a_slice_costs_what_it_would_as_a_hypothesis(link):
    space, features = toy()
    inside, random = has(features, "U:Case=1"), np.random.default_rng(0)
    mean = 0.15 + 0.15 * inside + 0.2 * random.random(2000)[features.word_type]
    errors = output(mean) if link.is_binary else Evaluation(Items.of(random.exponential(mean)))
    model = model_of(replace(space, scale=replace(space.scale, link=link)), errors)
    (quick,), refitted = model.costs_of([np.flatnonzero(inside)]), model.cost_of(inside)
    assert quick.points == pytest.approx(refitted.points, rel=0.05)
    assert quick.standard_error == pytest.approx(refitted.standard_error, rel=0.15)


def test_two_causes_are_reported_with_the_slice_in_which_they_add_up():
    space, features = toy()
    probability = 0.1 + 0.4 * has(features, "U:Case=1") + 0.2 * has(features, "U:Tense=2")
    found = slices_of(space, output(probability))["slice"].tolist()
    assert found == ["U:Case=1", "U:Tense=2", "U:Case=1 & U:Tense=2"]


@pytest.mark.parametrize("is_control", [True, False])
def test_a_slice_is_not_adjusted_for_what_reproduces_it_and_is_no_finding_if_that_is_a_line(is_control):
    space, features = toy()
    inside = has(features, "U:POS=1")
    errors = output(0.2 + 0.3 * inside)
    same = column_factor(
        "pos", "POS", inside, Cause("pos", "POS"), errors.items.labelled, is_control=is_control
    )
    (found,) = slices_of(space, errors, same).itertuples()
    assert found.slice == "U:POS=1"
    rise = errors.items.wrong[inside].mean() - errors.items.wrong[~inside].mean()
    assert found.cost == pytest.approx(100 * rise * inside.mean(), abs=0.3)
    assert found.is_finding == is_control


def test_a_slice_that_another_cause_explains_is_listed_and_is_no_finding():
    space, features = toy()
    is_long = np.random.default_rng(5).random(SIZE) < np.where(has(features, "U:Case=1"), 0.7, 0.1)
    errors = output(0.1 + 0.5 * is_long + 0.2 * has(features, "U:Tense=2"))
    length = column_factor("long", "length", is_long, Cause("long", "long arcs"), errors.items.labelled)
    plain, adjusted = (slices_of(space, errors, *each).set_index("slice") for each in ((), (length,)))
    assert plain.is_finding["U:Case=1"]
    assert adjusted.index[adjusted.is_finding].tolist() == ["U:Tense=2"]
    assert adjusted.cost_low["U:Case=1"] < 0 < adjusted.cost_high["U:Case=1"]


def test_findings_are_ranked_by_cost_and_not_by_rate():
    space, features = toy()
    small, large = has(features, "U:Case=1", "U:Tense=0", "U:Number=0"), has(features, "U:Number=1")
    found = findings_of(space, output(0.1 + 0.8 * small + 0.15 * large))
    assert found.topic.tolist() == ["U:Number=1", "U:Case=1 & U:Number=0 & U:Tense=0"]
    assert found.cost.is_monotonic_decreasing


def test_an_annotators_flag_is_no_finding():
    space, features = toy()
    (found,) = slices_of(space, output(0.2 + 0.5 * has(features, "U:Typo=Yes"))).itertuples()
    assert found.description == "words with the annotators’ flag Typo=Yes"
    assert not found.is_finding


def test_forced_errors_belong_to_no_slice():
    space, features = toy()
    is_forced = has(features, "U:Case=1") & (np.arange(SIZE) % 2 == 0)
    errors = output(np.where(is_forced, 1, 0.2))
    assert slices_of(space, errors)["slice"].tolist() == ["U:Case=1"]
    items = replace(errors.items, forced_by=strings(["", "tokenisation"])[is_forced * 1])
    assert slices_of(space, replace(errors, items=items)).empty
    assert differing_slices(space, [replace(errors, items=items)], [output(0.2, 1)]).empty


def test_a_case_that_is_hard_in_one_relation_and_easy_in_another_is_told_apart():
    space, features = toy(with_labels=True)
    is_marked = has(features, "U:Case=1")
    errors = with_answers(output(0.35 + 0.25 * is_marked * (1 * (LABEL == "obj") - (LABEL == "nsubj"))))
    found = findings_of(space, errors).set_index("topic").text
    rates = (100 * errors.items.wrong[(LABEL == "obj") & each].mean() for each in (is_marked, ~is_marked))
    expected = "are {:.1f}% wrong, against {:.1f}% for other words with the gold label “obj”.".format(*rates)
    assert expected in found["U:Case=1 & LABEL=obj"]
    assert found["U:Case=1 & LABEL=obj"].endswith("all are labelled “dep”.")


def test_one_hard_word_makes_no_slice():
    space, features = toy()
    errors = output(np.where(features.word_type == 0, 0.9, 0.2))
    assert slices_of(space, errors).empty


@pytest.mark.parametrize(("probability", "labelled"), [(0, True), (1, True), (0.5, False)])
def test_no_slices_without_a_contrast(probability, labelled):
    space, errors = toy()[0], output(probability, labelled=labelled)
    assert slices_of(space, errors).empty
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
