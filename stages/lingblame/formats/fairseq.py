"""Read the log of fairseq-generate, which holds source, reference and output, sorted by length."""

import re
from typing import Literal

from lingblame.formats.text import Text
from lingblame.support.errors import LingblameError

Side = Literal["source", "reference", "output"]

# D is H detokenised. Both have a score before their text.
_KINDS = {"source": "S", "reference": "T", "output": "DH"}
_LINE = re.compile(r"(?:([ST])-(0|[1-9]\d{0,8})|([DH])-(0|[1-9]\d{0,8})\t-?(?:\d[\d.e+-]*|inf))(?:\t(.*)|$)")
_SAMPLE_LINES = 2_000


def is_log(text: Text) -> bool:
    """Also for the lines of one kind, cut from a log."""
    sample = [line for line in text.lines[:_SAMPLE_LINES] if line.strip()]
    found = list(filter(None, map(_LINE.fullmatch, sample)))
    return any(each[3] for each in found) or 2 * len(found) > len(sample)


def read_log(text: Text, side: Side) -> list[tuple[int, int, str]]:
    """The id, line and text of each segment, by id. Of an n-best list, the first is the output."""
    by_kind: dict[str, dict[int, tuple[int, int, str]]] = {}
    for number, line in enumerate(text.lines, 1):
        if found := _LINE.fullmatch(line):
            kind, key = found[1] or found[3], int(found[2] or found[4])
            by_kind.setdefault(kind, {}).setdefault(key, (key, number, found[5] or ""))
    for kind in _KINDS[side]:
        if kind in by_kind:
            return sorted(by_kind[kind].values())
    raise LingblameError(
        f"{text.name}: is a log of fairseq without the {side}'s lines, {_KINDS[side][-1]}-0 and so on"
    )
