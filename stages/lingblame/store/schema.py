"""The database's tables and views, which the files in `sql/` define, in the order of their names.

Their comments become the database's. The lines above a CREATE describe the table or view, and a comment
at the end of a line describes the column on that line. A view's column without one takes the comment of
the column of that name in the first table or view that it reads.
"""

import re
from collections.abc import Mapping
from importlib.resources import files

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


class Schema:
    def __init__(self, connection: duckdb.DuckDBPyConnection) -> None:
        self._connection = connection
        self._comments: dict[str, dict[str, str]] = {}
        # By lower-cased name: its spelling, and its type in each table that has it.
        self._open: dict[str, tuple[str, dict[str, str]]] = {}
        self._has_views = False
        self._create("TABLE")
        self._tables = frozenset(self._comments)
        connection.execute("INSERT INTO schema_version VALUES (?)", [VERSION])

    def require_table(self, name: str) -> None:
        if name not in self._tables:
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

    def _create(self, wanted: str) -> None:
        comments = []
        for file in sorted(files("lingblame.store").joinpath("sql").iterdir(), key=lambda file: file.name):
            script = file.read_text(encoding="utf-8") if file.name.endswith(".sql") else ""
            for header, kind, name, body in _CREATE.findall(script):
                if kind == wanted:
                    self._connection.execute(
                        f"CREATE {kind} {name}{body.replace(_OPEN_COLUMNS, self._selection())}"
                    )
                    comments += self._describe(kind, name, header, body)
        self._connection.execute(";".join(comments))

    def _describe(self, kind: str, name: str, header: str, body: str) -> list[str]:
        known: dict[str, str] = {}
        for source in reversed(re.findall(r"(?:FROM|JOIN) (\w+)", body)):
            known |= self._comments.get(source, {})
        known |= dict(_COLUMN[kind].findall(body))
        columns = self._connection.table(name).columns
        self._comments[name] = {column: known[column] for column in columns if column in known}
        description = " ".join(line.removeprefix("-- ") for line in header.splitlines())
        return [
            f"COMMENT ON {kind} {name} IS {quote_text(description)}",
            *(
                f'COMMENT ON COLUMN {name}."{column}" IS {quote_text(text)}'
                for column, text in self._comments[name].items()
            ),
        ]

    def _selection(self) -> str:
        """The open columns, for the view `words`. Two corpora may keep one name in different tables."""
        parts = []
        for name, types in self._open.values():
            cast = "::VARCHAR" if len(set(types.values())) > 1 else ""
            sources = ", ".join(f"{table}.{quote_name(name)}{cast}" for table in types)
            parts.append(f", coalesce({sources}) AS {quote_name(name)}")
        return "".join(parts)
