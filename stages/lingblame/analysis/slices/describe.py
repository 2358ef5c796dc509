"""The slices on which a system fails most, and those on which two systems differ."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np
import pandas as pd
from scipy.special import ndtr

from lingblame.analysis.prediction.permutation import strata
from lingblame.analysis.slices.conjunctions import MIN_OUTSIDE, Conjunctions
from lingblame.analysis.slices.search import Discovery, discover
from lingblame.arrays import Bools, Floats, Ints
from lingblame.features.families.tags import POS
from lingblame.features.registry import CONTROL
from lingblame.features.table import FeatureTable
from lingblame.formats.corpus import Corpus
from lingblame.stats.clustered_tests import Clusters, Outcome
from lingblame.stats.multiplicity import q_values
from lingblame.stats.rates import rate_intervals
from lingblame.stats.resampling import ALPHA, ratio
from lingblame.tables import frame_of
from lingblame.tasks.evaluation import Evaluation


@dataclass(frozen=True)
class SliceSpace:
    """What the searches over one gold corpus share."""

    slices: Conjunctions
    clusters: Clusters
    peers: Ints
    """Patterns of the same POS, length and frequency share a number."""

    @classmethod
    def of(cls, gold: Corpus, features: FeatureTable) -> "SliceSpace":
        slices = Conjunctions.of(features)
        peers = np.zeros(slices.columns.shape[1], dtype=np.int64)
        peers[slices.pattern] = strata(features, (POS, *CONTROL))[features.word_type]
        return cls(slices, Clusters.of(gold.sentence, gold.form, slices.pattern, len(peers)), peers)

    def errors_of(self, evaluation: Evaluation) -> Outcome:
        return Outcome(evaluation.wrong.astype(np.float64), evaluation.labelled, self.clusters)


@dataclass(frozen=True)
class ErrorSlice:
    rank: int
    slice: str
    terms: int
    tokens: int
    errors: int
    error_rate: float
    low: float
    high: float
    lift: float
    error_share: float
    excess: float
    excess_p_value: float
    p_value: float
    q_value: float
    words: int
    top_word: str
    top_word_share: float


@dataclass(frozen=True)
class WordSlice:
    slice: str
    word: str
    tokens: int
    error_rate: float
    word_tokens: int
    word_error_rate: float
    error_rate_without_word: float


@dataclass(frozen=True)
class DifferingSlice:
    rank: int
    slice: str
    terms: int
    tokens: int
    error_rate: float
    baseline_error_rate: float
    difference: float
    difference_elsewhere: float
    p_value: float
    q_value: float


def with_relations(features: FeatureTable, gold: Corpus) -> FeatureTable:
    """Add each word's gold relation, as in `REL=case`."""
    relation, names = pd.factorize(gold.base_relation, sort=True)
    pairs, word_type = np.unique(features.word_type * len(names) + relation, return_inverse=True)
    own_type, own_relation = np.divmod(pairs, len(names))
    matrix = np.hstack([features.matrix[own_type], own_relation[:, np.newaxis] == np.arange(len(names))])
    return FeatureTable((*features.names, *(f"REL={name}" for name in names)), matrix, word_type)


def error_slices(space: SliceSpace, evaluation: Evaluation) -> pd.DataFrame:
    """An `ErrorSlice` for each discovery."""
    errors = space.errors_of(evaluation)
    found = discover(space.slices, [errors], above_zero=False)
    return frame_of(ErrorSlice, [_describe(space, errors, each, rank) for rank, each in enumerate(found, 1)])


def word_slices(space: SliceSpace, evaluation: Evaluation) -> pd.DataFrame:
    """A `WordSlice` for each feature that a test over sentences alone would report because of one word."""
    errors = space.errors_of(evaluation).across_sentences_only()
    singles = [index for index, terms in enumerate(space.slices.terms) if len(terms) == 1]
    p = ndtr(-np.array([errors.above_rest(space.slices.members(index)) for index in singles]))
    rows = []
    for index in np.array(singles)[q_values(p) <= ALPHA].tolist():
        patterns = space.slices.members(index)
        inside = _words_in(errors, patterns)
        word, share = _top_word(space, errors, inside)
        if share <= 0.5:
            continue
        is_word = space.clusters.word == word
        if ndtr(-replace(errors, labelled=errors.labelled & ~is_word).above_rest(patterns)) > ALPHA:
            rows.append(
                WordSlice(
                    slice=space.slices.name(index),
                    word=space.clusters.words[word],
                    tokens=int(inside.sum()),
                    error_rate=errors.mean(patterns),
                    word_tokens=int(np.sum(inside & is_word)),
                    word_error_rate=_mean(errors.value, inside & is_word),
                    error_rate_without_word=_mean(errors.value, inside & ~is_word),
                )
            )
    return frame_of(WordSlice, rows)


def differing_slices(
    space: SliceSpace, system: Sequence[Evaluation], baseline: Sequence[Evaluation]
) -> pd.DataFrame:
    """A `DifferingSlice` wherever the error rates differ, and by more than in the rest of the corpus.

    Each side is one output, or the seeds of one system. Only words that all of them label take part.
    """
    labelled = np.logical_and.reduce([each.labelled for each in (*system, *baseline)])
    runs = [np.array([each.wrong for each in side], dtype=np.float64) for side in (system, baseline)]
    own, other = (Outcome(side.mean(axis=0), labelled, space.clusters) for side in runs)
    worse = Outcome(own.value - other.value, labelled, space.clusters, runs)
    rows = []
    for rank, found in enumerate(discover(space.slices, [worse, worse.negated()], above_zero=True), 1):
        inside = space.slices.members(found.index)
        rows.append(
            DifferingSlice(
                rank=rank,
                slice=space.slices.name(found.index),
                terms=len(space.slices.terms[found.index]),
                tokens=int(worse.tokens @ inside),
                error_rate=own.mean(inside),
                baseline_error_rate=other.mean(inside),
                difference=worse.mean(inside),
                difference_elsewhere=worse.mean(~inside),
                p_value=found.p_value,
                q_value=found.q_value,
            )
        )
    return frame_of(DifferingSlice, rows)


def _describe(space: SliceSpace, errors: Outcome, found: Discovery, rank: int) -> ErrorSlice:
    patterns = space.slices.members(found.index)
    inside = _words_in(errors, patterns)
    wrong = errors.value[inside] > 0
    low, high = rate_intervals(np.zeros(len(wrong), np.int64), 1, wrong, space.clusters.sentence[inside])
    excess = _excess_over_peers(space, errors, patterns)
    z = np.nan if np.isnan(excess) else errors.above_rest(patterns, stratum=space.peers)
    word, share = _top_word(space, errors, inside)
    return ErrorSlice(
        rank=rank,
        slice=space.slices.name(found.index),
        terms=len(space.slices.terms[found.index]),
        tokens=len(wrong),
        errors=int(wrong.sum()),
        error_rate=wrong.mean(),
        low=low[0],
        high=high[0],
        lift=wrong.mean() / errors.mean(),
        error_share=wrong.sum() / errors.total.sum(),
        excess=excess,
        excess_p_value=ndtr(-z),
        p_value=found.p_value,
        q_value=found.q_value,
        words=len(np.unique(space.clusters.word[inside])),
        top_word=space.clusters.words[word],
        top_word_share=share,
    )


def _excess_over_peers(space: SliceSpace, errors: Outcome, inside: Bools) -> float:
    """The Mantel-Haenszel risk difference against the other tokens of the same POS, length and frequency."""
    own, others, own_errors, other_errors = (
        np.bincount(space.peers, sums * side)
        for sums in (errors.tokens, errors.total)
        for side in (inside, ~inside)
    )
    if min(own[others > 0].sum(), others[own > 0].sum()) < MIN_OUTSIDE:
        return np.nan
    weighted = np.nansum(ratio(own_errors * others - other_errors * own, own + others))
    return float(weighted / np.nansum(ratio(own * others, own + others)))


def _words_in(errors: Outcome, patterns: Bools) -> Bools:
    return np.asarray(patterns[errors.clusters.pattern] & errors.labelled)


def _top_word(space: SliceSpace, errors: Outcome, inside: Bools) -> tuple[int, float]:
    """The word with the most errors above the system's rate, and its part of the slice's."""
    above = np.bincount(space.clusters.word[inside], errors.value[inside] - errors.mean())
    return int(above.argmax()), float(above.max() / above.sum())


def _mean(values: Floats, among: Bools) -> float:
    return float(values[among].mean()) if among.any() else np.nan
