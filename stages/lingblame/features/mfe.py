"""Morphological feature entropy (Çöltekin and Rama 2018), as Bollmann and Søgaard (2021) use it."""

import numpy as np
from scipy.sparse import csr_array

from lingblame.arrays import is_among
from lingblame.errors import LingblameError
from lingblame.formats.corpus import Corpus, split_feats

_LEFT_OUT = frozenset({"NUM", "PUNCT"})


def mfe(corpus: Corpus, seed: int, sample_size: int = 20, draws: int = 1000) -> float:
    """The mean of -sum (c/N) log2(c/N) over samples of words, drawn with replacement, in bits.

    c counts one `Feature=Value` in a sample, and N the sample's words that have features; a sample without
    any scores 0. Numerals and punctuation are never drawn. The value grows with `sample_size`.
    """
    if sample_size < 1 or draws < 1:
        raise LingblameError(
            f"MFE needs a sample size and draws of at least 1, not {sample_size} and {draws}"
        )
    feats = corpus.feats[~is_among(corpus.upos, _LEFT_OUT)]
    if not len(feats):
        return 0.0
    drawn = feats[np.random.default_rng(seed).integers(len(feats), size=draws * sample_size)]
    bundles, bundle = np.unique(drawn, return_inverse=True)
    has_pair = _incidence([split_feats(feats) for feats in bundles])
    sample = np.repeat(np.arange(draws), sample_size)
    bundle_counts = csr_array((np.ones(len(bundle)), (sample, bundle)), shape=(draws, len(bundles)))
    words_with_features = bundle_counts @ (has_pair.sum(axis=1) > 0)
    counts = (bundle_counts @ has_pair).tocoo()
    share = counts.data / words_with_features[counts.row]
    return float(np.sum(share * np.log2(1 / share)) / draws)


def _incidence(bundles: list[list[str]]) -> csr_array:
    """[bundles, distinct pairs]: 1 where a bundle holds a pair."""
    column: dict[str, int] = {}
    indices = [column.setdefault(pair, len(column)) for pairs in bundles for pair in pairs]
    starts = np.cumsum([0, *map(len, bundles)])
    return csr_array((np.ones(len(indices)), indices, starts), shape=(len(bundles), max(len(column), 1)))
