"""Tables as text for other programs. Whatever a cell holds, it stays text there."""

import json
import math
import re
from collections.abc import Callable, Iterable, Sequence
from decimal import Decimal
from typing import Any

from lingblame.report import latex
from lingblame.support.wording import visible

_FORMULA = re.compile(r"[=+\-@\t\r].", re.DOTALL)
_NEEDS_QUOTES = re.compile(r'[,"\r\n]')


def to_csv(
    columns: Sequence[str], rows: Iterable[Sequence[Any]], write: Callable[[float], str] = repr
) -> str:
    """Text that a spreadsheet would take for a formula gets a leading apostrophe."""
    # An empty line would be no row.
    empty = '""' if len(columns) == 1 else ""

    def field(cell: Any) -> str:
        if type(cell) is int:
            return str(cell)
        if type(cell) is float and math.isfinite(cell):
            return write(cell)
        cell = _plain(cell)
        text = "" if cell is None else str(cell)
        if isinstance(cell, str) and _FORMULA.match(cell):
            text = f"'{cell}"
        return '"' + text.replace('"', '""') + '"' if _NEEDS_QUOTES.search(text) else text or empty

    return "".join(",".join(map(field, row)) + "\n" for row in (columns, *rows))


def to_json(columns: Sequence[str], rows: Iterable[Sequence[Any]]) -> str:
    records = [dict(zip(columns, map(_plain, row), strict=True)) for row in rows]
    return json.dumps(records, indent=2, ensure_ascii=False, default=str) + "\n"


def to_latex(columns: Sequence[str], rows: Iterable[Sequence[Any]]) -> str:
    body = list(rows)
    values = [[row[index] for row in body] for index in range(len(columns))]
    numeric = list(map(is_numeric, values))
    texts = [
        [with_minus(display(cell)) if is_number else visible(display(cell)) for cell in cells]
        for cells, is_number in zip(values, numeric, strict=True)
    ]
    return latex.tabulars(list(map(latex.Column, map(visible, columns), texts, numeric)))


def with_minus(number: str) -> str:
    return number.replace("-", "−")


def display(cell: Any) -> str:
    """A cell for people: four decimals, or three significant digits for what would round to 0."""
    cell = _plain(cell)
    if isinstance(cell, float):
        return f"{cell:.3g}" if 0 < abs(cell) < 0.0001 else f"{cell:.4f}"
    return "" if cell is None else str(cell)


def is_numeric(cells: Iterable[Any]) -> bool:
    return all(isinstance(_plain(cell), int | float | None) for cell in cells)


def _plain(cell: Any) -> Any:
    if isinstance(cell, Decimal):
        return float(cell)
    return None if isinstance(cell, float) and not math.isfinite(cell) else cell
