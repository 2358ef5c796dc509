"""Tables between stages: Parquet files, whose bytes repeat from run to run."""

import threading
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import duckdb
import numpy as np
import pandas as pd

from lingblame.support.conditions import quote_name
from lingblame.support.errors import LingblameError
from lingblame.support.tables import Tables

_CELLS_AT_ONCE = 2_000_000
"""DuckDB makes an object of each text, so a long table is read a few columns at a time."""
_this_thread = threading.local()


def write_tables(folder: Path, tables: Tables, **constants: str) -> None:
    """Write `folder/<name>.parquet` for each table that has rows, with `constants` as further columns."""
    folder.mkdir(parents=True, exist_ok=True)
    for name, rows in tables.items():
        if len(rows):
            labels = (duckdb.ConstantExpression(value).alias(column) for column, value in constants.items())
            table = _connection().from_df(pd.DataFrame(rows)).select(*labels, duckdb.StarExpression())
            with writing(folder):
                table.write_parquet(str(folder / f"{name}.parquet"), compression="zstd")


def read_columns(folder: Path, name: str, columns: Sequence[str] | None = None) -> dict[str, Any]:
    """Columns of a table that `write_tables` wrote, with NULL masked; none if there was nothing to write."""
    path = folder / f"{name}.parquet"
    if not path.exists():
        return {}
    table = _connection().read_parquet(as_pattern(path), hive_partitioning=False)
    names, step = columns or table.columns, max(1, _CELLS_AT_ONCE // max(len(table), 1))
    parts = (table.select(*map(quote_name, names[at : at + step])) for at in range(0, len(names), step))
    return {name: values for part in parts for name, values in _fetched(part).items()}


def read_table(folder: Path, name: str) -> pd.DataFrame:
    return pd.DataFrame(read_columns(folder, name))


@contextmanager
def writing(path: Path) -> Iterator[None]:
    """Report a full disk as the user's to mend."""
    try:
        yield
    except (duckdb.IOException, duckdb.FatalException, duckdb.TransactionException) as fault:
        raise LingblameError(f"{path}: cannot be written: {str(fault).splitlines()[0]}") from None


def as_pattern(path: Path) -> str:
    """DuckDB takes every path for a glob pattern."""
    return "".join(f"[{character}]" if character in "[*?" else character for character in str(path))


def _fetched(table: duckdb.DuckDBPyRelation) -> dict[str, Any]:
    """Equal texts become one object."""
    columns = table.fetchnumpy()
    for values, kind in zip(columns.values(), table.types, strict=True):
        if str(kind) == "VARCHAR":
            cells = np.ma.getdata(values)
            cells[:] = np.fromiter(map(dict[str, str]().setdefault, cells, cells), object, len(cells))
    return columns


def _connection() -> duckdb.DuckDBPyConnection:
    """A connection serves one thread only, and joblib reads a stage's next jobs on a thread of its own."""
    if not hasattr(_this_thread, "connection"):
        # DuckDB itself works on one thread, so that the layout of a file does not depend on the machine.
        _this_thread.connection = duckdb.connect(config={"threads": 1})
    connection: duckdb.DuckDBPyConnection = _this_thread.connection
    return connection
