"""From gold, outputs and models to the tables of one corpus, for `analyze` and the stage `tabulate`."""

from collections.abc import Mapping, Sequence
from typing import Any

from lingblame.analysis.evaluated import EvaluatedCorpus, Output
from lingblame.analysis.gold import Gold
from lingblame.analysis.settings import CorpusSettings
from lingblame.formats.inputs import Input
from lingblame.store.corpus_tables import tabulate
from lingblame.support.tables import Tables
from lingblame.systems.registry import open_system


def run_and_tabulate(
    name: str,
    settings: CorpusSettings,
    gold: Gold,
    inputs: Sequence[Input],
    models: Mapping[str, Sequence[Any]],
    trained: Mapping[str, Output],
) -> tuple[EvaluatedCorpus, Tables]:
    """`models` has one for each run of a system."""
    data, lenient = (settings.task, gold.scored, gold.context.train), gold.options.lenient
    # All are opened first, so that a misspelt name costs no run.
    systems = [
        open_system(model, system, *data, (settings.seed, run), lenient=lenient)
        for system, runs in models.items()
        for run, model in enumerate(runs, 1)
    ]
    outputs = [each.output(gold.scored) for each in systems]
    return tabulate(name, gold, [*inputs, *outputs], settings.min_count, trained)
