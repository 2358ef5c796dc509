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
from lingblame.analysis.slices.search import without_repeats
from lingblame.analysis.slices.space import searched
from lingblame.core.metric import Counts
from lingblame.stats.comparison import compare_groups, compare_pairs
from lingblame.stats.resampling import ALPHA, Resamples
from lingblame.stats.scores import ResampledScores
from lingblame.stats.slice_tests import Outcome, Patterns, against_all, effective_tests, paired_sums
from lingblame.support.arrays import Bools, Ints
from lingblame.support.errors import LingblameError
from lingblame.support.files import derive_seed

# How the gate's false alarms are divided; slices go by their terms. An absent part's share goes to the rest.
_SHARES = {"score": 0.2, "hypotheses": 0.2, 1: 0.3, 2: 0.35, 3: 0.15}
_RESAMPLES = (2000, 20_000)
_SEED = derive_seed(0, "check")
# Drops that differ by less are equal but for rounding.
_TIE = 1e-9


@dataclass(frozen=True)
class Change:
    kind: Literal["answers", "score", "hypothesis", "slice"]
    title: str
    old: float
    new: float
    """The number of answers, the score, or the words' mean loss."""
    drop: float
    """In the scale's points; above 0 where the new version is worse."""
    p_value: float
    """One-sided, and adjusted for all the gate's tests. NaN where there is too little text for a test."""
    is_regression: bool
    words: Bools | None = None
    """The gold words of a hypothesis or slice."""
    where: str | None = None


def changes(new: Side, old: Side, max_drop: float, systems: int = 1) -> list[Change]:
    """Any lost answers, the score, each hypothesis, and the slices that regressed.

    The tests take what both versions judge. Among all the tests of so many `systems`, chance alone makes
    any a regression at most one time in twenty.
    """
    if new.version.corpus.has_own_words:
        return [*_lost_answers(new, old), _score(new, old, max_drop, 1 / systems)]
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
    found += _slices(new, old, max_drop, by_terms, only_above_rest=found[0].is_regression)
    return [*_lost_answers(new, old), *found]


def _lost_answers(new: Side, old: Side) -> Iterator[Change]:
    """What only the old version answers. No test is needed: to skip the hard cases is no gain."""
    task = new.version.corpus.task
    if new.version.corpus.has_own_words:
        before, after = (set(own_segments(side).tolist()) - {None} for side in (old, new))
        title, answered, lost, words = "segments", len(before), len(before - after), None
    else:
        words = old.judged & ~new.judged
        title, answered, lost = task.scale.items, int(old.judged.sum()), int(words.sum())
    if lost:
        yield Change("answers", title, answered, answered - lost, lost, np.nan, True, words)


def _score(new: Side, old: Side, max_drop: float, share: float) -> Change:
    task = new.version.corpus.task
    metric = task.metric(task.headline)
    ours, theirs, units = _shared_counts(new, old)
    sides = {"new": ours, "old": theirs}
    groups = {key: [f"{key} {place}" for place in range(len(runs))] for key, runs in sides.items()}
    counts = {name: each for key, runs in sides.items() for name, each in zip(groups[key], runs, strict=True)}
    if any(metric.of(each) is None for each in counts.values()):
        return Change("score", metric.title, np.nan, np.nan, np.nan, np.nan, False)
    count = int(np.clip(10 / (ALPHA * share), *_RESAMPLES))
    scores = ResampledScores.of(metric, counts, Resamples(len(sides["new"][0]), count, _SEED, units))
    pair = (compare_pairs(scores) if len(counts) == 2 else compare_groups(scores, groups)).iloc[0]
    drop, half = -metric.sign * pair["difference"], pair["p_value"] / 2
    p_value = np.minimum((half if drop > 0 else 1 - half) / share, 1)
    # In a very large study, a drop that no resample reaches is all that can be asked for.
    is_significant = p_value <= ALPHA or (len(counts) == 2 and pair["p_value"] <= 1 / count)
    after, before = scores.averaged(groups).score
    return Change(
        "score", metric.title, before, after, drop, p_value, is_significant and drop > max_drop + _TIE
    )


def _shared_counts(new: Side, old: Side) -> tuple[list[Counts], list[Counts], Ints | None]:
    """For each seed of each side, the counts on what both judge, and the unit that each row is resampled in.

    Where each system has words of its own, the rows are the segments, sorted by name.
    """
    corpus = new.version.corpus
    ours, theirs = ([each.counts[corpus.task.headline] for each in side.runs] for side in (new, old))
    units = corpus.clusters.unit
    if not corpus.has_own_words:
        is_alike = corpus.clusters.by_sentence(new.judged != old.judged)[:, np.newaxis] == 0
        return [each * is_alike for each in ours], [each * is_alike for each in theirs], units
    segments = [own_segments(side) for side in (new, old)]
    shared = sorted(set(segments[0].tolist()) & set(segments[1].tolist()) - {None})
    ours, theirs = (
        [pd.DataFrame(each).groupby(own).sum().loc[shared].to_numpy() for each in runs]
        for runs, own in zip((ours, theirs), segments, strict=True)
    )
    if units is not None:
        units = pd.factorize(pd.Series(units).groupby(segments[0]).first().loc[shared])[0]
    return ours, theirs, units


def _difference(new: Side, old: Side, words: Bools) -> Outcome:
    difference = new.version.space.difference([new.losses, old.losses], words)
    return replace(difference, given_weight=words.astype(np.float64))


def _change(
    side: Side, kind: Literal["hypothesis", "slice"], title: str, worse: Outcome, words: Bools, p_value: float
) -> Change:
    new, old = (float(runs[:, words].mean()) if words.any() else np.nan for runs in worse.runs)
    return Change(kind, title, old, new, side.scale.link.points * (new - old), min(p_value, 1), False, words)


def _hypothesis(new: Side, old: Side, name: str, where: str, max_drop: float, share: float) -> Change:
    judged = new.judged & old.judged
    marks, worse = _selected(new, old, name, where), _difference(new, old, judged)
    worse = replace(worse, patterns=Patterns(marks.astype(np.int64), 2))
    (total,), (deviation,) = paired_sums(worse, csr_array([[0.0, 1.0]]))
    change = _change(new, "hypothesis", name, worse, marks & judged, float(ndtr(-total / deviation)) / share)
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
    threshold, allowed = (
        ALPHA / correction,
        (max_drop + _TIE) / space.scale.link.points * (slices.incidence @ worse.tokens),
    )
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
        return index[without_repeats(slices, worse, index, ones, threshold[index], ones == 0)]

    # Some small part of a slice always fell further by chance, so a part counts only if it is known to have.
    leading = distinct(fell)
    known = fell[((total - allowed) / deviation > bar)[fell]]
    for index in distinct(np.union1d(leading[total[leading] > allowed[leading]], known)).tolist():
        p_value = float(ndtr(-z[index]) * correction[index])
        change = _change(
            new, "slice", space.description(index), worse, space.words_in(index) & among, p_value
        )
        yield replace(change, where=space.where(index), is_regression=True)
