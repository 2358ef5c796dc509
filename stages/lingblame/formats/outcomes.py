"""Read a table in which the user has judged each word of one or more systems."""

from collections.abc import Iterable
from dataclasses import dataclass, replace

import numpy as np
import pandas as pd

from lingblame.core.corpus import Corpus, concatenate
from lingblame.formats.conllu import with_clean_labels
from lingblame.formats.frames import Frame, corpus_of
from lingblame.formats.tables import MISSING
from lingblame.formats.trees import require_trees
from lingblame.support.arrays import Bools, Ints, Strings, strings
from lingblame.support.errors import LingblameError

ONLY_SYSTEM = "system"
"""The name of the system in a table without that column."""
WORD_COLUMNS = (
    *("system", "sentence", "position", "form", "lemma", "upos", "feats", "head", "is_error"),
    *("sent_id", "document", "segment", "source"),
)
"""What `read_outcomes` takes from the table."""

_MAX_SYSTEMS = 500
_OUTCOMES = {
    **dict.fromkeys(("true", "t", "yes", "1", "1.0"), 1),
    **dict.fromkeys(("false", "f", "no", "0", "0.0"), 0),
    **dict.fromkeys(MISSING, -1),
}


@dataclass(frozen=True, eq=False)
class Outcomes:
    """`labelled` and `wrong` have an entry for each row of the table."""

    words: Corpus
    """Once if the systems share them. Otherwise each system's, and the sentences' metadata name it."""
    row: dict[str, Ints]
    """For each system, the row of each of `words`, or -1 for another system's word."""
    labelled: Bools
    wrong: Bools


def read_outcomes(frame: Frame) -> Outcomes:
    frame.require("sentence", "form", "is_error")
    outcome = _outcomes(frame)
    rows = rows_by_system(frame)
    for system, own in rows.items():
        if (outcome[own] < 0).all():
            whose = f" for the system {system}" if len(rows) > 1 else ""
            raise LingblameError(f"{frame.name}: is_error is empty in every row{whose}")
    if len(rows) == 1:
        return Outcomes(_words(frame), rows, outcome >= 0, outcome > 0)
    parts = {system: frame.take(own) for system, own in rows.items()}
    first, *others = parts.values()
    if all(_has_same_words(first, other) for other in others):
        return Outcomes(_words(first), rows, outcome >= 0, outcome > 0)
    own_words = [_own_words(part) for part in parts.values()]
    written_by = strings(list(parts)).repeat([each.sentence_count for each in own_words])
    words = replace(concatenate(own_words), written_by=written_by)
    order, writer = np.concatenate(list(rows.values())), written_by[words.sentence]
    row = {system: np.where(writer == system, order, -1) for system in rows}
    return Outcomes(replace(words, name=frame.name), row, outcome >= 0, outcome > 0)


def require_named_systems(frame: Frame, others: Iterable[str]) -> None:
    """Refuse one of the `others` that gives the same words once for each of its values."""
    frame.require("sentence", "form")
    sentence, form = (pd.factorize(cells_as_text(frame, name))[0] for name in ("sentence", "form"))
    word = sentence * (len(form) + 1) + form
    for column in others:
        value = pd.factorize(cells_as_text(frame, column), use_na_sentinel=False)[0]
        sizes = np.bincount(value)
        if len(sizes) > 1 and (sizes == sizes[0]).all() and sizes[0] > 1:
            words = word[np.lexsort([word, value])].reshape(len(sizes), -1)
            if (words == words[0]).all():
                raise LingblameError(
                    f"{frame.name}: has the same words for each value of the column {column}, as if that "
                    "named systems. Put each system's whole name into a column system, and remove this one"
                )


def cells_as_text(frame: Frame, column: str) -> Strings:
    """Numbers too, and None for an empty cell."""
    codes, distinct = pd.factorize(frame.table[column].astype(object).map(str, na_action="ignore"))
    return strings([*(cell.strip() or None for cell in distinct), None])[codes]


def _outcomes(frame: Frame) -> Ints:
    """1 for wrong, 0 for right, and -1 for a word that is not judged."""
    codes, distinct = pd.factorize(cells_as_text(frame, "is_error"))
    outcome = np.array([*(_OUTCOMES.get(cell.lower(), 2) for cell in distinct), -1])[codes]
    frame.refuse("is_error", outcome == 2, "is no outcome; write true or 1 for a wrong word, and false or 0")
    return np.asarray(outcome)


def rows_by_system(frame: Frame) -> dict[str, Ints]:
    if "system" not in frame.table.columns:
        return {ONLY_SYSTEM: np.arange(len(frame.table))}
    codes, names = pd.factorize(cells_as_text(frame, "system"))
    frame.refuse("system", codes < 0, "is empty")
    if len(names) > _MAX_SYSTEMS:
        raise LingblameError(f"{frame.name}: has {len(names):,} systems, past the limit of {_MAX_SYSTEMS}")
    return {name: np.flatnonzero(codes == code) for code, name in enumerate(names)}


def _has_same_words(one: Frame, other: Frame) -> bool:
    columns = one.table.columns.intersection(
        ["sentence", "position", "form", "lemma", "upos", "feats", "head"]
    )
    return one.table[columns].reset_index(drop=True).equals(other.table[columns].reset_index(drop=True))


def _words(frame: Frame) -> Corpus:
    """Sentences are numbered from 1, so the user's own names for them are kept as `sent_id`."""
    present = frame.table.columns
    has_heads = "head" in present and not {*cells_as_text(frame, "head").tolist()} <= {None, "_"}
    corpus = with_clean_labels(corpus_of(frame, ["head"] if has_heads else []))
    if has_heads:
        require_trees(corpus)
    sources = {"sent_id": "sentence", "sentence": "sentence"} | {
        key: key for key in ("sent_id", "segment", "source") if key in present
    }
    first = corpus.starts[:-1]
    metadata = {key: cells_as_text(frame, column)[first] for key, column in sources.items()}
    given = {key: values for key, values in metadata.items() if pd.notna(values).any()}
    return replace(corpus, metadata={**corpus.metadata, **given})


def _own_words(frame: Frame) -> Corpus:
    corpus = _words(frame)
    segment = corpus.metadata["sentence"]
    if "segment" not in corpus.metadata:
        cause = "names a sentence of another document too; add a column segment that pairs the systems"
        frame.take(corpus.starts[:-1]).refuse("sentence", pd.Index(segment).duplicated(), cause)
    own = {"segment": segment, **corpus.metadata}
    own["segment"] = np.where(pd.isna(own["segment"]), segment, own["segment"])
    return replace(corpus, metadata=own)
