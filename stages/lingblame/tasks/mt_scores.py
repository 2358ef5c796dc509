"""chrF (Popović 2015) and BLEU (Papineni et al. 2002), counted by sacrebleu (Post 2018).

The scores are written out here for arrays of sums, which sacrebleu would take one resample at a time.
"""

from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np

from lingblame.core.metric import Metric
from lingblame.support.arrays import Floats, Ints
from lingblame.support.errors import LingblameError

_BLEU_ORDERS, _CHRF_ORDERS, _BETA = range(1, 5), range(1, 7), 2
# sacrebleu holds about 400 bytes for each character of a reference that it has prepared.
_BATCH_CHARACTERS = 500_000


def _chrf(sums: Floats) -> Floats:
    output, reference, matches = sums[..., 0::3], sums[..., 1::3], sums[..., 2::3]
    counted = (output > 0) & (reference > 0)
    orders = np.maximum(counted.sum(axis=-1), 1)
    precision, recall = (
        _share(matches * counted, side).sum(axis=-1) / orders for side in (output, reference)
    )
    score = 100 * _share((1 + _BETA**2) * precision * recall, _BETA**2 * precision + recall)
    return np.where(reference[..., 0] > 0, score, np.nan)


def _bleu(sums: Floats) -> Floats:
    output, reference, matches, totals = sums[..., 0], sums[..., 1], sums[..., 2:6], sums[..., 6:]
    # mteval's smoothing: the first order without a match counts half a match, the next a quarter.
    smoothed = np.where(matches > 0, matches, 0.5 ** np.cumsum(matches == 0, axis=-1))
    brevity = np.exp(np.minimum(1 - _share(reference, output), 0))
    score = 100 * brevity * _share(smoothed, totals).prod(axis=-1) ** (1 / len(_BLEU_ORDERS))
    return np.where(reference > 0, score * (matches[..., 0] > 0), np.nan)


def _share(part: Floats, whole: Floats) -> Floats:
    return np.asarray(part / np.where(whole > 0, whole, np.inf))


_CHRF_PARTS = [f"{part}_{order}" for order in _CHRF_ORDERS for part in ("output", "reference", "matches")]
CHRF = Metric("chrf", "chrF", tuple("gold" if part == "reference_1" else part for part in _CHRF_PARTS), _chrf)
BLEU = Metric(
    "bleu",
    "BLEU",
    ("output", "gold", *(f"{part}_{order}" for part in ("matches", "total") for order in _BLEU_ORDERS)),
    _bleu,
)


class Scorer:
    """Counts the parts of both metrics. The first batch of references is prepared once for all outputs."""

    def __init__(self, references: Sequence[list[str]], tokenizer: str) -> None:
        self._references, self._tokenizer = references, tokenizer
        sizes = np.cumsum([sum(map(len, texts)) for texts in zip(*references, strict=True)])
        self._starts = np.flatnonzero(np.diff(sizes // _BATCH_CHARACTERS, prepend=-1)).tolist()
        self._first = self._prepare(slice(0, self._starts[1] if self._starts[1:] else None))

    @property
    def signature(self) -> str:
        return "; ".join(f"{each.title} {self._first[each.name].get_signature()}" for each in (CHRF, BLEU))

    def counts(self, texts: list[str]) -> dict[str, Ints]:
        rows: dict[str, list[list[int]]] = {CHRF.name: [], BLEU.name: []}
        for batch, metrics in self._batches():
            for name, metric in metrics.items():
                # sacrebleu's own significance tests call this. No public function gives chrF's counts.
                rows[name] += metric._extract_corpus_statistics(texts[batch], None)
        return {name: np.array(each, dtype=np.int64) for name, each in rows.items()}

    def _batches(self) -> Iterator[tuple[slice, dict[str, Any]]]:
        for batch in map(slice, self._starts, [*self._starts[1:], None]):
            yield batch, self._prepare(batch) if batch.start else self._first

    def _prepare(self, batch: slice) -> dict[str, Any]:
        from sacrebleu import metrics

        references = [texts[batch] for texts in self._references]
        try:
            bleu = metrics.BLEU(tokenize=self._tokenizer, force=True, references=references)
        except RuntimeError as fault:
            raise LingblameError(
                f"bleu_tokenizer {self._tokenizer}: {' '.join(str(fault).split())}"
            ) from None
        return {CHRF.name: metrics.CHRF(references=references), BLEU.name: bleu}
