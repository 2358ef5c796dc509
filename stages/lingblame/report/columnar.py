"""Text that is held column by column. `textOf` in page.js puts it together in the browser.

A table's HTML, CSV and LaTeX have nearly the same cells. Column by column they compress to half the size.
"""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import repeat
from typing import Any

_PREFIXES = re.compile(r'^(?:"|\\raggedright )')


@dataclass(frozen=True)
class Lines:
    """A line is its pieces, joined. A list has a piece for each line, and a string is the same in all."""

    pieces: Sequence[str | list[str]]

    def __str__(self) -> str:
        columns = (repeat(piece) if isinstance(piece, str) else piece for piece in self.pieces)
        return "".join(map("".join, zip(*columns, strict=False)))


Text = Sequence[str | Lines]


def joined(text: Text) -> str:
    return "".join(map(str, text))


def between(separator: str, columns: Sequence[list[str]], ending: str) -> Lines:
    return Lines([*[piece for column in columns for piece in (separator, column)][1:], ending])


class Pool:
    """The distinct columns of a page. What is put here is replaced by its number."""

    def __init__(self) -> None:
        self._numbers: dict[tuple[Any, ...], int] = {}

    def number(self, column: Sequence[Any]) -> int:
        # The types tell a column of truth values from an equal one of numbers.
        return self._numbers.setdefault((*column, frozenset(map(type, column))), len(self._numbers))

    def text(self, text: Text) -> list[Any]:
        return [
            part
            if isinstance(part, str)
            else [piece if isinstance(piece, str) else self.number(piece) for piece in part.pieces]
            for part in text
        ]

    def columns(self) -> list[Any]:
        """Each with its number. Sorted, like columns lie side by side, where the compressor finds them."""
        columns = ([key[:-1], number] for key, number in self._numbers.items())
        return sorted(columns, key=lambda each: _PREFIXES.sub("", str(each[0][0]))[:40])
