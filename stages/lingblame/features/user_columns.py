"""The user's own columns: from tables, and from what gold says of each sentence."""

import re
from typing import Any

import numpy as np
import pandas as pd

from lingblame.core.corpus import Corpus
from lingblame.core.family import Cause, Column, ColumnUse, Context, TokenFamily, WordColumn
from lingblame.formats.frames import Frame
from lingblame.formats.user_tables import read_user_table
from lingblame.support.arrays import Ints, strings
from lingblame.support.errors import LingblameError

MAX_LEVELS = 30
"""Text with more distinct values can be used in a hypothesis, but is no cause and makes no slices."""

_BINS = 4
_NUMBER = re.compile(r"[-+]?(0|[1-9]\d{0,14})(\.\d*)?([eE][-+]?\d{1,2})?|[-+]?\.\d+", re.ASCII)
_MISSING = frozenset({"na", "n/a", "nan", "null", "none"})


def word_column(name: str, cells: "pd.Series[Any]") -> WordColumn:
    """From one cell for each word. Numbers are binned at their quartiles, the lowest being the reference."""
    values = _typed(cells)
    known = values[pd.notna(values)]
    distinct = len(set(known.tolist()))
    if values.dtype.kind in "if" and distinct > 1:
        starts = known if distinct <= _BINS else np.quantile(known, np.arange(_BINS) / _BINS, method="lower")
        bins = np.unique(starts).tolist()
        # Where most words share the lowest value, the others still get a bin.
        bins += [known[known > bins[0]].min().item()] if len(bins) == 1 else []
        return WordColumn(values, ColumnUse(name, cause=Cause(name, name, bins=tuple(bins))))
    is_category = 1 < distinct + (len(known) < len(values)) <= MAX_LEVELS
    return WordColumn(values, ColumnUse(name, is_category, Cause(name, name) if is_category else None))


def _typed(cells: "pd.Series[Any]") -> Column:
    """Truth values, whole numbers, reals or text. An empty cell is unknown, and so is NA among numbers."""
    codes, distinct = pd.factorize(cells.astype(object).map(str, na_action="ignore").to_numpy(object))
    text = [cell.strip() or None for cell in distinct.tolist()] + [None] * bool((codes < 0).any())
    known = [None if cell is None or cell.lower() in _MISSING else cell.lower() for cell in text]
    present = [cell for cell in known if cell is not None]
    if present and set(present) <= {"true", "false"}:
        return (strings(known) if None in known else np.array([cell == "true" for cell in known]))[codes]
    if present and all(map(_NUMBER.fullmatch, present)):
        numbers = np.array([float(cell or "nan") for cell in known])
        is_whole = bool(np.all((numbers == numbers.round()) & (np.abs(numbers) < 2**53)))
        return (numbers.astype(np.int64) if is_whole else numbers)[codes]
    return strings(text)[codes]


def _user_columns(context: Context) -> dict[str, WordColumn]:
    if "columns" not in context.inputs:
        return {}
    frame = read_user_table(context.inputs["columns"])
    row = _row_of_each_word(frame, context.words)
    own = frame.table.drop(columns=["sentence", "position", "form"], errors="ignore").reset_index(drop=True)
    if not len(own.columns):
        raise LingblameError(f"{frame.name}: has no column of your own beside sentence, position and form")
    return {str(name): word_column(str(name), own[name].astype(object).reindex(row)) for name in own.columns}


def _row_of_each_word(frame: Frame, words: Corpus) -> Ints:
    """-1 for a word that the table leaves out."""
    frame.require("sentence")
    sentence, count = frame.whole_numbers("sentence") - 1, words.sentence_count
    frame.refuse(
        "sentence", (sentence < 0) | (sentence >= count), f"is no sentence of gold, which has 1 to {count}"
    )
    if "position" in frame.table.columns:
        position = frame.whole_numbers("position")
        is_outside = (position < 1) | (position > np.diff(words.starts)[sentence])
        frame.refuse("position", is_outside, "is no word of that sentence; positions are gold's IDs, from 1")
        key, key_of_word = words.starts[sentence] + position - 1, np.arange(len(words))
        if "form" in frame.table.columns:
            frame.refuse("form", frame.text("form") != words.form[key], "is not gold's word at that position")
        repeated = "position", "comes twice for that sentence"
    else:
        key, key_of_word = sentence, words.sentence
        repeated = "sentence", "comes twice; a table with a row for each word needs the column position"
    frame.refuse(repeated[0], pd.Index(key).duplicated(), repeated[1])
    return pd.Index(key).get_indexer(pd.Index(key_of_word))


USER_COLUMNS = TokenFamily("columns", _user_columns)


MAX_KEYS = 32
_MAX_METADATA_LEVELS = 12
_MIN_SENTENCES_EACH = 5
# These have columns of their own, or repeat the sentence.
_ELSEWHERE = re.compile(r".*sent_id|document|segment|source|system|newpar.*|text(_.*)?|.*_text|translit")


def _metadata(context: Context) -> dict[str, WordColumn]:
    words, columns, partitions = context.words, dict[str, WordColumn](), set()
    for key, values in words.metadata.items():
        name = re.sub(r"\W+", "_", key).strip("_").lower()
        codes, levels = pd.factorize(values)
        is_occasional = 20 * (codes >= 0).sum() < len(codes)
        if (
            not name
            or name in columns
            or _ELSEWHERE.fullmatch(name)
            or is_occasional
            or len(columns) == MAX_KEYS
        ):
            continue
        # Two keys that divide the sentences alike would share one cost between them.
        is_category = (
            1 < len(levels) <= min(_MAX_METADATA_LEVELS, (codes >= 0).sum() / _MIN_SENTENCES_EACH)
            and codes.tobytes() not in partitions
        )
        partitions.add(codes.tobytes())
        title = name.replace("_", " ")
        use = ColumnUse(title, is_category, Cause(name, title) if is_category else None)
        columns[name] = WordColumn(values[words.sentence], use)
    return columns


METADATA = TokenFamily("metadata", _metadata, prefix_on_clash="sentence_")
