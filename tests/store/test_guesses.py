"""What users ask first works as they guess it, or the message gives the query that does."""

import re

import pytest

import lingblame
from lingblame import LingblameError
from lingblame.formats.conllu import read_conllu
from lingblame.store.schema import definitions
from support.workspace import EXAMPLES


@pytest.fixture(scope="module")
def results():
    systems = {name: EXAMPLES / f"udp/system-{name}.conllu" for name in "ab"}
    return lingblame.analyze(EXAMPLES / "udp/gold.conllu", systems)


def message(results, query):
    with pytest.raises(LingblameError) as refusal:
        results.sql(query)
    return str(refusal.value)


def test_there_are_at_most_fifty_visible_tables_and_the_internal_ones_are_out_of_sight(results):
    assert sum("." not in each.path for each in definitions().values()) <= 50
    assert results.names == results.sql("SHOW TABLES").name.tolist()
    assert not {"outcomes", "word_columns", "sentence_counts"} & set(results.names)


def test_errors_by_relation(results):
    found = results.sql(
        "SELECT label, count(*) AS n FROM errors WHERE system = 'a' GROUP BY ALL ORDER BY ALL"
    )
    stored = results.sql(
        "FROM breakdowns WHERE system = 'a' AND dimension = 'relation' AND errors > 0 ORDER BY value"
    )
    assert found.values.tolist() == stored[["value", "errors"]].values.tolist()


def test_errors_by_case(results):
    rates = results.sql("""SELECT "case", avg(loss) AS rate FROM words WHERE system = 'a' GROUP BY ALL""")
    counts = results.sql("FROM feature_counts WHERE system = 'a' AND feature = 'U:Case=Gen'")
    assert rates.set_index("case").rate["Gen"] == pytest.approx((counts.errors / counts.tokens).item())
    assert '"case"' in message(results, "SELECT case, count(*) FROM errors GROUP BY case")


def test_the_text_of_a_sentence(results):
    gold = read_conllu(EXAMPLES / "udp/gold.conllu")
    text = results.sql("SELECT text FROM sentences WHERE sentence = 2").text.item()
    assert text.replace(" ", "") == "".join(gold.form[gold.sentence == 1])
    assert "text in: sentences" in message(results, "SELECT text FROM words")


def test_a_metric_is_found_in_any_letter_case(results):
    assert results.sql("SELECT system FROM scores WHERE metric = 'LAS'").system.tolist() == ["a", "b"]


@pytest.mark.parametrize(
    ("query", "columns"),
    [
        ("SELECT system, las FROM scores", ["system", "value"]),
        ("SELECT system, LAS FROM systems", ["system", "value"]),
        ("FROM las_scores", ["system", "value"]),
        ("FROM best_system", ["corpus", "system"]),
        ("FROM errors_by_case", ["system", "case"]),
        ("FROM error_rate_by_deprel", ["system", "relation"]),
    ],
)
def test_a_wrong_guess_gets_a_query_that_works(results, query, columns):
    advised = results.sql(re.search("try: (.*)", message(results, query))[1])
    assert len(advised)
    assert list(advised.columns[:2]) == columns


@pytest.mark.parametrize(
    ("guess", "right"),
    [("budgets", "budget"), ("slice", "slices"), ("metrics", "scores"), ("token_errors", "words")],
)
def test_a_wrong_name_gets_the_nearest_right_one(results, guess, right):
    advice = f"did you mean {right}?"
    assert advice in message(results, f"FROM {guess}")
    with pytest.raises(KeyError, match=re.escape(advice)):
        results[guess]
    with pytest.raises(AttributeError, match=re.escape(advice)):
        getattr(results, guess)
    assert not hasattr(results, guess)


def test_a_wrong_column_gets_the_nearest_right_one(results):
    assert "column relation in: words" in message(results, "SELECT deprel FROM words")
    assert "avg(loss)" in message(results, "SELECT avg(is_error) FROM words")
    assert "is_error" in message(results, "FROM words WHERE correct")
    assert "it has " in message(results, "FROM zzz")


def test_the_documented_keys_are_unique(results):
    keyed = {each.path: re.search(r"Key: (.*)\.", each.header) for each in definitions().values()}
    checked = [path for path, key in keyed.items() if key and (path in results.names or "." in path)]
    assert len(checked) > 20
    for path in checked:
        assert results.sql(f"SELECT {keyed[path][1]} FROM {path} GROUP BY ALL HAVING count(*) > 1").empty, (
            path
        )
