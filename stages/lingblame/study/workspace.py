"""Where a study keeps its files, and the plans and lists of inputs that pass between its stages."""

import json
import shutil
from dataclasses import dataclass
from pathlib import Path
from typing import Any, TypeVar

from pydantic import TypeAdapter

from lingblame.formats.inputs import RESULTS, Input, results_beside
from lingblame.support.errors import LingblameError

TAGGER_FOLDER = "tagger"
"""Within the folder of a language."""


@dataclass(frozen=True)
class Workspace:
    root: Path

    @property
    def params(self) -> Path:
        return self.root / "params.yaml"

    @property
    def pipeline(self) -> Path:
        return self.root / "dvc.yaml"

    @property
    def checksums(self) -> Path:
        return self.root / "checksums.json"

    @property
    def data(self) -> Path:
        return self.root / "data"

    @property
    def plans(self) -> Path:
        return self.data / "plan"

    @property
    def taggers(self) -> Path:
        return self.data / "taggers"

    @property
    def vocabularies(self) -> Path:
        return self.data / "vocabularies"

    @property
    def database(self) -> Path:
        return self.data / "results.duckdb"

    @property
    def reports(self) -> Path:
        return self.root / "reports"

    @property
    def rebuilt(self) -> list[Path]:
        """The folders in which stages delete what they find."""
        own = [self.plans, self.taggers, self.vocabularies, self.data / "corpora", self.data / "tables"]
        return [*own, self.reports / "site", self.reports / "plots"]

    def treebank(self, group: str) -> Path:
        return self.data / "corpora" / group / "treebank"

    def systems(self, group: str) -> Path:
        return self.data / "corpora" / group / "systems"

    def encodings(self, group: str) -> Path:
        return self.data / "corpora" / group / "encodings"

    def parses(self, group: str, parser: str) -> Path:
        return self.data / "corpora" / group / f"parser-{parser}"

    def tables(self, stage: str, group: str) -> Path:
        """Holds a folder for each corpus, with a Parquet file for each table."""
        return self.data / "tables" / stage / group

    def all_tables(self, groups: dict[str, list[str]]) -> list[Path]:
        """The folders of the planned corpora. A glob would also find those of a corpus that was removed."""
        return [
            self.tables(stage, group) / corpus
            for group, corpora in groups.items()
            for corpus in corpora
            for stage in ("convert", "tabulate", "classify", "diagnose")
        ]


def part_file(folder: Path, corpus: str, name: str, part: str) -> Path:
    """The `train`, `dev` or `test` file of an encoding in `encodings()`, or of a system in `parses()`."""
    return folder / corpus / name / f"{part}.conllu"


T = TypeVar("T")
Plans = dict[tuple[str, ...], T]
"""The plans of one stage, by its keys, such as a group and a parser."""


def plan_path(plans: Path, stage: str, *keys: str) -> Path:
    *folders, name = stage, *keys
    return plans.joinpath(*folders, f"{name}.json")


def dump_plan(plan: object) -> Any:
    return TypeAdapter(type(plan)).dump_python(plan, mode="json")


def read_plan(workspace: Workspace, kind: type[T], stage: str, *keys: str) -> T:
    path = plan_path(workspace.plans, stage, *keys)
    if not path.exists():
        raise LingblameError(f"{path}: no such plan; run `dvc repro`, which starts with the stage plan")
    return TypeAdapter(kind).validate_python(json.loads(path.read_bytes())["settings"])


_LIST = "files.json"


def write_inputs(folder: Path, inputs: list[Input]) -> None:
    folder.mkdir()
    for file in inputs:
        shutil.copyfile(file.path, folder / file.sha256)
        if results := results_beside(file.name, file.path):
            shutil.copyfile(results, folder / (file.sha256 + RESULTS))
    (folder / _LIST).write_bytes(json.dumps([file.provenance() for file in inputs], indent=1).encode())


def read_inputs(folder: Path) -> list[Input]:
    return [Input(**row, content=folder / row["sha256"]) for row in json.loads((folder / _LIST).read_bytes())]
