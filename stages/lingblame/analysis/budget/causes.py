"""Which causes and controls an output's budget has."""

from collections import defaultdict
from collections.abc import Iterator, Mapping
from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd

from lingblame.analysis.budget.factors import Factor, Level, column_factor
from lingblame.analysis.budget.morphology import values_factor
from lingblame.analysis.evaluated import EvaluatedCorpus, Output
from lingblame.core.family import MORPHOLOGY, Cause, WordColumn
from lingblame.features import word_types
from lingblame.features.registry import TYPE_FAMILIES, family_of
from lingblame.features.training import RARE_CONSTRUCTION, SPARSITY, SYNCRETISM
from lingblame.support.arrays import Bools, strings
from lingblame.support.conditions import equals, has_feature

POS, FLAGS, GENERAL, FLOOR = "upos", "flags", "general", "floor"

_EASIEST = "the easiest fifth of their POS"
_VALUES = Cause(MORPHOLOGY, "hard values", reference=_EASIEST)
_FLAGS = Cause(FLAGS, "marks such as Typo=Yes", reference=_EASIEST)
# A type family that is a line of its own, and the cause that says the same better where it is known.
_OWN_LINES = {
    "frequency": (Cause("frequency", "rare words"), "rarity"),
    "length": (Cause("word_length", "word length"), "subwords"),
    "ambiguity": (Cause("ambiguity", "ambiguity of the form"), RARE_CONSTRUCTION),
}


def category_factor(
    corpus: EvaluatedCorpus, category: str, cause: Cause, counted: Bools, *, is_control: bool = False
) -> Factor:
    """Of a category of which a word has one feature at most. The first in the wording is the reference."""
    table, family = corpus.features, family_of(category)
    wording = family.wording if family else {}
    columns = np.flatnonzero(table.in_categories(category))
    names = strings([*(table.names[each] for each in columns), None])
    present = np.column_stack([table.matrix[:, columns], np.ones(len(table.matrix), dtype=np.bool_)])
    values, cause = names[present.argmax(axis=1)][table.word_type], replace(cause, levels=tuple(wording))
    factor = column_factor("features", category, values, cause, counted, is_control=is_control)
    levels = []
    for index, level in enumerate(factor.levels):
        found = sorted(filter(None, set(values[factor.kind == index].tolist())))
        text = "words with " + " or ".join(wording.get(name, name) for name in found)
        unknown = "NOT (" + (" OR ".join(map(has_feature, names[:-1])) or "false") + ")"
        where = " OR ".join(map(has_feature, found)) or unknown
        levels.append(Level(text if found else level.text, where, level.role))
    cause = replace(cause, reference=levels[0].text.removeprefix("words with "))
    return replace(factor, cause=cause, levels=tuple(levels))


def counted_words(corpus: EvaluatedCorpus) -> Bools:
    """The words that are an item of any output."""
    outputs = corpus.outputs.values()
    return np.asarray(np.logical_or.reduce([each.evaluation.items.in_budget for each in outputs]))


class Factors:
    """Those of each output. The outputs share what they can, so that their budgets compare."""

    def __init__(self, corpus: EvaluatedCorpus) -> None:
        self._corpus, self._counted = corpus, counted_words(corpus)
        self._by_set: dict[str, list[Factor]] = {}
        self._of_types = list(filter(self._varies, self._type_factors()))
        self._varying = _varying_columns(corpus)

    def of(self, output: Output) -> tuple[Factor, ...]:
        if output.column_set not in self._by_set:
            shared = self._column_factors(output, output.shared_columns)
            self._by_set[output.column_set] = list(filter(self._varies, shared))
        own = {name: each for name, each in output.own_columns.items() if name in self._varying}
        columns = [*self._by_set[output.column_set], *self._column_factors(output, own)]
        given = {factor.cause.name for factor in columns if not factor.is_users}
        given -= set(self._corpus.task.non_causes) if "frequency" in given else set()
        # Fine classes of frequency take the place of the word types' own.
        of_types = [each for each in self._of_types if each.cause.name not in given]
        left_out = {cause.name for cause, better in _OWN_LINES.values() if better in given}
        left_out |= set(self._corpus.task.non_causes)
        # Both divide what training has of the form, as rarity does.
        left_out |= {SPARSITY, SYNCRETISM} if "rarity" in left_out else set()
        factors = [each for each in (*of_types, *columns) if each.is_users or each.cause.name not in left_out]
        items = output.evaluation.items
        taken = {GENERAL, FLOOR, *set(items.forced_by.tolist()), *items.extra}
        taken |= {
            name for each in factors if not each.is_users for name in (each.cause.name, each.cause.line)
        }
        return tuple(_renamed(each, taken) for each in factors)

    def _varies(self, factor: Factor) -> bool:
        kinds = np.unique(factor.kind[self._counted])
        costed = factor.design[kinds][:, factor.is_costed]
        return bool(costed.any() and (factor.group is None or (factor.group[kinds] >= 0).sum() > 1))

    def _column_factors(self, output: Output, columns: Mapping[str, WordColumn]) -> Iterator[Factor]:
        for name, column in columns.items():
            use, is_control = column.use, column.use.role == "control" and not column.use.cause
            cause = Cause(name, use.title) if is_control else use.cause
            if cause and (output.evaluation.has_trees or not cause.trees_only):
                factor = column_factor(
                    name, use.title, column.values, cause, self._counted, is_control=is_control
                )
                texts = {equals(name, value): f"words with {text}" for value, text in use.phrases.items()}
                levels = tuple(replace(each, text=texts.get(each.where, each.text)) for each in factor.levels)
                if factor.group is None or self._varies(factor):
                    yield replace(factor, levels=levels, is_users=use.is_users)

    def _type_factors(self) -> Iterator[Factor]:
        corpus, counted = self._corpus, self._counted
        words, table = corpus.words, corpus.features
        if (words.upos != "_").any():
            yield column_factor(POS, "POS", words.upos, Cause(POS, "POS"), counted, is_control=True)
        families = [each for each in TYPE_FAMILIES if each.name not in corpus.task.non_causes]
        inflection = [each for each in families if each.role == "morphology" and each.name not in _OWN_LINES]
        features = [name for name in table.names if family_of(name) in inflection]
        counts = dict(zip(table.names, table.counts().tolist(), strict=True))
        flags = [] if "flags" in corpus.task.non_causes else sorted(word_types.annotators_flags(counts))
        for cause, names in (
            (_VALUES, [each for each in features if each not in flags]),
            (_FLAGS, flags),
        ):
            if names:
                yield values_factor(words, table, names, cause, counted)
        for family in families:
            if family.name in _OWN_LINES and table.in_categories(family.categories[0]).any():
                yield category_factor(corpus, family.categories[0], _OWN_LINES[family.name][0], counted)


def _varying_columns(corpus: EvaluatedCorpus) -> set[str]:
    """The outputs' own columns that the budget takes, unless they have one value in all outputs."""
    values: dict[str, set[Any]] = defaultdict(set)
    for output in corpus.outputs.values():
        for name, column in output.own_columns.items():
            if column.use.cause or column.use.role == "control":
                own = pd.unique(column.values[output.evaluation.items.in_budget])
                values[name].update(own[pd.notna(own)].tolist())
                if column.use.cause and column.use.cause.costs_missing and pd.isna(own).any():
                    values[name].add(None)
    return {name for name, each in values.items() if len(each) > 1}


def _renamed(factor: Factor, taken: set[str]) -> Factor:
    """A column of the user's may be named like a line that it has nothing to do with."""
    if not (factor.is_users and factor.cause.name in taken):
        return factor
    return replace(factor, cause=replace(factor.cause, name=f"{factor.cause.name}_column"))
