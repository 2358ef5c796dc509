import codecs
import unicodedata
from dataclasses import replace

import duckdb
import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

from lingblame import LingblameError
from lingblame.core.corpus import Corpus
from lingblame.core.family import Context
from lingblame.features import user_columns
from lingblame.features.registry import extract_columns
from lingblame.formats.given import as_input
from lingblame.formats.text import Text
from lingblame.formats.treebanks import read_treebank
from lingblame.support.arrays import strings
from support.evaluated import tabulated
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


def extracted(*files, words=WORDS):
    inputs = [input_of(each, "columns") if isinstance(each, str) else each for each in files]
    return extract_columns([user_columns.USER_COLUMNS], Context(words, inputs=inputs))


def columns_of(*files, words=WORDS):
    return {name: plain(column) for name, column in extracted(*files, words=words).items()}


def plain(column):
    return [None if pd.isna(each) else each for each in column.values]


def with_ids(key="sent_id", ids="231", **more):
    """One sentence of one word for each id."""
    words = Corpus.of_words("gold", [["x"]] * len(ids), np.arange(len(ids)))
    return replace(words, metadata={key: strings(list(ids))}, **more)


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
    assert columns_of("sentence,speaker\n1,007\n") == {"speaker": ["007", "007", None]}


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("sentence,a\n0,x\n", "column sentence, line 2: '0' is no sentence of gold, which has 1 to 2"),
        ("sentence,a\n1,x\n\n3,x\n", "column sentence, line 4: '3' is no sentence"),
        ("sentence,a\n1,x\n1,y\n", "line 3: '1' comes twice; .* needs the column position"),
        ("sentence,position,a\n2,2,x\n", "column position, line 2: '2' is no word of that sentence"),
        ("sentence,position,form,a\n1,1,NaN,x\n", "column form, line 2: 'NaN' is not gold's word"),
        ("sent,a\n1,x\n", "has no column sentence; it has sent, a"),
        ("sentence,own_UPOS,UPOS\n1,x,y\n", "has a column own_UPOS already"),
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
        columns_of(content)


@given(
    st.sampled_from(["sentence,a\n", "sentence\tposition\ta\n", "sentence;a\n", ""]),
    st.text('12,;\t"\n\r\0 a.e-', max_size=30),
)
def test_any_table_gives_columns_or_a_message(header, body):
    try:
        assert all(len(values) == 3 for values in columns_of(header + body).values())
    except LingblameError as fault:
        assert str(fault).startswith(("<text>", "columns"))  # noqa: PT017


def test_a_name_that_words_has_gets_a_prefix_and_a_note():
    (note,) = extracted("sentence,loss\n1,3\n2,4\n")["own_loss"].notes
    assert note == "the view words has a column loss already, so yours is called own_loss"


def test_several_tables_are_all_read_and_may_not_share_a_name():
    tables = "sentence,noise\n1,3\n2,4\n", "sentence,speaker\n2,Bo\n"
    assert columns_of(*tables) == {"noise": [3, 3, 4], "speaker": [None, None, "Bo"]}
    with pytest.raises(LingblameError, match="the column Noise is in <text> already"):
        columns_of(*tables, "sentence,Noise\n1,0\n")


@pytest.mark.parametrize(
    ("table", "words", "expected"),
    [
        ("sent_id,a\n1,p\n2,q\n", with_ids(), ["q", None, "p"]),
        ("sentence_number,a\n1,p\n2,q\n", with_ids(), ["p", "q", None]),
        ("sentence,sent_id,a\n1,1,p\n2,2,q\n", with_ids(), ["q", None, "p"]),
        ("sentence,position,form,a\n1,1,x,p\n", with_ids(), ["p", None, None]),
        ("sentence,a\n1,p\n2,q\n", with_ids("sentence"), ["q", None, "p"]),
        ("sentence,a\n1,p\n2,q\n3,r\n", with_ids("sentence", "012"), ["p", "q", "r"]),
        ("sentence,a\n1,p\n", with_ids(ids="uvw"), ["p", None, None]),
        ("sentence,a\nw,p\n", with_ids(ids="uvw"), [None, None, "p"]),
        ("path,sentence,a\nw,Some text.,p\n", with_ids(ids="uvw"), [None, None, "p"]),
    ],
)
def test_rows_go_to_the_sentences_that_they_name(table, words, expected):
    assert columns_of(table, words=words) == {"a": expected}


@pytest.mark.parametrize(
    ("table", "words", "message"),
    [
        ("sentence,a\n1,p\n2,q\n", with_ids(), "Call it sent_id or sentence_number"),
        ("sent_id,a\n1,p\n4,q\n", with_ids(), "line 3: the id 4 is not in gold"),
        ("sentence,a\n1,p\n2,q\n", with_ids("sentence", "134"), "line 3: the id 2 is not in gold"),
        ("sent_id,a\n1,p\n", with_ids(ids="121"), "is the id of several sentences"),
        ("sent_id,utt_id,a\n1,2,p\n", with_ids(), "name different sentences"),
    ],
)
def test_ids_that_leave_a_doubt_are_refused(table, words, message):
    with pytest.raises(LingblameError, match=message):
        columns_of(table, words=words)


def test_a_segments_row_serves_each_system_that_wrote_it():
    words = with_ids("segment", "1221", written_by=strings(list("aabb")))
    assert columns_of("sentence,n\n1,p\n2,q\n", words=words) == {"n": list("pqqp")}
    assert columns_of("System,seg_id,position,n\nb,1,1,p\n", words=words) == {"n": [None, None, None, "p"]}
    with pytest.raises(LingblameError, match="add the column system"):
        columns_of("segment,position,n\n1,1,p\n", words=words)


@pytest.mark.parametrize("seed", range(30))
def test_order_case_separator_and_unicode_form_change_no_column(seed):
    random, ids = np.random.default_rng(seed), [f"é{n}" if seed % 2 else str(n) for n in range(1, 9)]
    order = random.permutation(ids).tolist()
    words = Corpus.of_words("gold", [["né", "öl"]] * len(ids), np.arange(2 * len(ids)))
    words = replace(words, metadata={"sent_id": strings(order)})
    expected = {"who": random.choice(["Zoë", "René"], 16).tolist(), "noise": random.random(16).tolist()}
    table = pd.DataFrame({"sent_id": np.repeat(order, 2), "position": words.position, "form": words.form})
    table = (
        table.assign(**expected).sample(frac=1, random_state=seed).sample(frac=1, axis=1, random_state=seed)
    )
    table.columns = [random.choice([name, name.upper(), name.title()]) for name in table.columns]
    saved = table.to_csv(index=False, sep=random.choice(list(",;\t")), decimal=random.choice(list(".,")))
    lines = (unicodedata.normalize(random.choice(["NFC", "NFD"]), line) for line in saved.splitlines())
    found = columns_of("\n".join(lines), words=words)
    assert {name.lower(): values for name, values in found.items()} == expected


NUMBERS = [f"{n}.25" for n in range(40)]


@pytest.mark.parametrize("cell", ["-", "inf", "#DIV/0!", "12 dB", "3,5,7"])
def test_one_odd_cell_does_not_cost_a_column_of_numbers_its_cause(cell):
    column = user_columns.word_column("noise", pd.Series([cell, *NUMBERS]))
    assert plain(column) == [None, *map(float, NUMBERS)]
    assert column.use.cause.bins
    assert column.notes == (f"the column noise holds numbers, so {cell!r} is taken as unknown",)


@pytest.mark.parametrize(
    ("cells", "expected"),
    [
        (["1,5", "−2,25", "3", "1,234"], [1.5, -2.25, 3, 1.234]),
        (["1,234,567", "1,234", "12"], [1234567, 1234, 12]),
        (["1,234", "12"], ["1,234", "12"]),
        (["1", "2", "3+"], ["1", "2", "3+"]),
        (["1", "2", "?"], [1, 2, None]),
        (["1\u00a0234,5", "１２"], [1234.5, 12]),
        (["Bo\u00a0Li", "Bo Li "], ["Bo Li", "Bo Li"]),
        (["1e-300", "0.5"], [1e-300, 0.5]),
    ],
)
def test_cells_as_people_write_them(cells, expected):
    assert plain(user_columns.word_column("x", pd.Series(cells))) == expected


def test_what_is_no_cause_or_is_spelt_twice_reaches_the_notes():
    gold = conllu_text(*["x/X/0/root"] * 40)
    table = pd.DataFrame({"sentence": range(1, 41), "who": ["Ana", "ANA", "Bo", "Bo"] * 10})
    table["noise"] = [f"{n} dB" for n in range(40)]
    notes = tabulated(gold, {"s": gold}, columns=table.to_csv(index=False)).tables["notes"]
    first, second = (row["note"] for row in notes if "the column" in row["note"])
    assert "who has 'ANA' and 'Ana', which count as different values" in first
    assert "noise is no cause: it has 40 values, too many for categories, and '0 dB' is no number" in second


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
