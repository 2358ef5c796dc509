"""Stage `diagnose`: intervals, null controls, slices and comparisons for the systems of a group."""

from collections.abc import Iterator
from itertools import islice
from typing import Any

from lingblame.files import whole_folder
from lingblame.pipeline.classify import classifier_seed, read_predictions
from lingblame.pipeline.diagnose_corpus import diagnose_corpus, resamples_of
from lingblame.pipeline.judged import read_judged
from lingblame.pipeline.plans import DiagnosePlan, read_plan
from lingblame.pipeline.workers import fan_out
from lingblame.pipeline.workspace import Workspace
from lingblame.schemes.names import ORIGINAL
from lingblame.stats.classifier_checks import TABLES, check_classifier
from lingblame.stats.permutation import merge_spellings
from lingblame.store.tables import read_table, stack, write_tables


def run(workspace: Workspace, group: str) -> None:
    plan = read_plan(workspace, DiagnosePlan, "diagnose", group)
    tabulated = workspace.tables("tabulate", group)
    systems = {name: list(read_table(tabulated / name, "systems").get("system", [])) for name in plan.corpora}
    with whole_folder(workspace.tables("diagnose", group)) as folder:
        jobs = [(workspace, group, name, plan, folder / name) for name in plan.corpora if systems[name]]
        list(fan_out(diagnose_corpus, jobs, len(jobs), "Slicing and comparing"))
        total = sum(map(len, systems.values()))
        checks = _classifier_jobs(workspace, group, plan)
        results = fan_out(check_classifier, checks, total, "Permuting", portable=True)
        for corpus, names in systems.items():
            found = dict(zip(names, islice(results, len(names)), strict=True))
            tables = {
                table: stack(((name, rows.get(table, [])) for name, rows in found.items()), "system")
                for table in TABLES
            }
            write_tables(folder / corpus, tables, corpus=corpus)


def _classifier_jobs(workspace: Workspace, group: str, plan: DiagnosePlan) -> Iterator[tuple[Any, ...]]:
    for corpus in plan.corpora:
        judged = read_judged(workspace.tables("tabulate", group) / corpus)
        predictions = read_predictions(workspace.tables("classify", group) / corpus)
        resamples, seed = resamples_of(judged, plan), classifier_seed(plan.seed)
        for name, system in judged.systems.items():
            folds, fits = predictions.get((name, "folds")), predictions.get((name, "fits"))
            form = judged.gold[ORIGINAL].form[system.evaluation.labelled]
            tokens = merge_spellings(judged.labelled(name), form) if folds else judged.labelled(name)
            yield tokens, folds, fits, plan.classifier, plan.settings, resamples, seed
