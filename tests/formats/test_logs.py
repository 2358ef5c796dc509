"""Logs of lm-evaluation-harness and Inspect give the figures that their runs report."""

import json

import pandas as pd
import pytest

from lingblame.formats.given import file_input
from lingblame.formats.item_files import read_items
from lingblame.formats.item_rows import Wanted
from lingblame.support.errors import LingblameError
from support.commands import lingblame, refusal
from support.item_logs import chosen, generated, harness_log, inspect_log, sample
from support.mirror import mirror_path
from support.texts import judge_all, notes, survivors

SUMS = [generated(number, f"How many make {number} apples?", "77"[: number % 3]) for number in range(9)]


def judged(rows, **options):
    gold, evaluations = judge_all("items", harness_log(rows), {}, **options)
    return gold, evaluations["system"]


def score(log, **options):
    given = (part for key, value in options.items() if value for part in ("--option", f"{key}={value}"))
    return lingblame("score", log, "--task", "items", "--json", *given, check=False)


def test_each_published_figure_of_the_real_logs():
    expected = pd.read_csv(mirror_path("lm/expected.tsv"), sep="\t")
    logs = expected[expected["file"].str.match("lm-eval|inspect")]
    assert len(logs) == 22
    for row in logs.itertuples():
        metric, _, name = row.figure.partition(",")
        result = score(mirror_path(f"lm/{row.file}.xz"), metric=metric, filter=name)
        if not row.n:
            assert ("is unscored" if metric == "bypass" else "has no filter") in result.stderr
            continue
        found = json.loads(result.stdout)
        mean = found["mean"] if metric == "bleu_max" else found["accuracy"] / 100
        assert (found["tokens"], round(mean, 6)) == (row.n, row.published)
        assert ("is cut off" in result.stderr) == ("gsm8k-cut" in row.file)
        assert ("every item is wrong" in result.stderr) == (row.published == 0)


def test_the_text_is_the_question_without_the_examples_before_it():
    assert judged(SUMS)[0].form[4] == "How many make 4 apples?"


def test_failed_extraction_is_counted_apart():
    rows = [*SUMS, generated(9, "How many are none?", "[invalid]")]
    items = judged(rows)[1].items
    assert items.kind[[0, 1, 2, 9]].tolist() == ["no answer extracted", "", "wrong answer", items.kind[0]]
    assert (items.forced_by == "failed_extraction").sum() == 4


def test_an_old_log_repeats_its_items_for_each_filter_of_the_results(tmp_path):
    log = tmp_path / "samples_sums_2025-03-06T00-25-15.450624.jsonl"
    log.write_text(harness_log([*SUMS, *({**row, "exact_match": 1.0} for row in SUMS)])[1])
    assert "has the filters 1 and 2; choose with the option filter" in score(log).stderr
    assert json.loads(score(log, filter=2).stdout)["accuracy"] == 100
    results = {
        "configs": {"sums": {"filter_list": [{"name": "strict"}, {"name": "loose"}]}},
        "results": {"sums": {"exact_match,strict": 1 / 3, "exact_match,loose": 0.5}},
    }
    (tmp_path / "results_2025-03-06T00-25-15.450624.json").write_text(json.dumps(results))
    assert json.loads(score(log, filter="strict").stdout)["accuracy"] == pytest.approx(100 / 3)
    assert "the run reports" not in score(log, filter="strict").stderr
    assert "the mean of its items is 1, but the run reports 0.5" in score(log, filter="loose").stderr


def test_joined_logs_of_two_tasks_keep_all_their_items():
    others = [generated(number, f"Which of {number} pears is ripe?", "7") for number in range(3)]
    gold, evaluation = judged(SUMS + others)
    assert (len(gold), evaluation.items.wrong.sum()) == (12, 6)
    with pytest.raises(LingblameError, match="line 10 repeats the item of line 1"):
        judged([{**row, "filter": "none"} for row in SUMS * 2])


def test_likelihoods_are_strings_and_acc_norm_divides_them_by_characters():
    rows = [chosen(0, "Which is it?", ["no", "a long one"], [-9.0, -10.0], 1)]
    rows += [chosen(1, "And which now?", ["short", "longer", "the longest"], [-20.0, -3.0, -30.0], 1)]
    with pytest.raises(LingblameError, match="has the metrics acc and acc_norm; choose"):
        judged(rows)
    (gold, plain), (_, normed) = judged(rows, metric="acc"), judged(rows, metric="acc_norm")
    assert (plain.predicted["label"].tolist(), normed.predicted["label"].tolist()) == (["A", "B"], ["B", "B"])
    assert gold.shared["answer_length"].values.tolist() == ["longest", "neither"]
    assert plain.columns["choices"].values[0] == "A. no\nB. a long one"


def test_the_log_likelihood_called_perplexity_is_no_outcome():
    rows = [{**row, "perplexity": -3.0 - row["doc_id"], "bleu": ["a", "b"]} for row in SUMS]
    assert judged(rows)[1].items.wrong.sum() == 6
    with pytest.raises(LingblameError, match="is unscored, since no metric is a number per item"):
        judged([{**row, "exact_match": None} for row in rows])


def test_a_log_that_ends_inside_a_line_says_so():
    name, text = harness_log(SUMS)
    gold, evaluations = judge_all("items", (name, text[:-40]), {})
    assert len(gold) == 8
    assert "is cut off in line 9" in notes(evaluations["system"])


def test_the_order_of_keys_means_nothing_and_an_infinite_outcome_is_refused():
    rows = [chosen(0, "Which is it?", ["no", "yes"], [-9.0, -1.0], 1), *SUMS[1:2]]
    for row in rows:
        turned = json.loads(json.dumps(row), object_pairs_hook=lambda pairs: dict(reversed(pairs)))
        assert judged([turned])[1].predicted["label"] == judged([row])[1].predicted["label"]
    with pytest.raises(LingblameError, match="line 1: its exact_match is infinite"):
        judged([{**SUMS[0], "exact_match": float("inf")}])


def test_damaged_logs_are_read_or_refused():
    rows = [chosen(number, f"Which is {number}?", ["no", "yes"], [-1.0, -2.0], 1) for number in range(3)]
    for name, text in (harness_log(SUMS[:3]), harness_log(rows)):
        assert survivors(lambda text, name=name: judge_all("items", (name, text), {}), text, rounds=60)


def test_inspects_grades_are_no_letters_and_epochs_are_averaged(tmp_path):
    samples = [sample(10, "I", "C"), sample(2, "C", "C"), sample(3, "I", ""), sample(4, None)]
    result = score(inspect_log(tmp_path / "a.eval", samples, ids=[2, 3, 4, 10]))
    assert json.loads(result.stdout).items() >= {"tokens": 3, "errors": 2, "unextracted": 1}.items()
    assert "has an outcome for 3 of 4 items" in result.stderr
    twice = [sample(1, "C"), sample(1, "I", epoch=2), sample(2, "C"), sample(2, "C", epoch=2)]
    assert json.loads(score(inspect_log(tmp_path / "b.eval", twice, ids=[1, 2])).stdout)["mean"] == 0.75


@pytest.mark.parametrize(
    ("reducer", "values"),
    {
        "mean": [0, 1 / 3, 2 / 3],
        "max": [0, 1, 1],
        "median": [0, 0, 1],
        "mode": [0, 0, 1],
        "at_least_2": [0, 0, 1],
        "pass_at_2": [0, 2 / 3, 1],
    }.items(),
)
def test_inspects_epochs_are_reduced_as_the_run_declares(tmp_path, reducer, values):
    samples = [
        sample(item, grade, "AC"[grade == "C"], epoch)
        for item, grades in enumerate(["III", "ICI", "ICC"])
        for epoch, grade in enumerate(grades, 1)
    ]
    log = inspect_log(tmp_path / "a.eval", samples, ids=range(3), reducer=reducer)
    (items,) = read_items(file_input(log, "system"), Wanted())
    assert items.rows["value"].tolist() == pytest.approx(values)
    assert items.rows["answer"].tolist() == ["AC"[each > 0.5] for each in values]
    with pytest.raises(LingblameError, match="reduces its epochs by mine"):
        read_items(file_input(inspect_log(log, samples, ids=range(3), reducer="mine"), "system"), Wanted())


def test_an_inspect_log_that_is_cut_off_or_unscored_says_so(tmp_path):
    log = inspect_log(tmp_path / "a.eval", [sample(1, "C")], ids=[1, 2], has_ended=False)
    assert "is cut off: it has 1 of the run's 2 items" in score(log).stderr
    log.write_bytes(log.read_bytes()[:-30])
    assert "is cut off or damaged" in score(log).stderr
    assert "is unscored" in score(inspect_log(log, [sample(1, None)], ids=[1])).stderr


def test_a_log_without_the_task_is_told_which_to_use(tmp_path):
    (harness := tmp_path / "samples.jsonl").write_text(harness_log(SUMS)[1])
    for log in (harness, inspect_log(tmp_path / "a.eval", [sample(1, "C")], ids=[1])):
        for command in (["score"], ["analyze", "--system"], ["analyze", "--gold"], ["score", log]):
            assert "is an evaluation log; use --task items" in refusal(*command, log)
