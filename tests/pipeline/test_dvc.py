"""`dvc repro` on small corpora. Each test gets its own copy of a finished workspace.

DVC is always real. With `run`, each stage is a process of its own too.
"""

import json
import os
import shutil
import sys

import duckdb
import pytest

from lingblame import open_results
from support.commands import lingblame, run_relayed
from support.workspace import ROOT, all_tables, commit, edit, make_workspace, repro, run

SUPPLIED = """\
  supplied:
    language: qaa
    gold: examples/udp/gold.conllu
    systems:
      a: examples/udp/system-a.conllu
"""
PARAMS = f"""\
corpora:
{SUPPLIED}\
  trained:
    language: qaa
    train: examples/treebank.conllu
    gold: examples/udp/gold.conllu
    max_train_sentences: 8
    encodings: [prep]
    systems:
      a: examples/udp/system-a.conllu
      b: b.conllu
parsers:
  transition: {{epochs: 1, beam: 2}}
classifier:
  trees: 20
diagnosis: {{permutations: 1, resamples: 200}}
"""


@pytest.fixture(scope="module")
def finished(tmp_path_factory):
    folder = make_workspace(tmp_path_factory.mktemp("a study é"), PARAMS)
    shutil.copy(folder / "examples/udp/system-a.conllu", folder / "b.conllu")
    printed = run("dvc", "repro", cwd=folder)
    assert "parse@trained-transition" in printed.stdout
    assert "is empty" not in printed.stdout + printed.stderr
    commit(folder)
    return folder


@pytest.fixture
def workspace(finished, tmp_path):
    return shutil.copytree(finished, tmp_path / "a copy é")


def results(workspace):
    return open_results(workspace / "data/results.duckdb")


def test_the_study_leaves_its_outputs_and_no_machine_path(workspace):
    rates = results(workspace).sql("SELECT corpus, system, parser, encoding FROM error_rates ORDER BY ALL")
    assert rates.fillna("").values.tolist() == [
        ["supplied", "a", "", "orig"],
        ["trained", "a", "", "orig"],
        ["trained", "b", "", "orig"],
        ["trained", "transition", "transition", "orig"],
        ["trained", "transition_prep", "transition", "prep"],
    ]
    assert (workspace / "reports/index.html").is_file()
    assert json.loads((workspace / "reports/metrics.json").read_text())["supplied"]["a"]["las"] == 92.19
    for path in [workspace / "dvc.lock", *workspace.glob("data/plan/**/*.json")]:
        assert str(workspace.parents[1]) not in path.read_text()
        assert sys.prefix not in path.read_text()


def test_an_extra_that_the_study_does_not_use_leaves_no_trace_in_the_database(finished):
    packages = set(results(finished).versions["package"])
    assert {"python", "numba", "duckdb"} <= packages
    assert not packages & {"spacy", "tokenizers", "torch", "ufal.udpipe"}


def test_a_second_run_reruns_only_plan(workspace):
    assert repro(workspace, run) == ["plan"]


def test_dvc_shows_the_plots(workspace):
    run("dvc", "plots", "show", cwd=workspace)
    page = (workspace / "dvc_plots/index.html").read_text()
    assert all(text in page for text in ("udp U:Case", "F1 against error rate", "udp qaa"))


def test_an_earlier_dvc_yaml_is_refused_before_any_output_is_deleted(workspace):
    def outputs():
        files = [*workspace.glob("data/**/*"), *workspace.glob("reports/**/*")]
        return {path for path in files if not path.is_relative_to(workspace / "data/plan")}

    before = outputs()
    shutil.copy(ROOT / "tests/fixtures/format-1/dvc-with-summarise.yaml.txt", workspace / "dvc.yaml")
    assert (
        "run `lingblame init . --upgrade`" in run_relayed("dvc", "repro", cwd=workspace, check=False).stderr
    )
    assert outputs() == before
    lingblame("init", workspace, "--upgrade")
    assert repro(workspace) == ["plan"]


@pytest.mark.slow
def test_the_first_releases_workspace_upgraded_with_two_workers_gives_the_same_tables(workspace, tmp_path):
    as_windows_saves_it = "\ufeff" + PARAMS.replace("\n", "\r\n")
    other = make_workspace(tmp_path / "other", as_windows_saves_it)
    shutil.copy(ROOT / "tests/fixtures/format-1/dvc.yaml.txt", other / "dvc.yaml")
    shutil.copy(workspace / "b.conllu", other)
    lingblame("init", other, "--upgrade")
    run("dvc", "repro", cwd=other, env=os.environ | {"LINGBLAME_WORKERS": "2"})
    assert (other / "reports/metrics.json").read_text() == (workspace / "reports/metrics.json").read_text()
    assert all_tables(other / "data/results.duckdb") == all_tables(workspace / "data/results.duckdb")
    for path in workspace.glob("data/tables/**/*.parquet"):
        assert (other / path.relative_to(workspace)).read_bytes() == path.read_bytes()


@pytest.mark.slow
def test_changing_the_forest_retrains_no_parser(workspace):
    edit(workspace / "params.yaml", "trees: 20", "trees: 30")
    stages = {stage.partition("@")[0] for stage in repro(workspace)}
    assert stages == {"plan", "classify", "database", "report"}


def test_an_edited_output_reruns_its_group_alone_and_shows_in_metrics_diff_while_a_notebook_reads(workspace):
    query = "SELECT errors FROM error_rates WHERE system = 'b'"
    with duckdb.connect(workspace / "data/results.duckdb", read_only=True) as notebook:
        (workspace / "b.conllu").write_bytes((workspace / "examples/udp/gold.conllu").read_bytes())
        own = {f"{stage}@trained" for stage in ("pull", "tabulate", "classify", "diagnose")}
        assert set(repro(workspace, run)) == own | {"plan", "database", "report"}
        assert notebook.sql(query).fetchall() == [(86,)]
        assert results(workspace).sql(query)["errors"].tolist() == [0]
    rows = [line.split() for line in run("dvc", "metrics", "diff", cwd=workspace).stdout.splitlines()]
    assert ["reports/metrics.json", "trained.b.las", "92.19", "100.0", "7.81"] in rows
    assert not any("supplied" in " ".join(row) for row in rows)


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
    failure = run_relayed("dvc", "repro", cwd=workspace, check=False)
    assert failure.returncode
    assert failure.stderr.count("lingblame: error: ") == 1
    assert message in failure.stderr.partition("lingblame: error: ")[2]
    assert "Traceback" not in failure.stderr
    assert (workspace / "data/results.duckdb").read_bytes() == database
    assert not list(workspace.glob("data/**/.draft-*"))
    if file == "b.conllu":
        assert not (workspace / "data/tables/tabulate/trained").exists()


@pytest.mark.slow
def test_a_removed_corpus_leaves_the_database_and_a_new_system_retrains_no_parser(workspace):
    edit(workspace / "params.yaml", SUPPLIED, "")
    edit(workspace / "params.yaml", "parsers:", "      c: b.conllu\nparsers:")
    assert not [stage for stage in repro(workspace) if stage.startswith(("convert", "parse"))]
    tables = all_tables(workspace / "data/results.duckdb")
    assert [name for name, rows in tables.items() if ",supplied," in rows or "corpora.supplied" in rows] == []
    assert ",trained,c," in tables["internal.outcomes"]
