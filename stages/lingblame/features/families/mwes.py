"""The gold multiword expression that a word is in: its gaps, and whether training has it.

These are the phenomena by which PARSEME 1.1 divides its results (Ramisch et al. 2018).
"""

import numpy as np

from lingblame.core.corpus import Corpus
from lingblame.core.family import Cause, ColumnUse, Context, TokenFamily, WordColumn
from lingblame.formats.cupt import Mwe, mwes_by_sentence
from lingblame.support.arrays import strings

_GAP = Cause(
    "mwe_gap",
    "gaps in MWEs",
    bins=(0, 1, 2),
    reference="no gap in their MWE",
    exposed="a gap in their MWE",
)
_TRAINING = Cause(
    "mwe_in_train",
    "unseen MWEs",
    levels=("seen", "unseen"),
    reference="an MWE seen in training",
    exposed="an MWE unseen in training",
)


def _extract(context: Context) -> dict[str, WordColumn]:
    words, train = context.words, context.train
    known = set() if train is None else {_lemmas(train, mwe) for mwe in _mwes(train)}
    gap, seen = np.full(len(words), np.nan), strings([None] * len(words))
    for mwe in reversed(_mwes(words)):
        gap[[*mwe.words]] = max(mwe.words) - min(mwe.words) + 1 - len(mwe.words)
        seen[[*mwe.words]] = "seen" if _lemmas(words, mwe) in known else "unseen"
    columns = {
        "in_mwe": WordColumn(~np.isnan(gap), ColumnUse("place in a gold MWE", role="control")),
        "mwe_gap": WordColumn(gap, ColumnUse("MWE gap", cause=_GAP)),
    }
    if train is not None:
        columns["mwe_in_train"] = WordColumn(seen, ColumnUse("MWE in training", cause=_TRAINING))
    return columns


def _mwes(corpus: Corpus) -> list[Mwe]:
    return [mwe for sentence in mwes_by_sentence(corpus) for mwe in sentence]


def _lemmas(corpus: Corpus, mwe: Mwe) -> tuple[str, ...]:
    names = (corpus.form[word] if corpus.lemma[word] == "_" else corpus.lemma[word] for word in mwe.words)
    return tuple(sorted(name.lower() for name in names))


FAMILY = TokenFamily("MWEs", _extract)
