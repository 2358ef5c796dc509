"""How often intervals hold the truth, and paired tests reject it."""

from dataclasses import replace
from functools import cache
from itertools import count
from types import SimpleNamespace

import numpy as np
import pandas as pd
from scipy.special import expit

from lingblame.analysis.context import resamples_of
from lingblame.analysis.evaluated import EvaluatedCorpus
from lingblame.analysis.settings import DiagnosisSettings
from lingblame.core.items import accuracy_counts
from lingblame.core.metric import ratio_metric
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
from support.evaluated import tabulated
from support.labelled import real_gold
from support.mirror import mirror_path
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


@cache
def real_documents(name):
    """A metric, its counts in two real outputs, and the document of each sentence.

    `name` is a treebank, or one of the metrics f1 (HIPE 2022), wer (VoxPopuli), chrf and bleu (WMT24).
    """
    if name == "f1":
        task, files = "ner", ("gold", "team4_bundle4_newseye_fi_1", "neurbsl_bundle3_newseye_fi_1")
        paths = [mirror_path(f"ner/hipe2022-fi/{each}.tsv.xz") for each in files]
    elif name == "wer":
        task, files = "asr", ("small", "small", "large-v2")
        paths = [mirror_path(f"asr/voxpopuli_fi/whisper_{each}.tsv.xz") for each in files]
    elif name in ("chrf", "bleu"):
        task, files = "translation", ("refA", "GPT-4", "IKUN")
        paths = [mirror_path(f"mt/wmt24-en-cs/systems/{each}.txt.xz") for each in files]
    else:
        return LAS, [each.counts["las"] for each in real_pair(name)], Clusters(real_gold(name)[0]).document
    corpus = tabulated(paths[0], {"one": paths[1], "other": paths[2]}, task).corpus
    document = corpus.clusters.document
    if task == "asr":
        document = pd.factorize(pd.read_csv(paths[0], sep="\t")["date"])[0]
    elif task == "translation":
        # The first line is WMT's canary, which is not scored.
        named = pd.read_csv(paths[0].parents[1] / "docs.tsv.xz", sep="\t", header=None, skiprows=1)
        document = pd.factorize(named[1])[0]
    return (
        corpus.task.metric(name),
        [each.evaluation.counts[name] for each in corpus.outputs.values()],
        document,
    )


def coverage_by_document(metric, both, document, documents, runs, link=LOGIT):
    """The documents are the population, and each run draws so many, until they give an interval."""
    members, outcomes = [np.flatnonzero(document == each) for each in range(document.max() + 1)], []
    truth, numbers = metric.of(both[0]), count()
    while len(outcomes) < runs:
        run = next(numbers)
        picks = generator("documents", metric.name, documents, run).integers(len(members), size=documents)
        chosen, sizes = (
            np.concatenate([members[each] for each in picks]),
            [len(members[each]) for each in picks],
        )
        words = SimpleNamespace(
            metadata={"document": np.repeat(np.arange(documents), sizes)},
            written_by=None,
            sentence_count=len(chosen),
        )
        resamples, counts = Resamples(len(chosen), 1000, run, Clusters(words).unit), both[0][chosen]
        row = score_intervals([(metric, [counts])], resamples, link).iloc[0]
        if not row.reason:
            outcomes.append(
                {
                    "score": row.low <= truth <= row.high,
                    "difference": _covers_difference(metric, both, chosen, resamples),
                    "by sentence": _covers(metric, counts, replace(resamples, unit=None), truth),
                }
            )
    return pd.DataFrame(outcomes).mean()


def continuous_documents():
    """As `real_documents`, for a skewed loss in 200 made-up documents of very unequal size and difficulty."""
    random = generator("continuous documents")
    document = np.repeat(np.arange(200), 10 + random.lognormal(3, 1, 200).astype(int))
    lengths = random.integers(3, 30, len(document))
    means = random.lognormal(1, 0.3, 200)[document] * random.lognormal(0, 0.1, (2, 200))[:, document]
    both = [np.column_stack([random.gamma(lengths, mean), lengths]) for mean in means]
    return ratio_metric("loss", "loss", {"loss": 1}, {"gold": 1}, higher_is_better=False), both, document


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
