"""The gold head of each word: its form and tags, and whether the word agrees with it."""

import numpy as np
import pandas as pd

from lingblame.core.corpus import Corpus, split_feats
from lingblame.core.family import ColumnUse, Context, TokenFamily, WordColumn
from lingblame.support.arrays import Strings, map_distinct, strings

ROOT = "ROOT"
_AGREEING = ("Case", "Gender", "Number", "Person")
_AGREEMENT = strings([None, "agrees", "differs"])
_PHRASES = {
    "agrees": "a head that they agree with",
    "differs": "a head of another case, gender, number or person",
}


def head_pos(words: Corpus) -> Strings:
    return np.where(words.parent >= 0, words.upos[words.parent], strings([ROOT]))


def feature_values(feats: Strings, name: str) -> Strings:
    """The value of one feature, such as Case, in each FEATS field; empty where it has none."""

    def value(field: str) -> str:
        pairs = (pair.partition("=") for pair in split_feats(field))
        return ",".join(value for key, _, value in pairs if key == name)

    return map_distinct(value, feats)


def _extract(context: Context) -> dict[str, WordColumn]:
    words = context.words
    if not words.has_trees:
        return {}

    def of_head(values: Strings) -> Strings:
        return np.append(np.where(values == "", strings([None]), values), strings([None]))[words.parent]

    columns = {"head_form": WordColumn(of_head(words.form), ColumnUse("head"))}
    if (words.upos != "_").any():
        columns["head_upos"] = WordColumn(head_pos(words), ColumnUse("head POS", sliced=True, role="control"))
    if (words.feats != "_").any():
        columns["head_feats"] = WordColumn(of_head(words.feats), ColumnUse("head's FEATS"))
        for name, feature in (("head_case", "Case"), ("head_verb_form", "VerbForm")):
            use = ColumnUse(f"head's {feature}", sliced=True, role="morphology")
            columns[name] = WordColumn(of_head(feature_values(words.feats, feature)), use)
        use = ColumnUse("agreement with the head", sliced=True, role="morphology", phrases=_PHRASES)
        columns["agreement"] = WordColumn(_agreement(words), use)
    return columns


def _agreement(words: Corpus) -> Strings:
    """In those of case, gender, number and person that both have; None if they share none."""
    field, fields = pd.factorize(words.feats)
    level = np.zeros(len(words), dtype=np.int64)
    for name in _AGREEING:
        values = feature_values(fields, name)
        code, has = pd.factorize(values)[0][field], (values != "")[field]
        shared = has & has[words.parent] & (words.parent >= 0)
        level = np.maximum(level, shared * (1 + (code != code[words.parent])))
    return _AGREEMENT[level]


FAMILY = TokenFamily("heads", _extract)
