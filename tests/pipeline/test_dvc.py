"""The real `dvc repro` on small corpora. The tests of this file share a workspace and build on each other."""

import json
import os
import sys

import duckdb
import pytest

from lingblame import open_results
from support.workspace import all_tables, commit, edit, make_workspace, repro, run

GIVEN = """\
  given:
    language: qaa
    gold: examples/udp/gold.conllu
    systems:
      a: examples/udp/system-a.conllu
"""
PARAMS = f"""\
corpora:
{GIVEN}\
  trained:
    language: qaa
    train: examples/treebank.conllu
    gold: examples/udp/gold.conllu
    max_train_sentences: 8
    encodings: [prep]
    systems:
      a: examples/udp/system-a.conllu
parsers:
  transition: {{epochs: 1, beam: 2}}
classifier:
  trees: 20
"""


@pytest.fixture(scope="module")
def workspace(tmp_path_factory):
    folder = make_workspace(tmp_path_factory.mktemp("a study é"), PARAMS)
    assert "parse@trained-transition" in repro(folder)
    commit(folder)
    return folder


def results(workspace):
    return open_results(workspace / "data/results.duckdb")


def test_the_study_leaves_its_outputs_and_no_machine_path(workspace):
    rates = results(workspace).sql("SELECT corpus, system, parser, encoding FROM error_rates ORDER BY ALL")
    assert rates.fillna("").values.tolist() == [
        ["given", "a", "", "orig"],
        ["trained", "a", "", "orig"],
        ["trained", "transition", "transition", "orig"],
        ["trained", "transition_prep", "transition", "prep"],
    ]
    assert (workspace / "reports/index.html").is_file()
    assert json.loads((workspace / "reports/metrics.json").read_text())["given"]["a"]["las"] == 92.19
    for path in [workspace / "dvc.lock", *workspace.glob("data/plan/**/*.json")]:
        assert str(workspace.parent) not in path.read_text()
        assert sys.prefix not in path.read_text()


def test_a_second_run_reruns_only_plan(workspace):
    assert repro(workspace) == ["plan"]


def test_dvc_shows_the_plots(workspace):
    run("dvc", "plots", "show", cwd=workspace)
    page = (workspace / "dvc_plots/index.html").read_text()
    assert all(text in page for text in ("udp U:Case", "F1 against error rate", "udp qaa"))


def test_a_run_from_scratch_with_two_workers_gives_the_same_tables(workspace, tmp_path):
    as_windows_saves_it = "\ufeff" + PARAMS.replace("\n", "\r\n")
    other = make_workspace(tmp_path, as_windows_saves_it)
    repro(other, os.environ | {"LINGBLAME_WORKERS": "2"})
    assert (other / "reports/metrics.json").read_text() == (workspace / "reports/metrics.json").read_text()
    assert all_tables(other / "data/results.duckdb") == all_tables(workspace / "data/results.duckdb")
    for path in workspace.glob("data/tables/**/*.parquet"):
        assert (other / path.relative_to(workspace)).read_bytes() == path.read_bytes()


def test_changing_the_forest_retrains_no_parser(workspace):
    edit(workspace / "params.yaml", "trees: 20", "trees: 30")
    stages = {stage.partition("@")[0] for stage in repro(workspace)}
    assert stages == {"plan", "classify", "diagnose", "database", "report"}


def test_a_new_system_reruns_only_its_group_and_no_parser(workspace):
    (workspace / "b.conllu").write_bytes((workspace / "examples/udp/system-a.conllu").read_bytes())
    edit(workspace / "params.yaml", "parsers:", "      b: b.conllu\nparsers:")
    assert set(repro(workspace)) == {
        *(
            "plan",
            "pull@trained",
            "tabulate@trained",
            "classify@trained",
            "diagnose@trained",
            "database",
            "report",
        )
    }
    commit(workspace)


def test_an_edited_file_shows_in_metrics_diff_while_a_notebook_reads_the_database(workspace):
    query = "SELECT errors FROM error_rates WHERE system = 'b'"
    with duckdb.connect(workspace / "data/results.duckdb", read_only=True) as notebook:
        (workspace / "b.conllu").write_bytes((workspace / "examples/udp/gold.conllu").read_bytes())
        assert "tabulate@trained" in repro(workspace)
        assert notebook.sql(query).fetchall() == [(86,)]
        assert results(workspace).sql(query)["errors"].tolist() == [0]
    rows = [line.split() for line in run("dvc", "metrics", "diff", cwd=workspace).stdout.splitlines()]
    assert ["reports/metrics.json", "trained.b.las", "92.19", "100.0", "7.81"] in rows
    assert not any("given" in " ".join(row) for row in rows)


@pytest.mark.parametrize(
    ("file", "old", "new", "message"),
    [
        ("params.yaml", "trees", "tress", "params.yaml, line 19: classifier.tress: unknown key"),
        ("params.yaml", "b.conllu", "c.conllu", "c.conllu: no such file"),
        ("params.yaml", "b.conllu", f"{{path: b.conllu, sha256: {'a' * 64}}}", "b.conllu: wrong checksum"),
        ("b.conllu", "1\tmel\t", "1 mel\t", "b.conllu, line 3: columns are separated by spaces"),
    ],
)
def test_a_fault_stops_with_one_message_and_spares_the_database(workspace, file, old, new, message):
    database = (workspace / "data/results.duckdb").read_bytes()
    edit(workspace / file, old, new)
    failure = run("dvc", "repro", cwd=workspace, check=False)
    edit(workspace / file, new, old)
    assert failure.returncode
    assert failure.stderr.count("lingblame: error: ") == 1
    assert f"lingblame: error: {message}" in failure.stderr
    assert "Traceback" not in failure.stderr
    assert (workspace / "data/results.duckdb").read_bytes() == database
    assert not list(workspace.glob("data/**/.draft-*"))
    if file == "b.conllu":
        assert not (workspace / "data/tables/tabulate/trained").exists()


def test_a_removed_corpus_leaves_the_database(workspace):
    edit(workspace / "params.yaml", GIVEN, "")
    repro(workspace)
    tables = all_tables(workspace / "data/results.duckdb")
    assert [name for name, rows in tables.items() if ",given," in rows or "corpora.given" in rows] == []
    assert ",trained," in tables["labels"]
