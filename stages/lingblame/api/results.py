"""The results of an analysis, for notebooks and scripts."""

from collections.abc import Mapping, Sequence
from functools import partial
from os import PathLike
from typing import TYPE_CHECKING, Any

import pandas as pd

from lingblame.analysis.budget.gaps import gap_between, gap_rows
from lingblame.analysis.context import CorpusAnalysis
from lingblame.analysis.hypotheses import hypothesis_rows
from lingblame.analysis.settings import DiagnosisSettings, Hypothesis
from lingblame.core.papers import PAPERS, draws_chart
from lingblame.store.build import Builder
from lingblame.store.corpus_tables import read_corpus
from lingblame.store.database import Database
from lingblame.store.schema import why_absent
from lingblame.store.selection import Sandbox, copying, selector
from lingblame.study.params import validated
from lingblame.support.errors import LingblameError
from lingblame.support.tables import Rows

if TYPE_CHECKING:
    from altair import LayerChart

_EXAMPLES = """
    SELECT task, corpus, language, system, sentence, any_value(sent_id) AS sent_id,
        string_agg(form, ' ' ORDER BY position) AS text,
        list(position ORDER BY position) FILTER (WHERE "#wrong") AS positions,
        list(form ORDER BY position) FILTER (WHERE "#wrong") AS forms,
        list(label ORDER BY position) FILTER (WHERE "#wrong") AS labels,
        list(predicted_label ORDER BY position) FILTER (WHERE "#wrong") AS predicted_labels,
        list(error_kind ORDER BY position) FILTER (WHERE "#wrong") AS error_kinds, seed
    FROM (SELECT *, "#chosen" AND loss > 0 AS "#wrong" FROM marked)
    GROUP BY task, corpus, language, system, seed, sentence
    HAVING bool_or("#wrong")
    ORDER BY system, count(*) < {least_words}, count(*), sentence, seed"""


class Results(Database):
    """The tables and views of a database as pandas frames: `results["scores"]` or `results.scores`.

    A method that takes `where` works on every corpus, unless `corpus` names one.
    """

    @property
    def words(self) -> pd.DataFrame:
        """A row for each output and gold word, in the order of the text."""
        return self.sql("FROM words ORDER BY corpus, system, seed, sentence, position")

    def plot(self, name: str, *, corpus: str | None = None, system: str | None = None) -> "LayerChart":
        """A chart of the report, such as "budget" or "slices". Without `system`, it is the best system's."""
        from lingblame.report.notebook import plot

        for paper in set(PAPERS) - set(self.papers):
            if draws_chart(paper, name):
                raise LingblameError(f"this database has no chart {name!r}: {why_absent(paper)}")
        return plot(self, name, corpus, system)

    def examples(self, where: str = "true", *, corpus: str | None = None) -> pd.DataFrame:
        """The sentences in which words that meet a condition on `words` are wrong, the shortest first.

        Every sentence has a continuous loss, so there those of under five words come last.
        """
        continuous = set(self.sql("SELECT corpus FROM corpora WHERE is_continuous")["corpus"])
        found = [
            Sandbox(copying(self, name)).query(where, _EXAMPLES.format(least_words=5 * (name in continuous)))
            for name in self._corpora(corpus)
        ]
        return pd.concat(found, ignore_index=True)

    def test(
        self, where: str, control: str | Sequence[str] = (), *, corpus: str | None = None
    ) -> pd.DataFrame:
        """What the words that meet a condition cost: a row of `hypotheses` for each output.

        The p-value is not adjusted for other tests that you run.
        """
        tests = {where: validated(Hypothesis, {"where": where, "control": control}, "test")}
        rows = {name: hypothesis_rows(self._diagnosis(name), tests) for name in self._corpora(corpus)}
        return self._as_table("hypotheses", rows)

    def gap(self, system: str, other: str, *, corpus: str | None = None) -> pd.DataFrame:
        """The causes of the gap between any two systems: their rows of `budget_gaps`."""
        names = self._corpora(corpus)
        both = self.sql(
            "SELECT corpus FROM systems WHERE system IN (?, ?) GROUP BY ALL HAVING count(*) = 2",
            [system, other],
        )
        chosen = [name for name in names if name in set(both["corpus"])]
        if not chosen:
            raise LingblameError(f"no corpus has two systems named {system!r} and {other!r}")
        rows = {
            name: gap_rows(gap_between(self._diagnosis(name), system, other), system, other)
            for name in chosen
        }
        return self._as_table("budget_gaps", rows)

    def _corpora(self, chosen: str | None) -> list[str]:
        names = list(self.sql("SELECT DISTINCT corpus FROM systems ORDER BY corpus")["corpus"])
        if chosen is not None and chosen not in names:
            raise LingblameError(
                f"there is no corpus {chosen!r} with outputs; choose from {', '.join(names)}"
            )
        return names if chosen is None else [chosen]

    def _diagnosis(self, name: str) -> CorpusAnalysis:
        """With the settings of the analysis, so that a question is answered as it would have been then."""
        with self.connect():
            corpus = read_corpus(partial(self.read_columns, name))
            stored = self.sql("FROM parameters").set_index("key")["value"]
        settings = DiagnosisSettings(resamples=int(stored["diagnosis.resamples"]))
        return CorpusAnalysis(
            corpus, settings, int(stored["seed"]), select=selector(corpus, copying(self, name))
        )

    def _as_table(self, table: str, rows: Mapping[str, Rows]) -> pd.DataFrame:
        """The rows of each corpus, with the columns and types that they would have in the database."""
        builder = Builder()
        builder.add({"corpora": self["corpora"]})
        for corpus, own in rows.items():
            builder.add({table: own}, corpus=corpus)
        return builder.query(f"FROM {table}")

    def _repr_html_(self) -> str:
        from lingblame.report.notebook import summary_html

        return summary_html(self)

    def __dir__(self) -> Any:
        return [*super().__dir__(), *self.names]


def open_results(path: str | PathLike[str] = "data/results.duckdb") -> Results:
    """Open a database, or the one in a folder that `analyze` wrote."""
    return Results(path)
