"""Build a results database, in a file or in memory, from named tables."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import duckdb
import pandas as pd

from lingblame.store.database import DATABASE_FILE, attach, write_log
from lingblame.store.parquet import as_pattern, writing
from lingblame.store.schema import (
    OPEN_TABLES,
    OWNERS,
    VERSION,
    Definition,
    OpenColumns,
    add_comments,
    create_schema,
    definitions,
    schema_hash,
    table_named,
    why_absent,
)
from lingblame.support.addressing import User, addressed
from lingblame.support.conditions import quote_name
from lingblame.support.files import atomic_write, cached_bytes
from lingblame.support.tables import Tables

# Clients from 1.1 on can open the file. One thread keeps sums in the same order on every machine.
_CONFIG: dict[str, Any] = {"storage_compatibility_version": "v1.0.0", "threads": 1}
# Each table takes a block at least, so DuckDB's own 256 KiB triple the size of a small database.
# But they compress better, which counts for more above this many bytes of Parquet.
_SMALL_BLOCKS, _MOST_FOR_SMALL_BLOCKS = {"default_block_size": 2**15}, 10**7

_WITH_ADVICE = (
    *[("notes", "note"), ("unranked", "text"), ("hypotheses", "reason"), ("failures", "reason")],
    *[("internal.measurements", "reason"), ("internal.measurements", "method")],
)
_RANKED = """
    SELECT * EXCLUDE (ordinal) REPLACE (row_number() OVER (
        PARTITION BY corpus, system
        ORDER BY rank, kind <> 'warning', cost DESC NULLS LAST, ordinal, kind, text
    ) AS rank)
    FROM unranked ORDER BY corpus NULLS FIRST, system NULLS FIRST, rank"""


class Builder:
    """A database in memory has no comments, which take several times as long as its schema."""

    def __init__(self, path: Path | None = None, parquet_bytes: int = 0) -> None:
        blocks = _SMALL_BLOCKS if path and parquet_bytes < _MOST_FOR_SMALL_BLOCKS else {}
        self.connection = duckdb.connect(path or ":memory:", config=_CONFIG | blocks)
        # DuckDB chooses this method by a random sample, so a file's bytes would not repeat.
        self.connection.execute("SET disabled_compression_methods = 'fsst'")
        (_copy_schema if path else create_schema)(self.connection)
        self.connection.begin().execute(f"INSERT INTO schema_version VALUES ({VERSION})")
        # Several analyses state findings, which can be ranked only when all are in.
        self.connection.execute("CREATE TEMPORARY TABLE unranked AS SELECT *, 0 AS ordinal FROM findings")
        self._open_columns, self._filled = OpenColumns(self.connection), set[str]()

    def add(self, tables: Tables, **constants: str) -> None:
        for table in _owners_first(tables):
            if len(tables[table]):
                self.insert(table, pd.DataFrame(tables[table]).assign(**constants))

    def load(self, folders: Iterable[Path], without: Collection[str] = ()) -> None:
        """Add the tables that `write_tables` wrote."""
        paths = defaultdict(list)
        for folder in folders:
            for path in sorted(folder.glob("*.parquet")):
                paths[path.stem].append(as_pattern(path))
        for table in _owners_first(paths.keys() - without):
            self.insert(
                table, self.connection.read_parquet(paths[table], union_by_name=True, hive_partitioning=False)
            )
            # The long tables of one transaction would be written in an order that varies.
            self.connection.commit().begin()

    def insert(self, table: str, rows: duckdb.DuckDBPyRelation | pd.DataFrame) -> None:
        definition = table_named(table)
        self.connection.register("new_rows", rows)
        if table in OPEN_TABLES:
            self._open_columns.add(table, self.connection.view("new_rows"))
        target = "unranked" if table == "findings" else definition.path
        inserted = self.connection.execute(
            f"INSERT INTO {target} BY NAME {_completed(definition, list(rows.columns))}"
        )
        if inserted.fetchall()[0][0]:
            self._filled.add(table)
        self.connection.unregister("new_rows")

    def query(self, sql: str, parameters: Any = None) -> pd.DataFrame:
        self._open_columns.update_views()
        return self.connection.execute(sql, parameters).df()

    def address(self, user: User | None = None) -> None:
        """Put the advice in notes and findings into the user's own terms."""
        for table, column in _WITH_ADVICE:
            advice = f"SELECT DISTINCT {column} FROM {table} WHERE contains({column}, '--') ORDER BY ALL"
            for (text,) in self.connection.execute(advice).fetchall():
                change = f"UPDATE {table} SET {column} = ? WHERE {column} = ?"
                self.connection.execute(change, [addressed(text, user), text])

    def finish(self) -> duckdb.DuckDBPyConnection:
        """No rows can be added after this."""
        self._open_columns.update_views()
        self.connection.execute(f"INSERT INTO findings BY NAME {_RANKED}; DELETE FROM unranked")
        used = {definitions()[table].paper for table in self._filled}
        for each in reversed(definitions().values()):
            if each.paper not in used and why_absent(each.paper):
                self.connection.execute(f"DROP {each.kind} IF EXISTS {each.path}")
        return self.connection.commit()


def _owners_first(tables: Iterable[str]) -> list[str]:
    return sorted(tables, key=lambda name: (table_named(name).path not in OWNERS, name))


def _completed(table: Definition, given: Collection[str]) -> str:
    """The query for `new_rows` in their table's order, with the columns that they take from others."""
    columns, joins = {name: f"new_rows.{quote_name(name)}" for name in given}, []
    for owner, key in OWNERS.items():
        if (taken := table.taken_from(owner)) and set(key) <= set(given):
            joins.append(
                f"LEFT JOIN {owner} ON "
                + " AND ".join(f"{owner}.{each} = {columns[each]}::VARCHAR" for each in key)
            )
            for name in taken:
                # A column of nothing but NULL comes with any type.
                own = f"cast_to_type({columns.get(name, 'NULL')}, {owner}.{name})"
                columns[name] = f"coalesce({owner}.{name}, {own})"
    selected = ", ".join(f"{value} AS {quote_name(name)}" for name, value in columns.items())
    if not (joins or table.order):
        return "FROM new_rows"
    numbered = 'SELECT *, row_number() OVER () AS "#row" FROM new_rows'
    rows = f'SELECT {selected}, "#row" FROM ({numbered}) AS new_rows {" ".join(joins)}'
    return f"""SELECT * EXCLUDE ("#row") FROM ({rows}) ORDER BY {table.order or '"#row"'}"""


@contextmanager
def new_database(path: Path, parquet_bytes: int = 0) -> Iterator[Builder]:
    """The file replaces the old one only when it is complete, so a reader of that is not disturbed."""
    with atomic_write(path) as draft:
        with writing(path):
            builder = Builder(draft, parquet_bytes)
            with builder.connection:
                yield builder
                builder.finish().execute("CHECKPOINT")
        # What a notebook wrote to the old database would be replayed into the new one.
        write_log(path).unlink(missing_ok=True)


def _copy_schema(connection: duckdb.DuckDBPyConnection) -> None:
    """To fill a copy of the cached file would leave 2 MB of its blocks unused in the result."""
    with TemporaryDirectory() as folder:
        empty = Path(folder, DATABASE_FILE)
        empty.write_bytes(cached_bytes(f"databases/{duckdb.__version__}-{schema_hash()}", _empty_database))
        (own,) = connection.execute("SELECT current_database()").fetchall()[0]
        attach(connection, empty, "empty")
        connection.execute(f"COPY FROM DATABASE empty TO {quote_name(own)} (SCHEMA); DETACH empty")


def _empty_database() -> bytes:
    with TemporaryDirectory() as folder:
        path = Path(folder, DATABASE_FILE)
        with duckdb.connect(path, config=_CONFIG).begin() as connection:
            create_schema(connection)
            add_comments(connection)
            connection.commit()
        return path.read_bytes()
