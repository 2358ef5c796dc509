"""The database's tables and views, which the files in `sql/` and each paper's `schema.sql` define.

Their comments become the database's. The lines above a CREATE describe the table or view, and a comment
at the end of a line describes the column on that line. A view's column without one takes the comment of
the column of that name in the first table or view that it reads. Two kinds of comment also act:

    -- Sorted by: corpus, rank.    above a table, gives the order of its rows
    -- From corpora.               on a column, fills it from that table's row for the corpus; so does systems
"""

import re
from collections.abc import Collection
from dataclasses import dataclass
from functools import cache, cached_property
from importlib import import_module
from importlib.resources import files

import duckdb

from lingblame.core.papers import PAPERS
from lingblame.features.word_types import FEATS_COLUMNS
from lingblame.support.conditions import quote_name, quote_text
from lingblame.support.files import hash_bytes

VERSION = 2
OPEN_TABLES = ("word_columns", "outcomes")
"""These get a further column for each that a task, a family of features or the user brings."""
WORD_TABLES = (*OPEN_TABLES, "output_words", "tokens", "features")
OWNERS = {"corpora": ("corpus",), "systems": ("corpus", "system")}
"""The tables from which others take columns, with their keys. Their rows must be added first."""

_SCRIPTS = ("corpora", "internal", "words", "scores", "errors", "experiments", "provenance")
_OPEN_COLUMNS = "/* open columns */"
_CREATE = re.compile(r"((?:^-- .*\n)+)CREATE (TABLE|VIEW) ([\w.]+)(.*(?:\n(?!\n).*)*)", re.MULTILINE)
_COLUMN = {
    "TABLE": re.compile(r'^ +"?(\w+)"? .* -- (.+)$', re.MULTILINE),
    "VIEW": re.compile(r'(\w+)"?,? +-- (.+)$', re.MULTILINE),
}


@dataclass(frozen=True)
class Definition:
    paper: str | None
    """The package that owns it, if it is a paper's."""
    header: str
    kind: str
    path: str
    """Its name in a query: `scores`, or `internal.outcomes` for what users need not see."""
    body: str

    @property
    def sql(self) -> str:
        return f"CREATE OR REPLACE {self.kind} {self.path}{self.body}"

    @cached_property
    def comments(self) -> dict[str, str]:
        """By column."""
        return dict(_COLUMN[self.kind].findall(self.body))

    @property
    def order(self) -> str | None:
        found = re.search(r"^-- Sorted by: (.+)\.$", self.header, re.MULTILINE)
        return found and found[1]

    def taken_from(self, owner: str) -> list[str]:
        return [name for name, comment in self.comments.items() if comment.startswith(f"From {owner}.")]


@cache
def definitions() -> dict[str, Definition]:
    """By name, in an order in which they can be created."""
    scripts = [(None, files(__package__) / "sql" / f"{name}.sql") for name in _SCRIPTS]
    found = (
        Definition(paper, *match)
        for paper, script in [*scripts, *((paper, files(paper) / "schema.sql") for paper in PAPERS)]
        for match in _CREATE.findall(script.read_text(encoding="utf-8"))
    )
    return {each.path.rpartition(".")[2]: each for each in sorted(found, key=lambda each: each.kind)}


def table_named(name: str) -> Definition:
    if name not in definitions() or definitions()[name].kind != "TABLE":
        raise ValueError(f"rows were made for a table {name!r}, which the schema does not define")
    return definitions()[name]


def why_absent(paper: str | None) -> str | None:
    """A paper that runs only on request says how to ask for it. Without any rows, its tables are left out."""
    return paper and getattr(import_module(paper), "ON_REQUEST", None)


def create_schema(connection: duckdb.DuckDBPyConnection) -> None:
    statements = (each.sql.replace(_OPEN_COLUMNS, _feats_columns(())) for each in definitions().values())
    connection.execute("\n".join(["CREATE SCHEMA internal;", *statements]))


def add_comments(connection: duckdb.DuckDBPyConnection, *only: str) -> None:
    """Comment all tables and views, or only those named."""
    statements = []
    for each in [definitions()[name] for name in only] or definitions().values():
        description = " ".join(line.removeprefix("-- ") for line in each.header.splitlines())
        statements.append(f"COMMENT ON {each.kind} {each.path} IS {quote_text(description)}")
        comments = _comments(each)
        statements += [
            f"COMMENT ON COLUMN {each.path}.{quote_name(column)} IS {quote_text(comments[column])}"
            for column in connection.table(each.path).columns
            if column in comments
        ]
    connection.execute(";".join(statements))


def _comments(definition: Definition) -> dict[str, str]:
    comments = dict(definition.comments)
    for owner in OWNERS:
        for column in definition.taken_from(owner):
            comments[column] = comments[column].replace(
                f"From {owner}.", definitions()[owner].comments[column]
            )
    for source in re.findall(r"(?:FROM|JOIN) (?:internal\.)?(\w+)", definition.body):
        if source in definitions() and definitions()[source] is not definition:
            comments = _comments(definitions()[source]) | comments
    return comments


def schema_hash() -> str:
    return hash_bytes(
        repr((definitions(), FEATS_COLUMNS)).encode() + (files(__package__) / "schema.py").read_bytes()
    )


class OpenColumns:
    """Adds columns to the `OPEN_TABLES`, and to the views `words` and `errors`."""

    def __init__(self, connection: duckdb.DuckDBPyConnection) -> None:
        self._connection = connection
        # By lower-cased name: its spelling, and its type in each table that has it.
        self._open: dict[str, tuple[str, dict[str, str]]] = {}
        self._are_in_view = True

    def add(self, table: str, rows: duckdb.DuckDBPyRelation) -> None:
        path = table_named(table).path
        present = {name.lower() for name in self._connection.table(path).columns}
        for name, kind in zip(rows.columns, map(str, rows.types), strict=True):
            if name.lower() not in present:
                # A column without any value has no type of its own.
                kind = "VARCHAR" if kind == '"NULL"' else kind
                self._connection.execute(f"ALTER TABLE {path} ADD COLUMN {quote_name(name)} {kind}")
                self._open.setdefault(name.lower(), (name, {}))[1][table] = kind
                self._are_in_view = False

    def update_views(self) -> None:
        if not self._are_in_view:
            self._are_in_view = True
            for view in ("words", "errors"):
                self._connection.execute(definitions()[view].sql.replace(_OPEN_COLUMNS, self._selection()))
            add_comments(self._connection, "words", "errors")

    def _selection(self) -> str:
        """The open columns, for the view `words`. Two corpora may keep one name in different tables."""
        parts = []
        for name, types in self._open.values():
            cast = "::VARCHAR" if len(set(types.values())) > 1 else ""
            sources = ", ".join(f"{table}.{quote_name(name)}{cast}" for table in types)
            parts.append(f", coalesce({sources}) AS {quote_name(name)}")
        return "".join(parts) + _feats_columns(self._open)


def _feats_columns(taken: Collection[str]) -> str:
    """The columns of `words` that are read off FEATS. A column of the user's keeps its name."""
    return "".join(
        f", nullif(regexp_extract(tokens.feats, '(?:^|[|]){category}=([^|]*)', 1), '') AS {quote_name(name)}"
        for name, category in FEATS_COLUMNS.items()
        if name not in taken
    )
