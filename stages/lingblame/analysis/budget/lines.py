"""The definition of a budget: the counted lines, the estimated ones and the floor, which add up to the total.

How the estimated lines share a loss is the business of `shares`.
"""

from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Literal

import numpy as np
import pandas as pd

from lingblame.analysis.budget.causes import FLOOR, GENERAL, Factors
from lingblame.analysis.budget.factors import Factor, Level
from lingblame.analysis.budget.model import Model
from lingblame.analysis.budget.shares import Shares, share_out
from lingblame.analysis.evaluated import EvaluatedCorpus
from lingblame.core.estimate import Estimate, mean_over_seeds
from lingblame.core.family import MORPHOLOGY
from lingblame.core.items import Items
from lingblame.stats.comparison import holm
from lingblame.stats.posterior import Posterior, mean_posterior
from lingblame.support.arrays import Bools, Floats
from lingblame.support.conditions import all_of, equals

DEFINITION = 2
"""Stored with each line. A database of format 1 has the first."""
Kind = Literal["counted", "estimated", "general", "floor"]
KINDS: tuple[Kind, ...] = ("counted", "estimated", "general", "floor")
MODELLED = "in_budget AND forced_by IS NULL"
VALUES = "values"
TITLES = {
    "tokenisation": "wrong tokenisation",
    "sentence_splitting": "wrong sentence boundaries",
    "output_faults": "faults in the output file",
    "label_spelling": "labels that gold never uses",
    "despite_renaming": "errors that renaming labels would leave",
    MORPHOLOGY: "morphology",
    GENERAL: "a general weakness",
    FLOOR: "no known cause",
}

_MOST_CARRIERS = 10
_LEAST_CARRIED = 0.02
"""Of the cost of a factor's values."""


@dataclass(frozen=True)
class Line:
    kind: Kind
    title: str
    points: float
    estimate: Estimate | Posterior | None = None
    """Its uncertainty. Where a cause makes words easier, this lies below zero, and `points` is zero."""
    reference: str | None = None
    where: str | None = None
    parts: Mapping[str, "Line"] = field(default_factory=dict)
    is_signed: bool = False
    """Whether it may be negative, as a difference may."""

    def __neg__(self) -> "Line":
        assert isinstance(self.estimate, Estimate)
        return replace(self, points=-self.points, estimate=-self.estimate)

    @property
    def low(self) -> float:
        low = np.minimum(self.estimate.low, self.points) if self.estimate else np.nan
        return float(low if self.is_signed else np.maximum(low, 0))

    @property
    def high(self) -> float:
        return float(np.maximum(self.estimate.high, self.points)) if self.estimate else np.nan

    def figures(self) -> dict[str, float]:
        return {"points": self.points, "low": self.low, "high": self.high}


@dataclass(frozen=True)
class LevelCost:
    cause: str
    part: str | None
    level: Level
    words: float
    loss: float
    """Summed over its words."""
    points: float


@dataclass(frozen=True)
class Budget:
    lines: Mapping[str, Line]
    """By cause."""
    levels: Sequence[LevelCost] = ()
    """Those of an estimated line add up to it."""
    ease: Mapping[str, Floats] = field(default_factory=dict)
    """As in `Shares`, for the budget of one output."""

    @property
    def total(self) -> float:
        return sum(line.points for line in self.lines.values())

    def ordered(self) -> list[tuple[str, Line]]:
        return sorted(
            self.lines.items(), key=lambda each: (KINDS.index(each[1].kind), -abs(each[1].points), each[0])
        )

    def p_values(self, *kinds: Kind) -> dict[str, float]:
        """Of the lines of these kinds that can be tested. Holm's method adjusts all but the sampled."""
        estimates = {cause: line.estimate for cause, line in self.lines.items() if line.kind in kinds}
        alone = {
            cause: each.p_value
            for cause, each in estimates.items()
            if isinstance(each, Estimate) and each.standard_error > 0 and not np.isnan(each.degrees)
        }
        sampled = {cause: each.p_value for cause, each in estimates.items() if isinstance(each, Posterior)}
        return dict(zip(alone, holm(np.array(list(alone.values()))).tolist(), strict=True)) | sampled


def mean_budget(runs: Sequence[Budget], luck: float = 1) -> Budget:
    """A line that a run lacks is zero there. `luck` multiplies the variance that training adds."""
    if len(runs) == 1:
        return runs[0]
    levels: dict[tuple[str, str | None, Level], list[LevelCost]] = {}
    for each in (level for run in runs for level in run.levels):
        levels.setdefault((each.cause, each.part, each.level), []).append(each)
    means = []
    for key, own in levels.items():
        words, loss = np.mean([(each.words, each.loss) for each in own], axis=0).tolist()
        means.append(LevelCost(*key, words, loss, sum(each.points for each in own) / len(runs)))
    return Budget(_mean_lines([run.lines for run in runs], luck), means)


def _mean_lines(runs: Sequence[Mapping[str, Line]], luck: float) -> dict[str, Line]:
    means = {}
    for name in dict.fromkeys(name for run in runs for name in run):
        own = [run[name] for run in runs if name in run]
        first, lacking = max(own, key=lambda each: KINDS.index(each.kind)), len(runs) - len(own)
        estimate: Estimate | Posterior | None = None
        if sampled := [each.estimate for each in own if isinstance(each.estimate, Posterior)]:
            estimate = mean_posterior(sampled + [Posterior(0, 0 * sampled[0].draws, 0)] * lacking)
        elif known := [each.estimate for each in own if isinstance(each.estimate, Estimate)]:
            estimate = mean_over_seeds(known + [known[0] - known[0]] * lacking)
            variance, doubt = luck * estimate.seed_variance, luck**2 * estimate.seed_doubt
            estimate = replace(estimate, seed_variance=variance, seed_doubt=doubt)
        parts = _mean_lines([run[name].parts if name in run else {} for run in runs], luck)
        points = sum(each.points for each in own) / len(runs)
        means[name] = replace(first, points=points, estimate=estimate, parts=parts)
    return means


def estimated_line(factors: Sequence[Factor], points: float, estimate: Estimate | Posterior) -> Line:
    cause = factors[0].cause
    exposed = " OR ".join(dict.fromkeys(f"({each.exposed})" for each in factors if each.exposed))
    where = all_of([exposed, MODELLED]) if all(each.exposed for each in factors) else None
    title = TITLES[MORPHOLOGY] if cause.line == MORPHOLOGY and not factors[0].is_users else cause.title
    return Line("estimated", title, points, estimate, cause.reference or None, where)


def _estimated(model: Model, shares: Shares) -> Iterator[tuple[str, Line]]:
    for name, factors in model.lines.items():
        points = sum(float(shares.points[each].sum()) for each in factors)
        estimate = shares.estimates.get(name) or shares.posterior(factors, model.least_points)
        parts = {
            part: Line("estimated", each.cause.title, own.points, own)
            for each in factors
            if (part := _part(each)) and (own := shares.posterior([each], model.least_points))
        }
        yield name, replace(estimated_line(factors, points, estimate), parts=parts)


def _part(factor: Factor) -> str | None:
    cause = factor.cause
    return (
        cause.name if cause.part_of else VALUES if cause.name == MORPHOLOGY and not factor.is_users else None
    )


def _levels(model: Model, factor: Factor, points: Floats) -> Iterator[LevelCost]:
    kind, members = factor.kind[model.words], factor.members
    size, loss, cost = (
        np.bincount(kind, each, len(members)).astype(np.float64) for each in (None, model.loss, points)
    )
    is_nested = any(level.group for level in factor.levels)
    for index, own in _carriers(members, size, cost) if is_nested else enumerate(members.T):
        level = factor.levels[index] if index >= 0 else Level("words with other values", "")
        words = members[:, index] if index >= 0 else own
        if size @ words and level.role != "unknown":
            yield LevelCost(
                factor.cause.line,
                _part(factor),
                level,
                float(size @ words),
                float(loss @ words),
                float(cost @ own),
            )


def _carriers(members: Bools, size: Floats, cost: Floats) -> Iterator[tuple[int, Bools]]:
    """The levels that carry a cost, each with the kinds that no earlier one has, and then -1 with the rest.

    A word has several values. Each step takes the one that explains most of the remaining words' costs, by
    least squares.
    """
    left = np.ones(len(members), dtype=np.bool_)
    for _ in range(_MOST_CARRIERS):
        carried, words = (cost * left) @ members, (size * left) @ members
        fit = np.where(carried > _LEAST_CARRIED * cost.sum(), carried**2 / np.maximum(words, 1), 0)
        if not fit.any():
            break
        yield int(fit.argmax()), left & members[:, fit.argmax()]
        left = left & ~members[:, fit.argmax()]
    yield -1, left


class Budgets:
    """The models and budgets of a corpus's outputs. Each is made once, against its own encoding's gold."""

    def __init__(self, corpus: EvaluatedCorpus, factors: Factors, seed: int) -> None:
        self.corpus, self.seed, self._factors = corpus, seed, factors
        self._models: dict[str, Model] = {}
        self._budgets: dict[tuple[str, bool], Budget] = {}

    def model(self, output: str) -> Model:
        if output not in self._models:
            corpus, own = self.corpus, self.corpus.outputs[output]
            self._models[output] = Model.of(
                self._factors.of(own), own.evaluation.items, corpus.task.scale, corpus.clusters
            )
        return self._models[output]

    def shares(self, model: Model) -> Shares | None:
        """None if nothing can be estimated. They are large, and so are not kept."""
        return share_out(model, self.seed) if model.lines and model.is_fitted else None

    def of(self, name: str, *, with_indirect: bool = False) -> Budget:
        """Of an output, or the mean over a system's runs.

        `with_indirect` leaves out the causes through which others act, so that a line holds that cost too.
        """
        return mean_budget([self._of_output(each, with_indirect) for each in self.corpus.runs_of(name)])

    def mean(self, items: Items, loss: Floats) -> Estimate:
        """In points, from the loss in each sentence."""
        clusters = self.corpus.clusters
        return clusters.ratio(
            self.corpus.task.scale.link.points * loss, clusters.by_sentence(items.in_budget)
        )

    def counted(self, items: Items, forced_by: Mapping[str, Bools]) -> dict[str, Line]:
        """The loss on the words that each cause forces, and the errors that belong to no word."""
        losses = {
            cause: self.corpus.clusters.by_sentence(items.lost * own) for cause, own in forced_by.items()
        }
        for kind, errors in items.extra.items():
            if errors.any():
                losses[kind] = losses.get(kind, 0.0) + errors.astype(np.float64)
        titles, lines = {**TITLES, **self.corpus.task.wording.counted}, {}
        for cause, loss in losses.items():
            is_extra = cause in items.extra
            cost = replace(
                self.mean(items, loss), ceiling=np.inf if is_extra else self.corpus.task.scale.link.ceiling
            )
            where = None if is_extra else equals("forced_by", cause)
            lines[cause] = Line(
                "counted", titles.get(cause, cause.replace("_", " ")), cost.points, cost, where=where
            )
        return lines

    def _of_output(self, output: str, with_indirect: bool) -> Budget:
        model = self.model(output)
        mediators = {each.cause.name for each in model.factors if each.cause.is_mediator and with_indirect}
        if (key := (output, bool(mediators))) not in self._budgets:
            self._budgets[key] = self._budget(output, model.changed(mediators) if mediators else model)
            model.release()
        return self._budgets[key]

    def _budget(self, output: str, model: Model) -> Budget:
        evaluation, shares = self.corpus.outputs[output].evaluation, self.shares(model)
        items, always = evaluation.items, ["tokenisation"] * evaluation.has_trees
        counted = self.counted(
            items, {each: items.forced_by == each for each in forced_causes([items], always)}
        )
        estimated = dict(_estimated(model, shares)) if shares else {}
        levels = [
            level
            for each, points in (shares.points if shares else {}).items()
            for level in _levels(model, each, points)
        ]
        floor = model.points * float(model.loss.sum()) - sum(line.points for line in estimated.values())
        for cause in counted.keys() & estimated.keys():
            is_forced, points = items.in_budget & (items.forced_by == cause), counted[cause].points
            level = Level("words that had no way to be right", equals("forced_by", cause), "forced")
            levels = [replace(each, part="estimated") if each.cause == cause else each for each in levels]
            levels.append(LevelCost(cause, "counted", level, is_forced.sum(), items.lost @ is_forced, points))
        lines = together(counted, estimated) | {FLOOR: Line("floor", TITLES[FLOOR], floor)}
        return Budget(lines, levels, shares.ease if shares else {})


def forced_causes(runs: Sequence[Items], always: Collection[str] = ()) -> list[str]:
    causes = {cause for items in runs for cause in pd.unique(items.forced_by[items.lost != 0])}
    return sorted({*causes, *always} - {""})


def together(counted: Mapping[str, Line], estimated: Mapping[str, Line]) -> dict[str, Line]:
    """A cause that forces some errors and makes others likelier is one line, with those two parts."""
    lines = {**counted, **estimated}
    for cause in counted.keys() & estimated.keys():
        sure, likely = counted[cause], estimated[cause]
        assert isinstance(sure.estimate, Estimate)
        assert isinstance(likely.estimate, Estimate)
        points = sure.points + likely.points
        lines[cause] = replace(
            likely,
            points=points,
            estimate=replace(sure.estimate + likely.estimate, points=points),
            where=" OR ".join(f"({each.where})" for each in (sure, likely) if each.where),
            parts={"counted": sure, "estimated": likely},
        )
    return lines
