"""Stage `index`: frequencies, lexical ambiguity and MFE, built once for each language.

Each group gets its own copy of its languages, so that a change to one language leaves other groups alone.
"""

import json
import shutil
import tempfile
from collections import Counter
from dataclasses import replace
from pathlib import Path

import pandas as pd

from lingblame.features.mfe import mfe
from lingblame.features.vocabulary import count_ambiguity, count_forms, seen_analyses
from lingblame.files import whole_folder
from lingblame.formats.conllu import parse_conllu
from lingblame.formats.corpus import concatenate
from lingblame.formats.lexicons import Kind, parse_lexicon
from lingblame.formats.text import read_bytes
from lingblame.pipeline.inputs import Input
from lingblame.pipeline.language import TAGGER_FILE, Language, write_language
from lingblame.pipeline.plans import IndexLanguage, IndexPlan, read_plan
from lingblame.pipeline.workers import fan_out
from lingblame.pipeline.workspace import Workspace
from lingblame.seeds import derive_seed
from lingblame.sources.fetch import Fetcher

_LEXICONS: dict[Kind, str] = {"udlexicons": "UDLexicons", "unimorph": "UniMorph"}


def run(workspace: Workspace) -> None:
    plan = read_plan(workspace, IndexPlan, "index")
    fetcher = Fetcher(workspace.checksums)
    with tempfile.TemporaryDirectory() as scratch, whole_folder(workspace.vocabularies) as folder:
        jobs = [
            (
                Path(scratch, code),
                _fetch(entry, fetcher),
                entry.tagger and workspace.taggers / entry.tagger,
                plan,
            )
            for code, entry in plan.languages.items()
        ]
        list(fan_out(_build, jobs, len(jobs), "Indexing languages"))
        for group, codes in plan.groups.items():
            (folder / group).mkdir()
            # DVC does not keep an empty folder.
            (folder / group / "languages.json").write_bytes(json.dumps(codes).encode())
            for code in codes:
                shutil.copytree(Path(scratch, code), folder / group / code)


def _fetch(entry: IndexLanguage, fetcher: Fetcher) -> list[Input]:
    roles = ("reference", "udlexicons", "unimorph", "mfe")
    return [Input.of(role, fetcher.one(source)) for role in roles for source in getattr(entry, role)]


def _build(folder: Path, files: list[Input], tagger: Path | None, plan: IndexPlan) -> None:
    language = Language(sources=[file.provenance() for file in files])
    language = _with_lexicons(language, files)
    if references := [file for file in files if file.role == "reference"]:
        language = _with_references(language, references)
    if samples := [parse_conllu(file.read()) for file in files if file.role == "mfe"]:
        sample = concatenate(samples)
        entropy = mfe(sample, derive_seed(plan.seed, "mfe"), plan.mfe_sample)
        language = replace(language, mfe=entropy, mfe_source=sample.name)
    folder.mkdir()
    if tagger:
        about = json.loads((tagger / "about.json").read_bytes())
        language = replace(language, tagger=about["description"], sources=language.sources + about["sources"])
        shutil.copyfile(tagger / TAGGER_FILE, folder / TAGGER_FILE)
    write_language(folder, language)


def _with_lexicons(language: Language, files: list[Input]) -> Language:
    for kind, title in _LEXICONS.items():
        chosen = [file for file in files if file.role == kind]
        if lexicons := {
            file.name: parse_lexicon(read_bytes(file.path, file.name), file.name, kind) for file in chosen
        }:
            return replace(
                language,
                ambiguity=count_ambiguity(pd.concat(lexicon.analyses for lexicon in lexicons.values())),
                lexical_source=title,
                notes=[
                    f"{name}: {lexicon.skipped:,} rows give no analysis and are skipped"
                    for name, lexicon in lexicons.items()
                    if lexicon.skipped
                ],
            )
    return language


def _with_references(language: Language, files: list[Input]) -> Language:
    counts: Counter[str] = Counter()
    analyses = []
    for file in files:
        corpus = parse_conllu(file.read())
        counts += count_forms(corpus)
        analyses.append(seen_analyses(corpus))
    source = f"reference treebanks ({counts.total():,} words)"
    if not language.lexical_source:
        language = replace(language, ambiguity=count_ambiguity(pd.concat(analyses)), lexical_source=source)
    return replace(language, counts=counts, frequency_source=source)
