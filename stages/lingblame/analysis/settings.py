"""What decides an analysis, apart from its files."""

from dataclasses import dataclass, field
from typing import Any

from pydantic import BaseModel, ConfigDict, Field, field_validator, model_validator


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
    baselines: dict[str, str] = field(default_factory=dict)
    """For a column of the user's, the value against which the budget costs the others."""


QUICK_PERMUTATIONS = 3
THOROUGH_PERMUTATIONS = 99
THOROUGH_FLOOR_PERMUTATIONS = 10


class DiagnosisSettings(BaseModel):
    model_config = ConfigDict(frozen=True, extra="forbid", strict=True)

    thorough: bool = False
    """Add held-out importance, and permute often enough for a p-value."""
    permutations: int | None = Field(default=None, ge=1, le=100_000)
    """Permutations behind each corrected gain. Unset, it follows `thorough`."""
    resamples: int = Field(default=2000, ge=200, le=100_000)
    """Resamples of the sentences behind each interval and paired test."""

    @property
    def permutation_count(self) -> int:
        return self.permutations or (THOROUGH_PERMUTATIONS if self.thorough else QUICK_PERMUTATIONS)

    @property
    def floor_permutation_count(self) -> int:
        """Each repeats all of Eq. 2, and the floor varies little between them."""
        return THOROUGH_FLOOR_PERMUTATIONS if self.thorough else 1


class Hypothesis(BaseModel):
    """That a system is wrong more often on certain words. A bare string is its `where`."""

    model_config = ConfigDict(frozen=True, extra="forbid")

    where: str = Field(min_length=1)
    """A DuckDB expression over the view `words`."""
    control: tuple[str, ...] = ()

    @field_validator("control", mode="before")
    @classmethod
    def _one_or_several(cls, value: Any) -> Any:
        return [value] if isinstance(value, str) else value

    @model_validator(mode="before")
    @classmethod
    def _from_string(cls, value: Any) -> Any:
        return {"where": value} if isinstance(value, str) else value
