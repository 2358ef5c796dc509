"""Give each gold word its row of a user's table, which has a row for each sentence or for each word."""

from contextlib import suppress
from dataclasses import dataclass, replace

import numpy as np
import pandas as pd

from lingblame.core.corpus import Corpus
from lingblame.formats.frames import Frame
from lingblame.formats.pairing import Rows, pair_by_id
from lingblame.formats.roles import with_names
from lingblame.formats.running_text import letters
from lingblame.formats.tables import cells, plain_name, row_numbers
from lingblame.formats.text import composed
from lingblame.support.arrays import Ints, Strings, map_distinct
from lingblame.support.errors import LingblameError

_NUMBER = "sentence_number"
"""The column that counts gold's sentences from 1, where `sentence` could be read in two ways."""
_SEGMENT_NAMES = ("segment", "seg_id", "segment_id")


@dataclass(frozen=True)
class Joined:
    table: pd.DataFrame
    """The user's own columns, with a row for each gold word. It is empty for a word that they leave out."""
    notes: tuple[str, ...]


@dataclass(frozen=True)
class _Link:
    """Row `r` speaks of the gold sentences `s` for which `of_sentence[s] == of_row[r]`."""

    column: str
    of_row: Ints
    of_sentence: Ints
    notes: tuple[str, ...] = ()

    def agrees_with(self, other: "_Link") -> bool:
        return np.array_equal(self.of_sentence, other.of_sentence)


def join_to_words(frame: Frame, words: Corpus) -> Joined:
    frame = with_names(frame, "sentence", "position", "form")
    links, present = _links(frame, words), frame.table.columns
    link, keys = links[0], ["sentence", "position", "form", *(each.column for each in links)]
    ours: list[Ints | Strings] = [link.of_sentence[words.sentence]]
    theirs: list[Ints | Strings] = [link.of_row]
    if words.written_by is not None and "system" in (frame := with_names(frame, "system")).table.columns:
        keys.append("system")
        ours.append(words.written_by[words.sentence])
        theirs.append(cells(frame, "system"))
        frame.refuse("system", ~np.isin(theirs[-1], words.written_by), "is no system of gold")
    if "position" in present:
        ours.append(words.position)
        theirs.append(frame.whole_numbers("position"))
    rows = pd.MultiIndex.from_arrays(theirs)
    if "position" in present:
        frame.refuse("position", rows.duplicated(), "comes twice for that sentence")
    else:
        cause = "comes twice; a table with a row for each word needs the column position"
        frame.refuse(link.column, rows.duplicated(), cause)
    row = rows.get_indexer(pd.MultiIndex.from_arrays(ours))
    if "position" in present:
        _require_words(frame, words, row)
    own = frame.table.drop(columns=keys, errors="ignore").reset_index(drop=True)
    # Whole numbers would turn into reals beside an empty cell. A Categorical keeps its order.
    plain = dict.fromkeys(own.select_dtypes(exclude="category").columns, object)
    return Joined(own.astype(plain).reindex(row), link.notes)


def _require_words(frame: Frame, words: Corpus, row: Ints) -> None:
    """Each row must meet one word, and the one that it names."""
    met = np.bincount(row[row >= 0], minlength=len(frame.table))
    frame.refuse("position", met == 0, "is no word of that sentence; positions are gold's IDs, from 1")
    frame.refuse("position", met > 1, "is another word for each system; add the column system")
    if "form" in frame.table.columns:
        forms = words.form[np.flatnonzero(row >= 0)[np.argsort(row[row >= 0])]]
        differs = map_distinct(letters, frame.text("form")) != map_distinct(letters, forms)
        frame.refuse("form", differs, "is not gold's word at that position")


def _links(frame: Frame, words: Corpus) -> list[_Link]:
    """By each column of ids that fits gold's. Without any, by `sentence`."""
    has_sentence, links, faults = "sentence" in frame.table.columns, list[_Link](), []
    for column, ids in Rows.of_table(frame).ids.items():
        # Beside `sentence`, a column `id` of numbers may well count the words.
        is_plain = not plain_name(column).endswith(("_id", "segment")) and all(map(str.isdecimal, ids))
        own = _gold_ids(words, *(["segment"] if plain_name(column) in _SEGMENT_NAMES else []))
        if own is not None and not (has_sentence and is_plain):
            try:
                links.append(_by_id(frame, column, np.array(ids, dtype=object), words, own))
            except LingblameError as fault:
                faults.append(fault)
    if other := next((each for each in links if not each.agrees_with(links[0])), None):
        raise LingblameError(
            f"{frame.name}: the columns {links[0].column} and {other.column} name different sentences of "
            f"{words.name}; remove one"
        )
    if links:
        return links
    if has_sentence:
        return [_by_sentence(frame, words)]
    if numbers := [column for column in frame.table.columns if plain_name(column) == _NUMBER]:
        return [_by_number(frame, numbers[0], words)]
    found = ", ".join(map(str, frame.table.columns[:20]))
    wanted = "sentence" if _gold_ids(words) is None else "sentence or sent_id"
    raise faults[0] if faults else LingblameError(f"{frame.name}: has no column {wanted}; it has {found}")


def _gold_ids(words: Corpus, *preferred: str) -> Strings | None:
    keys = (*preferred, "sent_id", "segment")
    return next((words.metadata[key] for key in keys if key in words.metadata), None)


def _by_sentence(frame: Frame, words: Corpus) -> _Link:
    """`sentence` counts gold's sentences, unless gold is itself a table that names them."""
    ids, given = _gold_ids(words, "sentence"), cells(frame, "sentence")
    if ids is None:
        return _by_number(frame, "sentence", words)
    is_table = "sentence" in words.metadata or words.written_by is not None
    by_number = None
    with suppress(LingblameError):
        by_number = _by_number(frame, "sentence", words)
    try:
        by_id = _by_id(frame, "sentence", given, words, ids)
    except LingblameError:
        is_counted = by_number and ((by_number.of_sentence >= 0).all() or set(given).isdisjoint(ids))
        if is_table and not is_counted:
            raise
        return _by_number(frame, "sentence", words)
    if by_number is None or by_id.agrees_with(by_number):
        return by_id
    if is_table:
        note = f"sentence is read as the ids of {words.name}; to count its sentences, call it {_NUMBER}"
        return replace(by_id, notes=(note,))
    if {"position", "form"} <= {*frame.table.columns}:
        return by_number
    raise LingblameError(
        f"{frame.name}: the column sentence could hold the ids of {words.name}, or count its sentences "
        f"from 1, and the two differ. Call it sent_id or {_NUMBER}"
    )


def _by_number(frame: Frame, column: str, words: Corpus) -> _Link:
    number, count = frame.whole_numbers(column), words.sentence_count
    frame.refuse(column, (number < 1) | (number > count), f"is no sentence of gold, which has 1 to {count}")
    of_row, distinct = pd.factorize(number)
    return _Link(column, of_row, pd.Index(distinct).get_indexer(pd.RangeIndex(1, count + 1)))


def _by_id(frame: Frame, column: str, given: Strings, words: Corpus, ids: Strings) -> _Link:
    """An id stands in several rows of a table of words, and in gold for each system that wrote it."""
    of_row, theirs = pd.factorize(map_distinct(lambda cell: composed(cell).strip(), given))
    of_sentence, ours = pd.factorize(np.where(ids == "", None, ids))  # type: ignore[call-overload]
    lines, unit = row_numbers(frame)
    other = Rows(frame.name, lines[~pd.Index(of_row).duplicated()].tolist(), ids={column: theirs.tolist()})
    gold = Rows(words.name, range(1, len(ours) + 1), ids={column: ours.tolist()}, unit="sentence")
    pairing = pair_by_id(gold, replace(other, unit=unit), partial=True)
    if pairing is None:
        raise LingblameError(f"{frame.name}: the column {column} does not hold the ids of {words.name}")
    link = _Link(column, of_row, np.append(pairing.row, -1)[of_sentence])
    if words.written_by is None:
        is_shared = np.bincount(link.of_sentence[link.of_sentence >= 0], minlength=len(theirs)) > 1
        frame.refuse(column, is_shared[of_row], f"is the id of several sentences of gold; use {_NUMBER}")
    return link
