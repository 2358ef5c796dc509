"""Judge one output of any task, as `lingblame score` does."""

import numpy as np
import pandas as pd

from lingblame.formats.frames import Frame
from lingblame.tasks.registry import task_named
from support.samples import input_of


def given(content, role):
    """An input that messages call by its role."""
    content = Frame(role, content) if isinstance(content, pd.DataFrame) else content
    return input_of(content, role, "system" if role == "system" else None, name=role)


def read_gold(task, gold, outputs=(), **options):
    kind = task_named(task)
    return kind.read_gold(
        [given(gold, "gold")], [given(each, "system") for each in outputs], kind.options_from(options)
    )


def evaluate(task, words, system, **options):
    kind = task_named(task)
    return kind.evaluate(words, given(system, "system"), kind.options_from(options))


def judge(task, gold, system, **options):
    return evaluate(task, read_gold(task, gold, [system], **options), system, **options)


def score(task, gold, system, **options):
    return task_named(task).summary(judge(task, gold, system, **options))


def totals(evaluation, metric):
    """Correct, gold and predicted."""
    return tuple(evaluation.counts[metric].sum(axis=0).tolist())


def kinds(evaluation):
    """By the index of each word that has one."""
    kind = evaluation.items.kind
    return {word: kind[word] for word in np.flatnonzero(kind != "").tolist()}


def notes(evaluation, *, undermining=False):
    return "\n".join(note.text for note in evaluation.notes if note.undermines or not undermining)
