"""Multidimensional Quality Metrics: raters mark each error of a translation, with category and severity."""

from collections.abc import Sequence
from functools import partial

from pydantic import Field

from lingblame.errors import LingblameError
from lingblame.formats.corpus import Corpus
from lingblame.formats.inputs import Input
from lingblame.formats.mqm import parse_mqm
from lingblame.stats.metric import ratio_metric
from lingblame.tasks.marked_errors import COUNTED_TITLES, LOSS_TITLE, MARKS, evaluate_marked, read_train
from lingblame.tasks.task import Options, Task

MQM = ratio_metric("mqm", "MQM penalty", {"penalty": 1}, {"gold": 1}, higher_is_better=False)


class MqmOptions(Options):
    critical_penalty: float = Field(default=5, gt=0, le=1000)
    """WMT24 counts a critical error as a major one."""


def read_gold(files: Sequence[Input], outputs: Sequence[Input], options: MqmOptions) -> Corpus:
    if outputs:
        raise LingblameError(
            f"{outputs[0].name}: the ratings hold the systems' texts, so the task mqm takes no system"
        )
    return parse_mqm(files[0], options.critical_penalty)


TASK = Task(
    name="mqm",
    title="translation rated with MQM",
    wrong_means="it lies in a span that a rater marked as an error",
    metrics=(MQM,),
    headline=MQM.name,
    read_gold=read_gold,
    read_train=read_train,
    evaluate=partial(evaluate_marked, MQM),
    options=MqmOptions,
    loss_title=LOSS_TITLE,
    counted_titles=COUNTED_TITLES,
    example="text",
    families=(MARKS,),
    own_words=True,
)
