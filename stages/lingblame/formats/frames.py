"""Read a pandas frame that has a row for each word."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Any

import numpy as np
import pandas as pd

from lingblame.core.corpus import NO_HEAD, STRING_COLUMNS, Corpus
from lingblame.support import limits
from lingblame.support.arrays import Bools, Ints, Strings, strings
from lingblame.support.errors import LingblameError

_METADATA = ("sent_id", "document")


@dataclass(frozen=True, eq=False)
class Frame:
    """A user's frame, and what messages call it. They count its rows from 0, as `iloc` does."""

    name: str
    table: pd.DataFrame
    by_line: bool = False
    """Whether it was read from a file, whose line numbers are its index."""
    is_taken: bool = False
    """Whether its index holds the numbers that its rows had in the user's frame."""
    has_own_index: bool = False
    """Whether the user gave a frame or a Series, whose index may say which row is which."""
    written: Mapping[str, str] = field(default_factory=dict)
    """The user's name for each column that was renamed."""

    def __post_init__(self) -> None:
        if len(self.table) > limits.FRAME_ROWS:
            raise LingblameError(f"{self.name}: is past the limit of {limits.FRAME_ROWS:,} rows")
        if not len(self.table):
            raise LingblameError(f"{self.name}: has no row")
        if len(twice := self.table.columns[self.table.columns.duplicated()]):
            raise LingblameError(f"{self.name}: has two columns named {twice[0]}")

    def take(self, rows: Ints) -> "Frame":
        """These rows, which messages still call by their first numbers."""
        table = self.table if self.by_line or self.is_taken else self.table.reset_index(drop=True)
        return replace(self, table=table.iloc[rows], is_taken=True)

    def require(self, *columns: str) -> None:
        if absent := [column for column in columns if column not in self.table.columns]:
            found = ", ".join(map(str, self.table.columns[:20]))
            raise LingblameError(f"{self.name}: has no column {absent[0]}; its columns are {found}")

    def refuse(self, column: str, faulty: Bools, cause: str) -> None:
        """Raise an error for the first of the marked rows, if there is one."""
        if faulty.any():
            row = int(faulty.argmax())
            (label,), (value,) = self.table.index[[row]].tolist(), self.table[column].iloc[[row]].tolist()
            place = f"row {label}" if self.is_taken or label == row else f"row {row} (index {label!r})"
            place = f"line {label}" if self.by_line else place
            column = self.written.get(column, column)
            raise LingblameError(f"{self.name}, column {column}, {place}: {value!r:.40} {cause}")

    def text(self, column: str, *, missing: str | None = None) -> Strings:
        """A column of text. A cell without a value is refused, unless `missing` stands in for it."""
        absent = self.table[column].isna().to_numpy()
        if missing is None:
            self.refuse(column, absent, "is missing; pandas reads words such as NaN and null as missing")
        values = strings([_as_text(cell) for cell in self.table[column].tolist()])
        values[absent] = missing
        self.refuse(column, _marked(values, lambda cell: not isinstance(cell, str)), "is no text")
        self.refuse(column, _marked(values, lambda cell: "\t" in cell or "\n" in cell), "holds a tab or LF")
        if missing is None:
            self.refuse(column, values == "", "is empty")
        values[values == ""] = missing
        return values

    def whole_numbers(self, column: str) -> Ints:
        cells = self.table[column]
        numbers = pd.to_numeric(cells.astype("str"), errors="coerce").to_numpy(np.float64, na_value=np.nan)
        self.refuse(
            column,
            ~((numbers >= 0) & (numbers < 2**31) & (np.floor(numbers) == numbers)),
            "is no whole number",
        )
        return numbers.astype(np.int64)


def corpus_of(frame: Frame, required: Sequence[str] = (), extra: Mapping[str, str] | None = None) -> Corpus:
    """The words of a frame with `sentence`, `form`, the `required` columns, and any of UD's.

    `extra` maps the task's own columns to their names in `Corpus.extra`.
    """
    frame.require("sentence", "form", *required, *(extra or ()))
    starts, present = _sentence_starts(frame), frame.table.columns
    unknown = strings(["_"] * len(frame.table))
    columns: dict[str, Any] = {
        name: frame.text(name, missing=None if name in ("form", *required) else "_")
        if name in present
        else unknown
        for name in STRING_COLUMNS
    }
    corpus = Corpus(
        name=frame.name,
        starts=starts,
        line=frame.table.index.to_numpy(np.int64)
        if frame.by_line or frame.is_taken
        else np.arange(len(unknown)),
        head=np.full(len(unknown), NO_HEAD),
        extra={own: frame.text(column) for column, own in (extra or {}).items()},
        metadata={key: _metadata(frame.table[key].iloc[starts[:-1]]) for key in _METADATA if key in present},
        unit="line" if frame.by_line else "row",
        **columns,
    )
    too_far = corpus.position > limits.SENTENCE_WORDS
    frame.refuse("sentence", too_far, f"is past the limit of {limits.SENTENCE_WORDS:,} words")
    if "position" in present:
        is_misplaced = frame.whole_numbers("position") != corpus.position
        frame.refuse("position", is_misplaced, "is out of place; a sentence's rows count 1, 2, 3, ...")
    return replace(corpus, head=frame.whole_numbers("head")) if "head" in required else corpus


def sentence_numbers(frame: Frame) -> Ints:
    """For each row, from 0 in the order in which they first appear. Each document may count its own."""
    number = pd.factorize(frame.table["sentence"].astype("str"), use_na_sentinel=False)[0]
    if "document" in frame.table.columns and frame.table["document"].notna().all():
        documents = frame.table["document"].astype("str").to_numpy()
        if (documents != "").all():
            number = pd.factorize(number + len(number) * pd.factorize(documents)[0])[0]
    return np.asarray(number, np.int64)


def _sentence_starts(frame: Frame) -> Ints:
    names = frame.table["sentence"]
    frame.refuse(
        "sentence", (names.isna() | (names == "")).to_numpy(np.bool_), "is empty; give it in every row"
    )
    number = sentence_numbers(frame)
    returns = np.diff(number, prepend=0) < 0
    frame.refuse(
        "sentence",
        returns,
        "comes again after another sentence; keep its rows together, or add a column position",
    )
    return np.append(np.flatnonzero(np.diff(number, prepend=-1)), len(number))


def _as_text(cell: Any) -> Any:
    """FEATS may be a mapping, as the conllu package gives them."""
    return "|".join(f"{name}={value}" for name, value in cell.items()) if isinstance(cell, Mapping) else cell


def _marked(values: Strings, is_faulty: Callable[[Any], bool]) -> Bools:
    return np.fromiter(map(is_faulty, values.tolist()), np.bool_, len(values))


def _metadata(cells: "pd.Series[Any]") -> Strings:
    return np.where(cells.isna().to_numpy(), None, cells.astype("str").to_numpy(object))  # type: ignore[call-overload,no-any-return]
