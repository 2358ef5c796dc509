"""The tasks with labels as corpora of params.yaml, and under `lingblame check`."""

import contextlib
import json

import pytest

from lingblame.api.check import check
from support.scoring import score
from support.workspace import EXAMPLES, run_in_process

FILES = {
    **dict.fromkeys(("upos", "feats", "lemma"), "tagging/{}.conllu"),
    "ner": "ner/{}.txt",
    "inflection": "inflection/{}.tsv",
}
MORE = {
    "lemma": {"train": "treebank.conllu"},
    "ner": {"train": "ner/train.txt", "tagged": "ner/tagged.conllu"},
    "inflection": {"train": "inflection/train.tsv"},
}


def study(folder, system):
    """In each corpus, the example `system` goes by the name `mine`."""
    rows = (EXAMPLES / "table/outcomes.csv").read_text().splitlines(keepends=True)
    own = [row.replace(system, "mine") for row in rows if row.startswith(("system,", system))]
    (folder / "outcomes.csv").write_text("".join(own))
    corpora = {"table": {"task": "table", "language": "qaa", "gold": "outcomes.csv"}}
    for task, pattern in FILES.items():
        files = {key: str(EXAMPLES / name) for key, name in MORE.get(task, {}).items()}
        gold, output = (str(EXAMPLES / pattern.format(name)) for name in ("gold", system))
        corpora[task] = {"task": task, "language": "qaa", "gold": gold, "systems": {"mine": output}, **files}
    (folder / "params.yaml").write_text(json.dumps({"corpora": corpora, "classifier": {"trees": 10}}))
    with contextlib.chdir(folder):
        return run_in_process(folder)


@pytest.fixture(scope="module")
def results(tmp_path_factory):
    return study(tmp_path_factory.mktemp("study"), "system-a")


@pytest.mark.parametrize("task", FILES)
def test_a_study_stores_what_scoring_gives(results, task):
    direct = score(task, *(EXAMPLES / FILES[task].format(name) for name in ("gold", "system-a")))
    stored = results.scores.query("corpus == @task").set_index("metric")["value"].to_dict()
    shared = stored.keys() & direct.keys()
    assert shared
    assert {name: stored[name] for name in shared} == pytest.approx({name: direct[name] for name in shared})
    assert len(results.sql("FROM words WHERE corpus = ? AND is_error", [task])) == direct["errors"]


def test_each_task_gets_its_own_causes_and_blames_morphology(results):
    budget = results.budget.query("kind == 'estimated'")
    causes = budget.groupby("corpus")["cause"].agg(set)
    assert {"entity_in_train", "entity_type", "entity_length"} <= causes["ner"]
    assert not {"rarity", "word_length"} & (causes["ner"] | causes["inflection"])
    assert "unseen_lemma" in causes["inflection"]
    assert "tags" in causes["feats"] & causes["lemma"]
    assert "genre" in causes["table"]
    # The lemmatiser fails on the past tense, which is the commonest, and so the reference.
    assert set(budget.query("cause == 'morphology' and low > 0")["corpus"]) >= {*FILES, "table"} - {"lemma"}
    assert "lemma" in set(budget.query("cause == 'morphology' and (low > 0 or high < 0)")["corpus"])


def test_the_commonest_confusion_of_features_selects_its_words(results):
    top = results.feature_confusions.query("corpus == 'feats'").iloc[0]
    assert (top["category"], top["value"], top["predicted_value"]) == ("Case", "Dat", "Nom")
    assert len(results.sql(f"FROM words WHERE corpus = 'feats' AND {top['where']}")) == top["tokens"]


def test_check_passes_an_unchanged_system(results):
    assert check(results.path, str(results.path), 0).regressions == 0


@pytest.mark.slow
def test_check_finds_the_other_weakness_in_each_task(results, tmp_path):
    verdict = check(study(tmp_path, "system-b").path, str(results.path), 0)
    assert verdict.regressions >= len(FILES) + 1
