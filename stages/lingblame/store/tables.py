"""Tables between stages: sorted Parquet files, whose bytes repeat from run to run."""

import threading
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import duckdb
import pandas as pd

from lingblame.errors import LingblameError

Rows = pd.DataFrame | list[dict[str, Any]]

_this_thread = threading.local()


def write_tables(folder: Path, tables: Mapping[str, Rows], **constants: str) -> None:
    """Write `folder/<name>.parquet` for each table that has rows, with `constants` as further columns."""
    folder.mkdir(parents=True, exist_ok=True)
    for name, rows in tables.items():
        if len(rows):
            frame = _connection().from_df(rows if isinstance(rows, pd.DataFrame) else pd.DataFrame(rows))
            labels = (duckdb.ConstantExpression(value).alias(column) for column, value in constants.items())
            table = frame.select(*labels, duckdb.StarExpression()).order("ALL")
            with writing(folder):
                table.write_parquet(str(folder / f"{name}.parquet"), compression="zstd")


def read_table(folder: Path, name: str) -> pd.DataFrame:
    """A table that `write_tables` wrote; one without rows or columns if there was nothing to write."""
    path = folder / f"{name}.parquet"
    return (
        _connection().read_parquet(as_pattern(path), hive_partitioning=False).df()
        if path.exists()
        else pd.DataFrame()
    )


def stack(frames: Iterable[tuple[str, Rows]], column: str) -> pd.DataFrame:
    """Join named frames into one, whose first column holds the names."""
    named = {name: pd.DataFrame(rows) for name, rows in frames if len(rows)}
    if not named:
        return pd.DataFrame()
    joined = pd.concat(named.values(), ignore_index=True)
    codes = pd.RangeIndex(len(named)).repeat([len(frame) for frame in named.values()])
    joined.insert(0, column, pd.Series(pd.Categorical.from_codes(codes, pd.Index(list(named)))))
    return joined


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


def _connection() -> duckdb.DuckDBPyConnection:
    """A connection serves one thread only, and joblib reads a stage's next jobs on a thread of its own."""
    if not hasattr(_this_thread, "connection"):
        # DuckDB itself works on one thread, so that the layout of a file does not depend on the machine.
        _this_thread.connection = duckdb.connect(config={"threads": 1})
    connection: duckdb.DuckDBPyConnection = _this_thread.connection
    return connection
