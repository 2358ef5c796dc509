"""Which systems of a corpus are better than which, against the original gold."""

from collections.abc import Iterator
from functools import partial
from itertools import combinations

import numpy as np
import pandas as pd

from lingblame.analysis.budget.findings import shared_text_note
from lingblame.analysis.context import CorpusAnalysis
from lingblame.analysis.evaluated import Seeds
from lingblame.core.corpus import ORIGINAL
from lingblame.core.findings import Finding, findings_table
from lingblame.stats.comparison import compare_groups, compare_pairs, rank_systems, seed_spread
from lingblame.stats.resampling import ALPHA
from lingblame.stats.scores import ResampledScores
from lingblame.support.tables import Tables, stack_tables
from lingblame.support.wording import interval, p_clause


def analyse(analysis: CorpusAnalysis) -> Tables:
    headline = analysis.corpus.task.headline
    metrics = sorted(analysis.scores, key=lambda metric: metric != headline)
    by_metric = {metric: _compare(analysis, metric) for metric in metrics}
    return {
        **stack_tables(by_metric.items(), "metric"),
        **findings_table(_lead(analysis, by_metric[headline]) if analysis.best else ()),
    }


def _compare(analysis: CorpusAnalysis, metric: str) -> dict[str, pd.DataFrame]:
    scores, systems = analysis.scores[metric], analysis.systems_with(metric)
    if not systems:
        return {}
    scores = scores.averaged({run: [run] for runs in systems.values() for run in runs})
    apart = _on_shared_text(analysis, scores, systems)
    if all(len(seeds) == 1 for seeds in systems.values()):
        pairs = compare_pairs(scores, apart)
        ranks = rank_systems(scores, pairs).assign(seeds=1)
    else:
        pairs = compare_groups(scores, systems, apart=apart)
        ranks = rank_systems(scores.averaged(systems), pairs).merge(seed_spread(scores, systems))
    ranks = ranks.sort_values("place", kind="stable")
    by_place = pairs.sort_values(
        ["system", "other"], key=lambda names: pd.Index(ranks["system"]).get_indexer(names)
    )
    return {"comparisons": by_place, "ranking": ranks}


def _on_shared_text(
    analysis: CorpusAnalysis, scores: ResampledScores, systems: Seeds
) -> Iterator[ResampledScores]:
    """The scores of each two systems that judge different items, on the sentences where they do not."""
    corpus, metric = analysis.corpus, scores.metric
    if corpus.shared_sentences([corpus.comparable[name] for name in scores.systems]).all():
        return
    for pair in combinations(systems, 2):
        runs = {run: corpus.comparable[run] for name in pair for run in systems[name]}
        if not (shared := corpus.shared_sentences(list(runs.values()))).all():
            counts = {
                run: corpus.counts(each)[metric.name] * shared[:, np.newaxis] for run, each in runs.items()
            }
            yield ResampledScores.of(metric, counts, analysis.resamples).averaged(
                {name: systems[name] for name in pair}
            )


def _lead(analysis: CorpusAnalysis, tables: dict[str, pd.DataFrame]) -> Iterator[Finding]:
    """The best two in the original encoding. Two scores look like a ranking, so a tie is stated too."""
    corpus, metric = analysis.corpus, analysis.corpus.task.metric(analysis.corpus.task.headline)
    ranks, pairs = tables["ranking"], tables["comparisons"]
    order = ranks["system"]
    plain = [name for name in order if corpus.encoding_of(name) == ORIGINAL]
    if len(plain) < 2:
        return
    rows = pairs[pairs["system"].isin(plain[:2]) & pairs["other"].isin(plain[:2])].to_dict("records")
    if not rows:
        return
    # On the text that they share, the second may be the better.
    pair = max(rows, key=lambda row: (metric.sign * row["difference"], row["system"] == plain[0]))
    first, second, scale = pair["system"], pair["other"], corpus.task.scale
    lead, p_value = abs(pair["difference"]), pair["p_adjusted"]
    low, high = sorted(metric.sign * pair[end] for end in ("low", "high"))
    doubts = [interval(low, high, partial(scale.number, decimals=2))]
    doubts += [] if pd.isna(p_value) else [p_clause(p_value, "adjusted p" if len(order) > 2 else "p")]
    rival = f"{second}, the next best," if len(plain) > 2 else second
    unit = f"points of {metric.title}" if scale.link.is_binary else f"in {metric.title}"
    size = f"{scale.number(lead, 2)} {unit} ({'; '.join(doubts)})"
    if p_value <= ALPHA:
        text = f"{first} beats {rival} by {size}."
    elif low > 0:
        adjusted = " after adjusting for the number of pairs" * (len(order) > 2)
        text = f"{first} leads {rival} by {size}, which is not significant{adjusted}."
    else:
        text = f"The test cannot tell {first} from {rival.removesuffix(',')}: they differ by {size}."
    sides = [corpus.runs_of(name) for name in (first, second)]
    text += shared_text_note(corpus, [corpus.comparable[run] for runs in sides for run in runs])
    text += _on_runs(dict(zip((first, second), map(len, sides), strict=True)))
    yield Finding("comparison", text, None, None, lead, low, high, p_value, cost=lead, topic=metric.name)


def _on_runs(runs: dict[str, int]) -> str:
    """Whose luck in training the interval holds."""
    single = [name for name, number in runs.items() if number == 1]
    if not single:
        return " These are means over training runs, and the interval holds the luck of training."
    if len(single) == 1:
        return f" The interval leaves out any luck in the training of {single[0]}, which has one run."
    return ""
