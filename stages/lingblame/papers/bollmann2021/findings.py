"""What holds across the languages of one task, in words."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
import pandas as pd

from lingblame.analysis.context import StudyView
from lingblame.core.findings import Finding
from lingblame.papers.statistics import MIN_POINTS, grouped_mean
from lingblame.stats.comparison import holm
from lingblame.stats.resampling import ALPHA
from lingblame.support.wording import counted, interval, listed

COSTS, UNCLEAR, NO_FEATS = "costs", "unclear", "no FEATS"
_KIND = "study"
_MOST_WITH_FIGURES = 5

_GAINS = """
SELECT language, avg(corrected_gain) AS corrected_gain, avg(gain_beyond_pos) AS gain_beyond_pos
FROM morphology_gain WHERE task = ? AND encoding = 'orig' AND f1_full IS NOT NULL AND language <> 'und'
GROUP BY ALL ORDER BY ALL
"""
_IMPORTANCE = """
SELECT category, language, count(*) AS outputs, avg(importance) AS importance,
    avg(importance - floor) AS above_floor
FROM importance WHERE task = ? AND encoding = 'orig' AND importance - floor IS NOT NULL AND language <> 'und'
GROUP BY ALL ORDER BY ALL
"""
_RECURRING = """
WITH outputs AS (
    SELECT language, corpus, system, count(*) OVER (PARTITION BY language) AS outputs
    FROM systems JOIN corpora USING (corpus)
    WHERE task = ? AND encoding = 'orig' AND language <> 'und' AND runs IS NULL
), hard AS (
    SELECT language, slice, min(description) AS description, median(cost) AS cost
    FROM outputs JOIN (SELECT * EXCLUDE (task, language) FROM slices) USING (corpus, system) WHERE is_finding
    GROUP BY language, slice HAVING 2 * count(*) > min(outputs)
)
SELECT min(description) AS description, median(cost) AS cost, list(language ORDER BY language) AS languages
FROM hard GROUP BY slice ORDER BY count(*) DESC, cost DESC, slice LIMIT 2
"""
_GUESSES = """
SELECT count(*) AS outputs, count(*) FILTER (f1_full < f1_always) AS worse
FROM morphology_gain WHERE task = ? AND encoding = 'orig' AND f1_full IS NOT NULL
"""


@dataclass(frozen=True)
class TaskFigures:
    task: str
    title: str
    unit: str
    """Of the costs, such as "points"."""
    costs: pd.DataFrame
    """Rows of morphology_by_language, by language."""


def findings(study: StudyView, figures: TaskFigures) -> list[Finding]:
    found = [
        *_costs(figures.costs, figures.unit),
        *_gain(study, figures),
        *_importance(study, figures),
        *_recurring_slices(study, figures),
        *_guessing(study, figures.task),
    ]
    opening = figures.title[0].upper() + figures.title[1:]
    return [replace(each, task=figures.task, text=f"{opening}: {each.text}") for each in found]


def _costs(costs: pd.DataFrame, unit: str) -> Iterator[Finding]:
    tested = costs.dropna(subset="p_value")
    if tested.empty:
        return
    among = f"of {counted(len(tested), 'language')}"
    costly = tested[tested["verdict"] == COSTS]
    if len(costly):
        text = f"morphology clearly costs {unit} in {len(costly)} {among}, beyond the other causes: "
        text += f"{_named(costly, unit)}."
    else:
        estimates = "The estimates are" if len(tested) <= _MOST_WITH_FIGURES else "The highest estimates are"
        highest = _named(tested.nlargest(_MOST_WITH_FIGURES, "points"), unit)
        text = f"in none {among} does morphology clearly cost {unit}. {estimates} {highest}."
    text += " Languages compare only as far as their FEATS do."
    if 0 < tested["sparsity_points"].count() < len(tested):
        text += " Those without training data lack the parts sparsity and syncretism."
    if bare := costs["language_name"][costs["verdict"] == NO_FEATS].tolist():
        text += f" {listed(sorted(bare))} cannot be judged without annotated FEATS."
    yield Finding(_KIND, text, topic="morphology")
    if len(more := tested[(tested["p_value_with_indirect"] <= ALPHA) & (tested["verdict"] != COSTS)]):
        named = _named(more, unit, "_with_indirect")
        text = f"counting its indirect costs, morphology {'also ' * bool(len(costly))}"
        yield Finding(_KIND, f"{text}costs {unit} in {named}.", topic="morphology")


def _named(costs: pd.DataFrame, unit: str, fit: str = "") -> str:
    """The largest first, and those with their figures."""
    rows = costs.sort_values(f"points{fit}", ascending=False)
    names = rows["language_name"].tolist()
    for place, row in enumerate(rows.head(_MOST_WITH_FIGURES).to_dict("records")):
        points, low, high = (row[f"{key}{fit}"] for key in ("points", "low", "high"))
        figures = f"{points:z.1f}; {low:z.1f} to {high:z.1f}"
        first = f"{points:z.1f} {unit}; {interval(low, high, '{:z.1f}'.format)}"
        names[place] += f" ({figures if place else first})"
    return listed(names)


def _gain(study: StudyView, figures: TaskFigures) -> Iterator[Finding]:
    rows = study.query(_GAINS, [figures.task]).join(figures.costs["family"], on="language")
    gain, beyond = (
        grouped_mean(rows[name].to_numpy(), rows["family"].to_numpy())
        for name in ("corrected_gain", "gain_beyond_pos")
    )
    if gain and beyond and gain.low > 0:
        bounds = [interval(each.low, each.high, "{:z.3f}".format) for each in (gain, beyond)]
        text = (
            f"POS and morphology help to predict errors. Over the languages, F1 averages {gain.value:.3f} "
            f"more than with them shuffled ({bounds[0]}), and morphology beyond POS adds "
            f"{beyond.value:z.3f} ({bounds[1]})."
        )
        yield Finding(_KIND, text, estimate=gain.value, low=gain.low, high=gain.high, topic="gain")


def _importance(study: StudyView, figures: TaskFigures) -> Iterator[Finding]:
    """The means are over outputs, as in the paper's Table 2."""
    rows = study.query(_IMPORTANCE, [figures.task]).join(figures.costs["family"], on="language")
    means = {
        str(category): mean
        for category, each in rows.groupby("category")
        if (mean := grouped_mean(*(each[key].to_numpy() for key in ("above_floor", "family", "outputs"))))
    }
    if not means:
        return
    adjusted = dict(zip(means, holm(np.array([mean.p_value for mean in means.values()])), strict=True))
    clear = [each for each, mean in means.items() if mean.value > 0 and adjusted[each] <= ALPHA]
    if not clear:
        text = (
            "no category of features is clearly more important to the classifier than shuffled features are."
        )
        yield Finding(_KIND, text, topic="importance")
    for category in sorted(clear, key=lambda each: -means[each].value)[:2]:
        mean, own = means[category], rows[rows["category"] == category]
        importance = np.average(own["importance"], weights=own["outputs"])
        text = (
            f"the category {category} helps to predict errors. Its mean importance is "
            f"{importance:.4f}, which is {mean.value:.4f} more than shuffled features reach "
            f"({interval(mean.low, mean.high, '{:z.4f}'.format)})."
        )
        bounds: dict[str, Any] = {"estimate": mean.value, "low": mean.low, "high": mean.high}
        yield Finding(_KIND, text, **bounds, p_value=adjusted[category], topic="importance")


def _recurring_slices(study: StudyView, figures: TaskFigures) -> Iterator[Finding]:
    """Slices that are findings for most outputs in at least a fifth of the languages."""
    for row in study.query(_RECURRING, [figures.task]).to_dict("records"):
        names = sorted(figures.costs["language_name"][list(row["languages"])])
        if len(names) >= max(MIN_POINTS, len(figures.costs) / 5):
            text = (
                f"{row['description']} are hard for most systems in {len(names)} of {len(figures.costs)} "
                f"languages, where they cost a median of {row['cost']:.1f} {figures.unit}: "
                f"{listed(names)}."
            )
            yield Finding(_KIND, text, estimate=row["cost"], topic="recurring_slice")


def _guessing(study: StudyView, task: str) -> Iterator[Finding]:
    outputs, worse = study.query(_GUESSES, [task]).iloc[0]
    if worse:
        text = (
            f"for {worse} of {counted(outputs, 'output')}, the classifier predicts errors worse than always "
            'guessing "error". The scores and the budget do not rest on it.'
        )
        yield Finding("warning", text, topic="forest")
