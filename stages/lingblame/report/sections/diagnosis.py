"""Which words one output gets wrong, and how."""

from collections import Counter

from lingblame.report import charts
from lingblame.report.addresses import slug
from lingblame.report.charts import BLUE, COLUMN, MOST_GRID_COLUMNS, ORANGE, PALE, SKY
from lingblame.report.columns import DIMENSIONS
from lingblame.report.document import Figure, Section, Table
from lingblame.report.reader import Reader, Row, grouped, having
from lingblame.support.conditions import equals

MOST_BARS = 12
_LABELS = ("relation", "label")
_PARTS = {
    "head_only_errors": ("wrong head", equals("error_kind", "wrong head")),
    "head_and_label_errors": ("both wrong", equals("error_kind", "wrong head and relation")),
    "label_only_errors": ("wrong relation", equals("error_kind", "wrong relation")),
}
_PART_COLOURS = {"wrong head": SKY, "both wrong": BLUE, "wrong relation": ORANGE, "wrong": SKY}
_VERDICTS = {"hard beyond the other causes": SKY, "explained by the other causes": PALE}


def diagnosis(reader: Reader, output: Row) -> list[Section]:
    return [make(reader, output) for make in (_slices, _breakdowns, _confusions)]


def label_rows(reader: Reader, output: Row) -> list[Row]:
    """The breakdown by gold label, most errors first."""
    return [row for row in reader.of("breakdowns", output) if row["dimension"] in _LABELS and row["tokens"]]


def group_examples(reader: Reader, row: Row) -> str | None:
    about = f"{_dimension(reader, row)} {row['group']}"
    return reader.examples(row, about) if row["errors"] else None


def _dimension(reader: Reader, row: Row) -> str:
    if row["dimension"] in _LABELS:
        return f"gold {reader.corpora[row['corpus']]['label_title']}"
    return DIMENSIONS.get(row["dimension"], row["dimension"].replace("_", " "))


def _rate(row: Row, label: str, output: Row) -> Row:
    bounds = {"low": row["error_rate_low"], "high": row["error_rate_high"]}
    return {"label": label, "value": row["error_rate"], "baseline": output["error_rate"], **bounds}


def _slices(reader: Reader, output: Row) -> Section:
    slices: list[Row] = [
        row | {"slice_href": reader.examples(row, row["slice"])} for row in reader.of("slices", output)
    ]
    bars = [
        _rate(row, charts.on_two_lines(row["slice"], 44), output)
        | {"baseline": row["error_rate"] / row["lift"]}
        | {"group": list(_VERDICTS)[not row["is_finding"]], "marker": row["expected_error_rate"]}
        | {"remark": f"{row['errors']:,} of {row['tokens']:,}", "href": row["slice_href"]}
        for row in slices[:MOST_BARS]
    ]
    colours, is_drawn = charts.used(_VERDICTS, bars), len(bars) > 1
    is_forced = any(row["forced_errors"] for row in reader.of("breakdowns", output))
    baseline = "all words" + " that could be right" * is_forced
    chart = charts.bars("Error rate", ".1%", colours, "expected from the other causes", baseline)
    annotation = reader.corpora[output["corpus"]]["annotation"]
    return Section(
        "slices",
        "Weak slices",
        "A slice is the words that share up to three properties. These fail more than the rest, and more "
        "than each simpler slice, at a false discovery rate of 5%."
        + " Words that had no way to be right are left out here, but not in the breakdowns." * is_forced
        + f" Source of the tags and features: {annotation}." * (annotation != "none"),
        [
            Figure(
                "slices",
                "The slices that stand out most",
                "Lines are 95% intervals, not corrected for the search.",
                charts.spaced(chart),
                bars if is_drawn else [],
            ),
            Table(
                "slices",
                "All weak slices",
                "The costliest first, and then those that the budget's other causes explain.",
                "slice is_finding cost tokens errors error_rate expected_error_rate lift error_share "
                "q_value forms top_word",
                slices,
                folded=is_drawn,
            ),
        ],
    )


def _breakdowns(reader: Reader, output: Row) -> Section:
    about = reader.corpora[output["corpus"]]
    rows = [
        row
        | {
            "by": row["dimension"],
            "dimension": _dimension(reader, row),
            "group_href": group_examples(reader, row),
        }
        for row in reader.of("breakdowns", output)
    ]
    shapes = grouped((row for row in having(rows, "error_rate") if row["by"] not in ("all", *_LABELS)), "by")
    worst = [row for row in label_rows(reader, output) if row["errors"]][:MOST_BARS]
    parts = [part for row in worst for part in _parts(reader, row)]
    colours = charts.used(_PART_COLOURS, parts)
    return Section(
        "breakdowns",
        "Breakdowns",
        f"A word is wrong if {about['wrong_means']}. Lines are 95% intervals, for groups in 5 sentences or "
        "more.",
        [
            Figure(
                "labels",
                f"Wrong words by gold {about['label_title']}",
                "Beside each bar is its error rate, and the number of such words in gold.",
                charts.bars("Wrong words", ",d", colours if len(colours) > 1 else None),
                parts,
            ),
            *(
                Figure(
                    f"errors-by-{slug(name).replace('_', '-')}",
                    f"By {groups[0]['dimension']}",
                    f"The first {MOST_BARS} of {len(groups)}." * (len(groups) > MOST_BARS),
                    charts.bars("Error rate", ".1%", baseline="all words"),
                    [
                        _rate(row, row["group"], output) | {"href": row["group_href"]}
                        for row in groups[:MOST_BARS]
                    ],
                    COLUMN,
                )
                for name, groups in shapes.items()
                if len(groups) > 1 and output["errors"]
            ),
            Table(
                "breakdowns",
                "All breakdowns",
                "",
                "dimension group tokens errors error_rate forced_errors head_only_errors label_only_errors "
                "head_and_label_errors predicted precision",
                rows,
                folded=True,
            ),
        ],
    )


def _parts(reader: Reader, row: Row) -> list[Row]:
    """The pieces of a bar. Where the task has heads, each kind of error opens its own words."""
    bar = {"label": row["group"]}
    whole = bar | {
        "remark": f"{row['error_rate']:.0%} of {row['tokens']:,}",
        "href": group_examples(reader, row),
    }
    if row["head_only_errors"] is None:
        return [whole | {"value": row["errors"], "group": "wrong"}]
    parts, start = [], 0
    for column, (kind, condition) in _PARTS.items():
        if row[column]:
            href = reader.examples(row, f"gold {row['group']}, {kind}", condition)
            parts.append(bar | {"start": start, "value": row[column], "group": kind, "href": href})
            start += row[column]
    return [*parts, whole]


def _confusions(reader: Reader, output: Row) -> Section:
    title = reader.corpora[output["corpus"]]["label_title"]
    rows: list[Row] = [
        row
        | {
            "predicted_label_href": reader.examples(
                row, f"gold {row['label']}, predicted {row['predicted_label']}"
            )
        }
        for row in reader.of("confusions", output)
    ]
    weights: Counter[str] = Counter()
    for row in rows:
        weights.update(dict.fromkeys((row["label"], row["predicted_label"]), row["errors"]))
    place = {label: index for index, (label, _) in enumerate(weights.most_common(MOST_GRID_COLUMNS))}
    cells = [
        {
            "label": row["label"],
            "column": row["predicted_label"],
            "value": row["errors"],
            "remark": str(row["errors"]),
        }
        | {
            "down": place[row["label"]],
            "across": place[row["predicted_label"]],
            "href": row["predicted_label_href"],
        }
        | {"outlined": row["label"] == row["predicted_label"]}
        for row in rows
        if row["label"] in place and row["predicted_label"] in place
    ]
    caption = "Correct words are left out."
    caption += f" An outlined cell has the right {title}, and is wrong otherwise." * any(
        cell["outlined"] for cell in cells
    )
    caption += f" Only the {len(place)} commonest are drawn; the table has all." * (len(weights) > len(place))
    return Section(
        "confusions",
        "Confusions",
        "",
        [
            Figure(
                "confusions",
                f"Wrong words by gold and predicted {title}",
                caption,
                charts.grid("Wrong words", ",d", x=f"Predicted {title}", y=f"Gold {title}"),
                cells if len(cells) > 1 else [],
            ),
            Table(
                "confusions",
                "All confusions",
                "The commonest first.",
                "label predicted_label errors",
                rows,
                folded=True,
            ),
            Table(
                "feature-confusions",
                "Which morphological values get confused",
                "The commonest first. A value is none where the word lacks the category.",
                "category label predicted_label tokens",
                [
                    row
                    | {
                        "predicted_label_href": reader.examples(
                            row, "{category} {label} as {predicted_label}".format_map(row)
                        )
                    }
                    for row in reader.of("feature_confusions", output)
                ],
            ),
        ],
    )


def scores(reader: Reader, output: Row) -> Section:
    rows = reader.of("scores", output)
    caption = f"Intervals come from resampling {output['unit'] or 'sentence'}s."
    columns = "metric score correct in_gold in_output reason"
    return Section("scores", "Scores", "", [Table("scores", "All metrics", caption, columns, rows)])
