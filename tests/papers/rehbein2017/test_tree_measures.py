from dataclasses import replace
from math import log2

import numpy as np
import pytest

from lingblame.papers.rehbein2017.schemes.measures import (
    dependency_length,
    direction_entropy,
    dlm_ratio,
    head_vocabulary_entropy,
)
from lingblame.support.errors import LingblameError
from support.round_trip import round_trip
from support.samples import corpus_of

BEFORE = "red/ADJ/2/amod wine/NOUN/0/root"
AFTER = "vin/NOUN/0/root rouge/ADJ/1/amod"
SUBJECT = "we/PRON/2/nsubj go/VERB/0/root"


def test_dependency_length_leaves_out_roots_and_punctuation():
    corpus = corpus_of("a/DET/3/det b/ADJ/3/amod c/NOUN/0/root ./PUNCT/1/p")
    assert dependency_length(corpus, punctuation="p") == 1.5
    assert dependency_length(corpus) == 2


def test_dlm_ratio_weights_sentences_by_their_squared_length_and_counts_punctuation():
    original = corpus_of("a/X/0/root b/X/1/conj ./X/1/punct", BEFORE)
    chained = corpus_of("a/X/0/root b/X/1/conj ./X/2/punct", BEFORE)
    assert dlm_ratio(original, chained) == pytest.approx((3 / 9 + 1 / 4) / (2 / 9 + 1 / 4))
    with pytest.raises(LingblameError, match="same sentences"):
        dlm_ratio(original, corpus_of(BEFORE))


def test_direction_entropy_approaches_the_value_of_the_formula():
    # Adjectives are half of the arcs, and follow their noun one time in four; subjects never vary.
    result = direction_entropy(corpus_of(*[BEFORE] * 3, AFTER, *[SUBJECT] * 4), seed=1, samples=200)
    adjectives = -0.25 * log2(0.25) - 0.75 * log2(0.75)
    assert result.per_type == pytest.approx(adjectives, abs=0.01)
    assert result.ade == pytest.approx(adjectives / 2, abs=0.01)
    assert result.lexicalised == 0


def test_lexicalised_entropy_ignores_case_and_tags():
    corpus = corpus_of(BEFORE, "Wine/PROPN/0/root red/ADJ/1/amod")
    result = direction_entropy(corpus, seed=1, samples=50)
    assert (result.ade, result.lexicalised) == (0, pytest.approx(1, abs=0.01))


def test_samples_are_kept_apart():
    result = direction_entropy(corpus_of(BEFORE, AFTER), seed=1, samples=4000, sample_arcs=2)
    assert result.ade == pytest.approx(0.5, abs=0.03)


def test_a_seed_pairs_the_samples_of_two_encodings():
    corpus = corpus_of("a/X/0/root b/Y/1/dep c/Y/1/dep", *[BEFORE, BEFORE, AFTER] * 20)
    moved_root = replace(corpus, head=np.concatenate([[3, 1, 0], corpus.head[3:]]))
    one, other = (
        np.array([direction_entropy(encoding, seed, samples=5, sample_arcs=50).ade for seed in range(30)])
        for encoding in (corpus, moved_root)
    )
    assert np.std(one - other) < np.std(one - other[::-1]) / 2


def test_head_vocabulary_entropy_counts_a_head_once_for_each_dependent():
    corpus = corpus_of("a/X/3/dep b/X/3/dep Go/X/0/root ./X/1/punct", SUBJECT, BEFORE)
    assert head_vocabulary_entropy(corpus) == pytest.approx(-0.25 * log2(0.25) - 0.75 * log2(0.75))


@pytest.mark.parametrize(
    "measure",
    [
        dependency_length,
        head_vocabulary_entropy,
        lambda corpus: dlm_ratio(corpus, corpus),
        lambda corpus: direction_entropy(corpus, seed=1),
    ],
)
def test_no_arcs_give_no_value_and_missing_heads_are_refused(measure):
    assert measure(corpus_of("go/VERB/0/root")) is None
    with pytest.raises(LingblameError, match="HEAD is missing"):
        measure(corpus_of("go/VERB/_/_"))


FLAT = "a/NOUN/0/root b/NOUN/1/conj c/NOUN/1/conj ./PUNCT/1/punct"
NESTED = "a/NOUN/0/root b/NOUN/1/conj c/NOUN/2/conj ./PUNCT/1/punct"


def test_a_nested_coordination_that_looks_flat_is_reported():
    result = round_trip(corpus_of(FLAT, NESTED), "coord", 2)
    assert result.las == result.uas == pytest.approx(100 * 7 / 8)
    assert result.las_no_punct == result.uas_no_punct == pytest.approx(100 * 5 / 6)
    assert result.affected_percent == pytest.approx(100 / 8)
    assert result.lost_sentences == [2]
    assert round_trip(corpus_of(FLAT), "coord", 2).lost_sentences == []
