"""An entry under `taggers` in params.yaml."""

from typing import Any, Self

from pydantic import Field, StrictBool, model_validator

from lingblame.study.corpus import File, Section, Several


class TaggerEntry(Section):
    """The strings `udpipe` and `spacy:NAME` stand for those keys, as they do after `--tagger`."""

    model: File | None = None
    train: Several[File] = ()
    dev: Several[File] = ()
    options: str | None = None
    udpipe: StrictBool = False
    """Whether to take the published model of the language."""
    spacy: str | None = Field(default=None, min_length=1)

    @model_validator(mode="before")
    @classmethod
    def _from_string(cls, value: Any) -> Any:
        if isinstance(value, str) and value.startswith("spacy:"):
            return {"spacy": value.removeprefix("spacy:")}
        return {"udpipe": True} if value == "udpipe" else value

    @model_validator(mode="after")
    def _check(self) -> Self:
        chosen = sum(map(bool, (self.model, self.train, self.udpipe, self.spacy)))
        if chosen != 1 or (not self.train and (self.dev or self.options)):
            raise ValueError(
                "give either model, or train with dev and options if you like, or udpipe, or spacy"
            )
        return self
