"""Read WMT's CSV of error span annotation (Kocmi et al. 2024), which points into the systems' texts."""

import json
import math
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from statistics import fmean
from typing import Any

from lingblame.formats.error_spans import Judged, Judgements, Span
from lingblame.formats.frames import Frame
from lingblame.formats.inputs import Input
from lingblame.formats.segments import as_lines
from lingblame.formats.tables import cells, content_of, split_rows
from lingblame.formats.text import Text
from lingblame.support.errors import LingblameError
from lingblame.support.wording import counted

_FIELDS = (
    "annotator, system, line, TGT or BAD, source language, target language, score, document, flag, spans, "
    "start time, end time"
)
_WIDTH = _FIELDS.count(",") + 1
_FILLERS = re.compile(r"#(dup|incomplete|bad)")
_WEIGHTS = {"minor": 1, "major": 2, "critical": 3}
_MISFIT_SPANS, _MISFIT_SHARE = 3, 0.05


@dataclass(frozen=True)
class _Rating:
    place: str
    annotator: str
    system: str
    line: int
    pair: str
    score: float
    document: str
    spans: list[dict[str, Any]]
    end_time: float


def parse_esa(
    files: Sequence[Input], outputs: Sequence[Input], pair: str | None, line_offset: int, *, only_shared: bool
) -> Judgements:
    """As WMT24's organisers do, keep each annotator's latest rating of a real translation."""
    name = " + ".join(file.name for file in files)
    rows = [row for file in files for row in _rows(content_of(file))]
    ratings = [rating for place, row in rows if (rating := _rating(place, row))]
    kept = _of_pair(name, ratings, pair)
    latest = {
        (each.annotator, each.system, each.line): each
        for each in sorted(kept, key=lambda each: each.end_time)
    }
    by_system: dict[str, dict[int, list[_Rating]]] = {}
    for each in sorted(latest.values(), key=lambda each: (each.system, each.line)):
        by_system.setdefault(each.system, {}).setdefault(each.line, []).append(each)
    segments, notes, rated = [], [], set()
    for output in outputs:
        rated.add(system := _rated_as(output, list(by_system), name))
        judged, misfits = _judged(output, by_system[system], line_offset)
        segments += judged
        if misfits:
            notes.append(f"{output.name}: spans that pass the end of their line are cut there ({misfits:,})")
    counts = {
        "tutorials, fillers and checks on the annotator are left out": len(rows) - len(ratings),
        "ratings that their annotator later replaced are left out": len(kept) - len(latest),
        "in segments with several annotators, scores are averaged, and any annotator marks a word": sum(
            len(each) > 1 for system in rated for each in by_system[system].values()
        ),
        "rated systems whose texts are not given are left out": len(by_system) - len(rated),
    }
    notes += [f"{name}: {what} ({count:,})" for what, count in counts.items() if count]
    return Judgements.of(name, segments, notes, only_shared=only_shared)


def _rows(content: Text | Frame) -> Iterator[tuple[str, list[str]]]:
    if isinstance(content, Frame):
        table = content.table.map(lambda cell: json.dumps(cell) if isinstance(cell, list) else cell)
        columns = (cells(replace(content, table=table), name).tolist() for name in table.columns)
        for index, fields in enumerate(zip(*columns, strict=True)):
            yield f"{content.name}, row {index}", list(fields)
        return
    first = next((line for line in content.lines if line.strip()), "")
    separator = max(",;\t", key=first.partition("[")[0].count)
    rows = [(line, row) for line, row in split_rows(content, separator).items() if any(map(str.strip, row))]
    # pandas adds a first column without a name, and spreadsheets add empty cells.
    first_field = int(bool(rows) and len(rows[0][1]) > _WIDTH and not rows[0][1][0])
    rows = [(line, row[first_field:]) for line, row in rows]
    rows = [(line, row if any(row[_WIDTH:]) else row[:_WIDTH]) for line, row in rows]
    has_header = rows and len(rows[0][1]) == _WIDTH and rows[0][1][3].strip().upper() not in ("TGT", "BAD")
    yield from ((f"{content.name}, line {line}", row) for line, row in rows[bool(has_header) :])


def _rating(place: str, row: list[str]) -> _Rating | None:
    """None for a row that is no rating of a real translation."""
    if len(row) != _WIDTH:
        found = counted(len(row), "field")
        raise LingblameError(f"{place}: has {found}; a row of WMT's ESA file has {_FIELDS}")
    annotator, system, line, kind, source, target, score, document, _, spans, _, end = map(str.strip, row)
    if kind.upper() not in ("TGT", "BAD"):
        raise LingblameError(f"{place}: the fourth field is {kind!r:.40}, and not TGT or BAD")
    if kind.upper() == "BAD" or "tutorial" in system or document == "canary" or _FILLERS.search(document):
        return None
    if not re.fullmatch(r"[0-9]{1,9}(\.0)?", line):
        raise LingblameError(f"{place}: the line {line!r:.40} is no whole number")
    if not 0 <= (value := _number(place, "score", score)) <= 100:
        raise LingblameError(f"{place}: the score {score} is not between 0 and 100")
    marked, ended = _spans(place, spans), _number(place, "end time", end)
    return _Rating(
        place, annotator, system, int(float(line)), f"{source}-{target}", value, document, marked, ended
    )


def _number(place: str, what: str, text: str) -> float:
    try:
        value = float(text.replace(",", "."))
    except ValueError:
        value = math.nan
    if not math.isfinite(value):
        raise LingblameError(f"{place}: the {what} {text!r:.40} is no number")
    return value


def _spans(place: str, text: str) -> list[dict[str, Any]]:
    try:
        spans = json.loads(text or "[]")
    except (ValueError, RecursionError):
        spans = None
    if not (isinstance(spans, list) and all(map(_is_span, spans))):
        raise LingblameError(
            f"{place}: the spans {text!r:.60} are no JSON list of start_i, end_i and severity"
        )
    return spans


def _is_span(span: Any) -> bool:
    if not (isinstance(span, dict) and isinstance(span.get("severity"), str) and span["severity"]):
        return False
    start, end = span.get("start_i"), span.get("end_i")
    return start == "missing" or (isinstance(start, int) and isinstance(end, int) and 0 <= start <= end)


def _of_pair(name: str, ratings: list[_Rating], pair: str | None) -> list[_Rating]:
    pairs = sorted({each.pair for each in ratings})
    if not pairs:
        raise LingblameError(f"{name}: holds no rating of a translation")
    if pair not in pairs and (pair or len(pairs) > 1):
        raise LingblameError(
            f"{name}: choose a language pair with the option pair; it holds {', '.join(pairs[:30])}"
        )
    return [each for each in ratings if each.pair == (pair or pairs[0])]


def _rated_as(output: Input, systems: list[str], name: str) -> str:
    """The system's own name, or else its file's, such as `GPT-4.txt` or `en-cs.refA.txt`."""
    file = "." + re.split(r"[/\\ ]", output.name)[-1]
    in_file = [each for each in systems if f".{each}.txt" in file]
    if output.system not in systems and not in_file:
        raise LingblameError(
            f"{name}: rates no system named {output.system}; "
            f"name {output.name} as one of {', '.join(systems[:50])}"
        )
    return str(output.system) if output.system in systems else max(in_file, key=len)


def _judged(output: Input, ratings: dict[int, list[_Rating]], offset: int) -> tuple[list[Judged], int]:
    """Also counts the spans that pass the end of their line. Many of them betray the wrong text."""
    texts, segments, misfits = as_lines(output).lines, [], 0
    advice = "Give the file as published, with any canary line, or set the option line_offset"
    for line, own in ratings.items():
        if not 0 <= line + offset < len(texts):
            raise LingblameError(
                f"{own[0].place}: rates line {line + offset}, counted from 0, but {output.name} has "
                f"{len(texts):,} lines. {advice}"
            )
        text, score = texts[line + offset], fmean(each.score for each in own)
        segment = Judged(
            str(output.system), str(line), text, line + offset + 1, own[0].document or None, score=score
        )
        # The annotation tool runs in a browser, where an emoji is two units long. `end_i` is included.
        units = text.encode("utf-16-le", "surrogatepass")
        for span in (span for each in own for span in each.spans):
            if span["start_i"] == "missing":
                segment.omissions.append("")
                continue
            misfits += 2 * span["end_i"] >= len(units)
            start = len(units[: 2 * span["start_i"]].decode("utf-16-le", "ignore"))
            end = len(units[: 2 * span["end_i"] + 2].decode("utf-16-le", "surrogatepass"))
            severity = span["severity"].lower()
            segment.spans.append(
                Span(
                    start, end, severity, str(span.get("error_type") or "") or None, _WEIGHTS.get(severity, 0)
                )
            )
        segments.append(segment)
    spans = sum(len(each.spans) for each in segments)
    if misfits >= max(_MISFIT_SPANS, _MISFIT_SHARE * spans):
        raise LingblameError(
            f"{output.name}: {misfits:,} of {spans:,} spans pass the end of their line, so this is not the "
            f"text that was rated. {advice}"
        )
    return segments, misfits
