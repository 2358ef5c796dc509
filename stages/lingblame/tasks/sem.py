"""Semantic role labelling: token labels and the semantic scores of CoNLL-2009 (Hajič et al. 2009)."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from lingblame.arrays import Ints, Strings, strings
from lingblame.errors import LingblameError, error_at
from lingblame.formats.conll2009 import PRED, ROLES, has_words, parse_conll2009, split_roles
from lingblame.formats.corpus import Corpus
from lingblame.formats.inputs import Input
from lingblame.formats.text import Text
from lingblame.stats.metric import Counts, f1_metric
from lingblame.tasks.evaluation import Evaluation, Note
from lingblame.tasks.task import Options, Task
from lingblame.tasks.words import require_same_words

# The index of a word, the position of its predicate (0 for the virtual root of a predicate), and a label.
_Dependency = tuple[int, int, str]


def read_gold(files: Sequence[Input], outputs: Sequence[Input], options: Options) -> Corpus:
    """Gold that starts at column 14 takes its words from the first output that is readable and fits."""
    gold = files[0].text()
    corpus = parse_conll2009(gold)
    if has_words(gold):
        return corpus
    faults = []
    for output in outputs:
        try:
            return _with_words(corpus, _parse_output(output.text()))
        except LingblameError as fault:
            faults.append(str(fault))
    reason = f"none of {len(faults)} fits; the first: {faults[0]}" if faults else "none was given"
    raise LingblameError(
        f"{gold.name}: holds only PRED and the APREDs, so the words must come from an output, but {reason}"
    )


def read_train(file: Input, options: Options) -> Corpus:
    return _parse_output(file.text())


def evaluate(gold: Corpus, system: Input, options: Options) -> Evaluation:
    """A word is wrong unless its PRED, and its roles for every predicate, equal gold."""
    output = _parse_output(system.text())
    require_same_words(gold, output)
    ours, theirs = _dependencies(gold), _dependencies(output)
    return Evaluation(
        labelled=np.ones(len(gold), dtype=np.bool_),
        wrong=(gold.extra[PRED] != output.extra[PRED]) | (gold.extra[ROLES] != output.extra[ROLES]),
        counts={
            "labelled_f1": _f1(gold, Counter(ours), Counter(theirs)),
            "unlabelled_f1": _f1(gold, _without_labels(ours), _without_labels(theirs)),
        },
        label=_labels(gold),
        predicted={"label": _labels(output)},
        notes=tuple(map(Note, _predicate_notes(gold, output))),
    )


def _labels(corpus: Corpus) -> Strings:
    """A word's sense as a predicate and its roles, as in `run.01 2:A0`; `_` if it has neither."""
    pairs = zip(corpus.extra[PRED].tolist(), corpus.extra[ROLES].tolist(), strict=True)
    return strings([roles if pred == "_" and roles else f"{pred} {roles}".strip() for pred, roles in pairs])


def _parse_output(system: Text) -> Corpus:
    output = parse_conll2009(system)
    if not has_words(system):
        raise error_at(system.name, output.line[0], "an output needs all columns, from ID and FORM on")
    return output


def _with_words(gold: Corpus, output: Corpus) -> Corpus:
    for sentence, (ours, theirs) in enumerate(zip(gold.sentences(), output.sentences(), strict=False), 1):
        if ours != theirs:
            cause = (
                f"sentence {sentence} has {theirs.stop - theirs.start} words, but {ours.stop - ours.start} "
                f"in {gold.name}, line {gold.line[ours.start]}"
            )
            raise error_at(output.name, output.line[theirs.start], cause)
    if gold.sentence_count != output.sentence_count:
        cause = f"ends after {output.sentence_count} sentences, but {gold.name} has {gold.sentence_count}"
        raise error_at(output.name, output.line[-1], cause)
    return replace(gold, name=f"{gold.name} (with the words of {output.name})", form=output.form)


def _dependencies(corpus: Corpus) -> list[_Dependency]:
    senses = [(word, 0, _sense(pred)) for word, pred in enumerate(corpus.extra[PRED]) if pred != "_"]
    return senses + [
        (word, predicate, role)
        for word, roles in enumerate(corpus.extra[ROLES])
        for predicate, role in split_roles(roles)
    ]


def _sense(pred: str) -> str:
    """What the official scorer compares: of `lemma.sense` only the sense, and numbers by value."""
    parts = pred.split(".")
    sense = parts[1] if len(parts) == 2 and all(parts) else pred
    return (sense.lstrip("0") or "0") if sense.isascii() and sense.isdecimal() else sense


def _without_labels(dependencies: list[_Dependency]) -> Counter[_Dependency]:
    return Counter((word, predicate, "") for word, predicate, _ in dependencies)


def _f1(corpus: Corpus, gold: Counter[_Dependency], system: Counter[_Dependency]) -> Counts:
    def per_sentence(dependencies: Counter[_Dependency]) -> Ints:
        words = [word for word, _, _ in dependencies.elements()]
        return np.bincount(corpus.sentence[words], minlength=corpus.sentence_count)

    return np.column_stack([per_sentence(gold & system), per_sentence(gold), per_sentence(system)])


def _predicate_notes(gold: Corpus, output: Corpus) -> tuple[str, ...]:
    differing = np.flatnonzero((gold.extra[PRED] == "_") != (output.extra[PRED] == "_"))
    if not len(differing):
        return ()
    return (
        f"{output.name}: differs from gold on which words are predicates ({len(differing)} words, first at "
        f"line {output.line[differing[0]]}); roles are compared by their predicate, not by their column",
    )


TASK = Task(
    name="sem",
    title="semantic roles",
    wrong_means="its sense as a predicate, or its role for any predicate, differs from gold",
    metrics=(f1_metric("labelled_f1", "labelled F1"), f1_metric("unlabelled_f1", "unlabelled F1")),
    headline="labelled_f1",
    read_gold=read_gold,
    read_train=read_train,
    evaluate=evaluate,
    label_title="role",
)
