"""Test the score, the named hypotheses and every slice of one system for a drop."""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, replace
from typing import Literal

import numpy as np
from scipy.sparse import csr_array
from scipy.special import ndtr, ndtri

from lingblame.analysis.gate.pairs import Side, own_segments
from lingblame.analysis.gate.score import SEED, score_test
from lingblame.analysis.hypotheses import why_circular
from lingblame.analysis.slices.search import without_repeats
from lingblame.analysis.slices.space import searched
from lingblame.stats.resampling import ALPHA
from lingblame.stats.slice_tests import Outcome, Patterns, against_all, effective_tests, paired_sums
from lingblame.support.arrays import Bools, Floats, Ints
from lingblame.support.errors import LingblameError

LUCK_OF_CHANGED = 0.1
"""On a slice, two runs of one system differ by a standard deviation of about this share of what changed."""
_MOST_UNSTEADY = 4
"""The variance between runs counts up to so many times what the old runs, or that share, suggest."""
# How the gate's false alarms are divided; slices go by their terms. An absent part's share goes to the rest.
_SHARES = {"score": 0.2, "hypotheses": 0.2, 1: 0.3, 2: 0.35, 3: 0.15}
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
    may_be_luck: bool = False
    """Whether only the strict test takes it for a regression. The p-value is then that test's."""
    at_most: float = np.nan
    """For the score, the largest drop that is not ruled out."""
    why_untested: str = "nothing to compare"
    """Where the drop is NaN."""


def changes(new: Side, old: Side, max_drop: float, systems: int = 1, *, strict: bool = False) -> list[Change]:
    """Any lost answers, the score, each hypothesis, and the slices that regressed or may have.

    The tests take what both versions judge. Among all the tests of so many `systems`, chance in the text
    makes any a regression at most one time in twenty. Unless `strict`, they allow for luck in training too.
    """
    if new.version.corpus.has_own_words:
        return [*_lost_answers(new, old), _score(new, old, max_drop, 1 / systems, systems, strict)]
    hypotheses = {**old.version.hypotheses, **new.version.hypotheses}
    parts = [
        "score",
        *(["hypotheses"] if hypotheses else []),
        *np.unique(new.version.space.slices.sizes[1:]).tolist(),
    ]
    share = {part: _SHARES[part] / sum(_SHARES[each] for each in parts) / systems for part in parts}
    score = _score(new, old, max_drop, share["score"], systems, strict)
    named = [
        _hypothesis(new, old, name, where, max_drop, share["hypotheses"] / len(hypotheses), strict)
        for name, where in hypotheses.items()
    ]
    by_terms = {part: share[part] for part in parts if isinstance(part, int)}
    slices = _slices(new, old, max_drop, by_terms, strict, score.is_regression or score.may_be_luck)
    return [*_lost_answers(new, old), score, *named, *slices]


def _lost_answers(new: Side, old: Side) -> Iterator[Change]:
    """What only the old version answers. No test is needed: to skip the hard cases is no gain."""
    task = new.version.corpus.task
    if not new.version.corpus.has_own_words:
        words, answered = old.judged & ~new.judged, old.version.rated.get(old.system, int(old.judged.sum()))
        # A version may leave out the words that another of its systems lacks.
        fewer = answered - new.version.rated.get(new.system, int(new.judged.sum()))
        fails = fewer > 0 or new.system not in new.version.rated
        if lost := max(int(words.sum()), fewer * (old.system in old.version.rated)):
            yield Change("answers", task.scale.items, answered, answered - lost, lost, np.nan, fails, words)
        return
    before, after = (set(own_segments(side).tolist()) - {None} for side in (old, new))
    # A version may leave out the rated segments that another of its systems lacks. Those are not lost.
    rated, rated_before = (
        new.version.rated.get(new.system, len(after)),
        old.version.rated.get(old.system, len(before)),
    )
    missing = len(before - after)
    if (lost := max(rated_before - rated, missing - (rated - len(after)))) > 0:
        yield Change("answers", "segments", rated_before, rated_before - lost, lost, np.nan, True)
    elif missing:
        yield Change("answers", "segments", len(before), len(before) - missing, missing, np.nan, False)


def _judged(change: Change, as_given: float, beyond_luck: float, max_drop: float, strict: bool) -> Change:
    """With its verdict, from the adjusted p-values of the strict test and of the one that allows for luck."""
    is_drop = bool(as_given <= ALPHA and change.drop > max_drop + _TIE)
    fails = is_drop and (strict or bool(beyond_luck <= ALPHA))
    p_value = np.minimum(max(as_given, beyond_luck) if fails and not strict else as_given, 1)
    return replace(change, p_value=p_value, is_regression=fails, may_be_luck=is_drop and not fails)


def _score(new: Side, old: Side, max_drop: float, share: float, systems: int, strict: bool) -> Change:
    task = new.version.corpus.task
    title = task.metric(task.headline).title
    if (test := score_test(new, old, share, systems)) is None:
        return Change("score", title, np.nan, np.nan, np.nan, np.nan, False)
    change = Change("score", title, test.old, test.new, test.drop, np.nan, False)
    change = change if strict else replace(change, at_most=test.at_most)
    # Rounding must not lift a p-value that lies at the level over it.
    as_given, beyond_luck = (round(each / share, 12) for each in (test.p_as_given, test.p_beyond_luck))
    return _judged(change, as_given, beyond_luck, max_drop, strict)


def _difference(new: Side, old: Side, words: Bools) -> Outcome:
    difference = new.version.space.difference([new.losses, old.losses], words)
    return replace(difference, given_weight=words.astype(np.float64))


def _sums(worse: Outcome, members: csr_array) -> tuple[tuple[Floats, Floats], tuple[Floats, Floats]]:
    """Each set's drop and its deviation by chance: as the outputs are, and less what luck in training makes.

    The more words change between two runs, the further the runs can differ. A run that is unlucky overall
    is so wherever words change, so each set is also relieved of its part of an overall drop, up to what
    luck can explain.
    """
    (ours, theirs), labelled = worse.runs, worse.labelled
    total, deviation = paired_sums(worse, members)
    changed = np.mean([np.abs(one - other) for one in ours for other in theirs], axis=0) * labelled
    overall = np.clip(worse.total.sum() / max(changed.sum(), _TIE), 0, 2 * LUCK_OF_CHANGED)
    churn = members @ worse.patterns.sums(changed)
    luck = (LUCK_OF_CHANGED * churn) ** 2 * (1 / len(ours) + 1 / len(theirs)) / 2
    by_old_runs = replace(worse, runs=[theirs]).between_runs(members) * (1 + len(theirs) / len(ours))
    luck = np.clip(worse.between_runs(members), luck, _MOST_UNSTEADY * np.maximum(luck, by_old_runs))
    beyond_luck = np.sqrt(deviation**2 + luck)
    return (total, deviation), (total - overall * churn, beyond_luck)


def _change(
    side: Side, kind: Literal["hypothesis", "slice"], title: str, worse: Outcome, words: Bools, where: str
) -> Change:
    new, old = (float(runs[:, words].mean()) if words.any() else np.nan for runs in worse.runs)
    return Change(kind, title, old, new, side.scale.link.points * (new - old), np.nan, False, words, where)


def _hypothesis(
    new: Side, old: Side, name: str, where: str, max_drop: float, share: float, strict: bool
) -> Change:
    selections = [each for side in (new, old) for each in _selections(side, name, where)]
    # What is circular in one version alone, such as a label that only it misuses, is a real change.
    if all(reasons := [why for _, why in selections]):
        return Change("hypothesis", name, np.nan, np.nan, np.nan, np.nan, False, why_untested=str(reasons[0]))
    # Read in the new version alone, a condition on the system's own tags would pick that one's bad luck.
    judged, marks = new.judged & old.judged, np.logical_or.reduce([own for own, _ in selections])
    worse = _difference(new, old, judged)
    worse = replace(worse, patterns=Patterns(marks.astype(np.int64), 2))
    as_given, beyond_luck = (
        float(ndtr(-total / deviation)) / share
        for (total,), (deviation,) in _sums(worse, csr_array([[0.0, 1.0]]))
    )
    change = _change(new, "hypothesis", name, worse, marks & judged, where)
    return _judged(change, as_given, beyond_luck, max_drop, strict)


def _selections(side: Side, name: str, where: str) -> Iterator[tuple[Bools, str | None]]:
    """For each run, the words that the condition selects, and why that is circular."""
    # A version that does not name the hypothesis may lack its columns.
    with suppress(*([] if side.version.hypotheses.get(name) == where else [LingblameError])):
        if select := side.version.select:
            selected, columns = select(where), select.columns(where)
            for seed, run in zip(side.seeds, side.runs, strict=True):
                if seed in selected:
                    yield selected[seed], why_circular(columns, selected[seed], run.items, side.scale)


def _slices(
    new: Side, old: Side, max_drop: float, shares: dict[int, float], strict: bool, only_above_rest: bool
) -> Iterator[Change]:
    """The regressions first. `only_above_rest` leaves out slices that fell no further than other words."""
    space = new.version.space
    among = np.logical_and.reduce([searched(each) for each in (*new.runs, *old.runs)])
    slices, worse = space.slices, _difference(new, old, among)
    (total, deviation), (net, wider) = _sums(worse, slices.incidence)
    z, correction = total / deviation, np.full(len(slices), np.inf)
    for size, share in shares.items():
        is_own = slices.sizes == size
        if ndtr(-z[is_own].max()) <= ALPHA * share:
            correction[is_own] = effective_tests(worse, slices.incidence[is_own], SEED) / share
    threshold = ALPHA / correction
    allowed = (max_drop + _TIE) / space.scale.link.points * (slices.incidence @ worse.tokens)
    bar = -ndtri(threshold)
    fell, above_rest = np.flatnonzero(z > bar), np.zeros(len(slices))
    if not len(fell):
        return
    above_rest[fell] = against_all(worse, slices.incidence[fell])
    above_rest[above_rest < bar] = 0
    fell = fell[above_rest[fell] > 0] if only_above_rest else fell
    sure = z if strict else net / wider

    def distinct(index: Ints) -> Ints:
        index = index[
            np.lexsort((index, -z[index].round(6), -above_rest[index].round(6), sure[index] <= bar[index]))
        ]
        ones = np.ones(len(index), dtype=np.int64)
        return index[without_repeats(slices, worse, index, ones, threshold[index], ones == 0)]

    # Some small part of a slice always fell further by chance, so a part counts only if it is known to have.
    leading = distinct(fell)
    known = fell[((total - allowed) / deviation > bar)[fell]]
    for index in distinct(np.union1d(leading[total[leading] > allowed[leading]], known)).tolist():
        words = space.words_in(index) & among
        change = _change(new, "slice", space.description(index), worse, words, space.where(index))
        as_given, beyond_luck = (float(ndtr(-each[index]) * correction[index]) for each in (z, sure))
        yield _judged(change, as_given, beyond_luck, max_drop, strict)
