"""The slices on which two systems differ."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import pandas as pd

from lingblame.analysis.slices.search import discover
from lingblame.analysis.slices.space import SliceSpace, searched
from lingblame.core.items import Evaluation
from lingblame.stats.slice_tests import Outcome
from lingblame.support.tables import frame_of


@dataclass(frozen=True)
class DifferingSlice:
    rank: int
    slice: str
    terms: int
    tokens: int
    error_rate: float
    baseline_error_rate: float
    difference: float
    difference_elsewhere: float
    p_value: float
    q_value: float
    description: str
    where: str
    cost: float


def differing_slices(
    space: SliceSpace, system: Sequence[Evaluation], baseline: Sequence[Evaluation]
) -> pd.DataFrame:
    """A `DifferingSlice` wherever the mean losses differ, and by more than in the rest of the corpus.

    Each side is one output, or the seeds of one system. A word takes part if it is `searched` in all.
    """
    labelled = np.logical_and.reduce([searched(each) for each in (*system, *baseline)])
    runs = [np.nan_to_num([each.items.loss for each in side]) for side in (system, baseline)]
    own, other = (Outcome(side.mean(axis=0), labelled, space.clusters, space.patterns) for side in runs)
    worse = space.difference(runs, labelled)
    points = space.scale.link.points / max(system[0].items.in_budget.sum(), 1)
    found = discover(space.slices, worse, is_difference=True).distinct(space.slices, worse)
    rows = []
    for place, index in enumerate(found.index.tolist()):
        inside = space.slices.members(index)
        tokens, difference, elsewhere = int(worse.tokens @ inside), worse.mean(inside), worse.mean(~inside)
        rows.append(
            DifferingSlice(
                rank=place + 1,
                slice=space.slices.name(index),
                terms=int(space.slices.sizes[index]),
                tokens=tokens,
                error_rate=own.mean(inside),
                baseline_error_rate=other.mean(inside),
                difference=difference,
                difference_elsewhere=elsewhere,
                p_value=found.p_value[place],
                q_value=found.q_value[place],
                description=space.description(index),
                where=space.where(index),
                cost=points * tokens * (difference - elsewhere),
            )
        )
    return frame_of(DifferingSlice, rows)
