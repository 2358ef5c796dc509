"""Read a table that the user made: CSV, TSV, JSON, Parquet, or a frame."""

import csv
import json
import re
from collections.abc import Collection, Sequence
from contextlib import suppress
from dataclasses import replace
from itertools import islice
from typing import Any

import numpy as np
import pandas as pd

from lingblame.formats.frames import Frame
from lingblame.formats.inputs import Input
from lingblame.formats.text import Text
from lingblame.support import limits
from lingblame.support.arrays import Bools, Floats, Ints, Strings, strings
from lingblame.support.errors import LingblameError, error_at
from lingblame.support.wording import counted

MAX_COLUMNS = 200
MISSING = frozenset({"", "na", "n/a", "#n/a", "<na>", "nan", "null", "none"})
"""How programs write an empty cell, in lower case."""

_SAMPLE_LINES = 200
_HEADER_FIRST = "the first line must name all the columns, with no title above it"
_CSV = re.compile(r".*\.csv(\.(gz|bz2|xz))?", re.IGNORECASE)
_JSON = re.compile(r".*\.jsonl?(\.(gz|bz2|xz))?", re.IGNORECASE)
_ARRAY_START = re.compile(r"""(\s*\[)+\s*["'{]""")
_JSON_LIKE = re.compile(r'\s*(\[?\s*\{\s*"[^"]*"\s*:|"[^"]*"\s*:|[\[\]{}][\[\]{},\s]*$)')
_EXCEL_HINT = re.compile(r"sep=[,;\t]")
_QUOTED = re.compile(r'"(?:[^"]|"")*"')
_QUOTED_CELL = re.compile(r'(?<![^\t])"((?:[^"\t]|"")*)"(?![^\t])')
_ALL_QUOTED = re.compile(r'"[^\t]+"(\t"[^\t]*")+')
_DECIMAL_COMMA = re.compile(r"-?\d+(,\d+)?([eE][-+]?\d+)?|NA|")
_NO_THOUSANDS = re.compile(r"^-?0,|,(\d{1,2}|\d{4,})$")
_NESTED = (list, tuple, set, dict, bytes, np.ndarray)

_CellsByLine = dict[int, list[str]]


def read_table(file: Input) -> Frame:
    """The cells of a CSV or TSV file stay text, so that a word such as `NaN` or `007` is kept.

    A frame's index becomes a column if it has a name.
    """
    content = content_of(file)
    if isinstance(content, Text):
        content = _parse_json(content) if _is_json(content) else _parse_delimited(content)
    if len(content.table.columns) > MAX_COLUMNS:
        raise LingblameError(f"{file.name}: is past the limit of {MAX_COLUMNS} columns")
    index = content.table.index
    levels = [name for name in index.names if isinstance(name, str) and name not in content.table.columns]
    named = {name: index.get_level_values(name) for name in levels}
    return replace(content, table=content.table.assign(**named).reset_index(drop=True)) if named else content


def table_or_text(file: Input, *columns: str | Collection[str]) -> Frame | Text:
    """Tell a table from a file in a task's own format.

    A table is a frame, a CSV, JSON or Parquet file, or a text whose first line names all the `columns`.
    Each of those is a name as `plain_name` spells it, or several of which one suffices.
    """
    content = content_of(file)
    if isinstance(content, Text) and not is_table(content):
        first = _first_line(content)
        header = set(map(plain_name, re.split(r'[\t"]' if "\t" in first else r'[,;"]', first)))
        if not all(header & ({names} if isinstance(names, str) else set(names)) for names in columns):
            return _unquoted(content) if _ALL_QUOTED.fullmatch(first) else content
    return read_table(replace(file, content=content))


def is_table(text: Text) -> bool:
    """Whether it is one whatever its first line says: a CSV file by its name, or JSON."""
    return bool(_CSV.fullmatch(text.name)) or _is_json(text)


def content_of(file: Input) -> Text | Frame:
    """As `Input.read`, but a Parquet file is a frame too."""
    if isinstance(file.content, Text | Frame) or not file.name.lower().endswith((".parquet", ".pq")):
        return file.read()
    import duckdb

    pattern = re.sub(r"([\[*?])", r"[\1]", str(file.path))
    try:
        with duckdb.connect() as connection:
            rows = connection.read_parquet(pattern, hive_partitioning=False).limit(limits.FRAME_ROWS + 1).df()
    except duckdb.Error as fault:
        cause = str(fault).splitlines()[0].replace(str(file.path), file.name)
        raise LingblameError(f"{file.name}: cannot be read as Parquet: {cause}") from None
    return Frame(file.name, _with_row_names(rows, "__index_level_0__"))


def plain_name(column: object) -> str:
    """`Is Error` and `is-error` are both `is_error`."""
    return re.sub(r"[\s-]+", "_", str(column).strip().lower())


def cells(frame: Frame, column: str) -> Strings:
    """A column as text. A missing cell is empty, since pandas reads an empty text so."""
    values = frame.table[column].tolist()
    is_nested = np.array([isinstance(cell, _NESTED) for cell in values])
    frame.refuse(column, is_nested, "is no text; give one string in each cell")
    absent = frame.table[column].isna().tolist()
    return strings(
        ["" if is_absent else _as_text(cell) for cell, is_absent in zip(values, absent, strict=True)]
    )


def are_placeholders(numbers: Floats) -> Bools:
    """Numbers such as -9999, which programs and APIs write where they have no score."""
    return np.isin(np.abs(numbers), [10**digits - 1 for digits in range(3, 10)])


def row_numbers(frame: Frame) -> tuple[Ints, str]:
    """What messages call each row, and whether that is a `line` of a file or a `row` of a frame."""
    if frame.by_line:
        return frame.table.index.to_numpy(np.int64), "line"
    return np.arange(len(frame.table)), "row"


def split_rows(text: Text, separator: str, *, is_spaced: bool = False) -> _CellsByLine:
    """By the rules of CSV, for a format that has no header."""
    csv.field_size_limit(max(csv.field_size_limit(), limits.LINE_CHARACTERS))
    lines = (f"{line}\n" for line in text.lines)
    reader = csv.reader(lines, delimiter=separator, strict=True, skipinitialspace=is_spaced)
    try:
        return {reader.line_num: row for row in reader}  # noqa: B035
    except csv.Error as fault:
        raise error_at(text.name, reader.line_num, f"is no valid CSV: {fault}") from None


def _as_text(cell: Any) -> str:
    """One missing cell makes pandas turn a column's whole numbers into reals."""
    return str(int(cell) if isinstance(cell, float) and cell.is_integer() else cell)


def _with_row_names(table: pd.DataFrame, column: str) -> pd.DataFrame:
    """pandas and R save an index that has no name. Unless it only numbers the rows, it holds ids."""
    if column not in table.columns:
        return table
    has_ids = "id" not in map(plain_name, table.columns) and not all(
        str(cell).isdecimal() or not cell for cell in table[column]
    )
    return table.rename(columns={column: "id"}) if has_ids else table.drop(columns=column)


def _first_line(text: Text) -> str:
    return next(filter(str.strip, text.lines), "")


def _is_json(text: Text) -> bool:
    """Also with a comment or a code fence, so that its syntax is never scored as words."""
    filled = list(islice(filter(str.strip, text.lines), _SAMPLE_LINES))
    last = next(filter(str.strip, reversed(text.lines)), "")
    is_array = _ARRAY_START.match("".join(filled[:3])) and last.rstrip().endswith("]")
    is_most = 2 * len(list(filter(_JSON_LIKE.match, filled))) > len(filled)
    return bool(_JSON.fullmatch(text.name) or is_array or is_most)


def _parse_json(text: Text) -> Frame:
    """An array of records, or one on each line."""
    if _first_line(text).lstrip().startswith("["):
        try:
            records = list(map(_record, json.loads("\n".join(text.lines))))
        except (ValueError, TypeError, RecursionError) as fault:
            cause = "is no JSON array of objects or of strings"
            raise error_at(text.name, getattr(fault, "lineno", 1), cause) from None
        return Frame(text.name, pd.DataFrame(records, dtype=object))
    rows = {}
    for number, line in enumerate(text.lines, 1):
        if line.strip():
            try:
                rows[number] = _record(json.loads(line))
            except (ValueError, TypeError, RecursionError):
                cause = "is no JSON object; give one on each line, or an array of them"
                raise error_at(text.name, number, cause) from None
    return Frame(text.name, pd.DataFrame(list(rows.values()), list(rows), dtype=object), by_line=True)


def _record(value: Any) -> dict[str, Any]:
    """A string is the column `text`, as in a list in memory."""
    return {"text": value} if value is None or isinstance(value, str) else {**value}


def _parse_delimited(text: Text) -> Frame:
    if len(text.lines) - text.lines.count("") > limits.FRAME_ROWS + 1:
        raise LingblameError(f"{text.name}: is past the limit of {limits.FRAME_ROWS:,} rows")
    if text.lines and _EXCEL_HINT.fullmatch(text.lines[0]):
        text = replace(text, lines=["", *text.lines[1:]])
    first = _first_line(text)
    separator = "\t" if "\t" in first else ";" if first.count(";") > first.count(",") else ","
    rows = (
        _split_tabs(text)
        if separator == "\t"
        else split_rows(text, separator, is_spaced=f"{separator} " in first)
    )
    start = next((line for line, row in rows.items() if any(map(str.strip, row))), None)
    if start is None:
        raise LingblameError(f"{text.name}: is empty")
    header = [name.strip() for name in rows[start]]
    body = _body({line: row for line, row in rows.items() if line > start}, header, text.name)
    table = pd.DataFrame(list(body.values()), index=list(body), columns=header, dtype=object)
    table = table.loc[:, [bool(name) or any(table.iloc[:, place]) for place, name in enumerate(header)]]
    if "" in table.columns[1:] or (header[0] and "" in table.columns):
        raise error_at(text.name, start, f"a column has no name in the header; {_HEADER_FIRST}")
    frame = Frame(text.name, _with_row_names(table, ""), by_line=True)
    if separator != ",":
        _mend_decimal_commas(frame.table, is_sure=separator == ";")
    return frame


def _body(rows: _CellsByLine, header: Sequence[str], name: str) -> _CellsByLine:
    """Blank rows are passed over, but in a table of one column they are empty cells."""
    if len(header) == 1:
        last = max((line for line, row in rows.items() if row), default=0)
        body = {line: row or [""] for line, row in rows.items() if line <= last}
    else:
        body = {line: row for line, row in rows.items() if any(map(str.strip, row))}
    for line, row in body.items():
        if len(row) != len(header):
            cause = f"has {counted(len(row), 'cell')}, but the header has {len(header)}"
            raise error_at(name, line, f"{cause}; {_HEADER_FIRST}" if line == min(body) else cause)
    return body


def _mend_decimal_commas(table: pd.DataFrame, *, is_sure: bool) -> None:
    """Semicolons go with decimal commas. With tabs, 1,234 is unsure."""
    for name in (name for name in table.columns if plain_name(name) not in ("form", "lemma")):
        distinct = set(table[name].tolist())
        if all(map(_DECIMAL_COMMA.fullmatch, distinct)) and (
            is_sure or any(map(_NO_THOUSANDS.search, distinct))
        ):
            table[name] = [cell.replace(",", ".") for cell in table[name]]


def _split_tabs(text: Text) -> _CellsByLine:
    """Quotes are syntax only if every one in the file is, as a spreadsheet or pandas writes them."""
    rows = {number: line.split("\t") for number, line in enumerate(text.lines, 1)}
    if all(_QUOTED.fullmatch(cell) for row in rows.values() for cell in row if '"' in cell):
        return {
            line: [cell[1:-1].replace('""', '"') if '"' in cell else cell for cell in row]
            for line, row in rows.items()
        }
    if not _is_even(rows):
        # Quoted cells may hold tabs and line breaks.
        with suppress(LingblameError):
            if _is_even(quoted := split_rows(text, "\t")):
                return quoted
    return rows


def _is_even(rows: _CellsByLine) -> bool:
    return len({len(row) for row in rows.values() if any(row)}) == 1


def _unquoted(text: Text) -> Text:
    """For a file whose every cell is in quotes, as R and some spreadsheets write it."""
    lines = [_QUOTED_CELL.sub(lambda cell: cell[1].replace('""', '"'), line) for line in text.lines]
    return replace(text, lines=lines)
