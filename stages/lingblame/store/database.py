"""Read a results database."""

import re
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from os import PathLike
from pathlib import Path
from typing import Any

import duckdb
import pandas as pd

from lingblame.store.schema import VERSION
from lingblame.support.conditions import quote_name, quote_text
from lingblame.support.errors import LingblameError

Parameters = Sequence[Any] | Mapping[str, Any] | None

DATABASE_FILE = "results.duckdb"
_OPEN_FOR_WRITING = "a program has it open for writing; close it there, or open it with read_only=True"


class Database:
    """A results database in a file, or in memory.

    A file is open only during a query, so a notebook neither blocks a rebuild nor misses one.
    """

    def __init__(self, path: str | PathLike[str] | duckdb.DuckDBPyConnection) -> None:
        self._memory = path if isinstance(path, duckdb.DuckDBPyConnection) else None
        self.path = None if isinstance(path, duckdb.DuckDBPyConnection) else Path(path).absolute()
        if self.path and self.path.is_dir():
            self.path /= DATABASE_FILE
        with self.connect():
            pass

    @contextmanager
    def connect(self) -> Iterator[duckdb.DuckDBPyConnection]:
        """A connection for reading. DuckDB's faults become the product's."""
        with _open(self.path) if self.path else _reader(self._memory) as connection:
            try:
                yield connection
            except duckdb.Error as fault:
                raise LingblameError(str(fault)) from None

    def sql(self, query: str, parameters: Parameters = None) -> pd.DataFrame:
        """Run a query. Pass values as parameters: `sql("FROM scores WHERE system = ?", [name])`."""
        with self.connect() as connection:
            return connection.execute(query, parameters).df()

    def read_columns(self, corpus: str, table: str, columns: Sequence[str] | None = None) -> dict[str, Any]:
        """For `decode`: one corpus's rows in a table."""
        chosen = ", ".join(map(quote_name, columns)) if columns else "*"
        query = f"SELECT {chosen} FROM {quote_name(table)} WHERE corpus = ?"
        with self.connect() as connection:
            return connection.execute(query, [corpus]).fetchnumpy()

    @property
    def names(self) -> list[str]:
        """The tables and views."""
        return list(self.sql("SHOW TABLES")["name"])

    def __getitem__(self, name: str) -> pd.DataFrame:
        if name not in self.names:
            raise KeyError(name)
        return self.sql(f"FROM {quote_name(name)}")

    def __getattr__(self, name: str) -> pd.DataFrame:
        if name.startswith("_") or name == "path" or name not in self.names:
            raise AttributeError(name)
        return self[name]

    def __repr__(self) -> str:
        return f"{type(self).__name__}({repr(str(self.path)) if self.path else 'in memory'})"


def write_log(database: Path) -> Path:
    return database.with_name(f"{database.name}.wal")


def _reader(memory: Any) -> duckdb.DuckDBPyConnection:
    connection: duckdb.DuckDBPyConnection = memory.cursor()
    return connection.execute("BEGIN TRANSACTION READ ONLY")


@contextmanager
def _open(path: Path) -> Iterator[duckdb.DuckDBPyConnection]:
    if not path.is_file():
        raise LingblameError(f"{path}: no such database; `dvc repro` or `lingblame analyze` makes one")
    # DuckDB would replay this log, which may stem from the database that a rebuild has replaced.
    if write_log(path).exists():
        raise LingblameError(
            f"{path}: {_OPEN_FOR_WRITING}; if none is running, delete {write_log(path).name}"
        )
    # `duckdb.connect(path)` would join any older connection of this process, and show the replaced file.
    with duckdb.connect() as connection:
        try:
            connection.execute(
                f"ATTACH {quote_text(str(path))} AS results (TYPE duckdb, READ_ONLY); USE results"
            )
        except duckdb.Error as fault:
            is_held = re.search("Conflicting lock|file handle conflict", str(fault))
            cause = _OPEN_FOR_WRITING if is_held else f"cannot be opened: {fault}"
            raise LingblameError(f"{path}: {cause}") from None
        try:
            (version,) = connection.execute("SELECT max(version) FROM schema_version").fetchall()[0]
        except duckdb.Error:
            raise LingblameError(f"{path}: is no lingblame database") from None
        if version > VERSION:
            raise LingblameError(
                f"{path}: has format {version}, and this lingblame reads up to {VERSION}; upgrade it"
            )
        # The first release's databases have a view that calls if(), which DuckDB 1 cannot find there.
        connection.execute(
            'CREATE TEMPORARY MACRO "if"(test, yes, no) AS CASE WHEN test THEN yes ELSE no END'
        )
        yield connection
