"""Sections 5.1 and 5.2 of Bollmann and Søgaard (2021), over all outputs in the encoding orig."""

from collections.abc import Iterator, Sequence
from math import log2

import numpy as np

from lingblame.report.charts import prediction as charts
from lingblame.report.charts.theme import WIDTH
from lingblame.report.document import Block, Figure, Section, Table
from lingblame.report.findings.evidence import MIN_POINTS
from lingblame.report.reader import Reader, Row, grouped, having, where
from lingblame.report.wording import task_name

_GAINS = {
    "delta_f1": "Delta F1 (the paper's)",
    "corrected_gain": "Corrected gain",
    "gain_beyond_pos": "Corrected gain beyond POS",
}


def across_outputs(reader: Reader) -> Section:
    outputs = [
        row | {"task": task_name(row["task"]), "href": reader.output_page(row["corpus"], row["system"])}
        for row in having(where(reader.rows("outputs"), encoding="orig"), "f1_full")
    ]
    languages = reader.rows("languages")
    blocks: list[Block] = [
        Figure(
            "f1-against-error-rate",
            "F1 against error rate (the paper's Figure 2)",
            "One point for each output; click it for the diagnosis. The dashed line is the F1 of calling "
            "every word wrong, which is why F1 rises with the error rate.",
            charts.f1_against_error_rate,
            outputs,
        ),
        Figure(
            "f1-letter-values",
            "F1 with all features and with the control (Figure 3)",
            "The control has length and frequency alone. The black line is the median and the widest box the "
            "middle half; each thinner box halves the tails. Points are the outputs outside the boxes, or "
            f"all of them where there are fewer than {MIN_POINTS}.",
            charts.f1_letter_values,
            [
                {"task": task, "features": features} | shape
                for task, rows in grouped(outputs, "task").items()
                for features in ("full", "control")
                # The thinnest box is drawn first, under the others.
                for shape in reversed(list(letter_values([row[f"f1_{features}"] for row in rows])))
            ],
        ),
    ]
    tasks = grouped(having(languages, "delta_f1"), "task")
    for task in sorted(tasks, key=lambda task: -len(tasks[task])):
        blocks += _by_language(reader, task, tasks[task])
    blocks += [
        Table(
            "languages",
            "Means by task and language (Table 5)",
            "Means over the outputs that have the figure.",
            "task language_name language outputs mean_error_rate mfe f1_full delta_f1 median_delta_f1 "
            "corrected_gain gain_beyond_pos reason",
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
        Table(
            "gain-correlations",
            "Each gain's correlation with MFE",
            "One point for each language.",
            "task learner measure control corrected languages mean_gain r reason",
            reader.rows("gain_correlations"),
            folded=True,
        ),
    ]
    return Section(
        "across-outputs",
        "Morphology and errors",
        "A classifier predicts which words a system gets wrong from their gold features (Bollmann and "
        "Søgaard 2021). Delta F1 is its gain over a control that knows only length and frequency. The "
        "corrected gain is over the same features permuted among words, and so leaves out what any extra "
        "features would do.",
        blocks,
    )


def letter_values(values: Sequence[float]) -> Iterator[Row]:
    """The boxes and outliers of Hofmann, Wickham and Kafadar (2017), with Tukey's rule for the depth."""
    blank = dict.fromkeys(("depth", "lower", "median", "upper", "f1")) | {"outputs": len(values)}
    lower, upper = np.inf, np.inf
    if len(values) >= MIN_POINTS:
        for depth in range(max(1, int(log2(len(values))) - 3)):
            tail = 0.5 ** (depth + 2)
            lower, median, upper = np.quantile(values, [tail, 0.5, 1 - tail]).tolist()
            yield blank | {"depth": depth, "lower": lower, "median": median, "upper": upper}
    yield from (blank | {"f1": value} for value in values if not lower <= value <= upper)


def language_step(languages: int) -> int:
    """The width of a language's column in pixels."""
    return max(13, min(80, WIDTH // languages))


def _by_language(reader: Reader, task: str, languages: list[Row]) -> list[Block]:
    if len(languages) < 2:
        return []
    rows = [row | {"href": reader.corpus_page(row["corpus"])} for row in languages]
    gains = [row | {"panel": panel, "gain": row[key]} for key, panel in _GAINS.items() for row in rows]
    return [
        Figure(
            f"gain-by-language-{task}",
            f"Delta F1 by language, under MFE: {task_name(task)} (Figure 4)",
            "Boxes hold the middle half of delta F1 over a language's outputs, and lines span all. MFE, or "
            "morphological feature entropy, is higher and darker where the FEATS are richer.",
            charts.gain_by_language,
            sorted(rows, key=lambda row: row["median_delta_f1"]),
            {"step": language_step(len(rows))},
        ),
        Figure(
            f"gain-against-mfe-{task}",
            f"The gain against MFE: {task_name(task)}",
            "One point for each language, and the least-squares line, significant or not. The table of each "
            "gain's correlation with MFE has the intervals.",
            charts.gain_against_mfe,
            having(gains, "gain") if len(rows) >= MIN_POINTS else [],
        ),
    ]
