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
from lingblame.core.family import MORPHOLOGY
from lingblame.core.findings import Finding
from lingblame.core.items import Evaluation
from lingblame.core.scale import Scale
from lingblame.stats.resampling import ALPHA
from lingblame.support import wording
from lingblame.support.conditions import all_of

_ALPHA_IF_REVERSED = 0.01
_NOTABLE_PART = 0.05
_NOTABLE_INDIRECT = 1.25
"""A cost with what is indirect is mentioned where it is so many times the direct one."""
_LEAST_SHOWN = 0.5
"""Plain rates are quoted as evidence if their difference alone would give this share of the cost."""
_UNEXPLAINED = "shared_token"
"""Its line holds the whole loss of its words, which is no cost of theirs."""
_HIDDEN = " The cost is on"
_PARTS = {"counted": "on words that could not be right", "estimated": "on the others"}
_LENGTHS = ("arc_length", "sentence_length", "entity_length")
"""Most words are above the reference of these, so the evidence is of the longest."""
_REMEDIES = {
    "tokenisation": "a better tokeniser",
    "sentence_splitting": "a better sentence splitter",
    "tags": "a better tagger",
    "output_faults": "mending the output file",
    "label_spelling": "gold's names for the labels",
    "subwords": "a tokenizer that cuts words into fewer pieces",
    "rarity": "a model that was pretrained on more text",
    "frequency": "training or pretraining on text with a wider vocabulary",
    "rare_construction": "annotating sentences that have these constructions",
    "entity_in_train": "a gazetteer, or training sentences with their names replaced",
    "mwe_in_train": "a lexicon of MWEs",
    "unseen_lemma": "training examples with made-up stems",
    "more_tokens": "judging it on the pairs whose sentences have equally many tokens",
    "answer_position": "shuffling the choices",
}
"""Only where one follows from the cause."""


def budget_findings(analysis: CorpusAnalysis, name: str) -> Iterator[Finding]:
    """The counted lines, the causes that clearly cost points, and the floor.

    A first sentence gives the cost. The others must stand without it, as they do beside a chart of the costs.
    """
    budget, whole = (analysis.budgets.of(name, with_indirect=each) for each in (False, True))
    model = analysis.budgets.model(analysis.corpus.runs_of(name)[0])
    scale, least = model.scale, model.least_points
    p_values, whole_p_values = budget.p_values("estimated"), whole.p_values("estimated")
    for cause, line in budget.ordered():
        p_value, indirect = p_values.get(cause, 1), whole.lines.get(cause, line)
        is_indirect = whole_p_values.get(cause, 1) <= ALPHA and indirect.points >= max(
            least, _NOTABLE_INDIRECT * line.points
        )
        text = f"{name} loses {with_interval(line, scale)} to {line.title}"
        remedy = f" To try: {_REMEDIES[cause]}." if cause in _REMEDIES else ""
        if cause == _UNEXPLAINED:
            continue
        if line.kind == "counted" and line.points >= least:
            errors = scale.link.errors(line.points / model.points)
            text += f". That is {wording.counted(errors, 'error')}." if errors else "."
            yield finding("budget", text + remedy, name, cause, line, None, line.where)
        elif line.points >= least and p_value <= ALPHA:
            evidence, where = _evidence(analysis, name, budget, cause)
            text += f", or {scale.number(indirect.points)} with what acts through other causes" * is_indirect
            yield finding("budget", text + evidence + remedy, name, cause, line, p_value, where)
        elif is_indirect:
            mediators = [each.title for key, each in budget.ordered() if key not in whole.lines]
            text = f"{name} loses {with_interval(indirect, scale)} to {line.title}, counting what acts "
            text += f"through {wording.listed(mediators)}. Its direct cost is {with_interval(line, scale)}."
            yield finding("budget", text, name, cause, line, p_value, line.where)
        elif line.estimate and line.estimate.points <= -least and p_value <= _ALPHA_IF_REVERSED:
            yield _reversed(analysis, name, budget, cause, p_value)
    if p_values:
        floor = budget.lines[FLOOR].points
        text = (
            f"No cause explains {scale.number(floor)} of the {scale.amount(budget.total)} that {name} loses."
        )
        yield Finding("budget", text, name, None, floor, topic=FLOOR)


def gap_findings(analysis: CorpusAnalysis, gap: Budget, system: str, other: str) -> Iterator[Finding]:
    """The lines in which `system`, which loses more, clearly differs from `other`.

    Each is a finding on the side that is the worse on its line, so that its examples make the gap.
    """
    corpus, p_values = analysis.corpus, gap_p_values(gap)
    scale, least = corpus.task.scale, analysis.budgets.model(corpus.runs_of(system)[0]).least_points
    clear = {
        cause: line
        for cause, line in gap.ordered()
        if abs(line.points) >= least and p_values.get(cause, 1) <= ALPHA
    }
    is_weaker = GENERAL in clear and clear[GENERAL].points > 0
    note = shared_text_note(corpus, evaluations_of(analysis, system, other))
    for cause, line in clear.items():
        worse, better, cost = (system, other, line) if line.points > 0 else (other, system, -line)
        amount = with_interval(cost, scale)
        text = f"{worse} loses {amount} more than {better} to {line.title}"
        text += "." if line.kind == "counted" else ", beyond any general weakness."
        if cause == GENERAL:
            if line.title != TITLES[GENERAL] or not is_weaker:
                continue
            share = f"{amount} of the gap" if line.points < gap.total else "the whole gap"
            text = f"{system} is weaker than {other} even on easy {scale.items}, which explains {share}. "
            text += f"A weaker system loses most where {scale.items} are hard, so each cause costs it more."
        elif line.kind != "counted" and is_weaker and line.points < 0:
            worse, better, cost = system, other, line
            text = f"{system} loses {amount} less to {line.title} than its general weakness against {other} "
            text += f"would suggest. It may still be the worse one on those {scale.items}."
        elif line.points > gap.total + least or line.points < 0:
            text += f" It makes up for {'some of ' * (line.points > 0)}that elsewhere."
        yield finding("gap", text + note, worse, cause, cost, p_values[cause], line.where, better)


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


def _reversed(analysis: CorpusAnalysis, name: str, budget: Budget, cause: str, p_value: float) -> Finding:
    """The reference is the hard level."""
    line, items = budget.lines[cause], analysis.corpus.task.scale.items
    references = [
        each.level for each in budget.levels if each.cause == cause and each.level.role == "reference"
    ]
    text = (
        f"{name} finds {items} with {line.reference} harder than others, so it loses nothing to {line.title}."
    )
    text += _rates(analysis, name, cause, references[:1].__contains__, f"{items} with {line.reference}", 0)
    where = all_of([*(each.where for each in references), MODELLED])
    return finding("budget", text, name, cause, line, p_value, where)


def _evidence(analysis: CorpusAnalysis, name: str, budget: Budget, cause: str) -> tuple[str, str | None]:
    """The rest of a line's finding, and the condition for the words whose mean loss it quotes."""
    line, scale = budget.lines[cause], analysis.corpus.task.scale
    named = {_PARTS.get(part) or f"for {each.title}": each.points for part, each in line.parts.items()}
    parts = [
        f"{scale.number(points)} {part}"
        for part, points in named.items()
        if points >= _NOTABLE_PART * line.points
    ]
    text = f": {wording.listed(parts)}." if len(parts) > 1 else "."
    models = map(analysis.budgets.model, analysis.corpus.runs_of(name))
    first = next(model.lines[cause][0].cause for model in models if cause in model.lines)
    levels = [
        each for each in budget.levels if each.cause == cause and each.level.where and each.part != "counted"
    ]
    if cause in _LENGTHS:
        levels = [each for each in levels if each.points > 0][-1:]
    elif first.exposed and not first.part_of:
        subject, cost = f"{scale.items} with {first.exposed}", sum(each.points for each in levels)
        return text + _rates(
            analysis, name, cause, lambda each: each.role == "costed", subject, cost
        ), line.where
    if not levels:
        return text, line.where
    ranked = sorted(levels, key=lambda each: -each.points)
    # Where plain rates hide the cost of the costliest level, a value of FEATS says more.
    values = [
        each for each in ranked[1:] if cause == MORPHOLOGY and "=" in each.level.text and each.points > 0
    ]
    for each in (ranked[0], *values[:1], ranked[0]):
        level, subject = each.level, each.level.text.replace("words", scale.items, 1)
        rates = _rates(analysis, name, cause, level.__eq__, subject, each.points, level.group)
        if not rates.startswith(_HIDDEN):
            break
    return text + rates, all_of([level.where, MODELLED])


def _rates(
    analysis: CorpusAnalysis,
    name: str,
    cause: str,
    is_chosen: Callable[[Level], bool],
    subject: str,
    cost: float,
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
    if (hard - easy) * sides[0, 1] / len(runs) * model.points <= _LEAST_SHOWN * cost:
        return f"{_HIDDEN} {subject}, and shows only against {scale.items} that are otherwise alike."
    rest = f"other {pos} {scale.items}" if pos.strip("_") else "the rest"
    text = f"{scale.say('among', hard, subject)}, {scale.say('against', easy, rest)}"
    if sides[1, 1] < MIN_WORDS * len(runs):
        text += ". The rest are so few that the cost is largely extrapolated"
    return f" {text[0].upper()}{text[1:]}."
