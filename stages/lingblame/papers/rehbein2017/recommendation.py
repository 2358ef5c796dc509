"""Which encoding to train a parser on: chosen on dev, and confirmed or not on test."""

from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np

from lingblame.core.corpus import ORIGINAL
from lingblame.stats.comparison import Groups, compare_groups, seed_spread
from lingblame.stats.resampling import percentile_interval
from lingblame.stats.scores import ResampledScores

GAIN, NO_CLEAR_GAIN = "gain", "no clear gain"


@dataclass(frozen=True)
class Recommendation:
    recommended: str
    verdict: str
    candidate: str
    encodings: int
    seeds: int
    dev_gain: float
    test_gain: float
    low: float
    high: float
    sentence_low: float
    sentence_high: float
    seed_sd: float
    baseline_seed_sd: float


def candidate_of(dev: Mapping[str, float], encodings: Groups) -> str:
    """The best encoding on dev other than `orig`; of two equals, the one that joins fewer conversions."""
    on_dev = _means(dev, encodings)
    others = [encoding for encoding in encodings if encoding != ORIGINAL]
    return max(others, key=lambda encoding: (on_dev[encoding], -encoding.count("-")))


def recommend(dev: Mapping[str, float], test: ResampledScores, encodings: Groups) -> Recommendation:
    """Judge one parser on one treebank, by scores that compare across its encodings.

    `encodings` holds `orig` and at least one other. Only the best other one on dev is tried on test.
    """
    on_dev, candidate = _means(dev, encodings), candidate_of(dev, encodings)
    pair = {encoding: encodings[encoding] for encoding in (candidate, ORIGINAL)}
    gain, spread = compare_groups(test, pair, len(encodings) - 1).iloc[0], seed_spread(test, pair)
    sentence_low, sentence_high = percentile_interval(-np.diff(test.averaged(pair).resampled, axis=1))
    dev_gain = on_dev[candidate] - on_dev[ORIGINAL]
    confirmed = dev_gain > 0 and gain["low"] > 0
    return Recommendation(
        recommended=candidate if confirmed else ORIGINAL,
        verdict=GAIN if confirmed else NO_CLEAR_GAIN,
        candidate=candidate,
        encodings=len(encodings),
        seeds=int(spread["seeds"].min()),
        dev_gain=dev_gain,
        test_gain=gain["difference"],
        low=gain["low"],
        high=gain["high"],
        sentence_low=sentence_low[0],
        sentence_high=sentence_high[0],
        seed_sd=spread["seed_sd"].iloc[0],
        baseline_seed_sd=spread["seed_sd"].iloc[1],
    )


def _means(dev: Mapping[str, float], encodings: Groups) -> dict[str, float]:
    return {encoding: float(np.mean([dev[run] for run in runs])) for encoding, runs in encodings.items()}
