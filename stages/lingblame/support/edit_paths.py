"""Levenshtein alignment of words or characters, by edlib (Šošić and Šikić 2017)."""

import re
from collections.abc import Sequence
from itertools import accumulate, pairwise

import edlib
import numpy as np

from lingblame.support.arrays import Ints

# edlib takes 256 symbols. Two stand for whatever the other side lacks.
_SHARED_SYMBOLS = 254
_RUN = re.compile(r"(\d+)(\D)")
_KINDS_AS_SPACES = bytes.maketrans(b"=XID", b"    ")


def align(reference: Ints, starts: Ints, output: Ints, output_starts: Ints) -> Ints:
    """For each output item, its reference item on a cheapest path through its sentence, or -1.

    Items are given by number, and sentence `s` is `starts[s]:starts[s + 1]`.
    """
    one, other, fits = _as_bytes(reference, starts, output, output_starts)
    cigars = []
    edges = (starts[:-1], starts[1:], output_starts[:-1], output_starts[1:], fits)
    for a, b, c, d, is_small in zip(*(each.tolist() for each in edges), strict=True):
        cigars.append(_cigar(one[a:b], other[c:d]) if is_small else _long_cigar(reference[a:b], output[c:d]))
    runs = "".join(cigars).encode()
    kinds = np.frombuffer(runs.translate(None, b"0123456789"), np.uint8)
    steps = np.repeat(kinds, np.fromiter(map(int, runs.translate(_KINDS_AS_SPACES).split()), np.int64))
    # To edlib, the reference is the query: I is an item of the reference alone, and D one of the output.
    place = np.cumsum(steps != ord("D")) - 1
    return np.asarray(np.where(steps == ord("D"), -1, place)[steps != ord("I")])


def distances(references: Sequence[str], outputs: Sequence[str]) -> Ints:
    """The edit distance of each pair of texts, in characters."""
    texts = _in_one_alphabet([*references, *outputs])
    return np.array(list(map(_distance, texts[: len(references)], texts[len(references) :])), dtype=np.int64)


def _in_one_alphabet(texts: list[str]) -> Sequence[str | bytes]:
    """A byte for each character if that suffices, since edlib would otherwise renumber each pair anew."""
    codes = np.frombuffer("".join(texts).encode("utf-32-le", "surrogatepass"), np.uint32)
    number = np.cumsum(np.bincount(codes, minlength=1) > 0)
    if number[-1] > _SHARED_SYMBOLS:
        return texts
    joined = number.astype(np.uint8)[codes].tobytes()
    return [joined[start:end] for start, end in pairwise(accumulate(map(len, texts), initial=0))]


def _distance(one: str | bytes, other: str | bytes) -> int:
    if one == other:
        return 0
    if not (one and other):
        return len(one) + len(other)
    try:
        return int(edlib.align(one, other)["editDistance"])
    except ValueError:
        cigar = _long_cigar(*(np.array(list(map(ord, str(text)))) for text in (one, other)))
        return sum(int(size) for size, kind in _RUN.findall(cigar) if kind != "=")


def _as_bytes(one: Ints, starts: Ints, other: Ints, other_starts: Ints) -> tuple[bytes, bytes, Ints]:
    """Number the items that both sides of a sentence have, and mark the sentences where a byte suffices."""
    width, sentences = max(one.max(initial=0), other.max(initial=0)) + 1, np.arange(len(starts) - 1)
    own, others = np.repeat(sentences, np.diff(starts)), np.repeat(sentences, np.diff(other_starts))
    keys, key = np.unique(np.concatenate([own * width + one, others * width + other]), return_inverse=True)
    is_shared = (np.bincount(key[: len(one)], minlength=len(keys)) > 0) & (
        np.bincount(key[len(one) :], minlength=len(keys)) > 0
    )
    # Consecutive numbers differ modulo the symbols, as long as a sentence has no more of them.
    symbol = np.cumsum(is_shared) % _SHARED_SYMBOLS
    first, second = (
        np.where(is_shared, symbol, _SHARED_SYMBOLS + side)[part].astype(np.uint8).tobytes()
        for side, part in enumerate((key[: len(one)], key[len(one) :]))
    )
    shared = np.bincount(keys[is_shared] // width, minlength=len(sentences))
    return first, second, np.asarray(shared <= _SHARED_SYMBOLS)


def _cigar(one: bytes, other: bytes) -> str:
    if one == other:
        return f"{len(one)}="
    if not (one and other):
        return f"{len(one)}I{len(other)}D"
    return str(edlib.align(one, other, task="path")["cigar"])


def _long_cigar(one: Ints, other: Ints) -> str:
    """Halve the reference, and cut the output where a cheapest path does (Hirschberg 1975), until it fits."""
    first, second, fits = _as_bytes(one, np.array([0, len(one)]), other, np.array([0, len(other)]))
    if fits[0]:
        return _cigar(first, second)
    half = len(one) // 2
    cut = int((_last_row(one[:half], other) + _last_row(one[half:][::-1], other[::-1])[::-1]).argmin())
    return _long_cigar(one[:half], other[:cut]) + _long_cigar(one[half:], other[cut:])


def _last_row(one: Ints, other: Ints) -> Ints:
    """The distance of `one` from each beginning of `other`."""
    steps = np.arange(len(other) + 1)
    row = steps
    for item in one.tolist():
        direct = row + 1
        np.minimum(direct[1:], row[:-1] + (other != item), out=direct[1:])
        row = np.minimum.accumulate(direct - steps) + steps
    return row
