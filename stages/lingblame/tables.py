"""Named tables: what every analysis returns, and what the store takes."""

from collections import defaultdict
from collections.abc import Iterable, Mapping
from dataclasses import fields
from typing import Any

import pandas as pd

Rows = pd.DataFrame | list[dict[str, Any]]
Tables = Mapping[str, Rows]


def frame_of(kind: type[Any], rows: Iterable[Any]) -> pd.DataFrame:
    """A frame of dataclass instances, which has their columns even without a row."""
    return pd.DataFrame([vars(row) for row in rows], columns=[field.name for field in fields(kind)])


def stack(frames: Iterable[tuple[str, Rows]], column: str) -> pd.DataFrame:
    """Join named frames into one, whose first column holds the names."""
    named = [(name, pd.DataFrame(rows)) for name, rows in frames if len(rows)]
    if not named:
        return pd.DataFrame()
    joined = pd.concat([frame for _, frame in named], ignore_index=True)
    codes, names = pd.factorize(pd.Index([name for name, _ in named]))
    repeated = codes.repeat([len(frame) for _, frame in named])
    joined.insert(0, column, pd.Series(pd.Categorical.from_codes(repeated, pd.Index(names))))
    return joined


def stack_tables(parts: Iterable[tuple[str, Tables]], column: str) -> dict[str, Rows]:
    """Join the tables of several systems, or of several metrics, table by table."""
    frames: dict[str, list[tuple[str, Rows]]] = defaultdict(list)
    for name, tables in parts:
        for table, rows in tables.items():
            frames[table].append((name, rows))
    return {table: stack(named, column) for table, named in frames.items()}


def merge_tables(parts: Iterable[Tables]) -> dict[str, Rows]:
    """Gather the tables of several analyses. Those that share a name, as findings do, are joined."""
    frames: dict[str, list[pd.DataFrame]] = defaultdict(list)
    for tables in parts:
        for table, rows in tables.items():
            if len(rows):
                frames[table].append(pd.DataFrame(rows))
    return {table: pd.concat(each, ignore_index=True) for table, each in frames.items()}


def split_by(frame: pd.DataFrame, column: str) -> dict[str, pd.DataFrame]:
    """The rows that have each value of a column, in the order of the values."""
    return {str(key): rows for key, rows in frame.groupby(column, observed=True)} if len(frame) else {}
