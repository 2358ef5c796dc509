"""Each experiment finds a planted mechanism, and nothing where errors only correlate with its property."""

from support.planted_boxes import simulate


def test_in_one_large_text_the_gain_is_the_planted_one_or_none():
    found = simulate(1, sentences=1500)
    assert len(found) == 22
    assert ((found.points - found.truth).abs() < 0.75 * (found.high - found.low)).all()
    assert found.is_found[found.suffers].all()
    assert (found.points[~found.suffers].abs() < 0.5 * found.truth[found.suffers].to_numpy()).all()
