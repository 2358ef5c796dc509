"""Hashes of a stage's code and of its input files. They stand in its plan, so a change makes it stale."""

import hashlib
import os
import shlex
from collections.abc import Iterator
from dataclasses import is_dataclass
from functools import cache
from pathlib import Path

import grimp

from lingblame.learn.validation import ENGINES
from lingblame.parsers.registry import MODULES
from lingblame.parsers.settings import CommandSettings
from lingblame.pipeline.plans import ParsePlan
from lingblame.sources.locate import locate
from lingblame.sources.source import Source
from lingblame.tasks.registry import TASKS

_PACKAGE = Path(__file__).parents[1]
# What a module loads by name, which the import graph cannot show.
_LOADED_MODULES = {
    "lingblame.learn.validation": list(ENGINES.values()),
    "lingblame.tasks.registry": [f"lingblame.tasks.{task}" for task in TASKS],
}
_LOADED_FOLDERS = {"lingblame.store.schema": "store/sql", "lingblame.report.site": "report/templates"}


def code_hash(stage: str, plan: object) -> str:
    """Hash the stage's module and all of lingblame that it can reach."""
    roots = [f"lingblame.pipeline.{stage}"]
    if isinstance(plan, ParsePlan):
        roots.append(MODULES[plan.settings.kind])
    return _reachable_hash(*roots)


def input_hashes(plan: object) -> dict[str, str]:
    """Hash the local and mirrored files of every source in a plan."""
    hashes = {file.name: _file_hash(file.path) for source in _sources(plan) for file in locate(source)}
    if isinstance(plan, ParsePlan) and isinstance(plan.settings, CommandSettings):
        # The script, model or configuration that a user's command names.
        values = (argument.rpartition("=")[2] for argument in shlex.split(plan.settings.command))
        # `Path.is_file` would raise on an argument that is too long for a name.
        hashes |= {value: _file_hash(Path(value)) for value in values if os.path.isfile(value)}  # noqa: PTH113
    return hashes


@cache
def _graph() -> grimp.ImportGraph:
    return grimp.build_graph("lingblame", cache_dir=None)


@cache
def _reachable_hash(*roots: str) -> str:
    modules, pending = set(), list(roots)
    while pending:
        if (module := pending.pop()) not in modules:
            modules.add(module)
            pending += [*_graph().find_modules_directly_imported_by(module), *_LOADED_MODULES.get(module, ())]
    files = []
    for module in modules:
        path = _PACKAGE.joinpath(*module.split(".")[1:])
        files.append(path / "__init__.py" if path.is_dir() else path.with_suffix(".py"))
        if folder := _LOADED_FOLDERS.get(module):
            files += [file for file in (_PACKAGE / folder).rglob("[!.]*") if file.is_file()]
    listing = sorted(f"{file.relative_to(_PACKAGE).as_posix()} {_file_hash(file)}" for file in files)
    return hashlib.sha256("\n".join(listing).encode()).hexdigest()


def _file_hash(path: Path) -> str:
    """Many sources name one archive, which is hashed once."""
    return _version_hash(path.absolute(), path.stat().st_mtime_ns)


@cache
def _version_hash(path: Path, modified: int) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


def _sources(value: object) -> Iterator[Source]:
    if isinstance(value, Source):
        yield value
    elif is_dataclass(value):
        yield from _sources(vars(value))
    elif isinstance(value, dict | list | tuple):
        for item in value.values() if isinstance(value, dict) else value:
            yield from _sources(item)
