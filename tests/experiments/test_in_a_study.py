"""A study's live systems get experiments, which the file of DVC's metrics holds."""

import json

import pytest

from lingblame.report.metrics import write_metrics
from support.planted_boxes import training_text, treebank
from support.workspace import make_workspace, run_in_process

CORPUS = """{language: qaa, task: upos, gold: gold.conllu, train: train.conllu,
    systems: {mine: "command:sh tag.sh {input} {output}"}"""
PARAMS = f"""\
corpora:
  live: {CORPUS}}}
  plain: {CORPUS}, experiments: false}}
classifier: {{trees: 2}}
diagnosis: {{permutations: 1, resamples: 200}}
"""
TAGGER = r"""awk -F '\t' -v 'OFS=\t' 'NR == FNR { seen[$2] = $4; next }
NF == 10 { $4 = $2 in seen ? seen[$2] : "X" } { print }' train.conllu "$1" > "$2"
"""


@pytest.mark.slow
def test_a_model_that_looks_words_up_gains_from_seen_forms(tmp_path, monkeypatch):
    monkeypatch.chdir(make_workspace(tmp_path, PARAMS))
    for name, text in {"gold": treebank(100, 1), "train": training_text("udp")}.items():
        (tmp_path / f"{name}.conllu").write_text(text)
    (tmp_path / "tag.sh").write_text(TAGGER)
    write_metrics(results := run_in_process(tmp_path), tmp_path / "metrics.json")
    metrics = json.loads((tmp_path / "metrics.json").read_text())
    (row,) = results.sql("FROM experiments WHERE name = 'seen_forms'").itertuples()
    gain = 100 * row.words / len(results.sql("FROM words WHERE corpus = 'live'"))
    assert metrics["live"]["mine"]["experiments"]["seen_forms"] == pytest.approx(gain, abs=0.005)
    assert "experiments" not in metrics["plain"]["mine"]
