"""The manual's commands run, its studies are valid, and its links lead somewhere.

A block marked `sh` is run. One marked `shell` needs a network, a cluster or a long time.
"""

import os
import re
import shutil
from unittest import mock

import pytest
from pydantic import BaseModel
from typer.main import get_command

from lingblame import open_results
from lingblame.cli.main import app
from lingblame.study import corpus, model
from lingblame.study import model as taggers
from lingblame.study.params import read_study
from lingblame.study.stages.plan import all_plans
from support.commands import run_relayed
from support.workspace import EXAMPLES, ROOT

PAGES = [ROOT / "README.md", EXAMPLES / "README.md", *sorted(ROOT.glob("docs/**/*.md"))]
AUTHOR = {f"GIT_{who}_{key}": "tester" for who in ("AUTHOR", "COMMITTER") for key in ("NAME", "EMAIL")}


def blocks(page, language):
    return re.findall(rf"^```{language}\n(.*?)^```", (ROOT / page).read_text(), re.MULTILINE | re.DOTALL)


def name_of(page):
    return page.relative_to(ROOT).as_posix()


WITH_OWN_TEST = ("README.md", "docs/reference.md", "docs/tutorial.md", "docs/studies.md")
GUIDES = [
    pytest.param(page, marks=[pytest.mark.slow] if "dvc repro" in "".join(blocks(page, "sh")) else [])
    for page in PAGES
    if blocks(page, "sh") and name_of(page) not in WITH_OWN_TEST
]


def follow(page, folder):
    """Run a page's commands in one shell, and return what each block printed."""
    shutil.copytree(EXAMPLES, folder / "examples")
    script = "echo @@@\n".join(blocks(page, "sh"))
    with mock.patch.dict(os.environ, AUTHOR | {"LINGBLAME_MIRROR": ""}):
        return run_relayed("bash", "-eo", "pipefail", "-c", script, cwd=folder).stdout.split("@@@")


def test_the_readme(tmp_path):
    assert "Case=Dat" in follow("README.md", tmp_path)[0]
    assert (tmp_path / "out/first/index.html").is_file()


def test_the_reference(tmp_path):
    printed = follow("docs/reference.md", tmp_path)
    assert '"errors": 86' in printed[1]
    assert (tmp_path / "out/restored.conllu").read_text() == (EXAMPLES / "treebank.conllu").read_text()
    page = (ROOT / "docs/reference.md").read_text()
    assert [key for key in re.findall(r'"(\w+)":', printed[3]) if f"`{key}`" not in page] == []
    assert r"\begin{tabular}" in printed[-1]


def test_the_tutorial_finds_what_was_planted(tmp_path):
    summary, budget, words, idea = follow("docs/tutorial.md", tmp_path)
    assert all(text in summary for text in ("Case=Dat", "Case=Gen"))
    assert all(cause in budget for cause in ("morphology", "floor"))
    assert len(words.strip().splitlines()) == 2 + 5
    (late,) = open_results(tmp_path / "out/idea").hypotheses.itertuples()
    assert late.low < 0 < late.high
    assert str(late.tokens) in idea


@pytest.mark.parametrize("page", GUIDES, ids=name_of)
def test_a_guide_runs_and_leaves_what_it_names(page, tmp_path):
    assert all(printed.strip() for printed in follow(page, tmp_path))
    for folder in re.findall(r"--out (\S+)", "".join(blocks(page, "sh"))):
        assert any((tmp_path / folder).iterdir())


@pytest.mark.slow
def test_the_walk_through_of_a_study(tmp_path):
    _, output, experiment, shared = follow("docs/studies.md", tmp_path)
    assert re.search(r"toy\.mine\.las +92\.19 ", output)
    assert re.search(r"classifier\.trees +100 +300", experiment)
    assert "Running stage 'tabulate" not in experiment
    assert re.findall("Running stage '(.*)'", shared) == ["plan"]
    for name in ("data/results.duckdb", "reports/index.html"):
        copies = [(tmp_path / "out" / folder / name).read_bytes() for folder in ("my-study", "colleague")]
        assert copies[0] == copies[1]


@pytest.mark.parametrize("study", blocks("docs/parameters.md", "yaml"))
def test_each_study_is_valid_and_names_files_that_exist(study, tmp_path):
    (tmp_path / "params.yaml").write_text(study)
    assert ("database",) in all_plans(read_study(tmp_path / "params.yaml"))
    for path in re.findall(r"examples/[\w/.{}-]*\w", study):
        assert list(ROOT.glob(path.replace("{system}", "*"))), path


def test_every_option_and_key_is_described():
    commands = [command for command in get_command(app).commands.values() if not command.hidden]
    options = [each.opts for command in commands for each in command.params if each.opts[0].startswith("-")]
    reference = (ROOT / "docs/reference.md").read_text()
    assert [
        names for names in options if not any(f"{name} " in reference.replace("`", " ") for name in names)
    ] == []
    models = [each for module in (corpus, model, taggers) for each in vars(module).values()]
    sections = [each for each in models if isinstance(each, type) and issubclass(each, BaseModel)]
    pages = ("parameters", "papers/schemes")
    words = set(re.findall(r"\w+", "".join((ROOT / f"docs/{page}.md").read_text() for page in pages)))
    assert [key for section in sections for key in section.model_fields if key not in words] == []


@pytest.mark.parametrize("page", PAGES, ids=name_of)
def test_links_lead_somewhere(page):
    for path, anchor in re.findall(r"\]\((?!http)([^)#]*)#?([^)]*)\)", page.read_text()):
        target = page.parent / path if path else page
        assert target.exists(), path
        headings = re.findall(r"^#+ (.*)", target.read_text(), re.MULTILINE) if anchor else []
        assert not anchor or anchor in [
            re.sub(r"[^\w -]", "", each).lower().replace(" ", "-") for each in headings
        ]
