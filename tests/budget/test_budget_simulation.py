"""Planted causes are recovered. tests/benchmarks/budget_simulation.py is the long version."""

import numpy as np
import pandas as pd
import pytest

from lingblame.analysis.budget.findings import budget_findings
from support.planted_causes import GAPS, OF_ALL_CAUSES, OF_MORPHOLOGY, Scenario, simulate, simulate_gaps
from support.planted_tables import planted_words, table_diagnosis, with_outcomes


def test_a_cause_is_charged_and_what_merely_goes_with_it_is_not():
    words, log_odds = planted_words(200, seed=0)
    runs = {f"run-{seed}": with_outcomes(words, log_odds, 1.5, seed) for seed in range(40)}
    diagnosis, truth = table_diagnosis(**{name: table for name, (table, _) in runs.items()}), runs["run-0"][1]
    loans, technical = (
        [diagnosis.budgets.of(name).lines[each] for name in runs] for each in ("origin", "field")
    )
    rates = runs["run-0"][0].groupby("field").is_error.mean()
    assert rates["technical"] > rates["everyday"] + 0.1
    assert abs(np.mean([each.points for each in loans]) - truth) < 0.5
    assert abs(np.mean([each.points for each in technical])) < 0.4
    covered = [each.low <= truth <= each.high for each in loans] + [each.low < 0.05 for each in technical]
    assert np.mean(covered) >= 0.9
    topics = pd.Series([each.topic for name in runs for each in budget_findings(diagnosis, name)])
    assert (topics == "origin").sum() == 40
    assert (~topics.isin(["origin", "floor"])).sum() <= 4


@pytest.mark.parametrize("name", ["nothing", "an easy rare value", "the commonest analyses", "rare values"])
def test_morphology_is_found_on_whichever_values_it_is_planted(name):
    lines = simulate("el_gdt", OF_MORPHOLOGY[name], 6, seed=0).query("cause == 'morphology'")
    # The mean of six runs is itself off by about 0.25.
    assert abs(lines.error.mean()) < 0.8
    assert lines.is_finding.mean() == pytest.approx(lines.is_planted.mean(), abs=0.2)


def test_the_commonest_finnish_noun_form():
    lines = simulate("fi_pud", Scenario(values="commonest noun", points=2.9), 3, seed=0)
    assert lines.query("cause == 'morphology'").points.mean() == pytest.approx(2.9, abs=0.6)


@pytest.mark.slow
def test_causes_planted_together():
    lines = pd.concat(
        simulate("el_gdt", scenario, 10, seed).assign(scenario=name)
        for seed, (name, scenario) in enumerate(OF_ALL_CAUSES.items())
    )
    assert lines.groupby(["scenario", "cause"]).error.mean().abs().mean() < 0.3
    assert lines[lines.is_planted].covers.mean() >= 0.85
    assert lines[lines.truth > 3].is_finding.mean() > 0.9
    assert len(lines[lines.is_finding & ~lines.is_planted].groupby(["scenario", "run"])) <= 5


@pytest.mark.parametrize("name", ["uniformly weaker", "arc length"])
def test_a_gap_goes_to_its_cause_or_is_general(name):
    gaps = simulate_gaps("el_gdt", GAPS[name], 6, seed=0)
    planted = gaps[gaps.is_planted]
    assert planted.points.mean() == pytest.approx(planted.truth.mean(), rel=0.3)
    assert gaps.covers.mean() >= 0.85
