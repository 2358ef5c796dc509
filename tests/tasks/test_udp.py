import io
import itertools
import random
import unicodedata

import pytest
from udtools import udeval

from lingblame.core.corpus import SPACES
from support.parsing import OFFICIAL, judge, notes, scores
from support.samples import conllu_text

GOLD = "The/DET/2/det dog/NOUN/3/nsubj bit/VERB/0/root him/PRON/3/dobj hard/ADV/3/advmod ./PUNCT/3/punct"


def test_scores_over_relation_sets():
    system = GOLD.replace("3/dobj", "3/nmod").replace("3/punct", "5/punct").replace("3/nsubj", "3/nsubj:x")
    result = judge(conllu_text(GOLD), conllu_text(system))
    assert result.items.wrong.tolist() == [False, False, False, True, False, True]
    expected = {"las": 400 / 6, "uas": 500 / 6, "las_no_punct": 80, "uas_no_punct": 100, "cnc": 75}
    expected |= {"core": 50, "non_core": 100, "function": 100, "tokens": 6, "errors": 2}
    assert {key: scores(result)[key] for key in expected} == pytest.approx(expected)
    assert "UD 1 relations (dobj)" in notes(result)


def test_another_scheme_names_its_punctuation_and_what_to_ignore():
    gold = conllu_text("a/X/2/ig b/X/0/root c/X/2/nn ./X/2/p")
    system = conllu_text("a/X/3/nn b/X/0/root c/X/2/ig ./X/2/p")
    result = judge(gold, system, scheme="other", punctuation="p", ignore=["ig"])
    assert result.items.labelled.tolist() == [False, True, True, True]
    assert (scores(result)["las"], scores(result)["las_no_punct"]) == (pytest.approx(200 / 3), 50)
    assert "cnc" not in result.counts
    assert "not UD's (ig, nn, p)" in notes(judge(gold, gold))


def test_unaligned_words_get_no_label_but_are_counted():
    result = judge(
        conllu_text("ab/X/2/dep c/X/0/root d/X/1/dep"),
        conllu_text("a/X/3/dep b/X/3/dep c/X/0/root d/X/1/dep"),
    )
    assert (result.items.labelled.tolist(), result.items.wrong.tolist()) == (
        [False, True, True],
        [False, False, True],
    )
    assert scores(result)["unaligned"] == 1
    assert result.predicted["head"].tolist() == [-1, 0, -1]


def test_a_head_in_another_gold_sentence_is_wrong_at_the_same_position():
    gold = conllu_text("a/X/0/root", "b/X/0/root c/X/1/dep")
    assert judge(gold, conllu_text("a/X/0/root b/X/1/dep c/X/1/dep")).items.wrong.tolist() == [
        False,
        True,
        True,
    ]


def test_a_system_needs_no_lemmas_or_feats_and_no_proper_tree():
    gold = conllu_text("a/X/0/root b/X/1/dep", "c/X/0/root d/X/1/dep", "e/X/0/root")
    system = conllu_text("a/X/0/root/UNK b/X/0/root", "c/X/2/dep d/X/1/dep", "e/X/0/dep").replace(
        "\ta\ta\t", "\ta\t\t"
    )
    result = judge(gold, system)
    assert result.items.wrong.tolist() == [False, True, True, False, True]
    (note,) = result.notes
    assert "3 of 3 sentences" in note.text
    assert "(several roots, a cycle, head 0 not labelled root), first at line 1" in note.text


def test_spaces_are_unicodes_space_separators():
    characters = "".join(map(chr, range(0x10000)))
    assert SPACES.findall(characters) == [each for each in characters if unicodedata.category(each) == "Zs"]


def analysis(draw, text):
    """Random sentences, tokens, multiword tokens and trees over a text."""
    cuts = [0, *(place for place in range(1, len(text)) if draw.random() < 0.6), len(text)]
    sentences = [[]]
    for start, end in itertools.pairwise(cuts):
        if sentences[-1] and draw.random() < 0.2:
            sentences.append([])
        parts = draw.choices("abA", k=draw.randint(2, 3)) if draw.random() < 0.4 else None
        sentences[-1].append((text[start:end], parts))
    lines = []
    for tokens in sentences:
        position = 0
        for form, parts in tokens:
            if parts:
                lines.append(f"{position + 1}-{position + len(parts)}\t{form}" + "\t_" * 8)
            for word in parts or [form]:
                head = draw.randint(1, position) if position else 0
                relation = draw.choice(["det", "obj", "obj:x"]) if position else "root"
                feats, lemma = draw.choice(["_", "Case=Nom", "Own=1"]), draw.choice("_ab")
                position, tag = position + 1, draw.choice(["X", "SYM"])
                lines.append(f"{position}\t{word}\t{lemma}\t{tag}\t_\t{feats}\t{head}\t{relation}\t_\t_")
        lines.append("")
    return "\n".join(lines) + "\n"


@pytest.mark.parametrize("runs", [400, pytest.param(10_000, marks=pytest.mark.slow)])
def test_random_tokenisations_score_as_officially(runs):
    draw = random.Random(1)
    for _ in range(runs):
        assert_official(analysis(draw, "abababba"), analysis(draw, "abababba"))


def assert_official(gold, system):
    official = udeval.evaluate(*(udeval.load_conllu(io.StringIO(side), "", {}) for side in (gold, system)))
    ours = judge(gold, system).counts
    for name, metric in OFFICIAL.items():
        if name in ours:
            score = official[metric]
            assert ours[name].sum(axis=0).tolist() == [score.correct, score.gold_total, score.system_total], (
                name
            )
        else:
            assert name in ("feats", "lemma"), "only a column that gold leaves empty has no score"
