"""The classifier's settings, apart from its code, on which the report need not depend."""

from typing import Literal

from pydantic import BaseModel, ConfigDict, Field


class ClassifierSettings(BaseModel):
    """The `classifier` section of params.yaml."""

    model_config = ConfigDict(frozen=True, extra="forbid", strict=True)

    engine: Literal["numba", "sklearn", "stability"] = "numba"
    trees: int = Field(default=100, ge=1, le=10_000)
    folds: int = Field(default=5, ge=2, le=100)
    fold_by: Literal["token", "sentence"] = "token"
