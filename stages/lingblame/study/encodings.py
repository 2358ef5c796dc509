"""An entry under a corpus's `own_encodings` in params.yaml."""

from typing import Annotated, Any, Literal, Self

from pydantic import AfterValidator, model_validator

from lingblame.papers.rehbein2017.own import OwnEncoding
from lingblame.sources.source import SYSTEM, Source
from lingblame.study.sections import Section, Several
from lingblame.systems.commands import checked_template


def _with_wildcard(source: Source) -> Source:
    """A `*` stands for many files, as `{system}` does among submissions."""
    key = "member" if source.member else "path"
    name = getattr(source, key)
    return source.model_copy(update={key: name.replace("*", SYSTEM, 1)}) if name else source


Command = Annotated[str, AfterValidator(checked_template)]


class EncodingEntry(Section):
    files: Several[Annotated[Source, AfterValidator(_with_wildcard)]] = ()
    convert: Command | None = None
    back: Command | None = None
    labels: Literal["base", "full"] | None = None
    punctuation: str | None = None
    ignore: Several[str] | None = None

    @property
    def settings(self) -> OwnEncoding:
        options: dict[str, Any] = self.model_dump(
            include={"labels", "punctuation", "ignore"}, exclude_none=True
        )
        return OwnEncoding(self.convert, self.back, options)

    @model_validator(mode="after")
    def _check(self) -> Self:
        if bool(self.files) == bool(self.convert):
            raise ValueError("give either files, or a command as convert")
        return self
