"""The definition of a budget: the counted lines, the estimated ones, their overlap and the floor.

Their uncertainty is the business of `stats.fitted` and `stats.clusters`.
"""

from collections.abc import Collection, Mapping
from dataclasses import dataclass, replace
from functools import reduce
from operator import sub
from typing import Literal

import numpy as np
import pandas as pd

from lingblame.analysis.budget.causes import FLOOR, OVERLAP, Factors
from lingblame.analysis.budget.model import FORMS, Model
from lingblame.analysis.evaluated import GOLD_TAGS, EvaluatedCorpus
from lingblame.core.estimate import Estimate
from lingblame.core.items import Items
from lingblame.stats.comparison import holm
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


def budget(model: Model, titles: Mapping[str, str], always_counted: Collection[str] = ()) -> Budget:
    """`titles` are the task's for its counted lines. One that is `always_counted` is listed even at zero."""
    items, counted = model.items, _counted(model, always_counted)
    rest = model.clusters.by_sentence(items.lost * (items.forced_by == ""))
    lines = {
        cause: Line(
            "counted",
            {**_TITLES, **titles}.get(cause, cause.replace("_", " ")),
            replace(_mean(model, loss), ceiling=np.inf if cause in items.extra else model.scale.link.ceiling),
            where=None if cause in items.extra else equals("forced_by", cause),
        )
        for cause, loss in counted.items()
    }
    return Budget(lines | _modelled(model, _mean(model, rest)), _mean(model, sum(counted.values(), rest)))


def _counted(model: Model, always: Collection[str]) -> dict[str, Floats]:
    """For each cause that is not modelled, its loss in each sentence."""
    items, by_sentence = model.items, model.clusters.by_sentence
    causes = {*pd.unique(items.forced_by[items.lost != 0]), *always} - {""}
    forced = {cause: by_sentence(items.lost * (items.forced_by == cause)) for cause in sorted(causes)}
    for kind, errors in items.extra.items():
        if errors.any():
            forced[kind] = forced.get(kind, 0.0) + errors.astype(np.float64)
    return forced


def _modelled(model: Model, rest: Estimate) -> dict[str, Line]:
    """A cause costs what goes when it alone is at its reference. `rest` is the loss on the model's words."""
    causes = model.causes if model.is_fitted else {}
    if causes:
        actual, left = model.loss_without(), model.loss_without(causes)
        alone = [actual - model.loss_without([name]) for name in causes]
        *costs, overlap, floor = model.regression.estimates([*alone, reduce(sub, alone, actual - left), left])
        overlap = replace(overlap, points=rest.points - floor.points - sum(cost.points for cost in costs))
    else:
        costs, overlap, floor = [], rest - rest, rest
    lines = {
        name: Line("estimated", cause.title, cost, cause.reference or None, _exposed(model, name))
        for (name, cause), cost in zip(causes.items(), costs, strict=True)
    }
    return lines | {
        OVERLAP: Line("overlap", _TITLES[OVERLAP], overlap),
        FLOOR: Line("floor", _TITLES[FLOOR], replace(floor, ceiling=model.scale.link.ceiling)),
    }


def _mean(model: Model, loss: Floats) -> Estimate:
    """In points, from the loss in each sentence."""
    sizes = model.clusters.by_sentence(model.items.in_budget)
    return model.clusters.ratio(model.scale.link.points * loss, sizes)


def _exposed(model: Model, cause: str) -> str | None:
    """The condition for the words that are not at the reference."""
    factors = [factor for factor in model.factors if factor.cause.name == cause]
    exposed = " OR ".join(f"({factor.exposed})" for factor in factors if factor.exposed)
    return all_of([exposed, MODELLED]) if exposed else None


class Budgets:
    """The models and budgets of a corpus's outputs. Each is made once, against its own encoding's gold."""

    def __init__(self, corpus: EvaluatedCorpus, factors: Factors, sentences: Bools | None = None) -> None:
        """With `sentences`, only the marked ones count."""
        self.corpus, self._factors, self._sentences = corpus, factors, sentences
        self._parts: dict[bytes, Budgets] = {}
        self._models: dict[tuple[str, frozenset[str]], Model] = {}
        self._budgets: dict[Model, Budget] = {}

    def model(self, output: str, without: Collection[str] = ()) -> Model:
        """Less the named causes and controls."""
        corpus, own = self.corpus, self.corpus.outputs[output]
        if (key := (output, frozenset[str]())) not in self._models:
            items = self._counting(own.evaluation.items)
            self._models[key] = Model(self._factors.of(own), items, corpus.task.scale, corpus.clusters)
        whole = self._models[key]
        key = output, frozenset(without) & {FORMS, *(factor.cause.name for factor in whole.factors)}
        if key not in self._models:
            self._models[key] = whole.changed(without)
        return self._models[key]

    def of(self, output: str, without: Collection[str] = ()) -> Budget:
        if (model := self.model(output, without)) not in self._budgets:
            always = [_SEGMENTATION] if self.corpus.outputs[output].evaluation.has_trees else []
            self._budgets[model] = budget(model, self.corpus.task.wording.counted, always)
        return self._budgets[model]

    def unmediated(self, output: str) -> Budget:
        """Without the causes through which others act, so that a line holds what passes through them too."""
        direct, causes = self.of(output), self.model(output).causes
        # Where the tags are all right, there is nothing for a cause to pass through.
        mediators = [name for name, cause in causes.items() if cause.is_mediator and direct.cost(name).points]
        return self.of(output, mediators)

    def measured(self, output: str) -> Estimate | None:
        """The loss that goes when the system runs on gold tags, where neither run's is forced."""
        own = self.corpus.outputs[output]
        if GOLD_TAGS not in own.variants:
            return None
        runs = own.evaluation.items, own.variants[GOLD_TAGS].items
        is_free = (runs[0].forced_by == "") & (runs[1].forced_by == "")
        predicted, gold = (
            np.sum([*run.extra.values(), self.corpus.clusters.by_sentence(run.lost * is_free)], axis=0)
            for run in runs
        )
        return _mean(self.model(output), predicted - gold)

    def within(self, sentences: Bools) -> "Budgets":
        """Those of a part of the text, with the same references."""
        if sentences.all():
            return self
        return self._parts.setdefault(sentences.tobytes(), Budgets(self.corpus, self._factors, sentences))

    def _counting(self, items: Items) -> Items:
        if (sentences := self._sentences) is None:
            return items
        extra = {kind: errors * sentences for kind, errors in items.extra.items()}
        return replace(items, in_budget=items.in_budget & sentences[self.corpus.words.sentence], extra=extra)
