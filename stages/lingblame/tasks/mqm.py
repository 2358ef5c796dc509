"""Multidimensional Quality Metrics: raters mark each error of a translation, with category and severity."""

from collections.abc import Sequence
from functools import partial

from pydantic import Field

from lingblame.core.corpus import Corpus
from lingblame.core.metric import ratio_metric
from lingblame.core.scale import Scale
from lingblame.core.task import Task, Wording
from lingblame.formats.inputs import Input
from lingblame.formats.mqm import parse_mqm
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

MQM = ratio_metric("mqm", "MQM penalty", {"penalty": 1}, {"gold": 1}, higher_is_better=False)


class MqmOptions(MarkedOptions):
    critical_penalty: float = Field(default=5, gt=0, le=1000)
    """WMT24 counts a critical error as a major one."""


def read_gold(files: Sequence[Input], outputs: Sequence[Input], options: MqmOptions) -> Corpus:
    if outputs:
        raise LingblameError(
            f"{outputs[0].name}: the ratings hold the systems' texts, so the task mqm takes no system"
        )
    return parse_mqm(files[0], options.critical_penalty, only_shared=options.segments == "shared")


TASK = Task(
    name="mqm",
    wording=Wording(
        "translation rated with MQM",
        "it lies in a span that a rater marked as an error",
        counted=COUNTED_TITLES,
        example="text",
        sentence="segment",
        sides=("Translation",),
    ),
    scale=Scale(LOSS_TITLE, unit="points of word accuracy"),
    metrics=(MQM,),
    read_gold=read_gold,
    read_train=read_train,
    evaluate=partial(evaluate_marked, MQM),
    options=MqmOptions,
    families=(MARKS,),
    systems_in=writers,
)
