"""A label set that differs from gold's has one cost: in the warning, in the budget, and when it is mapped."""

import ast
import re

import pytest

from lingblame import LingblameError, analyze
from lingblame.tasks.registry import task_named
from support.workspace import EXAMPLES


def respelt(path, changes):
    text = (EXAMPLES / path).read_text(encoding="utf-8")
    for old, new in changes.items():
        text, number = re.subn(old, new, text)
        assert number, old
    return text


@pytest.mark.parametrize(
    ("task", "folder", "changes"),
    [
        ("udp", "udp/{}.conllu", {r"\troot\t": "\tROOT\t", r"\t(obj|obl)\t": "\tpobj\t"}),
        ("upos", "tagging/{}.conllu", {r"\tNOUN\t": "\tNN\t"}),
        ("feats", "tagging/{}.conllu", {"Number=Plur": "Number=Pl"}),
        ("ner", "ner/{}.txt", {"-PER": "-PERSON", r"(?m)^(\.\s)O$": r"\1B-DATE"}),
    ],
)
def test_warning_and_budget_give_what_the_advised_option_gains(task, folder, changes, tmp_path):
    gold, output = EXAMPLES / folder.format("gold"), tmp_path / "output"
    output.write_text(respelt(folder.format("system-a"), changes), encoding="utf-8")
    before = analyze(gold, output, task=task)
    warning = before.findings.query("kind == 'warning'").text.iloc[0]
    cost, option = re.search(r"They cost ([\d.]+) points.* options=(.*)", warning).groups()
    after = analyze(gold, output, task=task, options=ast.literal_eval(option))
    lines = before.budget.set_index("cause").points
    assert float(cost) > 3
    assert before.notes.points.max() == pytest.approx(lines["label_spelling"])
    assert lines["label_spelling"] == pytest.approx(float(cost), abs=0.005)
    assert lines.sum() - after.budget.points.sum() == pytest.approx(lines["label_spelling"])
    assert "label_spelling" not in after.budget.cause.tolist()


@pytest.mark.parametrize(
    ("given", "names"),
    [
        ("poss=nmod:poss  dobj=obj", {"poss": "nmod:poss", "dobj": "obj"}),
        (["A=B", "C=D"], {"A": "B", "C": "D"}),
        (
            "Number=Pl=Number=Plur Foo=Yes=_ ,=PUNCT",
            {"Number=Pl": "Number=Plur", "Foo=Yes": "_", ",": "PUNCT"},
        ),
        ({"A B": "C"}, {"A B": "C"}),
    ],
)
def test_ways_to_write_a_renaming(given, names):
    assert task_named("upos").options_from({"rename": given}).rename == names


@pytest.mark.parametrize(
    "given", ["PERSON", "PERSON=", "A=B,C=D", "A=B,C=D,E=F", "A=B A=C", "B-PERSON=B-PER", 5]
)
def test_a_faulty_renaming_is_refused(given):
    gold = [{"tokens": ["Ann"], "ner_tags": ["B-PER"]}]
    with pytest.raises(LingblameError, match="option rename: "):
        analyze(gold, [["B-PERSON"]], task="ner", options={"rename": given})


@pytest.mark.parametrize(
    ("task", "folder", "used"),
    [
        ("udp", "udp/{}.conllu", "obj=obl"),
        ("upos", "tagging/{}.conllu", "NOUN=X"),
        ("feats", "tagging/{}.conllu", "Number=Plur=_"),
        ("ner", "ner/{}.txt", "PER=LOC"),
    ],
)
def test_a_renaming_that_matches_no_label_is_named(task, folder, used):
    files = (EXAMPLES / folder.format(name) for name in ("gold", "system-a"))
    notes = analyze(*files, task=task, options={"rename": f"{used} typo=X"}).notes.note
    assert notes.str.endswith("has no label typo, which the option rename names").sum() == 1
