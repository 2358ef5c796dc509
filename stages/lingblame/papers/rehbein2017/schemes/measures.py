"""What an encoding does to gold trees (Rehbein et al. 2017): length, entropy, and the way back.

A measure is None where there is no arc to measure.
"""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from lingblame.core.corpus import Corpus
from lingblame.formats.trees import require_heads
from lingblame.formats.ud import PUNCTUATION
from lingblame.support.arrays import Bools, Floats, Ints, Strings, map_distinct
from lingblame.support.errors import LingblameError

SAMPLES = 1000
SAMPLE_ARCS = 1000


@dataclass(frozen=True)
class DirectionEntropy:
    """Arc direction entropy in bits, each a mean over the same samples."""

    ade: float
    """Eq. 2: the entropy of the direction given the relation and both tags."""
    per_type: float
    """The sum of those types' entropies, not weighted by their frequency. It grows with the sample size."""
    lexicalised: float
    """Eq. 2 with lower-cased forms in the place of tags."""


def summary(corpus: Corpus, seed: int, punctuation: str = PUNCTUATION) -> dict[str, float | None]:
    """The measures that need no second corpus, under the names that tables and commands give them."""
    entropy = direction_entropy(corpus, seed)
    return {
        "dependency_length": dependency_length(corpus, punctuation),
        "ade": entropy.ade if entropy else None,
        "ade_per_type": entropy.per_type if entropy else None,
        "ade_lexicalised": entropy.lexicalised if entropy else None,
        "head_entropy": head_vocabulary_entropy(corpus, punctuation),
    }


def dependency_length(corpus: Corpus, punctuation: str = PUNCTUATION) -> float | None:
    """The mean distance between a word and its head, without root and punctuation arcs (Table 5)."""
    lengths = _lengths(corpus)[_word_arcs(corpus, punctuation)]
    return float(lengths.mean()) if len(lengths) else None


def dlm_ratio(original: Corpus, modified: Corpus) -> float | None:
    """Rehbein et al. (2017), Eq. 1, with punctuation arcs. Above 1, `modified` has the shorter arcs."""
    if not np.array_equal(original.starts, modified.starts):
        raise LingblameError(f"{original.name} and {modified.name} do not hold the same sentences")
    weight = 1.0 / np.diff(original.starts)[original.sentence] ** 2
    before, after = (float(np.sum(_lengths(corpus) * weight)) for corpus in (original, modified))
    return before / after if after else None


def direction_entropy(
    corpus: Corpus, seed: int, *, samples: int = SAMPLES, sample_arcs: int = SAMPLE_ARCS
) -> DirectionEntropy | None:
    """Rehbein et al. (2017), Eq. 2 and footnote 16, over all arcs but those of roots.

    Give every encoding of a corpus the same seed: it then draws the same words, and differences are paired.
    """
    if samples < 1 or sample_arcs < 1:
        raise LingblameError("arc direction entropy needs at least one sample of at least one arc")
    require_heads(corpus)
    is_arc = corpus.head > 0
    if not is_arc.any():
        return None
    drawn = _draw_arcs(is_arc, seed, (samples, sample_arcs))
    head_first = (corpus.head < corpus.position)[drawn]
    arcs, bits = _type_entropies(_arc_types(corpus, corpus.upos)[drawn], head_first)
    forms = map_distinct(str.lower, corpus.form)
    lexical_arcs, lexical_bits = _type_entropies(_arc_types(corpus, forms)[drawn], head_first)
    return DirectionEntropy(
        ade=float(np.sum(arcs * bits)) / drawn.size,
        per_type=float(np.sum(bits)) / samples,
        lexicalised=float(np.sum(lexical_arcs * lexical_bits)) / drawn.size,
    )


def head_vocabulary_entropy(corpus: Corpus, punctuation: str = PUNCTUATION) -> float | None:
    """The entropy in bits of the head's lower-cased form, over all arcs but root and punctuation arcs."""
    heads = corpus.parent[_word_arcs(corpus, punctuation)]
    if not len(heads):
        return None
    counts = np.bincount(_codes(map_distinct(str.lower, corpus.form[heads])))
    return float(np.sum(_bits(counts / len(heads))))


def _lengths(corpus: Corpus) -> Ints:
    require_heads(corpus)
    return np.where(corpus.head > 0, np.abs(corpus.head - corpus.position), 0)


def _word_arcs(corpus: Corpus, punctuation: str) -> Bools:
    require_heads(corpus)
    is_word: Bools = corpus.base_relation != punctuation.partition(":")[0]
    return is_word & (corpus.head > 0)


def _draw_arcs(is_arc: Bools, seed: int, shape: tuple[int, int]) -> Ints:
    """Draw arcs uniformly. The words drawn depend on the encoding only where one turns out to be a root."""
    random = np.random.default_rng(seed)
    words = random.integers(len(is_arc), size=shape)
    arcs = np.flatnonzero(is_arc)
    return np.where(is_arc[words], words, arcs[random.integers(len(arcs), size=shape)])


def _codes(values: Strings | Ints) -> Ints:
    return pd.factorize(values)[0].astype(np.int64)


def _arc_types(corpus: Corpus, column: Strings) -> Ints:
    """Number the triples of relation, head's value and dependent's value."""
    value, relation = _codes(column), _codes(corpus.base_relation)
    pair = _codes(value[corpus.parent] * len(corpus) + value)
    return _codes(pair * len(corpus) + relation)


def _type_entropies(types: Ints, head_first: Bools) -> tuple[Ints, Floats]:
    """For each type in each sample (a row), its number of arcs and the entropy of their direction."""
    keys = np.sort(2 * types + head_first, axis=1)
    opens = np.ones(keys.shape, dtype=np.bool_)
    opens[:, 1:] = np.diff(keys >> 1, axis=1) != 0
    starts = np.flatnonzero(opens)
    arcs = np.diff(starts, append=keys.size)
    share = np.add.reduceat(keys.ravel() & 1, starts) / arcs
    return arcs, _bits(share) + _bits(1 - share)


def _bits(probability: Floats) -> Floats:
    """-p log2 p, and 0 at 0."""
    return probability * np.log2(1 / np.where(probability > 0, probability, 1))


@dataclass(frozen=True)
class RoundTrip:
    """The paper's Table 1. Scores run from 0 to 100, and are None without a word to score. Subtypes count."""

    las: float | None
    uas: float | None
    las_no_punct: float | None
    uas_no_punct: float | None
    affected_percent: float | None
    """The share of all words whose head or relation the conversion changes."""
    lost_sentences: list[int]
    """The sentences that do not come back, counted from 1."""


def judge_trip(
    corpus: Corpus, converted: Corpus, restored: Corpus, punctuation: str = PUNCTUATION
) -> RoundTrip:
    attached = restored.head == corpus.head
    correct = attached & (restored.relation == corpus.relation)
    is_word = corpus.base_relation != punctuation.partition(":")[0]
    return RoundTrip(
        las=_percent(correct),
        uas=_percent(attached),
        las_no_punct=_percent(correct[is_word]),
        uas_no_punct=_percent(attached[is_word]),
        affected_percent=_percent((converted.head != corpus.head) | (converted.relation != corpus.relation)),
        lost_sentences=(np.unique(corpus.sentence[~correct]) + 1).tolist(),
    )


def _percent(marked: Bools) -> float | None:
    return 100 * float(marked.mean()) if len(marked) else None
