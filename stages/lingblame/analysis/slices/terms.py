"""What slices are made of: features of the word type, and the gold label, head and metadata of the token."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Literal

import numpy as np
import pandas as pd

from lingblame.analysis.evaluated import EvaluatedCorpus, Output
from lingblame.analysis.scores.groupings import MAX_LABELS, MAX_VALUES, closed_labels, label_dimension
from lingblame.core.family import Column, ColumnUse
from lingblame.features import word_types
from lingblame.features.registry import CONTROL, family_of
from lingblame.features.table import FeatureTable, category_of
from lingblame.features.word_types import POS
from lingblame.support.arrays import Bools, Ints, Strings, distinct_patterns, pack_bits
from lingblame.support.conditions import equals, has_feature
from lingblame.support.wording import listed

MIN_TOKENS = 20
_Value = str | float | bool | None
_LABEL_NAMES = {"relation": "REL", "label": "LABEL"}
_NOUNS = {
    f"{POS}={tag}": noun
    for tag, noun in {
        "ADJ": "adjectives",
        "ADP": "adpositions",
        "ADV": "adverbs",
        "AUX": "auxiliaries",
        "CCONJ": "coordinating conjunctions",
        "CONJ": "conjunctions",
        "DET": "determiners",
        "INTJ": "interjections",
        "NOUN": "nouns",
        "NUM": "numerals",
        "PART": "particles",
        "PRON": "pronouns",
        "PROPN": "proper nouns",
        "PUNCT": "punctuation marks",
        "SCONJ": "subordinating conjunctions",
        "SYM": "symbols",
        "VERB": "verbs",
    }.items()
}
_ADJECTIVES = {"FREQ=RARE": "rare", "FREQ=UNCOMMON": "uncommon"}


@dataclass(frozen=True)
class Term:
    name: str
    """Such as `U:Case=Gen`, `REL=obj` or `genre=news`."""
    where: str
    wording: str
    """Completes "words with ..."."""
    kind: Literal["control", "morphology", "flag", "label", "context"]
    """A control is the word's POS, length or frequency. A flag is an annotators' note in FEATS."""
    is_of_type: bool = True
    is_tag: bool = False
    """Whether it is the word's POS or one of its FEATS."""


@dataclass(frozen=True)
class TermTable:
    """Word `w` has the terms `rows[pattern[w]]`."""

    terms: Sequence[Term]
    rows: Bools
    pattern: Ints


def terms_of(corpus: EvaluatedCorpus, outputs: Sequence[Output]) -> TermTable:
    """For outputs that share their gold words. Nothing here depends on what they predicted."""
    features, first, task = corpus.features, outputs[0], corpus.task
    label = _labels(corpus, outputs)
    is_pos_judged = label is not None and bool((label == first.words.upos).all())
    counts = dict(zip(features.names, features.counts().tolist(), strict=True))
    flags = frozenset() if "flags" in task.non_causes else word_types.annotators_flags(counts)
    common = [index for index, size in enumerate(counts.values()) if size >= MIN_TOKENS]
    terms = [_feature_term(features.names[index], flags, is_pos_judged) for index in common]
    blocks = [_type_block(features, common)]
    columns = [
        (name, name, each.use, each.values, MAX_VALUES)
        for name, each in first.shared_columns.items()
        if each.use.sliced
    ]
    if label is not None and not is_pos_judged:
        name = _LABEL_NAMES[label_dimension(first)]
        columns.insert(0, ("label", name, ColumnUse(f"gold {task.wording.label}"), label, MAX_LABELS))
    for column, name, use, values, most in columns:
        code, known = _commonest(values, most, with_missing=use.is_users)
        terms += _value_terms(column, name, use, known)
        blocks.append((np.eye(len(known) + 1, len(known), dtype=np.bool_), code))
    pattern = np.zeros(len(first.words), dtype=np.int64)
    for rows, row in blocks:
        _, example, pattern = np.unique(pattern * len(rows) + row, return_index=True, return_inverse=True)
    return TermTable(terms, np.hstack([rows[row[example]] for rows, row in blocks]), pattern)


def _labels(corpus: EvaluatedCorpus, outputs: Sequence[Output]) -> Strings | None:
    """A label that no system predicts, such as an annotator's verdict, may be the outcome itself."""
    is_predicted = "label" in outputs[0].evaluation.predicted
    return closed_labels(corpus.task, outputs[0]) if is_predicted else None


def _feature_term(feature: str, flags: frozenset[str], is_pos_judged: bool) -> Term:
    family, category = family_of(feature), category_of(feature)
    wording = (family.wording if family else {}).get(feature, feature.removeprefix("U:"))
    where, is_tag = has_feature(feature), family in (word_types.PART_OF_SPEECH, word_types.FEATS)
    if feature in flags:
        return Term(feature, where, f"the annotators’ flag {wording}", "flag")
    if category == word_types.POS and is_pos_judged:
        return Term(feature, where, wording, "label", is_tag=True)
    is_control = category in (word_types.POS, *CONTROL)
    return Term(feature, where, wording, "control" if is_control else "morphology", is_tag=is_tag)


def _type_block(features: FeatureTable, columns: list[int]) -> tuple[Bools, Ints]:
    matrix = features.matrix[:, columns]
    example, row = distinct_patterns(pack_bits(matrix))
    return matrix[example], row[features.word_type]


def _commonest(values: Column, most: int, *, with_missing: bool) -> tuple[Ints, list[_Value]]:
    """The values that enough words have, in order, and each word's. Any other word gets the next number."""
    code, distinct = pd.factorize(values, sort=True, use_na_sentinel=not with_missing)
    sizes = np.bincount(code[code >= 0], minlength=len(distinct))
    largest = np.argsort(-sizes, kind="stable")[:most]
    kept = np.sort(largest[sizes[largest] >= MIN_TOKENS])
    number = np.full(len(distinct) + 1, len(kept))
    number[kept] = np.arange(len(kept))
    return number[code], [None if pd.isna(each) else each for each in distinct[kept].tolist()]


def _value_terms(column: str, name: str, use: ColumnUse, values: list[_Value]) -> Iterator[Term]:
    cause = use.cause
    phrases = [cause.reference, cause.exposed if len(cause.levels) == 2 else ""] if cause else []
    known = dict(zip(cause.levels if cause else (), phrases, strict=False)) | dict(use.phrases)
    for value in values:
        shown = str(value).lower() if isinstance(value, bool) else str(value)
        kind: Literal["label", "context"] = "label" if column == "label" else "context"
        wording = known.get(shown) or f"the {use.title} “{shown}”"
        if value is None:
            shown, wording = "", f"no {use.title}"
        yield Term(f"{name}={shown}", equals(column, value), wording, kind, is_of_type=False)


def described(terms: Sequence[Term], items: str) -> str:
    """`FREQ=RARE & U:Case=Gen & U:POS=NOUN` are rare nouns with Case=Gen."""
    adjectives = [_ADJECTIVES[term.name] for term in terms if term.name in _ADJECTIVES]
    noun = next((_NOUNS[term.name] for term in terms if term.name in _NOUNS), items)
    properties = [term.wording for term in terms if term.name not in _ADJECTIVES and term.name not in _NOUNS]
    return " with ".join(filter(None, [" ".join([*adjectives, noun]), listed(properties)]))
