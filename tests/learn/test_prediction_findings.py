import numpy as np
import pandas as pd

from lingblame.papers.bollmann2021.findings import prediction_findings
from lingblame.papers.bollmann2021.gains import Gain
from lingblame.support.tables import frame_of

IMPORTANCE = pd.DataFrame(
    [(0.05, 0.045, 0.055, 0.048), (0.04, 0.035, 0.045, 0.01), (0.09, 0.085, 0.095, 0.0)],
    index=["U:POS", "U:Case", "U:POS=VERB"],
    columns=["value", "low", "high", "floor"],
)


def findings_of(error_rate, f1, gain):
    rows = [
        Gain("classifier", "f1", control, f1, 0.3, f1 - gain, 0.004, gain, 3, np.nan)
        for control in ("len_freq", "pos_len_freq")
    ]
    return prediction_findings(error_rate, frame_of(Gain, rows), IMPORTANCE)


def test_a_forest_that_is_worse_than_guessing_gets_a_warning_and_no_other_finding():
    (finding,) = findings_of(0.4, 0.49, 0.05)
    assert finding.kind == "warning"
    assert 'worse than always guessing "error"' in finding.text
    assert "0.490, against 0.571" in finding.text


def test_only_what_clears_its_null_is_a_finding():
    assert [each.topic for each in findings_of(0.2, 0.49, 0.05)] == ["gain", "U:Case"]
    assert [each.topic for each in findings_of(0.2, 0.49, 0.015)] == ["U:Case"]
