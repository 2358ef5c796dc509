"""Read a results database."""

import re
import threading
from collections.abc import Iterator, Mapping, Sequence
from contextlib import AbstractContextManager, contextmanager
from os import PathLike
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import duckdb
import pandas as pd

from lingblame.core.papers import PAPERS
from lingblame.store.hints import explained, missing_table, visible_names
from lingblame.store.schema import VERSION, definitions, table_named
from lingblame.support.conditions import quote_name, quote_text
from lingblame.support.errors import LingblameError

Parameters = Sequence[Any] | Mapping[str, Any] | None

DATABASE_FILE = "results.duckdb"
STORED = "format_1"
"""The name under which queries reach a file of that format itself, with what today's has no place for."""
_OPEN_FOR_WRITING = "a program has it open for writing; close it there, or open it with read_only=True"


class _NoSuchKeyError(LingblameError, KeyError):
    __str__ = Exception.__str__


class _NoSuchAttributeError(LingblameError, AttributeError):
    pass


class Database:
    """A results database in a file, or in memory.

    A file is open only during a query, so a notebook neither blocks a rebuild nor misses one.
    """

    def __init__(self, path: str | PathLike[str] | duckdb.DuckDBPyConnection) -> None:
        self._memory = path if isinstance(path, duckdb.DuckDBPyConnection) else None
        self.path = None if isinstance(path, duckdb.DuckDBPyConnection) else Path(path).absolute()
        if self.path and self.path.is_dir():
            self.path /= DATABASE_FILE
        self._connections: dict[int, duckdb.DuckDBPyConnection] = {}
        self._migrated: dict[tuple[int, int], TemporaryDirectory[str]] = {}
        with self.connect():
            pass

    @contextmanager
    def connect(self) -> Iterator[duckdb.DuckDBPyConnection]:
        """A connection for reading. DuckDB's faults become the product's.

        All queries inside the block share it, so they open the file once, and see one version of it.
        """
        if shared := self._connections.get(threading.get_ident()):
            yield shared
            return
        with self._new_connection() as connection:
            self._connections[threading.get_ident()] = connection
            try:
                yield connection
            except duckdb.Error as fault:
                # The fault may have ended this connection's transaction.
                with self._new_connection() as fresh:
                    raise LingblameError(explained(fault, fresh)) from None
            finally:
                del self._connections[threading.get_ident()]

    def sql(self, query: str, parameters: Parameters = None) -> pd.DataFrame:
        """Run a query. Pass values as parameters: `sql("FROM scores WHERE system = ?", [name])`."""
        with self.connect() as connection:
            return connection.execute(query, parameters).df()

    def read_columns(self, corpus: str, table: str, columns: Sequence[str] | None = None) -> dict[str, Any]:
        """One corpus's rows in a table."""
        chosen = ", ".join(map(quote_name, columns)) if columns else "*"
        query = f"SELECT {chosen} FROM {table_named(table).path} WHERE corpus = ?"
        with self.connect() as connection:
            return connection.execute(query, [corpus]).fetchnumpy()

    @property
    def names(self) -> list[str]:
        """The tables and views."""
        with self.connect() as connection:
            return visible_names(connection)

    @property
    def papers(self) -> list[str]:
        """The packages of the papers whose tables it has."""
        held = {definitions()[name].paper for name in definitions().keys() & self.names}
        return [paper for paper in PAPERS if paper in held]

    def __getitem__(self, name: str) -> pd.DataFrame:
        return self._table(name, _NoSuchKeyError)

    def __getattr__(self, name: str) -> pd.DataFrame:
        if name.startswith("_") or name == "path":
            raise AttributeError(name)
        return self._table(name, _NoSuchAttributeError)

    def __repr__(self) -> str:
        return f"{type(self).__name__}({repr(str(self.path)) if self.path else 'in memory'})"

    def _table(self, name: str, fault: type[LingblameError]) -> pd.DataFrame:
        with self.connect() as connection:
            stored = "FROM information_schema.tables WHERE table_catalog = ? AND table_name = ?"
            if name not in self.names and self.sql(stored, [STORED, name]).empty:
                raise fault(missing_table(name, connection))
            return self.sql(f"FROM {quote_name(name)}")

    def _new_connection(self) -> AbstractContextManager[duckdb.DuckDBPyConnection]:
        return self._open(self.path) if self.path else _reader(self._memory)

    @contextmanager
    def _open(self, path: Path) -> Iterator[duckdb.DuckDBPyConnection]:
        # `duckdb.connect(path)` would join any older connection of this process, and show the replaced file.
        with duckdb.connect() as connection:
            if _format_of(connection, path) == VERSION:
                yield connection.execute("USE results")
            else:
                attach(connection.execute("DETACH results"), self._migrated_copy(path), "results")
                attach(connection, path, STORED)
                yield connection.execute(f"SET search_path = 'results.main,{STORED}.main'")

    def _migrated_copy(self, path: Path) -> Path:
        """It lasts as long as this object, or until the file is replaced."""
        from lingblame.store.migration import migrate

        if (state := (path.stat().st_mtime_ns, path.stat().st_size)) not in self._migrated:
            folder = TemporaryDirectory(prefix="lingblame-")
            migrate(path, Path(folder.name, DATABASE_FILE))
            self._migrated = {state: folder}
        return Path(self._migrated[state].name, DATABASE_FILE)


def attach(connection: duckdb.DuckDBPyConnection, path: Path, name: str) -> None:
    connection.execute(f"ATTACH {quote_text(str(path))} AS {name} (TYPE duckdb, READ_ONLY)")
    # The first release's databases have a view that calls if(), which DuckDB 1 cannot find there.
    connection.execute(
        'CREATE TEMPORARY MACRO IF NOT EXISTS "if"(test, yes, no) AS CASE WHEN test THEN yes ELSE no END'
    )


def write_log(database: Path) -> Path:
    return database.with_name(f"{database.name}.wal")


def _reader(memory: Any) -> duckdb.DuckDBPyConnection:
    connection: duckdb.DuckDBPyConnection = memory.cursor()
    return connection.execute("BEGIN TRANSACTION READ ONLY")


def _format_of(connection: duckdb.DuckDBPyConnection, path: Path) -> int:
    """Attach the file as `results`, if this release can read it."""
    if not path.is_file():
        raise LingblameError(f"{path}: no such database; `dvc repro` or `lingblame analyze` makes one")
    # DuckDB would replay this log, which may stem from the database that a rebuild has replaced.
    if write_log(path).exists():
        raise LingblameError(
            f"{path}: {_OPEN_FOR_WRITING}; if none is running, delete {write_log(path).name}"
        )
    try:
        attach(connection, path, "results")
    except duckdb.Error as fault:
        is_held = re.search("Conflicting lock|file handle conflict", str(fault))
        cause = _OPEN_FOR_WRITING if is_held else f"cannot be opened: {fault}"
        raise LingblameError(f"{path}: {cause}") from None
    try:
        version: int = connection.execute("SELECT max(version) FROM results.schema_version").fetchall()[0][0]
    except duckdb.Error:
        raise LingblameError(f"{path}: is no lingblame database") from None
    if version > VERSION:
        raise LingblameError(
            f"{path}: has format {version}, and this lingblame reads up to {VERSION}; upgrade it"
        )
    return version
