"""What `lingblame analyze` prints: the report's first screen, as text."""

import shutil
import textwrap
from collections.abc import Iterator

from lingblame.cli.terminal import format_table, warn
from lingblame.report.document import Brief, Column, Figure, Table
from lingblame.report.reader import Reader, grouped, open_reader, where
from lingblame.report.sections.inputs import notes_of
from lingblame.report.sections.summary import first_screen
from lingblame.report.tables import formatted, with_interval
from lingblame.report.terms import Terms
from lingblame.store.database import Database
from lingblame.support.wording import counted, visible

_WIDEST, _LONGEST_BAR = 110, 20
_LINES = 38
"""Notes fill what the summary leaves of these. The command adds two more."""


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
        lines = _table(reader, Table("", "", "", columns, outputs))
        lines += [line for text in warnings for line in _wrapped(f"warning: {text}", "! ")]
        for block in first_screen(reader).content:
            lines += _brief(reader, block, terms) if isinstance(block, Brief) else []
    print(*lines, "", sep="\n", flush=True)
    room = max(_LINES - len(lines) - 1, 1)
    if len(notes) > room:
        notes[room - 1 :] = [
            f"the report and the table notes have {counted(len(notes) - room + 1, 'note')} on the inputs"
        ]
    warn(notes)


def _brief(reader: Reader, brief: Brief, terms: Terms) -> Iterator[str]:
    yield from _wrapped(brief.verdict)
    if brief.table:
        yield from ("", f"{visible(brief.table.title)}:", *_table(reader, brief.table))
        yield from _wrapped(brief.table.caption)
    if brief.figure and brief.figure.rows:
        yield from ("", *_bars(brief.figure, terms), *_wrapped(brief.figure.caption))
    if brief.findings:
        yield from ("", f"{brief.heading}:") if brief.heading else ("",)
        yield from (line for finding in brief.findings for line in _wrapped(finding.text, "- "))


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
