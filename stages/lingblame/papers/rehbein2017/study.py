"""Encodings across treebanks: which to train on, and what predicts their gains."""

from collections.abc import Iterator
from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd
from scipy.special import stdtr, stdtrit

from lingblame.analysis.context import StudyView
from lingblame.core.corpus import ORIGINAL
from lingblame.core.findings import Finding, findings_table
from lingblame.papers.rehbein2017.predictors import contrast_findings, contrasts, regression_findings
from lingblame.papers.rehbein2017.terms import GAIN, KIND, METRICS, OWN_GOLD, SHARED_ARCS, WAY_BACK, signed
from lingblame.stats.correlations import MIN_POINTS
from lingblame.stats.multiplicity import holm
from lingblame.stats.resampling import ALPHA
from lingblame.support.tables import Tables
from lingblame.support.wording import counted, interval, listed

_MOST_NAMED = 6
_MOST_MEANS = 4
_CHANGES = {
    WAY_BACK: "in LAS after converting back",
    SHARED_ARCS: "in UAS on the arcs that both share",
    OWN_GOLD: "in LAS against its own gold, which is another task",
}


def analyse(study: StudyView) -> Tables:
    choices = study.query(
        "SELECT recommendations.*, language_name || ' (' || corpus || ')' AS treebank "
        "FROM recommendations JOIN corpora USING (corpus) ORDER BY parser, corpus, comparison DESC"
    )
    if choices.empty or len(study.query("SELECT corpus FROM corpora")) == 1:
        return {}
    effects = study.query("FROM encoding_effects")
    comparisons = study.query("FROM encoding_comparisons")
    rows = list(contrasts(effects))
    findings = [
        *(_advice(str(parser), own) for parser, own in choices.groupby("parser")),
        *_mean_changes(comparisons),
        *_single_changes(comparisons),
        *regression_findings(effects),
        *contrast_findings(rows),
    ]
    task = choices["task"].iloc[0]
    findings = [replace(finding, task=task) for finding in findings]
    return {"predictor_contrasts": rows, **findings_table(findings)}


def _advice(parser: str, choices: pd.DataFrame) -> Finding:
    gains = choices[choices["verdict"] == GAIN]
    sentences = []
    for (kind, encoding), won in gains.groupby(["comparison", "recommended"], sort=False):
        low, high = (f"{each:.2f}" for each in won["test_gain"].agg(["min", "max"]))
        sentences.append(
            f"Train {parser} on {encoding} for {listed(list(won['treebank']))}"
            f"{', if trees in that encoding serve you' if kind == SHARED_ARCS else ''}: it gains "
            f"{low if low == high else f'{low} to {high}'} points {_CHANGES[str(kind)]}."
        )
    if rest := list(choices["treebank"][~choices["corpus"].isin(gains["corpus"])].unique()):
        many = f"the other {len(rest)} treebanks" if sentences else f"all {len(rest)} treebanks"
        named = many if len(rest) > _MOST_NAMED else listed(rest)
        sentences.append(
            f"Train {'it' if sentences else parser} on {ORIGINAL} for {named}: "
            "no other encoding is confirmed to be better."
        )
    if (choices["seeds"] == 1).any() and len(gains):
        sentences.append("With one seed, a gain may be luck in training.")
    return Finding(KIND, " ".join(sentences), topic="recommendation")


def _mean_changes(comparisons: pd.DataFrame) -> Iterator[Finding]:
    """The encodings whose mean change over treebanks is clear in some comparison, by Student's t."""
    judged = comparisons[comparisons["metric"] == comparisons["comparison"].map(METRICS)]
    means = {
        key: _mean(rows["difference"])
        for key, rows in judged.groupby(["parser", "encoding", "comparison"])
        if len(rows) >= MIN_POINTS
    }
    adjusted = dict(zip(means, holm(np.array([each["p_value"] for each in means.values()])), strict=True))
    clear = [key[:2] for key in sorted(means, key=adjusted.__getitem__) if adjusted[key] <= ALPHA]
    for parser, encoding in list(dict.fromkeys(clear))[:_MOST_MEANS]:
        keys = [key for kind in _CHANGES if (key := (parser, encoding, kind)) in means]
        changes = [
            f"{signed(means[key]['estimate'])} points {_CHANGES[key[2]]} "
            f"({interval(means[key]['low'], means[key]['high'], signed)})"
            for key in keys
        ]
        first = means[keys[0]]
        text = (
            f"As a mean over {counted(first['n'], 'treebank')}, training {parser} on {encoding} in place of "
            f"{ORIGINAL} brings {listed(changes)}."
        )
        figures = {key: first[key] for key in ("estimate", "low", "high")}
        yield Finding(KIND, text, topic="mean change", p_value=adjusted[keys[0]], **figures)


def _single_changes(comparisons: pd.DataFrame) -> Iterator[Finding]:
    """Where treebanks are too few for a mean: the encoding that most changes LAS against its own gold."""
    own = comparisons[(comparisons["comparison"] == OWN_GOLD) & (comparisons["metric"] == METRICS[OWN_GOLD])]
    clear = own[own["p_adjusted"] <= ALPHA]
    if clear.empty or own["corpus"].nunique() >= MIN_POINTS:
        return
    largest = clear.iloc[int(clear["difference"].abs().argmax())]
    alike = clear[(clear["encoding"] == largest["encoding"]) & (clear["corpus"] == largest["corpus"])]
    alike = alike[alike["difference"] * largest["difference"] > 0]
    changes = [
        f"{signed(row['difference'])} points for {row['parser']} "
        f"({interval(row['low'], row['high'], signed)})"
        for row in alike.to_dict("records")
    ]
    text = (
        f"In {largest['corpus']}, the gold of {largest['encoding']} is "
        f"{'easier' if largest['difference'] > 0 else 'harder'} to reproduce than that of {ORIGINAL}. "
        f"LAS changes by {listed(changes)}. Two gold files are two tasks, so this does not show which parser "
        "is better. The corpus's own findings say where the change comes from."
    )
    figures = largest["difference"], largest["low"], largest["high"], largest["p_adjusted"]
    yield Finding(KIND, text, None, None, *figures, topic="comparison")


def _mean(values: "pd.Series[float]") -> dict[str, Any]:
    n, mean, error = len(values), values.mean(), max(float(values.std()) / len(values) ** 0.5, 1e-9)
    margin = stdtrit(n - 1, 1 - ALPHA / 2) * error
    p_value = 2 * stdtr(n - 1, -abs(mean) / error)
    return {"n": n, "estimate": mean, "low": mean - margin, "high": mean + margin, "p_value": p_value}
