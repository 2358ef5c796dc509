import io

import duckdb
import pandas as pd
import pytest

from lingblame import analyze
from lingblame.support.errors import LingblameError
from lingblame.tasks.table import TASK
from support.evaluated import tabulated
from support.scoring import given, kinds, read_gold, totals
from support.toy_language import EXAMPLES

CSV = """sentence,form,feats,is_error,error_kind,stress
x,NaN,Case=Gen,1,vowel,0.5
x,"a,b",,0,,1.5
y,007,Case=Nom,true,,2
y,=1+1,,,,
"""
TABLE = pd.read_csv(io.StringIO(CSV), dtype=str, keep_default_na=False)


def corpus_of(table):
    return tabulated(given(table, "gold").content, {}, "table").corpus


def two_systems(other):
    return pd.concat([TABLE.assign(system="a"), other.assign(system="b")])


@pytest.mark.parametrize(
    "table",
    [
        CSV,
        TABLE.to_csv(sep="\t"),
        TABLE.to_csv(sep=";", index=False).replace(".5", ",5"),
        TABLE.to_csv(sep="\t", index=False).replace(".5", ",5"),
        CSV.replace(",", ", ").replace("a, b", "a,b"),
        CSV.replace("sentence,form,feats,is_error", "Sentence,FORM,Feats,Is Error"),
        TABLE.assign(is_error=[True, False, True, None], stress=[0.5, 1.5, 2, None]),
        TABLE.assign(is_error=[1.0, 0.0, 1.0, float("nan")]),
        TABLE.assign(is_error=["Yes", "no", "TRUE", "NA"]),
    ],
    ids=["CSV", "TSV", "semicolons", "decimal commas", "spaces", "capitals", "booleans", "floats", "words"],
)
def test_each_spelling_gives_the_same_outcomes(table):
    corpus = corpus_of(table)
    output = corpus.outputs["system"]
    assert corpus.words.form.tolist() == ["NaN", "a,b", "007", "=1+1"]
    assert corpus.words.feats.tolist() == ["Case=Gen", "_", "Case=Nom", "_"]
    assert corpus.words.metadata["sent_id"].tolist() == ["x", "y"]
    assert output.evaluation.items.labelled.tolist() == [True, True, True, False]
    assert kinds(output.evaluation) == {0: "vowel", 2: "wrong"}
    assert totals(output.evaluation, "accuracy") == (1, 3, 3)
    assert output.columns["stress"].values[:3].tolist() == [0.5, 1.5, 2]


def test_a_parquet_file(tmp_path):
    duckdb.from_df(TABLE.astype(object)).write_parquet(str(path := tmp_path / "outcomes.parquet"))
    assert totals(corpus_of(path).outputs["system"].evaluation, "accuracy") == (1, 3, 3)


def test_systems_with_the_same_words_share_them_in_any_order_of_rows():
    corpus = corpus_of(
        two_systems(TABLE.assign(is_error=["0", "1", "0", "0"], stress="9")).sort_index(kind="stable")
    )
    a, b = corpus.outputs.values()
    assert (len(corpus.words), corpus.has_own_words) == (4, False)
    assert (a.evaluation.items.wrong.tolist(), b.evaluation.items.wrong.tolist()) == (
        [1, 0, 1, 0],
        [0, 1, 0, 0],
    )
    assert (a.columns["stress"].values[0], b.columns["stress"].values[0]) == (0.5, 9)
    assert a.columns["stress"].use == b.columns["stress"].use


def test_systems_with_words_of_their_own_are_paired_by_sentence():
    corpus = corpus_of(two_systems(TABLE.iloc[[2, 0]].assign(is_error="0")))
    assert corpus.has_own_words
    assert corpus.words.metadata["segment"].tolist() == ["x", "y", "y", "x"]
    assert corpus.outputs["b"].evaluation.items.labelled.tolist() == [False] * 4 + [True] * 2
    assert [totals(each.evaluation, "accuracy") for each in corpus.outputs.values()] == [(1, 3, 3), (2, 2, 2)]


def test_a_column_that_restates_the_outcome_is_no_cause_whatever_its_name():
    wrong = [row % 4 == 0 for row in range(200)]
    rows = {"sentence": range(200), "form": "a", "is_error": wrong, "exact": [not each for each in wrong]}
    output = corpus_of(pd.DataFrame(rows).assign(right=list("abcde") * 40)).outputs["system"]
    assert [name for name in ("exact", "right") if output.columns[name].use.cause] == ["right"]


def test_a_column_called_prediction_is_the_predicted_label():
    output = corpus_of(TABLE.assign(Prediction=list("abab"))).outputs["system"]
    assert output.evaluation.predicted["label"].tolist() == list("abab")


def test_rows_with_positions_may_come_in_any_order():
    corpus = corpus_of(TABLE.assign(position=[1, 2, 1, 2]).iloc[[1, 3, 2, 0]])
    assert corpus.words.form.tolist() == ["NaN", "a,b", "007", "=1+1"]
    assert kinds(corpus.outputs["system"].evaluation) == {0: "vowel", 2: "wrong"}


@pytest.mark.parametrize(
    ("table", "message"),
    [
        (CSV.replace("is_error", "wrong"), "has no column is_error"),
        (CSV.replace("true", "BAD"), "column is_error, line 4: 'BAD' is no outcome"),
        (CSV.replace("true", "0.7"), "line 4: '0.7' is no outcome"),
        (CSV.replace("y,=", "x,="), "line 5: 'x' comes again after another sentence"),
        (CSV.replace("y,=", ",="), "column sentence, line 5: '' is empty"),
        (TABLE.assign(is_error=None), "is_error is empty in every row"),
        (TABLE.assign(system=["a", "a", None, "a"]), "column system, row 2: .* is empty"),
        (TABLE.assign(position=[1, 2, 2, 3]), "column position, row 2: 2 is out of place"),
        (TABLE.assign(head=[2, 1, 0, 1]), "cycle"),
    ],
    ids=lambda value: value if isinstance(value, str) and "\n" not in value else "",
)
def test_bad_tables_are_refused(table, message):
    with pytest.raises(LingblameError, match=message):
        read_gold("table", table)


def test_an_output_beside_the_table_is_refused():
    with pytest.raises(LingblameError, match="takes no system"):
        read_gold("table", CSV, [CSV])


def test_the_words_of_an_analysis_can_be_analysed_again():
    table = pd.read_csv(EXAMPLES / "table/outcomes.csv").query("sentence <= 40")
    words = analyze(table, task="table").words
    assert words["is_error"].sum() == table["is_error"].sum()
    assert set(words["genre"]) == {"news", "fiction"}
    again = corpus_of(words)
    assert {name: TASK.summary(each.evaluation)["errors"] for name, each in again.outputs.items()} == (
        table.groupby("system")["is_error"].sum().to_dict()
    )
