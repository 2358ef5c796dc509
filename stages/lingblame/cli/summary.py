"""What `lingblame analyze` prints: the report's first screen, as text."""

import shutil
import textwrap
from collections.abc import Callable

from lingblame.cli.terminal import format_table, warn
from lingblame.report.document import Brief, Figure, Table
from lingblame.report.reader import Reader, Row, having, open_reader, where
from lingblame.report.sections.inputs import folded
from lingblame.report.sections.summary import first_screen, warnings_of
from lingblame.report.tables import formatted, with_interval
from lingblame.report.terms import Terms
from lingblame.store.database import Database
from lingblame.support.wording import count, visible

_WIDEST = 110
_LONGEST_BAR = 24


def print_summary(results: Database) -> None:
    with open_reader(results) as reader:
        warn(folded(where(reader.rows("notes"), undermines=False)))
        if len(reader.corpora) == 1:
            _print_scores(reader, *reader.corpora)
        for block in first_screen(reader).content:
            if isinstance(block, Brief):
                _print_brief(reader, block)


def _print_scores(reader: Reader, corpus: str) -> None:
    """Each warning stands under the score that it undermines."""
    outputs = where(reader.rows("outputs", corpus), is_run=False)
    doubts = having(outputs, "interval_reason")
    warn(folded({"note": f"{row['system']}: no intervals: {row['interval_reason']}"} for row in doubts))
    columns = _score_columns(reader, corpus, outputs)
    heading, rule, *lines = format_table(list(columns), zip(*columns.values(), strict=True)).splitlines()
    print(heading, rule, sep="\n")
    for line, output in zip(lines, outputs, strict=True):
        print(line, *(_item(f"warning: {text}", "  ! ") for text in warnings_of(reader, output)), sep="\n")
    print()


def _score_columns(reader: Reader, corpus: str, outputs: list[Row]) -> dict[str, list[str]]:
    """By heading. A rate of wrong words would mislead where entities are scored."""
    terms, about = Terms(reader, corpus), reader.corpora[corpus]

    def figures(key: str, write: Callable[[float], str]) -> list[str]:
        return [with_interval(write, row[key], row[f"{key}_low"], row[f"{key}_high"]) for row in outputs]

    columns = {
        "system": [row["system"] for row in outputs],
        f"{about['metric']} [95% CI]": figures("score", lambda score: terms.scale.number(score, 2)),
    }
    if about["words_are_items"]:
        # The headline of a continuous loss is often its mean.
        if (rates := figures("error_rate", terms.scale.rate)) not in columns.values():
            columns[f"{terms.rate_title.lower()} [95% CI]"] = rates
        columns[terms.words] = [count(row["tokens"]) for row in outputs]
    else:
        columns[terms.scale.items] = [
            count(reader.of("item_counts", reader.first_run(row))[0]["items"]) for row in outputs
        ]
    if having(outputs, "runs"):
        columns["runs"] = [count(row["runs"] or 1) for row in outputs]
    if any(row["unaligned"] for row in outputs):
        columns["unaligned"] = [count(row["unaligned"]) for row in outputs]
    return columns


def _print_brief(reader: Reader, brief: Brief) -> None:
    title = brief.title or brief.scores[0].system
    bars = _bars(brief.figure) if brief.figure and brief.figure.rows else []
    print(visible(title), *(_table(reader, brief.table) if brief.table else []), sep="\n")
    print(*(_item(finding.text, "- ") for finding in brief.findings), *bars, "", sep="\n")


def _table(reader: Reader, table: Table) -> list[str]:
    columns = {each.heading.lower(): each.cells for each in formatted(table, reader).columns}
    lines = format_table(list(columns), zip(*columns.values(), strict=True)).splitlines()
    return [f"  {table.title}, with 95% intervals:", *(f"  {line}" for line in lines), ""]


def _bars(figure: Figure) -> list[str]:
    largest = max(abs(row["value"]) for row in figure.rows) or 1
    lines = [f"  {visible(figure.title)}:"]
    width = max(6, *(len(row["remark"]) for row in figure.rows))
    for row in figure.rows:
        bar = "█░"[row["value"] < 0] * round(_LONGEST_BAR * abs(row["value"]) / largest)
        lines.append(f"  {row['remark']:>{width}} {bar:<{_LONGEST_BAR}} {visible(row['label'])}")
    return lines


def _item(text: str, bullet: str) -> str:
    width = min(shutil.get_terminal_size((100, 24)).columns, _WIDEST)
    return textwrap.fill(
        visible(text),
        width,
        initial_indent=bullet,
        subsequent_indent=" " * len(bullet),
        break_on_hyphens=False,
        break_long_words=False,
    )
