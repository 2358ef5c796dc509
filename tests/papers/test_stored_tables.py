"""The papers' tables hold what a database of format 1 held under other names."""

import lzma

import pytest

from lingblame import open_results
from lingblame.store.schema import definitions
from support.workspace import ROOT

MOVED = {
    "SELECT corpus, system, gain, null_sd FROM format_1.null_gains "
    "WHERE learner = 'classifier' AND control = 'pos_len_freq'": (
        "SELECT corpus, system, gain_beyond_pos, null_sd_beyond_pos FROM morphology_gain "
        "WHERE permutations > 0"
    ),
    "SELECT corpus, system, 'U:POS=' || upos, importance, floor FROM format_1.pos_importance "
    "WHERE importance IS NOT NULL": (
        "SELECT corpus, system, feature, importance, floor FROM feature_importance "
        "WHERE importance IS NOT NULL"
    ),
    "SELECT corpus, encoding, las_no_punct, uas, failed_sentences FROM format_1.round_trip": (
        "SELECT corpus, encoding, round_trip_las_no_punct, round_trip_uas, len(lost_sentences) "
        "FROM encodings WHERE round_trip_las IS NOT NULL"
    ),
    "SELECT corpus, encoding, ade, ade_change FROM format_1.entropies": (
        "SELECT corpus, encoding, ade, ade_change FROM encodings"
    ),
    "SELECT corpus, sentences, words FROM format_1.splits WHERE split = 'train'": (
        "SELECT DISTINCT corpus, train_sentences, train_words FROM encodings WHERE train_words > 0"
    ),
    "SELECT corpus, parser, encoding, round(cnc_change, 9), round(core_change, 9) "
    "FROM format_1.encoding_gain": (
        "SELECT corpus, parser, encoding, round(cnc_change, 9), round(core_change, 9) FROM encoding_effects"
    ),
    "SELECT corpus, parser, encoding, slice, q_value FROM format_1.encoding_slices": (
        "SELECT corpus, parser, encoding, slice, q_value FROM encoding_slices"
    ),
}


@pytest.fixture(scope="module")
def stored(tmp_path_factory):
    found = {}
    for release in ("format-1", "format-1-full"):
        path = tmp_path_factory.mktemp(release) / "results.duckdb"
        path.write_bytes(
            lzma.decompress((ROOT / "tests/fixtures" / release / "results.duckdb.xz").read_bytes())
        )
        found[release] = open_results(path)
    return found


def assert_same_rows(results, old, new):
    with results.connect() as connection:
        before, after = (connection.sql(f"FROM ({each}) ORDER BY ALL").fetchall() for each in (old, new))
    assert before, old
    assert before == after, new


def test_the_papers_have_at_most_twelve_tables():
    assert sum(each.paper is not None for each in definitions().values()) <= 12


@pytest.mark.parametrize("release", ["format-1", "format-1-full"])
def test_both_releases_fill_todays_tables(stored, release):
    for old, new in MOVED.items():
        assert_same_rows(stored[release], old, new)


def test_what_only_one_fixture_has_is_moved_too(stored):
    assert_same_rows(
        stored["format-1"],
        "SELECT parser, other_parser, n, rho FROM format_1.parser_correlations",
        "SELECT parser, other_parser, n, r FROM regressions WHERE other_parser IS NOT NULL",
    )
    full = stored["format-1-full"]
    assert_same_rows(
        full,
        "FROM format_1.selections",
        "SELECT corpus, system, feature, selection_frequency FROM feature_importance "
        "WHERE selection_frequency >= 0",
    )
    for table in ("morphology_by_language", "correlations", "encoding_budget", "recommendations"):
        columns = ", ".join(f'"{name}"' for name in full.sql(f"FROM format_1.{table}").columns)
        renamed = columns.replace("_without_tags", "_with_indirect")
        renamed = renamed.replace('"cause"', "replace(cause, 'rare_construction', 'annotation')")
        assert_same_rows(full, f"FROM format_1.{table}", f"SELECT {renamed} FROM {table}")
    assert_same_rows(
        full, "SELECT * EXCLUDE (supports) FROM format_1.encoding_comparisons", "FROM encoding_comparisons"
    )
