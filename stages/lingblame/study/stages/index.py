"""Stage `index`: frequencies, lexical ambiguity and MFE, built once for each language.

Each group gets its own copy of its languages, so that a change to one language leaves other groups alone.
"""

import json
import shutil
import tempfile
from dataclasses import dataclass, replace
from pathlib import Path
from typing import TYPE_CHECKING

from lingblame.formats.inputs import Input
from lingblame.sources.fetch import Fetcher
from lingblame.sources.source import Source
from lingblame.study.workspace import TAGGER_FOLDER, Plans, Workspace, read_plan
from lingblame.support.files import atomic_folder
from lingblame.support.workers import fan_out
from lingblame.tasks.registry import task_named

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
    wordfreq: dict[str, str]
    """Its version, for each language that has it as a reference."""
    modelled: list[str]
    """The languages whose paradigms are kept, as they are large and only language models need them."""


def plans(study: "Study") -> Plans[IndexPlan]:
    from lingblame.features.frequency import is_wordfreq, wordfreq_input
    from lingblame.features.language_codes import language_code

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
    wordfreq = {}
    for code, roles in files.items():
        if named := [each for each in roles.get("reference", ()) if is_wordfreq(each.path)]:
            roles["reference"] = tuple(each for each in roles["reference"] if each not in named)
            wordfreq[code] = wordfreq_input(code).name
    modelled = sorted({each.language for _, each in study.all_corpora() if task_named(each.task).ask_model})
    return {(): IndexPlan(study.seed, study.features.mfe_sample, files, taggers, groups, wordfreq, modelled)}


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
    from lingblame.features.frequency import wordfreq_input
    from lingblame.features.language import build_language
    from lingblame.store.language import write_language

    listed = [wordfreq_input(folder.name)] if folder.name in plan.wordfreq else []
    language = build_language([*files, *listed], plan.seed, plan.mfe_sample)
    write_language(folder, language if folder.name in plan.modelled else replace(language, paradigms=None))
