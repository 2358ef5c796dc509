"""Any column becomes levels that cover the words, and whose conditions select them in SQL."""

import duckdb
import numpy as np
import pandas as pd
from hypothesis import given
from hypothesis import strategies as st

from lingblame.analysis.budget.factors import MIN_WORDS, column_factor
from lingblame.core.family import Cause

NAME = 'my "column"'
KINDS = {
    np.int64: st.integers(-(10**15), 10**15),
    np.float64: st.floats(allow_infinity=False),
    np.bool_: st.booleans(),
    object: st.none() | st.text("a'\" %\\é", max_size=2),
}
DATABASE = duckdb.connect()


@st.composite
def columns(draw):
    kind = draw(st.sampled_from(list(KINDS)))
    runs = draw(st.lists(st.tuples(KINDS[kind], st.integers(1, 40)), min_size=1, max_size=7))
    return np.array([value for value, size in runs for _ in range(size)], dtype=kind)


def factor_of(values, **cause):
    return column_factor(NAME, "x", values, Cause("x", "x", **cause), np.ones(len(values), dtype=np.bool_))


@given(columns())
def test_each_levels_condition_selects_its_words(values):
    factor = factor_of(values)
    marks = ", ".join(f"coalesce({level.where}, false)" for level in factor.levels)
    selected = np.array(DATABASE.from_df(pd.DataFrame({NAME: values})).project(marks).fetchall())
    assert (selected == np.eye(len(factor.levels), dtype=np.bool_)[factor.kind]).all()
    assert "reference" not in [level.role for level in factor.levels]


def test_a_small_bin_joins_its_neighbour_and_spares_the_reference():
    values = np.repeat([1, 2, 3, 6], [50, MIN_WORDS - 1, 50, 50])
    factor = factor_of(values, bins=(0, 2, 3, 6), reference="the shortest")
    assert [level.text for level in factor.levels[:3]] == [
        f"words with x {each}" for each in ("under 2", "2 to 5", "6 or more")
    ]
    assert factor.cause.reference == "the shortest"


def test_a_reference_that_is_too_rare_is_widened_and_renamed():
    factor = factor_of(np.repeat([1, 2, 3], [3, 50, 50]), bins=(0, 2, 3), reference="the shortest")
    assert factor.cause.reference == "x under 3"
