"""Slices as findings, in plain words."""

from collections import Counter
from collections.abc import Iterator, Mapping
from functools import partial

import numpy as np
import pandas as pd
from scipy.special import ndtri

from lingblame.analysis.slices.errors import ErrorSlice
from lingblame.analysis.slices.space import SliceSpace
from lingblame.core.findings import Finding
from lingblame.core.items import Evaluation
from lingblame.stats.resampling import ALPHA
from lingblame.stats.slice_tests import Outcome
from lingblame.support.arrays import Bools
from lingblame.support.wording import NO_LABEL, capitalised, count, counted, interval, listed, p_clause

_MOST_DIFFERENCES = 2
_COMMON_MISTAKE_SHARE = 0.15


def slice_findings(
    space: SliceSpace, system: str, evaluation: Evaluation, slices: Mapping[int, ErrorSlice]
) -> Iterator[Finding]:
    losses, scale = space.losses_of(evaluation), space.scale
    for index, row in slices.items():
        if not row.is_finding:
            continue
        outside = ~space.slices.members(index)
        rate, parent = max(
            (losses.mean(space.slices.members(each) & outside), each)
            for each in _comparable_parents(space, index)
        )
        decimals = 1 + (row.cost < 1)
        bounds = interval(row.cost_low, row.cost_high, partial(scale.number, decimals=decimals))
        text = (
            f"{scale.say('are', row.error_rate, capitalised(row.description))}, "
            f"against {scale.rate(rate)} for other {space.description(parent)}. Other things being equal, "
            f"they cost {scale.amount(row.cost, decimals)} ({bounds})."
        )
        if row.errors and any(term.kind == "label" for term in space.slices.terms_in(index)):
            inside = space.words_in(index) & losses.labelled
            text += f" Of their {counted(row.errors, 'error')}, {_mistakes(evaluation, inside)}."
        text += _reversal(space, losses, index)
        figures = row.cost, row.cost_low, row.cost_high, row.adjusted_q_value
        yield Finding("slice", text, system, None, *figures, row.where, row.cost, row.slice)


def plainly_apart(slices: pd.DataFrame) -> pd.DataFrame:
    """The differing slices whose plain rates show the gap too, the costliest first.

    The search weights frequent words down, and a finding quotes plain rates.
    """
    shown = slices[slices["difference"] * slices["cost"] > 0]
    return shown.sort_values("cost", key=abs, ascending=False, kind="stable")


def difference_findings(
    space: SliceSpace, system: str, other: str, slices: pd.DataFrame
) -> Iterator[Finding]:
    """Each is a finding on the side that is worse on the slice."""
    flags = [term.name for term in space.slices.table.terms if term.kind == "flag"]
    for row in plainly_apart(slices[~slices["slice"].isin(flags)]).head(_MOST_DIFFERENCES).to_dict("records"):
        sign = 1 if row["difference"] > 0 else -1
        sides = [(system, row["error_rate"]), (other, row["baseline_error_rate"])][::sign]
        (worse, worse_rate), (better, better_rate) = sides
        scale = space.scale
        gap, elsewhere = (
            sign * scale.link.points * row[each] for each in ("difference", "difference_elsewhere")
        )
        advantage = f"{better if elsewhere > 0 else worse} leads by {scale.amount(abs(elsewhere))}"
        advantage = advantage if scale.number(abs(elsewhere)).strip("0.") else "they are level"
        text = (
            f"On the {row['tokens']:,} {row['description']}, {scale.say('is', worse_rate, worse)} and "
            f"{better} {scale.rate(better_rate)} ({p_clause(row['q_value'], 'adjusted p')}). "
            f"On other {scale.items}, {advantage}."
        )
        yield Finding(
            "comparison",
            text,
            worse,
            better,
            estimate=gap,
            p_value=row["q_value"],
            where=row["where"],
            cost=abs(row["cost"]),
            topic=row["slice"],
        )


def _comparable_parents(space: SliceSpace, index: int) -> list[int]:
    """Nominative objects are set against other objects, and not against other nominatives."""
    slices = space.slices
    parents = slices.parents[index, : slices.sizes[index]].tolist()
    in_context = [each for each in parents if not all(term.is_of_type for term in slices.terms_in(each))]
    return in_context or parents


def _reversal(space: SliceSpace, losses: Outcome, index: int) -> str:
    """Says so if a slice is the harder one within one gold label, and clearly the easier within another."""
    slices, rate = space.slices, space.scale.rate
    if slices.sizes[index] > 1 or slices.label[index] >= 0:
        return ""
    crossings = np.flatnonzero(slices.is_crossing & (slices.parents == index).any(axis=1)).tolist()
    contrasts = []
    for crossing in crossings:
        label = slices.single(slices.label[crossing])
        inside, whole = slices.members(crossing), slices.members(label)
        rates = f"{rate(losses.mean(inside))} against {rate(losses.mean(whole & ~inside))}"
        contrasts.append((losses.above_rest(inside, whole), slices.terms_in(label)[0].wording, rates))
    bar = -ndtri(ALPHA / 2 / max(len(contrasts), 1))
    if not contrasts or (harder := max(contrasts))[0] < bar or (easier := min(contrasts))[0] > -bar:
        return ""
    return (
        f" With {harder[1]} they are harder than other {space.scale.items} ({harder[2]}), "
        f"but with {easier[1]} they are easier ({easier[2]})."
    )


def _mistakes(evaluation: Evaluation, words: Bools) -> str:
    """The commonest wrong answer on words of one gold label, and the next if it is common too."""
    wrong = words & evaluation.items.wrong
    gold = None if evaluation.label is None else evaluation.label[wrong][0]
    answers = Counter(evaluation.predicted["label"][wrong].tolist()).most_common(2)
    parts = []
    for place, (answer, size) in enumerate(answers):
        verb, has = ("is", "has") if size == 1 else ("are", "have")
        same = "only the head wrong" if "head" in evaluation.predicted else "the right label"
        what = (
            f"{has} {same}"
            if answer == gold
            else f"{verb} labelled “{answer}”"
            if answer and answer not in NO_LABEL
            else f"{has} no label"
        )
        if not place or size >= _COMMON_MISTAKE_SHARE * wrong.sum():
            parts.append(f"{'all' if size == wrong.sum() else count(size)} {what}")
    return listed(parts)
