"""How predictable the gold annotation is from the training data."""

from collections import Counter
from collections.abc import Hashable, Sequence

import numpy as np

from lingblame.arrays import Floats
from lingblame.features.families.heads import feature_values, head_pos
from lingblame.features.family import Cause, ColumnUse, Context, TokenFamily, WordColumn
from lingblame.formats.corpus import Corpus
from lingblame.formats.relations import has_ud_relations

SHARE_BINS = (0, 2, 10, 30)

_CAUSE = Cause(
    "annotation",
    "unusual annotation",
    bins=SHARE_BINS,
    reference_bin=3,
    reference="a gold arc that 30% or more of training words of their POS and case have",
    exposed="a gold arc that under 30% of training words of their POS and case have",
    related=("relation", "label", "direction", "head_upos"),
    trees_only=True,
)


def share_in_training(
    train_conditions: Sequence[Hashable],
    train_outcomes: Sequence[Hashable],
    conditions: Sequence[Hashable],
    outcomes: Sequence[Hashable],
) -> Floats:
    """For each word, the percentage of training words with its condition that have its outcome too.

    It is 0 if no training word has the condition.
    """
    sizes, pairs = Counter(train_conditions), Counter(zip(train_conditions, train_outcomes, strict=True))
    alike = np.array([pairs[pair] for pair in zip(conditions, outcomes, strict=True)])
    return np.asarray(100 * alike / np.maximum([sizes[each] for each in conditions], 1))


def _extract(context: Context) -> dict[str, WordColumn]:
    words, train = context.words, context.train
    if train is None or not all(each.has_trees and (each.upos != "_").any() for each in (words, train)):
        return {}
    is_ud = words.derived(has_ud_relations)
    share = share_in_training(_classes(train), _arcs(train, is_ud), _classes(words), _arcs(words, is_ud))
    return {"arc_share": WordColumn(share, ColumnUse("percentage of like arcs in training", cause=_CAUSE))}


def _classes(words: Corpus) -> list[tuple[str, str]]:
    return list(zip(words.upos.tolist(), feature_values(words.feats, "Case").tolist(), strict=True))


def _arcs(words: Corpus, is_ud: bool) -> list[tuple[str, str, bool]]:
    """Outside UD, what follows a colon is no mere subtype."""
    parts = (words.base_relation if is_ud else words.relation, head_pos(words), words.head > words.position)
    return list(zip(*(part.tolist() for part in parts), strict=True))


FAMILY = TokenFamily("annotation", _extract)
