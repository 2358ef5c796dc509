"""How often intervals hold the truth, and paired tests reject it."""

from dataclasses import replace
from functools import cache

import numpy as np
import pandas as pd
from scipy.special import expit

from lingblame.analysis.context import resamples_of
from lingblame.analysis.evaluated import EvaluatedCorpus
from lingblame.analysis.settings import DiagnosisSettings
from lingblame.core.items import accuracy_counts
from lingblame.core.scale import LOGIT
from lingblame.core.task import TOKEN_ACCURACY
from lingblame.papers.rehbein2017.recommendation import GAIN, recommend
from lingblame.papers.rehbein2017.schemes.names import ALL_ENCODINGS
from lingblame.stats.clusters import Clusters, mean_intervals
from lingblame.stats.comparison import compare_groups, compare_pairs
from lingblame.stats.resampling import Resamples
from lingblame.stats.scores import ResampledScores, score_intervals
from lingblame.tasks import udp
from lingblame.tasks.registry import task_named
from support.labelled import real_gold
from support.samples import input_of
from support.simulations.errors import POOR, generator

TEAMS = ("HIT-SCIR-18", "Stanford-18", "Uppsala-18")
"""A pair is the first two of these that the mirror has for a treebank."""
PARSING = task_named("udp")
LAS = PARSING.metric("las")


@cache
def real_pair(treebank):
    gold, _, systems = real_gold(treebank)
    pair = [name for name in TEAMS if name in systems][:2]
    return [udp.evaluate(gold, input_of(systems[name]), udp.ParsingOptions()) for name in pair]


def _covers(metric, counts, resamples, truth):
    row = score_intervals([(metric, [counts])], resamples).iloc[0]
    return row.low <= truth <= row.high


def _covers_difference(metric, both, chosen, resamples):
    scores = ResampledScores.of(metric, {"one": both[0][chosen], "other": both[1][chosen]}, resamples)
    pair = compare_pairs(scores).iloc[0]
    return pair.low <= metric.of(both[0]) - metric.of(both[1]) <= pair.high


def coverage(treebank, sentences, runs):
    """The test set is the population, and each run samples sentences from it."""
    gold, (first, second) = real_gold(treebank)[0], real_pair(treebank)
    nouns, right = (
        first.items.labelled & (gold.upos == "NOUN"),
        accuracy_counts(gold, ~first.items.wrong, first.items.labelled),
    )
    outcomes = []
    for run in range(runs):
        chosen = generator("coverage", treebank, sentences, run).integers(gold.sentence_count, size=sentences)
        resamples = Resamples(sentences, 1000, run)
        words = np.concatenate([np.arange(*gold.starts[each : each + 2]) for each in chosen])
        sentence = np.repeat(np.arange(sentences), np.diff(gold.starts)[chosen])
        low, high = mean_intervals(nouns[words].astype(int), 2, first.items.wrong[words], sentence, LOGIT)
        outcome = {
            "error rate": _covers(TOKEN_ACCURACY, right[chosen], resamples, TOKEN_ACCURACY.of(right)),
            "error rate of nouns": low[1] <= first.items.wrong[nouns].mean() <= high[1],
        }
        for name in ("las", "clas"):
            both = first.counts[name], second.counts[name]
            outcome[f"{name} difference"] = _covers_difference(PARSING.metric(name), both, chosen, resamples)
        outcomes.append(outcome)
    return pd.DataFrame(outcomes).mean()


def _resamples(words, run):
    corpus = EvaluatedCorpus("sample", PARSING, words, None, {}, 0)
    return resamples_of(corpus, DiagnosisSettings(resamples=1000), run)


def coverage_by_document(treebank, runs):
    """Gold's documents are the population, and each run samples as many from it."""
    gold, both = real_gold(treebank)[0], [each.counts["las"] for each in real_pair(treebank)]
    document, outcomes = Clusters(gold).document, []
    members = [np.flatnonzero(document == each) for each in range(document.max() + 1)]
    for run in range(runs):
        picks = generator("documents", treebank, run).integers(len(members), size=len(members))
        chosen = np.concatenate([members[each] for each in picks])
        names = np.repeat(np.arange(len(picks)), [len(members[each]) for each in picks]).astype(str)
        resamples = _resamples(replace(gold.select(chosen), metadata={"document": names.astype(object)}), run)
        counts, truth = both[0][chosen], LAS.of(both[0])
        outcomes.append(
            {
                "LAS": _covers(LAS, counts, resamples, truth),
                "difference": _covers_difference(LAS, both, chosen, resamples),
                "by sentence": _covers(LAS, counts, replace(resamples, unit=None), truth),
            }
        )
    return pd.DataFrame(outcomes).mean()


def planted_coverage(treebank, runs, document_sd=0.3):
    """The log-odds of an error vary by gold's document, and by sentence."""
    gold, outcomes = real_gold(treebank)[0], []
    document, lengths = Clusters(gold).document, np.diff(gold.starts)
    points, weights = np.polynomial.hermite_e.hermegauss(40)
    truth = 100 * np.average(expit(1.5 + np.hypot(document_sd, 0.5) * points), weights=weights)
    for run in range(runs):
        random, resamples = generator("planted documents", treebank, run), _resamples(gold, run)
        luck = random.normal(0, document_sd, document.max() + 1)[document]
        right = random.binomial(lengths, expit(1.5 + luck + random.normal(0, 0.5, len(lengths))))
        counts = np.column_stack([right, lengths, lengths])
        outcomes.append(
            {
                "LAS": _covers(LAS, counts, resamples, truth),
                "by sentence": _covers(LAS, counts, replace(resamples, unit=None), truth),
            }
        )
    return pd.DataFrame(outcomes).mean()


def false_rejections(treebank, runs):
    """The share of p <= 0.05 when each sentence's two outputs are dealt to the two systems at random."""
    one, other = (each.counts["clas"] for each in real_pair(treebank))
    rejected = 0
    for run in range(runs):
        swap = generator("swaps", treebank, run).random((len(one), 1)) < 0.5
        counts = {"one": np.where(swap, other, one), "other": np.where(swap, one, other)}
        scores = ResampledScores.of(PARSING.metric("clas"), counts, Resamples(len(swap), 500, run))
        rejected += compare_pairs(scores).p_value[0] <= 0.05
    return rejected / runs


def p_against_itself(treebank):
    counts = real_pair(treebank)[0].counts["las"]
    twice = ResampledScores.of(LAS, {"one": counts, "same": counts}, Resamples(len(counts), 1000, 0))
    return compare_pairs(twice).p_value[0]


def equal_encodings(seeds, seed_sd, runs):
    """Encodings of equal worth: how often the interval holds zero, and how often one is recommended.

    Each seed shifts the accuracy by a normal draw with `seed_sd` points.
    """
    lengths = np.diff(real_gold(POOR)[0].starts)
    groups = {name: [f"{name}{seed}" for seed in range(seeds)] for name in ALL_ENCODINGS}
    resamples, outcomes = Resamples(len(lengths), 500, 0), []
    for run in range(runs):
        random = generator("seeds", seeds, str(seed_sd), run)
        luck = {name: random.normal(0, seed_sd / 100) for group in groups.values() for name in group}
        dev, test = (
            ResampledScores.of(
                LAS,
                {
                    name: np.column_stack([random.binomial(lengths, ease + shift), lengths, lengths])
                    for name, shift in luck.items()
                },
                resamples,
            )
            for ease in random.uniform(0.6, 0.9, (2, len(lengths)))
        )
        pair = compare_groups(test, groups).iloc[0]
        recommended = recommend(dict(zip(dev.systems, dev.score, strict=True)), test, groups).verdict == GAIN
        outcomes.append({"covered": pair.low <= 0 <= pair.high, "recommended": recommended})
    return pd.DataFrame(outcomes).mean()
