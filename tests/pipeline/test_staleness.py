"""What makes a stage stale: the code that it can reach, its settings and its local files."""

import json
from importlib.util import find_spec
from pathlib import Path

import pytest

import lingblame
from lingblame import LingblameError
from lingblame.study.fingerprints import _LOADED_FILES, _LOADED_MODULES, code_files
from lingblame.study.params import study_from
from lingblame.study.stages.plan import all_plans
from lingblame.study.stages.registry import run_stage
from lingblame.study.workspace import Workspace

CORPUS = {"language": "qaa", "gold": "g", "train": "t"}
STUDY = {
    "corpora": {"c": CORPUS},
    "parsers": {"transition": {}, "graph": {}, "udpipe": {}},
    "taggers": {"qaa": {"train": "t"}},
}
PACKAGE = Path(lingblame.__file__).parent
TRAINING = {"transition", "graph", "udpipe", "tagger"}


def stages_that_use(pattern):
    files = set(PACKAGE.glob(pattern))
    return {
        keys[-1] if stage == "parse" else stage
        for (stage, *keys), plan in all_plans(study_from(STUDY, "")).items()
        if files & code_files(stage, plan)
    }


@pytest.mark.parametrize(
    ("pattern", "stale"),
    [
        ("report/**/*.*", {"report"}),
        ("papers/*/report.py", {"report"}),
        ("papers/*/queries.sql", {"report"}),
        ("papers/rehbein2017/parsers/graph/*.py", {"graph"}),
        ("papers/rehbein2017/parsers/udpipe_trainer.py", {"udpipe"}),
        ("papers/bollmann2021/learn/forest.py", {"classify"}),
        ("analysis/summarise.py", {"database"}),
    ],
)
def test_a_change_of_code_makes_only_the_stages_stale_that_use_it(pattern, stale):
    assert stages_that_use(pattern) == stale


@pytest.mark.parametrize(
    "pattern",
    [
        *("analysis/**/*.py", "stats/*.py", "features/registry.py", "tasks/**/*.py", "store/**/*.*"),
        *("papers/bollmann2021/**/*.*", "study/stages/diagnose.py"),
    ],
)
def test_no_change_to_the_analysis_retrains_a_parser_or_a_tagger(pattern):
    stale = stages_that_use(pattern)
    assert stale
    assert not stale & TRAINING


def test_a_papers_schema_counts_wherever_the_others_do():
    assert (
        stages_that_use("papers/*/schema.sql")
        == stages_that_use("store/sql/*.sql")
        >= {"diagnose", "database"}
    )


def test_the_modules_that_load_others_by_name_exist():
    assert [name for name in (*_LOADED_MODULES, *_LOADED_FILES) if not find_spec(name)] == []


def test_every_script_and_template_belongs_to_a_stage():
    """A migration serves stored databases, which no stage opens."""
    used = {
        file
        for (stage, *_), plan in all_plans(study_from(STUDY, "")).items()
        for file in code_files(stage, plan)
    }
    files = [path for suffix in ("sql", "html", "js", "css") for path in PACKAGE.rglob(f"*.{suffix}")]
    assert files
    assert [path for path in files if path not in used and "migration" not in path.as_posix()] == []


def planned(folder, corpus):
    (folder / "params.yaml").write_text(json.dumps({"corpora": {"c": {"language": "qaa", **corpus}}}))
    run_stage(Workspace(folder), "plan")
    return {path: path.read_bytes() for path in folder.glob("data/plan/**/*.json")}


def test_the_mirror_makes_nothing_stale_and_an_edited_file_does(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "mirror").mkdir()
    for name in ("mirror/gold.conllu", "a.conllu"):
        (tmp_path / name).write_text("one")
    corpus = {"gold": "http://127.0.0.1:9/gold.conllu", "systems": {"a": "a.conllu"}}
    monkeypatch.delenv("LINGBLAME_MIRROR", raising=False)
    before = planned(tmp_path, corpus)
    monkeypatch.setenv("LINGBLAME_MIRROR", str(tmp_path / "mirror"))
    assert planned(tmp_path, corpus) == before
    (tmp_path / "b.conllu").write_text("two")
    (tmp_path / "b.conllu").replace(tmp_path / "a.conllu")
    after = planned(tmp_path, corpus)
    assert [path.parent.name for path in after if after[path] != before[path]] == ["pull"]


@pytest.mark.parametrize(
    "place",
    ["data/corpora/c/systems/a.conllu", "data/tables/a.conllu", "reports/site/a.conllu", "data/plan/a"],
)
def test_an_input_in_a_folder_that_is_rebuilt_is_refused_and_kept(tmp_path, monkeypatch, place):
    monkeypatch.chdir(tmp_path)
    (tmp_path / place).parent.mkdir(parents=True)
    for name in (place, "gold"):
        (tmp_path / name).write_text("mine")
    (tmp_path / "link").symlink_to(place)
    for path in (place, "link"):
        with pytest.raises(LingblameError, match="which `dvc repro` deletes and rebuilds; move the file"):
            planned(tmp_path, {"gold": "gold", "systems": {"a": path}})
    assert (tmp_path / place).read_text() == "mine"


def test_an_input_beside_those_folders_is_welcome_and_they_say_what_they_are(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "data").mkdir()
    (tmp_path / "data/gold").write_text("mine")
    assert planned(tmp_path, {"gold": "data/gold", "systems": {"a": "data/gold"}})
    assert "corpora" in (tmp_path / "data/REBUILT.txt").read_text()
