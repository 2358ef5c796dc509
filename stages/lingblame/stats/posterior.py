"""Effects of which most are nothing: draws under a spike-and-slab prior, and a figure that is known by draws.

Among hundreds of fitted effects some look large by chance. Any sum of the positive ones is then far too high,
unless the prior expects most of them to be zero (George and McCulloch 1993).
"""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from scipy.special import ndtri

from lingblame.core.estimate import seed_variance
from lingblame.stats.resampling import ALPHA
from lingblame.support.arrays import Floats, Ints
from lingblame.support.compiling import njit

DRAWS = 400
SPARSE, EXPECTED = (1.0, 0.1, 0.1), (0.5, 1.0, 0.2)
"""Dirichlet's parameters for the shares of effects that are zero, small and large: among any that might
exist, and among a few that there is reason to expect."""

_SLABS = np.array([0.35, 1.2])
"""The standard deviations of a small and of a large effect, in log-odds."""
_BURN_IN, _THINNING = 200, 5


@dataclass(frozen=True, eq=False)
class Posterior:
    """As an `Estimate` of what cannot be negative, with a percentile interval."""

    points: float
    draws: Floats
    least: float
    """A smaller figure counts as none."""

    @property
    def low(self) -> float:
        return float(np.quantile(self._cautious, ALPHA / 2))

    @property
    def high(self) -> float:
        return float(np.quantile(self.draws, 1 - ALPHA / 2))

    @property
    def p_value(self) -> float:
        """Twice the probability that the figure is none. The prior allows for chance."""
        against = np.sum(self._cautious <= self.least)
        return min(1.0, float(2 * against + 1) / len(self.draws))

    @property
    def _cautious(self) -> Floats:
        """Each draw holds some effects that are chance. This takes off what they add on average."""
        return self.draws - max(float(self.draws.mean()) - self.points, 0)


def mean_posterior(runs: Sequence[Posterior]) -> Posterior:
    """Cautious: the runs share their text, so their draws are taken to rise and fall together."""
    points, draws = np.array([each.points for each in runs]), np.sort([each.draws for each in runs])
    luck = np.sqrt(seed_variance(points, draws.var(axis=1).mean())) * ndtri((np.arange(DRAWS) + 0.5) / DRAWS)
    return Posterior(float(points.mean()), draws.mean(axis=0) + luck, max(each.least for each in runs))


def sparse_draws(
    information: Floats, score: Floats, block: Ints, priors: Floats, scale: float, seed: int
) -> Floats:
    """Shape (draws, effects), under the likelihood exp(score'b - b' information b / 2).

    The effects of one `block` share the mixture's weights, whose prior is a row of `priors`. `scale` is what
    stands for 1 in log-odds.
    """
    variance = 1 / (np.diag(information)[:, np.newaxis] + (scale * _SLABS) ** -2)
    counts = priors.copy()
    counts[:, 0] += np.bincount(block, minlength=len(counts))
    draws = np.empty((DRAWS, len(score)))
    _gibbs(
        information, score.copy(), variance, np.sqrt(variance) / (scale * _SLABS), block, counts, seed, draws
    )
    return draws


@njit(fastmath=True)
def _gibbs(
    information: Floats,
    rest: Floats,
    variance: Floats,
    shrinkage: Floats,
    block: Ints,
    counts: Floats,
    seed: int,
    draws: Floats,
) -> None:
    """Each step draws one effect with its component. The mixture's weights are integrated out.

    Throughout, `rest` is the score less `information @ effects`, and `counts` is the prior's parameters plus
    the number of a block's effects in each component.
    """
    np.random.seed(seed)
    size = len(rest)
    effects, component = np.zeros(size), np.zeros(size, dtype=np.int64)
    for sweep in range(-_BURN_IN, len(draws) * _THINNING):
        for j in range(size):
            own, signal = block[j], rest[j] + information[j, j] * effects[j]
            counts[own, component[j]] -= 1
            half = 0.5 * signal * signal
            zero = counts[own, 0] * np.exp(-half * variance[j, 1])
            small = counts[own, 1] * shrinkage[j, 0] * np.exp(half * (variance[j, 0] - variance[j, 1]))
            pick = np.random.random() * (zero + small + counts[own, 2] * shrinkage[j, 1])
            component[j], new = int(pick >= zero) + int(pick >= zero + small), 0.0
            counts[own, component[j]] += 1
            if component[j]:
                spread = variance[j, component[j] - 1]
                new = spread * signal + np.sqrt(spread) * np.random.randn()
            step = new - effects[j]
            if step != 0:
                for i in range(size):
                    rest[i] -= information[j, i] * step
                effects[j] = new
        if sweep >= 0 and sweep % _THINNING == 0:
            for j in range(size):
                draws[sweep // _THINNING, j] = effects[j]
