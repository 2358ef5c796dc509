"""Inputs that could be read in two ways get the right score, or a refusal whose advice leads to it."""

import pandas as pd
import pytest

from lingblame.support.errors import LingblameError
from lingblame.tasks.registry import task_named
from support.texts import judge, judge_all, notes, scores

WORDS = pd.DataFrame({"sentence": [1, 1, 2, 2], "form": ["Ida", "naps", "Bern", "wakes"]})
TAGS = ["B-PER", "O", "B-LOC", "O"]


def headline(task, gold, output, **options):
    return scores(task, gold, output, **options)[task_named(task).headline]


def by_system(task, table):
    kind = task_named(task)
    return {name: kind.summary(each)[kind.headline] for name, each in judge_all(task, table, {})[1].items()}


@pytest.mark.parametrize(
    ("task", "rows", "column", "gold", "stale", "score"),
    [
        ("asr", pd.DataFrame(), "text", ["a b", "c d"], ["a b", "c e"], 0),
        ("translation", pd.DataFrame(), "text", ["a b", "c d"], ["a b", "c e"], 100),
        ("ner", WORDS, "tag", TAGS, [*TAGS[:3], "B-ORG"], 100),
        ("upos", WORDS, "upos", ["PROPN", "VERB"] * 2, ["NOUN", "VERB"] * 2, 100),
        ("lemma", WORDS, "lemma", list("abcd"), list("abcx"), 100),
    ],
)
def test_a_changed_copy_of_gold_is_not_taken_for_the_output(task, rows, column, gold, stale, score):
    gold, output = rows.assign(**{column: gold}), rows.assign(**{column: stale}, big=gold)
    for options in ({}, {"tag_column": column} if len(rows) else {}):
        with pytest.raises(LingblameError, match=r"\(big\).*output_column"):
            judge(task, gold, output, **options)
    assert headline(task, gold, output, output_column="big") == score


def test_a_second_tree_is_refused():
    gold = WORDS.assign(head=[2, 0] * 2, deprel=["nsubj", "root"] * 2)
    own = {"head": gold["head"], "relation": ["obj", "root"] * 2}
    with pytest.raises(LingblameError, match="pred_head and pred_relation"):
        judge("udp", gold, gold.assign(**{f"my_{name}": cells for name, cells in own.items()}))
    assert headline("udp", gold, gold.assign(**{f"pred_{name}": cells for name, cells in own.items()})) == 50
    line = "1\tGo\t_\t_\t_\t_\t0\troot\t{}\n\n".format
    assert headline("udp", line("_\t_"), line("0\troot")) == 100
    with pytest.raises(LingblameError, match="columns 9 and 10 another"):
        judge("udp", line("_\t_"), line("0\tdep"))


@pytest.mark.parametrize(
    "gold",
    [
        WORDS.assign(tag=TAGS, sentence=["s1", "", "s2", None]),
        WORDS.assign(tag=TAGS, sentence=1, doc_id=list("aabb")),
    ],
)
def test_other_ways_to_mark_sentences(gold):
    assert judge("ner", gold, gold)[0].starts.tolist() == [0, 2, 4]


def test_a_sentence_of_tags_on_each_line():
    gold = WORDS.assign(tag=TAGS, sentence=[1, 1, 1, 2])
    assert headline("ner", gold, "B-PER O B-ORG\nO\n") == 50
    with pytest.raises(LingblameError, match="joins each word to its tag, as in Ida/PROPN"):
        judge("upos", "Ida/PROPN naps/VERB ./.", "Ida PROPN")


@pytest.mark.parametrize(("task", "label"), [("upos", "NOUN"), ("upos", "NN"), ("feats", "Case=Nom")])
def test_a_header_in_another_language_is_no_word(task, label):
    text = "sana\tluokka\n" + f"talo\t{label}\n" * 10
    assert len(judge(task, text, text)[0]) == 10


def test_features_that_ufeats_leaves_out_are_named():
    gold = WORDS.assign(feats=["Case=Nom|num=sg", "Mood=Ind"] * 2)
    result = judge("feats", gold, gold.replace("Case=Nom|num=sg", "Case=Nom|num=pl"))[1]
    assert any(
        "(num), it would be 50.00 and not 100.00" in each.text for each in result.notes if each.undermines
    )
    positional = WORDS.assign(upos="NOUN", feats="Ncmsn")
    with pytest.raises(LingblameError, match="has none of UD's universal features"):
        judge("feats", positional, positional)
    assert "feats" not in scores("upos", positional, positional)


def test_inflections_variants_may_come_in_any_order_and_a_fourth_form_is_refused():
    gold = "dream\tdreamt\tV;PST\ndream\tdreamed\tV;PST\n"
    assert headline("inflection", gold, "\n".join(gold.splitlines()[::-1])) == 100
    assert headline("inflection", gold, gold.replace("dreamt", "dreamed")) == 50
    beside = gold.replace("\n", "\tdrempt\n")
    with pytest.raises(LingblameError, match="and prediction for an output"):
        judge("inflection", gold, beside)
    assert headline("inflection", gold, "lemma\tform\ttags\tprediction\n" + beside) == 0


def test_the_systems_of_a_table_are_never_merged():
    table = WORDS.loc[WORDS.index.repeat(2)].assign(model=["a", "b"] * 4, is_error=[1, 0, *[0] * 6])
    assert by_system("table", table) == {"a": 75, "b": 100}
    with pytest.raises(LingblameError, match="same words for each value of the column engine"):
        by_system("table", table.rename(columns={"model": "engine"}))


@pytest.mark.parametrize(("cells", "is_warning"), [(["1", "", "", "1"], True), (["1", "", "", "0"], False)])
def test_words_that_a_table_leaves_unjudged_are_counted(cells, is_warning):
    (result,) = judge_all("table", WORDS.assign(is_error=cells), {})[1].values()
    assert "empty for 2 of 4 words" in notes(result)
    assert result.notes[-1].undermines == is_warning


def rated(category, severity, **columns):
    return pd.DataFrame(columns, [0, 1]).assign(
        system="A", seg_id=1, target="<v>a</v> b", category=category, severity=severity
    )


@pytest.mark.parametrize(
    ("category", "severity", "penalty"),
    [
        ("Style", "Major", 5),
        ("fluency: punctuation", "Minor", 0.1),
        ("Other/Non translation", "Major", 25),
        ("Other / Source error", "Major", 0),
    ],
)
def test_mqm_averages_raters_and_weighs_any_spelling(category, severity, penalty):
    assert by_system("mqm", rated(category, severity, Annotator=["x", "y"])) == {"A": pytest.approx(penalty)}


def test_mqm_refuses_a_column_that_could_name_raters():
    with pytest.raises(LingblameError, match="the column who varies within a segment"):
        by_system("mqm", rated("Style", "Minor", who=["x", "y"]))
    assert by_system("mqm", rated("Style", "Minor", who="x", comment=["p", "q"])) == {"A": 2}
