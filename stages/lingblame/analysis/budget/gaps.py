"""Why one system loses more points than another: their budgets, subtracted line by line."""

from collections.abc import Collection
from dataclasses import replace
from itertools import permutations
from typing import Any

from lingblame.analysis.budget.estimates import mean_over_seeds
from lingblame.analysis.budget.lines import Budget, budget_of
from lingblame.analysis.budget.model import adjusted
from lingblame.analysis.context import Diagnosis
from lingblame.core.corpus import ORIGINAL
from lingblame.support.errors import LingblameError

ALL_PAIRS_UP_TO = 6


def default_pairs(diagnosis: Diagnosis) -> list[tuple[str, str]]:
    """Among the systems that are judged against the original gold."""
    corpus, best = diagnosis.corpus, diagnosis.best
    systems = [name for name in corpus.systems if corpus.outputs[name].encoding == ORIGINAL]
    if len(systems) <= ALL_PAIRS_UP_TO:
        return list(permutations(systems, 2))
    if best not in systems:
        best = min(systems, key=lambda name: system_budget(diagnosis, name).total.points)
    return [(name, str(best)) for name in systems if name != best]


def system_budget(diagnosis: Diagnosis, system: str, without: Collection[str] = ()) -> Budget:
    """The name of a first seed stands for the mean over all of them."""
    budgets = [budget_of(diagnosis, output, without) for output in seeds_of(diagnosis, system)]
    lines = {cause: line for budget in budgets for cause, line in budget.lines.items()}
    return Budget(
        {
            cause: replace(line, estimate=mean_over_seeds([each.cost(cause) for each in budgets]))
            for cause, line in lines.items()
        },
        mean_over_seeds([each.total for each in budgets]),
    )


def comparable_budgets(diagnosis: Diagnosis, system: str, other: str) -> tuple[Budget, Budget]:
    """A cause that is known for one side only is left out of both, since its absence is no cost of zero."""
    models = [adjusted(diagnosis, output) for name in (system, other) for output in seeds_of(diagnosis, name)]
    references = [{name: cause.reference for name, cause in model.causes.items()} for model in models]
    shared = set.intersection(*(set(each.items()) for each in references))
    without = {
        name for each in references for name, reference in each.items() if (name, reference) not in shared
    }
    if not all(model.is_fitted for model in models):
        without = {name for each in references for name in each}
    return system_budget(diagnosis, system, without), system_budget(diagnosis, other, without)


def gap_between(diagnosis: Diagnosis, system: str, other: str) -> Budget:
    ours, theirs = comparable_budgets(diagnosis, system, other)
    lines = {**theirs.lines, **ours.lines}
    return Budget(
        {
            cause: replace(line, estimate=ours.cost(cause) - theirs.cost(cause))
            for cause, line in lines.items()
        },
        ours.total - theirs.total,
    )


def gap_rows(diagnosis: Diagnosis, system: str, other: str) -> list[dict[str, Any]]:
    """Rows of the table `budget_gaps`."""
    gap = gap_between(diagnosis, system, other)
    p_values = gap.p_values("counted", "estimated")
    return [
        {
            "system": system,
            "other": other,
            "cause": cause,
            **line.columns(),
            "p_value": p_values.get(cause),
            "total": gap.total.points,
            "ordinal": place,
        }
        for place, (cause, line) in enumerate(gap.ordered(), 1)
    ]


def seeds_of(diagnosis: Diagnosis, name: str) -> list[str]:
    corpus = diagnosis.corpus
    if name not in corpus.outputs:
        raise LingblameError(f"{corpus.name} has no system {name}; it has {', '.join(corpus.outputs)}")
    return corpus.systems.get(name, [name])
