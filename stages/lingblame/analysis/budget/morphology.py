"""Morphology as a cause: how a word differs from the commonest analysis of its part of speech."""

from collections import Counter, defaultdict
from collections.abc import Collection, Sequence

import numpy as np
import pandas as pd

from lingblame.analysis.budget.factors import MIN_WORDS, Factor, Level
from lingblame.arrays import Bools
from lingblame.conditions import all_of, equals, has_feature, quote_text
from lingblame.features.family import Cause
from lingblame.features.table import FeatureTable, category_of
from lingblame.formats.corpus import Corpus

_COLUMNS = frozenset({"feats", "features"})

Analysis = dict[str, tuple[str, ...]]
"""The features of each category, as in `{"U:Case": ("U:Case=Gen",)}`."""
Difference = tuple[str, str, tuple[str, ...]]
"""A part of speech, a category, and the features that a word has there, unlike its reference."""


def differences_factor(
    words: Corpus, table: FeatureTable, features: Sequence[str], cause: Cause, counted: Bools
) -> Factor:
    """A level for each part of speech and each value that differs from the reference.

    The reference is the commonest whole set of `features`, since the commonest value of each category
    may add up to a word that never occurs.
    """
    matrix = table.matrix[:, [table.names.index(name) for name in features]]
    patterns = pd.factorize(np.array([row.tobytes() for row in np.packbits(matrix, axis=1)], dtype=object))[0]
    pos, tags = pd.factorize(words.upos)
    _, first, kind = np.unique(
        patterns[table.word_type] * len(tags) + pos, return_index=True, return_inverse=True
    )
    sizes = np.bincount(kind[counted], minlength=len(first)).tolist()
    analyses = [(words.upos[word], _analysis(features, matrix[table.word_type[word]])) for word in first]
    references: dict[str, Analysis] = {}
    for index in sorted(
        range(len(first)), key=lambda each: (-sizes[each], sorted(analyses[each][1].items()))
    ):
        references.setdefault(*analyses[index])
    differences = [_differences(tag, analysis, references[tag]) for tag, analysis in analyses]
    counts = Counter[Difference]()
    for size, found in zip(sizes, differences, strict=True):
        counts.update(dict.fromkeys(found, size))
    members: dict[Difference | None, list[int]] = defaultdict(list)
    for index, found in enumerate(differences):
        for key in dict.fromkeys(each if counts[each] >= MIN_WORDS else None for each in found):
            members[key].append(index)
    kept = sorted(key for key in members if key)
    occurring: dict[str, set[str]] = defaultdict(set)
    for tag, analysis in analyses:
        occurring[tag].update(*analysis.values())
    levels = [_level(key, occurring[key[0]]) for key in kept]
    groups = [members[key] for key in kept]
    if None in members:
        rare = " OR ".join(
            f"({_level(key, occurring[key[0]]).where})"
            for key in sorted(counts)
            if 0 < counts[key] < MIN_WORDS
        )
        levels.append(Level("words with a rare value", rare or "false"))
        groups.append(members[None])
    exposed = []
    for tag, analysis in sorted(references.items()):
        if any(key[0] == tag for key in counts):
            present = [name for names in analysis.values() for name in names]
            text = f"with {_spelt(present)}" if present else "without any of these features"
            condition = _exactly(present, occurring[tag])
            levels.append(
                Level(f"{_words(tag)} {text}", all_of([equals("upos", tag), condition]), "reference")
            )
            exposed.append(f"({equals('upos', tag)} AND NOT ({condition}))")
            groups.append([index for index, each in enumerate(analyses) if each == (tag, analysis)])
    of_kind = np.split(np.argsort(kind, kind="stable"), np.cumsum(np.bincount(kind))[:-1])
    marked = [np.concatenate([of_kind[index] for index in group]) for group in groups]
    level = np.repeat(np.arange(len(marked)), [len(each) for each in marked])
    return Factor(
        cause, _COLUMNS, tuple(levels), np.concatenate([level[:0], *marked]), level, " OR ".join(exposed)
    )


def _analysis(features: Sequence[str], present: Bools) -> Analysis:
    analysis: Analysis = {}
    for index in np.flatnonzero(present).tolist():
        category = category_of(features[index])
        analysis[category] = (*analysis.get(category, ()), features[index])
    return analysis


def _differences(tag: str, analysis: Analysis, reference: Analysis) -> list[Difference]:
    categories = (each for each in analysis | reference if analysis.get(each) != reference.get(each))
    return [(tag, category, analysis.get(category, ())) for category in categories]


def _level(difference: Difference, features: Collection[str]) -> Level:
    tag, category, present = difference
    text = f"with {_spelt(present)}" if present else f"without {category.removeprefix('U:')}"
    among = [name for name in features if category_of(name) == category]
    return Level(f"{_words(tag)} {text}", all_of([equals("upos", tag), _exactly(present, among)]))


def _words(tag: str) -> str:
    return "words" if tag == "_" else f"{tag} words"


def _spelt(features: Sequence[str]) -> str:
    return "|".join(name.removeprefix("U:") for name in features)


def _exactly(present: Sequence[str], among: Collection[str]) -> str:
    absent = ", ".join(quote_text(name) for name in sorted(among) if name not in present)
    return all_of(
        [*map(has_feature, present), *([f"NOT list_has_any(features, [{absent}])"] if absent else [])]
    )
