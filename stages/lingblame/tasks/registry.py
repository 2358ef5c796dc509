"""The tasks by name. A module is imported only when its task is used."""

from importlib import import_module
from typing import TYPE_CHECKING

from lingblame.support.errors import LingblameError

if TYPE_CHECKING:
    from lingblame.core.task import Task

DEFAULT_TASK = "udp"
TASKS: dict[str, str] = {
    name: f"lingblame.tasks.{name}"
    for name in (
        "udp",
        "upos",
        "feats",
        "lemma",
        "ner",
        "sem",
        "vmwe",
        "asr",
        "translation",
        "mt",
        "mqm",
        "esa",
        "inflection",
        "table",
    )
}
"""The module whose `TASK` each name stands for, in the order in which a report shows them."""


def task_named(name: str) -> "Task":
    if name not in TASKS:
        raise LingblameError(f"unknown task {name!r}; choose from {', '.join(TASKS)}")
    task: Task = import_module(TASKS[name]).TASK
    return task
