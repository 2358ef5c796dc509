"""Error span annotation: annotators mark a translation's errors as minor or major, and then score it."""

from collections.abc import Sequence
from functools import partial

from lingblame.core.corpus import Corpus
from lingblame.core.metric import ratio_metric
from lingblame.core.scale import Scale
from lingblame.core.task import Task, Wording
from lingblame.formats.esa import parse_esa
from lingblame.formats.inputs import Input
from lingblame.support.errors import LingblameError
from lingblame.tasks.segments.marked_errors import (
    COUNTED_TITLES,
    LOSS_TITLE,
    MARKS,
    MarkedOptions,
    evaluate_marked,
    read_train,
    writers,
)

ESA = ratio_metric("esa", "ESA score", {"score": 1}, {"gold": 1})


class EsaOptions(MarkedOptions):
    pair: str | None = None
    """Such as `eng-ces`, where the ratings hold several."""
    line_offset: int = 0
    """Added to each rating's line."""


def read_gold(files: Sequence[Input], outputs: Sequence[Input], options: EsaOptions) -> Corpus:
    if not outputs:
        raise LingblameError(f"{files[0].name}: holds only ratings; give each rated text as a system")
    return parse_esa(
        files, outputs, options.pair, options.line_offset, only_shared=options.segments == "shared"
    )


TASK = Task(
    name="esa",
    wording=Wording(
        "translation rated with error spans",
        "it lies in a span that an annotator marked as an error",
        counted=COUNTED_TITLES,
        example="text",
        sentence="segment",
        sides=("Translation",),
    ),
    scale=Scale(LOSS_TITLE, unit="points of word accuracy"),
    metrics=(ESA,),
    read_gold=read_gold,
    read_train=read_train,
    evaluate=partial(evaluate_marked, ESA),
    options=EsaOptions,
    families=(MARKS,),
    several_gold_files=True,
    systems_in=writers,
)
