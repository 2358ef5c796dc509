"""The regression of one output's losses on the causes, and the costs that it implies."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
from scipy.sparse import csr_array

from lingblame.analysis.budget.factors import Factor, Level
from lingblame.core.estimate import Estimate
from lingblame.core.family import Cause
from lingblame.core.items import Items
from lingblame.core.scale import Scale
from lingblame.stats.clusters import MIN_SENTENCES, Clusters
from lingblame.stats.fitted import Regression, Statistic
from lingblame.stats.regression import NO_INTERCEPTS, Fit, Problem, fit
from lingblame.support.arrays import Bools, Floats, Ints

MIN_ERRORS = 10
FORMS = "form"
"""In `without`, leaves out the intercepts of the forms."""

_MARKED = Cause("#marked", "the marked words")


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
    items: Items
    scale: Scale
    clusters: Clusters
    start: "Model | None" = None
    """A model of the same words, from whose fit this one's starts."""
    has_intercepts: bool = True

    @cached_property
    def words(self) -> Ints:
        """The gold words that are items, and whose loss is not forced."""
        if self.start:
            return self.start.words
        return np.flatnonzero(self.items.in_budget & (self.items.forced_by == ""))

    @cached_property
    def loss(self) -> Floats:
        """Of each of `words`."""
        return self.items.lost[self.words]

    @cached_property
    def points(self) -> float:
        """What a loss of 1 on one item costs."""
        return self.scale.link.points / max(int(self.items.in_budget.sum()), 1)

    @cached_property
    def reason(self) -> str | None:
        """Why nothing can be estimated."""
        counts = {name: (has, MIN_ERRORS) for name, has in self.scale.link.variety(self.loss).items()}
        counts["sentences"] = self.clusters.sentences_with(self.words), MIN_SENTENCES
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
    def regression(self) -> Regression:
        problem = self._problem()
        fitted = (
            fit(problem, self._inherited(self.start), fixed_variance=True) if self.start else fit(problem)
        )
        return Regression(problem, fitted, self.clusters, self.words, self.points)

    def changed(self, without: Collection[str] = (), added: Sequence[Factor] = ()) -> "Model":
        factors = (*(each for each in self.factors if each.cause.name not in without), *added)
        has_intercepts = self.has_intercepts and FORMS not in without
        return replace(self, factors=factors, start=self, has_intercepts=has_intercepts)

    def loss_without(self, causes: Collection[str] = ()) -> Statistic:
        """What is lost if every word has these causes at their reference."""
        return self.regression.loss_without(np.array([each in causes for each in self._term_causes]))

    def cost_of(self, marks: Bools) -> Estimate:
        """What the marked gold words cost beyond this model's factors."""
        word = np.flatnonzero(marks)
        larger = self.changed(added=[Factor(_MARKED, frozenset(), (Level("", ""),), word, 0 * word, "")])
        (cost,) = larger.regression.estimates([larger.loss_without() - larger.loss_without([_MARKED.name])])
        return cost

    def costs_of(self, sets: Sequence[Ints]) -> list[Estimate]:
        """`cost_of` many sets of `words`, counted among the gold words, without a whole new fit for each."""
        return self.regression.added_terms([self._row[each] for each in sets])

    @cached_property
    def levels(self) -> list[LevelCost]:
        """The levels of the causes that any of `words` has, each with the cost of resetting it alone."""
        fitted, found = self.regression, []
        coefficients = iter(fitted.fit.coefficients[1:].tolist())
        for factor in self.factors:
            effects = np.array(
                [0 if each.role == "reference" else next(coefficients) for each in factor.levels]
            )
            if factor.is_control:
                continue
            row, level = self.marks(factor)
            gains = fitted.mean[row] - self.scale.link.mean(fitted.predictor[row] - effects[level])
            points = fitted.points * np.bincount(level, gains, len(effects))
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
    def _row(self) -> Ints:
        row = np.full(len(self.items.loss), -1)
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
        forms = self.clusters.form
        return Problem(design, forms[self.words], int(forms.max()) + 1, self.loss, self.scale.link)

    def _inherited(self, start: "Model") -> Fit:
        """A changed model keeps the variance of the intercepts, which a few factors hardly move."""
        before, sizes = start.regression.fit, _term_counts(start.factors)
        known = dict(zip(start.factors, np.split(before.coefficients[1:], np.cumsum(sizes)), strict=False))
        sizes = _term_counts(self.factors)
        parts = [known.get(factor, np.zeros(size)) for factor, size in zip(self.factors, sizes, strict=True)]
        return Fit(
            np.concatenate([before.coefficients[:1], *parts]),
            before.intercepts * self.has_intercepts,
            before.variance if self.has_intercepts else NO_INTERCEPTS,
            before.dispersion,
        )


def _term_counts(factors: Sequence[Factor]) -> list[int]:
    return [sum(level.role != "reference" for level in factor.levels) for factor in factors]
