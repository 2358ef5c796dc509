"""A hashed table of weights, with running averages (Collins 2002).

A feature owns a run of neighbouring weights, one for each outcome, so that one trip to memory scores them
all. Runs may overlap: most weights in a run stay zero, and so a collision costs one weight, not the run.
"""

from typing import NamedTuple

import numpy as np

from lingblame.papers.rehbein2017.parsers.linear.compiled import (
    BLOCK,
    Indices,
    Singles,
    add_block,
    kernel,
    prefetch,
)


class Weights(NamedTuple):
    values: Singles
    lag: Singles
    """The sum of all changes, each times the share of training that had passed before it."""
    mask: int
    """The bits that the start of a run may have."""


def new_weights(wanted: int, outcomes: int) -> Weights:
    """A table of about the wanted size, between 2**18 and 2**24 weights."""
    size = 1 << min(max(wanted.bit_length(), 18), 24)
    values, lag = (np.zeros(size + padded(outcomes), dtype=np.float32) for _ in range(2))
    return Weights(values, lag, size - (4 if outcomes > 1 else 1))


def averaged(weights: Weights) -> Weights:
    """End training: replace each weight by its mean over all steps."""
    np.subtract(weights.values, weights.lag, out=weights.values)
    return Weights(weights.values, np.zeros(0, dtype=np.float32), weights.mask)


def padded(outcomes: int) -> int:
    return -(-outcomes // BLOCK) * BLOCK


@kernel
def total(weights: Weights, features: Indices, count: int) -> float:
    """The score of a model with one outcome."""
    score = np.float32(0)
    for index in range(count):
        score += weights.values[features[index]]
    return np.float64(score)


@kernel
def fetch_runs(weights: Weights, features: Indices, count: int, length: int) -> None:
    """Begin fetching long runs past their first weights."""
    for index in range(count):
        for at in range(BLOCK, length + 1, BLOCK):
            prefetch(weights.values, features[index] + at - 1)


@kernel
def totals(weights: Weights, features: Indices, count: int, scores: Singles) -> None:
    """Write the score of each outcome to `scores`, whose length is `padded`."""
    for outcome in range(len(scores)):
        scores[outcome] = 0
    for index in range(count):
        for at in range(0, len(scores), BLOCK):
            add_block(scores, at, weights.values, features[index] + at)


@kernel
def adjust(weights: Weights, features: Indices, count: int, outcome: int, change: float, time: float) -> None:
    """Add `change` to the features' weights for one outcome. `time` runs from 0 to 1 over training."""
    for index in range(count):
        prefetch(weights.lag, features[index] + outcome)
    for index in range(count):
        weights.values[features[index] + outcome] += change
        weights.lag[features[index] + outcome] += change * time
