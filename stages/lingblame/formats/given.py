"""What a Python caller may give as an input: a path, an open text file, a frame, or conllu's sentences."""

from collections.abc import Iterable, Iterator
from os import PathLike
from pathlib import Path
from typing import IO, TYPE_CHECKING, Any, TypeAlias

import pandas as pd

from lingblame.formats.frames import Frame
from lingblame.formats.inputs import Input
from lingblame.formats.text import Text
from lingblame.support import limits
from lingblame.support.errors import LingblameError
from lingblame.support.hashes import hash_bytes, hash_file

if TYPE_CHECKING:
    from conllu.models import TokenList

File: TypeAlias = str | PathLike[str]
Given: TypeAlias = "File | IO[str] | pd.DataFrame | Iterable[TokenList]"


def several(given: Any) -> list[Any]:
    """One input, or any number of them, as a list. A list of conllu's sentences is one input."""
    if given is None:
        return []
    if (
        isinstance(given, str | bytes | PathLike | pd.DataFrame)
        or hasattr(given, "read")
        or not isinstance(given, Iterable)
    ):
        return [given]
    items = list(given)
    return [items] if items and _is_sentence(items[0]) else items


def file_name(given: Any) -> str | None:
    """The path behind an input, where it has one."""
    if isinstance(given, str | PathLike):
        return str(given)
    name = getattr(given, "name", None) if hasattr(given, "read") else None
    return name if isinstance(name, str) and not name.startswith("<") else None


def file_input(file: File, role: str, system: str | None = None) -> Input:
    if "\n" in str(file):
        raise LingblameError(f"{system or role}: a string is taken for a path; wrap text in io.StringIO")
    path = Path(file).expanduser()
    if not path.is_file():
        cause = "is a pipe or a device; save the text to a file first" if path.exists() else "no such file"
        raise LingblameError(f"{file}: {'is a folder, not a file' if path.is_dir() else cause}")
    return Input(role, system, str(file), hash_file(path), path)


def as_input(given: Given, role: str, system: str | None = None) -> Input:
    if isinstance(given, str | PathLike):
        return file_input(given, role, system)
    label = role if system is None else f"system {system}"
    if isinstance(given, pd.DataFrame):
        frame = Frame(f"the {label} frame", given)
        return Input(
            role, system, frame.name, hash_bytes(given.to_csv(index=False).encode(errors="replace")), frame
        )
    name = file_name(given) or f"the {label} text"
    content = _read(given, name) if hasattr(given, "read") else "".join(_serialised(given, label))
    text = Text.of(content.removeprefix("\ufeff"), name)
    return Input(role, system, name, hash_bytes(content.encode(errors="replace")), text)


def _read(stream: Any, name: str) -> str:
    try:
        content = stream.read(limits.FILE_BYTES + 1)
    except (ValueError, OSError) as fault:
        raise LingblameError(f"{name}: cannot be read: {fault}") from None
    if not isinstance(content, str):
        raise LingblameError(f'{name}: gives bytes; open it as text, with encoding="utf-8"')
    if len(content) > limits.FILE_BYTES:
        raise LingblameError(f"{name}: larger than the limit of {limits.FILE_BYTES:,} characters")
    return content


def _serialised(sentences: Any, label: str) -> Iterator[str]:
    for sentence in (
        sentences if isinstance(sentences, Iterable) and not _is_sentence(sentences) else [sentences]
    ):
        if not _is_sentence(sentence):
            raise LingblameError(
                f"{label}: expected a path, an open text file, a pandas frame or sentences of the conllu "
                f"package, but found {type(sentence).__name__}"
            )
        yield sentence.serialize()


def _is_sentence(item: object) -> bool:
    if not isinstance(item, list):
        return False
    from conllu.models import TokenList

    return isinstance(item, TokenList)
