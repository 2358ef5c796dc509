import random
import warnings

import pandas as pd
import pytest
from nervaluate import Evaluator
from seqeval import metrics
from seqeval.metrics.sequence_labeling import get_entities

from lingblame import analyze
from lingblame.support.errors import LingblameError
from lingblame.tasks.ner import TASK
from support.evaluated import tabulated
from support.mirror import mirror_path
from support.scoring import evaluate, given, judge, kinds, notes, read_gold, score, totals
from support.workspace import EXAMPLES


def bio(*sentences, forms="abcdefghijklmnopqrstuvwxyz"):
    """From the tags of each sentence."""
    words = iter(forms)
    return "\n".join("".join(f"{next(words)} {tag}\n" for tag in tags.split()) for tags in sentences)


@pytest.mark.parametrize(
    ("gold", "system", "expected", "counts", "spurious"),
    [
        ("B-PER I-PER O", "B-PER E-PER O", {}, (1, 1, 1), 0),
        ("B-PER I-PER O", "O O O", {0: "missed", 1: "missed"}, (0, 1, 0), 0),
        ("B-PER O O", "U-PER B-LOC L-LOC", {1: "spurious", 2: "spurious"}, (1, 1, 2), 1),
        ("B-PER O", "B-LOC O", {0: "wrong type"}, (0, 1, 1), 0),
        ("B-PER O O", "B-PER I-PER O", {0: "wrong boundary", 1: "wrong boundary"}, (0, 1, 1), 0),
        ("B-PER I-PER", "B-PER B-LOC", {0: "wrong boundary", 1: "wrong boundary"}, (0, 1, 2), 0),
        ("B-PER B-PER", "B-PER I-PER", {0: "wrong boundary", 1: "wrong boundary"}, (0, 2, 1), 0),
        ("B I O B", "B I O O", {3: "missed"}, (1, 2, 1), 0),
    ],
)
def test_kinds_of_error(gold, system, expected, counts, spurious):
    result = judge("ner", bio(gold), bio(system))
    assert kinds(result) == expected
    assert totals(result, "f1") == counts
    assert result.items.in_budget.sum() == counts[1]
    assert result.items.lost.sum() == counts[1] - counts[0]
    assert result.items.extra["spurious"].sum() == spurious


def test_labels_are_spelt_alike_whatever_the_scheme():
    result = judge("ner", bio("B-PER I-PER B-LOC O"), bio("B-PER E-PER S-LOC O"))
    assert result.label.tolist() == result.predicted["label"].tolist() == ["B-PER", "I-PER", "B-LOC", "O"]
    assert result.notes == ()


@pytest.mark.parametrize(
    ("system", "repairs", "correct"),
    [
        ("I-PER I-PER O B-LOC", 1, 2),
        ("B-PER I-LOC O I-LOC", 2, 1),
        ("B-PER I-PER O S-LOC", 1, 2),
        ("S-PER E-PER O E-LOC", 2, 1),
    ],
)
def test_invalid_sequences_are_repaired_and_counted(system, repairs, correct):
    result = judge("ner", bio("B-PER I-PER O B-LOC"), bio(system))
    assert (TASK.summary(result)["repairs"], totals(result, "f1")[0]) == (repairs, correct)
    assert f"system: invalid tags are repaired as conlleval does ({repairs}, first at line" in notes(result)


def test_iob1_needs_no_repair():
    text = bio("I-PER I-PER B-PER O I-LOC")
    result = judge("ner", text, text)
    assert (totals(result, "f1"), result.tallies["repairs"]) == ((3, 3, 3), 0)
    assert "IOB1" in notes(result)


def test_an_entity_ends_with_its_sentence():
    assert totals(judge("ner", bio("O B-PER", "B-PER O"), bio("O B-PER", "I-PER O")), "f1") == (2, 2, 2)


@pytest.mark.parametrize("places", ["BI", "BIES"])
def test_scores_equal_those_of_seqeval_on_random_tags(places):
    rng = random.Random(places)
    tags = ["O"] * 4 + [f"{place}-{kind}" for place in places for kind in ("PER", "creative-work")]
    for _ in range(150):
        gold = [["B-PER"], *(rng.choices(tags, k=rng.randint(1, 6)) for _ in range(4))]
        system = [[tag if rng.random() < 0.7 else rng.choice(tags) for tag in each] for each in gold]
        found = score("ner", *(bio(*map(" ".join, side)) for side in (gold, system)))
        with warnings.catch_warnings(action="ignore"):
            for name in ("f1", "precision", "recall"):
                assert (found[name] or 0) == pytest.approx(
                    100 * getattr(metrics, f"{name}_score")(gold, system)
                )


def test_scores_by_type_and_partial_matches_equal_those_of_seqeval_and_nervaluate():
    rng, types = random.Random(1), ["PER", "LOC"]
    tags = ["O"] * 3 + [f"{place}-{kind}" for place in "BII" for kind in types]
    for _ in range(40):
        gold = [["B-PER", "B-LOC"], *(rng.choices(tags, k=rng.randint(1, 8)) for _ in range(3))]
        system = [[tag if rng.random() < 0.6 else rng.choice(tags) for tag in each] for each in gold]
        found = score("ner", *(bio(*map(" ".join, side)) for side in (gold, system)))
        strict = metrics.classification_report(gold, system, output_dict=True, zero_division=0)
        spans = (
            [
                [{"label": kind, "start": first, "end": last} for kind, first, last in get_entities(each)]
                for each in side
            ]
            for side in (gold, system)
        )
        partial = Evaluator(*spans, types, loader="dict").evaluate()
        for name, theirs in {"precision": "precision", "recall": "recall", "f1": "f1-score"}.items():
            expected = {f"partial_{name}": getattr(partial["overall"]["partial"], name)}
            for kind in types:
                expected[f"{name}:{kind}"] = strict[kind][theirs]
                expected[f"partial_{name}:{kind}"] = getattr(partial["entities"][kind]["partial"], name)
            assert {key: (found[key] or 0) / 100 for key in expected} == pytest.approx(expected)


def test_further_scores_are_stored_and_neither_resampled_nor_tracked():
    gold, system = [["B-PER", "I-PER", "O", "B-LOC"]] * 2, [["B-PER", "O", "O", "B-LOC"]] * 2
    results = analyze(gold, system, task="ner")
    scores = results.scores.set_index("metric")
    assert scores["value"][["f1", "f1:PER", "f1:LOC", "partial_f1", "partial_f1:PER"]].tolist() == [
        50,
        0,
        100,
        75,
        50,
    ]
    assert scores.index[scores["is_tracked"]].tolist() == ["f1", "precision", "recall"]
    assert not results.intervals["statistic"].str.contains(":|partial").any()


@pytest.mark.parametrize(
    "tags",
    [
        "B_PER I_PER O B_LOC O B_PER",
        "B:PER I:PER O B:LOC O B:PER",
        "b-PER i-PER o b-LOC o b-PER",
        "PER-B PER-I O LOC-B O PER-B",
        "PER-B PER-E O LOC-S O PER-S",
        "BPER IPER O BLOC O BPER",
        "B-PER I-PER . [-LOC O-X ]-PER",
        "PER PER O LOC O PER",
    ],
)
def test_each_spelling_of_tags_gives_the_same_entities(tags):
    plain = bio("B-PER I-PER O B-LOC O B-PER")
    for pair in ((plain, bio(tags)), (bio(tags), plain)):
        assert totals(judge("ner", *pair), "f1") == (3, 3, 3)


@pytest.mark.parametrize("forms", ["a 0 c d e f", "A 000 C D E F", "a 000 [UNK] d e f", "a 000 c d x f"])
def test_respelt_tokens_in_the_rows_of_gold_are_scored_by_position(forms):
    gold = bio("B-PER B-NUM O", "B-LOC O O", forms=["a", "000", *"cdef"])
    result = judge("ner", gold, bio("B-PER B-NUM O", "O O O", forms=forms.split()))
    assert totals(result, "f1") == (2, 3, 2)
    assert "spells some tokens otherwise" in notes(result)


@pytest.mark.parametrize("forms", ["acdxefghijkl", "bacdefghijkl", "abcdefghwxyz"])
def test_tokens_that_moved_or_another_sentence_are_not_scored_by_position(forms):
    tags = ["B-PER O O O"] * 3
    with pytest.raises(LingblameError, match="--lenient"):
        judge("ner", bio(*tags), bio(*tags, forms=forms))


def published(name):
    rows = pd.read_csv(mirror_path("ner/expected.tsv"), sep="\t").query("set == @name")
    folder, suffix = ("hipe2022-fi", "tsv") if name == "fi" else (f"masakhaner2-{name}", "txt")
    paths = {each: mirror_path(f"ner/{folder}/{each}.{suffix}.xz") for each in ("gold", *rows["system"])}
    gold = read_gold("ner", paths["gold"])
    assert len(rows)
    return [(row, gold, paths[row.system]) for row in rows.itertuples()]


@pytest.mark.parametrize("name", ["kin", "fi"])
def test_published_counts(name):
    for row, gold, system in published(name):
        assert totals(evaluate("ner", gold, system), "f1") == (row.tp, row.tp + row.fn, row.tp + row.fp)


@pytest.mark.parametrize("name", ["zul", "wol"])
def test_real_outputs_with_other_tokens_are_refused_or_give_the_published_f1(name):
    cases = published(name)
    with pytest.raises(LingblameError, match=r"has '0' where .* has '000'.*--lenient"):
        evaluate("ner", *cases[0][1:])
    for row, gold, system in cases:
        result = evaluate("ner", gold, system, lenient=True)
        assert round(TASK.summary(result)["f1"] / 100, 6) == row.published_f1
        assert "changed words" in notes(result, undermining=True)


def test_lenient_loses_only_the_entities_that_a_fault_touches():
    gold = bio("B-PER I-PER O", "B-LOC O", "O B-ORG O")
    system = bio("B-PER I-PER O", "O B-ORG O", forms="aXcfgh")
    with pytest.raises(LingblameError, match="--lenient"):
        judge("ner", gold, system)
    result = judge("ner", gold, system, lenient=True)
    assert totals(result, "f1") == (1, 3, 2)
    assert result.items.forced_by[result.items.in_budget].tolist() == ["output_faults", "output_faults", ""]
    assert result.items.wrong.tolist() == [True, True, False, True, True, False, False, False]


def test_an_entity_in_other_tokens_is_lost_with_a_warning():
    result = judge("ner", "New-York B-LOC\nwins O\n", "New B-LOC\n- I-LOC\nYork I-LOC\nwins O\n")
    assert (totals(result, "f1"), result.items.forced_by[0]) == ((0, 1, 1), "tokenisation")
    assert "tokenises gold entities otherwise" in notes(result, undermining=True)


def test_types_that_are_spelt_otherwise_are_named_with_their_cost():
    gold = bio(*["B-PER O B-LOC"] * 6)
    text = notes(judge("ner", gold, gold.replace("PER", "PERSON")), undermining=True)
    assert "PERSON for PER" in text
    assert "They cost 50.00 points" in text
    assert judge("ner", gold, gold.replace("PER", "PERSON")).items.forced_by[:3].tolist() == [
        "label_spelling",
        "",
        "",
    ]


def test_a_type_is_paired_with_golds_although_it_is_mostly_spurious():
    gold, system = bio(*["B-PER O O O O"] * 3), bio(*["B-PERSON O B-PERSON B-PERSON B-DATE"] * 3)
    assert "rename='PERSON=PER DATE=O'" in notes(judge("ner", gold, system), undermining=True)
    assert totals(judge("ner", gold, system, rename="PERSON=PER DATE=O"), "f1") == (3, 3, 9)


def test_a_document_that_seems_not_to_be_annotated_is_named_with_its_cost():
    def file(tag, words):
        return "# newdoc id = d1\n" + "a B-PER\n" * 10 + "\n# newdoc id = d2\n" + f"b {tag}\n" * words

    text = notes(judge("ner", file("O", 20), file("B-PER", 20)), undermining=True)
    assert "has 20 entities in 1 document where gold has none, first 'd2' (gold, line 14)" in text
    assert "F1 is 50.00, and 100.00 without it" in text
    assert judge("ner", file("O", 19), file("B-PER", 19)).notes == ()


def test_entities_are_looked_up_in_training_as_wholes():
    gold, train = bio("B-PER I-PER B-LOC B-ORG O"), bio("B-PER I-PER B-PER", "O B-ORG I-ORG", forms="abcxde")
    columns = tabulated(gold, {"a": gold}, "ner", train=train).corpus.outputs["a"].columns
    assert columns["entity_in_train"].values.tolist() == ["seen", "seen", "other type", "unseen", None]
    assert columns["entity_length"].values.tolist() == [2, 2, 1, 1, 0]


def test_the_last_inflected_word_stands_for_its_entity():
    gold = pd.DataFrame(
        {
            "sentence": 1,
            "form": ["Helsingin", "yliopistossa", "on", "New", "York"],
            "lemma": ["Helsinki", "yliopisto", "olla", "new", "York"],
            "feats": ["Case=Gen", "Case=Ine", None, None, None],
            "tag": ["B-ORG", "I-ORG", "O", "B-LOC", "I-LOC"],
        }
    )
    corpus = tabulated(given(gold, "gold").content, {"a": given(gold, "system").content}, "ner").corpus
    assert corpus.outputs["a"].evaluation.items.in_budget.tolist() == [False, True, False, True, False]
    assert corpus.words.feats[1] == "Case=Ine"


def test_a_hypothesis_counts_entities_and_not_words():
    files = EXAMPLES / "ner"
    results = analyze(
        files / "gold.txt", files / "system-a.txt", task="ner", hypotheses={"late": "position > 4"}
    )
    counted = results.sql("SELECT count(*), avg(loss) FROM words WHERE in_budget AND position > 4")
    assert results.hypotheses[["tokens", "error_rate"]].to_numpy(float) == pytest.approx(
        counted.to_numpy(float)
    )
