"""The section `sources` of params.yaml: an address is written once, and used as `source:name`."""

import re
from collections.abc import Mapping
from typing import Any

from pydantic import ValidationError

from lingblame.sources.source import Source
from lingblame.sources.ud_pins import matching_pins

SECTION = "sources"
UD_PINS = "ud_pins"
"""The key that makes a source's names those of pinned UD files, such as `r2.2/tr_imst/train,dev`."""
# One letter would be a drive on Windows.
_SOURCE_NAME = re.compile(r"(?!https?$)[A-Za-z][A-Za-z0-9_-]+")
SECTIONS_WITH_FILES = ("corpora", "languages", "taggers")


def without_named_sources(document: Any) -> Any:
    """The same study with every `source:name` written out. A fault is a ValueError, as in a validator."""
    if not isinstance(document, dict) or SECTION not in document:
        return document
    sources = checked_sources(document[SECTION] or {})
    return {
        key: _written_out(value, sources) if key in SECTIONS_WITH_FILES else value
        for key, value in document.items()
        if key != SECTION
    }


def files_of(value: Any, sources: Mapping[str, Any]) -> list[Any]:
    """The files that one value stands for: itself, unless it names a source."""
    source, colon, name = value.partition(":") if isinstance(value, str) else ("", "", "")
    if not colon or source not in sources:
        return [value]
    template = {key: each for key, each in sources[source].items() if key != UD_PINS}
    if not sources[source].get(UD_PINS):
        return [_filled(template, {"name": name})]
    if not (pins := matching_pins(name)):
        raise ValueError(f"{value} is no pinned UD file, whose names are like r2.2/tr_imst/test")
    return [_filled(template, pin) | {pin["kind"]: pin["checksum"]} for pin in pins]


def checked_sources(sources: Any) -> dict[str, dict[str, Any]]:
    if not isinstance(sources, dict):
        raise ValueError(f"{SECTION}: expected names and their addresses")
    checked = {}
    for name, keys in sources.items():
        if not _SOURCE_NAME.fullmatch(str(name)):
            raise ValueError(
                f"{SECTION}.{name}: a name starts with a letter, has two or more ASCII letters, digits, "
                "_ and -, and is not http or https"
            )
        own = {UD_PINS: keys[UD_PINS]} if isinstance(keys, dict) and UD_PINS in keys else {}
        try:
            source = Source.model_validate(
                {key: keys[key] for key in keys if key not in own} if own else keys
            )
        except ValidationError as failure:
            fault = failure.errors()[0]
            cause = "unknown key" if fault["type"] == "extra_forbidden" else fault["msg"]
            place = ".".join([SECTION, name, *map(str, fault["loc"])])
            raise ValueError(f"{place}: {cause.removeprefix('Value error, ')}") from None
        checked[name] = source.model_dump(exclude_defaults=True) | own
    return checked


def _written_out(value: Any, sources: Mapping[str, Any]) -> Any:
    if isinstance(value, dict):
        return {key: _written_out(each, sources) for key, each in value.items()}
    if isinstance(value, list):
        return [file for each in value for file in files_of(each, sources)]
    files = files_of(value, sources)
    return files[0] if len(files) == 1 else files


def _filled(template: Mapping[str, Any], values: Mapping[str, str]) -> dict[str, Any]:
    """Other braces, such as those of `{system}`, stay."""
    return {
        key: re.sub(r"\{(\w+)\}", lambda match: values.get(match[1], match[0]), each)
        if isinstance(each, str)
        else each
        for key, each in template.items()
    }
