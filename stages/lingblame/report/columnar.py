"""Text that is held column by column. `textOf` in page.js puts it together in the browser.

A table's HTML, CSV and LaTeX have nearly the same cells. Column by column they compress to half the size.
"""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import repeat, zip_longest
from types import NoneType
from typing import Any

from lingblame.report.addresses import EXAMPLES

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
        known: dict[str, int] = {}
        columns = []
        for key in sorted(self._numbers, key=lambda cells: _PREFIXES.sub("", str(cells[0]))[:40]):
            *cells, types = key
            has_links = types <= {str, NoneType} and any(cell and cell.startswith(EXAMPLES) for cell in cells)
            columns.append([{"parts": _parts(cells, known)} if has_links else cells, self._numbers[key]])
        return columns


def _parts(addresses: list[str | None], known: dict[str, int]) -> list[list[str | int | None]]:
    """Cut at each `&`: all the first parts, then the second, and so on. A part that is `known` is its number.

    Links are a quarter of a page's data, and the same few hundred parts make up all of them.
    """

    def once(part: str | None) -> str | int | None:
        if part in known:
            return known[part]
        if part is not None:
            known[part] = len(known)
        return part

    cut = ([None] if address is None else address.split("&") for address in addresses)
    return [list(map(once, parts)) for parts in zip_longest(*cut)]
