"""Which words or names a swap may replace, and which others can stand in for them while gold stays true."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pandas as pd

from lingblame.core.corpus import Corpus, split_feats
from lingblame.core.family import Column
from lingblame.features.syntax import feature_values
from lingblame.formats.entities import entities_of
from lingblame.formats.text import composed
from lingblame.support.arrays import Bools, Ints, Strings, is_among, map_distinct, strings

_OPEN_CLASSES = frozenset({"ADJ", "ADV", "NOUN", "PROPN", "VERB"})
_BOUND = frozenset({"fixed", "mwe", "goeswith"})
"""Relations that make one expression of a word and its head."""
_COMPLEMENTS = ("obj", "iobj", "xcomp", "ccomp")
_FLAGS = frozenset({"Abbr=Yes", "Foreign=Yes", "Typo=Yes"})


@dataclass(frozen=True, eq=False)
class Spans:
    """What is swapped as a whole: single words, or names. Each array has an entry for each span."""

    words: Corpus
    first: Ints
    length: Ints
    kind: Ints
    """Spans of one kind have the same gold annotation and capitals, so each can take another's place."""
    is_free: Bools
    """Whether it may be replaced."""
    can_give: Bools
    """Whether it may be a donor."""

    @classmethod
    def of_words(cls, words: Corpus) -> "Spans":
        """A capital at the start of a sentence is not the word's own, unless its lemma has it too.

        A system knows the habits of common words best, so breaking them would hurt one arm more than the
        other. Hence a donor takes the same complements, and has no other part of speech in the text.
        """
        capitals = map_distinct(_capitals, words.form)
        is_name = np.where(
            words.lemma == "_", words.upos == "PROPN", map_distinct(_capitals, words.lemma) != ""
        )
        is_opening = (words.position == 1) & (capitals == "first") & ~is_name
        capitals[is_opening] = ""
        is_bound = is_among(words.base_relation, _BOUND)
        heads = words.parent if words.has_trees else np.arange(len(words)) - 1
        is_bound[heads[is_bound & (heads >= 0)]] = True
        is_flagged = map_distinct(
            lambda feats: "|".join(_FLAGS.intersection(split_feats(feats))), words.feats
        )
        is_free = is_among(words.upos, _OPEN_CLASSES) & ~is_bound & (is_flagged == "") & ~_in_tokens(words)
        everyone, form = np.arange(len(words)), coded(map_distinct(_folded, words.form))
        takes = (np.isin(everyone, heads[words.base_relation == each]) for each in _COMPLEMENTS)
        kind = coded(words.upos, words.feats, words.relation, words.lemma == "_", capitals, *takes)
        can_give = is_free & ~is_opening & (distinct_within(form, coded(words.upos)) == 1)
        return cls(words, everyone, np.ones_like(kind), kind, is_free, can_give)

    @classmethod
    def of_names(cls, words: Corpus) -> "Spans":
        """Where the words are tagged, names agree in their case too."""
        names = entities_of(words)
        length, case = names.last - names.first + 1, feature_values(words.feats, "Case")[names.last]
        kind = coded(names.type, length, case, map_distinct(_capitals, words.form[names.first]))
        is_free = ~np.isin(np.arange(len(names)), names.of_word[_in_tokens(words)])
        return cls(words, names.first, length, kind, is_free, is_free)

    @cached_property
    def spelling(self) -> Ints:
        """Numbers the spans by their text, whatever its capitals."""
        forms = map_distinct(_folded, self.words.form).tolist()
        spans = zip(self.first.tolist(), self.length.tolist(), strict=True)
        return coded(strings([" ".join(forms[first : first + length]) for first, length in spans]))

    def words_of(self, spans: Ints) -> Ints:
        """The words of these spans, one span after the other."""
        length = self.length[spans]
        return np.arange(length.sum()) + np.repeat(self.first[spans] - np.cumsum(length) + length, length)

    def reduced(self, how: np.ufunc, values: Column) -> Column:
        """From a value for each word to one for each span."""
        own = values[self.words_of(np.arange(len(self.first)))]
        return np.asarray(how.reduceat(own, np.cumsum(self.length) - self.length))


@dataclass(frozen=True, eq=False)
class Donors:
    """For each group of matching spans, the distinct spellings that one arm draws from."""

    spans: Spans
    group: Ints
    members: Ints
    """One span for each group and spelling, sorted by group."""

    @classmethod
    def among(cls, spans: Spans, group: Ints, marks: Bools) -> "Donors":
        """Each spelling counts once, so that a few frequent words do not decide the result."""
        able = np.flatnonzero(marks & spans.can_give)
        _, firsts = np.unique(group[able] * len(group) + spans.spelling[able], return_index=True)
        return cls(spans, group, able[firsts])

    @cached_property
    def _sizes(self) -> Ints:
        return np.bincount(self.group[self.members], minlength=self.group.max() + 1)

    @property
    def can_replace(self) -> Bools:
        """Marks the spans that have a donor with another spelling."""
        identity = self.group * len(self.group) + self.spans.spelling
        return np.asarray(self._sizes[self.group] > np.isin(identity, identity[self.members]))

    def draw(self, targets: Ints, random: np.random.Generator) -> Ints:
        """A donor for each target, which `can_replace` must mark."""
        starts, spelling = np.cumsum(self._sizes) - self._sizes, self.spans.spelling
        donors = targets.copy()
        while len(left := np.flatnonzero(spelling[donors] == spelling[targets])):
            group = self.group[targets[left]]
            donors[left] = self.members[starts[group] + random.integers(self._sizes[group])]
        return donors


def swapped(gold: Corpus, spans: Spans, targets: Ints, donors: Ints) -> dict[str, Strings]:
    """Gold's columns with the donors in the targets' places. A donor brings its own lemma."""
    places, sources = spans.words_of(targets), spans.words_of(donors)
    columns = {name: getattr(gold, name).copy() for name in ("form", "lemma", "xpos")}
    for column in columns.values():
        column[places] = column[sources]
    for word in places[gold.position[places] == 1].tolist():
        if gold.form[word][:1].isupper():
            columns["form"][word] = columns["form"][word][:1].upper() + columns["form"][word][1:]
    return columns


def coded(*columns: Column) -> Ints:
    """Number the distinct rows of some columns."""
    codes = np.zeros(len(columns[0]), np.int64)
    for column in columns:
        own, values = pd.factorize(column, use_na_sentinel=False)
        codes = pd.factorize(codes * len(values) + own)[0]
    return codes


def distinct_within(group: Ints, values: Ints) -> Ints:
    """For each row, how many different values its group has."""
    _, firsts = np.unique(coded(group, values), return_index=True)
    return np.bincount(group[firsts])[group]


def _folded(form: str) -> str:
    return composed(form).lower()


def _capitals(form: str) -> str:
    return "all" if len(form) > 1 and form.isupper() else "first" if form[:1].isupper() else ""


def _in_tokens(words: Corpus) -> Bools:
    """Marks the words of multiword tokens."""
    marks = np.zeros(len(words), np.bool_)
    for token in words.multiwords:
        marks[token.start : token.end] = True
    return marks
