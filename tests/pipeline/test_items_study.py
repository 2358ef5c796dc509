"""A study of logs needs no gold, and each corpus keeps the scale that its data call for."""

import pytest

from lingblame import open_results
from support.commands import run_relayed
from support.item_logs import planted
from support.workspace import make_workspace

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
