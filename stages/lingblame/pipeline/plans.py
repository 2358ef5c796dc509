"""The resolved settings that `plan` writes: for each stage, what can change its outputs and nothing else."""

import json
from dataclasses import dataclass
from pathlib import Path
from typing import Any, TypeVar

from pydantic import TypeAdapter

from lingblame.errors import LingblameError
from lingblame.learn.settings import ClassifierSettings
from lingblame.parsers.settings import ParserSettings
from lingblame.pipeline.workspace import Workspace
from lingblame.sources.source import Source
from lingblame.stats.settings import DiagnosisSettings

T = TypeVar("T")


@dataclass(frozen=True)
class PullCorpus:
    treebank: dict[str, tuple[Source, ...]]
    """By role: `gold`, `train`, `dev` or `treebank`."""
    systems: dict[str, Source]
    submissions: tuple[Source, ...]


@dataclass(frozen=True)
class PullPlan:
    corpora: dict[str, PullCorpus]


@dataclass(frozen=True)
class TaggerPlan:
    model: Source | None
    train: tuple[Source, ...]
    dev: tuple[Source, ...]
    options: str | None


@dataclass(frozen=True)
class IndexLanguage:
    reference: tuple[Source, ...]
    udlexicons: tuple[Source, ...]
    unimorph: tuple[Source, ...]
    mfe: tuple[Source, ...]
    tagger: str | None


@dataclass(frozen=True)
class IndexPlan:
    seed: int
    mfe_sample: int
    languages: dict[str, IndexLanguage]
    groups: dict[str, list[str]]
    """The languages of each group that have an entry in `languages`."""


@dataclass(frozen=True)
class ConvertCorpus:
    scheme: str
    punctuation: str
    split_by: str | None
    max_train_sentences: int | None
    encodings: list[str]


@dataclass(frozen=True)
class ConvertPlan:
    seed: int
    corpora: dict[str, ConvertCorpus]


@dataclass(frozen=True)
class Run:
    """One training of a parser."""

    corpus: str
    system: str
    parser: str
    encoding: str
    seed: int


@dataclass(frozen=True)
class ParsePlan:
    seed: int
    settings: ParserSettings
    runs: list[Run]


@dataclass(frozen=True)
class TabulateCorpus:
    task: str
    language: str
    language_name: str
    scheme: str | None
    punctuation: str
    ignore: tuple[str, ...]
    split_by: str | None
    keep_annotation: bool
    feats: str
    encodings: list[str]
    runs: list[Run]


@dataclass(frozen=True)
class TabulatePlan:
    seed: int
    min_count: int
    mfe_sample: int
    mark_missed_mwes: bool
    corpora: dict[str, TabulateCorpus]


@dataclass(frozen=True)
class ClassifyPlan:
    seed: int
    settings: ClassifierSettings
    corpora: list[str]


@dataclass(frozen=True)
class DiagnoseCorpus:
    ignore: tuple[str, ...]
    split_by: str | None
    has_training_data: bool


@dataclass(frozen=True)
class DiagnosePlan:
    seed: int
    classifier: ClassifierSettings
    settings: DiagnosisSettings
    corpora: dict[str, DiagnoseCorpus]


@dataclass(frozen=True)
class DatabasePlan:
    groups: dict[str, list[str]]
    parameters: dict[str, str]
    seed: int
    resamples: int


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
