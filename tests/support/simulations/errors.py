"""The chance that each gold word is wrong, and outputs drawn from it."""

from dataclasses import replace
from functools import cache

import numpy as np
import pandas as pd
from scipy.special import expit

from lingblame.core.items import accuracy_counts
from lingblame.features.registry import CONTROL
from lingblame.features.word_types import POS
from lingblame.support.arrays import distinct_patterns, pack_bits
from lingblame.support.files import derive_seed
from support.labelled import has, real_gold
from support.planted_causes import BASELINE, STRENGTH, background, exposure, real_diagnosis, with_wrong

RICH, POOR, HUNGARIAN = "tr_imst", "af_afribooms", "hu_szeged"
PLANTED = {RICH: ("U:Case=Gen", "U:Number=Plur"), POOR: ("U:Number=Plur", "LEN=10+")}


def generator(*identity):
    return np.random.default_rng(derive_seed(0, *identity))


@cache
def _forms(treebank):
    return pd.factorize(pd.Series(real_gold(treebank)[0].form).str.lower())[0]


def error_probability(treebank, cause, random):
    """Random rates follow Beta(1, 3), whose mean is 0.25."""
    gold, features, _ = real_gold(treebank)

    def by(group):
        return random.beta(1, 3, group.max() + 1)[group]

    def by_categories(*names):
        return by(
            distinct_patterns(pack_bits(features.matrix[:, features.in_categories(*names)]))[1][
                features.word_type
            ]
        )

    def by_arc_length(otherwise):
        return 1 - (1 - otherwise) * (1 - STRENGTH * exposure(treebank, "arc_length"))

    word = _forms(treebank)
    causes = {
        "nothing": lambda: np.full(len(gold), 0.25),
        "len_freq": lambda: by_categories(*CONTROL),
        "pos": lambda: by_categories(POS),
        "word": lambda: by(word),
        "word, mostly wrong": lambda: 1 - by(word),
        "word, seldom wrong": lambda: by(word) / 8,
        "sentence": lambda: by(gold.sentence),
        "word and sentence": lambda: (by(word) + by(gold.sentence)) / 2,
        "oblique case": lambda: _by_case(features, "Acc", "Gen", "Dat", "Loc", "Abl", "Ins"),
        "narrow case": lambda: _by_case(features, "Gen", "Dat"),
        "conjunction": lambda: np.where(has(features, *PLANTED[treebank]), 0.6, 0.2),
        "arc length": lambda: by_arc_length(0.13),
        "arc length and luck": lambda: by_arc_length(expit(background(gold, random))),
    }
    return causes[cause]()


def _by_case(features, *cases):
    """Words in one of the cases are wrong half the time, and all others one time in five."""
    return np.where(np.any([has(features, f"U:Case={case}") for case in cases], axis=0), 0.5, 0.2)


def drawn(probability, random):
    return random.random(len(probability)) < probability


def simulated_output(treebank, wrong):
    """The baseline's output with other wrong words. Its tokens and tags stay, and the errors they force."""
    output = real_diagnosis(treebank).corpus.outputs[BASELINE]
    real = output.evaluation
    wrong = wrong | (real.items.forced_by != "")
    evaluation = replace(
        real,
        counts={"las": accuracy_counts(output.words, ~wrong, real.items.in_budget)},
        items=with_wrong(real.items, wrong),
    )
    return replace(output, evaluation=evaluation)
