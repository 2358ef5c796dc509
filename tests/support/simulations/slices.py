"""The slice search: how often it reports what is not there, and finds what is."""

from functools import cache

import numpy as np
import pandas as pd

from lingblame.analysis.budget.model import Model
from lingblame.analysis.slices.differences import differing_slices
from lingblame.analysis.slices.errors import error_slices
from lingblame.analysis.slices.space import searched
from support.planted_causes import BASELINE, real_diagnosis
from support.simulations.errors import drawn, error_probability, generator, simulated_output

RISE = 0.2


def space_of(treebank):
    return real_diagnosis(treebank).space


@cache
def searched_words(treebank):
    return searched(real_diagnosis(treebank).corpus.outputs[BASELINE].evaluation)


def _search(treebank, probability, random):
    evaluation = simulated_output(treebank, drawn(probability, random)).evaluation
    real = real_diagnosis(treebank).budgets.model(BASELINE)
    model = Model.of(real.factors, evaluation.items, real.scale, real.clusters)
    return error_slices(space_of(treebank), evaluation, model)


def _runs(treebank, cause, runs):
    for run in range(runs):
        random = generator("slices", treebank, cause, run)
        yield _search(treebank, error_probability(treebank, cause, random), random)


def top_slices(treebank, cause, runs):
    """The terms of the top slice in each run; empty where none is listed."""
    tops = (next(iter(found.values()), None) for found in _runs(treebank, cause, runs))
    return [set(top.slice.split(" & ")) if top else set() for top in tops]


def false_findings(treebank, cause, runs):
    """The share of runs that list a morphological slice, have one as a finding, and have any finding."""
    slices, outcomes = space_of(treebank).slices, []
    for found in _runs(treebank, cause, runs):
        inflected = [
            row for index, row in found.items() if any(t.kind == "morphology" for t in slices.terms_in(index))
        ]
        outcomes.append(
            {
                "listed": bool(inflected),
                "morphological": any(row.is_finding for row in inflected),
                "any": any(row.is_finding for row in found.values()),
            }
        )
    return pd.DataFrame(outcomes).mean()


def _sizes(treebank):
    space = space_of(treebank)
    return space.slices.incidence @ space.patterns.sums(searched_words(treebank))


@cache
def plantable(treebank):
    """The slices of 180 to 220 words that are one or two FEATS, or one with a POS."""
    slices, sizes = space_of(treebank).slices, _sizes(treebank)
    fitting = (np.abs(sizes - 200) <= 20) & (slices.sizes <= 2) & ~slices.made_of("control", "flag")
    return [each for each in np.flatnonzero(fitting) if all(term.is_tag for term in slices.terms_in(each))]


def planted_slice(treebank, random):
    return space_of(treebank).words_in(random.choice(plantable(treebank))) & searched_words(treebank)


def is_alike(words, planted):
    """Most of the one lies in the other, both ways."""
    return 2 * np.sum(words & planted) > max(words.sum(), planted.sum())


def power(treebank, cause, runs):
    """How often a planted slice is a finding, and how often that finding's interval covers its true cost."""
    space, outcomes = space_of(treebank), []
    for run in range(runs):
        random = generator("power", treebank, cause, run)
        planted, base = planted_slice(treebank, random), error_probability(treebank, cause, random)
        probability = np.minimum(base + RISE * planted, 1)
        rows = _search(treebank, probability, random)
        found = {
            index: space.words_in(index) & searched_words(treebank)
            for index, row in rows.items()
            if row.is_finding
        }
        exact = [rows[index] for index, words in found.items() if (words == planted).all()]
        truth = 100 * np.mean(probability - base)
        outcomes.append(
            {
                "found": any(is_alike(words, planted) for words in found.values()),
                "covered": float(exact[0].cost_low <= truth <= exact[0].cost_high) if exact else np.nan,
                "bias": exact[0].cost - truth if exact else np.nan,
            }
        )
    return pd.DataFrame(outcomes).mean()


def false_parts(treebank, cause, runs):
    """A broad feature is made harder throughout. How often a finding then blames a small part of it."""
    space, blamed = space_of(treebank), 0
    slices, sizes = space.slices, _sizes(treebank)
    broad = np.flatnonzero((np.abs(sizes - 700) <= 300) & (slices.sizes == 1) & slices.made_of("morphology"))
    for run in range(runs):
        random = generator("parts", treebank, cause, run)
        feature = random.choice(broad)
        probability = error_probability(treebank, cause, random) + RISE / 2 * space.words_in(feature)
        blamed += any(
            row.is_finding
            and slices.terms[feature, 0] in slices.terms[index]
            and 2 * row.tokens < sizes[feature]
            for index, row in _search(treebank, probability, random).items()
        )
    return blamed / runs


def false_differences(treebank, cause, runs):
    """The share of runs that report a slice for two systems whose errors arise in the same way."""
    reported = 0
    for run in range(runs):
        random = generator("differences", treebank, cause, run)
        wrong = (drawn(error_probability(treebank, cause, random), random) for _ in range(2))
        pair = ([simulated_output(treebank, each).evaluation] for each in wrong)
        reported += len(differing_slices(space_of(treebank), *pair)) > 0
    return reported / runs
