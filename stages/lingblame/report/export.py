"""Tables as text for other programs. Whatever a cell holds, it stays text there."""

import csv
import io
import json
import math
import re
from collections.abc import Iterable, Sequence
from decimal import Decimal
from typing import Any

_FORMULA = re.compile(r"[=+\-@\t\r].", re.DOTALL)
_LATEX = str.maketrans(
    {character: "\\" + character for character in "&%$#_{}"}
    | {"\\": r"\textbackslash{}", "~": r"\textasciitilde{}", "^": r"\textasciicircum{}", "\n": " "}
    | {"<": r"\textless{}", ">": r"\textgreater{}", "|": r"\textbar{}", "[": "{[}", "]": "{]}", "*": "{*}"}
)


def to_csv(columns: Sequence[str], rows: Iterable[Sequence[Any]]) -> str:
    """Text that a spreadsheet would take for a formula gets a leading apostrophe."""
    output = io.StringIO()
    writer = csv.writer(output, lineterminator="\n")
    for row in (columns, *rows):
        cells = map(_plain, row)
        writer.writerow(
            "'" + cell if isinstance(cell, str) and _FORMULA.match(cell) else cell for cell in cells
        )
    return output.getvalue()


def to_json(columns: Sequence[str], rows: Iterable[Sequence[Any]]) -> str:
    records = [dict(zip(columns, map(_plain, row), strict=True)) for row in rows]
    return json.dumps(records, indent=2, ensure_ascii=False, default=str) + "\n"


def to_latex(columns: Sequence[str], rows: Iterable[Sequence[Any]], alignment: str = "") -> str:
    """A `tabular` for the booktabs package. Unless `alignment` is given, numbers stand to the right."""
    body = [[_plain(cell) for cell in row] for row in rows]
    alignment = alignment or "".join(
        "r" if is_numeric(row[index] for row in body) else "l" for index in range(len(columns))
    )
    header, *lines = (
        " & ".join(display(cell).translate(_LATEX) for cell in row) + r" \\" for row in (columns, *body)
    )
    parts = [rf"\begin{{tabular}}{{{alignment}}}", r"\toprule", header, r"\midrule", *lines, r"\bottomrule"]
    return "\n".join([*parts, r"\end{tabular}", ""])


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
