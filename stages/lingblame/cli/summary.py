"""What `lingblame analyze` prints: the report's first screen, as text."""

import shutil
import textwrap
from collections import Counter
from collections.abc import Iterator
from typing import NamedTuple

from lingblame.cli.terminal import format_table, warn
from lingblame.report.document import Brief, Column, Figure, Table
from lingblame.report.reader import Reader, grouped, open_reader, where
from lingblame.report.sections.inputs import notes_of
from lingblame.report.sections.summary import first_screen
from lingblame.report.tables import formatted, with_interval
from lingblame.report.terms import Terms
from lingblame.store.database import Database
from lingblame.support.wording import counted, listed, visible

_WIDEST, _LONGEST_BAR = 110, 20
_LINES = 38
"""For a pair. Notes fill what the summary leaves of these. The command adds two more."""


class _Part(NamedTuple):
    lines: list[str]
    rank: float = 0
    """Where lines are short, the parts of the highest rank go. Those of rank 0 stay."""
    noun: str = ""
    """What it is one of."""


def print_summary(results: Database) -> None:
    """For a database of one corpus."""
    with open_reader(results) as reader:
        (corpus,) = reader.corpora
        terms, (warnings, notes) = Terms(reader, corpus), notes_of(reader, corpus)
        outputs = where(reader.rows("outputs", corpus), is_run=False)
        score = terms.points("score", f"{reader.corpora[corpus]['metric']} [95% CI]")
        columns = [
            Column("system", "system"),
            score,
            Column("runs", "runs"),
            Column("interval_reason", "no interval"),
        ]
        parts = [_Part(_table(reader, Table("", "", "", columns, outputs)))]
        for place, text in enumerate(warnings):
            parts.append(_Part(_wrapped(f"warning: {text}", "! "), 3.5 * place, "warning"))
        for block in first_screen(reader).content:
            parts += _brief(reader, block, terms) if isinstance(block, Brief) else []
    # A blank line and a note follow.
    lines = _within(parts, _LINES - 2 + max(len(outputs) - 2, 0))
    print(*lines, "", sep="\n", flush=True)
    room = max(_LINES - len(lines) - 1, 1)
    if len(notes) > room:
        notes[room - 1 :] = [
            f"the report and the table notes have {counted(len(notes) - room + 1, 'note')} on the inputs"
        ]
    warn(notes)


def _within(parts: list[_Part], room: int) -> list[str]:
    for highest in sorted({part.rank for part in parts}, reverse=True):
        lines = [line for part in parts if part.rank <= highest for line in part.lines]
        if cut := Counter(part.noun for part in parts if part.rank > highest and part.noun):
            more = listed([counted(number, f"more {noun}") for noun, number in cut.items()])
            lines += _wrapped(f"The report has {more}.")
        if len(lines) <= room:
            break
    return lines


def _brief(reader: Reader, brief: Brief, terms: Terms) -> Iterator[_Part]:
    yield _Part(_wrapped(brief.verdict))
    if brief.table:
        title = ["", f"{visible(brief.table.title)}:"]
        yield from _by_row(title, _table(reader, brief.table), brief.table.caption, 1, "experiment")
    if brief.figure and brief.figure.rows:
        yield from _by_row([""], _bars(brief.figure, terms), brief.figure.caption, 2.1, "bar")
    if brief.findings:
        yield _Part(["", f"{brief.heading}:"] if brief.heading else [""], 1)
        for place, finding in enumerate(brief.findings):
            yield _Part(_wrapped(finding.text, "- "), 1 + 1.6 * place, "finding")


def _by_row(title: list[str], table: list[str], caption: str, rank: float, noun: str) -> Iterator[_Part]:
    """The headings and the caption stay as long as the first row does."""
    yield _Part([*title, *table[:2]], rank)
    yield from (_Part([row], rank + place, noun) for place, row in enumerate(table[2:]))
    yield _Part(_wrapped(caption), rank)


def _table(reader: Reader, table: Table) -> list[str]:
    columns = {each.heading: each.cells for each in formatted(table, reader).columns}
    return format_table(list(columns), zip(*columns.values(), strict=True)).splitlines()


def _bars(figure: Figure, terms: Terms) -> list[str]:
    """A column for each system."""
    sides = grouped(({"group": "", "low": None, "high": None} | row for row in figure.rows), "group")
    step = (max(abs(row["value"]) for row in figure.rows) or 1) * len(sides) / _LONGEST_BAR
    cells = {row["label"]: dict.fromkeys(sides, "") for row in figure.rows}
    for side, rows in sides.items():
        for row in rows:
            bar = "█░"[row["faint"]] * round(abs(row["value"]) / step)
            number = with_interval(
                lambda points: terms.number(points, 1), row["value"], row["low"], row["high"]
            )
            cells[row["label"]][side] = f"{bar:<{_LONGEST_BAR // len(sides)}} {number}"
    return format_table(
        [figure.title, *sides], ([label, *own.values()] for label, own in cells.items())
    ).splitlines()


def _wrapped(text: str, bullet: str = "") -> list[str]:
    width, indent = min(shutil.get_terminal_size((100, 24)).columns, _WIDEST), " " * len(bullet)
    return textwrap.wrap(
        visible(text),
        width,
        initial_indent=bullet,
        subsequent_indent=indent,
        break_on_hyphens=False,
        break_long_words=False,
    )
