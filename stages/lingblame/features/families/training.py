"""How often the system met the word, as it is written, in training."""

from collections import Counter

import numpy as np

from lingblame.core.family import Cause, ColumnUse, Context, TokenFamily, WordColumn

_RARITY = Cause(
    "rarity",
    "rarity in training",
    bins=(0, 1, 5),
    reference_bin=2,
    reference="5 or more occurrences in training",
    exposed="under 5 occurrences in training",
    related=("seen",),
)


def _extract(context: Context) -> dict[str, WordColumn]:
    if context.train is None:
        return {}
    counts = Counter(context.train.form.tolist())
    count = np.array([counts[form] for form in context.words.form.tolist()], dtype=np.int64)
    return {
        "seen": WordColumn(count > 0, ColumnUse("seen in training")),
        "train_count": WordColumn(count, ColumnUse("count in training", cause=_RARITY)),
    }


FAMILY = TokenFamily("training", _extract)
