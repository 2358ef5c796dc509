"""A table as HTML and CSV. It is formatted a column at a time, since a report has many cells."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, replace
from html import escape
from typing import Any, Literal

from lingblame.report.addresses import resolved
from lingblame.report.document import Column, Columns, Table, columns_in
from lingblame.report.reader import LINKED, Reader, Row
from lingblame.report.text_tables import to_csv, with_minus
from lingblame.support.wording import capitalised, count, p_value, percent, visible

_P_VALUES = {"p": "p", "p_value": "p", "p_adjusted": "Adjusted p", "q_value": "q"}
_HEADINGS = _P_VALUES | {"language_name": "Language"}
_LONGEST_NAME = 40
"""In characters. Longer text may wrap."""


@dataclass(frozen=True)
class FormattedColumn:
    key: str
    heading: str
    meaning: str | None
    style: Literal["number", "name", "text"]
    cells: list[str]
    values: dict[str, list[Any]]
    """Its own, and those of any interval, by their keys."""


@dataclass(frozen=True)
class FormattedTable:
    table: Table
    columns: list[FormattedColumn]
    html: str
    """The rows of its body."""

    @property
    def has_intervals(self) -> bool:
        return any(len(column.values) > 1 for column in self.columns)

    @property
    def csv(self) -> str:
        """The values to six digits, with a column for each end of an interval."""
        ends = ("", ", 95% CI low", ", 95% CI high")
        headings = [each.heading + end for each in self.columns for end in ends[: len(each.values)]]
        values = (cells for column in self.columns for cells in column.values.values())
        return to_csv(headings, zip(*values, strict=True), "{:.6g}".format)


def formatted(table: Table, reader: Reader, root: str = "") -> FormattedTable:
    """A column without any value is left out."""
    columns = [
        _formatted_column(column, table, reader)
        for column in columns_in(table.columns)
        if _has_values(table.rows, column.key)
    ]
    names_corpora = any(column.key == "corpus" for column in columns)
    starts = [_row_start(row, reader) if names_corpora else "<tr>" for row in table.rows]
    markup = (_markup(column, table.rows, reader, root) for column in columns)
    return FormattedTable(table, columns, "\n".join(map("".join, zip(starts, *markup, strict=True))))


def widened(rows: Iterable[Row], index: Columns, across: str, values: Columns) -> tuple[Columns, list[Row]]:
    """The columns and rows of a table with a column `name:key` for each name in `across` and each value."""
    keys, spread = columns_in(index), columns_in(values)
    wide: dict[tuple[Any, ...], Row] = {}
    columns: dict[str, Column] = {}
    for row in rows:
        own = wide.setdefault(tuple(row[each.key] for each in keys), dict(row))
        for each in spread:
            key = f"{row[across]}:{each.key}"
            own[key] = row[each.key]
            columns[key] = replace(each, key=key, heading=f"{row[across]}: {_heading(each)}")
    return [*keys, *columns.values()], list(wide.values())


def bounds_of(row: Row, key: str) -> tuple[str, str]:
    """The keys of a column's interval: its own if the row has them, or else the row's."""
    return (f"{key}_low", f"{key}_high") if f"{key}_low" in row else ("low", "high")


def _has_values(rows: Sequence[Row], key: str) -> bool:
    return any(row.get(key) is not None for row in rows)


def _heading(column: Column) -> str:
    return column.heading or _HEADINGS.get(column.key) or capitalised(column.key.replace("_", " "))


def _formatted_column(column: Column, table: Table, reader: Reader) -> FormattedColumn:
    key, rows = column.key, table.rows
    bounds = bounds_of(rows[0], key) if column.interval or f"{key}_low" in rows[0] else ()
    values = {each: [row.get(each) for row in rows] for each in (key, *bounds) if _has_values(rows, each)}
    kind = type(next(value for value in values[key] if value is not None))
    write = _writer(column, kind, reader)
    cells = [with_interval(write, *each) for each in zip(*values.values(), strict=True)]
    meaning = reader.meaning(table.source, key.rpartition(":")[2])
    if kind not in (str, bool):
        return FormattedColumn(key, _heading(column), meaning, "number", [*map(with_minus, cells)], values)
    is_long = max(map(len, cells)) > _LONGEST_NAME
    return FormattedColumn(key, _heading(column), meaning, "text" if is_long else "name", cells, values)


def with_interval(write: Callable[[Any], str], value: Any, low: Any = None, high: Any = None) -> str:
    if value is None:
        return ""
    has_interval = low is not None and high is not None
    return write(value) + (f" [{write(low)}, {write(high)}]".replace("%", "") if has_interval else "")


def _writer(column: Column, kind: type, reader: Reader) -> Callable[[Any], str]:
    if callable(column.write):
        return column.write
    if column.write:
        sign = "+" * column.write.startswith("+")
        return f"{{:{sign}{'z' * (kind is float)}{column.write.removeprefix(sign)}}}".format
    if column.key == "task":
        return reader.task_title
    if column.key in _P_VALUES:
        return p_value
    if column.key.endswith("error_rate"):
        return percent
    writers: dict[type, Callable[[Any], str]] = {str: visible, int: count, bool: _yes_or_no}
    return writers.get(kind, "{:z.2f}".format)


def _yes_or_no(holds: bool) -> str:
    return "yes" if holds else "no"


def _markup(column: FormattedColumn, rows: Sequence[Row], reader: Reader, root: str) -> list[str]:
    """A column's cells. An address holds nothing that needs escaping."""
    key, is_number = column.key, column.style == "number"
    cells = [escape(cell, quote=False) for cell in column.cells]
    cells = [cell or "–" if is_number else f"<bdi>{cell}</bdi>" for cell in cells]
    if key in LINKED or any(f"{key}_href" in row for row in rows):
        links = (row.get(f"{key}_href") or reader.link(key, row) for row in rows)
        cells = [
            f'<a href="{resolved(href, root)}">{cell}</a>' if href else cell
            for cell, href in zip(cells, links, strict=True)
        ]
    start = "<td>" if is_number else f'<td class="{column.style}">'
    return [start + cell for cell in cells]


def _row_start(row: Row, reader: Reader) -> str:
    """A search for a language finds the rows of its corpora."""
    about = reader.corpora.get(row["corpus"])
    return f'<tr data-also="{escape(about["language_name"])}">' if about else "<tr>"
