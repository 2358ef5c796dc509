"""Match an output with gold's words, and say where its text is not gold's."""

import unicodedata
from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from lingblame.core.corpus import Corpus
from lingblame.core.items import UNALIGNED, Items, Note, OutputWords
from lingblame.core.metric import Counts
from lingblame.formats.conllu import sentence_metadata, sentence_title
from lingblame.formats.conllu_lenient import UNREADABLE
from lingblame.formats.pairing import Rows, pair_by_id
from lingblame.formats.word_tables import has_forms
from lingblame.support.arrays import Bools, Ints, Strings, composed_cells, map_distinct, strings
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

TOKENISATION = "tokenisation"
FAULTS = "output_faults"
"""The cause, in `Items.forced_by`, of the words that an output skipped, changed or wrote unreadably."""
UNREADABLE_ROW = "unreadable row"

_ID_KEYS = ("sent_id", "source_sent_id", "sentence")
_MOST_RESPELT = 1 / 3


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
        # These are kept for every output, so they leave out the tags, which `Evaluation.predicted` has.
        unknown = np.broadcast_to(strings(["_"]), len(self.system))
        words = replace(self.system, blocks=(), lemma=unknown, upos=unknown, xpos=unknown, feats=unknown)
        return OutputWords(words, gold_word, self.gold_sentence)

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
        forced_by = strings(["", TOKENISATION, FAULTS])[np.where(self.faulty, 2, ~self.aligned)]
        return Items.of_errors(
            kind, self.labelled, in_budget=np.ones(len(kind), np.bool_), forced_by=forced_by
        )


def match_words(gold: Corpus, system: Corpus, *, lenient: bool, by_row: bool = False) -> Matched:
    """Align as CoNLL 2018 does. An output with another text than gold's is refused, unless `lenient`.

    `by_row` is for formats that their scorers compare row by row: an output with gold's rows may then leave
    out the sentence breaks, and respell some words.
    """
    system = in_order_of_ids(gold, system)
    # CoNLL-U has _ for every word where a licence withholds the text, and is aligned all the same.
    if not has_forms(gold) if has_forms(system) else not system.blocks:
        return _match_by_length(gold, system)
    if by_row and np.array_equal(gold.form, system.form):
        return _match_in_order(gold, system)
    notes = [Note(text) for text in system.notes]
    if alignment := align(gold, system):
        lined = LinedUp.faultless(gold, system, alignment)
    elif by_row and (respelt := _respelling_note(gold, system)):
        return _match_in_order(gold, replace(system, notes=(*system.notes, respelt)))
    else:
        lined = line_up(gold, system)
        notes += _explain(gold, lined, lenient)
    system, words = lined.system, lined.alignment.system_word
    is_stray = lined.system_fault != ""
    is_stray[words[words >= 0]] = False
    notes += _unicode_notes(gold.form[words >= 0], system, words[words >= 0])
    matched = Matched(
        gold, system, words, lined.alignment.gold_sentence, lined.gold_fault, is_stray, tuple(notes)
    )
    return _with_unreadable_rows(matched) if UNREADABLE in system.extra else matched


def in_order_of_ids(gold: Corpus, system: Corpus) -> Corpus:
    """Tools also number sentences for themselves, so where there are words, those overrule the ids."""
    has_words = has_forms(gold) and has_forms(system)
    ours, theirs = gold.derived(_sentence_rows), _sentence_rows(system)
    if ours.ids == theirs.ids:
        return system
    try:
        pairing = pair_by_id(ours, theirs)
    except LingblameError:
        if has_words:
            return system
        raise
    if pairing is None or (np.diff(pairing.row) > 0).all():
        return system
    ordered = system.select(pairing.row)
    return system if has_words and align(gold, ordered) is None and align(gold, system) else ordered


def _sentence_rows(corpus: Corpus) -> Rows:
    known = {**sentence_metadata(corpus), **corpus.metadata}
    ids = {key: [each or "" for each in known[key]] for key in _ID_KEYS if key in known}
    return Rows(corpus.name, corpus.line[corpus.starts[:-1]].tolist(), ids=ids, unit=corpus.unit)


def _match_by_length(gold: Corpus, system: Corpus) -> Matched:
    """Where a side has only labels, nothing else can show that they belong to gold's words."""
    ours, theirs = np.diff(gold.starts), np.diff(system.starts)
    if len(ours) != len(theirs):
        raise LingblameError(
            f"{system.name}: has {counted(len(theirs), 'sentence')}, but {gold.name} has {count(len(ours))}"
        )
    if len(differing := np.flatnonzero(ours != theirs)):
        first = differing[0]
        raise system.error(
            system.starts[first],
            f"has {counted(theirs[first], 'label')}, but {gold.place(gold.starts[first])} has {ours[first]} "
            f"({counted(len(differing), 'sentence')} of another length); give one for each word, in "
            "gold's order",
        )
    return _match_in_order(gold, system if has_forms(system) else replace(system, form=gold.form))


def _respelling_note(gold: Corpus, system: Corpus) -> str | None:
    """None unless the output has gold's rows. Words that moved, or many new ones, show that it has not."""
    if len(gold) != len(system):
        return None
    respelt = np.flatnonzero(gold.form != system.form)
    ours, theirs = (map_distinct(_letters, side.form[respelt]) for side in (gold, system))
    is_new = (ours != theirs) & (ours != "") & (theirs != "")
    new = np.bincount(gold.sentence[respelt[is_new]], minlength=gold.sentence_count)
    has_moved = not {*ours[ours != theirs]}.isdisjoint(theirs[is_new])
    if (
        has_moved
        or (new > np.maximum(np.diff(gold.starts) / 2, 2)).any()
        or new.sum() > _MOST_RESPELT * len(gold)
    ):
        return None
    first = respelt[0]
    return (
        f"{system.name}: has gold's rows, but spells some tokens otherwise ({count(len(respelt))}, first "
        f"{system.form[first][:40]!r} for {gold.form[first][:40]!r} at {system.unit} {system.line[first]}); "
        "they are scored by their position"
    )


def _letters(form: str) -> str:
    """What a model's preprocessing leaves of a word; nothing of a number, a sign or a placeholder."""
    plain = "".join(filter(str.isalpha, unicodedata.normalize("NFKD", form).casefold()))
    return "" if plain == "unk" else plain


def _unicode_notes(gold_forms: Strings, system: Corpus, words: Ints) -> list[Note]:
    differs = gold_forms != system.form[words]
    same = words[differs][composed_cells(gold_forms[differs]) == composed_cells(system.form[words[differs]])]
    if not len(same):
        return []
    text = (
        f"{system.name}: has words in another Unicode form than gold ({count(len(same))}, first at "
        f"{system.unit} {system.line[same[0]]}); they are the same words here, but not to UD's scorer"
    )
    return [Note(text)]


def _explain(gold: Corpus, lined: LinedUp, lenient: bool) -> list[Note]:
    name, faults, notes = lined.system.name, _tally(gold, lined), []
    if lined.is_reordered:
        cause = f"{name}: has its sentences in another order than {gold.name}"
        if not lenient:
            raise LingblameError(f"{cause}. With --lenient, they are matched by their text or sent_id")
        notes.append(Note(f"{cause}; they are matched by their text or sent_id"))
    if faults and not lenient:
        raise LingblameError(
            f"{_first_fault(gold, lined)}. In all, the output has {faults}. With --lenient, these count as "
            "wrong and the rest is scored"
        )
    if faults:
        lost = lined.gold_fault != ""
        cost = f"{_share(lost)} count as wrong" if lost.any() else "its precision is lower"
        text = f"{name}: has {faults}, so {cost}. The first: {_first_fault(gold, lined)}"
        notes.append(Note(text, undermines=True))
    elif not lined.is_reordered:
        place = _first_multiword_difference(gold, lined)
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
    """For tasks in which an output may not tokenise for itself."""
    system = in_order_of_ids(gold, system)
    try:
        require_same_words(gold, system)
    except LingblameError as fault:
        if lenient:
            return match_words(gold, system, lenient=True)
        raise LingblameError(f"{fault}. With --lenient, what can be matched is scored") from None
    return _match_in_order(gold, system)


def _match_in_order(gold: Corpus, system: Corpus) -> Matched:
    """For an output that has gold's words, one for one."""
    size, notes = len(gold), tuple(map(Note, system.notes))
    return Matched(
        gold, system, np.arange(size), gold.sentence, strings([""] * size), np.zeros(size, np.bool_), notes
    )


def require_same_words(gold: Corpus, system: Corpus) -> None:
    size = min(len(gold), len(system))
    differs = composed_cells(gold.form[:size]) != composed_cells(system.form[:size])
    differs |= gold.position[:size] != system.position[:size]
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


def _tally(gold: Corpus, lined: LinedUp) -> str:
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


def _first_fault(gold: Corpus, lined: LinedUp) -> str:
    return min(_first_of_each_side(gold, lined))[1]


def _first_multiword_difference(gold: Corpus, lined: LinedUp) -> str:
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
            + " (they differ only in case)" * bool(gold.form[word].casefold() == system.form[own].casefold())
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
