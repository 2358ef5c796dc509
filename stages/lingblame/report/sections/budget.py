"""Where an output's points go, and where the gap between two comes from."""

from collections import Counter
from collections.abc import Collection

from lingblame.report import addresses, charts
from lingblame.report.charts import COLUMN, ORANGE, SKY
from lingblame.report.document import Block, Caution, Column, Figure, Section, Table
from lingblame.report.reader import Reader, Row, grouped, where
from lingblame.report.sections.comparison import ADJUSTED_P, is_significant
from lingblame.report.terms import WRONG, Terms, old_definition
from lingblame.support.wording import NO_LABEL

_MOST_BARS, _MOST_CAUSES = 10, 6
_LEAST_SHARE, _LEAST_IF_UNCERTAIN, _LEAST_DRAWN = 0.02, 0.1, 0.004
"""Of all the lines together. A smaller cause gets no bar of its own, and a smaller bar is left out."""
_CAUSE, _ENDS = Column("title", "Cause"), ("low", "high")
_ASSOCIATIONS = (
    "Costs are associations, with 95% intervals: a fix may gain more or less. Pale bars are uncertain."
)


def budget_figure(reader: Reader, outputs: list[Row], named: Collection[str] = ()) -> Figure:
    """Of one system, or of two side by side. The text beside it speaks of the `named` causes."""
    terms, sides = Terms(reader, outputs[0]["corpus"]), [reader.of("budget", each) for each in outputs]
    totals = [lines[0]["total"] if lines else 0 for lines in sides]
    amount = f"{terms.number(totals[0], 1)} {terms.lost}" if len(outputs) == 1 else terms.lost_title
    whose = f", of {' and '.join(each['system'] for each in outputs)}" * _is_among_more(reader, outputs)
    lines = [line for each in sides for line in each] if any(totals) else []
    return Figure(
        "budget",
        f"{amount}, by cause{whose}",
        f"{terms.point} {_ASSOCIATIONS}{old_definition(lines)}".strip(),
        *cause_bars(reader, lines, terms.lost_title, by_system=len(outputs) > 1, named=named),
    )


def _is_among_more(reader: Reader, outputs: list[Row]) -> bool:
    return len(outputs) == 2 < len(where(reader.rows("outputs", outputs[0]["corpus"]), is_run=False))


def gap_figure(reader: Reader, best: Row, second: Row) -> Figure:
    """Left out where no line is more than chance."""
    lines, terms = where(reader.of("gaps", second), other=best["system"]), Terms(reader, best["corpus"])
    title = f"{terms.unit_title} that {second['system']} loses more"
    title += ", by an old definition" * bool(old_definition(lines))
    # As on the first screen, a colour stands for a system: here, for the one that loses more.
    colours = {best["system"]: SKY, second["system"]: ORANGE}
    rows = [
        row | {"group": (second if row["value"] > 0 else best)["system"]}
        for row in cause_bars(reader, lines, title)[1]
    ]
    return Figure(
        "gap",
        f"Why {second['system']} loses more than {best['system']}",
        f"From the {terms.scale.items} on which they differ. This is not the difference of their budgets, "
        f"since a general weakness costs most where {terms.scale.items} are hard. {_ASSOCIATIONS}"
        + old_definition(lines),
        charts.bars(title, terms.points_format, charts.used(colours, rows)),
        rows if any(not row["faint"] for row in rows) else [],
    )


def cause_bars(
    reader: Reader, lines: list[Row], title: str, *, by_system: bool = False, named: Collection[str] = ()
) -> tuple[charts.Spec, list[Row]]:
    """The chart and rows for lines with `corpus, cause, title, kind, points, low, high, p_value`.

    A line that is not shown to matter is faint. Small lines are merged, unless they are `named`.
    """
    if not lines:
        return charts.bars(title, ""), []
    terms, sides = Terms(reader, lines[0]["corpus"]), grouped(lines, "system") if by_system else {"": lines}
    sizes: Counter[str] = Counter()
    for own in sides.values():
        whole = sum(abs(row["points"]) for row in own)
        for row in own:
            least = whole * (_LEAST_SHARE if _is_certain(row) else _LEAST_IF_UNCERTAIN)
            if row["cause"] in named or (row["cause"] != "floor" and abs(row["points"]) > least):
                sizes[row["cause"]] += abs(row["points"])
    certain = {row["cause"] for row in lines if _is_certain(row)}
    kept = sorted(sizes, key=lambda cause: (cause not in named, -sizes[cause]))[:_MOST_CAUSES]
    shown = sorted(kept, key=lambda cause: (cause not in certain, -sizes[cause]))
    others = {row["cause"]: row["title"] for row in lines if row["cause"] not in (*shown, "floor")}
    merged = f"{len(others)} other causes" if len(others) > 1 else f"{''.join(others.values())} (small)"
    bars: dict[tuple[int, int], Row] = {}
    for side, (name, own) in enumerate(sides.items()):
        for row in own:
            is_merged = row["cause"] in others
            place = shown.index(row["cause"]) if row["cause"] in shown else len(shown) + (not is_merged)
            label = row["title"] + " (uncertain)" * (row["cause"] not in (*certain, "floor"))
            bar = bars.setdefault((place, side), {"label": merged if is_merged else label, "value": 0})
            bar["value"] += row["points"]
            bar |= {"remark": terms.number(bar["value"], 1), "faint": is_merged or not _is_certain(row)}
            bar |= {} if bar["faint"] else {"low": row["low"], "high": row["high"]}
            bar["href"] = None if is_merged else _examples(reader, row, row["title"], row["cause"])
            if not bar["href"] and "reference" in row and row["cause"] != "floor":
                table = addresses.table(*(("budget", "") if is_merged else ("budget-levels", row["title"])))
                bar["href"] = reader.output_page(row["corpus"], row["system"]) + table
            bar |= {"group": name, "side": side} if by_system else {}
    title += ", by an old definition" * bool(old_definition(lines))
    chart = charts.bars(
        title, terms.points_format, dict(zip(sides, (SKY, ORANGE), strict=True)) if by_system else None
    )
    least = _LEAST_DRAWN * sum(abs(bar["value"]) for bar in bars.values())
    drawn = {bar["label"] for bar in bars.values() if abs(bar["value"]) > least}
    rows = [bars[each] for each in sorted(bars) if bars[each]["label"] in drawn]
    return charts.spaced(chart, 33) if by_system else chart, rows


def _is_certain(line: Row) -> bool:
    is_certain = is_significant(line) or (line["kind"] == "counted" and line.get("p_value", 1) is None)
    return is_certain and line["cause"] != "floor" and bool(line["points"])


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
    has_indirect = any(row["points_with_indirect"] not in (None, row["points"]) for row in lines)
    blocks: list[Block] = [
        Caution([f"No cause is estimated: {reason}." for reason in grouped(lines, "reason") if reason]),
        _hypotheses(reader, output, terms),
        *(
            _losses(reader, rows, terms)
            for rows in grouped(reader.of("losses", output), "by").values()
            if len(rows) > 1 and rows[0]["value"] != "(other)"
        ),
        Table(
            "budget",
            "All causes",
            f"What each cause costs, against easier {terms.scale.items} that are otherwise alike. A cause "
            "without a p-value is a plain count." + old_definition(lines),
            [
                _CAUSE,
                terms.points(interval=True),
                ADJUSTED_P,
                *[terms.points("points_with_indirect", "With indirect costs", interval=True)] * has_indirect,
                Column("reference", "Compared with"),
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
                Column("is_reference", "Baseline"),
                terms.item_count(),
                WRONG,
                terms.rate(),
                terms.points(heading="Cost"),
            ],
            levels,
            folded=True,
            source="budget_levels",
        ),
    ]
    return Section("budget", "Error budget", "", blocks)


def _hypotheses(reader: Reader, output: Row, terms: Terms) -> Table:
    return Table(
        "hypotheses",
        "Your hypotheses",
        "Each cost is adjusted for the controls, and each p-value for the other hypotheses.",
        [
            Column("name", "Hypothesis"),
            terms.item_count(),
            terms.rate(),
            terms.rate("other_error_rate", f"Other {terms.scale.items}"),
            terms.points(heading="Cost", interval=True),
            ADJUSTED_P,
            "controls",
            Column("where", "Condition"),
            "reason",
        ],
        [
            row | {"name_href": reader.examples(row, row["name"], count="items") if row["tokens"] else None}
            for row in reader.of("hypotheses", output)
        ],
        source="hypotheses",
    )


def _losses(reader: Reader, rows: list[Row], terms: Terms) -> Figure:
    # Among lemmas, these are words like any other.
    title, blanks = rows[0]["title"], () if rows[0]["by"] == "lemma" else NO_LABEL
    bars = [
        {
            "label": "(none)" if row["value"] in blanks else row["value"],
            "value": row["points"],
            "remark": terms.number(row["points"], 1 if rows[0]["points"] >= 1 else 2),
            "href": _examples(reader, row, f"{title} {row['value']}", row["value"].strip("()")),
        }
        for row in rows[:_MOST_BARS]
        if row["points"]
    ]
    caption = f"The {_MOST_BARS} largest of {len(rows)}." if len(rows) > _MOST_BARS else ""
    axis = f"Part of the mean, in {terms.scale.unit}" if terms.is_continuous else terms.lost_title
    chart = charts.bars(axis, terms.points_format)
    return Figure(f"losses-by-{addresses.slug(rows[0]['by'])}", f"By {title}", caption, chart, bars, COLUMN)


def _examples(reader: Reader, row: Row, about: str, kind: str) -> str | None:
    """Of the row's words, or else of the errors of this kind that belong to no word."""
    if "where" not in row or row.get("errors") == 0:
        return None
    if row.get("other") and row["points"] < 0:
        row = row | {"system": row["other"], "other": row["system"]}
    return reader.losses(row, about) or reader.extra_errors(row, about, kind)
