"""What each encoding does to a parser: on which words it gains, and whether to train on it."""

from lingblame.analysis.diagnosis import Diagnosis
from lingblame.analysis.encodings.recommendation import recommend
from lingblame.analysis.slices.describe import SliceSpace, differing_slices, with_relations
from lingblame.schemes.names import ORIGINAL
from lingblame.tables import Tables, stack


def analyse(diagnosis: Diagnosis) -> Tables:
    corpus = diagnosis.corpus
    parsers = [encodings for encodings in corpus.runs.values() if len(encodings) > 1]
    if not parsers:
        return {}
    space = SliceSpace.of(corpus.words, with_relations(corpus.features, corpus.words))
    dev = {name: output.dev_score or 0.0 for name, output in corpus.outputs.items()}
    differences, choices = [], []
    for encodings in parsers:
        sides = {seeds[0]: [corpus.comparable[seed] for seed in seeds] for seeds in encodings.values()}
        first = encodings[ORIGINAL][0]
        baseline = sides.pop(first)
        differences += [(name, differing_slices(space, side, baseline)) for name, side in sides.items()]
        choices.append(
            {"system": first, **vars(recommend(dev, diagnosis.scores[corpus.task.headline], encodings))}
        )
    return {"encoding_differences": stack(differences, "system"), "encoding_choices": choices}
