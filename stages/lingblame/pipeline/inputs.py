"""The files that `pull` leaves in a workspace, and the list that says what each is."""

import json
import shutil
from dataclasses import asdict, dataclass
from pathlib import Path

from lingblame.formats.text import Text, read_text
from lingblame.sources.fetch import Fetched

_LIST = "files.json"


@dataclass(frozen=True)
class Input:
    role: str
    """`gold`, `train`, `dev`, `treebank`, `system` (given by name) or `submission` (from a pattern)."""
    system: str | None
    name: str
    sha256: str
    path: Path

    @classmethod
    def of(cls, role: str, fetched: Fetched, system: str | None = None) -> "Input":
        return cls(role, system, fetched.name, fetched.sha256, fetched.path)

    def read(self) -> Text:
        return read_text(self.path, self.name)

    def provenance(self) -> dict[str, str | None]:
        """A row of the table `sources`."""
        return {key: value for key, value in asdict(self).items() if key != "path"}


def write_inputs(folder: Path, inputs: list[Input]) -> None:
    folder.mkdir()
    for file in inputs:
        shutil.copyfile(file.path, folder / file.sha256)
    (folder / _LIST).write_bytes(json.dumps([file.provenance() for file in inputs], indent=1).encode())


def read_inputs(folder: Path) -> list[Input]:
    return [Input(**row, path=folder / row["sha256"]) for row in json.loads((folder / _LIST).read_bytes())]
