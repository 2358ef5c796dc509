"""The tokens that nearly all systems get wrong: hard cases, or mistakes in gold."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import pandas as pd

from lingblame.analysis.context import Diagnosis
from lingblame.core.corpus import ORIGINAL, Corpus
from lingblame.core.items import Evaluation
from lingblame.support.tables import Tables, frame_of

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
    return {"hard_tokens": hard_tokens(diagnosis.corpus.words, originals)}


def hard_tokens(gold: Corpus, evaluations: Sequence[Evaluation]) -> pd.DataFrame:
    """A `HardToken` for each word that is wrong in 90% of the outputs that label it.

    Those must be at least three, and half of all. For parsers, the consensus is the commonest wrong arc.
    """
    systems = np.sum([each.items.labelled & each.items.in_budget for each in evaluations], axis=0)
    wrong = np.sum([each.items.wrong & each.items.in_budget for each in evaluations], axis=0)
    enough = systems >= max(MIN_SYSTEMS, len(evaluations) / 2)
    hard = np.flatnonzero(enough & (100 * wrong >= WRONG_PERCENT * systems))
    answers = [
        zip(
            np.where(each.items.wrong, each.predicted["head"], -1)[hard].tolist(),
            each.predicted["label"][hard],
            strict=True,
        )
        for each in evaluations
        if "head" in each.predicted
    ]
    figures = np.column_stack([gold.sentence + 1, gold.position, systems, wrong])[hard].tolist()
    rows = []
    for (sentence, position, judging, failing), *given in zip(figures, *answers, strict=True):
        arcs = Counter(arc for arc in given if arc[0] >= 0)
        votes = max(arcs.values(), default=0)
        head, relation = min(arc for arc in arcs if arcs[arc] == votes) if arcs else (None, None)
        rows.append(HardToken(sentence, position, judging, failing, head, relation, votes))
    columns = ["form", "lemma", "upos", "feats", *(["head", "relation"] if answers else [])]
    found = frame_of(HardToken, rows).astype({"consensus_head": "Int64"})
    return found.assign(**{name: getattr(gold, name)[hard] for name in columns})
