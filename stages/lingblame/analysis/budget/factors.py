"""A column of the words as a factor of the regression: its levels, and any reference among them."""

from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any, Literal

import numpy as np
import pandas as pd

from lingblame.core.family import Cause, Column
from lingblame.support.arrays import Bools, Floats, Ints
from lingblame.support.conditions import equals, quote_name

MIN_WORDS = 20
"""Smaller levels are pooled."""
MAX_LEVELS = 60

Role = Literal["reference", "costed", "unknown", "implied", "forced"]
"""Words with an `unknown` value are adjusted for, and cost nothing. An `implied` level is the complement of
another, and needs no term. The errors of a `forced` one are counted."""


@dataclass(frozen=True)
class Level:
    text: str
    """Names its words, as in "words with arc length 3 to 5"."""
    where: str
    role: Role = "costed"
    group: str = ""
    """Where each part of speech has levels of its own, this level's."""


@dataclass(frozen=True, eq=False)
class Factor:
    cause: Cause
    """Its `reference` and `exposed` are those of these levels."""
    columns: frozenset[str]
    """The columns of the view `words` that say what it says."""
    levels: tuple[Level, ...]
    kind: Ints
    """Of each gold word. The words of one kind have the same levels."""
    members: Bools
    """Shape (kinds, levels)."""
    group: Ints | None = None
    """Of each kind, for an unordered cause. A group's kinds are set against each other; -1 is no group."""
    is_control: bool = False
    is_users: bool = False

    @property
    def exposed(self) -> str:
        """The condition for the words that are not at the reference; empty if there is none."""
        costed = (f"({level.where})" for level in self.levels if level.role == "costed")
        return " OR ".join(costed) if self.group is None else ""

    @cached_property
    def design(self) -> Floats:
        """Shape (kinds, terms): `members`, for the levels that have a coefficient."""
        return self.members[:, [level.role in ("costed", "unknown") for level in self.levels]].astype(
            np.float64
        )

    @cached_property
    def is_costed(self) -> Bools:
        """For each term."""
        roles = [level.role for level in self.levels if level.role in ("costed", "unknown")]
        return np.array([role == "costed" for role in roles], dtype=np.bool_)

    def is_unknown_on(self, words: Ints) -> bool:
        """Whether most of these gold words have no value, so that the cause says nothing of them."""
        unknown = self.members[:, [level.role == "unknown" for level in self.levels]].sum(axis=1) > 0
        return bool(unknown[self.kind[words]].mean() > 1 / 2)

    def is_like(self, other: "Factor") -> bool:
        return (self.cause, self.levels) == (other.cause, other.levels) and np.array_equal(
            self.kind, other.kind
        )


def column_factor(
    column: str, title: str, values: Column, cause: Cause, counted: Bools, *, is_control: bool = False
) -> Factor:
    """Levels are pooled by the words that `counted` marks."""
    divide = _bins if values.dtype.kind in "if" else _categories
    level, levels, named = divide(column, title, values, cause, counted)
    group, absent = None, Level(f"words without {title}", equals(column, None), "unknown")
    if cause.costs_missing and np.sum(counted & (level < 0)) >= MIN_WORDS:
        absent, named = Level(f"words with no {title}", absent.where), replace(named, exposed="")
    if not (cause.is_ordered or is_control):
        group = np.array([0] * len(levels) + [0 if absent.role == "costed" else -1])
        levels = [replace(each, role="costed") for each in levels]
        named = replace(cause, reference="the easiest fifth")
    levels.append(absent)
    kind, members = np.where(level < 0, len(levels) - 1, level), np.eye(len(levels), dtype=np.bool_)
    return Factor(named, frozenset({column, *cause.related}), tuple(levels), kind, members, group, is_control)


def _bins(
    column: str, title: str, values: Column, cause: Cause, counted: Bools
) -> tuple[Ints, list[Level], Cause]:
    known = ~np.isnan(values)
    sample = np.sort(values[counted & known])
    quartiles = np.unique(sample[np.arange(4) * len(sample) // 4]).tolist() if len(sample) else [0]
    declared = list(cause.bins or quartiles)
    cuts, first = declared[1:], cause.reference_bin or 0
    reference = first
    while cuts and (sizes := np.diff([0, *np.searchsorted(sample, cuts), len(sample)])).min() < MIN_WORDS:
        small = int(sizes.argmin())
        # A small level joins its neighbour on the side of the reference, unless that is the reference itself.
        joins = [cut for cut in (small - 1, small) if 0 <= cut < len(cuts)]
        apart = [cut for cut in joins if reference not in (cut, cut + 1)]
        if small != reference and len(cuts) == 1 and sizes[small]:
            break
        cut = min(apart or joins, key=lambda cut: abs(cut + 0.5 - reference))
        del cuts[cut]
        reference -= cut < reference
    is_whole = bool((values[known] == np.round(values[known])).all()) and all(each % 1 == 0 for each in cuts)
    edges, given = [None, *cuts, None], [None, *declared[1:], None]
    levels = []
    for index in range(len(cuts) + 1):
        text, where = _range(quote_name(column), edges[index], edges[index + 1], is_whole)
        levels.append(Level(f"words with {title} {text}", where))
    if edges[reference : reference + 2] != given[first : first + 2]:
        cause = replace(cause, reference="", exposed="")
    if cuts and not cause.exposed and reference in (0, len(cuts)):
        start, end = (cuts[0], None) if reference == 0 else (None, cuts[-1])
        cause = replace(cause, exposed=f"{title} {_range('', start, end, is_whole)[0]}")
    level = np.where(known, np.searchsorted(cuts, values, side="right"), -1)
    return level, *_with_reference(levels, reference, cause)


def _range(column: str, start: float | None, end: float | None, is_whole: bool) -> tuple[str, str]:
    """From `start` to just under `end`: in words, and as a condition."""
    ends = [(sign, each) for sign, each in ((">=", start), ("<", end)) if each is not None]
    where = " AND ".join(f"{column} {sign} {_literal(each)}" for sign, each in ends)
    if end is None:
        return ("of any value", f"{column} IS NOT NULL") if start is None else (f"{start:g} or more", where)
    if start is None:
        return f"under {end:g}", where
    if not is_whole:
        return f"{start:g} to under {end:g}", where
    return f"{start:g}" if end - start <= 1 else f"{start:g} to {end - 1:g}", where


def _literal(number: float) -> str:
    """With an exponent, DuckDB reads a real exactly, and not by way of a decimal."""
    return str(int(number)) if abs(number) < 2**53 and number == int(number) else f"{number:.17e}"


def _categories(
    column: str, title: str, values: Column, cause: Cause, counted: Bools
) -> tuple[Ints, list[Level], Cause]:
    code, found = pd.factorize(values)
    distinct: list[Any] = found.tolist()
    sizes = np.bincount(code[counted & (code >= 0)], minlength=len(distinct))
    declared = {value: place for place, value in enumerate(cause.levels)}
    order = sorted(
        np.flatnonzero(sizes).tolist(),
        key=lambda each: (declared.get(str(distinct[each]), len(declared)), -sizes[each], distinct[each]),
    )
    # However few its words, a declared reference stays one: any other would turn the cost's meaning around.
    large = [each for each in order if sizes[each] >= MIN_WORDS or each == order[0]][:MAX_LEVELS]
    small = [each for each in order if each not in large]
    if not large:
        return np.full(len(values), -1), [], cause
    large += small if len(small) == 1 else []
    levels = [Level(f"words with {title} {distinct[each]}", equals(column, distinct[each])) for each in large]
    if len(small) > 1:
        listed = " OR ".join(level.where for level in levels)
        levels.append(Level(f"words with another {title}", f"NOT ({listed})"))
    if cause.levels and str(distinct[large[0]]) != cause.levels[0]:
        cause = replace(cause, reference="", exposed="")
    level = np.full(len(distinct) + 1, len(levels) - 1)
    level[large], level[-1] = np.arange(len(large)), -1
    return level[code], *_with_reference(levels, 0, cause)


def _with_reference(levels: list[Level], reference: int, cause: Cause) -> tuple[list[Level], Cause]:
    text = levels[reference].text.removeprefix("words with ")
    others = [level.text.removeprefix("words with ") for level in levels if level is not levels[reference]]
    levels[reference] = replace(levels[reference], role="reference")
    exposed = cause.exposed or (others[0] if len(others) == 1 else "")
    return levels, replace(cause, reference=cause.reference or text, exposed=exposed)
