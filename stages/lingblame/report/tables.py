"""A table as HTML, CSV and LaTeX. It is formatted a column at a time, since a report has many cells."""

from collections.abc import Iterable
from dataclasses import dataclass
from html import escape
from itertools import chain
from typing import Any

from lingblame.report.addresses import resolved
from lingblame.report.columnar import Lines, Text
from lingblame.report.columns import Column, column_named
from lingblame.report.document import Table
from lingblame.report.export import csv_text, with_minus
from lingblame.report.latex import latex_table
from lingblame.report.reader import LINKED, Reader, Row


@dataclass(frozen=True)
class Layout:
    columns: list[Column]
    has_intervals: bool
    html: Text
    """The rows of its body."""
    csv: Text
    """The values to six digits, under the columns' keys."""
    latex: Text


def lay_out(table: Table, reader: Reader, root: str = "") -> Layout:
    """A column without any value is left out."""
    values = {}
    for name in table.columns.split():
        for key in (name, f"{name}_low", f"{name}_high"):
            cells = [row.get(key) for row in table.rows] if key == name or key in table.rows[0] else []
            if cells.count(None) < len(cells):
                values[key] = cells
    shown = {name: column_named(name) for name in table.columns.split() if name in values}
    texts = {name: _texts(name, column, values, reader) for name, column in shown.items()}
    markup = (_markup(name, shown[name], texts[name], table.rows, reader, root) for name in shown)
    start = [_row_start(row, reader) for row in table.rows] if "corpus" in shown else "<tr>"
    return Layout(
        columns=list(shown.values()),
        has_intervals=len(shown) < len(values),
        html=[Lines([start, *chain.from_iterable(markup), "\n"])],
        csv=csv_text(list(values), list(values.values()), "{:.6g}".format),
        latex=latex_table(
            [column.heading for column in shown.values()],
            list(texts.values()),
            [column.style == "number" for column in shown.values()],
        ),
    )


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


def _texts(name: str, column: Column, values: dict[str, list[Any]], reader: Reader) -> list[str]:
    write = reader.task_title if name == "task" else column.write
    texts = ["" if value is None else write(value) for value in values[name]]
    if f"{name}_low" in values:
        texts = [
            text if low is None or high is None else text + f" [{write(low)}, {write(high)}]".replace("%", "")
            for text, low, high in zip(texts, values[f"{name}_low"], values[f"{name}_high"], strict=True)
        ]
    return with_minus("\0".join(texts)).split("\0") if column.style == "number" else texts


def _markup(
    name: str, column: Column, texts: list[str], rows: Iterable[Row], reader: Reader, root: str
) -> list[str | list[str]]:
    """The pieces of a column's cells. An address holds nothing that needs escaping."""
    cells = escape("\0".join(texts), quote=False).split("\0")
    pieces: list[str | list[str]] = (
        [[cell or "–" for cell in cells]] if column.style == "number" else ["<bdi>", cells, "</bdi>"]
    )
    if name in LINKED or any(f"{name}_href" in row for row in rows):
        links = [row.get(f"{name}_href") or reader.link(name, row) for row in rows]
        start, middle, end = ([tag if href else "" for href in links] for tag in ('<a href="', '">', "</a>"))
        pieces = [start, [resolved(href, root) if href else "" for href in links], middle, *pieces, end]
    return ["<td>" if column.style == "number" else f'<td class="{column.style}">', *pieces]


def _row_start(row: Row, reader: Reader) -> str:
    """A search for a language finds the rows of its corpora."""
    about = reader.corpora.get(row["corpus"])
    return f'<tr data-also="{escape(about["language_name"])}">' if about else "<tr>"
