"""The length of the word's sentence."""

import numpy as np

from lingblame.core.family import Cause, ColumnUse, Context, TokenFamily, WordColumn

_CAUSE = Cause(
    "sentence_length",
    "sentence length",
    bins=(1, 16, 26, 41),
    reference="a sentence length of up to 15",
    exposed="a sentence length of 16 or more",
)
_USE = ColumnUse("sentence length", cause=_CAUSE)


def _extract(context: Context) -> dict[str, WordColumn]:
    return {"sentence_length": WordColumn(np.diff(context.words.starts)[context.words.sentence], _USE)}


FAMILY = TokenFamily("sentence_length", _extract)
