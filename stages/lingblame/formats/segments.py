"""Read a text for each segment: from lines, from a column of a table, or from a toolkit's own file."""

import re
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Literal

import numpy as np
import pandas as pd

from lingblame.core.corpus import Corpus
from lingblame.formats import fairseq, sclite
from lingblame.formats.frames import Frame, corpus_of
from lingblame.formats.inputs import Input
from lingblame.formats.pairing import ID_NAMES, Rows, id_columns, pair_by_id, require_same_index
from lingblame.formats.roles import (
    Role,
    find_column,
    gold_column,
    is_marked,
    output_column,
    require_column,
    with_names,
)
from lingblame.formats.tables import cells, content_of, is_table, plain_name, read_table
from lingblame.formats.text import Text
from lingblame.support.arrays import Strings, strings
from lingblame.support.errors import LingblameError, error_at

Layout = Literal["auto", "lines", "table", "kaldi", "trn", "stm", "ctm", "fairseq"]
CANARY = "CANARY GUID"
"""Starts the first line of WMT's files since 2024, to keep them out of training data."""

_TEXT_NAMES = ("text", "sentence", "transcript", "transcription", "translation", "translation_text", "mt")
_WORD_COLUMNS = ("sentence", "form", "lemma", "upos", "feats")
_METADATA = (Role("documents", ("document",)), Role("source texts", ("source", "src")))
_WITH_ID = {"kaldi": re.compile(r"\s*(?P<id>\S+)(?P<text>.*)"), "trn": sclite.TRN}
_TSV = re.compile(r"\.tsv(\.\w+)?$", re.IGNORECASE)
_CODE = re.compile(r"(?=.*\d)[!-~]+")
_ID_LIKE = re.compile(r"[\d_]")
_BARE_HEADER = re.compile(r'[\w"-]*([,;][\w"-]+)+')
_FOREIGN = {
    re.compile(r"1(-\d+)?(\t[^\t]*){9}$"): "is CoNLL-U; give the text a segment a line, and this as --tagged",
    re.compile(r"\[?[\d:]+:\d\d[.,]\d+ --> "): "has the times of subtitles; give the text alone",
    re.compile(r"\s*<seg id="): "is XML or SGML; give the text alone, a segment a line",
}
_FIELDS = {
    re.compile(r"\d+ \|\|\| "): "is an n-best list; give the best text of each segment alone, one a line",
    re.compile(r"(?=[\w./-]*\d)[\w./-]+(\||[,;][^\s\d])"): (
        "its lines start with an id and a separator. Save it as a CSV or TSV table with a header, such as id "
        "and text"
    ),
}
_SPELT_LIST = re.compile(r"""\[['"].*['"]\]""", re.DOTALL)
_SAMPLE_LINES = 200
_LEAST_LINES = 3


@dataclass(frozen=True)
class Segments(Rows):
    layout: str = "lines"
    column: str | None = None
    words: Corpus | None = None
    """The words, if a frame gave them one by one."""
    timed: Sequence[sclite.Timed] = ()
    """The records of an STM or CTM file."""
    metadata: Mapping[str, Strings] = field(default_factory=dict)
    notes: tuple[str, ...] = ()


@dataclass(frozen=True)
class Reading:
    """Which text of a file is meant."""

    side: fairseq.Side = "reference"
    layout: Layout = "auto"
    column: str | None = None
    id_column: str | None = None
    kept: Sequence[str] = ()
    """Columns that a table must have, and that become metadata."""
    is_speech: bool = False
    """Whether `auto` looks for ids and times in lines."""
    gold: Rows | None = None
    """What the text will be paired with."""

    @property
    def role(self) -> Role:
        if self.side == "source":
            return Role("source text", ("source", "src"))
        return Role(self.side, _TEXT_NAMES, f"{self.side}_column", self.column)


def read_segments(file: Input, reading: Reading) -> Segments:
    content = content_of(file)
    if isinstance(content, Text):
        layout = _layout(content, reading) if reading.layout == "auto" else reading.layout
        if layout != "table":
            return _without_tabs(_of_text(content, layout, reading.side), reading)
    frame = read_table(replace(file, content=content))
    if "form" in map(plain_name, frame.table.columns) and not reading.column:
        return _of_words(frame, reading, file.system)
    return _of_table(_flattened(frame), reading, file.system)


def as_lines(file: Input) -> Text:
    """For text that is paired by its line numbers. Each row of a table, or each list of tokens, is a line."""
    content = content_of(file)
    if isinstance(content, Text):
        if not _has_columns(content, Reading()):
            return content
        content = read_table(replace(file, content=content))
    if list(content.table.columns) == ["labels"]:
        return Text(content.name, [" ".join(map(str, each)) for each in content.table["labels"]])
    texts = cells(content, require_column(content, Role("text", _TEXT_NAMES))).tolist()
    require_same_index((), rows := Rows.of_table(content))
    for name, ids in rows.ids.items():
        if name in content.table and all(map(str.isdecimal, ids)):
            falls = np.diff(np.array(ids, dtype=np.float64), prepend=0) < 0
            content.refuse(name, falls, "is out of order; these rows are paired by position, so sort them")
    return Text(content.name, [text.replace("\n", " ") for text in texts])


def with_source(corpus: Corpus, file: Input) -> Corpus:
    """Give each sentence its source text: by id, by position, or by the number of its line."""
    if corpus.written_by is not None and "source" in corpus.metadata:
        raise LingblameError(f"{file.name}: has no use, as {corpus.name} holds the source texts")
    known = [each or "" for each in corpus.metadata.get("sent_id", ())]
    starts = np.minimum(corpus.starts[:-1], len(corpus) - 1)
    gold = Rows(
        corpus.name, corpus.line[starts].tolist(), ids={"id": known} if known else {}, unit=corpus.unit
    )
    source = read_segments(file, Reading("source", gold=gold))
    is_whole, size = corpus.written_by is None, corpus.sentence_count
    if is_whole and (pairing := pair_by_id(gold, source)):
        texts = strings(source.texts)[pairing.row]
    elif is_whole and filled_length(source.texts) <= size <= len(source.texts):
        texts = strings(source.texts[:size])
    else:
        texts = _by_line(corpus, source)
    return replace(corpus, metadata={**corpus.metadata, "source": texts})


def filled_length(texts: Sequence[str]) -> int:
    """Without the blank lines at the end."""
    return next((size for size in range(len(texts), 0, -1) if texts[size - 1].strip()), 0)


def _by_line(corpus: Corpus, source: Segments) -> Strings:
    """For a corpus that keeps only some lines of its text, such as those that people rated."""
    has_words = np.diff(corpus.starts) > 0
    lines = corpus.line[corpus.starts[:-1][has_words]]
    numbers = np.add(source.lines, source.unit == "row").tolist()
    by_line, filled = dict(zip(numbers, source.texts, strict=True)), filled_length(source.texts)
    is_by_line = corpus.unit == "line" and (lines == corpus.line[corpus.starts[1:][has_words] - 1]).all()
    is_longer = filled and numbers[filled - 1] > lines.max() and corpus.written_by is None
    if not is_by_line or is_longer or "sent_id" in corpus.metadata or lines.max() > max(numbers, default=0):
        raise LingblameError(
            f"{source.name}: has {filled:,} segments, but {corpus.name} has {corpus.sentence_count:,}; "
            "the source must have the same ones"
        )
    texts = strings([None] * corpus.sentence_count)
    texts[has_words] = [by_line.get(line) for line in lines.tolist()]
    return texts


def _layout(text: Text, reading: Reading) -> str:
    filled = [line for line in text.lines[: 10 * _SAMPLE_LINES] if line.strip()][:_SAMPLE_LINES]
    if not filled:
        return "lines"
    for pattern, cause in _FOREIGN.items():
        if any(map(pattern.match, filled)):
            raise LingblameError(f"{text.name}: {cause}")
    if fairseq.is_log(text):
        return "fairseq"
    if _has_columns(text, reading):
        return "table"
    if reading.is_speech and (timed := sclite.timed_layout(text.name, filled)):
        return timed
    for pattern, cause in _FIELDS.items():
        if _is_nearly_all(map(pattern.match, filled), filled):
            raise LingblameError(f"{text.name}: {cause}")
    known = {key.lower() for key in (reading.gold and reading.gold.distinct_ids) or ()}
    for layout in ("trn", "kaldi"):
        found = list(filter(None, map(_WITH_ID[layout].fullmatch, filled)))
        if 2 * sum(line["id"].lower() in known for line in found) > len(filled):
            return layout
        if reading.side != "source" and _has_ids(text.name, layout, found, filled, reading):
            return layout
    return "lines"


def _has_columns(text: Text, reading: Reading) -> bool:
    """Running text may start with a word such as `text` too, so that alone makes no header."""
    line, is_likely = next(filter(str.strip, text.lines), ""), _TSV.search(text.name) or reading.column
    names = {plain_name(cell.strip(' "')) for cell in re.split("\t" if "\t" in line else "[,;]", line)}
    usual = {*ID_NAMES, *_TEXT_NAMES, *reading.role.names, *map(plain_name, filter(None, [reading.column]))}
    is_named = bool(names & usual) or any(is_marked(name, reading.role) for name in names)
    return is_table(text) or (is_named and bool(is_likely or "\t" in line or _BARE_HEADER.fullmatch(line)))


def _has_ids(name: str, layout: str, found: list[re.Match[str]], lines: list[str], reading: Reading) -> bool:
    """Ids have a digit or `_`, or stand in brackets and never repeat. Refuses if they could be words."""
    ids = [line["id"] for line in found]
    are_distinct, are_many = len(set(ids)) == len(ids), len(ids) >= _LEAST_LINES
    is_bracketed = layout == "trn" and ((are_distinct and are_many) or ".trn" in name.lower())
    words = [(line["text"].split() or [""])[0] for line in found]
    if not _is_nearly_all(ids if is_bracketed else map(_ID_LIKE.search, ids), lines) or not any(words):
        return False
    are_numbers = not any(map(str.isalpha, "".join(ids)))
    alike = (_ID_LIKE.search(word) and word.isdecimal() == are_numbers for word in words)
    # As in spoken digits, or syllables with tone numbers.
    are_like_words = layout == "kaldi" and "\t" not in lines[0] and _is_nearly_all(alike, lines)
    if reading.is_speech and not are_like_words:
        return len(lines) > 1 or not are_numbers
    if are_distinct and (reading.is_speech or (are_many and not are_like_words)):
        raise LingblameError(
            f"{name}: each line has a field such as {ids[0][:40]}, which could be an id or a word. Set the "
            f"option layout to {layout} for ids, or to lines for words"
        )
    return False


def _is_nearly_all(marks: Iterable[object], lines: Sequence[str]) -> bool:
    return sum(map(bool, marks)) >= 0.9 * len(lines)


def _without_tabs(segments: Segments, reading: Reading) -> Segments:
    """The other columns of a table that lacks its header would be scored as words."""
    filled = [text for text in map(str.strip, segments.texts) if text]
    is_sure = len(filled) > 1 or _TSV.search(segments.name)
    if is_sure and reading.side != "source" and 2 * sum("\t" in text for text in filled) > len(filled):
        raise LingblameError(
            f"{segments.name}: most lines have a tab, as in a table. Start it with a header that names each "
            "column, such as id, speaker and text"
        )
    return segments


def _of_text(text: Text, layout: str, side: fairseq.Side) -> Segments:
    if layout in ("stm", "ctm"):
        return _of_timed(text, layout)
    if layout == "fairseq":
        ids, lines, texts = zip(*fairseq.read_log(text, side), strict=True)
        note = f"is read as a log of fairseq, for its {side}"
        return Segments(text.name, lines, texts, {"id": list(map(str, ids))}, layout=layout, notes=(note,))
    if layout != "lines":
        return _with_ids(text, layout)
    skipped = 1 if text.lines and text.lines[0].startswith(CANARY) else 0
    notes = ("WMT's canary line is left out",) * skipped
    return Segments(text.name, range(1 + skipped, len(text.lines) + 1), text.lines[skipped:], notes=notes)


def _with_ids(text: Text, layout: str) -> Segments:
    texts, lines = [], dict[str, int]()
    for number, line in enumerate(text.lines, 1):
        if found := _WITH_ID[layout].fullmatch(line):
            if (first := lines.setdefault(found["id"], number)) != number:
                cause = f"the id {found['id'][:80]} is also that of line {first}"
                remedy = "give each line its own, or none. If it is a word, set the option layout=lines"
                raise error_at(text.name, number, f"{cause}; {remedy}")
            texts.append(found["text"].strip())
        elif line.strip() and not line.startswith(";;"):
            raise error_at(text.name, number, "does not end with an id in brackets, as a line of trn does")
    place = "first" if layout == "kaldi" else "last"
    note = f"the {place} field of each line is read as its id (layout {layout})"
    return Segments(text.name, list(lines.values()), texts, {"id": list(lines)}, layout=layout, notes=(note,))


def _of_timed(text: Text, layout: str) -> Segments:
    """CTM gives a segment for each channel of a recording. A recording's segments are resampled together."""
    if layout == "ctm":
        records = sclite.read_ctm(text)
        segments = sclite.by_track(records)
        has_channels = len({each.recording for each in segments}) < len(segments)
        ids = [each.track if has_channels else each.recording for each in segments]
    else:
        records = sclite.read_stm(text)
        segments = [each for each in records if not each.is_ignored]
        ids = [f"{each.track} {each.start:.3f}-{each.end:.3f}" for each in segments]
        if len(set(ids)) < len(ids):
            ids = [f"{key} {each.speaker}" for key, each in zip(ids, segments, strict=True)]
    recordings = [each.recording for each in segments]
    return Segments(
        text.name,
        [each.line for each in segments],
        [each.text for each in segments],
        {"id": ids},
        {
            "recording": recordings,
            "track": [each.track for each in segments],
            "start": [f"{each.start:.3f}" for each in segments],
        },
        layout=layout,
        timed=records,
        metadata={"document": strings(recordings)},
        notes=(f"is read as {layout.upper()}",),
    )


def _of_words(frame: Frame, reading: Reading, system: str | None) -> Segments:
    frame = with_names(frame, *_WORD_COLUMNS)
    if reading.gold and reading.side == "output":
        role = Role("output", ("form",))
        known = [*_WORD_COLUMNS, "position", "xpos", "head", "relation", "document"]
        column = output_column(frame, role, system=system, known=known)
        frame = with_names(frame, replace(role, chosen=column))
    words = corpus_of(frame)
    texts = [" ".join(words.form[sentence]) for sentence in words.sentences()]
    lines, ids = words.line[words.starts[:-1]].tolist(), cells(frame, "sentence")[words.starts[:-1]].tolist()
    return Segments(
        frame.name,
        lines,
        texts,
        {},
        {"sentence": ids},
        words.unit,
        layout="words",
        words=words,
        metadata=words.metadata,
    )


def _flattened(frame: Frame) -> Frame:
    """Hugging Face keeps both languages in one cell. Its keys become columns such as `translation.en`."""
    column = find_column(frame, Role("translations", ("translation",)))
    if column is None or not all(isinstance(cell, Mapping) for cell in frame.table[column]):
        return frame
    parts = pd.DataFrame(frame.table[column].tolist(), frame.table.index, dtype=object)
    named = {f"{column}.{key}": parts[key].to_numpy() for key in parts}
    return replace(frame, table=frame.table.drop(columns=column).assign(**named))


def _of_table(frame: Frame, reading: Reading, system: str | None) -> Segments:
    known = {role.names[0]: column for role in _METADATA if (column := find_column(frame, role)) is not None}
    column = _text_column(frame, reading, system, list(known.values()))
    known |= {name: require_column(frame, Role(name, (), chosen=name)) for name in reading.kept}
    # Tools that allow several references put even a single one into a list.
    unwrapped = frame.table[column].map(
        lambda cell: cell[0] if isinstance(cell, list | tuple | np.ndarray) and len(cell) == 1 else cell
    )
    texts = cells(replace(frame, table=unwrapped.to_frame()), column).tolist()
    if all(map(_SPELT_LIST.fullmatch, texts)):
        raise LingblameError(f"{frame.name}: the column {column} holds lists; give one string in each cell")
    metadata = {key: cells(frame, name) for key, name in known.items()}
    return replace(
        Segments.of_table(frame, texts, taken=[column], chosen=reading.id_column),
        layout="table",
        column=column,
        metadata={key: np.where(values == "", strings([None]), values) for key, values in metadata.items()},
        notes=(f"the text is read from the column {column}",)
        * (len(frame.table.columns) > 1 and not reading.column),
    )


def _text_column(frame: Frame, reading: Reading, system: str | None, known: list[str]) -> str:
    role, columns = reading.role, frame.table.columns
    if list(columns) == ["labels"]:
        raise LingblameError(
            f"{frame.name}: is a list of lists; give a string for each segment, several outputs as a dict by "
            "name, and several references as a list of Series"
        )
    plain = [each for each in columns if plain_name(each) in _TEXT_NAMES]
    numbered = [each for each in plain if plain_name(each) == "sentence" and _holds_codes(frame, each)]
    if numbered and len(columns) > 1:
        role = replace(role, names=tuple(name for name in role.names if name != "sentence"))
    if reading.side == "source":
        return find_column(frame, role) or require_column(frame, replace(role, names=_TEXT_NAMES))
    if reading.gold is None or reading.side == "reference":
        column = gold_column(frame, role)
    else:
        chosen = plain_name(reading.id_column)
        ids = [*id_columns(frame, reading.gold), *(each for each in columns if plain_name(each) == chosen)]
        column = output_column(frame, role, system=system, known=[*known, *ids, *numbered])
    rivals = [each for each in plain if not _holds_codes(frame, each)]
    if rivals and not role.chosen and _holds_codes(frame, column):
        raise LingblameError(
            f"{frame.name}: the column {column} holds numbers or ids, and {rivals[0]} holds text; choose the "
            f"{role.title} with the option {role.option}"
        )
    return column


def _holds_codes(frame: Frame, column: str) -> bool:
    return all(_CODE.fullmatch(str(cell)) for cell in frame.table[column])
