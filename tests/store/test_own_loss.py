"""In format 1, `loss` could only be the user's own column. What was stored about it keeps its meaning."""

import lzma

import duckdb
import pytest

from lingblame import open_results
from lingblame.study.params import read_study
from lingblame.support.conditions import with_own_loss
from support.workspace import ROOT


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("loss > 0.5", "own_loss > 0.5"),
        ('("loss" < 2) AND words.LOSS > 1', "(own_loss < 2) AND words.own_loss > 1"),
        ("form = 'loss' OR form = 'it''s a loss'", "form = 'loss' OR form = 'it''s a loss'"),
        ('"a loss" > train_loss', '"a loss" > train_loss'),
    ],
)
def test_only_the_column_is_renamed(old, new):
    assert with_own_loss(old) == new


def test_a_stored_hypothesis_selects_the_same_words(tmp_path):
    path = tmp_path / "results.duckdb"
    path.write_bytes(lzma.decompress((ROOT / "tests/fixtures/format-1-full/results.duckdb.xz").read_bytes()))
    with duckdb.connect(path) as connection:
        connection.execute("ALTER TABLE word_columns ADD COLUMN loss DOUBLE DEFAULT 0")
        connection.execute("UPDATE word_columns SET loss = position")
        connection.execute("""UPDATE hypothesis_tests SET "where" = 'loss > 2' """)
    results = open_results(path)
    (where,) = set(results.hypotheses["where"])
    assert results.sql(f"SELECT bool_and(({where}) = (position > 2)) AS same FROM words").same.item()


def test_a_hypothesis_in_params_follows_the_column(tmp_path):
    (tmp_path / "params.yaml").write_text(
        "corpora:\n  c:\n    language: tr\n    gold: g.conllu\n    systems: {a: a.conllu}\n"
        "    hypotheses: {loss: loss > 1, long: {where: position > 9, control: [loss]}}\n"
    )
    ((_, corpus),) = read_study(tmp_path / "params.yaml").all_corpora()
    assert corpus.hypotheses["loss"].where == "own_loss > 1"
    assert corpus.hypotheses["long"].control == ("own_loss",)
