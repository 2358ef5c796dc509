"""The views `losses`, `budget`, `budget_levels` and `budget_gaps`, and their lines in metrics.json."""

import io
import json

import numpy as np
import pandas as pd
import pytest

import lingblame
from lingblame import LingblameError
from lingblame.analysis.budget.gaps import default_pairs
from lingblame.analysis.budget.tables import analyse
from lingblame.tasks.registry import TASKS
from support.evaluated import diagnosis_of
from support.mirror import conll2018
from support.planted_causes import BASELINE, content, real_diagnosis
from support.planted_tables import planted_words, table_diagnosis, with_outcomes
from support.samples import conllu_text
from support.workspace import EXAMPLES

DATIVE = "feats LIKE '%Case=Dat%'"
GOLD = {
    **dict.fromkeys(["upos", "feats", "lemma"], "tagging/gold.conllu"),
    **{task: f"{task}/reference.txt" for task in ("asr", "translation")},
    "items": "items/system-a.jsonl",
    "mt": "mt/gold.tags",
    "mqm": "mqm/ratings.tsv",
    "esa": "esa/ratings.csv",
    "table": "table/outcomes.csv",
}


def mistagged(text):
    """Every fourth noun becomes an adjective, and half of those get a wrong relation too."""
    rows = [line.split("\t") for line in text.splitlines()]
    for place, row in enumerate([row for row in rows if row[3:4] == ["NOUN"]][::4]):
        row[3], row[7] = "ADJ", "dep" if place % 2 and row[7] != "root" else row[7]
    return "\n".join(map("\t".join, rows)) + "\n"


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    out, a = tmp_path_factory.mktemp("budget"), EXAMPLES / "udp/system-a.conllu"
    lingblame.analyze(
        EXAMPLES / "udp/gold.conllu",
        {"a": io.StringIO(mistagged(a.read_text())), "b": EXAMPLES / "udp/system-b.conllu"},
        out,
        train=EXAMPLES / "treebank.conllu",
        hypotheses={"datives": DATIVE, "nothing": "false"},
    )
    return out


@pytest.fixture(scope="module")
def results(folder):
    return lingblame.open_results(folder)


def tables_of(diagnosis):
    return {name: pd.DataFrame(rows) for name, rows in analyse(diagnosis).items()}


def lines_of(diagnosis):
    return tables_of(diagnosis)["budget"].set_index("cause")


@pytest.mark.parametrize("task", TASKS)
def test_the_lines_and_the_losses_of_every_task_add_up(task):
    gold = EXAMPLES / GOLD[task] if task in GOLD else next(EXAMPLES.glob(f"{task}/gold.*"))
    diagnosis = diagnosis_of(gold, {each.stem: each for each in gold.parent.glob("system-*")}, task=task)
    tables = tables_of(diagnosis)
    for name, output in diagnosis.corpus.outputs.items():
        items = output.evaluation.items
        total = (
            diagnosis.corpus.task.scale.link.points
            * (items.lost.sum() + sum(each.sum() for each in items.extra.values()))
            / items.in_budget.sum()
        )
        lines, counted = (tables[each][tables[each].system == name] for each in ("budget", "losses"))
        assert total > 0
        assert lines.points.sum() == pytest.approx(total)
        assert counted.groupby("by").points.sum().to_numpy() == pytest.approx(total)
        causes = lines[lines.kind != "floor"]
        assert ((causes.low >= 0) & (causes.low <= causes.points) & (causes.points <= causes.high)).all()
        assert 0 <= lines.points.iloc[-1] <= total + 1e-9
        levels = tables["budget_levels"].query("system == @name").groupby("cause").points.sum()
        assert levels.to_dict() == pytest.approx(
            lines.query("kind == 'estimated'").set_index("cause").points.to_dict()
        )
    assert (tables["budget"].kind == "estimated").any()


def test_the_total_is_100_minus_las(results):
    las = results.sql("SELECT value FROM scores WHERE metric = 'las' ORDER BY system").value
    sums = results.sql("SELECT sum(points) AS points FROM budget GROUP BY system ORDER BY system")
    assert sums.points.tolist() == pytest.approx((100 - las).tolist())
    assert set(results["losses"]["by"]) == {"kind", "relation", "upos"}


def test_each_system_is_charged_with_its_own_weakness(results):
    first = results.sql("FROM findings WHERE kind = 'budget' AND cost IS NOT NULL ORDER BY system, rank")
    assert first[first.system == "a"].topic.tolist() == ["morphology", "tags"]
    assert first[first.system == "b"].topic.tolist() == ["morphology"]
    assert "Case=Dat" in first[first.system == "b"].text.item()


def test_each_condition_selects_the_words_that_its_row_counts(results):
    rows = results.sql(
        """SELECT system, "where", tokens, errors FROM budget_levels WHERE "where" IS NOT NULL
        UNION ALL SELECT system, "where", coalesce(items, errors), errors FROM losses"""
    )
    assert len(rows) > 50
    for system, where, tokens, errors in rows[rows.system == "a"][::2].itertuples(index=False):
        found = results.sql(
            f"SELECT count(*), count_if(is_error) FROM words WHERE system = ? AND ({where})", [system]
        )
        assert found.fillna(0).iloc[0].tolist() == [tokens, errors], where


def test_a_gap_adds_up_to_the_difference_of_the_totals_and_names_the_weakness(results):
    totals = results["budget"].groupby("system").total.first()
    gaps = results["budget_gaps"].pivot(index="cause", columns="system", values="points")
    assert gaps.a.sum() == pytest.approx(totals.a - totals.b)
    assert gaps.b.to_dict() == pytest.approx((-gaps.a).to_dict())
    assert gaps.drop("general").a.idxmax() == "tags"
    assert results.gap("b", "a").set_index("cause").points.to_dict() == pytest.approx(gaps.b.to_dict())


def test_errors_that_are_only_added_are_charged_to_their_cause():
    table, _ = with_outcomes(*planted_words(300, seed=0), 0, seed=0)
    for is_added, cause in ((table.origin == "loan", "origin"), (table.index % 3 == 0, "general")):
        worse = table.assign(is_error=table.is_error | (is_added & (table.index % 2 == 0)))
        gap = (
            tables_of(table_diagnosis(a=worse, b=table))["budget_gaps"]
            .query("system == 'a'")
            .set_index("cause")
        )
        assert gap.points[cause] > 0.7 * gap.total[cause] > 5


def test_morphology_has_three_parts_and_names_the_values_that_carry_it(results):
    levels = results.sql(
        "FROM budget_levels WHERE system = 'b' AND cause = 'morphology' ORDER BY points DESC"
    )
    parts = levels.groupby("part")
    assert set(parts.groups) <= {"values", "sparsity", "syncretism"} > {"values"}
    assert parts.points.sum().tolist() == pytest.approx(parts.part_points.first().tolist())
    assert "Case=Dat" in levels.level[0]


def test_a_wrong_sentence_boundary_is_no_wrong_tokenisation():
    gold = conllu_text("dogs/NOUN/2/nsubj bark/VERB/0/root cats/NOUN/4/nsubj purr/VERB/2/parataxis")
    system = conllu_text("dogs/NOUN/2/nsubj bark/VERB/0/root", "cats/NOUN/2/nsubj purr/VERB/0/root")
    lines = lines_of(diagnosis_of(gold, {"s": system}))
    assert lines.points.to_dict() == {"sentence_splitting": 25, "tokenisation": 0, "floor": 0}


def test_metrics_json_has_the_lines_and_the_hypotheses(folder, results):
    (metrics,) = json.loads((folder / "metrics.json").read_text(), parse_constant=pytest.fail).values()
    for row in results["budget"].itertuples():
        assert metrics[row.system]["budget"][row.cause] == pytest.approx(row.points, abs=0.005)
    cost = results.sql("FROM hypotheses WHERE system = 'b' AND name = 'datives'").points.item()
    assert metrics["b"]["hypotheses"] == {"datives": round(cost, 2)}


def test_errors_that_tokenisation_forces_are_counted():
    gold = conllu_text(
        "ice/NOUN/3/nsubj cream/NOUN/1/flat melts/VERB/0/root", "my/PRON/2/det hot/ADJ/0/root dog/NOUN/2/flat"
    )
    system = conllu_text(
        "ice/NOUN/3/obj cream/NOUN/1/flat melts/VERB/0/root", "my/PRON/2/det hotdog/NOUN/0/root"
    )
    lines = lines_of(diagnosis_of(gold, {"s": system}))
    assert lines.points.to_dict() == pytest.approx({"tokenisation": 50, "floor": 100 / 6})


@pytest.mark.parametrize(
    ("sentences", "rate", "reason"),
    [(9, 0.5, "sentences: 9"), (50, 0, "errors: 0"), (50, 1, "right answers: 0")],
)
def test_too_little_to_go_on_gives_a_floor_and_says_why(sentences, rate, reason):
    words, _ = planted_words(sentences, seed=0)
    tables = tables_of(table_diagnosis(s=words.assign(is_error=words.index % 2 < 2 * rate)))
    assert tables["budget"].set_index("cause").points.to_dict() == {"floor": 100 * rate}
    assert tables["notes"].note.str.contains(f"estimates no cause: too few {reason}").any()
    assert tables["findings"].empty


def test_a_note_names_the_options_that_add_causes():
    diagnosis = diagnosis_of(EXAMPLES / "udp/gold.conllu", {"a": EXAMPLES / "udp/system-a.conllu"})
    tables = tables_of(diagnosis)
    assert not {"rarity", "rare_construction", "subwords"} & set(tables["budget"].cause)
    assert all(option in tables["notes"].note.item() for option in ("--train", "--tokenizer"))


def test_the_commonest_value_of_a_column_may_be_the_hard_one():
    words, log_odds = planted_words(300, seed=0)
    table, gain = with_outcomes(words, log_odds + 2, -2, seed=0)
    tables = tables_of(table_diagnosis(s=table))
    line = tables["budget"].set_index("cause").loc["origin"]
    # All words would gain what the loans do.
    assert line.low < -gain * (table.origin == "native").sum() / (table.origin == "loan").sum() < line.high
    assert "origin native" in tables["findings"].set_index("topic").text["origin"]


def challenge_set():
    """Four constructions of 200 items, right in 10, 50, 70 and 95% of them."""
    construction = np.repeat(["island", "agreement", "binding", "negation"], 200)
    is_error = np.tile(np.arange(200) * 37 % 200, 4) >= np.repeat([20, 100, 140, 190], 200)
    return pd.DataFrame(
        {"sentence": np.arange(800) + 1, "form": "item", "construction": construction, "is_error": is_error}
    )


def cost_of_construction(table, **more):
    return lingblame.analyze(table, task="table", **more).budget.set_index("cause").loc["construction"]


def test_nine_rows_fewer_leave_a_balanced_challenge_sets_budget_as_it_is():
    table = challenge_set()
    for dropped in ([], [*range(200, 203), *range(400, 403), *range(600, 603)], range(9)):
        line = cost_of_construction(table.drop(dropped))
        assert line.points == pytest.approx(line.total - 5, abs=2)


def test_a_baseline_or_an_ordered_categorical_sets_the_reference():
    table = challenge_set().query("construction != 'negation'")
    named = cost_of_construction(table, baselines={"construction": "binding"})
    assert named.reference == "construction binding"
    assert named.points == pytest.approx(named.total - 30, abs=1)
    ordered = pd.Categorical(table.construction, ["binding", "island", "agreement"], ordered=True)
    assert cost_of_construction(table.assign(construction=ordered)).points == pytest.approx(named.points)


def test_a_baseline_that_is_the_hard_value_costs_nothing_and_a_finding_says_why():
    results = lingblame.analyze(challenge_set(), task="table", baselines={"construction": "island"})
    assert results.budget.set_index("cause").points["construction"] == 0
    assert results.findings.text.str.contains("construction island harder than others").any()


@pytest.mark.parametrize(
    ("baselines", "message"),
    [
        ({"construct": "island"}, "names none of .*construction"),
        ({"construction": "isle"}, "no word has 'isle'"),
    ],
)
def test_a_baseline_that_does_not_exist_is_refused(baselines, message):
    with pytest.raises(LingblameError, match=message):
        cost_of_construction(challenge_set(), baselines=baselines)


def test_the_lowest_numbers_of_a_column_may_be_the_hard_ones():
    table = challenge_set()
    table["construction"] = table.index // 8
    assert cost_of_construction(table).points > 30
    assert cost_of_construction(table, baselines={"construction": 60}).reference == "construction 49 to 73"


def test_a_system_is_the_mean_of_its_runs_and_their_differences_widen_its_interval():
    gold, (a, b) = EXAMPLES / "udp/gold.conllu", (EXAMPLES / f"udp/system-{each}.conllu" for each in "ab")
    results = lingblame.analyze(gold, {"p": lingblame.Runs(a, b)}, hypotheses={"datives": DATIVE})
    for rows in (results.budget.query("cause == 'morphology'"), results.hypotheses):
        system, *runs = (rows.set_index("system").loc[name] for name in ("p", "p_seed1", "p_seed2"))
        assert system.points == pytest.approx((runs[0].points + runs[1].points) / 2)
        assert system.high - system.low > max(each.high - each.low for each in runs)


def test_a_column_named_like_a_line_gets_a_line_of_its_own():
    table, _ = with_outcomes(*planted_words(100, seed=0), 2, seed=0)
    lines = lines_of(table_diagnosis(s=table.rename(columns={"origin": "floor"})))
    assert lines.kind[["floor", "floor_column"]].tolist() == ["floor", "estimated"]


def test_many_systems_are_set_against_the_best():
    words, log_odds = planted_words(30, seed=0)
    systems = {f"s{effect}": with_outcomes(words, log_odds, effect, 0)[0] for effect in range(7)}
    assert default_pairs(table_diagnosis(**systems)) == [(f"s{effect}", "s0") for effect in range(1, 7)]
    assert len(default_pairs(table_diagnosis(**dict(list(systems.items())[:6])))) == 30


def test_the_hungarian_baseline():
    diagnosis = real_diagnosis("hu_szeged")
    lines = lines_of(diagnosis)
    correct, words, _ = diagnosis.corpus.outputs[BASELINE].evaluation.counts["las"].sum(axis=0)
    assert lines.points.sum() == pytest.approx(100 - 100 * correct / words)
    assert lines.points["floor"] < lines.points.sum() / 3
    assert lines.points_with_indirect["rarity"] > lines.high["rarity"]


def test_a_finding_says_so_if_its_points_are_not_those_of_the_score(results):
    ner = diagnosis_of(EXAMPLES / "ner/gold.txt", {"a": EXAMPLES / "ner/system-a.txt"}, task="ner")
    assert (
        tables_of(ner)["findings"]
        .query("kind == 'budget'")
        .text.str.contains("points of entity error rate")
        .all()
    )
    assert not results.findings.query("kind == 'budget'").text.str.contains("points of").any()


def test_findings_allow_for_words_that_the_tokeniser_lost():
    """HIT-SCIR has the lower error rate on Hebrew, and yet loses more, since it cuts fewer words right."""
    gold, teams = conll2018("he_htb")
    systems = {name: content(teams[f"{name}-18"]) for name in ("HIT-SCIR", "Uppsala")}
    findings = tables_of(diagnosis_of(content(gold), systems))["findings"]
    texts = findings[findings.system == "HIT-SCIR"].set_index(["kind", "topic"]).text
    assert "more than Uppsala to wrong tokenisation" in texts["gap", "tokenisation"]
    counted = texts.str.contains("tokenisation") & texts.str.contains(r"\d errors")
    assert texts.index[counted].tolist() == [("budget", "tokenisation")]


def test_a_gap_that_spares_the_hardest_topic_is_not_general():
    random = np.random.default_rng(0)
    topic = random.choice(list("abc"), 600)
    items = pd.DataFrame({"text": [f"question {number}" for number in range(600)], "topic": topic})
    right = random.random(600) < np.where(topic == "c", 0.45, 0.8)
    worse = right & ((topic == "c") | (random.random(600) < 0.55))
    systems = {"old": items.assign(correct=right), "new": items.assign(correct=worse)}
    gaps = lingblame.analyze(systems=systems, task="items").budget_gaps
    lines = gaps[gaps.system == "new"].set_index("cause")
    assert lines.points["topic"] > 2 / 3 * lines.total["topic"]
    assert lines.p_value["topic"] < 0.05 < lines.p_value["general"]


def test_a_system_that_joins_nearly_all_sentences_has_conditions_that_run(tmp_path):
    """Its sentence boundaries then have a counted part, and no level to estimate."""
    gold, systems = conll2018("pcm_nsc")
    (tmp_path / "gold.conllu").write_text(content(gold), encoding="utf-8")
    (tmp_path / "joined.conllu").write_text(content(systems["AntNLP"]), encoding="utf-8")
    results = lingblame.analyze(tmp_path / "gold.conllu", tmp_path / "joined.conllu", tmp_path / "out")
    where = results.budget.set_index("cause")["where"]["sentence_splitting"]
    assert results.sql(f"SELECT count(*) FROM words WHERE {where}").iloc[0, 0] == 173
