"""Match an output with gold, for tasks whose tokens are given."""

from collections.abc import Callable

import numpy as np

from lingblame.core.corpus import Corpus
from lingblame.core.items import Note
from lingblame.support.arrays import strings
from lingblame.support.errors import LingblameError
from lingblame.tasks.matching import Matched, match_words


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
