"""A figure with its uncertainty, in a form that can be averaged and subtracted."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
from scipy.special import stdtr, stdtrit

from lingblame.support.arrays import Floats


@dataclass(frozen=True, eq=False)
class Estimate:
    points: float
    spread: Floats
    """Each cluster's influence on it, scaled so that their squares add up to its variance."""
    degrees: float
    """Of freedom, for Student's t. NaN where the data give no interval."""
    seed_variance: float = 0.0
    """What the differences between a parser's seeds add."""
    ceiling: float | None = None
    """For what lies between zero and this. Its interval is made on the logit scale, or on the log scale."""

    def __sub__(self, other: "Estimate") -> "Estimate":
        degrees = float(np.minimum(self.degrees, other.degrees))
        seeds = self.seed_variance + other.seed_variance
        return Estimate(self.points - other.points, self.spread - other.spread, degrees, seeds)

    def __neg__(self) -> "Estimate":
        return replace(self, points=-self.points, spread=-self.spread, ceiling=None)

    @cached_property
    def standard_error(self) -> float:
        return float(np.sqrt(self.spread @ self.spread + self.seed_variance))

    @property
    def low(self) -> float:
        return self._end(-1)

    @property
    def high(self) -> float:
        return self._end(1)

    @property
    def p_value(self) -> float:
        """Two-sided."""
        return float(2 * stdtr(self.degrees, -abs(self.points) / max(self.standard_error, 1e-9)))

    def _end(self, side: int) -> float:
        margin = side * float(stdtrit(self.degrees, 0.975)) * self.standard_error
        if self.ceiling is None or not 0 < self.points < self.ceiling:
            return self.points + margin
        room = 1 - self.points / self.ceiling
        odds = self.points / room * np.exp(np.clip(margin / (self.points * room), -50, 50))
        return float(odds / (1 + odds / self.ceiling))


def mean_over_seeds(estimates: Sequence[Estimate]) -> Estimate:
    if len(estimates) == 1:
        return estimates[0]
    points, spreads = (
        np.array([each.points for each in estimates]),
        np.array([each.spread for each in estimates]),
    )
    mean = Estimate(
        float(points.mean()), spreads.mean(axis=0), float(np.min([each.degrees for each in estimates]))
    )
    return replace(mean, seed_variance=float(seed_variance(points, spreads.var(axis=0, ddof=1).sum())))


def seed_variance(by_seed: Floats, explained: Floats | float) -> Floats:
    """What luck in training adds to the variance of a mean over seeds, which run along the first axis.

    Seeds and text are crossed random effects. Part of the seeds' variance is `explained` by their luck on
    this text, which the text's own variance has counted.
    """
    return np.asarray(np.maximum(by_seed.var(axis=0, ddof=1) - explained, 0) / len(by_seed))
