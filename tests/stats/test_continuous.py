"""A task with a continuous loss, added by one file and one line of the registry, gets every analysis."""

import io
import json

import numpy as np
import pytest

import lingblame
from lingblame.analysis.diagnose import diagnose
from lingblame.api.check import check
from lingblame.tasks.registry import TASKS
from support.simulations import continuous
from support.simulations.continuous import by_context, by_form, drawn, gold_text, has_case

UNIT = "seconds per word"


@pytest.fixture(scope="module")
def times():
    """One reader takes three times as long over datives."""
    random = np.random.default_rng(0)
    mean = by_form(random) * by_context(random)
    return {"slow": drawn(mean * (1 + 2 * has_case("Dat")), random), "steady": drawn(mean, random)}


@pytest.fixture(scope="module")
def analyze(tmp_path_factory):
    def run(systems, **more):
        outputs = {name: io.StringIO(" ".join(map(str, each))) for name, each in systems.items()}
        folder = tmp_path_factory.mktemp("reading")
        return lingblame.analyze(io.StringIO(gold_text()), outputs, folder, task="reading", **more)

    with pytest.MonkeyPatch.context() as patch:
        patch.setitem(TASKS, "reading", "support.reading_task")
        yield run


@pytest.fixture(scope="module")
def results(analyze, times):
    return analyze(times, hypotheses={"datives": "\"case\" = 'Dat'"})


def test_the_budget_and_the_losses_add_up_to_the_mean_loss(results, times):
    mean, extra = times["slow"].mean(), np.mean(times["slow"] * has_case("Dat")) * 2 / 3
    budget = results.sql("FROM budget WHERE system = 'slow'").set_index("cause")
    assert budget.points.sum() == pytest.approx(mean)
    assert 0 < budget.low["morphology"] < extra < budget.high["morphology"]
    assert results.sql("FROM losses WHERE system = 'slow'").points.sum() == pytest.approx(mean)
    gap = results.sql("FROM budget_gaps WHERE system = 'slow'").points.sum()
    assert gap == pytest.approx(mean - times["steady"].mean())


def test_slices_hypotheses_breakdowns_and_intervals_hold_mean_losses(results, times):
    slow, is_dative = times["slow"], has_case("Dat")
    for query, mean in {
        "slices WHERE is_finding AND slice = 'U:Case=Dat'": slow[is_dative].mean(),
        "breakdowns WHERE dimension = 'all'": slow.mean(),
        "(SELECT *, value AS error_rate FROM intervals) WHERE statistic = 'error_rate'": slow.mean(),
    }.items():
        (row,) = results.sql(f"FROM {query} AND system = 'slow'").itertuples()
        assert row.low < row.error_rate == pytest.approx(mean)
        assert mean < row.high < 1.5 * mean
    cost = results.sql("FROM slices WHERE system = 'slow' AND slice = 'U:Case=Dat'").cost.item()
    tested = results.hypotheses.set_index("system")
    assert tested.points["slow"] == pytest.approx(cost, rel=0.02)
    assert tested.low["steady"] < 0 < tested.high["steady"]
    assert results.differing_slices.slice.tolist() == ["U:Case=Dat"]
    assert results.test("loss > 5").reason.str.contains("circular").all()


def test_nothing_is_called_right_or_wrong(results):
    assert results.confusions.empty
    assert results.hard_tokens.empty
    assert set(results.ranking.metric) == {"time"}
    findings = results.findings
    assert {"budget", "gap", "slice", "hypothesis", "comparison"} <= set(findings.kind)
    assert findings.text[findings.kind != "comparison"].str.contains(UNIT).all()
    assert not findings.text.str.replace("95% CI", "").str.contains("wrong|%|points|error").any()


def test_the_report_speaks_in_the_unit(results):
    pages = [page.read_text() for page in results.path.parent.rglob("*.html")]
    assert all(UNIT in page for page in pages)
    assert any("Case=Dat average" in page for page in pages)
    assert not any("% wrong" in page for page in pages)


def test_the_gate_speaks_in_the_unit(analyze, times):
    new, old = (analyze({"reader": times[name]}, report=False).path for name in ("slow", "steady"))
    verdict, is_dative = check(new, str(old), 0), has_case("Dat")
    before, after = (times[name][is_dative].mean() for name in ("steady", "slow"))
    assert f"Case=Dat ({is_dative.sum()} words): from {before:.3g} to {after:.3g} {UNIT}" in "".join(
        verdict.lines
    )
    assert "              line " in "".join(verdict.lines)
    assert check(old, str(new), 0).regressions == 0 < verdict.regressions
    assert check(new, str(old), 20).regressions == 0


def test_costs_of_a_skewed_loss_are_unbiased_and_covered():
    costs = continuous.costs(30, planted=True)
    bias = costs.groupby([costs.truth > 0, "kind", "name"]).error.mean().abs()
    # No line is negative, so a harmless one averages 0.4 of its standard error.
    assert bias[True].max() < 0.15
    assert bias[False].max() < 0.3
    assert costs.groupby("kind").covers.mean().min() >= 0.9
    assert costs[costs.truth > 0].is_finding.mean() > 0.8
    assert costs[costs.truth == 0].is_finding.mean() <= 0.05


def test_means_of_a_skewed_loss_are_covered():
    assert continuous.mean_coverage(100).between(0.88, 0.98).all()


def test_a_skewed_loss_gives_few_false_discoveries_and_false_alarms():
    assert continuous.discoveries(30).max() <= 0.1


def test_results_follow_the_unit_and_ignore_the_origin_of_the_loss(times):
    def figures(unit, origin):
        tables = diagnose(continuous.analysis_of({"slow": unit * (times["slow"] - origin)}))
        lines, slices = tables["budget"].query("kind == 'estimated'"), tables["slices"]
        return np.append(lines[["points", "low"]], slices[["cost", "cost_low"]]) / unit

    plain = figures(1, 0)
    for unit, origin in ((1e-3, 0), (1e4, 0), (1, 50)):
        assert figures(unit, origin) == pytest.approx(plain, abs=1e-3)


def test_causes_that_multiply_leave_no_negative_floor():
    words = continuous.words()
    is_long = np.diff(words.starts)[words.sentence] > 15
    loss = drawn(0.01 + 10 * (is_long & ~has_case("Nom")), np.random.default_rng(0))
    budget = continuous.analysis_of({"only": loss}).budgets.of("only")
    assert budget.total == pytest.approx(loss.mean())
    assert min(line.points for line in budget.lines.values()) > -1e-9
    assert min(budget.lines[cause].points for cause in ("morphology", "sentence_length")) > budget.total / 5


def test_a_constant_loss_has_no_causes_and_no_slices(times):
    tables = diagnose(continuous.analysis_of({"flat": np.full(len(times["slow"]), 2.5)}))
    assert tables["budget"].set_index("cause").points.to_dict() == {"floor": 2.5}
    assert tables["slices"].empty


def test_a_tiny_loss_keeps_its_digits_in_the_metrics(analyze, times):
    results = analyze({"quick": times["steady"] / 10_000})
    (figures,) = json.loads((results.path.parent / "metrics.json").read_text())["gold"].values()
    assert figures["time"] == pytest.approx(times["steady"].mean() / 10_000, rel=1e-3)
    assert sum(figures["budget"].values()) == pytest.approx(figures["time"], rel=1e-2)


def test_an_infinite_loss_is_refused_by_its_word(analyze, times):
    with pytest.raises(lingblame.LingblameError, match=r"the loss of .*, line \d+\) is infinite"):
        analyze({"stuck": np.append(times["steady"][:-1], np.inf)}, report=False)
