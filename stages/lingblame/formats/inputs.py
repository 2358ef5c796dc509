"""One input of an analysis, wherever it comes from: a file, text in memory, or a frame."""

import re
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING

from lingblame.formats.text import Text, read_text
from lingblame.support.errors import LingblameError

if TYPE_CHECKING:
    from lingblame.formats.frames import Frame

HARNESS_LOG = re.compile(r"(?:.*[/\\])?samples_(.+)_(\d{4}-\d\d-\d\dT[\d.-]+)\.jsonl(?:\.\w+)?")
"""The name of a log of lm-evaluation-harness holds its task and its time."""
RESULTS = ".results"
"""Where a log is stored under another name, its run's results have that name and this ending."""


@dataclass(frozen=True)
class Input:
    role: str
    """Such as `gold`, `train`, `system` (given by name) or `submission` (found by a pattern)."""
    system: str | None
    name: str
    """What messages and the table `sources` call it."""
    sha256: str
    content: "Path | Text | Frame"
    stands_in: bool = False
    """Whether it is the gold file, which stands for an output that it should hold too."""
    from_model: bool = False
    """Whether lingblame wrote it from a model's answers, so that no option on the layout of files applies."""

    @property
    def path(self) -> Path:
        """For what can only be a file, such as a model."""
        if not isinstance(self.content, Path):
            raise LingblameError(f"{self.name}: must be a file")
        return self.content

    def read(self) -> "Text | Frame":
        return read_text(self.content, self.name) if isinstance(self.content, Path) else self.content

    def text(self) -> Text:
        """For a format that no frame can stand for."""
        content = self.read()
        if not isinstance(content, Text):
            raise LingblameError(f"{self.name}: must be a file or text, not a frame")
        return content

    def provenance(self) -> dict[str, str | None]:
        """A row of the table `sources`."""
        return {"role": self.role, "system": self.system, "name": self.name, "sha256": self.sha256}


def with_role(inputs: Iterable[Input], *roles: str) -> list[Input]:
    return [file for file in inputs if file.role in roles]


def results_beside(name: str, path: Path) -> Path | None:
    """The `results_<time>.json` that belongs to a file, if that is such a log."""
    if not (found := HARNESS_LOG.fullmatch(name)):
        return None
    stored = path.with_name(path.name + RESULTS)
    return stored if stored.exists() else min(path.parent.glob(f"results_{found[2]}.json*"), default=None)
