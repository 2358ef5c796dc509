"""What outputs answer in place of gold: Nom for Gen in Case, say, or one wrong arc that nearly all share."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import lru_cache
from itertools import product

import numpy as np
import pandas as pd

from lingblame.analysis.context import CorpusAnalysis
from lingblame.analysis.evaluated import Output
from lingblame.core.corpus import ORIGINAL, Corpus, split_feats
from lingblame.core.items import Evaluation
from lingblame.support.conditions import all_of, quote_text
from lingblame.support.tables import Tables, frame_of

Confusion = tuple[str, str | None, str | None]
"""A category, its value in gold, and the value that was predicted."""

_ABSENT = "none"
MIN_SYSTEMS = 3
WRONG_PERCENT = 90


def analyse(analysis: CorpusAnalysis) -> Tables:
    """A continuous loss has no wrong answers."""
    if not analysis.corpus.task.scale.link.is_binary:
        return {}
    originals = [each.evaluation for each in analysis.corpus.outputs.values() if each.encoding == ORIGINAL]
    rows = [
        {"system": system, **row}
        for system, output in analysis.corpus.outputs.items()
        if "feats" in output.evaluation.predicted
        for row in _feature_confusions(output)
    ]
    return {"feature_confusions": rows, "hard_tokens": hard_tokens(analysis.corpus.words, originals)}


def _feature_confusions(output: Output) -> Iterator[dict[str, object]]:
    """Of gold's categories, over the words whose FEATS the output gives. An output without any has none."""
    predicted = output.evaluation.predicted["feats"]
    known = pd.notna(predicted)
    bundles = Counter(zip(output.words.feats[known].tolist(), predicted[known].tolist(), strict=True))
    if not any(split_feats(own) for _, own in bundles):
        return
    categories = {category for gold, _ in bundles for category in _values(gold)}
    confused = Counter[Confusion]()
    for pair, words in bundles.items():
        for each in _differences(*pair):
            confused[each] += words
    for (category, value, other), words in sorted(confused.items(), key=str):
        if category in categories:
            yield {
                "category": category,
                "value": _ABSENT if value is None else value,
                "predicted_value": _ABSENT if other is None else other,
                "tokens": words,
                "where": all_of([_has("feats", category, value), _has("predicted_feats", category, other)]),
            }


@lru_cache(maxsize=1 << 14)
def _differences(gold: str, predicted: str) -> list[Confusion]:
    ours, theirs = _values(gold), _values(predicted)
    return [
        (category, value, other)
        for category in ours | theirs
        for value, other in product(ours.get(category, [None]), theirs.get(category, [None]))
        if value != other
    ]


@lru_cache(maxsize=1 << 14)
def _values(feats: str) -> dict[str, list[str | None]]:
    values: dict[str, list[str | None]] = {}
    for category, _, value in (pair.partition("=") for pair in split_feats(feats)):
        values.setdefault(category, []).append(value)
    return values


def _has(column: str, category: str, value: str | None) -> str:
    if value is None:
        return f"NOT contains('|' || {column}, {quote_text(f'|{category}=')})"
    return f"list_contains(string_split({column}, '|'), {quote_text(f'{category}={value}')})"


@dataclass(frozen=True)
class HardToken:
    sentence: int
    position: int
    systems: int
    wrong: int
    consensus_head: int | None
    consensus_relation: str | None
    consensus: int


def hard_tokens(gold: Corpus, evaluations: Sequence[Evaluation]) -> pd.DataFrame:
    """A `HardToken` for each word that is wrong in 90% of the outputs that label it.

    Those must be at least three, and half of all. For parsers, the consensus is the commonest wrong arc.
    """
    systems = np.sum([each.items.labelled & each.items.in_budget for each in evaluations], axis=0)
    wrong = np.sum([each.items.wrong & each.items.in_budget for each in evaluations], axis=0)
    enough = systems >= max(MIN_SYSTEMS, len(evaluations) / 2)
    hard = np.flatnonzero(enough & (100 * wrong >= WRONG_PERCENT * systems))
    answers = [
        zip(
            np.where(each.items.wrong, each.predicted["head"], -1)[hard].tolist(),
            each.predicted["label"][hard],
            strict=True,
        )
        for each in evaluations
        if "head" in each.predicted
    ]
    figures = np.column_stack([gold.sentence + 1, gold.position, systems, wrong])[hard].tolist()
    rows = []
    for (sentence, position, judging, failing), *given in zip(figures, *answers, strict=True):
        arcs = Counter(arc for arc in given if arc[0] >= 0)
        votes = max(arcs.values(), default=0)
        head, relation = min(arc for arc in arcs if arcs[arc] == votes) if arcs else (None, None)
        rows.append(HardToken(sentence, position, judging, failing, head, relation, votes))
    columns = ["form", "lemma", "upos", "feats", *(["head", "relation"] if answers else [])]
    found = frame_of(HardToken, rows).astype({"consensus_head": "Int64"})
    return found.assign(**{name: getattr(gold, name)[hard] for name in columns})
