"""The database's tables and views, which the files in `sql/` define, in the order of their names.

Their comments become the database's. The lines above a CREATE describe the table or view, and a comment
at the end of a line describes the column on that line. A view's column without one takes the comment of
the column of that name in the first table or view that it reads.
"""

import re
from collections.abc import Mapping
from functools import cache
from importlib.resources import files
from typing import NamedTuple

import duckdb

from lingblame.support.conditions import quote_name, quote_text
from lingblame.support.hashes import hash_bytes

VERSION = 1
OPEN_TABLES = ("word_columns", "outcomes")
"""These get a further column for each that a task, a family of features or the user brings."""
WORD_TABLES = (*OPEN_TABLES, "variant_outcomes", "output_words", "tokens", "trees", "features")

_OPEN_COLUMNS = "/* open columns */"
_CREATE = re.compile(r"((?:^-- .*\n)+)CREATE (TABLE|VIEW) (\w+)(.*(?:\n(?!\n).*)*)", re.MULTILINE)
_COLUMN = {
    "TABLE": re.compile(r'^ +"?(\w+)"? .* -- (.+)$', re.MULTILINE),
    "VIEW": re.compile(r'(\w+)"?,? +-- (.+)$', re.MULTILINE),
}


class _Statement(NamedTuple):
    header: str
    kind: str
    name: str
    body: str

    @property
    def sql(self) -> str:
        return f"CREATE {self.kind} {self.name}{self.body}"


def create_schema(connection: duckdb.DuckDBPyConnection) -> None:
    connection.execute("\n".join(each.sql for each in _statements()))
    connection.execute("INSERT INTO schema_version VALUES (?)", [VERSION])


def add_comments(connection: duckdb.DuckDBPyConnection, only: str | None = None) -> None:
    """Comment all tables and views, or `only` one view that reads tables alone."""
    comments: dict[str, dict[str, str]] = {}
    statements = []
    for header, kind, name, body in _statements():
        comments[name] = dict(_COLUMN[kind].findall(body))
        if only not in (None, name):
            continue
        for source in re.findall(r"(?:FROM|JOIN) (\w+)", body):
            comments[name] = comments.get(source, {}) | comments[name]
        comments[name] = {
            each: comments[name][each] for each in connection.table(name).columns if each in comments[name]
        }
        description = " ".join(line.removeprefix("-- ") for line in header.splitlines())
        statements.append(f"COMMENT ON {kind} {name} IS {quote_text(description)}")
        for column, text in comments[name].items():
            statements.append(f'COMMENT ON COLUMN {name}."{column}" IS {quote_text(text)}')
    connection.execute(";".join(statements))


def require_table(name: str) -> None:
    if (name, "TABLE") not in {(each.name, each.kind) for each in _statements()}:
        raise ValueError(f"rows were made for a table {name!r}, which no file in store/sql defines")


def schema_hash() -> str:
    return hash_bytes(
        repr(_statements()).encode() + files("lingblame.store").joinpath("schema.py").read_bytes()
    )


class OpenColumns:
    """Adds columns to the `OPEN_TABLES`, and to the view `words`."""

    def __init__(self, connection: duckdb.DuckDBPyConnection) -> None:
        self._connection = connection
        # By lower-cased name: its spelling, and its type in each table that has it.
        self._open: dict[str, tuple[str, dict[str, str]]] = {}
        self._are_in_view = True

    def add(self, table: str, types: Mapping[str, str]) -> None:
        present = {name.lower() for name in self._connection.table(table).columns}
        for name, kind in types.items():
            if name.lower() not in present:
                # A column without any value has no type of its own.
                kind = "VARCHAR" if kind == '"NULL"' else kind
                self._connection.execute(f"ALTER TABLE {table} ADD COLUMN {quote_name(name)} {kind}")
                self._open.setdefault(name.lower(), (name, {}))[1][table] = kind
                self._are_in_view = False

    def update_view(self) -> None:
        if not self._are_in_view:
            self._are_in_view = True
            (view,) = (each for each in _statements() if _OPEN_COLUMNS in each.body)
            body = view.body.replace(_OPEN_COLUMNS, self._selection())
            self._connection.execute(f"CREATE OR REPLACE VIEW {view.name}{body}")
            add_comments(self._connection, view.name)

    def _selection(self) -> str:
        """The open columns, for the view `words`. Two corpora may keep one name in different tables."""
        parts = []
        for name, types in self._open.values():
            cast = "::VARCHAR" if len(set(types.values())) > 1 else ""
            sources = ", ".join(f"{table}.{quote_name(name)}{cast}" for table in types)
            parts.append(f", coalesce({sources}) AS {quote_name(name)}")
        return "".join(parts)


@cache
def _statements() -> list[_Statement]:
    """Tables come before views."""
    scripts = sorted(files("lingblame.store").joinpath("sql").iterdir(), key=lambda file: file.name)
    texts = (file.read_text(encoding="utf-8") for file in scripts if file.name.endswith(".sql"))
    statements = (_Statement(*match) for text in texts for match in _CREATE.findall(text))
    return sorted(statements, key=lambda each: each.kind)
