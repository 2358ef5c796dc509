"""Names for the systems and the corpus of a quick analysis, from those of their files."""

import re
from collections import Counter
from collections.abc import Sequence
from pathlib import Path
from typing import Any, TypeVar

from lingblame.formats.given import file_name
from lingblame.sources.locate import COMPRESSED
from lingblame.support.errors import LingblameError

T = TypeVar("T")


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
