"""Planted costs that a line of the budget could hide."""

import numpy as np
import pandas as pd
import pytest

import lingblame

SENTENCES, LENGTH = 400, 10
SENTENCE = np.arange(SENTENCES * LENGTH) // LENGTH + 1
WORDS = pd.DataFrame({"sentence": SENTENCE, "form": (np.arange(len(SENTENCE)) % 1999).astype(str)})


def analysed(is_hard, words=WORDS, **more):
    """Hard words are wrong in 30% of the cases, and the others in 10%."""
    is_error = np.random.default_rng(0).random(len(words)) < 0.1 + 0.2 * is_hard
    results = lingblame.analyze(words.assign(is_error=is_error), task="table", **more)
    truth = 100 * is_hard.mean() * (is_error[is_hard].mean() - is_error[~is_hard].mean())
    return results.budget.set_index("cause").points, results.findings.set_index("topic"), truth


def columns(values):
    return pd.DataFrame({"sentence_number": np.arange(SENTENCES) + 1, "cond": np.resize(values, SENTENCES)})


def test_an_ordered_categorical_among_the_columns_sets_the_baseline():
    table = columns(["hard"] * 9 + ["easy"]).astype({"cond": pd.CategoricalDtype(["easy", "hard"], True)})
    lines, _, truth = analysed(SENTENCE % 10 > 0, columns=table)
    assert lines["cond"] == pytest.approx(truth, abs=1)


@pytest.mark.parametrize(("hard", "easy", "typed"), [("hard", "so easy", "'cond=so easy'"), (1, 0, "cond=0")])
def test_a_hard_value_on_most_words_is_a_finding_that_names_the_baseline(hard, easy, typed):
    lines, findings, truth = analysed(SENTENCE % 10 > 0, columns=columns([hard] * 9 + [easy]))
    assert lines["cond"] < 1
    assert findings.cost["cond"] == pytest.approx(truth, abs=1)
    assert findings.text["cond"].endswith(f"--baseline {typed}.")


def test_a_rare_value_that_is_no_easier_is_no_finding():
    _, findings, _ = analysed(SENTENCE % 7 == 0, columns=columns(["common"] * 9 + ["rare"]))
    assert "cond" not in findings.index


@pytest.mark.parametrize("values", [[None, "A", None, "C"], [None, 1.5, None, 2.5], ["A", None]])
def test_to_have_no_value_is_a_value(values):
    lines, findings, truth = analysed(SENTENCE % 2 == 1, columns=columns(np.array(values, dtype=object)))
    assert lines["cond"] == pytest.approx(truth, abs=1.5)
    assert findings.index.dropna().str.startswith("cond").sum() == 1, "no slice restates the line"


def test_morphology_says_what_it_leaves_to_a_part_of_speech():
    place = np.arange(len(WORDS)) % 1999
    is_noun = place % 2 == 0
    is_hard = np.where(is_noun, place % 4 == 0, place % 40 != 1)
    words = WORDS.assign(
        upos=np.where(is_noun, "NOUN", "ADJ"), feats=np.where(is_hard, "Case=Nom", "Case=Acc")
    )
    lines, findings, truth = analysed(is_hard, words)
    assert lines["morphology"] < truth / 2
    assert findings.cost[["morphology", "U:Case=Nom"]].tolist() == pytest.approx([truth, truth], abs=1.5)
    assert "over 80% of the ADJ words" in findings.text["morphology"]


def test_a_level_that_is_clearly_hard_is_a_finding_though_the_reference_is_uncertain():
    size, errors = np.array([25, 155, 60]), np.array([3, 3, 35])
    is_error = np.concatenate([np.arange(each) < wrong for each, wrong in zip(size, errors, strict=True)])
    items = pd.DataFrame(
        {"form": "item", "cond": np.repeat(["few", "many", "hard"], size), "is_error": is_error}
    )
    items = items.sample(frac=1, random_state=0).assign(sentence=np.arange(len(items)) + 1)
    results = lingblame.analyze(items, task="table", baselines={"cond": "few"})
    assert results.budget.set_index("cause").p_value["cond"] > 0.05
    assert "words with cond hard clearly cost 13." in results.findings.set_index("topic").text["cond"]
