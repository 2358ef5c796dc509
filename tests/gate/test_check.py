"""`lingblame check` on databases, as a user runs it."""

import shutil

import duckdb
import pandas as pd
import pytest

import lingblame
from lingblame.api.check import check
from lingblame.support.errors import LingblameError
from support import commands
from support.workspace import EXAMPLES, commit, run

GOLD, A, B = (EXAMPLES / "udp" / f"{name}.conllu" for name in ("gold", "system-a", "system-b"))


@pytest.fixture(scope="module")
def folders(tmp_path_factory):
    """The new version errs on datives, and the old one on genitive plurals."""
    root, hypotheses = tmp_path_factory.mktemp("versions"), {"datives": "feats LIKE '%Case=Dat%'"}
    lingblame.analyze(GOLD, {"parser": A, "retired": B}, root / "old", report=False)
    lingblame.analyze(GOLD, {"parser": B}, root / "new", report=False, hypotheses=hypotheses)
    return root / "new", root / "old"


def test_a_broken_slice_fails_though_the_score_rose(folders):
    new, old = folders
    result = commands.lingblame("check", new, "--against", old / "results.duckdb", check=False)
    assert result.returncode == 3
    assert "LAS went from 92.19 to 92.82" in result.stdout
    for subject in ("hypothesis datives", "words with Case=Dat"):
        assert f"REGRESSION  {subject} (46 words): from 6.5% to 89.1% wrong" in result.stdout
    assert "kenet gerafodanu na [relulibul] ." in result.stdout
    assert "gold: obl of gerafodanu (word 2); new: dep of gerafodanu (word 2)" in result.stdout
    assert result.stdout.endswith("3 regressions.\n")
    assert "REGRESSION  gold: system retired is lost" in result.stdout


def test_a_system_that_is_added_is_only_noted(folders):
    verdict = check(folders[1], str(folders[0]), 100)
    assert verdict.regressions == 0
    assert verdict.notes == ["gold: system retired is only in the new version, so it is not checked"]


def test_a_system_that_only_apologises_fails(tmp_path):
    gold, output, sorry = EXAMPLES / "ner/gold.txt", EXAMPLES / "ner/system-a.txt", tmp_path / "sorry.txt"
    sorry.write_text("Sorry, I cannot do that.\n")
    for name, llm in {"old": output, "new": sorry}.items():
        systems = "--system", f"base={output}", "--system", f"llm={llm}"
        options = "--task", "ner", "--lenient", "--no-report", "--out", tmp_path / name
        commands.lingblame("analyze", "--gold", gold, *systems, *options)
    result = commands.lingblame("check", tmp_path / "new", "--against", tmp_path / "old", check=False)
    assert result.returncode == 3


def test_a_circular_hypothesis_is_called_untested(tmp_path):
    lingblame.analyze(
        GOLD, A, tmp_path, report=False, hypotheses={"wrong": "is_error", "moved": "predicted_head <> head"}
    )
    assert sorted(check(tmp_path, str(tmp_path), 0).lines[2:]) == [
        "  untested    hypothesis moved: it is circular, since predicted_head tells which words are wrong",
        "  untested    hypothesis wrong: it is circular, since it selects words by is_error",
    ]


def test_a_partly_rated_system_loses_the_others_no_segments(tmp_path):
    ratings = pd.read_csv(EXAMPLES / "mqm/ratings.tsv", sep="\t")
    is_first, is_kept = ratings.system == "system-a", ratings.seg_id > 3
    versions = {
        "old": ratings,
        "added": pd.concat([ratings, ratings[is_first & is_kept].assign(system="newcomer")]),
        "skipped": ratings[~is_first | is_kept],
    }
    for name, table in versions.items():
        lingblame.analyze(table, out=tmp_path / name, task="mqm", report=False)
    added, skipped = (check(tmp_path / name, str(tmp_path / "old"), 0) for name in ("added", "skipped"))
    assert (added.regressions, skipped.regressions) == (0, 1)
    assert "another system of the new version is not rated on them" in added.lines[1]
    assert skipped.lines[0].endswith("system-a")
    assert "REGRESSION  the new version does not answer 3 of" in skipped.lines[1]


def test_a_lost_corpus_fails(folders, tmp_path):
    shutil.copytree(folders[0], tmp_path / "old")
    with duckdb.connect(tmp_path / "old/results.duckdb") as connection:
        connection.execute("INSERT INTO systems BY NAME SELECT * REPLACE ('other' AS corpus) FROM systems")
    verdict = check(folders[0], str(tmp_path / "old"), 0)
    assert verdict.regressions == 1
    assert verdict.lines[0].startswith("REGRESSION  corpus other is lost")


def test_a_version_against_itself_passes(folders):
    result = commands.lingblame("check", folders[1], "--against", folders[1])
    assert (result.returncode, result.stdout.splitlines()[-1]) == (0, "No regression.")


@pytest.mark.parametrize("max_drop", [-1, float("nan")])
def test_an_allowance_below_zero_is_refused(folders, max_drop):
    with pytest.raises(LingblameError, match="--max-drop must be 0 or more"):
        check(folders[0], str(folders[1]), max_drop)


def test_the_old_version_may_be_a_git_revision(folders, tmp_path):
    new, old = folders
    run("git", "init", "--quiet", cwd=tmp_path)
    for key, value in {"user.name": "Tester", "user.email": "tester@example.org"}.items():
        run("git", "config", key, value, cwd=tmp_path)
    shutil.copytree(old, tmp_path / "data")
    commit(tmp_path)
    shutil.copytree(new, tmp_path / "other")
    shutil.copy(new / "results.duckdb", tmp_path / "data")
    assert check(tmp_path / "data", "HEAD", 0).regressions == 3
    with pytest.raises(LingblameError, match="HEAD: has no other/results"):
        check(tmp_path / "other", "HEAD", 0)
    with pytest.raises(LingblameError, match="v9: no such database, folder or git revision"):
        check(tmp_path / "data", "v9", 0)
