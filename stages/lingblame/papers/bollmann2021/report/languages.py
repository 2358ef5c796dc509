"""Morphology across languages, and section 5 of Bollmann and Søgaard (2021), in the encoding orig."""

from collections.abc import Iterator, Sequence
from math import log2

import numpy as np

from lingblame.papers.bollmann2021.report.classifier import EQ_2, FLOOR, IMPORTANCE
from lingblame.report import charts
from lingblame.report.addresses import slug
from lingblame.report.charts import MOST_GRID_COLUMNS, PALE, SKY
from lingblame.report.document import FEWEST_POINTS, Block, Figure, Section, Table
from lingblame.report.export import with_minus
from lingblame.report.reader import Reader, Row, grouped, having, where

_VERDICTS = {"costs": "significant", "easier": "significant", "unclear": "not significant"}
_MEASURES = {
    "delta_f1": "delta F1, as in the paper",
    "corrected_gain": "corrected gain",
    "gain_beyond_pos": "corrected gain beyond POS",
}
_TOP_CATEGORIES = 10
_FEWEST_LANGUAGES = 3
_HEAT_LIMIT = 0.03


def morphology_figure(reader: Reader, task: str, name: str, most: int | None = None) -> Figure:
    languages = having(where(reader.rows("morphology"), task=task), "cost")
    bars = [
        {
            "label": row["language_name"],
            "value": row["cost"],
            "low": row["cost_low"],
            "high": row["cost_high"],
        }
        | {"group": _VERDICTS[row["verdict"]], "remark": with_minus(f"{row['cost']:z.1f}")}
        | {"href": reader.corpus_page(row["corpus"])}
        for row in languages[:most]
    ]
    colours = charts.used({"significant": SKY, "not significant": PALE}, bars)
    return Figure(
        name,
        f"What morphology costs in {reader.task_title(task)}"
        + f": the first {len(bars)} of {len(languages)} languages" * (len(bars) < len(languages)),
        "The budget's line for morphology, as a mean over a language's outputs. Lines are 95% intervals, "
        "and the tests are adjusted for the number of languages.",
        charts.bars("Points lost to morphology", ".2f", colours),
        bars if len(bars) >= _FEWEST_LANGUAGES else [],
    )


def morphology(reader: Reader) -> Section:
    rows = reader.rows("morphology")
    blocks: list[Block] = [
        morphology_figure(reader, task, f"morphology-{slug(task)}") for task in grouped(rows, "task")
    ]
    blocks += [
        Table(
            "morphology",
            "The cost of morphology in each language",
            "",
            "task language_name family outputs mfe cost p_adjusted cost_without_tags morphology_verdict",
            rows,
            folded=True,
        ),
        Table(
            "mfe-correlations",
            "Whether richer morphology costs more",
            "Each measure against MFE, with one point for each language whose FEATS are annotated.",
            "task gain_title languages families r rho lowest_r highest_r p_adjusted holds paper_r reason",
            reader.rows("mfe_correlations"),
            folded=True,
        ),
    ]
    return Section("morphology", "Morphology", "In which languages does morphology cost points?", blocks)


def across_outputs(reader: Reader) -> Section:
    outputs = having(where(reader.rows("classifiers"), encoding="orig"), "f1_full")
    languages = reader.rows("languages")
    blocks: list[Block] = [_f1_against_error_rate(reader, outputs), _f1_spread(reader, outputs)]
    for task, rows in grouped(having(languages, "delta_f1"), "task").items():
        blocks += [_gain_by_language(reader, task, rows), _gain_against_mfe(reader, task)]
    blocks += [
        Table(
            "languages",
            "Means by task and language (Table 5)",
            "Means over the outputs that have the figure.",
            "task language_name outputs mean_error_rate mfe f1_full delta_f1 median_delta_f1 corrected_gain "
            "gain_beyond_pos reason",
            languages,
        ),
        Table(
            "correlations",
            "Correlations (sections 5.1 and 5.2)",
            "Outputs on one corpus are not independent, so only correlations over languages have a p-value.",
            "task x y unit points r p_value reason",
            reader.rows("correlations"),
            folded=True,
        ),
    ]
    return Section(
        "across-outputs",
        "Predicting errors across outputs",
        "A classifier predicts which words a system gets wrong from their features (Bollmann and Søgaard "
        "2021). Delta F1 is its gain over a control that knows only length and frequency. The corrected "
        "gain is over the same features shuffled among words, and so leaves out what any extra features "
        "would do.",
        blocks,
    )


def importance(reader: Reader) -> Section:
    means = reader.rows("importance_by_task")
    blocks: list[Block] = []
    for task, rows in grouped(having(means, "floor"), "task").items():
        boxes = [
            {
                "label": row["category"],
                "marker": row["floor"],
                **{key: row[key] for key in ("low", "lower", "value", "upper", "high")},
            }
            for row in rows[:_TOP_CATEGORIES]
        ]
        blocks += [
            Figure(
                f"importance-quartiles-{slug(task)}",
                f"The categories with the highest importance: {reader.task_title(task)} (the paper's Figure "
                "5)",
                "Ordered by mean importance. Boxes hold the middle half of the outputs that have the "
                "category, with the median in black; lines span the middle 90%. The floor is the mean, as "
                "in the table.",
                charts.boxes(IMPORTANCE, ".4f", FLOOR),
                boxes if max(row["outputs"] for row in rows) >= FEWEST_POINTS else [],
            ),
            _heat_map(reader, task),
        ]
    blocks += [
        Table(
            "importance-by-task",
            "Mean importance of each category (Table 2)",
            "Means over the outputs that have the category. The paper multiplies them by 1,000.",
            "task category importance floor above_floor outputs languages",
            means,
            folded=True,
        ),
        Table(
            "pos-importance",
            "Mean importance of each part of speech (Table 3)",
            "In a study with both parsing and semantic roles, these two count only the languages they share.",
            "task upos importance outputs languages",
            reader.rows("pos_importance_by_task"),
            folded=True,
        ),
    ]
    return Section("importance", "Importance", EQ_2, blocks)


def letter_values(values: Sequence[float]) -> Iterator[Row]:
    """The boxes and outliers of Hofmann, Wickham and Kafadar (2017), with Tukey's rule for the depth."""
    for depth in range(max(1, int(log2(len(values))) - 3)):
        tail = 0.5 ** (depth + 2)
        lower, median, upper = np.quantile(values, [tail, 0.5, 1 - tail]).tolist()
        yield {"depth": depth, "lower": lower, "value": median, "upper": upper}
    yield from ({"point": value} for value in values if not lower <= value <= upper)


def _f1_against_error_rate(reader: Reader, outputs: list[Row]) -> Figure:
    points = [
        {"label": f"{row['system']} on {row['corpus']}", "group": reader.task_title(row["task"])}
        | {"x": row["error_rate"], "y": row["f1_full"], "href": reader.link("system", row)}
        for row in outputs
    ]
    rates = np.linspace(0, max(row["error_rate"] for row in outputs), 40).tolist()
    return Figure(
        "f1-against-error-rate",
        "F1 against error rate (the paper's Figure 2)",
        "One point for each output. The dashed line shows why F1 rises with the error rate.",
        charts.scatter(
            "Error rate of the system",
            "F1 of predicting its errors",
            grouped(points, "group"),
            "%",
            "calling every word wrong",
        ),
        [*points, *({"x": rate, "curve": 2 * rate / (1 + rate)} for rate in rates)]
        if len(points) >= FEWEST_POINTS
        else [],
    )


def _f1_spread(reader: Reader, outputs: list[Row]) -> Figure:
    return Figure(
        "f1-letter-values",
        "F1 with all features and with the control (Figure 3)",
        "The control has length and frequency alone. The black line is the median and the widest box the "
        "middle half; each thinner box halves the tails. Points are the outputs outside the boxes.",
        charts.boxes("Cross-validated F1 of predicting errors", ".3f"),
        [
            {"label": f"{reader.task_title(task)}, {features}"} | shape
            for task, rows in grouped(outputs, "task").items()
            if len(rows) >= FEWEST_POINTS
            for features, column in {"all features": "f1_full", "control": "f1_control"}.items()
            for shape in letter_values([row[column] for row in rows])
        ],
    )


def _gain_by_language(reader: Reader, task: str, languages: list[Row]) -> Figure:
    boxes = [
        {"label": row["language_name"], "value": row["median_delta_f1"], "marker": row["corrected_gain"]}
        | {key: row[key] for key in ("low", "lower", "upper", "high")}
        | {
            "remark": None if row["mfe"] is None else f"MFE {row['mfe']:.1f}",
            "href": reader.corpus_page(row["corpus"]),
        }
        for row in sorted(languages, key=lambda row: -row["median_delta_f1"])
    ]
    return Figure(
        f"gain-by-language-{slug(task)}",
        f"Delta F1 by language: {reader.task_title(task)} (Figure 4)",
        "Boxes hold the middle half of a language's outputs, with the median in black, and lines span all. "
        "MFE, or morphological feature entropy, is higher where the FEATS are richer.",
        charts.boxes("Gain in F1", "+.3f", "mean corrected gain"),
        boxes if len(boxes) >= FEWEST_POINTS else [],
    )


def _gain_against_mfe(reader: Reader, task: str) -> Figure:
    holds = {row["measure"] for row in where(reader.rows("mfe_correlations"), task=task, holds=True)}
    points = [
        {
            "label": row["language_name"],
            "group": _MEASURES[row["measure"]],
            "x": row["mfe"],
            "y": row["value"],
        }
        | {"fitted": row["measure"] in holds}
        for row in where(reader.rows("language_measures"), task=task)
    ]
    return Figure(
        f"gain-against-mfe-{slug(task)}",
        f"The gain against MFE: {reader.task_title(task)}",
        "One point for each language whose FEATS are annotated. A line is drawn only where the correlation "
        "holds.",
        charts.scatter("MFE (bits)", "Gain in F1", grouped(points, "group")),
        points if len(grouped(points, "label")) >= FEWEST_POINTS else [],
    )


def _heat_map(reader: Reader, task: str) -> Figure:
    rows = where(reader.rows("importance_by_language"), task=task)
    categories = grouped(rows, "category")
    weightiest = sorted(
        categories, key=lambda each: -sum(abs(row["above_floor"]) for row in categories[each])
    )
    cells = [
        {
            "label": row["language_name"],
            "column": category,
            "value": row["above_floor"],
            "down": row["down"],
            "across": place,
        }
        | {"href": reader.corpus_page(row["corpus"])}
        for place, category in enumerate(weightiest[:MOST_GRID_COLUMNS])
        for row in categories[category]
    ]
    return Figure(
        f"importance-by-language-{slug(task)}",
        f"Category by language: {reader.task_title(task)}",
        "A mean over the language's outputs, for the categories that depart most from their floor. Colours "
        f"stop at ±{_HEAT_LIMIT}. A cell is empty where the language lacks the category. Single cells are "
        "not tested.",
        charts.grid("Importance less its floor", "+.2f", _HEAT_LIMIT),
        cells if len(grouped(rows, "language_name")) >= FEWEST_POINTS else [],
    )
