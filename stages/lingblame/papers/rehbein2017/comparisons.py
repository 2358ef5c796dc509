"""Set a parser in one encoding against the same parser in the original: three comparisons, and the causes."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from math import nan
from typing import Any

import numpy as np
import pandas as pd

from lingblame.analysis.budget.gaps import gap_between
from lingblame.analysis.budget.lines import DEFINITION
from lingblame.analysis.budget.shares import Shares
from lingblame.analysis.context import CorpusAnalysis
from lingblame.analysis.evaluated import EvaluatedCorpus, Output, Seeds
from lingblame.core.corpus import ORIGINAL
from lingblame.core.family import Column
from lingblame.core.items import Evaluation, Items, accuracy_counts
from lingblame.features.training import RARE_CONSTRUCTION
from lingblame.stats.comparison import compare_groups, holm
from lingblame.stats.scores import ResampledScores
from lingblame.support.arrays import Bools

WAY_BACK, SHARED_ARCS, OWN_GOLD = "way_back", "shared_arcs", "own_gold"
METRICS = {WAY_BACK: "las", SHARED_ARCS: "uas", OWN_GOLD: "las"}
"""What each comparison is judged by. Two schemes may share many heads and hardly a label."""

TREE_CAUSES = {
    RARE_CONSTRUCTION: "rare constructions",
    "unusual_use": "words in an unusual role",
    "arc_length": "long arcs",
    "projectivity": "crossing arcs",
}
"""The causes that an encoding changes, as the findings name them."""


@dataclass(frozen=True)
class Comparison:
    pair: Seeds
    """The seeds of the encoding, and then those of `orig`."""
    evaluations: Mapping[str, Evaluation]
    scores: ResampledScores
    words: int
    words_percent: float

    @property
    def sides(self) -> list[list[Evaluation]]:
        return [[self.evaluations[run] for run in runs] for runs in self.pair.values()]


Comparisons = Mapping[tuple[str, str, str], Comparison]
"""Of one parser, by encoding, comparison and metric."""


def compare_encodings(analysis: CorpusAnalysis, encodings: Seeds) -> Comparisons:
    corpus, comparisons = analysis.corpus, {}
    for encoding in (each for each in encodings if each != ORIGINAL):
        pair = {name: encodings[name] for name in (encoding, ORIGINAL)}
        outputs = {run: corpus.outputs[run] for runs in pair.values() for run in runs}
        scored = np.sum(outputs[pair[ORIGINAL][0]].evaluation.items.labelled)
        for kind, metric, evaluations in _judged(corpus, encoding, outputs):
            counts = {run: each.counts[metric] for run, each in evaluations.items()}
            if words := int(np.sum(evaluations[pair[ORIGINAL][0]].items.labelled)):
                scores = ResampledScores.of(corpus.task.metric(metric), counts, analysis.resamples)
                comparisons[encoding, kind, metric] = Comparison(
                    pair, evaluations, scores, words, float(100 * words / scored)
                )
    return comparisons


def paired_tests(comparisons: Comparisons) -> list[dict[str, Any]]:
    """Rows of `encoding_comparisons`, without the parser."""
    families: dict[tuple[str, str], list[dict[str, Any]]] = {}
    for (encoding, kind, metric), each in comparisons.items():
        test = compare_groups(each.scores, each.pair).iloc[0]
        score, orig_score = each.scores.averaged(each.pair).score
        families.setdefault((kind, metric), []).append(
            {"encoding": encoding, "comparison": kind, "metric": metric, "seeds": len(each.pair[encoding])}
            | {"words": each.words, "words_percent": each.words_percent}
            | {"score": score, "orig_score": orig_score}
            | {key: test[key] for key in ("difference", "low", "high", "p_value")}
        )
    for rows in families.values():
        for row, p_adjusted in zip(rows, holm(np.array([row["p_value"] for row in rows])), strict=True):
            row["p_adjusted"] = p_adjusted
    return [row for rows in families.values() for row in rows]


def _judged(
    corpus: EvaluatedCorpus, encoding: str, outputs: Mapping[str, Output]
) -> Iterator[tuple[str, str, dict[str, Evaluation]]]:
    trees = next(output.words for output in outputs.values() if output.encoding == encoding)
    scored = np.logical_and.reduce([output.evaluation.items.labelled for output in outputs.values()])
    same_head = scored & (trees.head == corpus.words.head)
    shared = {"uas": same_head, "las": same_head & (trees.relation == corpus.words.relation)}
    for metric, words in shared.items():
        if outputs.keys() <= corpus.comparable.keys():
            yield WAY_BACK, metric, {run: corpus.comparable[run] for run in outputs}
        yield SHARED_ARCS, metric, {run: _on_arcs(output, words, metric) for run, output in outputs.items()}
        yield OWN_GOLD, metric, {run: output.evaluation for run, output in outputs.items()}


def _on_arcs(output: Output, words: Bools, metric: str) -> Evaluation:
    """Subtypes count on both sides, since the two encodings may otherwise be judged by different rules."""
    predicted, gold = output.evaluation.predicted, output.words
    right = predicted["head"] == gold.head
    if metric == "las":
        right &= predicted["relation"] == gold.relation
    return Evaluation(
        Items.of(np.where(words, ~right, np.nan)), {metric: accuracy_counts(gold, right, words)}
    )


def cause_rows(analysis: CorpusAnalysis, encodings: Seeds) -> Iterator[dict[str, Any]]:
    """Rows of `encoding_budget`, without the parser."""
    shares = {orig: analysis.budgets.shares(analysis.budgets.model(orig)) for orig in encodings[ORIGINAL]}
    for encoding, seeds in encodings.items():
        if encoding == ORIGINAL:
            continue
        gap = gap_between(analysis, *map(analysis.corpus.system_of, (encodings[ORIGINAL][0], seeds[0])))
        p_values = gap.p_values("estimated")
        for cause, line in gap.lines.items():
            row = line.figures() | {"definition": DEFINITION}
            row |= {"p_adjusted": p_values.get(cause, nan), "from_trees": nan}
            if cause in TREE_CAUSES:
                parts = [_from_trees(analysis, cause, orig, seeds[0], own) for orig, own in shares.items()]
                row["from_trees"] = float(np.mean(parts))
            yield {"encoding": encoding, "cause": cause, **row}


def _from_trees(
    analysis: CorpusAnalysis, cause: str, orig: str, encoded: str, shares: Shares | None
) -> float:
    """The points gained if the words had the encoding's levels, at what each level costs a word in `orig`.

    This is the composition part of a Kitagawa-Oaxaca-Blinder decomposition. It reads no error that is made in
    the encoding. It is NaN if the encoding has a level that no word has in `orig`.
    """
    model, outputs = analysis.budgets.model(orig), analysis.corpus.outputs
    if not shares:
        return nan
    cost = np.sum([shares.points[each] for each in model.lines[cause]], axis=0)
    before, after = (_declared_levels(outputs[name], cause)[model.words] for name in (orig, encoded))
    by_level = pd.Series(cost).groupby(before).mean()
    return float(by_level.loc[before].to_numpy().sum() - by_level.reindex(after).to_numpy().sum())


def _declared_levels(output: Output, name: str) -> Column:
    """Before small levels are pooled, which each encoding's budget does in its own way."""
    ((values, cause),) = (
        (column.values, cause)
        for column in output.columns.values()
        if (cause := column.use.cause) and cause.name == name
    )
    return np.searchsorted(cause.bins, values, side="right") if cause.bins else values
