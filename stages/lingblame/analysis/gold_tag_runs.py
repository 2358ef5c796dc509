"""Whether an output that is given as made from gold tags can measure what wrong tags cost."""

from collections.abc import Iterator

import numpy as np
import pandas as pd

from lingblame.analysis.evaluated import GOLD_TAGS, Output
from lingblame.tasks.evaluation import Note
from lingblame.wording import percent

_MOST_MISTAGGED = 0.01


def gold_tag_notes(output: Output) -> Iterator[Note]:
    """An output that leaves UPOS empty cannot be checked, and is believed."""
    if (run := output.variants.get(GOLD_TAGS)) is None:
        return
    doubt = "the measured cost of tags is unreliable"
    if "upos" in run.predicted:
        upos = run.predicted["upos"]
        is_tagged = pd.notna(upos) & (upos != "_") & (output.words.upos != "_")
        share = np.sum(is_tagged & (upos != output.words.upos)) / max(np.sum(is_tagged), 1)
        if share > _MOST_MISTAGGED:
            cause = f"the output given as made from gold tags has another UPOS on {percent(share)} of words"
            yield Note(f"{doubt}: {cause}", undermines=True)
    for note in run.notes:
        if note.undermines and not note.about_gold and output.parser is None:
            yield Note(f"{doubt}: {note.text}", undermines=True)
