"""This study's part of the report."""

from lingblame.papers.rehbein2017.report.conversions import conversions as conversions_section
from lingblame.papers.rehbein2017.report.conversions import measures
from lingblame.papers.rehbein2017.report.encodings import advice_figure
from lingblame.papers.rehbein2017.report.encodings import encodings as encodings_section
from lingblame.report.document import Block, Brief, Section
from lingblame.report.reader import Reader, Row, grouped, where
from lingblame.report.sections.summary import MOST_ROWS, shown_findings


def share(reader: Reader) -> float:
    return len(grouped(reader.rows("encodings"), "corpus")) / max(len(reader.corpora), 1)


def briefs(reader: Reader, corpus: str | None) -> list[Block]:
    """Each parser's advice is given, however many there are."""
    rows = where(
        reader.rows("findings", corpus) if corpus else reader.rows("study_findings"), kind="encoding"
    )
    advice = where(rows, topic="recommendation")
    reasons = [row for row in rows if row["topic"] != "recommendation"]
    figure = advice_figure(reader, corpus, MOST_ROWS) if rows else None
    findings = shown_findings(reader, [*advice, *reasons], len(advice))
    return [Brief("Which encoding to train on", findings, figure=figure)]


def sections(reader: Reader, corpus: str | None) -> list[Section]:
    if not reader.rows("encodings", corpus):
        return []
    return [make(reader, corpus) for make in (encodings_section, conversions_section, measures)]


def output_sections(reader: Reader, output: Row) -> list[Section]:
    return []
