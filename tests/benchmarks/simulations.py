"""The diagnosis on real gold data with simulated errors, where the truth is known.

python tests/benchmarks/simulations.py [gains] [power] [importance] [slices] [coverage] [seeds] [limits]

Each part prints its figures beside their targets. tests/stats/test_simulations.py runs small versions.
"""

import sys
import time
from functools import cache
from pathlib import Path

import numpy as np
import pandas as pd

sys.path.insert(0, str(Path(__file__).parents[1]))
from lingblame.features.registry import CONTROL
from lingblame.features.families.tags import POS
from lingblame.learn.settings import ClassifierSettings
from lingblame.schemes.names import ALL_ENCODINGS
from lingblame.seeds import derive_seed
from lingblame.stats.comparison import compare_pairs
from lingblame.stats.resampled_scores import ResampledScores
from lingblame.analysis.prediction.gains import corrected_gains
from lingblame.analysis.prediction.importance import held_out_importance
from lingblame.analysis.prediction.intervals import score_intervals
from lingblame.analysis.prediction.tokens import full_and_control
from lingblame.analysis.prediction.permutation import merge_spellings, strata
from lingblame.stats.rates import rate_intervals
from lingblame.analysis.recommendation import GAIN, recommend
from lingblame.stats.resampling import Resamples
from lingblame.stats.seed_groups import compare_groups
from lingblame.analysis.slices.describe import SliceSpace, differing_slices, error_slices
from lingblame.tasks import udp
from lingblame.tasks.evaluation import Counts, Evaluation, Rules
from support.labelled import has, planted_errors, real_gold

RICH, POOR = "tr_imst", "af_afribooms"
PLANTED = {RICH: ("U:Case=Gen", "U:Number=Plur"), POOR: ("U:Number=Plur", "LEN=10+")}
SYSTEMS = ("HIT-SCIR-18", "Stanford-18")
RUNS = 100
TREES = 10
PERMUTATIONS = 19


def generator(*identity):
    return np.random.default_rng(derive_seed(0, *identity))


@cache
def space_of(treebank):
    return SliceSpace.of(*real_gold(treebank)[:2])


def error_probability(treebank, cause, random):
    """The chance that each gold word is wrong. Random rates follow Beta(1, 3), whose mean is 0.25."""
    gold, features, _ = real_gold(treebank)

    def by(group):
        return random.beta(1, 3, group.max() + 1)[group]

    word = space_of(treebank).clusters.word
    causes = {
        "nothing": lambda: np.full(len(gold), 0.25),
        "len_freq": lambda: by(strata(features, CONTROL)[features.word_type]),
        "pos": lambda: by(strata(features, (POS,))[features.word_type]),
        "word": lambda: by(word),
        "word, mostly wrong": lambda: 1 - by(word),
        "word, seldom wrong": lambda: by(word) / 8,
        "sentence": lambda: by(gold.sentence),
        "word and sentence": lambda: (by(word) + by(gold.sentence)) / 2,
        "oblique case": lambda: by_case(features, "Acc", "Gen", "Dat", "Loc", "Abl", "Ins"),
        "narrow case": lambda: by_case(features, "Gen", "Dat"),
        "conjunction": lambda: np.where(has(features, *PLANTED[treebank]), 0.6, 0.2),
    }
    return causes[cause]()


def by_case(features, *cases):
    """Words in one of the cases are wrong half the time, and all others one time in five."""
    return np.where(np.any([has(features, f"U:Case={case}") for case in cases], axis=0), 0.5, 0.2)


def simulated_tokens(treebank, cause, run):
    probability = error_probability(treebank, cause, generator(treebank, cause, run))
    tokens = planted_errors(treebank, probability, derive_seed(0, "errors", treebank, cause, run))
    return merge_spellings(tokens, real_gold(treebank)[0].form)


def simulated_evaluation(probability, random):
    return Evaluation(np.ones(len(probability), dtype=bool), random.random(len(probability)) < probability)


def gains(treebank, cause, control, runs, trees=TREES, permutations=PERMUTATIONS):
    """By learner: the mean gain with and without correction, and the share of p-values of at most 0.05."""
    settings, frames = ClassifierSettings(trees=trees), []
    for run in range(runs):
        tokens = simulated_tokens(treebank, cause, run)
        observed = full_and_control(tokens, settings, run)
        frames.append(corrected_gains(tokens, observed, settings, permutations, run, run, [control]))
    found = pd.concat(frames)
    found = found.assign(
        uncorrected=found.full_score - found.control_score, significant=found.p_value <= 0.05
    )
    return found.groupby(found.learner + " " + found.measure)[["uncorrected", "gain", "significant"]].mean()


def held_out(treebank, cause, runs, trees=TREES):
    """By category: the mean held-out importance, and the share of intervals that lie above zero."""
    resamples = Resamples(real_gold(treebank)[0].sentence_count, 500, 0)
    settings = ClassifierSettings(trees=trees)
    found = pd.concat(
        held_out_importance(simulated_tokens(treebank, cause, run), settings, resamples, run)
        for run in range(runs)
    )
    return found.assign(above_zero=found.low > 0).groupby(level=0)[["value", "above_zero", "auc"]].mean()


def top_slices(treebank, cause, runs):
    """The terms of the top slice in each run; empty where none is reported."""
    tops = []
    for run in range(runs):
        random = generator("slices", treebank, cause, run)
        evaluation = simulated_evaluation(error_probability(treebank, cause, random), random)
        names = error_slices(space_of(treebank), evaluation)["slice"]
        tops.append(set(names[0].split(" & ")) if len(names) else set())
    return tops


def false_differences(treebank, cause, runs):
    """The share of runs that report a slice for two systems whose errors arise in the same way."""
    reported = 0
    for run in range(runs):
        random = generator("differences", treebank, cause, run)
        pair = ([simulated_evaluation(error_probability(treebank, cause, random), random)] for _ in range(2))
        reported += len(differing_slices(space_of(treebank), *pair)) > 0
    return reported / runs


def of_sentences(counts, chosen):
    return Counts(counts.correct[chosen], counts.gold[chosen], counts.system[chosen])


@cache
def real_pair(treebank):
    gold, _, systems = real_gold(treebank)
    return [udp.evaluate(gold, systems[name], Rules()) for name in SYSTEMS]


def coverage(treebank, sentences, runs):
    """How often intervals hold the truth. The test set is the population, and each run samples from it."""
    gold, (first, second) = real_gold(treebank)[0], real_pair(treebank)
    nouns = first.labelled & (gold.upos == "NOUN")
    outcomes = []
    for run in range(runs):
        random = generator("coverage", treebank, sentences, run)
        chosen, resamples = (
            random.integers(gold.sentence_count, size=sentences),
            Resamples(sentences, 1000, run),
        )
        words = np.concatenate([np.arange(*gold.starts[each : each + 2]) for each in chosen])
        sentence = np.repeat(np.arange(sentences), np.diff(gold.starts)[chosen])
        sample = Evaluation(first.labelled[words], first.wrong[words])
        rate = score_intervals(sample, sentence, resamples).iloc[0]
        low, high = rate_intervals(nouns[words].astype(int), 2, sample.wrong, sentence)
        outcome = {
            "error rate": rate.low <= first.wrong.sum() / first.labelled.sum() <= rate.high,
            "error rate of nouns": low[1] <= first.wrong[nouns].mean() <= high[1],
        }
        for metric in ("las", "clas"):
            one, other = first.counts[metric], second.counts[metric]
            counts = {"one": of_sentences(one, chosen), "other": of_sentences(other, chosen)}
            pair = compare_pairs(ResampledScores.of(counts, resamples)).iloc[0]
            outcome[f"{metric} difference"] = pair.low <= one.score - other.score <= pair.high
        outcomes.append(outcome)
    return pd.DataFrame(outcomes).mean()


def false_rejections(treebank, runs):
    """The share of p <= 0.05 when each sentence's two outputs are dealt to the two systems at random."""
    one, other = (np.array([*vars(each.counts["clas"]).values()]) for each in real_pair(treebank))
    rejected = 0
    for run in range(runs):
        swap = generator("swaps", treebank, run).random(one.shape[1]) < 0.5
        counts = {"one": Counts(*np.where(swap, other, one)), "other": Counts(*np.where(swap, one, other))}
        rejected += (
            compare_pairs(ResampledScores.of(counts, Resamples(len(swap), 500, run))).p_value[0] <= 0.05
        )
    return rejected / runs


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
                {
                    name: Counts(random.binomial(lengths, ease + shift), lengths, lengths)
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


def report(label, value, low=-np.inf, high=np.inf):
    """Print one figure, and say whether it is on target."""
    met = low <= value <= high
    target = f"target {low:g} to {high:g}" if np.isfinite([low, high]).any() else ""
    print(f"{label:<72}{value:8.4f}  {target}{'' if met else '  MISSED'}", flush=True)
    return met


def check_gains():
    nulls = [("word", "len_freq"), ("len_freq", "len_freq"), ("pos", "pos_len_freq")]
    for cause, control in nulls:
        for treebank in (POOR, RICH):
            for learner, row in gains(treebank, cause, control, RUNS).iterrows():
                label = f"{treebank}, errors by {cause}, {learner} over {control}"
                yield report(f"{label}: uncorrected", row.uncorrected)
                yield report(f"{label}: gain", row.gain, -0.015, 0.007)
                yield report(f"{label}: p <= 0.05", row.significant, high=0.08)


def check_power():
    for control in ("len_freq", "pos_len_freq"):
        for learner, row in gains(RICH, "oblique case", control, RUNS // 5).iterrows():
            label = f"{RICH}, errors by oblique case, {learner} over {control}"
            yield report(f"{label}: gain", row.gain, low=0.007)
            yield report(f"{label}: p <= 0.05", row.significant, low=0.8)


def measure_limits():
    """What is hard to see, without targets: an effect on genitives and datives alone, and which category."""
    for control in ("len_freq", "pos_len_freq"):
        for learner, row in gains(RICH, "narrow case", control, RUNS // 5).iterrows():
            label = f"{RICH}, errors by narrow case, {learner} over {control}"
            yield report(f"{label}: gain", row.gain)
            yield report(f"{label}: p <= 0.05", row.significant)
    for cause in ("oblique case", "narrow case"):
        case = held_out(RICH, cause, RUNS // 10).loc["U:Case"]
        yield report(f"{RICH}, errors by {cause}: held-out importance of Case", case.value)
        yield report(f"{RICH}, errors by {cause}: the same by ridge AUC", case.auc)


def check_importance():
    for treebank in (RICH, POOR):
        found = held_out(treebank, "nothing", RUNS)
        yield report(
            f"{treebank}, random errors: highest mean held-out importance", found.value.max(), high=0.005
        )
        yield report(f"{treebank}, random errors: the same by ridge AUC", found.auc.max(), high=0.005)
        yield report(f"{treebank}, random errors: intervals above zero", found.above_zero.mean(), high=0.08)


def check_slices():
    nulls = ("nothing", "sentence", "word", "word and sentence", "word, mostly wrong", "word, seldom wrong")
    for treebank in (RICH, POOR):
        found = np.mean([top == set(PLANTED[treebank]) for top in top_slices(treebank, "conjunction", RUNS)])
        yield report(f"{treebank}: the planted conjunction is the top slice", found, low=0.9)
        for cause in nulls:
            found = np.mean([bool(top) for top in top_slices(treebank, cause, RUNS)])
            yield report(f"{treebank}, errors by {cause}: any slice", found, high=0.1)
        for cause in nulls[:3]:
            found = false_differences(treebank, cause, RUNS)
            yield report(f"{treebank}, errors by {cause}: any differing slice", found, high=0.1)


def check_coverage():
    for treebank in (RICH, POOR):
        for sentences in (100, 500):
            for name, share in coverage(treebank, sentences, 10 * RUNS).items():
                yield report(f"{treebank}, {sentences} sentences: {name} covered", share, 0.92, 0.98)
        yield report(f"{treebank}, equal systems: p <= 0.05", false_rejections(treebank, 5 * RUNS), high=0.08)
        counts = real_pair(treebank)[0].counts["las"]
        twice = ResampledScores.of({"one": counts, "same": counts}, Resamples(len(counts.gold), 1000, 0))
        yield report(f"{treebank}: p of a system against itself", compare_pairs(twice).p_value[0], 1, 1)


def check_seeds():
    for seeds, seed_sd in ((3, 0), (3, 1), (5, 0), (5, 1)):
        found, label = equal_encodings(seeds, seed_sd, 3 * RUNS), f"{seeds} seeds with sd {seed_sd}"
        yield report(f"{label}: difference covered", found.covered)
        yield report(f"{label}: an encoding of no worth recommended", found.recommended, high=0.05)


PARTS = {
    "gains": check_gains,
    "power": check_power,
    "importance": check_importance,
    "slices": check_slices,
    "coverage": check_coverage,
    "seeds": check_seeds,
    "limits": measure_limits,
}

if __name__ == "__main__":
    results = [met for part in sys.argv[1:] or PARTS for met in PARTS[part]()]
    print(f"{results.count(False)} missed; {time.process_time():.0f} s of CPU time")
    sys.exit(not all(results))
