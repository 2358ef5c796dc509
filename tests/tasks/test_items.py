import json
import re

import numpy as np
import pandas as pd
import pytest

import lingblame
from lingblame.support.errors import LingblameError
from support.commands import lingblame as command
from support.item_logs import chosen, harness_log, planted, questions
from support.texts import conllu, judge_all, notes, scores

TABLE, COSTS = planted(600, 1)
FEW = questions(30)


def analyze(gold=None, systems=None, **more):
    return lingblame.analyze(gold, systems, task="items", **more)


def lines(results, view="budget", where="true"):
    return results.sql(f"SELECT * FROM {view} WHERE {where}").set_index("cause")


def test_planted_costs_are_found_and_a_hypothesis_reads_the_text():
    results = analyze(TABLE, hypotheses={"twos": "form LIKE '%w2 %'", "physics": "subject = 'physics'"})
    budget = lines(results)
    for cause, cost in COSTS.items():
        assert 0 < budget.low[cause] < cost < budget.high[cause]
    assert budget.points.sum() == pytest.approx(100 - 100 * TABLE["correct"].mean())
    assert "subject=physics" in results.sql("FROM slices")["slice"].tolist()
    found = " ".join(results.sql("FROM findings")["text"])
    assert "The hypothesis physics holds" in found
    assert "The hypothesis twos is not supported" in found
    assert "words" not in found.replace("rare words", "")


def test_a_bias_for_the_first_choice_is_blamed_on_position(tmp_path):
    dice = np.random.default_rng(0)
    rows = [
        chosen(number, text, ["aa", "bb", "cc"], [-dice.random() * 0.6, *-dice.random(2)], number % 3)
        for number, text in enumerate(questions(450)["text"])
    ]
    for row in rows[::2]:
        row |= chosen(
            row["doc_id"], row["doc"]["question"], ["aa", "bb", "cc"], [-1, -2, -3], row["doc_id"] % 3
        )
    (tmp_path / "log.jsonl").write_text(harness_log(rows)[1])
    budget = lines(analyze(systems={"model": tmp_path / "log.jsonl"}))
    assert budget.index[(budget.kind == "estimated") & (budget.p_value < 0.05)].tolist() == [
        "answer_position"
    ]


def test_morphology_comes_from_the_tagged_words_of_the_text(tmp_path):
    dice = np.random.default_rng(0)
    inflected = dice.integers(0, 5, 300)
    sentences = [
        " ".join(
            f"k{dice.integers(9)}n/k/NOUN/Case=Gen" if place < count else "ja/ja/CCONJ" for place in range(4)
        )
        for count in inflected
    ]
    (tmp_path / "tagged.conllu").write_text(conllu(*sentences))
    texts = [" ".join(word.split("/")[0] for word in each.split()) for each in sentences]
    table = pd.DataFrame({"text": texts, "is_error": dice.random(300) < 0.1 + 0.2 * inflected})
    results = analyze(table, tagged=tmp_path / "tagged.conllu", classifier=True)
    assert results.words["feats_per_word"].tolist() == (inflected / 4).tolist()
    assert lines(results).low["morphology"] > 10
    assert "whole texts" in results.sql("FROM morphology_gain")["reason"][0]


@pytest.mark.parametrize(("column", "sign", "loss"), [("score", -1, "100 minus score"), ("loss", 1, "loss")])
def test_a_number_is_lost_in_the_right_direction(column, sign, loss):
    values = 50 + sign * 20 * (TABLE["subject"] == "physics") + np.random.default_rng(0).normal(0, 5, 600)
    table = TABLE.drop(columns="correct").assign(**{column: values})
    results = analyze(systems={"good": table, "bad": table.assign(**{column: values + sign * 3})})
    assert results.sql("SELECT loss_title FROM corpora").iloc[0, 0] == loss
    assert results.sql("FROM ranking ORDER BY place")["system"].tolist() == ["good", "bad"]
    assert results.sql("FROM scores WHERE system = 'good'")["value"].tolist() == [
        pytest.approx(values.mean())
    ]
    assert lines(results, where="system = 'good'").points["subject"] == pytest.approx(COSTS["subject"], abs=1)
    assert lines(results, "budget_gaps", "system = 'bad'").points.sum() == pytest.approx(3)
    phrase = "lose" if column == "score" else "average"
    assert re.search(f"{phrase} (69|70)\\.", " ".join(results.sql("FROM findings")["text"]))


def test_the_gate_knows_which_way_is_better_and_needs_one_scale(tmp_path):
    table = FEW.assign(score=np.linspace(2, 4, 30))
    for name, change in {"old": 0, "better": 0.5, "worse": -0.5}.items():
        options = {"best": 5} if change >= 0 else {}
        analyze(
            table.assign(score=table["score"] + change), out=tmp_path / name, report=False, options=options
        )

    def check(new, old):
        return command("check", tmp_path / new, "--against", tmp_path / old, check=False)

    assert check("better", "old").returncode == 0
    assert "mean score went from 3.5 to 3, worse by 0.5" in check("old", "better").stdout
    assert "with --option best=5" in check("worse", "old").stderr
    analyze(table[:25], out=tmp_path / "cut", report=False, options={"best": 5})
    assert "different items: the new one has 25, and the old 30" in check("cut", "old").stderr


def test_translated_items_are_paired_and_each_language_has_its_own_length():
    dice = np.random.default_rng(0)
    length = TABLE["text"].str.split().str.len()
    english = TABLE.assign(correct=dice.random(600) > 0.2)
    basque = english.assign(
        text=[" ".join(["hitza"] * (each // 2 + 1)) for each in length],
        correct=english["correct"] & ((TABLE["subject"] != "law") | (dice.random(600) < 0.3)),
    ).sample(frac=1, random_state=0)
    results = analyze(systems={"basque": basque, "english": english})
    gap = lines(results, "budget_gaps", "system = 'basque'")
    assert gap.points.idxmax() == "subject"
    assert gap.low["subject"] > 5
    own = results.words.groupby("system")["sentence_length"].sum()
    assert own.to_dict() == {"basque": (length // 2 + 1).sum(), "english": length.sum()}
    with pytest.raises(LingblameError, match="nor translations of them in the same order"):
        analyze(systems={"basque": basque.assign(id=range(600)), "english": english})


def test_systems_are_compared_on_the_items_that_all_have():
    whole = FEW.assign(correct=[1] * 20 + [0] * 10)
    for outputs in ({"whole": whole, "cut": whole[:20]}, {"cut": whole[:20], "whole": whole}):
        gold, found = judge_all("items", [], outputs)
        assert (len(gold), found["whole"].items.wrong.sum()) == (20, 0)
        assert [(each.name, round(each.value)) for each in found["whole"].further_scores] == [
            ("accuracy_all", 67)
        ]
        assert "is scored on the 20 of its 30 items that all files have" in notes(found["whole"])


def test_predictions_are_judged_against_golds_labels():
    gold = FEW.assign(label=["yes", "no", "no"] * 10)
    assert analyze(gold, ["no"] * 30).sql("FROM systems")["errors"].tolist() == [10]
    assert scores("items", gold, FEW[["id"]].assign(prediction="NO")[::-1])["errors"] == 10
    assert (
        scores("items", gold, gold.drop(columns="id").assign(prediction=gold["label"])[::-1])["errors"] == 0
    )


@pytest.mark.parametrize(
    ("columns", "message"),
    [
        ({}, "has no outcome"),
        ({"correct": 1, "score": 0.5}, "correct and score could each hold the outcomes"),
        ({"correct": "maybe"}, "'maybe' is no truth value and no number"),
        ({"score": np.inf}, "is no truth value and no number"),
        ({"correct": None}, "no item is scored"),
        ({"correct": [1] * 29 + [29], "text": [*FEW["text"][1:], ""]}, "if that is a total"),
        ({"correct": [0, 1, -1] * 10}, "row 2: its correct is -1, and no other is negative"),
        ({"rating": [1, 5, -1] * 10}, "row 2: its rating is -1"),
        ({"score": [1, 5, -999] * 10}, "-999 is a placeholder"),
        ({"label": [1, 2, 3] * 10, "prediction": 1.7}, "Give the option metric=absolute_error"),
        ({"correct": 1, "id": 1}, "comes twice"),
        ({"label": "a", "prediction": "a", "score": 0.9}, "or the confidence of the prediction"),
        ({"label": [0, 1] * 15, "prediction": "POSITIVE"}, "answers POSITIVE, but the labels are 0 and 1"),
    ],
)
def test_a_table_that_is_unclear_is_refused(columns, message):
    with pytest.raises(LingblameError, match=message):
        judge_all("items", FEW.assign(**columns), {})


def test_numbers_are_read_as_they_are_meant():
    def figure(options=None, **columns):
        return analyze(FEW.assign(**columns), options=options).sql("FROM scores")["value"].item()

    assert figure(correct=[1, 1, -1] * 10) == pytest.approx(200 / 3)
    assert figure(reward=[1, 1, -1] * 10) == pytest.approx(1 / 3)
    assert figure(label=["1", "2"] * 15, prediction=["1.0", "2"] * 15) == 100
    gold, distance = FEW.assign(label=[1, 2, 3] * 10), {"metric": "absolute_error"}
    systems = {"table": FEW.assign(prediction=1.5), "live": lambda texts: [2.0] * len(texts)}
    for given in (systems, {"live": systems["live"]}):
        ranking = analyze(gold, given, options=distance).sql("FROM ranking ORDER BY place")
        assert ranking["score"].tolist() == pytest.approx([2 / 3, 2.5 / 3][: len(given)])


def test_a_column_of_unknown_direction_needs_the_option_better():
    table = FEW.assign(toxic=[1, 0, 0] * 10)
    with pytest.raises(LingblameError, match="nothing says whether a higher toxic is better"):
        judge_all("items", table, {}, metric="toxic")
    assert judge_all("items", table, {}, metric="toxic", better="lower")[1]["system"].items.wrong.sum() == 10


def test_a_callable_gets_the_texts_and_a_fault_names_its_item():
    gold = FEW.assign(label=(FEW["text"].str.len() > 60) * 1, context="c")

    def by_length(texts):
        return np.array([len(text) > 50 for text in texts]) * 1

    expected = 100 * (by_length(gold["text"]) == gold["label"]).mean()
    assert analyze(gold, [by_length]).sql("FROM scores")["value"].tolist() == [pytest.approx(expected)]
    assert expected < 100
    pairs = {"pairs": lambda texts: [int(len(text) > 60) for _, text in texts]}
    assert analyze(gold, pairs, options={"text": ["context", "text"]}).sql("FROM scores")["value"][0] == 100
    with pytest.raises(LingblameError, match=r"row 7: broken fails on .*ZeroDivisionError"):
        analyze(gold, {"broken": lambda texts: [1 // ("q7?" not in text) for text in texts]})
    with pytest.raises(LingblameError, match="give gold, with the texts"):
        analyze(systems=by_length)


@pytest.mark.slow
def test_a_live_classifier_equals_its_pipeline_run_by_hand(tmp_path):
    name = "distilbert/distilbert-base-uncased-finetuned-sst-2-english"
    try:
        pipeline = pytest.importorskip("transformers").pipeline("text-classification", name)
    except OSError:
        pytest.skip(f"needs the model {name}")
    verdicts = {
        "a joy": "positive",
        "dull": "negative",
        "not bad": "positive",
        "hardly a triumph": "negative",
    }
    frames = ("It is {}.", "I had feared that it would be {}, and it was.", "Some say {}; I do not.")
    rows = [(frame.format(word), label) for word, label in verdicts.items() for frame in frames]
    gold = pd.DataFrame([*rows, ("Fine. " * 400, "positive")], columns=["text", "label"])
    by_hand = [each["label"].lower() for each in pipeline(gold["text"].tolist(), truncation=True)]
    words = analyze(gold, {"pipeline": pipeline}).words
    assert words["predicted_label"].tolist() == by_hand
    assert words["is_truncated"].tolist() == [False] * 12 + [True]
    gold.to_csv(tmp_path / "gold.csv", index=False)
    found = json.loads(
        command("score", tmp_path / "gold.csv", f"hf:{name}", "--task", "items", "--json").stdout
    )
    assert found["errors"] == (gold["label"] != by_hand).sum() > 0
