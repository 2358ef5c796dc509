"""The regression of a loss on the causes, which the budget, the gaps, the slices and the hypotheses share."""

from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy.linalg import block_diag
from scipy.sparse import csr_array

from lingblame.analysis.budget.factors import Factor
from lingblame.core.estimate import Estimate
from lingblame.core.items import Items
from lingblame.core.scale import Scale
from lingblame.stats.clusters import MIN_SENTENCES, Clusters
from lingblame.stats.fitted import Regression
from lingblame.stats.regression import NO_INTERCEPTS, PRIOR_SD, Fit, Problem, fit
from lingblame.support.arrays import Bools, Floats, Ints

MIN_ERRORS = 10
FORMS = "form"
"""In `without`, leaves out the intercepts of the forms."""

_LEAST_LOSS = 0.001
_SAME_THING = 0.9
"""A factor that explains this share of the variance of a selection is the selection, by another name."""
_UNORDERED_SD = 1.0
"""Narrower than the others' prior, since a word has many such terms."""


@dataclass(frozen=True, eq=False)
class Model:
    factors: tuple[Factor, ...]
    words: Ints
    """The gold words that are modelled."""
    loss: Floats
    """Of each of `words`."""
    points: float
    """What a loss of 1 on one word costs."""
    scale: Scale
    clusters: Clusters
    weight: Floats | float = 1.0
    start: "Model | None" = None
    """A model of the same words, from whose fit this one's starts."""
    has_intercepts: bool = True

    @classmethod
    def of(cls, factors: tuple[Factor, ...], items: Items, scale: Scale, clusters: Clusters) -> "Model":
        """Of the items whose loss is not forced."""
        words = np.flatnonzero(items.in_budget & (items.forced_by == ""))
        # The fit sums over the words of each form, which is quicker where they lie together.
        words = words[np.argsort(clusters.form[words], kind="stable")]
        points = scale.link.points / max(int(items.in_budget.sum()), 1)
        return cls(factors, words, items.lost[words], points, scale, clusters)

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
    def least_points(self) -> float:
        """A smaller cost is no finding, however certain: 0.1 points, or 0.001 standard deviations."""
        return _LEAST_LOSS * self.scale.link.points * self.scale.link.spread(self.loss)

    @cached_property
    def lines(self) -> dict[str, list[Factor]]:
        """The factors behind each line of the budget."""
        lines: dict[str, list[Factor]] = {}
        for factor in self.factors:
            if not factor.is_control:
                lines.setdefault(factor.cause.line, []).append(factor)
        return lines

    @cached_property
    def terms(self) -> dict[Factor, Ints]:
        """The places of each factor's coefficients, which follow the constant."""
        ends = np.cumsum([1, *(factor.design.shape[1] for factor in self.factors)])
        return {factor: np.arange(*ends[place : place + 2]) for place, factor in enumerate(self.factors)}

    @cached_property
    def regression(self) -> Regression:
        problem = self._problem()
        fitted = (
            fit(problem, self._inherited(self.start), fixed_variance=True) if self.start else fit(problem)
        )
        return Regression(problem, fitted, self.clusters, self.words, self.points)

    @cached_property
    def fit(self) -> Fit:
        return self.regression.fit

    def release(self) -> None:
        """Free the `regression`, which is large. Changed models need only its `fit`."""
        if "regression" in vars(self):
            vars(self).update(fit=vars(self).pop("regression").fit)

    def changed(self, without: Collection[str] = (), added: Sequence[Factor] = ()) -> "Model":
        factors = (*(each for each in self.factors if each.cause.name not in without), *added)
        has_intercepts = self.has_intercepts and FORMS not in without
        return replace(self, factors=factors, start=self, has_intercepts=has_intercepts)

    def reproducing(self, sets: Sequence[Ints]) -> list[frozenset[str]]:
        """For each set of `words`, counted among the gold words, the factors that select much the same.

        Its cost must not be adjusted for them, since they would explain it away.
        """
        names: list[set[str]] = [set() for _ in sets]
        for factor in self.factors:
            for place in np.flatnonzero(self._explained(factor, sets) >= _SAME_THING):
                names[place].add(factor.cause.name)
        return list(map(frozenset, names))

    def _explained(self, factor: Factor, sets: Sequence[Ints]) -> Floats:
        """The R squared of each set on the factor's levels."""
        design, total = factor.members.astype(np.float64), max(len(self.words), 1)
        share, *inside = (
            np.bincount(factor.kind[each], None, len(design)) / total for each in (self.words, *sets)
        )
        size, means = np.sum(inside, axis=1), share @ design
        moments = np.array(inside) @ design - np.outer(size, means)
        covariance = (design.T * share) @ design - np.outer(means, means) + 1e-9 * np.eye(len(means))
        explained = np.sum(moments.T * np.linalg.solve(covariance, moments.T), axis=0)
        return np.asarray(explained / np.maximum(size * (1 - size), 1e-9))

    def cost_of(self, marks: Bools) -> Estimate:
        """What the marked gold words cost beyond this model's factors."""
        larger = self.regression.with_term(marks[self.words].astype(np.float64))
        (cost,) = larger.estimates([larger.loss_to_last_term()])
        return cost

    def costs_of(self, sets: Sequence[Ints]) -> Iterator[Estimate]:
        """`cost_of` many sets of `words`, counted among the gold words, without a whole new fit for each."""
        row: NDArray[Any] = np.full(len(self.clusters.form), -1, np.int32)
        row[self.words] = np.arange(len(self.words))
        return self.regression.added_terms([row[each] for each in sets])

    def _problem(self) -> Problem:
        design = self._design()
        link, forms, prior = self.scale.link, self.clusters.form, np.full(design.shape[1], PRIOR_SD)
        for factor, terms in self.terms.items():
            if factor.group is not None:
                prior[terms[factor.is_costed]] = _UNORDERED_SD * link.log_odds
        return Problem(design, forms[self.words], int(forms.max()) + 1, self.loss, link, self.weight, prior)

    def _design(self) -> csr_array:
        """A word's row joins a row of each factor, so one look-up in a table of all their kinds makes it."""
        table = csr_array(block_diag(1.0, *(each.design for each in self.factors)))
        firsts = np.cumsum([1, *(len(each.members) for each in self.factors)])
        kinds = np.zeros((len(self.words), len(firsts)), np.int32)
        for place, each in enumerate(self.factors):
            kinds[:, place + 1] = firsts[place] + each.kind[self.words]
        rows = table[kinds.ravel()]
        starts = rows.indptr[:: len(firsts)].copy()
        return csr_array((rows.data, rows.indices, starts), (len(self.words), table.shape[1]))

    def _inherited(self, start: "Model") -> Fit:
        """A changed model keeps the variance of the intercepts, which a few factors hardly move."""
        before = start.fit
        parts = [
            before.coefficients[start.terms[factor]] if factor in start.terms else np.zeros(len(terms))
            for factor, terms in self.terms.items()
        ]
        return Fit(
            np.concatenate([before.coefficients[:1], *parts]),
            before.intercepts * self.has_intercepts,
            before.variance if self.has_intercepts else NO_INTERCEPTS,
            before.dispersion,
        )
