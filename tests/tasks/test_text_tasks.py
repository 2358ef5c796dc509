"""asr, translation, mqm and esa from files to findings, on the toy language."""

import io
import json
from importlib import import_module

import pytest

from lingblame import analyze
from lingblame.analysis.diagnose import diagnose
from support.evaluated import diagnosis_of
from support.workspace import EXAMPLES, run_in_process

GOLD = {"asr": "reference.txt", "translation": "reference.txt", "mqm": "ratings.tsv", "esa": "ratings.csv"}
SYSTEMS = ("system-a", "system-b")


def inputs(task):
    return {
        "gold": EXAMPLES / task / GOLD[task],
        "systems": {} if task == "mqm" else {name: EXAMPLES / task / f"{name}.txt" for name in SYSTEMS},
        "tagged": EXAMPLES / ("asr" if task == "asr" else "translation") / "tagged.conllu",
        **({"source": EXAMPLES / "translation/source.txt"} if task in ("translation", "esa") else {}),
    }


@pytest.fixture(scope="module", params=GOLD)
def results(request):
    return analyze(**inputs(request.param), task=request.param)


@pytest.mark.parametrize(
    ("system", "planted"), [("system-a", "Case=Gen|Number=Plur"), ("system-b", "Case=Dat")]
)
def test_the_planted_cause_is_the_top_finding(results, system, planted):
    findings = results.sql("FROM findings WHERE system = ? ORDER BY rank", [system])
    features = planted.split("|")
    assert findings.topic[0] == "morphology" or all(feature in findings["where"][0] for feature in features)
    first_slice = findings[findings.kind == "slice"].iloc[0]
    assert all(feature in first_slice["where"] for feature in features)


def test_losses_add_up_and_confusions_open_their_words(results):
    task = results.corpora.task[0]
    totals = results.sql(
        "SELECT system, sum(points) AS points FROM losses WHERE \"by\" = 'kind' GROUP BY 1 ORDER BY 1"
    )
    if task == "asr":
        assert totals.points.tolist() == pytest.approx(
            results.sql("FROM scores WHERE metric = 'wer' ORDER BY system").value.tolist()
        )
    assert results.budget.groupby("system").points.sum().tolist() == pytest.approx(totals.points.tolist())
    if task != "asr":
        assert results.words.source.notna().all()
    first = results.feature_confusions.groupby("system").head(1)
    expected = [["Case", "Gen", "Nom"], ["Case", "Dat", "Nom"]] if task in ("asr", "translation") else []
    assert first[["category", "value", "predicted_value"]].to_numpy().tolist() == expected
    for row in results.feature_confusions.itertuples():
        assert len(results.sql(f"FROM words WHERE system = ? AND {row.where}", [row.system])) == row.tokens


def random_findings(monkeypatch, task, seed):
    """What is blamed for errors that strike all words alike."""
    monkeypatch.syspath_prepend(EXAMPLES)
    toy, language = import_module("toy_texts"), import_module("toy_language")
    sentences, even = language.make_sentences(f"random {seed}", 300), {f"s{seed}": lambda word: False}
    if task in ("mqm", "esa"):
        files = getattr(toy, f"{task}_files")(sentences, even) | {"tagged.conllu": toy.tagged(sentences)}
    else:
        files = toy.reference_files(task, sentences, even)
    systems = {name: files[f"{name}.txt"] for name in even if task != "mqm"}
    tables = diagnose(diagnosis_of(files[GOLD[task]], systems, task=task, tagged=files["tagged.conllu"]))
    counted = ("insertion", "omission", "floor")
    return [row["text"] for row in rows_of(tables["findings"]) if row["topic"] not in counted]


def rows_of(table):
    return table if isinstance(table, list) else table.to_dict("records")


@pytest.mark.parametrize("task", GOLD)
@pytest.mark.parametrize(("runs", "allowed"), [(1, 0), pytest.param(40, 6, marks=pytest.mark.slow)])
def test_random_errors_have_no_cause(monkeypatch, task, runs, allowed):
    """The budget and the slices may each err in one run of twenty."""
    blamed = [texts for seed in range(runs) if (texts := random_findings(monkeypatch, task, seed))]
    assert len(blamed) <= allowed, blamed


def test_a_study_gives_the_results_of_the_quick_analysis(results, tmp_path, monkeypatch):
    task = results.corpora.task[0]
    corpus = {"language": "qaa", "task": task, **inputs(task)}
    study = {"format": 2, "corpora": {results.corpora.corpus[0]: corpus}, "classifier": {"trees": 5}}
    (tmp_path / "params.yaml").write_text(json.dumps(study, default=str))
    monkeypatch.chdir(tmp_path)
    studied = run_in_process(tmp_path)
    for query in (
        "SELECT system, metric, value FROM scores",
        "SELECT system, cause, round(points, 6), round(low, 6) FROM budget",
        "SELECT system, sentence, position, form, error_kind, source FROM words",
        "SELECT * EXCLUDE (language) FROM feature_confusions",
    ):
        assert studied.sql(f"{query} ORDER BY ALL").equals(results.sql(f"{query} ORDER BY ALL"))


@pytest.mark.parametrize("task", ["asr", "translation"])
def test_empty_segments_pass_through_every_analysis(task):
    lines = {
        name: (EXAMPLES / task / f"{name}.txt").read_text().splitlines() for name in ("reference", *SYSTEMS)
    }
    for index in (0, 70, 149):
        lines["reference"][index] = lines["system-a"][index - 1] = ""
    texts = {name: io.StringIO("\n".join(each) + "\n") for name, each in lines.items()}
    results = analyze(texts.pop("reference"), texts, task=task)
    assert results.corpora.sentences[0] == 150
    assert {1, 71, 150}.isdisjoint(results.words.sentence)
    assert results.budget.points.notna().all()
