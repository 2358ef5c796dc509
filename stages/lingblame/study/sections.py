"""The types that the sections of params.yaml are made of."""

import re
from collections.abc import Callable
from typing import Annotated, TypeVar

from pydantic import AfterValidator, BaseModel, BeforeValidator, ConfigDict, Field, StrictInt

from lingblame.features.language_codes import language_code
from lingblame.papers.rehbein2017.schemes.names import built_in_name, parse_encoding
from lingblame.sources.source import SYSTEM, Source
from lingblame.support.errors import LingblameError

T = TypeVar("T")


def checked_by(parse: Callable[[str], str]) -> AfterValidator:
    def validate(text: str) -> str:
        try:
            return parse(text)
        except LingblameError as error:
            raise ValueError(str(error)) from None

    return AfterValidator(validate)


def _key(text: str) -> str:
    if not re.fullmatch(r"[A-Za-z][A-Za-z0-9_-]*", text):
        raise LingblameError("a name starts with a letter and has only ASCII letters, digits, _ and -")
    return text


def _own_encoding(text: str) -> str:
    if built_in_name(text):
        raise LingblameError(f"{text} is the name of a built-in encoding; choose another")
    return _key(text)


def _single(source: Source) -> Source:
    if source.is_pattern or source.exclude:
        raise ValueError(f"{SYSTEM} and exclude belong under submissions")
    return source


def _pattern(source: Source) -> Source:
    if not source.is_pattern:
        raise ValueError(f"path or member needs {SYSTEM} where the system's name stands")
    return source


Key = Annotated[str, checked_by(_key)]
Language = Annotated[str, checked_by(language_code)]
Encoding = Annotated[str, checked_by(parse_encoding)]
OwnEncodingName = Annotated[str, checked_by(_own_encoding)]
AnyEncoding = Annotated[str, checked_by(lambda name: built_in_name(name) or name)]
File = Annotated[Source, AfterValidator(_single)]
Pattern = Annotated[Source, AfterValidator(_pattern)]
Several = Annotated[tuple[T, ...], BeforeValidator(lambda x: x if isinstance(x, list | tuple) else [x])]
Count = Annotated[StrictInt, Field(ge=1)]


class Section(BaseModel):
    model_config = ConfigDict(frozen=True, extra="forbid")
