"""What the training data says of a word: how often it has the form, and how usual its annotation is."""

from collections import Counter
from collections.abc import Callable
from operator import attrgetter

import numpy as np
import pandas as pd

from lingblame.core.corpus import Corpus
from lingblame.core.family import Cause, Column, ColumnUse, Context, TokenFamily, WordColumn
from lingblame.features.syntax import feature_values, head_pos
from lingblame.formats.text import composed
from lingblame.formats.ud import has_ud_relations
from lingblame.support.arrays import Floats, Ints, Strings, map_distinct, strings

_RARITY = Cause(
    "rarity",
    "rarity in training",
    bins=(0, 1, 5),
    reference_bin=2,
    reference="5 or more occurrences in training",
    exposed="under 5 occurrences in training",
    related=("seen",),
)


def _forms(corpus: Corpus) -> Strings:
    return map_distinct(composed, corpus.form)


def _rarity(context: Context) -> dict[str, WordColumn]:
    if context.train is None:
        return {}
    counts = Counter(_forms(context.train).tolist())
    count = np.array([counts[form] for form in _forms(context.words).tolist()], dtype=np.int64)
    return {
        "seen": WordColumn(count > 0, ColumnUse("seen in training")),
        "train_count": WordColumn(count, ColumnUse("count in training", cause=_RARITY)),
    }


RARITY = TokenFamily("training", _rarity)


SHARE_BINS = (0, 2, 10, 30)

_USUAL = SHARE_BINS[-1]
_ANNOTATION = Cause(
    "annotation",
    "unusual annotation",
    bins=SHARE_BINS,
    reference_bin=3,
    reference=f"an arc that is usual for their POS and case ({_USUAL}% or more in training)",
    exposed="an arc that is unusual for their POS and case",
    related=("relation", "label", "direction", "head_upos"),
    trees_only=True,
)
_USE = Cause(
    "unusual_use",
    "known words in an unusual role",
    ("no", "rare", "new"),
    reference="a usual relation or an unseen form",
    exposed=f"a relation that is unusual for their form (under {_USUAL}% in training)",
    related=("relation", "label", "seen", "train_count"),
    trees_only=True,
)


def _annotation(context: Context) -> dict[str, WordColumn]:
    words, train = context.words, context.train
    if train is None or not (words.has_trees and train.has_trees):
        return {}
    # Outside UD, what follows a colon is no mere subtype.
    judged = "base_relation" if words.derived(has_ud_relations) else "relation"

    def coded(column: Callable[[Corpus], Column]) -> Ints:
        return pd.factorize(np.concatenate([column(train), column(words)]))[0]

    relation, columns = coded(attrgetter(judged)), {}
    if (words.upos != "_").any() and (train.upos != "_").any():
        kind = _paired(coded(attrgetter("upos")), coded(lambda each: feature_values(each.feats, "Case")))
        arc = _paired(_paired(relation, coded(head_pos)), coded(lambda each: each.head > each.position))
        use = ColumnUse("percentage of like arcs in training", cause=_ANNOTATION)
        columns["arc_share"] = WordColumn(np.nan_to_num(_share(kind, arc, len(train))), use)
    # An unseen form is at the reference: its cost is that of rarity.
    share = _share(coded(_forms), relation, len(train))
    level = (share < _USUAL).astype(np.int64) + (share == 0)
    columns["unusual_use"] = WordColumn(strings(_USE.levels)[level], ColumnUse("unusual use", cause=_USE))
    return columns


def _share(condition: Ints, outcome: Ints, trained: int) -> Floats:
    """For each test word, the percentage of training words with its condition that have its outcome too.

    The first `trained` entries are of the training words. NaN if none of them has the condition.
    """
    alike, among = (
        np.bincount(each[:trained], minlength=each.max() + 1)[each[trained:]]
        for each in (_paired(condition, outcome), condition)
    )
    return np.asarray(100 * alike / np.where(among, among, np.nan))


def _paired(first: Ints, second: Ints) -> Ints:
    return np.asarray(pd.factorize(first * (second.max() + 1) + second)[0])


ANNOTATION = TokenFamily("annotation", _annotation)
