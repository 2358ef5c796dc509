"""Where a study keeps its files. dvc.yaml names the same paths."""

from dataclasses import dataclass
from pathlib import Path


@dataclass(frozen=True)
class Workspace:
    root: Path

    @property
    def params(self) -> Path:
        return self.root / "params.yaml"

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


def part_file(folder: Path, corpus: str, name: str, part: str) -> Path:
    """The `train`, `dev` or `test` file of an encoding in `encodings()`, or of a system in `parses()`."""
    return folder / corpus / name / f"{part}.conllu"
