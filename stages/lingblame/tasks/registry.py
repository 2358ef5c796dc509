"""The tasks by name. A module is imported only when its task is used."""

from collections.abc import Iterator
from contextlib import contextmanager
from importlib import import_module
from os import PathLike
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
        "surprisal",
        "pairs",
        "items",
        "table",
    )
}
"""The module whose `TASK` each name stands for, in the order in which a report shows them."""


def task_named(name: str) -> "Task":
    if name not in TASKS:
        raise LingblameError(f"unknown task {name!r}; choose from {', '.join(TASKS)}")
    task: Task = import_module(TASKS[name]).TASK
    return task


@contextmanager
def advice_on_logs(task: str, *given: object) -> Iterator[None]:
    """Where another task refuses its inputs and a file among them is an evaluation log, says so instead."""
    try:
        yield
    except LingblameError:
        from lingblame.formats.given import file_input
        from lingblame.formats.item_files import is_log

        for file in (each for each in given if task != "items" and isinstance(each, str | PathLike)):
            try:
                found = is_log(file_input(file, "log"))
            except LingblameError:
                continue
            if found:
                raise LingblameError(f"{file}: is an evaluation log; use --task items") from None
        raise
