"""The gate on real training runs that differ only by their seed, and on drops that are planted in them."""

from dataclasses import replace
from functools import cache
from itertools import combinations, permutations

import numpy as np
import pandas as pd

from lingblame.analysis.gate.changes import changes
from lingblame.analysis.gate.pairs import Side, Version
from lingblame.core.items import accuracy_counts
from lingblame.formats.conllu import format_conllu
from lingblame.formats.treebanks import Splits
from lingblame.papers.rehbein2017.parsers.settings import TransitionSettings
from lingblame.papers.rehbein2017.parsers.training import train_parser
from support.evaluated import diagnosis_of
from support.mirror import mirror_path, ud, ud_path
from support.planted_causes import with_wrong
from support.simulations.errors import generator

RELEASES = {"cy_ccg": "r2.16", "mt_mudt": "r2.16", "wo_wtb": "r2.17"}
BAVARIAN = "maibaam"
TRANSFORMERS = ("vanilla_gbert", "vanilla_mbert", "vanilla_xlmr", "noise50_gbert")


def parsed(treebank, seed):
    train, test = (ud(RELEASES[treebank], treebank, part) for part in ("train", "test"))
    parts = Splits(train, None, test).for_training(None).parts()
    trained = train_parser(TransitionSettings(), parts["train"], parts["dev"], seed, lambda *_: None)
    return format_conllu(trained.parse(parts["test"]))


@cache
def real_runs(treebank):
    """Their analysis, and for each set-up the wrong words of each seed.

    Bavarian has four transformers with three seeds each. The others get six seeds of the transition parser.
    """
    if treebank == BAVARIAN:
        folder = mirror_path("tagging/maibaam")
        gold = folder / "gold.conllu.xz"
        set_ups = [sorted(folder.glob(f"gsd_{name}_*.conllu.xz")) for name in TRANSFORMERS]
    else:
        gold, set_ups = (
            ud_path(RELEASES[treebank], treebank, "test"),
            [[parsed(treebank, seed) for seed in range(6)]],
        )
    outputs = {f"{one}.{seed}": run for one, runs in enumerate(set_ups) for seed, run in enumerate(runs)}
    analysis = diagnosis_of(gold, outputs)
    wrong = np.array([each.evaluation.items.wrong for each in analysis.corpus.outputs.values()])
    return analysis, np.split(wrong, len(set_ups))


def gate_on(analysis, new, old):
    """The gate's changes, where each version's runs are copies of one output with these wrong words."""
    output, outputs = next(iter(analysis.corpus.outputs.values())), {}
    for side, runs in {"new": new, "old": old}.items():
        for seed, wrong in enumerate(runs):
            items = with_wrong(output.evaluation.items, wrong | (output.evaluation.items.forced_by != ""))
            counts = {"las": accuracy_counts(output.words, items.lost == 0, items.in_budget)}
            evaluation = replace(output.evaluation, items=items, counts=counts)
            outputs[f"{side}{seed}"] = replace(output, evaluation=evaluation, run_of=side, seed=seed)
    version = Version(replace(analysis.corpus, outputs=outputs))
    vars(version)["space"] = analysis.space
    return changes(Side(version, "new"), Side(version, "old"), 0)


def outcome(found):
    """The strict gate fails wherever the default one fails or warns."""
    return {
        "fails": any(each.is_regression for each in found),
        "fails or warns": any(each.is_regression or each.may_be_luck for each in found),
    }


def broken(runs, points, random):
    """Each run with so many points more of wrong words, which are drawn from those that it has right."""
    worse = runs.copy()
    for wrong in worse:
        wrong[random.permutation(np.flatnonzero(~wrong))[: round(points / 100 * len(wrong))]] = True
    return worse


def between_seeds(treebank, runs_a_side, points=0):
    """The `outcome` of each way to set so many seeds of a set-up against so many others, after a drop."""
    (analysis, set_ups), random = real_runs(treebank), generator("seeds", treebank, runs_a_side, points)
    return pd.DataFrame(
        outcome(gate_on(analysis, broken(runs[list(new)], points, random), runs[list(old)]))
        for runs in set_ups
        for new, old in permutations(combinations(range(len(runs)), runs_a_side), 2)
        if not set(new) & set(old)
    )


def with_planted_luck(treebank, runs_a_side, luck, repeats):
    """Equal versions whose runs are real seeds in random order, each `luck` points worse or better."""
    (analysis, (runs, *_)), random = real_runs(treebank), generator("luck", treebank, runs_a_side, str(luck))
    outcomes = []
    for _ in range(repeats):
        drops = np.maximum(random.normal(3 * luck, luck, len(runs)), 0)
        lucky = np.vstack(
            [
                broken(run[None], drop, random)
                for run, drop in zip(random.permutation(runs), drops, strict=True)
            ]
        )
        outcomes.append(outcome(gate_on(analysis, lucky[:runs_a_side], lucky[-runs_a_side:])))
    return pd.DataFrame(outcomes)


def with_planted_slice(treebank, repeats):
    """One run a side, and 20 points on a slice of about 200 words. As many errors are mended elsewhere."""
    (analysis, set_ups), random, outcomes = real_runs(treebank), generator("slice", treebank), []
    space = analysis.space
    sizes = space.slices.incidence @ np.bincount(space.patterns.of_word, minlength=space.patterns.count)
    candidates = np.flatnonzero((abs(sizes - 200) <= 20) & (space.slices.sizes <= 2))
    while len(outcomes) < repeats:
        new, old = random.permutation(set_ups[len(outcomes) % len(set_ups)])[:2]
        planted = space.words_in(random.choice(candidates))
        right, wrong = (random.permutation(np.flatnonzero(each)) for each in (planted & ~new, ~planted & new))
        if len(right) >= (count := round(0.2 * planted.sum())):
            new[right[:count]], new[wrong[:count]] = True, False
            outcomes.append(outcome(gate_on(analysis, [new], [old])))
    return pd.DataFrame(outcomes)
