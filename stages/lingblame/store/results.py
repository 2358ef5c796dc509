"""Read a results database."""

import re
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from os import PathLike
from pathlib import Path
from typing import Any

import duckdb
import pandas as pd

from lingblame.errors import LingblameError
from lingblame.store.schema import VERSION, literal

Parameters = Sequence[Any] | Mapping[str, Any] | None

_OPEN_FOR_WRITING = "a program has it open for writing; close it there, or open it with read_only=True"


class Results:
    """The tables and views of a results database as pandas frames: `results["scores"]` or `results.scores`.

    The file is open only during a query, so a notebook neither blocks a rebuild nor misses one.
    """

    def __init__(self, path: str | PathLike[str]) -> None:
        self.path = Path(path).absolute()
        if self.path.is_dir():
            self.path /= "results.duckdb"
        with connect(self.path):
            pass

    def sql(self, query: str, parameters: Parameters = None) -> pd.DataFrame:
        """Run a query. Pass values as parameters: `sql("FROM scores WHERE system = ?", [name])`."""
        with connect(self.path) as connection:
            return connection.execute(query, parameters).df()

    @property
    def names(self) -> list[str]:
        """The tables and views."""
        return list(self.sql("SHOW TABLES")["name"])

    def __getitem__(self, name: str) -> pd.DataFrame:
        if name not in self.names:
            raise KeyError(name)
        return self.sql(f'FROM "{name}"')

    def __getattr__(self, name: str) -> pd.DataFrame:
        if name.startswith("_") or name == "path" or name not in self.names:
            raise AttributeError(name)
        return self[name]

    def __repr__(self) -> str:
        return f"Results({str(self.path)!r})"


def open_results(path: str | PathLike[str] = "data/results.duckdb") -> Results:
    """Open a database, or the one in a folder that `analyze` wrote."""
    return Results(path)


def write_log(database: Path) -> Path:
    return database.with_name(f"{database.name}.wal")


@contextmanager
def connect(path: Path) -> Iterator[duckdb.DuckDBPyConnection]:
    """Open a database for reading, and turn DuckDB's faults into the product's."""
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
                f"ATTACH {literal(str(path))} AS results (TYPE duckdb, READ_ONLY); USE results"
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
        try:
            yield connection
        except duckdb.Error as fault:
            raise LingblameError(str(fault)) from None
