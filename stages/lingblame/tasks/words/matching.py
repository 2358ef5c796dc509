"""An output, read and matched with gold's words, and what is said where its text is not gold's."""

import unicodedata
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from lingblame.core.corpus import NO_HEAD, Corpus
from lingblame.core.items import UNALIGNED, Items, Note, OutputWords
from lingblame.core.metric import Counts
from lingblame.formats.conllu import parse_conllu, sentence_title
from lingblame.formats.conllu_lenient import UNREADABLE, salvage_conllu
from lingblame.formats.frames import Frame, corpus_of
from lingblame.formats.inputs import Input
from lingblame.formats.text import Text
from lingblame.support.arrays import Bools, Ints, Strings, strings
from lingblame.support.errors import LingblameError
from lingblame.support.wording import count, counted, listed, percent
from lingblame.tasks.words.alignment import align, spans_of
from lingblame.tasks.words.differences import (
    CHANGED_WORD,
    EXTRA_SENTENCE,
    EXTRA_WORD,
    MISSING_SENTENCE,
    MISSING_WORD,
    LinedUp,
    line_up,
)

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


def match_given_words(gold: Corpus, system: Corpus, *, lenient: bool) -> Matched:
    try:
        require_same_words(gold, system)
    except LingblameError as fault:
        if lenient:
            return match_words(gold, system, lenient=True)
        raise LingblameError(f"{fault}. With --lenient, what can be matched is scored") from None
    return match_in_order(gold, system)


def match_in_order(gold: Corpus, system: Corpus) -> Matched:
    """For an output that has gold's words, one for one."""
    size, notes = len(gold), tuple(map(Note, system.notes))
    return Matched(
        gold, system, np.arange(size), gold.sentence, strings([""] * size), np.zeros(size, np.bool_), notes
    )


def require_same_words(gold: Corpus, system: Corpus) -> None:
    size = min(len(gold), len(system))
    differs = (gold.form[:size] != system.form[:size]) | (gold.position[:size] != system.position[:size])
    if differs.any() or len(gold) != len(system):
        word = int(np.append(differs, True).argmax())
        raise LingblameError(
            f"the texts of gold and system differ: {_describe(gold, word)}, but {_describe(system, word)}"
        )


def _describe(corpus: Corpus, word: int) -> str:
    if word == len(corpus):
        return f"{corpus.place(-1)} is its last word"
    place = f"word {corpus.position[word]} of sentence {corpus.sentence[word] + 1}"
    if "sent_id" in corpus.metadata and (name := corpus.metadata["sent_id"][corpus.sentence[word]]):
        place += f" (sent_id {name[:40]})"
    return f"{corpus.place(word)} has {corpus.form[word][:40]!r} as {place}"


def read_or_advise(read: Callable[..., Corpus], *, lenient: bool) -> Corpus:
    """`read` takes the argument `lenient`. A refusal names that option only if it would help."""
    try:
        return read(lenient=lenient)
    except LingblameError as fault:
        try:
            read(lenient=True)
        except LingblameError:
            raise fault from None
        raise LingblameError(f"{fault}. With --lenient, what can be read is scored") from None


def tally(gold: Corpus, lined: LinedUp) -> str:
    """Such as "2 missing sentences and 1 changed word"; empty if there is no fault."""
    sides = {
        **dict.fromkeys((MISSING_SENTENCE, MISSING_WORD, CHANGED_WORD), (gold, lined.gold_fault)),
        **dict.fromkeys((EXTRA_SENTENCE, EXTRA_WORD), (lined.system, lined.system_fault)),
    }
    sizes = {
        kind: int(np.sum((faults == kind) & ((corpus.position == 1) | kind.endswith("word"))))
        for kind, (corpus, faults) in sides.items()
    }
    return listed([counted(size, kind) for kind, size in sizes.items() if size])


def first_fault(gold: Corpus, lined: LinedUp) -> str:
    return min(_first_of_each_side(gold, lined))[1]


def first_multiword_difference(gold: Corpus, lined: LinedUp) -> str:
    """For files whose words agree, though the tokens that they are written as do not."""
    ours, theirs, match = spans_of(gold), spans_of(lined.system), lined.alignment.system_word
    for word in np.flatnonzero(match >= 0).tolist():
        for corpus, spans, index in ((gold, ours, word), (lined.system, theirs, match[word])):
            if ours.surface[word] != theirs.surface[match[word]] and spans.is_part[index]:
                return f", first at {spans.surface[index][:40]!r} ({corpus.place(index)})"
    return ""


def _first_of_each_side(gold: Corpus, lined: LinedUp) -> Iterator[tuple[int, str]]:
    """With the gold word at which each stands."""
    system, match = lined.system, lined.alignment.system_word
    if (lined.gold_fault != "").any():
        word = int((lined.gold_fault != "").argmax())
        yield word, _lacking(gold, lined, word)
    is_extra = (lined.system_fault == EXTRA_WORD) | (lined.system_fault == EXTRA_SENTENCE)
    if is_extra.any():
        word = int(is_extra.argmax())
        before = int(np.flatnonzero((match >= 0) & (match < word)).max(initial=-1))
        place = f"after {gold.place(before)}" if before >= 0 else f"before {gold.place(0)}"
        quoted = _quote(system, lined.system_fault, word)
        what = (
            f"adds a sentence, {quoted},"
            if lined.system_fault[word] == EXTRA_SENTENCE
            else f"adds {quoted} to {sentence_title(gold, lined.alignment.gold_sentence[word])},"
        )
        yield before + 1, f"{system.place(word)}: {what} {place}"


def _lacking(gold: Corpus, lined: LinedUp, word: int) -> str:
    system, match, fault = lined.system, lined.alignment.system_word, lined.gold_fault[word]
    sentence, quoted = sentence_title(gold, gold.sentence[word]), _quote(gold, lined.gold_fault, word)
    where = f"word {gold.position[word]} of {sentence}"
    if fault == CHANGED_WORD:
        own = int((lined.system_fault == CHANGED_WORD).argmax())
        found = _quote(system, lined.system_fault, own)
        return (
            f"{system.place(own)}: changes {where}: it has {found} where {gold.place(word)} has {quoted}"
            + _likeness(gold.form[word], system.form[own])
        )
    following = int(match[:word].max(initial=-1)) + 1
    if following == len(system) and gold.sentence[word] + (fault == MISSING_WORD) < gold.sentence_count:
        return f"{system.place(-1)}: ends early, before {where}; {gold.place(word)} goes on with {quoted}"
    what = f"skips {sentence}" if fault == MISSING_SENTENCE else f"lacks {where}"
    return f"{system.place(min(following, len(system) - 1))}: {what}, {quoted} ({gold.place(word)})"


def _quote(corpus: Corpus, faults: Strings, word: int) -> str:
    """The words from here on that have the same fault, within the sentence."""
    end = min(word + 6, corpus.starts[corpus.sentence[word] + 1])
    size = int(np.append(faults[word:end] != faults[word], True).argmax())
    return repr(" ".join(corpus.form[word : word + min(size, 5)])[:60] + " ..." * (size > 5))


def _likeness(ours: str, theirs: str) -> str:
    if unicodedata.normalize("NFC", ours) == unicodedata.normalize("NFC", theirs):
        return " (they differ only in Unicode normalisation, NFC against NFD)"
    return " (they differ only in case)" if ours.casefold() == theirs.casefold() else ""
