"""The tasks upos, feats and lemma."""

import io
import random
import unicodedata

import pandas as pd
import pytest
from udtools import udeval

from lingblame.support.errors import LingblameError
from lingblame.tasks.registry import task_named
from support.evaluated import tabulated
from support.mirror import mirror_path
from support.parsing import OFFICIAL
from support.samples import conllu_text
from support.scoring import evaluate, judge, kinds, notes, read_gold, score, totals

TASKS = ("upos", "feats", "lemma")


def tagged(*sentences):
    """CoNLL-U without trees, from words written form/lemma/UPOS/FEATS."""
    lines = []
    for number, sentence in enumerate(sentences, 1):
        lines.append(f"# sent_id = s{number}")
        for position, word in enumerate(sentence.split(), 1):
            form, lemma, upos, feats = [*word.split("/"), "_"][:4]
            lines.append("\t".join([str(position), form, lemma, upos, "_", feats, *"____"]))
        lines.append("")
    return "\n".join(lines) + "\n"


FIRST = "Talossa/talo/NOUN/Case=Ine|Number=Sing on/olla/AUX/Tense=Pres se/se/PRON/Case=Nom"
SECOND, THIRD = "Koira/koira/NOUN/Case=Nom haukkuu/haukkua/VERB/Tense=Pres", "Niin/niin/ADV kai/kai/ADV"
GOLD = tagged(FIRST, SECOND, THIRD)


@pytest.mark.parametrize(
    ("task", "old", "new", "expected"),
    [
        ("upos", "talo\tNOUN", "talo\tPROPN", {0: "another open class"}),
        ("upos", "AUX", "VERB", {1: "open for closed class"}),
        ("upos", "PRON", "_", {2: "no tag"}),
        ("upos", "Case=Ine", "Case=Ela", {}),
        ("feats", "Case=Ine", "Case=Ela", {0: "wrong Case"}),
        ("feats", "Case=Ine|", "", {0: "missing Case"}),
        ("feats", "Case=Ine", "Case=Ine|Person=3", {0: "extra Person"}),
        ("feats", "Case=Ine|Number=Sing", "Number=Plur", {0: "several categories"}),
        ("feats", "Case=Ine|Number=Sing", "Number=Sing|Typo=Yes|Case=Ine", {}),
        ("lemma", "\ttalo\t", "\ttalossa\t", {0: "form copied"}),
        ("lemma", "\ttalo\t", "\tTalo\t", {0: "capitals"}),
        ("lemma", "\ttalo\t", "\ttalos\t", {0: "too little removed"}),
        ("lemma", "\ttalo\t", "\ttal\t", {0: "too much removed"}),
        ("lemma", "\ttalo\t", "\ttala\t", {0: "wrong ending"}),
        ("lemma", "\tolla\t", "\tei\t", {1: "another word"}),
    ],
)
def test_each_task_judges_its_own_column(task, old, new, expected):
    result = judge(task, GOLD, GOLD.replace(old, new))
    assert kinds(result) == expected
    assert totals(result, task) == (7 - len(expected), 7, 7)
    assert (result.label != result.predicted["label"]).tolist() == result.items.wrong.tolist()


def random_conllu(rng, text):
    """One tokenisation of a text, with multiword tokens. The official scorer needs trees."""
    lines, position = [], 0
    while text:
        size = rng.choice((2, 2, 2, 2, 1, 3))
        token, text = text[:size], text[size:]
        words = [token[0], token[1:]] if len(token) > 1 and rng.random() < 0.15 else [token]
        if len(words) > 1:
            lines.append("\t".join([f"{position + 1}-{position + 2}", token, *"_" * 8]))
        for word in words:
            position += 1
            feats = rng.choice(
                ["_", "Case=Nom", "Case=Nom|Typo=Yes", "Case=Gen|Number=Sing", "Number=Sing|Case=Gen"]
            )
            tree = ["0", "root"] if position == 1 else ["1", "dep"]
            cells = [word, rng.choice("_xy"), rng.choice(["NOUN", "VERB"]), "_", feats, *tree, "_", "_"]
            lines.append("\t".join([str(position), *cells]))
        if not text or rng.random() < 0.2:
            lines.append("")
            position = 0
    return "\n".join(lines) + "\n"


@pytest.mark.parametrize("task", TASKS)
def test_counts_equal_those_of_the_official_scorer_on_random_files(task):
    rng = random.Random(task)
    for _ in range(60):
        text = "".join(rng.choices("abAB", k=80))
        gold, system = random_conllu(rng, text), random_conllu(rng, text)
        official = udeval.evaluate(
            *(udeval.load_conllu(io.StringIO(each), "", {}) for each in (gold, system))
        )
        result = judge(task, gold, system)
        for name in (task, "words"):
            theirs = official[OFFICIAL[name]]
            assert totals(result, name) == (theirs.correct, theirs.gold_total, theirs.system_total)
        assert result.items.lost.sum() == official[OFFICIAL[task]].gold_total - totals(result, task)[0]


@pytest.mark.parametrize(("treebank", "task"), [("tr_imst", "feats"), ("hu_szeged", "lemma")])
def test_conll_2018_figures(treebank, task):
    folder = mirror_path(f"tagging/conll18-{treebank}")
    gold = read_gold(task, folder / "gold.conllu.xz")
    rows = pd.read_csv(folder.parent / "expected-conll18.tsv", sep="\t").query("set == @treebank")
    assert len(rows) == 5
    for _, row in rows.iterrows():
        found = task_named(task).summary(evaluate(task, gold, folder / f"{row['system']}.conllu.xz"))
        found["lemma"] = found.get("lemma_verbatim", found["lemma"])
        assert {name: round(found[name], 2) for name in (*TASKS, "words")} == {
            name: row[OFFICIAL[name]] for name in (*TASKS, "words")
        }


def test_published_figures_of_neural_taggers_on_bavarian():
    folder = mirror_path("tagging/maibaam")
    gold = read_gold("upos", folder / "gold.conllu.xz")
    rows = pd.read_csv(folder.parent / "expected-maibaam.tsv", sep="\t")
    assert len(rows) == 7
    for row in rows.itertuples():
        found = task_named("upos").summary(evaluate("upos", gold, folder / f"{row.system}.conllu.xz"))
        assert (found["tokens"], round(found["upos"], 2)) == (row.words, row.published_upos)
        assert "lemma" not in found


@pytest.mark.parametrize("task", TASKS)
def test_a_frame_gives_what_the_file_gives(task):
    def frame(text):
        words = read_gold("upos", text)
        columns = {name: getattr(words, name) for name in ("sentence", "form", task)}
        return pd.DataFrame(columns).replace({task: {"_": None}})

    system = GOLD.replace("talo\tNOUN\t_\tCase=Ine", "tal\tADJ\t_\tCase=Ela")
    assert score(task, frame(GOLD), frame(system))[task] == score(task, GOLD, system)[task] == 600 / 7
    with pytest.raises(LingblameError, match=r"system: name the column of .* it has sentence, form"):
        judge(task, GOLD, frame(system).drop(columns=task))


def test_an_empty_column_is_refused_in_gold_and_undermines_an_output():
    bare = tagged(
        *(" ".join(f"{word.split('/')[0]}/_/X" for word in each.split()) for each in (FIRST, SECOND, THIRD))
    )
    with pytest.raises(LingblameError, match="gold: LEMMA is _ throughout"):
        judge("lemma", bare, GOLD)
    assert "system: LEMMA is _ throughout" in notes(judge("lemma", GOLD, bare), undermining=True)
    assert set(judge("upos", GOLD, bare).counts) == {"upos", "words"}


def test_words_without_a_gold_lemma_are_right_and_counted():
    result = judge("lemma", GOLD.replace("\ttalo\t", "\t_\t"), GOLD)
    assert not result.items.wrong.any()
    assert "any lemma is right" in notes(result, undermining=True)


def test_a_skipped_sentence_is_refused_or_counts_as_wrong():
    system = tagged(FIRST, THIRD).replace("s2", "s3")
    with pytest.raises(LingblameError, match=r"s2.*--lenient"):
        judge("upos", GOLD, system)
    result = judge("upos", GOLD, f"```conllu\n{system}```\n", lenient=True)
    assert kinds(result) == {3: "missing sentence", 4: "missing sentence"}
    assert result.items.forced_by[3] == "output_faults"
    assert totals(result, "upos") == (5, 7, 7)


def test_another_tag_set_is_named_with_its_cost():
    assert "noun for NOUN" in notes(judge("upos", GOLD, GOLD.replace("NOUN", "noun")), undermining=True)


def test_training_data_tell_ambiguous_forms_and_unseen_lemmas():
    train = tagged("on/olla/AUX on/on/NOUN se/sea/DET Koira/koira/NOUN")
    system = GOLD.replace("AUX", "VERB").replace("Case=Ine", "Case=Ela")
    columns = tabulated(GOLD, {"a": system}, "lemma", train=train).corpus.outputs["a"].columns
    assert columns["other_label_in_train"].values[:4].tolist() == ["never", "sometimes", "always", "never"]
    assert columns["lemma_in_train"].values[:4].tolist() == ["unseen", "seen", "unseen", "seen"]
    assert columns["tags"].values[:3].tolist() == ["wrong FEATS", "wrong UPOS", "right"]


def test_the_judged_column_is_never_a_cause_of_its_own_errors():
    system = GOLD.replace("Case=Ine", "Case=Ela")
    assert {*tabulated(GOLD, {"a": system}, "feats").corpus.outputs["a"].columns["tags"].values} == {"right"}
    assert "tags" not in tabulated(GOLD, {"a": system}, "upos").corpus.outputs["a"].columns


WORDS = [("text", "NOUN"), ("#", "SYM"), ("sings", "VERB"), ("café", "NOUN")]
GUESSES = ["NOUN", "SYM", "NOUN", "NOUN"]


def lines(row, head=""):
    return head + "".join(row.format(*word, guess) + "\n" for word, guess in zip(WORDS, GUESSES, strict=True))


@pytest.mark.parametrize(
    "system",
    [
        lines("{0}\t{2}"),
        lines("{0} {2}", "# a comment\n"),
        lines("{0}\t{2}", "word\tpos\n"),
        lines("{0} {1} {2}"),
        lines("{0}\t{2}\t{0}"),
        lines("1,{0},{1},{2}", "sentence,form,upos,predicted_upos\n"),
    ],
    ids=["tabs", "spaces", "header", "beside gold", "before a lemma", "table"],
)
def test_a_word_and_its_tag_on_each_line(system):
    assert score("upos", lines("{0}\t{1}"), system)["upos"] == 75


def test_columns_beside_a_copy_of_gold_are_not_the_output_of_the_system():
    gold = pd.DataFrame(WORDS, columns=["form", "upos"]).assign(sentence=1, lemma="x")
    found = score("upos", gold, gold.assign(predicted_upos=GUESSES))
    assert (found["upos"], "lemma" in found) == (75, False)


def test_lemmas_in_another_unicode_form_are_right_and_the_official_score_is_given_too():
    gold = lines("{0}\t{0}")
    found = score("lemma", gold, unicodedata.normalize("NFD", gold))
    assert (found["lemma"], found["lemma_verbatim"]) == (100, 75)


def test_stray_spaces_in_feats_are_dropped_with_a_note():
    clean = conllu_text("Dogs/NOUN/0/root/Case=Nom|Number=Plur")
    result = judge("feats", clean.replace("Nom|Number=", "Nom | Number= "), clean)
    assert not result.items.wrong.any()
    assert "gold: FEATS is read without stray spaces and in NFC (1, first at line 1)" in notes(result)


@pytest.mark.parametrize(
    ("task", "label", "convention"),
    [
        ("lemma", "she", "-PRON-"),
        ("lemma", "she", "She"),
        ("upos", "PRON", "PRP"),
        ("feats", "Case=Nom", "Case=NOMINATIVE"),
    ],
)
def test_a_convention_is_charged_to_label_spelling_and_a_slip_is_not(task, label, convention):
    other = {"lemma": "run", "upos": "VERB", "feats": "Tense=Past"}[task]
    gold = f"she\t{label}\nran\t{other}\n\n" * 6
    system = gold.replace(f"\t{label}", f"\t{convention}")
    if task == "lemma":
        system = system.replace(f"\t{other}", "\tran", 1)
    result = judge(task, gold, system)
    assert result.items.forced_by.tolist() == ["label_spelling", ""] * 6
    assert result.items.wrong.sum() == 6 + (task == "lemma")
    assert notes(result, undermining=True)
