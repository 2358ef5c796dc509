"""The results of an analysis, for notebooks and scripts."""

from collections.abc import Sequence
from os import PathLike
from typing import TYPE_CHECKING, Any

import pandas as pd

from lingblame.store.database import Database
from lingblame.support.errors import LingblameError

if TYPE_CHECKING:
    from altair import LayerChart

_EXAMPLES = """
    SELECT task, corpus, language, system, sentence, any_value(sent_id) AS sent_id,
        string_agg(form, ' ' ORDER BY position) AS text,
        list(position ORDER BY position) FILTER (WHERE "#wrong") AS positions,
        list(form ORDER BY position) FILTER (WHERE "#wrong") AS forms,
        list(label ORDER BY position) FILTER (WHERE "#wrong") AS labels,
        list(predicted_label ORDER BY position) FILTER (WHERE "#wrong") AS predicted_labels,
        list(error_kind ORDER BY position) FILTER (WHERE "#wrong") AS error_kinds
    FROM (SELECT *, "#chosen" AND is_error AS "#wrong" FROM marked)
    GROUP BY task, corpus, language, system, sentence
    HAVING bool_or("#wrong")
    ORDER BY system, count(*), sentence"""


class Results(Database):
    """The tables and views of a database as pandas frames: `results["scores"]` or `results.scores`.

    A method that takes `where` works on every corpus, unless `corpus` names one.
    """

    @property
    def words(self) -> pd.DataFrame:
        """A row for each output and gold word, in the order of the text."""
        self._require("words")
        return self.sql("FROM words ORDER BY corpus, system, sentence, position")

    @property
    def findings(self) -> pd.DataFrame:
        """What the report says first."""
        self._require("findings")
        return self["findings"]

    def plot(self, name: str, *, corpus: str | None = None, system: str | None = None) -> "LayerChart":
        """A chart of the report, such as "budget" or "slices". Without `system`, it is the best system's."""
        from lingblame.report.notebook import plot

        self._require("findings")
        return plot(self, name, corpus, system)

    def examples(self, where: str = "true", *, corpus: str | None = None) -> pd.DataFrame:
        """The sentences in which words that meet a condition on `words` are wrong, the shortest first."""
        from lingblame.store.selection import Sandbox, copying

        found = [Sandbox(copying(self, name)).query(where, _EXAMPLES) for name in self._corpora(corpus)]
        return pd.concat(found, ignore_index=True)

    def test(
        self, where: str, control: str | Sequence[str] = (), *, corpus: str | None = None
    ) -> pd.DataFrame:
        """What the words that meet a condition cost: a row of `hypotheses` for each output.

        The p-value is not adjusted for other tests that you run.
        """
        from lingblame.api.questions import test_hypothesis

        found = [test_hypothesis(self, name, where, control) for name in self._corpora(corpus)]
        return pd.concat(found, ignore_index=True)

    def gap(self, system: str, other: str, *, corpus: str | None = None) -> pd.DataFrame:
        """The causes of the gap between any two systems: their rows of `budget_gaps`."""
        from lingblame.api.questions import explain_gap

        names = self._corpora(corpus)
        both = self.sql(
            "SELECT corpus FROM systems WHERE system IN (?, ?) GROUP BY ALL HAVING count(*) = 2",
            [system, other],
        )
        chosen = [name for name in names if name in set(both["corpus"])]
        if not chosen:
            raise LingblameError(f"no corpus has two systems named {system!r} and {other!r}")
        return pd.concat([explain_gap(self, name, system, other) for name in chosen], ignore_index=True)

    def _corpora(self, chosen: str | None) -> list[str]:
        self._require("words")
        names = list(self.sql("SELECT DISTINCT corpus FROM systems ORDER BY corpus")["corpus"])
        if chosen is not None and chosen not in names:
            raise LingblameError(
                f"there is no corpus {chosen!r} with outputs; choose from {', '.join(names)}"
            )
        return names if chosen is None else [chosen]

    def _require(self, view: str) -> None:
        if view not in self.names:
            raise LingblameError(
                f"{self.path}: an earlier lingblame made this database, so it has no view {view}; "
                "run the analysis again to get it"
            )

    def _repr_html_(self) -> str | None:
        from lingblame.report.notebook import summary_html

        return summary_html(self) if "findings" in self.names else None

    def __dir__(self) -> Any:
        return [*super().__dir__(), *self.names]


def open_results(path: str | PathLike[str] = "data/results.duckdb") -> Results:
    """Open a database, or the one in a folder that `analyze` wrote."""
    return Results(path)
