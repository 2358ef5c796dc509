"""Evaluate the outputs of a corpus, and record what the user should know about them."""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace

import numpy as np
import pandas as pd

from lingblame.analysis.evaluated import GOLD_TAGS, EvaluatedCorpus, Output, numbered_runs
from lingblame.analysis.gold import OUTPUT_ROLES, Gold, without_leaks
from lingblame.core.findings import Finding, findings_table
from lingblame.core.items import Note, Score
from lingblame.formats.inputs import Input, with_role
from lingblame.sources.source import MIRROR
from lingblame.support.errors import LingblameError
from lingblame.support.tables import Tables
from lingblame.support.wording import counted, listed, percent


def evaluate_corpus(
    name: str, gold: Gold, inputs: Sequence[Input], min_count: int, trained: Mapping[str, Output]
) -> tuple[EvaluatedCorpus, Tables]:
    """The corpus with its outputs, a study's `trained` ones too, and the tables on its inputs."""
    given = with_role(inputs, *OUTPUT_ROLES) or gold.task.outputs_in(gold.scored, inputs[0])
    files, runs = numbered_runs(given)
    names = {*trained, *(output.run_of for output in trained.values() if output.run_of)}
    if taken := [file for file in (*given, *files) if file.system in names]:
        raise LingblameError(
            f"two systems are named {taken[0].system}: {taken[0].name} and a parser of the study"
        )
    outputs, failures = _evaluate_each(name, gold, files)
    gold.task.require_comparable({system: each.evaluation for system, each in outputs.items()})
    if gold.task.is_scored_by_word:
        outputs = dict(_on_shared_words(gold, outputs))
    for run, (system, seed) in runs.items():
        if run in failures:
            # The mean of the other runs would flatter the system.
            raise LingblameError(f"run {seed} of {system} cannot be used: {failures[run]}")
        outputs[run] = replace(outputs[run], run_of=system, seed=seed)
    on_gold_tags = _with_gold_tags(with_role(inputs, "with_gold_tags"), given)
    for file in (each for each in on_gold_tags if each.system not in failures):
        variants = {GOLD_TAGS: gold.task.evaluate(gold.scored, file, gold.options)}
        outputs[str(file.system)] = replace(outputs[str(file.system)], variants=variants)
    outputs = without_leaks(dict(sorted({**outputs, **trained}.items())))
    notes = [*_notes(gold, inputs, outputs), *_repeated_runs(given)]
    notes += [
        (None, Note(f"The system {file.system} is left out: {failures[file.system]}", undermines=True))
        for file in with_role(files, "system")
        if file.system in failures
    ]
    notes.sort(key=lambda each: -(each[1].points or 0))
    provenance: Tables = {
        "sources": [file.provenance() for file in inputs] + gold.sources,
        "failures": [{"system": system, "reason": reason} for system, reason in failures.items()],
        "notes": [
            {"system": system, "note": note.text, "undermines": note.undermines, "points": note.points}
            for system, note in notes
        ],
        **findings_table(Finding("warning", note.text, system) for system, note in notes if note.undermines),
    }
    return EvaluatedCorpus(name, gold.task, gold.context.words, gold.features, outputs, min_count), provenance


def _on_shared_words(gold: Gold, outputs: Mapping[str, Output]) -> Iterator[tuple[str, Output]]:
    """To skip the hard words must be no gain."""
    judged = np.array([each.evaluation.items.labelled for each in outputs.values()])
    shared, items = judged.all(axis=0), gold.task.scale.items
    if not shared.any():
        raise LingblameError(f"{listed(list(outputs))}: no {gold.task.scale.item} is scored by all")
    size, most = shared.sum(), judged.any(axis=0).sum()
    text = f"Each system is scored on the {size:,} of {most:,} {items} that all of them score"
    note = Note(text, undermines=bool(100 * (most - size) > most), about_gold=True)
    for (name, output), own in zip(outputs.items(), judged, strict=True):
        found = output.evaluation
        if own.sum() > size:
            whole = Score.on_all(gold.task.metrics[0], items, found.items.loss[own])
            found = replace(found, notes=(*found.notes, note), further_scores=(*found.further_scores, whole))
            found = found.on_words(gold.scored, np.asarray(shared))
        yield name, replace(output, evaluation=found)


def _with_gold_tags(files: Sequence[Input], outputs: Sequence[Input]) -> list[Input]:
    """Each under the name of the output that it goes with. The runs of a system are paired in their order."""
    given, due = (Counter(file.system for file in each) for each in (files, outputs))
    for file in files:
        if not due[file.system]:
            raise LingblameError(
                f"{file.name}: is the output of {file.system} with gold tags, but no system has that name"
            )
        if given[file.system] != due[file.system]:
            raise LingblameError(
                f"{file.system} has {counted(due[file.system], 'run')}, but "
                f"{counted(given[file.system], 'output')} with gold tags; give one for each, in order"
            )
    return numbered_runs(files)[0]


def _repeated_runs(outputs: Sequence[Input]) -> Iterator[tuple[str | None, Note]]:
    copies = Counter((file.system, file.sha256) for file in outputs)
    for system in dict.fromkeys(system for (system, _), number in copies.items() if number > 1):
        text = (
            f"Runs of {system} are identical. Unless they were trained apart, its intervals are too narrow."
        )
        yield system, Note(text, undermines=True)


def _evaluate_each(name: str, gold: Gold, files: Sequence[Input]) -> tuple[dict[str, Output], dict[str, str]]:
    """The outputs that can be used, and the reason why each of the others cannot.

    A submission, which a pattern found, may be left out. A system that the user named may only if `lenient`.
    """
    outputs, failures = {}, {}
    for file in files:
        try:
            outputs[str(file.system)] = gold.evaluate(file)
        except LingblameError as fault:
            failures[str(file.system)] = str(fault)
    named = [str(file.system) for file in with_role(files, "system") if file.system in failures]
    if named and not (outputs and gold.options.lenient):
        raise LingblameError(_refusal({system: failures[system] for system in named}, len(files), gold))
    if failures and not outputs:
        raise LingblameError(
            f"no submission for {name} can be used; the first: {next(iter(failures.values()))}"
        )
    return outputs, failures


def _refusal(failures: Mapping[str, str], total: int, gold: Gold) -> str:
    """Names every faulty output, so that one run finds them all."""
    if total == 1:
        return next(iter(failures.values()))
    can_go_on = gold.options.honours_lenient and len(failures) < total
    advice = "; --lenient goes on with the others" if can_go_on else ""
    reasons = dict.fromkeys(failures.values())
    return "\n  ".join(
        [f"{len(failures)} of {total} outputs cannot be used ({', '.join(failures)}){advice}:", *reasons]
    )


def _notes(
    gold: Gold, inputs: Sequence[Input], outputs: Mapping[str, Output]
) -> list[tuple[str | None, Note]]:
    general = list(gold.notes)
    if any(file.name.startswith(MIRROR) for file in with_role(inputs, "submission")):
        general.append("the submissions are those that the mirror holds; the original archive may have more")
    notes: list[tuple[str | None, Note]] = [(None, Note(text)) for text in general]
    for name, output in outputs.items():
        notes += [(None if note.about_gold else name, note) for note in output.evaluation.notes]
        notes += [(None, Note(text)) for column in output.columns.values() for text in column.notes]
        notes += [(name, note) for note in gold_tag_notes(output)]
    return list(dict.fromkeys(notes))


_MOST_MISTAGGED = 0.01


def gold_tag_notes(output: Output) -> Iterator[Note]:
    """An output that leaves UPOS empty cannot be checked, and is believed."""
    if (run := output.variants.get(GOLD_TAGS)) is None:
        return
    doubt = "the measured cost of tags is unreliable"
    if "upos" in run.predicted:
        upos = run.predicted["upos"]
        is_tagged = pd.notna(upos) & (upos != "_") & (output.words.upos != "_")
        share = np.sum(is_tagged & (upos != output.words.upos)) / max(np.sum(is_tagged), 1)
        if share > _MOST_MISTAGGED:
            cause = f"the output given as made from gold tags has another UPOS on {percent(share)} of words"
            yield Note(f"{doubt}: {cause}", undermines=True)
    for note in run.notes:
        if note.undermines and not note.about_gold and output.parser is None:
            yield Note(f"{doubt}: {note.text}", undermines=True)
