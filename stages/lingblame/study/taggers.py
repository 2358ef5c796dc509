"""An entry under `taggers` in params.yaml."""

from typing import Self

from pydantic import model_validator

from lingblame.study.sections import File, Section, Several


class TaggerEntry(Section):
    model: File | None = None
    train: Several[File] = ()
    dev: Several[File] = ()
    options: str | None = None

    @model_validator(mode="after")
    def _check(self) -> Self:
        if bool(self.model) == bool(self.train) or (self.model and (self.dev or self.options)):
            raise ValueError("give either model, or train with dev and options if you like")
        return self
