"""Small versions of tests/benchmarks/simulations.py. The bounds allow for their few runs."""

import numpy as np
import pytest

from lingblame.core.scale import IDENTITY
from support.simulations import gate, intervals, slices
from support.simulations.errors import HUNGARIAN, PLANTED, POOR, RICH


@pytest.mark.parametrize("treebank", [RICH, POOR])
def test_the_planted_conjunction_is_the_top_slice(treebank):
    assert slices.top_slices(treebank, "conjunction", 10).count(set(PLANTED[treebank])) >= 9


@pytest.mark.parametrize("cause", ["nothing", "sentence", "word", "word, mostly wrong", "word, seldom wrong"])
def test_random_errors_give_no_slices(cause):
    assert np.mean([bool(top) for top in slices.top_slices(RICH, cause, 20)]) <= 0.1
    assert slices.false_differences(POOR, cause, 10) <= 0.1


@pytest.mark.slow
def test_long_arcs_are_not_taken_for_morphology():
    turkish, hungarian = (slices.false_findings(each, "arc length", 10) for each in (RICH, HUNGARIAN))
    assert hungarian.listed >= 0.7, "without the adjustment they would be"
    assert max(turkish.morphological, hungarian.morphological) <= 0.1


@pytest.mark.slow
def test_a_hard_feature_is_not_blamed_on_a_part_of_it():
    assert slices.false_parts(RICH, "arc length", 15) <= 0.2


@pytest.mark.slow
def test_a_small_planted_slice_is_a_finding():
    assert slices.power(HUNGARIAN, "arc length", 40).found >= 0.6


def test_the_gate_passes_noise_and_catches_a_slice_while_the_total_stays_level():
    assert gate.false_alarms(HUNGARIAN, gate.NOISES[0], 20)["fails or warns"] <= 0.1
    assert gate.catches(HUNGARIAN, gate.NOISES[0], 10)["fails or warns"] >= 0.8


@pytest.mark.slow
def test_intervals_cover_the_truth_where_errors_cluster_by_document():
    covered = intervals.planted_coverage("el_gdt", 200)
    assert 0.91 <= covered.LAS <= 0.99
    assert covered["by sentence"] < 0.88


def test_intervals_cover_the_truth():
    assert intervals.coverage(RICH, 100, 200).between(0.9, 0.99).all()


def test_the_paired_test_keeps_its_level():
    assert 0.02 <= intervals.false_rejections(POOR, 200) <= 0.09


def test_luck_in_training_is_not_taken_for_a_gain():
    found = intervals.equal_encodings(seeds=5, seed_sd=2, runs=60)
    assert found.covered >= 0.87
    assert found.recommended <= 0.07


def test_intervals_cover_the_truth_from_three_unequal_documents():
    covered = intervals.coverage_by_document(*intervals.continuous_documents(), 3, 200, IDENTITY)
    assert min(covered.score, covered.difference) >= 0.91 > 0.7 > covered["by sentence"]
