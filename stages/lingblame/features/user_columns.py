"""The user's own columns: from tables, and from what gold says of each sentence."""

import re
import unicodedata
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd

from lingblame.core.family import Cause, Column, ColumnUse, Context, TokenFamily, WordColumn
from lingblame.formats.inputs import with_role
from lingblame.formats.joining import join_to_words
from lingblame.formats.tables import MISSING, read_table
from lingblame.formats.text import composed
from lingblame.support.arrays import strings
from lingblame.support.errors import LingblameError
from lingblame.support.wording import counted, listed

MAX_LEVELS = 30
"""Text with more distinct values can be used in a hypothesis, but is no cause and makes no slices."""
MAX_KEYS = 32

_BINS = 4
_NUMBER = re.compile(r"[-+]?((0|[1-9]\d{0,14})(\.\d*)?|\.\d+)(e(-\d{1,3}|\+?\d{1,2}))?", re.ASCII)
_WITH_SPACES = re.compile(r"[-+]?[1-9]\d{0,2}( \d{3})+([.,]\d+)?")
_PADDED = re.compile(r"0\d+")
# Whether a comma parts thousands or decimals is known only if some cell fits one reading alone.
_WITH_THOUSANDS = re.compile(r"[-+]?[1-9]\d{0,2}(,\d{3})+(\.\d*)?")
_WITH_DECIMAL_COMMA = re.compile(r"[-+]?\d+,\d+(e[-+]?\d+)?")
_LEAST_SHARE_OF_NUMBERS = 0.8

_MAX_METADATA_LEVELS = 12
_MIN_SENTENCES_EACH = 5
# These have columns of their own, or repeat the sentence.
_ELSEWHERE = re.compile(
    r".*sent_id|sentence|document|segment|source|system|newpar.*|text(_.*)?|.*_text|translit"
)


def word_column(name: str, cells: "pd.Series[Any]") -> WordColumn:
    """From one cell for each word. The lowest value of an ordered Categorical is the column's baseline."""
    column = _from_cells(name, cells)
    if column.use.cause and isinstance(cells.dtype, pd.CategoricalDtype) and cells.dtype.ordered:
        return _with_baseline(name, column, str(cells.min()))
    return column


def with_baselines(columns: Mapping[str, WordColumn], baselines: Mapping[str, str]) -> dict[str, WordColumn]:
    """A baseline is the value against which the budget costs a column of the user's."""
    causes = {name.lower(): name for name, each in columns.items() if each.use.is_users and each.use.cause}
    changed = dict(columns)
    for given, value in baselines.items():
        if (name := causes.get(composed(given).lower())) is None:
            known = listed(list(causes.values())) or "none"
            raise LingblameError(f"baseline {given}: names none of your columns that are causes: {known}")
        changed[name] = _with_baseline(name, columns[name], value)
    return changed


def _with_baseline(name: str, column: WordColumn, value: str) -> WordColumn:
    """Of numbers, it is the bin that holds the value."""
    cause, value = column.use.cause or Cause(name, name), " ".join(composed(value).split())
    if cause.bins:
        if (number := dict(_numbers([value.lower()])).get(value.lower())) is None:
            raise LingblameError(f"baseline {name}: the column holds numbers, and {value!r:.40} is none")
        cause = replace(cause, reference_bin=sum(start <= number for start in cause.bins[1:]))
    else:
        levels = sorted(map(str, pd.unique(column.values[pd.notna(column.values)])))
        alike = [value] if value in levels else [each for each in levels if each.lower() == value.lower()]
        if len(alike) != 1:
            raise LingblameError(f"baseline {name}: no word has {value!r:.40}; it has {listed(levels)}")
        cause = replace(cause, levels=tuple(alike))
    return replace(column, use=replace(column.use, cause=cause))


def _from_cells(name: str, cells: "pd.Series[Any]") -> WordColumn:
    """Numbers are binned at their quartiles."""
    codes, distinct = _distinct_cells(cells)
    typed, notes = _typed(distinct, name)
    values = typed[codes]
    known = values[pd.notna(values)]
    levels = pd.unique(known).tolist()
    if values.dtype.kind in "if" and len(levels) > 1:
        quartiles = np.quantile(known, np.arange(_BINS) / _BINS, method="lower")
        bins = np.unique(levels if len(levels) <= _BINS else quartiles).tolist()
        # Where most words share the lowest value, the others still get a bin.
        bins += [known[known > bins[0]].min().item()] if len(bins) == 1 else []
        cause = Cause(name, name, bins=tuple(bins), reference_bin=None, costs_missing=True)
        return WordColumn(values, ColumnUse(name, cause=cause, is_users=True), notes)
    size = len(levels) + (len(known) < len(values))
    if size > MAX_LEVELS:
        odd = next((cell for cell in levels if not _NUMBER.fullmatch(cell.lower())), levels[0])
        fault = "could be decimals or thousands" if _WITH_THOUSANDS.fullmatch(odd) else "is no number"
        reason = f"it has {len(levels):,} values, too many for categories, and {odd!r:.40} {fault}"
        return WordColumn(values, ColumnUse(name), (f"the column {name} is no cause: {reason}",))
    if size < 2:
        return WordColumn(values, ColumnUse(name), notes)
    return _category(Cause(name, name, costs_missing=True), values, notes)


def _category(cause: Cause, values: Column, notes: Iterable[str] = ()) -> WordColumn:
    """Case may be meant, as in the word shapes `Xxxx` and `XXXX`, so it is pointed out and not evened out."""
    spellings = defaultdict(list)
    for value in sorted(map(str, pd.unique(values[pd.notna(values)]))):
        spellings[value.casefold()].append(repr(value))
    twins = [
        f"the column {cause.name} has {listed(each)}, which count as different values"
        for each in spellings.values()
        if len(each) > 1
    ]
    return WordColumn(values, ColumnUse(cause.title, True, cause, is_users=True), (*notes, *twins))


def _distinct_cells(cells: "pd.Series[Any]") -> tuple[Column, list[str | None]]:
    """The place of each cell among the distinct ones, which are in NFC with plain spaces, or None."""
    codes, distinct = pd.factorize(cells.astype(object).map(str, na_action="ignore").to_numpy(object))
    text = [" ".join(composed(cell).split()) or None for cell in distinct.tolist()]
    return codes, text + [None] * bool((codes < 0).any())


def _typed(text: list[str | None], name: str) -> tuple[Column, tuple[str, ...]]:
    """Truth values, whole numbers, reals or text, with a note on any cell that is given up."""
    known = [None if cell is None or cell.lower() in MISSING else cell.lower() for cell in text]
    present = [cell for cell in known if cell is not None]
    if present and set(present) <= {"true", "false"}:
        return strings(known) if None in known else np.array([cell == "true" for cell in known]), ()
    numbers = dict(_numbers(present))
    odd = [own for own, cell in zip(text, known, strict=True) if cell is not None and cell not in numbers]
    # Among a few values, `3+` is a category. Among many, giving up a cell is what keeps the cause.
    is_mostly = len(text) > MAX_LEVELS and len(numbers) >= _LEAST_SHARE_OF_NUMBERS * len(set(present))
    is_blank = not any(character.isalnum() for cell in odd for character in cell or "")
    if not numbers or (odd and not (is_mostly or is_blank)) or any(map(_PADDED.fullmatch, present)):
        return strings(text), ()
    values = np.array([numbers.get(cell or "", np.nan) for cell in known])
    is_whole = bool(np.all((values == values.round()) & (np.abs(values) < 2**53)))
    others = f", as are {counted(len(odd) - 1, 'other value')}" if len(odd) > 1 else ""
    notes = [
        f"the column {name} holds numbers, so {cell!r:.40} is taken as unknown{others}" for cell in odd[:1]
    ]
    return values.astype(np.int64) if is_whole else values, tuple(notes)


def _numbers(cells: list[str]) -> Iterator[tuple[str, float]]:
    """The cells that are numbers, each with its value. None is, if a comma could mean two things."""
    plain = {cell: unicodedata.normalize("NFKC", cell).replace("\u2212", "-") for cell in cells}
    plain |= {cell: cell.replace(" ", "") for cell in filter(_WITH_SPACES.fullmatch, cells)}
    thousands = set(filter(_WITH_THOUSANDS.fullmatch, plain.values()))
    decimals = set(filter(_WITH_DECIMAL_COMMA.fullmatch, plain.values()))
    if decimals - thousands:
        with_commas, comma = decimals, "."
    elif not thousands or thousands - decimals:
        with_commas, comma = thousands, ""
    else:
        return
    for cell, number in plain.items():
        number = number.replace(",", comma) if number in with_commas else number
        if _NUMBER.fullmatch(number):
            yield cell, float(number)


def _user_columns(context: Context) -> dict[str, WordColumn]:
    columns: dict[str, WordColumn] = {}
    tables: dict[str, str] = {}
    for file in with_role(context.inputs, "columns"):
        joined = join_to_words(read_table(file), context.words)
        if not len(joined.table.columns):
            raise LingblameError(f"{file.name}: has no column of your own beside those that find the words")
        for label, cells in joined.table.items():
            name = composed(str(label))
            if name.lower() in tables:
                raise LingblameError(
                    f"{file.name}: the column {name} is in {tables[name.lower()]} already; rename one"
                )
            column, tables[name.lower()] = word_column(name, cells), file.name
            notes = (f"{file.name}: {note}" for note in (*joined.notes, *column.notes))
            columns[name] = replace(column, notes=tuple(notes))
    return columns


def _metadata(context: Context) -> dict[str, WordColumn]:
    words, columns, partitions = context.words, dict[str, WordColumn](), set()
    for key, cells in words.metadata.items():
        name = re.sub(r"\W+", "_", composed(key)).strip("_").lower()
        if not name or name in columns or _ELSEWHERE.fullmatch(name) or len(columns) == MAX_KEYS:
            continue
        places, distinct = _distinct_cells(pd.Series(cells, dtype=object))
        values = strings(distinct)[places]
        codes, levels = pd.factorize(values)
        if 20 * (filled := np.sum(codes >= 0)) < len(codes):
            continue
        title, column = name.replace("_", " "), values[words.sentence]
        columns[name] = WordColumn(column, ColumnUse(title))
        is_shared = len(levels) <= filled / _MIN_SENTENCES_EACH
        if len(levels) > _MAX_METADATA_LEVELS and (is_shared or all(map(_NUMBER.fullmatch, levels))):
            note = (
                f"{words.name}: {key} is no cause, since it has more than {_MAX_METADATA_LEVELS} values. "
                f"As one of your own columns, it may have {MAX_LEVELS}, or hold numbers"
            )
            columns[name] = replace(columns[name], notes=(note,))
        # Two keys that divide the sentences alike would share one cost between them.
        elif 1 < len(levels) <= _MAX_METADATA_LEVELS and is_shared and codes.tobytes() not in partitions:
            columns[name] = _category(Cause(name, title), column)
        partitions.add(codes.tobytes())
    return columns


USER_COLUMNS = TokenFamily("columns", _user_columns, prefix_on_clash="own_")
METADATA = TokenFamily("metadata", _metadata, prefix_on_clash="sentence_")
