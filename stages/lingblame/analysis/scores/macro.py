"""Scores averaged over the corpora of each task. The runs of a system count as one."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping
from dataclasses import replace

import numpy as np
import pandas as pd

from lingblame.analysis.context import StudyView
from lingblame.core.task import TOKEN_ACCURACY, Task
from lingblame.stats.comparison import compare_pairs, rank_systems
from lingblame.stats.resampling import Resamples
from lingblame.stats.scores import ResampledScores
from lingblame.support.arrays import unpack_array
from lingblame.support.files import derive_seed
from lingblame.support.tables import Tables, split_by, stack_tables
from lingblame.support.workers import fan_out
from lingblame.tasks.registry import task_named

_COUNTS = """
    SELECT corpus, metric, system, whole, parser IS NULL AS is_given, counts
    FROM internal.sentence_counts
    JOIN (SELECT *, coalesce(run_of, system) AS whole FROM systems) USING (corpus, system)
    JOIN (SELECT task, corpus, metric, system AS whole FROM ranking) USING (corpus, metric, whole)
    WHERE task = ? AND output_variant = CASE WHEN encoding = 'orig' THEN '' ELSE 'restored' END
    ORDER BY corpus, metric, system"""

Coverage = Mapping[str, frozenset[str]]
"""A set of corpora for each system."""


def analyse(study: StudyView) -> Tables:
    tasks = study.query("SELECT task FROM corpora GROUP BY task HAVING count(*) > 1 ORDER BY task")["task"]
    return stack_tables(
        ((task, stack_tables(_averages(study, task_named(task)), "metric")) for task in tasks), "task"
    )


def _averages(study: StudyView, task: Task) -> Iterator[tuple[str, Tables]]:
    """For each metric that some system has in two corpora."""
    counts = study.query(_COUNTS, [task.name])
    # A metric that a task takes from its data may mean something else in each corpus.
    counts = counts[counts["metric"].isin([each.name for each in (*task.metrics, TOKEN_ACCURACY)])]
    by_metric = split_by(counts, "metric")
    scored = {metric: _corpora_of(rows) for metric, rows in by_metric.items()}
    shared = {metric: frozenset.intersection(*corpora.values()) for metric, corpora in scored.items()}
    corpora = split_by(counts, "corpus")
    jobs = [(task, rows, _resamples(study, corpus)) for corpus, rows in corpora.items()]
    sums: dict[str, dict[str, ResampledScores]] = defaultdict(dict)
    for corpus, scores in zip(
        corpora, fan_out(_resample, jobs, len(jobs), "Averaging over corpora"), strict=True
    ):
        for metric, each in scores.items():
            for scope in ("all", "shared") if corpus in shared[metric] else ("all",):
                sums[metric][scope] = sums[metric][scope].plus(each) if scope in sums[metric] else each
    for metric, own in sorted(scored.items(), key=lambda each: each[0] != task.headline):
        if max(map(len, own.values())) > 1:
            # A missing submission scores 0, which is the worst score only of a share of right answers.
            is_zero_worst = task.metric(metric).higher_is_better and task.scale.link.is_binary
            due = {**own, **_due_submissions(by_metric[metric])} if is_zero_worst else own
            tables = {"all": _rank(sums[metric]["all"], own, due)}
            if shared[metric]:
                common = dict.fromkeys(own, shared[metric])
                tables["shared"] = _rank(sums[metric]["shared"], common, common)
            yield metric, stack_tables(tables.items(), "scope")


def _corpora_of(rows: pd.DataFrame) -> Coverage:
    return {system: frozenset(own["corpus"]) for system, own in split_by(rows, "whole").items()}


def _due_submissions(rows: pd.DataFrame) -> Coverage:
    """A given system is due wherever any output was given. A run that was never planned is not missing."""
    given = rows[rows["is_given"]]
    corpora = frozenset(given["corpus"])
    return {
        system: own | corpora for system, own in _corpora_of(rows).items() if system in set(given["whole"])
    }


def _rank(total: ResampledScores, scored: Coverage, due: Coverage) -> dict[str, pd.DataFrame]:
    """Means over different corpora do not compare, so only those over the widest set are ranked."""
    mean = total.divided_by(np.array([len(due[system]) for system in total.systems]))
    sets = Counter(due.values())
    widest = max(sets, key=lambda corpora: (len(corpora), sets[corpora], sorted(corpora)))
    ranked = mean.averaged({system: [system] for system in mean.systems if due[system] == widest})
    pairs = compare_pairs(ranked)
    means = pd.DataFrame(
        {
            "system": mean.systems,
            "score": mean.score,
            "corpora": [len(due[system]) for system in mean.systems],
            "missing": [len(due[system] - scored[system]) for system in mean.systems],
        }
    )
    ranks = means.merge(rank_systems(ranked, pairs).drop(columns="score"), how="left")
    return {"study_ranking": ranks, "study_comparisons": pairs}


def _resamples(study: StudyView, corpus: str) -> Resamples:
    """Corpora are independent samples, so each gets resamples of its own."""
    unit = study.query("SELECT unit FROM sentences WHERE corpus = ? ORDER BY sentence", [corpus])["unit"]
    resamples = Resamples(len(unit), study.settings.resamples, derive_seed(study.seed, "macro", corpus))
    return resamples if unit.isna().any() else replace(resamples, unit=unit.to_numpy(np.int64))


def _resample(task: Task, counts: pd.DataFrame, resamples: Resamples) -> dict[str, ResampledScores]:
    scores = {}
    for metric, rows in split_by(counts, "metric").items():
        outputs = dict(zip(rows["system"], map(unpack_array, rows["counts"]), strict=True))
        seeds = {system: list(own["system"]) for system, own in split_by(rows, "whole").items()}
        means = ResampledScores.of(task.metric(metric), outputs, resamples).averaged(seeds)
        scores[metric] = means.with_training_luck(derive_seed(resamples.seed, "runs"))
    return scores
