"""Experiments as users meet them: through `analyze`, the view, the findings, the report and the terminal."""

import io
import json
import re
import shutil
from collections import Counter

import duckdb
import numpy as np
import pandas as pd
import pytest

import lingblame
from lingblame import LingblameError, Runs
from lingblame.cli.summary import print_summary
from lingblame.experiments.runner import MOST_PASSES, experiment_tables
from lingblame.formats.conllu import parse_conllu
from lingblame.formats.text import Text
from lingblame.report.exports import write_exports
from lingblame.systems.layers import LAYERS, TAGS, WORDS
from support.planted_boxes import LANGUAGE, Box, World, names, training_text, treebank

GOLD, TRAIN = treebank(300, 1), training_text("udp")
WORDS_OF_GOLD, TRAINED = (parse_conllu(Text.of(each)) for each in (GOLD, TRAIN))
LEMMA_OF = {
    form: lemma
    for each in (WORDS_OF_GOLD, TRAINED)
    for form, lemma in zip(each.form, each.lemma, strict=True)
}
COUNTS = Counter(TRAINED.lemma)


def is_rare(form):
    return COUNTS[LEMMA_OF.get(form)] < 5


def tag(words):
    return ["VERB", *("DET" if word == "ta" else "NOUN" for word in words[1:])]


def fails_on_rare_words(sentences):
    return [
        ["X" if is_rare(word) else own for word, own in zip(words, tag(words), strict=True)]
        for words in sentences
    ]


def analysed(system, out=None, gold=GOLD, **more):
    more = {"task": "upos", "train": io.StringIO(TRAIN), **more}
    return lingblame.analyze(io.StringIO(gold), {"box": system}, out, **more)


def tag_unless_shouted(words):
    return ["X" if word.isupper() else own for word, own in zip(words, tag(words), strict=True)]


def shout(words):
    return [words[0], *map(str.upper, words[1:])]


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    out = tmp_path_factory.mktemp("experiments")
    rewrites = {"<b>shout": shout, "both": (shout, list), "none": list, "idle": (list, shout)}
    analysed(fails_on_rare_words, out, experiments=rewrites)
    return out


@pytest.fixture(scope="module")
def rows(folder):
    return lingblame.open_results(folder).experiments.set_index("name")


def test_a_swap_measures_exactly_the_errors_of_the_swapped_words(rows):
    row = rows.loc["common_words"]
    assert row.points == pytest.approx(100 * row.words / len(WORDS_OF_GOLD))
    assert row.coverage == row.words / sum(map(is_rare, WORDS_OF_GOLD.form))
    assert row.estimate_low < row.points < row.estimate_high
    assert (row.cause, row.kind, row.disagrees) == ("rarity", "measured", False)
    assert rows.points["seen_forms"] == 0


def test_an_experiment_that_lacks_its_input_says_which(rows):
    assert rows.points.isna().equals(rows.reason.notna())
    assert "tokenizer=" in rows.reason["fewer_subwords"]
    assert "train:transition" in rows.reason["more_data"]
    assert "gold words already" in rows.reason["gold_words"]
    assert "all those of the original" in rows.reason["none"]
    assert rows.reason["idle"] == rows.reason["none"]


def test_a_rewrite_is_set_against_the_original_or_its_placebo(rows):
    broken = sum(not is_rare(word) for word in WORDS_OF_GOLD.form[WORDS_OF_GOLD.position > 1])
    assert rows.points[["<b>shout", "both"]].tolist() == pytest.approx(
        [-100 * broken / len(WORDS_OF_GOLD)] * 2
    )
    assert "Without a placebo" in rows.method["<b>shout"]
    assert rows.method["both"] == "Against your placebo."


def test_a_harmful_placebo_makes_no_gain_of_a_rewrite(capsys):
    """The box fails on capitals, which the rewrite gives to one word, and the placebo to all but one."""
    results = analysed(
        lambda sentences: list(map(tag_unless_shouted, sentences)),
        experiments={"mine": (lambda words: [*shout(words[:2]), *words[2:]], shout)},
    )
    one, most = (100 * np.mean(own) for own in (WORDS_OF_GOLD.position == 2, WORDS_OF_GOLD.position > 1))
    row = results.experiments.dropna(subset="points").iloc[-1]
    assert [row.rewrite_gain, row.placebo_gain, row.points] == pytest.approx([-one, -most, most - one])
    (finding,) = results.sql("FROM findings WHERE topic = 'mine'").itertuples()
    assert pd.isna(finding.cost)
    assert re.fullmatch(
        f"box loses {one:.1f} .* and loses {most:.1f} .*Against the placebo.* {most - one:.1f} .*no gain.*",
        finding.text,
    )
    print_summary(results)
    for shown in (capsys.readouterr().out, results._repr_html_()):
        assert re.search(f"mine.*−{one:.1f} .*placebo −{most:.1f}, so {most - one:.1f} against it", shown)


def test_an_estimate_and_its_interval_are_scaled_down_together(folder, tmp_path, capsys):
    with duckdb.connect(shutil.copy(folder / "results.duckdb", tmp_path)) as database:
        database.execute("UPDATE internal.measurements SET coverage = 0.5 WHERE name = 'common_words'")
    results = lingblame.open_results(tmp_path)
    half = results.sql("SELECT points, low, high FROM budget WHERE cause = 'rarity'").iloc[0] / 2
    query = "SELECT estimate, estimate_low, estimate_high FROM experiments WHERE name = 'common_words'"
    assert results.sql(query).iloc[0].tolist() == pytest.approx(half.tolist())
    print_summary(results)
    write_exports(results, tmp_path)
    for shown in (capsys.readouterr().out, results._repr_html_()):
        assert "{:.1f} [{:.1f}, {:.1f}]".format(*half) in shown
    assert ",{:.6g},{:.6g},{:.6g},".format(*half) in (tmp_path / "gains.csv").read_text(encoding="utf-8")
    assert "compared with a placebo" in (tmp_path / "methods.tex").read_text(encoding="utf-8")


def test_the_terminal_holds_a_pair_with_experiments_hypotheses_and_warnings(capsys, monkeypatch):
    def spelling(name):
        return lambda sentences: [
            [name if each == "DET" else each for each in tags] for tags in fails_on_rare_words(sentences)
        ]

    results = lingblame.analyze(
        io.StringIO(GOLD),
        {"a": spelling("det"), "b": spelling("Det")},
        task="upos",
        train=io.StringIO(TRAIN),
        hypotheses={"long": "length(form) > 5", "late": "position > 3"},
        experiments={f"shout{number}": (shout, list) for number in range(3)},
    )
    monkeypatch.setenv("COLUMNS", "80")
    print_summary(results)
    printed = capsys.readouterr()
    assert (printed.out + printed.err).count("\n") <= 38
    for kept in ("warning: a", "common words in place", "The hypothesis", "by cause", "The report has"):
        assert kept in printed.out


def test_metrics_report_terminal_and_notebook_show_the_gain(folder, rows, capsys):
    (metrics,) = json.loads((folder / "metrics.json").read_text()).values()
    assert metrics["box"]["experiments"] == pytest.approx(rows.points.dropna().to_dict(), abs=0.005)
    results, page = lingblame.open_results(folder), (folder / "index.html").read_text()
    print_summary(results)
    gain = "{points:.1f} [{low:.1f}, {high:.1f}]".format(**rows.loc["common_words"])
    for shown in (page, capsys.readouterr().out, results._repr_html_()):
        assert shown.index("What would gain most") < shown.index(gain) < shown.index("by cause")
    assert "rewrite <b>" not in page + results._repr_html_()
    examples = results.sql("FROM internal.experiment_examples WHERE name = 'common_words' ORDER BY ordinal")
    assert examples.arm.tolist() == ["placebo", "treatment"] * 3
    rare = examples.text[0].partition("[")[2].partition("]")[0]
    assert f"{rare}: X, not NOUN" in examples.answers[0]
    assert examples.text[0] in page


def test_where_errors_only_go_with_rare_words_the_measurement_overrules_the_budget(capsys):
    """Each sentence ends in its number, by which the box errs in the places where gold has a rare word."""
    places = [list(map(is_rare, WORDS_OF_GOLD.form[own])) for own in WORDS_OF_GOLD.sentences()]
    numbered = "".join(
        f"{block}\n{len(own) + 1}\t{number}\t{number}\tNUM\t_\t_\t1\tdep\t_\t_\n\n"
        for number, (block, own) in enumerate(zip(GOLD.strip().split("\n\n"), places, strict=True))
    )

    def fails_in_hard_places(sentences):
        return [
            [
                *(
                    "X" if is_hard else own
                    for is_hard, own in zip(places[int(number)], tag(words), strict=True)
                ),
                "NUM",
            ]
            for *words, number in sentences
        ]

    results = analysed(fails_in_hard_places, gold=numbered)
    (row,) = results.sql("FROM experiments WHERE name = 'common_words'").itertuples()
    assert (row.points, row.disagrees) == (0, True)
    assert row.estimate_low > 5 * row.coverage
    print_summary(results)
    printed = " ".join(capsys.readouterr().out.split())
    assert re.search(rf"{row.coverage:.0%} {row.estimate:.1f} \[.*?\] estimate too high", printed)
    assert "go by the measurement" in printed
    assert "to rarity in training" not in printed


def test_names_are_swapped_in_ner():
    train = training_text("ner")
    known = dict(line.split() for line in train.splitlines() if line)

    def looks_names_up(sentences):
        return [[known.get(word, "O") for word in words] for words in sentences]

    gold = names(100, 1)
    results = analysed(looks_names_up, gold=gold, task="ner", train=io.StringIO(train))
    (row,) = results.sql("FROM experiments WHERE name = 'seen_names'").itertuples()
    assert row.points == pytest.approx(row.coverage * results.budget.total[0])
    assert row.estimate > 10 * row.coverage


def test_for_lemmas_gold_is_the_lemma_of_the_donor():
    results = analysed(
        lambda sentences: [[LEMMA_OF[word] for word in words] for words in sentences], task="lemma"
    )
    assert results.experiments.points.dropna().tolist() == [0, 0, 0]
    assert results.sql("FROM internal.experiment_examples").empty


def test_a_system_that_fails_in_an_experiment_keeps_its_analysis():
    memory = {
        tuple(WORDS_OF_GOLD.form[own]): WORDS_OF_GOLD.upos[own].tolist() for own in WORDS_OF_GOLD.sentences()
    }
    results = analysed(lambda sentences: [memory[tuple(words)] for words in sentences])
    assert results.sql("FROM scores WHERE metric = 'upos'").value.item() == 100
    assert (
        "box fails on sentence" in results.sql("FROM experiments WHERE name = 'common_words'").reason.item()
    )


def test_the_runs_of_a_system_are_averaged():
    results = analysed(Runs(fails_on_rare_words, lambda sentences: list(map(tag, sentences))))
    rows = results.sql("FROM experiments WHERE name = 'common_words'").set_index("system")
    assert rows.points["box_seed2"] == 0
    assert rows.points["box"] == pytest.approx(rows.points["box_seed1"] / 2)
    assert rows.low["box"] < 0


def test_they_can_be_turned_off():
    assert analysed(fails_on_rare_words, experiments=False).experiments.empty


@pytest.mark.parametrize(
    ("experiments", "cause"),
    [
        (
            {"mine": lambda words: words[1:]},
            r"the rewrite mine returned \d words in place of \d.* sentence 1 ",
        ),
        ({"mine": (list, " ".join)}, "the placebo of mine returned str in place of a list"),
        ({"mine": lambda words: [""] * len(words)}, "'', which is no word"),
        ({"mine": lambda words: words[99]}, "mine failed on sentence 1 .*IndexError"),
        ({"mine": "upper"}, "must be a function"),
        ({"common_words": list}, "cannot name a rewrite"),
    ],
)
def test_a_faulty_rewrite_is_refused(experiments, cause):
    with pytest.raises(LingblameError, match=cause):
        analysed(fails_on_rare_words, gold=treebank(5, 1), train=None, experiments=experiments)


def test_a_rewrite_needs_a_live_system():
    with pytest.raises(LingblameError, match="needs a system that can be run"):
        analysed(io.StringIO(GOLD), experiments={"mine": shout})


@pytest.mark.parametrize(
    ("accepts", "is_trained"), [(LAYERS, False), ((WORDS, TAGS), True), ((WORDS,), False)]
)
def test_all_experiments_fit_into_twelve_passes(accepts, is_trained, monkeypatch):
    world, asked, answer = World("udp", 200, 1), [], Box.__call__
    box = Box(
        world, "common_words", True, frozenset(accepts), world.gold.context.train if is_trained else None
    )
    _, corpus = world.subject(box)
    monkeypatch.setattr(
        Box, "__call__", lambda self, words, given: asked.append(len(words)) or answer(self, words, given)
    )
    tables = experiment_tables(corpus, world.gold, LANGUAGE, {"box": box}, 1)
    assert sum(row["reason"] is None for row in tables["measurements"]) == 3 + len(accepts) + 2 * is_trained
    assert MOST_PASSES - 2 < sum(asked) / len(corpus.words) <= MOST_PASSES == 12
