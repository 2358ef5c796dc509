"""A word's place in its gold sentence: its arc, its head, and the sentence's length."""

import numpy as np
import pandas as pd

from lingblame.core.corpus import Corpus, split_feats
from lingblame.core.family import Cause, ColumnUse, Context, TokenFamily, WordColumn
from lingblame.formats.trees import depth_and_projectivity
from lingblame.support.arrays import Strings, map_distinct, strings

_DIRECTIONS = strings(["root", "head-initial", "head-final"])
_PROJECTIVITY = ("projective", "non-projective")
_ARC_LENGTH = Cause(
    "arc_length",
    "arc length",
    bins=(0, 2, 3, 6, 11),
    reference="an arc of length 1, or to the root",
    exposed="an arc of length 2 or more",
    related=("head",),
    trees_only=True,
)
_CROSSING = Cause(
    "projectivity",
    "non-projectivity",
    _PROJECTIVITY,
    reference="a projective arc",
    exposed="a non-projective arc",
    trees_only=True,
)


def _arcs(context: Context) -> dict[str, WordColumn]:
    words = context.words
    if not words.has_trees:
        return {}
    is_root = words.head == 0
    depth, projective = depth_and_projectivity(words)
    return {
        "arc_length": WordColumn(
            np.where(is_root, 0, np.abs(words.head - words.position)),
            ColumnUse("arc length", cause=_ARC_LENGTH),
        ),
        "direction": WordColumn(
            _DIRECTIONS[np.where(is_root, 0, 1 + (words.head > words.position))], ColumnUse("arc direction")
        ),
        "depth": WordColumn(depth, ColumnUse("depth in the tree")),
        "projectivity": WordColumn(
            strings(_PROJECTIVITY)[1 - projective], ColumnUse("projectivity", cause=_CROSSING)
        ),
    }


ARCS = TokenFamily("arcs", _arcs)


ROOT = "ROOT"
_AGREEING = ("Case", "Gender", "Number", "Person")
_AGREEMENT = strings([None, "agrees", "differs"])
_AGREEMENT_PHRASES = {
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


def _heads(context: Context) -> dict[str, WordColumn]:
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
        use = ColumnUse("agreement with the head", sliced=True, role="morphology", phrases=_AGREEMENT_PHRASES)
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


HEADS = TokenFamily("heads", _heads)


_LENGTHS = (16, 26, 41)


def _sentence_length(context: Context) -> dict[str, WordColumn]:
    """The reference holds a fifth of the words at least: a smaller one would make the cost a guess."""
    length = np.diff(context.words.starts)[context.words.sentence]
    fifth = int(np.quantile(length, 0.2, method="lower")) if len(length) else 0
    cuts = [each for each in _LENGTHS if each > fifth] or [fifth + 1]
    title = f"{context.sentence} length"
    cause = Cause(
        "sentence_length",
        title,
        bins=(1, *cuts),
        reference=f"{title} up to {cuts[0] - 1}",
        exposed=f"{title} {cuts[0]} or more",
    )
    return {"sentence_length": WordColumn(length, ColumnUse(title, cause=cause))}


SENTENCE_LENGTH = TokenFamily("sentence_length", _sentence_length)
