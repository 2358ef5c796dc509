"""An output in CoNLL-U, read and matched with gold's words: what parsing and tagging are scored on."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from lingblame.core.corpus import NO_HEAD, Corpus
from lingblame.core.items import UNALIGNED, Items, Note, OutputWords
from lingblame.core.metric import Counts
from lingblame.formats.conllu import parse_conllu
from lingblame.formats.frames import Frame, corpus_of
from lingblame.formats.inputs import Input
from lingblame.formats.salvage import UNREADABLE, salvage_conllu
from lingblame.formats.text import Text
from lingblame.support.arrays import Bools, Ints, Strings, strings
from lingblame.support.errors import LingblameError
from lingblame.support.wording import count, percent
from lingblame.tasks.alignment import align
from lingblame.tasks.differences import LinedUp, line_up
from lingblame.tasks.fault_messages import first_fault, first_multiword_difference, tally

SEGMENTATION = "segmentation"
FAULTS = "output_faults"
"""The cause, in `Items.forced_by`, of the words that an output skipped, changed or wrote unreadably."""
UNREADABLE_ROW = "unreadable row"


@dataclass(frozen=True, eq=False)
class Matched:
    """Unless said otherwise, an array has an entry for each gold word."""

    gold: Corpus
    system: Corpus
    system_word: Ints
    """The index of the system's word, or -1."""
    gold_sentence: Ints
    """For each system word, the gold sentence that it falls into."""
    fault: Strings
    """Empty, or how the output fails to hold the word, such as `missing sentence`. Such a word is wrong."""
    is_stray: Bools
    """For each system word, whether gold's text has nothing in its place or something else."""
    notes: tuple[Note, ...] = ()

    @cached_property
    def aligned(self) -> Bools:
        return self.system_word >= 0

    @cached_property
    def faulty(self) -> Bools:
        return np.asarray(self.fault != "")

    @cached_property
    def sound(self) -> Bools:
        """The words that can be right."""
        return self.aligned & ~self.faulty

    @property
    def labelled(self) -> Bools:
        """All but the words that the system tokenised otherwise."""
        return self.aligned | self.faulty

    @cached_property
    def output_words(self) -> OutputWords:
        gold_word = np.full(len(self.system), -1)
        gold_word[self.system_word[self.aligned]] = np.flatnonzero(self.aligned)
        return OutputWords(replace(self.system, blocks=()), gold_word, self.gold_sentence)

    def predicted(self, column: Strings) -> Strings:
        """A column of the system, by gold word: None for a word without a counterpart."""
        return np.append(column, strings([None]))[self.system_word]

    def f1(self, right: Bools, in_gold: Bools | None = None, in_system: Bools | None = None) -> Counts:
        """The parts of an `f1_metric`, over all words or the marked ones.

        A missing word counts as a wrong prediction, so that skipping a hard sentence gains nothing.
        """
        in_gold = np.ones(len(self.gold), np.bool_) if in_gold is None else in_gold
        in_system = np.ones(len(self.system), np.bool_) if in_system is None else in_system
        ours, theirs = self.gold.sentence, self.gold_sentence
        correct, gold, predicted, missing, stray = (
            np.bincount(sentences, minlength=self.gold.sentence_count)
            for sentences in (
                ours[right & in_gold & self.sound],
                ours[in_gold],
                theirs[in_system],
                ours[in_gold & ~self.aligned & self.faulty],
                theirs[in_system & self.is_stray],
            )
        )
        return np.column_stack([correct, gold, predicted + np.maximum(missing - stray, 0)])

    def items(self, kind: Strings) -> Items:
        """From how each aligned word is wrong, which is empty for a right one."""
        kind = np.where(self.faulty, self.fault, np.where(self.aligned, kind, UNALIGNED))
        forced_by = strings(["", SEGMENTATION, FAULTS])[np.where(self.faulty, 2, ~self.aligned)]
        return Items.of_errors(
            kind, self.labelled, in_budget=np.ones(len(kind), np.bool_), forced_by=forced_by
        )


def read_output(gold: Corpus, output: Input, required: Sequence[str] = (), *, lenient: bool) -> Matched:
    return match_words(gold, read_system(output, required, lenient=lenient), lenient=lenient)


def read_system(output: Input, required: Sequence[str], *, lenient: bool) -> Corpus:
    """A frame must have the `required` columns. A file has them all, if only as `_`."""
    content = output.read()
    if isinstance(content, Frame):
        return corpus_of(content, required)
    try:
        return parse_conllu(content)
    except LingblameError as fault:
        salvaged = _salvaged(content)
        if salvaged is None or ("head" in required and (salvaged.head == NO_HEAD).all()):
            raise
        if not lenient:
            raise LingblameError(f"{fault}. With --lenient, what can be read is scored") from None
        return salvaged


def match_words(gold: Corpus, system: Corpus, *, lenient: bool) -> Matched:
    """Align as CoNLL 2018 does. An output with another text than gold's is refused, unless `lenient`."""
    notes = [Note(text) for text in system.notes]
    if alignment := align(gold, system):
        lined = LinedUp.faultless(gold, system, alignment)
    else:
        lined = line_up(gold, system)
        notes += _explain(gold, lined, lenient)
    system, words = lined.system, lined.alignment.system_word
    is_stray = lined.system_fault != ""
    is_stray[words[words >= 0]] = False
    matched = Matched(
        gold, system, words, lined.alignment.gold_sentence, lined.gold_fault, is_stray, tuple(notes)
    )
    return _with_unreadable_rows(matched) if UNREADABLE in system.extra else matched


def _salvaged(text: Text) -> Corpus | None:
    try:
        return salvage_conllu(text)
    except LingblameError:
        return None


def _explain(gold: Corpus, lined: LinedUp, lenient: bool) -> list[Note]:
    name, faults, notes = lined.system.name, tally(gold, lined), []
    if lined.is_reordered:
        cause = f"{name}: has its sentences in another order than {gold.name}"
        if not lenient:
            raise LingblameError(f"{cause}. With --lenient, they are matched by their text or sent_id")
        notes.append(Note(f"{cause}; they are matched by their text or sent_id"))
    if faults and not lenient:
        raise LingblameError(
            f"{first_fault(gold, lined)}. In all, the output has {faults}. With --lenient, these count as "
            "wrong and the rest is scored"
        )
    if faults:
        lost = lined.gold_fault != ""
        cost = f"{_share(lost)} count as wrong" if lost.any() else "its precision is lower"
        text = f"{name}: has {faults}, so {cost}. The first: {first_fault(gold, lined)}"
        notes.append(Note(text, undermines=True))
    elif not lined.is_reordered:
        place = first_multiword_difference(gold, lined)
        notes.append(Note(f"{name}: has other multiword tokens than gold{place}; it is scored word by word"))
    return notes


def _with_unreadable_rows(matched: Matched) -> Matched:
    unreadable = matched.sound & (matched.system.extra[UNREADABLE] != "")[matched.system_word]
    if not unreadable.any():
        return matched
    note = Note(f"{matched.system.name}: has unreadable rows, so {_share(unreadable)} count as wrong", True)
    fault = np.where(unreadable, UNREADABLE_ROW, matched.fault)
    return replace(matched, fault=fault, notes=(*matched.notes, note))


def _share(words: Bools) -> str:
    return f"{count(words.sum())} of {count(len(words))} gold words ({percent(words.mean())})"
