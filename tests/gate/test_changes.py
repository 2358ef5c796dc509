"""What the gate takes for a regression, in every task."""

from dataclasses import replace
from functools import cache
from unittest.mock import Mock

import numpy as np
import pandas as pd
import pytest

from lingblame.analysis.gate.changes import changes
from lingblame.analysis.gate.pairs import Side, Version, matched, require_same_gold
from lingblame.analysis.gate.verdict import verdict_lines
from lingblame.analysis.scores.breakdowns import tables_by_output
from lingblame.support.errors import LingblameError
from support.evaluated import diagnosis_of
from support.planted_tables import planted_words, table_diagnosis, with_outcomes
from support.samples import conllu_text
from support.workspace import EXAMPLES

FILES = {
    "udp": ("udp/gold.conllu", "udp/system-a.conllu"),
    "upos": ("tagging/gold.conllu", "tagging/system-a.conllu"),
    "feats": ("tagging/gold.conllu", "tagging/system-a.conllu"),
    "lemma": ("tagging/gold.conllu", "tagging/system-a.conllu"),
    "ner": ("ner/gold.txt", "ner/system-a.txt"),
    "inflection": ("inflection/gold.tsv", "inflection/system-a.tsv"),
    "sem": ("sem/gold.txt", "sem/system-a.txt"),
    "vmwe": ("vmwe/gold.cupt", "vmwe/system-a.cupt"),
    "asr": ("asr/reference.txt", "asr/system-a.txt"),
    "translation": ("translation/reference.txt", "translation/system-a.txt"),
}


def text(name):
    return (EXAMPLES / name).read_text(encoding="utf-8")


def side(gold, output, task="udp", options=None):
    return Side(
        Version(diagnosis_of(gold, {"a": output}, task=task, options=options).corpus, options or {}), "a"
    )


@cache
def flawed_and_perfect(task):
    gold, output = map(text, FILES[task])
    return side(gold, output, task), side(gold, gold, task)


def failures(new, old, max_drop=0):
    require_same_gold(new, old)
    return [each for each in changes(new, old, max_drop) if each.is_regression]


@pytest.mark.parametrize("task", FILES)
def test_a_worse_score_fails_and_a_better_one_passes(task):
    flawed, perfect = flawed_and_perfect(task)
    found = failures(flawed, perfect)
    assert (found[0].kind, found[0].drop) == ("score", pytest.approx(abs(found[0].new - found[0].old)))
    assert "[" in "".join(verdict_lines(flawed, perfect, found[:1])), "a broken word is shown in its sentence"
    assert failures(perfect, flawed) == failures(flawed, flawed) == []


@pytest.mark.parametrize("task", FILES)
def test_each_breakdown_holds_all_errors_and_closed_labels_have_confusions(task):
    gold, output = map(text, FILES[task])
    diagnosis = diagnosis_of(gold, {"a": output}, task=task)
    tables, errors = (
        tables_by_output(diagnosis)["a"],
        diagnosis.corpus.outputs["a"].evaluation.items.wrong.sum(),
    )
    assert set(tables["breakdowns"].groupby("dimension").errors.sum()) == {errors}
    if not diagnosis.corpus.task.open_labels:
        assert tables["confusions"].errors.sum() == errors


def test_max_drop_is_in_the_score_or_in_the_slices_own_rate():
    flawed, perfect = flawed_and_perfect("udp")
    score, worst, *_ = failures(flawed, perfect)
    assert (score.drop, worst.drop) == pytest.approx((7.81, 88.57), abs=0.01)
    assert [each.title for each in failures(flawed, perfect, 50)] == ["words with Case=Gen and Number=Plur"]
    assert failures(flawed, perfect, 89) == []
    assert "within --max-drop" in "".join(verdict_lines(flawed, perfect, changes(flawed, perfect, 89)))


def test_a_worse_tokeniser_gets_a_note():
    gold = conllu_text("my/PRON/2/det hot/ADJ/0/root dog/NOUN/2/flat")
    joined, right = side(gold, conllu_text("my/PRON/2/det hotdog/NOUN/0/root")), side(gold, gold)
    assert "errors forced by tokenisation rose from 0 to 3" in "".join(verdict_lines(joined, right, []))
    assert "forced" not in "".join(verdict_lines(right, joined, []))


def test_a_hypothesis_without_words_passes():
    flawed, perfect = flawed_and_perfect("udp")
    nothing = Mock(
        return_value={"a": np.zeros(len(flawed.version.corpus.words), dtype=bool)}, columns=lambda _: set()
    )
    new = Side(replace(flawed.version, hypotheses={"none": "false"}, select=nothing), "a")
    (found,) = (each for each in changes(new, perfect, 0) if each.kind == "hypothesis")
    assert not found.is_regression
    assert "none: nothing to compare" in "".join(verdict_lines(new, perfect, [found]))


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        (
            lambda gold: gold.replace("\tnsubj\t", "\tobj\t", 1),
            "in sentence 1, the relation of word 1 is 'obj'",
        ),
        (lambda gold: gold.replace("Case=Nom", "Case=Acc", 1), "in sentence 1, the feats of word 1"),
        (
            lambda gold: gold.partition("\n\n")[2],
            "the new one has .* words in 149 sentences, the old .* in 150",
        ),
    ],
)
def test_different_gold_is_an_error(change, cause):
    gold = change(text("udp/gold.conllu"))
    with pytest.raises(LingblameError, match=f"different gold: {cause}"):
        require_same_gold(side(gold, gold), flawed_and_perfect("udp")[1])


def test_another_task_or_option_is_an_error():
    with pytest.raises(LingblameError, match="the task is upos in the new one and feats in the old"):
        require_same_gold(flawed_and_perfect("upos")[0], flawed_and_perfect("feats")[0])
    gold = text("udp/gold.conllu")
    with pytest.raises(LingblameError, match=r"labels is 'full' in the new .* with --option labels=base"):
        require_same_gold(*(side(gold, gold, options={"labels": each}) for each in ("full", "base")))


def rated(ratings):
    corpus = diagnosis_of(ratings.to_csv(sep="\t", index=False), {}, task="mqm").corpus
    return Side(Version(corpus), "system-a")


def test_versions_with_words_of_their_own_are_paired_by_segment():
    ratings = pd.read_csv(EXAMPLES / "mqm/ratings.tsv", sep="\t")
    clean = ratings.drop_duplicates(["system", "seg_id"]).assign(category="No-error", severity="No-error")
    clean = clean.assign(target=clean.target.str.replace("</?v>", "", regex=True))[::-1]
    (found,) = failures(rated(ratings), rated(clean))
    assert found.new == found.drop > found.old == 0
    assert failures(rated(clean), rated(ratings)) == []
    assert changes(rated(ratings), rated(ratings[::-1]), 0)[0].drop == 0
    with pytest.raises(LingblameError, match="has another source"):
        require_same_gold(rated(ratings.assign(source=ratings.source + " more")), rated(ratings))


def test_lost_segments_fail_and_the_score_is_of_the_shared_ones():
    ratings = pd.read_csv(EXAMPLES / "mqm/ratings.tsv", sep="\t")
    fewer, whole = rated(ratings[ratings.seg_id > 3]), rated(ratings)
    lost, score = changes(fewer, whole, 100)
    assert (lost.kind, lost.drop, lost.is_regression, score.drop) == ("answers", 3, True, 0)
    assert failures(whole, fewer) == []


def test_to_skip_the_hard_words_is_a_regression_and_no_gain():
    table, _ = with_outcomes(*planted_words(100, seed=0), 1.5, seed=0)
    is_skipped = table.is_error & (table.sentence <= 5)
    old, new = (
        Side(Version(table_diagnosis(a=each).corpus), "a")
        for each in (table, table.assign(is_error=table.is_error.astype("boolean").mask(is_skipped)))
    )
    lost, score = found = changes(new, old, 100)
    assert (lost.is_regression, score.drop) == (True, 0)
    assert f"does not answer {is_skipped.sum()} of the 1,000 words" in "".join(verdict_lines(new, old, found))
    assert failures(old, new) == []


def test_systems_are_matched_by_name_unless_each_version_has_one():
    assert matched(["v2"], ["v1"]) == {"v2": "v1"}
    assert matched(["a", "b"], ["b", "c"]) == {"b": "b"}
