"""A study of logs needs no gold, and each corpus keeps the scale that its data call for."""

import json

import pytest

from lingblame import open_results
from support.commands import run_relayed
from support.item_logs import generated, harness_log, planted
from support.workspace import make_workspace, run_in_process

PARAMS = """\
corpora:
  all:
    members:
      logs:
        task: items
        language: qaa
        systems: {a: examples/items/system-a.jsonl, b: examples/items/system-b.jsonl}
      rated: {task: items, language: qaa, systems: {a: rated.csv}, metric: rating, best: 100}
      timed: {task: items, language: qaa, systems: {a: timed.csv}, metric: seconds, better: lower}
diagnosis: {permutations: 1, resamples: 200}
"""


@pytest.mark.slow
def test_a_study_of_logs_and_numbers(tmp_path):
    workspace, (table, _) = make_workspace(tmp_path, PARAMS), planted(200, 0, is_binary=False)
    table.assign(rating=100 - table["loss"]).drop(columns="loss").to_csv(workspace / "rated.csv", index=False)
    table.rename(columns={"loss": "seconds"}).to_csv(workspace / "timed.csv", index=False)
    run_relayed("dvc", "repro", cwd=workspace)
    results = open_results(workspace / "data/results.duckdb")
    totals = results.sql("SELECT corpus, sum(points) AS points FROM budget GROUP BY corpus").set_index(
        "corpus"
    )
    assert totals.points[["rated", "timed"]].tolist() == pytest.approx([table["loss"].mean()] * 2)
    top = results.sql(
        "SELECT arg_max(cause, low) FROM budget WHERE corpus = 'logs' GROUP BY system ORDER BY system"
    )
    assert top.iloc[:, 0].tolist() == ["answer_position", "length"]
    assert results.sql("FROM study_ranking WHERE metric = 'mean'").empty


def test_a_study_reads_the_results_beside_a_log(tmp_path, monkeypatch):
    log, time = "samples_sums_2025-01-02T03-04-05.6.jsonl", "2025-01-02T03-04-05.6"
    corpus = {"task": "items", "language": "qaa", "systems": {"a": log}, "filter": "loose"}
    workspace = make_workspace(tmp_path, json.dumps({"corpora": {"sums": corpus}}))
    rows = [generated(n, f"How many make {n} apples?", answer) for answer in "87" for n in range(9)]
    (workspace / log).write_text(harness_log(rows)[1])
    monkeypatch.chdir(workspace)
    plans = []
    for due in (9, 12):
        filters = {"filter_list": [{"name": "strict"}, {"name": "loose"}]}
        results = {"configs": {"sums": filters}, "n-samples": {"sums": {"effective": due}}}
        (workspace / f"results_{time}.json").write_text(json.dumps(results))
        run_in_process(workspace)
        plans.append((workspace / "data/plan/pull/sums.json").read_text())
    found = open_results(workspace / "data/results.duckdb")
    assert found.sql("FROM scores")["value"].tolist() == [100]
    assert "it has 9 of the run's 12 items" in " ".join(found.sql("FROM notes")["note"])
    assert plans[0] != plans[1]
