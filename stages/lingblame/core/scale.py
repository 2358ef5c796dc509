"""What a task's outcome means: what is judged, in which unit it is lost, and how causes combine.

Whatever holds only for a loss of 0 or 1 is in `Logit`.
"""

from abc import ABC, abstractmethod
from dataclasses import dataclass
from typing import ClassVar

import numpy as np

from lingblame.support.arrays import Floats, Ints
from lingblame.support.wording import percent


@dataclass(frozen=True)
class GroupMoments:
    """The mean loss in each of several groups of items, and how their clusters scatter about it."""

    mean: Floats
    items: Ints
    clusters: Ints
    variance: Floats
    """Of the mean, by the clusters."""
    skewness: Floats
    """Of the mean, likewise."""


class Link(ABC):
    """How the causes of a loss combine, as in a generalised linear model (McCullagh and Nelder 1989)."""

    is_binary: ClassVar[bool]
    """Whether an item is right or wrong. The mean loss then fixes its variance."""
    points: ClassVar[float]
    """What a mean loss of 1 is called in a budget."""
    ceiling: ClassVar[float | None]
    """The most points that the items can lose; None if a loss has no bounds."""
    log_odds: ClassVar[float]
    """The effect, in units of `spread`, that is as easy to detect as 1 in log-odds. It scales priors."""
    phrases: ClassVar[dict[str, str]]
    """Templates for `Scale.say`."""

    @abstractmethod
    def predictor(self, mean: float) -> float:
        """The sum of effects that gives this mean loss."""

    @abstractmethod
    def mean(self, predictor: Floats) -> Floats:
        """The expected loss."""

    @abstractmethod
    def slope(self, mean: Floats) -> Floats:
        """The derivative of the mean by the predictor. Times the dispersion, it is the loss's variance."""

    @abstractmethod
    def secant(self, predictor: Floats, span: Floats) -> tuple[Floats, Floats, Floats]:
        """The mean's fall for each unit, as the predictor falls by `span`; and its derivatives by the two."""

    @abstractmethod
    def dispersion(self, squares: float, freedom: float) -> float:
        """From the residuals' sum of squares and degrees of freedom."""

    @abstractmethod
    def spread(self, loss: Floats) -> float:
        """The unit in which priors and tolerances are stated."""

    @abstractmethod
    def variance_rise(self, centre: Floats, excess: Floats, excess_by_expected: Floats) -> Floats:
        """How far a sum of squared residuals is raised by the residuals' own sum, their `excess`.

        Each word's mean is `centre` plus an expectation, by which `excess_by_expected` weights the excess.
        """

    @abstractmethod
    def bounded(self, mean: Floats) -> Floats:
        """The nearest mean loss that is possible."""

    @abstractmethod
    def interval(self, groups: GroupMoments, critical: Floats) -> tuple[Floats, Floats]:
        """Of each group's mean loss, given the quantile of Student's t."""

    @abstractmethod
    def variety(self, loss: Floats, top: float = 1) -> dict[str, int]:
        """The numbers of losses of each sort. Nothing can be estimated if one sort is scarce."""

    @abstractmethod
    def errors(self, loss: float) -> int | None:
        """The number of errors in a summed loss."""

    @abstractmethod
    def number(self, points: float, decimals: int) -> str:
        """A figure in points, as a finding writes it."""

    @abstractmethod
    def rate(self, mean: float) -> str:
        """A mean loss, likewise."""


class Logit(Link):
    """For a loss of 0 or 1: causes multiply the odds of an error. Points are errors in 100 items."""

    is_binary, points, ceiling, log_odds = True, 100, 100, 1
    phrases: ClassVar[dict[str, str]] = {
        "level": "{rate} wrong",
        "is": "{subject} is {rate} wrong",
        "are": "{subject} are {rate} wrong",
        "among": "{rate} of {subject} are wrong",
        "against": "against {rate} of {subject}",
    }

    def predictor(self, mean: float) -> float:
        return float(np.log(mean / (1 - mean)))

    def mean(self, predictor: Floats) -> Floats:
        return np.asarray(1 / (1 + np.exp(-predictor)))

    def slope(self, mean: Floats) -> Floats:
        return mean * (1 - mean)

    def secant(self, predictor: Floats, span: Floats) -> tuple[Floats, Floats, Floats]:
        span = np.where(np.abs(span) < 1e-4, 1e-4, span)
        high, low = self.mean(predictor), self.mean(predictor - span)
        rate = (high - low) / span
        return rate, (self.slope(high) - self.slope(low)) / span, (self.slope(low) - rate) / span

    def dispersion(self, squares: float, freedom: float) -> float:
        return 1.0

    def spread(self, loss: Floats) -> float:
        return 1.0

    def variance_rise(self, centre: Floats, excess: Floats, excess_by_expected: Floats) -> Floats:
        """For y of 0 or 1 with mean m, (y - m)^2 exceeds m (1 - m) by (y - m) (1 - 2 m)."""
        return (1 - 2 * centre) * excess - 2 * excess_by_expected

    def bounded(self, mean: Floats) -> Floats:
        return np.clip(mean, 0, 1)

    def interval(self, groups: GroupMoments, critical: Floats) -> tuple[Floats, Floats]:
        """Wilson's, at the effective size of Korn and Graubard (1998), which never exceeds the items."""
        rate = groups.mean
        by_variance = rate * (1 - rate) / np.where(groups.variance != 0, groups.variance, np.nan)
        # A rate of 0 or 1 shows nothing of the clustering, so a cluster counts as one observation.
        size = np.where((rate == 0) | (rate == 1), groups.clusters, np.fmin(by_variance, groups.items))
        spread = critical**2 / np.where(size != 0, size, np.nan)
        centre, half = rate + spread / 2, np.sqrt(spread * (rate * (1 - rate) + spread / 4))
        low, high = (centre - half) / (1 + spread), (centre + half) / (1 + spread)
        return np.clip(low, 0, rate), np.clip(high, rate, 1)

    def variety(self, loss: Floats, top: float = 1) -> dict[str, int]:
        return {"errors": int(np.sum(loss > 0)), "right answers": int(np.sum(loss < top))}

    def errors(self, loss: float) -> int | None:
        return round(loss)

    def number(self, points: float, decimals: int) -> str:
        return f"{points:z.{decimals}f}"

    def rate(self, mean: float) -> str:
        return percent(mean)


class Identity(Link):
    """For any other loss: causes add up. Points are the mean loss of an item."""

    is_binary, points, ceiling, log_odds = False, 1, None, 0.4
    phrases: ClassVar[dict[str, str]] = {
        "level": "{rate} {unit}",
        "is": "{subject} averages {rate} {unit}",
        "are": "{subject} average {rate} {unit}",
        "among": "{subject} average {rate} {unit}",
        "against": "against {rate} for {subject}",
    }

    def predictor(self, mean: float) -> float:
        return mean

    def mean(self, predictor: Floats) -> Floats:
        return predictor

    def slope(self, mean: Floats) -> Floats:
        return np.ones_like(mean)

    def secant(self, predictor: Floats, span: Floats) -> tuple[Floats, Floats, Floats]:
        return np.ones_like(span), np.zeros_like(span), np.zeros_like(span)

    def dispersion(self, squares: float, freedom: float) -> float:
        """The bound, a hundredth of the loss's variance, serves where the causes explain all of it."""
        return max(squares / max(freedom, 1), 0.01)

    def spread(self, loss: Floats) -> float:
        return (float(loss.std()) if len(loss) else 0.0) or 1.0

    def variance_rise(self, centre: Floats, excess: Floats, excess_by_expected: Floats) -> Floats:
        return np.zeros_like(excess)

    def bounded(self, mean: Floats) -> Floats:
        return mean

    def interval(self, groups: GroupMoments, critical: Floats) -> tuple[Floats, Floats]:
        """Student's, after Hall's (1992) transformation, which takes the skewness out of the statistic."""
        skew = np.where(np.abs(groups.skewness) > 1e-6, groups.skewness, 1e-6)
        low, high = (
            groups.mean - np.sqrt(groups.variance) * 3 / skew * (np.cbrt(1 + skew * (end - skew / 6)) - 1)
            for end in (critical, -critical)
        )
        return low, high

    def variety(self, loss: Floats, top: float = 1) -> dict[str, int]:
        known = loss[~np.isnan(loss)]
        return {
            "losses above the lowest": int(np.sum(known > known.min(initial=np.inf))),
            "losses below the highest": int(np.sum(known < known.max(initial=-np.inf))),
        }

    def errors(self, loss: float) -> int | None:
        return None

    def number(self, points: float, decimals: int) -> str:
        """Three significant digits, since the unit may be of any size."""
        return np.format_float_positional(points + 0.0, 3, fractional=False, trim="-")

    def rate(self, mean: float) -> str:
        return self.number(mean, 0)


class Shortfall(Identity):
    """For a loss that is the distance to a best value, and must not be read as the value itself."""

    phrases: ClassVar[dict[str, str]] = {
        "level": "{rate} {unit} lost",
        "is": "{subject} loses {rate} {unit}",
        "are": "{subject} lose {rate} {unit}",
        "among": "{subject} lose {rate} {unit}",
        "against": "against {rate} for {subject}",
    }


LOGIT, IDENTITY, SHORTFALL = Logit(), Identity(), Shortfall()


@dataclass(frozen=True)
class Scale:
    loss: str
    """What the error budget divides, such as "100 minus LAS recall"."""
    item: str = "word"
    """What is judged. A word may stand for more, as the first word of an entity does."""
    plural: str = ""
    """Of `item`, where it takes more than an s."""
    unit: str = "points"
    """Of the budget's lines, such as "bits per word"."""
    link: Link = LOGIT

    @property
    def items(self) -> str:
        return self.plural or f"{self.item}s"

    def number(self, points: float, decimals: int = 1) -> str:
        return self.link.number(points, decimals)

    def amount(self, points: float, decimals: int = 1) -> str:
        """As in "3.2 points" or "0.324 bits per word"."""
        return f"{self.number(points, decimals)} {self.unit}"

    def rate(self, mean: float) -> str:
        """A mean loss, as in "31.7%" or "9.12"."""
        return self.link.rate(mean)

    def say(self, phrase: str, mean: float, subject: str = "") -> str:
        """As in "nouns are 31.7% wrong" or "nouns average 9.12 bits per word"."""
        return self.link.phrases[phrase].format(rate=self.rate(mean), unit=self.unit, subject=subject)
