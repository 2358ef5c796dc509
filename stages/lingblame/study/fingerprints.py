"""Hashes of a stage's code and of its input files. They stand in its plan, so a change makes it stale.

A plan may have a method `modules`, for code that its stage loads by name, and `possible_files`, for
settings that may be paths.
"""

import os
from collections.abc import Iterator
from dataclasses import is_dataclass
from functools import cache
from pathlib import Path

import grimp

from lingblame.core.papers import PAPERS
from lingblame.formats.inputs import results_beside
from lingblame.papers.bollmann2021.learn.validation import ENGINES
from lingblame.sources.locate import locate
from lingblame.sources.source import Source
from lingblame.study.stages.registry import STAGES
from lingblame.support.files import hash_file, hash_files
from lingblame.tasks.registry import TASKS

_PACKAGE = Path(__file__).parents[1]
# What a module loads by name or starts as a process, which the import graph cannot show.
_LOADED_MODULES = {
    "lingblame.papers.bollmann2021.learn.validation": ENGINES.values(),
    "lingblame.papers.rehbein2017.parsers.udpipe": ["lingblame.papers.rehbein2017.parsers.udpipe_trainer"],
    "lingblame.tasks.registry": TASKS.values(),
    "lingblame.analysis.diagnose": [f"{paper}.analyses" for paper in PAPERS],
    "lingblame.analysis.summarise": [f"{paper}.analyses" for paper in PAPERS],
    "lingblame.report.reader": [f"{paper}.report" for paper in PAPERS],
    "lingblame.store.schema": PAPERS,
}
_LOADED_FILES = {
    "lingblame.store.schema": ("store/sql/*.sql", "papers/*/schema.sql"),
    "lingblame.report.site": ("report/templates/**/[!.]*", "papers/*/queries.sql", "papers/*/metrics.sql"),
}


def code_hash(stage: str, plan: object) -> str:
    return _hash_of(code_files(stage, plan))


def code_files(stage: str, plan: object) -> frozenset[Path]:
    """The stage's module, and all of lingblame that it can reach."""
    return _reachable(STAGES[stage], *getattr(plan, "modules", list)())


def local_files(plan: object) -> dict[str, Path]:
    """The inputs on this machine, by name. A download is known by its address, mirrored or not."""
    files = {file.name: file.path for source in _sources(plan) if source.path for file in locate(source)}
    files |= {f"{name}: results": own for name, path in files.items() if (own := results_beside(name, path))}
    names: list[str] = getattr(plan, "possible_files", list)()
    # `Path.is_file` would raise on a setting that is too long for a name.
    return files | {name: Path(name) for name in names if os.path.isfile(name)}  # noqa: PTH113


def file_hash(path: Path) -> str:
    """Many sources name one archive, which is hashed once."""
    return _version_hash(path.absolute(), path.stat().st_mtime_ns)


@cache
def _version_hash(path: Path, modified: int) -> str:
    return hash_file(path)


@cache
def _hash_of(files: frozenset[Path]) -> str:
    return hash_files(files, _PACKAGE)


@cache
def _graph() -> grimp.ImportGraph:
    return grimp.build_graph("lingblame", cache_dir=None, exclude_type_checking_imports=True)


@cache
def _reachable(*roots: str) -> frozenset[Path]:
    modules, pending = set(), list(roots)
    while pending:
        if (module := pending.pop()) not in modules and module in _graph().modules:
            modules.add(module)
            pending += [*_graph().find_modules_directly_imported_by(module), *_LOADED_MODULES.get(module, ())]
    files = []
    for module in modules:
        path = _PACKAGE.joinpath(*module.split(".")[1:])
        # A package that became a module leaves its folder behind in a checkout, with bytecode in it.
        files.append(package if (package := path / "__init__.py").exists() else path.with_suffix(".py"))
        for pattern in _LOADED_FILES.get(module, ()):
            files += [file for file in _PACKAGE.glob(pattern) if file.is_file()]
    return frozenset(files)


def _sources(value: object) -> Iterator[Source]:
    if isinstance(value, Source):
        yield value
    elif is_dataclass(value):
        yield from _sources(vars(value))
    elif isinstance(value, dict | list | tuple):
        for item in value.values() if isinstance(value, dict) else value:
            yield from _sources(item)
