"""Seeds that follow from the study's seed and a job's identity, never from order or worker."""

import hashlib
import json


def derive_seed(seed: int, *identity: str | int) -> int:
    """Return a seed below 2**31, the widest that numba, scikit-learn and PyTorch all accept."""
    digest = hashlib.sha256(json.dumps([seed, *identity]).encode()).digest()
    return int.from_bytes(digest[:4], "big") >> 1
