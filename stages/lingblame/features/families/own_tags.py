"""Whether a parser's own tags of the word, and of its gold head, are right."""

from dataclasses import replace

import numpy as np
import pandas as pd

from lingblame.core.corpus import Corpus, universal_feats
from lingblame.core.family import Cause, ColumnUse, Context, TokenFamily, WordColumn
from lingblame.support.arrays import Bools, Strings, map_distinct, strings

TAGS = "tags"

_LEVELS = ("right", "wrong FEATS", "wrong UPOS")
_CAUSE = Cause(
    TAGS,
    "wrong tagging",
    _LEVELS,
    reference="right tags on them and their head",
    exposed="a wrong UPOS or FEATS on them or their head",
    related=("predicted_upos", "predicted_feats"),
    is_mediator=True,
    trees_only=True,
)


def _extract(context: Context) -> dict[str, WordColumn]:
    """Only for an output with heads. In any other, the tags may be the very thing that is judged."""
    words, predicted = context.words, context.predicted
    if not ({"head", "upos", "feats"} <= predicted.keys() and words.has_trees):
        return {}
    known = ~pd.isna(predicted["upos"])
    upos, feats = (np.where(known, predicted[key], "_") for key in ("upos", "feats"))
    wrong_upos = _differences(words.upos, upos)
    wrong_feats = _differences(words.derived(_universal), map_distinct(universal_feats, feats))
    if wrong_upos is None:
        return {}
    level = np.where(wrong_upos, 2, 0 if wrong_feats is None else wrong_feats)
    own = np.where(known, strings(_LEVELS)[level], strings([None]))
    of_head = np.append(own, strings(_LEVELS[:1]))[words.parent]
    use = ColumnUse("system's tags", cause=_CAUSE)
    return {
        "tags": WordColumn(own, use),
        "head_tags": WordColumn(of_head, replace(use, title="system's tags of the head")),
    }


def _universal(words: Corpus) -> Strings:
    return map_distinct(universal_feats, words.feats)


def _differences(gold: Strings, predicted: Strings) -> Bools | None:
    """None if either side leaves the column empty, which is no wrong tagging."""
    return (
        np.asarray(gold != predicted)
        if all(any(map("_".__ne__, each)) for each in (gold, predicted))
        else None
    )


FAMILY = TokenFamily("own_tags", _extract, per_output=True)
