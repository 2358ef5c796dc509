"""Read and write CoNLL-U, CoNLL-U Plus and CoNLL-X.

Rows do not pass through the `conllu` library, whose defaults split at double spaces, cut `Gloss=x=y`
short and drop plain comments. Fields split at tabs only, and their text is kept as it is.
"""

import re
from collections import defaultdict
from dataclasses import dataclass, replace
from functools import partial
from itertools import pairwise
from pathlib import Path
from typing import Any

import numpy as np

from lingblame.core.corpus import NO_HEAD, Block, Corpus, Multiword, sentence_too_long
from lingblame.formats.text import Text, composed, read_text, write_text
from lingblame.support import limits
from lingblame.support.arrays import Bools, Ints, Strings, map_distinct, strings
from lingblame.support.errors import LingblameError, error_at

COLUMNS = ("ID", "FORM", "LEMMA", "UPOS", "XPOS", "FEATS", "HEAD", "DEPREL", "DEPS", "MISC")
ANNOTATION = {"LEMMA": "lemma", "UPOS": "upos", "XPOS": "xpos", "FEATS": "feats", "DEPREL": "relation"}
COLUMNS_COMMENT = re.compile(r"#\s*global\.columns\s*=(.*)")
_COMMENT = re.compile(r"#([^=]+)=(.*)")
_NEW_DOCUMENT = re.compile(r"#\s*newdoc(?:[ _]id\s*=(.*)|\s*)")
_PADDING = re.compile(r" *([=|,]) *")
_NUMBER = re.compile(r"[0-9]{1,9}")
_BATCH_ROWS = 2_000


def read_conllu(path: Path, name: str | None = None) -> Corpus:
    return parse_conllu(read_text(path, name))


def write_conllu(path: Path, corpus: Corpus) -> None:
    write_text(path, format_conllu(corpus))


def parse_conllu(text: Text, default_columns: tuple[str, ...] = COLUMNS, *, restarts: bool = False) -> Corpus:
    """Read the words of a file. Heads may be missing and need not form trees: see `formats.trees`.

    With `restarts`, word IDs may start again at 1 inside a sentence, and its words are numbered through.
    """
    columns = declared_columns(text) or default_columns
    layout = _sort_lines(text, columns, restarts=restarts)
    if not len(layout.rows):
        raise error_at(text.name, 1, "the file holds no sentence")
    line = layout.rows + 1
    cells = _split_rows(text, layout.rows, columns, () if len(layout.restarts) else ("ID",))
    unknown = ["_"] * len(line)

    def column(name: str) -> list[str]:
        values = cells.get(name, unknown)
        # Editors leave spaces at the ends of lines.
        is_padded = name == columns[-1] and name != "FORM"
        return [value.rstrip(" ") for value in values] if is_padded else values

    if "" in (form := column("FORM")):
        raise error_at(text.name, line[form.index("")], "FORM is empty")
    head = _parse_heads(text.name, column("HEAD"), line)
    if len(layout.restarts):
        position = np.arange(len(line)) - np.repeat(layout.starts[:-1], np.diff(layout.starts)) + 1
        head += np.where(head > 0, position - np.array(column("ID"), dtype=np.int64), 0)
    annotation: dict[str, Any] = {own: _annotation(column(name)) for name, own in ANNOTATION.items()}
    corpus = Corpus(
        name=text.name,
        starts=layout.starts,
        line=line,
        form=strings(form),
        head=head,
        extra={name: strings(column(name)) for name in columns if name not in COLUMNS},
        multiwords=layout.multiwords,
        blocks=_cut_blocks(text, layout.ends, columns),
        notes=_restart_notes(text.name, line[layout.restarts].tolist()),
        **annotation,
    )
    return with_clean_labels(corpus)


def with_clean_labels(corpus: Corpus) -> Corpus:
    """`NOUN `, `Number= Sing`, or a label in another Unicode form, would silently be another label."""
    changed: dict[str, Any] = {}
    notes = []
    for name, attribute in ANNOTATION.items():
        values, clean = getattr(corpus, attribute), partial(_clean, name)
        if any(
            clean(value) != value for value in set(values.tolist()) if " " in value or not value.isascii()
        ):
            changed[attribute] = map_distinct(clean, values)
            lines = corpus.line[changed[attribute] != values]
            notes.append(
                f"{corpus.name}: {name} is read without stray spaces{' and in NFC' * (name != 'LEMMA')} "
                f"({len(lines):,}, first at {corpus.unit} {lines[0]}); the official scorer reads it as it is"
            )
    return replace(corpus, notes=(*corpus.notes, *notes), **changed) if changed else corpus


def _clean(name: str, value: str) -> str:
    """Lemmas keep their Unicode form, as words do: they are composed where they are compared."""
    label = value if name == "LEMMA" else composed(_PADDING.sub(r"\1", value))
    return label.strip(" ") or value


def format_conllu(corpus: Corpus) -> str:
    """Write a corpus that `parse_conllu` read. Only fields whose value has changed are touched."""
    if len({block.columns for block in corpus.blocks}) > 1:
        raise LingblameError(f"{corpus.name}: files with different columns cannot be written as one")
    columns = corpus.blocks[0].columns
    values = {name: getattr(corpus, attribute).tolist() for name, attribute in ANNOTATION.items()}
    values["HEAD"] = ["_" if head == NO_HEAD else str(head) for head in corpus.head.tolist()]
    for name, column in values.items():
        if name not in columns and any(value != "_" for value in column):
            raise LingblameError(f"{corpus.name}: global.columns has no {name} column to write to")
    fields = [(name, columns.index(name), column) for name, column in values.items() if name in columns]
    line = corpus.line.tolist()
    output = []
    if columns != COLUMNS and not any(map(COLUMNS_COMMENT.fullmatch, corpus.blocks[0].lines)):
        output.append("# global.columns = " + " ".join(columns))
    for block, words in zip(corpus.blocks, corpus.sentences(), strict=True):
        lines = block.lines.copy()
        for word in range(words.start, words.stop):
            row = line[word] - block.first_line
            cells = lines[row].split("\t")
            for name, index, column in fields:
                if cells[index] != column[word] and _clean(name, cells[index] or "_") != column[word]:
                    cells[index] = column[word]
            lines[row] = "\t".join(cells)
        for content in [*lines, ""]:
            if content.strip():
                output.append(content)
            elif output and output[-1]:
                output.append("")
    return "\n".join(output) + "\n"


def sentence_metadata(corpus: Corpus) -> dict[str, Strings]:
    """The values of the `# key = value` comments by key, and the `document` that `# newdoc` starts."""
    values: dict[str, Strings] = defaultdict(lambda: np.full(corpus.sentence_count, None))
    document = None
    for sentence, block in enumerate(corpus.blocks):
        for line in reversed([line for line in block.lines if line.startswith("#")]):
            if start := _NEW_DOCUMENT.fullmatch(line):
                document = (start[1] or "").strip() or f"{corpus.name}, line {block.first_line}"
            elif (comment := _COMMENT.fullmatch(line)) and not COLUMNS_COMMENT.fullmatch(line):
                values[comment[1].strip()][sentence] = comment[2].strip()
        if document:
            values["document"][sentence] = document
    return dict(values)


def sentence_ids(corpus: Corpus) -> Strings:
    """None for a sentence that has none."""
    known = corpus.metadata if "sent_id" in corpus.metadata else sentence_metadata(corpus)
    return known.get("sent_id", np.full(corpus.sentence_count, None))


def sentence_title(corpus: Corpus, sentence: int) -> str:
    """How a message names a sentence."""
    identifier = sentence_ids(corpus)[sentence]
    return f"sentence {sentence + 1}" + (f" (sent_id {identifier:.80})" if identifier else "")


def declared_columns(text: Text) -> tuple[str, ...] | None:
    for number, line in enumerate(text.lines, 1):
        if match := COLUMNS_COMMENT.fullmatch(line):
            columns = tuple(match[1].split())
            if not {"ID", "FORM"} <= set(columns) or len(set(columns)) < len(columns):
                raise error_at(text.name, number, "global.columns must name ID and FORM, and no column twice")
            return columns
        if line.strip() and not line.startswith("#"):
            break
    return None


def _split_rows(
    text: Text, rows: Ints, columns: tuple[str, ...], unused: tuple[str, ...]
) -> dict[str, list[str]]:
    """A batch at a time, and equal values become one object: a string for each cell would fill the memory."""
    found: dict[str, list[str]] = {name: [] for name in columns if name not in ("DEPS", "MISC", *unused)}
    known: dict[str, str] = {}
    for start in range(0, len(rows), _BATCH_ROWS):
        cells = "\t".join(map(text.lines.__getitem__, rows[start : start + _BATCH_ROWS].tolist())).split("\t")
        for name, column in found.items():
            values = cells[columns.index(name) :: len(columns)]
            column += map(known.setdefault, values, values)
    return found


def _restart_notes(name: str, lines: list[int]) -> tuple[str, ...]:
    text = f"{name}: word IDs start again at 1 with no blank line before them"
    reading = "as in the official scorer, the sentence goes on"
    return (f"{text} ({len(lines)}, first at line {lines[0]}); {reading}",) if lines else ()


def _cut_blocks(text: Text, ends: Ints, columns: tuple[str, ...]) -> list[Block]:
    """Give every line to a sentence; what follows the last sentence goes with it."""
    bounds = [0, *(ends[:-1] + 1).tolist(), len(text.lines)]
    return [Block(start + 1, text.lines[start:end], columns) for start, end in pairwise(bounds)]


def _annotation(values: list[str]) -> Strings:
    """An empty cell is `_`."""
    return strings([value or "_" for value in values] if "" in values else values)


def _parse_heads(name: str, values: list[str], line: Ints) -> Ints:
    heads = {"_": NO_HEAD, "": NO_HEAD}
    for value in dict.fromkeys(values):
        if _NUMBER.fullmatch(value):
            heads[value] = int(value)
        elif value not in heads:
            raise error_at(name, line[values.index(value)], f"HEAD is {value[:40]!r}, not a word ID or 0")
    return np.fromiter(map(heads.__getitem__, values), dtype=np.int64, count=len(values))


_RANGE = re.compile(r"([0-9]{1,9})-([0-9]{1,9})")
_EMPTY_NODE = re.compile(r"[0-9]+\.[0-9]+")
_ID_DIGITS = 9


@dataclass(frozen=True)
class _Lines:
    """Which lines are words, sentence ends and multiword tokens. Lines are counted from 0 here."""

    rows: Ints
    """The line of each word."""
    starts: Ints
    """As in `Corpus`."""
    ends: Ints
    """For each sentence, the blank line that ends it, or the number of lines."""
    multiwords: list[Multiword]
    restarts: Ints
    """The words at which the IDs start again inside a sentence."""


def _sort_lines(text: Text, columns: tuple[str, ...], *, restarts: bool) -> _Lines:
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
    faults = [
        (each, _row_fault(lines[each], columns, expected(each), has_rows=len(rows) > 0)) for each in odd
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
    return _Lines(rows, starts, end[is_first], multiwords, np.flatnonzero(is_restart))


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


_FOREIGN = {
    r"\s*(```|~~~)": "a Markdown code fence",
    r"\s*\|.*\|": "a Markdown table",
    r'\s*(\[\s*)?(\{\s*"|[\[{]\s*$)': "JSON",
    r"[0-9]+\\t": "a backslash and t in place of a tab",
}
_SEPARATORS = {" ": "spaces", ",": "commas", ";": "semicolons"}


def _row_fault(line: str, columns: tuple[str, ...], expected: int, *, has_rows: bool) -> str:
    """`expected` is the ID that is due, and `has_rows` whether any line of the file is a row."""
    cells = line.split("\t")
    if "\r" in line:
        return "a line ends with CR alone; save the file with LF or CRLF line ends"
    if len(cells) != len(columns):
        return _width_fault(line, len(cells), len(columns), has_rows=has_rows)
    identifier = cells[columns.index("ID")]
    cause = f"expected the word ID {expected}, found {identifier[:40]!r}"
    if identifier == "1":
        return f"{cause}; a blank line may be missing before it"
    if expected == 1 and re.fullmatch("[1-9][0-9]*", identifier):
        return f"{cause}; a blank line may cut the sentence before it"
    return cause


def _width_fault(line: str, found: int, width: int, *, has_rows: bool) -> str:
    for pattern, what in _FOREIGN.items():
        if re.match(pattern, line):
            return f"found {what}, which is no part of CoNLL-U"
    for sign, name in _SEPARATORS.items():
        if found < width <= found + line.count(sign) and re.match(rf"\s*[0-9.-]+[\t{sign}]", line):
            return f"columns are separated by {name}; the format needs {width} columns separated by tabs"
    if line.rstrip().count("\t") + 1 == width:
        return f"the line ends with a tab, which makes more than {width} columns"
    cause = f"expected {width} columns separated by tabs, found {found}"
    if found == 1:
        return f"{cause}: {line[:40]!r}"
    if found < width and not has_rows:
        return f"{cause}; other columns need a first line such as `# global.columns = ID FORM HEAD DEPREL`"
    return cause
