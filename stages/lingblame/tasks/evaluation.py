"""What every task makes of one output. Unless said otherwise, an array has an entry for each gold word."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import cached_property

import numpy as np

from lingblame.arrays import Bools, Ints, Strings, strings
from lingblame.features.family import Column, WordColumn
from lingblame.formats.corpus import Corpus
from lingblame.stats.metric import Counts

UNALIGNED = "unaligned"
"""The kind of error of a word that has no label, because the system tokenised it otherwise."""


@dataclass(frozen=True)
class Losses:
    """What the error budget divides: the lost items and the `extra` errors, for each 100 items."""

    items: Bools
    """The words that stand for what the task scores: all gold words, say, or the first of each entity."""
    kind: Strings
    """How a word is wrong, such as `wrong head`; empty where it is right. An item with a kind is lost."""
    forced_by: Strings
    """The cause that left the word no way to be right, such as `segmentation`; otherwise empty.

    Such errors are counted and not modelled, and belong to no slice.
    """
    extra: Mapping[str, Ints] = field(default_factory=dict)
    """By kind, the errors in each sentence that belong to no gold word, such as insertions."""

    @classmethod
    def of(cls, items: Bools, kind: Strings, extra: Mapping[str, Ints] | None = None) -> "Losses":
        """Where no error is forced."""
        return cls(items, kind, strings([""] * len(items)), extra or {})

    @cached_property
    def lost(self) -> Bools:
        return np.asarray(self.items & (self.kind != ""))


@dataclass(frozen=True)
class OutputWords:
    """The output's own words, where they need not be gold's, so that examples can show them."""

    words: Corpus
    gold_word: Ints
    """For each of `words`, the index of its gold word, or -1."""
    gold_sentence: Ints
    """For each of `words`, the gold sentence that it falls into."""


@dataclass(frozen=True)
class Note:
    """What the user should be told about an input."""

    text: str
    undermines: bool = False
    """Whether the score misleads without it. Such a note is shown beside the score, as a warning."""
    about_gold: bool = False
    """Whether it is the same for all outputs, and so is said once."""


@dataclass(frozen=True)
class Evaluation:
    labelled: Bools
    wrong: Bools
    """False wherever `labelled` is."""
    counts: Mapping[str, Counts] = field(default_factory=dict)
    """By the name of each of the task's metrics that applies."""
    label: Strings | None = None
    """The gold label as it is judged, such as a relation without its subtype, or an entity's tag."""
    predicted: Mapping[str, Column] = field(default_factory=dict)
    """The system's `label`, spelt like gold's, and any of `head`, `relation`, `lemma`, `upos` and `feats`.

    Text is None for a word without a counterpart. `head` is a position in the gold sentence: 0 for the root,
    and -1 if that head or the word itself has no counterpart there.
    """
    detailed_losses: Losses | None = None
    columns: Mapping[str, WordColumn] = field(default_factory=dict)
    """Whatever else the view `words` should say of this output, such as an error's severity."""
    output_words: OutputWords | None = None
    notes: tuple[Note, ...] = ()
    tallies: Mapping[str, int] = field(default_factory=dict)
    """Further counts for `lingblame score` to print, such as the tags that were repaired."""

    @cached_property
    def losses(self) -> Losses:
        """Unless the task says more, each labelled word is an item, and errors are of one kind."""
        return self.detailed_losses or Losses.of(self.labelled, strings(["", "wrong"])[self.wrong * 1])

    def sizes(self) -> dict[str, int]:
        marks = {"tokens": self.labelled, "errors": self.wrong, "unaligned": self.losses.kind == UNALIGNED}
        return {name: int(np.sum(words)) for name, words in marks.items()}


def per_sentence(corpus: Corpus, *marks: Bools) -> Ints:
    """Shape (sentences, marks): how many words of each sentence have each mark."""
    return np.column_stack(
        [np.bincount(corpus.sentence[each], minlength=corpus.sentence_count) for each in marks]
    )


def accuracy_counts(corpus: Corpus, right: Bools, scored: Bools) -> Ints:
    """The parts of an `f1_metric` that is an accuracy."""
    return per_sentence(corpus, right & scored, scored, scored)
