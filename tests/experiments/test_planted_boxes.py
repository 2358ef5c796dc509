"""Each experiment finds a planted mechanism, and nothing where errors only correlate with its property."""

import pytest

from support.planted_boxes import simulate


def test_in_one_large_text_the_gain_is_the_planted_one_or_none():
    found = simulate(1, sentences=1500)
    assert len(found) == 22
    assert ((found.points - found.truth).abs() < 0.75 * (found.high - found.low)).all()
    assert found.is_found[found.suffers].all()
    assert (found.points[~found.suffers].abs() < 0.5 * found.truth[found.suffers].to_numpy()).all()


@pytest.mark.slow
def test_the_intervals_cover_and_the_gains_are_unbiased():
    found = simulate(24)
    measured = found[~found.experiment.str.contains("forecast")]
    assert 0.92 <= measured.covers.mean() <= 0.98
    assert measured.is_found[~measured.suffers].mean() < 0.05
    miss = (found.points - found.truth).groupby([found.experiment, found.suffers])
    assert (miss.mean().abs() < 3.5 * miss.sem()).all()
