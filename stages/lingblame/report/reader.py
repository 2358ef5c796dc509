"""The report's view of the database: the named queries in `templates/queries/`, and links to pages."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from functools import cache, cached_property
from importlib.resources import files
from typing import TYPE_CHECKING, Any, Protocol, cast

import duckdb

from lingblame.core.papers import paper_modules, paper_scripts
from lingblame.report import addresses
from lingblame.store.database import Database
from lingblame.store.provenance import stamp

if TYPE_CHECKING:
    from lingblame.report.document import Block, Section

_NAMED = re.compile(r"^-- name: (\w+)\n(.*?);$", re.MULTILINE | re.DOTALL)
_ABSOLUTE = re.compile(r"/|[A-Za-z]:[\\/]")
_FOLDERS = re.compile(r"""(?:(?<![^\s'"=(\[,])(?:~?/|[A-Za-z]:[\\/])|file:///)(?:[^\s'"/\\]+[/\\])+""")

Row = dict[str, Any]
Conditions = set[tuple[str, str]]
"""Each is a system, and a condition on the view `words` behind a link to its examples."""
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

    def methods(self, reader: "Reader") -> Iterator[str]:
        """Sentences of LaTeX for the exported paragraph, if its analyses ran."""


class Reader:
    def __init__(self, results: Database, connection: duckdb.DuckDBPyConnection) -> None:
        self.results, self._connection = results, connection
        self._study: dict[str, list[Row]] = {}
        self._by_corpus: dict[str, dict[str, list[Row]]] = {}
        self._corpus: str | None = None
        self._current: dict[str, list[Row]] = {}
        self._by_system: dict[str, dict[str, list[Row]]] = {}
        self._conditions: dict[str, Conditions] = defaultdict(set)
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
        end = end.replace("/* further groups */", "".join(f", {each}" for each in groups))
        sql = "".join([start, *(f", {each}" for each in further), end])
        return self._connection.execute(sql, parameters).fetchnumpy()

    def meaning(self, sources: str, column: str) -> str | None:
        """The comment on a column, in the first of these tables and views that has it."""
        return next(filter(None, (self._comments.get((each, column)) for each in sources.split())), None)

    @cached_property
    def corpora(self) -> dict[str, Row]:
        return {row["corpus"]: row for row in self.rows("corpora")}

    @cached_property
    def papers(self) -> list[PaperReport]:
        """Those whose tables the database has."""
        reports = [cast(PaperReport, each) for each in paper_modules("report", self.results.papers)]
        return sorted(reports, key=lambda paper: -paper.share(self))

    def shareable(self, text: str) -> str:
        """Absolute paths lose their folders. Those of the inputs are known, and so may hold spaces."""
        if "/" not in text and "\\" not in text:
            return text
        known, short = self._input_paths
        return _FOLDERS.sub("", known.sub(lambda path: short[path[0]], text) if short else text)

    def task_title(self, task: str) -> str:
        return next((row["task_title"] for row in self.corpora.values() if row["task"] == task), task)

    @cached_property
    def stamp(self) -> str:
        return stamp(*(self.rows(each) for each in ("sources", "parameters", "versions")))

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
        conditions, system = (row["where"], *further), self.first_run(row)["system"]
        if other := request.get("other"):
            request["other"] = self.first_run(row | {"system": other})["system"]
        self._conditions[row["corpus"]].update((system, each) for each in conditions)
        return addresses.examples(row["corpus"], *conditions, system=system, **request, about=about)

    def losses(self, row: Row, about: str, *further: str) -> str | None:
        """As `examples`, for what the budget counts: unaligned words too, and an entity only once."""
        return self.examples(row, about, "in_budget", *further, other=row.get("other"), count="losses")

    def evidence(self, finding: Row) -> str | None:
        """The address of a finding's examples."""
        if finding["system"] is None:
            return None
        about = finding["subject"]
        if finding["kind"] in ("budget", "gap"):
            return self.losses(finding, about) or self.extra_errors(finding, about, finding["topic"])
        count = "items" if finding["kind"] in ("slice", "hypothesis") else None
        return self.examples(finding, about, other=finding["other"], count=count)

    def extra_errors(self, row: Row, about: str, kind: str) -> str | None:
        """The address of a system's errors of one kind that belong to no gold word, if it has any."""
        if not where(self.of("example_sentence_errors", run := self.first_run(row)), kind=kind):
            return None
        return addresses.examples(row["corpus"], system=run["system"], kind=kind, about=about)

    def first_run(self, row: Row) -> Row:
        """The output whose words are shown for a row's system, since a mean over runs has none."""
        corpus = row["corpus"]
        return self._outputs[corpus, self._outputs[corpus, row["system"]]["first_run"]]

    def conditions_of(self, corpus: str) -> Conditions:
        """Those in the addresses that `examples` has given."""
        return self._conditions.pop(corpus, set())

    @cached_property
    def _comments(self) -> dict[tuple[str, str], str]:
        return {(row["table_name"], row["column_name"]): row["comment"] for row in self.rows("comments")}

    @cached_property
    def _input_paths(self) -> tuple[re.Pattern[str], dict[str, str]]:
        """What finds the inputs' absolute paths and their folders, and what stands for each."""
        # An archive's member follows its path.
        paths = {
            row["name"].partition(": ")[0] for row in self.rows("sources") if _ABSOLUTE.match(row["name"])
        }
        short = {re.sub(r"[^/\\]*$", "", path): "/…/" for path in paths if " " in path} | telling_tails(paths)
        return re.compile("|".join(map(re.escape, sorted(short, key=len, reverse=True)))), short

    @cached_property
    def _outputs(self) -> dict[tuple[str, str], Row]:
        return {(row["corpus"], row["system"]): row for row in self.rows("outputs")}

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


def telling_tails(paths: Iterable[str]) -> dict[str, str]:
    """For each path, its file's name with as few folders as tell it from the others."""
    left, tails, depth = {path: re.split(r"[/\\]", path) for path in paths}, {}, 0
    while left:
        depth += 1
        alike = Counter(tuple(parts[-depth:]) for parts in left.values())
        for path, parts in list(left.items()):
            if alike[tuple(parts[-depth:])] == 1 or depth >= len(parts):
                tails[path] = "/".join(left.pop(path)[-depth:]).lstrip("/")
    return tails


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
