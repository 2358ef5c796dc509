"""UD's tags and relations, and whether a corpus follows them."""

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


PUNCTUATION = "punct"

# No label is a function relation in one version of UD and a content relation in the other, so one set
# serves both: `auxpass` and `neg` exist only in UD 1, `clf` only in UD 2.
FUNCTION = frozenset({"aux", "auxpass", "case", "cc", "clf", "cop", "det", "mark", "neg"})
CORE = frozenset({"nsubj", "nsubjpass", "dobj", "obj", "iobj", "csubj", "csubjpass", "ccomp", "xcomp"})

# The lists of the CoNLL 2018 scorer, which knows UD 2 only.
CONLL_FUNCTION = FUNCTION - {"auxpass", "neg"}
CONLL_CONTENT = frozenset(
    {
        *("acl", "advcl", "advmod", "amod", "appos", "ccomp", "compound", "conj", "csubj", "dep"),
        *("discourse", "dislocated", "expl", "fixed", "flat", "goeswith", "iobj", "list", "nmod", "nsubj"),
        *("nummod", "obj", "obl", "orphan", "parataxis", "reparandum", "root", "vocative", "xcomp"),
    }
)
UD1_ONLY = frozenset(
    {"auxpass", "csubjpass", "dobj", "foreign", "mwe", "name", "neg", "nsubjpass", "remnant"}
)
UD2_ONLY = frozenset({"clf", "fixed", "flat", "obj", "obl", "orphan"})
UD = CONLL_CONTENT | FUNCTION | UD1_ONLY | {PUNCTUATION}


def has_ud_relations(corpus: Corpus) -> bool:
    """Whether at least 99% of the words have a relation of UD 1 or UD 2."""
    return bool(is_among(corpus.base_relation, UD).mean() >= _UD_SHARE)


def inventory(corpus: Corpus) -> frozenset[str]:
    """The relations of the version of UD that a corpus follows; none if it follows another scheme."""
    if not corpus.derived(has_ud_relations):
        return frozenset()
    old, new = (is_among(corpus.base_relation, each).sum() for each in (UD1_ONLY, UD2_ONLY))
    return UD - (UD2_ONLY if old > new else UD1_ONLY)
