"""Find the words, sentences and multiword tokens among the lines of a CoNLL-U file."""

import re
from dataclasses import dataclass

import numpy as np

from lingblame.core.corpus import Multiword, sentence_too_long
from lingblame.formats.row_faults import row_fault
from lingblame.formats.text import Text
from lingblame.support import limits
from lingblame.support.arrays import Bools, Ints
from lingblame.support.errors import error_at

_RANGE = re.compile(r"([0-9]{1,9})-([0-9]{1,9})")
_EMPTY_NODE = re.compile(r"[0-9]+\.[0-9]+")
_ID_DIGITS = 9


@dataclass(frozen=True)
class Layout:
    """Lines are counted from 0 here."""

    rows: Ints
    """The line of each word."""
    starts: Ints
    """As in `Corpus`."""
    ends: Ints
    """For each sentence, the blank line that ends it, or the number of lines."""
    multiwords: list[Multiword]
    restarts: Ints
    """The words at which the IDs start again inside a sentence."""


def find_layout(text: Text, columns: tuple[str, ...], *, restarts: bool) -> Layout:
    """Refuses the file at its first faulty line."""
    lines = text.lines
    numbers, is_row, is_blank, is_comment = _scan(lines, len(columns), columns.index("ID"))
    rows = np.flatnonzero(numbers)
    rest = np.flatnonzero((numbers == 0) & ~is_comment & ~is_blank).tolist()
    is_blank[rest] = [not lines[index].strip() for index in rest]
    blanks = np.append(np.flatnonzero(is_blank), len(lines))
    end = blanks[np.searchsorted(blanks, rows)]
    is_first = np.diff(end, prepend=-1) > 0
    is_restart = (numbers[rows] == 1) & ~is_first & restarts
    word = np.arange(len(rows))
    position = word - np.maximum.accumulate(word * (is_first | is_restart)) + 1
    starts = np.append(np.flatnonzero(is_first), len(rows))

    def expected(index: int) -> int:
        before = int(np.searchsorted(rows, index)) - 1
        return int(position[before]) + 1 if before >= 0 and end[before] > index else 1

    spans, odd = [], rows[numbers[rows] != position][:1].tolist()
    own, form_column = columns.index("ID"), columns.index("FORM")
    for index in rest:
        cells = lines[index].split("\t")
        if is_row[index] and (span := _RANGE.fullmatch(cells[own])):
            spans.append((index, int(span[1]), int(span[2]), cells[form_column]))
        elif not is_blank[index] and not (is_row[index] and _EMPTY_NODE.fullmatch(cells[own])):
            odd.append(index)
            break
    faults = [(each, row_fault(lines[each], columns, expected(each), has_rows=len(rows) > 0)) for each in odd]
    places = np.array([span[0] for span in spans], dtype=np.int64)
    following = np.searchsorted(rows, places)
    room = np.searchsorted(rows, blanks[np.searchsorted(blanks, places)]) - following
    multiwords: list[Multiword] = []
    for (index, first, last, form), start, left in zip(spans, following.tolist(), room.tolist(), strict=True):
        overlaps = multiwords and start < multiwords[-1].end
        if last < first or overlaps or (left and first != position[start] and not odd):
            faults.append((index, f"the range {first}-{last} does not fit the words around it"))
        elif not form.strip():
            faults.append((index, "FORM is empty"))
        elif last - first >= left and not odd:
            faults.append((index, "the sentence ends before this multiword token does"))
        multiwords.append(Multiword(start, start + last - first + 1, form))
    too_long = rows[starts[:-1][np.diff(starts) > limits.SENTENCE_WORDS][:1] + limits.SENTENCE_WORDS]
    if faults and min(faults)[0] <= too_long.min(initial=len(lines)):
        raise error_at(text.name, min(faults)[0] + 1, min(faults)[1])
    if len(too_long):
        raise sentence_too_long(text.name, too_long[0] + 1)
    return Layout(rows, starts, end[is_first], multiwords, np.flatnonzero(is_restart))


def _scan(lines: list[str], width: int, column: int) -> tuple[Ints, Bools, Bools, Bools]:
    """For each line: its word ID or 0, and whether it has `width` cells, is empty, and starts with #.

    This works on the bytes of the whole file, which is quicker than a loop over its lines.
    """
    data = np.frombuffer("\n".join(["", *lines, " " * _ID_DIGITS]).encode(errors="replace"), np.uint8)
    breaks = np.flatnonzero((data == ord("\t")) | (data == ord("\n")))
    line_breaks = np.flatnonzero(data[breaks] == ord("\n"))
    is_row, first = np.diff(line_breaks) == width, breaks[line_breaks[:-1]] + 1
    is_comment = data[first] == ord("#")
    cell = line_breaks[:-1] + column * is_row
    start, size = breaks[cell] + 1, breaks[cell + 1] - breaks[cell] - 1
    # In another place than the first, a cell may start with #, but a comment starts with "# ".
    is_word = is_row & (size <= _ID_DIGITS) & (data[start] != ord("0"))
    is_word &= ~is_comment | (data[first + 1] != ord(" "))
    numbers = np.zeros(len(lines), np.int64)
    for place in range(size[is_word].max(initial=0)):
        digit = data[start + place] - np.uint8(ord("0"))
        is_word &= (place >= size) | (digit <= 9)
        numbers = np.where(place < size, 10 * numbers + digit, numbers)
    return numbers * is_word, is_row, data[first] == ord("\n"), is_comment
