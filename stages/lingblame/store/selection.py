"""Run a user's expression over one corpus's `words`, in a copy that can reach no file and no network."""

import json
import threading
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import duckdb
import numpy as np
import pandas as pd

from lingblame.analysis.evaluated import EvaluatedCorpus
from lingblame.store.build import Builder
from lingblame.store.database import Database
from lingblame.store.schema import table_named
from lingblame.support.arrays import Bools
from lingblame.support.errors import LingblameError
from lingblame.support.tables import split_by

MAX_CHARACTERS = 20_000
MAX_SECONDS = 60
BEHIND_WORDS = ("corpora", "systems", "sentences", "tokens", "features", "word_columns", "outcomes")

CHOSEN_WORDS = """
    SELECT own.system, marked.sentence, marked.position FROM marked
    JOIN (SELECT system, unnest(list_distinct([system, run_of])) AS name, seed FROM systems) AS own
        ON own.name = marked.system AND own.seed IS NOT DISTINCT FROM marked.seed
    WHERE marked."#chosen"
"""
"""For `Sandbox.query`: the chosen words of each output, under that output's own name."""

_SEAL = """
    SET python_enable_replacements = false; SET temp_directory = ''; SET enable_external_access = false;
    SET lock_configuration = true"""


class Sandbox:
    def __init__(self, fill: Callable[[Builder], None]) -> None:
        """`fill` adds a corpus's tables, at least those `BEHIND_WORDS`. It is called at the first use."""
        self._fill = fill

    def query(self, where: str, sql: str) -> pd.DataFrame:
        """Run `sql` on `marked`: the view `words`, with a column `#chosen` for whether `where` holds."""
        _require_short(where)
        finished = threading.Event()
        threading.Thread(target=_interrupt_late, args=(self._connection, finished)).start()
        try:
            chosen = duckdb.SQLExpression(where).alias("#chosen")
            marked = self._connection.view("words").select(duckdb.StarExpression(), chosen)
            if (kind := str(marked.types[-1])) != "BOOLEAN":
                raise LingblameError(f"{where!r}: gives {kind}, not true or false; compare it with a value")
            marked.create_view("marked")
            return self._connection.execute(sql).df()
        except duckdb.InterruptException:
            raise LingblameError(f"{where!r}: ran past the limit of {MAX_SECONDS} seconds") from None
        except duckdb.PermissionException:
            raise LingblameError(f"{where!r}: an expression cannot read or write files") from None
        except duckdb.Error as fault:
            cause = " ".join(str(fault).partition("\n\nLINE")[0].split())
            raise LingblameError(f"{where!r}: is no condition on the view words: {cause}") from None
        finally:
            finished.set()

    def parsed(self, where: str) -> Any:
        """DuckDB's tree of an expression."""
        _require_short(where)
        (tree,) = self._connection.execute("SELECT json_serialize_sql(?)", [f"SELECT {where}"]).fetchall()[0]
        try:
            return json.loads(tree)
        except RecursionError:
            raise LingblameError(f"{where!r:.80}: is nested too deeply") from None

    @cached_property
    def _connection(self) -> duckdb.DuckDBPyConnection:
        builder = Builder()
        self._fill(builder)
        return builder.finish().execute(_SEAL)


def _require_short(where: str) -> None:
    if len(where) > MAX_CHARACTERS:
        raise LingblameError(f"an expression is past the limit of {MAX_CHARACTERS:,} characters")


def _interrupt_late(connection: duckdb.DuckDBPyConnection, finished: threading.Event) -> None:
    """DuckDB forgets an interrupt that falls between two statements, so it is repeated."""
    if not finished.wait(MAX_SECONDS):
        while not finished.wait(0.05):
            connection.interrupt()


def copying(database: Database, corpus: str) -> Callable[[Builder], None]:
    """Fills a new database with one corpus's rows of a finished one."""

    def fill(builder: Builder) -> None:
        with database.connect():
            for table in BEHIND_WORDS:
                builder.add(
                    {table: database.sql(f"FROM {table_named(table).path} WHERE corpus = ?", [corpus])}
                )

    return fill


@dataclass(frozen=True)
class Selector:
    """An `analysis.context.Select` for one corpus."""

    corpus: EvaluatedCorpus
    sandbox: Sandbox

    def __call__(self, where: str) -> dict[str, Bools]:
        words = self.corpus.words
        rows = self.sandbox.query(where, CHOSEN_WORDS)
        marks = {name: np.zeros(len(words), dtype=np.bool_) for name in self.corpus.outputs}
        for name, own in split_by(rows, "system").items():
            marks[name][words.starts[own["sentence"] - 1] + own["position"] - 1] = True
        return marks

    def columns(self, where: str) -> frozenset[str]:
        """The names whose values an expression reads, in lower case; none if it cannot be parsed."""
        return frozenset(_columns_in(self.sandbox.parsed(where)))


def selector(corpus: EvaluatedCorpus, fill: Callable[[Builder], None]) -> Selector:
    return Selector(corpus, Sandbox(fill))


def _columns_in(tree: Any) -> Iterator[str]:
    """To ask whether a word is judged at all, as `is_error IS NOT NULL` does, reads no outcome."""
    nodes = [tree]
    while nodes:
        node = nodes.pop()
        if isinstance(node, list):
            nodes += node
        elif isinstance(node, dict) and node.get("class") == "COLUMN_REF":
            yield from (name.lower() for name in node["column_names"])
        elif isinstance(node, dict) and not _asks_if_judged(node):
            nodes += node.values()


def _asks_if_judged(node: dict[str, Any]) -> bool:
    is_test = node.get("type") == "OPERATOR_IS_NOT_NULL"
    return is_test and node["children"][0].get("column_names", [""])[-1].lower() in ("is_error", "loss")
