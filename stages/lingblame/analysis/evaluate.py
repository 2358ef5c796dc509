"""Evaluate the outputs of a corpus, and record what the user should know about them."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace

from lingblame.analysis.evaluated import GOLD_TAGS, EvaluatedCorpus, Output
from lingblame.analysis.findings import Finding, findings_table
from lingblame.analysis.gold import OUTPUT_ROLES, Gold
from lingblame.errors import LingblameError
from lingblame.formats.corpus import Corpus
from lingblame.formats.inputs import Input, with_role
from lingblame.sources.source import MIRROR
from lingblame.tables import Tables
from lingblame.tasks.evaluation import Note


@dataclass(frozen=True)
class Runs:
    """What a study adds to a corpus."""

    encodings: Mapping[str, Corpus]
    outputs: Mapping[str, Output]


@dataclass(frozen=True)
class Tabulated:
    corpus: EvaluatedCorpus
    facts: Mapping[str, object]
    """Columns of the table `corpora`."""
    provenance: Tables


def evaluate_corpus(
    name: str, gold: Gold, inputs: Sequence[Input], min_count: int, runs: Runs | None = None
) -> Tabulated:
    """A submission that cannot be used is recorded as a failure. Any other faulty output is refused."""
    runs = runs or Runs({}, {})
    outputs, failures = {}, []
    for file in with_role(inputs, *OUTPUT_ROLES) or gold.task.outputs_in(gold.scored, inputs[0]):
        if file.system in runs.outputs:
            raise LingblameError(
                f"two systems are named {file.system}: {file.name} and a parser of the study"
            )
        try:
            outputs[str(file.system)] = gold.evaluate(file)
        except LingblameError as fault:
            if file.role != "submission":
                raise
            failures.append({"system": file.system, "reason": str(fault)})
    if failures and not outputs:
        raise LingblameError(f"no submission for {name} can be used; the first: {failures[0]['reason']}")
    for file in with_role(inputs, "with_gold_tags"):
        if file.system not in outputs:
            raise LingblameError(
                f"{file.name}: is the output of {file.system} with gold tags, but no system has that name"
            )
        variants = {GOLD_TAGS: gold.task.evaluate(gold.scored, file, gold.options)}
        outputs[file.system] = replace(outputs[file.system], variants=variants)
    outputs = dict(sorted({**outputs, **runs.outputs}.items()))
    notes = _notes(gold, inputs, outputs)
    provenance: Tables = {
        "sources": [file.provenance() for file in inputs] + gold.sources,
        "failures": failures,
        "notes": [
            {"system": system, "note": note.text, "undermines": note.undermines} for system, note in notes
        ],
        **findings_table(Finding("warning", note.text, system) for system, note in notes if note.undermines),
    }
    corpus = EvaluatedCorpus(
        name, gold.task, gold.context.words, gold.features, outputs, min_count, runs.encodings
    )
    return Tabulated(corpus, gold.facts, provenance)


def _notes(
    gold: Gold, inputs: Sequence[Input], outputs: Mapping[str, Output]
) -> list[tuple[str | None, Note]]:
    general = list(gold.notes)
    if any(file.name.startswith(MIRROR) for file in with_role(inputs, "submission")):
        general.append("the submissions are those that the mirror holds; the original archive may have more")
    notes: list[tuple[str | None, Note]] = [(None, Note(text)) for text in general]
    for name, output in outputs.items():
        notes += [(None if note.about_gold else name, note) for note in output.evaluation.notes]
    return list(dict.fromkeys(notes))
