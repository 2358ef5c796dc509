"""A database of format 1 as one of today's format. `sql/migration.sql` says where each table's rows lie."""

import re
from collections import defaultdict
from contextlib import suppress
from importlib.resources import files
from pathlib import Path

import duckdb
import pandas as pd

from lingblame.core.papers import paper_scripts
from lingblame.store.build import Builder, new_database
from lingblame.store.corpus_tables import describe_task
from lingblame.store.database import STORED, attach
from lingblame.store.schema import OPEN_TABLES, OWNERS, definitions
from lingblame.support.conditions import quote_name, with_own_loss
from lingblame.tasks.registry import task_named

_QUERY = re.compile(r"^-- (table|view): (\w+)\n(.*?);$", re.MULTILINE | re.DOTALL)


def migrate(stored: Path, copy: Path) -> None:
    """Write `copy`. The stored file is only read."""
    queries: dict[tuple[str, str], list[str]] = defaultdict(list)
    own = (files(__package__) / "sql" / "migration.sql").read_text(encoding="utf-8")
    for kind, name, query in _QUERY.findall("\n".join([own, *paper_scripts("migration.sql")])):
        queries[kind, name].append(query)
    tables = [
        name for name, each in definitions().items() if each.kind == "TABLE" and name != "schema_version"
    ]
    with new_database(copy) as builder:
        attach(builder.connection, stored, STORED)
        builder.connection.create_function("with_own_loss", with_own_loss)
        _describe_tasks(builder)
        for (kind, name), choices in queries.items():
            if kind == "view" and (rows := _first_that_binds(builder, choices)) is not None:
                builder.connection.register(name, rows)
        for name in dict.fromkeys([*OWNERS, *tables]):
            rows = _first_that_binds(builder, queries.get(("table", name), [f"FROM {STORED}.{name}"]))
            if rows is not None:
                kept = [
                    each
                    for each in rows.columns
                    if name in OPEN_TABLES or each in definitions()[name].comments
                ]
                columns = (
                    'with_own_loss("where") AS "where"'
                    if each == "where" and name not in OPEN_TABLES
                    else quote_name(each)
                    for each in kept
                )
                builder.insert(name, rows.select(", ".join(columns)))


def _first_that_binds(builder: Builder, queries: list[str]) -> duckdb.DuckDBPyRelation | None:
    """None if the stored file has none of their tables. Any other fault of the last query is a bug."""
    for query in queries[:-1]:
        with suppress(duckdb.CatalogException, duckdb.BinderException):
            return builder.connection.sql(query)
    with suppress(duckdb.CatalogException):
        return builder.connection.sql(queries[-1])
    return None


def _describe_tasks(builder: Builder) -> None:
    """Give the queries a table `tasks`: what today's `corpora` says of each task, and format 1 did not."""
    names = builder.query(f"SELECT DISTINCT task FROM {STORED}.corpora")["task"]
    builder.connection.register("tasks", pd.DataFrame(describe_task(task_named(name)) for name in names))
