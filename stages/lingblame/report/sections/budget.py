"""Where an output's points go, and where the gap between two comes from."""

from lingblame.report import addresses, charts
from lingblame.report.charts import BLUE, COLUMN, MIST, PALE, SKY
from lingblame.report.document import Block, Caution, Column, Figure, Section, Table
from lingblame.report.reader import Reader, Row, grouped
from lingblame.report.sections.comparison import ADJUSTED_P, is_significant
from lingblame.report.terms import WRONG, Terms, old_definition

_MOST_BARS = 10
_CAUSE, _ENDS = Column("title", "Cause"), ("low", "high")
_KINDS = ("counted", "estimated")
_REST = "no single cause"
_UNCLEAR = "not significant"
_COLOURS = {"counted": BLUE, "estimated": SKY, _UNCLEAR: MIST, _REST: PALE}
_ASSOCIATIONS = (
    "Estimates are adjusted associations, not forecasts of what a fix would gain. Lines are 95% intervals. "
    "Significance is adjusted for the number of causes."
)


def budget_figure(reader: Reader, output: Row, name: str) -> Figure:
    lines, terms = reader.of("budget", output), Terms(reader, output["corpus"])
    total = lines[0]["total"] if lines else 0
    lost = terms.scale.unit if terms.is_continuous else f"lost {terms.scale.unit}"
    return Figure(
        name,
        f"Where the {terms.number(total, 1)} {lost} go",
        _ASSOCIATIONS + old_definition(lines),
        *cause_bars(reader, lines if total else [], f"{_lost(terms)} ({terms.scale.loss})"),
    )


def gap_figure(reader: Reader, output: Row, other: str) -> Figure:
    lines = [row for row in reader.of("gaps", output) if row["other"] == other]
    total, terms = lines[0]["total"] if lines else 0, Terms(reader, output["corpus"])
    return Figure(
        "gap",
        f"Where the gap of {terms.scale.amount(abs(total))} comes from",
        f"Each cause's share of what {output['system']} loses beyond {other}, in {terms.scale.loss}. "
        + _ASSOCIATIONS
        + old_definition(lines),
        *cause_bars(reader, lines, f"{terms.unit_title} that {output['system']} loses more"),
    )


def _lost(terms: Terms) -> str:
    return terms.unit_title + " lost" * (not terms.is_continuous)


def cause_bars(reader: Reader, lines: list[Row], title: str) -> tuple[charts.Spec, list[Row]]:
    """The chart and rows for lines with `corpus, title, kind, points, low, high`, and perhaps `where`."""
    if not lines:
        return charts.bars(title, ""), []
    terms, title = (
        Terms(reader, lines[0]["corpus"]),
        title + ", by an old definition" * bool(old_definition(lines)),
    )
    rows = [
        {
            "label": row["title"],
            "value": row["points"],
            "low": row["low"],
            "high": row["high"],
            "group": _group(row),
            "remark": terms.number(row["points"], 1),
            "href": _examples(reader, row, row["title"], row["cause"]),
        }
        for row in sorted(lines, key=_place)
    ]
    return charts.bars(title, terms.points_format, charts.used(_COLOURS, rows)), rows


def _group(line: Row) -> str:
    is_unclear = line["kind"] == "estimated" and not is_significant(line)
    return _UNCLEAR if is_unclear else line["kind"] if line["kind"] in _KINDS else _REST


def _place(line: Row) -> tuple[bool, float]:
    """The causes by cost, and then the remainder."""
    return (False, -line["points"]) if line["kind"] in _KINDS else (True, 0)


def budget(reader: Reader, output: Row) -> Section:
    terms = Terms(reader, output["corpus"])
    lines = [
        row | {"title_href": _examples(reader, row, row["title"], row["cause"])}
        for row in reader.of("budget", output)
    ]
    levels = [
        row | {"of_line": row["part"], "level_href": _examples(reader, row, row["level"], "")}
        for row in reader.of("levels", output)
    ]
    findings = [
        row | {"text_href": reader.evidence(row)}
        for row in reader.of("findings", output)
        if row["kind"] != "warning"
    ]
    has_indirect = any(row["points_with_indirect"] not in (None, row["points"]) for row in lines)
    lost = "loss" if terms.is_continuous else "errors"
    blocks: list[Block] = [
        Caution([f"No cause is estimated: {reason}." for reason in grouped(lines, "reason") if reason]),
        _hypotheses(reader, output, terms),
        *(
            _losses(reader, rows, terms)
            for rows in grouped(reader.of("losses", output), "by").values()
            if len(rows) > 1
        ),
        Table(
            "budget",
            "The error budget",
            f"Each cause's share of the {lost} beyond what its reference would bring."
            + old_definition(lines),
            [
                _CAUSE,
                "kind",
                terms.points(interval=True),
                ADJUSTED_P,
                *[terms.points("points_with_indirect", "With indirect costs", interval=True)] * has_indirect,
                "reference",
                *["definition"] * bool(old_definition(lines)),
            ],
            [
                row | {f"points_with_indirect_{end}": row[f"{end}_with_indirect"] for end in _ENDS}
                for row in lines
            ],
            source="budget",
        ),
        Table(
            "budget-levels",
            "The levels of each cause",
            "Errors that are forced, as by a wrong tokenisation, are left out. " * (not terms.is_continuous)
            + (old_definition(lines).strip() or "The levels add up to their cause."),
            [
                _CAUSE,
                *[Column("of_line", "Part")] * any(row["part"] for row in levels),
                "level",
                Column("is_reference", "Reference"),
                terms.item_count(),
                WRONG,
                terms.rate(),
                terms.points(heading="Cost"),
            ],
            levels,
            folded=True,
            source="budget_levels",
        ),
        Table(
            "findings",
            "All findings",
            "The costliest first.",
            [Column("text", "Finding"), terms.points("cost")],
            findings,
            folded=True,
        ),
    ]
    introduction = f"The loss ({terms.scale.loss}), first counted in several ways and then split by cause."
    return Section("budget", "Error budget", introduction, blocks)


def _hypotheses(reader: Reader, output: Row, terms: Terms) -> Table:
    return Table(
        "hypotheses",
        "Your hypotheses",
        "Each cost is adjusted for the controls, and each p-value for the other hypotheses.",
        [
            Column("name", "Hypothesis"),
            terms.word_count(),
            terms.rate(),
            terms.rate("other_error_rate", f"Other {terms.words}"),
            terms.points(heading="Cost", interval=True),
            ADJUSTED_P,
            "controls",
            Column("where", "Condition"),
            "reason",
        ],
        [
            row | {"name_href": reader.examples(row, row["name"]) if row["tokens"] else None}
            for row in reader.of("hypotheses", output)
        ],
        source="hypotheses",
    )


def _losses(reader: Reader, rows: list[Row], terms: Terms) -> Figure:
    title = rows[0]["title"]
    bars = [
        {
            "label": row["value"],
            "value": row["points"],
            "remark": terms.number(row["points"], 1 if rows[0]["points"] >= 1 else 2),
            "href": _examples(reader, row, f"{title} {row['value']}", row["value"].strip("()")),
        }
        for row in rows[:_MOST_BARS]
        if row["points"]
    ]
    caption = f"The {_MOST_BARS} largest of {len(rows)}." if len(rows) > _MOST_BARS else ""
    axis = f"Part of the mean, in {terms.scale.unit}" if terms.is_continuous else _lost(terms)
    chart = charts.bars(axis, terms.points_format)
    return Figure(f"losses-by-{addresses.slug(rows[0]['by'])}", f"By {title}", caption, chart, bars, COLUMN)


def _examples(reader: Reader, row: Row, about: str, kind: str) -> str | None:
    """Of the row's words, or else of the errors of this kind that belong to no word."""
    if "where" not in row or row.get("errors") == 0:
        return None
    return reader.losses(row, about) or reader.extra_errors(row, about, kind)
