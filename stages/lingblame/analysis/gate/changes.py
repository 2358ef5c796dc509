"""Test the score, the named hypotheses and every slice of one system for a drop."""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, replace
from typing import Literal

import numpy as np
import pandas as pd
from scipy.sparse import csr_array
from scipy.special import ndtr, ndtri

from lingblame.analysis.gate.pairs import Side, own_segments
from lingblame.analysis.slices.echoes import without_echoes
from lingblame.analysis.slices.space import searched
from lingblame.analysis.units import resampling_units
from lingblame.core.metric import Counts
from lingblame.stats.clustered_tests import Outcome
from lingblame.stats.comparison import compare_pairs
from lingblame.stats.nested_tests import against_all
from lingblame.stats.resampled_scores import ResampledScores
from lingblame.stats.resampling import ALPHA, Resamples
from lingblame.stats.seed_groups import compare_groups
from lingblame.stats.swap_tests import effective_tests, paired_sums
from lingblame.support.arrays import Bools, Floats, Ints
from lingblame.support.errors import LingblameError
from lingblame.support.hashes import derive_seed

# How the gate's false alarms are divided; slices go by their terms. An absent part's share goes to the rest.
_SHARES = {"score": 0.2, "hypotheses": 0.2, 1: 0.3, 2: 0.35, 3: 0.15}
_RESAMPLES = (2000, 20_000)
_SEED = derive_seed(0, "check")
# Drops that differ by less are equal but for rounding.
_TIE = 1e-9


@dataclass(frozen=True)
class Change:
    kind: Literal["score", "hypothesis", "slice"]
    title: str
    old: float
    new: float
    """The score, or the percentage of the words that are wrong."""
    drop: float
    """In points; above 0 where the new version is worse."""
    p_value: float
    """One-sided, and adjusted for all the gate's tests. NaN where there is too little text for a test."""
    is_regression: bool
    words: Bools | None = None
    """The gold words of a hypothesis or slice."""
    where: str | None = None


def changes(new: Side, old: Side, max_drop: float, systems: int = 1) -> list[Change]:
    """The score, each hypothesis, and the slices that regressed, for one of so many `systems`.

    Among all of them, chance alone makes any a regression at most one time in twenty.
    """
    if new.version.corpus.has_own_words:
        return [_score(new, old, max_drop, 1 / systems)]
    hypotheses = {**old.version.hypotheses, **new.version.hypotheses}
    parts = [
        "score",
        *(["hypotheses"] if hypotheses else []),
        *np.unique(new.version.space.slices.sizes[1:]).tolist(),
    ]
    share = {part: _SHARES[part] / sum(_SHARES[each] for each in parts) / systems for part in parts}
    found = [_score(new, old, max_drop, share["score"])]
    for name, where in hypotheses.items():
        found.append(_hypothesis(new, old, name, where, max_drop, share["hypotheses"] / len(hypotheses)))
    by_terms = {part: share[part] for part in parts if isinstance(part, int)}
    return [*found, *_slices(new, old, max_drop, by_terms, only_above_rest=found[0].is_regression)]


def error_shares(side: Side) -> Floats:
    """Shape (seeds, words): 1 where a word is wrong, or lost because it was tokenised otherwise."""
    return np.array([np.fmax(each.items.loss, each.items.lost) for each in side.runs], dtype=np.float64)


def _score(new: Side, old: Side, max_drop: float, share: float) -> Change:
    task = new.version.corpus.task
    metric = task.metric(task.headline)
    sides = {"new": _counts(new), "old": _counts(old)}
    groups = {key: [f"{key} {place}" for place in range(len(runs))] for key, runs in sides.items()}
    counts = {name: each for key, runs in sides.items() for name, each in zip(groups[key], runs, strict=True)}
    if any(metric.of(each) is None for each in counts.values()):
        return Change("score", metric.title, np.nan, np.nan, np.nan, np.nan, False)
    count = int(np.clip(10 / (ALPHA * share), *_RESAMPLES))
    scores = ResampledScores.of(metric, counts, Resamples(len(sides["new"][0]), count, _SEED, _units(new)))
    pair = (compare_pairs(scores) if len(counts) == 2 else compare_groups(scores, groups)).iloc[0]
    drop, half = -metric.sign * pair["difference"], pair["p_value"] / 2
    p_value = np.minimum((half if drop > 0 else 1 - half) / share, 1)
    # In a very large study, a drop that no resample reaches is all that can be asked for.
    is_significant = p_value <= ALPHA or (len(counts) == 2 and pair["p_value"] <= 1 / count)
    after, before = scores.averaged(groups).score
    return Change(
        "score", metric.title, before, after, drop, p_value, is_significant and drop > max_drop + _TIE
    )


def _counts(side: Side) -> list[Counts]:
    """For each seed. Where each system has words of its own, the rows are the segments, sorted by name."""
    corpus = side.version.corpus
    counts = [corpus.counts(each)[corpus.task.headline] for each in side.runs]
    if not corpus.has_own_words:
        return counts
    return [pd.DataFrame(each).groupby(own_segments(side)).sum().to_numpy() for each in counts]


def _units(side: Side) -> Ints | None:
    units = resampling_units(side.version.corpus)
    if units is None or not side.version.corpus.has_own_words:
        return units
    return pd.factorize(pd.Series(units).groupby(own_segments(side)).first())[0]


def _difference(new: Side, old: Side, words: Bools) -> Outcome:
    runs = [error_shares(side) for side in (new, old)]
    value = runs[0].mean(axis=0) - runs[1].mean(axis=0)
    return Outcome(value, words, new.version.space.clusters, runs, words.astype(np.float64))


def _change(
    kind: Literal["hypothesis", "slice"], title: str, worse: Outcome, words: Bools, p_value: float
) -> Change:
    new, old = (100 * float(runs[:, words].mean()) if words.any() else np.nan for runs in worse.runs)
    return Change(kind, title, old, new, new - old, min(p_value, 1), False, words)


def _hypothesis(new: Side, old: Side, name: str, where: str, max_drop: float, share: float) -> Change:
    judged = np.logical_and.reduce(
        [each.items.labelled | each.items.in_budget for each in (*new.runs, *old.runs)]
    )
    marks, worse = _selected(new, old, name, where), _difference(new, old, judged)
    worse = replace(worse, clusters=replace(worse.clusters, pattern=marks.astype(np.int64), patterns=2))
    (total,), (deviation,) = paired_sums(worse, csr_array([[0.0, 1.0]]))
    change = _change("hypothesis", name, worse, marks & judged, float(ndtr(-total / deviation)) / share)
    return replace(
        change, where=where, is_regression=change.p_value <= ALPHA and change.drop > max_drop + _TIE
    )


def _selected(new: Side, old: Side, name: str, where: str) -> Bools:
    """The words that the condition selects in either version.

    Read in the new version alone, a condition on the system's own tags would pick that one's bad luck.
    """
    marks = []
    for side in (new, old):
        # A version that does not name the hypothesis may lack its columns.
        with suppress(*([] if side.version.hypotheses.get(name) == where else [LingblameError])):
            selected = side.version.select(where) if side.version.select else {}
            marks += [selected[seed] for seed in side.seeds if seed in selected]
    return np.asarray(np.logical_or.reduce(marks))


def _slices(
    new: Side, old: Side, max_drop: float, shares: dict[int, float], *, only_above_rest: bool
) -> Iterator[Change]:
    """`only_above_rest` leaves out the slices that fell no further than other words, to within chance."""
    space = new.version.space
    among = np.logical_and.reduce([searched(each) for each in (*new.runs, *old.runs)])
    slices, worse = space.slices, _difference(new, old, among)
    total, deviation = paired_sums(worse, slices.incidence)
    z, correction = total / deviation, np.full(len(slices), np.inf)
    for size, share in shares.items():
        is_own = slices.sizes == size
        if ndtr(-z[is_own].max()) <= ALPHA * share:
            correction[is_own] = effective_tests(worse, slices.incidence[is_own], _SEED) / share
    threshold, allowed = ALPHA / correction, (max_drop + _TIE) / 100 * (slices.incidence @ worse.tokens)
    bar = -ndtri(threshold)
    fell, above_rest = np.flatnonzero(z > bar), np.zeros(len(slices))
    if not len(fell):
        return
    above_rest[fell] = against_all(worse, slices.incidence[fell])
    above_rest[above_rest < bar] = 0
    fell = fell[above_rest[fell] > 0] if only_above_rest else fell

    def distinct(index: Ints) -> Ints:
        index = index[np.lexsort((index, -z[index].round(6), -above_rest[index].round(6)))]
        ones = np.ones(len(index), dtype=np.int64)
        return index[without_echoes(slices, worse, index, ones, threshold[index], ones == 0)]

    # Some small part of a slice always fell further by chance, so a part counts only if it is known to have.
    leading = distinct(fell)
    known = fell[((total - allowed) / deviation > bar)[fell]]
    for index in distinct(np.union1d(leading[total[leading] > allowed[leading]], known)).tolist():
        p_value = float(ndtr(-z[index]) * correction[index])
        change = _change("slice", space.description(index), worse, space.words_in(index) & among, p_value)
        yield replace(change, where=space.where(index), is_regression=True)
