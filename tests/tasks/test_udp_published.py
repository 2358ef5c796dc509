"""Scores against the official CoNLL 2018 scorer's, on the real submissions."""

import io

import pandas as pd
import pytest
from udtools import udeval

from lingblame.formats.text import Text, read_text
from support.mirror import conll2018, expected, mirror_path
from support.parsing import OFFICIAL, gold_of, judge, notes, scores


@pytest.mark.parametrize("treebanks", [("he_htb", "zh_gsd"), pytest.param(None, marks=pytest.mark.slow)])
def test_published_pairs_have_the_official_counts(treebanks):
    table = expected("conll2018_scores")
    assert len(table) == 379
    for treebank, rows in table[table["treebank"].isin(treebanks or table["treebank"])].groupby("treebank"):
        gold_text, systems = conll2018(treebank)
        gold = gold_of(gold_text)
        for row in rows.itertuples():
            result = judge(gold, systems[row.system])
            words, uas, las = (result.counts[metric].sum(axis=0) for metric in ("words", "uas", "las"))
            official = [row.aligned_words, row.gold_words, row.system_words, row.uas_correct, row.las_correct]
            assert [*words, uas[0], las[0]] == official, row
            assert scores(result)["las"] == pytest.approx(row.las, abs=0.00501), row
            assert scores(result)["clas"] == pytest.approx(row.clas, abs=0.00501), row
            error_rate = result.items.wrong.sum() / result.items.labelled.sum()
            assert error_rate == pytest.approx(row.published_error_rate, abs=1e-6), row


@pytest.mark.parametrize(
    "treebank",
    ["he_htb", *(pytest.param(each, marks=pytest.mark.slow) for each in ("kk_ktb", "zh_gsd", "fro_srcmf"))],
)
def test_all_counts_equal_those_of_udtools(treebank):
    gold_text, systems = conll2018(treebank)

    def load(text):
        return udeval.load_conllu(io.StringIO("\n".join(text.lines) + "\n"), text.name, {})

    for system in list(systems.values())[:2]:
        official, ours = udeval.evaluate(load(gold_text), load(system)), judge(gold_text, system).counts
        # This treebank has no lemmas.
        for name in OFFICIAL.keys() - ({"lemma"} if treebank == "fro_srcmf" else set()):
            score = official[OFFICIAL[name]]
            assert ours[name].sum(axis=0).tolist() == [score.correct, score.gold_total, score.system_total]


def test_recent_parsers_of_bavarian_have_their_published_scores():
    folder = mirror_path("tagging/maibaam")
    gold = gold_of(read_text(folder / "gold.conllu.xz"))
    rows = list(pd.read_csv(folder.parent / "expected-maibaam.tsv", sep="\t").itertuples())
    assert len(rows) == 7
    for row in rows:
        output = read_text(folder / f"{row.system}.conllu.xz")
        result = judge(gold, output)
        ours = [round(scores(result)[name], 2) for name in ("upos", "uas", "las")]
        assert ours == [row.published_upos, row.published_uas, row.published_las]
        assert ("past the last word" in notes(result)) == row.system.endswith("1234")
        assert not notes(result, undermining=True)
    assert round(scores(judge(gold, output, labels="full"))["las"], 2) == row.recomputed_las_with_subtypes
    own_tokens = judge(gold, read_text(folder / "udpipe_gsd_textonly.conllu.xz"))
    published = pd.read_csv(folder / "udpipe_gsd_textonly.eval.tsv.xz", sep="\t").iloc[0]
    # For this output, the authors score only the aligned words.
    assert own_tokens.items.labelled.sum() == published["test_size"]
    assert 1 - own_tokens.items.wrong.sum() / published["test_size"] == pytest.approx(published["LAS"])


def test_tag_scores_of_parsers_are_the_official_ones():
    table = pd.read_csv(mirror_path("tagging/expected-conll18.tsv"), sep="\t")
    assert len(table) == 10
    for treebank, rows in table.groupby("set"):
        folder = mirror_path(f"tagging/conll18-{treebank}")
        gold = gold_of(read_text(folder / "gold.conllu.xz"))
        for row in rows.itertuples():
            ours = scores(judge(gold, read_text(folder / f"{row.system}.conllu.xz")))
            ours["lemma"] = ours.get("lemma_verbatim", ours["lemma"])
            found = [round(ours[name], 2) for name in ("words", "upos", "feats", "lemma", "uas", "las")]
            assert found == [row.Words, row.UPOS, row.UFeats, row.Lemmas, row.UAS, row.LAS]


@pytest.mark.parametrize("treebank", ["he_htb", "zh_gsd"])
def test_one_changed_word_costs_an_output_with_its_own_tokens_almost_nothing(treebank):
    gold_text, systems = conll2018(treebank)
    gold, system = gold_of(gold_text), systems["conll18-baseline"]
    clean = judge(gold, system)
    words = clean.output_words
    is_plain = (words.gold_word >= 0) & (gold.upos[words.gold_word] == "PUNCT")
    lines, changed = system.lines.copy(), words.words.line[is_plain][::40] - 1
    for line in changed:
        lines[line] = lines[line].replace("\t", "\t§", 1)
    result = judge(gold, Text("system", lines), lenient=True)
    lost = (clean.counts["las"] - result.counts["las"])[:, 0].sum()
    assert 0 < lost <= len(changed)
