"""The regression of one output's errors on the causes, and the costs that it implies."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pandas as pd
from scipy.sparse import csr_array
from scipy.special import expit

from lingblame.analysis.budget.causes import factors_of
from lingblame.analysis.budget.estimates import MIN_SENTENCES, Clusters, Estimate
from lingblame.analysis.budget.factors import Factor, Level
from lingblame.analysis.budget.regression import Fit, Hessian, Problem, fit
from lingblame.analysis.context import Diagnosis
from lingblame.core.family import Cause
from lingblame.support.arrays import Bools, Floats, Ints, map_distinct

MIN_ERRORS = 10
FORMS = "form"
"""In `without`, leaves out the intercepts of the forms."""

_MARKED = Cause("#marked", "the marked words")
_NO_VARIANCE = 1e-8


@dataclass(frozen=True)
class LevelCost:
    cause: str
    level: Level
    words: Ints
    """Counted among the model's words."""
    points: float


@dataclass(frozen=True, eq=False)
class Model:
    factors: tuple[Factor, ...]
    words: Ints
    """The gold words that are items, and whose error is not forced."""
    wrong: Bools
    """Like `expected`, for each of `words`."""
    scale: float
    """The points that one error costs."""
    forms: Ints
    clusters: Clusters
    start: "Model | None" = None
    """A model of the same words, from whose fit this one's starts."""
    has_intercepts: bool = True

    @cached_property
    def reason(self) -> str | None:
        """Why nothing can be estimated."""
        counts = {
            "errors": (int(self.wrong.sum()), MIN_ERRORS),
            "right answers": (int((~self.wrong).sum()), MIN_ERRORS),
            "sentences": (self.clusters.sentences_with(self.words), MIN_SENTENCES),
        }
        reasons = (
            f"too few {name}: {has}, where {needs} are needed"
            for name, (has, needs) in counts.items()
            if has < needs
        )
        return next(reasons, None)

    @property
    def is_fitted(self) -> bool:
        return self.reason is None

    @property
    def causes(self) -> dict[str, Cause]:
        return {factor.cause.name: factor.cause for factor in self.factors if not factor.is_control}

    @cached_property
    def expected(self) -> Floats:
        """The probability of an error."""
        return np.asarray(expit(self._log_odds))

    def changed(self, without: Collection[str] = (), added: Sequence[Factor] = ()) -> "Model":
        factors = (*(each for each in self.factors if each.cause.name not in without), *added)
        has_intercepts = self.has_intercepts and FORMS not in without
        return Model(
            factors, self.words, self.wrong, self.scale, self.forms, self.clusters, self, has_intercepts
        )

    def costs(self, resets: Sequence[Collection[str]], weights: Floats) -> list[Estimate]:
        """Weighted sums of the points that are lost when each set of causes is at its reference.

        `weights` has the shape (resets, sums).
        """
        problem, fitted = self._problem, self._fit
        is_reset = np.array([[each in names for names in resets] for each in self._term_causes])
        removed = problem.design @ (fitted.coefficients[:, np.newaxis] * is_reset)
        expected = 1 / (1 + np.exp(removed - self._log_odds[:, np.newaxis]))
        slopes, weights = expected * (1 - expected), weights * self.scale
        variance, leverage = Hessian(problem, self.expected, fitted.variance).leverage(
            (problem.transposed @ slopes * ~is_reset) @ weights, slopes @ weights
        )
        influence = leverage * (problem.outcome - self.expected)[:, np.newaxis]
        return self.clusters.modelled(expected.sum(axis=0) @ weights, variance, self.words, influence)

    def cost_of(self, marks: Bools) -> Estimate:
        """What the marked gold words cost beyond this model's factors."""
        word = np.flatnonzero(marks)
        marked = Factor(_MARKED, frozenset(), (Level("", ""),), word, np.zeros_like(word), "")
        (cost,) = self.changed(added=[marked]).costs([(), (_MARKED.name,)], np.array([[1.0], [-1.0]]))
        return cost

    @cached_property
    def levels(self) -> list[LevelCost]:
        """The levels of the causes that any of `words` has, each with the cost of resetting it alone."""
        log_odds, coefficients = self._log_odds, iter(self._fit.coefficients[1:].tolist())
        found = []
        for factor in self.factors:
            effects = np.array(
                [0 if each.role == "reference" else next(coefficients) for each in factor.levels]
            )
            if factor.is_control:
                continue
            row, level = self.marks(factor)
            gains = self.expected[row] - expit(log_odds[row] - effects[level])
            points = self.scale * np.bincount(level, gains, len(effects))
            ends = np.cumsum(np.bincount(level, minlength=len(effects)))
            words = np.split(row[np.argsort(level.astype(np.uint16), kind="stable")], ends)
            found += [
                LevelCost(factor.cause.name, each, own, cost)
                for each, own, cost in zip(factor.levels, words, points.tolist(), strict=False)
                if len(own) and each.role != "unknown"
            ]
        return found

    def marks(self, factor: Factor) -> tuple[Ints, Ints]:
        """A factor's pairs of word and level, with the words counted among `words`."""
        row = self._row[factor.word]
        return row[row >= 0], factor.level[row >= 0]

    @cached_property
    def _log_odds(self) -> Floats:
        return self._fit.log_odds(self._problem)

    @cached_property
    def _row(self) -> Ints:
        row = np.full(len(self.forms), -1)
        row[self.words] = np.arange(len(self.words))
        return row

    @property
    def _level_count(self) -> int:
        return sum(len(factor.levels) for factor in self.factors)

    @cached_property
    def _terms(self) -> Ints:
        """The levels that have a coefficient, which follow the constant."""
        return np.flatnonzero(
            [level.role != "reference" for factor in self.factors for level in factor.levels]
        )

    @cached_property
    def _term_causes(self) -> list[str | None]:
        """The cause whose reset removes each term."""
        return [
            None,
            *(
                factor.cause.name if level.role == "costed" and not factor.is_control else None
                for factor in self.factors
                for level in factor.levels
                if level.role != "reference"
            ),
        ]

    @cached_property
    def _problem(self) -> Problem:
        size = len(self.words)
        term = np.zeros(self._level_count, dtype=np.int64)
        term[self._terms] = np.arange(len(self._terms)) + 1
        rows, columns, offset = [np.arange(size)], [np.zeros(size, dtype=np.int64)], 0
        for factor in self.factors:
            row, column = self._row[factor.word], term[offset + factor.level]
            is_kept = (row >= 0) & (column > 0)
            rows.append(row[is_kept])
            columns.append(column[is_kept])
            offset += len(factor.levels)
        places = np.concatenate(rows, dtype=np.int32), np.concatenate(columns, dtype=np.int32)
        design = csr_array((np.ones(len(places[0])), places), (size, len(self._terms) + 1))
        return Problem(
            design, self.forms[self.words], int(self.forms.max()) + 1, self.wrong.astype(np.float64)
        )

    @cached_property
    def _fit(self) -> Fit:
        """A changed model keeps the variance of the intercepts, which a few factors hardly move."""
        if self.start is None:
            return fit(self._problem)
        before, sizes = self.start._fit, _term_counts(self.start.factors)
        known = dict(
            zip(self.start.factors, np.split(before.coefficients[1:], np.cumsum(sizes)), strict=False)
        )
        sizes = _term_counts(self.factors)
        parts = [known.get(factor, np.zeros(size)) for factor, size in zip(self.factors, sizes, strict=True)]
        variance = before.variance if self.has_intercepts else _NO_VARIANCE
        start = Fit(
            np.concatenate([before.coefficients[:1], *parts]),
            before.intercepts * self.has_intercepts,
            variance,
        )
        return fit(self._problem, start, fixed_variance=True)


def adjusted(diagnosis: Diagnosis, output: str, without: Collection[str] = ()) -> Model:
    """The budget's model of an output, less the named causes and controls."""
    models = diagnosis.shared(_models)
    if (output, frozenset()) not in models:
        items = diagnosis.corpus.outputs[output].evaluation.items
        words = np.flatnonzero(items.in_budget & (items.forced_by == ""))
        scale = 100 / max(int(items.in_budget.sum()), 1)
        shared = diagnosis.shared(_forms), diagnosis.shared(Clusters)
        models[output, frozenset()] = Model(
            factors_of(diagnosis, output), words, items.lost[words] > 0, scale, *shared
        )
    whole = models[output, frozenset()]
    key = output, frozenset(without) & {FORMS, *(factor.cause.name for factor in whole.factors)}
    if key not in models:
        models[key] = whole.changed(without)
    return models[key]


def _term_counts(factors: Sequence[Factor]) -> list[int]:
    return [sum(level.role != "reference" for level in factor.levels) for factor in factors]


def _models(_: Diagnosis) -> dict[tuple[str, frozenset[str]], Model]:
    return {}


def _forms(diagnosis: Diagnosis) -> Ints:
    return pd.factorize(map_distinct(str.lower, diagnosis.corpus.words.form))[0]
