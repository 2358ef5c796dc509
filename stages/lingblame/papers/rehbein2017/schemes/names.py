"""The names of encodings. Light to import, so that settings can be checked quickly."""

import re
from itertools import combinations

from lingblame.core.corpus import ORIGINAL
from lingblame.support.errors import LingblameError

CONVERSIONS = ("cop", "prep", "coord")
ALL_ENCODINGS = (
    ORIGINAL,
    *(
        "-".join(chosen)
        for size in range(1, len(CONVERSIONS) + 1)
        for chosen in combinations(CONVERSIONS, size)
    ),
)
_ALIASES = {"c-p-c": "cop-prep-coord"}


def built_in_name(text: str) -> str | None:
    """The canonical name of `orig`, `c-p-c`, or conversions joined by commas or hyphens in any order."""
    name = text.strip().lower()
    if name == ORIGINAL:
        return name
    parts = re.split(r"\s*[,-]\s*", _ALIASES.get(name, name))
    if not set(parts) <= set(CONVERSIONS) or len(set(parts)) < len(parts):
        return None
    return "-".join(sorted(parts, key=CONVERSIONS.index))


def parse_encoding(text: str) -> str:
    if name := built_in_name(text):
        return name
    raise LingblameError(
        f"{text!r} is no encoding that is built in: give {ORIGINAL}, c-p-c, or any of "
        f"{', '.join(CONVERSIONS)}, each at most once, joined by commas or hyphens. "
        "A study takes any other scheme under own_encodings, as `lingblame init DIR --study sud` shows"
    )


def conversions_of(encoding: str) -> frozenset[str]:
    return frozenset(parse_encoding(encoding).split("-")) - {ORIGINAL}
