"""The question of Bollmann and Søgaard (2021) across languages: where morphology costs points, and whether
it matters more where there is more of it. `correlations` has the paper's own figures.
"""

from collections.abc import Iterator
from typing import Any

import numpy as np
import pandas as pd
from scipy.special import ndtr, ndtri

from lingblame.analysis.context import StudyView
from lingblame.core.findings import findings_table
from lingblame.papers.bollmann2021.families import family_of
from lingblame.papers.bollmann2021.language_findings import (
    COSTS,
    EASIER,
    NO_FEATS,
    UNCLEAR,
    TaskFigures,
    findings,
)
from lingblame.stats.correlations import MIN_POINTS, regress
from lingblame.stats.grouped import MIN_GROUPS, grouped_correlation, grouped_mean, why_too_few
from lingblame.stats.multiplicity import holm
from lingblame.stats.resampling import ALPHA
from lingblame.support.tables import Tables, merge_tables

# Each has its title, and its learner, measure, control and column in the view gain_by_language.
GAINS = {
    "delta_f1": ("delta F1", "classifier", "f1", "len_freq", "uncorrected_gain"),
    "corrected_gain": ("corrected gain", "classifier", "f1", "len_freq", "gain"),
    "gain_beyond_pos": ("gain beyond POS", "classifier", "f1", "pos_len_freq", "gain"),
    "ridge_f1_uncorrected": ("uncorrected gain in ridge F1", "ridge", "f1", "len_freq", "uncorrected_gain"),
    "ridge_f1_corrected": ("corrected gain in ridge F1", "ridge", "f1", "len_freq", "gain"),
    "ridge_f1_beyond_pos": ("gain beyond POS in ridge F1", "ridge", "f1", "pos_len_freq", "gain"),
    "ridge_auc_uncorrected": (
        "uncorrected gain in ridge AUC",
        "ridge",
        "auc",
        "len_freq",
        "uncorrected_gain",
    ),
    "ridge_auc_corrected": ("corrected gain in ridge AUC", "ridge", "auc", "len_freq", "gain"),
    "ridge_auc_beyond_pos": ("gain beyond POS in ridge AUC", "ridge", "auc", "pos_len_freq", "gain"),
}
TITLES = {name: title for name, (title, *_) in GAINS.items()} | {
    "morphology_points": "cost of morphology",
    "morphology_points_without_tags": "cost of morphology, with what passes through wrong tags",
}
_FITS = ("", "_without_tags")
_Z = float(ndtri(1 - ALPHA / 2))

_LANGUAGES = """
SELECT task, min(task_title) AS task_title, language, min(language_name) AS language_name,
    avg(annotated_mfe) AS mfe, avg(mfe) AS paper_mfe
FROM corpora JOIN systems USING (corpus)
WHERE encoding = 'orig' AND language <> 'und'
GROUP BY task, language
QUALIFY count(*) OVER (PARTITION BY task) > 1
ORDER BY task, language
"""
# The standard error of a mean is at most the mean of the standard errors, however the outputs correlate.
_CORPORA = """
SELECT language, count(*) AS outputs, avg(points) AS points, avg(high - low) / 2 AS margin,
    avg(points_without_tags) AS points_without_tags,
    avg(high_without_tags - low_without_tags) / 2 AS margin_without_tags
FROM budget JOIN systems USING (corpus, system)
WHERE task = ? AND cause = 'morphology' AND kind = 'estimated' AND encoding = 'orig' AND low IS NOT NULL
    AND corpus IN (SELECT corpus FROM corpora WHERE annotated_mfe IS NOT NULL)
GROUP BY language, corpus
ORDER BY language, corpus
"""


def analyse(study: StudyView) -> Tables:
    languages = study.query(_LANGUAGES)
    languages["family"] = list(map(family_of, languages["language"], languages["language_name"]))
    return merge_tables(_of_task(study, str(task), each) for task, each in languages.groupby("task"))


def _of_task(study: StudyView, task: str, languages: pd.DataFrame) -> Tables:
    title = languages["task_title"].iloc[0]
    languages = languages.drop(columns="task_title").set_index("language")
    costs = morphology_costs(languages, study.query(_CORPORA, [task]))
    values = _gains(study.query("FROM gain_by_language WHERE task = ?", [task])) | {
        f"morphology_points{fit}": costs[f"points{fit}"] for fit in _FITS
    }
    points = {name: languages.assign(value=each).dropna(subset="value") for name, each in values.items()}
    trends = mfe_correlations(points).assign(task=task)
    return {
        "morphology_by_language": costs.drop(columns="paper_mfe").reset_index(),
        "language_measures": pd.concat(points, names=["measure"]).reset_index(),
        "mfe_correlations": trends,
        **findings_table(findings(study, TaskFigures(task, title, costs, trends.set_index("measure")))),
    }


def morphology_costs(languages: pd.DataFrame, corpora: pd.DataFrame) -> pd.DataFrame:
    """Add to each language the mean of its corpora, which are independent samples and count alike."""
    groups = corpora.groupby("language")
    costs = languages.assign(corpora=groups.size(), outputs=groups["outputs"].sum())
    costs[["corpora", "outputs"]] = costs[["corpora", "outputs"]].fillna(0).astype(int)
    for fit in _FITS:
        points = groups[f"points{fit}"].mean()
        margin = (corpora[f"margin{fit}"] ** 2).groupby(corpora["language"]).sum() ** 0.5 / groups.size()
        alone = 2 * ndtr(-_Z * points.abs() / margin.clip(lower=1e-9))
        costs[f"points{fit}"] = points
        costs[f"low{fit}"], costs[f"high{fit}"] = points - margin, points + margin
        costs[f"p_value{fit}"] = _adjusted(alone)
    cases = [costs["mfe"].isna(), ~(costs["p_value"] <= ALPHA), costs["points"] > 0]
    return costs.assign(verdict=np.select(cases, [NO_FEATS, UNCLEAR, COSTS], EASIER))


def mfe_correlations(points: dict[str, pd.DataFrame]) -> pd.DataFrame:
    """A row for each measure, from its `value, mfe, paper_mfe, family, language_name` by language."""
    trends = pd.DataFrame(
        {"measure": name, "title": TITLES[name], "ordinal": place, **dict(_trend(each))}
        for place, (name, each) in enumerate(points.items(), 1)
    )
    trends["p_adjusted"] = _adjusted(trends["p_value"])
    return trends.assign(holds=trends["p_adjusted"] <= ALPHA)


def _trend(points: pd.DataFrame) -> Iterator[tuple[str, Any]]:
    known = points.dropna(subset="mfe")
    families = known["family"].to_numpy()
    mean = grouped_mean(points["value"].to_numpy(), points["family"].to_numpy())
    fit = grouped_correlation(known["mfe"].to_numpy(), known["value"].to_numpy(), families)
    yield from {"languages": len(known), "families": len(set(families))}.items()
    yield "paper_r", regress(points["paper_mfe"], points["value"])["r"]
    for name, key in {"mean": "value", "mean_low": "low", "mean_high": "high"}.items():
        yield name, getattr(mean, key, np.nan)
    if fit is None:
        needs = f"needs {MIN_POINTS} languages with FEATS in {MIN_GROUPS} families"
        yield "reason", needs if why_too_few(families) else "MFE or the measure is constant"
        yield "p_value", np.nan
        return
    yield from {
        "r": fit.pearson.value,
        "low": fit.pearson.low,
        "high": fit.pearson.high,
        "rho": fit.rho,
        "loo_low": fit.without.min(),
        "loo_high": fit.without.max(),
        "most_influential": known["language_name"].iloc[np.abs(fit.without - fit.pearson.value).argmax()],
        "p_value": fit.p_value,
    }.items()


def _gains(gains: pd.DataFrame) -> dict[str, "pd.Series[float]"]:
    keys = gains.set_index("language")[["learner", "measure", "control"]]
    return {
        name: gains.set_index("language")[column][(keys == key).all(axis=1)]
        for name, (_, *key, column) in GAINS.items()
    }


def _adjusted(p_values: "pd.Series[float]") -> "pd.Series[float]":
    known = p_values.dropna()
    return pd.Series(holm(np.asarray(known, np.float64)), known.index)
