"""Outputs that skip, change or garble words, as those of language models do."""

# ruff: noqa: E501

import json
import random
import re
import unicodedata

import numpy as np
import pytest

from lingblame.support import limits
from lingblame.support.errors import LingblameError
from support.evaluated import tabulated
from support.parsing import gold_of, judge, notes, scores
from support.samples import conllu_text

SENTENCES = {
    "s1": "The/DET/2/det dog/NOUN/3/nsubj barks/VERB/0/root ./PUNCT/3/punct",
    "s2": "The/DET/2/det café/NOUN/3/nsubj opens/VERB/0/root ./PUNCT/3/punct",
    "s3": "Birds/NOUN/2/nsubj sing/VERB/0/root loudly/ADV/2/advmod ./PUNCT/2/punct",
}
S1, S2, S3 = (f"# sent_id = {name}\n{conllu_text(words)}" for name, words in SENTENCES.items())
GOLD = S1 + S2 + S3
INVENTED = conllu_text("Hope/VERB/0/root this/PRON/3/nsubj helps/VERB/1/ccomp")
FOUR_COLUMNS = re.sub(r"(?m)^(\d\t\S+)(?:\t\S+){4}(\t\S+\t\S+).*", r"\1\2", GOLD)
LOUDLY = "3\tloudly\tloudly\tADV\t_\t_\t2\tadvmod\t_\t_\n"

# The output, what its refusal says, and under --lenient the wrong words and the number of predicted ones.
FAULTY = {
    "skipped": (S1 + S3, r"line 8: skips sentence 2 \(sent_id s2\), 'The café opens .' \(gold, line 8\)", [4, 5, 6, 7], 12),
    "skipped last": (S1 + S2, r"ends early, before word 1 of sentence 3 \(sent_id s3\)", [8, 9, 10, 11], 12),
    "truncated": (S1, r"line 5: ends early, before word 1 of sentence 2 \(sent_id s2\); gold, line 8 .* 2 missing sentences", list(range(4, 12)), 12),
    "changed": (GOLD.replace("dog", "cat"), r"line 3: changes word 2 of sentence 1 \(sent_id s1\): it has 'cat' where gold, line 3 has 'dog'", [1], 12),
    "case": (GOLD.replace("Birds", "birds"), "differ only in case", [8], 12),
    "changed after a skip": (S2.replace("café", "bar") + S3, "1 missing sentence and 1 changed word", [0, 1, 2, 3, 5], 12),
    "dropped": (GOLD.replace(LOUDLY + "4", "3"), r"lacks word 3 of sentence 3 \(sent_id s3\), 'loudly'", [10], 12),
    "dropped row": (GOLD.replace(LOUDLY, ""), "expected the word ID 3, found '4'", [10], 12),
    "added": (GOLD[:-1] + "5\t!\t!\tPUNCT\t_\t_\t2\tpunct\t_\t_\n", r"line 18: adds '!' to sentence 3", [], 13),
    "invented": (GOLD + INVENTED, "line 19: adds a sentence, 'Hope this helps', after gold, line 17", [], 15),
    "repeated": (S1 + S2 + S2 + S3, "adds a sentence, 'The café opens .'", [], 16),
    "reordered": (re.sub("# sent_id.*\n", "", S3 + S1 + S2), "in another order", [], 12),
    "fenced": (f"```conllu\n{GOLD}```\n", "line 1: found a Markdown code fence", [], 12),
    "chatty": (f"Here it is:\n\n{S1}2 more follow.\n{S2}{S3}Enjoy!", "line 1: expected 10 columns", [], 12),
    "table": (re.sub(r"(?m)^(\d.*)", r"| \1 |", GOLD).replace("\t", " | "), "line 2: found a Markdown table", [], 12),
    "own columns": ("ID\tFORM\tHEAD\tDEPREL\n" + FOUR_COLUMNS, "line 1: .* found 4; .*global.columns", [], 12),
    "virtual root": (GOLD.replace("\n1\t", "\n0\tROOT" + "\t_" * 8 + "\n1\t"), "found '0'", [], 12),
    "decimal heads": (re.sub(r"(\t\d)\t", r"\1.0\t", GOLD), "HEAD is '2.0'", [], 12),
    "spaces": (GOLD.replace("\t", "   "), "separated by spaces", [], 12),
    "eight columns": (GOLD.replace("\t_\t_\n", "\n"), "found 8", [], 12),
    "no blank lines": (GOLD.replace("\n\n", "\n"), "blank line may be missing", [], 12),
    "double spaced": (GOLD.replace("\n", "\n\n"), "expected the word ID 1", [], 12),
    "shifted columns": (GOLD.replace("ADV\t_\t_", "ADV\t_"), "line 16: .* found 9", [10], 12),
    "no head": (GOLD.replace("\t2\tadvmod", "\t_\tadvmod"), r"line 16: HEAD is missing .* \(sent_id s3\)", [10], 12),
    "word as head": (GOLD.replace("\t2\tadvmod", "\tsing\tadvmod"), "HEAD is 'sing'", [10], 12),
}  # fmt: skip


@pytest.mark.parametrize("case", FAULTY)
def test_a_fault_is_refused_by_its_cause_and_counts_as_wrong_when_lenient(case):
    output, message, wrong, predicted = FAULTY[case]
    with pytest.raises(LingblameError, match=f"^system.*{message}.*--lenient"):
        judge(GOLD, output)
    result = judge(GOLD, output, lenient=True)
    assert result.items.labelled.all()
    assert np.flatnonzero(result.items.wrong).tolist() == wrong
    assert np.flatnonzero(result.items.forced_by == "output_faults").tolist() == wrong
    assert result.items.lost.tolist() == result.items.wrong.tolist()
    assert result.counts["las"].sum(axis=0).tolist() == [12 - len(wrong), 12, predicted]
    assert "system" in notes(result)


@pytest.mark.parametrize(
    ("output", "cause"),
    [
        (FOUR_COLUMNS, "found 4; other columns need .*global.columns = ID FORM HEAD DEPREL`"),
        (re.sub(r"(?m)^\d", lambda found: str(int(found[0]) - 1), GOLD), "expected the word ID 1, found '0'"),
        (re.sub(r"\t\d\t", "\tx\t", GOLD), "HEAD is 'x', not a word ID or 0"),
        (GOLD.replace("\t", "\\t"), "backslash and t in place of a tab, which is no part of CoNLL-U"),
        (json.dumps({"parse": GOLD}), "has no column head; its columns are parse"),
    ],
    ids=range(5),
)
def test_what_leniency_cannot_read_is_refused_without_offering_it(output, cause):
    for lenient in (False, True):
        with pytest.raises(LingblameError, match=f"{cause}$"):
            judge(GOLD, output, lenient=lenient)


def test_sentences_are_paired_by_their_ids_unless_the_words_contradict_them():
    assert scores(judge(GOLD, S3 + S1 + S2)) == scores(judge(GOLD, GOLD))
    swapped = GOLD.replace("s1", "s0").replace("s2", "s1").replace("s0", "s2")
    assert scores(judge(GOLD, swapped)) == scores(judge(GOLD, GOLD))


def test_ids_tell_apart_two_sentences_with_the_same_words():
    other = S1.replace("s1", "s4").replace("nsubj", "obj")
    assert judge(S1 + other, other + S1).items.wrong.sum() == 0


def test_another_unicode_form_is_the_same_word_and_the_official_figure_stands_beside_it():
    gold = GOLD.replace("café\t_", "café\tcafé")
    result = judge(gold, unicodedata.normalize("NFD", gold))
    assert result.items.wrong.sum() == 0
    assert "has words in another Unicode form than gold (1, first at line" in notes(result)
    assert [(each.name, each.gold - each.correct) for each in result.further_scores] == [
        ("lemma_verbatim", 1),
        ("blex_verbatim", 1),
    ]


def test_leniency_changes_nothing_for_a_sound_output():
    output = GOLD.replace("3\tnsubj", "3\tobj")
    assert scores(judge(GOLD, output, lenient=True)) == scores(judge(GOLD, output))
    assert not judge(GOLD, output, lenient=True).notes


def test_a_word_whose_head_is_missing_is_lost_to_that_fault():
    output = S1 + S2 + conllu_text("Birds/NOUN/0/root loudly/ADV/1/advmod ./PUNCT/1/punct")
    items = judge(GOLD, output, lenient=True).items
    assert items.forced_by[8:].tolist() == ["output_faults"] * 4
    assert items.kind[8:].tolist() == ["wrong head and relation", "missing word", "wrong head", "wrong head"]


def test_other_tokens_beside_a_fault_stay_a_matter_of_tokenisation():
    words = "Bird/NOUN/3/nsubj s/X/1/dep sing/VERB/0/root softly/ADV/3/advmod ./PUNCT/3/punct"
    result = judge(GOLD, S1 + S2 + conllu_text(words), lenient=True)
    assert result.items.forced_by[8:].tolist() == ["tokenisation", "", "output_faults", ""]
    assert result.items.labelled[8:].tolist() == [False, True, True, True]


def test_a_head_past_the_last_word_is_a_wrong_head():
    result = judge(GOLD, GOLD.replace("3\tpunct", "7\tpunct"))
    assert np.flatnonzero(result.items.wrong).tolist() == [3, 7]
    assert result.predicted["head"][[3, 7]].tolist() == [-1, -1]
    assert "past the last word, missing or unreadable for 2 words, first at line 5" in notes(result)


def test_an_output_without_relations_or_heads_is_named_as_such():
    rows = [line.split("\t") for line in GOLD.split("\n")]

    def blanked(column):
        return "\n".join(
            "\t".join("_" if i == column else cell for i, cell in enumerate(row)) for row in rows
        )

    with pytest.raises(LingblameError, match="DEPREL is _ throughout, as if the parser never ran"):
        judge(GOLD, blanked(7))
    result = judge(GOLD, blanked(7), lenient=True)
    assert (scores(result)["uas"], scores(result)["las"]) == (100, 0)
    assert "only UAS has a meaning" in notes(result, undermining=True)
    with pytest.raises(LingblameError, match=r"HEAD is missing .* throughout; .* --task upos"):
        judge(GOLD, blanked(6), lenient=True)


def test_words_without_their_multiword_token_are_scored_one_by_one():
    words = conllu_text("Il/PRON/2/nsubj vient/VERB/0/root de/ADP/5/case le/DET/5/det port/NOUN/2/obl")
    written = words.replace("3\tde", "3-4\tdu" + "\t_" * 8 + "\n3\tde")
    for gold, output in ((written, words), (words, written)):
        result = judge(S1 + gold, S1 + output)
        assert scores(result)["las"] == 100
        assert "other multiword tokens than gold, first at 'du'" in notes(result)


@pytest.mark.parametrize("lenient", [False, True])
def test_the_output_for_another_text_is_refused(lenient):
    with pytest.raises(LingblameError, match=r"gold, line 2 has 'The dog .*system, line 1 .*another file"):
        judge(GOLD, INVENTED * 3, lenient=lenient)


def test_a_long_stretch_with_nothing_in_common_is_refused_at_the_limit():
    gold, output = (conllu_text(f"{word}/X/0/root " * (limits.UNMATCHED_WORDS + 1)) for word in "ab")
    with pytest.raises(LingblameError, match="within the limit of 2,000 words"):
        judge(gold, output, lenient=True)


@pytest.mark.parametrize(("changes", "shuffled"), [(0.02, False), (0.2, False), (0.02, True)])
def test_planted_faults_are_found_word_for_word(changes, shuffled):
    draw, vocabulary = random.Random(1), [f"w{rank}" for rank in range(500)]
    weights = [1 / rank for rank in range(1, 501)]
    gold, output, planted = [], [], []
    for number in range(150):
        forms = [*draw.choices(vocabulary, weights, k=draw.randint(6, 15)), "."]
        is_skipped = draw.random() < 0.1
        changed = [is_skipped or draw.random() < changes for _ in forms]
        planted += changed
        for side, marks in ((gold, [False] * len(forms)), (output, changed))[: 2 - is_skipped]:
            words = (
                f"{form}{'x' * mark}/X/{i}/dep"
                for i, (form, mark) in enumerate(zip(forms, marks, strict=True))
            )
            side.append(f"# sent_id = {number}\n" * shuffled + conllu_text(" ".join(words)))
    if shuffled:
        draw.shuffle(output)
    assert judge(gold_of("".join(gold)), "".join(output), lenient=True).items.wrong.tolist() == planted


def test_an_output_without_sentence_breaks_is_matched_past_the_limit(monkeypatch):
    monkeypatch.setattr(limits, "UNMATCHED_WORDS", 50)
    words = [f"w{number}/X/0/root" for number in range(400)]
    gold = conllu_text(*(" ".join(words[start : start + 10]) for start in range(0, 400, 10)))
    output = conllu_text(" ".join(words).replace("w77/", "x/").replace(" w300/X/0/root", ""))
    assert np.flatnonzero(judge(gold, output, lenient=True).items.wrong).tolist() == [77, 300]


def test_a_refusal_names_every_faulty_output_of_a_run():
    with pytest.raises(LingblameError, match=r"2 of 3 outputs cannot be used \(a, c\)") as refusal:
        tabulated(GOLD, {"a": S1 + S3, "b": GOLD, "c": "Sorry, I cannot."})
    assert all(
        text in str(refusal.value) for text in ("skips sentence 2", "expected 10 columns", "--lenient")
    )


def test_when_lenient_an_unusable_output_is_left_out_with_a_warning():
    run = tabulated(GOLD, {"a": S1 + S3, "b": GOLD, "c": "Sorry, I cannot."}, options={"lenient": True})
    assert list(run.corpus.outputs) == ["a", "b"]
    assert [row["system"] for row in run.tables["failures"]] == ["c"]
    warnings = [row["text"] for row in run.tables["findings"]]
    assert "1 missing sentence, so 4 of 12 gold words (33.3%) count as wrong" in warnings[0]
    assert warnings[1].startswith("The system c is left out")
    with pytest.raises(LingblameError, match="expected 10 columns"):
        tabulated(GOLD, {"c": "Sorry, I cannot."}, options={"lenient": True})
