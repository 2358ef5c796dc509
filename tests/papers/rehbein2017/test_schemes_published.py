"""Real treebanks against Tables 1 and 5 of Rehbein et al. (2017)."""

from functools import lru_cache

import pytest

from lingblame.papers.rehbein2017.schemes.encodings import convert, detect_version
from lingblame.papers.rehbein2017.schemes.measures import dependency_length, dlm_ratio
from support.mirror import expected, ud
from support.round_trip import round_trip

UD1 = ["bg", "ca", "de", "en", "es", "et", "fa", "fr", "hr", "it", "ro", "tr", "zh"]
UD2 = {
    "r2.16": ["cy_ccg", "en_ewt", "fi_tdt", "fr_gsd", "mt_mudt", "te_mtg"],
    "r2.17": ["he_htb", "sme_giella", "vi_vtb", "wo_wtb"],
    "r2.18": ["af_afribooms", "id_csui", "lt_hse", "ug_udt"],
}
ENCODINGS = {"cop": "cop", "prep": "prep", "coord": "coord", "all": "cop-prep-coord"}

LOST_HEADS = pytest.mark.xfail(
    strict=True, raises=AssertionError, reason="our losses are heads, and the paper's are mostly labels"
)
HEAD_FINAL_CHAINS = pytest.mark.xfail(
    strict=True, raises=AssertionError, reason="leftward chains shorten Turkish more than the paper's rules"
)

treebank = lru_cache(maxsize=1)(ud)


def case(*values, marks=()):
    """All but a few small treebanks are slow."""
    is_quick = {"tr", "zh", "hr", "te_mtg", "vi_vtb"} & set(values)
    return pytest.param(*values, marks=[*marks, *([] if is_quick else [pytest.mark.slow])])


def published(language, column):
    return expected("rehbein_tables").set_index("language").loc[language, column]


@pytest.mark.parametrize(
    ("language", "column"), [case(language, column) for language in UD1 for column in ENCODINGS]
)
def test_round_trip_is_close_to_table_1(language, column):
    result = round_trip(treebank("r1.3", language, "test"), ENCODINGS[column], 1)
    assert result.affected_percent > 0
    assert result.las_no_punct >= published(language, f"roundtrip_{column}") - 0.3


@pytest.mark.parametrize(
    "language", [case(code, marks=[LOST_HEADS] * (code in {"de", "et", "fa"})) for code in UD1]
)
def test_unlabelled_round_trip_is_close_to_table_1(language):
    result = round_trip(treebank("r1.3", language, "test"), ENCODINGS["all"], 1)
    assert result.uas_no_punct >= published(language, "roundtrip_all_uas") - 0.3


@pytest.mark.parametrize(
    ("release", "name"), [case(release, name) for release in UD2 for name in UD2[release]]
)
def test_round_trip_on_current_treebanks(release, name):
    corpus = ud(release, name, "test")
    for encoding in ENCODINGS.values():
        assert round_trip(corpus, encoding, 2).las_no_punct >= 99.0


@pytest.mark.parametrize(
    ("release", "name", "version"),
    [("r1.3", "tr", 1), ("r1.3", "zh", 1), ("r2.18", "af_afribooms", 2), ("r2.16", "te_mtg", 2)],
)
def test_version_is_found_in_every_encoding(release, name, version):
    corpus = ud(release, name, "dev")
    for encoding in ["orig", *ENCODINGS.values()]:
        assert detect_version(convert(corpus, encoding, version)) == version


@pytest.mark.parametrize(
    ("language", "column"),
    [
        case(language, column, marks=[HEAD_FINAL_CHAINS] * ((language, column) == ("tr", "all")))
        for language in ("en", "tr", "zh")
        for column in ("length", *ENCODINGS)
    ],
)
def test_lengths_are_calibrated_to_table_5(language, column):
    corpus = treebank("r1.3", language, "train")
    if column == "length":
        assert dependency_length(corpus) == pytest.approx(published(language, "dependency_length"), abs=0.05)
    else:
        ratio = dlm_ratio(corpus, convert(corpus, ENCODINGS[column], 1))
        assert ratio == pytest.approx(published(language, f"dlm_{column}"), abs=0.015)
