"""A table laid out for the page, and as CSV and LaTeX."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any, NamedTuple

from lingblame.report.columns import Column, column_named
from lingblame.report.document import Table
from lingblame.report.export import to_csv, to_latex
from lingblame.report.reader import Row


class Cell(NamedTuple):
    text: str
    interval: str
    href: str | None
    examples: str | None

    @property
    def plain(self) -> str:
        return f"{self.text} {self.interval}".strip()


@dataclass(frozen=True)
class Layout:
    columns: list[Column]
    cells: list[list[Cell]]
    has_intervals: bool
    csv: str
    """The values to eight digits, under the columns' keys."""
    latex: str
    """The table as it is shown, with all its rows."""


def lay_out(table: Table) -> Layout:
    """A column without any value is left out."""

    def filled(names: Iterable[str]) -> list[str]:
        return [name for name in names if any(row.get(name) is not None for row in table.rows)]

    shown = filled(table.columns.split())
    exported = filled(name + suffix for name in shown for suffix in ("", "_low", "_high"))
    columns = [column_named(name) for name in shown]
    cells = [[_cell(row, *each) for each in zip(shown, columns, strict=True)] for row in table.rows]
    return Layout(
        columns=columns,
        cells=cells,
        has_intervals=len(shown) < len(exported),
        csv=to_csv(exported, ([_rounded(row.get(name)) for name in exported] for row in table.rows)),
        latex=to_latex(
            [column.heading for column in columns],
            ([cell.plain for cell in row] for row in cells),
            alignment="".join("r" if column.style == "number" else "l" for column in columns),
        ),
    )


def shown_cells(row: Row, names: Iterable[str]) -> list[str]:
    """A row as plain text, as the page shows it."""
    return [_cell(row, name, column_named(name)).plain for name in names]


def widened(rows: Iterable[Row], index: str, across: str, values: str) -> tuple[str, list[Row]]:
    """The columns and rows of a table with a column `key:value` for each key in `across`.

    `index` and `values` are lists of columns, as in `Table.columns`.
    """
    wide: dict[tuple[Any, ...], Row] = {}
    keys: dict[str, None] = {}
    for row in rows:
        keys[row[across]] = None
        own = wide.setdefault(tuple(row[name] for name in index.split()), dict(row))
        own |= {f"{row[across]}:{name}": row[name] for name in values.split()}
    return " ".join([index, *(f"{key}:{name}" for key in keys for name in values.split())]), [*wide.values()]


def _cell(row: Row, name: str, column: Column) -> Cell:
    value, low, high, write = row.get(name), row.get(f"{name}_low"), row.get(f"{name}_high"), column.write
    return Cell(
        text="" if value is None else write(value),
        interval="" if low is None or high is None else f"[{write(low)}, {write(high)}]".replace("%", ""),
        href=row.get(f"{name}_href"),
        examples=row.get(f"{name}_examples"),
    )


def _rounded(cell: Any) -> Any:
    return float(f"{cell:.8g}") if isinstance(cell, float) else cell
