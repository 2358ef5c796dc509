"""The results of an analysis, for notebooks and scripts."""

from os import PathLike

import pandas as pd

from lingblame.store.database import Database


class Results(Database):
    """The tables and views of a database as pandas frames: `results["scores"]` or `results.scores`."""

    @property
    def words(self) -> pd.DataFrame:
        """A row for each output and gold word, in the order of the text."""
        return self.sql("FROM words ORDER BY corpus, system, sentence, position")


def open_results(path: str | PathLike[str] = "data/results.duckdb") -> Results:
    """Open a database, or the one in a folder that `analyze` wrote."""
    return Results(path)
