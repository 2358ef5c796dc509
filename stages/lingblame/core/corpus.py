"""The columnar corpus type that every reader returns."""

import re
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, fields, replace
from functools import cached_property, lru_cache
from itertools import pairwise
from typing import Any, Self, TypeVar

import numpy as np

from lingblame.support import limits
from lingblame.support.arrays import Bools, Ints, Strings, map_distinct, strings
from lingblame.support.errors import LingblameError, error_at

T = TypeVar("T")

ORIGINAL = "orig"
"""The encoding of trees that are as the treebank has them."""
NO_HEAD = -1
STRING_COLUMNS = ("form", "lemma", "upos", "xpos", "feats", "relation")
# Unicode's space separators (Zs). Tokenisers may differ on them, so they count as no part of a form.
SPACES = re.compile("[ \u00a0\u1680\u2000-\u200a\u202f\u205f\u3000]")
# The features that the CoNLL 2018 scorer keeps.
_UNIVERSAL_FEATURES = frozenset(
    {
        *("Abbr", "Animacy", "Aspect", "Case", "Definite", "Degree", "Evident", "Foreign", "Gender", "Mood"),
        *("NumType", "Number", "Person", "Polarity", "Polite", "Poss", "PronType", "Reflex", "Tense"),
        *("VerbForm", "Voice"),
    }
)


@dataclass(frozen=True, eq=False)
class Corpus:
    """Sentences of syntactic words. Each column has one entry per word, and `_` where it is unknown.

    Derive a changed corpus with `dataclasses.replace`; never write into a column.
    """

    name: str
    """What messages call the file."""
    starts: Ints
    """Sentence `s` holds the words `starts[s]:starts[s + 1]`."""
    line: Ints
    """The line of each word in its file, from 1."""
    form: Strings
    lemma: Strings
    upos: Strings
    xpos: Strings
    feats: Strings
    head: Ints
    """The head's position in the sentence, from 1; 0 for the root; `NO_HEAD` where none is given."""
    relation: Strings
    extra: Mapping[str, Strings] = field(default_factory=dict)
    """Columns of one task, such as `PARSEME:MWE`."""
    multiwords: Sequence["Multiword"] = ()
    blocks: Sequence["Block"] = ()
    """For a CoNLL-U file, each sentence as it was written."""
    metadata: Mapping[str, Strings] = field(default_factory=dict)
    """Columns with an entry for each sentence, and None where it says nothing.

    `sent_id`, `document`, `segment` and `source` (the text that was translated) have a meaning.
    """
    written_by: Strings | None = None
    """Where each system has words of its own: who wrote each sentence. Its `segment` pairs it with others."""
    unit: str = "line"
    """What `line` counts: the lines of a file, or the rows of a frame."""
    notes: tuple[str, ...] = ()
    """What the reader repaired or passed over."""

    @classmethod
    def of_words(cls, name: str, sentences: Sequence[Sequence[str]], line: Ints) -> "Corpus":
        """Make a corpus of bare forms."""
        starts = np.cumsum([0, *map(len, sentences)])
        if len(too_long := np.flatnonzero(np.diff(starts) > limits.SENTENCE_WORDS)):
            raise sentence_too_long(name, line[starts[too_long[0]] + limits.SENTENCE_WORDS])
        form = strings([word for sentence in sentences for word in sentence])
        unknown = strings(["_"] * len(form))
        head = np.full(len(form), NO_HEAD)
        return cls(name, starts, line, form, unknown, unknown, unknown, unknown, head, unknown)

    @classmethod
    def extending(cls, corpus: "Corpus", **own: Any) -> Self:
        """For a task's subclass: the same words, with its `own` fields."""
        return cls(**{each.name: getattr(corpus, each.name) for each in fields(Corpus)} | own)

    def __len__(self) -> int:
        return len(self.form)

    @property
    def sentence_count(self) -> int:
        return len(self.starts) - 1

    @cached_property
    def has_trees(self) -> bool:
        """Whether every word reaches a root of its sentence."""
        return not ((self.head == NO_HEAD).any() or self.past_last_word.any() or self.on_cycle.any())

    def place(self, word: int | np.integer) -> str:
        """Where a word stands in the input, for a message."""
        return f"{self.name}, {self.unit} {self.line[word]}"

    def error(self, word: int | np.integer, cause: str) -> LingblameError:
        return LingblameError(f"{self.place(word)}: {cause}")

    def sentences(self) -> Iterator[slice]:
        """The words of each sentence, as a slice into the columns."""
        return (slice(start, end) for start, end in pairwise(self.starts.tolist()))

    @cached_property
    def sentence(self) -> Ints:
        """The sentence of each word, from 0."""
        return np.repeat(np.arange(self.sentence_count), np.diff(self.starts))

    @cached_property
    def position(self) -> Ints:
        """The position of each word in its sentence, from 1: its ID."""
        return np.arange(len(self)) - self.starts[self.sentence] + 1

    @cached_property
    def parent(self) -> Ints:
        """The index of each word's head in the columns, or -1 if it has none."""
        return np.where(self.head > 0, self.starts[self.sentence] + self.head - 1, -1)

    @property
    def past_last_word(self) -> Bools:
        """Marks the words whose head lies outside their sentence."""
        return np.asarray(self.head > np.diff(self.starts)[self.sentence])

    @property
    def on_cycle(self) -> Bools:
        """Marks the words that lie on a cycle. No head may be past the last word."""
        # Index -1 is a sink that all roots fall into. Squaring the map climbs twice as far each round.
        ancestor = np.append(self.parent, -1)
        for _ in range(int(np.diff(self.starts).max(initial=0)).bit_length()):
            ancestor = ancestor[ancestor]
        marked = np.zeros(len(self), dtype=np.bool_)
        marked[ancestor[ancestor >= 0]] = True
        return marked

    @cached_property
    def base_relation(self) -> Strings:
        """Relations without their subtypes."""
        return map_distinct(lambda relation: relation.partition(":")[0], self.relation)

    def derived(self, work: Callable[["Corpus"], T]) -> T:
        """The result of a function of this corpus, worked out once for all the outputs that it judges."""
        if work not in self._derived:
            self._derived[work] = work(self)
        result: T = self._derived[work]
        return result

    @cached_property
    def _derived(self) -> dict[Any, Any]:
        return {}

    def select(self, sentences: Sequence[int] | Ints) -> "Corpus":
        """Keep the given sentences (counted from 0), in the given order."""
        chosen = np.asarray(sentences, dtype=np.int64)
        lengths = np.diff(self.starts)[chosen]
        starts = np.concatenate([[0], np.cumsum(lengths)])
        shifts = self.starts[chosen] - starts[:-1]
        words = np.arange(starts[-1]) + np.repeat(shifts, lengths)
        by_sentence: dict[int, list[Multiword]] = {}
        for token in self.multiwords:
            by_sentence.setdefault(int(self.sentence[token.start]), []).append(token)
        return replace(
            self,
            starts=starts,
            extra={name: column[words] for name, column in self.extra.items()},
            metadata={key: column[chosen] for key, column in self.metadata.items()},
            written_by=None if self.written_by is None else self.written_by[chosen],
            multiwords=[
                token.moved(-shift)
                for sentence, shift in zip(chosen.tolist(), shifts.tolist(), strict=True)
                for token in by_sentence.get(sentence, ())
            ],
            blocks=[self.blocks[sentence] for sentence in chosen] if self.blocks else (),
            **{name: getattr(self, name)[words] for name in (*STRING_COLUMNS, "head", "line")},
        )


Annotate = Callable[[Corpus], Corpus]
"""Gives bare words the lemmas, tags and FEATS of the tagger that served for gold."""


@dataclass(frozen=True, slots=True)
class Multiword:
    """A token that stands for the words `start:end` of a corpus."""

    start: int
    end: int
    form: str

    def moved(self, offset: int) -> "Multiword":
        return Multiword(self.start + offset, self.end + offset, self.form)


@dataclass(frozen=True, slots=True)
class Block:
    """The lines of one sentence, with its comments, multiword tokens and empty nodes."""

    first_line: int
    lines: list[str]
    columns: tuple[str, ...]


def sentence_too_long(name: str, line: int) -> LingblameError:
    return error_at(name, line, f"a sentence is past the limit of {limits.SENTENCE_WORDS:,} words")


def concatenate(corpora: Sequence[Corpus]) -> Corpus:
    """Join corpora. Check each one first: the result's line numbers no longer say which file is meant."""
    if len(corpora) == 1:
        return corpora[0]
    offsets = np.cumsum([0, *map(len, corpora)]).tolist()
    placed = list(zip(corpora, offsets, strict=False))
    shared = [name for name in corpora[0].extra if all(name in corpus.extra for corpus in corpora)]
    return Corpus(
        name=" + ".join(corpus.name for corpus in corpora),
        starts=np.concatenate([[0], *(corpus.starts[1:] + offset for corpus, offset in placed)]),
        extra={name: np.concatenate([corpus.extra[name] for corpus in corpora]) for name in shared},
        multiwords=[token.moved(offset) for corpus, offset in placed for token in corpus.multiwords],
        metadata={
            key: np.concatenate(
                [each.metadata.get(key, np.full(each.sentence_count, None)) for each in corpora]
            )
            for key in dict.fromkeys(key for corpus in corpora for key in corpus.metadata)
        },
        unit=corpora[0].unit,
        notes=tuple(note for corpus in corpora for note in corpus.notes),
        blocks=[block for corpus in corpora for block in corpus.blocks],
        **{
            name: np.concatenate([getattr(corpus, name) for corpus in corpora])
            for name in (*STRING_COLUMNS, "head", "line")
        },
    )


def split_feats(feats: str) -> list[str]:
    """The distinct `Name=Value` pairs of a FEATS field. A name may repeat, so this is no mapping."""
    return [pair for pair in dict.fromkeys(feats.split("|")) if "=" in pair]


@lru_cache(maxsize=1 << 16)
def universal_feats(feats: str) -> str:
    """A FEATS field, sorted, without language-specific features."""
    kept = sorted(pair for pair in feats.split("|") if pair.partition("=")[0] in _UNIVERSAL_FEATURES)
    return "|".join(kept) or "_"
