"""The systems of a quick analysis, their runs, and the names that they and the corpus take from files."""

import re
from collections import Counter
from collections.abc import Callable, Sequence
from itertools import takewhile
from pathlib import Path
from typing import Any, TypeAlias, TypeVar

from lingblame.formats.given import Given, file_name
from lingblame.sources.locate import COMPRESSED
from lingblame.support.errors import LingblameError
from lingblame.systems.registry import is_live, name_parts

T = TypeVar("T")
System: TypeAlias = "Given | Callable[..., Any] | Runs"


class Runs:
    """Outputs or models from several training runs of one system: `{"parser": Runs(seed1, seed2, seed3)}`.

    The system's figures are then means over its runs, and their intervals hold the luck of training.
    """

    def __init__(self, *outputs: "Given | Callable[..., Any]") -> None:
        if not outputs or any(isinstance(each, Runs) for each in outputs):
            raise LingblameError("Runs takes an output for each training run, as in Runs(first, second)")
        if len(set(map(is_live, outputs))) > 1:
            raise LingblameError("the runs of one system must be all outputs, or all models")
        self.outputs = outputs

    def __repr__(self) -> str:
        return f"Runs({', '.join(map(repr, self.outputs))})"


def name_systems(outputs: Sequence[T], taken: Sequence[str] = (), gold: Any = None) -> dict[str, T]:
    """Name each after its file, or its folder if the file is named like `gold`.

    Those that would share a name get as many folders as tell them apart.
    """
    fallbacks = ["system"] if len(outputs) == 1 else [f"system{number + 1}" for number in range(len(outputs))]
    paths = [_own_parts(each, gold) or (own,) for each, own in zip(outputs, fallbacks, strict=True)]
    names = [path[-1] for path in paths]
    for depth in range(2, max(map(len, paths), default=0) + 1):
        uses = Counter([*names, *taken])
        names = [
            name if uses[name] == 1 else "/".join(path[-depth:])
            for name, path in zip(names, paths, strict=True)
        ]
    for index, name in enumerate(names):
        if name in (*names[:index], *taken):
            stem, file = paths[index][-1], file_name(outputs[index]) or "MODEL"
            raise LingblameError(f"two systems would be named {stem}; name them, as in NAME={file}")
    return dict(zip(names, outputs, strict=True))


def corpus_name(gold: Any) -> str:
    name = re.sub(r"[^A-Za-z0-9_-]+", "_", _parts(file_name(gold) or "gold")[-1]).strip("_")
    return name if name[:1].isalpha() else f"gold_{name}".rstrip("_")


def _own_parts(system: Any, gold: Any) -> tuple[str, ...]:
    if is_live(system):
        return name_parts(system)
    own, golds = (_parts(name) if (name := file_name(each)) else () for each in (system, gold))
    # PARSEME's outputs are test.system.cupt, for the gold test.cupt.
    backwards = zip(reversed(own), reversed(golds), strict=False)
    shared = sum(takewhile(bool, (ours.removesuffix(".system") == theirs for ours, theirs in backwards)))
    return own[: len(own) - shared] or own


def _parts(file: str) -> tuple[str, ...]:
    """The folders of a file, and its name without the suffix."""
    path = Path(file).absolute()
    return (*path.parts[1:-1], (path.with_suffix("") if path.suffix in COMPRESSED else path).stem)
