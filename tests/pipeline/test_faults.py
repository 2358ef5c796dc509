"""Kills, a full disk and open notebooks: the next `dvc repro` ends as an undisturbed one does."""

import os
import random
import re
import shutil
import signal
import subprocess
import sys
import time

import duckdb
import pytest

from lingblame import LingblameError, open_results
from lingblame.study.stages.registry import STAGES
from support.workspace import ROOT, all_tables, edit, make_workspace, repro, run, start_repro

pytestmark = pytest.mark.slow

PARAMS = """\
corpora:
  toy:
    language: qaa
    train: examples/treebank.conllu
    gold: examples/udp/gold.conllu
    max_train_sentences: 8
    encodings: [prep]
    systems:
      a: examples/udp/system-a.conllu
parsers:
  transition: {epochs: 1, beam: 2}
taggers:
  qaa: {train: examples/treebank.conllu, options: iterations=1}
classifier:
  trees: 20
"""
DATABASE = "data/results.duckdb"
# Other values try other moments.
SEED = int(os.environ.get("LINGBLAME_TEST_SEED", "0"))


@pytest.fixture(scope="module")
def undisturbed(tmp_path_factory):
    """A finished workspace, and the seconds from the start of each stage to the start of the next."""
    folder = make_workspace(tmp_path_factory.mktemp("undisturbed"), PARAMS)
    with start_repro(folder) as process:
        starts = [(stage, time.monotonic()) for stage in stages_as_they_start(process)]
    assert process.returncode == 0
    ends = [moment for _, moment in starts[1:]] + [time.monotonic()]
    return folder, {stage: end - start for (stage, start), end in zip(starts, ends, strict=True)}


def stages_as_they_start(process):
    return (match[1] for line in process.stdout if (match := re.match(r"Running stage '([a-z]+)", line)))


def make_repro(folder):
    """The repository's own recipe, in this environment."""
    venv = sys.prefix
    return run(
        "make", "-f", ROOT / "Makefile", f"VENV={venv}", "-o", f"{venv}/.quickstart", "repro", cwd=folder
    )


def with_an_older_database(folder, finished):
    make_workspace(folder, PARAMS)
    (folder / "data").mkdir()
    shutil.copyfile(finished / DATABASE, folder / DATABASE)
    with duckdb.connect(folder / DATABASE) as connection:
        connection.execute("UPDATE parameters SET value = 'older' WHERE key = 'seed'")
    return all_tables(folder / DATABASE)


def assert_finished_alike(folder, finished):
    assert all_tables(folder / DATABASE) == all_tables(finished / DATABASE)
    for name in ("metrics.json", "index.html"):
        assert (folder / "reports" / name).read_bytes() == (finished / "reports" / name).read_bytes()
    assert not list(folder.glob("data/**/.draft-*"))


def test_killing_each_stage_at_a_random_moment(undisturbed, tmp_path):
    finished, seconds = undisturbed
    assert set(seconds) == set(STAGES)
    older, newer = with_an_older_database(tmp_path, finished), all_tables(finished / DATABASE)
    moments, killed = random.Random(SEED), []
    while True:
        if (tmp_path / "dvc.lock").exists() and not (tmp_path / "dvc.lock").stat().st_size:
            (tmp_path / "dvc.lock").unlink()
        with start_repro(tmp_path) as process:
            stage = next((each for each in stages_as_they_start(process) if each not in killed), None)
            if stage is None:
                break
            time.sleep(moments.uniform(0.1, 1) * seconds[stage])
            os.killpg(process.pid, signal.SIGKILL)
        killed.append(stage)
        assert all_tables(tmp_path / DATABASE) in (older, newer), stage
    assert process.returncode == 0
    assert len(killed) >= 7
    assert_finished_alike(tmp_path, finished)


@pytest.mark.parametrize("kept", [0, 0.5])
def test_make_recovers_from_a_lock_file_that_was_cut_short(undisturbed, tmp_path, kept):
    folder = shutil.copytree(undisturbed[0], tmp_path / "study")
    lock = (folder / "dvc.lock").read_text()
    (folder / "dvc.lock").write_text(lock[: lock.index("md5:", int(len(lock) * kept)) + 2] if kept else "")
    assert run("dvc", "repro", cwd=folder, check=False).returncode
    assert "Running stage 'parse" not in make_repro(folder).stdout
    assert_finished_alike(folder, undisturbed[0])


@pytest.fixture
def small_disk(tmp_path):
    """A file system of its own, and a function that leaves so many kilobytes of it free."""
    folder = tmp_path / "disk"
    folder.mkdir()
    if (
        not shutil.which("mount")
        or run("mount", "-t", "tmpfs", "-o", "size=256m", "tmpfs", folder, check=False).returncode
    ):
        pytest.skip("needs the right to mount a small file system")

    def leave(kilobytes):
        size = shutil.disk_usage(folder).used // 1024 + kilobytes
        run("mount", "-o", f"remount,size={size}k", folder)

    yield folder, leave
    subprocess.run(["umount", "--lazy", folder], check=True)


def test_a_disk_that_fills_at_several_points(undisturbed, small_disk):
    (folder, leave), finished = small_disk, undisturbed[0]
    older, newer = with_an_older_database(folder, finished), all_tables(finished / DATABASE)
    amounts = random.Random(SEED)
    for most in (100, 600, 600, 1_500, 4_000):
        leave(amounts.randint(most // 2, most))
        failure = run("dvc", "repro", cwd=folder, check=False)
        assert re.search("No space left|disk is full|disk I/O error", failure.stderr), failure.stderr
        assert "Traceback" not in failure.stderr
        assert all_tables(folder / DATABASE) in (older, newer)
    leave(200_000)
    make_repro(folder)
    assert_finished_alike(folder, finished)


def test_a_notebook_that_writes_neither_blocks_a_rebuild_nor_gets_into_it(undisturbed, tmp_path):
    folder = shutil.copytree(undisturbed[0], tmp_path / "study")
    with duckdb.connect(folder / DATABASE) as notebook:
        (folder / "reports/index.html").write_text("stale")
        shutil.rmtree(folder / ".dvc/cache")
        assert "report" in repro(folder, run)
        notebook.execute("DELETE FROM scores; CREATE TABLE mine AS SELECT 7")
        with pytest.raises(LingblameError, match="a program has it open for writing"):
            open_results(folder / DATABASE)
        edit(folder / "params.yaml", "trees: 20", "trees: 21")
        assert "database" in repro(folder, run)
        query = "SELECT count(*) > 0 AS kept FROM scores"
        assert "true" in run("lingblame", "sql", query, "--format", "json", cwd=folder).stdout
        assert notebook.sql("FROM mine").fetchall() == [(7,)]
    assert all_tables(folder / DATABASE)["scores"] == all_tables(undisturbed[0] / DATABASE)["scores"]
