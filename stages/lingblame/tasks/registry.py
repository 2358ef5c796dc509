"""The tasks by name."""

from collections.abc import Iterable
from importlib import import_module
from typing import Protocol, cast

from lingblame.errors import LingblameError
from lingblame.formats.corpus import Corpus
from lingblame.formats.text import Text
from lingblame.tasks.evaluation import Evaluation, Rules

TASKS = ("udp", "sem", "vmwe", "mt")


class Task(Protocol):
    """What the module of a task offers."""

    def read_gold(self, gold: Text, systems: Iterable[Text] = ()) -> Corpus:
        """The words that get labels. `systems` is consumed only where gold has no words of its own."""

    def evaluate(self, gold: Corpus, system: Text, rules: Rules) -> Evaluation:
        """Label and score one output against what `read_gold` returned, whether tagged since or not."""


def task_module(name: str) -> Task:
    if name not in TASKS:
        raise LingblameError(f"unknown task {name!r}; choose from {', '.join(TASKS)}")
    return cast(Task, import_module(f"lingblame.tasks.{name}"))
