import random
import unicodedata

import pandas as pd
import pytest
from sacrebleu.metrics import BLEU, CHRF, TER

from lingblame.formats.running_text import TOKEN
from lingblame.tasks.segments import mt_scores
from lingblame.tasks.translation import TASK
from support.evaluated import tabulated
from support.mirror import mirror_path
from support.texts import conllu, judge, judge_all, notes, scores

WORDS = ["a", "Haus", "haus,", "Häuser", "&amp;", "3.5", "über-all", "(x)", "किताब", "."]


def random_text(dice, sentences, longest):
    return [" ".join(dice.choices(WORDS, k=dice.randint(1, longest))) for _ in range(sentences)]


@pytest.mark.parametrize(
    ("sentences", "longest", "references"), [(30, 8, 1), (30, 8, 3), (3, 5, 2), (1, 2, 1)]
)
def test_scores_and_signatures_are_sacrebleus(monkeypatch, sentences, longest, references):
    monkeypatch.setattr(mt_scores, "_BATCH_CHARACTERS", 500)
    for seed in range(4):
        dice = random.Random(seed)
        output, *texts = (random_text(dice, sentences, longest) for _ in range(1 + references))
        if sentences > 3:
            output[1] = texts[-1][1] = ""
        result = judge(
            "translation", ["\n".join(each) for each in texts], "\n".join(output), metrics="chrf++,ter"
        )[1]
        # The gaps of a further reference are missing, not empty.
        texts[1:] = [[text or None for text in each] for each in texts[1:]]
        for name, metric in {
            "chrf": CHRF(),
            "bleu": BLEU(),
            "chrf++": CHRF(word_order=2),
            "ter": TER(),
        }.items():
            assert TASK.summary(result)[name] == pytest.approx(metric.corpus_score(output, texts).score)
            assert str(metric.get_signature()) in notes(result)


def test_published_scores():
    table = pd.read_csv(mirror_path("mt/expected-wmt24.tsv"), sep="\t").dropna()
    assert table.pair.tolist() == ["en-cs"] * 3
    folder = mirror_path("mt/wmt24-en-cs/systems")
    outputs = {system: folder / f"{system}.txt.xz" for system in table.system}
    _, results = judge_all("translation", folder / "refA.txt.xz", outputs)
    for row in table.itertuples():
        found = TASK.summary(results[row.system])
        assert (round(found["chrf"], 2), round(found["bleu"], 2)) == (row.chrF, row.BLEU)


@pytest.mark.parametrize(
    ("reference", "output", "tokenizer"),
    [
        ("我今天用手机打电话。", "我今天用手机发短信。", "zh"),
        ("今日は電話をかけます。", "今日は電話をします。", "ja-mecab"),
        ("나는 오늘 학교에 갑니다", "나는 오늘 학교에 갔다", "ko-mecab"),
        ("วันนี้ฉันไปโรงเรียน", "วันนี้ฉันไปตลาด", "char"),
    ],
)
def test_bleu_splits_scripts_without_spaces(reference, output, tokenizer):
    if fault := mt_scores.tokenizer_fault(tokenizer):
        pytest.skip(fault)
    expected = BLEU(tokenize=tokenizer).corpus_score([output], [[reference]]).score
    assert scores("translation", reference, output)["bleu"] == pytest.approx(expected) != 0
    assert scores("translation", reference, output, bleu_tokenizer="13a")["bleu"] != pytest.approx(expected)


def test_bleu_is_left_out_where_its_tokenizer_is_not_installed(monkeypatch):
    monkeypatch.setattr("sacrebleu.tokenizers.tokenizer_ja_mecab.MeCab", None)
    result = judge("translation", "今日は電話をかけます。", "今日は電話をします。")[1]
    assert list(result.counts) == ["chrf"]
    assert "pip install 'sacrebleu[ja]'. BLEU is left out" in notes(result)


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("„E-Mail“, don't pay 1,000.50!", "„ E-Mail “ , don't pay 1,000.50 !"),
        ("किताबें हैं।", "किताबें हैं ।"),
        ("我用iPhone。", "我 用 iPhone 。"),
        ("a\u00a0b 👍🏽 c-", "a b 👍🏽 c -"),
    ],
)
def test_words(text, words):
    assert TOKEN.findall(text) == words.split()


def test_a_word_is_wrong_if_the_output_lacks_it_anywhere():
    gold, result = judge("translation", "The dog saw the cat, the end.", "Saw a dog the cat The finish")
    assert gold.form[~result.items.labelled].tolist() == [",", "."]
    assert gold.position[result.items.wrong].tolist() == [1, 8]
    assert "This is a proxy" in notes(result)


def test_a_wrong_form_is_told_from_a_wrong_word():
    tagged = conllu(
        "dům/dům/NOUN/Case=Nom domu/dům/NOUN/Case=Gen stojí/stát/VERB domy/dům/NOUN/Case=Acc",
        "leží/ležet/VERB domem/dům/NOUN/Case=Ins dům/dům/NOUN/Case=Acc",
    )
    corpus = tabulated(
        "Dům domu stojí domy.", {"mine": "Leží domem dům"}, "translation", tagged=tagged
    ).corpus
    result = corpus.outputs["mine"].evaluation
    assert result.items.kind.tolist() == ["", "wrong form", "wrong word or none", "wrong word or none", ""]
    assert result.predicted["label"].tolist() == ["dům", "domem", None, None, None]
    assert result.predicted["feats"].tolist() == ["Case=Nom", "Case=Ins", None, None, None]


def test_another_unicode_form_costs_nothing_and_sacrebleus_score_is_named():
    reference = "Příliš žluťoučký kůň\núpěl ódy\nend"
    output = unicodedata.normalize("NFD", reference)
    official = CHRF().corpus_score(output.split("\n"), [reference.split("\n")]).score
    result = judge("translation", reference, output)[1]
    assert (TASK.summary(result)["chrf"], result.items.wrong.any()) == (100, False)
    assert f"as they are, and gives chrF {official:.2f}" in notes(result)
    assert "NFC" not in notes(judge("translation", reference, reference)[1])


@pytest.mark.parametrize(
    ("output", "warning"),
    [
        ("It is a long sentence.\nSo is this one, too.", None),
        ("It is a long sentence .\nSo is this one , too .", "hyp: seems to be tokenised"),
        ("It is a long sen@@ tence.\nSo is this one, too.", "would be chrF 100.00 and BLEU 100.00"),
        (
            "▁It ▁is ▁a ▁long ▁sen tence .\n▁So ▁is ▁this ▁one , ▁too .",
            "would be chrF 100.00 and BLEU 100.00",
        ),
        ("It is a long sentence.\nSo is" + " this one" * 20, "segment 2 runs on for 42 words"),
    ],
)
def test_what_is_not_finished_text_gets_a_warning(output, warning):
    result = judge("translation", "It is a long sentence.\nSo is this one, too.", output)[1]
    warnings = [note.text for note in result.notes if note.undermines]
    assert warning in warnings[0] if warning else not warnings
