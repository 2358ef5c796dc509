"""Workspaces on the example files, and commands as a user runs them."""

import os
import re
import shutil
import subprocess
from pathlib import Path

from lingblame import Results
from lingblame.study.initialise import initialise
from lingblame.study.params import read_study
from lingblame.study.stages.plan import all_plans
from lingblame.study.stages.registry import run_stage
from lingblame.study.workspace import Workspace
from support.commands import run_relayed

ROOT = Path(__file__).parents[2]
EXAMPLES = ROOT / "examples"
_TAGGED = {"tagged": "translation/tagged.conllu"}
_TAGGING = {"gold": "tagging/gold.conllu", "systems": "tagging/system-a.conllu"}
EXAMPLE_INPUTS = {
    "udp": {"gold": "udp/gold.conllu", "systems": "udp/system-a.conllu"},
    "upos": _TAGGING,
    "feats": _TAGGING,
    "lemma": _TAGGING,
    "ner": {"gold": "ner/gold.txt", "systems": "ner/system-a.txt", "tagged": "ner/tagged.conllu"},
    "sem": {"gold": "sem/gold.txt", "systems": "sem/system-a.txt"},
    "vmwe": {"gold": "vmwe/gold.cupt", "systems": "vmwe/system-a.cupt"},
    "asr": {"gold": "asr/reference.txt", "systems": "asr/system-a.txt", "tagged": "asr/tagged.conllu"},
    "translation": {"gold": "translation/reference.txt", "systems": "translation/system-a.txt"}
    | {"source": "translation/source.txt", **_TAGGED},
    "mt": {"gold": "mt/gold.tags", "systems": "mt/system-a.txt", "source": "mt/source.txt"},
    "mqm": {"gold": "mqm/ratings.tsv", **_TAGGED},
    "esa": {"gold": "esa/ratings.csv", "systems": "esa/system-a.txt", **_TAGGED},
    "inflection": {"gold": "inflection/gold.tsv", "systems": "inflection/system-a.tsv"},
    "surprisal": {"gold": "surprisal/gold.conllu", "systems": "surprisal/system-a.tsv"},
    "pairs": {"gold": "pairs/gold.tsv", "systems": "pairs/system-a.tsv"},
    "items": {"gold": "items/system-a.jsonl"},
    "table": {"gold": "table/outcomes.csv"},
}


def run(*command, cwd=None, env=None, check=True):
    result = subprocess.run([str(part) for part in command], cwd=cwd, env=env, capture_output=True, text=True)
    assert not check or result.returncode == 0, result.stdout + result.stderr
    return result


def make_workspace(folder, params):
    initialise(folder, "quickstart", (), mirror_only=False)
    shutil.copytree(EXAMPLES, folder / "examples", ignore=shutil.ignore_patterns("*.py", "__pycache__"))
    (folder / "params.yaml").write_text(params, encoding="utf-8")
    for key, value in {"user.name": "Tester", "user.email": "tester@example.org"}.items():
        run("git", "config", key, value, cwd=folder)
    return folder


def repro(folder, run=run_relayed):
    """Run `dvc repro`, by default with its stages in this process. Return the stages that it ran."""
    return re.findall(r"Running stage '(.*)'", run("dvc", "repro", cwd=folder).stdout)


def commit(folder):
    run("git", "add", "--all", cwd=folder)
    run("git", "commit", "--quiet", "--message", "Run the study", cwd=folder)


def edit(path, old, new):
    text = path.read_text(encoding="utf-8")
    assert old in text
    path.write_text(text.replace(old, new, 1), encoding="utf-8")


def run_in_process(folder):
    """The stages up to the database without DVC, which is quicker. `folder` must be the current one."""
    workspace = Workspace(folder)
    for stage in [("plan",), *all_plans(read_study(workspace.params))]:
        if stage[0] != "report":
            run_stage(workspace, *stage)
    return Results(workspace.database)


def all_tables(database):
    """Every stored row, in a fixed order."""
    results = database if isinstance(database, Results) else Results(database)
    with results.connect() as connection:
        names = connection.sql(
            "SELECT schema_name || '.' || table_name FROM duckdb_tables() ORDER BY ALL"
        ).fetchall()
        return {
            name.removeprefix("main."): connection.sql(f"FROM {name} ORDER BY ALL").df().to_csv()
            for (name,) in names
        }


def start_repro(folder, env=None):
    """Start `dvc repro` in a process group of its own, with its output readable line by line."""
    return subprocess.Popen(
        ["dvc", "repro"],
        cwd=folder,
        env=(env or os.environ) | {"PYTHONUNBUFFERED": "1"},
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        text=True,
        start_new_session=True,
    )
