"""Encodings across treebanks: which to train on, and what predicts their gains."""

from collections.abc import Iterator
from dataclasses import replace
from itertools import combinations

import numpy as np
import pandas as pd

from lingblame.analysis.context import StudyView
from lingblame.core.corpus import ORIGINAL
from lingblame.core.findings import Finding, findings_table
from lingblame.papers.rehbein2017.comparisons import METRICS, OWN_GOLD, SHARED_ARCS, WAY_BACK
from lingblame.papers.rehbein2017.findings import IF_USABLE, KIND, described, luck, signed, train_on
from lingblame.papers.rehbein2017.recommendation import GAIN
from lingblame.papers.statistics import MIN_POINTS, Row, grouped_mean, rank_correlation, regress
from lingblame.stats.comparison import holm
from lingblame.stats.resampling import ALPHA
from lingblame.support.tables import Tables
from lingblame.support.wording import counted, interval, listed, p_clause

_MOST_NAMED = 3
_MOST_MEANS = 4
_MOST_PREDICTORS = 3
_CHANGES = {
    WAY_BACK: "of LAS after converting back",
    SHARED_ARCS: "of UAS on the arcs that both share",
    OWN_GOLD: "of LAS against its own gold, which is another task",
}
_PREDICTORS = {
    "dlm_ratio": "the shortening of arcs",
    "ade_change": "the change in arc direction entropy",
    "ade_per_type_change": "the change in arc direction entropy per type",
    "ade_lexicalised_change": "the change in lexicalised arc direction entropy",
    "head_entropy_change": "the change in head-word entropy",
}


def analyse(study: StudyView) -> Tables:
    effects = study.query("FROM encoding_effects")
    regressions = list(_regressions(effects))
    tables = {"regressions": [*regressions, *parser_correlations(effects)]}
    choices = study.query(
        "SELECT recommendations.*, language_name || ' (' || corpus || ')' AS treebank "
        "FROM recommendations JOIN corpora USING (corpus) ORDER BY parser, corpus, comparison DESC"
    )
    if choices.empty or len(study.query("SELECT corpus FROM corpora")) == 1:
        return tables
    comparisons = study.query("FROM encoding_comparisons ORDER BY corpus, parser, encoding")
    findings = [
        *(each for parser, own in choices.groupby("parser") for each in _advice(str(parser), own)),
        *_mean_changes(comparisons),
        *_single_changes(comparisons),
        *_predictors(regressions),
    ]
    return {**tables, **findings_table(replace(each, task=choices["task"].iloc[0]) for each in findings)}


def _advice(parser: str, choices: pd.DataFrame) -> Iterator[Finding]:
    gains = choices[choices["verdict"] == GAIN]
    for (kind, encoding), won in gains.groupby(["comparison", "recommended"], sort=False):
        text = (
            f"{train_on(parser, str(encoding))} in {listed(list(won['treebank']))}"
            f"{IF_USABLE * (kind == SHARED_ARCS)}. It brings {_gains(won)}.{luck(int(won['seeds'].min()))}"
        )
        yield Finding(KIND, text, topic="recommendation")
    rest = choices[~choices["corpus"].isin(gains["corpus"])].drop_duplicates("corpus")
    for _, kept in rest.groupby("comparison", sort=False):
        many = counted(len(kept), "other treebank" if len(gains) else "treebank")
        named = many if len(kept) > _MOST_NAMED else listed(list(kept["treebank"]))
        best = f", {described(kept['candidate'].iloc[0])}," * (kept["candidate"].nunique() == 1)
        text = (
            f"{train_on(parser, ORIGINAL)} in {named}: no other encoding is confirmed to be better. "
            f"The one chosen on the development set{best} brings {_gains(kept)}."
        )
        yield Finding(KIND, text, topic="recommendation")


def _gains(choices: pd.DataFrame) -> str:
    """Of one treebank, or the mean of many. Those of a few are given from the least to the most."""
    first, gains = choices.iloc[0], choices["test_gain"]
    basis = f"points {_CHANGES[first['comparison']]}"
    if len(choices) == 1:
        return f"{signed(first['test_gain'])} {basis} ({interval(first['low'], first['high'], signed)})"
    if mean := grouped_mean(gains.to_numpy(), choices["corpus"].to_numpy()):
        return f"a mean of {signed(mean.value)} {basis} ({interval(mean.low, mean.high, signed)})"
    return f"{signed(gains.min())} to {signed(gains.max())} {basis}, by treebank"


def _mean_changes(comparisons: pd.DataFrame) -> Iterator[Finding]:
    """The encodings whose mean change over treebanks is clear in some comparison, by Student's t."""
    judged = comparisons[comparisons["metric"] == comparisons["comparison"].map(METRICS)]
    groups = dict(list(judged.groupby(["parser", "encoding", "comparison"])))
    means = {
        key: mean
        for key, rows in groups.items()
        if (mean := grouped_mean(rows["difference"].to_numpy(), rows["corpus"].to_numpy()))
    }
    adjusted = dict(zip(means, holm(np.array([each.p_value for each in means.values()])), strict=True))
    clear = [key[:2] for key in sorted(means, key=adjusted.__getitem__) if adjusted[key] <= ALPHA]
    for parser, encoding in list(dict.fromkeys(clear))[:_MOST_MEANS]:
        keys = [key for kind in _CHANGES if (key := (parser, encoding, kind)) in means]
        changes = [
            f"{signed(means[key].value)} points {_CHANGES[key[2]]} "
            f"({interval(means[key].low, means[key].high, signed)})"
            for key in keys
        ]
        first = means[keys[0]]
        text = (
            f"As a mean over {counted(len(groups[keys[0]]), 'treebank')}, the encoding {encoding} brings the "
            f"parser “{parser}” {listed(changes)}."
        )
        yield Finding(
            KIND,
            text,
            estimate=first.value,
            low=first.low,
            high=first.high,
            p_value=adjusted[keys[0]],
            topic="mean change",
        )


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
        f"{signed(row['difference'])} points for the parser “{row['parser']}” "
        f"({interval(row['low'], row['high'], signed)})"
        for row in alike.to_dict("records")
    ]
    way = "higher" if largest["difference"] > 0 else "lower"
    text = (
        f"In {largest['corpus']}, {largest['encoding']} scores {way} against its own converted trees, which "
        f"does not show which parser is better. LAS changes by {listed(changes)}."
    )
    figures = largest["difference"], largest["low"], largest["high"], largest["p_adjusted"]
    yield Finding(KIND, text, None, None, *figures, topic="comparison")


def _regressions(effects: pd.DataFrame) -> Iterator[Row]:
    """Rehbein et al. (2017), sections 4.4 and 4.5.

    Each encoding has its own regression, since the encodings of one corpus are not independent.
    """
    for (parser, encoding), points in effects.groupby(["parser", "encoding"]):
        for predictor in _PREDICTORS:
            fit = regress(points[predictor], points["cnc_change"])
            yield {"parser": parser, "encoding": encoding, "predictor": predictor, **fit}


def parser_correlations(effects: pd.DataFrame) -> Iterator[Row]:
    """Rehbein et al. (2017), footnote 12."""
    for encoding, points in effects.groupby("encoding"):
        changes = points.pivot(index="corpus", columns="parser", values="cnc_change")
        for parser, other in combinations(changes.columns, 2):
            fit = rank_correlation(changes[parser], changes[other])
            yield {
                "parser": parser,
                "encoding": encoding,
                "predictor": "cnc_change",
                "other_parser": other,
                **fit,
            }


def _predictors(regressions: list[Row]) -> Iterator[Finding]:
    rows = [row for row in regressions if not row["reason"]]
    tests = f"adjusted for {len(rows)} regressions, p"
    ranked = sorted(
        zip(holm(np.array([row["p"] for row in rows])), rows, strict=True), key=lambda each: each[1]["p"]
    )
    clear = [(p, row) for p, row in ranked if p <= ALPHA]
    for p, row in clear[:_MOST_PREDICTORS]:
        text = (
            f"With the encoding {row['encoding']}, the change in LAS on content words for “{row['parser']}” "
            f"{'rises' if row['r'] > 0 else 'falls'} with {_PREDICTORS[row['predictor']]} "
            f"(r = {row['r']:+.2f} over {row['n']} treebanks; {p_clause(p, tests)})."
        )
        yield Finding(KIND, text, estimate=row["r"], p_value=p, topic="predictor")
    if rows and not clear:
        text = (
            "Neither dependency length nor entropy is shown to predict what an encoding gains across "
            f"{max(row['n'] for row in rows)} treebanks (the strongest of {len(rows)} regressions has "
            f"{p_clause(ranked[0][0], 'adjusted p')})."
        )
        yield Finding(KIND, text, p_value=ranked[0][0], topic="predictor")
