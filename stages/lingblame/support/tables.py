"""Named tables: what every analysis returns, and what the store takes."""

import warnings
from collections import defaultdict
from collections.abc import Iterable, Mapping
from dataclasses import fields
from typing import Any

import numpy as np
import pandas as pd

Rows = pd.DataFrame | list[dict[str, Any]]
Tables = Mapping[str, Rows]


def frame_of(kind: type[Any], rows: Iterable[Any]) -> pd.DataFrame:
    """A frame of dataclass instances, which has their columns even without a row."""
    return pd.DataFrame([vars(row) for row in rows], columns=[field.name for field in fields(kind)])


def stack(frames: Iterable[tuple[str, Rows]], column: str) -> pd.DataFrame:
    """Join named tables into one, whose first column holds the names."""
    named = [(name, rows) for name, rows in frames if len(rows)]
    joined = _join([rows for _, rows in named])
    codes, names = pd.factorize(np.array([name for name, _ in named], dtype=object))
    repeated = codes.repeat([len(rows) for _, rows in named]) if named else codes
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
    found: dict[str, list[Rows]] = defaultdict(list)
    for tables in parts:
        for table, rows in tables.items():
            found[table] += [rows] if len(rows) else []
    return {table: _join(each) for table, each in found.items()}


def split_by(frame: pd.DataFrame, column: str) -> dict[str, pd.DataFrame]:
    """The rows that have each value of a column, in the order of the values."""
    return {str(key): rows for key, rows in frame.groupby(column, observed=True)} if len(frame) else {}


def _join(parts: list[Rows]) -> pd.DataFrame:
    lists = [rows for rows in parts if isinstance(rows, list)]
    if len(lists) == len(parts):
        return pd.DataFrame([row for rows in lists for row in rows])
    with warnings.catch_warnings():
        # pandas 2 warns that an empty column will come to affect the type, which the database sets anyway.
        warnings.simplefilter("ignore", FutureWarning)
        return pd.concat(map(pd.DataFrame, parts), ignore_index=True)
