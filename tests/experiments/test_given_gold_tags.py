"""The measured cost of tags, from an output that the user gives."""

import io
from dataclasses import replace

import numpy as np
import pytest

import lingblame
from lingblame.formats.conllu import format_conllu
from lingblame.support.errors import LingblameError
from support.toy_treebank import toy_treebank

GOLD = toy_treebank(60, 1)
MISTAGGED = (np.arange(len(GOLD)) % 7 == 0) & (GOLD.head > 0)
HARD = (np.arange(len(GOLD)) % 21 == 0) & (GOLD.head > 0)
PREDICTED = replace(
    GOLD, upos=np.where(MISTAGGED, "X", GOLD.upos), relation=np.where(MISTAGGED, "dep", GOLD.relation)
)
ON_GOLD_TAGS = replace(GOLD, relation=np.where(HARD, "dep", GOLD.relation))


def analysed(**pairs):
    """Each system with its output from predicted tags, and its output from gold ones."""
    systems, reruns = (
        {name: io.StringIO(format_conllu(pair[side])) for name, pair in pairs.items() if pair[side]}
        for side in (0, 1)
    )
    return lingblame.analyze(io.StringIO(format_conllu(GOLD)), systems, with_gold_tags=reruns)


@pytest.fixture(scope="module")
def results():
    return analysed(
        mine=(PREDICTED, ON_GOLD_TAGS),
        untagged=(PREDICTED, replace(ON_GOLD_TAGS, upos=GOLD.xpos)),
        swapped=(ON_GOLD_TAGS, PREDICTED),
        misspelt=(PREDICTED, replace(GOLD, relation=np.where(GOLD.head == 0, "ROOT", GOLD.relation))),
    )


def test_the_gain_is_the_errors_that_go_and_stands_beside_the_estimate(results):
    (row,) = results.sql("FROM experiments WHERE system = 'mine'").itertuples()
    assert (row.name, row.cause, row.kind) == ("gold_tags", "tags", "measured")
    assert row.points == pytest.approx(100 * (MISTAGGED.mean() - HARD.mean()))
    assert row.low < row.points < row.high
    assert row.estimate == results.sql("FROM budget WHERE system = 'mine' AND cause = 'tags'").points.item()


def test_an_output_that_cannot_measure_it_gets_a_warning(results):
    warned = dict(results.sql("SELECT system, text FROM findings WHERE text LIKE '%is unreliable%'").values)
    assert set(warned) == {"swapped", "misspelt"}
    assert f"another UPOS on {MISTAGGED.mean():.1%} of words" in warned["swapped"]
    assert "ROOT" in warned["misspelt"]


def test_it_must_name_a_system():
    with pytest.raises(LingblameError, match="no system has that name"):
        analysed(mine=(PREDICTED, None), other=(None, ON_GOLD_TAGS))
