"""This study's part of the report: morphology's cost, each output's classifier, the paper's figures."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from math import log2

import numpy as np

from lingblame.papers.bollmann2021.findings import (
    CATEGORIES,
    COMPARABLE,
    MOST_IN_ONE_FORM,
    PARTS,
    category_title,
)
from lingblame.papers.bollmann2021.settings import ClassifierSettings
from lingblame.report import charts
from lingblame.report.addresses import slug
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
from lingblame.report.reader import Reader, Row, grouped, having, where
from lingblame.report.terms import old_definition

_MOST_FINDINGS = 3
_MOST_BARS = 10
_SOURCE = "Bollmann and Søgaard 2021"
_ON_COSTS = ("morphology", "trend", "parts", "coverage", "recurring_slice")
_INTRODUCTION = (
    f"A classifier guesses which words are wrong from their features ({_SOURCE}), and is scored by F1. If "
    "morphology matters, it guesses better with the real features than with shuffled ones."
)
_IMPORTANCE = (
    "Importance is how far F1 falls on the training data without a category of features. Shuffled features "
    "have some too, so only what exceeds theirs is evidence."
)
_FALL, _SHUFFLED = "Fall of F1 without the category", "with shuffled features"
_VARIABLES = {
    "error_rate": "error rate",
    "f1_full": "F1",
    "delta_f1": "delta F1",
    "corrected_gain": "gain over shuffled features",
    "mfe": "feature entropy",
    "annotated_mfe": "feature entropy, where FEATS are annotated",
    "points": "direct cost",
    "points_with_indirect": "whole cost",
    **{f"{part}_points": f"direct cost of {title}" for part, title in PARTS.items()},
    **{f"{part}_points_with_indirect": f"cost of {title}" for part, title in PARTS.items()},
}

_F1 = Column("f1_full", "F1", ".3f")
_GAINS = [
    Column("delta_f1", "Delta F1", "+.3f"),
    Column("corrected_gain", "Over shuffled features", "+.3f"),
    Column("gain_beyond_pos", "Over shuffled morphology", "+.3f"),
]
_DELTA = "Delta F1 is the gain over a classifier that knows only word length and frequency."
_FALLS = [Column("importance", write=".4f"), Column("floor", "If shuffled", ".4f")]
_CATEGORY = Column("category", write=category_title)
_FEATURE = Column(
    "feature", write=lambda name: f"{category_title(name.split('=')[0])}: {name.split('=', 1)[1]}"
)
_MFE = Column("mfe", "Feature entropy")


def share(reader: Reader) -> float:
    """Any study of several languages serves it."""
    return 0.6 if having(reader.rows("morphology_by_language"), "points") else 0


def briefs(reader: Reader, corpus: str | None) -> list[Block]:
    """For the task with the most corpora."""
    tasks = [] if corpus else _measured(reader)[:1]
    return [
        Brief(
            "Does morphology matter, and where?",
            [
                Finding(row["text"], "#morphology" if row["topic"] in _ON_COSTS else "#prediction")
                for row in where(_findings(reader), task=task)[:_MOST_FINDINGS]
            ],
            figure=_cost_figure(reader, task, f"costliest-morphology-{slug(task)}", _MOST_BARS),
            heading="Open a language to see which inflections are hard",
        )
        for task in tasks
    ]


def sections(reader: Reader, corpus: str | None) -> list[Section]:
    if corpus is None:
        return [_costs(reader), _prediction(_across_outputs(reader, 2))]
    outputs = reader.rows("classifiers", corpus)
    own: list[Block] = [_f1_table(["system"], outputs)] if reader.corpora[corpus]["outputs"] > 1 else []
    return [_prediction(own + (_across_outputs(reader, FEWEST_POINTS) if len(reader.corpora) == 1 else []))]


def output_sections(reader: Reader, output: Row) -> list[Section]:
    return [_prediction(_of_output(reader, each)) for each in reader.of("classifiers", output)]


def methods(reader: Reader) -> Iterator[str]:
    if having(reader.rows("classifiers"), "f1_full"):
        given = {row["key"]: row["value"] for row in reader.rows("parameters")}
        engine, trees, folds = (
            given.get(f"classifier.{key}", getattr(ClassifierSettings(), key))
            for key in ("engine", "trees", "folds")
        )
        model = "stability selection" if engine == "stability" else f"a random forest of {trees} trees"
        yield (
            rf"Following \citet{{bollmann-sogaard-2021-error}}, we predict errors with {model}, in "
            f"{folds}-fold cross-validation, and compare its F1 with that of shuffled features."
        )


def _findings(reader: Reader) -> list[Row]:
    rows = (
        row for row in reader.rows("study_findings") if row["task"] and row["kind"] in ("study", "warning")
    )
    return sorted(rows, key=lambda row: row["kind"] == "warning")


def _further(reader: Reader, *, on_costs: bool) -> Brief:
    """The findings that the first screen does not have."""
    first = [
        each.text for brief in briefs(reader, None) if isinstance(brief, Brief) for each in brief.findings
    ]
    shown = first if reader.papers[0].share is share else []
    texts = [row["text"] for row in _findings(reader) if (row["topic"] in _ON_COSTS) == on_costs]
    return Brief("", [Finding(text) for text in texts if text not in shown])


def _measured(reader: Reader) -> list[str]:
    return list(grouped(having(reader.rows("morphology_by_language"), "points"), "task"))


def _costs(reader: Reader) -> Section:
    rows = reader.rows("morphology_by_language")
    costs = [
        *(Column(f"{part}_points_with_indirect", title.capitalize(), ".1f") for part, title in PARTS.items()),
        Column("points_with_indirect", "In all", ".1f"),
        Column("points", "Of that, direct", ".1f", interval=True),
    ]
    tasks = _measured(reader)
    blocks: list[Block] = [
        _further(reader, on_costs=True),
        *(
            _cost_figure(reader, task, f"morphology-{slug(task)}")
            for task in tasks[reader.papers[0].share is share :]
        ),
        *(_trend_figure(reader, task) for task in tasks),
        Table(
            "morphology",
            "The cost of morphology in each language",
            "A direct cost is what remains with wrong tags and rare constructions held equal."
            + old_definition(rows),
            [f"{'task' * (len(tasks) > 1)} language_name", _MFE, *costs, "verdict"],
            rows,
            folded=len(rows) > _MOST_BARS,
            source="morphology_by_language",
        ),
    ]
    introduction = (
        "Morphology costs points in three ways: some inflections, such as a case, are harder than others; a "
        "form is rarer in training than its lemma; or it has several analyses. The last two need training "
        "data, so compare languages by the first, and only as far as their FEATS are annotated alike."
    )
    return Section("morphology", "Morphology", introduction, blocks if tasks else [])


def _cost_figure(reader: Reader, task: str, name: str, most: int | None = None) -> Figure:
    languages = having(where(reader.rows("morphology_by_language"), task=task), "points")
    old = old_definition(languages)
    value, low, high = (
        ("points", "low", "high") if old else (COMPARABLE, f"{COMPARABLE}_low", f"{COMPARABLE}_high")
    )
    bars = [
        {"label": row["language_name"], "value": row[value], "low": row[low], "high": row[high]}
        | {"remark": f"{row[value]:z.1f}".replace("-", "−"), "href": reader.corpus_page(row["corpus"])}
        for row in languages[:most]
    ]
    return Figure(
        name,
        f"What {'morphology costs' if old else 'hard inflections cost'} in {reader.task_title(task)}"
        + f": the first {len(bars)} of {len(languages)} languages" * (len(bars) < len(languages)),
        "Means over systems, with 95% intervals."
        + (old or " They include what an inflection costs through wrong tags and rare constructions."),
        charts.bars(f"Lost, in {languages[0]['loss_unit']}", ".2f"),
        bars,
    )


def _trend_figure(reader: Reader, task: str) -> Figure:
    languages = having(
        where(reader.rows("morphology_by_language"), task=task), COMPARABLE, "commonest_form_share"
    )
    points = [
        {"label": row["language_name"], "group": "a language", "x": row["mfe"], "y": row[COMPARABLE]}
        | {"fitted": True, "href": reader.corpus_page(row["corpus"])}
        for row in languages
        if row["commonest_form_share"] <= MOST_IN_ONE_FORM
    ]
    return Figure(
        f"morphology-against-mfe-{slug(task)}",
        f"Does richer morphology cost more in {reader.task_title(task)}?",
        "Feature entropy (MFE) is higher where the FEATS are richer. Languages in which four fifths of the "
        "nouns have one form are left out, since that form's cost cannot be measured.",
        charts.scatter("Morphological feature entropy", "Lost to hard inflections", ["a language"]),
        points if len(points) >= FEWEST_POINTS else [],
    )


def _prediction(blocks: list[Block]) -> Section:
    return Section("prediction", "Error predictors", _INTRODUCTION, blocks)


def _of_output(reader: Reader, output: Row) -> list[Block]:
    categories, findings = reader.of("importance", output), reader.of("findings", output)
    largest = sorted(categories, key=lambda row: -max(row["importance"], row["floor"]))[:_MOST_BARS]
    bars = [
        {"label": category_title(row["category"]), "value": row["importance"], "marker": row["floor"]}
        | {"low": row["importance_low"], "high": row["importance_high"]}
        for row in categories
        if row in largest
    ]
    warnings = [row["text"] for row in where(findings, topic="forest")]
    falls = [*_FALLS, Column("held_out", "On held-out words", "+.4f")]
    return [
        Caution([f"No classifier was trained: {output['reason']}."] if output["reason"] else warnings),
        Brief("", [Finding(row["text"]) for row in where(findings, kind="prediction")]),
        Figure(
            "importance",
            "Which features the classifier leans on",
            f"{_IMPORTANCE} Lines are 95% intervals.",
            charts.bars(_FALL, ".4f", marker=_SHUFFLED),
            bars,
        ),
        _f1_table([], having([output], "f1_full")),
        Table(
            "importance",
            "Importance of all categories",
            "",
            [_CATEGORY, *falls],
            categories,
            folded=True,
            source="importance",
        ),
        Table(
            "feature-importance",
            "Importance of single features",
            "",
            [_FEATURE, *falls, Column("selection_frequency", "Selected", ".0%")],
            reader.of("feature_importance", output),
            folded=True,
            source="feature_importance",
        ),
    ]


def _f1_table(keys: list[str], outputs: list[Row]) -> Table:
    always = Column("f1_always", "F1 of calling all wrong", ".3f")
    return Table(
        "f1",
        "How well the classifier guesses",
        f"It is weak evidence where its F1 is below that of calling all words wrong. {_DELTA} With three "
        "shuffles, a gain of less than five times their SD may be noise.",
        [*keys, _F1, always, *_GAINS, Column("null_sd", "SD of shuffles", ".3f"), "p_value reason"],
        outputs,
        folded=True,
        source="morphology_gain",
    )


def _across_outputs(reader: Reader, fewest_outputs: int) -> list[Block]:
    """Section 5 of the paper shows how results spread over outputs, in the encoding orig."""
    outputs = having(where(reader.rows("classifiers"), encoding="orig"), "f1_full")
    if len(outputs) < fewest_outputs:
        return []
    languages, means = reader.rows("languages"), reader.rows("importance_by_task")
    variables = [Column(key, key, lambda name: _VARIABLES.get(name, name)) for key in "xy"]
    tables = [
        Table(
            "languages",
            "Means by language",
            f"As in Table 5 of {_SOURCE}. {_DELTA}",
            ["task language_name outputs error_rate", _MFE, _F1, *_GAINS, "reason"],
            languages,
            source="morphology_gain corpora",
        ),
        Table(
            "importance-by-task",
            "Mean importance of each category",
            f"As in Table 2 of {_SOURCE}, which multiplies them by 1,000.",
            ["task", _CATEGORY, *_FALLS, Column("above_floor", "Excess", "+.4f"), "outputs languages"],
            means,
            source="importance",
        ),
        Table(
            "pos-importance",
            "Mean importance of each part of speech",
            f"As in Table 3 of {_SOURCE}. Parsing and semantic roles count only the languages they share.",
            ["task", _FEATURE, *_FALLS, "outputs languages"],
            reader.rows("pos_importance_by_task"),
            source="feature_importance",
        ),
        Table(
            "correlations",
            "Correlations",
            "Outputs on one corpus are not independent, so only correlations over languages have a p-value. "
            "Related languages are not independent either, so those p-values are too low.",
            [
                "task",
                *variables,
                Column("unit", "A point is"),
                Column("n", "Points"),
                Column("r", "r", "+.2f"),
                "p",
            ],
            reader.rows("correlations"),
            source="correlations",
        ),
        Table(
            "features",
            "The classifier's features",
            f"As in Table 1 of {_SOURCE}. Each category of FEATS, such as Case, is one more.",
            [_CATEGORY, "definition"],
            [{"category": name, "definition": text} for name, (_, text) in CATEGORIES.items()],
        ),
    ]
    return [
        _further(reader, on_costs=False),
        *(_mean_importance(reader, *each) for each in grouped(means, "task").items()),
        _f1_against_error_rate(reader, outputs),
        _f1_spread(reader, outputs),
        *(
            _gain_by_language(reader, *each)
            for each in grouped(having(languages, "delta_f1"), "task").items()
        ),
        *(replace(table, folded=True) for table in tables),
    ]


def _mean_importance(reader: Reader, task: str, means: list[Row]) -> Figure:
    return Figure(
        f"importance-quartiles-{slug(task)}",
        f"Which features the classifier leans on in {reader.task_title(task)}",
        f"{_IMPORTANCE} Boxes hold the middle half of the outputs and lines the middle 90%, as in Figure 5 "
        f"of {_SOURCE}.",
        charts.boxes(_FALL, ".4f", _SHUFFLED),
        [
            _box(row) | {"label": category_title(row["category"]), "marker": row["floor"]}
            for row in means[:_MOST_BARS]
            if max(each["outputs"] for each in means) >= FEWEST_POINTS
        ],
    )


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
        "The more errors, the easier they are to guess",
        f"One point for each output, as in Figure 2 of {_SOURCE}.",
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
        "F1 with all features, and with word length and frequency alone",
        "The black line is the median and the widest box the middle half of the outputs. Each thinner box "
        f"halves the tails, as in Figure 3 of {_SOURCE}.",
        charts.boxes("Cross-validated F1 of predicting errors", ".3f"),
        [
            {"label": f"{reader.task_title(task)}, {features}"} | shape
            for task, rows in grouped(outputs, "task").items()
            if len(rows) >= FEWEST_POINTS
            for features, column in {"all features": "f1_full", "length and frequency": "f1_control"}.items()
            for shape in letter_values([row[column] for row in rows])
        ],
    )


def _gain_by_language(reader: Reader, task: str, languages: list[Row]) -> Figure:
    boxes = [
        _box(row)
        | {
            "label": row["language_name"],
            "marker": row["corrected_gain"],
            "remark": None if row["mfe"] is None else f"{row['mfe']:.1f}",
            "href": reader.corpus_page(row["corpus"]),
        }
        for row in sorted(languages, key=lambda row: -row["median_delta_f1"])
    ]
    return Figure(
        f"gain-by-language-{slug(task)}",
        f"Delta F1 by language: {reader.task_title(task)}",
        f"{_DELTA} Boxes hold the middle half of a language's outputs and lines span all, as in Figure 4 of "
        f"{_SOURCE}. On the right is the feature entropy.",
        charts.boxes("Gain in F1", "+.3f", "mean gain over shuffled features"),
        boxes if len(boxes) >= FEWEST_POINTS else [],
    )


def _box(row: Row) -> Row:
    return dict(zip(("low", "lower", "value", "upper", "high"), row["quantiles"], strict=True))
