"""Planted causes are recovered. tests/benchmarks/budget_simulation.py is the long version."""

import numpy as np
import pandas as pd
import pytest

from lingblame.analysis.budget.findings import budget_findings
from support.planted_causes import SCENARIOS, simulate, simulate_gaps
from support.planted_tables import planted_words, table_diagnosis, with_outcomes


def test_a_cause_is_charged_and_what_merely_goes_with_it_is_not():
    words, log_odds = planted_words(200, seed=0)
    runs = {f"run-{seed}": with_outcomes(words, log_odds, 1.5, seed) for seed in range(40)}
    diagnosis, truth = table_diagnosis(**{name: table for name, (table, _) in runs.items()}), runs["run-0"][1]
    loans, technical = (
        [diagnosis.budgets.of(name).cost(each) for name in runs] for each in ("origin", "field")
    )
    rates = runs["run-0"][0].groupby("field").is_error.mean()
    assert rates["technical"] > rates["everyday"] + 0.1
    assert abs(np.mean([each.points for each in loans]) - truth) < 0.5
    assert abs(np.mean([each.points for each in technical])) < 0.4
    covered = [each.low <= truth <= each.high for each in loans] + [
        each.low <= 0 <= each.high for each in technical
    ]
    assert np.mean(covered) >= 0.9
    topics = pd.Series([each.topic for name in runs for each in budget_findings(diagnosis, name)])
    assert (topics == "origin").sum() == 40
    assert (~topics.isin(["origin", "floor"])).sum() <= 4


@pytest.mark.slow
def test_causes_planted_on_real_words():
    lines = pd.concat(
        simulate("hu_szeged", SCENARIOS[name], 20, seed).assign(scenario=name)
        for seed, name in enumerate(["none", "tags and arc", "all five"])
    )
    # The mean of 20 runs is itself off by about 0.15.
    assert lines.groupby(["scenario", "cause"]).error.mean().abs().mean() < 0.3
    assert 0.9 <= lines.covers.mean() <= 0.98
    assert lines[lines.truth > 3].is_finding.mean() > 0.9
    assert len(lines[lines.is_finding & ~lines.is_planted].groupby(["scenario", "run"])) <= 7


def test_gaps_between_systems_with_different_causes():
    gaps = simulate_gaps("hu_szeged", [SCENARIOS["all five"], SCENARIOS["tags and arc"]], 10, seed=0)
    assert gaps.truth.max() > 3
    assert gaps.covers.mean() >= 0.9
