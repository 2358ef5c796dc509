"""Pair the rows of two inputs: by id if there are ids, else by position, and never in a wrong order."""

import re
from collections import defaultdict
from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from itertools import product
from typing import Self

import numpy as np
import pandas as pd

from lingblame.formats.frames import Frame
from lingblame.formats.roles import Role, require_column
from lingblame.formats.running_text import CHARACTER
from lingblame.formats.tables import cells, plain_name, row_numbers
from lingblame.formats.text import composed
from lingblame.support.arrays import Ints
from lingblame.support.errors import LingblameError

ID_NAMES = (
    *("id", "utt_id", "utterance_id", "seg_id", "segment_id", "segment", "sent_id", "sentence_id"),
    *("audio_filepath", "path", "file", "filename", "file_name", "key", "uid"),
)

_AUDIO_FILE = re.compile(r"(?:.*[/\\])?(.+)\.(?:wav|flac|mp3|ogg|opus|m4a|sph)", re.IGNORECASE)
_STEM = 4
_CHECKED_ROWS = 200
_ALIKE, _FAR_BETTER = 0.4, 0.3
_TOLERATED_SHARE = 0.05


@dataclass(frozen=True)
class Rows:
    """One side of a pairing."""

    name: str
    lines: Sequence[int]
    """What messages call each row."""
    texts: Sequence[str] = ()
    """The words of each row, which prove the pairing. Empty if the rows have none."""
    ids: Mapping[str, Sequence[str]] = field(default_factory=dict)
    """By name, the columns that are meant as ids."""
    others: Mapping[str, Sequence[str]] = field(default_factory=dict)
    """Columns that serve as ids only if the other side has the same values."""
    unit: str = "line"
    index: Sequence[int] = ()
    """The numbers in the index of a user's frame or Series."""

    @classmethod
    def of_table(
        cls,
        frame: Frame,
        texts: Sequence[str] = (),
        *,
        taken: Collection[str] = (),
        chosen: str | None = None,
    ) -> Self:
        """The columns that are `taken` play other roles. `chosen` is the value of the option `id_column`."""
        lines, unit = row_numbers(frame)
        if chosen is not None and plain_name(chosen) in map(plain_name, frame.table.columns):
            column = require_column(frame, Role("ids", (), "id_column", chosen))
            return cls(frame.name, lines.tolist(), texts, {column: cells(frame, column).tolist()}, unit=unit)
        columns = {
            column: cells(frame, column).tolist()
            for column in frame.table.columns
            if column not in taken and all(map(pd.api.types.is_scalar, frame.table[column]))
            if not isinstance(frame.table[column].iloc[0], bytes)
        }
        if frame.table.index.inferred_type == "string":
            columns.setdefault("id", frame.table.index.tolist())
        named = (each for name in ID_NAMES for each in columns if plain_name(each) == name and not chosen)
        ids = {column: columns[column] for column in named if any(columns[column])}
        others = {str(name): values for name, values in columns.items() if name not in ids}
        is_numbered = frame.has_own_index and frame.table.index.inferred_type == "integer"
        index = frame.table.index.tolist() if is_numbered else []
        return cls(frame.name, lines.tolist(), texts, ids, others, unit, index)

    @property
    def distinct_ids(self) -> Sequence[str] | None:
        return next(filter(_is_distinct, self.ids.values()), None)

    def place(self, row: int) -> str:
        return f"{self.name}, {self.unit} {self.lines[row]}"


@dataclass(frozen=True)
class Pairing:
    row: Ints
    """For each row of gold, its row on the other side, or -1."""
    warnings: tuple[str, ...] = ()


def pair_by_id(gold: Rows, other: Rows, *, lenient: bool = False, partial: bool = False) -> Pairing | None:
    """None if there are no ids to pair by, or only repeated ones that run alike on both sides.

    If `lenient`, faults that leave a score become warnings. If `partial`, `other` may lack some ids.
    """
    shared = list(_shared_keys(gold, other))
    usable = [keys for keys in shared if _is_distinct(keys.ours) and _is_distinct(keys.theirs)]
    if not usable:
        for keys in shared:
            if keys.ours != keys.theirs:
                _require_distinct(gold, keys.ours)
                _require_distinct(other, keys.theirs)
        if shared or not (gold.distinct_ids and other.distinct_ids):
            require_same_index(gold.index, other)
            return None
        usable = [_Keys("", gold.distinct_ids, other.distinct_ids)]
    first, *rest = usable
    row = first.rows()
    for keys in rest:
        if ((own := keys.rows()) != row)[(own >= 0) & (row >= 0)].any():
            raise LingblameError(
                f"{other.name}: the columns {first.column} and {keys.column} pair its rows with those of "
                f"{gold.name} in different ways; remove one, or choose with the option id_column"
            )
    faults = "; ".join(_unmatched(gold, other, first, row, partial=partial))
    remedy = "what is missing counts as wrong, and what is surplus is left out"
    if faults and (partial or (row < 0).all()):
        raise LingblameError(faults)
    if faults and not lenient:
        # Ids that count from 0 on one side and from 1 on the other are no case for --lenient.
        proven(gold, other, Pairing(row))
        raise LingblameError(f"{faults}; with --lenient, {remedy}")
    return Pairing(row, (f"{faults}; {remedy}",) if faults else ())


def require_same_index(gold: Sequence[int], other: Rows) -> None:
    """For rows that are paired by position. Without an index, gold's rows count from 0.

    The same numbers in another order are left by shuffling, but also by sorting rows into gold's order.
    """
    ours, theirs = list(gold or range(len(other.index))), list(other.index)
    if ours != theirs and sorted(ours) == sorted(theirs):
        raise LingblameError(
            f"{other.name}: its index has gold's numbers in another order. Call sort_index() on both to pair "
            "the rows by index, or reset_index(drop=True) on both to pair them by position"
        )


def proven(gold: Rows, other: Rows, pairing: Pairing, *, lenient: bool = False) -> Pairing:
    """Refuse if another order matches far better. A few such rows, or `lenient`, make that a warning."""
    if not (gold.texts and other.texts):
        return pairing
    rows = pairing.row.tolist()
    moves, share = _misplaced(gold.texts, [other.texts[row] if row >= 0 else "" for row in rows])
    if len(moves) < 2:
        return pairing
    own, better = moves[0]
    fault = (
        f"{other.place(rows[own])}: is far more like {gold.place(better)} than like {gold.unit} "
        f"{gold.lines[own]}, with which it is paired. About {share * len(rows):,.0f} of {len(rows):,} "
        "seem to be out of step or in another order"
    )
    if share >= _TOLERATED_SHARE and not lenient:
        raise LingblameError(f"{fault}; put them in gold's order, or give both sides the same ids")
    return replace(pairing, warnings=(*pairing.warnings, fault))


def id_columns(frame: Frame, gold: Rows) -> list[str]:
    """Those that are named as ids, or hold gold's."""
    rows = Rows.of_table(frame)
    return [*rows.ids, *(keys.column for keys in _shared_keys(replace(gold, others={}), rows))]


def stems(text: str) -> frozenset[str]:
    """What two versions of a text share, whatever their case, endings and Unicode form."""
    return frozenset(word[:_STEM] for word in CHARACTER.findall(composed(text).lower()))


def likeness(one: frozenset[str], other: frozenset[str]) -> float:
    """Dice's coefficient."""
    return 2 * len(one & other) / (len(one) + len(other) or 1)


@dataclass(frozen=True)
class _Keys:
    """A column of each side that hold the same ids."""

    column: str
    ours: Sequence[str]
    theirs: Sequence[str]

    def rows(self) -> Ints:
        return pd.Index(self.theirs).get_indexer(pd.Index(self.ours))


def _shared_keys(gold: Rows, other: Rows) -> Iterator[_Keys]:
    """One side's ids may stand under any name on the other. Two unnamed columns must agree wholly."""
    for (name, ours), (column, theirs) in product(_columns(gold), _columns(other)):
        meant, is_namesake = (
            (name in gold.ids) + (column in other.ids),
            plain_name(name) == plain_name(column),
        )
        if not (meant or is_namesake):
            continue
        one, two = set(ours), set(theirs)
        # Any count may look like numbered rows, so numbers under another name must agree wholly too.
        if meant == 2 or (meant and not all(map(str.isdecimal, one))):
            fits = len(one & two) > (0 if is_namesake else min(len(one), len(two)) / 2)
        else:
            fits = one == two and _is_distinct(ours) and _is_distinct(theirs)
        if fits:
            yield _Keys(column, ours, theirs)


def _columns(rows: Rows) -> list[tuple[str, list[str]]]:
    return [(name, _comparable(column)) for name, column in {**rows.ids, **rows.others}.items()]


def _comparable(ids: Sequence[str]) -> list[str]:
    """Without case, as sclite compares ids, or an audio file's folder and suffix, unless those part some."""
    plain = [composed(each.strip()) for each in ids]
    folded = list(map(str.lower, plain))
    bare = [found[1] if (found := _AUDIO_FILE.fullmatch(each)) else each for each in folded]
    return next(each for each in (bare, folded, plain) if len(set(each)) == len(set(plain)))


def _is_distinct(ids: Sequence[str]) -> bool:
    return all(ids) and len(set(ids)) == len(ids)


def _require_distinct(rows: Rows, ids: Sequence[str]) -> None:
    first: dict[str, int] = {}
    for row, key in enumerate(ids):
        if not key:
            raise LingblameError(f"{rows.place(row)}: the id is empty")
        if first.setdefault(key, row) != row:
            earlier = f"{rows.unit} {rows.lines[first[key]]}"
            raise LingblameError(f"{rows.place(row)}: the id {key[:80]} is also that of {earlier}")


def _unmatched(gold: Rows, other: Rows, keys: _Keys, row: Ints, *, partial: bool) -> Iterator[str]:
    missing, surplus = np.flatnonzero(row < 0), np.setdiff1d(np.arange(len(keys.theirs)), row)
    if len(missing) and not partial:
        first = f"{keys.ours[missing[0]][:80]} ({gold.place(missing[0])})"
        yield f"{other.name}: lacks {len(missing):,} of the {len(row):,} ids, first {first}"
    if len(surplus):
        first = f"{other.place(surplus[0])}: the id {keys.theirs[surplus[0]][:80]}"
        yield f"{first} is not in {gold.name} ({len(surplus):,} such ids)"


def _misplaced(gold: Sequence[str], texts: Sequence[str]) -> tuple[list[tuple[int, int]], float]:
    """Some of the rows that belong with another row of gold, each with that row, and the share of all such.

    Only rows unlike their own are compared. Of `n` such, some pair would share stems of a joint chance of
    1 / n² by luck, so a match must be rarer than that, unless most rows have an exact one.
    """
    suspects = [
        row
        for row, (one, other) in enumerate(zip(gold, texts, strict=True))
        if one != other and likeness(frozenset(one.split()), frozenset(other.split())) < _ALIKE
    ]
    own = [stems(gold[row]) for row in suspects]
    holders = defaultdict(list)
    for place, found in enumerate(own):
        for stem in found:
            holders[stem].append(place)
    holding, sizes = {stem: np.array(each) for stem, each in holders.items()}, np.array(list(map(len, own)))
    checked = range(0, len(suspects), 1 + len(suspects) // _CHECKED_ROWS)
    exact: dict[int, tuple[int, int]] = {}
    sure: dict[int, tuple[int, int]] = {}
    for place in checked:
        found = stems(texts[suspects[place]])
        if not (places := [holding[stem] for stem in found if stem in holding]):
            continue
        alike = 2 * np.bincount(np.concatenate(places), minlength=len(own)) / (sizes + len(found))
        best = int(alike.argmax())
        if alike[best] >= max(_ALIKE, alike[place] + _FAR_BETTER):
            evidence = sum(np.log(len(own) / len(holding[stem])) for stem in found & own[best])
            # By its match, so that an output which repeats one text counts once.
            move = {best: (suspects[place], suspects[best])}
            exact |= move if alike[best] == 1 else {}
            sure |= move if evidence >= 2 * np.log(len(own)) else {}
    share = len(suspects) / max(len(checked) * len(gold), 1)
    is_reordered = len(exact) * share > 0.5 and len(set(own)) > 0.9 * len(own)
    moves = sure | exact if is_reordered else sure
    return sorted(moves.values()), len(moves) * share
