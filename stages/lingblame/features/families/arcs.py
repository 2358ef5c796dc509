"""The shape of each gold arc."""

import numpy as np

from lingblame.core.family import Cause, ColumnUse, Context, TokenFamily, WordColumn
from lingblame.formats.arc_shapes import depth_and_projectivity
from lingblame.support.arrays import strings

_DIRECTIONS = strings(["root", "head-initial", "head-final"])
_PROJECTIVITY = ("projective", "non-projective")
_LENGTH = Cause(
    "arc_length",
    "arc length",
    bins=(0, 2, 3, 6, 11),
    reference="an arc of length 1, or to the root",
    exposed="an arc of length 2 or more",
    related=("head",),
    trees_only=True,
)
_CROSSING = Cause(
    "projectivity",
    "non-projectivity",
    _PROJECTIVITY,
    reference="a projective arc",
    exposed="a non-projective arc",
    trees_only=True,
)


def _extract(context: Context) -> dict[str, WordColumn]:
    words = context.words
    if not words.has_trees:
        return {}
    is_root = words.head == 0
    depth, projective = depth_and_projectivity(words)
    return {
        "arc_length": WordColumn(
            np.where(is_root, 0, np.abs(words.head - words.position)), ColumnUse("arc length", cause=_LENGTH)
        ),
        "direction": WordColumn(
            _DIRECTIONS[np.where(is_root, 0, 1 + (words.head > words.position))], ColumnUse("arc direction")
        ),
        "depth": WordColumn(depth, ColumnUse("depth in the tree")),
        "projectivity": WordColumn(
            strings(_PROJECTIVITY)[1 - projective], ColumnUse("projectivity", cause=_CROSSING)
        ),
    }


FAMILY = TokenFamily("arcs", _extract)
