"""A user's hypotheses: their counts, costs, controls and refusals."""

from dataclasses import replace

import numpy as np
import pytest
from scipy.special import expit

import lingblame
from lingblame import LingblameError
from lingblame.analysis.context import CorpusAnalysis
from lingblame.analysis.hypotheses import hypothesis_rows
from lingblame.analysis.settings import DiagnosisSettings, Hypothesis
from lingblame.formats.frames import Frame
from lingblame.store.selection import selector
from support.evaluated import tabulated
from support.planted_causes import exposure, real_diagnosis, with_errors
from support.planted_tables import planted_words, with_outcomes

LOANS, TECHNICAL = "origin = 'loan'", "field = 'technical'"
WORDS, LOG_ODDS = planted_words(300, seed=1)
TABLE, TRUTH = with_outcomes(WORDS, LOG_ODDS, 1.5, seed=1)


def asking(table):
    evaluated = tabulated(Frame("gold", table), {}, task="table")
    select = selector(evaluated.corpus, lambda builder: builder.add(evaluated.tables, corpus="gold"))
    diagnosis = CorpusAnalysis(evaluated.corpus, DiagnosisSettings(), 1, select=select)
    return lambda where, *control: hypothesis_rows(
        diagnosis, {"h": Hypothesis(where=where, control=control)}
    )[0]


@pytest.fixture(scope="module")
def ask():
    labels = np.where(TABLE.is_error, "other", "sense")
    return asking(TABLE.assign(label="sense", predicted_label=labels))


def test_named_hypotheses_get_counts_costs_and_adjusted_p_values():
    hypotheses = {"loans": LOANS, "technical": TECHNICAL, "native": "origin = 'native'", "none": "false"}
    results = lingblame.analyze(TABLE, task="table", hypotheses=hypotheses)
    rows, loans = results.hypotheses.set_index("name"), TABLE[TABLE.origin == "loan"]
    assert rows.loc["loans", ["tokens", "error_rate"]].tolist() == [
        len(loans),
        pytest.approx(loans.is_error.mean()),
    ]
    assert rows.low["loans"] < TRUTH < rows.high["loans"]
    tested = rows.dropna(subset="points").sort_values("p_unadjusted")
    holm = np.minimum(np.maximum.accumulate(tested.p_unadjusted * [3, 2, 1]), 1)
    assert tested.p_value.tolist() == pytest.approx(holm.tolist(), rel=1e-9, abs=0)
    texts = results.sql("FROM findings WHERE kind = 'hypothesis'").set_index("topic").text
    verdicts = {
        "loans": "holds",
        "technical": "is not supported",
        "native": "is reversed",
        "none": "cannot be",
    }
    assert all(
        texts[name].startswith(f"The hypothesis {name} {verdict}") for name, verdict in verdicts.items()
    )


def test_a_confounder_is_adjusted_for_unless_the_user_leaves_it_out(ask):
    adjusted, confounded = ask(TECHNICAL), ask(TECHNICAL, "-origin")
    assert adjusted["low"] < 0 < adjusted["high"] < adjusted["raw_points"]
    assert confounded["low"] > adjusted["high"]
    assert "origin" in adjusted["controls"]
    assert "origin" not in confounded["controls"]


def test_words_that_are_hard_through_their_long_arcs_cost_only_indirectly():
    real, random = real_diagnosis("el_gdt"), np.random.default_rng(0)
    wrong = random.random(len(real.corpus.words)) < 0.05 + 0.4 * exposure("el_gdt", "arc_length")
    conjuncts = real.corpus.words.relation == "conj"

    def select(_):
        return {"planted": conjuncts}

    select.columns = lambda _: frozenset({"relation"})
    analysis = replace(with_errors(real, {"planted": wrong}), select=select)
    (row,) = hypothesis_rows(analysis, {"conjuncts": Hypothesis(where="relation = 'conj'")})
    assert row["low"] < 0 < row["low_with_indirect"]
    assert row["points_with_indirect"] > row["high"]


def test_a_condition_can_be_a_control(ask):
    assert ask(TECHNICAL, "-origin", LOANS)["points"] == pytest.approx(ask(TECHNICAL)["points"], abs=0.05)


def test_a_hypothesis_on_the_part_of_speech_is_not_adjusted_away(ask):
    log_odds = LOG_ODDS + 1.5 * (WORDS.origin == "loan")
    truth = 100 * np.mean(expit(log_odds) - expit(log_odds - 0.5 * (WORDS.upos == "VERB")))
    row = ask("upos = 'VERB'")
    assert 0 < row["low"] < truth < row["high"]


def test_to_name_an_outcome_without_reading_it_is_not_circular(ask):
    for condition in ("is_error IS NOT NULL", "loss IS NOT NULL", "form <> 'is_error' -- is_error"):
        assert ask(f"{LOANS} AND {condition}")["points"] == ask(LOANS)["points"]


def test_every_stored_condition_can_be_tested():
    table = TABLE.assign(is_error=TABLE.is_error.astype("boolean").mask(TABLE.index % 50 == 0))
    table = table.assign(feats=np.where(table.origin == "loan", "Case=Dat", "Case=Nom")).drop(
        columns="origin"
    )
    results, ask = lingblame.analyze(table, task="table"), asking(table)
    for view in ("slices", "breakdowns", "budget_levels"):
        rows = results.sql(f"FROM {view} WHERE tokens BETWEEN 100 AND 2500").dropna(subset="where")
        assert len(rows)
        assert [ask(where)["reason"] for where in rows["where"]] == [None] * len(rows)
    assert results.slices["where"].str.contains("is_error IS NOT NULL").all()


def test_a_column_of_feats_is_its_category():
    ask = asking(
        TABLE.assign(feats=np.where(TABLE.origin == "loan", "Case=Dat", "Case=Nom")).drop(columns="origin")
    )
    by_column, by_feature = ask("\"case\" = 'Dat'"), ask("list_contains(features, 'U:Case=Dat')")
    assert by_column["points"] == ask("feats = 'Case=Dat'")["points"] > 0
    assert by_column["points"] == pytest.approx(by_feature["points"], abs=0.01)
    assert "morphology" not in by_column["controls"]
    by_name, by_category = (ask(TECHNICAL, "-morphology", name)["points"] for name in ("case", "Case"))
    assert by_name == by_category < ask(TECHNICAL, "-morphology")["low"]


def test_a_hard_word_is_found_but_proves_no_class_hard():
    is_hard = WORDS.index % 20 == 0
    ask = asking(TABLE.assign(form=WORDS.form.mask(is_hard, "w99997"), is_error=TABLE.is_error | is_hard))
    assert ask("form = 'w99997'")["low"] > 3
    assert ask("form LIKE '%7'")["points"] < ask("form LIKE '%7'")["raw_points"] / 2


def test_hypotheses_without_an_effect_are_rejected_at_the_stated_rate(ask):
    p_values = np.array([ask(f"hash(sentence, position, {n}) % 5 = 0")["p_value"] for n in range(40)])
    assert (p_values < 0.05).sum() <= 5
    assert 0.35 < p_values.mean() < 0.7


@pytest.mark.parametrize(
    ("where", "reason"),
    [
        ("sentence < 4", "selects scored words in 3 sentences"),
        ("true", "leaves out scored words in 0 sentences"),
        ("is_error AND position > 2", "circular"),
        ("loss > 0", "circular"),
        ("error_kind IS NOT NULL", "circular"),
        ("nullif(is_error, false) IS NOT NULL", "circular"),
        ("is_error IS NOT NULL AND form IN (SELECT form FROM words WHERE words.IS_ERROR)", "circular"),
        ("predicted_label <> label", "circular"),
        ("NOT seen", "seen is empty without --train"),
        ("subwords > 2", "subwords is empty without --tokenizer"),
    ],
)
def test_what_cannot_be_tested_gets_a_reason_and_no_cost(ask, where, reason):
    row = ask(where)
    assert reason in row["reason"]
    assert np.isnan([row["points"], row["p_value"]]).all()


@pytest.mark.parametrize(
    ("where", "control", "message"),
    [
        ("orign = 'loan'", (), 'hypothesis h: .*column "orign" not found'),
        (LOANS, ["feild"], "a control must be a cause, a column of words or a condition"),
        (LOANS, ["-feild"], "control -feild: names none of .*field"),
        (LOANS, ["is_error"], "would explain any error away"),
        (LOANS, ["predicted_label"], "would explain any error away"),
    ],
)
def test_a_bad_hypothesis_is_refused_with_its_cause(ask, where, control, message):
    with pytest.raises(LingblameError, match=message):
        ask(where, *control)
