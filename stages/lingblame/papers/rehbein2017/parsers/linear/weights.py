"""A hashed table of weights with running averages (Collins 2002), and the templates that index it.

A feature owns a run of neighbouring weights, one for each outcome, so that one trip to memory scores them
all. Runs may overlap: most weights in a run stay zero, and so a collision costs one weight, not the run.

A parser describes what it is about to score in a vector of *atoms*: the attributes of a few words, each in
a named *slot*, followed by plain numbers. A template such as `s0.form+s1.tag+distance` joins up to five
atoms. The attribute `each` makes one feature for each pair in the word's FEATS.
"""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from lingblame.papers.rehbein2017.parsers.linear import BLOCK, Indices, Singles, add_block, kernel, prefetch
from lingblame.papers.rehbein2017.parsers.linear.words import (
    ATTRIBUTES,
    CONJUNCTIONS,
    FEAT_BITS,
    FEAT_COUNT,
    FIRST_FEAT,
    MARKS,
    MAX_FEATS,
    VERBS,
    stable_hash,
)
from lingblame.support.arrays import Ints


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


SLOT_SIZE = len(ATTRIBUTES) + 1
_POSITION = SLOT_SIZE - 1
_ARITY = 5
_EACH, _SALT = _ARITY, _ARITY + 1
# Arbitrary odd numbers. The last atom of every vector is zero, and fills up short templates.
_MIX = (0x2545F4914F6CDD1D, 0x5851F42D4C957F2D, 0x369DEA0F31A53F85, 0x27BB2EE687B0B0FD, 0x61C8864680B583EB)
_FINISH = 0x1C69B3F74AC4AE35


@dataclass(frozen=True)
class AtomNames:
    """The names of a vector's atoms."""

    slots: tuple[str, ...]
    numbers: tuple[str, ...]

    def vector(self) -> Ints:
        return np.zeros(SLOT_SIZE * len(self.slots) + len(self.numbers) + 1, dtype=np.int64)

    def compile(self, model: str, text: str) -> Ints:
        """One row for each template in the text. `model` keeps equal templates of two models apart."""
        names = [f"{slot}.{name}" for slot in self.slots for name in (*ATTRIBUTES, "each")]
        index = {name: place for place, name in enumerate([*names, *self.numbers])}
        rows = []
        for template in text.split():
            parts = template.split("+")
            plain = [index[part] for part in parts if not part.endswith(".each")]
            (each,) = [index[part] for part in parts if part.endswith(".each")] or [-1]
            padding = [len(index)] * (_ARITY - len(plain))
            rows.append([*plain, *padding, each, stable_hash(f"{model} {template}")])
        return np.array(rows, dtype=np.int64).reshape(len(rows), _SALT + 1)


def feature_buffer(*templates: Ints) -> Indices:
    """Room for the features that any of the template sets can yield."""
    return np.zeros(MAX_FEATS * max(map(len, templates)), dtype=np.uint32)


def drop_some(templates: Ints, share: float, random: np.random.Generator) -> Ints:
    """Leave out a random share of the templates, so that training cannot lean on a few of them."""
    return templates.compress(random.random(len(templates)) >= share, axis=0)


@kernel
def load_word(atoms: Ints, slot: int, words: Ints, position: int) -> None:
    for attribute in range(_POSITION):
        atoms[np.uint64(slot * SLOT_SIZE + attribute)] = words[np.uint64(position), attribute]
    atoms[np.uint64(slot * SLOT_SIZE + _POSITION)] = position


@kernel
def load_pair(atoms: Ints, at: int, words: Ints, first: int, second: int) -> None:
    """Fill three numbers from `at` on: signed distance, the word classes between, and shared FEATS."""
    low, high = min(first, second), max(first, second)
    atoms[at] = distance_class(second - first) if low else 0
    last = max(low, high - 1)
    atoms[at + 1] = (
        min(words[last, VERBS] - words[low, VERBS], 2)
        + 3 * min(words[last, MARKS] - words[low, MARKS], 2)
        + 9 * min(words[last, CONJUNCTIONS] - words[low, CONJUNCTIONS], 1)
    )
    atoms[at + 2] = words[low, FEAT_BITS] & words[high, FEAT_BITS]


@kernel
def distance_class(offset: int) -> int:
    length = abs(offset)
    size = min(length, 5) + (length > 6) + (length > 10) + (length > 20)
    return size if offset > 0 else -size


@kernel
def locate(templates: Ints, atoms: Ints, words: Ints, weights: Weights, features: Indices) -> int:
    """Note in `features` where each feature's weights start, begin fetching them, and return the count."""
    count = 0
    for row in range(len(templates)):
        key = templates[row, _SALT]
        for column in range(_ARITY):
            key += atoms[np.uint64(templates[row, column])] * _MIX[column]
        if templates[row, _EACH] < 0:
            count = add_feature(key, weights, features, count)
        else:
            word = atoms[templates[row, _EACH]]
            for pair in range(words[word, FEAT_COUNT]):
                count = add_feature(key + words[word, FIRST_FEAT + pair], weights, features, count)
    return count


@kernel
def add_feature(key: int, weights: Weights, features: Indices, count: int) -> int:
    start = (((key ^ (key >> 29)) * _FINISH) >> 34) & weights.mask
    prefetch(weights.values, start)
    features[np.uint64(count)] = start
    return count + 1
