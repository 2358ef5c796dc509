"""The part of the diagnosis that spans groups: scores macro-averaged over the corpora of each task."""

from collections import Counter, defaultdict
from collections.abc import Mapping
from pathlib import Path

import pandas as pd

from lingblame.pipeline.compared_counts import read_compared_counts
from lingblame.pipeline.plans import DatabasePlan
from lingblame.pipeline.workers import fan_out
from lingblame.pipeline.workspace import Workspace
from lingblame.seeds import derive_seed
from lingblame.stats.comparison import compare_pairs, rank_systems
from lingblame.stats.draws import ScoreDraws
from lingblame.stats.resampling import Resamples
from lingblame.store.build import Builder
from lingblame.store.tables import stack


def add_macro_averages(database: Builder, workspace: Workspace, plan: DatabasePlan) -> None:
    folders = {
        corpus: workspace.tables("diagnose", group) / corpus
        for group, corpora in plan.groups.items()
        for corpus in corpora
    }
    for task, rows in database.query("SELECT task, corpus FROM corpora").groupby("task"):
        if len(rows) > 1:
            chosen = {corpus: folders[corpus] for corpus in rows["corpus"]}
            for table, frame in _macro_tables(chosen, plan.resamples, plan.seed).items():
                database.insert(table, frame.assign(task=task))


def _macro_tables(folders: Mapping[str, Path], resamples: int, seed: int) -> dict[str, pd.DataFrame]:
    """`macro_ranking` and `macro_comparisons` from the folders that `diagnose` wrote for one task's corpora.

    A metric is averaged over the corpora that have it, if at least one system has it in two.
    """
    sums: dict[str, ScoreDraws] = {}
    corpora: Counter[str] = Counter()
    submitted: dict[str, Counter[str]] = defaultdict(Counter)
    # Corpora are independent samples, so each gets resamples of its own.
    jobs = [(folders[corpus], resamples, derive_seed(seed, "macro", corpus)) for corpus in sorted(folders)]
    for by_metric in fan_out(_draws, jobs, len(jobs), "Averaging over corpora"):
        for metric, draws in by_metric.items():
            sums[metric] = sums[metric].plus(draws) if metric in sums else draws
            corpora[metric] += 1
            submitted[metric].update(draws.systems)
    ranks, pairs = {}, {}
    for metric, total in sums.items():
        if max(submitted[metric].values()) > 1:
            mean = total.divided_by(corpora[metric])
            pairs[metric] = compare_pairs(mean)
            missing = [corpora[metric] - submitted[metric][system] for system in mean.systems]
            ranks[metric] = rank_systems(mean, pairs[metric]).assign(corpora=corpora[metric], missing=missing)
    return {
        "macro_ranking": stack(ranks.items(), "metric"),
        "macro_comparisons": stack(pairs.items(), "metric"),
    }


def _draws(folder: Path, count: int, seed: int) -> dict[str, ScoreDraws]:
    counts = read_compared_counts(folder)
    if not counts:
        return {}
    sentences = next(len(each.gold) for by_system in counts.values() for each in by_system.values())
    resamples = Resamples(sentences, count, seed)
    return {metric: ScoreDraws.of(each, resamples) for metric, each in counts.items()}
