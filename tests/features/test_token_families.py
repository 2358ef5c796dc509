"""The families of token features that the error budget stands on, each on a few words worked out by hand."""

import io

import pandas as pd
import pytest

from lingblame import analyze
from support.evaluated import tabulated
from support.readers import first_sentences
from support.samples import conllu_text

SENTENCES = (
    "red/ADJ/2/amod/Case=Acc cars/NOUN/4/obj/Case=Acc we/PRON/4/nsubj/Person=1 saw/VERB/0/root/Person=3 "
    "abroad/ADV/2/advmod",
    "we/PRON/2/nsubj left/VERB/0/root",
)
GOLD = conllu_text(*SENTENCES)


def columns(system=GOLD, gold=GOLD, **inputs):
    output = tabulated(gold, {"s": system}, **inputs).corpus.outputs["s"]
    return {name: [None if pd.isna(v) else v for v in each.values] for name, each in output.columns.items()}


def test_the_shape_of_arcs_and_sentences():
    found = columns()
    assert found["arc_length"] == [1, 2, 1, 0, 3, 1, 0]
    assert found["direction"][2:5] == ["head-final", "root", "head-initial"]
    assert [word for word, each in enumerate(found["projectivity"]) if each == "non-projective"] == [4]
    assert found["sentence_length"] == [5] * 5 + [2] * 2


def test_the_head_and_agreement_with_it():
    found = columns()
    assert found["head_form"][:5] == ["cars", "saw", "saw", None, "cars"]
    assert found["head_upos"][:5] == ["NOUN", "VERB", "VERB", "ROOT", "NOUN"]
    assert found["head_case"][:5] == ["Acc", None, None, None, "Acc"]
    assert found["agreement"][:5] == ["agrees", None, "differs", None, None]


@pytest.mark.parametrize(
    ("head", "fault"),
    [("1", "the heads form a cycle"), ("12", "HEAD is past the last word"), ("_", "HEAD is missing")],
)
def test_broken_trees_give_no_features_to_a_task_that_does_not_judge_them(head, fault):
    gold, system = first_sentences("vmwe")
    broken = gold.replace("\t0\troot", f"\t{head}\troot", 1)
    runs = [tabulated(each, {"s": system}, "vmwe") for each in (gold, broken)]
    sound, found = (run.corpus.outputs["s"] for run in runs)
    from_trees = {"arc_length", "depth", "head_upos", "agreement"}
    assert from_trees <= sound.columns.keys()
    assert not from_trees & found.columns.keys()
    assert found.evaluation.items.wrong.tolist() == sound.evaluation.items.wrong.tolist()
    before, after = ({row["note"] for row in run.tables["notes"]} for run in runs)
    (note,) = after - before
    assert fault in note
    assert note.endswith("so heads and arcs are left out of the analysis")


def test_the_systems_tags_of_the_word_and_of_its_gold_head():
    found = columns(GOLD.replace("NOUN", "PROPN").replace("Person=3", "Person=1"))
    assert found["tags"][:5] == ["right", "wrong UPOS", "right", "wrong FEATS", "right"]
    assert found["head_tags"][:5] == ["wrong UPOS", "wrong FEATS", "wrong FEATS", "right", "wrong UPOS"]


def test_a_column_that_the_system_leaves_empty_is_no_wrong_tagging():
    rows = [line.split("\t") for line in GOLD.splitlines()]

    def emptied(*fields):
        return (
            "\n".join("\t".join("_" if n in fields else v for n, v in enumerate(row)) for row in rows) + "\n"
        )

    assert set(columns(emptied(5))["tags"]) == {"right"}
    assert "tags" not in columns(emptied(3, 5))


def test_sentences_that_the_system_split_or_joined():
    split = conllu_text(
        "red/ADJ/2/amod cars/NOUN/0/root", "we/PRON/2/nsubj saw/VERB/0/root abroad/ADV/2/advmod", SENTENCES[1]
    )
    assert columns(split)["sentence_boundaries"] == ["split"] * 5 + ["as in gold"] * 2
    joined = conllu_text(f"{SENTENCES[0]} we/PRON/7/nsubj left/VERB/4/conj")
    assert set(columns(joined)["sentence_boundaries"]) == {"joined to another"}


def test_what_training_says_of_forms_and_arcs():
    train = conllu_text(
        *["saw/VERB/0/root we/PRON/1/obj"] * 3, "we/PRON/2/nsubj:pass left/VERB/0/root", "cars/NOUN/0/root"
    )
    found = columns(train=train)
    assert found["train_count"] == [0, 1, 4, 3, 0, 4, 1]
    assert found["seen"] == [count > 0 for count in found["train_count"]]
    assert found["arc_share"] == [0, 0, 25, 100, 0, 25, 100]
    assert found["unusual_use"] == ["no", "new", "rare", "no", "no", "rare", "no"]
    assert not {"train_count", "arc_share", "unusual_use"} & columns().keys()


def test_training_data_in_another_unicode_form_has_the_same_words():
    gold = conllu_text("caf\u00e9/NOUN/0/root")
    assert columns(gold, gold, train=conllu_text("cafe\u0301/NOUN/0/root"))["train_count"] == [1]


def test_words_has_a_column_for_each_category_of_feats_unless_the_user_has_the_name():
    gold = conllu_text("a/NOUN/2/obj/Case=Acc|Number=Sing|Person[psor]=1 b/VERB/0/root/Person=3|VerbForm=Fin")
    mine = pd.DataFrame({"sentence": [1], "Number": [7]})
    results = analyze(io.StringIO(f"# gender = f\n{gold}"), {"s": io.StringIO(gold)}, columns=mine)
    found = results.sql('SELECT "case", person, verb_form, number, gender FROM words ORDER BY position')
    assert found.fillna("").values.tolist() == [["Acc", "", "", 7, "f"], ["", "3", "Fin", 7, "f"]]
