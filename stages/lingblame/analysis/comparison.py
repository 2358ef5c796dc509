"""Which systems of a corpus are better than which, against the original gold."""

from collections.abc import Iterator

import pandas as pd

from lingblame.analysis.context import Diagnosis
from lingblame.core.corpus import ORIGINAL
from lingblame.core.findings import Finding, findings_table
from lingblame.stats.comparison import compare_pairs, rank_systems
from lingblame.stats.resampling import ALPHA
from lingblame.stats.seed_groups import compare_groups, seed_spread
from lingblame.support.tables import Tables, stack_tables
from lingblame.support.wording import interval, p_clause


def analyse(diagnosis: Diagnosis) -> Tables:
    by_metric = {metric: _compare(diagnosis, metric) for metric in diagnosis.scores}
    headline = diagnosis.corpus.task.headline
    return {
        **stack_tables(by_metric.items(), "metric"),
        **findings_table(_lead(diagnosis, by_metric[headline]) if diagnosis.best else ()),
    }


def _compare(diagnosis: Diagnosis, metric: str) -> dict[str, pd.DataFrame]:
    scores, systems = diagnosis.scores[metric], diagnosis.systems_with(metric)
    if all(len(seeds) == 1 for seeds in systems.values()):
        pairs = compare_pairs(scores)
        return {"comparisons": pairs, "ranking": rank_systems(scores, pairs).assign(seeds=1)}
    pairs = compare_groups(scores, systems)
    ranks = rank_systems(scores.averaged(systems), pairs).merge(seed_spread(scores, systems))
    return {"comparisons": pairs, "ranking": ranks}


def _lead(diagnosis: Diagnosis, tables: dict[str, pd.DataFrame]) -> Iterator[Finding]:
    """The best two in the original encoding. Two scores look like a ranking, so a tie is stated too."""
    corpus, metric = diagnosis.corpus, diagnosis.corpus.task.metric(diagnosis.corpus.task.headline)
    ranks, pairs = tables["ranking"], tables["comparisons"]
    order = ranks.sort_values("place", kind="stable")["system"]
    plain = [name for name in order if corpus.outputs[name].encoding == ORIGINAL]
    if len(plain) < 2:
        return
    first, second = plain[:2]
    (pair,) = pairs[(pairs["system"] == first) & (pairs["other"] == second)].to_dict("records")
    lead, p_value = abs(pair["difference"]), pair["p_adjusted"]
    low, high = sorted(metric.sign * pair[end] for end in ("low", "high"))
    doubts = [interval(low, high, "{:z.2f}".format)]
    doubts += [] if pd.isna(p_value) else [p_clause(p_value, "adjusted p" if len(order) > 2 else "p")]
    rival = f"{second}, the next best," if len(plain) > 2 else second
    size = f"{lead:.2f} points of {metric.title} ({'; '.join(doubts)})"
    text = (
        f"{first} beats {rival} by {size}."
        if p_value <= ALPHA
        else f"The test cannot tell {first} from {rival.removesuffix(',')}: they differ by {size}."
    )
    text += "" if metric.higher_is_better else f" Lower {metric.title} is better."
    yield Finding("comparison", text, None, None, lead, low, high, p_value, cost=lead, topic=metric.name)
