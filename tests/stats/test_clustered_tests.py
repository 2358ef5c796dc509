"""The tests on sums by pattern, against the same formulas over single tokens."""

from dataclasses import replace

import numpy as np
import pytest
from scipy.sparse import csr_array

from lingblame.core.corpus import Corpus
from lingblame.core.scale import LOGIT
from lingblame.stats.clusters import Clusters
from lingblame.stats.slice_tests import NestedSets, Outcome, Patterns, against_all, model_z

SIZE, PATTERNS = 3000, 40


def clusters_of(sentences):
    return Clusters(Corpus.of_words("toy", sentences.astype(str).tolist(), np.arange(SIZE)))


def outcome_with(seeds):
    """The difference of two systems whose errors cluster by word, by sentence and by seed."""
    random = np.random.default_rng(seeds)
    word, sentence = random.zipf(1.3, SIZE) % 300, np.arange(SIZE) // 15
    pattern = (word + (random.random(SIZE) < 0.2)) % (PATTERNS - 1)
    chance = (random.random(300)[word] + random.random(200)[sentence]) / 2
    runs = [
        1.0 * (random.random((seeds, SIZE)) < ease * chance * random.random((seeds, PATTERNS))[:, pattern])
        for ease in (1.5, 0.5)
    ]
    value, patterns = runs[0].mean(axis=0) - runs[1].mean(axis=0), Patterns(pattern, PATTERNS)
    return Outcome(value, random.random(SIZE) < 0.9, clusters_of(word.reshape(-1, 15)), patterns, runs)


def plain_z(outcome, side, residual, variance):
    """Each argument has a value for each token, and `side` is 0 on those that take no part."""
    loading = outcome.weight * side
    terms = loading * residual
    by_word, by_sentence = (
        np.sum(np.bincount(cluster, terms) ** 2)
        for cluster in (outcome.clusters.form, outcome.clusters.words.sentence)
    )
    total = max(np.sum(loading * side * variance), by_word) + max(0, by_sentence - np.sum(terms**2))
    for loaded in (runs * loading for runs in outcome.runs if len(runs) > 1):
        total += max(0, loaded.sum(axis=1).var(ddof=1) - loaded.var(axis=0, ddof=1).sum()) / len(loaded)
    return terms.sum() / np.sqrt(total)


@pytest.mark.parametrize("seeds", [1, 3])
@pytest.mark.parametrize("strata", [1, 5])
def test_the_contrast_with_the_rest(seeds, strata):
    outcome, number = outcome_with(seeds), np.arange(PATTERNS)
    inside, among, stratum = number % 3 == 0, number % 7 > 0, number % strata
    pattern = outcome.patterns.of_word
    side, residual, variance = np.zeros((3, SIZE))
    for each in range(strata):
        chosen = outcome.labelled & (among & (stratum == each))[pattern]
        member, value, weight = inside[pattern][chosen], outcome.value[chosen], outcome.weight[chosen]
        side[chosen] = member - np.average(member, weights=weight)
        residual[chosen] = value - np.average(value, weights=weight)
        variance[chosen] = np.average(residual[chosen] ** 2, weights=weight)
    expected = plain_z(outcome, side, residual, variance)
    assert outcome.above_rest(inside, among, stratum) == pytest.approx(expected)
    assert replace(outcome, value=-outcome.value).above_rest(inside, among, stratum) == pytest.approx(
        -expected
    )


@pytest.mark.parametrize("seeds", [1, 3])
def test_the_contrast_with_zero(seeds):
    outcome, inside = outcome_with(seeds), np.arange(PATTERNS) % 3 == 0
    expected = plain_z(outcome, inside[outcome.patterns.of_word], outcome.value, outcome.value**2)
    assert outcome.above_zero(inside) == pytest.approx(expected)


@pytest.mark.parametrize("seeds", [1, 3])
@pytest.mark.parametrize("with_documents", [False, True])
def test_many_nested_sets_at_once_equal_each_alone(seeds, with_documents):
    outcome, number = outcome_with(seeds), np.arange(PATTERNS)
    if with_documents:
        words = replace(outcome.clusters.words, metadata={"document": np.arange(200) // 20})
        outcome = replace(
            outcome, value=outcome.value + words.sentence // 20 % 2 / 4, clusters=Clusters(words)
        )
        assert outcome.document_covariance > 0
    members = np.array([number % step == 0 for step in (1, 2, 3, 6, 12)])
    inner, outer = np.array([1, 2, 3, 3, 4, 4]), np.array([0, 0, 1, 2, 3, 0])
    sets = NestedSets(outcome, csr_array(members * 1.0))
    alone = [
        outcome.above_rest(members[one], members[other]) for one, other in zip(inner, outer, strict=True)
    ]
    assert sets.above_rest(inner, outer) == pytest.approx(alone)
    assert sets.above_zero(inner) == pytest.approx([outcome.above_zero(members[each]) for each in inner])
    assert (np.abs(model_z(sets.moments, inner, outer)) >= np.abs(alone) - 1e-9).all()


@pytest.mark.parametrize("spread", [0, 0.2])
def test_errors_keep_a_third_of_the_rise_in_their_variance(spread):
    """Each token is a word and a sentence of its own, and those of pattern 0 are wrong more often."""
    random, token = np.random.default_rng(0), np.arange(SIZE)
    pattern, expected = token % 10, spread * random.random(SIZE)
    wrong = random.random(SIZE) < 0.1 + expected + 0.3 * (pattern == 0)
    groups = clusters_of(token.reshape(-1, 1)), Patterns(pattern, 10)
    outcome = Outcome(wrong - expected, token >= 0, *groups, link=LOGIT, expected=expected)
    side, chance = (pattern == 0) - 0.1, expected + outcome.mean()
    robust, by_chance = side**2 @ (wrong - chance) ** 2, side**2 @ (chance * (1 - chance))
    z = side @ (wrong - chance) / np.sqrt(by_chance + (robust - by_chance) / 3)
    inside = np.arange(10) == 0
    assert outcome.above_rest(inside) == pytest.approx(z)
    assert against_all(outcome, csr_array([inside * 1.0])) == pytest.approx([z])
