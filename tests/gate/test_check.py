"""`lingblame check` on databases, as a user runs it."""

import lzma
import shutil

import pytest
from typer.testing import CliRunner

import lingblame
from lingblame.api.check import check
from lingblame.cli.main import app
from lingblame.support.errors import LingblameError
from support.workspace import EXAMPLES, ROOT, commit, run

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
    result = run("lingblame", "check", new, "--against", old / "results.duckdb", check=False)
    assert result.returncode == 3
    assert "LAS went from 92.19 to 92.82" in result.stdout
    for subject in ("hypothesis datives", "words with Case=Dat"):
        assert f"REGRESSION  {subject} (46 words): from 6.5% to 89.1% wrong" in result.stdout
    assert "kenet gerafodanu na [relulibul] ." in result.stdout
    assert "gold: obl of gerafodanu (word 2); new: dep of gerafodanu (word 2)" in result.stdout
    assert result.stdout.endswith("2 regressions.\n")
    assert "only the old version has the system retired" in result.stderr


def test_a_version_against_itself_passes(folders):
    result = CliRunner().invoke(app, ["check", str(folders[1]), "--against", str(folders[1])])
    assert (result.exit_code, result.stdout.splitlines()[-1]) == (0, "No regression.")


@pytest.mark.parametrize("max_drop", [-1, float("nan")])
def test_an_allowance_below_zero_is_refused(folders, max_drop):
    with pytest.raises(LingblameError, match="--max-drop must be 0 or more"):
        check(folders[0], str(folders[1]), max_drop)


def test_a_database_of_an_earlier_release_gets_advice(folders, tmp_path):
    packed = ROOT / "tests/fixtures/format-1/results.duckdb.xz"
    (tmp_path / "results.duckdb").write_bytes(lzma.decompress(packed.read_bytes()))
    with pytest.raises(LingblameError, match="analyse that output again with this release"):
        check(folders[0], str(tmp_path), 0)


def test_the_old_version_may_be_a_git_revision(folders, tmp_path):
    new, old = folders
    run("git", "init", "--quiet", cwd=tmp_path)
    for key, value in {"user.name": "Tester", "user.email": "tester@example.org"}.items():
        run("git", "config", key, value, cwd=tmp_path)
    shutil.copytree(old, tmp_path / "data")
    commit(tmp_path)
    shutil.copytree(new, tmp_path / "other")
    shutil.copy(new / "results.duckdb", tmp_path / "data")
    assert check(tmp_path / "data", "HEAD", 0).regressions == 2
    with pytest.raises(LingblameError, match="HEAD: has no other/results"):
        check(tmp_path / "other", "HEAD", 0)
    with pytest.raises(LingblameError, match="v9: no such database, folder or git revision"):
        check(tmp_path / "data", "v9", 0)
