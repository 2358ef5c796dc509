"""Each system's counts by sentence, which `diagnose` hands on for the averages over corpora."""

from collections import defaultdict
from collections.abc import Mapping
from pathlib import Path

import numpy as np

from lingblame.store.tables import Rows, read_table
from lingblame.tasks.evaluation import Counts


def compared_counts_table(counts: Mapping[str, Mapping[str, Counts]]) -> Rows:
    """One row holds a metric's counts for all sentences, as 32-bit integers."""
    return [
        {"metric": metric, "system": system, "counts": np.array([*vars(each).values()], "<i4").tobytes()}
        for metric, by_system in counts.items()
        for system, each in by_system.items()
    ]


def read_compared_counts(folder: Path) -> dict[str, dict[str, Counts]]:
    """By metric and system."""
    counts: dict[str, dict[str, Counts]] = defaultdict(dict)
    for row in read_table(folder, "compared_counts").to_dict("records"):
        parts = np.frombuffer(row["counts"], "<i4").astype(np.int64).reshape(3, -1)
        counts[row["metric"]][row["system"]] = Counts(*parts)
    return counts
