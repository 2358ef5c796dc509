"""Stage `index`: frequencies, lexical ambiguity and MFE, built once for each language.

Each group gets its own copy of its languages, so that a change to one language leaves other groups alone.
"""

import json
import shutil
import tempfile
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING

from lingblame.features.language import build_language
from lingblame.features.language_codes import language_code
from lingblame.formats.inputs import Input
from lingblame.sources.fetch import Fetcher
from lingblame.sources.source import Source
from lingblame.store.language import TAGGER_FOLDER, write_language
from lingblame.study.workspace import Plans, Workspace, read_plan
from lingblame.support.files import atomic_folder
from lingblame.support.workers import fan_out

if TYPE_CHECKING:
    from lingblame.study.model import Study


@dataclass(frozen=True)
class IndexPlan:
    seed: int
    mfe_sample: int
    files: dict[str, dict[str, tuple[Source, ...]]]
    """By language and role."""
    taggers: dict[str, str]
    groups: dict[str, list[str]]
    """The languages of each group that have an entry in `files`."""


def plans(study: "Study") -> Plans[IndexPlan]:
    taggers = {language_code(key): key for key in study.taggers}
    groups = {
        group: sorted({corpus.language for corpus in members.values()} & {*study.languages, *taggers})
        for group, members in study.groups.items()
    }
    files = {code: dict(study.languages.get(code, {})) for code in sorted(set().union(*groups.values()))}
    for roles in files.values():
        # UniMorph serves only where UDLexicons has nothing, so it is not even fetched otherwise.
        if roles.get("udlexicons"):
            del roles["unimorph"]
    return {(): IndexPlan(study.seed, study.features.mfe_sample, files, taggers, groups)}


def run(workspace: Workspace) -> None:
    plan = read_plan(workspace, IndexPlan, "index")
    fetcher = Fetcher(workspace.checksums)
    with tempfile.TemporaryDirectory() as scratch, atomic_folder(workspace.vocabularies) as folder:
        jobs = [
            (
                Path(scratch, code),
                [fetcher.one(each).as_input(role) for role in roles for each in roles[role]],
                plan,
            )
            for code, roles in plan.files.items()
        ]
        list(fan_out(_build, jobs, len(jobs), "Indexing languages"))
        for group, codes in plan.groups.items():
            (folder / group).mkdir()
            # DVC does not keep an empty folder.
            (folder / group / "languages.json").write_bytes(json.dumps(codes).encode())
            for code in codes:
                shutil.copytree(Path(scratch, code), folder / group / code)
                if code in plan.taggers:
                    shutil.copytree(
                        workspace.taggers / plan.taggers[code], folder / group / code / TAGGER_FOLDER
                    )


def _build(folder: Path, files: list[Input], plan: IndexPlan) -> None:
    write_language(folder, build_language(files, plan.seed, plan.mfe_sample))
