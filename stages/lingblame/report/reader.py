"""The report's view of the database: the named queries in `templates/queries/`."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from functools import cache, cached_property
from importlib.resources import files
from typing import Any

import duckdb

from lingblame.report import addresses
from lingblame.store.database import Database

_NAMED = re.compile(r"^-- name: (\w+)\n(.*?);$", re.MULTILINE | re.DOTALL)

Row = dict[str, Any]


class Reader:
    def __init__(self, connection: duckdb.DuckDBPyConnection) -> None:
        self._connection = connection
        self._study: dict[str, list[Row]] = {}
        self._by_corpus: dict[str, dict[str, list[Row]]] = {}
        self._corpus: str | None = None
        self._current: dict[str, list[Row]] = {}
        self._by_system: dict[str, dict[str, list[Row]]] = {}
        # With several threads, the order of a sum's terms varies, and so could a report's bytes.
        connection.execute("SET threads = 1")
        connection.execute(_queries()["set_up"])

    def rows(self, query: str, corpus: str | None = None, system: str | None = None) -> list[Row]:
        """The rows of a query: all, those of a corpus, or those of one of its outputs. They are shared.

        Only the latest corpus's rows are kept, so that memory does not grow with the study.
        """
        if corpus is None:
            if query not in self._study:
                self._study[query] = self._run(query)
            return self._study[query]
        if corpus != self._corpus:
            self._corpus, self._current, self._by_system = corpus, {}, {}
        if query not in self._current:
            self._current[query] = self._of_corpus(query, corpus)
        if system is None:
            return self._current[query]
        if query not in self._by_system:
            self._by_system[query] = grouped(self._current[query], "system")
        return self._by_system[query].get(system, [])

    @cached_property
    def corpora(self) -> dict[str, Row]:
        return {row["corpus"]: row for row in self.rows("corpora")}

    def output(self, corpus: str, system: str) -> Row:
        return self.rows("outputs", corpus, system)[0]

    def corpus_page(self, corpus: str) -> str:
        """The only corpus of a study is on the first page, and so is the only output of a corpus on its."""
        return addresses.FIRST_PAGE if len(self.corpora) == 1 else addresses.corpus_page(corpus)

    def output_page(self, corpus: str, system: str) -> str:
        alone = self.corpora[corpus]["outputs"] == 1
        return self.corpus_page(corpus) if alone else addresses.output_page(corpus, system)

    def linked(self, rows: Iterable[Row]) -> list[Row]:
        """Rows with links to the pages of their corpus and output."""
        return [
            row
            | {"corpus_href": self.corpus_page(row["corpus"])}
            | ({"system_href": self.output_page(row["corpus"], row["system"])} if "system" in row else {})
            for row in rows
        ]

    def _of_corpus(self, query: str, corpus: str) -> list[Row]:
        if "$corpus" in _queries()[query]:
            return self._run(query, corpus=corpus)
        if query not in self._by_corpus:
            self._by_corpus[query] = grouped(self.rows(query), "corpus")
        return self._by_corpus[query].get(corpus, [])

    def _run(self, query: str, **parameters: str) -> list[Row]:
        result = self._connection.execute(_queries()[query], parameters)
        names = [column[0] for column in result.description]
        return [dict(zip(names, row, strict=True)) for row in result.fetchall()]


@contextmanager
def open_reader(results: Database) -> Iterator[Reader]:
    with results.connect() as connection:
        yield Reader(connection)


def grouped(rows: Iterable[Row], column: str) -> dict[Any, list[Row]]:
    groups = defaultdict(list)
    for row in rows:
        groups[row[column]].append(row)
    return dict(groups)


def having(rows: Iterable[Row], *columns: str) -> list[Row]:
    """The rows in which none of these columns is NULL."""
    return [row for row in rows if all(row[column] is not None for column in columns)]


def where(rows: Iterable[Row], **values: object) -> list[Row]:
    return [row for row in rows if all(row[column] == value for column, value in values.items())]


@cache
def _queries() -> dict[str, str]:
    folder = files("lingblame.report").joinpath("templates", "queries")
    scripts = (file.read_text(encoding="utf-8") for file in folder.iterdir() if file.name.endswith(".sql"))
    return {name: query for script in scripts for name, query in _NAMED.findall(script)}
