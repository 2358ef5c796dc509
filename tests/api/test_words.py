"""The view `words`, and the expressions that users write over it."""

import io

import pandas as pd
import pytest

import lingblame
from lingblame import LingblameError
from lingblame.store import selection
from support.samples import conllu_text
from support.workspace import EXAMPLES

GOLD = conllu_text(
    "Ali/PROPN/2/nmod:poss evi/NOUN/0/root/Case=Nom", "Onun/PRON/2/nmod:poss kedisi/NOUN/0/root"
)
SYSTEM = conllu_text("Ali/NOUN/2/nmod:poss evi/NOUN/0/root", "Onun/PRON/2/nsubj:cop kedisi/NOUN/0/root")


@pytest.fixture(scope="module")
def results():
    return lingblame.analyze(
        io.StringIO("# genre = news\n" + GOLD),
        {"mine": io.StringIO(SYSTEM)},
        train=io.StringIO(conllu_text("evi/NOUN/0/root")),
        columns=pd.DataFrame({"sentence": [1, 2], 'a "b"; --': ["x", "y"], "speed": [0.5, None]}),
    )


def test_gold_and_prediction_are_spelt_alike(results):
    words = results.words
    assert list(words.columns[:11]) == [
        *(
            "task",
            "corpus",
            "language",
            "system",
            "sentence",
            "position",
            "form",
            "lemma",
            "upos",
            "feats",
            "is_error",
        )
    ]
    assert words.relation.tolist() == ["nmod:poss", "root", "nmod:poss", "root"]
    assert words.predicted_relation.tolist() == ["nmod:poss", "root", "nsubj:cop", "root"]
    assert words.predicted_upos.tolist() == ["NOUN", "NOUN", "PRON", "NOUN"]


def test_training_data_metadata_and_own_columns_are_there(results):
    words = results.words
    assert words.seen.tolist() == [False, True, False, False]
    assert words.subwords.isna().all()
    assert words.genre.fillna("").tolist() == ["news", "news", "", ""]
    assert words['a "b"; --'].tolist() == ["x", "x", "y", "y"]
    assert words.speed.fillna(-1).tolist() == [0.5, 0.5, -1, -1]


def test_examples_are_the_sentences_in_which_such_words_are_wrong(results):
    (example,) = results.examples("relation = 'nmod:poss'").itertuples()
    assert (example.sentence, example.text, list(example.forms)) == (2, "Onun kedisi", ["Onun"])
    assert (list(example.labels), list(example.predicted_labels)) == (["nmod"], ["nsubj"])
    assert results.examples("genre = 'news'").empty
    assert len(results.examples("lead(upos) OVER (PARTITION BY sentence ORDER BY position) = 'NOUN'")) == 1


@pytest.mark.parametrize(
    ("where", "message"),
    [
        ("upso = 'NOUN'", 'column "upso" not found'),
        ("upos = ", "syntax error"),
        ("upos", "gives VARCHAR, not true or false"),
        ("form::INTEGER > 1", "Could not convert"),
        ("true; DROP TABLE outcomes", "is no condition"),
        ("true) OR (true", "is no condition"),
        ("true OR " * 5000 + "true", "past the limit of 20,000 characters"),
    ],
)
def test_a_bad_expression_is_refused_with_its_cause(results, where, message):
    with pytest.raises(LingblameError, match=message):
        results.examples(where)


def test_an_expression_cannot_read_a_file_and_a_query_still_can(results, tmp_path):
    (tmp_path / "secret.csv").write_text("form\nOnun\n")
    for reader in ("read_csv", "read_text", "glob"):
        with pytest.raises(LingblameError, match="cannot read or write files"):
            results.examples(f"EXISTS (FROM {reader}('{tmp_path}/secret.csv'))")
    assert len(results.sql("FROM read_csv(?)", [str(tmp_path / "secret.csv")])) == 1


@pytest.mark.parametrize("seconds", [0, 0.2])
def test_an_endless_expression_is_stopped(results, monkeypatch, seconds):
    monkeypatch.setattr(selection, "MAX_SECONDS", seconds)
    with pytest.raises(LingblameError, match="ran past the limit"):
        results.examples("(SELECT sum(hash(range)) FROM range(1000000000000)) > 0")


def test_questions_after_the_analysis_get_the_analysis_own_answers():
    systems = {name: EXAMPLES / f"udp/system-{name}.conllu" for name in "ab"}
    dative = "feats LIKE '%Case=Dat%'"
    results = lingblame.analyze(EXAMPLES / "udp/gold.conllu", systems, hypotheses={dative: dative})
    tested = results.test(dative)
    pd.testing.assert_frame_equal(tested, results.hypotheses)
    assert (tested.low > 0).tolist() == [False, True]
    pd.testing.assert_frame_equal(results.gap("b", "a"), results.sql("FROM budget_gaps WHERE system = 'b'"))
    with pytest.raises(LingblameError, match="no corpus has two systems named 'b' and 'c'"):
        results.gap("b", "c")
