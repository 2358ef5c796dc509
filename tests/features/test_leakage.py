"""Columns worked out from the outcome are found, and planted causes are not, however strong."""

import numpy as np
import pandas as pd
import pytest

from lingblame.core.items import Items
from lingblame.features.leakage import without_leak
from lingblame.features.user_columns import word_column
from support.evaluated import tabulated
from support.samples import conllu_text

SEEDS = range(5)


class Sample:
    def __init__(self, seed, sentences=150):
        self.random = np.random.default_rng(seed)
        self.sentence = np.repeat(np.arange(sentences), self.random.integers(4, 16, sentences))

    def of_words(self):
        return self.random.random(len(self.sentence))

    def of_sentences(self):
        return self.random.random(self.sentence[-1] + 1)[self.sentence]

    def errors(self, chance):
        return (self.of_words() < chance) * 1.0

    def bits(self, mean=0):
        return mean + self.random.gamma(2, 2, len(self.sentence))

    def per_sentence(self, loss, how):
        return pd.Series(loss).groupby(self.sentence).transform(how).to_numpy()

    def checked(self, values, loss):
        return without_leak(word_column("x", pd.Series(values)), Items.of(loss), self.sentence)


LEAKS = {
    "exact match": (False, lambda s, loss: loss == 0),
    "almost exact match": (False, lambda s, loss: (loss == 0) ^ (s.of_words() < 0.001)),
    "kind of error": (False, lambda s, loss: np.where(loss, np.where(s.errors(0.5), "a", "b"), None)),
    "edit distance": (False, lambda s, loss: loss * (1 + (5 * s.of_words()).astype(int))),
    "error rate": (False, lambda s, loss: s.per_sentence(loss, "mean").round(2)),
    "count of errors": (False, lambda s, loss: s.per_sentence(loss, "sum")),
    "sentence is right": (False, lambda s, loss: s.per_sentence(loss, "max") == 0),
    "CER": (False, lambda s, loss: s.per_sentence(loss * s.of_words() ** 3, "mean")),
    "probability": (True, lambda s, loss: 2**-loss),
    "rounded nats": (True, lambda s, loss: (loss * np.log(2)).round(1)),
    "threshold": (True, lambda s, loss: np.where(loss > 6, "hard", "easy")),
    "perplexity": (True, lambda s, loss: 2 ** s.per_sentence(loss, "mean")),
    "log probability": (True, lambda s, loss: -s.per_sentence(loss, "sum")),
}
CAUSES = {
    "none": lambda s: (s.of_sentences(), s.errors(0.2)),
    "nearly all or nothing": lambda s: (x := s.of_words() < 0.2, s.errors(np.where(x, 0.95, 0.02))),
    "always wrong": lambda s: (x := s.of_words() < 0.1, s.errors(np.where(x, 1, 0.05))),
    "behind every error": lambda s: (x := s.of_words() < 0.03, s.errors(0.6 * x)),
    "ruined sentences": lambda s: (x := s.of_sentences() < 0.3, s.errors(np.where(x, 0.9, 0.02))),
    "all others are clean": lambda s: (x := s.of_sentences(), s.errors(0.6 * (x < 0.3))),
    "the only cause": lambda s: (x := s.of_sentences() < 0.5, s.errors(0.4 * x)),
    "the only cause, mild": lambda s: (x := s.of_sentences() < 0.5, s.errors(0.2 * x)),
    "sets the chance": lambda s: (x := s.of_sentences(), s.errors(x)),
    "length": lambda s: (np.bincount(s.sentence)[s.sentence], s.errors(0.3)),
    "thirty bits": lambda s: (x := s.of_words() < 0.5, s.bits(30 * x)),
    "bits of sentences": lambda s: (x := s.of_sentences(), s.bits(20 * x)),
}


@pytest.mark.parametrize("name", LEAKS)
def test_a_column_made_from_the_outcome_is_no_cause(name):
    is_continuous, restate = LEAKS[name]
    for sample in map(Sample, SEEDS):
        loss = sample.bits() if is_continuous else sample.errors(0.15)
        column = sample.checked(restate(sample, loss), loss)
        assert (column.use.cause, column.use.sliced) == (None, False)
        assert "restates the outcome" in column.notes[0]


@pytest.mark.parametrize("name", CAUSES)
def test_a_planted_cause_stays_one(name):
    for sample in (Sample(seed, sentences) for seed in SEEDS for sentences in (30, 150)):
        assert sample.checked(*CAUSES[name](sample)).use.cause


def test_a_rough_copy_of_the_outcome_stays_with_a_note():
    sample = Sample(0)
    loss = sample.errors(0.3)
    column = sample.checked((loss > 0) ^ (sample.of_words() < 0.025), loss)
    assert column.use.cause
    assert "alone explains" in column.notes[0]


def test_what_restates_one_system_is_left_out_for_all_whatever_its_name_and_way_in():
    sample = Sample(0, 300)
    wrong, other = (sample.errors(0.3)[:300] > 0 for _ in range(2))

    def parsed(errors):
        return conllu_text(*(f"a/X/0/root b/X/1/{'dep' if each else 'obj'}" for each in errors))

    gold = "".join(f"# genre = {each}\n{parsed([False])}" for each in wrong)
    table = pd.DataFrame({"sentence": range(1, 301), "noise": wrong, "correct": sample.of_words()[:300]})
    result = tabulated(gold, {"a": parsed(wrong), "b": parsed(other)}, columns=table.to_csv(index=False))
    for output in result.corpus.outputs.values():
        causes = {name: bool(output.columns[name].use.cause) for name in ("genre", "noise", "correct")}
        assert causes == {"genre": False, "noise": False, "correct": True}
    assert sum("restates the outcome" in row["note"] for row in result.tables["notes"]) == 2
