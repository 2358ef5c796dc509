import numpy as np
import pytest

from lingblame.formats.text import Text, read_text
from lingblame.support.errors import LingblameError
from lingblame.tasks import sem
from support import scoring
from support.evaluated import tabulated
from support.mirror import mirror_path
from support.scoring import kinds, notes, read_gold, totals

FIRST = "Dogs/_/A0/A0 want/want.01/_/_ to/_/_/_ bark/bark.01/A1/_"
SECOND = "Yes/_ !/_"


def conll2009(*sentences, name="system"):
    """From sentences whose words are written form/PRED/APRED1/APRED2..."""
    lines = []
    for sentence in sentences:
        for position, word in enumerate(sentence.split(), 1):
            form, *frame = word.split("/")
            syntax = ["l", "l", "NN", "NN", "num=s", "num=s", "0", "0", "dep", "dep", "_"]
            lines.append("\t".join([str(position), form, *syntax, *frame]))
        lines.append("")
    return Text(name, lines)


def from_column_14(text):
    return Text("gold", ["\t".join(line.split("\t")[13:]) for line in text.lines])


def edited(text, old, new):
    return Text.of("\n".join(text.lines).replace(old, new, 1), text.name)


GOLD = conll2009(FIRST, SECOND, name="gold")


def judge(system, gold=GOLD, **options):
    return scoring.judge("sem", gold, system, **options)


@pytest.mark.parametrize("gold", [GOLD, from_column_14(GOLD)], ids=["full", "column 14"])
@pytest.mark.parametrize(
    ("first", "wrong", "labelled", "unlabelled"),
    [
        (FIRST, [], (5, 5, 5), (5, 5, 5)),
        (FIRST.replace("_", "-"), [], (5, 5, 5), (5, 5, 5)),
        (FIRST.replace("A1", "A2"), [3], (4, 5, 5), (5, 5, 5)),
        (FIRST.replace("want.01", "want.02"), [1], (4, 5, 5), (5, 5, 5)),
        (FIRST.replace("want.01", "wish.1"), [1], (5, 5, 5), (5, 5, 5)),
        (FIRST.replace("A0/A0", "A0/_"), [0], (4, 5, 4), (4, 5, 4)),
        (FIRST.replace("to/_/_/_", "to/_/_/A1"), [2], (5, 5, 6), (5, 5, 6)),
        (FIRST.replace("A1", "A2|A1"), [3], (5, 5, 6), (5, 5, 6)),
        (FIRST.replace(" ", "/_ ") + "/_", [], (5, 5, 5), (5, 5, 5)),
        ("Dogs/_ want/_ to/_ bark/_", [0, 1, 3], (0, 5, 0), (0, 5, 0)),
    ],
    ids=["same", "dashes", "role", "sense", "lemma", "missed", "spurious", "two roles", "spare", "nothing"],
)
def test_labels_and_scores(gold, first, wrong, labelled, unlabelled):
    result = judge(conll2009(first, SECOND), gold)
    assert result.items.labelled.tolist() == [True] * 6
    assert np.flatnonzero(result.items.wrong).tolist() == wrong
    assert totals(result, "labelled_f1") == labelled
    assert totals(result, "unlabelled_f1") == unlabelled
    assert result.counts["labelled_f1"][:, 1].tolist() == [5, 0]


def test_a_missed_predicate_does_not_shift_the_other_columns():
    result = judge(conll2009("Dogs/_/A0 want/_/_ to/_/_ bark/bark.01/_", SECOND))
    assert result.items.wrong.tolist() == [True, True, False, True, False, False]
    assert totals(result, "labelled_f1") == (2, 5, 2)
    assert "which words are predicates (1 words, first at line 2)" in notes(result)


@pytest.mark.parametrize(
    ("first", "expected"),
    [
        (FIRST.replace("A1", "A2"), {3: "wrong role"}),
        (FIRST.replace("want.01", "want.02"), {1: "wrong sense"}),
        (FIRST.replace("A0/A0", "A0/_"), {0: "missed role"}),
        (FIRST.replace("to/_/_/_", "to/_/_/A1"), {2: "invented role"}),
        (FIRST.replace("A1/_", "_/A1"), {3: "role of the wrong predicate"}),
        ("Dogs/_/A0 want/want.01/_ to/_/_ bark/_/A1", {0: "missed role", 3: "missed predicate"}),
        ("Dogs/_/A0/_/A0 want/want.01/_/_/_ to/to.01/_/_/_ bark/bark.01/A1/_/_", {2: "invented predicate"}),
    ],
)
def test_kinds_of_error(first, expected):
    assert kinds(judge(conll2009(first, SECOND))) == expected


def test_labels_name_roles_and_senses_but_no_word_or_position():
    result = judge(conll2009(FIRST.replace("want.01", "want.02").replace("A1", "A2"), SECOND))
    assert result.label.tolist() == ["A0", "PRED.1", "_", "PRED.1 A1", "_", "_"]
    assert result.predicted["label"].tolist() == ["A0", "PRED.2", "_", "PRED.1 A2", "_", "_"]
    assert result.columns["predicted_frame"].values[:4].tolist() == [
        "2:A0 4:A0",
        "want.02",
        "_",
        "bark.01 2:A2",
    ]


def test_lenient_scores_the_roles_around_a_dropped_word():
    system = conll2009("Dogs/_/A0/A0 want/want.01/_/_ bark/bark.01/A1/_", SECOND)
    with pytest.raises(LingblameError, match="--lenient"):
        judge(system)
    result = judge(system, lenient=True)
    assert kinds(result) == {2: "missing word"}
    assert totals(result, "labelled_f1") == (5, 5, 5)


def test_lenient_gives_a_changed_word_no_credit():
    result = judge(conll2009(FIRST.replace("Dogs", "Cats"), SECOND), lenient=True)
    assert kinds(result) == {0: "changed word"}
    assert totals(result, "labelled_f1") == (3, 5, 5)


def test_the_order_of_roles_in_a_cell_does_not_matter():
    assert not judge(conll2009("a/a.01/X|Y"), conll2009("a/a.01/Y|X")).items.wrong.any()


def test_without_predicates_there_is_no_score():
    assert sem.TASK.summary(judge(conll2009(SECOND), conll2009(SECOND)))["labelled_f1"] is None


def test_forms_are_literal_and_the_tasks_own_tags_stay_out():
    gold = read_gold("sem", edited(conll2009('_/_ #/_ "/_ NaN/_ x/_'), "x", "New  York"))
    assert gold.form.tolist() == ["_", "#", '"', "NaN", "New  York"]
    assert {*gold.upos, *gold.feats} == {"_"}


def test_an_output_needs_no_lemma_or_feats():
    assert not judge(
        edited(conll2009(FIRST, SECOND), "l\tl\tNN\tNN\tnum=s", "\t\tNN\tNN\t")
    ).items.wrong.any()


def test_full_gold_takes_nothing_from_the_outputs():
    assert read_gold("sem", GOLD, [conll2009("a/_ b/_ c/_ d/_", "e/_ f/_")]).form[0] == "Dogs"


def test_column_14_gold_takes_its_words_from_the_first_output_that_fits(tmp_path):
    good = conll2009(FIRST, SECOND, name="good")
    sources = [
        tmp_path / "missing",
        Text("broken", ["1\tx"]),
        conll2009(FIRST),
        conll2009(SECOND, FIRST),
        good,
    ]
    gold = read_gold("sem", from_column_14(GOLD), [*sources, GOLD])
    assert gold.form.tolist() == ["Dogs", "want", "to", "bark", "Yes", "!"]
    assert gold.name == "gold (with the words of good)"


@pytest.mark.parametrize(
    ("outputs", "message"),
    [
        ([], "none was given"),
        ([conll2009(FIRST)], "system, line 4: ends after 1 sentences, but gold has 2"),
        ([conll2009(FIRST, "Yes/_")], "system, line 6: sentence 2 has 1 words, but 2 in gold, line 6"),
    ],
)
def test_column_14_gold_without_a_fitting_output_is_refused(outputs, message):
    with pytest.raises(LingblameError, match=message):
        read_gold("sem", from_column_14(GOLD), outputs)


SYSTEM = conll2009(FIRST, SECOND)


@pytest.mark.parametrize(
    ("system", "message"),
    [
        (Text("system", []), "system, line 1: the file holds no sentence"),
        (Text("system", [line.replace("\t", " ") for line in SYSTEM.lines]), "line 1: .* by spaces"),
        (Text("system", ["\r".join(SYSTEM.lines)]), "line 1: a line ends with CR alone"),
        (Text("system", ["1\tDogs\tdog"]), "line 1: expected at least 14 columns .* found 3"),
        (edited(SYSTEM, "want.01\t_", "want.01"), "line 2: expected 16 columns, as on line 1, found 15"),
        (edited(SYSTEM, "want.01", ""), "line 2: column 14 is empty"),
        (edited(SYSTEM, "A1", "A1 "), "line 4: PRED or an APRED holds spaces"),
        (edited(SYSTEM, "want.01", "_"), "line 1: .* 1 predicates in PRED but 2 APRED columns"),
        (conll2009("a/a.01"), "line 1: .* 1 predicates in PRED but 0 APRED columns"),
        (edited(SYSTEM, "\n\n", "\n"), "line 5: expected the word ID 5, found '1'; a blank line"),
        (edited(SYSTEM, "Dogs", ""), "line 1: FORM is empty"),
        (edited(SYSTEM, "Yes", "No"), "gold, line 6 has 'Yes' .* system, line 6 has 'No'"),
        (conll2009(FIRST), "gold, line 6 has 'Yes' .* system, line 4 is its last word"),
        (conll2009(FIRST, "Yes/_", "!/_"), "word 2 of sentence 2, but .* word 1 of sentence 3"),
        (from_column_14(GOLD), "line 1: an output needs all columns"),
    ],
)
def test_bad_outputs_are_refused(system, message):
    with pytest.raises(LingblameError, match=message):
        judge(system)


@pytest.mark.parametrize("language", ["Catalan", "Spanish"])
def test_errors_planted_in_the_trial_gold_are_found_exactly(language):
    gold = read_text(mirror_path(f"conll2009/CoNLL2009-ST-{language}-trial.txt.gz"))
    rows = [line.split("\t") for line in gold.lines]
    words = [row for row in rows if len(row) > 1]
    dependencies = sum(cell != "_" for row in words for cell in row[13:])
    rng = np.random.default_rng(0)
    planted, relabelled, added = [], 0, 0
    for row in words:
        # A PRED where gold has none would need another column.
        columns = range(13 if row[13] != "_" else 14, len(row))
        planted.append(len(columns) > 0 and rng.random() < 0.2)
        if planted[-1]:
            column = rng.choice(columns)
            added += row[column] == "_"
            relabelled += row[column] != "_"
            row[column] = "planted"
    assert min(relabelled, added) > 10
    system = Text("system", ["\t".join(row) for row in rows])
    for layout in (gold, from_column_14(gold)):
        result = judge(system, layout)
        assert result.items.wrong.tolist() == planted
        assert totals(result, "labelled_f1") == (
            dependencies - relabelled,
            dependencies,
            dependencies + added,
        )
        assert totals(result, "unlabelled_f1") == (dependencies, dependencies, dependencies + added)


def test_the_budget_adjusts_for_a_words_part_in_the_frames():
    part = tabulated(GOLD, {"a": GOLD}, "sem").corpus.outputs["a"].columns["frame_part"]
    assert part.values.tolist() == ["argument", "predicate", "neither", "both", "neither", "neither"]
    assert part.use.role == "control"
