"""From gold, outputs and models to the tables of one corpus, for `analyze` and the stage `tabulate`."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Any

from lingblame.analysis.evaluated import EvaluatedCorpus, Output, numbered_runs
from lingblame.analysis.gold import OUTPUT_ROLES, Gold
from lingblame.analysis.settings import CorpusSettings
from lingblame.experiments.inflection import Inflection, applies_to
from lingblame.experiments.rewrites import Rewrites
from lingblame.experiments.runner import experiment_tables
from lingblame.features.language import Language
from lingblame.formats.inputs import Input, with_role
from lingblame.store.corpus_tables import tabulate
from lingblame.support.tables import Tables
from lingblame.systems.huggingface import TokenClassifier
from lingblame.systems.language_models import LanguageSystem
from lingblame.systems.registry import open_system
from lingblame.systems.system import Runner


def run_and_tabulate(
    name: str,
    settings: CorpusSettings,
    gold: Gold,
    language: Language,
    inputs: Sequence[Input],
    models: Mapping[str, Sequence[Any]],
    trained: Mapping[str, Output],
    *,
    experiments: bool | Rewrites,
) -> tuple[EvaluatedCorpus, Tables]:
    """`models` has one for each run of a system."""
    data, lenient = (settings.task, gold.scored, gold.context.train), gold.options.lenient
    # All are opened first, so that a misspelt name costs no run.
    systems = [
        open_system(model, system, *data, (settings.seed, run), lenient=lenient, options=gold.options)
        for system, runs in models.items()
        for run, model in enumerate(runs, 1)
    ]
    if not trained and (own := _own_tokenizer([each.model for each in systems], inputs)):
        inputs = [*inputs, own]
        gold = replace(gold, context=replace(gold.context, inputs=[*gold.context.inputs, own]))
    if not systems and gold.options.of_models:
        gold = replace(gold, facts={**gold.facts, "unused_options": " ".join(gold.options.of_models)})
    outputs = [each.output(gold.scored) for each in systems]
    inflection, splits = Inflection(gold, language), experiments is not False and applies_to(gold)
    scorers = {n: each.model for n, each in enumerate(systems) if splits and isinstance(each, LanguageSystem)}
    outputs = [inflection.split(scorers[n], each) if n in scorers else each for n, each in enumerate(outputs)]
    corpus, tables = tabulate(name, gold, [*inputs, *outputs], settings.min_count, trained)
    names = [str(each.system) for each in numbered_runs(outputs)[0]]
    named = {} if experiments is False else dict(zip(names, systems, strict=True))
    live = {key: each for key, each in named.items() if isinstance(each, Runner)}
    rewrites = {} if isinstance(experiments, bool) else experiments
    split = {
        names[n]: inflection.results(scorer, corpus.outputs[names[n]], corpus.clusters)
        for n, scorer in scorers.items()
    }
    measured = experiment_tables(corpus, gold, language, live, settings.seed, rewrites, split)
    return corpus, {**tables, **measured}


def _own_tokenizer(models: Sequence[object], inputs: Sequence[Input]) -> Input | None:
    """The one that all systems have, unless the user gives one."""
    if with_role(inputs, "tokenizer", *OUTPUT_ROLES):
        return None
    files = [each.tokenizer_file if isinstance(each, TokenClassifier) else None for each in models]
    return files[0] if len({each and each.sha256 for each in files}) == 1 else None
