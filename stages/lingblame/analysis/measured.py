"""What the experiments allow one to say, once the budget's estimates stand beside them."""

from typing import Any

import pandas as pd

from lingblame.analysis.context import StudyView
from lingblame.core.findings import Finding
from lingblame.core.scale import Scale
from lingblame.stats.resampling import ALPHA
from lingblame.support.tables import Tables
from lingblame.support.wording import interval
from lingblame.tasks.registry import task_named

KIND = "experiment"


def analyse(study: StudyView) -> Tables:
    """A finding for each clear gain or loss, and for each measurement that contradicts the budget."""
    rows = study.query(
        "SELECT * REPLACE (coalesce(disagrees, false) AS disagrees) FROM experiments WHERE points IS NOT NULL"
    )
    records = rows.to_dict("records")
    references = {
        (row["corpus"], row["system"], row["name"]): row for row in records if row["kind"] == "reference"
    }
    found = [
        {"corpus": row["corpus"], "ordinal": place, **vars(_finding(row, references))}
        for place, row in enumerate(records, 1)
        if _is_clear(row) or row["disagrees"]
    ]
    return {"findings": found}


def _is_clear(row: Any) -> bool:
    return bool(row["low"] > 0 if row["kind"] == "forecast" else row["p_value"] <= ALPHA)


def _finding(row: Any, references: Any) -> Finding:
    scale, (points, low, high) = (
        task_named(row["task"]).scale,
        (row[key] for key in ("points", "low", "high")),
    )
    if row["kind"] == "forecast":
        text = f"{row['system']} is forecast to gain {_amount(scale, points, low, high)} from {row['title']}."
    elif points < 0 and _is_clear(row):
        text = f"{row['system']} loses {_amount(scale, -points, -high, -low)} by {row['title']}."
    else:
        text = f"{row['system']} gains {_amount(scale, points, low, high)} from {row['title']}."
    is_partial = pd.notna(row["coverage"])
    beside = [
        references.get((row["corpus"], row["system"], f"{row['name']}_{each}"))
        for each in ("baseline", "lemma")
    ]
    if all(beside):
        baseline, lemma = (_amount(scale, each["points"], each["low"], each["high"]) for each in beside)
        text = (
            f"{row['system']} spends {_amount(scale, points, low, high)} on choosing the inflection, where "
            f"form counts alone need {baseline}. Choosing the lemma of the same words takes {lemma}. "
            f"They are the {row['coverage']:.0%} of nouns, verbs, adjectives and auxiliaries for which other "
            "forms are known."
        )
    elif is_partial:
        text += f" That is against a placebo, on the {row['coverage']:.0%} that could be swapped."
    if row["disagrees"]:
        text += f" The budget estimates {scale.number(row['estimate'])}" + " for that share" * is_partial
        text += ". That is an association, so go by the measurement."
    cost = points if points > 0 and _is_clear(row) else None
    if pd.notna(row["rewrite_gain"]):
        text = _with_both_arms(scale, row)
        cost = min(cost, row["rewrite_gain"]) if cost and row["rewrite_gain_low"] > 0 else None
    return Finding(
        KIND, text, row["system"], None, points, low, high, row["p_value"], None, cost, row["name"]
    )


def _with_both_arms(scale: Scale, row: Any) -> str:
    """A placebo that does harm makes any rewrite look good, so the original words come first."""

    def change(key: str, low: str, high: str, up: str, down: str) -> str:
        if row[key] < 0:
            return down.format(_amount(scale, -row[key], -row[high], -row[low]))
        return up.format(_amount(scale, row[key], row[low], row[high]))

    rewrite, placebo = (
        change(key, f"{key}_low", f"{key}_high", "gains {} from", "loses {} by")
        for key in ("rewrite_gain", "placebo_gain")
    )
    between = change("points", "low", "high", "{} better", "{} worse")
    is_hollow = row["points"] > 0 >= row["rewrite_gain_low"]
    return (
        f"{row['system']} {rewrite} {row['title']}, and {placebo} its placebo. Against the placebo, the "
        f"rewrite is {between}{', but that is no gain over the original words' * is_hollow}."
    )


def _amount(scale: Scale, points: float, low: float, high: float) -> str:
    return f"{scale.amount(points)} ({interval(low, high, scale.number)})"
