"""Each task with labels, through the whole analysis: one system fails on genitives, and another at random.

test_text_tasks.py does the same for running text.
"""

import io
from functools import partial
from itertools import chain

import pytest

from lingblame import analyze
from support.toy_language import files, language

Dice = language.Dice
SENTENCES = language.make_sentences("planted", 250)
TAGGED = files.tagged_file(SENTENCES, Dice(""), {})


def with_slips(text, column, wrong, dice, weakness):
    """Unlike in the example files, any word can go wrong. `wrong` takes its row."""
    words, rows = chain.from_iterable(SENTENCES), [line.split("\t") for line in text.split("\n")]
    for row in (row for row in rows if row[0].isdecimal()):
        row[column] = wrong(row) if language.slips(dice, weakness, next(words)) else row[column]
    return "\n".join(map("\t".join, rows))


WRITERS = {
    "udp": partial(with_slips, files.udp_file(SENTENCES, Dice(""), None), 7, lambda _: "dep"),
    "vmwe": partial(
        with_slips,
        files.vmwe_file(SENTENCES, Dice(""), None),
        10,
        lambda row: f"{row[10]};9{row[0]}:VID".removeprefix("*;"),
    ),
    **{
        task: lambda dice, weakness, task=task: files.tagged_file(SENTENCES, dice, {task: weakness})
        for task in ("upos", "feats", "lemma")
    },
    "ner": lambda *how: files.ner_file(SENTENCES, *how),
    "sem": lambda *how: files.sem_file(SENTENCES, *how),
    "inflection": lambda *how: files.inflection_file(files.paradigm_cells("", 1), *how),
}


def analysed(task):
    luck = Dice(task)
    weaknesses = {"planted": lambda word: word.has(Case="Gen"), "random": lambda _: luck.chance(0.1)}
    if task == "table":
        return analyze(
            io.StringIO(files.table_file(SENTENCES, Dice("errors"), weaknesses)), task=task, classifier=True
        )
    write = WRITERS[task]
    systems = {name: io.StringIO(write(Dice(name), each)) for name, each in weaknesses.items()}
    tagged = io.StringIO(TAGGED) if task in ("ner", "sem") else None
    return analyze(io.StringIO(write(luck, None)), systems, task=task, tagged=tagged, classifier=True)


@pytest.fixture(scope="module", params=[*WRITERS, "table"])
def results(request):
    return analysed(request.param)


def causes(results, system):
    """The findings that blame something, without the errors that are only counted."""
    blaming = "kind IN ('budget', 'slice') AND p_value IS NOT NULL"
    return results.sql(f"FROM findings WHERE system = ? AND {blaming} ORDER BY rank", [system])


def test_the_planted_cause_is_the_top_finding(results):
    top = results.findings.query("system == 'planted' and rank == 1").iloc[0]
    assert top["topic"] == "morphology" or "case=gen" in top["text"].lower()
    best = causes(results, "planted").iloc[0]
    shown = results.sql(
        f"SELECT feats FROM words WHERE system = 'planted' AND is_error AND ({best['where']})"
    )
    assert len(shown) > 50
    assert shown["feats"].str.lower().str.contains("case=gen").all()


def test_the_budget_and_the_forest_blame_morphology_only_where_it_is_planted(results):
    budget = results.budget.query("kind == 'estimated'")
    assert budget.query("system == 'planted'").nlargest(1, "points")["cause"].item() == "morphology"
    gain = results.morphology_gain.set_index("system")["delta_f1"]
    assert gain["planted"] > max(2 * gain["random"], 0.1)


def test_random_errors_give_no_finding(results):
    assert causes(results, "random")["text"].tolist() == []


@pytest.mark.parametrize("is_planted", [True, False])
def test_quality_tags_which_judge_one_text_at_a_time(is_planted):
    tags = files.tags_file(SENTENCES, Dice("mt"), lambda word: is_planted and word.has(Case="Gen"), gaps=True)
    text = io.StringIO("".join(files.text_of(sentence) + "\n" for sentence in SENTENCES))
    found = causes(analyze(io.StringIO(tags), {"mine": text}, task="mt", tagged=io.StringIO(TAGGED)), "mine")
    assert ["Case=Gen" in text for text in found["text"][:1]] == [True] * is_planted


def test_scores_have_intervals_and_a_ranking_and_their_losses_add_up(results):
    intervals = results.intervals.dropna(subset="low")
    assert set(intervals["system"]) == set(results.ranking["system"]) == {"planted", "random"}
    total = results.budget.groupby("system")["points"].sum()
    for (system, _), points in results.losses.groupby(["system", "by"])["points"].sum().items():
        assert points == pytest.approx(total[system])
