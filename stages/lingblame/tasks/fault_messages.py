"""Say in sentences and words how the text of an output departs from gold's."""

import unicodedata
from collections.abc import Iterator

import numpy as np

from lingblame.core.corpus import Corpus
from lingblame.formats.conllu import sentence_title
from lingblame.support.arrays import Strings
from lingblame.support.wording import counted, listed
from lingblame.tasks.alignment import spans_of
from lingblame.tasks.differences import (
    CHANGED_WORD,
    EXTRA_SENTENCE,
    EXTRA_WORD,
    MISSING_SENTENCE,
    MISSING_WORD,
    LinedUp,
)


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
