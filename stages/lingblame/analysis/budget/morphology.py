"""Morphology as a cause: how a word differs from the commonest analysis of its part of speech."""

from collections import Counter, defaultdict
from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass

import numpy as np
import pandas as pd

from lingblame.analysis.budget.factors import MIN_WORDS, Factor, Level
from lingblame.core.corpus import Corpus
from lingblame.core.family import Cause
from lingblame.features.registry import family_of
from lingblame.features.table import FeatureTable, category_of
from lingblame.support.arrays import Bools, Ints
from lingblame.support.conditions import all_of, equals, has_feature, quote_text

_COLUMNS = frozenset({"feats", "features"})

Analysis = dict[str, tuple[str, ...]]
"""The features of each category, as in `{"U:Case": ("U:Case=Gen",)}`."""
Difference = tuple[str, tuple[str, ...]]
"""A category, and the features that a word has there, unlike its reference."""


@dataclass(frozen=True, eq=False)
class _Kind:
    """The words that share a part of speech and an analysis."""

    tag: str
    analysis: Analysis
    words: Ints
    size: int
    """Those of them that are counted."""

    @property
    def features(self) -> list[str]:
        return [name for names in self.analysis.values() for name in names]


def differences_factor(
    words: Corpus, table: FeatureTable, features: Sequence[str], cause: Cause, counted: Bools
) -> Factor:
    """A level for each part of speech and each value that differs from the reference.

    The reference is the commonest whole set of `features`, since the commonest value of each category
    may add up to a word that never occurs.
    """
    by_tag: dict[str, list[_Kind]] = defaultdict(list)
    for kind in sorted(_kinds(words, table, features, counted), key=lambda each: (-each.size, each.features)):
        by_tag[kind.tag].append(kind)
    levels: list[tuple[Level, Collection[_Kind]]] = []
    rare: dict[_Kind, None] = {}
    rare_sizes: Counter[str] = Counter()
    pooled, exposed = [], []
    for tag, kinds in sorted(by_tag.items()):
        if len(kinds) == 1:
            continue
        is_tag, subject = equals("upos", tag), "words" if tag == "_" else f"{tag} words"
        plain = _exactly(kinds[0].features, {name for kind in kinds for name in kind.features})
        text = f"with {_spelt(kinds[0].features)}" if kinds[0].features else "without any of these features"
        levels.append((Level(f"{subject} {text}", all_of([is_tag, plain]), "reference", tag), kinds[:1]))
        exposed.append(f"({is_tag} AND NOT ({plain}))")
        small, values = [], _values(kinds)
        for members, differences in _differences(kinds).items():
            condition = _condition(differences[0], values)
            if (size := sum(kind.size for kind in members)) >= MIN_WORDS:
                levels.append(
                    (
                        Level(f"{subject} {_text(differences)}", all_of([is_tag, condition]), group=tag),
                        members,
                    )
                )
            else:
                small.append(condition)
                rare_sizes[_text(differences)] += size
                rare |= dict.fromkeys(members)
        pooled += [f"({is_tag} AND ({' OR '.join(small)}))"] if small else []
    if rare:
        text = f"words with a value that is rare for their POS (most often {rare_sizes.most_common(1)[0][0]})"
        levels.append((Level(text, " OR ".join(pooled)), rare))
    marked = [np.concatenate([kind.words for kind in members]) for _, members in levels]
    level = np.repeat(np.arange(len(marked)), [len(each) for each in marked])
    word = np.concatenate([level[:0], *marked])
    return Factor(cause, _COLUMNS, tuple(each for each, _ in levels), word, level, " OR ".join(exposed))


def _kinds(words: Corpus, table: FeatureTable, features: Sequence[str], counted: Bools) -> Iterator[_Kind]:
    matrix = table.matrix[:, [table.names.index(name) for name in features]]
    pattern = pd.factorize(np.array([row.tobytes() for row in np.packbits(matrix, axis=1)], dtype=object))[0]
    pos, tags = pd.factorize(words.upos)
    kind = pattern[table.word_type] * len(tags) + pos
    order, categories = np.argsort(kind, kind="stable"), [category_of(name) for name in features]
    for members in np.split(order, np.flatnonzero(np.diff(kind[order])) + 1):
        analysis: Analysis = {}
        for index in np.flatnonzero(matrix[table.word_type[members[0]]]).tolist():
            category = categories[index]
            analysis[category] = (*analysis.get(category, ()), features[index])
        yield _Kind(words.upos[members[0]], analysis, members, int(counted[members].sum()))


def _differences(kinds: Sequence[_Kind]) -> dict[tuple[_Kind, ...], list[Difference]]:
    """From the first kind, by the kinds that have them: values that always go together are one level."""
    members: dict[Difference, list[_Kind]] = defaultdict(list)
    for kind in kinds[1:]:
        for category in kind.analysis | kinds[0].analysis:
            if kind.analysis.get(category) != kinds[0].analysis.get(category):
                members[category, kind.analysis.get(category, ())].append(kind)
    together = defaultdict(list)
    for difference in sorted(members):
        together[tuple(members[difference])].append(difference)
    return together


def _values(kinds: Sequence[_Kind]) -> dict[str, set[tuple[str, ...]]]:
    values = defaultdict(set)
    for kind in kinds:
        for category, names in kind.analysis.items():
            values[category].add(names)
    return values


def _condition(difference: Difference, values: Mapping[str, set[tuple[str, ...]]]) -> str:
    category, present = difference
    return _exactly(
        present, {name for each in values[category] if set(present) <= set(each) for name in each}
    )


def _exactly(present: Sequence[str], among: Collection[str]) -> str:
    absent = ", ".join(quote_text(name) for name in sorted(among) if name not in present)
    return all_of([*map(has_feature, present), *[f"NOT list_has_any(features, [{absent}])"] * bool(absent)])


def _text(differences: Sequence[Difference]) -> str:
    present = _spelt([name for _, names in differences for name in names])
    absent = " or ".join(_category(category) for category, names in differences if not names)
    return " and ".join([f"with {present}"] * bool(present) + [f"without {absent}"] * bool(absent))


def _spelt(features: Sequence[str]) -> str:
    """FEATS as UD writes them, and other features in their family's words."""
    wording = {name: family.wording.get(name) for name in features if (family := family_of(name))}
    feats = "|".join(name.removeprefix("U:") for name in features if not wording.get(name))
    return " and ".join(filter(None, [feats, *wording.values()]))


def _category(category: str) -> str:
    family = family_of(category)
    return family.name if family and family.wording else category.removeprefix("U:")
