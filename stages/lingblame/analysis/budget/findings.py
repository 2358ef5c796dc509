"""What a budget, or the gap between two systems, allows one to say."""

from collections.abc import Callable, Iterator, Sequence

import numpy as np

from lingblame.analysis.budget.causes import FLOOR, GENERAL
from lingblame.analysis.budget.factors import MIN_WORDS, Level
from lingblame.analysis.budget.gaps import evaluations_of, gap_p_values
from lingblame.analysis.budget.lines import MODELLED, TITLES, Budget, Line
from lingblame.analysis.context import CorpusAnalysis
from lingblame.analysis.evaluated import EvaluatedCorpus
from lingblame.core.estimate import Estimate
from lingblame.core.findings import Finding
from lingblame.core.items import Evaluation
from lingblame.core.scale import Scale
from lingblame.stats.resampling import ALPHA
from lingblame.support import wording
from lingblame.support.conditions import all_of

_ALPHA_IF_REVERSED = 0.01
_NOTABLE_POINTS = 0.5
_NOTABLE_PART = 0.05
_PARTS = {"counted": "on words that could not be right", "estimated": "on the others"}
_NOTABLE_INDIRECT = 1.25
"""A cost with what is indirect is mentioned where it is so many times the direct one."""


def budget_findings(analysis: CorpusAnalysis, name: str) -> Iterator[Finding]:
    """The counted lines, the causes that clearly cost points, and the floor."""
    budget, whole = (analysis.budgets.of(name, with_indirect=each) for each in (False, True))
    model, unit = analysis.budgets.model(analysis.corpus.runs_of(name)[0]), unit_note(analysis)
    scale, least = model.scale, model.least_points
    p_values, whole_p_values = budget.p_values("estimated"), whole.p_values("estimated")
    for cause, line in budget.ordered():
        p_value, indirect = p_values.get(cause, 1), whole.lines.get(cause, line)
        is_indirect = whole_p_values.get(cause, 1) <= ALPHA and indirect.points >= max(
            least, _NOTABLE_INDIRECT * line.points
        )
        text = f"{name} loses {with_interval(line, scale)} to {line.title}."
        if line.kind == "counted" and line.points >= least:
            errors = scale.link.errors(line.points / model.points)
            text += f" That is {wording.counted(errors, 'error')}." if errors else ""
            text += _score_note(analysis, "total", _score_lost(analysis, name), budget.total)
            yield finding("budget", text + unit, name, cause, line, None, line.where)
        elif line.points >= least and p_value <= ALPHA:
            evidence, where = _evidence(analysis, name, budget, cause)
            text += evidence
            text += f" With its indirect cost, it is {with_interval(indirect, scale)}." * is_indirect
            yield finding("budget", text + unit, name, cause, line, p_value, where)
        elif is_indirect:
            mediators = [each.title for key, each in budget.ordered() if key not in whole.lines]
            text = f"{name} loses {with_interval(indirect, scale)} to {line.title}, counting what acts "
            text += f"through {wording.listed(mediators)}. Its direct cost is {with_interval(line, scale)}."
            yield finding("budget", text + unit, name, cause, line, p_value, line.where)
        elif line.estimate and line.estimate.points <= -least and p_value <= _ALPHA_IF_REVERSED:
            yield _reversed(analysis, name, budget, cause, p_value)
    if p_values:
        floor = budget.lines[FLOOR].points
        text = (
            f"No cause explains {scale.number(floor)} of the {scale.amount(budget.total)} that {name} loses."
        )
        yield Finding("budget", text + unit, name, None, floor, topic=FLOOR)


def gap_findings(analysis: CorpusAnalysis, gap: Budget, system: str, other: str) -> Iterator[Finding]:
    """The lines in which `system`, which loses more, clearly differs from `other`."""
    corpus, p_values = analysis.corpus, gap_p_values(gap)
    scale, least = corpus.task.scale, analysis.budgets.model(corpus.runs_of(system)[0]).least_points
    clear = {
        cause: line
        for cause, line in gap.ordered()
        if abs(line.points) >= least and p_values.get(cause, 1) <= ALPHA
    }
    of_gap = f"of a gap of {scale.number(gap.total)}"
    is_weaker = GENERAL in clear and clear[GENERAL].points > 0
    notes = unit_note(analysis) + shared_text_note(corpus, evaluations_of(analysis, system, other))
    for cause, line in clear.items():
        size, way = (line, "more") if line.points > 0 else (-line, "less")
        amount = f"{with_interval(size, scale)} {way} than {other}"
        text = f"{system} loses {amount} to {line.title}, {of_gap}."
        if line.kind == "counted":
            by_score = _score_lost(analysis, system) - _score_lost(analysis, other)
            text += _score_note(analysis, "gap", by_score, gap.total)
        elif line.title == TITLES[GENERAL]:
            text = f"{system} loses {amount} in general, apart from any cause, {of_gap}."
        elif cause == GENERAL:
            continue
        elif line.points < 0 and is_weaker:
            text = (
                f"{system} loses {with_interval(size, scale)} less to {line.title} than its general weakness "
                f"against {other} would suggest. It may still be the worse one on those words."
            )
        yield finding("gap", text + notes, system, cause, line, p_values[cause], line.where, other)


def unit_note(analysis: CorpusAnalysis) -> str:
    """A sentence for a task whose budget does not divide the points of its headline score."""
    task = analysis.corpus.task
    score = task.metric(task.headline).title
    if score in task.scale.loss or not task.scale.link.is_binary:
        return ""
    return f" These points are {task.scale.loss}, and not points of {score}."


def shared_text_note(corpus: EvaluatedCorpus, runs: Sequence[Evaluation]) -> str:
    """A sentence for a comparison of outputs that judge different items."""
    left_out = len(np.unique(corpus.clusters.segment[~corpus.shared_sentences(runs)]))
    sentences = wording.counted(left_out, corpus.task.wording.sentence)
    return f" That leaves out {sentences} that the two do not share." if left_out else ""


def with_interval(cost: Estimate | Line, scale: Scale) -> str:
    return f"{scale.amount(cost.points)} ({wording.interval(cost.low, cost.high, scale.number)})"


def finding(
    kind: str,
    text: str,
    system: str,
    topic: str,
    cost: Estimate | Line,
    p_value: float | None,
    where: str | None,
    other: str | None = None,
) -> Finding:
    """Only a cost that is positive, and counted or significant, takes part in the ranking."""
    is_shown = cost.points > 0 and (p_value is None or p_value <= ALPHA)
    figures = cost.points, cost.low, cost.high, p_value
    return Finding(kind, text, system, other, *figures, where, cost.points if is_shown else None, topic)


def _score_lost(analysis: CorpusAnalysis, name: str) -> float:
    """The distance of its mean headline score from a perfect one."""
    metric = analysis.corpus.task.metric(analysis.corpus.task.headline)
    scores = [metric.of(each.counts[metric.name]) for each in evaluations_of(analysis, name)]
    score = float(np.mean(np.array(scores, dtype=np.float64)))
    return 100 - score if metric.higher_is_better else score


def _score_note(analysis: CorpusAnalysis, subject: str, points: float, total: float) -> str:
    """An F1 also counts the system's own words, so it can lie far from the recall that a budget divides."""
    task = analysis.corpus.task
    if not task.scale.link.is_binary or unit_note(analysis) or not abs(points - total) >= _NOTABLE_POINTS:
        return ""
    score = task.metric(task.headline).title
    return (
        f" The {subject} of {total:z.1f} is that of {task.scale.loss}; by {score} itself it is {points:z.1f}."
    )


def _reversed(analysis: CorpusAnalysis, name: str, budget: Budget, cause: str, p_value: float) -> Finding:
    """The reference is the hard level."""
    line, items = budget.lines[cause], analysis.corpus.task.scale.items
    references = [
        each.level for each in budget.levels if each.cause == cause and each.level.role == "reference"
    ]
    text = f"{name} finds {items} with {line.reference} harder than others, so {line.title} is given no cost."
    text += _rates(analysis, name, cause, references[:1].__contains__, "them")
    where = all_of([*(each.where for each in references), MODELLED])
    return finding("budget", text, name, cause, line, p_value, where)


def _evidence(analysis: CorpusAnalysis, name: str, budget: Budget, cause: str) -> tuple[str, str | None]:
    """The parts and the mean losses behind a line, and the condition for the words that those are of."""
    line, scale = budget.lines[cause], analysis.corpus.task.scale
    named = {_PARTS.get(part) or f"for {each.title}": each.points for part, each in line.parts.items()}
    parts = [
        f"{scale.number(points)} {part}"
        for part, points in named.items()
        if points >= _NOTABLE_PART * line.points
    ]
    text = f" That is {wording.listed(parts)}." if len(parts) > 1 else ""
    models = map(analysis.budgets.model, analysis.corpus.runs_of(name))
    first = next(model.lines[cause][0].cause for model in models if cause in model.lines)
    if first.exposed and not first.part_of:
        subject = f"words with {first.exposed}"
        return text + _rates(analysis, name, cause, lambda each: each.role == "costed", subject), line.where
    levels = [
        each for each in budget.levels if each.cause == cause and each.level.where and each.part != "counted"
    ]
    if not levels:
        return text, line.where
    costliest = max(levels, key=lambda each: each.points)
    level = costliest.level
    text += f" The largest share, {scale.number(costliest.points)}, is on {_items(level.text, scale)}."
    return text + _rates(analysis, name, cause, level.__eq__, "them", level.group), all_of(
        [level.where, MODELLED]
    )


def _rates(
    analysis: CorpusAnalysis,
    name: str,
    cause: str,
    is_chosen: Callable[[Level], bool],
    subject: str,
    pos: str = "",
) -> str:
    """The mean loss on the words of the chosen levels, and on the rest, or on the rest of their `pos`."""
    corpus, runs = analysis.corpus, analysis.corpus.runs_of(name)
    scale, sides = corpus.task.scale, np.zeros((2, 2))
    for model in map(analysis.budgets.model, runs):
        is_inside = np.zeros(len(model.words), dtype=np.bool_)
        for factor in model.lines.get(cause, ()):
            chosen = factor.members[:, list(map(is_chosen, factor.levels))]
            is_inside |= chosen[factor.kind[model.words]].any(axis=1)
        is_rest = ~is_inside & (corpus.words.upos[model.words] == pos if pos else True)
        sides += [(model.loss @ each, each.sum()) for each in (is_inside, is_rest)]
    if not sides[:, 1].all():
        return ""
    hard, easy = (sides[:, 0] / sides[:, 1]).tolist()
    rest = _items(f"other {pos} words", scale) if pos.strip("_") else "the rest"
    subject = "they" if subject == "them" and not scale.link.is_binary else _items(subject, scale)
    text = f"{scale.say('among', hard, subject)}, {scale.say('against', easy, rest)}"
    if hard <= easy:
        text += ": the cost shows only among words that are otherwise alike"
    if sides[1, 1] < MIN_WORDS * len(runs):
        text += ". The rest are so few that the cost is largely extrapolated"
    return f" {text[0].upper()}{text[1:]}."


def _items(text: str, scale: Scale) -> str:
    return text.replace("words", scale.items, 1)
