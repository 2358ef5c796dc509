import re
import shutil
from pathlib import Path
from statistics import stdev

import duckdb
import pytest
from lingblame.report.findings.corpus import corpus_findings, undecided
from lingblame.report.findings.evidence import beats_null, clears, mean_of
from lingblame.report.findings.output import output_findings
from lingblame.report.findings.phrases import slice_words
from lingblame.report.findings.study import scheme_findings, task_findings
from scipy import stats

import lingblame
from lingblame.cli.summary import print_summary
from lingblame.report.reader import open_reader
from report.samples import HOSTILE, NOISY_SYSTEMS
from support.workspace import EXAMPLES


def texts(findings):
    return [finding.text.striptags() for finding in findings]


def test_the_first_finding_is_the_planted_weakness_with_the_figures_of_the_database(pair):
    top = pair.results.sql("FROM slices WHERE system = 'b' AND rank = 1").iloc[0]
    with open_reader(pair.results) as reader:
        first = texts(output_findings(reader, reader.output("gold", "b")))[0]
    assert first == (
        f"Words with Case=Dat are {top.error_rate:.1%} wrong (95% CI {top.low:.1%} to {top.high:.1%}; q < "
        f"0.001), {top.lift:.1f} times the overall rate, and hold {top.error_share:.1%} of the errors."
    )


def test_a_lead_is_stated_for_the_better_system(tmp_path):
    systems = {"flawed": EXAMPLES / "udp/system-a.conllu", "perfect": EXAMPLES / "udp/gold.conllu"}
    results = lingblame.analyze(systems["perfect"], systems, tmp_path)
    pair = results.sql("FROM comparisons WHERE system = 'perfect' AND metric = 'las'").iloc[0]
    with open_reader(results) as reader:
        assert texts(corpus_findings(reader, "gold"))[0] == (
            f"perfect beats flawed by 7.81 points of LAS (95% CI {pair.low:.2f} to {pair.high:.2f}; "
            "adjusted p < 0.001)."
        )
        assert undecided(reader, "gold") == []


def test_random_errors_give_no_findings(study):
    with open_reader(study.results) as reader:
        outputs = reader.rows("outputs", "noise")
        assert len(outputs) == NOISY_SYSTEMS
        assert [text for output in outputs for text in texts(output_findings(reader, output))] == []
        assert corpus_findings(reader, "noise") == []
        assert undecided(reader, "noise")[0].startswith("The test cannot tell")


def test_every_finding_has_its_uncertainty_and_importance_its_floor(study):
    with open_reader(study.results) as reader:
        findings = [*task_findings(reader, "udp"), *scheme_findings(reader)]
        assert findings
        for corpus in reader.corpora:
            findings += corpus_findings(reader, corpus)
            findings += [
                each for row in reader.rows("outputs", corpus) for each in output_findings(reader, row)
            ]
    assert [text for text in texts(findings) if not re.search(r"95% CI|\b[pq] [<=≤]|SD \d", text)] == []
    on_importance = texts(each for each in findings if "importance" in (each.href or ""))
    assert on_importance
    assert all("floor of" in text for text in on_importance)


def test_a_mean_change_over_treebanks_is_that_of_the_view(study):
    changes = study.results.sql("FROM encoding_gain WHERE parser = 'narrow'").cnc_change
    low, high = stats.ttest_1samp(changes, 0).confidence_interval()
    with open_reader(study.results) as reader:
        (finding,) = [text for text in texts(scheme_findings(reader)) if "as a mean" in text]
    assert (
        f"by {changes.mean():+.2f} points, as a mean over 5 treebanks (95% CI {low:.2f} to {high:.2f})"
        in finding
    )


def test_findings_on_encodings_follow_their_tables(study, tmp_path):
    shutil.copy(study.results.path, tmp_path)
    with duckdb.connect(tmp_path / "results.duckdb") as database:
        database.execute("""
            UPDATE encoding_choices
            SET verdict = 'gain', recommended = 'prep', test_gain = 2, low = 1, high = 3;
            DELETE FROM encoding_differences;
            INSERT INTO encoding_differences VALUES
                ('qab', 'narrow_prep', 1, 'REL=obl', 1, 50, 0.3, 0.2, 0.1, 0.15, 0.001, 0.02),
                ('qab', 'narrow_prep', 2, 'REL=case', 1, 40, 0.1, 0.3, -0.2, 0.01, 0.001, 0.02);
            UPDATE regressions SET r = -0.9, p = if(predictor = 'dlm_ratio', 0.002, 0.02)
            WHERE parser = 'narrow';
        """)
    with open_reader(lingblame.open_results(tmp_path)) as reader:
        found = texts([*corpus_findings(reader, "qab"), *scheme_findings(reader)])
    assert [text for text in found if text.startswith(("Train", "With the encoding"))] == [
        "Train narrow on the encoding prep: it was best on dev, and gains 2.00 points of LAS on test after "
        "converting back (95% CI 1.00 to 3.00; one seed, so luck in training is left out).",
        "With the encoding prep, the error rate of narrow on words with the gold relation case falls from "
        "30.0% to 10.0%, and moves by +1.0 points elsewhere (40 words; q = 0.020).",
        "With the encoding prep, the change in the CNC of narrow falls with the DLM ratio: r = -0.90 over 5 "
        "treebanks (adjusted for 5 regressions, p = 0.010).",
    ]


@pytest.mark.parametrize(
    ("features", "words"),
    [
        ("FREQ=RARE & U:Case=Gen & U:POS=NOUN", "rare nouns with Case=Gen"),
        (
            "LEN=10+ & REL=case & U:POS=NN",
            "words with 10 or more characters, the gold relation case and POS=NN",
        ),
        ("U:POS=VERB", "verbs"),
        ("U:<i>=&", "words with <i>=&"),
    ],
)
def test_a_slice_in_words(features, words):
    assert slice_words(features).striptags() == words


def test_the_bar_rises_with_the_number_of_candidates():
    assert clears(0.30, 0.22, 0.20, among=1)
    assert not clears(0.30, 0.22, 0.20, among=30)
    assert not clears(0.30, 0.22, 0.20, among=1, noisy_bar=True)
    assert not clears(0.30, None, 0.0, among=1)
    assert mean_of([1, 2, 3, 4]) is None


def test_three_permutations_let_one_null_gain_in_forty_pass():
    scores = stats.norm.rvs(size=(4000, 4), random_state=1)
    gains = (
        {"gain": own - sum(nulls) / 3, "null_sd": stdev(nulls), "permutations": 3, "p_value": None}
        for own, *nulls in scores.tolist()
    )
    assert sum(map(beats_null, gains)) / len(scores) == pytest.approx(0.025, abs=0.008)


def test_the_terminal_summary_has_intervals_and_findings(pair, capsys):
    print_summary(pair.results, Path("out"))
    printed = capsys.readouterr().out
    las = pair.results.sql("FROM intervals WHERE system = 'a' AND statistic = 'las'").iloc[0]
    assert f"{las.value:.2f} [{las.low:.2f}, {las.high:.2f}]" in printed
    assert "\nb\n- Words with Case=Dat are" in printed


def test_the_terminal_summary_keeps_hostile_names(hostile, capsys):
    print_summary(hostile.results, Path("out"))
    assert set(HOSTILE) <= set(capsys.readouterr().out.splitlines())
