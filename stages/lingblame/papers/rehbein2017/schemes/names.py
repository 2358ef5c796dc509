"""The names of encodings, and how a user defines one. Light to import, for the settings."""

import re
from collections.abc import Mapping
from dataclasses import dataclass, field
from itertools import combinations
from typing import Any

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


@dataclass(frozen=True)
class OwnEncoding:
    convert: str | None = None
    """None if the encoding is given as files."""
    back: str | None = None
    options: Mapping[str, Any] = field(default_factory=dict)
    """The task's options that differ from the corpus's."""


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
