"""The classifier through `analyze`: only on request, with its nulls, and what it concludes."""

import json
from dataclasses import replace

import numpy as np
import pandas as pd
import pytest

import lingblame
from lingblame import LingblameError
from lingblame.core.scale import IDENTITY
from lingblame.papers.bollmann2021.classifier import prediction_findings
from lingblame.papers.bollmann2021.measures import Gain
from lingblame.tasks import udp
from support.workspace import EXAMPLES

GOLD, A, B = (EXAMPLES / "udp" / f"{name}.conllu" for name in ("gold", "system-a", "system-b"))


@pytest.fixture(scope="module")
def plain(tmp_path_factory):
    out = tmp_path_factory.mktemp("plain")
    return lingblame.analyze(GOLD, {"a": A}, out)


def test_without_the_option_nothing_rests_on_the_classifier(plain):
    assert not {"morphology_gain", "importance"} & set(plain.names)
    assert "prediction" not in set(plain.findings.kind)
    figures = json.loads((plain.path.parent / "metrics.json").read_text())["gold"]["a"]
    assert figures["error_rate"] == pytest.approx(plain.error_rates.error_rate.item(), abs=1e-4)
    assert "f1_full" not in figures


@pytest.mark.parametrize(
    "ask",
    [
        lambda results: results["morphology_gain"],
        lambda results: results.sql("SELECT category FROM importance"),
        lambda results: results.plot("importance"),
    ],
)
def test_asking_for_its_tables_or_charts_names_the_option(plain, ask):
    with pytest.raises(LingblameError, match=r"--classifier.*classifier=True"):
        ask(plain)


def test_gains_and_floors_stand_beside_the_papers_figures():
    results = lingblame.analyze(GOLD, {"b": B, "perfect": GOLD}, classifier=True)
    gain, perfect = (results.morphology_gain.set_index("system").loc[name] for name in ("b", "perfect"))
    assert gain.corrected_gain == pytest.approx(gain.f1_full - gain.f1_null)
    assert gain.corrected_gain > 0.2
    assert gain.gain_beyond_pos > 0.1
    assert np.isnan([gain.p_value, perfect.corrected_gain]).all()
    assert [gain.error_rate, perfect.error_rate] == pytest.approx(results.error_rates.error_rate.tolist())
    assert results.sql("FROM intervals WHERE statistic = 'delta_f1'").value.item() == gain.delta_f1
    case = results.sql("FROM importance WHERE system = 'b' AND category = 'U:Case'").iloc[0]
    assert case.floor < case.importance_low < case.importance < case.importance_high
    assert pd.isna(case.held_out)


def test_thorough_runs_it_with_p_values_and_held_out_importance():
    found = lingblame.analyze(GOLD, B, thorough=True)
    assert found.morphology_gain[["p_value", "p_value_beyond_pos"]].values.tolist() == [[0.01, 0.01]]
    best = found.sql("FROM importance ORDER BY held_out DESC").iloc[0]
    assert best.category == "U:Case"
    assert best.held_out_low > 0


def test_a_continuous_loss_gets_a_reason_and_no_section(monkeypatch, tmp_path):
    monkeypatch.setattr(udp, "TASK", replace(udp.TASK, scale=replace(udp.TASK.scale, link=IDENTITY)))
    results = lingblame.analyze(GOLD, A, tmp_path, classifier=True)
    assert "continuous" in results.morphology_gain.reason.item()
    assert results.morphology_gain.f1_full.isna().all()
    assert results.importance.empty
    assert "Predicting errors" not in (tmp_path / "index.html").read_text()


def findings_of(error_rate, f1, gain):
    categories = pd.DataFrame(
        [(0.05, 0.045, 0.055, 0.048), (0.04, 0.035, 0.045, 0.01)],
        index=["U:POS", "U:Case"],
        columns=["importance", "importance_low", "importance_high", "floor"],
    )
    against_null = Gain(f1 - gain, 0.004, gain, 3, np.nan)
    return prediction_findings(error_rate, f1, against_null, against_null, categories)


def test_a_forest_that_is_worse_than_guessing_gets_a_warning_and_no_other_finding():
    (finding,) = findings_of(0.4, 0.49, 0.05)
    assert finding.kind == "warning"
    assert 'worse than always guessing "error"' in finding.text
    assert "0.490, against 0.571" in finding.text


def test_only_what_clears_its_null_is_a_finding():
    assert [each.topic for each in findings_of(0.2, 0.49, 0.05)] == ["gain", "U:Case"]
    assert [each.topic for each in findings_of(0.2, 0.49, 0.015)] == ["U:Case"]
