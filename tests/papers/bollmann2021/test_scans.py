import numba
import numpy as np

from lingblame.papers.bollmann2021.learn import scans


@numba.njit
def scan(table, bit, start, end):
    return (
        scans.differing_bits(table, 1, start, end),
        scans.sum_having(table, 1, bit, start, end),
        scans.mask_having(table, 1, bit, start, end),
        scans.lowest_bit(bit),
    )


def test_each_scan_sees_its_range_and_nothing_beside_it():
    random = np.random.default_rng(0)
    for size in range(1, 65):
        table = random.integers(2**64, size=(2, 3 + size + scans.PADDING), dtype=np.uint64)
        tallies, words = table[:, 3 : 3 + size]
        bit = np.uint64(1 << size - 1)
        words &= random.integers(2**64, dtype=np.uint64) | bit
        having = words & bit > 0
        differing, total, mask, place = scan(table, bit, 3, 3 + size)
        assert differing == np.bitwise_or.reduce(words) ^ np.bitwise_and.reduce(words)
        assert total == tallies[having].sum()
        assert [mask >> column & 1 for column in range(size)] == having.tolist()
        assert place == size - 1
