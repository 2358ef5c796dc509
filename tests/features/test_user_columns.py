import codecs

import duckdb
import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

from lingblame import LingblameError
from lingblame.core.family import Context
from lingblame.features import user_columns
from lingblame.features.registry import extract_columns
from lingblame.formats.given import as_input
from lingblame.formats.text import Text
from lingblame.formats.treebanks import read_treebank
from support.samples import conllu_text, corpus_of, input_of

WORDS = corpus_of('"/PUNCT/2/punct NaN/NOUN/0/root', "007/NUM/0/root")
TABLE = pd.DataFrame(
    {
        "sentence": [2, 1, 1],
        "position": [1, 1, 2],
        "form": ["007", '"', "NaN"],
        "loan": [True, False, True],
        "score": [1.5, None, -2],
        "note": ["é, ö", "=1+1", None],
    }
)
EXPECTED = {"loan": [False, True, True], "score": [None, -2, 1.5], "note": ["=1+1", None, "é, ö"]}


def columns_of(file, words=WORDS):
    columns = extract_columns([user_columns.USER_COLUMNS], Context(words, inputs={"columns": file}))
    return {
        name: [None if pd.isna(each) else each for each in column.values] for name, column in columns.items()
    }


@pytest.mark.parametrize(
    "saved",
    [
        TABLE.to_csv(index=False).encode(),
        TABLE.to_csv().encode(),
        TABLE.to_csv(sep="\t", index=False).encode(),
        TABLE.to_csv(sep="\t", index=False, quoting=3).encode(),
        TABLE.to_csv(index=False, quoting=1).encode() + b",,,,,\n\n",
        codecs.BOM_UTF8 + TABLE.to_csv(sep=";", decimal=",", index=False, lineterminator="\r\n").encode(),
        TABLE.to_csv(index=False).replace("True", "TRUE").replace("False,,", "FALSE,NA,").encode(),
    ],
    ids=["csv", "with an index", "quoted tsv", "plain tsv", "all quoted", "a European spreadsheet", "R"],
)
def test_a_table_reads_alike_however_it_was_saved(saved, tmp_path):
    (tmp_path / "mine.csv").write_bytes(saved)
    assert columns_of(as_input(tmp_path / "mine.csv", "columns")) == EXPECTED


def test_a_frame_and_a_parquet_file(tmp_path):
    duckdb.from_df(TABLE).write_parquet(str(tmp_path / "mine.parquet"))
    path = (tmp_path / "mine.parquet").rename(tmp_path / "mine [1].parquet")
    assert columns_of(as_input(TABLE, "columns")) == columns_of(as_input(path, "columns")) == EXPECTED
    path.write_text("sentence,a\n1,2\n")
    with pytest.raises(LingblameError, match="cannot be read as Parquet"):
        columns_of(as_input(path, "columns"))


def test_a_sentences_value_goes_to_its_words_and_codes_stay_text():
    assert columns_of(input_of("sentence,speaker\n1,007\n")) == {"speaker": ["007", "007", None]}


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("sentence,a\n0,x\n", "column sentence, line 2: '0' is no sentence of gold, which has 1 to 2"),
        ("sentence,a\n1,x\n\n3,x\n", "column sentence, line 4: '3' is no sentence"),
        ("sentence,a\n1,x\n1,y\n", "line 3: '1' comes twice; .* needs the column position"),
        ("sentence,position,a\n2,2,x\n", "column position, line 2: '2' is no word of that sentence"),
        ("sentence,position,form,a\n1,1,NaN,x\n", "column form, line 2: 'NaN' is not gold's word"),
        ("sent,a\n1,x\n", "has no column sentence; its columns are sent, a"),
        ("sentence,UPOS\n1,x\n", "has a column UPOS already"),
        ("sentence,a,a\n1,x,y\n", "has two columns named a"),
        ("sentence,a\n1,x,y\n", "line 2: has 3 cells, but the header has 2"),
        ("sentence\n1\n", "has no column of your own"),
        (
            "sentence," + ",".join(f"c{n}" for n in range(200)) + "\n1" + ",x" * 200,
            "past the limit of 200 columns",
        ),
    ],
)
def test_columns_that_do_not_fit_the_words_are_refused(content, message):
    with pytest.raises(LingblameError, match=message):
        columns_of(input_of(content))


@given(
    st.sampled_from(["sentence,a\n", "sentence\tposition\ta\n", "sentence;a\n", ""]),
    st.text('12,;\t"\n\r\0 a.e-', max_size=30),
)
def test_any_table_gives_columns_or_a_message(header, body):
    try:
        assert all(len(values) == 3 for values in columns_of(input_of(header + body)).values())
    except LingblameError as fault:
        assert str(fault).startswith(("<text>", "columns"))  # noqa: PT017


def test_numbers_are_binned_from_the_lowest_and_identifiers_are_no_cause():
    assert user_columns.word_column("x", pd.Series(np.arange(100))).use.cause.bins == (0, 24, 49, 74)
    assert user_columns.word_column("x", pd.Series([0] * 95 + [3, 4, 5, 6, 7])).use.cause.bins == (0, 3)
    assert user_columns.word_column("x", pd.Series([f"id{n}" for n in range(100)])).use.cause is None


def test_metadata_with_a_few_values_is_a_cause_once():
    comments = "# genre = {0}\n# Text Type = {0}\n# author = a{1}\n# text = x\n# language = bar\n"
    text = "".join(comments.format("ab"[n % 2], n) + conllu_text("x/X/0/root") for n in range(20))
    columns = extract_columns([user_columns.METADATA], Context(read_treebank(Text.of(text))))
    assert {name: bool(column.use.cause) for name, column in columns.items()} == {
        "genre": True,
        "author": False,
        "sentence_language": False,
    }
    assert columns["genre"].values.tolist() == list("ab" * 10)
