"""The one table reader, the roles of columns, and the pairing of rows."""

import random

import duckdb
import numpy as np
import pandas as pd
import pytest

from lingblame.formats.pairing import Pairing, Rows, pair_by_id, proven
from lingblame.formats.roles import Role, gold_column, output_column, with_names
from lingblame.formats.tables import cells, read_table, table_or_text
from lingblame.formats.text import Text
from lingblame.support import limits
from lingblame.support.errors import LingblameError
from support.texts import given

TAG = Role("tags", ("tag", "label"), "tag_column")
TABLE = pd.DataFrame({"id": ["u1", "u2", "u3"], "text": ['a "b", c', "", "NaN 007"]})


def table(content, name="t"):
    return read_table(given(content, "gold", name))


def paired(gold, other, **options):
    sides = [table(gold, "gold"), table(other, "other")]
    rows = [Rows.of_table(side, cells(side, "text").tolist(), taken=["text"]) for side in sides]
    pairing = pair_by_id(*rows, **options) or Pairing(np.arange(len(sides[0].table)))
    return proven(*rows, pairing, **options)


@pytest.mark.parametrize(
    "content",
    [
        *(TABLE.to_csv(sep=separator, index=False) for separator in ",;\t"),
        TABLE.to_csv(),
        "sep=;\n" + TABLE.to_csv(sep=";", index=False),
        TABLE.set_index("id").rename_axis(None).to_csv(),
        TABLE.to_json(orient="records", lines=True),
        TABLE.to_json(orient="records", indent=2),
        TABLE,
        TABLE.set_index("id"),
    ],
)
def test_every_way_to_save_a_table_gives_its_cells(content):
    frame = table(content)
    assert {name: cells(frame, name).tolist() for name in frame.table} == TABLE.to_dict("list")


def test_parquet(tmp_path):
    duckdb.from_df(TABLE.astype(object)).write_parquet(str(tmp_path / "a.parquet"))
    frame = table(tmp_path / "a.parquet", "a.parquet")
    assert cells(frame, "text").tolist() == TABLE["text"].tolist()


def test_a_lone_column_keeps_its_empty_cells():
    assert cells(table('text\na\n\nb\n""\n\n'), "text").tolist() == ["a", "", "b", ""]


def test_a_cell_may_be_as_long_as_a_line():
    assert len(cells(table("a,b\n1," + "x" * 200_000), "b")[0]) == 200_000


def test_too_many_rows_are_refused_before_they_are_split(monkeypatch):
    monkeypatch.setattr(limits, "FRAME_ROWS", 2)
    with pytest.raises(LingblameError, match="limit of 2 rows"):
        table('a,b\n1,2\n3,4\n"')


def test_a_list_is_never_read_as_its_spelling():
    with pytest.raises(LingblameError, match=r"column text, line 1: \['a'\] is no text"):
        cells(table('{"text": ["a"]}'), "text")


def test_a_header_in_any_case_makes_a_table():
    wanted = ("sentence", ("form", "token"))
    assert not isinstance(table_or_text(given("Sentence\tTOKEN\n1\ta", "gold", "t"), *wanted), Text)
    assert isinstance(table_or_text(given("sentence\tO\nform\tO", "gold", "t"), *wanted), Text)


@pytest.mark.parametrize(
    ("header", "gold", "output"),
    [
        ("Tag,Prediction", "Tag", "Prediction"),
        ("gold,tag", "gold", "tag"),
        ("y_true,y_pred", "y_true", "y_pred"),
        ("Gold Label,predicted-tag", "Gold Label", "predicted-tag"),
        ("label,Mine", "label", "Mine"),
    ],
)
def test_gold_and_output_are_told_apart(header, gold, output):
    frame = table(f"{header}\nA,B")
    assert (gold_column(frame, TAG), output_column(frame, TAG, system="mine")) == (gold, output)


@pytest.mark.parametrize(
    ("header", "message"),
    [
        ("tag,label", "tag and label could each hold the tags; choose one with the option tag_column"),
        ("pred,hyp", "pred and hyp could each"),
        ("tag,bert", r"column tag, .* beside the output \(bert\); .* option tag_column"),
        ("gold,bert", "name the column of the tags with the option tag_column; it has gold, bert"),
    ],
)
def test_an_unsure_output_is_refused(header, message):
    with pytest.raises(LingblameError, match=message):
        output_column(table(f"{header}\nA,B"), TAG)


def test_columns_that_describe_a_row_are_no_output():
    assert output_column(table("tag,seconds,Speaker,model,x\nA,1.5,a,m,\nB,2,b,m,"), TAG) == "tag"
    for rival in ("model", "pred_id", "bert"):
        with pytest.raises(LingblameError, match=rival):
            output_column(table(f"tag,{rival}\nA,1\nB,2"), TAG)


def test_columns_get_their_usual_names():
    assert with_names(table("FORM,Label,x\na,b,c"), "form", TAG, "lemma").table.columns.tolist() == [
        "form",
        "tag",
        "x",
    ]


@pytest.mark.parametrize(
    "other",
    [
        "id,text\nu3,x\nu1,x\nu2,x",
        "clip,text\nU3,x\n u1,x\nu2,x",
        pd.DataFrame({"text": ["x"] * 3}, index=["u3", "u1", "u2"]),
    ],
)
def test_ids_pair_rows_under_any_name(other):
    assert paired(TABLE, other).row.tolist() == [1, 2, 0]
    assert paired(other, TABLE).row.tolist() == [2, 0, 1]


@pytest.mark.parametrize(
    ("gold", "other", "message"),
    [
        (TABLE, "id,text\nu3,x\nu1,x\nu1,x", "other, line 4: the id u1 is also that of line 3"),
        (TABLE, "id,text\nu3,x\n,x\nu1,x", "other, line 3: the id is empty"),
        (TABLE, "id,text\nu3,x\nu1,x", r"lacks 1 of the 3 ids, first u2 \(gold, row 1\); with --lenient"),
        (TABLE, "id,text\na,x\nb,x\nc,x", r"lacks 3 of the 3 ids.*such ids\)$"),
        ("id,path,text\n1,a,x\n2,b,x", "id,path,text\n1,b,x\n2,a,x", "id and path pair its rows"),
    ],
)
def test_ids_that_do_not_pair_are_refused(gold, other, message):
    with pytest.raises(LingblameError, match=message):
        paired(gold, other)


def test_repeated_ids_give_way_to_distinct_ones():
    assert paired("id,path,text\n7,a,x\n7,b,x", "id,path,text\n7,b,x\n7,a,x").row.tolist() == [1, 0]


@pytest.mark.parametrize(("vocabulary", "length"), [(2_000, 8), (100_000, 1)])
def test_another_order_is_refused(vocabulary, length):
    dice = random.Random(1)
    gold = [" ".join(f"{dice.randrange(vocabulary):x}" for _ in range(length)) for _ in range(500)]
    frames = [pd.DataFrame({"text": texts}) for texts in (gold, sorted(gold))]
    with pytest.raises(LingblameError, match="in another order"):
        paired(*frames)
    assert "in another order" in paired(*frames, lenient=True).warnings[0]


@pytest.mark.parametrize(("vocabulary", "length"), [(2, 1), (10, 1), (10, 4), (30, 3), (100, 6), (2_000, 8)])
def test_a_system_that_only_guesses_is_not_out_of_order(vocabulary, length):
    dice = random.Random(1)
    gold, guesses = (
        pd.DataFrame(
            {"text": [" ".join(map(str, dice.choices(range(vocabulary), k=length))) for _ in range(300)]}
        )
        for _ in range(2)
    )
    assert paired(gold, guesses).warnings == ()
