"""Studies and workspaces of format 1: they are read with the same meaning, and upgraded without loss."""

import json
import lzma
import re
import shutil

import duckdb
import pytest

from lingblame.store.provenance import provenance_tables
from lingblame.study.params import read_study, read_yaml
from lingblame.study.stages.registry import PIPELINE_FORMAT, STAGES, pipeline_format
from lingblame.support.errors import LingblameError
from support.commands import lingblame, refusal
from support.workspace import ROOT, edit

FIXTURES = ROOT / "tests/fixtures/format-1"
IN_FULL = FIXTURES / "params-in-full.yaml"
PIPELINES = ["dvc.yaml.txt", "dvc-with-summarise.yaml.txt"]
OLD_LINDAT = "https://lindat.mff.cuni.cz/repository/xmlui/bitstream/handle/11234/1-2885/runs.tgz?sequence=1"
LINDAT = "https://lindat.mff.cuni.cz/repository/server/api/core/bitstreams/handle/11234/1-2885/runs.tgz"
MOVES = {
    OLD_LINDAT: LINDAT,
    "UniversalDependencies/UD_French-Spoken": "UniversalDependencies/UD_French-Rhapsodie",
    "UD_Czech-PDT": "UD_Czech-PDTC",
    "uig/master": "uig/main",
}


def parameters(path):
    """Under the keys of format 1, in which a system had one file and not a list of runs."""
    rows = provenance_tables(read_study(path).parameters())["parameters"]
    return {
        re.sub(r"(\.(?:systems|with_gold_tags)\.\w+)\.0", r"\1", row["key"]): row["value"] for row in rows
    }


def contents(folder):
    return {path.name: path.read_bytes() for path in folder.iterdir()}


@pytest.fixture
def workspace(tmp_path):
    shutil.copyfile(IN_FULL, tmp_path / "params.yaml")
    shutil.copyfile(FIXTURES / PIPELINES[-1], tmp_path / "dvc.yaml")
    return tmp_path


def test_every_key_means_what_it_meant_and_reading_changes_no_file(workspace):
    before, stored = contents(workspace), IN_FULL.with_suffix(".json").read_text()
    for old, new in (MOVES | {".columns.": ".columns.0."}).items():
        assert old in stored
        stored = stored.replace(old, new)
    expected, today = json.loads(stored) | {"format": "2"}, parameters(workspace / "params.yaml")
    assert {key: today.get(key) for key in expected} == expected
    assert contents(workspace) == before


@pytest.mark.parametrize("name", ["format-1", "format-1-full"])
def test_the_parameters_are_those_that_the_release_stored_with_its_results(name, tmp_path):
    folder = FIXTURES.with_name(name)
    (tmp_path / "stored").write_bytes(lzma.decompress((folder / "results.duckdb.xz").read_bytes()))
    with duckdb.connect(tmp_path / "stored", read_only=True) as stored:
        then = dict(stored.sql("SELECT key, value FROM parameters").fetchall()) | {"format": "2"}
    for key, task in list(then.items()):
        if key.endswith(".task") and task != "udp":
            # Format 1 listed these options of parsing for every task.
            del then[key.removesuffix("task") + "scheme"], then[key.removesuffix("task") + "punctuation"]
    today = parameters(folder / "params.yaml")
    assert {key: today.get(key) for key in then} == then


def test_format_2_has_todays_defaults_and_takes_addresses_as_they_are(workspace):
    edit(workspace / "params.yaml", "seed: 3", "format: 2")
    edit(workspace / "params.yaml", "ignore: ig ", "ignore: [ig] ")
    corpora = dict(read_study(workspace / "params.yaml").all_corpora())
    assert "normalize" not in corpora["verbatim"].options()
    assert corpora["spoken"].submissions[0].url == OLD_LINDAT


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("tagged:", "taged:", "line 48: corpora.speech.members.verbatim.taged: unknown key"),
        ("min_count: 5", "min_count: 0", "line 66: features.min_count: input should be"),
        ("ignore: ig ", "ignore: 7 ", "line 38: corpora.web.ignore: expected a list"),
        ("fr_spoken/test", "fr_speken/test", "fr_speken/test is no pinned UD file"),
        ("    ud_pins: true", "    ud_pin: true", "sources.ud.ud_pin: unknown key"),
        (
            "  speech:\n    members:",
            "  speech: {members: 1}\n  more:\n    members:",
            "line 41: corpora.speech",
        ),
    ],
)
def test_a_fault_is_named_by_its_key_and_line_and_stops_an_upgrade(workspace, old, new, message):
    edit(workspace / "params.yaml", old, new)
    before = contents(workspace)
    with pytest.raises(LingblameError, match=message):
        read_study(workspace / "params.yaml")
    assert message in refusal("init", workspace, "--upgrade")
    assert contents(workspace) == before


@pytest.mark.parametrize("params", ["params.yaml", IN_FULL.name])
@pytest.mark.parametrize("pipeline", PIPELINES)
def test_an_upgrade_keeps_the_meaning_and_the_comments(tmp_path, params, pipeline):
    for source, name in {params: "params.yaml", pipeline: "dvc.yaml"}.items():
        as_windows_saves_it = "\ufeff" + (FIXTURES / source).read_text().replace("\n", "\r\n")
        (tmp_path / name).write_bytes(as_windows_saves_it.encode())
    for stage in (["plan"], ["database", "summarised"]):
        assert "run `lingblame init . --upgrade`" in refusal("stage", *stage, cwd=tmp_path)
    assert "Wrote params.yaml, dvc.yaml." in lingblame("init", tmp_path, "--upgrade").stdout
    upgraded = contents(tmp_path)
    assert sorted(upgraded) == ["dvc.yaml", "params.yaml"]
    assert upgraded["dvc.yaml"] == (ROOT / "dvc.yaml").read_bytes()
    assert read_yaml(tmp_path / "params.yaml")["format"] == 2
    assert read_study(tmp_path / "params.yaml") == read_study(FIXTURES / params)
    assert re.findall("# .*", upgraded["params.yaml"].decode()) == re.findall(
        "# .*", (FIXTURES / params).read_text()
    )
    assert "up to date" in lingblame("init", tmp_path, "--upgrade").stdout
    assert contents(tmp_path) == upgraded


def test_the_user_is_told_which_corpora_stay_verbatim(workspace):
    assert "`normalize: false`: verbatim" in lingblame("init", workspace, "--upgrade").stderr
    (workspace / "params.yaml").write_text(
        "corpora:\n  mine: {task: asr, language: fi, gold: dvc.yaml, systems: {a: dvc.yaml}}"
    )
    assert "`normalize: false`: mine" in lingblame("stage", "plan", cwd=workspace).stderr


def test_a_moved_address_keeps_its_checksum(workspace):
    (workspace / "checksums.json").write_text(json.dumps({OLD_LINDAT: "a" * 64}))
    lingblame("init", workspace, "--upgrade")
    assert json.loads((workspace / "checksums.json").read_text())[LINDAT] == "a" * 64


def test_an_edited_pipeline_keeps_what_was_added_and_is_kept_whole(workspace):
    pipeline = workspace / "dvc.yaml"
    edit(pipeline, "  report:", "  paper:\n    cmd: make ${venue} # Needs LaTeX.\n\n  report:")
    edit(pipeline, "    taggers: {}", "    taggers: {}\n    venue: acl\n  - mine.yaml")
    edit(pipeline, "\nplots:", "\nmetrics: [mine.json]\nplots:\n  - mine.csv")
    edit(pipeline, "cmd: lingblame stage parse", "cmd: nice lingblame stage parse")
    (workspace / "dvc.yaml.old").write_text("mine")
    before = contents(workspace)
    assert "dvc.yaml.old: is there already" in refusal("init", workspace, "--upgrade")
    assert contents(workspace) == before
    (workspace / "dvc.yaml.old").unlink()

    assert "kept as dvc.yaml.old" in lingblame("init", workspace, "--upgrade").stderr
    assert (workspace / "dvc.yaml.old").read_bytes() == before["dvc.yaml"]
    expected = read_yaml(ROOT / "dvc.yaml")
    expected["stages"]["paper"] = {"cmd": "make ${venue}"}
    expected["vars"] += [{"venue": "acl"}, "mine.yaml"]
    expected["plots"] += ["mine.csv"]
    assert dict(read_yaml(pipeline)) == {**expected, "metrics": ["mine.json"]}
    assert "# Needs LaTeX." in pipeline.read_text()
    assert "up to date" in lingblame("init", workspace, "--upgrade").stdout


@pytest.mark.parametrize(
    ("pipeline", "message"),
    [
        (None, "is no workspace"),
        ("stages: {train: {cmd: make}}", "is not lingblame's"),
        ("vars: [{pipeline_format: 99}]", "is from a later lingblame"),
    ],
)
def test_what_is_no_earlier_workspace_is_left_alone(workspace, pipeline, message):
    (workspace / "dvc.yaml").unlink()
    if pipeline:
        (workspace / "dvc.yaml").write_text(pipeline)
    before = contents(workspace)
    assert message in refusal("init", workspace, "--upgrade")
    assert contents(workspace) == before


def test_hypotheses_follow_the_renamed_causes(tmp_path):
    (tmp_path / "params.yaml").write_text(
        """corpora: {mine: {language: en, gold: g.conllu, systems: {a: a.conllu}, hypotheses: {
        h: {where: "forced_by <> 'segmentation'", control: [-annotation, tags]}}}}"""
    )
    (_, corpus), *_ = read_study(tmp_path / "params.yaml").all_corpora()
    assert corpus.hypotheses["h"].control == ("-rare_construction", "tags")
    assert corpus.hypotheses["h"].where == "forced_by NOT IN ('tokenisation', 'sentence_splitting')"


def test_the_pipeline_has_the_stages_and_the_format_that_the_code_expects():
    assert list(read_yaml(ROOT / "dvc.yaml")["stages"]) == list(STAGES)
    assert pipeline_format(ROOT / "dvc.yaml") == PIPELINE_FORMAT
