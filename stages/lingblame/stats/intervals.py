"""Bootstrap intervals of scores."""

from collections.abc import Sequence

import numpy as np
import pandas as pd

from lingblame.core.metric import Counts, Metric
from lingblame.core.scale import LOGIT, Link
from lingblame.stats.resampling import Resamples, percentile_interval

# With fewer sentences on either side, the bootstrap claims a certainty that the data do not have.
MIN_TELLING_SENTENCES = 10


def score_intervals(
    scores: Sequence[tuple[Metric, Counts]], resamples: Resamples, link: Link = LOGIT
) -> pd.DataFrame:
    """`statistic, value, low, high, reason` for each metric."""
    rows = []
    for (metric, counts), sums in zip(scores, resamples.totals_of([each for _, each in scores]), strict=True):
        own = metric.score(counts.astype(np.float64))
        reason = resamples.why_too_few() or why_untelling(min(link.variety(own, top=100).values()))
        value = metric.of(counts)
        draws = resamples.widened(metric.score(sums)[:, np.newaxis], value or 0.0)
        # Widening can pass the end of the scale. Only a count of errors, such as WER, may exceed 100.
        ends = (
            (0, link.ceiling if metric.higher_is_better else None)
            if (own[np.isfinite(own)] >= 0).all()
            else None
        )
        bounds = np.ravel(percentile_interval(draws + (np.nan if reason else 0)))
        rows.append((metric.name, value, *(np.clip(bounds, *ends) if ends else bounds), reason))
    return pd.DataFrame(rows, columns=["statistic", "value", "low", "high", "reason"]).astype(
        {"value": float}
    )


def why_untelling(sentences: int) -> str | None:
    if sentences < MIN_TELLING_SENTENCES:
        return (
            f"too few sentences with a mistake, or with a success: {sentences}, "
            f"where an interval needs {MIN_TELLING_SENTENCES}"
        )
    return None
