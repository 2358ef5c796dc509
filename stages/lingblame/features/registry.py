"""The families of features that every corpus gets. A task may add its own."""

from lingblame.core.family import TokenFamily, TypeFamily
from lingblame.features.families import (
    ambiguity,
    annotation,
    arcs,
    edits,
    frequency,
    heads,
    length,
    metadata,
    own_tags,
    sentence_length,
    sentence_splits,
    subwords,
    tags,
    training,
    user_columns,
)

TYPE_FAMILIES: tuple[TypeFamily, ...] = (
    tags.PART_OF_SPEECH,
    tags.FEATS,
    ambiguity.FAMILY,
    edits.FAMILY,
    length.FAMILY,
    frequency.FAMILY,
)
TOKEN_FAMILIES: list[TokenFamily] = [
    arcs.FAMILY,
    sentence_length.FAMILY,
    training.FAMILY,
    heads.FAMILY,
    annotation.FAMILY,
    own_tags.FAMILY,
    sentence_splits.FAMILY,
    # The user names the columns of these. They come last, so that a clash of names is blamed on them.
    subwords.FAMILY,
    metadata.FAMILY,
    user_columns.FAMILY,
]

CONTROL = tuple(each for family in TYPE_FAMILIES if family.role == "control" for each in family.categories)
"""The categories that the paper's control classifier sees."""


def family_of(feature: str) -> TypeFamily | None:
    """The family of a feature or a category, such as `U:Case=Gen` or `EDIT`."""
    category = feature.partition("=")[0]
    names = (category, category.partition(":")[0] + ":")
    return next((family for name in names for family in TYPE_FAMILIES if name in family.categories), None)
