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
    """What luck in training adds, in a mean over runs."""
    ceiling: float | None = None
    """For what lies between zero and this. Its interval is made on the logit scale, or on the log scale."""
    seed_doubt: float = 0.0
    """The square of `seed_variance` over its own degrees of freedom."""

    def __sub__(self, other: "Estimate") -> "Estimate":
        degrees = float(np.minimum(self.degrees, other.degrees))
        seeds, doubt = self.seed_variance + other.seed_variance, self.seed_doubt + other.seed_doubt
        return Estimate(self.points - other.points, self.spread - other.spread, degrees, seeds, None, doubt)

    def __add__(self, other: "Estimate") -> "Estimate":
        return self - -other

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
        return float(2 * stdtr(self._freedom, -abs(self.points) / max(self.standard_error, 1e-9)))

    @property
    def _freedom(self) -> float:
        """Of the text's variance and the seeds' together (Satterthwaite 1946)."""
        if not self.seed_doubt:
            return self.degrees
        return float(
            self.standard_error**4 / ((self.spread @ self.spread) ** 2 / self.degrees + self.seed_doubt)
        )

    def _end(self, side: int) -> float:
        margin = side * float(stdtrit(self._freedom, 0.975)) * self.standard_error
        if self.ceiling is None or not 0 < self.points < self.ceiling:
            return self.points + margin
        room = 1 - self.points / self.ceiling
        odds = self.points / room * np.exp(np.clip(margin / (self.points * room), -50, 50))
        return float(odds / (1 + odds / self.ceiling))


def mean_over_seeds(estimates: Sequence[Estimate]) -> Estimate:
    """The mean over the training runs of one system, with an interval that holds the luck of training."""
    if len(estimates) == 1:
        return estimates[0]
    points = np.array([each.points for each in estimates])
    spreads = np.array([each.spread for each in estimates])
    degrees = float(np.min([each.degrees for each in estimates]))
    luck = float(seed_variance(points, spreads.var(axis=0, ddof=1).sum()))
    doubt = luck**2 / (len(estimates) - 1)
    return Estimate(float(points.mean()), spreads.mean(axis=0), degrees, luck, estimates[0].ceiling, doubt)


def seed_variance(by_seed: Floats, explained: Floats | float) -> Floats:
    """What luck in training adds to the variance of a mean over seeds, which run along the first axis.

    Seeds and text are crossed random effects. Part of the seeds' variance is `explained` by their luck on
    this text, which the text's own variance has counted.
    """
    return np.asarray(np.maximum(by_seed.var(axis=0, ddof=1) - explained, 0) / len(by_seed))
