"""The files that `pull` leaves in a workspace, and the list that says what each is."""

import json
import shutil
from pathlib import Path

from lingblame.formats.inputs import Input

_LIST = "files.json"


def write_inputs(folder: Path, inputs: list[Input]) -> None:
    folder.mkdir()
    for file in inputs:
        shutil.copyfile(file.path, folder / file.sha256)
    (folder / _LIST).write_bytes(json.dumps([file.provenance() for file in inputs], indent=1).encode())


def read_inputs(folder: Path) -> list[Input]:
    return [Input(**row, content=folder / row["sha256"]) for row in json.loads((folder / _LIST).read_bytes())]
