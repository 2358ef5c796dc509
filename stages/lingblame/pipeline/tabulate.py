"""Stage `tabulate`: features once for each gold file, labels and scores once for each system."""

from dataclasses import replace
from pathlib import Path

from lingblame.errors import LingblameError
from lingblame.files import whole_folder
from lingblame.formats.conllu import read_conllu
from lingblame.formats.corpus import Corpus
from lingblame.formats.text import read_text
from lingblame.pipeline.describe import describe
from lingblame.pipeline.inputs import Input, read_inputs
from lingblame.pipeline.judged import Judged, JudgedSystem, judged_tables
from lingblame.pipeline.plans import TabulateCorpus, TabulatePlan, read_plan
from lingblame.pipeline.workers import fan_out
from lingblame.pipeline.workspace import Workspace, part_file
from lingblame.schemes.names import ORIGINAL
from lingblame.sources.source import MIRROR
from lingblame.store.tables import Rows, write_tables
from lingblame.tasks.evaluation import Evaluation, Rules
from lingblame.tasks.registry import task_module


def run(workspace: Workspace, group: str) -> None:
    plan = read_plan(workspace, TabulatePlan, "tabulate", group)
    with whole_folder(workspace.tables("tabulate", group)) as folder:
        jobs = [(workspace, group, name, plan, folder / name) for name in plan.corpora]
        list(fan_out(_tabulate, jobs, len(jobs), "Labelling"))


def rules_of(corpus: TabulateCorpus, plan: TabulatePlan) -> Rules:
    return Rules(
        corpus.scheme != "other", corpus.punctuation, frozenset(corpus.ignore), plan.mark_missed_mwes
    )


def _tabulate(workspace: Workspace, group: str, name: str, plan: TabulatePlan, folder: Path) -> None:
    corpus = plan.corpora[name]
    treebank, outputs = (read_inputs(part(group) / name) for part in (workspace.treebank, workspace.systems))
    described = describe(corpus, plan, treebank, outputs, workspace.vocabularies / group)
    task, rules = task_module(corpus.task), rules_of(corpus, plan)
    _require_relations(described.gold, corpus)
    gold = {ORIGINAL: described.gold} | {
        encoding: read_conllu(
            part_file(workspace.encodings(group), name, encoding, "test"), described.gold.name
        )
        for encoding in corpus.encodings
        if encoding != ORIGINAL
    }

    def judge(evaluation: Evaluation) -> JudgedSystem:
        return JudgedSystem(evaluation, described.features.pruned(evaluation.labelled, plan.min_count))

    systems, failures = {}, []
    for output in outputs:
        try:
            systems[str(output.system)] = judge(task.evaluate(described.gold, output.read(), rules))
        except LingblameError as fault:
            if output.role != "submission":
                raise
            failures.append({"system": output.system, "reason": str(fault)})
    if failures and not systems:
        raise LingblameError(f"no submission for {name} can be used; the first: {failures[0]['reason']}")
    for each in corpus.runs:
        _require_free_name(each.system, outputs)
        text = read_text(
            part_file(workspace.parses(group, each.parser), name, each.system, "test"), each.system
        )
        system = judge(task.evaluate(gold[each.encoding], text, rules))
        systems[each.system] = replace(system, parser=each.parser, encoding=each.encoding, seed=each.seed)
    notes = list(described.notes)
    if any(output.role == "submission" and output.name.startswith(MIRROR) for output in outputs):
        notes.append("the submissions are those that the mirror holds; the original archive may have more")
    judged = Judged(gold | {ORIGINAL: described.words}, described.features, systems)
    tables: dict[str, Rows] = {
        "corpora": [described.facts],
        "sources": [file.provenance() for file in (*treebank, *outputs)] + described.sources,
        "failures": failures,
        "notes": _notes(described.gold, notes, systems),
    }
    write_tables(folder, tables | judged_tables(judged, has_trees=corpus.task == "udp"), corpus=name)


def _require_relations(gold: Corpus, corpus: TabulateCorpus) -> None:
    """A misspelt relation would silently leave its words in the scores."""
    present = {*gold.relation.tolist(), *gold.base_relation.tolist()}
    named = [("ignore", relation) for relation in corpus.ignore]
    named += [("punctuation", corpus.punctuation)] if corpus.punctuation != "punct" else []
    for key, relation in named:
        if relation not in present:
            raise LingblameError(
                f"{gold.name}: has no relation {relation!r}, which params.yaml names as {key}"
            )


def _require_free_name(system: str, outputs: list[Input]) -> None:
    for output in outputs:
        if output.system == system:
            raise LingblameError(f"two systems are named {system}: {output.name} and a parser of the study")


def _notes(gold: Corpus, general: list[str], systems: dict[str, JudgedSystem]) -> Rows:
    """What the evaluations say about the gold file is said once."""
    rows: list[tuple[str | None, str]] = [(None, note) for note in general]
    for name, system in systems.items():
        rows += [
            (None if note.startswith(f"{gold.name}: ") else name, note) for note in system.evaluation.notes
        ]
    return [{"system": system, "note": note} for system, note in dict.fromkeys(rows)]
