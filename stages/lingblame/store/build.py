"""Build a results database, in a file or in memory, from named tables."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import duckdb
import pandas as pd

from lingblame.store.database import DATABASE_FILE, write_log
from lingblame.store.parquet import as_pattern, relation_of, writing
from lingblame.store.schema import (
    OPEN_TABLES,
    OpenColumns,
    add_comments,
    create_schema,
    require_table,
    schema_hash,
)
from lingblame.support.conditions import quote_name
from lingblame.support.files import atomic_write, cached_bytes
from lingblame.support.tables import Tables

# 1.x clients can open this storage version. One thread keeps sums in the same order on every machine.
_CONFIG: dict[str, Any] = {"storage_compatibility_version": "v1.0.0", "threads": 1}


class Builder:
    """A database in memory has no comments, which take several times as long as its schema."""

    def __init__(self, path: Path | None = None) -> None:
        if path:
            path.write_bytes(cached_bytes(f"databases/{duckdb.__version__}-{schema_hash()}", _empty_database))
        self.connection = duckdb.connect(path or ":memory:", config=_CONFIG).begin()
        # DuckDB chooses this method by a random sample, so a file's bytes would not repeat.
        self.connection.execute("SET disabled_compression_methods = 'fsst'")
        if not path:
            create_schema(self.connection)
        self._open_columns = OpenColumns(self.connection)

    def add(self, tables: Tables, **constants: str) -> None:
        for table, rows in tables.items():
            require_table(table)
            if len(rows):
                self._insert(table, relation_of(self.connection, pd.DataFrame(rows), constants))

    def load(self, folders: Iterable[Path], without: Collection[str] = ()) -> None:
        """Add the tables that `write_tables` wrote."""
        paths = defaultdict(list)
        for folder in folders:
            for path in sorted(folder.glob("*.parquet")):
                paths[path.stem].append(as_pattern(path))
        for table in sorted(paths.keys() - without):
            require_table(table)
            self._insert(
                table, self.connection.read_parquet(paths[table], union_by_name=True, hive_partitioning=False)
            )
            # The long tables of one transaction would be written in an order that varies.
            self.connection.commit().begin()

    def query(self, sql: str, parameters: Any = None) -> pd.DataFrame:
        self._open_columns.update_view()
        return self.connection.execute(sql, parameters).df()

    def finish(self) -> duckdb.DuckDBPyConnection:
        self._open_columns.update_view()
        return self.connection.commit()

    def _insert(self, table: str, rows: duckdb.DuckDBPyRelation) -> None:
        if table in OPEN_TABLES:
            self._open_columns.add(table, dict(zip(rows.columns, map(str, rows.types), strict=True)))
        self.connection.register("new_rows", rows)
        self.connection.execute(f"INSERT INTO {quote_name(table)} BY NAME FROM new_rows")
        self.connection.unregister("new_rows")


@contextmanager
def new_database(path: Path) -> Iterator[Builder]:
    """The file replaces the old one only when it is complete, so a reader of that is not disturbed."""
    with atomic_write(path) as draft:
        with writing(path):
            builder = Builder(draft)
            with builder.connection:
                yield builder
                builder.finish().execute("CHECKPOINT")
        # What a notebook wrote to the old database would be replayed into the new one.
        write_log(path).unlink(missing_ok=True)


def _empty_database() -> bytes:
    with TemporaryDirectory() as folder:
        path = Path(folder, DATABASE_FILE)
        with duckdb.connect(path, config=_CONFIG).begin() as connection:
            create_schema(connection)
            add_comments(connection)
            connection.commit()
        return path.read_bytes()
