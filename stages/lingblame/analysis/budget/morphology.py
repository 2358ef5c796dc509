"""Morphological values as a cause: each part of speech with each of its values and whole analyses."""

from collections import defaultdict
from collections.abc import Collection, Iterator, Mapping, Sequence

import numpy as np
import pandas as pd

from lingblame.analysis.budget.factors import MIN_WORDS, Factor, Level, Role
from lingblame.core.corpus import Corpus
from lingblame.core.family import Cause
from lingblame.features.registry import family_of
from lingblame.features.table import FeatureTable, category_of
from lingblame.support.arrays import Bools, Ints, Strings
from lingblame.support.conditions import all_of, equals, has_feature, quote_text
from lingblame.support.wording import listed

_COLUMNS = frozenset({"feats", "features"})
_OPAQUE = {"LGSPEC": "a language-specific tag (LGSPEC)", "edits": "a change to the lemma"}

Analysis = dict[str, tuple[str, ...]]
"""The features of each category, as in `{"U:Case": ("U:Case=Gen",)}`."""
Value = tuple[str, tuple[str, ...]]
"""A category, and the features that a word has there. They are none if it lacks the category."""


def values_factor(
    words: Corpus, table: FeatureTable, features: Sequence[str], cause: Cause, counted: Bools
) -> Factor:
    """No level is a reference. A kind of word is a part of speech with a whole set of `features`."""
    kind, tags, analyses = _kinds(words, table, features)
    size, (group, distinct) = np.bincount(kind, counted), pd.factorize(tags, sort=True)
    levels: list[Level] = []
    columns: list[Bools] = []
    for index, tag in enumerate(distinct):
        own = {each: analyses[each] for each in np.flatnonzero((group == index) & (size > 0)).tolist()}
        subject, total, modelled = "words" if tag == "_" else f"{tag} words", size[list(own)].sum(), set()
        for members, (text, where) in _selections(own).items():
            if MIN_WORDS <= size[list(members)].sum() <= total - MIN_WORDS:
                role: Role = "implied" if frozenset(own.keys() - members) in modelled else "costed"
                modelled.add(members)
                levels.append(Level(f"{subject} {text}", all_of([equals("upos", tag), where]), role, tag))
                columns.append(np.isin(np.arange(len(tags)), list(members)))
    members_of = np.array(columns, dtype=np.bool_).reshape(len(levels), len(tags)).T
    return Factor(cause, _COLUMNS, tuple(levels), kind, members_of, group=group)


def _kinds(
    words: Corpus, table: FeatureTable, features: Sequence[str]
) -> tuple[Ints, Strings, list[Analysis]]:
    """The kind of each word, and the part of speech and the analysis of each kind."""
    matrix = table.matrix[:, [table.names.index(name) for name in features]]
    pattern = pd.factorize(np.array([row.tobytes() for row in np.packbits(matrix, axis=1)], dtype=object))[0]
    pos, tags = pd.factorize(words.upos)
    _, first, kind = np.unique(pattern[table.word_type] * len(tags) + pos, True, True)
    analyses = []
    for row in matrix[table.word_type[first]]:
        analysis: Analysis = {}
        for name in (features[index] for index in np.flatnonzero(row).tolist()):
            analysis[category_of(name)] = (*analysis.get(category_of(name), ()), name)
        analyses.append(analysis)
    return kind, words.upos[first], analyses


def _selections(analyses: Mapping[int, Analysis]) -> dict[frozenset[int], tuple[str, str]]:
    """The kinds that have a value or a whole analysis, with that in words and as a condition.

    Values that always go together are one selection.
    """
    members: dict[Value, set[int]] = defaultdict(set)
    for category in sorted({category for analysis in analyses.values() for category in analysis}):
        for kind, analysis in analyses.items():
            members[category, analysis.get(category, ())].add(kind)
    together: dict[frozenset[int], list[Value]] = defaultdict(list)
    for value in sorted(members, key=lambda each: (not each[1], each)):
        together[frozenset(members[value])].append(value)
    found = {kinds: (_text(values), _condition(values[0], members)) for kinds, values in together.items()}
    return found | {kinds: each for kinds, each in _wholes(analyses) if kinds not in found}


def _wholes(analyses: Mapping[int, Analysis]) -> Iterator[tuple[frozenset[int], tuple[str, str]]]:
    features = {kind: [name for names in each.values() for name in names] for kind, each in analyses.items()}
    among = {name for names in features.values() for name in names}
    for kind, own in sorted(features.items(), key=lambda each: each[1]):
        text = f"with {_spelt(own, 'no other feature')}" if own else "without any feature"
        yield frozenset({kind}), (text, _exactly(own, among))


def _condition(value: Value, values: Collection[Value]) -> str:
    category, present = value
    wider = (names for other, names in values if other == category and set(present) <= set(names))
    return _exactly(present, {name for names in wider for name in names})


def _exactly(present: Sequence[str], among: Collection[str]) -> str:
    absent = ", ".join(quote_text(name) for name in sorted(among) if name not in present)
    return all_of([*map(has_feature, present), *[f"NOT list_has_any(features, [{absent}])"] * bool(absent)])


def _text(values: Sequence[Value]) -> str:
    if present := _spelt([name for _, names in values for name in names]):
        return f"with {present}"
    return "without " + " or ".join(_category(category) for category, _ in values)


def _spelt(features: Sequence[str], *more: str) -> str:
    """FEATS as UD writes them, and other features in their family's words."""
    wording = {name: family.wording.get(name) for name in features if (family := family_of(name))}
    feats = [name.removeprefix("U:") for name in features if not wording.get(name)]
    return listed([*feats, *filter(None, wording.values()), *more])


def _category(category: str) -> str:
    family = family_of(category)
    name = family.name if family and family.wording else category.removeprefix("U:")
    return _OPAQUE.get(name, name)
