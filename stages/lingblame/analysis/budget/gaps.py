"""Why one system loses more points than another: their budgets, subtracted line by line."""

from collections.abc import Collection
from dataclasses import replace
from itertools import permutations
from typing import Any

from lingblame.analysis.budget.lines import Budget, Budgets
from lingblame.analysis.context import CorpusAnalysis
from lingblame.analysis.evaluated import EvaluatedCorpus
from lingblame.core.corpus import ORIGINAL
from lingblame.core.estimate import mean_over_seeds
from lingblame.core.items import Evaluation
from lingblame.support.errors import LingblameError

ALL_PAIRS_UP_TO = 6


def default_pairs(analysis: CorpusAnalysis) -> list[tuple[str, str]]:
    """Among the systems that are judged against the original gold."""
    corpus, best = analysis.corpus, analysis.best
    systems = [name for name in corpus.systems if corpus.encoding_of(name) == ORIGINAL]
    if len(systems) <= ALL_PAIRS_UP_TO:
        pairs = list(permutations(systems, 2))
    else:
        if best not in systems:
            best = min(systems, key=lambda name: system_budget(analysis.budgets, name).total.points)
        pairs = [(name, str(best)) for name in systems if name != best]
    return [pair for pair in pairs if _share_items(analysis, *pair)]


def system_budget(of_outputs: Budgets, system: str, without: Collection[str] = ()) -> Budget:
    """The name of a first seed stands for the mean over all of them."""
    budgets = [of_outputs.of(output, without) for output in seeds_of(of_outputs.corpus, system)]
    lines = {cause: line for budget in budgets for cause, line in budget.lines.items()}
    return Budget(
        {
            cause: replace(line, estimate=mean_over_seeds([each.cost(cause) for each in budgets]))
            for cause, line in lines.items()
        },
        mean_over_seeds([each.total for each in budgets]),
    )


def comparable_budgets(analysis: CorpusAnalysis, system: str, other: str) -> tuple[Budget, Budget]:
    """A cause that is known for one side only is left out of both, since its absence is no cost of zero."""
    budgets = budgets_on_shared_text(analysis, system, other)
    models = [budgets.model(each) for name in (system, other) for each in seeds_of(budgets.corpus, name)]
    references = [{name: cause.reference for name, cause in model.causes.items()} for model in models]
    shared = set.intersection(*(set(each.items()) for each in references))
    without = {
        name for each in references for name, reference in each.items() if (name, reference) not in shared
    }
    if not all(model.is_fitted for model in models):
        without = {name for each in references for name in each}
    return system_budget(budgets, system, without), system_budget(budgets, other, without)


def gap_between(analysis: CorpusAnalysis, system: str, other: str) -> Budget:
    ours, theirs = comparable_budgets(analysis, system, other)
    lines = {**theirs.lines, **ours.lines}
    return Budget(
        {
            cause: replace(line, estimate=ours.cost(cause) - theirs.cost(cause))
            for cause, line in lines.items()
        },
        ours.total - theirs.total,
    )


def gap_rows(analysis: CorpusAnalysis, system: str, other: str) -> list[dict[str, Any]]:
    """Rows of the table `budget_gaps`."""
    gap = gap_between(analysis, system, other)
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


def budgets_on_shared_text(analysis: CorpusAnalysis, system: str, other: str) -> Budgets:
    if not _share_items(analysis, system, other):
        raise LingblameError(f"{system} and {other} are judged on different text, so they have no gap")
    return analysis.budgets.within(analysis.corpus.shared_sentences(runs_of(analysis, system, other)))


def _share_items(analysis: CorpusAnalysis, system: str, other: str) -> bool:
    corpus, runs = analysis.corpus, runs_of(analysis, system, other)
    shared = corpus.shared_sentences(runs)
    return bool(shared.all() or (shared[corpus.words.sentence] & runs[0].items.in_budget).any())


def runs_of(analysis: CorpusAnalysis, *systems: str) -> list[Evaluation]:
    corpus = analysis.corpus
    return [corpus.outputs[each].evaluation for name in systems for each in seeds_of(corpus, name)]


def seeds_of(corpus: EvaluatedCorpus, name: str) -> list[str]:
    return corpus.runs_of(name)
