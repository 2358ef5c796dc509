"""Output for people at a terminal."""

import json
import sys
import textwrap
from collections.abc import Iterable, Mapping, Sequence
from typing import Annotated, Any

from rich.cells import cell_len
from typer import Option

from lingblame.support.wording import visible

Json = Annotated[bool, Option("--json", help="Print JSON.")]


def format_table(columns: Sequence[str], rows: Iterable[Sequence[Any]]) -> str:
    """Aligned columns, never cut short: numbers to the right, text to the left."""
    from lingblame.report.text_tables import display, is_numeric

    body = list(rows)
    lines = [[visible(display(cell)) for cell in row] for row in (columns, *body)]
    widths = [max(map(cell_len, column)) for column in zip(*lines, strict=True)]
    numeric = [is_numeric(row[index] for row in body) for index in range(len(columns))]
    lines.insert(1, ["-" * width for width in widths])

    def pad(cell: str, width: int, to_right: bool) -> str:
        space = " " * (width - cell_len(cell))
        return space + cell if to_right else cell + space

    return "".join("  ".join(map(pad, line, widths, numeric)).rstrip() + "\n" for line in lines)


def print_figures(figures: Mapping[str, Any], *, as_json: bool, decimals: int, indent: str = "") -> None:
    """Numbers by name, or such numbers for each of several systems.

    Those for one type, such as `f1:PER`, make a table.
    """
    if as_json:
        print(json.dumps(figures, indent=2))
        return

    def written(value: float | None) -> str:
        if value is None or isinstance(value, int):
            return "none" if value is None else str(value)
        return f"{value:.3g}" if 0 < abs(value) < 10 ** (1 - decimals) else f"{value:.{decimals}f}"

    types: dict[str, dict[str, str]] = {}
    for name, value in figures.items():
        metric, _, kind = name.partition(":")
        if isinstance(value, Mapping):
            print(visible(name))
            print_figures(value, as_json=False, decimals=decimals, indent="  ")
        elif kind:
            types.setdefault(kind, {})[metric] = written(value)
        else:
            print(f"{indent + name:<18}{written(value):>9}")
    if types:
        metrics = list(next(iter(types.values())))
        rows = (
            [kind, *(own[each].rjust(max(len(each), decimals + 4)) for each in metrics)]
            for kind, own in types.items()
        )
        print(textwrap.indent(format_table(["type", *metrics], rows), indent), end="")


def warn(notes: Iterable[str]) -> None:
    for note in notes:
        print(f"lingblame: note: {visible(note)}", file=sys.stderr)
