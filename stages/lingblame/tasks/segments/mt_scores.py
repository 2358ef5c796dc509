"""chrF and chrF++ (Popović 2015, 2017), BLEU (Papineni et al. 2002) and TER (Snover et al. 2006).

sacrebleu (Post 2018) counts their parts. The scores are written out here for arrays of sums, which sacrebleu
would take one resample at a time.
"""

from collections.abc import Iterator, Sequence
from functools import partial
from typing import Any

import numpy as np
import regex

from lingblame.core.metric import Counts, Metric, ratio_metric
from lingblame.formats.running_text import is_unspaced, sample_of
from lingblame.support.arrays import Floats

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
_WORD_PARTS = [f"word_{part}_{order}" for order in (1, 2) for part in ("output", "reference", "matches")]
CHRF_PLUS_PLUS = Metric("chrf++", "chrF++", (*CHRF.parts, *_WORD_PARTS), _chrf)
TER = ratio_metric("ter", "TER", {"edits": 100}, {"gold": 1}, higher_is_better=False)
BLEU = Metric(
    "bleu",
    "BLEU",
    ("output", "gold", *(f"{part}_{order}" for part in ("matches", "total") for order in _BLEU_ORDERS)),
    _bleu,
)


def usual_tokenizer(reference: Sequence[str]) -> str:
    """What sacrebleu takes for BLEU in the reference's language, but characters for Thai and the like."""
    sample = sample_of(reference)
    if 3 * len(regex.findall(r"\p{Hangul}", sample)) > len(regex.findall(r"\p{L}", sample)):
        return "ko-mecab"
    if not is_unspaced(reference):
        return "13a"
    if regex.search(r"\p{Hiragana}", sample):
        return "ja-mecab"
    return "zh" if regex.search(r"\p{Han}", sample) else "char"


def tokenizer_fault(tokenizer: str) -> str | None:
    from sacrebleu import metrics

    try:
        metrics.BLEU(tokenize=tokenizer)
    except RuntimeError:
        return f"BLEU's tokenizer {tokenizer} needs an extra: pip install 'sacrebleu[{tokenizer[:2]}]'"
    return None


class Scorer:
    """Counts the parts of some metrics. The first batch of references is prepared once for all outputs."""

    def __init__(
        self, references: Sequence[Sequence[str]], metrics: Sequence[Metric], tokenizer: str
    ) -> None:
        self.references, self.metrics, self.tokenizer = references, metrics, tokenizer
        sizes = np.cumsum([sum(map(len, texts)) for texts in zip(*references, strict=True)])
        self._starts = np.flatnonzero(np.diff(sizes // _BATCH_CHARACTERS, prepend=-1)).tolist()
        self._first = self._prepare(slice(0, self._starts[1] if self._starts[1:] else None))

    @property
    def signature(self) -> str:
        return "; ".join(f"{each.title} {self._first[each.name].get_signature()}" for each in self.metrics)

    def counts(self, texts: Sequence[str]) -> dict[str, Counts]:
        rows: dict[str, list[list[float]]] = {each.name: [] for each in self.metrics}
        for batch, metrics in self._batches():
            for name, metric in metrics.items():
                # sacrebleu's own significance tests call this. No public function gives chrF's counts.
                rows[name] += metric._extract_corpus_statistics(texts[batch], None)
        return {name: np.array(each) for name, each in rows.items()}

    def _batches(self) -> Iterator[tuple[slice, dict[str, Any]]]:
        for batch in map(slice, self._starts, [*self._starts[1:], None]):
            yield batch, self._prepare(batch) if batch.start else self._first

    def _prepare(self, batch: slice) -> dict[str, Any]:
        from sacrebleu import metrics

        # An empty line is a missing reference, unless the segment has no other.
        by_segment = [
            [text if text.strip() else None for text in texts] if "".join(texts).strip() else texts
            for texts in zip(*(texts[batch] for texts in self.references), strict=True)
        ]
        is_asian = is_unspaced(self.references[0])
        makers = {
            CHRF.name: metrics.CHRF,
            CHRF_PLUS_PLUS.name: partial(metrics.CHRF, word_order=2),
            BLEU.name: partial(metrics.BLEU, tokenize=self.tokenizer, force=True),
            TER.name: partial(metrics.TER, normalized=is_asian, asian_support=is_asian),
        }
        references = list(zip(*by_segment, strict=True))
        return {each.name: makers[each.name](references=references) for each in self.metrics}
