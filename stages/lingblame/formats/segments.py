"""Read a text for each segment: from lines, from lines with ids, or from a column of a table."""

import json
import re
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, field, replace
from statistics import median_low
from typing import Literal

import numpy as np
import pandas as pd

from lingblame.core.corpus import Corpus
from lingblame.formats.frames import Frame, corpus_of
from lingblame.formats.inputs import Input
from lingblame.formats.text import Text
from lingblame.formats.user_tables import read_user_table
from lingblame.support.arrays import Strings, strings
from lingblame.support.errors import LingblameError, error_at

Layout = Literal["auto", "lines", "kaldi", "trn", "table"]
CANARY = "CANARY GUID"
"""Starts the first line of WMT's files since 2024, to keep them out of training data."""

_ID_COLUMNS = ("id", "utt_id", "utterance_id", "seg_id", "segment", "sent_id", "audio_filepath", "path")
_WITH_ID = {
    "kaldi": re.compile(r"\s*(?P<id>\S+)(?P<text>.*)"),
    "trn": re.compile(r"(?P<text>.*)\((?P<id>[^\s()]+)\)\s*"),
}
_ID_LIKE = re.compile(r"[\d_]")
_CONLLU_ROW = re.compile(r"1(-\d+)?(\t[^\t]*){9}")
_JSON_LIKE = re.compile(r'\s*(\[?\s*\{\s*"|"[^"]*"\s*:|[\[\]{}][\[\]{},\s]*$)')
_SAMPLE_LINES = 200


@dataclass(frozen=True)
class Wanted:
    """Which text of a file is meant."""

    option: str = "reference_column"
    column: str | None = None
    """The value of that option."""
    usual: Sequence[str] = ("text",)
    """The columns to try without it, in lower case."""
    layout: Layout = "auto"
    may_have_ids: bool = False
    """Whether `auto` looks for ids in lines."""
    known_ids: Collection[str] = ()
    metadata: Mapping[str, str] = field(default_factory=dict)
    """Columns that a table must have, by the metadata that they give."""


@dataclass(frozen=True)
class Segments:
    name: str
    texts: list[str]
    lines: Sequence[int]
    ids: list[str] | None = None
    unit: str = "line"
    column: str | None = None
    words: Corpus | None = None
    """The words, if a frame gave them one by one."""
    metadata: Mapping[str, Strings] = field(default_factory=dict)
    notes: tuple[str, ...] = ()

    def place(self, segment: int) -> str:
        return f"{self.name}, {self.unit} {self.lines[segment]}"


def read_segments(file: Input, wanted: Wanted) -> Segments:
    content = read_user_table(file) if is_parquet(file) else file.read()
    if isinstance(content, Text):
        filled = [line for line in content.lines[: 10 * _SAMPLE_LINES] if line.strip()][:_SAMPLE_LINES]
        layout = _layout(content, filled, wanted) if wanted.layout == "auto" else wanted.layout
        if layout != "table":
            return _without_canary(of_lines(content)) if layout == "lines" else _with_ids(content, layout)
        content = _json(content) if _is_json(filled) else read_user_table(replace(file, content=content))
    return _of_words(content) if "form" in content.table and not wanted.column else _of_table(content, wanted)


def is_parquet(file: Input) -> bool:
    return file.name.lower().endswith((".parquet", ".pq"))


def of_lines(text: Text) -> Segments:
    for number, line in enumerate(text.lines, 1):
        if "\r" in line and "\r" in line.rstrip():
            raise error_at(text.name, number, "a line ends with CR alone; save the file with LF or CRLF ends")
    return Segments(text.name, text.lines, range(1, len(text.lines) + 1))


def with_source(corpus: Corpus, file: Input) -> Corpus:
    """Give each sentence the line of `file` that has the number of its own line."""
    source, has_words = of_lines(file.text()).texts, np.diff(corpus.starts) > 0
    lines = corpus.line[corpus.starts[:-1][has_words]]
    if corpus.unit != "line" or (lines != corpus.line[corpus.starts[1:][has_words] - 1]).any():
        raise LingblameError(f"{file.name}: a source goes with text that has one segment a line")
    last = max((number for number, text in enumerate(source, 1) if text.strip()), default=0)
    # Human judges see only some of the lines.
    if len(source) < lines.max() or (last > lines.max() and corpus.written_by is None):
        raise LingblameError(
            f"{file.name}: has {last:,} lines, but {corpus.name} has text up to line {lines.max():,}; "
            "the source must have the same lines"
        )
    texts = strings([None] * corpus.sentence_count)
    texts[has_words] = strings(source)[lines - 1]
    return replace(corpus, metadata={**corpus.metadata, "source": texts})


def _layout(text: Text, filled: list[str], wanted: Wanted) -> Layout:
    if not filled:
        return "lines"
    if any(map(_CONLLU_ROW.fullmatch, filled)):
        raise LingblameError(f"{text.name}: is CoNLL-U; give the text a segment a line, and this as --tagged")
    is_csv = re.search(r"\.csv(\.\w+)?$", text.name.lower())
    is_table = is_csv or re.search(r"\.tsv(\.\w+)?$", text.name.lower())
    header = {cell.strip(' "').lower() for cell in re.split("\t" if "\t" in filled[0] else "[,;]", filled[0])}
    names = {wanted.column.lower()} if wanted.column else set(wanted.usual)
    has_header = header & names and (is_table or wanted.column or "\t" in filled[0])
    if is_csv or has_header or _is_json(filled):
        return "table"
    tabs = median_low(line.strip().count("\t") for line in filled)
    for layout in ("trn", "kaldi") if wanted.may_have_ids and tabs < 2 else ():
        if _has_ids([_WITH_ID[layout].fullmatch(line) for line in filled], wanted):
            return layout
    if tabs and (len(filled) > 1 or is_table):
        raise LingblameError(
            f"{text.name}: most lines have a tab, as in a table. Start it with a header, and name the column "
            f"with the option {wanted.option}; or set the option layout to lines or kaldi"
        )
    return "lines"


def _has_ids(lines: list[re.Match[str] | None], wanted: Wanted) -> bool:
    """Whether most are gold's ids, or nearly all have a digit or `_` and few repeat, as no words do."""
    found = [line for line in lines if line]
    if 2 * sum(line["id"] in wanted.known_ids for line in found) > len(lines):
        return True
    ids = [line["id"] for line in found if _ID_LIKE.search(line["id"])]
    is_one_number = len(lines) == 1 and not any(map(str.isalpha, "".join(ids)))
    has_text = any(line["text"].strip() for line in found)
    return len(ids) >= 0.9 * len(lines) and 2 * len(set(ids)) > len(ids) and has_text and not is_one_number


def _without_canary(segments: Segments) -> Segments:
    if not (segments.texts and segments.texts[0].startswith(CANARY)):
        return segments
    note = "WMT's canary line is left out"
    return replace(segments, texts=segments.texts[1:], lines=segments.lines[1:], notes=(note,))


def _with_ids(text: Text, layout: str) -> Segments:
    texts, lines, ids = [], [], []
    for number, line in enumerate(of_lines(text).texts, 1):
        if found := _WITH_ID[layout].fullmatch(line):
            texts.append(found["text"].strip())
            lines.append(number)
            ids.append(found["id"])
        elif line.strip():
            raise error_at(text.name, number, "does not end with an id in brackets, as a line of trn does")
    place = "first" if layout == "kaldi" else "last"
    note = f"the {place} field of each line is read as its id (layout {layout})"
    return _distinct(Segments(text.name, texts, lines, ids, notes=(note,)))


def _distinct(segments: Segments) -> Segments:
    first: dict[str, int] = {}
    for index, key in enumerate(segments.ids or ()):
        if first.setdefault(key, index) != index:
            earlier = f"{segments.unit} {segments.lines[first[key]]}"
            raise LingblameError(f"{segments.place(index)}: the id {key[:80]} is also that of {earlier}")
    return segments


def _is_json(filled: list[str]) -> bool:
    """Also with a comment or a code fence, so that its syntax is never scored as words."""
    return 2 * len(list(filter(_JSON_LIKE.match, filled))) > len(filled)


def _json(text: Text) -> Frame:
    """An array of objects, or an object on each line."""
    if not next(line for line in text.lines if line.strip()).lstrip().startswith("["):
        return _json_lines(text)
    try:
        rows = [{**row} for row in json.loads("\n".join(text.lines))]
    except (ValueError, TypeError, RecursionError) as fault:
        raise error_at(text.name, getattr(fault, "lineno", 1), "is no JSON array of objects") from None
    return Frame(text.name, pd.DataFrame(rows, dtype=object))


def _json_lines(text: Text) -> Frame:
    rows = {}
    for number, line in enumerate(text.lines, 1):
        if line.strip():
            try:
                rows[number] = {**json.loads(line)}
            except (ValueError, TypeError, RecursionError):
                cause = "is no JSON object; give one on each line, or an array of them"
                raise error_at(text.name, number, cause) from None
    return Frame(text.name, pd.DataFrame(list(rows.values()), list(rows), dtype=object), by_line=True)


def _of_words(frame: Frame) -> Segments:
    words = corpus_of(frame)
    texts = [" ".join(words.form[sentence]) for sentence in words.sentences()]
    ids = cells(frame, "sentence")[words.starts[:-1]].tolist()
    lines = words.line[words.starts[:-1]].tolist()
    return Segments(frame.name, texts, lines, ids, words.unit, words=words, metadata=words.metadata)


def _of_table(frame: Frame, wanted: Wanted) -> Segments:
    table, names = frame.table, {str(name).lower(): name for name in frame.table.columns}
    usual = next((names[name] for name in wanted.usual if name in names), None)
    if (column := wanted.column or usual) is None:
        found = ", ".join(map(str, table.columns[:20]))
        raise LingblameError(
            f"{frame.name}: name the column of the text with the option {wanted.option}; it has {found}"
        )
    frame.require(column, *wanted.metadata.values())
    keys = (cells(frame, names[name]).tolist() for name in _ID_COLUMNS if name in names)
    ids = next((each for each in keys if all(each) and len(set(each)) == len(each)), None)
    known: dict[str, str] = {key: names[key] for key in ("document", "source") if key in names}
    metadata = {key: cells(frame, name) for key, name in {**known, **wanted.metadata}.items()}
    return Segments(
        frame.name,
        cells(frame, column).tolist(),
        table.index.tolist() if frame.by_line else range(len(table)),
        ids,
        "line" if frame.by_line else "row",
        column,
        metadata={key: np.where(values == "", strings([None]), values) for key, values in metadata.items()},
        notes=() if wanted.column else (f"the text is read from the column {column}",),
    )


def cells(frame: Frame, column: str) -> Strings:
    """A column as text. A missing cell is empty, since pandas reads an empty text so."""
    values = frame.table[column]
    return strings(
        [
            "" if absent else str(cell)
            for cell, absent in zip(values.tolist(), values.isna().tolist(), strict=True)
        ]
    )
