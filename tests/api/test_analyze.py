import io
import re

import duckdb
import pytest

import lingblame
from lingblame import LingblameError
from lingblame.api.naming import name_systems
from lingblame.support.publishing import publishing
from support.samples import conllu_text
from support.workspace import EXAMPLES, all_tables, make_workspace, run_in_process

GOLD, SYSTEM = EXAMPLES / "udp/gold.conllu", EXAMPLES / "udp/system-a.conllu"
HOSTILE = "</script><b>'\"=1+1%_$(x)"
PARAMS = """\
corpora:
  c: {language: tr, gold: examples/udp/gold.conllu, systems: {a: examples/udp/system-a.conllu}}
"""
VIEWS = {
    "error_rates": "tokens errors error_rate",
    "scores": "metric value",
    "feature_counts": "feature category tokens",
    "morphology_gain": "f1_full f1_control delta_f1",
    "importance": "category importance",
    "words": "sentence position form lemma upos feats is_error",
}


@pytest.fixture(scope="module")
def results(tmp_path_factory):
    folder = tmp_path_factory.mktemp("analyze")
    (folder / "bad.conllu").write_text(GOLD.read_text().replace("\tnsubj\t", "\tdep\t"))
    systems = {"a": SYSTEM, HOSTILE: SYSTEM, "perfect": GOLD, "subjects": folder / "bad.conllu"}
    return lingblame.analyze(GOLD, systems, folder / "out [1]", language="Turkish", classifier=True)


def test_the_fixed_views_start_with_their_columns(results):
    for view, columns in VIEWS.items():
        expected = ["task", "corpus", "language", "system", *columns.split()]
        assert list(results[view].columns)[: len(expected)] == expected
        assert set(results[view].language) == {"tur"}


def test_labels_fall_on_the_right_words(results):
    tokens = results.sql("SELECT is_error, relation, predicted_relation FROM words WHERE system = 'subjects'")
    assert (tokens.is_error == (tokens.relation == "nsubj")).all()
    assert set(tokens.predicted_relation[tokens.is_error]) == {"dep"}


def test_feature_counts_agree_with_the_token_tables(results):
    assert results.sql(
        """
        SELECT system, feature, tokens, errors FROM feature_counts
        EXCEPT SELECT system, feature, count(*), count(*) FILTER (is_error)
        FROM (SELECT *, unnest(features) AS feature FROM words WHERE is_error IS NOT NULL) GROUP BY ALL
        """
    ).empty
    assert results.feature_counts.tokens.min() >= 10


def test_the_planted_case_is_the_top_category_and_tags_have_their_own_view(results):
    top = results.sql("SELECT category FROM importance WHERE system = 'a' ORDER BY importance DESC").category
    assert set(top[:2]) & {"U:Case", "U:Number"}
    assert "U:POS=NOUN" in set(results.feature_importance.feature)
    assert not top.str.contains("=").any()


def test_a_name_stays_text_and_changes_no_figure(results):
    gains = results.morphology_gain.set_index("system")
    assert gains.loc[HOSTILE].equals(gains.loc["a"])


def test_a_perfect_system_has_scores_and_a_reason(results):
    perfect = results.morphology_gain.set_index("system").loc["perfect"]
    assert perfect[["f1_full", "delta_f1"]].isna().all()
    assert perfect.reason.startswith("too few wrong tokens: 0")
    assert set(results.sql("SELECT value FROM scores WHERE system = 'perfect'").value) == {100}


def test_the_stages_give_the_same_tables(tmp_path, monkeypatch):
    params = """\
corpora:
  gold:
    language: tr
    gold: examples/udp/gold.conllu
    train: examples/treebank.conllu
    columns: mine.csv
    hypotheses: {late: late AND upos = 'NOUN'}
    systems: {a: examples/udp/system-a.conllu, b: examples/udp/system-b.conllu}
"""
    monkeypatch.chdir(make_workspace(tmp_path, params))
    rows = "".join(f"{n},{n > 50},{n / 7 if n % 9 else ''},{'xyz'[n % 3]}\n" for n in range(1, 101))
    (tmp_path / "mine.csv").write_text(f"sentence,late,speed,speaker\n{rows}")
    staged = all_tables(run_in_process(tmp_path))
    results = lingblame.analyze(
        "examples/udp/gold.conllu",
        {name: f"examples/udp/system-{name}.conllu" for name in "ab"},
        language="tr",
        train="examples/treebank.conllu",
        columns="mine.csv",
        hypotheses={"late": "late AND upos = 'NOUN'"},
        classifier=True,
    )
    direct = all_tables(results)
    direct["notes"] = direct["notes"].replace("tokenizer=", "the key tokenizer")
    assert len(results.hypotheses) == 2
    # A study also records its files among the parameters, measures its treebank, and lists no unused extra.
    assert {name for name in staged if staged[name] != direct[name]} == {
        "parameters",
        "encodings",
        "versions",
    }


def test_the_stability_engine_selects_the_planted_features(tmp_path, monkeypatch):
    params = PARAMS.replace("a: examples/udp/system-a", "long: long.conllu, b: examples/udp/system-b")
    monkeypatch.chdir(
        make_workspace(tmp_path, params + "classifier: {engine: stability, trees: 10, folds: 2}")
    )
    rows = [line.split("\t") for line in GOLD.read_text().split("\n")]
    for row in rows:
        if len(row) == 10 and (len(row[1]) >= 7 or "Case=Dat" in row[5]):
            row[7] = "dep"
    (tmp_path / "long.conllu").write_text("\n".join(map("\t".join, rows)))
    results = run_in_process(tmp_path)
    assert (
        results.feature_importance.set_index(["system", "feature"]).selection_frequency["b", "U:Case=Dat"]
        == 1
    )
    gains = results.morphology_gain.set_index("system")
    # Of the 334 planted errors, 307 have LEN=7-9 and 18 are short datives. LEN=10+ is pruned as rare.
    assert gains.f1_control["long"] == pytest.approx(2 * 307 / (307 + 334), abs=0.002)
    assert gains.f1_full["long"] == pytest.approx(2 * 325 / (325 + 334), abs=0.002)
    # LEN and FREQ say nothing about b's errors, so there is no control classifier.
    assert "no feature of the full or of the control set is stable" in gains.reason["b"]


def test_three_sentences_without_morphology_and_a_system_that_aligns_nowhere(tmp_path):
    (tmp_path / "gold").write_text(conllu_text(*["_/_/0/root NaN/_/1/dep"] * 3).replace("\tnan\t", "\t_\t"))
    (tmp_path / "joined").write_text(conllu_text(*["_NaN/_/0/root"] * 3))
    results = lingblame.analyze(
        tmp_path / "gold", [tmp_path / "gold", tmp_path / "joined"], tmp_path / "out", classifier=True
    )
    rates = results.sql("SELECT tokens, unaligned FROM error_rates ORDER BY system")
    assert rates.values.tolist() == [[6, 0], [0, 6]]
    assert results.words.dropna(subset="loss").form.value_counts().to_dict() == {"_": 3, "NaN": 3}
    assert results.morphology_gain.reason.notna().all()
    notes = " ".join(results.notes.note)
    assert all(text in notes for text in ("no FEATS", "no lemmas", "no UPOS", "no reference treebank"))


def test_a_refused_analysis_leaves_nothing(tmp_path):
    with pytest.raises(LingblameError, match=r"gold\.tags"):
        lingblame.analyze(EXAMPLES / "mt/gold.tags", SYSTEM, tmp_path / "out")
    assert not list(tmp_path.iterdir())


@pytest.mark.parametrize("name", ["site", "index.html", "metrics.json", "results.duckdb"])
def test_a_clash_with_the_users_files_is_found_before_any_input_is_read(tmp_path, name):
    (tmp_path / name).write_text("mine")
    with pytest.raises(LingblameError, match=rf"{name}: .*move it away"):
        lingblame.analyze("absent.conllu", SYSTEM, tmp_path)
    assert {path.name: path.read_text() for path in tmp_path.iterdir()} == {name: "mine"}


def test_a_second_run_into_the_same_folder_is_refused_while_the_first_lasts(tmp_path):
    with publishing(tmp_path / "out", []), pytest.raises(LingblameError, match="another analysis is writing"):
        lingblame.analyze(GOLD, SYSTEM, tmp_path / "." / "out")
    lingblame.analyze(GOLD, SYSTEM, tmp_path / "out", report=False)
    assert [path.name for path in (tmp_path / "out").glob("[!.]*")] == ["results.duckdb"]


def test_the_best_system_is_one_and_the_same_everywhere():
    """By words, the system that finds no MWE at all is ahead of one that finds all and invents long ones."""
    gold = (EXAMPLES / "vmwe/gold.cupt").read_text()
    silent = re.sub(r"\t[^\t\n]+$", r"\t*", gold, flags=re.MULTILINE)
    blocks = gold.split("\n\n")
    for index, block in enumerate(blocks):
        if index % 2 and not re.search(r"\t1:\w[^\t]*$", block, re.MULTILINE):
            blocks[index] = re.sub(r"\t\*$", r"\t1", block, flags=re.MULTILINE).replace(
                "\t1\n", "\t1:VID\n", 1
            )
    systems = {"eager": io.StringIO("\n\n".join(blocks)), "silent": io.StringIO(silent)}
    results = lingblame.analyze(io.StringIO(gold), systems, task="vmwe")
    first = results.sql("SELECT metric, system FROM ranking WHERE place = 1").set_index("metric").system
    assert (first["mwe_f1"], first["token_accuracy"]) == ("eager", "silent")
    assert set(results.differing_slices.other) == {"eager"}
    assert set(results.words.predicted_label) > {"*"}


def test_only_its_own_files_are_overwritten(tmp_path):
    (tmp_path / "notes.txt").write_text("mine")
    lingblame.analyze(GOLD, {"first": GOLD}, tmp_path)
    assert lingblame.analyze(GOLD, {"second": GOLD}, tmp_path).error_rates.system.tolist() == ["second"]
    assert (tmp_path / "notes.txt").read_text() == "mine"
    with duckdb.connect(tmp_path / "results.duckdb") as connection:
        connection.execute("CREATE TABLE mine AS SELECT 1")
    with pytest.raises(
        LingblameError, match=r"results\.duckdb: lingblame did not write this file, or it was changed"
    ):
        lingblame.analyze(GOLD, GOLD, tmp_path)


def test_systems_are_named_after_their_files():
    assert list(name_systems(["x/a.conllu.gz", "run1/out.txt", "run2/out.txt"])) == [
        "a",
        "run1/out",
        "run2/out",
    ]
    parseme = [f"system-results/{team}/TR/test.system.cupt" for team in ("ours.closed", "theirs.open")]
    assert list(name_systems(parseme)) == ["ours.closed/TR/test.system", "theirs.open/TR/test.system"]
    with pytest.raises(LingblameError, match="two systems would be named a; name them"):
        name_systems(["x/a.conllu", "x/a.txt"])
