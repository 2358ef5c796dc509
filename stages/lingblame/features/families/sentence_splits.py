"""Whether a parser that split the text itself found the gold sentence that the word is in."""

import numpy as np

from lingblame.core.family import Cause, ColumnUse, Context, TokenFamily, WordColumn
from lingblame.support.arrays import Bools, Ints, strings

_LEVELS = ("as in gold", "split", "joined to another")
_CAUSE = Cause(
    "sentence_splitting",
    "wrong sentence boundaries",
    _LEVELS,
    reference="the right sentence boundaries",
    exposed="a wrong sentence boundary",
    trees_only=True,
)


def _extract(context: Context) -> dict[str, WordColumn]:
    words, output = context.words, context.output
    if output is None or "head" not in context.predicted:
        return {}
    is_aligned = output.gold_word >= 0
    ours, theirs = words.sentence[output.gold_word[is_aligned]], output.words.sentence[is_aligned]
    level = np.zeros(words.sentence_count, dtype=np.int64)
    level[ours[_meets_several(ours, theirs)]] = 1
    level[ours[_meets_several(theirs, ours)]] = 2
    use = ColumnUse("sentence", cause=_CAUSE)
    return {"sentence_boundaries": WordColumn(strings(_LEVELS)[level[words.sentence]], use)}


def _meets_several(own: Ints, other: Ints) -> Bools:
    """Marks the words whose sentence on one side holds words of several sentences on the other."""
    return np.isin(own, own[1:][(np.diff(own) == 0) & (np.diff(other) != 0)])


FAMILY = TokenFamily("sentence_splits", _extract, per_output=True)
