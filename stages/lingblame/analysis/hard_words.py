"""The tokens that nearly all systems get wrong: hard cases, or mistakes in gold."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import pandas as pd

from lingblame.analysis.diagnosis import Diagnosis
from lingblame.formats.corpus import Corpus
from lingblame.schemes.names import ORIGINAL
from lingblame.tables import Tables, frame_of
from lingblame.tasks.evaluation import Evaluation

MIN_SYSTEMS = 3
WRONG_PERCENT = 90


@dataclass(frozen=True)
class HardToken:
    sentence: int
    position: int
    systems: int
    wrong: int
    consensus_head: int | None
    consensus_relation: str | None
    consensus: int


def analyse(diagnosis: Diagnosis) -> Tables:
    originals = [each.evaluation for each in diagnosis.corpus.outputs.values() if each.encoding == ORIGINAL]
    return {"hard_words": hard_tokens(diagnosis.corpus.words, originals)}


def hard_tokens(gold: Corpus, evaluations: Sequence[Evaluation]) -> pd.DataFrame:
    """A `HardToken` for each word that is wrong in 90% of the outputs that label it.

    Those must be at least three, and half of all. For parsers, the consensus is the commonest wrong arc.
    """
    systems = np.sum([each.labelled & each.losses.items for each in evaluations], axis=0)
    wrong = np.sum([each.wrong & each.losses.items for each in evaluations], axis=0)
    enough = systems >= max(MIN_SYSTEMS, len(evaluations) / 2)
    rows = []
    for word in np.flatnonzero(enough & (100 * wrong >= WRONG_PERCENT * systems)).tolist():
        arcs = Counter(
            (int(each.predicted["head"][word]), each.predicted["label"][word])
            for each in evaluations
            if "head" in each.predicted and each.wrong[word] and each.predicted["head"][word] >= 0
        )
        votes = max(arcs.values(), default=0)
        head, relation = min(arc for arc in arcs if arcs[arc] == votes) if arcs else (None, None)
        place = int(gold.sentence[word]) + 1, int(gold.position[word])
        rows.append(HardToken(*place, int(systems[word]), int(wrong[word]), head, relation, votes))
    return frame_of(HardToken, rows).astype({"consensus_head": "Int64"})
