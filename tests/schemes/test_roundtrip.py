import pytest

from lingblame.papers.rehbein2017.schemes.roundtrip import round_trip
from support.samples import corpus_of

FLAT = "a/NOUN/0/root b/NOUN/1/conj c/NOUN/1/conj ./PUNCT/1/punct"
NESTED = "a/NOUN/0/root b/NOUN/1/conj c/NOUN/2/conj ./PUNCT/1/punct"


def test_a_nested_coordination_that_looks_flat_is_reported():
    result = round_trip(corpus_of(FLAT, NESTED), "coord", 2)
    assert result.las == result.uas == pytest.approx(100 * 7 / 8)
    assert result.las_no_punct == result.uas_no_punct == pytest.approx(100 * 5 / 6)
    assert result.affected_percent == pytest.approx(100 / 8)
    assert result.failures.drop(columns="sent_id").to_dict("records") == [
        {"sentence": 2, "line": 8, "words": 4, "wrong_words": 1, "wrong_words_no_punct": 1, "text": "a b c ."}
    ]


def test_no_failures_give_an_empty_table_of_the_same_types():
    empty, filled = (round_trip(corpus_of(sentence), "coord", 2).failures for sentence in (FLAT, NESTED))
    assert empty.empty
    assert empty.dtypes.equals(filled.dtypes)
