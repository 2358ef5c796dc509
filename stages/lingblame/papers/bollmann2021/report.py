"""This study's part of the report: morphology's cost, each output's classifier, the paper's figures."""

from collections.abc import Iterator, Sequence
from math import log2

import numpy as np

from lingblame.report import charts
from lingblame.report.addresses import slug
from lingblame.report.charts import PALE, SKY
from lingblame.report.document import (
    FEWEST_POINTS,
    Block,
    Brief,
    Caution,
    Column,
    Figure,
    Finding,
    Section,
    Table,
)
from lingblame.report.export import with_minus
from lingblame.report.reader import Reader, Row, grouped, having, where
from lingblame.report.sections.diagnosis import MOST_BARS
from lingblame.report.sections.summary import MOST_ROWS, shown_findings
from lingblame.report.terms import old_definition
from lingblame.support.wording import counted

_TOP_CATEGORIES = 10
_FEWEST_LANGUAGES = 3
_INTRODUCTION = (
    "A classifier predicts which words are wrong from their features (Bollmann and Søgaard 2021). Delta F1 "
    "is its gain over a control that knows only length and frequency. The corrected gain is over the same "
    "features shuffled among words, and so leaves out what any extra features would do."
)
_EQ_2 = (
    "Importance is the fall of F1 when a category is removed (Eq. 2 of Bollmann and Søgaard 2021). It is "
    "scored on the training data, so noise has some too: only what lies above that floor is evidence. A "
    "category that other features give away can lie at its floor and still matter."
)
_FALL = "Fall of training F1 without the category"
_FLOOR = "floor: the importance of shuffled features"
_FEATURES = [
    ("U:POS", "NOUN, VERB, ...", "The word has this part of speech."),
    ("U:Case, U:Number, ...", "as in FEATS", "The word has this morphological feature."),
    ("AMBIG_POS", "NO, YES, HIGH", "The lexicon gives the form 1, 2 to 4, or 5 or more parts of speech."),
    ("AMBIG_LEX", "NO, YES", "The lexicon gives the form one lemma, or several."),
    ("SYNCRETIC", "NO, YES, HIGH", "The lexicon gives the form 1, 2 to 4, or 5 or more sets of features."),
    ("EDIT", "PRE, SUF, IN, FULL", "Form and lemma differ at the start, at the end, inside, or wholly."),
    ("LEN", "1-3, 4-6, 7-9, 10+", "The form has this many characters. A control feature."),
    (
        "FREQ",
        "99, 98, 95, 90, UNCOMMON, RARE",
        "The form reaches this percentile of frequency among all forms. Below the 90th it is UNCOMMON, or "
        "RARE if seen fewer than 4 times. A control feature.",
    ),
]

_F1 = Column("f1_full", "F1 full", ".3f")
_GAINS = [
    Column("delta_f1", "Delta F1", "+.3f"),
    Column("corrected_gain", write="+.3f"),
    Column("gain_beyond_pos", "Beyond POS", "+.3f"),
]
_IMPORTANCE = [Column("importance", write=".4f"), Column("floor", write=".4f")]
_MFE = Column("mfe", "MFE")


def share(reader: Reader) -> float:
    """Any corpus serves it, but one that compares encodings is there for those."""
    return 1 / 2


def briefs(reader: Reader, corpus: str | None) -> list[Block]:
    findings = [] if corpus else [row for row in reader.rows("study_findings") if row["task"]]
    return [
        Brief(
            f"Where morphology costs points in {reader.task_title(task)}",
            shown_findings(reader, [row for row in rows if row["kind"] not in ("encoding", "warning")]),
            figure=_cost_figure(reader, task, f"costliest-morphology-{slug(task)}", MOST_ROWS),
        )
        for task, rows in grouped(findings, "task").items()
    ]


def sections(reader: Reader, corpus: str | None) -> list[Section]:
    if corpus is None:
        return [_costs(reader), *_of_study(reader, 2)]
    own = [_of_corpus(reader, corpus)] if reader.corpora[corpus]["outputs"] > 1 else []
    return own + (_of_study(reader, FEWEST_POINTS) if len(reader.corpora) == 1 else [])


def output_sections(reader: Reader, output: Row) -> list[Section]:
    return [_of_output(reader, each) for each in reader.of("classifiers", output)]


def _of_output(reader: Reader, output: Row) -> Section:
    categories, findings = reader.of("importance", output), reader.of("findings", output)
    largest = sorted(categories, key=lambda row: -max(row["importance"], row["floor"]))[:MOST_BARS]
    bars = [
        {"label": row["category"], "value": row["importance"], "marker": row["floor"]}
        | {"low": row["importance_low"], "high": row["importance_high"]}
        for row in categories
        if row in largest
    ]
    warnings = [row["text"] for row in where(findings, topic="forest")]
    falls = [*_IMPORTANCE, Column("held_out", write="+.4f")]
    blocks: list[Block] = [
        Caution([f"No classifier was trained: {output['reason']}."] if output["reason"] else warnings),
        Brief("", [Finding(row["text"]) for row in where(findings, kind="prediction")]),
        _f1_table([], having([output], "f1_full")),
        Figure(
            "importance",
            "Importance of each category, against its floor",
            f"{_EQ_2} Of the {len(bars)} largest, the furthest above its floor comes first. Lines are 95% "
            "intervals.",
            charts.bars(_FALL, ".4f", marker=_FLOOR),
            bars,
        ),
        Table(
            "importance",
            "Importance of all categories",
            "",
            ["category", *falls],
            categories,
            folded=True,
            source="importance",
        ),
        Table(
            "feature-importance",
            "Single features",
            "",
            ["feature", *falls, Column("selection_frequency", "Selected", ".0%")],
            reader.of("feature_importance", output),
            folded=True,
            source="feature_importance",
        ),
    ]
    return Section("prediction", "Predicting errors", _INTRODUCTION, blocks)


def _of_corpus(reader: Reader, corpus: str) -> Section:
    warnings = where(reader.rows("findings", corpus), topic="forest")
    more = f" The same holds for {counted(len(warnings) - 1, 'more output')}." * (len(warnings) > 1)
    caution = Caution([f"{row['system']}: {row['text']}{more}" for row in warnings[:1]])
    table = _f1_table(["system"], reader.rows("classifiers", corpus))
    return Section("prediction", "Predicting errors", _INTRODUCTION, [caution, table])


def _f1_table(keys: list[str], outputs: list[Row]) -> Table:
    others = [Column(f"f1_{name}", write=".3f") for name in ("control", "always")]
    return Table(
        "f1",
        "F1 of predicting the errors, and the gain from morphology",
        "F1 rises with the error rate, so read it against F1 always. The interval holds the predictions "
        "fixed. With 3 permutations, a corrected gain of less than five times the null's SD may be noise; a "
        "thorough run adds its p-value.",
        [*keys, _F1, *others, *_GAINS, Column("null_sd", "Null SD", ".3f"), "p_value reason"],
        outputs,
        source="morphology_gain",
    )


def _costs(reader: Reader) -> Section:
    rows = reader.rows("morphology_by_language")
    costs = [
        Column("points", "Cost", ".2f", interval=True),
        Column("p_value", "Adjusted p"),
        *(Column(f"{part}_points", part.title(), ".2f") for part in ("values", "sparsity", "syncretism")),
        Column("points_with_indirect", "With indirect costs", ".2f", interval=True),
    ]
    blocks: list[Block] = [
        *(_cost_figure(reader, task, f"morphology-{slug(task)}") for task in grouped(rows, "task")),
        Table(
            "morphology",
            "The cost of morphology in each language",
            old_definition(rows),
            ["task language_name family outputs", _MFE, *costs, "verdict"],
            rows,
            folded=True,
            source="morphology_by_language",
        ),
    ]
    return Section("morphology", "Morphology", "In which languages does morphology cost points?", blocks)


def _cost_figure(reader: Reader, task: str, name: str, most: int | None = None) -> Figure:
    languages = having(where(reader.rows("morphology_by_language"), task=task), "points")
    bars = [
        {"label": row["language_name"], "value": row["points"], "low": row["low"], "high": row["high"]}
        | {"group": "not significant" if row["verdict"] == "unclear" else "significant"}
        | {"remark": with_minus(f"{row['points']:z.1f}"), "href": reader.corpus_page(row["corpus"])}
        for row in languages[:most]
    ]
    colours = charts.used({"significant": SKY, "not significant": PALE}, bars)
    unit = next((row["loss_unit"] for row in languages), "points")
    return Figure(
        name,
        f"What morphology costs in {reader.task_title(task)}"
        + f": the first {len(bars)} of {len(languages)} languages" * (len(bars) < len(languages)),
        "The budget's line for morphology, as a mean over a language's outputs. Lines are 95% intervals, "
        "and the tests are adjusted for the number of languages." + old_definition(languages),
        charts.bars(f"Lost to morphology, in {unit}", ".2f", colours),
        bars if len(bars) >= _FEWEST_LANGUAGES else [],
    )


def _of_study(reader: Reader, fewest_outputs: int) -> list[Section]:
    """The paper's section 5 shows how results spread over outputs, in the encoding orig."""
    outputs = having(where(reader.rows("classifiers"), encoding="orig"), "f1_full")
    features = Table(
        "features",
        "The features (Table 1 of Bollmann and Søgaard 2021)",
        "A feature is written as category=value.",
        "category values definition",
        [dict(zip(("category", "values", "definition"), row, strict=True)) for row in _FEATURES],
        folded=True,
    )
    spread = (
        [_across_outputs(reader, outputs), _mean_importance(reader)] if len(outputs) >= fewest_outputs else []
    )
    return [*spread, Section("features", "The classifier's features", "", [features] if outputs else [])]


def _across_outputs(reader: Reader, outputs: list[Row]) -> Section:
    languages = reader.rows("languages")
    blocks: list[Block] = [
        _f1_against_error_rate(reader, outputs),
        _f1_spread(reader, outputs),
        *(
            _gain_by_language(reader, *each)
            for each in grouped(having(languages, "delta_f1"), "task").items()
        ),
        Table(
            "languages",
            "Means by task and language (Table 5)",
            "Means over the outputs that have the figure.",
            ["task language_name outputs error_rate", _MFE, _F1, *_GAINS, "reason"],
            languages,
            source="morphology_gain corpora",
        ),
        Table(
            "correlations",
            "Correlations (sections 5.1 and 5.2)",
            "Outputs on one corpus are not independent, so only correlations over languages have a p-value. "
            "Related languages are not independent either, so those p-values are too low.",
            [
                "task",
                *(Column(key, key) for key in "xy"),
                Column("unit", "A point is"),
                Column("n", "Points"),
                Column("r", "r", "+.2f"),
                "p reason",
            ],
            reader.rows("correlations"),
            folded=True,
            source="correlations",
        ),
    ]
    return Section("across-outputs", "Predicting errors across outputs", _INTRODUCTION, blocks)


def _mean_importance(reader: Reader) -> Section:
    means = reader.rows("importance_by_task")
    blocks: list[Block] = [
        Figure(
            f"importance-quartiles-{slug(task)}",
            f"The categories with the highest importance: {reader.task_title(task)} (the paper's Figure 5)",
            "Ordered by mean importance. Boxes hold the middle half of the outputs that have the category, "
            "with the median in black; lines span the middle 90%. The floor is the mean, as in the table.",
            charts.boxes(_FALL, ".4f", _FLOOR),
            [_box(row) | {"label": row["category"], "marker": row["floor"]} for row in rows[:_TOP_CATEGORIES]]
            if max(row["outputs"] for row in rows) >= FEWEST_POINTS
            else [],
        )
        for task, rows in grouped(means, "task").items()
    ]
    blocks += [
        Table(
            "importance-by-task",
            "Mean importance of each category (Table 2)",
            "Means over the outputs that have the category. The paper multiplies them by 1,000.",
            ["task category", *_IMPORTANCE, Column("above_floor", write="+.4f"), "outputs languages"],
            means,
            folded=True,
            source="importance",
        ),
        Table(
            "pos-importance",
            "Mean importance of each part of speech (Table 3)",
            "In a study with both parsing and semantic roles, these two count only the languages they share.",
            ["task feature", *_IMPORTANCE, "outputs languages"],
            reader.rows("pos_importance_by_task"),
            folded=True,
            source="feature_importance",
        ),
    ]
    return Section("importance", "Importance", _EQ_2, blocks)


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
        _box(row)
        | {
            "label": row["language_name"],
            "marker": row["corrected_gain"],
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


def _box(row: Row) -> Row:
    return dict(zip(("low", "lower", "value", "upper", "high"), row["quantiles"], strict=True))
