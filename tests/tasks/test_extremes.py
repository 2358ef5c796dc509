"""Too few sentences, errors or right words to model: the scores stand, and a note gives the reason."""

import io

import pytest

from lingblame import analyze
from support.readers import FILES, first_sentences
from support.toy_language import EXAMPLES

GOLD = (EXAMPLES / "udp/gold.conllu").read_text()
WORDS = sum(line[:1].isdigit() for line in GOLD.splitlines())


def with_errors(size):
    """The first words get a relation that gold has only for others."""
    rows = [line.split("\t") for line in GOLD.split("\n")]
    for row in [row for row in rows if len(row) > 1][:size]:
        row[7] = "obj" if row[7] == "nsubj" else "nsubj"
    return io.StringIO("\n".join(map("\t".join, rows)))


def test_no_errors_almost_none_almost_all_and_all():
    sizes = {"none": 0, "few": 2, "most": WORDS - 2, "all": WORDS}
    results = analyze(
        io.StringIO(GOLD), {name: with_errors(size) for name, size in sizes.items()}, classifier=True
    )
    las = results.scores.query("metric == 'las'").set_index("system")["value"].to_dict()
    assert las == pytest.approx({name: 100 - 100 * size / WORDS for name, size in sizes.items()})
    assert results.morphology_gain["delta_f1"].isna().all()
    assert results.morphology_gain["reason"].notna().all()
    assert results.budget.query("kind == 'estimated'").empty
    assert results.findings.query("kind == 'slice'").empty
    explained = results.notes[results.notes["note"].str.contains("estimates no cause")]
    assert set(explained["system"]) >= sizes.keys() - {"none"}


@pytest.mark.parametrize(
    "task", [pytest.param(task, marks=pytest.mark.slow) for task in FILES if task != "udp"]
)
def test_a_few_sentences_of_any_task_give_a_report(task, tmp_path):
    gold, *outputs = map(io.StringIO, first_sentences(task))
    results = analyze(
        gold, dict(zip(["system-a"], outputs, strict=False)), tmp_path / "out", task=task, classifier=True
    )
    assert len(results.words)
    assert results.morphology_gain["reason"].notna().all()
    assert results.budget.query("kind == 'estimated'").empty
    assert (tmp_path / "out/index.html").is_file()
