"""Stage `tabulate`: features once for each gold file; runs, labels and scores once for each system."""

from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING
from uuid import uuid4

from lingblame.analysis.settings import CorpusSettings
from lingblame.core.corpus import Corpus
from lingblame.features.language_codes import language_name
from lingblame.formats.conllu import read_conllu
from lingblame.formats.text import Text, read_text
from lingblame.papers.rehbein2017.parsers.settings import Run
from lingblame.papers.rehbein2017.schemes.names import OwnEncoding
from lingblame.study.workspace import TAGGER_FOLDER, Plans, Workspace, part_file, read_inputs, read_plan
from lingblame.support.files import atomic_folder
from lingblame.support.workers import fan_out
from lingblame.systems.commands import possible_files
from lingblame.systems.registry import signature_of
from lingblame.systems.taggers import load_tagger

if TYPE_CHECKING:
    from lingblame.study.model import Study


@dataclass(frozen=True)
class TabulateCorpus:
    settings: CorpusSettings
    encodings: list[str]
    own: dict[str, OwnEncoding]
    runs: list[Run]
    models: dict[str, list[str]]
    signatures: list[str]
    """Of the models, so that a change to one makes the stage stale."""
    experiments: bool


@dataclass(frozen=True)
class TabulatePlan:
    corpora: dict[str, TabulateCorpus]

    def possible_files(self) -> list[str]:
        return possible_files(
            *(each.back for corpus in self.corpora.values() for each in corpus.own.values())
        )


def plans(study: "Study") -> Plans[TabulatePlan]:
    corpora = {
        name: TabulateCorpus(
            CorpusSettings(
                task=corpus.task,
                language=corpus.language,
                language_name=language_name(corpus.language),
                seed=study.seed,
                min_count=study.features.min_count,
                mfe_sample=study.features.mfe_sample,
                options=corpus.options(**dict(study.labels)),
                split_by=corpus.split_by,
                keep_annotation=corpus.keep_annotation,
                feats=corpus.feats,
                baselines={column: str(value) for column, value in corpus.baselines.items()},
            ),
            corpus.all_encodings,
            corpus.own_settings,
            study.runs(name, corpus),
            corpus.models,
            # Where it cannot be known whether a model has changed, it is run every time.
            [
                signature_of(each, corpus.task) or uuid4().hex
                for runs in corpus.models.values()
                for each in runs
            ],
            corpus.experiments,
        )
        for name, corpus in study.all_corpora()
    }
    return {
        (group,): TabulatePlan({name: corpora[name] for name in names})
        for group, names in study.groups.items()
    }


def run(workspace: Workspace, group: str) -> list[str]:
    """Return a note on each output that is left out."""
    plan = read_plan(workspace, TabulatePlan, "tabulate", group)
    with atomic_folder(workspace.tables("tabulate", group)) as folder:
        jobs = [(workspace, group, name, corpus, folder / name) for name, corpus in plan.corpora.items()]
        return [note for notes in fan_out(_tabulate, jobs, len(jobs), "Labelling") for note in notes]


def _tabulate(workspace: Workspace, group: str, name: str, plan: TabulateCorpus, folder: Path) -> list[str]:
    from lingblame.analysis.gold import read_gold
    from lingblame.api.tabulating import run_and_tabulate
    from lingblame.papers.rehbein2017.runs import ParserRuns
    from lingblame.store.language import read_language
    from lingblame.store.parquet import read_table, write_tables

    def encoded(encoding: str, part: str) -> Corpus:
        return read_conllu(part_file(workspace.encodings(group), name, encoding, part))

    def parsed(each: Run, part: str) -> Text:
        return read_text(
            part_file(workspace.parses(group, each.parser), name, each.system, part), each.system
        )

    inputs = read_inputs(workspace.treebank(group) / name) + read_inputs(workspace.systems(group) / name)
    language = workspace.vocabularies / group / plan.settings.language
    known = read_language(language)
    gold = read_gold(plan.settings, inputs, known, load_tagger(language / TAGGER_FOLDER))
    runs = ParserRuns(gold, plan.runs, plan.own, encoded, parsed)
    trained = runs.outputs(plan.encodings) if gold.task.read_splits else {}
    _, tables = run_and_tabulate(
        name, plan.settings, gold, known, inputs, plan.models, trained, experiments=plan.experiments
    )
    write_tables(folder, tables, corpus=name)
    failures = read_table(folder, "failures").to_dict("records")
    return [f"{name}: the system {row['system']} is left out: {row['reason']}" for row in failures]
