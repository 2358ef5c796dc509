"""Which systems of a corpus are better than which, against the original gold."""

from lingblame.analysis.diagnosis import Diagnosis
from lingblame.stats.comparison import compare_pairs, rank_systems
from lingblame.stats.seed_groups import compare_groups, seed_spread
from lingblame.tables import Tables, stack_tables


def analyse(diagnosis: Diagnosis) -> Tables:
    tables = stack_tables(((metric, _compare(diagnosis, metric)) for metric in diagnosis.scores), "metric")
    best = {"system": diagnosis.best, "metric": diagnosis.corpus.task.headline}
    return {**tables, "best_systems": [best] if diagnosis.best else []}


def _compare(diagnosis: Diagnosis, metric: str) -> Tables:
    scores, systems = diagnosis.scores[metric], diagnosis.systems_with(metric)
    pairs = compare_pairs(scores)
    tables = {"system_pairs": pairs, "system_ranks": rank_systems(scores, pairs)}
    if any(len(seeds) > 1 for seeds in systems.values()):
        pairs = compare_groups(scores, systems)
        ranks = rank_systems(scores.averaged(systems), pairs).merge(seed_spread(scores, systems))
        tables |= {"seed_pairs": pairs, "seed_ranks": ranks}
    return tables
