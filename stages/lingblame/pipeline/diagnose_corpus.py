"""The part of `diagnose` that needs no classifier, for all systems of one corpus."""

from collections import defaultdict
from collections.abc import Callable, Iterator
from pathlib import Path

import pandas as pd

from lingblame.pipeline.compared_counts import compared_counts_table
from lingblame.pipeline.diagnose_runs import ParserRuns
from lingblame.pipeline.judged import Judged, read_judged
from lingblame.pipeline.plans import DiagnosePlan
from lingblame.pipeline.workspace import Workspace
from lingblame.schemes.names import ORIGINAL
from lingblame.seeds import derive_seed
from lingblame.stats.breakdowns import breakdowns, by_vocabulary, confusions, gold_groupings
from lingblame.stats.comparison import compare_pairs, rank_systems
from lingblame.stats.draws import TOKEN_ACCURACY, ScoreDraws, counts_by_metric
from lingblame.stats.hard_tokens import hard_tokens
from lingblame.stats.intervals import score_intervals
from lingblame.stats.recommendation import recommend
from lingblame.stats.resampling import Resamples
from lingblame.stats.seed_groups import Groups, compare_groups, seed_spread
from lingblame.stats.slices import SliceSpace, differing_slices, error_slices, with_relations, word_slices
from lingblame.store.tables import Rows, stack, write_tables
from lingblame.tasks.evaluation import Evaluation

Tables = dict[str, Rows]


def diagnose_corpus(workspace: Workspace, group: str, name: str, plan: DiagnosePlan, folder: Path) -> None:
    judged = read_judged(workspace.tables("tabulate", group) / name)
    gold, runs = judged.gold[ORIGINAL], ParserRuns(workspace, group, name, plan.corpora[name], judged)
    space, resamples = SliceSpace.of(gold, judged.features), resamples_of(judged, plan)
    # Comparisons need one gold, so outputs in another encoding are converted back.
    outputs = {
        system: each.evaluation if each.encoding == ORIGINAL else runs.in_original(system, "test")
        for system, each in judged.systems.items()
    }
    counts = counts_by_metric(outputs, gold)
    draws = {metric: ScoreDraws.of(by_system, resamples) for metric, by_system in counts.items()}
    encodings = runs.by_encoding()
    tables = {
        **_single_systems(judged, space, resamples),
        **_parsing(judged, runs),
        **_comparisons(draws, runs.by_system()),
        "compared_counts": compared_counts_table(counts),
        "hard_words": hard_tokens(gold, [outputs[system] for system in _originals(judged)]),
        "slice_differences": _against_best(space, outputs, draws, runs.by_system(), _originals(judged)),
    }
    if encodings:
        tables["encoding_differences"] = _against_original(judged, outputs, encodings)
        tables["encoding_choices"] = list(_recommendations(runs, draws["las"]))
    write_tables(folder, tables, corpus=name)


def resamples_of(judged: Judged, plan: DiagnosePlan) -> Resamples:
    sentences = judged.gold[ORIGINAL].sentence_count
    return Resamples(sentences, plan.settings.resamples, derive_seed(plan.seed, "resamples"))


def _originals(judged: Judged) -> list[str]:
    return [name for name, system in judged.systems.items() if system.encoding == ORIGINAL]


def _single_systems(judged: Judged, space: SliceSpace, resamples: Resamples) -> Tables:
    analyses: dict[str, Callable[[Evaluation], pd.DataFrame]] = {
        "score_intervals": lambda each: score_intervals(each, judged.gold[ORIGINAL].sentence, resamples),
        "system_slices": lambda each: error_slices(space, each),
        "system_word_slices": lambda each: word_slices(space, each),
    }
    return {
        table: stack(((name, analyse(each.evaluation)) for name, each in judged.systems.items()), "system")
        for table, analyse in analyses.items()
    }


def _parsing(judged: Judged, runs: ParserRuns) -> Tables:
    parsed = {
        name: (each, each.evaluation.arcs) for name, each in judged.systems.items() if each.evaluation.arcs
    }
    groupings = {each: gold_groupings(judged.gold[each]) for each in {s.encoding for s, _ in parsed.values()}}
    tables: dict[str, list[tuple[str, Rows]]] = defaultdict(list)
    for name, (system, arcs) in parsed.items():
        gold, own = judged.gold[system.encoding], groupings[system.encoding]
        if forms := runs.training_forms(name):
            own = own | {"vocabulary": by_vocabulary(gold, forms)}
        tables["system_breakdowns"].append((name, breakdowns(gold, system.evaluation, arcs, own)))
        tables["system_confusions"].append((name, confusions(gold, system.evaluation, arcs)))
    return {table: stack(frames, "system") for table, frames in tables.items()}


def _comparisons(draws: dict[str, ScoreDraws], systems: Groups) -> Tables:
    tables: dict[str, list[tuple[str, Rows]]] = defaultdict(list)
    for metric, each in draws.items():
        pairs = compare_pairs(each)
        tables["system_pairs"].append((metric, pairs))
        tables["system_ranks"].append((metric, rank_systems(each, pairs)))
        scored = {name: seeds for name, seeds in systems.items() if set(seeds) <= set(each.systems)}
        if any(len(seeds) > 1 for seeds in scored.values()):
            pairs = compare_groups(each, scored)
            ranks = rank_systems(each.averaged(scored), pairs).merge(seed_spread(each, scored))
            tables["seed_pairs"].append((metric, pairs))
            tables["seed_ranks"].append((metric, ranks))
    return {table: stack(frames, "metric") for table, frames in tables.items()}


def _against_best(
    space: SliceSpace,
    outputs: dict[str, Evaluation],
    draws: dict[str, ScoreDraws],
    systems: Groups,
    originals: list[str],
) -> Rows:
    """Each system in the original encoding against the one with the highest LAS, or else token accuracy."""
    scores = draws.get("las") or draws.get(TOKEN_ACCURACY)
    scored = set(scores.systems if scores else ()) & set(originals)
    rivals = {name: seeds for name, seeds in systems.items() if set(seeds) <= scored}
    if scores is None or len(rivals) < 2:
        return []
    sides = {name: [outputs[seed] for seed in seeds] for name, seeds in rivals.items()}
    best = list(rivals)[scores.averaged(rivals).score.argmax()]
    baseline = sides.pop(best)
    frames = (
        (name, differing_slices(space, side, baseline).assign(other=best)) for name, side in sides.items()
    )
    return stack(frames, "system")


def _against_original(judged: Judged, outputs: dict[str, Evaluation], parsers: dict[str, Groups]) -> Rows:
    gold = judged.gold[ORIGINAL]
    space = SliceSpace.of(gold, with_relations(judged.features, gold))
    frames = []
    for encodings in parsers.values():
        sides = {seeds[0]: [outputs[seed] for seed in seeds] for seeds in encodings.values()}
        baseline = sides.pop(encodings[ORIGINAL][0])
        frames += [(name, differing_slices(space, side, baseline)) for name, side in sides.items()]
    return stack(frames, "system")


def _recommendations(runs: ParserRuns, test: ScoreDraws) -> Iterator[dict[str, object]]:
    for encodings in runs.by_encoding().values():
        systems = [system for seeds in encodings.values() for system in seeds]
        dev = {system: runs.in_original(system, "dev").counts["las"].score or 0.0 for system in systems}
        yield {"system": encodings[ORIGINAL][0], **vars(recommend(dev, test, encodings))}
