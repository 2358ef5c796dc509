"""Seeds that follow from the study's seed and a job's identity, never from order or worker."""

import json

from lingblame.hashes import hash_bytes


def derive_seed(seed: int, *identity: str | int) -> int:
    """Return a seed below 2**31, the widest that numba, scikit-learn and PyTorch all accept."""
    return int(hash_bytes(json.dumps([seed, *identity]).encode())[:8], 16) >> 1
