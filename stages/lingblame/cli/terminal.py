"""Output for people at a terminal."""

import json
import sys
from collections.abc import Iterable, Mapping, Sequence
from typing import Any

from rich.cells import cell_len

from lingblame.report.export import display, is_numeric


def format_table(columns: Sequence[str], rows: Iterable[Sequence[Any]]) -> str:
    """Aligned columns, never cut short: numbers to the right, text to the left."""
    body = list(rows)
    lines = [[_printable(display(cell)) for cell in row] for row in (columns, *body)]
    widths = [max(map(cell_len, column)) for column in zip(*lines, strict=True)]
    numeric = [is_numeric(row[index] for row in body) for index in range(len(columns))]
    lines.insert(1, ["-" * width for width in widths])

    def pad(cell: str, width: int, to_right: bool) -> str:
        space = " " * (width - cell_len(cell))
        return space + cell if to_right else cell + space

    return "".join("  ".join(map(pad, line, widths, numeric)).rstrip() + "\n" for line in lines)


def print_figures(figures: Mapping[str, float | None], *, as_json: bool, decimals: int) -> None:
    if as_json:
        print(json.dumps(figures, indent=2))
        return
    for name, value in figures.items():
        shown = "none" if value is None else str(value) if isinstance(value, int) else f"{value:.{decimals}f}"
        print(f"{name:<18}{shown:>9}")


def warn(notes: Iterable[str]) -> None:
    for note in notes:
        print(f"lingblame: note: {_printable(note)}", file=sys.stderr)


def _printable(text: str) -> str:
    """Users' text must not steer the terminal."""
    return "".join(
        repr(character)[1:-1] if character < " " or "\x7f" <= character <= "\x9f" else character
        for character in text
    )
