"""The names of encodings. Light to import, so that settings can be checked quickly."""

import re
from itertools import combinations

from lingblame.errors import LingblameError

ORIGINAL = "orig"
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


def parse_encoding(text: str) -> str:
    """The canonical name of `orig`, `c-p-c`, or conversions joined by commas or hyphens in any order."""
    name = text.strip().lower()
    if name == ORIGINAL:
        return name
    parts = re.split(r"\s*[,-]\s*", _ALIASES.get(name, name))
    if not set(parts) <= set(CONVERSIONS) or len(set(parts)) < len(parts):
        raise LingblameError(
            f"{text!r} is no encoding: give {ORIGINAL}, c-p-c, or any of {', '.join(CONVERSIONS)}, "
            "each at most once, joined by commas or hyphens"
        )
    return "-".join(sorted(parts, key=CONVERSIONS.index))


def conversions_of(encoding: str) -> frozenset[str]:
    return frozenset(parse_encoding(encoding).split("-")) - {ORIGINAL}
