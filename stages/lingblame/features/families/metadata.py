"""What the gold file says of each sentence, such as its genre or dialect."""

import re

import pandas as pd

from lingblame.core.family import Cause, ColumnUse, Context, TokenFamily, WordColumn

MAX_KEYS = 32
_MAX_LEVELS = 12
_MIN_SENTENCES_EACH = 5
# These have columns of their own, or repeat the sentence.
_ELSEWHERE = re.compile(r".*sent_id|document|segment|source|system|newpar.*|text(_.*)?|.*_text|translit")


def _extract(context: Context) -> dict[str, WordColumn]:
    words, columns, partitions = context.words, dict[str, WordColumn](), set()
    for key, values in words.metadata.items():
        name = re.sub(r"\W+", "_", key).strip("_").lower()
        codes, levels = pd.factorize(values)
        is_occasional = 20 * (codes >= 0).sum() < len(codes)
        if (
            not name
            or name in columns
            or _ELSEWHERE.fullmatch(name)
            or is_occasional
            or len(columns) == MAX_KEYS
        ):
            continue
        # Two keys that divide the sentences alike would share one cost between them.
        is_category = (
            1 < len(levels) <= min(_MAX_LEVELS, (codes >= 0).sum() / _MIN_SENTENCES_EACH)
            and codes.tobytes() not in partitions
        )
        partitions.add(codes.tobytes())
        title = name.replace("_", " ")
        use = ColumnUse(title, is_category, Cause(name, title) if is_category else None)
        columns[name] = WordColumn(values[words.sentence], use)
    return columns


FAMILY = TokenFamily("metadata", _extract, prefix_on_clash="sentence_")
