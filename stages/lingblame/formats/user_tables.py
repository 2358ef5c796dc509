"""Read a table that the user made: CSV, TSV, Parquet, or a frame."""

import csv
import re
from contextlib import suppress

import pandas as pd

from lingblame.formats.frames import Frame
from lingblame.formats.inputs import Input
from lingblame.formats.text import Text
from lingblame.support import limits
from lingblame.support.errors import LingblameError, error_at
from lingblame.support.wording import counted

MAX_COLUMNS = 200

_HEADER_FIRST = "the first line must name all the columns"
_QUOTED = re.compile(r'"(?:[^"]|"")*"')
_DECIMAL_COMMA = re.compile(r"-?\d+(,\d+)?([eE][-+]?\d+)?|NA|")
_NO_THOUSANDS = re.compile(r"^-?0,|,(\d{1,2}|\d{4,})$")

Rows = dict[int, list[str]]
"""By line."""


def read_user_table(file: Input) -> Frame:
    """The cells of a CSV or TSV file stay text, so that a word such as `NaN` or `007` is kept."""
    content = _read_parquet(file) if file.name.lower().endswith((".parquet", ".pq")) else file.read()
    frame = _parse(content) if isinstance(content, Text) else content
    if len(frame.table.columns) > MAX_COLUMNS:
        raise LingblameError(f"{file.name}: is past the limit of {MAX_COLUMNS} columns")
    return frame


def _read_parquet(file: Input) -> Frame:
    import duckdb

    pattern = re.sub(r"([\[*?])", r"[\1]", str(file.path))
    try:
        with duckdb.connect() as connection:
            table = (
                connection.read_parquet(pattern, hive_partitioning=False).limit(limits.FRAME_ROWS + 1).df()
            )
    except duckdb.Error as fault:
        cause = str(fault).splitlines()[0].replace(str(file.path), file.name)
        raise LingblameError(f"{file.name}: cannot be read as Parquet: {cause}") from None
    return Frame(file.name, table.drop(columns="__index_level_0__", errors="ignore"))


def _parse(text: Text) -> Frame:
    first = next((line for line in text.lines if line.strip()), "")
    separator = "\t" if "\t" in first else ";" if first.count(";") > first.count(",") else ","
    rows = _split_tabs(text) if separator == "\t" else _split_csv(text, separator, f"{separator} " in first)
    rows = {line: cells for line, cells in rows.items() if any(map(str.strip, cells))}
    if not rows:
        raise LingblameError(f"{text.name}: is empty")
    start = min(rows)
    header = [name.strip() for name in rows.pop(start)]
    for line, cells in rows.items():
        if len(cells) != len(header):
            cause = f"has {counted(len(cells), 'cell')}, but the header has {len(header)}"
            raise error_at(text.name, line, f"{cause}; {_HEADER_FIRST}" if line == min(rows) else cause)
    table = pd.DataFrame(list(rows.values()), index=list(rows), columns=header, dtype=object)
    # pandas and R write their row numbers into a first column without a name.
    table = table.loc[
        :, [bool(name) or (place > 0 and any(table.iloc[:, place])) for place, name in enumerate(header)]
    ]
    if "" in table.columns:
        raise error_at(text.name, start, f"a column has no name in the header; {_HEADER_FIRST}")
    frame = Frame(text.name, table, by_line=True)
    for name in table.columns.drop(["form", "lemma"], errors="ignore") if separator != "," else ():
        # Semicolons go with decimal commas. With tabs, 1,234 is unsure.
        distinct = set(table[name].tolist())
        is_sure = separator == ";" or any(map(_NO_THOUSANDS.search, distinct))
        if is_sure and all(map(_DECIMAL_COMMA.fullmatch, distinct)):
            table[name] = [cell.replace(",", ".") for cell in table[name]]
    return frame


def _split_tabs(text: Text) -> Rows:
    """Quotes are syntax only if every one in the file is, as a spreadsheet or pandas writes them."""
    rows = {number: line.split("\t") for number, line in enumerate(text.lines, 1)}
    if all(_QUOTED.fullmatch(cell) for cells in rows.values() for cell in cells if '"' in cell):
        return {
            line: [cell[1:-1].replace('""', '"') if '"' in cell else cell for cell in cells]
            for line, cells in rows.items()
        }
    if not _is_even(rows):
        # Quoted cells may hold tabs and line breaks.
        with suppress(LingblameError):
            if _is_even(quoted := _split_csv(text, "\t", is_spaced=False)):
                return quoted
    return rows


def _is_even(rows: Rows) -> bool:
    return len({len(cells) for cells in rows.values() if any(cells)}) == 1


def _split_csv(text: Text, separator: str, is_spaced: bool) -> Rows:
    lines = (f"{line}\n" for line in text.lines)
    reader = csv.reader(lines, delimiter=separator, strict=True, skipinitialspace=is_spaced)
    try:
        return {reader.line_num: cells for cells in reader}  # noqa: B035
    except csv.Error as fault:
        raise error_at(text.name, reader.line_num, f"is no valid CSV: {fault}") from None
