"""What each encoding does to a parser: whether it gains, why, on which words, and whether to train on it."""

from typing import Any

import numpy as np

from lingblame.analysis.context import CorpusAnalysis
from lingblame.analysis.evaluated import Output, Seeds
from lingblame.analysis.slices.differences import differing_slices
from lingblame.core.corpus import ORIGINAL
from lingblame.core.findings import findings_table
from lingblame.papers.rehbein2017 import across_treebanks
from lingblame.papers.rehbein2017.comparisons import (
    METRICS,
    SHARED_ARCS,
    WAY_BACK,
    Comparison,
    Comparisons,
    cause_rows,
    compare_encodings,
    paired_tests,
)
from lingblame.papers.rehbein2017.findings import Effects
from lingblame.papers.rehbein2017.recommendation import candidate_of, recommend
from lingblame.support.tables import Tables, merge_tables


def analyse(analysis: CorpusAnalysis) -> Tables:
    parsers = {parser: seeds for parser, seeds in analysis.corpus.runs.items() if len(seeds) > 1}
    effects = [_effects(analysis, parser, encodings) for parser, encodings in parsers.items()]
    tables: list[Tables] = [
        {
            "encoding_comparisons": [{"parser": each.parser, **row} for row in each.tests],
            "encoding_budget": [{"parser": each.parser, **row} for row in each.causes],
            "recommendations": each.choices,
        }
        for each in effects
    ]
    tables += [{"encoding_slices": rows} for each in effects for rows in each.slices.values()]
    findings = [each.advice() for each in effects] + [each.evidence() for each in effects]
    return merge_tables([*tables, findings_table(finding for group in findings for finding in group)])


OF_CORPUS, OF_STUDY = (analyse,), (across_treebanks.analyse,)


def _effects(analysis: CorpusAnalysis, parser: str, encodings: Seeds) -> Effects:
    comparisons = compare_encodings(analysis, encodings)
    fair = _fairest(comparisons, encodings)
    space, systems = (
        analysis.space,
        {name: analysis.corpus.system_of(runs[0]) for name, runs in encodings.items()},
    )
    slices = {
        encoding: differing_slices(space, *each.sides).assign(system=systems[encoding], comparison=kind)
        for kind, compared in fair.items()
        for encoding, each in compared.items()
    }
    return Effects(
        parser,
        systems,
        paired_tests(comparisons),
        list(cause_rows(analysis, encodings)),
        [_choice(analysis, encodings, kind, compared) for kind, compared in fair.items()],
        slices,
        space,
        {name for name, seeds in encodings.items() if _judges_subtypes(analysis.corpus.outputs[seeds[0]])},
    )


def _judges_subtypes(output: Output) -> bool:
    return bool(np.any(output.evaluation.label != output.words.base_relation))


def _fairest(comparisons: Comparisons, encodings: Seeds) -> dict[str, dict[str, Comparison]]:
    """The encodings that have a way back, and then the others that share any arc with `orig`."""
    fair: dict[str, dict[str, Comparison]] = {WAY_BACK: {}, SHARED_ARCS: {}}
    for encoding in encodings:
        for kind, compared in fair.items():
            if comparison := comparisons.get((encoding, kind, METRICS[kind])):
                compared[encoding] = comparison
                break
    return {kind: compared for kind, compared in fair.items() if compared}


def _choice(
    analysis: CorpusAnalysis, encodings: Seeds, kind: str, compared: dict[str, Comparison]
) -> dict[str, Any]:
    rivals = {encoding: encodings[encoding] for encoding in (ORIGINAL, *compared)}
    dev = {
        name: (output.dev_score if kind == WAY_BACK else output.shared_dev_gain) or 0.0
        for name, output in analysis.corpus.outputs.items()
    }
    choice = recommend(dev, compared[candidate_of(dev, rivals)].scores, rivals)
    return {"system": analysis.corpus.system_of(encodings[ORIGINAL][0]), "comparison": kind, **vars(choice)}
