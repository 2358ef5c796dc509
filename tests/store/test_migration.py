"""A database that an earlier release stored opens whole, and stays as it is."""

import lzma
import shutil

import duckdb
import pandas as pd
import pytest

import lingblame
from lingblame import LingblameError, open_results
from lingblame.api.check import check
from lingblame.report.exports import write_exports
from support.workspace import EXAMPLES, ROOT

RELEASES = ["format-1", "format-1-full"]
KEPT = [
    *("corpora", "systems", "sentences", "tokens", "notes", "failures", "sources", "parameters", "versions"),
    *("error_rates", "intervals", "findings", "budget", "budget_levels", "budget_gaps", "losses", "words"),
    *("hypotheses", "slices", "differing_slices", "breakdowns", "confusions", "feature_confusions"),
    *(
        "hard_tokens",
        "feature_counts",
        "morphology_gain",
        "importance",
        "recommendations",
        "encoding_effects",
    ),
]


@pytest.fixture(scope="module")
def stored(tmp_path_factory):
    found = {}
    for release in RELEASES:
        path = tmp_path_factory.mktemp(release) / "results.duckdb"
        path.write_bytes(
            lzma.decompress((ROOT / "tests/fixtures" / release / "results.duckdb.xz").read_bytes())
        )
        found[release] = open_results(path)
    return found


def assert_same_rows(results, new, old):
    """In the columns that both have."""
    with results.connect() as connection:
        ours, theirs = connection.sql(new), connection.sql(old)
        shared = [f'"{name}"' for name in theirs.columns if name in ours.columns]
        assert len(shared) >= 0.7 * len(theirs.columns), old
        ours, theirs = (each.select(", ".join(shared)) for each in (ours, theirs))
        assert ours.except_(theirs).fetchall() == theirs.except_(ours).fetchall() == [], old
        assert len(ours) == len(theirs), old


def names_of_format_1(results):
    return set(results.sql("FROM information_schema.tables WHERE table_catalog = 'format_1'").table_name)


@pytest.mark.parametrize("release", RELEASES)
def test_the_tables_that_keep_their_names_keep_their_rows(stored, release):
    results = stored[release]
    assert results.schema_version.version.tolist() == [2]
    kept = [name for name in KEPT if name in names_of_format_1(results)]
    assert len(kept) >= 20
    moved = {"budget": " WHERE kind <> 'measured'"}
    with results.connect():
        for name in kept:
            assert_same_rows(results, f"FROM {name}", f"FROM format_1.{name}{moved.get(name, '')}")
    assert_same_rows(results, "FROM scores WHERE metric <> 'token_accuracy'", "FROM format_1.scores")


@pytest.mark.parametrize("release", RELEASES)
def test_the_rankings_and_the_judged_words_move_to_todays_tables(stored, release):
    results = stored[release]
    for new, old in (("ranking", "seed_ranking"), ("comparisons", "seed_comparisons")):
        assert len(results[old])
        assert_same_rows(
            results, f"FROM {new} WHERE corpus = 'trained'", f"FROM {old} WHERE corpus = 'trained'"
        )
        rest = "WHERE corpus NOT IN (SELECT corpus FROM seed_ranking)"
        assert_same_rows(results, f"FROM {new} {rest}", f"FROM format_1.{new} {rest}")
    assert_same_rows(results, "FROM study_ranking WHERE scope = 'all'", "FROM macro_ranking")
    judged = "SELECT corpus, system, sentence, position, form, head, relation, predicted_head, is_error FROM"
    assert_same_rows(results, f"{judged} words WHERE loss IS NOT NULL", f"{judged} token_errors")
    assert results.sql("SELECT sum(loss) AS n FROM words").n.item() == results.error_rates.errors.sum() > 0


@pytest.mark.parametrize("release", RELEASES)
def test_all_that_was_stored_can_be_read_and_the_file_is_untouched(stored, release):
    results = stored[release]
    with duckdb.connect(results.path, read_only=True) as plain:
        sizes = dict(plain.sql("SELECT table_name, estimated_size FROM duckdb_tables()").fetchall())
    with results.connect() as connection:
        counts = {
            name: len(connection.sql(f"FROM format_1.{name}").fetchall())
            for name in names_of_format_1(results)
        }
    assert sizes.items() < counts.items()
    assert len(results.gain_correlations) == counts["gain_correlations"]
    packed = (ROOT / "tests/fixtures" / release / "results.duckdb.xz").read_bytes()
    assert results.path.read_bytes() == lzma.decompress(packed)
    assert [path.name for path in results.path.parent.iterdir()] == ["results.duckdb"]


def test_questions_get_the_answers_that_were_stored(stored):
    results = stored["format-1-full"]
    (where,) = set(results.hypotheses["where"])
    columns = ["system", "tokens", "errors", "points"]
    # A first seed has the name of its system, which now stands for the mean over the seeds.
    again, then = (
        each.loc[~each.system.isin(results.systems.run_of), columns]
        for each in (results.test(where, corpus="trained"), results.hypotheses)
    )
    assert len(then) >= 2
    pd.testing.assert_frame_equal(again, then, atol=0.1)
    for corpus in ("names", "rated"):
        gap = results.sql("FROM budget_gaps WHERE corpus = ?", [corpus])
        system, other = gap.system[0], gap.other[0]
        again = results.gap(system, other, corpus=corpus)
        assert again.total[0] == pytest.approx(gap.total[0])


def test_its_budgets_are_marked_as_being_of_the_old_definition(stored):
    results = stored["format-1-full"]
    assert set(results.budget.definition) == set(results.budget_gaps.definition) == {1}
    assert "overlap" in set(results.budget.kind)
    assert_same_rows(
        results,
        "SELECT system, cause, points_with_indirect AS cost FROM budget",
        "SELECT system, cause, points_without_tags AS cost FROM format_1.budget WHERE kind <> 'measured'",
    )
    gap = results.budget_gaps.query("corpus == 'trained'").iloc[0]
    again = results.gap(gap.system, gap.other, corpus="trained")
    assert set(again.definition) == {2}
    assert {"general", "rare_construction"} <= set(again.cause)


def test_its_measured_lines_are_experiments(stored):
    results = stored["format-1-full"]
    assert results.experiments.name.tolist() == ["gold_tags"] * 4
    columns = "SELECT corpus, system, cause, kind, points, low, high"
    assert_same_rows(
        results, f"{columns} FROM experiments", f"{columns} FROM format_1.budget WHERE kind = 'measured'"
    )
    assert_same_rows(
        results,
        "SELECT system, estimate FROM experiments",
        "SELECT system, points AS estimate FROM format_1.budget WHERE cause = 'tags' AND kind = 'estimated' "
        "AND (corpus, system) IN (SELECT corpus, system FROM format_1.budget WHERE kind = 'measured')",
    )


def test_its_figures_are_exported(stored, tmp_path):
    old = stored["format-1-full"]
    write_exports(old, tmp_path / "figures", "names", "a", everything=True)
    for name in ("causes.tex", "methods.tex"):
        assert "old definition" in (tmp_path / "figures" / name).read_text()
    assert "Definition" in (tmp_path / "figures/budget.tex").read_text()


def test_a_new_analysis_is_checked_against_it(stored, tmp_path):
    gold = shutil.copy(EXAMPLES / "udp/gold.conllu", tmp_path / "second.conllu")
    outputs = {name: EXAMPLES / f"udp/system-{name}.conllu" for name in "ab"}
    old = tmp_path / "old.duckdb"
    with duckdb.connect(shutil.copy(stored["format-1-full"].path, old)) as connection:
        query = """SELECT table_name FROM duckdb_columns() JOIN duckdb_tables() USING (table_name)
            WHERE column_name = 'corpus'"""
        for (table,) in connection.sql(query).fetchall():
            connection.execute(f"DELETE FROM {table} WHERE corpus <> 'second'")
    lingblame.analyze(gold, outputs, tmp_path / "same", report=False)
    lingblame.analyze(gold, {"a": outputs["b"], "b": outputs["a"]}, tmp_path / "swapped", report=False)
    assert check(tmp_path / "same", str(old), 0).regressions == 0
    assert check(tmp_path / "swapped", str(old), 0).regressions > 0


def test_what_the_first_release_did_not_keep_is_explained(stored):
    results = stored["format-1"]
    assert len(results.examples("upos = 'NOUN'", corpus="trained"))
    with pytest.raises(LingblameError, match="did not keep the counts"):
        results.test("upos = 'NOUN'", corpus="trained")


def test_a_users_column_named_loss_gets_another_name(stored, tmp_path):
    path = shutil.copy(stored["format-1-full"].path, tmp_path)
    with duckdb.connect(path) as connection:
        connection.execute("ALTER TABLE word_columns ADD COLUMN loss DOUBLE DEFAULT 7.5")
    means = open_results(path).sql("SELECT avg(own_loss) AS own, max(loss) AS loss FROM words")
    assert means.values.tolist() == [[7.5, 1]]


def test_a_replaced_file_is_noticed(stored, tmp_path):
    results = open_results(shutil.copy(stored["format-1"].path, tmp_path))
    assert "names" not in set(results.corpora.corpus)
    shutil.copy(stored["format-1-full"].path, tmp_path)
    assert "names" in set(results.corpora.corpus)
