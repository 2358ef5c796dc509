"""The regression gate on pairs of versions: false alarms, and planted regressions."""

from functools import cache

import numpy as np
import pandas as pd

from support.planted_causes import real_diagnosis
from support.simulations.errors import drawn, error_probability, generator
from support.simulations.intervals import real_pair
from support.simulations.seeds import gate_on, outcome
from support.simulations.slices import RISE, is_alike, planted_slice, searched_words

NOISES = ("real outputs dealt by sentence", "the same chances", "luck of their own")


@cache
def _real_errors(treebank):
    return np.array([each.items.lost > 0 for each in real_pair(treebank)])


def equal_versions(treebank, noise, random):
    """The wrong words of two versions, of which neither is the better."""
    if noise == "real outputs dealt by sentence":
        words = real_diagnosis(treebank).corpus.words
        swap = (random.random(words.sentence_count) < 0.5)[words.sentence]
        return np.where(swap, _real_errors(treebank)[::-1], _real_errors(treebank))
    chances = [error_probability(treebank, "arc length and luck", random)] * 2
    if noise == "luck of their own":
        chances = [error_probability(treebank, "word and sentence", random) for _ in range(2)]
    return np.array([drawn(each, random) for each in chances])


def _changes(treebank, new, old):
    return gate_on(real_diagnosis(treebank), [new], [old])


def false_alarms(treebank, noise, runs):
    pairs = (equal_versions(treebank, noise, generator("gate", treebank, noise, run)) for run in range(runs))
    return pd.DataFrame(outcome(_changes(treebank, *pair)) for pair in pairs).mean()


def catches(treebank, noise, runs):
    """How often the gate fails on a planted slice, and names it. As many errors are mended elsewhere."""
    outcomes = []
    for run in range(runs):
        random = generator("regression", treebank, noise, run)
        (new, old), planted = equal_versions(treebank, noise, random), planted_slice(treebank, random)
        right = np.flatnonzero(planted & ~new)
        broken = random.permutation(right)[: round(RISE * planted.sum())]
        mended = random.permutation(np.flatnonzero(searched_words(treebank) & ~planted & new))[: len(broken)]
        new[broken], new[mended] = True, False
        found = _changes(treebank, new, old)
        named = any(each.kind == "slice" and is_alike(each.words, planted) for each in found)
        outcomes.append({**outcome(found), "names it": named})
    return pd.DataFrame(outcomes).mean()
