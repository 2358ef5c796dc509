import numpy as np
import pandas as pd
import pytest

from lingblame.formats.text import Text, read_text
from lingblame.support.errors import LingblameError
from support import scoring
from support.evaluated import tabulated
from support.mirror import expected, mirror_path
from support.scoring import evaluate, kinds, notes, read_gold, totals


def cupt(codes, name="system", *, ids="1 2 3 4 5 6", forms="abcdef", upos="VERB", feats="Tense=Past"):
    """One sentence, from the codes of its rows."""
    rows = zip(ids.split(), forms, codes.split(), strict=False)
    return Text(name, [f"{i}\t{form}\t_\t{upos}\t_\t{feats}\t_\t_\t_\t_\t{code}" for i, form, code in rows])


def judge(gold, system, **options):
    return scoring.judge("vmwe", gold, system, **options)


def wrong_words(result):
    return "".join("abcdef"[word] for word in np.flatnonzero(result.items.wrong))


@pytest.mark.parametrize(
    ("gold", "system", "wrong", "wrong_for_authors", "mwes", "tokens"),
    [
        ("1:VID 1 *", "7:VID 7 *", "", "", (1, 1, 1), (2, 2, 2)),
        ("* 1:VID 1", "1:VID 1 *", "ac", "ac", (0, 1, 1), (1, 2, 2)),
        ("1:VID 1 *", "* * *", "ab", "", (0, 1, 0), (0, 2, 0)),
        ("* * *", "1:VID * 1", "ac", "ac", (0, 0, 1), (0, 0, 2)),
        ("1:VID 1 *", "1:IRV 1 *", "ab", "ab", (1, 1, 1), (2, 2, 2)),
        ("1:VID 1 1 *", "1:VID 2:VID 2 1", "ad", "ad", (0, 1, 2), (2, 3, 4)),
        ("1:VID 1 2:VID 2", "* * 1:VID 1", "ab", "", (1, 2, 1), (2, 4, 2)),
        ("1:VID;2:VID 1 2", "1:VID 1 *", "ac", "", (1, 2, 1), (2, 4, 2)),
        ("1:VID 1", "1:VID;2:VID 1;2", "ab", "ab", (1, 1, 1), (2, 2, 2)),
        ("1:VID 1;2:VID 1;2 2", "2:VID 1:VID 1 1", "abcd", "ad", (1, 2, 2), (4, 6, 4)),
    ],
    ids=[
        *("renumbered", "shifted", "missed", "spurious", "category", "largest overlap"),
        *("no match without overlap", "shared word", "duplicate", "the score pairs better than in turn"),
    ],
)
def test_labels_and_scores(gold, system, wrong, wrong_for_authors, mwes, tokens):
    result = judge(cupt(gold), cupt(system))
    assert wrong_words(result) == wrong
    assert wrong_words(judge(cupt(gold), cupt(system), mark_missed_mwes=False)) == wrong_for_authors
    assert totals(result, "mwe_f1") == mwes
    assert totals(result, "token_f1") == tokens
    assert result.items.labelled.all()
    assert result.notes == ()


@pytest.mark.parametrize(
    ("gold", "system", "expected", "labels"),
    [
        ("1:VID 1 *", "* * *", {0: "missed", 1: "missed"}, "* * *"),
        ("* * *", "1:VID * 1", {0: "invented", 2: "invented"}, "VID * VID"),
        ("1:VID 1 *", "1:IRV 1 *", {0: "wrong category", 1: "wrong category"}, "IRV IRV *"),
        ("* 1:VID 1", "1:VID 1 *", {0: "word added", 2: "word left out"}, "VID VID *"),
        (
            "1:VID 1 * *",
            "* * 1:IRV 1",
            {0: "missed", 1: "missed", 2: "invented", 3: "invented"},
            "* * IRV IRV",
        ),
    ],
)
def test_kinds_of_error(gold, system, expected, labels):
    result = judge(cupt(gold), cupt(system))
    assert kinds(result) == expected
    assert result.predicted["label"].tolist() == labels.split()


def test_lenient_keeps_the_mwes_around_a_changed_and_a_dropped_word():
    gold, system = cupt("1:VID 1 * 2:IRV 2 *", "gold"), cupt("1:VID 1 2:IRV 2 *", forms="abdxf")
    with pytest.raises(LingblameError, match="--lenient"):
        judge(gold, system)
    result = judge(gold, system, lenient=True)
    assert kinds(result) == {2: "missing word", 4: "changed word"}
    assert totals(result, "mwe_f1") == (1, 2, 2)
    assert totals(result, "token_f1") == (3, 4, 4)


def test_an_output_may_drop_multiword_tokens_and_empty_nodes():
    gold = cupt("* 1:VID * * 1", ids="1-2 1 2 2.1 3", forms="XabYc")
    assert wrong_words(judge(gold, cupt("1:VID 1 *"))) == "bc"


def test_empty_nodes_numbered_as_words_are_left_out():
    gold = cupt("* * 1:VID 1", ids="1 1.1 2 3", forms="aXbc")
    result = judge(gold, cupt("* 1:VID 1 1", forms="aXbc"))
    assert result.items.wrong.tolist() == [False] * 3
    assert totals(result, "mwe_f1") == (1, 1, 1)
    assert notes(result) == "system: words that are empty nodes in gold are left out (1, first at line 2)"


def test_codes_that_are_not_used_are_reported():
    result = judge(cupt("* *"), cupt("1:VID _ *", ids="1-2 1 2", forms="Xab"))
    assert not result.items.wrong.any()
    assert tuple(notes(result).splitlines()) == (
        "system: _ in PARSEME:MWE is read as no MWE (1, first at line 2)",
        "system: MWE codes on multiword tokens and empty nodes are ignored (1, first at line 1)",
    )


def test_columns_are_read_by_name():
    system = Text("system", ["# global.columns = FORM PARSEME:MWE ID", "a\t1:VID\t1", "b\t*\t2"])
    assert wrong_words(judge(cupt("1:VID 1"), system)) == "b"


@pytest.mark.parametrize(
    ("upos", "feats", "kept"), [("VERB", "Tense=Past", True), ("V", "_", False), ("VERB", "Cas=n", False)]
)
def test_only_ud_tags_are_kept(upos, feats, kept):
    gold = read_gold("vmwe", cupt("*", upos=upos, feats=feats))
    assert (gold.upos[0], gold.feats[0]) == ((upos, feats) if kept else ("_", "_"))


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (cupt("* 1"), "line 2: the first word of MWE 1 has no category"),
        (cupt("1:VID 1:IRV"), "line 2: MWE 1 has two categories, VID and IRV"),
        (cupt("* B-VID"), "line 2: PARSEME:MWE is 'B-VID'"),
        (cupt("_ _"), "line 1: PARSEME:MWE is _ throughout"),
        (Text("system", ["# global.columns = ID FORM", "1\ta"]), "line 1: .* no PARSEME:MWE column"),
        (Text("system", ["1\ta" + "\t_" * 8]), "line 1: expected 11 columns"),
        (Text("system", []), "line 1: the file holds no sentence"),
    ],
)
def test_bad_files_are_refused_as_gold_and_as_output(text, message):
    with pytest.raises(LingblameError, match=f"system, {message}"):
        read_gold("vmwe", text)
    with pytest.raises(LingblameError, match=f"system, {message}"):
        judge(cupt("* *", "gold"), text)


def test_gold_must_be_annotated_throughout():
    with pytest.raises(LingblameError, match="gold, line 2: PARSEME:MWE is _"):
        read_gold("vmwe", cupt("* _", "gold"))


@pytest.mark.parametrize(
    ("system", "message"),
    [
        (cupt("* *", forms="ax"), "gold, line 2 has 'b' .* system, line 2 has 'x'"),
        (cupt("*"), "gold, line 2 has 'b' .* system, line 1 is its last word"),
        (cupt("* * *"), "gold, line 2 is its last word, but system, line 3 has 'c'"),
    ],
)
def test_other_words_are_refused(system, message):
    with pytest.raises(LingblameError, match=message):
        judge(cupt("* *", "gold"), system)


@pytest.mark.parametrize("language", ["EL", "EN", "ES", "EU", "FA", "HU", "PL", "PT"])
def test_published_parseme_figures(language):
    rows = expected("parseme_scores").query("language == @language")
    gold = read_gold("vmwe", read_text(mirror_path(f"parseme/1.1/{language}/test.cupt.gz")))
    assert (gold.upos == "_").all() == (language in ("EU", "HU"))
    assert len(rows) == 2
    for row in rows.itertuples():
        system = read_text(
            mirror_path(f"parseme/1.1/system-results/{row.system}/{language}/test.system.cupt.gz")
        )
        result = evaluate("vmwe", gold, system)
        assert totals(result, "mwe_f1") == (row.mwes_correct, row.mwes_gold, row.mwes_system)
        assert result.items.labelled.sum() == row.words
        if pd.isna(row.errors):
            (note,) = notes(result).splitlines()
            assert f"empty nodes in gold are left out ({row.published_rows - row.words}," in note
        else:
            assert result.items.wrong.sum() == row.errors
        # Elsewhere the authors' comparison by row is thrown off by multiword tokens or empty nodes.
        if language in ("EL", "EU", "FA", "HU"):
            assert (
                evaluate("vmwe", gold, system, mark_missed_mwes=False).items.wrong.sum()
                == row.published_errors
            )


def test_gaps_and_training_are_known_for_each_word_of_an_mwe():
    gold, train = cupt("1:VID * * 1 2:IRV 2", "gold"), cupt("1:VID 1 *", "train", forms="Dax")
    columns = tabulated(gold, {"a": gold}, "vmwe", train=train).corpus.outputs["a"].columns
    assert columns["in_mwe"].values.tolist() == [True, False, False, True, True, True]
    np.testing.assert_array_equal(columns["mwe_gap"].values, [2, np.nan, np.nan, 2, 0, 0])
    assert columns["mwe_in_train"].values.tolist() == ["seen", None, None, "seen", "unseen", "unseen"]
