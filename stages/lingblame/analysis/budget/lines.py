"""One output's budget: the counted lines, the estimated ones, their overlap and the floor."""

from collections.abc import Collection, Mapping
from dataclasses import dataclass, replace
from typing import Literal

import numpy as np
import pandas as pd

from lingblame.analysis.budget.causes import FLOOR, OVERLAP
from lingblame.analysis.budget.estimates import Clusters, Estimate
from lingblame.analysis.budget.model import Model, adjusted
from lingblame.analysis.context import Diagnosis
from lingblame.analysis.evaluated import GOLD_TAGS
from lingblame.core.corpus import Corpus
from lingblame.core.items import Items
from lingblame.stats.multiplicity import holm
from lingblame.support.arrays import Bools, Floats
from lingblame.support.conditions import all_of, equals

Kind = Literal["counted", "estimated", "measured", "overlap", "floor"]
KINDS: tuple[Kind, ...] = ("counted", "estimated", "overlap", "floor")
MODELLED = "in_budget AND forced_by IS NULL"

_SEGMENTATION = "segmentation"
_TITLES = {
    "output_faults": "faults in the output file",
    "label_spelling": "gold labels that the output never writes",
    OVERLAP: "overlap between the causes",
    FLOOR: "floor: what no cause explains",
}


@dataclass(frozen=True)
class Line:
    kind: Kind
    title: str
    estimate: Estimate
    reference: str | None = None
    where: str | None = None

    def columns(self) -> dict[str, object]:
        """What the tables of budgets and of gaps have in common."""
        figures = {name: getattr(self.estimate, name) for name in ("points", "low", "high")}
        return {"kind": self.kind, "title": self.title, **figures, "where": self.where}


@dataclass(frozen=True)
class Budget:
    lines: Mapping[str, Line]
    """By cause. Their points add up to the total."""
    total: Estimate

    def cost(self, cause: str) -> Estimate:
        """Zero for a line that it lacks."""
        return self.lines[cause].estimate if cause in self.lines else self.total - self.total

    def ordered(self) -> list[tuple[str, Line]]:
        return sorted(
            self.lines.items(),
            key=lambda each: (KINDS.index(each[1].kind), -abs(each[1].estimate.points), each[0]),
        )

    def p_values(self, *kinds: Kind) -> dict[str, float]:
        """Adjusted for the lines of these kinds that can be tested."""
        alone = {
            cause: line.estimate.p_value
            for cause, line in self.lines.items()
            if line.kind in kinds and line.estimate.standard_error > 0 and not np.isnan(line.estimate.degrees)
        }
        return dict(zip(alone, holm(np.array(list(alone.values()))).tolist(), strict=True))


def budget_of(diagnosis: Diagnosis, output: str, without: Collection[str] = ()) -> Budget:
    """Against the gold of the output's own encoding."""
    model, budgets = adjusted(diagnosis, output, without), diagnosis.shared(_budgets)
    if model not in budgets:
        words, items = diagnosis.corpus.words, diagnosis.corpus.outputs[output].evaluation.items
        sizes = _by_sentence(words, items.in_budget)
        counted = _counted(words, items, diagnosis.corpus.outputs[output].evaluation.has_trees)
        rest = _by_sentence(words, items.lost * (items.forced_by == ""))
        titles = {**_TITLES, **diagnosis.corpus.task.wording.counted}
        lines = {
            cause: Line(
                "counted",
                titles.get(cause, cause.replace("_", " ")),
                replace(model.clusters.ratio(errors, sizes), ceiling=np.inf if cause in items.extra else 100),
                where=None if cause in items.extra else equals("forced_by", cause),
            )
            for cause, errors in counted.items()
        }
        lines |= _modelled(model, model.clusters.ratio(rest, sizes))
        budgets[model] = Budget(lines, model.clusters.ratio(sum(counted.values(), rest), sizes))
    return budgets[model]


def unmediated_budget(diagnosis: Diagnosis, output: str) -> Budget:
    """Without the causes through which others act, so that a line holds what passes through them too."""
    budget, causes = budget_of(diagnosis, output), adjusted(diagnosis, output).causes
    # Where the tags are all right, there is nothing for a cause to pass through.
    mediators = [name for name, cause in causes.items() if cause.is_mediator and budget.cost(name).points]
    return budget_of(diagnosis, output, mediators)


def measured_cost(diagnosis: Diagnosis, output: str) -> Estimate | None:
    """The errors that go when the system runs on gold tags, where neither run's error is forced."""
    own, words = diagnosis.corpus.outputs[output], diagnosis.corpus.words
    if GOLD_TAGS not in own.variants:
        return None
    runs = own.evaluation.items, own.variants[GOLD_TAGS].items
    is_free = (runs[0].forced_by == "") & (runs[1].forced_by == "")
    predicted, gold = (
        np.sum([*run.extra.values(), _by_sentence(words, run.lost * is_free)], axis=0) for run in runs
    )
    return diagnosis.shared(Clusters).ratio(predicted - gold, _by_sentence(words, runs[0].in_budget))


def _counted(words: Corpus, items: Items, has_trees: bool) -> dict[str, Floats]:
    causes = {*pd.unique(items.forced_by[items.lost > 0]), _SEGMENTATION if has_trees else ""} - {""}
    forced = {cause: _by_sentence(words, items.lost * (items.forced_by == cause)) for cause in sorted(causes)}
    for kind, errors in items.extra.items():
        if errors.any():
            forced[kind] = forced.get(kind, 0.0) + errors.astype(np.float64)
    return forced


def _modelled(model: Model, rest: Estimate) -> dict[str, Line]:
    """`rest` is what is lost on the model's words."""
    causes = model.causes if model.is_fitted else {}
    if causes:
        # The rows reset nothing, each cause alone, and all. The columns are the causes, overlap and floor.
        count = len(causes)
        weights = np.zeros((count + 2, count + 2))
        weights[0, :count], weights[1:-1, :count] = 1, -np.eye(count)
        weights[-1, -1], weights[0, count] = 1, 1
        weights[:, count] -= weights[:, :count].sum(axis=1) + weights[:, -1]
        *costs, overlap, floor = model.costs([(), *((name,) for name in causes), tuple(causes)], weights)
        remainder = rest.points - floor.points - sum(cost.points for cost in costs)
        overlap = Estimate(remainder, overlap.spread, overlap.degrees)
    else:
        costs, overlap, floor = [], rest - rest, rest
    lines = {
        name: Line("estimated", cause.title, cost, cause.reference or None, _exposed(model, name))
        for (name, cause), cost in zip(causes.items(), costs, strict=True)
    }
    return lines | {
        OVERLAP: Line("overlap", _TITLES[OVERLAP], overlap),
        FLOOR: Line("floor", _TITLES[FLOOR], replace(floor, ceiling=100)),
    }


def _exposed(model: Model, cause: str) -> str | None:
    """The condition for the words that are not at the reference."""
    factors = [factor for factor in model.factors if factor.cause.name == cause]
    exposed = " OR ".join(f"({factor.exposed})" for factor in factors if factor.exposed)
    return all_of([exposed, MODELLED]) if exposed else None


def _by_sentence(words: Corpus, values: Bools | Floats) -> Floats:
    return np.bincount(words.sentence, values, words.sentence_count).astype(np.float64)


def _budgets(_: Diagnosis) -> dict[Model, Budget]:
    return {}
