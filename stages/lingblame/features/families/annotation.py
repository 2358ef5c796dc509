"""How predictable the gold annotation is from the training data."""

from collections import Counter
from collections.abc import Hashable, Sequence

import numpy as np

from lingblame.arrays import Floats, strings
from lingblame.features.families.heads import feature_values, head_pos
from lingblame.features.family import Cause, ColumnUse, Context, TokenFamily, WordColumn
from lingblame.formats.corpus import Corpus
from lingblame.formats.relations import has_ud_relations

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


def _extract(context: Context) -> dict[str, WordColumn]:
    words, train = context.words, context.train
    if train is None or not (words.has_trees and train.has_trees):
        return {}
    # Outside UD, what follows a colon is no mere subtype.
    judged = "base_relation" if words.derived(has_ud_relations) else "relation"
    both = (train, words)
    relations = [getattr(each, judged).tolist() for each in both]
    columns = {}
    if all((each.upos != "_").any() for each in both):
        arcs = [_arcs(each, own) for each, own in zip(both, relations, strict=True)]
        share = np.nan_to_num(_share([_classes(each) for each in both], arcs))
        columns["arc_share"] = WordColumn(
            share, ColumnUse("percentage of like arcs in training", cause=_ANNOTATION)
        )
    # An unseen form is at the reference: its cost is that of rarity.
    share = _share([each.form.tolist() for each in both], relations)
    level = (share < _USUAL).astype(np.int64) + (share == 0)
    columns["unusual_use"] = WordColumn(strings(_USE.levels)[level], ColumnUse("unusual use", cause=_USE))
    return columns


def _share(conditions: Sequence[Sequence[Hashable]], outcomes: Sequence[Sequence[Hashable]]) -> Floats:
    """For each test word, the percentage of training words with its condition that have its outcome too.

    Each argument holds the training words' values, then the test words'. NaN if none has the condition.
    """
    sizes, pairs = Counter(conditions[0]), Counter(zip(conditions[0], outcomes[0], strict=True))
    alike = np.array([pairs[pair] for pair in zip(conditions[1], outcomes[1], strict=True)])
    return np.asarray(100 * alike / np.array([sizes.get(each, np.nan) for each in conditions[1]]))


def _classes(words: Corpus) -> list[tuple[str, str]]:
    return list(zip(words.upos.tolist(), feature_values(words.feats, "Case").tolist(), strict=True))


def _arcs(words: Corpus, relations: Sequence[str]) -> list[tuple[str, str, bool]]:
    return list(zip(relations, head_pos(words).tolist(), (words.head > words.position).tolist(), strict=True))


FAMILY = TokenFamily("annotation", _extract)
