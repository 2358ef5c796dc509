"""The budget's regression and its intervals, against plain dense versions."""

from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from scipy.sparse import csr_array
from scipy.special import expit
from scipy.stats import ttest_1samp
from sklearn.linear_model import LogisticRegression

from lingblame.core.estimate import Estimate, mean_over_seeds
from lingblame.core.scale import IDENTITY
from lingblame.stats.regression import PRIOR_SD, Hessian, Problem, fit


def drawn(seed, words=1500, groups=400, spread=0.7):
    random = np.random.default_rng(seed)
    design = np.column_stack([np.ones(words), random.random((words, 6)) < 0.3])
    group = (groups * random.random(words) ** 2).astype(np.int64)
    log_odds = design @ random.normal(0, 0.6, 7) + random.normal(0, spread, groups)[group]
    outcome = (random.random(words) < expit(log_odds)).astype(np.float64)
    return Problem(csr_array(design), group, groups, outcome)


def dense(problem):
    return np.column_stack([problem.design.toarray(), np.eye(problem.groups)[problem.group]])


@pytest.mark.parametrize("seed", range(3))
def test_the_fit_is_scikit_learns_under_the_same_priors(seed):
    problem = drawn(seed)
    fitted = fit(problem)
    scaled = dense(problem)[:, 1:] * np.repeat([PRIOR_SD, fitted.variance**0.5], [6, problem.groups])
    theirs = LogisticRegression(tol=1e-8, max_iter=1000).fit(csr_array(scaled), problem.outcome)
    assert fitted.predictor(problem) == pytest.approx(theirs.decision_function(scaled), abs=5e-3)


@pytest.mark.parametrize("seed", range(3))
def test_the_hessian_solves_like_the_whole_matrix(seed):
    problem, random = drawn(seed), np.random.default_rng(seed)
    probability, whole = random.random(1500), dense(problem)
    probability[:100] = 1
    prior = np.diag([*problem.precision, *[1 / 0.4] * problem.groups])
    hessian = whole.T @ (whole * (probability * (1 - probability))[:, np.newaxis]) + prior
    sides = random.normal(size=(len(hessian), 2))
    coefficients, intercepts = Hessian(problem, probability * (1 - probability), 0.4).solve(
        sides[:7], sides[7:]
    )
    expected = np.linalg.solve(hessian, sides)
    assert np.vstack([coefficients, intercepts]) == pytest.approx(expected)


@pytest.mark.parametrize("spread", [0, 0.7])
def test_the_variance_of_the_intercepts_is_estimated(spread):
    assert fit(drawn(1, 20_000, 600, spread)).variance ** 0.5 == pytest.approx(max(spread, 0.1), abs=0.1)


@pytest.mark.parametrize("unit", [1e-3, 1e3])
def test_the_identity_link_gives_generalised_least_squares_in_any_unit(unit):
    problem, random = drawn(0, 4000, 500), np.random.default_rng(1)
    design, intercepts = problem.design.toarray(), random.normal(0, 0.8, 500)
    loss = design @ np.arange(7) / 3 + intercepts[problem.group] + random.normal(0, 1.5, 4000)
    problem = replace(problem, loss=unit * loss, link=IDENTITY)
    fitted, scale = fit(problem), problem.unit / unit
    assert scale * np.sqrt([fitted.variance, fitted.dispersion]) == pytest.approx(
        [intercepts.std(), 1.5], rel=0.08
    )
    sizes, ratio = np.bincount(problem.group)[problem.group], fitted.variance / fitted.dispersion
    # Fuller and Battese's (1973) transformation makes the errors independent.
    share = (1 - (1 + sizes * ratio) ** -0.5)[:, np.newaxis]
    table = pd.DataFrame(np.column_stack([design, loss]))
    independent = (table - share * table.groupby(problem.group).transform("mean")).to_numpy()
    expected = np.linalg.lstsq(independent[:, :-1], independent[:, -1], rcond=None)[0]
    assert scale * fitted.coefficients == pytest.approx(expected, abs=0.005)


def test_a_level_that_is_always_wrong_gets_a_finite_coefficient():
    problem = drawn(0)
    outcome = np.maximum(problem.outcome, problem.design.toarray()[:, 1])
    assert 4 < fit(Problem(problem.design, problem.group, problem.groups, outcome)).coefficients[1] < 10


def test_an_estimate_has_students_interval_and_p_value():
    sample = np.random.default_rng(0).normal(0.3, 1, 25)
    estimate = Estimate(sample.mean(), (sample - sample.mean()) / (25 * 24) ** 0.5, 24)
    test = ttest_1samp(sample, 0)
    assert (estimate.low, estimate.high) == pytest.approx(test.confidence_interval())
    assert estimate.p_value == pytest.approx(test.pvalue)
    assert (-estimate).high == pytest.approx(-estimate.low)


def test_the_interval_of_a_count_stays_in_its_range():
    low, high = (Estimate(points, np.array([10.0]), 20, ceiling=100) for points in (5, 95))
    assert 0 < low.low < 5 < low.high < 100
    assert high.high == pytest.approx(100 - low.low)
    insertions = Estimate(90, np.array([60.0]), 20, ceiling=np.inf)
    assert insertions.low * insertions.high == pytest.approx(90**2)


def test_seeds_widen_an_interval_only_if_they_differ():
    spread = np.array([0.3, -0.4])
    alike, apart = ([Estimate(points, spread, 30) for points in each] for each in ((2, 2), (1, 3)))
    assert mean_over_seeds(alike).standard_error == pytest.approx(0.5)
    assert mean_over_seeds(apart).standard_error == pytest.approx((0.25 + 1) ** 0.5)
