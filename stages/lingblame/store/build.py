"""Build results.duckdb from the stages' tables."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path

import duckdb
import pandas as pd

from lingblame.files import whole
from lingblame.store.results import write_log
from lingblame.store.schema import create_schema
from lingblame.store.tables import Rows, as_pattern, writing


class Builder:
    def __init__(self, connection: duckdb.DuckDBPyConnection) -> None:
        self._connection = connection

    def load(self, folders: Iterable[Path]) -> None:
        """Load each Parquet file that is named after a table. The others serve only later stages."""
        paths = defaultdict(list)
        for folder in folders:
            for path in sorted(folder.glob("*.parquet")):
                paths[path.stem].append(as_pattern(path))
        for (table,) in self._connection.execute(
            "SELECT table_name FROM duckdb_tables() ORDER BY ALL"
        ).fetchall():
            if paths[table]:
                self._connection.execute(
                    f'INSERT INTO "{table}" BY NAME '
                    "FROM read_parquet(?, union_by_name = true, hive_partitioning = false)",
                    [paths[table]],
                )

    def insert(self, table: str, rows: Rows) -> None:
        if len(rows):
            self._connection.register("new_rows", pd.DataFrame(rows))
            self._connection.execute(f'INSERT INTO "{table}" BY NAME FROM new_rows')
            self._connection.unregister("new_rows")

    def query(self, sql: str) -> pd.DataFrame:
        return self._connection.execute(sql).df()


@contextmanager
def new_database(path: Path) -> Iterator[Builder]:
    """The file replaces the old one only when it is complete, so a reader of that is not disturbed."""
    # 1.x clients can open this storage version. One thread keeps sums in the same order on every machine.
    config: dict[str, str | bool | int | float | list[str]] = {
        "storage_compatibility_version": "v1.0.0",
        "threads": 1,
    }
    with whole(path) as draft:
        with writing(path), duckdb.connect(draft, config=config) as connection:
            connection.begin()
            create_schema(connection)
            yield Builder(connection)
            connection.commit()
            connection.execute("CHECKPOINT")
        # What a notebook wrote to the old database would be replayed into the new one.
        write_log(path).unlink(missing_ok=True)
