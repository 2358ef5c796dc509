"""Search the slices of each output, and those on which each system differs from the best."""

from collections.abc import Iterator

from lingblame.analysis.context import CorpusAnalysis
from lingblame.analysis.slices.differences import differing_slices
from lingblame.analysis.slices.findings import difference_findings, slice_findings
from lingblame.core.corpus import ORIGINAL
from lingblame.core.findings import Finding, findings_table
from lingblame.support.tables import Tables, merge_tables, stack

_MOST_RIVALS = 2
"""Only the systems next to the best get findings on where they differ from it."""


def analyse(analysis: CorpusAnalysis) -> Tables:
    return merge_tables([_of_outputs(analysis), _against_best(analysis)])


def _of_outputs(analysis: CorpusAnalysis) -> Tables:
    slices, findings = [], list[Finding]()
    for name, output in analysis.corpus.outputs.items():
        found = analysis.slices_of(name)
        slices += [{"system": name, "rank": rank, **vars(row)} for rank, row in enumerate(found.values(), 1)]
        findings += slice_findings(analysis.space_of(output.encoding), name, output.evaluation, found)
    return {"slices": slices, **findings_table(findings)}


def _against_best(analysis: CorpusAnalysis) -> Tables:
    """For each system in the original encoding. Where each has words of its own, none can be paired."""
    corpus, best = analysis.corpus, analysis.best
    if best is None or corpus.has_own_words:
        return {}
    systems = analysis.systems_with(corpus.task.headline)
    baseline = [corpus.comparable[seed] for seed in systems[best]]
    frames, findings = [], list[Finding]()
    for place, name in enumerate(_rivals(analysis)):
        space = analysis.space
        found = differing_slices(space, [corpus.comparable[seed] for seed in systems[name]], baseline)
        frames.append((name, found.assign(other=best)))
        if place < _MOST_RIVALS:
            findings += difference_findings(space, name, best, found)
    return {
        "differing_slices": stack(sorted(frames, key=lambda each: each[0]), "system"),
        **findings_table(findings),
    }


def _rivals(analysis: CorpusAnalysis) -> Iterator[str]:
    """The other systems in the original encoding, the best first."""
    corpus = analysis.corpus
    means = analysis.scores[corpus.task.headline].averaged(analysis.systems_with(corpus.task.headline))
    for _, name in sorted(zip(-means.metric.sign * means.score, means.systems, strict=True)):
        if name != analysis.best and corpus.encoding_of(name) == ORIGINAL:
            yield name
