"""Find the words, sentences and multiword tokens among the lines of a CoNLL-U file."""

import re
from dataclasses import dataclass
from itertools import repeat

import numpy as np

from lingblame import limits
from lingblame.arrays import Ints
from lingblame.errors import error_at
from lingblame.formats.corpus import Multiword, sentence_too_long
from lingblame.formats.text import Text

_RANGE = re.compile(r"([0-9]{1,9})-([0-9]{1,9})")
_EMPTY_NODE = re.compile(r"[0-9]+\.[0-9]+")
_IDS = {str(position): position for position in range(1, limits.SENTENCE_WORDS + 2)}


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
    identifiers = _identifiers(lines, columns.index("ID"))
    is_row = np.fromiter(map(str.count, lines, repeat("\t")), np.int64, len(lines)) == len(columns) - 1
    numbers = np.fromiter(map(_IDS.get, identifiers, repeat(0)), np.int64, len(lines)) * is_row
    rows = np.flatnonzero(numbers)
    rest = [index for index in np.flatnonzero(numbers == 0).tolist() if not lines[index].startswith("#")]
    blanks = np.array([*(index for index in rest if not lines[index].strip()), len(lines)])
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
    for index in rest:
        if is_row[index] and (span := _RANGE.fullmatch(identifiers[index])):
            form = lines[index].split("\t")[columns.index("FORM")]
            spans.append((index, int(span[1]), int(span[2]), form))
        elif lines[index].strip() and not (is_row[index] and _EMPTY_NODE.fullmatch(identifiers[index])):
            odd.append(index)
            break
    faults = [
        (each, _row_fault(lines[each], len(columns), identifiers[each], expected(each))) for each in odd
    ]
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


def _identifiers(lines: list[str], column: int) -> list[str]:
    if column == 0:
        return [line.partition("\t")[0] for line in lines]
    # In another place than the first, a cell may start with #, but a comment starts with "# ".
    return ["" if line.startswith("# ") else "".join(line.split("\t")[column : column + 1]) for line in lines]


def _row_fault(line: str, width: int, identifier: str, expected: int) -> str:
    found = line.count("\t") + 1
    if "\r" in line:
        return "a line ends with CR alone; save the file with LF or CRLF line ends"
    if line.lstrip().startswith(("```", "~~~")):
        return "found a Markdown code fence, which is no part of CoNLL-U"
    if found < width <= len(line.split()):
        return f"columns are separated by spaces; the format needs {width} columns separated by tabs"
    if found != width:
        return f"expected {width} columns separated by tabs, found {found}"
    hint = "; a blank line may be missing before it" if identifier == "1" else ""
    return f"expected the word ID {expected}, found {identifier[:40]!r}{hint}"
