"""Read MQM ratings as Google publishes them (Freitag et al. 2021): a row for each error, of all systems."""

import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from lingblame.formats.error_spans import Judged, Judgements, Span
from lingblame.formats.frames import Frame
from lingblame.formats.inputs import Input
from lingblame.formats.pairing import likeness, stems
from lingblame.formats.roles import Role, find_column, require_column
from lingblame.formats.segments import CANARY
from lingblame.formats.tables import cells, content_of, plain_name, read_table, row_numbers
from lingblame.formats.text import Text, composed
from lingblame.support.errors import LingblameError

_ROLES = {
    "system": Role("systems", ("system",)),
    "segment": Role("segments' ids", ("seg_id", "globalsegid", "segment")),
    "target": Role("translations", ("target",)),
    "category": Role("categories", ("category",)),
    "severity": Role("severities", ("severity",)),
    "document": Role("documents", ("doc", "document")),
    "rater": Role("raters", ("rater", "rater_id", "annotator", "annotator_id")),
    "source": Role("source texts", ("source",)),
}
_OPTIONAL = ("document", "rater", "source")
_SEGMENT_KEY = ("system", "document", "segment")
_IN_DOCUMENT = Role("segments' numbers in their documents", ("docsegid", "doc_id"))
_MAROT = (
    "system",
    "doc",
    "docSegId",
    "globalSegId",
    "rater",
    "source",
    "target",
    "category",
    "severity",
    "metadata",
)
_PENALTIES = {"no-error": 0, "neutral": 0, "hotw-test": 0, "minor": 1, "major": 5}
_NON_TRANSLATION, _MINOR_PUNCTUATION = 25, 0.1
_SAME_SEGMENT = 0.2
_NOT_THE_SYSTEMS = re.compile(r"source[\W_]*(error|issue)|reinterpretation", re.IGNORECASE)
_UNTRANSLATED = re.compile(r"non[\W_]*translation", re.IGNORECASE)
_REMARKS = ("comment", "comments", "metadata")
_HYPHENATED = re.compile(r"^(no|non|hotw)[ _]", re.IGNORECASE)
_MARK = re.compile(r"</?v>")
_SPAN = re.compile(r"<v>(.*?)(?:</v>|$)", re.DOTALL)
_SEVERAL_RATERS = "in segments with several raters, penalties are averaged, and any rater marks a word"
_UNCLOSED = "spans without their </v> run to the end of the segment"
_OTHER_TEXT = "spans in a text that differs from the segment's first row are placed by their words"


class _Row(NamedTuple):
    system: str
    segment: str
    target: str
    category: str
    severity: str
    document: str
    rater: str
    source: str


def parse_mqm(file: Input, critical: float, *, only_shared: bool) -> Judgements:
    """A segment's score is the mean over its raters of their summed penalties."""
    frame = _table(file)
    segments: dict[tuple[str, str, str], Judged] = {}
    raters: dict[tuple[str, str, str], set[str]] = {}
    tally, unit = Counter[str](), "line" if frame.by_line else "row"
    for line, row in _rows(frame):
        text, key = _MARK.sub("", row.target), (row.system, row.document, row.segment)
        if key not in segments:
            source = _MARK.sub("", row.source) or None
            segments[key] = Judged(row.system, row.segment, text, line, row.document or None, source)
        segment = segments[key]
        if text != segment.text and likeness(stems(text), stems(segment.text)) < _SAME_SEGMENT:
            raise LingblameError(
                f"{frame.name}, {unit} {line}: is another translation than {unit} {segment.line}, though "
                f"both are segment {row.segment:.40} of {row.system:.40}; give each its own id"
            )
        raters.setdefault(key, set()).add(row.rater)
        if (penalty := _penalty(row, critical)) is None:
            known = ", ".join([*_PENALTIES, "critical"])
            raise LingblameError(
                f"{frame.name}, {unit} {line}: the severity {row.severity!r:.40} is none of {known}"
            )
        segment.score += penalty
        if penalty:
            _add_error(segment, row, text, penalty, tally)
        elif row.severity.lower() != "no-error":
            tally["neutral rows, checks on the rater and errors in the source mark no word"] += 1
    for key, segment in segments.items():
        segment.score /= len(raters[key])
        tally[_SEVERAL_RATERS] += len(raters[key]) > 1
    _name_by_document(list(segments.values()))
    notes = [f"{frame.name}: {what} ({count:,})" for what, count in tally.items() if count]
    judged = sorted(segments.values(), key=lambda each: each.system)
    return Judgements.of(frame.name, judged, notes, unit, only_shared=only_shared)


def _table(file: Input) -> Frame:
    """Rows may end before the comment, and since 2023 the header ends with a remark that no row has.

    Without a header, the columns are Marot's.
    """
    content = content_of(file)
    if not isinstance(content, Text):
        return read_table(replace(file, content=content))
    header = next(filter(str.strip, content.lines), "")
    is_bare = header.count("\t") >= len(_MAROT) - 2 and "severity" not in header.lower().split("\t")
    added = ["\t".join(_MAROT)] if is_bare else []
    header = added[0] if added else header
    tabs, needed = header.count("\t"), header.lower().partition("severity")[0].count("\t")
    lines = [
        line + "\t" * (tabs - found) if (found := line.count("\t")) >= needed else line
        for line in content.lines
    ]
    frame = read_table(replace(file, content=Text(content.name, [*added, *lines])))
    return replace(frame, table=frame.table.set_axis(frame.table.index - 1)) if added else frame


def _rows(frame: Frame) -> Iterator[tuple[int, _Row]]:
    """Without the canary, and without the rows that only carry metadata, which name no rater."""
    columns = {}
    for key, role in _ROLES.items():
        name = find_column(frame, role) if key in _OPTIONAL else _column(frame, role)
        values = [""] * len(frame.table) if name is None else cells(frame, name).tolist()
        columns[key] = (
            values if key in ("target", "source") else [composed(value.strip()) for value in values]
        )
        if key in ("system", "segment"):
            frame.refuse(str(name), np.array([not value for value in columns[key]]), "is empty")
    for key in ("category", "severity"):
        columns[key] = [_HYPHENATED.sub(r"\1-", value) for value in columns[key]]
    if not (has_raters := any(columns["rater"])):
        _require_one_rater(frame, list(zip(*(columns[key] for key in _SEGMENT_KEY), strict=True)))
    rows = zip(
        row_numbers(frame)[0].tolist(), map(_Row._make, zip(*columns.values(), strict=True)), strict=True
    )
    return (
        (line, row)
        for line, row in rows
        if not row.source.startswith(CANARY) and (row.rater or row.category or row.severity or not has_raters)
    )


def _require_one_rater(frame: Frame, segments: list[tuple[str, ...]]) -> None:
    """Raters under an unknown name would have their penalties summed, and not averaged."""
    known = {*_REMARKS, *(name for role in _ROLES.values() for name in role.names)}
    for column in (each for each in frame.table.columns if plain_name(each) not in known):
        if len({*zip(segments, map(str, frame.table[column]), strict=True)}) > len({*segments}):
            raise LingblameError(
                f"{frame.name}: has no column rater, and the column {column} varies within a segment. If it "
                "names the raters, call it rater. If each segment has one rater, add a column rater with any "
                "one name"
            )


def _column(frame: Frame, role: Role) -> str:
    """Marot lets the id across documents be a constant, and then counts the segments of each document."""
    if role is _ROLES["segment"] and (within := find_column(frame, _IN_DOCUMENT)):
        across = find_column(frame, role)
        return within if across is None or len(set(cells(frame, across))) == 1 else across
    return require_column(frame, role)


def _penalty(row: _Row, critical: float) -> float | None:
    category, severity = row.category.lower(), row.severity.lower()
    if not severity and category in ("", "no-error"):
        return 0
    penalty = critical if severity == "critical" else _PENALTIES.get(severity)
    if not penalty:
        return penalty
    if _NOT_THE_SYSTEMS.search(category):
        return 0
    if _UNTRANSLATED.search(category):
        return _NON_TRANSLATION
    return _MINOR_PUNCTUATION if severity == "minor" and "punctuation" in category else penalty


def _add_error(segment: Judged, row: _Row, text: str, penalty: float, tally: Counter[str]) -> None:
    if "omission" in row.category.lower():
        segment.omissions.append(" … ".join(_SPAN.findall(row.source)))
        return
    tally[_UNCLOSED] += row.target.count("<v>") > row.target.count("</v>")
    places = []
    for found in _SPAN.finditer(row.target):
        start, words = len(_MARK.sub("", row.target[: found.start()])), _MARK.sub("", found[1])
        if text != segment.text:
            tally[_OTHER_TEXT] += 1
            start = _nearest(words, segment.text, start)
        places.append((start, start + len(words)))
    whole = len(segment.text) if _UNTRANSLATED.search(row.category) else 0
    segment.spans += [
        Span(*place, row.severity.lower(), row.category or None, penalty) for place in places or [(0, whole)]
    ]


def _nearest(words: str, text: str, place: int) -> int:
    """Where the words start in the text; its end if they are not in it."""
    spaces = len(words) - len(words.lstrip())
    starts = [found.start() - spaces for found in re.finditer(re.escape(words.strip()), text)]
    return min(starts, key=lambda start: abs(start - place), default=len(text))


def _name_by_document(segments: list[Judged]) -> None:
    """Some files count the segments of each document from 1."""
    if len({(each.document, each.segment) for each in segments}) > len({each.segment for each in segments}):
        for each in segments:
            each.segment = f"{each.document}:{each.segment}"
