"""Which labels are judged, and outputs that spell theirs otherwise than gold."""

import re

import pytest

from lingblame.formats.text import read_text
from support.mirror import conll2018, mirror_path
from support.parsing import gold_of, judge, notes, scores
from support.samples import conllu_text

UD = 10 * conllu_text(
    "Her/PRON/2/nmod:poss/Poss=Yes dogs/NOUN/3/nsubj/Number=Plur chase/VERB/0/root/Tense=Pres "
    "Rex/PROPN/3/obj/Case=Acc|Number=Sing ./PUNCT/3/punct"
)
SUD = UD.replace("nsubj", "subj").replace("\tobj", "\tcomp:obj").replace("nmod:poss", "det")


@pytest.mark.parametrize(
    ("gold", "options", "las", "said"),
    [
        (UD, {}, 100, None),
        (UD, {"labels": "full"}, 80, "full labels"),
        (UD, {"scheme": "other"}, 80, "full labels"),
        (SUD, {}, 80, "full labels"),
        (SUD, {"scheme": "other"}, 80, "full labels"),
        (SUD, {"labels": "base"}, 100, "base labels"),
    ],
    ids=range(6),
)
def test_subtypes_count_on_request_and_where_gold_is_not_ud(gold, options, las, said):
    result = judge(gold, gold.replace("nmod:poss", "nmod").replace("comp:obj", "comp:cleft"), **options)
    assert scores(result)["las"] == las
    assert result.items.wrong.tolist() == (result.label != result.predicted["label"]).tolist()
    assert f"judged on {said}" in notes(result) if said else not result.notes


def test_a_stray_relation_leaves_gold_ud():
    gold = UD * 3 + conllu_text("Oh/X/0/rot")
    assert scores(judge(gold, gold.replace("nmod:poss", "nmod")))["las"] == 100


def test_real_sud_with_one_subtype_for_all_complements():
    content = "\n".join(read_text(mirror_path("sud/bej_autogramm-sud-all.conllu.xz")).lines)
    output, changed = re.subn(r"\tcomp:(obj|obl)[^\t]*", r"\tcomp:cleft", content)
    assert scores(judge(gold_of(content), output))["errors"] == changed > 1000


@pytest.mark.parametrize(
    ("changes", "metric", "score", "note"),
    [
        (
            {"\troot": "\tROOT"},
            "las",
            80,
            "ROOT for root. They cost 20.00 points of LAS recall. To score them by gold's names",
        ),
        ({"\tobj": "\tdobj", "nmod:poss": "poss"}, "las", 60, "dobj for obj, poss for nmod. They cost 40.00"),
        ({"\tnsubj": "\tnsubj\u00a0"}, "las", 80, r"'nsubj\xa0' for nsubj"),
        ({"\tnsubj": "\tunk"}, "las", 80, "unk for nsubj"),
        ({"\tNOUN": "\tNNS", "\tVERB": "\tVBP"}, "upos", 60, "NNS for NOUN, VBP for VERB. They cost 40.00"),
        ({"=Plur": "=Pl", "=Sing": "=Sg"}, "feats", 60, "Number=Pl for Number=Plur, Number=Sg for "),
        ({"Case=Acc": "case=acc"}, "feats", 80, "case=acc for Case=Acc. They cost 20.00"),
    ],
)
def test_other_spellings_keep_the_official_score_and_get_a_note(changes, metric, score, note):
    output = UD
    for old, new in changes.items():
        output = output.replace(old, new)
    result = judge(UD, output)
    assert scores(result)[metric] == score
    assert note in notes(result)
    assert (note in notes(result, undermining=True)) == (metric == "las")


def test_a_gold_label_that_the_output_spells_otherwise_leaves_its_words_no_way_to_be_right():
    output = UD.replace("3\tobj", "2\tobj", 1).replace("\tobj", "\tnsubj", 2).replace("\tobj", "\tdobj")
    result = judge(UD, output.replace("\tpunct", "\tdep"))
    causes = result.items.forced_by.reshape(10, 5).T.tolist()
    assert causes[3] == ["despite_renaming"] * 2 + ["label_spelling"] * 8
    assert causes[:3] + causes[4:] == [[""] * 10] * 4


@pytest.mark.parametrize(
    ("heads", "note"),
    [
        ("23333", "makes each root its own head, .* costs 20.00 points: LAS is 80.00, and would be 100.00"),
        ("12222", "counts heads from 0, .* LAS is 0.00, and would be 100.00"),
        ("12022", "counts heads from 0, .* LAS is 20.00, and would be 100.00"),
        ("13033", "$"),
    ],
)
def test_heads_that_are_numbered_otherwise_get_a_note(heads, note):
    output = re.sub(r"(?m)^(\d)(.*)\t\d\t", lambda row: f"{row[1]}{row[2]}\t{heads[int(row[1]) - 1]}\t", UD)
    assert re.match(f"(system: )?{note}", notes(judge(UD, output), undermining=True))


def test_a_column_that_one_side_leaves_empty_gets_a_note():
    bare = re.sub(r"\t[A-Z]\w+=[^\t]*", "\t_", UD)
    assert notes(judge(UD, bare)) == "system: leaves FEATS empty, which lowers UFeats and MLAS"
    assert "gold: has no FEATS, so MLAS counts" in notes(judge(bare, UD))
    assert scores(judge(bare, UD))["mlas"] == scores(judge(UD, bare))["mlas"] == 0


def test_a_label_that_stands_for_several_of_golds_costs_what_renaming_gains():
    gold = 3 * conllu_text("go/VERB/0/root home/NOUN/1/obl", "go/VERB/0/root up/NOUN/1/obl here/NOUN/2/nmod")
    output = re.sub("obl|nmod", "pobj", gold)
    assert "pobj for obl. They cost 40.00 points" in notes(judge(gold, output), undermining=True)
    assert [scores(judge(gold, output, rename=each))["las"] for each in (None, "pobj=obl")] == [40, 80]


def test_a_wrong_label_in_capitals_stays_wrong_with_golds_names():
    output = UD.replace("\tobj", "\tDEP").replace("\troot", "\tROOT")
    assert "They cost 20.00 points" in notes(judge(UD, output))


def test_a_renamed_relation_keeps_its_subtype():
    result = judge(UD, UD.replace("nmod", "NMOD"), rename={"NMOD": "nmod"}, labels="full")
    assert scores(result)["las"] == 100
    assert "rename has changed 10 labels" in notes(result)


def test_a_placeholder_is_not_taken_for_a_name():
    note = notes(judge(UD, UD.replace("\tnsubj", "\tunk", 5)), undermining=True)
    assert note.endswith("on 5 words: unk. They cost 10.00 points of LAS recall")


@pytest.mark.parametrize(
    "output",
    [
        UD.replace("\tobj", "\tiobj"),
        UD.replace("\tobj", "\tobject", 1),
        UD.replace("PROPN", "X"),
        UD.replace("Case=Acc", "Case=Dat", 3),
    ],
    ids=range(4),
)
def test_plain_errors_get_no_note(output):
    assert not judge(UD, output).notes


def test_lemmas_by_another_convention_get_a_note_that_does_not_undermine_las():
    result = judge(UD.replace("\trex", "\tRex"), UD)
    assert "gold's lemmas have capital letters" in notes(result)
    assert "costs 20.00 points" in notes(result)
    assert not notes(result, undermining=True)


def test_a_column_that_gold_leaves_empty_has_no_score():
    assert {"upos", "feats", "lemma"} & set(judge(*[conllu_text("_/X/0/root")] * 2).counts) == {"upos"}


@pytest.mark.slow
def test_one_team_of_conll_2018_lost_points_to_the_spelling_of_root():
    gold, systems = conll2018("tr_imst")
    gold = gold_of(gold)
    found = {name: notes(judge(gold, text), undermining=True) for name, text in systems.items()}
    assert [name for name, note in found.items() if note] == ["ONLP-lab"]
    assert "ROOT for root. They cost 6.64 points of LAS recall" in found["ONLP-lab"]
