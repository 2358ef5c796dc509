"""What every task makes of one output. Unless said otherwise, an array has an entry for each gold word."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property

import numpy as np

from lingblame.core.corpus import Corpus
from lingblame.core.family import Column, WordColumn
from lingblame.core.metric import Counts, Metric
from lingblame.support.arrays import Bools, Floats, Ints, Strings, strings

UNALIGNED = "unaligned"
"""The kind of error of a word that has no label, because the system tokenised it otherwise."""


@dataclass(frozen=True)
class Items:
    """What an output lost on each gold word. The budget divides `lost` and `extra` among the items."""

    loss: Floats
    """1 or 0 for wrong or right, or any number on a continuous scale; NaN where the word is not judged."""
    in_budget: Bools
    """The words that stand for what the task scores: all gold words, say, or the first of each entity."""
    kind: Strings
    """How a word is wrong, such as `wrong head`; otherwise empty."""
    forced_by: Strings
    """The cause that left the word no way to be right, such as `segmentation`; otherwise empty.

    Such errors are counted and not modelled, and belong to no slice.
    """
    extra: Mapping[str, Ints] = field(default_factory=dict)
    """By kind, the errors in each sentence that belong to no gold word, such as insertions."""

    @classmethod
    def of(cls, loss: Floats) -> "Items":
        """Each judged word is an item, and no loss is forced or of any kind."""
        nothing = strings([""] * len(loss))
        return cls(np.asarray(loss, np.float64), ~np.isnan(loss), nothing, nothing)

    @classmethod
    def of_errors(
        cls,
        kind: Strings,
        labelled: Bools | None = None,
        *,
        in_budget: Bools | None = None,
        forced_by: Strings | None = None,
        extra: Mapping[str, Ints] | None = None,
    ) -> "Items":
        """A word is wrong if it has a `kind`. By default, all words are labelled, and those are the items."""
        labelled = np.ones(len(kind), dtype=np.bool_) if labelled is None else labelled
        return cls(
            np.where(labelled, kind != "", np.nan),
            labelled if in_budget is None else in_budget,
            kind,
            strings([""] * len(kind)) if forced_by is None else forced_by,
            extra or {},
        )

    @cached_property
    def labelled(self) -> Bools:
        """The words that are judged."""
        return ~np.isnan(self.loss)

    @cached_property
    def wrong(self) -> Bools:
        """The judged words that lose anything."""
        return np.nan_to_num(self.loss) > 0

    @cached_property
    def lost(self) -> Floats:
        """What the budget charges each word. An item that could not be judged, and has a kind, costs 1."""
        return np.where(self.labelled, self.loss, self.kind != "") * self.in_budget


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
    points: float | None = None
    """How far the score would move if the fault were mended, where that is known. Notes are ordered by it."""


@dataclass(frozen=True)
class Score:
    """A row of `scores` without counts for each sentence, so that it gets no interval and ranks nothing."""

    name: str
    """For one label, that follows a colon, as in `f1:PER`."""
    title: str
    value: float | None
    correct: float | None
    gold: int
    predicted: int
    higher_is_better: bool = True

    @classmethod
    def on_all(cls, metric: Metric, items: str, values: Floats) -> "Score":
        """The mean of an output's own values, where it is compared on fewer."""
        title, size = f"{metric.title} on all its {items}", len(values)
        return cls(f"{metric.name}_all", title, values.mean(), None, size, size, metric.higher_is_better)

    @classmethod
    def verbatim(cls, metric: Metric, counts: Counts) -> "Score":
        """An F1 as its official scorer counts it, where that tells Unicode forms apart."""
        title = f"{metric.title}, byte for byte"
        return cls(f"{metric.name}_verbatim", title, metric.of(counts), *counts.sum(axis=0).tolist())


@dataclass(frozen=True)
class Evaluation:
    items: Items
    counts: Mapping[str, Counts] = field(default_factory=dict)
    """By the name of each of the task's metrics that applies."""
    label: Strings | None = None
    """The gold label as it is judged, such as a relation without its subtype, or an entity's tag."""
    predicted: Mapping[str, Column] = field(default_factory=dict)
    """The system's `label`, spelt like gold's, and any of `head`, `relation`, `lemma`, `upos` and `feats`.

    Text is None for a word without a counterpart. `head` is a position in the gold sentence: 0 for the root,
    and -1 if that head or the word itself has no counterpart there.
    """
    columns: Mapping[str, WordColumn] = field(default_factory=dict)
    """Whatever else the view `words` should say of this output, such as an error's severity."""
    output_words: OutputWords | None = None
    notes: tuple[Note, ...] = ()
    tallies: Mapping[str, int] = field(default_factory=dict)
    """Further counts for `lingblame score` to print, such as the tags that were repaired."""
    further_scores: tuple[Score, ...] = ()
    """Those that depend on the files, such as the F1 of each type of entity."""
    word_counts: Mapping[str, Floats] = field(default_factory=dict)
    """For a task that `is_scored_by_word`: each word's part in the `counts`."""

    def on_words(self, corpus: Corpus, kept: Bools) -> "Evaluation":
        """As if the output had scored no others."""
        items = self.items
        loss, forced_by = np.where(kept, items.loss, np.nan), np.where(kept, items.forced_by, "")
        return replace(
            self,
            items=replace(items, loss=loss, in_budget=items.in_budget & kept, forced_by=forced_by),
            counts={name: sums_on(corpus, each, kept) for name, each in self.word_counts.items()},
        )

    @property
    def has_trees(self) -> bool:
        """Whether heads are judged."""
        return "head" in self.predicted


def per_sentence(corpus: Corpus, *marks: Bools) -> Ints:
    """Shape (sentences, marks): how many words of each sentence have each mark."""
    return np.column_stack(
        [np.bincount(corpus.sentence[each], minlength=corpus.sentence_count) for each in marks]
    )


def sums_on(corpus: Corpus, parts: Floats, kept: Bools) -> Floats:
    """From shape (words, parts) to (sentences, parts)."""
    sentence, size = corpus.sentence[kept], corpus.sentence_count
    return np.column_stack([np.bincount(sentence, each, size) for each in parts[kept].T]).astype(np.float64)


def accuracy_counts(corpus: Corpus, right: Bools, scored: Bools) -> Ints:
    """The parts of an `f1_metric` that is an accuracy."""
    return per_sentence(corpus, right & scored, scored, scored)
