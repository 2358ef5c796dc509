"""Outcomes of the task `table`, drawn from causes that are known, for tests that need no real data."""

import numpy as np
import pandas as pd
from scipy.special import expit

from lingblame.formats.frames import Frame
from support.evaluated import diagnosis_of


def planted_words(sentences, seed):
    """Loans are harder. Technical words are mostly loans, and no harder for being technical."""
    random, size = np.random.default_rng(seed), 10 * sentences
    form, is_loan = random.integers(size // 5, size=size), random.random(size) < 0.3
    words = pd.DataFrame(
        {
            "sentence": np.arange(size) // 10 + 1,
            "form": [f"w{each:05}" for each in form],
            "upos": np.array(["NOUN", "VERB"])[form % 2],
            "origin": np.where(is_loan, "loan", "native"),
            "field": np.where(random.random(size) < np.where(is_loan, 0.7, 0.1), "technical", "everyday"),
        }
    )
    return words, -2 + random.normal(0, 0.5, size // 5)[form] + 0.5 * (form % 2)


def with_outcomes(words, log_odds, effect, seed):
    """The table, and the points that the loans truly cost."""
    probability = expit(log_odds + effect * (words.origin == "loan").to_numpy())
    is_error = np.random.default_rng([seed, 1]).random(len(words)) < probability
    return words.assign(is_error=is_error), 100 * float(np.mean(probability - expit(log_odds)))


def table_diagnosis(**systems):
    table = pd.concat(each.assign(system=name) for name, each in systems.items())
    return diagnosis_of(Frame("gold", table), {}, task="table")
