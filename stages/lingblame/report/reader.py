"""The report's view of the database: the named queries in `templates/queries/`, and links to pages."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from functools import cache, cached_property, lru_cache
from importlib.resources import files
from typing import TYPE_CHECKING, Any, Protocol, cast

import duckdb

from lingblame.core.papers import paper_modules, paper_scripts
from lingblame.report import addresses
from lingblame.store.database import Database
from lingblame.store.schema import definitions
from lingblame.support.hashes import hash_bytes
from lingblame.support.wording import first_sentence

if TYPE_CHECKING:
    from lingblame.report.document import Block, Section

_NAMED = re.compile(r"^-- name: (\w+)\n(.*?);$", re.MULTILINE | re.DOTALL)
_FOLDER = re.compile(r"(?:/|[A-Za-z]:[\\/]).+[/\\]")
# Quoted text, brackets, and what could hide a bracket from this pattern: comments, escapes, dollar quotes.
_TOKENS = re.compile(r"""'[^'\\]*'|"[^"]*"|[()]|(--|/\*|['$])""")

Row = dict[str, Any]
LINKED = ("corpus", "language_name", "system", "other")
"""The columns for which `Reader.link` can have a page."""


class PaperReport(Protocol):
    """A paper's module `report`. Where `corpus` is None, the page is that of the whole study."""

    def share(self, reader: "Reader") -> float:
        """How much of the study serves this paper's question, from 0 to 1. The largest share comes first."""

    def briefs(self, reader: "Reader", corpus: str | None) -> list["Block"]:
        """For the first screen."""

    def sections(self, reader: "Reader", corpus: str | None) -> list["Section"]: ...

    def output_sections(self, reader: "Reader", output: Row) -> list["Section"]: ...


class Reader:
    def __init__(self, results: Database, connection: duckdb.DuckDBPyConnection) -> None:
        self.results, self._connection = results, connection
        self._study: dict[str, list[Row]] = {}
        self._by_corpus: dict[str, dict[str, list[Row]]] = {}
        self._corpus: str | None = None
        self._current: dict[str, list[Row]] = {}
        self._by_system: dict[str, dict[str, list[Row]]] = {}
        self._conditions: dict[str, set[str]] = defaultdict(set)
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

    def of(self, query: str, output: Row) -> list[Row]:
        return self.rows(query, output["corpus"], output["system"])

    def columns(
        self, query: str, further: Iterable[str] = (), groups: Iterable[str] = (), **parameters: object
    ) -> dict[str, Any]:
        """A large result as arrays. `further` are expressions to select beside the query's own."""
        start, _, end = _queries()[query].partition("/* further columns */")
        end = end.replace("/* grouping columns */", ", ".join(groups))
        sql = "".join([start, *(f", {each}" for each in further), end])
        return self._connection.execute(sql, parameters).fetchnumpy()

    @cached_property
    def corpora(self) -> dict[str, Row]:
        return {row["corpus"]: row for row in self.rows("corpora")}

    @cached_property
    def papers(self) -> list[PaperReport]:
        """Those whose tables the database has."""
        held = set(self.results.names)
        present = {each.paper for name, each in definitions().items() if name in held}
        reports = [
            cast(PaperReport, each)
            for each in paper_modules("report")
            if each.__name__.removesuffix(".report") in present
        ]
        return sorted(reports, key=lambda paper: -paper.share(self))

    @cached_property
    def spaced_folders(self) -> list[str]:
        """The folders of the inputs whose absolute paths hold a space, the longest first."""
        found = (_FOLDER.match(row["file"]) for row in self.rows("spaced_sources"))
        return sorted({folder[0] for folder in found if folder}, key=len, reverse=True)

    def task_title(self, task: str) -> str:
        return next((row["task_title"] for row in self.corpora.values() if row["task"] == task), task)

    def stamp(self, corpus: str | None = None) -> str:
        """The version, and the start of the SHA-256 of the inputs' checksums, sorted and one a line."""
        checksums = "".join(sorted(f"{row['sha256']}\n" for row in self.rows("sources", corpus)))
        (release,) = where(self.rows("versions"), package="lingblame")
        return f"lingblame {release['version']}, inputs {hash_bytes(checksums.encode())[:12]}"

    def corpus_page(self, corpus: str) -> str:
        """The only corpus of a study is on the first page, and so is the only output of a corpus on its."""
        return addresses.FIRST_PAGE if len(self.corpora) == 1 else addresses.corpus_page(corpus)

    def output_page(self, corpus: str, system: str) -> str:
        alone = self.corpora[corpus]["outputs"] == 1
        return self.corpus_page(corpus) if alone else addresses.output_page(corpus, system)

    def link(self, column: str, row: Row) -> str | None:
        """The page of the corpus, language or system that a cell names."""
        if column in ("corpus", "language_name") and row.get("corpus") in self.corpora:
            return self.corpus_page(row["corpus"])
        if column in ("system", "other") and (row.get("corpus"), row.get(column)) in self._outputs:
            return self.output_page(row["corpus"], row[column])
        return None

    def examples(self, row: Row, about: str, *further: str, **request: str | None) -> str | None:
        """The address of the wrong words of a row's `system` for which its `where`, and any further, hold."""
        if not row["where"]:
            return None
        conditions = [part for each in (row["where"], *further) for part in conjuncts(each)]
        self._conditions[row["corpus"]].update(conditions)
        return addresses.examples(row["corpus"], *conditions, system=row["system"], **request, about=about)

    def losses(self, row: Row, about: str, *further: str) -> str | None:
        """As `examples`, for what the budget counts: unaligned words too, and an entity only once."""
        return self.examples(row, about, "in_budget", *further, other=row.get("other"), count="losses")

    def evidence(self, finding: Row) -> str | None:
        """The address of a finding's examples."""
        about, _ = first_sentence(finding["text"])
        if finding["system"] is None:
            return None
        if finding["kind"] in ("budget", "gap"):
            return self.losses(finding, about) or self.extra_errors(finding, about, finding["topic"])
        return self.examples(finding, about, other=finding["other"])

    def extra_errors(self, row: Row, about: str, kind: str) -> str | None:
        """The address of a system's errors of one kind that belong to no gold word, if it has any."""
        if not where(self.of("example_sentence_errors", row), kind=kind):
            return None
        return addresses.examples(row["corpus"], system=row["system"], kind=kind, about=about)

    def conditions_of(self, corpus: str) -> list[str]:
        """Those in the addresses that `examples` has given."""
        return sorted(self._conditions.pop(corpus, ()))

    @cached_property
    def _outputs(self) -> set[tuple[str, str]]:
        return {(row["corpus"], row["system"]) for row in self.rows("outputs")}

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
        yield Reader(results, connection)


@lru_cache(maxsize=4096)
def conjuncts(condition: str) -> tuple[str, ...]:
    """The parts of `(a) AND (b)`, as `conditions.all_of` writes it. Any other condition is one part.

    Thousands of bars and cells share a few hundred parts, so only those are evaluated and stored.
    """
    parts, depth, start = [], 0, 0
    for token in _TOKENS.finditer(condition):
        if token[1]:
            return (condition,)
        depth += (token[0] == "(") - (token[0] == ")")
        if token[0] == "(" and depth == 1:
            start = token.end()
        elif token[0] == ")" and depth == 0:
            parts.append(condition[start : token.start()])
    if " AND ".join(f"({part})" for part in parts) != condition:
        return (condition,)
    return tuple(each for part in parts for each in conjuncts(part))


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
    return {
        name: query
        for script in (*scripts, *paper_scripts("queries.sql"))
        for name, query in _NAMED.findall(script)
    }
