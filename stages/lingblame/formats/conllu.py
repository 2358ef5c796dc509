"""Read and write CoNLL-U, CoNLL-U Plus and CoNLL-X.

Rows do not pass through the `conllu` library, whose defaults split at double spaces, cut `Gloss=x=y`
short and drop plain comments. Fields split at tabs only, and their text is kept as it is.
"""

import re
from collections import defaultdict
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import numpy as np

from lingblame import limits
from lingblame.arrays import Ints, Strings, map_distinct, strings
from lingblame.errors import LingblameError, error_at
from lingblame.formats.corpus import NO_HEAD, Block, Corpus, Multiword, sentence_too_long
from lingblame.formats.text import Text, read_text, write_text

COLUMNS = ("ID", "FORM", "LEMMA", "UPOS", "XPOS", "FEATS", "HEAD", "DEPREL", "DEPS", "MISC")
ANNOTATION = {"LEMMA": "lemma", "UPOS": "upos", "XPOS": "xpos", "FEATS": "feats", "DEPREL": "relation"}
_FREE_TEXT = ("FORM", "LEMMA", "MISC")
_HEADER = re.compile(r"#\s*global\.columns\s*=(.*)")
_COMMENT = re.compile(r"#([^=]+)=(.*)")
_NEW_DOCUMENT = re.compile(r"#\s*newdoc(?:[ _]id\s*=(.*)|\s*)")
_RANGE = re.compile(r"([0-9]{1,9})-([0-9]{1,9})")
_EMPTY_NODE = re.compile(r"[0-9]+\.[0-9]+")
_NUMBER = re.compile(r"[0-9]{1,9}")
_IDS = [str(position) for position in range(1, limits.SENTENCE_WORDS + 2)]


def read_conllu(path: Path, name: str | None = None) -> Corpus:
    return parse_conllu(read_text(path, name))


def write_conllu(path: Path, corpus: Corpus) -> None:
    write_text(path, format_conllu(corpus))


def parse_conllu(text: Text, default_columns: tuple[str, ...] = COLUMNS, *, restarts: bool = False) -> Corpus:
    """Read the words of a file. Heads may be missing and need not form trees: see `formats.trees`.

    With `restarts`, word IDs may start again at 1 inside a sentence, and its words are numbered through.
    """
    columns = declared_columns(text) or default_columns
    layout = _scan(text, columns, restarts)
    if not layout.rows:
        raise error_at(text.name, 1, "the file holds no sentence")
    line = np.array(layout.line)
    cells = "\t".join(layout.rows).split("\t")
    table = {name: strings(cells[index :: len(columns)]) for index, name in enumerate(columns)}
    if columns[-1] not in _FREE_TEXT:
        # Editors leave spaces at the ends of lines, and `nsubj ` would silently be another relation.
        table[columns[-1]] = map_distinct(lambda cell: cell.rstrip(" "), table[columns[-1]])
    _check_forms(text.name, table["FORM"], line)
    unknown = strings(["_"] * len(line))
    annotation: dict[str, Any] = {
        attribute: np.where(table[name] == "", "_", table[name]) if name in table else unknown
        for name, attribute in ANNOTATION.items()
    }
    head = _parse_heads(text.name, table.get("HEAD", unknown), line)
    if layout.restarts:
        offset = np.arange(len(line)) - np.repeat(layout.starts[:-1], np.diff(layout.starts)) + 1
        head += np.where(head > 0, offset - table["ID"].astype(np.int64), 0)
    return Corpus(
        name=text.name,
        starts=np.array(layout.starts),
        line=line,
        form=table["FORM"],
        head=head,
        extra={name: values for name, values in table.items() if name not in COLUMNS},
        multiwords=layout.multiwords,
        blocks=_cut_blocks(text, layout.ends, columns),
        notes=_restart_notes(text.name, layout.restarts),
        **annotation,
    )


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
    fields = [(columns.index(name), column) for name, column in values.items() if name in columns]
    line = corpus.line.tolist()
    output = []
    if columns != COLUMNS and not any(map(_HEADER.fullmatch, corpus.blocks[0].lines)):
        output.append("# global.columns = " + " ".join(columns))
    for block, words in zip(corpus.blocks, corpus.sentences(), strict=True):
        lines = block.lines.copy()
        for word in range(words.start, words.stop):
            row = line[word] - block.first_line
            cells = lines[row].split("\t")
            for index, column in fields:
                if (cells[index] or "_") != column[word]:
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
            elif (comment := _COMMENT.fullmatch(line)) and not _HEADER.fullmatch(line):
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
        if match := _HEADER.fullmatch(line):
            columns = tuple(match[1].split())
            if not {"ID", "FORM"} <= set(columns) or len(set(columns)) < len(columns):
                raise error_at(text.name, number, "global.columns must name ID and FORM, and no column twice")
            return columns
        if line.strip() and not line.startswith("#"):
            break
    return None


@dataclass
class _Layout:
    """Where the words and sentences of a file are."""

    rows: list[str] = field(default_factory=list)
    line: list[int] = field(default_factory=list)
    starts: list[int] = field(default_factory=lambda: [0])
    ends: list[int] = field(default_factory=list)
    multiwords: list[Multiword] = field(default_factory=list)
    restarts: list[int] = field(default_factory=list)
    """The lines at which the IDs start again inside a sentence."""


def _scan(text: Text, columns: tuple[str, ...], restarts: bool) -> _Layout:
    layout = _Layout()
    rows, row_lines = layout.rows, layout.line
    tabs, id_column, form_column = len(columns) - 1, columns.index("ID"), columns.index("FORM")
    words = range_end = range_line = 0
    last_allowed = limits.SENTENCE_WORDS
    for number, line in enumerate([*text.lines, ""], 1):
        is_row = line.count("\t") == tabs
        identifier = line.split("\t", id_column + 1)[id_column] if is_row else ""
        if restarts and words and range_end <= words and identifier.partition("-")[0] == "1":
            layout.restarts.append(number)
            words = range_end = 0
        if identifier == _IDS[words] and (id_column == 0 or line[0] != "#" or line[1] != " "):
            if len(rows) == last_allowed:
                raise sentence_too_long(text.name, number)
            rows.append(line)
            row_lines.append(number)
            words += 1
        elif not line.strip():
            if range_end > words:
                raise error_at(text.name, range_line, "the sentence ends before this multiword token does")
            if words:
                layout.starts.append(len(rows))
                layout.ends.append(number)
                last_allowed = len(rows) + limits.SENTENCE_WORDS
            words = range_end = 0
        elif span := _RANGE.fullmatch(identifier):
            first, last, form = int(span[1]), int(span[2]), line.split("\t")[form_column]
            if first != words + 1 or last < first or range_end > words:
                raise error_at(text.name, number, f"the range {identifier} does not fit the words around it")
            if not form.strip():
                raise error_at(text.name, number, "FORM is empty")
            layout.multiwords.append(Multiword(len(rows), len(rows) + last - words, form))
            range_end, range_line = last, number
        elif not line.startswith("#") and not _EMPTY_NODE.fullmatch(identifier):
            raise error_at(text.name, number, _row_fault(line, len(columns), identifier, words + 1))
    return layout


def _restart_notes(name: str, lines: list[int]) -> tuple[str, ...]:
    text = f"{name}: word IDs start again at 1 with no blank line before them"
    reading = "as in the official scorer, the sentence goes on"
    return (f"{text} ({len(lines)}, first at line {lines[0]}); {reading}",) if lines else ()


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


def _cut_blocks(text: Text, ends: list[int], columns: tuple[str, ...]) -> list[Block]:
    """Give every line to a sentence; what follows the last sentence goes with it."""
    bounds = [0, *ends[:-1], len(text.lines)]
    return [
        Block(bounds[index] + 1, text.lines[bounds[index] : bounds[index + 1]], columns)
        for index in range(len(ends))
    ]


def _check_forms(name: str, form: Strings, line: Ints) -> None:
    empty = np.flatnonzero(form == "")
    if len(empty):
        raise error_at(name, line[empty[0]], "FORM is empty")


def _parse_heads(name: str, column: Strings, line: Ints) -> Ints:
    values = column.tolist()
    heads = {"_": NO_HEAD, "": NO_HEAD}
    for value in dict.fromkeys(values):
        if _NUMBER.fullmatch(value):
            heads[value] = int(value)
        elif value not in heads:
            raise error_at(name, line[values.index(value)], f"HEAD is {value[:40]!r}, not a word ID or 0")
    return np.fromiter(map(heads.__getitem__, values), dtype=np.int64, count=len(values))
