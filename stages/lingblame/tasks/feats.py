"""Morphological tagging, with the score UFeats of CoNLL 2018."""

from dataclasses import replace
from functools import lru_cache

from lingblame.core.corpus import split_feats
from lingblame.tasks.words.tagging import tagging_task


def _kind(form: str, gold: str, predicted: str) -> str:
    return _difference(gold, predicted)


@lru_cache(maxsize=2**14)
def _difference(gold: str, predicted: str) -> str:
    """Names the category where only one differs, as in `wrong Case` or `missing Number`."""
    ours, theirs = set(split_feats(gold)), set(split_feats(predicted))
    lacking, added = ({pair.partition("=")[0] for pair in side} for side in (ours - theirs, theirs - ours))
    if len(lacking | added) != 1:
        return "several categories"
    (category,) = lacking | added
    return f"{'wrong' if lacking == added else 'missing' if lacking else 'extra'} {category}"


_PLAIN = tagging_task(
    "feats",
    title="morphological tagging",
    label_title="set of features",
    wrong_means="any of its universal features differs from gold",
    kind=_kind,
    given=("upos",),
)
# The cause other_labels says the same.
TASK = replace(_PLAIN, non_causes=("syncretism",))
