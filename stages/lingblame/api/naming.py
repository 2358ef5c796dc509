"""The systems of a quick analysis, their runs, and the names that they and the corpus take from files."""

import re
from collections import Counter
from collections.abc import Sequence
from pathlib import Path
from typing import Any, TypeVar

from lingblame.formats.given import Given, file_name
from lingblame.sources.locate import COMPRESSED
from lingblame.support.errors import LingblameError

T = TypeVar("T")


class Runs:
    """The outputs of several training runs of one system, as in `{"parser": Runs(seed1, seed2, seed3)}`.

    The system's figures are then means over its runs, and their intervals hold the luck of training.
    """

    def __init__(self, *outputs: Given) -> None:
        if not outputs or any(isinstance(each, Runs) for each in outputs):
            raise LingblameError("Runs takes an output for each training run, as in Runs(first, second)")
        self.outputs = outputs

    def __repr__(self) -> str:
        return f"Runs({', '.join(map(repr, self.outputs))})"


def name_systems(outputs: Sequence[T], taken: Sequence[str] = ()) -> dict[str, T]:
    """Name each after its file; those that would share a name, after as many folders as tell them apart."""
    fallbacks = ["system"] if len(outputs) == 1 else [f"system{number + 1}" for number in range(len(outputs))]
    paths = [
        _parts(name) if (name := file_name(each)) else (own,)
        for each, own in zip(outputs, fallbacks, strict=True)
    ]
    names = [path[-1] for path in paths]
    for depth in range(2, max(map(len, paths), default=0) + 1):
        uses = Counter([*names, *taken])
        names = [
            name if uses[name] == 1 else "/".join(path[-depth:])
            for name, path in zip(names, paths, strict=True)
        ]
    for index, name in enumerate(names):
        if name in (*names[:index], *taken):
            stem, file = paths[index][-1], file_name(outputs[index])
            raise LingblameError(f"two systems would be named {stem}; name them, as in NAME={file}")
    return dict(zip(names, outputs, strict=True))


def corpus_name(gold: Any) -> str:
    name = re.sub(r"[^A-Za-z0-9_-]+", "_", _parts(file_name(gold) or "gold")[-1]).strip("_")
    return name if name[:1].isalpha() else f"gold_{name}".rstrip("_")


def _parts(file: str) -> tuple[str, ...]:
    """The folders of a file, and its name without the suffix."""
    path = Path(file).absolute()
    return (*path.parts[1:-1], (path.with_suffix("") if path.suffix in COMPRESSED else path).stem)
