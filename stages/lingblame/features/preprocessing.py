"""What a parser's earlier steps got wrong: its tags, and its sentence boundaries."""

from dataclasses import replace

import numpy as np
import pandas as pd

from lingblame.core.corpus import Corpus, universal_feats
from lingblame.core.family import Cause, ColumnUse, Context, TokenFamily, WordColumn
from lingblame.support.arrays import Bools, Ints, Strings, map_distinct, strings

TAGS = "tags"

_TAG_LEVELS = ("right", "wrong FEATS", "wrong UPOS")
_TAGGING = Cause(
    TAGS,
    "wrong tagging",
    _TAG_LEVELS,
    reference="right tags on them and their head",
    exposed="a wrong UPOS or FEATS on them or their head",
    related=("predicted_upos", "predicted_feats"),
    is_mediator=True,
    trees_only=True,
)


def _own_tags(context: Context) -> dict[str, WordColumn]:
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
    own = np.where(known, strings(_TAG_LEVELS)[level], strings([None]))
    of_head = np.append(own, strings(_TAG_LEVELS[:1]))[words.parent]
    use = ColumnUse("system's tags", cause=_TAGGING)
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


OWN_TAGS = TokenFamily("own_tags", _own_tags, per_output=True)


_BOUNDARY_LEVELS = ("as in gold", "split", "joined to another")
_SPLITTING = Cause(
    "sentence_splitting",
    "wrong sentence boundaries",
    _BOUNDARY_LEVELS,
    reference="the right sentence boundaries",
    exposed="a wrong sentence boundary",
    trees_only=True,
)


def _sentence_splits(context: Context) -> dict[str, WordColumn]:
    words, output = context.words, context.output
    if output is None or "head" not in context.predicted:
        return {}
    is_aligned = output.gold_word >= 0
    ours, theirs = words.sentence[output.gold_word[is_aligned]], output.words.sentence[is_aligned]
    level = np.zeros(words.sentence_count, dtype=np.int64)
    level[ours[_meets_several(ours, theirs)]] = 1
    level[ours[_meets_several(theirs, ours)]] = 2
    use = ColumnUse("sentence", cause=_SPLITTING)
    return {"sentence_boundaries": WordColumn(strings(_BOUNDARY_LEVELS)[level[words.sentence]], use)}


def _meets_several(own: Ints, other: Ints) -> Bools:
    """Marks the words whose sentence on one side holds words of several sentences on the other."""
    return np.isin(own, own[1:][(np.diff(own) == 0) & (np.diff(other) != 0)])


SENTENCE_SPLITS = TokenFamily("sentence_splits", _sentence_splits, per_output=True)
