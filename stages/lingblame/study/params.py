"""Read params.yaml, with messages that name the key and the line."""

import difflib
import io
import re
from collections.abc import Iterator
from pathlib import Path
from typing import Any, TypeVar

from pydantic import BaseModel, TypeAdapter, ValidationError
from pydantic_core import ErrorDetails
from ruamel.yaml import YAML
from ruamel.yaml.comments import CommentedMap
from ruamel.yaml.error import MarkedYAMLError, YAMLError

from lingblame.formats.text import read_text
from lingblame.study.migration import FORMAT, migrate
from lingblame.study.model import Study
from lingblame.support.errors import LingblameError, error_at

T = TypeVar("T")


def read_study(path: Path) -> Study:
    """A file of an earlier format is migrated in memory."""
    document = read_yaml(path)
    migrate(document)
    return study_from(document, path.name)


def read_yaml(path: Path) -> CommentedMap:
    """Read YAML 1.2 as DVC does, in which `no` is Norwegian. Comments, quotes and line numbers are kept."""
    lines, yaml = read_text(path, path.name).lines, YAML()
    yaml.preserve_quotes = True
    try:
        document = yaml.load("".join(f"{line}\n" for line in lines))
    except YAMLError as fault:
        if isinstance(fault, MarkedYAMLError) and fault.problem_mark:
            line = fault.problem_mark.line
            is_odd = re.search("[\t\xa0]", "".join(lines[max(line - 1, 0) : line + 1]))
            hint = "; YAML needs plain spaces, not tabs or no-break spaces" if is_odd else ""
            raise error_at(path.name, line + 1, f"{fault.problem}{hint}") from None
        raise LingblameError(f"{path.name}: {' '.join(str(fault).split())}") from None
    if not isinstance(document, CommentedMap):
        raise LingblameError(f"{path.name}: expected keys and values")
    return document


def as_yaml(document: CommentedMap) -> str:
    yaml, output = YAML(), io.StringIO()
    yaml.width = 4096
    yaml.indent(mapping=2, sequence=4, offset=2)
    yaml.dump(document, output)
    return output.getvalue()


def study_from(document: dict[str, Any], name: str) -> Study:
    """From keys in today's format."""
    if isinstance(version := document.get("format"), int) and version > FORMAT:
        raise LingblameError(
            f"{name}: has format {version}, and this lingblame reads up to {FORMAT}; upgrade it"
        )
    return validated(Study, document, name)


def validated(kind: type[T], document: Any, name: str) -> T:
    try:
        return TypeAdapter(kind).validate_python(_plain(document))
    except ValidationError as failure:
        # A misspelt key also leaves the right one missing, and the misspelling is the cause.
        fault = min(failure.errors(), key=lambda error: error["type"] != "extra_forbidden")
        keys, line = _trace(document, fault)
        cause = ": ".join(filter(None, [".".join(keys), _describe(fault)]))
        raise (error_at(name, line, cause) if line else LingblameError(f"{name}: {cause}")) from None


def _plain(value: Any) -> Any:
    """Drop the subclasses in which ruamel keeps layout: strict validation refuses them."""
    if isinstance(value, dict):
        return {_plain(key): _plain(item) for key, item in value.items()}
    if isinstance(value, list | tuple):
        return [_plain(item) for item in value]
    return next((kind(value) for kind in (bool, int, float, str) if isinstance(value, kind)), value)


def _trace(document: Any, fault: ErrorDetails) -> tuple[list[str], int | None]:
    """Follow a fault's location through the document, past the steps that only the model has."""
    keys, line, node = [], None, document
    for step in fault["loc"]:
        is_item = isinstance(node, list) and isinstance(step, int) and step < len(node)
        if is_item or (isinstance(node, dict) and step in node):
            if position := (getattr(getattr(node, "lc", None), "data", None) or {}).get(step):
                line = position[0] + 1
            keys.append(str(step))
            node = node[step]
    return keys, line


def _describe(fault: ErrorDetails) -> str:
    key = str(fault["loc"][-1]) if fault["loc"] else ""
    match fault["type"]:
        case "extra_forbidden":
            similar = [
                known for known in difflib.get_close_matches(key, set(_known_keys(BaseModel))) if known != key
            ]
            return "unknown key" + (f"; did you mean {similar[0]}?" if similar else " here")
        case "missing":
            return f"the key {key} is missing"
        case "value_error":
            return str(fault["ctx"]["error"])
        case "union_tag_invalid":
            tag, kinds = fault["ctx"]["tag"], fault["ctx"]["expected_tags"]
            return f"unknown parser {tag}; its name, or its key kind, must be one of {kinds}"
        case "string_type" if not isinstance(fault["input"], dict | list | None):
            return f"expected text, found {fault['input']!r}; put it in quotes"
        case "tuple_type":
            return "expected a list, in square brackets"
        case "dict_type" | "model_type":
            return "expected keys and values"
    return f"{fault['msg'][0].lower()}{fault['msg'][1:]} (found {fault['input']!r:.60})"


def _known_keys(model: type[BaseModel]) -> Iterator[str]:
    for subclass in model.__subclasses__():
        if subclass.__module__.startswith("lingblame."):
            yield from subclass.model_fields
            yield from _known_keys(subclass)
