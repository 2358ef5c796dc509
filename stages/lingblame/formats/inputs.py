"""One input of an analysis, wherever it comes from: a file, text in memory, or a frame."""

from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING

from lingblame.formats.text import Text, read_text
from lingblame.support.errors import LingblameError

if TYPE_CHECKING:
    from lingblame.formats.frames import Frame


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
