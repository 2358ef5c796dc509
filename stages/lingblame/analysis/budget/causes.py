"""Which causes and controls an output's budget has."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping
from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd

from lingblame.analysis.budget.factors import Factor, Level, any_costed, column_factor
from lingblame.analysis.budget.morphology import differences_factor
from lingblame.analysis.evaluated import EvaluatedCorpus, Output
from lingblame.core.family import Cause, WordColumn
from lingblame.features import word_types
from lingblame.features.registry import TYPE_FAMILIES, family_of
from lingblame.support.arrays import Bools, strings
from lingblame.support.conditions import has_feature

POS, MORPHOLOGY, FLAGS, OVERLAP, FLOOR = "upos", "morphology", "flags", "overlap", "floor"

_MORPHOLOGY = Cause(MORPHOLOGY, "morphology", reference="the commonest analysis of their POS")
_FLAGS = Cause(FLAGS, "flags in FEATS", reference="the commonest flags of their POS")
# A type family that is a line of its own, and the cause that says the same better where it is known.
_OWN_LINES = {
    "frequency": (Cause("frequency", "low frequency"), "rarity"),
    "length": (Cause("word_length", "word length"), "subwords"),
    "ambiguity": (Cause("ambiguity", "ambiguity of the form"), "annotation"),
}


def category_factor(corpus: EvaluatedCorpus, category: str, cause: Cause, counted: Bools) -> Factor:
    """Of a category of which a word has one feature at most. The first in the wording is the reference."""
    table, family = corpus.features, family_of(category)
    wording = family.wording if family else {}
    columns = np.flatnonzero(table.in_categories(category))
    names = strings([*(table.names[each] for each in columns), None])
    present = np.column_stack([table.matrix[:, columns], np.ones(len(table.matrix), dtype=np.bool_)])
    values = names[present.argmax(axis=1)][table.word_type]
    factor = column_factor("features", category, values, replace(cause, levels=tuple(wording)), counted)
    levels = []
    for index, level in enumerate(factor.levels):
        found = sorted(filter(None, set(values[factor.level == index].tolist())))
        text = "words with " + " or ".join(wording.get(name, name) for name in found)
        unknown = "NOT (" + (" OR ".join(map(has_feature, names[:-1])) or "false") + ")"
        where = " OR ".join(map(has_feature, found)) or unknown
        levels.append(Level(text if found else level.text, where, level.role))
    cause = replace(cause, reference=levels[0].text.removeprefix("words with "))
    return replace(factor, cause=cause, levels=tuple(levels), exposed=any_costed(levels))


def counted_words(corpus: EvaluatedCorpus) -> Bools:
    """The words that are an item of any output."""
    outputs = corpus.outputs.values()
    return np.asarray(np.logical_or.reduce([each.evaluation.items.in_budget for each in outputs]))


class Factors:
    """Those of each output. They share their references, so that their budgets can be subtracted."""

    def __init__(self, corpus: EvaluatedCorpus) -> None:
        self._corpus, self._counted = corpus, counted_words(corpus)
        self._by_set: dict[str, list[Factor]] = {}
        self._of_types = list(filter(self._varies, self._type_factors()))
        self._varying = _own_values(self._corpus)

    def of(self, output: Output) -> tuple[Factor, ...]:
        if output.column_set not in self._by_set:
            shared = self._column_factors(output, output.shared_columns)
            self._by_set[output.column_set] = list(filter(self._varies, shared))
        own = {
            name: _against(each, self._varying[name])
            for name, each in output.own_columns.items()
            if name in self._varying
        }
        columns = [*self._by_set[output.column_set], *self._column_factors(output, own)]
        given = {factor.cause.name for factor in columns}
        replaced = {cause.name for cause, better in _OWN_LINES.values() if {cause.name, better} & given}
        items = output.evaluation.items
        titles = dict.fromkeys([OVERLAP, FLOOR, *set(items.forced_by.tolist()), *items.extra], "")
        factors = []
        for factor in [*(each for each in self._of_types if each.cause.name not in replaced), *columns]:
            if factor.cause.name in self._corpus.task.non_causes and factor.cause.title != factor.cause.name:
                continue
            # A column of the user's may be named like a line that it has nothing to do with.
            while titles.setdefault(factor.cause.name, factor.cause.title) != factor.cause.title:
                factor = replace(factor, cause=replace(factor.cause, name=f"{factor.cause.name}_column"))
            factors.append(factor)
        return tuple(factors)

    def _varies(self, factor: Factor) -> bool:
        is_other = np.array([level.role != "reference" for level in factor.levels], dtype=np.bool_)
        return bool(factor.exposed and is_other[factor.level[self._counted[factor.word]]].any())

    def _column_factors(self, output: Output, columns: Mapping[str, WordColumn]) -> Iterator[Factor]:
        for name, column in columns.items():
            use, is_control = column.use, column.use.role == "control" and not column.use.cause
            cause = Cause(name, use.title) if is_control else use.cause
            if cause and (output.evaluation.has_trees or not cause.trees_only):
                yield column_factor(
                    name, use.title, column.values, cause, self._counted, is_control=is_control
                )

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
            (_MORPHOLOGY, [each for each in features if each not in flags]),
            (_FLAGS, flags),
        ):
            if names:
                yield differences_factor(words, table, names, cause, counted)
        for family in families:
            if family.name in _OWN_LINES and table.in_categories(family.categories[0]).any():
                yield category_factor(corpus, family.categories[0], _OWN_LINES[family.name][0], counted)


def _own_values(corpus: EvaluatedCorpus) -> dict[str, Any]:
    """The outputs' own columns that the budget takes, each with its commonest value over all outputs.

    A column that has one value throughout is left out.
    """
    counts: dict[str, Counter[Any]] = defaultdict(Counter)
    for output in corpus.outputs.values():
        for name, column in output.own_columns.items():
            if column.use.cause or column.use.role == "control":
                values = column.values[output.evaluation.items.in_budget]
                counts[name].update(values[pd.notna(values)].tolist())
    return {name: each.most_common(1)[0][0] for name, each in counts.items() if len(each) > 1}


def _against(column: WordColumn, commonest: Any) -> WordColumn:
    cause = column.use.cause
    if cause is None or cause.levels:
        return column
    return replace(column, use=replace(column.use, cause=replace(cause, levels=(commonest,))))
