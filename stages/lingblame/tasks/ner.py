"""Named entity recognition: exact matches of span and type, as conlleval and seqeval count them."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
import pandas as pd

from lingblame.core.corpus import Annotate, Corpus, sentence_too_long
from lingblame.core.items import Evaluation, Items, Note, Score
from lingblame.core.metric import Counts, f1_metric, ratio_metric
from lingblame.core.scale import Scale
from lingblame.core.task import Task, Wording
from lingblame.features.spans import ENTITIES
from lingblame.formats.entities import OUTSIDE, TAG, Entities, entities_of
from lingblame.formats.inputs import Input
from lingblame.support import limits
from lingblame.support.arrays import Bools, Ints, Strings, is_among, strings
from lingblame.support.errors import LingblameError
from lingblame.support.wording import counted
from lingblame.tasks.words.matching import Matched, match_words
from lingblame.tasks.words.reading import (
    ColumnOptions,
    own_output,
    read_gold_words,
    read_labels,
    read_training_words,
)
from lingblame.tasks.words.spelling import (
    SPELLING,
    Spelling,
    foreign_note,
    is_a_convention,
    never_written,
    renamed,
    renaming_notes,
)

SPURIOUS = "spurious"

_F1 = f1_metric("f1", "F1")
_SUSPECT_ENTITIES = 20
# A weak system's PERSON is often spurious, and still stands for PER.
_VOTE_TO_DROP = 0.1
_KINDS = strings(["", "wrong type", "wrong boundary", "missed", SPURIOUS])
_PRECISION = ratio_metric("precision", "precision", {"correct": 100}, {"gold": 0, "predicted": 1})
_RECALL = ratio_metric("recall", "recall", {"correct": 100}, {"gold": 1, "predicted": 0})


def read_gold(files: Sequence[Input], outputs: Sequence[Input], options: ColumnOptions) -> Corpus:
    gold = read_gold_words(files[0], TAG, options)
    if (is_late := gold.position > limits.SENTENCE_WORDS).any():
        raise sentence_too_long(gold.name, gold.line[is_late.argmax()])
    if not len(gold.derived(entities_of)):
        raise LingblameError(
            f"{gold.name}: has no entity, as in a blind test file, so there is nothing to find"
        )
    return gold


def read_train(file: Input, options: ColumnOptions) -> Corpus:
    return read_training_words(file, TAG, options, needs_labels=True)


def evaluate(gold: Corpus, output: Input, options: ColumnOptions) -> Evaluation:
    """A word is wrong if it is in a gold entity that was not found, or in a predicted one that gold lacks."""
    matched = match_words(gold, read_labels(gold, output, TAG, options), lenient=options.lenient, by_row=True)
    theirs, renamings = matched.system.derived(entities_of), []
    if options.rename:
        types = renamed(theirs.type, _type_names(options.rename))
        unused = options.rename.keys() - set(theirs.type)
        renamings = renaming_notes(matched.system.name, theirs.type, types, unused)
        theirs = _retyped(theirs, types)
    pair = _Pair(matched, gold.derived(entities_of), theirs)
    counts, (items, spelling) = pair.counts(pair.theirs.type), pair.with_spelling(pair.items())
    return Evaluation(
        items=items,
        counts=dict.fromkeys(("f1", "precision", "recall"), counts),
        label=pair.ours.tags,
        predicted={"label": matched.predicted(pair.theirs.tags)},
        output_words=matched.output_words,
        notes=tuple(dict.fromkeys([*spelling, *pair.notes(), *renamings])),
        further_scores=tuple(pair.further_scores()),
        tallies={
            "repairs": 0 if pair.theirs.is_iob1 and pair.ours.is_iob1 else int(pair.theirs.repaired.sum())
        },
    )


def explain(evaluation: Evaluation, words: Corpus, annotate: Annotate | None) -> Evaluation:
    """Let each entity's last inflected word stand for it, as `yliopistossa` for `Helsingin yliopistossa`."""
    entities = entities_of(words)
    standing = entities.first.copy()
    for word in np.flatnonzero((entities.of_word >= 0) & (words.lemma != "_")).tolist():
        if words.form[word].casefold() != words.lemma[word].casefold():
            standing[entities.of_word[word]] = word
    return replace(evaluation, items=replace(evaluation.items, in_budget=_marks(standing, len(words))))


def _type_names(names: Mapping[str, str]) -> Mapping[str, str]:
    for label in (*names, *names.values()):
        if label[:2] in ("B-", "I-"):
            raise LingblameError(f"option rename: {label} is a tag; name its type alone, {label[2:]}")
    return names


def _retyped(entities: Entities, types: Strings) -> Entities:
    """Without those whose new type is O."""
    kept = types != OUTSIDE
    number = np.append(np.where(kept, np.cumsum(kept) - 1, -1), -1)
    first, last = entities.first[kept], entities.last[kept]
    return replace(entities, first=first, last=last, type=types[kept], of_word=number[entities.of_word])


def _marks(words: Ints, size: int) -> Bools:
    return np.bincount(words, minlength=size) > 0


@dataclass(frozen=True)
class _Pair:
    matched: Matched
    ours: Entities
    theirs: Entities

    @cached_property
    def twins(self) -> Ints:
        """For each gold entity, the predicted one with exactly its words, or -1."""
        match, ours, theirs = self.matched.system_word, self.ours, self.theirs
        other = theirs.of_word[match[ours.first]]
        first, last = (np.append(ends, -1)[other] for ends in (theirs.first, theirs.last))
        same = (
            (first == match[ours.first])
            & (last == match[ours.last])
            & (last - first == ours.last - ours.first)
        )
        return np.where(same & ~self._any(~self.matched.sound), other, -1)

    def counts(self, predicted_types: Strings) -> Counts:
        gold, twins = self.matched.gold, self.twins
        found = np.append(predicted_types, strings([None]))[twins] == self.ours.type
        ours, theirs = gold.sentence[self.ours.first], self.matched.gold_sentence[self.theirs.first]
        return np.column_stack(
            [np.bincount(each, minlength=gold.sentence_count) for each in (ours[found], ours, theirs)]
        )

    def further_scores(self) -> Iterator[Score]:
        """With partial matches, and for each type, which is scored as if there were no other."""
        ours, theirs, twins = self.ours.type, self.theirs.type, self.twins
        pairs = self._overlaps()
        yield from _scores("", _partial_credit(pairs, twins), len(ours), len(theirs), is_partial=True)
        pairs = pairs[ours[pairs[:, 1]] == theirs[pairs[:, 0]]]
        by_type = pd.DataFrame(pairs).groupby(ours[pairs[:, 1]]).indices
        gold, predicted = Counter(ours.tolist()), Counter(theirs.tolist())
        for kind in sorted({*gold, *predicted} - {""}):
            own, sizes = pairs[by_type.get(kind, [])], (gold[kind], predicted[kind])
            yield from _scores(kind, int(np.sum(twins[own[:, 1]] == own[:, 0])), *sizes, is_partial=False)
            yield from _scores(kind, _partial_credit(own, twins), *sizes, is_partial=True)

    def _overlaps(self) -> Ints:
        """Shape (pairs, 2), in order: a predicted entity, and a gold one with which it shares a word."""
        sound = self.matched.sound
        pairs = np.column_stack(
            [self.theirs.of_word[self.matched.system_word[sound]], self.ours.of_word[sound]]
        )
        return np.unique(pairs[(pairs >= 0).all(axis=1)], axis=0)

    @cached_property
    def is_spurious(self) -> Bools:
        """For each predicted entity, whether it touches no gold one."""
        matched = self.matched
        touching = self.theirs.of_word[matched.system_word[matched.aligned & (self.ours.of_word >= 0)]]
        return ~_marks(touching[touching >= 0], len(self.theirs))

    def items(self) -> Items:
        """Each gold entity is an item. A predicted one that touches none is a further error."""
        matched, ours, theirs, twins = self.matched, self.ours, self.theirs, self.twins
        predicted = np.where(matched.aligned, theirs.of_word[matched.system_word], -1)
        same_type = np.append(theirs.type, strings([None]))[twins] == ours.type
        of_entity = _KINDS[np.select([same_type, twins >= 0, self._any(predicted >= 0)], [0, 1, 2], 3)]
        forced_by = strings([""] * len(ours))
        unmatched = matched.items(strings([""] * len(matched.gold)))
        for word in np.flatnonzero(~matched.sound & (ours.of_word >= 0)).tolist():
            entity = ours.of_word[word]
            of_entity[entity], forced_by[entity] = unmatched.kind[word], unmatched.forced_by[word]
        outside = _KINDS[np.append(np.where(self.is_spurious, 4, 2), 0)[predicted]]
        outside[matched.faulty] = matched.fault[matched.faulty]
        return Items.of_errors(
            in_budget=_marks(ours.first, len(matched.gold)),
            kind=np.where(ours.of_word >= 0, of_entity[ours.of_word], outside),
            forced_by=np.where(
                ours.of_word >= 0, forced_by[ours.of_word], np.where(matched.faulty, unmatched.forced_by, "")
            ),
            extra={SPURIOUS: self._by_sentence(self.is_spurious)},
        )

    def notes(self) -> Iterator[Note]:
        matched, gold, system = self.matched, self.matched.gold, self.matched.system
        yield from matched.notes
        for corpus, entities in ((gold, self.ours), (system, self.theirs)):
            texts = [
                *corpus.notes,
                *_repairs(corpus, entities, is_iob1=entities.is_iob1 and self.ours.is_iob1),
            ]
            yield from (Note(text, about_gold=corpus is gold) for text in texts)
        if lost := int(self._any(~matched.labelled).sum()):
            text = f"{system.name}: tokenises gold entities otherwise, and they count as wrong ({lost:,})"
            yield Note(text, undermines=True)
        if not len(self.theirs):
            yield Note(f"{system.name}: has no entity at all", undermines=True)
        yield from self._unannotated_notes()

    def _unannotated_notes(self) -> Iterator[Note]:
        """A document that the annotators passed over makes all that the system finds in it spurious."""
        gold, counts = self.matched.gold, self.counts(self.theirs.type)
        if "document" not in gold.metadata:
            return
        sums = pd.DataFrame(counts).groupby(gold.metadata["document"], sort=False).sum()
        names = sums.index[(sums[1] == 0) & (sums[2] >= _SUSPECT_ENTITIES)]
        if len(names):
            is_suspect = is_among(gold.metadata["document"], frozenset(names))
            before, after = _F1.of(counts) or 0, _F1.of(counts[~is_suspect]) or 0
            text = (
                f"{self.matched.system.name}: has {counts[is_suspect, 2].sum():,} entities in "
                f"{counted(len(names), 'document')} where gold has none, first {names[0][:40]!r} "
                f"({gold.place(gold.starts[is_suspect.argmax()])}). If that text is not annotated, it costs "
                f"{after - before:.2f} points: F1 is {before:.2f}, and {after:.2f} without it"
            )
            yield Note(text, undermines=after - before >= 1, points=after - before)

    def with_spelling(self, items: Items) -> tuple[Items, tuple[Note, ...]]:
        """Charge the errors that renaming the types that gold lacks would mend, or dropping them."""
        ours, theirs, names = self.ours, self.theirs, self._counterparts()
        types = renamed(theirs.type, names)
        before, after = (np.append(each, strings([None]))[self.twins] for each in (theirs.type, types))
        mended, dropped = (before != after) & (after == ours.type), self.is_spurious & (types == OUTSIDE)
        if not (errors := mended.sum() + dropped.sum()):
            return items, ()
        shown = [f"{old:.40} for {'no entity' if new == OUTSIDE else new:.40}" for old, new in names.items()]
        uses = counted(np.sum(types != theirs.type), "entity", "entities")
        points = float(100 * errors / len(ours))
        cost = f"{points:.2f} {TASK.scale.unit}"
        note = foreign_note(self.matched.system.name, "entity types", uses, shown, cost, names)
        notes = (replace(note, points=points),)
        marks = (mended, never_written(ours.type, before, frozenset()))
        items = Spelling(notes, *(np.append(each, False)[ours.of_word] for each in marks)).charge(items)
        if not dropped.any():
            return items, notes
        extra = {
            SPURIOUS: self._by_sentence(self.is_spurious & ~dropped),
            SPELLING: self._by_sentence(dropped),
        }
        return replace(items, extra=extra), notes

    def _counterparts(self) -> dict[str, str]:
        """For the types that gold lacks, commonest first, gold's usual type there; O if it hardly has any."""
        known, overlaps = set(self.ours.type.tolist()), self._overlaps()
        uses = Counter(each for each in self.theirs.type.tolist() if each not in known)
        votes: dict[str, dict[str, float]] = defaultdict(lambda: defaultdict(float))
        for own, other in zip(self.theirs.type[overlaps[:, 0]], self.ours.type[overlaps[:, 1]], strict=True):
            votes[own][other] += 1
        for own in self.theirs.type[self.is_spurious]:
            votes[own][OUTSIDE] += _VOTE_TO_DROP
        by_case = {each.casefold(): each for each in sorted(known)}
        is_common = is_a_convention(uses.total(), len(self.ours))
        return {
            own: by_case.get(own.casefold(), max(sorted(votes[own]), key=votes[own].__getitem__))
            for own, _ in uses.most_common()
            if votes[own] and (is_common or own.casefold() in by_case)
        }

    def _by_sentence(self, predicted: Bools) -> Ints:
        sentences = self.matched.gold_sentence[self.theirs.first[predicted]]
        return np.bincount(sentences, minlength=self.matched.gold.sentence_count)

    def _any(self, words: Bools) -> Bools:
        """For each gold entity, whether it has one of the marked words."""
        return _marks(self.ours.of_word[words & (self.ours.of_word >= 0)], len(self.ours))


def _partial_credit(overlaps: Ints, twins: Ints) -> float:
    """The scheme `partial` of SemEval 2013, task 9 (Segura-Bedmar et al. 2013), which ignores types.

    The same words earn 1, and an overlap one half. No entity is matched twice.
    """
    credit, last = 0.0, (-1, -1)
    for predicted, gold in overlaps.tolist():
        if predicted > last[0] and gold > last[1]:
            credit, last = credit + (1 if twins[gold] == predicted else 0.5), (predicted, gold)
    return credit


def _scores(kind: str, correct: float, gold: int, predicted: int, *, is_partial: bool) -> Iterator[Score]:
    """For one type of entity, or for all if `kind` is empty."""
    for metric in (_PRECISION, _RECALL, _F1):
        name = "partial_" * is_partial + metric.name + f":{kind}" * bool(kind)
        title = metric.title + f" on {kind}" * bool(kind) + " with partial matches" * is_partial
        value = metric.of(np.array([[correct, gold, predicted]], np.float64))
        yield Score(name, title, value, correct, gold, predicted)


def _repairs(corpus: Corpus, entities: Entities, *, is_iob1: bool) -> Iterator[str]:
    if len(words := np.flatnonzero(entities.repaired)):
        what = (
            "entities that start with I- are read as in the scheme IOB1"
            if is_iob1
            else "invalid tags are repaired as conlleval does"
        )
        yield f"{corpus.name}: {what} ({len(words):,}, first at {corpus.unit} {corpus.line[words[0]]})"


TASK = Task(
    name="ner",
    wording=Wording(
        "named entities",
        "it is in a gold entity that the system did not find exactly, or in one that gold lacks",
        label="tag",
        counted={SPURIOUS: "spurious entities"},
    ),
    scale=Scale("entity errors per 100 gold entities", "entity", "entities", "points of entity error rate"),
    metrics=(_F1, _PRECISION, _RECALL),
    tracked=("precision", "recall"),
    options=ColumnOptions,
    read_gold=read_gold,
    read_train=read_train,
    evaluate=evaluate,
    explain=explain,
    systems_in=own_output,
    non_causes=("rarity", "word_length"),
    families=(ENTITIES,),
    tags="any scheme",
)
