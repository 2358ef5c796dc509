"""The folder of results, after runs that are interrupted, killed or out of room."""

import shutil
import subprocess
import sys
from itertools import count

import pytest

from lingblame.support.files import atomic_write
from lingblame.support.publishing import publishing

NAMES = ["results.duckdb", "index.html", "site/"]
FILES = ["index.html", "results.duckdb", "site/page.js"]


def publish(folder, run):
    with publishing(folder, NAMES) as draft:
        (draft / "site").mkdir()
        for name in FILES:
            (draft / name).write_text(run)


def published(folder):
    return {name: (folder / name).read_text() for name in FILES if (folder / name).exists()}


@pytest.mark.parametrize("moves", range(len(FILES)))
def test_an_interrupt_never_mixes_two_runs_and_the_next_run_recovers(tmp_path, monkeypatch, moves):
    publish(tmp_path, "old")
    move, calls = shutil.move, count()

    def interrupted(*paths):
        if next(calls) == moves:
            raise KeyboardInterrupt
        move(*paths)

    monkeypatch.setattr(shutil, "move", interrupted)
    with pytest.raises(KeyboardInterrupt):
        publish(tmp_path, "new")
    assert set(published(tmp_path).values()) == {published(tmp_path)["results.duckdb"]}
    publish(tmp_path, "next")
    assert published(tmp_path) == dict.fromkeys(FILES, "next")


def test_the_next_run_removes_a_killed_runs_draft_and_nothing_of_the_users(tmp_path):
    (tmp_path / ".draft-chapter1").mkdir()
    killed = (
        "import os, pathlib, sys\nfrom lingblame.support.publishing import publishing\n"
        "with publishing(pathlib.Path(sys.argv[1]), []) as draft: (draft / 'half').touch(); os._exit(0)"
    )
    subprocess.run([sys.executable, "-c", killed, tmp_path], check=True)
    assert list(tmp_path.rglob("half"))
    publish(tmp_path, "next")
    assert not list(tmp_path.rglob("half"))
    assert [path.name for path in tmp_path.glob(".draft-*")] == [".draft-chapter1"]


@pytest.mark.parametrize("is_nested", [False, True])
def test_a_write_that_finds_no_room_names_its_file_and_keeps_the_old_results(tmp_path, is_nested):
    resource = pytest.importorskip("resource")
    publish(tmp_path, "old")

    def write_too_much(path):
        limits = resource.getrlimit(resource.RLIMIT_FSIZE)
        resource.setrlimit(resource.RLIMIT_FSIZE, (1000, limits[1]))
        try:
            path.write_bytes(bytes(2000))
        finally:
            resource.setrlimit(resource.RLIMIT_FSIZE, limits)

    def run():
        with publishing(tmp_path, NAMES) as draft:
            if not is_nested:
                write_too_much(draft / "index.html")
            with atomic_write(draft / "index.html") as path:
                write_too_much(path)

    with pytest.raises(OSError, match="File too large") as caught:
        run()
    assert caught.value.filename == str(tmp_path / "index.html")
    assert published(tmp_path) == dict.fromkeys(FILES, "old")
