"""On which words one output loses, and how."""

from collections import Counter
from dataclasses import replace

from lingblame.report import charts
from lingblame.report.addresses import slug
from lingblame.report.charts import BLUE, COLUMN, MOST_GRID_COLUMNS, ORANGE, PALE, SKY
from lingblame.report.document import Column, Figure, Section, Table
from lingblame.report.reader import Reader, Row, grouped, having
from lingblame.report.terms import WRONG, Terms
from lingblame.support.conditions import all_of, equals
from lingblame.support.wording import capitalised, percent

MOST_BARS = 12
_LABELS = ("relation", "label")
_PARTS = {
    "head_only_errors": ("wrong head", equals("error_kind", "wrong head")),
    "head_and_label_errors": ("both wrong", equals("error_kind", "wrong head and relation")),
    "label_only_errors": ("wrong relation", equals("error_kind", "wrong relation")),
}
_PART_COLOURS = {"wrong head": SKY, "both wrong": BLUE, "wrong relation": ORANGE, "wrong": SKY}
_VERDICTS = {"harder than predicted": SKY, "not shown to be harder than predicted": PALE}
_COUNTS = (Column("correct"), Column("gold", "In gold"), Column("predicted", "In output"))
_DIMENSIONS = {
    "upos": "part of speech",
    "direction": "arc direction",
    "depth": "depth in the tree",
    "vocabulary": "occurrence in training",
}


def diagnosis(reader: Reader, output: Row) -> list[Section]:
    """These describe single outputs, so a system with several runs shows the first, and says so."""
    terms, run = Terms(reader, output["corpus"]), reader.first_run(output)
    sections = [make(reader, run, terms) for make in (_slices, _breakdowns, _confusions)]
    return [_of_run(each, run["system"]) for each in sections] if output["runs"] else sections


def _of_run(section: Section, run: str) -> Section:
    """Figures and tables are exported alone, so each names the run too."""
    blocks = [
        replace(each, title=f"{each.title}, in the run {run}") if isinstance(each, Figure | Table) else each
        for each in section.blocks
    ]
    return replace(section, title=f"{section.title}, in the run {run}", blocks=blocks)


def label_rows(reader: Reader, output: Row) -> list[Row]:
    """The breakdown by gold label, the largest loss first."""
    return [row for row in reader.of("breakdowns", output) if row["dimension"] in _LABELS and row["tokens"]]


def group_examples(reader: Reader, row: Row, terms: Terms) -> str | None:
    about = f"{_dimension(row, terms)} {row['value']}"
    return reader.examples(row, about) if row["tokens"] and row["errors"] != 0 else None


def _dimension(row: Row, terms: Terms) -> str:
    own = {"all": f"all {terms.words}", "sentence_length": f"{terms.sentence} length"}
    names = _DIMENSIONS | own | dict.fromkeys(_LABELS, f"gold {terms.label}")
    return names.get(row["dimension"]) or str(row["dimension"]).replace("_", " ")


def _rate(row: Row, label: str, baseline: float) -> Row:
    bounds = {"low": row["low"], "high": row["high"]}
    return {"label": label, "value": row["error_rate"], "baseline": baseline, **bounds}


def _slices(reader: Reader, output: Row, terms: Terms) -> Section:
    items = terms.scale.items
    slices: list[Row] = [
        row | {"description_href": reader.examples(row, row["description"], count="items")}
        for row in reader.of("slices", output)
    ]
    bars = [_slice_bar(row, output, terms) for row in slices[:MOST_BARS]]
    colours, is_drawn = charts.used(_VERDICTS, bars), len(bars) > 1
    is_forced = any(row["forced_errors"] for row in reader.of("breakdowns", output))
    baseline = f"all {items}" + " that could be right" * is_forced
    chart = charts.bars(
        terms.rate_title, terms.rate_format, colours, "predicted by the budget's causes", baseline
    )
    annotation = reader.shareable(reader.corpora[output["corpus"]]["annotation"])
    return Section(
        "slices",
        "Weak slices",
        f"A slice is the {items} that share up to three properties. These have a higher {terms.rate_name} "
        "than the rest, and than each simpler slice, at a false discovery rate of 5%."
        + f" {capitalised(items)} that had no way to be right are left out here, but not in the breakdowns."
        * is_forced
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
                "A slice has a cost if it is harder than the budget's causes predict, and repeats no other.",
                [
                    Column("description", "Slice"),
                    terms.points("cost", "Cost"),
                    terms.item_count(),
                    WRONG,
                    terms.rate(interval=True),
                    terms.rate("expected_error_rate", "Predicted"),
                    Column("q_value", "Adjusted p"),
                    Column("top_word", "Worst word"),
                ],
                [row if row["is_finding"] else row | {"cost": None} for row in slices],
                folded=is_drawn,
                source="slices",
            ),
        ],
    )


def _slice_bar(row: Row, output: Row, terms: Terms) -> Row:
    """The lift tells the rate of the items that were searched, which are not all of the output's words."""
    baseline = row["error_rate"] / row["lift"] if row["lift"] else output["error_rate"]
    size = f"{row['tokens']:,}"
    return _rate(row, charts.on_two_lines(row["description"], 44), baseline) | {
        "group": list(_VERDICTS)[row["adjusted_q_value"] is None or row["cost"] <= 0],
        "marker": row["expected_error_rate"],
        "remark": f"{size} {terms.scale.items}" if terms.is_continuous else f"{row['errors']:,} of {size}",
        "href": row["description_href"],
    }


def _breakdowns(reader: Reader, output: Row, terms: Terms) -> Section:
    if terms.word != terms.scale.item:
        # The stored breakdowns count words, most of which are in no entity.
        return Section("breakdowns", "By type", "", [_scores_by_type(reader, output)])
    rows = [
        row
        | {
            "by": row["dimension"],
            "dimension": _dimension(row, terms),
            "value_href": group_examples(reader, row, terms),
        }
        for row in reader.of("breakdowns", output)
    ]
    worst = [row for row in label_rows(reader, output) if row["errors"]][:MOST_BARS]
    parts = [part for row in worst for part in _parts(reader, row, terms)]
    colours = charts.used(_PART_COLOURS, parts)
    not_by_rate = ("all", *(_LABELS if parts else ()))
    shapes = grouped((row for row in having(rows, "error_rate") if row["by"] not in not_by_rate), "by")
    return Section(
        "breakdowns",
        "Breakdowns",
        f"{terms.definition} Lines are 95% intervals, for groups in 5 {terms.sentence}s or more.",
        [
            Figure(
                "labels",
                f"Wrong {terms.words} by gold {terms.label}",
                f"Beside each bar is its error rate, and the number of such {terms.words} in gold.",
                charts.bars(f"Wrong {terms.words}", ",d", colours if len(colours) > 1 else None),
                parts,
            ),
            *(
                Figure(
                    f"errors-by-{slug(name).replace('_', '-')}",
                    f"By {groups[0]['dimension']}",
                    f"The first {MOST_BARS} of {len(groups)}." * (len(groups) > MOST_BARS),
                    charts.bars(terms.rate_title, terms.rate_format, baseline=f"all {terms.words}"),
                    [
                        _rate(row, row["value"], output["error_rate"]) | {"href": row["value_href"]}
                        for row in groups[:MOST_BARS]
                    ],
                    COLUMN,
                )
                for name, groups in shapes.items()
                if len(groups) > 1 and output["errors"] != 0
            ),
            Table(
                "breakdowns",
                "All breakdowns",
                "",
                [
                    Column("dimension", "By"),
                    Column("value", "Group"),
                    terms.word_count(),
                    WRONG,
                    terms.rate(interval=True),
                    Column("forced_errors", "Forced"),
                    Column("head_only_errors", "Head"),
                    Column("label_only_errors", "Label"),
                    Column("head_and_label_errors", "Both"),
                    "predicted",
                    Column("precision", write=percent),
                ],
                rows,
                folded=True,
                source="breakdowns",
            ),
        ],
    )


def _parts(reader: Reader, row: Row, terms: Terms) -> list[Row]:
    """The pieces of a bar. Where the task has heads, each kind of error opens its own words."""
    bar = {"label": row["value"]}
    whole = bar | {
        "remark": f"{row['error_rate']:.0%} of {row['tokens']:,}",
        "href": group_examples(reader, row, terms),
    }
    if row["head_only_errors"] is None:
        return [whole | {"value": row["errors"], "group": "wrong"}]
    parts, start = [], 0
    for column, (kind, condition) in _PARTS.items():
        if row[column]:
            href = reader.examples(row, f"gold {row['value']}, {kind}", condition)
            parts.append(bar | {"start": start, "value": row[column], "group": kind, "href": href})
            start += row[column]
    return [*parts, whole]


def _confusions(reader: Reader, output: Row, terms: Terms) -> Section:
    def linked(rows: list[Row], column: str, about: str) -> list[Row]:
        return [row | {f"{column}_href": reader.examples(row, about.format_map(row))} for row in rows]

    pairs = [
        row | {"where": all_of([equals(column, row[column]) for column in ("label", "predicted_label")])}
        for row in reader.of("substitutions", output) * (not terms.is_continuous)
    ]
    rows = linked(
        pairs or reader.of("confusions", output),
        "predicted_label",
        "gold {label}, predicted {predicted_label}",
    )
    return Section(
        "confusions",
        "Confusions",
        f"These count the {terms.label}s of single words, and not {terms.scale.items}."
        * (terms.word != terms.scale.item),
        [
            _confusion_matrix([] if pairs else rows, terms),
            Table(
                "confusions",
                "The commonest substitutions" if pairs else "All confusions",
                "The commonest first.",
                [Column("label", "Gold"), Column("predicted_label", "Predicted"), WRONG],
                rows,
                folded=not pairs,
                source="confusions",
            ),
            Table(
                "feature-confusions",
                "Which morphological values get confused",
                "The commonest first. A value is none where the word lacks the category.",
                [
                    "category",
                    Column("value", "Gold"),
                    Column("predicted_value", "Predicted"),
                    terms.word_count(),
                ],
                linked(
                    reader.of("feature_confusions", output),
                    "predicted_value",
                    "{category} {value} as {predicted_value}",
                ),
                source="feature_confusions",
            ),
        ],
    )


def _confusion_matrix(rows: list[Row], terms: Terms) -> Figure:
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
            "down": place[row["label"]],
            "across": place[row["predicted_label"]],
            "href": row["predicted_label_href"],
            "outlined": row["label"] == row["predicted_label"],
        }
        for row in rows
        if row["label"] in place and row["predicted_label"] in place
    ]
    label, wrong = terms.label, f"Wrong {terms.words}"
    caption = f"Correct {terms.words} are left out."
    if any(cell["outlined"] for cell in cells):
        caption += f" An outlined cell has the right {label}, and is wrong otherwise."
    if len(weights) > len(place):
        caption += f" Only the {len(place)} commonest are drawn; the table has all."
    chart = charts.grid(wrong, ",d", x=f"Predicted {label}", y=f"Gold {label}")
    title = f"{wrong} by gold and predicted {label}"
    return Figure("confusions", title, caption, chart, cells if len(cells) > 1 else [])


def scores(reader: Reader, output: Row) -> Section:
    terms = Terms(reader, output["corpus"])
    rows = [row for row in reader.of("scores", output) if ":" not in row["metric"]]
    unit = terms.sentence if output["unit"] in (None, "sentence") else output["unit"]
    table = Table(
        "scores",
        "All metrics",
        f"Intervals are for other {unit}s like these." * bool(having(rows, "low")),
        [Column("title", "Metric"), terms.points("value", "Score", interval=True), *_COUNTS, "reason"],
        rows,
        source="scores intervals",
    )
    by_type = [_scores_by_type(reader, output)] if terms.word == terms.scale.item else []
    return Section("scores", "Scores", "", [table, *by_type])


def _scores_by_type(reader: Reader, output: Row) -> Table:
    """A metric such as `f1:PER` holds for one type."""
    types: dict[str, Row] = {}
    metrics = []
    for row in reader.of("scores", output):
        metric, _, kind = row["metric"].partition(":")
        if kind:
            types.setdefault(kind, row | {"type": kind})[metric] = row["value"]
        else:
            metrics.append(Column(metric, capitalised(row["title"])))
    columns: list[str | Column] = ["type", *metrics, *_COUNTS]
    return Table("scores-by-type", "Scores by type", "", columns, list(types.values()), source="scores")
