"""Whether a paired difference is above zero in any of many overlapping sets of tokens."""

import numpy as np
from scipy.sparse import csr_array
from scipy.special import ndtr

from lingblame.stats.clustered_tests import NO_VARIANCE, Outcome, variance_components
from lingblame.support.arrays import Floats, Ints

_SWAPS = 1000
_SWAPS_AT_ONCE = 200
_CALIBRATED_LEVEL = 0.03
# Below this many differing sentences, no swap reaches a z that could be the largest.
_MIN_SENTENCES = 5


def paired_sums(difference: Outcome, members: csr_array) -> tuple[Floats, Floats]:
    """For each set of patterns, the sum of the differences and its standard deviation by chance alone.

    That is the deviation under swapping the two sides on random sentences, plus what luck on single words,
    on documents and in training adds. `difference` must weight its tokens alike.
    """
    clusters, labelled = difference.clusters, difference.labelled

    def pairs_within(cluster: Ints) -> Floats:
        shape = clusters.patterns, int(cluster.max()) + 1
        return _row_squares(members @ csr_array((difference.weight, (clusters.pattern, cluster)), shape))

    by_sentence = _by_sentence(difference, members)
    luck_on_words, _ = variance_components(difference.value[labelled], clusters.word[labelled])
    variance = _row_squares(by_sentence)
    if luck_on_words:
        variance += luck_on_words * (pairs_within(clusters.word) - members @ difference.tokens)
    if clusters.document is not None and difference.document_covariance:
        pairs = pairs_within(clusters.document) - pairs_within(clusters.sentence)
        variance += difference.document_covariance * pairs
    for by_seed, token_variance in difference.run_sums:
        spread = (members @ by_seed.T).var(axis=1, ddof=1)
        variance += np.maximum(0, spread - members @ token_variance) / len(by_seed)
    return members @ difference.total, np.sqrt(np.maximum(variance, NO_VARIANCE))


def effective_tests(difference: Outcome, members: csr_array, seed: int) -> float:
    """The number for Bonferroni's correction that gives the sets' largest z its level under random swaps.

    It lies far below the number of sets, which overlap and are mostly small (Westfall and Young 1993).
    """
    sums = _by_sentence(difference, members)
    sums = sums[np.diff(sums.indptr) >= _MIN_SENTENCES]
    if not sums.shape[0]:
        return 1.0
    standardised = sums.multiply(_row_squares(sums)[:, np.newaxis] ** -0.5).astype(np.float32).tocsr()
    random, largest = np.random.default_rng(seed), []
    for _ in range(_SWAPS // _SWAPS_AT_ONCE):
        signs = random.choice(np.array([-1, 1], dtype=np.float32), (sums.shape[1], _SWAPS_AT_ONCE))
        z = standardised @ signs
        # Each swap has a mirror image.
        largest += [z.max(axis=0), -z.min(axis=0)]
    bar = float(np.quantile(np.concatenate(largest), 1 - _CALIBRATED_LEVEL))
    return max(1.0, _CALIBRATED_LEVEL / float(ndtr(-bar)))


def _by_sentence(difference: Outcome, members: csr_array) -> csr_array:
    clusters, values = difference.clusters, difference.value * difference.labelled
    differs = np.flatnonzero(values)
    shape = clusters.patterns, int(clusters.sentence.max()) + 1
    sums = members @ csr_array(
        (values[differs], (clusters.pattern[differs], clusters.sentence[differs])), shape
    )
    sums.data[np.abs(sums.data) < NO_VARIANCE] = 0
    sums.eliminate_zeros()
    return sums


def _row_squares(matrix: csr_array) -> Floats:
    squares = csr_array((matrix.data**2, matrix.indices, matrix.indptr), matrix.shape)
    return np.asarray(squares @ np.ones(matrix.shape[1]))
