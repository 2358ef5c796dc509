import csv
import io
import lzma
import random
import unicodedata

import jiwer
import numpy as np
import pandas as pd
import pytest

from lingblame import analyze
from lingblame.support.errors import LingblameError
from lingblame.tasks.asr import TASK
from support.evaluated import tabulated
from support.mirror import mirror_path
from support.texts import conllu, judge, notes, scores


def explained(reference, output, **more):
    corpus = tabulated(reference, {"mine": output}, "asr", **more).corpus
    return corpus.outputs["mine"]


def random_texts(seed, sentences, longest, vocabulary):
    dice = random.Random(seed)
    pairs = []
    for _ in range(sentences):
        reference = dice.choices(vocabulary, k=dice.randint(0, longest))
        edits = (
            dice.choice([[word]] * 5 + [[], [word, dice.choice(vocabulary)], [dice.choice(vocabulary)]])
            for word in reference
        )
        output = [word for each in edits for word in each] + dice.choices(vocabulary, k=dice.random() < 0.2)
        pairs.append((" ".join(reference), " ".join(output)))
    return [list(side) for side in zip(*pairs, ("a", "a"), strict=True)]


FEW = ["a", "b", "Ab", "ab.", "é", "ääni", "ääniä", '"', "#", "NaN", "-"]
MANY = [chr(0xAC00 + number) * (1 + number % 2) for number in range(900)]


@pytest.mark.parametrize(
    ("seed", "sentences", "longest", "vocabulary"), [(1, 300, 12, FEW), (2, 300, 3, FEW), (3, 6, 1500, MANY)]
)
def test_each_sentence_has_jiwers_edits(seed, sentences, longest, vocabulary):
    """The longest sentences have more distinct words and characters than edlib has symbols."""
    references, outputs = random_texts(seed, sentences, longest, vocabulary)
    result = explained("\n".join(references), "\n".join(outputs), options={"normalize": False}).evaluation
    for metric, process in {"wer": jiwer.process_words, "cer": jiwer.process_characters}.items():
        each = [process(*pair) for pair in zip(references, outputs, strict=True)]
        assert result.counts[metric][:, 0].tolist() == [
            one.substitutions + one.deletions + one.insertions for one in each
        ]
        assert TASK.metric(metric).of(result.counts[metric]) == pytest.approx(
            100 * getattr(process(references, outputs), metric)
        )
    items, paired = result.items, result.output_words.gold_word
    assert items.lost.sum() + items.extra["insertion"].sum() == result.counts["wer"][:, 0].sum()
    assert np.sum(items.kind == "deletion") == result.tallies["deletions"]
    assert np.sum(paired < 0) == result.tallies["insertions"]
    assert (np.diff(paired[paired >= 0]) > 0).all()


def published():
    table = pd.read_csv(mirror_path("asr/expected.tsv"), sep="\t")
    return [(mirror_path(f"asr/{row.set}/{row.system}.tsv.xz"), row) for row in table.itertuples()]


@pytest.mark.parametrize(
    "language", ["fi", pytest.param("tr", marks=pytest.mark.slow), pytest.param("hu", marks=pytest.mark.slow)]
)
def test_published_error_rates(language):
    runs = [(path, row) for path, row in published() if row.set.endswith(language)]
    assert runs
    for path, row in runs:
        gold, result = judge("asr", path, path, normalize=False)
        assert (gold.sentence_count, len(gold)) == (row.utterances, row.ref_words)
        assert round(TASK.summary(result)["wer"], 2) == row.corpus_wer
        with lzma.open(path, "rt", encoding="utf-8", newline="") as file:
            stored = [float(each["wer"]) for each in csv.DictReader(file, delimiter="\t")]
        edits, words = result.counts["wer"].T
        assert edits / np.maximum(words, 1) == pytest.approx(stored)
        if row.system.startswith("mms"):
            normalised = scores("asr", path, path, normalize="whisper")["wer"]
            assert round(normalised, 2) == row.wer_against_whisper_normalised_refs


def test_what_case_and_punctuation_cost_mms_in_finnish():
    path = mirror_path("asr/commonvoice_fi/mms_mms-1b-all.tsv.xz")
    (warning,) = [note.text for note in judge("asr", path, path, normalize=False)[1].notes if note.undermines]
    assert "31.75 points of the WER of 46.84" in warning
    assert "it is 15.09" in warning
    found = scores("asr", path, path)
    assert (round(found["wer"], 2), round(found["wer_verbatim"], 2)) == (15.09, 46.84)


@pytest.mark.parametrize(
    ("reference", "output", "method", "wer"),
    [
        ("Hei, EU:n maa!", "hei eu n maa", "none", 400 / 3),
        ("Hei, EU:n maa!", "hei eu n maa", True, 0),
        ("ääni", unicodedata.normalize("NFD", "ääni"), "true", 0),
        ("IŞIK İzmir'de kaldı", "ışık izmir de kaldı", True, 0),
        ("I sit", "i sit", True, 0),
        ("KIRK ILIK", "kırk ılık", True, 0),
        ("kırk ılık", "Kirk ILIK", True, 50),
        ("Ilık", "ILIK", True, 0),
        ("KIR KIR", "kır kir", True, 0),
        ("I saw İpek and Yıldız", "I saw İpek and Yıldız".lower(), True, 0),
        ("കാല്\u200d", "കാൽ", True, 0),
        ("-7 or 2.5 or £9", "7 or 2,5 or €9", True, 100 / 3),
        ("9 € or 5% in 1990-1995", "9€ or 5 % in 1990 1995", True, 0),
        ("tʰa ma˥ tʲa", "tha ma˩ tʲa", True, 200 / 3),
        ("किताब है।", "किताबें है", True, 50),
        ("IŞIK İZMİR", "ışık izmir", True, 0),
        ("كَتَبَ الوَلَدُ سؤال", "كتب الولـد سوال", True, 100 / 3),
        ("שָׁלוֹם עוֹלָם", "שלום עולם", True, 0),
        ("за́мок мой", "замок мои", True, 50),
        ("ไม้ ดี", "ไมดี", True, 20),
        ("می\u200cروم zero\u00adwidth", "می روم zerowidth", True, 0),
        ("don´t м’ясо", "don't мʼясо", True, 0),
        ("please send it to 张伟 right now", "please send it to 张 伟 right now", True, 0),
        ("a [noise] b (laughs)", "a b", "whisper", 0),
        ("a [noise] b (laughs)", "a b", "basic", 50),
    ],
)
def test_normalising(reference, output, method, wer):
    assert scores("asr", reference, output, normalize=method)["wer"] == pytest.approx(wer)


def test_a_transliteration_gets_a_warning():
    warned = [
        any("Buckwalter" in note.text and note.undermines for note in judge("asr", text, text)[1].notes)
        for text in ("$Arb AlmA' fy Albyt", "McCoy paid $5 for <unk> the two old books")
    ]
    assert warned == [True, False]


def test_the_verbatim_scores_are_jiwers_whatever_is_normalised():
    references, outputs = random_texts(5, 200, 9, [*FEW, "a\u00a0b", "a \u00a0b", " ", "中文"])
    found = scores("asr", *(pd.DataFrame({"text": side}) for side in (references, outputs)), fillers="a")
    assert found["wer_verbatim"] == pytest.approx(100 * jiwer.wer(references, outputs))
    assert found["cer_verbatim"] == pytest.approx(100 * jiwer.cer(references, outputs))


@pytest.mark.parametrize(
    ("options", "wer"),
    [
        ({}, 500 / 7),
        ({"fillers": "uh, [noise]"}, 50),
        ({"fillers": ["UH", "[noise]"], "replace": {"Mr.": "mister", "5%": "five percent"}}, 0),
        ({"fillers": "uh,[noise]", "replace": ["mr=mister", "five percent=5", "5=6", "%="]}, 20),
    ],
)
def test_replacements_and_fillers(options, wer):
    found = scores("asr", "Uh, Mr. Huh takes 5% too", "mister huh takes five percent too [noise]", **options)
    assert found["wer"] == pytest.approx(wer)


def test_a_replacement_needs_both_its_sides():
    with pytest.raises(LingblameError, match="OLD=NEW"):
        scores("asr", "a", "a", replace="okay")


def test_whispers_english_normaliser():
    pytest.importorskip("whisper_normalizer", reason="needs the extra whisper")
    texts = "Um, Mr. Lee won't pay twenty one dollars for colour", "mister lee will not pay $21 for color"
    assert scores("asr", *texts, normalize="whisper_english")["wer"] == 0


def test_a_looping_utterance_is_the_first_finding():
    references, outputs = random_texts(6, 150, 12, MANY[:300])
    outputs[40] += " thank you" * 150
    texts = (io.StringIO("\n".join(side)) for side in (references, outputs))
    results = analyze(next(texts), {"mine": next(texts)}, task="asr")
    first = results.sql("SELECT text FROM findings WHERE system = 'mine' AND rank = 1").text[0]
    rest = 100 * jiwer.wer(references[:40] + references[41:], outputs[:40] + outputs[41:])
    assert "utterance 41 runs on" in first
    assert f"and {rest:.2f} without it" in first


def test_length_is_that_of_an_utterance():
    use = explained("Talo on", "talo on").columns["sentence_length"].use
    assert use.title == use.cause.title == "utterance length"


def test_the_note_on_case_gives_the_normalised_score():
    reference, output = ("\n".join(side) for side in random_texts(4, 100, 9, [*FEW, "a-b", "A,"]))
    output = output.lower().replace(".", "")
    plain = scores("asr", reference, output, normalize=True)["wer"]
    assert f"normalize=true, it is {plain:.2f}" in notes(judge("asr", reference, output, normalize=False)[1])
    assert notes(judge("asr", "A b.", "A c.", normalize=False)[1]) == ""


def test_scripts_without_spaces_are_judged_by_character():
    gold, result = judge("asr", "我用 iPhone 打电话", "我用iPhone大 电话")
    assert gold.form.tolist() == ["我", "用", "iphone", "打", "电", "话"]
    assert gold.form[result.items.wrong].tolist() == ["打"]
    assert "without spaces are judged in place of words" in notes(result)
    assert scores("asr", "我用 iPhone 打电话", "我 用iPhone打 电 话")["cer"] == 0
    assert scores("asr", "我用 iPhone 打电话", "我用 iPhone 大电话", unit="word")["wer"] == pytest.approx(
        100 / 3
    )
    assert scores("asr", "학교에 간다", "학교 에 갔다", unit="character")["wer"] == 20


def test_a_no_break_space_is_named():
    gold, result = judge("asr", "a b", "a\u00a0b")
    assert (len(gold), result.items.wrong.sum()) == (2, 0)
    assert "hyp: a no-break space separates words" in notes(result)


REFERENCE = (
    "Isossa/iso/ADJ/Case=Ine se/se/PRON talossa/talo/NOUN/Case=Ine on/olla/AUX kissa/kissa/NOUN/Case=Nom"
)
OUTPUT = "isossa/iso/ADJ/Case=Ess talosta/talo/NOUN/Case=Ela on/olla/VERB kassan/kassa/NOUN/Case=Gen"


def test_a_wrong_form_is_told_from_a_wrong_word():
    result = explained(
        "Isossa se talossa on kissa.",
        "isossa talosta on kassan",
        tagged=conllu(REFERENCE, OUTPUT),
        options={"normalize": False},
    ).evaluation
    assert result.items.kind.tolist() == [
        "substitution: case or punctuation",
        "deletion",
        "substitution: wrong form",
        "",
        "substitution: wrong word",
    ]
    assert result.predicted["label"].tolist() == ["isossa", None, "talosta", "on", "kassan"]
    assert result.predicted["lemma"].tolist() == ["iso", None, "talo", "olla", "kassa"]
    assert result.predicted["feats"].tolist() == ["Case=Ine", None, "Case=Ela", "_", None]


def test_an_output_that_is_not_tagged_gets_a_note_and_no_guess():
    result = explained(
        "Isossa se talossa on kissa", "Isossa se talosta on kissa", tagged=conllu(REFERENCE)
    ).evaluation
    assert result.items.kind[2] == "substitution"
    assert "this output as --tagged too" in notes(result)


@pytest.mark.parametrize(
    ("reference", "output", "kinds", "paired"),
    [
        ("x talossa ja y", "x talosta y", ["", "substitution", "deletion", ""], [0, 1, 3]),
        ("x ja talossa y", "x talosta y", ["", "deletion", "substitution", ""], [0, 2, 3]),
        ("talossa", "ja talosta se", ["substitution"], [-1, 0, -1]),
        ("kotimaa on", "koti maa on", ["substitution: word boundary", ""], [0, -1, 1]),
        ("koti maa se", "kotimaa te", ["substitution: word boundary", "deletion", "substitution"], [0, 2]),
    ],
)
def test_the_most_alike_words_pair_up(reference, output, kinds, paired):
    result = explained(reference, output).evaluation
    assert result.items.kind.tolist() == kinds
    assert result.output_words.gold_word.tolist() == paired


def test_punctuation_on_a_word_is_no_inflection():
    corpus = tabulated(
        "on kissa.",
        {"mine": "on kissa"},
        "asr",
        tagged=conllu("on/olla/AUX kissa/kissa/NOUN"),
        options={"normalize": False},
    ).corpus
    features = corpus.features
    assert not features.matrix[features.word_type[1], features.in_categories("EDIT")].any()
    assert corpus.outputs["mine"].columns["has_case_or_punctuation"].values.tolist() == ["no", "yes"]


def test_training_text_is_normalised_alike():
    output = explained("Talo on", "talo on", options={"normalize": True}, train="u1 TALO!\nu2 se")
    assert output.columns["seen"].values.tolist() == [True, False]
