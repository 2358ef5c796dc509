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

from lingblame.conditions import quote_name, quote_text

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


class Schema:
    def __init__(self, connection: duckdb.DuckDBPyConnection) -> None:
        self._connection = connection
        # By lower-cased name: its spelling, and its type in each table that has it.
        self._open: dict[str, tuple[str, dict[str, str]]] = {}
        self._has_views = False
        self._create("TABLE")
        connection.execute("INSERT INTO schema_version VALUES (?)", [VERSION])

    def require_table(self, name: str) -> None:
        if (name, "TABLE") not in {(each.name, each.kind) for each in _statements()}:
            raise ValueError(f"rows were made for a table {name!r}, which no file in store/sql defines")

    def add_columns(self, table: str, types: Mapping[str, str]) -> None:
        present = {name.lower() for name in self._connection.table(table).columns}
        for name, kind in types.items():
            if name.lower() not in present:
                # A column without any value has no type of its own.
                kind = "VARCHAR" if kind == '"NULL"' else kind
                self._connection.execute(f"ALTER TABLE {table} ADD COLUMN {quote_name(name)} {kind}")
                self._open.setdefault(name.lower(), (name, {}))[1][table] = kind

    def create_views(self) -> None:
        if not self._has_views:
            self._has_views = True
            self._create("VIEW")

    def add_comments(self) -> None:
        """This takes several times as long as creating the schema, so a database in memory goes without."""
        comments: dict[str, dict[str, str]] = {}
        statements = []
        for header, kind, name, body in sorted(_statements(), key=lambda each: each.kind):
            known: dict[str, str] = {}
            for source in reversed(re.findall(r"(?:FROM|JOIN) (\w+)", body)):
                known |= comments.get(source, {})
            known |= dict(_COLUMN[kind].findall(body))
            comments[name] = {
                each: known[each] for each in self._connection.table(name).columns if each in known
            }
            description = " ".join(line.removeprefix("-- ") for line in header.splitlines())
            statements.append(f"COMMENT ON {kind} {name} IS {quote_text(description)}")
            for column, text in comments[name].items():
                statements.append(f'COMMENT ON COLUMN {name}."{column}" IS {quote_text(text)}')
        self._connection.execute(";".join(statements))

    def _create(self, wanted: str) -> None:
        script = "\n".join(
            f"CREATE {kind} {name}{body}" for _, kind, name, body in _statements() if kind == wanted
        )
        self._connection.execute(script.replace(_OPEN_COLUMNS, self._selection()))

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
    scripts = sorted(files("lingblame.store").joinpath("sql").iterdir(), key=lambda file: file.name)
    texts = (file.read_text(encoding="utf-8") for file in scripts if file.name.endswith(".sql"))
    return [_Statement(*match) for text in texts for match in _CREATE.findall(text)]
