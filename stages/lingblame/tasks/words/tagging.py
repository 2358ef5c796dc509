"""What the tasks upos, feats and lemma share: one label of each word is judged, and no tree is needed."""

from collections import defaultdict
from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial
from typing import Any

import numpy as np

from lingblame.core.corpus import NO_HEAD, Corpus, concatenate, universal_feats
from lingblame.core.family import Cause, ColumnUse, Context, TokenFamily, WordColumn
from lingblame.core.items import Evaluation, Note
from lingblame.core.metric import f1_metric
from lingblame.core.scale import Scale
from lingblame.core.task import Task, Wording
from lingblame.formats.conllu_lenient import UNREADABLE
from lingblame.formats.inputs import Input
from lingblame.formats.treebanks import with_metadata
from lingblame.support.arrays import Bools, Strings, composed_cells, map_distinct, strings
from lingblame.support.errors import LingblameError
from lingblame.tasks.words.matching import Matched, match_words
from lingblame.tasks.words.reading import (
    ColumnOptions,
    own_output,
    read_gold_words,
    read_labels,
    read_training_words,
)
from lingblame.tasks.words.spelling import renamed, renaming_notes
from lingblame.tasks.words.tags import (
    LEMMA,
    TAG_METRICS,
    UFEATS,
    annotated_columns,
    conventions,
    same_tags,
    verbatim_lemmas,
)

_MISLEADING_POINTS = 5

Kind = Callable[[str, str, str], str]
"""From a word's form, its gold label and a wrong label to the kind of error."""


def tagging_task(
    column: str, *, title: str, label_title: str, wrong_means: str, kind: Kind, given: Sequence[str] = ()
) -> Task:
    """`given` are the system's other columns that this one builds on, whose errors are then a cause."""
    score = next(metric.title for metric in TAG_METRICS if metric.name == column)
    families = [TokenFamily("labels in training", partial(_labels_in_training, column, label_title))]
    families += [TokenFamily("own tags", partial(_own_tags, given), per_output=True)] if given else []
    return Task(
        name=column,
        wording=Wording(title, wrong_means, label=label_title),
        scale=Scale(f"100 minus {score} recall"),
        metrics=(
            *sorted(TAG_METRICS, key=lambda metric: metric.name != column),
            f1_metric("words", "word segmentation F1"),
        ),
        options=ColumnOptions,
        read_gold=partial(_read_gold, column),
        read_train=partial(_read_train, column),
        systems_in=own_output,
        evaluate=partial(_evaluate, column, kind),
        open_labels=column != "upos",
        families=tuple(families),
        several_gold_files=True,
        tags="gold",
    )


def _read_train(column: str, file: Input, options: ColumnOptions) -> Corpus:
    return _without_trees(read_training_words(file, column, options, needs_labels=False))


def _read_gold(
    column: str, files: Sequence[Input], outputs: Sequence[Input], options: ColumnOptions
) -> Corpus:
    parts = [with_metadata(_without_trees(read_gold_words(file, column, options))) for file in files]
    for part in parts:
        if column not in annotated_columns(part):
            raise LingblameError(
                f"{part.name}: {column.upper()} is _ throughout, so there is nothing to score"
            )
        if column == "feats" and _has_no_universal_feats(part):
            raise LingblameError(
                f"{part.name}: has none of UD's universal features, such as Case=Nom, and the task feats "
                "compares no others. The task upos compares whole labels of any scheme, given a word and its "
                "label on each line"
            )
    # The files' lines would take as much memory as all the columns.
    return replace(concatenate(parts), blocks=())


def _without_trees(corpus: Corpus) -> Corpus:
    """Nothing here checks or judges them."""
    return replace(corpus, head=np.full(len(corpus), NO_HEAD))


def _evaluate(column: str, kind: Kind, gold: Corpus, output: Input, options: ColumnOptions) -> Evaluation:
    system = read_labels(gold, output, column, options)
    notes = []
    if options.rename:
        before, separator = getattr(system, column), "|" * (column == "feats")
        labels: dict[str, Any] = {column: renamed(before, options.rename, separator)}
        used = separator.join(set(before)).split(separator) if separator else before
        notes = renaming_notes(system.name, before, labels[column], options.rename.keys() - set(used))
        system = replace(system, **labels)
    is_conllu = bool(system.blocks) or UNREADABLE in system.extra
    matched = match_words(gold, system, lenient=options.lenient, by_row=not is_conllu)
    system, same = matched.system, same_tags(gold, matched.system, matched.system_word)
    wrong = matched.labelled & ~(same[column] & matched.sound)
    label, predicted = _labels(gold, column), matched.predicted(_labels(system, column))
    kinds, judged = strings([""] * len(gold)), wrong & matched.sound
    kinds[judged] = list(map(kind, composed_cells(gold.form[judged]), label[judged], predicted[judged]))
    own = {*annotated_columns(system), column}
    scored = own - {"feats"} if gold.derived(_has_no_universal_feats) else own
    spelling = conventions(matched, column, is_judged=True)
    notes += _on_other_features(matched, same["feats"]) if column == "feats" else []
    verbatim, unicode_notes = verbatim_lemmas(matched, same["lemma"], {LEMMA: matched.f1})
    return Evaluation(
        items=spelling.charge(matched.items(kinds)),
        counts={name: matched.f1(same[name]) for name in gold.derived(annotated_columns) if name in scored}
        | {"words": matched.f1(matched.aligned)},
        label=label,
        predicted={"label": predicted}
        | {
            name: matched.predicted(getattr(system, name))
            for name in ("lemma", "upos", "feats")
            if name in own
        },
        output_words=matched.output_words,
        notes=(*spelling.notes, *matched.notes, *notes, *unicode_notes, *_notes(gold, system, column)),
        further_scores=verbatim,
    )


def _labels(corpus: Corpus, column: str) -> Strings:
    """As they are compared."""
    values: Strings = getattr(corpus, column)
    return map_distinct(universal_feats, values) if column == "feats" else composed_cells(values)


def _notes(gold: Corpus, system: Corpus, column: str) -> list[Note]:
    notes = [Note(text, about_gold=True) for text in gold.notes]
    if column not in annotated_columns(system):
        text = f"{system.name}: {column.upper()} is _ throughout, as if the system never predicted it"
        notes.append(Note(text, undermines=True))
    if column == "lemma" and (free := int(np.sum((gold.lemma == "_") & (gold.form != "_")))):
        share = f"{free:,} of {len(gold):,} words"
        text = f"{gold.name}: where LEMMA is _, any lemma is right, as in CoNLL 2018 ({share})"
        notes.append(Note(text, undermines=20 * free > len(gold), about_gold=True))
    return notes


def _on_other_features(matched: Matched, same: Bools) -> list[Note]:
    """What UFeats leaves out, where that hides differences."""
    names, hidden = set[str](), np.zeros(len(same), np.bool_)
    ours, theirs = matched.gold.feats, matched.system.feats[matched.system_word]
    for word in np.flatnonzero(same & (ours != theirs)).tolist():
        differing = ({*ours[word].split("|")} ^ {*theirs[word].split("|")}) - {"_"}
        hidden[word] = bool(differing)
        names |= {pair.partition("=")[0] for pair in differing}
    if not names:
        return []
    score, whole = (UFEATS.of(matched.f1(right)) or 0 for right in (same, same & ~hidden))
    text = (
        f"{matched.system.name}: UFeats compares only UD's universal features. With the others "
        f"({', '.join(sorted(names)):.100}), it would be {whole:.2f} and not {score:.2f}"
    )
    return [Note(text, undermines=score - whole >= _MISLEADING_POINTS, points=score - whole)]


def _has_no_universal_feats(gold: Corpus) -> bool:
    return {universal_feats(feats) for feats in set(gold.feats.tolist())} == {"_"}


def _labels_in_training(column: str, title: str, context: Context) -> dict[str, WordColumn]:
    """Unseen forms are the cause `rarity`, so here they join the reference."""
    words, train = context.words, context.train
    if train is None or column not in annotated_columns(train):
        return {}
    seen = defaultdict(set)
    for form, label in zip(composed_cells(train.form).tolist(), _labels(train, column).tolist(), strict=True):
        seen[form].add(label)
    pairs = zip(composed_cells(words.form).tolist(), _labels(words, column).tolist(), strict=True)
    level = [0 if seen[form] <= {label} else 1 if label in seen[form] else 2 for form, label in pairs]
    cause = Cause(
        "other_labels",
        f"forms that have another {title} in training",
        levels=("never", "sometimes", "always"),
        reference=f"a form that has no other {title} in training",
        exposed=f"a form that has another {title} in training",
    )
    use = ColumnUse(f"other {title} in training", cause=cause)
    return {"other_label_in_train": WordColumn(strings(cause.levels)[level], use)}


def _own_tags(given: Sequence[str], context: Context) -> dict[str, WordColumn]:
    words, level = context.words, np.zeros(len(context.words), np.int64)
    known = [name for name in given if name in context.predicted and name in annotated_columns(words)]
    for name in reversed(known):
        predicted = context.predicted[name]
        if name == "feats":
            predicted = map_distinct(lambda feats: universal_feats(feats or "_"), predicted)
        level[predicted != _labels(words, name)] = 1 + (name == "feats")
    what = " or ".join(name.upper() for name in known)
    cause = Cause(
        "tags",
        f"its own errors in {what}",
        levels=("right", "wrong UPOS", "wrong FEATS"),
        reference=f"no error in {what}",
        exposed=f"an error in {what}",
        related=tuple(f"predicted_{name}" for name in known),
        is_mediator=True,
    )
    use = ColumnUse("system's tags", cause=cause)
    return {"tags": WordColumn(strings(cause.levels)[level], use)} if known else {}
