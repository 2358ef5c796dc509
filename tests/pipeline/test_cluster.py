"""A real Dask scheduler and two workers on loopback. The workers start in a folder without the study."""

import json
import socket
import subprocess
import threading
import time
from contextlib import contextmanager

import pytest
from distributed import Client

from lingblame import LingblameError, analyze
from lingblame.papers.rehbein2017.schemes.names import parse_encoding
from lingblame.support import workers as running
from lingblame.support.workers import fan_out
from lingblame.systems.spacy import Spacy
from support.workspace import EXAMPLES, all_tables, make_workspace, run_in_process

pytestmark = pytest.mark.slow

PARAMS = """\
corpora:
  toy:
    language: qaa
    train: examples/treebank.conllu
    gold: examples/udp/gold.conllu
    max_train_sentences: 20
    encodings: [prep]
    submissions: examples/udp/system-{system}.conllu
parsers:
  transition: {epochs: 1, beam: 2}
  head-selection: {epochs: 1, hidden: 16, layers: 1}
classifier:
  trees: 20
"""
LOOPBACK = ["--host", "127.0.0.1", "--no-dashboard", "--dashboard-address", "127.0.0.1:0"]


@contextmanager
def background(folder, *command):
    with subprocess.Popen(["dask", *map(str, command)], cwd=folder, stderr=subprocess.DEVNULL) as process:
        try:
            yield process
        finally:
            process.kill()


@pytest.fixture(scope="module")
def dask(tmp_path_factory):
    folder = tmp_path_factory.mktemp("elsewhere")
    file = folder / "scheduler.json"
    worker = ["worker", "--scheduler-file", file, "--no-nanny", "--nthreads", 2, *LOOPBACK, "--name"]
    with (
        background(folder, "scheduler", "--port", 0, "--scheduler-file", file, *LOOPBACK),
        background(folder, *worker, "first") as first,
        background(folder, *worker, "second") as second,
        Client(scheduler_file=str(file), set_as_default=False) as client,
    ):
        client.wait_for_workers(2, timeout=120)
        yield client, json.loads(file.read_text())["address"], {"first": first, "second": second}


@pytest.fixture(scope="module")
def local_tables(tmp_path_factory):
    folder = make_workspace(tmp_path_factory.mktemp("local"), PARAMS)
    with pytest.MonkeyPatch.context() as patch:
        patch.chdir(folder)
        return all_tables(run_in_process(folder).path)


def tables_on(address, folder, monkeypatch):
    monkeypatch.setenv("LINGBLAME_SCHEDULER", address)
    monkeypatch.chdir(make_workspace(folder, PARAMS))
    return all_tables(run_in_process(folder).path)


def test_the_tables_equal_the_local_ones(dask, local_tables, tmp_path, monkeypatch):
    client, address, _ = dask
    assert tables_on(address, tmp_path, monkeypatch) == local_tables
    done = client.run(lambda dask_worker: dask_worker.state.executed_count).values()
    # Four trainings, and the classifiers of six outputs.
    assert sum(done) == 4 + 6
    assert min(done) > 0


def test_a_live_system_runs_on_the_workers_with_the_same_tables(dask, tmp_path, monkeypatch):
    client, address, _ = dask
    language = pytest.importorskip("spacy").blank("xx")
    language.add_pipe("entity_ruler").add_patterns([{"label": "PER", "pattern": [{"IS_TITLE": True}]}])
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(Spacy, "batch_words", 300)
    language.to_disk("model")

    def jobs_and_tables(name):
        monkeypatch.setenv("LINGBLAME_CACHE", str(tmp_path / "cache" / name))
        gold = EXAMPLES / "ner/gold.txt"
        results = analyze(gold, "spacy:model", name, task="ner", experiments=False, report=False)
        done = client.run(lambda dask_worker: dask_worker.state.executed_count).values()
        return sum(done), all_tables(results.path)

    before, local = jobs_and_tables("local")
    monkeypatch.setenv("LINGBLAME_SCHEDULER", address)
    assert jobs_and_tables("cluster") == (before + 4, local)
    monkeypatch.setattr(Spacy, "signature", "of other weights")
    with pytest.raises(LingblameError, match="a Dask worker lacks this machine's model"):
        jobs_and_tables("other")


def test_a_jobs_own_error_reaches_the_user(dask, monkeypatch):
    monkeypatch.setenv("LINGBLAME_SCHEDULER", dask[1])
    with pytest.raises(LingblameError, match="nonsense"):
        list(fan_out(parse_encoding, [("cop",), ("nonsense",)], 2, "", portable=True))


def test_a_worker_with_other_code_is_refused(dask, monkeypatch):
    monkeypatch.setenv("LINGBLAME_SCHEDULER", dask[1])
    monkeypatch.setattr(running, "package_hash", lambda: "another release")
    with pytest.raises(LingblameError, match="other lingblame code"):
        list(fan_out(parse_encoding, [("cop",)], 1, "", portable=True))


def test_the_tables_are_the_same_when_a_busy_worker_is_killed(dask, local_tables, tmp_path, monkeypatch):
    client, address, workers = dask
    finished = threading.Event()

    def kill_the_first_busy_worker():
        names = {key: worker["name"] for key, worker in client.scheduler_info()["workers"].items()}
        while not finished.is_set():
            for key, jobs in client.processing().items():
                if jobs:
                    workers[names[key]].kill()
                    return
            time.sleep(0.01)

    killer = threading.Thread(target=kill_the_first_busy_worker)
    killer.start()
    try:
        assert tables_on(address, tmp_path, monkeypatch) == local_tables
    finally:
        finished.set()
        killer.join()
    assert len(client.nthreads()) == 1


def test_an_address_without_a_scheduler_is_refused(monkeypatch):
    monkeypatch.setattr(running, "_CONNECT_SECONDS", 0.5)
    with socket.socket() as silent:
        silent.bind(("127.0.0.1", 0))
        monkeypatch.setenv("LINGBLAME_SCHEDULER", f"tcp://127.0.0.1:{silent.getsockname()[1]}")
        with pytest.raises(LingblameError, match="no Dask scheduler at"):
            list(fan_out(parse_encoding, [("cop",)], 1, "", portable=True))
