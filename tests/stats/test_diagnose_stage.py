"""The diagnosis through `analyze` and through the stages, on the synthetic examples."""

import json
from dataclasses import replace

import numpy as np
import pytest

import lingblame
from lingblame.formats.conllu import read_conllu, write_conllu
from lingblame.study.params import read_study
from lingblame.study.stages.plan import all_plans
from lingblame.study.stages.registry import run_stage
from lingblame.study.workspace import Workspace, part_file
from lingblame.support.files import derive_seed
from support.workspace import EXAMPLES

GOLD, A, B = (EXAMPLES / "udp" / f"{name}.conllu" for name in ("gold", "system-a", "system-b"))
QUICK = {"classifier": {"trees": 5}, "diagnosis": {"permutations": 1, "resamples": 200}}


@pytest.fixture(scope="module")
def results():
    return lingblame.analyze(GOLD, {"a": A, "b": B, "copy": A, "perfect": GOLD})


def run_study(root, document, parse=None):
    """Run the stages up to the database. `parse` stands in for the stage of that name."""
    workspace = Workspace(root)
    workspace.params.write_text(json.dumps(document, default=str))
    run_stage(workspace, "plan")
    for (stage, *keys), plan in all_plans(read_study(workspace.params)).items():
        if stage == "parse":
            parse(workspace, *keys, plan.runs)
        elif stage != "report":
            run_stage(workspace, stage, *keys)
    return lingblame.open_results(workspace.database)


def test_the_planted_weaknesses_are_the_top_slices(results):
    top = results.sql("SELECT system, slice FROM slices WHERE rank = 1").set_index("system")["slice"]
    planted = "U:Case=Gen & U:Number=Plur"
    assert top.to_dict() == {"a": planted, "copy": planted, "b": "U:Case=Dat"}
    differing = results.sql("FROM differing_slices WHERE system = 'b' AND rank = 1").iloc[0]
    assert (differing["other"], differing["slice"]) == ("perfect", "U:Case=Dat")


def test_the_views_agree_with_the_plain_figures(results):
    rates = results.error_rates.set_index("system").sort_index()
    intervals = results.intervals.set_index(["statistic", "system"]).sort_index()
    assert intervals.value["error_rate"].to_dict() == pytest.approx(rates.error_rate.to_dict())
    for (system, _), rows in results.breakdowns.groupby(["system", "dimension"]):
        assert (rows.tokens.sum(), rows.errors.sum()) == (rates.tokens[system], rates.errors[system])
    assert results.confusions.groupby("system").tokens.sum().to_dict() == rates.tokens.to_dict()
    both = results.ranking.merge(results.scores, on=["system", "metric"])
    assert both.score.tolist() == pytest.approx(both.value.tolist())
    assert set(results.sql("FROM comparisons WHERE system = 'a' AND other = 'copy'").p_value) == {1}


@pytest.mark.parametrize("view", ["slices", "breakdowns", "confusions"])
def test_a_rows_condition_selects_its_words(results, view):
    rows = results.sql(f"FROM {view} WHERE system = 'b'")
    counts = ", ".join(
        f"count_if({where})::INT, count_if(({where}) AND is_error)::INT" for where in rows["where"]
    )
    found = results.sql(f"SELECT [{counts}] FROM words WHERE system = 'b'").iloc[0, 0]
    assert found.tolist() == rows[["tokens", "errors"]].to_numpy().ravel().tolist()


def test_the_lead_of_the_best_system_is_a_finding(results):
    (text,) = results.sql("FROM findings WHERE kind = 'comparison' AND system IS NULL").text
    assert text.startswith("perfect beats b, the next best, by 7.18 points of LAS (95% CI ")


def test_three_sentences_get_reasons_for_intervals(tmp_path):
    for path in (GOLD, A, B):
        write_conllu(tmp_path / path.name, read_conllu(path).select([0, 1, 2]))
    found = lingblame.analyze(tmp_path / GOLD.name, [tmp_path / A.name, tmp_path / B.name])
    assert found.intervals.low.isna().all()
    assert found.intervals.reason.str.contains("too few sentences: 3").all()
    assert set(found.ranking["rank"]) == {1}


def test_averages_over_languages(tmp_path):
    corpora = {}
    for step, language in enumerate(["fi", "tr", "hu", "et", "de"]):
        files = {path: tmp_path / f"{language}-{path.name}" for path in (GOLD, A, B)}
        for path, part in files.items():
            write_conllu(part, read_conllu(path).select(range(15 * step, 15 * step + 80)))
        systems = {"a": {"path": files[A]}} | ({"b": {"path": files[B]}} if step else {})
        corpora[language] = {"language": language, "gold": {"path": files[GOLD]}, "systems": systems}
    found = run_study(tmp_path, {"corpora": {"all": {"members": corpora}}, **QUICK})
    macro = found.sql("FROM study_ranking WHERE scope = 'all' AND metric = 'las'").set_index("system")
    assert {
        found[name].metric[0] for name in ("ranking", "comparisons", "study_ranking", "study_comparisons")
    } == {"las"}
    totals = found.sql("FROM scores WHERE metric = 'las'").groupby("system").value.sum()
    assert macro.score.to_dict() == pytest.approx((totals / 5).to_dict())
    assert macro.missing.to_dict() == {"a": 0, "b": 1}
    assert macro["rank"].to_dict() == {"a": 1, "b": 2}


def planted_parse(workspace, group, parser, runs):
    """Gold with wrong labels on genitives, which `prep` cures: for `graph`, on dev only."""
    for run in runs:
        for part in ("dev", "test"):
            gold = read_conllu(part_file(workspace.encodings(group), run.corpus, run.encoding, part))
            random = np.random.default_rng(derive_seed(0, run.system, part))
            cured = run.encoding == "prep" and (parser == "transition" or part == "dev")
            genitive = np.array(["Case=Gen" in feats for feats in gold.feats])
            wrong = random.random(len(gold)) < np.where(genitive, 0.05 if cured else 0.8, 0.03)
            parsed = replace(gold, relation=np.where(wrong & (gold.head > 0), "dep", gold.relation))
            write_conllu(part_file(workspace.parses(group, parser), run.corpus, run.system, part), parsed)


@pytest.mark.slow
def test_the_join_of_the_two_studies(tmp_path):
    train = EXAMPLES / "treebank.conllu"
    corpus = {"language": "fi", "gold": {"path": GOLD}, "train": {"path": train}, "dev": {"path": train}}
    corpus |= {"encodings": ["cop", "prep"], "systems": {"given": {"path": A}}, "max_train_sentences": 20}
    parsers = {"transition": {"seeds": 2}, "graph": {"seeds": 2}}
    found = run_study(tmp_path, {"corpora": {"toy": corpus}, "parsers": parsers, **QUICK}, planted_parse)

    advice = found.recommendations.set_index("parser")
    assert advice.candidate.to_dict() == {"graph": "prep", "transition": "prep"}
    assert advice.recommended.to_dict() == {"graph": "orig", "transition": "prep"}
    pair = found.sql("FROM comparisons WHERE system = 'transition_prep' AND other = 'transition'")
    assert pair.set_index("metric").difference["las"] == pytest.approx(advice.test_gain["transition"])
    assert found.sql("FROM ranking WHERE metric = 'las'").set_index("system").seeds.to_dict() == {
        "given": 1,
        **{parser + encoding: 2 for parser in parsers for encoding in ("", "_cop", "_prep")},
    }

    top = found.sql("FROM encoding_slices WHERE rank = 1")
    assert top[["parser", "encoding", "slice"]].to_numpy().tolist() == [["transition", "prep", "U:Case=Gen"]]
    assert top.difference[0] < -0.6

    unseen = found.sql("FROM breakdowns WHERE value = 'unseen'").set_index("system").tokens
    assert unseen["given"] == np.sum(~np.isin(read_conllu(GOLD).form, read_conllu(train).form))
    assert unseen["transition_seed1"] > unseen["given"], "the parsers saw 20 sentences only"
