"""Output for people at a terminal."""

import json
import sys
from collections.abc import Iterable, Mapping, Sequence
from typing import Annotated, Any

from rich.cells import cell_len
from typer import Option

from lingblame.support.wording import visible

Json = Annotated[bool, Option("--json", help="Print JSON.")]


def format_table(columns: Sequence[str], rows: Iterable[Sequence[Any]]) -> str:
    """Aligned columns, never cut short: numbers to the right, text to the left."""
    from lingblame.report.export import display, is_numeric

    body = list(rows)
    lines = [[visible(display(cell)) for cell in row] for row in (columns, *body)]
    widths = [max(map(cell_len, column)) for column in zip(*lines, strict=True)]
    numeric = [is_numeric(row[index] for row in body) for index in range(len(columns))]
    lines.insert(1, ["-" * width for width in widths])

    def pad(cell: str, width: int, to_right: bool) -> str:
        space = " " * (width - cell_len(cell))
        return space + cell if to_right else cell + space

    return "".join("  ".join(map(pad, line, widths, numeric)).rstrip() + "\n" for line in lines)


def print_figures(figures: Mapping[str, Any], *, as_json: bool, decimals: int) -> None:
    """Numbers by name, or such numbers for each of several systems."""
    if as_json:
        print(json.dumps(figures, indent=2))
        return
    for name, value in figures.items():
        if isinstance(value, Mapping):
            print(visible(name))
            print_figures({f"  {key}": each for key, each in value.items()}, as_json=False, decimals=decimals)
            continue
        shown = "none" if value is None else str(value) if isinstance(value, int) else f"{value:.{decimals}f}"
        print(f"{name:<18}{shown:>9}")


def warn(notes: Iterable[str]) -> None:
    for note in notes:
        print(f"lingblame: note: {visible(note)}", file=sys.stderr)
