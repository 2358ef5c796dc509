"""Semantic role labelling: token labels and the semantic scores of CoNLL-2009 (Hajič et al. 2009)."""

from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import replace

import numpy as np

from lingblame.core.corpus import Corpus
from lingblame.core.family import ColumnUse, Context, TokenFamily, WordColumn
from lingblame.core.items import Evaluation, Note, Score
from lingblame.core.metric import Counts, f1_metric
from lingblame.core.scale import Scale
from lingblame.core.task import LenientOptions, Options, Task, Wording
from lingblame.formats.conll2009 import PRED, ROLES, has_words, parse_conll2009, split_roles
from lingblame.formats.inputs import Input
from lingblame.formats.text import Text, composed
from lingblame.support.arrays import Ints, Strings, composed_cells, strings
from lingblame.support.errors import LingblameError, error_at
from lingblame.tasks.words.matching import Matched, match_given_words

# The index of a word, the position of its predicate (0 for the virtual root of a predicate), and a label.
_Dependency = tuple[int, int, str]
_LABELLED = f1_metric("labelled_f1", "labelled F1")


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
    matched = match_given_words(gold, _parse_output(system.text()), lenient=options.lenient)
    output = matched.system
    gold_pred, pred = composed_cells(gold.extra[PRED]), matched.predicted(composed_cells(output.extra[PRED]))
    roles = matched.predicted(_roles_in_gold(matched))
    differs = matched.sound & ((gold_pred != pred) | (gold.extra[ROLES] != roles))
    kind = strings([""] * len(gold))
    kind[differs] = list(map(_kind, *(each[differs] for each in (gold_pred, pred, gold.extra[ROLES], roles))))
    ours, theirs = _dependencies(gold.extra[PRED], gold.extra[ROLES]), _output_dependencies(matched)
    labelled, verbatim = (
        _f1(matched, _composed(ours), _composed(theirs)),
        _f1(matched, Counter(ours), Counter(theirs)),
    )
    return Evaluation(
        items=matched.items(kind),
        counts={
            "labelled_f1": labelled,
            "unlabelled_f1": _f1(matched, _without_labels(ours), _without_labels(theirs)),
        },
        label=_by_word(_label, gold_pred, gold.extra[ROLES]),
        predicted={"label": _by_word(_label, pred, roles)},
        columns={
            "frame": WordColumn(
                _by_word(_frame, gold_pred, gold.extra[ROLES]), ColumnUse("gold sense and roles")
            ),
            "predicted_frame": WordColumn(
                _by_word(_frame, pred, roles), ColumnUse("predicted sense and roles")
            ),
        },
        further_scores=() if np.array_equal(labelled, verbatim) else (Score.verbatim(_LABELLED, verbatim),),
        notes=(*matched.notes, *map(Note, _predicate_notes(matched, pred))),
    )


def _roles_in_gold(matched: Matched) -> Strings:
    """For each word of the output, its roles by the gold positions of their predicates; -1 for none there."""
    gold, output, gold_word = matched.gold, matched.system, matched.output_words.gold_word
    if np.array_equal(gold_word, np.arange(len(gold))) and np.array_equal(gold.starts, output.starts):
        return output.extra[ROLES]

    def moved(word: int, position: int) -> int:
        predicate = gold_word[output.starts[output.sentence[word]] + position - 1]
        is_there = predicate >= 0 and gold.sentence[predicate] == matched.gold_sentence[word]
        return int(gold.position[predicate]) if is_there else -1

    return strings(
        [
            " ".join(f"{moved(word, position)}:{role}" for position, role in split_roles(roles))
            for word, roles in enumerate(output.extra[ROLES].tolist())
        ]
    )


def _by_word(describe: Callable[[str, str], str], preds: Strings, roles: Strings) -> Strings:
    pairs = list(zip(preds.tolist(), roles.tolist(), strict=True))
    described = {pair: describe(*pair) for pair in set(pairs) if pair[0] is not None}
    return strings([described.get(pair) for pair in pairs])


def _label(pred: str, roles: str) -> str:
    """Few enough for a confusion matrix: `A0`, `PRED.1 A1`, or `_`. A sense that names a word is left out."""
    sense = _sense(pred)
    own = [] if pred == "_" else [f"PRED.{sense}" if sense != pred and len(sense) <= 2 else "PRED"]
    return " ".join([*own, *sorted({role for _, role in split_roles(roles)})]) or "_"


def _frame(pred: str, roles: str) -> str:
    """A word's sense as a predicate, and each role after its predicate's position: `run.01 2:A0`."""
    return roles if pred == "_" and roles else f"{pred} {roles}".strip()


def _kind(gold_pred: str, pred: str, gold_roles: str, roles: str) -> str:
    if gold_pred != pred:
        return (
            "missed predicate" if pred == "_" else "invented predicate" if gold_pred == "_" else "wrong sense"
        )
    ours, theirs = set(split_roles(gold_roles)), set(split_roles(roles))
    lacking, added = ({predicate for predicate, _ in side} for side in (ours - theirs, theirs - ours))
    if lacking and added:
        return "wrong role" if lacking & added else "role of the wrong predicate"
    return "missed role" if lacking else "invented role"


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


def _dependencies(preds: Strings, roles: Strings) -> list[_Dependency]:
    senses = [(word, 0, _sense(pred)) for word, pred in enumerate(preds) if pred != "_"]
    return senses + [
        (word, predicate, role) for word, own in enumerate(roles) for predicate, role in split_roles(own)
    ]


def _output_dependencies(matched: Matched) -> list[_Dependency]:
    """By gold word. The output's words that cannot be right are numbered after gold's."""
    index = len(matched.gold) + np.arange(len(matched.system))
    index[matched.system_word[matched.sound]] = np.flatnonzero(matched.sound)
    own = _dependencies(matched.system.extra[PRED], _roles_in_gold(matched))
    return [(int(index[word]), predicate, label) for word, predicate, label in own]


def _sense(pred: str) -> str:
    """What the official scorer compares: of `lemma.sense` only the sense, and numbers by value."""
    parts = pred.split(".")
    sense = parts[1] if len(parts) == 2 and all(parts) else pred
    return (sense.lstrip("0") or "0") if sense.isascii() and sense.isdecimal() else sense


def _composed(dependencies: list[_Dependency]) -> Counter[_Dependency]:
    """To the official scorer, a sense in another Unicode form is another sense."""
    return Counter((word, predicate, composed(label)) for word, predicate, label in dependencies)


def _without_labels(dependencies: list[_Dependency]) -> Counter[_Dependency]:
    return Counter((word, predicate, "") for word, predicate, _ in dependencies)


def _f1(matched: Matched, gold: Counter[_Dependency], system: Counter[_Dependency]) -> Counts:
    sentence = np.append(matched.gold.sentence, matched.gold_sentence)

    def per_sentence(dependencies: Counter[_Dependency]) -> Ints:
        words = [word for word, _, _ in dependencies.elements()]
        return np.bincount(sentence[words], minlength=matched.gold.sentence_count)

    return np.column_stack([per_sentence(gold & system), per_sentence(gold), per_sentence(system)])


def _predicate_notes(matched: Matched, pred: Strings) -> tuple[str, ...]:
    output = matched.system
    differing = matched.system_word[matched.aligned & ((matched.gold.extra[PRED] == "_") != (pred == "_"))]
    if not len(differing):
        return ()
    return (
        f"{output.name}: differs from gold on which words are predicates ({len(differing)} words, first at "
        f"line {output.line[differing[0]]}); roles are compared by their predicate, not by their column",
    )


def _extract(context: Context) -> dict[str, WordColumn]:
    """Most words are neither predicate nor argument, and are seldom wrong whatever else they are."""
    is_predicate, is_argument = context.words.extra[PRED] != "_", context.words.extra[ROLES] != ""
    part = strings(["neither", "predicate", "argument", "both"])[is_predicate + 2 * is_argument]
    return {"frame_part": WordColumn(part, ColumnUse("part in a gold frame", role="control"))}


TASK = Task(
    name="sem",
    wording=Wording(
        "semantic roles",
        "its sense as a predicate, or its role for any predicate, differs from gold",
        label="role",
    ),
    scale=Scale("wrong words per 100", unit="points of word accuracy"),
    metrics=(_LABELLED, f1_metric("unlabelled_f1", "unlabelled F1")),
    options=LenientOptions,
    read_gold=read_gold,
    read_train=read_train,
    evaluate=evaluate,
    families=(TokenFamily("roles", _extract),),
)
