"""What holds across the languages of one task, in words."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
import pandas as pd

from lingblame.analysis.budget.shares import EASIEST
from lingblame.analysis.context import StudyView
from lingblame.core.findings import Finding
from lingblame.papers.statistics import MIN_POINTS, grouped_correlation, grouped_mean
from lingblame.stats.comparison import holm
from lingblame.stats.resampling import ALPHA
from lingblame.support.wording import capitalised, counted, interval, listed

COSTS, UNCLEAR, NO_FEATS = "costs", "unclear", "no FEATS"
_KIND = "study"
COMPARABLE = "values_points_with_indirect"
"""The one cost that is the same with and without training data, and so compares between languages."""
MOST_IN_ONE_FORM = 1 - EASIEST
PARTS = {"values": "hard inflections", "sparsity": "rare forms", "syncretism": "ambiguous forms"}
CATEGORIES = {
    "U:POS": ("part of speech", "NOUN, VERB and so on."),
    "AMBIG_POS": ("ambiguous part of speech", "The lexicon gives the form 1, 2 to 4, or more."),
    "AMBIG_LEX": ("ambiguous lemma", "The lexicon gives the form one lemma, or several."),
    "SYNCRETIC": ("ambiguous inflection", "The lexicon gives the form 1, 2 to 4, or more sets of features."),
    "EDIT": ("place of inflection", "Form and lemma differ at the start, at the end, inside, or wholly."),
    "LEN": ("word length", "1 to 3, 4 to 6, 7 to 9, or more characters."),
    "FREQ": ("word frequency", "The form's percentile among all forms, in six classes."),
}
"""The classifier's categories of features other than those of FEATS, each with its title and definition."""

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


def category_title(category: str) -> str:
    return CATEGORIES[category][0] if category in CATEGORIES else category.removeprefix("U:")


def findings(study: StudyView, figures: TaskFigures) -> list[Finding]:
    """The study's main answers come first."""
    measured = figures.costs.dropna(subset=COMPARABLE)
    found = [
        *_costs(figures, measured),
        *_trend(measured),
        *_gain(study, figures),
        *_parts(measured, figures.unit),
        *_coverage(figures.costs),
        *_importance(study, figures),
        *_recurring_slices(study, figures),
        *_guessing(study, figures.task),
    ]
    opening = f"In {figures.title}, " * (len(study.query("SELECT DISTINCT task FROM corpora")) > 1)
    return [replace(each, task=figures.task, text=capitalised(opening + each.text)) for each in found]


def _costs(figures: TaskFigures, measured: pd.DataFrame) -> Iterator[Finding]:
    if measured.empty:
        return
    unit, clear = figures.unit, int((measured["verdict"] == COSTS).sum())
    among = counted(len(measured), "language") + " where it is annotated" * (
        len(measured) < len(figures.costs)
    )
    text = f"morphology clearly costs {unit} in {clear or 'none'} of the {among}."
    top = measured.nlargest(3, COMPARABLE)
    if mean := grouped_mean(measured[COMPARABLE].to_numpy(), measured["family"].to_numpy()):
        points, low, high = mean.value, mean.low, mean.high
        place = f"on average, and most in {listed(list(top['language_name']))}"
    else:
        points, low, high = (top[f"values_{key}_with_indirect"].iloc[0] for key in ("points", "low", "high"))
        place = f"in {top['language_name'].iloc[0]}, where they cost most"
    bounds = interval(low, high, "{:z.1f}".format)
    text += f" Hard inflections, such as a case that often goes wrong, cost {points:.1f} ({bounds}) {place}."
    yield Finding(_KIND, text, None, None, points, low, high, topic="morphology")


def _coverage(costs: pd.DataFrame) -> Iterator[Finding]:
    if costs["outputs"].any() and (bare := costs["language_name"][costs["verdict"] == NO_FEATS].tolist()):
        text = f"morphology cannot be judged in {listed(sorted(bare))}, for want of annotated FEATS."
        yield Finding(_KIND, text, topic="coverage")


def _trend(measured: pd.DataFrame) -> Iterator[Finding]:
    """A form that nearly all nouns have is never charged. Such languages would feign a rise with MFE."""
    fair = measured[measured["commonest_form_share"] <= MOST_IN_ONE_FORM]
    if r := grouped_correlation(*(fair[key].to_numpy() for key in ("mfe", COMPARABLE, "family"))):
        verdict = "cost more" if r.low > 0 else "cost less" if r.high < 0 else "are not shown to cost more"
        text = (
            f"hard inflections {verdict} where morphology is richer. In the {len(fair)} languages whose "
            f"nouns inflect, the correlation is {r.value:z.2f} ({interval(r.low, r.high, '{:z.2f}'.format)})."
        )
        yield Finding(_KIND, text, None, None, r.value, r.low, r.high, r.p_value, topic="trend")


def _parts(measured: pd.DataFrame, unit: str) -> Iterator[Finding]:
    columns = [f"{part}_points_with_indirect" for part in PARTS]
    trained = measured.dropna(subset=columns[1:], how="all")
    means = {title: trained[column].mean() for title, column in zip(PARTS.values(), columns, strict=True)}
    if parts := [f"{mean:.1f} through {title}" for title, mean in means.items() if not np.isnan(mean)]:
        whole = grouped_mean(trained["points_with_indirect"].to_numpy(), trained["family"].to_numpy())
        bounds = interval(whole.low if whole else None, whole.high if whole else None, "{:z.1f}".format)
        text = (
            f"morphology costs a mean of {trained['points_with_indirect'].mean():.1f} {unit} ({bounds}) in "
            f"the {counted(len(trained), 'language')} with training data. That is {listed(parts)}. With "
            f"wrong tags and rare constructions held equal, it is {trained['points'].mean():.1f}."
        )
        yield Finding(_KIND, text, topic="parts")


def _gain(study: StudyView, figures: TaskFigures) -> Iterator[Finding]:
    rows = study.query(_GAINS, [figures.task]).join(figures.costs["family"], on="language")
    gain, beyond = (
        grouped_mean(rows[name].to_numpy(), rows["family"].to_numpy())
        for name in ("corrected_gain", "gain_beyond_pos")
    )
    if gain and beyond and gain.low > 0:
        bounds = interval(gain.low, gain.high, "{:z.3f}".format)
        text = (
            f"POS and morphology help to predict errors. A classifier's F1 is {gain.value:.3f} higher than "
            f"with both shuffled ({bounds}), and {beyond.value:z.3f} higher than with morphology shuffled."
        )
        yield Finding(_KIND, text, estimate=gain.value, low=gain.low, high=gain.high, topic="gain")


def _importance(study: StudyView, figures: TaskFigures) -> Iterator[Finding]:
    """The means are over outputs, as in Table 2 of Bollmann and Søgaard (2021)."""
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
            f"{category_title(category)} helps to predict errors. Its mean importance is "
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
