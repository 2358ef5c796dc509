"""Questions that are put to a finished database, and answered as the analysis would have answered them."""

from collections.abc import Sequence
from functools import partial

import pandas as pd

from lingblame.analysis.budget.gaps import gap_rows
from lingblame.analysis.context import Diagnosis
from lingblame.analysis.hypotheses import hypothesis_rows
from lingblame.analysis.settings import DiagnosisSettings, Hypothesis
from lingblame.store.build import Builder
from lingblame.store.database import Database
from lingblame.store.decode import decode
from lingblame.store.selection import copying, selector
from lingblame.study.params import validated
from lingblame.support.tables import Tables


def test_hypothesis(
    database: Database, corpus: str, where: str, control: str | Sequence[str]
) -> pd.DataFrame:
    hypothesis = validated(Hypothesis, {"where": where, "control": control}, "test")
    rows = hypothesis_rows(_diagnosis(database, corpus), {where: hypothesis})
    return _as_view(database, corpus, {"hypothesis_tests": rows}, "hypotheses")


def explain_gap(database: Database, corpus: str, system: str, other: str) -> pd.DataFrame:
    rows = gap_rows(_diagnosis(database, corpus), system, other)
    return _as_view(database, corpus, {"gap_lines": rows}, "budget_gaps")


def _diagnosis(database: Database, name: str) -> Diagnosis:
    corpus = decode(partial(database.read_columns, name))
    stored = database.sql("FROM parameters").set_index("key")["value"]
    settings = DiagnosisSettings(resamples=int(stored["diagnosis.resamples"]))
    return Diagnosis(corpus, settings, int(stored["seed"]), select=selector(corpus, copying(database, name)))


def _as_view(database: Database, corpus: str, tables: Tables, view: str) -> pd.DataFrame:
    builder = Builder()
    copying(database, corpus, ("corpora", "systems", "budget_totals"))(builder)
    builder.add(tables, corpus=corpus)
    return builder.query(f"FROM {view}")
