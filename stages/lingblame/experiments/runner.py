"""Run every experiment on the systems of a corpus, and make the tables of their results."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from typing import Any

import numpy as np

from lingblame.analysis.evaluated import GOLD_TAGS, EvaluatedCorpus
from lingblame.analysis.gold import Gold
from lingblame.core.estimate import mean_over_seeds
from lingblame.experiments import gold_input, more_data, swaps
from lingblame.experiments.pairing import Result, Subject
from lingblame.experiments.rewrites import Rewrites, Rewritten, apply_rewrites, own_rewrite
from lingblame.features.language import Language
from lingblame.formats.entities import TAG
from lingblame.stats.comparison import holm
from lingblame.support.errors import LingblameError
from lingblame.support.tables import Tables
from lingblame.systems.system import System

MOST_PASSES = 12
"""Of the model over the test text, for all experiments but the user's own."""
_BUILT_IN = (
    *gold_input.STEPS.values(),
    *(swap.experiment for swap in (*swaps.OF_WORDS, *swaps.OF_NAMES)),
    more_data.LAST_DOUBLING,
)


def experiment_tables(
    corpus: EvaluatedCorpus,
    gold: Gold,
    language: Language,
    live: Mapping[str, System],
    seed: int,
    rewrites: Rewrites | None = None,
    measured: Mapping[str, Iterable[Result]] | None = None,
) -> Tables:
    """`live` has the systems that can be run again, and `measured` further results, by output."""
    if rewrites and not live:
        raise LingblameError("experiments: a rewrite needs a system that can be run and that labels words")
    rewritten = apply_rewrites(rewrites or {}, gold.scored, dict.fromkeys(each.name for each in _BUILT_IN))
    results: dict[str, list[Result]] = {}
    for name, output in corpus.outputs.items():
        own = list((measured or {}).get(name, ()))
        if name in live:
            subject = Subject(live[name], gold, output, corpus.clusters, seed)
            own = list(_on_live_system(subject, corpus, language, rewritten))
        if GOLD_TAGS in output.variants:
            own = [each for each in own if each.experiment.name != GOLD_TAGS]
            own.append(gold_input.given_gold_tags(gold, output, corpus.clusters))
        results[name] = own
    for name, runs in corpus.systems.items():
        results.setdefault(name, list(_means([results[run] for run in runs])))
    return {
        "measurements": [{"system": name, **row} for name, own in results.items() for row in _rows(own)],
        "experiment_examples": [
            {"system": name, "name": each.experiment.name, "ordinal": place, **row}
            for name, own in results.items()
            for each in own
            for place, row in enumerate(each.examples, 1)
        ],
    }


def _on_live_system(
    subject: Subject, corpus: EvaluatedCorpus, language: Language, rewritten: Sequence[Rewritten]
) -> Iterator[Result]:
    spent = len(subject.layers) - 1 + len(more_data.SHARES) * (subject.system.train is not None)
    yield from gold_input.step_by_step(subject)
    chosen = swaps.OF_NAMES if TAG in subject.gold.scored.extra else swaps.OF_WORDS
    yield from swaps.matched_swaps(subject, language, MOST_PASSES - spent, chosen)
    yield from more_data.learning_curve(subject, corpus)
    yield from (own_rewrite(subject, each) for each in rewritten)


def _means(runs: Sequence[Sequence[Result]]) -> Iterator[Result]:
    """Over a system's training runs, of the experiments that all of them have."""
    by_experiment = [{each.experiment: each for each in run} for run in runs]
    for experiment, first in by_experiment[0].items():
        own = [run[experiment] for run in by_experiment if experiment in run]
        if len(own) == len(runs):
            if failed := next((each for each in own if each.reason), None):
                yield failed
                continue
            gain = mean_over_seeds([each.gain for each in own if each.gain])
            arms = {column: mean_over_seeds([each.arms[column] for each in own]) for column in first.arms}
            yield replace(first, gain=gain, arms=arms, examples=())


def _rows(results: Sequence[Result]) -> Iterator[dict[str, Any]]:
    raw = {
        each.experiment: each.gain.p_value
        for each in results
        if each.gain and each.experiment.kind == "measured" and not np.isnan(each.gain.p_value)
    }
    p_values = dict(zip(raw, holm(np.array(list(raw.values()))).tolist(), strict=True))
    for each in results:
        yield {
            **vars(each.experiment),
            "budget_lines": " ".join(each.experiment.budget_lines),
            **{key: getattr(each.gain, key, np.nan) for key in ("points", "low", "high")},
            **{
                column + end: getattr(each.arms.get(column), key, np.nan)
                for column in ("rewrite_gain", "placebo_gain")
                for end, key in (("", "points"), ("_low", "low"), ("_high", "high"))
            },
            "p_value": p_values.get(each.experiment, np.nan),
            **{key: getattr(each, key) for key in ("words", "coverage", "method", "reason")},
        }
