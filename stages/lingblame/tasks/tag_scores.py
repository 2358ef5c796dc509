"""UPOS, FEATS and lemmas as the CoNLL 2018 scorer compares them (Zeman et al. 2018)."""

from lingblame.core.corpus import Corpus, universal_feats
from lingblame.core.metric import f1_metric
from lingblame.support.arrays import Bools, Ints, Strings, map_distinct

TAG_METRICS = (f1_metric("upos", "UPOS"), f1_metric("feats", "UFeats"), f1_metric("lemma", "lemma accuracy"))


def same_tags(gold: Corpus, system: Corpus, match: Ints) -> dict[str, Bools]:
    """For each of `TAG_METRICS`, marks the gold words whose system word, `match` or -1 for none, is right.

    Only universal features count, in any order. Where gold has no lemma, any lemma is right.
    """
    same = {
        "upos": gold.upos == system.upos[match],
        "feats": gold.derived(_universal) == _universal(system)[match],
        "lemma": (gold.lemma == "_") | (gold.lemma == system.lemma[match]),
    }
    return {name: marks & (match >= 0) for name, marks in same.items()}


def _universal(corpus: Corpus) -> Strings:
    return map_distinct(universal_feats, corpus.feats)
