"""Tell UD's tags from those of other schemes, which files such as PARSEME's put in the same columns."""

import re

import numpy as np

from lingblame.core.corpus import Corpus
from lingblame.support.arrays import is_among

# CONJ is UD 1's name for CCONJ.
UPOS = frozenset(
    {
        *("ADJ", "ADP", "ADV", "AUX", "CCONJ", "CONJ", "DET", "INTJ", "NOUN", "NUM", "PART", "PRON"),
        *("PROPN", "PUNCT", "SCONJ", "SYM", "VERB", "X"),
    }
)
_PAIR = r"[A-Z][A-Za-z0-9]*(\[[a-z0-9]+\])?=[A-Z0-9][^|]*"
_FEATS = re.compile(rf"_|{_PAIR}(\|{_PAIR})*")
# Leaves room for stray tags, but not for a file of which a part follows another scheme.
_UD_SHARE = 0.99


def has_ud_tags(corpus: Corpus) -> bool:
    """Whether at least 99% of the words have a POS tag of UD, and FEATS that are empty or in UD's form."""
    well_formed = frozenset(filter(_FEATS.fullmatch, set(corpus.feats.tolist())))
    return bool(np.mean(is_among(corpus.upos, UPOS) & is_among(corpus.feats, well_formed)) >= _UD_SHARE)
