"""A task with a continuous loss, as its author would write it: an output has a time for each gold word."""

import numpy as np

from lingblame.core.items import Evaluation, Items
from lingblame.core.metric import ratio_metric
from lingblame.core.scale import IDENTITY, Scale
from lingblame.core.task import Task, Wording
from lingblame.formats.treebanks import read_words
from lingblame.support.errors import LingblameError

TIME = ratio_metric("time", "reading time", {"seconds": 1}, {"gold": 1}, higher_is_better=False)


def timed(gold, seconds):
    counts = np.column_stack([np.bincount(gold.sentence, seconds), np.diff(gold.starts)])
    return Evaluation(Items.of(seconds), {TIME.name: counts})


def evaluate(gold, output, options):
    seconds = np.array(" ".join(output.text().lines).split(), float)
    if len(seconds) != len(gold):
        raise LingblameError(f"{output.name}: has {len(seconds):,} times for {len(gold):,} words")
    return timed(gold, seconds)


TASK = Task(
    name="reading",
    wording=Wording("reading aloud", sentence="line"),
    scale=Scale("reading time", unit="seconds per word", link=IDENTITY),
    metrics=(TIME,),
    read_gold=lambda files, outputs, options: read_words(files[0].read()),
    read_train=lambda file, options: read_words(file.read()),
    evaluate=evaluate,
)
