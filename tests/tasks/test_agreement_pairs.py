"""`lingblame pairs` flips a verb only where that must give a bad sentence."""

import json

import pytest

from lingblame.analysis.agreement_pairs import agreement_pairs
from lingblame.formats.text import Text, read_text
from lingblame.formats.treebanks import read_treebank
from support.commands import lingblame
from support.mirror import ud_path
from support.workspace import EXAMPLES

WORDS = {
    **{noun: f"{noun} NOUN Number=Sing" for noun in ("cat", "dog", "staff", "lot")},
    **{noun + "s": f"{noun} NOUN Number=Plur" for noun in ("cat", "dog")},
    "Google": "Google PROPN Number=Sing",
    "has": "have VERB Number=Sing|Person=3|VerbForm=Fin",
    "have": "have VERB VerbForm=Fin",
    "is": "be AUX Number=Sing|Person=3|VerbForm=Fin",
    "are": "be AUX Number=Plur|Person=3|VerbForm=Fin",
    "a": "a DET Definite=Ind",
    "+.": ". PUNCT _",
}


def sentence(words):
    """Each word is `form/head/relation`, with a `+` if no space precedes it."""
    rows = [each.split("/") for each in words.split()]
    lines = ["# text = " + " ".join(row[0] for row in rows).replace(" +", "")]
    for number, (form, head, relation) in enumerate(rows, 1):
        lemma, upos, feats = WORDS.get(form if form in WORDS else form.lower(), "x X _").split()
        lines.append(
            "\t".join([str(number), form.lstrip("+"), lemma, upos, "_", feats, head, relation, "_", "_"])
        )
    return "\n".join(lines) + "\n\n"


AGREEING = [
    "cat/2/nsubj has/0/root",
    "cats/2/nsubj have/0/root",
    "cat/2/nsubj is/0/root",
    "cats/2/nsubj are/0/root",
]


def pairs_of(*sentences):
    text = Text.of("".join(map(sentence, [*AGREEING * 20, *sentences])))
    return {pair["sentence_good"]: pair for pair in agreement_pairs(read_treebank(text)).pairs}


def test_the_verb_alone_changes_and_the_text_keeps_its_spacing():
    pairs = pairs_of("Dog/5/nsubj +,/1/punct of/4/case cats/1/nmod HAS/0/root +./5/punct")
    assert {good: pair["sentence_bad"] for good, pair in pairs.items()} == {
        "cat has": "cat have",
        "cats have": "cats has",
        "cat is": "cat are",
        "cats are": "cats is",
        "Dog, of cats HAS.": "Dog, of cats HAVE.",
    }
    assert [pairs["Dog, of cats HAS."][key] for key in ("dependency_length", "attractors")] == [4, 1]


@pytest.mark.parametrize(
    "clauses",
    [
        ["Google/2/nsubj has/0/root"],
        ["dog/4/nsubj and/3/cc cat/1/conj has/0/root"],
        ["there/3/expl dog/3/nsubj is/0/root"],
        ["two/2/nummod dogs/3/nsubj have/0/root"],
        ["a/2/det lot/5/nsubj of/4/case dogs/2/nmod is/0/root"],
        ["dog/3/nsubj is/3/cop cats/0/root"],
        ["dog/2/nsubj has/0/root cats/2/obj"],
        ["if/3/mark dog/3/nsubj is/0/root"],
        ["dog/2/nsubj is/0/root +n't/2/advmod"],
        ["staff/2/nsubj is/0/root", "staff/2/nsubj are/0/root"],
    ],
)
def test_no_pair_where_the_other_number_could_be_right(clauses):
    assert len(pairs_of(*clauses)) == len(AGREEING)


def test_no_pair_for_subjects_that_need_not_agree():
    assert sorted(pairs_of(*["dogs/2/nsubj is/0/root"] * 3)) == ["cat has", "cat is"]


@pytest.mark.parametrize(("treebank", "contrasts"), [("tr_imst", {"Sing -> Plur"}), ("sv_lines", set())])
def test_turkish_plurals_need_not_agree_and_swedish_verbs_do_not(treebank, contrasts):
    made = agreement_pairs(read_treebank(read_text(ud_path("r2.5", treebank, "test"))))
    assert {pair["contrast"] for pair in made.pairs} == contrasts


def test_the_command_writes_what_the_task_reads(tmp_path):
    out = tmp_path / "pairs.jsonl"
    assert "required" in lingblame("pairs", EXAMPLES / "treebank.conllu", "-o", out).stdout
    pairs = [json.loads(line) for line in out.read_text().splitlines()]
    scored = (
        json.dumps(pair | {"good_nll": 1, "bad_nll": 1.5 - ("Past" in pair["feats"])}) for pair in pairs
    )
    out.write_text("\n".join(scored))
    assert "Tense=Past" in lingblame("analyze", "--task", "pairs", "--gold", out).stdout


def test_a_treebank_without_evidence_is_refused_and_nothing_is_written(tmp_path):
    (tmp_path / "few.conllu").write_text("".join(map(sentence, AGREEING)))
    assert "gives no pair" in lingblame("pairs", "few.conllu", "-o", "p", cwd=tmp_path, check=False).stderr
    assert not (tmp_path / "p").exists()
