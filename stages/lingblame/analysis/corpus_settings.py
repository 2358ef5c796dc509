"""All that decides how one corpus is evaluated, apart from its files."""

from dataclasses import dataclass, field
from typing import Any


@dataclass(frozen=True)
class CorpusSettings:
    task: str
    language: str
    language_name: str
    seed: int
    min_count: int
    mfe_sample: int
    options: dict[str, Any] = field(default_factory=dict)
    """The task's own."""
    split_by: str | None = None
    keep_annotation: bool = False
    feats: str = "all"
