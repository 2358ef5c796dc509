"""Search the slices of each output, and those on which each system differs from the best."""

from lingblame.analysis.diagnosis import Diagnosis
from lingblame.analysis.slices.describe import SliceSpace, differing_slices, error_slices, word_slices
from lingblame.schemes.names import ORIGINAL
from lingblame.tables import Rows, Tables, stack


def analyse(diagnosis: Diagnosis) -> Tables:
    corpus = diagnosis.corpus
    space = SliceSpace.of(corpus.words, corpus.features)
    return {
        table: stack(
            ((name, search(space, each.evaluation)) for name, each in corpus.outputs.items()), "system"
        )
        for table, search in (("system_slices", error_slices), ("system_word_slices", word_slices))
    } | {"slice_differences": _against_best(diagnosis, space)}


def _against_best(diagnosis: Diagnosis, space: SliceSpace) -> Rows:
    """For each system in the original encoding. Where each has words of its own, none can be paired."""
    corpus, best = diagnosis.corpus, diagnosis.best
    if best is None or corpus.task.own_words:
        return []
    sides = {
        name: [corpus.comparable[seed] for seed in seeds]
        for name, seeds in diagnosis.systems_with(corpus.task.headline).items()
        if name == best or corpus.outputs[name].encoding == ORIGINAL
    }
    baseline = sides.pop(best)
    frames = (
        (name, differing_slices(space, side, baseline).assign(other=best)) for name, side in sides.items()
    )
    return stack(frames, "system")
