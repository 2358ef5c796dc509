"""A learning curve: what the last doubling of the training data gained, and what the next would."""

from collections.abc import Callable, Sequence
from dataclasses import replace

import numpy as np

from lingblame.analysis.budget.gaps import gap_between, gap_p_values
from lingblame.analysis.context import CorpusAnalysis
from lingblame.analysis.evaluated import EvaluatedCorpus, Output
from lingblame.analysis.settings import DiagnosisSettings
from lingblame.core.corpus import Corpus
from lingblame.core.estimate import Estimate
from lingblame.experiments.pairing import Arm, Experiment, Result, Subject, examples
from lingblame.stats.resampling import ALPHA
from lingblame.support.arrays import Floats
from lingblame.support.errors import LingblameError
from lingblame.support.files import derive_seed
from lingblame.support.wording import count, listed
from lingblame.systems.layers import up_to

LAST_DOUBLING = Experiment("more_data", "the last doubling of its training data")
NEXT_DOUBLING = Experiment("more_data", "twice the training data", kind="forecast")
SHARES = (1 / 8, 1 / 4, 1 / 2)
_BLOCK = 10
"""Sentences that are sampled together, since new data comes as running text."""
_FEWEST_BLOCKS = 32
_MISS = 0.25
"""The SD of a power law's miss, as a share of its forecast. docs/experiments.md says how well it covers."""


def learning_curve(subject: Subject, corpus: EvaluatedCorpus) -> list[Result]:
    system, gold = subject.system, subject.gold
    if (train := system.train) is None:
        return [
            Result(NEXT_DOUBLING, reason="it needs a system that lingblame trains, such as train:transition")
        ]
    try:
        parts = nested_samples(train, SHARES, derive_seed(subject.seed, "more data"))
        outputs = [
            gold.evaluate(system.trained_on(part)(gold.scored, up_to(subject.layers[0]))) for part in parts
        ]
    except LingblameError as fault:
        return [Result(NEXT_DOUBLING, reason=str(fault))]
    sizes = [len(each) for each in (*parts, train)]
    arms = [
        Arm.on_gold(f"trained on {count(size)} words", gold.scored, output.evaluation)
        for size, output in zip(sizes, (*outputs, subject.output), strict=True)
    ]
    losses = np.array([arm.losses() for arm in arms])

    def in_points(errors: Floats) -> Estimate:
        return subject.gain(arms[0].sentences, errors)

    gain, shrunk = (
        in_points(losses[-2] - losses[-1]),
        _shrunk(corpus, outputs[-1], subject.output, subject.seed),
    )
    method = f"From {count(sizes[-2])} to {count(sizes[-1])} words of training data.{shrunk}"
    curve = listed([gold.task.scale.number(in_points(each).points) for each in losses])
    law = f"A power law, fitted to losses of {curve} at {listed([count(size) for size in sizes])} words."
    return [
        Result(LAST_DOUBLING, gain, method, len(gold.scored), examples=examples(arms[-2], arms[-1], gain)),
        Result(NEXT_DOUBLING, forecast(sizes, losses, in_points), law, len(gold.scored)),
    ]


def nested_samples(train: Corpus, shares: Sequence[float], seed: int) -> list[Corpus]:
    """Each holds about its share of the words, and all of the smaller ones."""
    if train.sentence_count < _FEWEST_BLOCKS:
        raise LingblameError(f"it needs {_FEWEST_BLOCKS} training sentences, and has {train.sentence_count}")
    block = np.arange(train.sentence_count) // min(_BLOCK, train.sentence_count // _FEWEST_BLOCKS)
    order = np.random.default_rng(seed).permutation(block[-1] + 1)
    words = np.cumsum(np.bincount(block[train.sentence])[order])
    lasts = (int(np.abs(words - share * len(train)).argmin()) for share in shares)
    return [train.select(np.flatnonzero(np.isin(block, order[: last + 1]))) for last in lasts]


def forecast(sizes: Sequence[int], losses: Floats, in_points: Callable[[Floats], Estimate]) -> Estimate:
    """The gain from doubling the last size, by a line through log loss and log size.

    `losses` has the shape (sizes, sentences). The forecast is the sum of the sizes' losses, each times the
    derivative by it, so each sentence's share gives the sampling error.
    """
    totals, centred = np.maximum(losses.sum(axis=1), 0.5), np.log(sizes) - np.log(sizes).mean()
    weights = np.log(2) * centred / (centred @ centred)
    kept = np.exp(weights @ np.log(totals))
    derivatives = -totals[-1] * kept * weights / totals
    derivatives[-1] += 1 - kept
    gain = in_points(derivatives @ losses)
    widening = np.sqrt(1 + (_MISS * gain.points / (gain.standard_error or 1)) ** 2)
    # Satterthwaite: however few the clusters are, the added variance is not estimated from them.
    return replace(gain, spread=gain.spread * widening, degrees=gain.degrees * widening**4)


def _shrunk(corpus: EvaluatedCorpus, half: Output, whole: Output, seed: int) -> str:
    """A sentence on the causes that clearly cost less with all the data, by the gap between the runs."""
    outputs = {
        name: replace(each, run_of=None, seed=None) for name, each in (("half", half), ("whole", whole))
    }
    gap = gap_between(
        CorpusAnalysis(replace(corpus, outputs=outputs), DiagnosisSettings(), seed), "half", "whole"
    )
    p_values = gap_p_values(gap)
    causes = [
        f"{line.title} ({corpus.task.scale.number(line.points)})"
        for cause, line in gap.ordered()
        if line.kind != "general" and line.points > 0 and p_values.get(cause, 1) <= ALPHA
    ]
    return f" It shrank the cost of {listed(causes)}." if causes else " It shrank no one cause clearly."
