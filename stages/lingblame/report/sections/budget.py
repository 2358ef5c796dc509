"""Where an output's points go, and where the gap between two comes from."""

from lingblame.report import addresses, charts
from lingblame.report.charts import BLUE, COLUMN, GREEN, MIST, PALE, SKY
from lingblame.report.document import Block, Caution, Figure, Section, Table
from lingblame.report.export import with_minus
from lingblame.report.reader import Reader, Row, grouped
from lingblame.report.sections.comparison import is_significant

_MOST_BARS = 10
_KINDS = {"counted": "counted", "estimated": "estimated", "measured": "measured by a second run"}
_REST = "no single cause"
_UNCLEAR = "not significant"
_COLOURS = {"counted": BLUE, "estimated": SKY, _UNCLEAR: MIST, _KINDS["measured"]: GREEN, _REST: PALE}
_ASSOCIATIONS = (
    "Estimates are adjusted associations, not forecasts of what a fix would gain. Lines are 95% intervals. "
    "Significance is adjusted for the number of causes."
)


def budget_figure(reader: Reader, output: Row, name: str) -> Figure:
    lines, about = reader.of("budget", output), reader.corpora[output["corpus"]]
    total = lines[0]["total"] if lines else 0
    return Figure(
        name,
        f"Where the {total:.1f} lost points go",
        _ASSOCIATIONS,
        *cause_bars(reader, lines if total else [], f"Points lost ({about['loss_title']})"),
    )


def gap_figure(reader: Reader, output: Row, other: str) -> Figure:
    lines = [row for row in reader.of("gaps", output) if row["other"] == other]
    total = lines[0]["total"] if lines else 0
    return Figure(
        "gap",
        f"Where the gap of {abs(total):.1f} points comes from",
        f"What each cause costs {output['system']}, less what it costs {other}, in "
        f"{reader.corpora[output['corpus']]['loss_title']}. {_ASSOCIATIONS}",
        *cause_bars(reader, lines, f"Points that {output['system']} loses more"),
    )


def cause_bars(reader: Reader, lines: list[Row], title: str) -> tuple[charts.Spec, list[Row]]:
    """The chart and rows for lines that have `title, kind, points, low, high`, and perhaps `where`."""
    rows = [
        {
            "label": _label(row, lines),
            "value": row["points"],
            "low": row["low"],
            "high": row["high"],
            "group": _group(row),
            "remark": with_minus(f"{row['points']:z.1f}"),
            "href": _examples(reader, row, row["title"], row["cause"]),
        }
        for row in sorted(lines, key=lambda row: _place(row, lines))
    ]
    return charts.bars(title, ".2f", charts.used(_COLOURS, rows)), rows


def _label(line: Row, lines: list[Row]) -> str:
    """A measured line's own title says how it was measured, and is too long for a chart."""
    estimate = _estimate_of(line, lines)
    return (
        f"{estimate['title']}, measured" if line["kind"] == "measured" != estimate["kind"] else line["title"]
    )


def _group(line: Row) -> str:
    is_unclear = line["kind"] == "estimated" and not is_significant(line)
    return _UNCLEAR if is_unclear else _KINDS.get(line["kind"], _REST)


def _place(line: Row, lines: list[Row]) -> tuple[bool, float, bool]:
    """The causes by cost, a measured line under its estimate, and then overlap and floor."""
    if line["kind"] not in _KINDS:
        return True, 0, False
    return False, -_estimate_of(line, lines)["points"], line["kind"] == "measured"


def _estimate_of(line: Row, lines: list[Row]) -> Row:
    """The line of the same cause that is part of the total, if there is one."""
    twins = (each for each in lines if each["cause"] == line["cause"] and each["kind"] != "measured")
    return next(twins, line)


def budget(reader: Reader, output: Row) -> Section:
    lines = [
        row | {"cause_title_href": _examples(reader, row, row["title"], row["cause"])}
        for row in reader.of("budget", output)
    ]
    levels = [
        row | {"level_href": reader.losses(row, row["level"], "forced_by IS NULL") if row["errors"] else None}
        for row in reader.of("levels", output)
    ]
    losses = [
        row
        | {
            "group_href": _examples(
                reader, row, f"{row['dimension']} {row['group']}", row["group"].strip("()")
            )
        }
        for row in reader.of("losses", output)
    ]
    findings = [
        row | {"finding_href": reader.evidence(row)}
        for row in reader.of("findings", output)
        if row["kind"] != "warning"
    ]
    has_tags = any(row["cost_without_tags"] not in (None, row["cost"]) for row in lines)
    blocks: list[Block] = [
        Caution([f"No cause is estimated: {reason}." for reason in grouped(lines, "reason") if reason]),
        Table(
            "hypotheses",
            "Your hypotheses",
            "Each cost is adjusted for the controls, and each p-value for the other hypotheses.",
            "hypothesis tokens error_rate other_words_rate cost p_adjusted controls condition reason",
            [
                row | {"hypothesis_href": reader.examples(row, row["hypothesis"])}
                for row in reader.of("hypotheses", output)
            ],
        ),
        *(
            _losses(dimension, rows)
            for dimension, rows in grouped(losses, "dimension").items()
            if len(rows) > 1
        ),
        Table(
            "budget",
            "The error budget",
            "A cause costs the errors that would go if every word were at its reference, all else unchanged.",
            f"cause_title line_kind cost p_adjusted {'cost_without_tags' * has_tags} reference",
            lines,
        ),
        Table(
            "budget-levels",
            "The levels of each cause",
            "Errors that are forced, as by a wrong tokenisation, are left out. A cost may be negative.",
            "cause_title level is_reference tokens errors error_rate cost",
            levels,
            folded=True,
        ),
        Table(
            "losses",
            "All losses",
            "Within each property, they add up to the total.",
            "dimension group items errors cost",
            losses,
            folded=True,
        ),
        Table("findings", "All findings", "The costliest first.", "finding cost", findings, folded=True),
    ]
    introduction = (
        "The lost points, first counted in several ways and then split by cause. "
        f"They are {reader.corpora[output['corpus']]['loss_title']}."
    )
    return Section("budget", "Error budget", introduction, blocks)


def _losses(dimension: str, rows: list[Row]) -> Figure:
    bars = [
        {
            "label": row["group"],
            "value": row["cost"],
            "remark": f"{row['cost']:.{1 if rows[0]['cost'] >= 1 else 2}f}",
            "href": row["group_href"],
        }
        for row in rows[:_MOST_BARS]
        if row["errors"]
    ]
    caption = f"The {_MOST_BARS} largest of {len(rows)}." if len(rows) > _MOST_BARS else ""
    name = f"losses-by-{addresses.slug(rows[0]['by'])}"
    return Figure(name, f"By {dimension}", caption, charts.bars("Points lost", ".2f"), bars, COLUMN)


def _examples(reader: Reader, row: Row, about: str, kind: str) -> str | None:
    """Of the row's words, or else of the errors of this kind that belong to no word."""
    if "where" not in row or row.get("errors") == 0:
        return None
    return reader.losses(row, about) or reader.extra_errors(row, about, kind)
