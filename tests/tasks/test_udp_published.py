"""Scores against the official CoNLL 2018 scorer's, on the real submissions."""

import io

import pytest
from udtools import udeval

from lingblame.tasks import udp
from lingblame.tasks.evaluation import Rules
from support.mirror import conll2018, expected


def test_all_published_pairs_have_the_official_counts():
    table = expected("conll2018_scores")
    assert len(table) == 379
    for treebank, rows in table.groupby("treebank"):
        gold_text, systems = conll2018(treebank)
        gold = udp.read_gold(gold_text)
        for row in rows.itertuples():
            result = udp.evaluate(gold, systems[row.system], Rules())
            words, uas, las = (result.counts[metric] for metric in ("words", "uas", "las"))
            ours = [
                part.sum() for part in (words.gold, words.system, words.correct, uas.correct, las.correct)
            ]
            official = [row.gold_words, row.system_words, row.aligned_words, row.uas_correct, row.las_correct]
            assert ours == official, row
            assert las.score == pytest.approx(row.las, abs=0.00501), row
            assert result.counts["clas"].score == pytest.approx(row.clas, abs=0.00501), row
            error_rate = result.wrong.sum() / result.labelled.sum()
            assert error_rate == pytest.approx(row.published_error_rate, abs=1e-6), row


@pytest.mark.parametrize("treebank", ["he_htb", "kk_ktb", "zh_gsd", "fro_srcmf"])
def test_content_scores_equal_those_of_udtools(treebank):
    gold_text, systems = conll2018(treebank)

    def load(text):
        return udeval.load_conllu(io.StringIO("\n".join(text.lines) + "\n"), text.name, {})

    for system in list(systems.values())[:2]:
        official = udeval.evaluate(load(gold_text), load(system))
        ours = udp.evaluate(udp.read_gold(gold_text), system, Rules()).counts
        for metric in ("CLAS", "MLAS", "BLEX"):
            counts, score = ours[metric.lower()], official[metric]
            assert counts.correct.sum() == score.correct, metric
            assert (counts.gold.sum(), counts.system.sum()) == (score.gold_total, score.system_total)
