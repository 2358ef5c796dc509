"""Tell a table with named columns from a file in a task's own format."""

import re
from dataclasses import replace

from lingblame.formats.frames import Frame
from lingblame.formats.inputs import Input
from lingblame.formats.text import Text
from lingblame.formats.user_tables import read_user_table

_TABLE_NAME = re.compile(r".*\.(csv(\.(gz|bz2|xz))?|parquet|pq)", re.IGNORECASE)
_QUOTED = re.compile(r'(?<![^\t])"((?:[^"\t]|"")*)"(?![^\t])')
_ALL_QUOTED = re.compile(r'"[^\t]+"(\t"[^\t]*")+')


def table_or_text(file: Input, *columns: str) -> Frame | Text:
    """A table is a frame, a CSV or Parquet file, or a text whose first line names all the `columns`."""
    if _TABLE_NAME.fullmatch(file.name):
        return read_user_table(file)
    content = file.read()
    if not isinstance(content, Text) or not content.lines:
        return content
    if {*columns} <= {*re.split(r'[\t,;"]', content.lines[0])}:
        return read_user_table(replace(file, content=content))
    return _unquoted(content) if _ALL_QUOTED.fullmatch(content.lines[0]) else content


def _unquoted(text: Text) -> Text:
    """For a file whose every cell is in quotes, as R and some spreadsheets write it."""
    return replace(
        text, lines=[_QUOTED.sub(lambda cell: cell[1].replace('""', '"'), line) for line in text.lines]
    )
