"""Which value of a morphological category an output has in place of which, such as Nom for Gen in Case."""

from collections import Counter
from collections.abc import Iterator
from functools import cache
from itertools import product

import pandas as pd

from lingblame.analysis.context import Diagnosis
from lingblame.analysis.evaluated import Output
from lingblame.core.corpus import split_feats
from lingblame.support.conditions import all_of, quote_text
from lingblame.support.tables import Tables

_ABSENT = "none"


def analyse(diagnosis: Diagnosis) -> Tables:
    rows = [
        {"system": system, **row}
        for system, output in diagnosis.corpus.outputs.items()
        if "feats" in output.evaluation.predicted
        for row in _confusions(output)
    ]
    return {"feature_confusions": rows}


def _confusions(output: Output) -> Iterator[dict[str, object]]:
    """Of gold's categories, over the words whose FEATS the output gives. An output without any has none."""
    predicted = output.evaluation.predicted["feats"]
    known = pd.notna(predicted)
    bundles = Counter(zip(output.words.feats[known].tolist(), predicted[known].tolist(), strict=True))
    values = cache(_values)
    if not any(values(own) for _, own in bundles):
        return
    categories = {category for gold, _ in bundles for category in values(gold)}
    confused = Counter[tuple[str, str | None, str | None]]()
    for (gold, own), words in bundles.items():
        ours, theirs = values(gold), values(own)
        for category in categories & {*ours, *theirs}:
            for value, other in product(ours.get(category, [None]), theirs.get(category, [None])):
                confused[category, value, other] += words
    for (category, value, other), words in sorted(confused.items(), key=str):
        if value != other:
            yield {
                "category": category,
                "value": _ABSENT if value is None else value,
                "predicted_value": _ABSENT if other is None else other,
                "tokens": words,
                "where": all_of([_has("feats", category, value), _has("predicted_feats", category, other)]),
            }


def _values(feats: str) -> dict[str, list[str | None]]:
    values: dict[str, list[str | None]] = {}
    for category, _, value in (pair.partition("=") for pair in split_feats(feats)):
        values.setdefault(category, []).append(value)
    return values


def _has(column: str, category: str, value: str | None) -> str:
    if value is None:
        return f"NOT contains('|' || {column}, {quote_text(f'|{category}=')})"
    return f"list_contains(string_split({column}, '|'), {quote_text(f'{category}={value}')})"
