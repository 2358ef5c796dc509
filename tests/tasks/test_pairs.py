"""The task pairs: its files, its scores against published ones, and its causes."""

import io
import json
import lzma

import numpy as np
import pandas as pd
import pytest

import lingblame
from lingblame.formats.given import as_input, file_input
from lingblame.support.errors import LingblameError
from lingblame.tasks.pairs import TASK, PairsOptions, ask_model
from support.commands import lingblame as command
from support.mirror import mirror_path
from support.scoring import judge, notes, read_gold, score
from support.workspace import EXAMPLES

PAIRS = pd.DataFrame(
    {
        "good": ["Dogs bark.", "The cat doesn't sleep.", "Who did Al see after eating?", "She is here."],
        "bad": ["Dogs barks.", "The cat don't sleep.", "Who did Al see eating after?", "She are not here."],
    }
)
SCORES = pd.DataFrame({"good_logprob": [-1.0, -2, -9, -4], "bad_logprob": [-2.0, -3, -4, -5]})
SCORED = PAIRS.join(SCORES)


def wrong_pairs(gold, system, **options):
    items = judge("pairs", gold, system, **options).items
    return np.flatnonzero(items.wrong[items.labelled]).tolist()


def scores_of(*arguments):
    return json.loads(command("score", *arguments, "--task", "pairs", "--json").stdout)


def test_a_pair_is_judged_on_its_first_differing_word():
    evaluation = judge("pairs", PAIRS, SCORES)
    labels = evaluation.label[evaluation.items.labelled].tolist()
    assert labels == ["bark / *barks", "doesn't / *don't", "after / *eating", "is / *are"]
    changes = read_gold("pairs", PAIRS).facts["change"].tolist()
    assert changes == ["one word", "one word", "word order", "several words"]
    bad = evaluation.output_words
    assert bad.words.form[bad.gold_word < 0].tolist() == ["barks", "don't", "eating", "after", "are", "not"]


def test_a_clitic_that_stands_apart_is_one_word():
    facts = read_gold("pairs", pd.DataFrame({"good": ["He is here."], "bad": ["He 'm here."]})).facts
    assert facts.iloc[0].to_dict() == {"bad_form": "'m", "change": "one word"}


@pytest.mark.parametrize(
    "scores",
    [
        SCORES,
        SCORED[::-1].reset_index(drop=True),
        SCORED.rename(columns={"good": "Sentence_Good", "bad": "wrong_sen"}).to_csv(sep=";", index=False),
        (-SCORES).set_axis(["nll_good", "nll_bad"], axis=1),
        (-SCORES).set_axis(["good_bits", "bad_bits"], axis=1),
        SCORES.map(lambda total: str([total / 2] * 2)),
        SCORED.assign(good=PAIRS.good.str.replace(" ", "  ")).iloc[[1, 2, 3, 0]].to_csv(index=False),
    ],
)
def test_scores_in_any_layout_give_one_result(scores):
    assert wrong_pairs(PAIRS, scores) == [2]


@pytest.mark.parametrize("ids", [{"id": [*"abcd"]}, {"UID": [*"xxyy"], "pairID": [0, 1, 0, 1]}])
def test_ids_pair_the_rows(ids):
    assert wrong_pairs(PAIRS.assign(**ids), SCORES.assign(**ids)[::-1].to_csv(index=False)) == [2]


@pytest.mark.parametrize(
    ("scores", "cause"),
    [
        (PAIRS, "holds no scores"),
        (-SCORES, "is above 0, and so no log-probability"),
        (SCORES.set_axis(["good_nll", "bad_nll"], axis=1), "is below 0, and so no cost"),
        (SCORES.assign(good_nll=9, bad_nll=1), "prefers another sentence than good_nll"),
        (SCORES.assign(good_score=-1), "good_logprob and good_score could each hold"),
        (SCORES[["good_logprob"]], "none for the other sentence"),
        (SCORES.assign(bad_logprob=[-1, None, -1, -1]), "row 1: nan is no finite number"),
        (SCORES.assign(good_tokens=1.5, bad_tokens=2), "is no count"),
        (SCORES[:3], "has 3 rows for 4 pairs"),
        (SCORED[:3], "lacks 1 of the 4 ids, first she is here"),
        (SCORED.rename(columns={"good": "bad", "bad": "good"}), "lacks 4 of the 4"),
        (SCORES.assign(good=PAIRS.good[::-1].to_numpy()), "is not what gold has"),
        (SCORED.assign(model=[*"aabb"]), "holds the scores of 2 systems"),
    ],
)
def test_doubtful_scores_are_refused(scores, cause):
    with pytest.raises(LingblameError, match=cause):
        judge("pairs", PAIRS, scores)


def test_a_lenient_reading_counts_a_missing_pair_as_wrong():
    assert wrong_pairs(PAIRS, SCORED[1:], lenient=True) == [0, 2]


def test_ties_and_identical_sentences_are_wrong_and_counted_apart():
    scored = SCORED.assign(good=["Café.", *PAIRS.good[1:]], bad=["Cafe\u0301.", *PAIRS.bad[1:]])
    scored.loc[1, "bad_logprob"] = -2
    figures, evaluation = score("pairs", scored, scored), judge("pairs", scored, scored)
    assert (figures["accuracy"], figures["ties"], figures["identical_sentences"]) == (25, 1, 1)
    assert evaluation.items.forced_by[evaluation.items.labelled].tolist() == [
        "identical_sentences",
        "ties",
        "",
        "",
    ]
    assert "identical in 1 pair" in notes(evaluation)


def test_one_file_may_hold_several_systems_and_several_files_one(tmp_path):
    other = SCORED.assign(model="b", good_logprob=-0.5)[::-1]
    pd.concat([SCORED.assign(model="a"), other]).to_csv(tmp_path / "both.csv", index=False)
    assert {name: each["accuracy"] for name, each in scores_of(tmp_path / "both.csv").items()} == {
        "a": 75,
        "b": 100,
    }
    one, two = tmp_path / "one.csv", tmp_path / "two.jsonl"
    SCORED[:1].to_csv(one, index=False)
    SCORED[1:].to_json(two, orient="records", lines=True)
    assert scores_of(one, "--gold", two)["accuracy"] == 75
    assert "repeats the pairs" in command("score", one, "--gold", one, "--task", "pairs", check=False).stderr


def test_pairs_of_one_sentence_are_resampled_together():
    """Ten versions of each pair say no more than one does."""
    right = np.random.default_rng(1).random(60) < 0.7
    once = pd.DataFrame(
        {"good": [f"w{each} is" for each in range(60)], "good_nll": 2 - right, "bad_nll": 1.5}
    )
    widths = []
    for copies in (1, 10):
        table = pd.concat([once.assign(bad=once.good + "s" * (1 + each)) for each in range(copies)])
        (row,) = (
            lingblame.analyze(table, task="pairs").intervals.query("statistic == 'accuracy'").itertuples()
        )
        widths.append(row.high - row.low)
    assert widths[1] == pytest.approx(widths[0], rel=0.15)


def test_planted_causes_are_found_and_the_gate_sees_a_regression(tmp_path):
    draw, size = np.random.default_rng(2), 1500
    attractors, surplus, is_rare = (
        draw.integers(0, 2, size),
        draw.integers(-1, 2, size),
        draw.random(size) < 0.4,
    )
    verbs = np.where(is_rare, "ran", "saw")
    gold = pd.DataFrame(
        {
            "good": [f"n{number} {verb} it" for number, verb in enumerate(verbs)],
            "bad": [f"n{number} did it" for number in range(size)],
            "attractors": attractors,
            "distance": draw.integers(1, 9, size),
            "genre": draw.choice(["news", "web"], size),
        }
    )

    def analyse(base):
        log_odds = base + 1.5 * attractors + 1.5 * surplus + is_rare
        is_wrong = draw.random(size) < 1 / (1 + np.exp(-log_odds))
        scores = pd.DataFrame(
            {"good_nll": 1 + is_wrong, "bad_nll": 1.5, "good_tokens": 5 + surplus, "bad_tokens": 5}
        )
        train = io.StringIO("saw saw did\n")
        return lingblame.analyze(
            gold,
            {"m": scores},
            tmp_path / str(-base),
            report=False,
            task="pairs",
            train=train,
            hypotheses={"a": "attractors > 0"},
        )

    results = analyse(-3)
    budget = results.budget.query("kind == 'estimated'").set_index("cause")
    assert {"attractors", "more_tokens"} <= set(budget.index[budget.low > 1])
    assert (budget.low[["distance", "genre"]] < 1).all()
    assert results.hypotheses.low.item() > 5
    assert (
        results.sql(
            "SELECT DISTINCT form FROM words WHERE in_budget AND commoner_bad_form = 'yes'"
        ).form.item()
        == "ran"
    )
    analyse(-2)
    assert command("check", "2", "--against", "3", cwd=tmp_path, check=False).returncode == 3


def test_a_hard_paradigm_keeps_its_cost_beside_what_only_it_has():
    """Only the hard one changes the word order, and only it has distances."""
    draw, paradigm = np.random.default_rng(0), np.arange(900) // 300
    is_hard, good = paradigm == 0, [f"n{number} v{draw.integers(99)}" for number in range(900)]
    table = pd.DataFrame(
        {
            "good": good,
            "bad": np.where(
                is_hard, [" ".join(each.split()[::-1]) for each in good], [f"{each}s" for each in good]
            ),
            "UID": paradigm,
            "dependency_length": np.where(is_hard, draw.integers(1, 9, 900), np.nan),
            "good_nll": 1 + (draw.random(900) < np.where(is_hard, 0.5, 0.1)),
            "bad_nll": 1.5,
        }
    )
    results = lingblame.analyze(table, task="pairs")
    line = results.budget.set_index("cause").loc["paradigm"]
    assert 5 < line.low < 40 / 3 < line.high
    assert results.notes.note.str.contains("distance is no cause").any()


def test_the_examples_weaknesses_and_the_gap_between_them():
    folder = EXAMPLES / "pairs"
    results = lingblame.analyze(
        folder / "gold.tsv", sorted(folder.glob("system-*")), task="pairs", train=EXAMPLES / "treebank.conllu"
    )
    for system, value in {"system-a": "Tense=Past", "system-b": "Number=Plur"}.items():
        assert results.findings.text[results.findings.system == system].str.contains(value).any()
    assert len(results.budget_gaps)
    assert not any("SYNCRETIC=YES" in features for features in results.words.features)


@pytest.mark.parametrize("name", ["EN_50k", "EN_10k", "TR_50k"])
def test_scored_multiblimp_files_give_the_published_accuracy(name):
    file = f"multiblimp/scored_{name}-1200.tsv"
    rows = pd.read_csv(mirror_path("lm/expected.tsv"), sep="\t").query("file == @file and figure != 'ties'")
    found = scores_of(mirror_path(f"lm/{file}.xz"))
    assert len(rows) == 5
    for row in rows.itertuples():
        assert found[row.figure.replace("good_has_", "")] == pytest.approx(100 * row.computed, abs=1e-4)


def test_the_turkish_model_is_found_to_follow_token_counts():
    results = lingblame.analyze(mirror_path("lm/multiblimp/scored_TR_50k-1200.tsv.xz"), task="pairs")
    assert results.budget.set_index("cause").low["more_tokens"] > 2
    assert results.findings.text.str.contains("88% of 326 pairs .* 22% of 182 pairs").any()


def test_turblimp_as_published():
    files = [file_input(each, "gold") for each in sorted(mirror_path("lm/turblimp").glob("*.csv.xz"))]
    gold = TASK.read_gold(files, [], PairsOptions())
    scores = pd.DataFrame({"good_nll": [1] * 4000, "bad_nll": 2})
    evaluation = TASK.evaluate(gold, as_input(scores, "system"), PairsOptions())
    assert evaluation.tallies["identical_sentences"] >= 10
    assert gold.facts["phenomenon"].nunique() == 4


@pytest.mark.parametrize(("name", "accuracy"), [("blimp", 96.7), ("multiblimp", 93)])
def test_the_harness_logs_give_its_accuracy(name, accuracy):
    (log,) = mirror_path("lm/lm-eval/made-here").glob(f"*/samples_{name}_*")
    assert scores_of(log)["accuracy"] == pytest.approx(accuracy)


@pytest.mark.slow
@pytest.mark.parametrize(("name", "prefix"), [("blimp", " "), ("multiblimp", "")])
def test_a_model_gives_the_harness_likelihoods(name, prefix):
    pytest.importorskip("transformers")
    from lingblame.systems.language_models import Scorer

    (log,) = mirror_path("lm/lm-eval/made-here").glob(f"*/samples_{name}_*")
    rows = [json.loads(line) for line in lzma.decompress(log.read_bytes()).splitlines()[:12]]
    gold = read_gold("pairs", pd.DataFrame([row["doc"] for row in rows]))
    try:
        found = ask_model(Scorer("distilbert/distilgpt2"), gold, PairsOptions(prefix=prefix))
    except LingblameError as fault:
        pytest.skip(f"needs the model: {fault}")
    logged = np.array([[float(answer[0]) for answer in row["filtered_resps"]] for row in rows])
    assert found[["good_logprob", "bad_logprob"]].to_numpy() == pytest.approx(logged, abs=1e-3)


@pytest.mark.parametrize("placeholder", [0, -9999, "[-1.5, -9999.0]"])
def test_a_placeholder_is_no_score(placeholder):
    with pytest.raises(LingblameError, match=r"column good_logprob, row 1: .* is a placeholder"):
        judge("pairs", PAIRS, SCORES.assign(good_logprob=[-1, placeholder, -100, -4]))


def test_the_order_of_the_pairs_moves_no_interval():
    place = np.arange(300)
    pairs = pd.DataFrame({"good": [f"a{each} b" for each in place], "bad": "a c", "good_logprob": -2.0})
    pairs["bad_logprob"] = np.select([place < 20, place < 90], [-2, -1], -3)
    ordered, shuffled = (
        lingblame.analyze(each, task="pairs", hypotheses={"few": "sentence < 3"})
        for each in (pairs, pairs.sample(frac=1, random_state=0))
    )
    one, other = (each.budget.set_index("cause").loc["ties", ["low", "high"]] for each in (ordered, shuffled))
    assert one.tolist() == pytest.approx(other.tolist())
    # Wilson's interval for 20 of 300.
    assert one.tolist() == pytest.approx([4.36, 10.07], abs=0.1)
    assert "it selects scored pairs in" in " ".join(ordered.sql("FROM findings").text)
