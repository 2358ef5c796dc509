"""What `lingblame analyze` prints."""

import shutil
import textwrap
from collections.abc import Iterable

from lingblame.cli.terminal import format_table, warn
from lingblame.report.document import Finding
from lingblame.report.findings.corpus import corpus_findings, featured, undecided
from lingblame.report.findings.output import output_findings
from lingblame.report.reader import Reader, having, open_reader
from lingblame.report.tables import shown_cells
from lingblame.report.wording import metric_name, visible
from lingblame.store.database import Database

_FINDINGS_EACH = 3


def print_summary(results: Database) -> None:
    with open_reader(results) as reader:
        warn(row["note"] for row in reader.rows("notes"))
        for corpus in reader.corpora:
            _print_scores(reader, corpus)
            _print_findings(reader, corpus)


def _print_scores(reader: Reader, corpus: str) -> None:
    outputs = reader.rows("outputs", corpus)
    warn(f"{row['system']}: no classifier was trained: {row['reason']}" for row in having(outputs, "reason"))
    warn(
        f"{row['system']}: no intervals: {row['interval_reason']}"
        for row in having(outputs, "interval_reason")
    )
    headings = {"system": "system", "score": f"{metric_name(reader.corpora[corpus]['metric'])} [95% CI]"}
    headings |= {"error_rate": "error rate [95% CI]", "tokens": "words", "unaligned": "unaligned"}
    if not having(outputs, "score"):
        del headings["score"]
    print(format_table(list(headings.values()), (shown_cells(row, headings) for row in outputs)))


def _print_findings(reader: Reader, corpus: str) -> None:
    _print_list("Comparison", [*_plain(corpus_findings(reader, corpus)), *undecided(reader, corpus)])
    for output in featured(reader, corpus):
        findings = output_findings(reader, output, most=_FINDINGS_EACH)
        _print_list(output["system"], _plain(findings) or ["No weak spot is significant."])


def _plain(findings: Iterable[Finding]) -> list[str]:
    return [finding.text.striptags() for finding in findings]


def _print_list(title: str, lines: list[str]) -> None:
    width = min(shutil.get_terminal_size((100, 24)).columns, 110)
    items = [
        textwrap.fill(visible(line), width, initial_indent="- ", subsequent_indent="  ") for line in lines
    ]
    if items:
        print(visible(title), *items, "", sep="\n")
