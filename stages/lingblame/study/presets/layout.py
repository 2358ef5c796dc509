"""Write a study as YAML that is easy to edit, and that YAML 1.1 tools read as 1.2 does."""

import io
from typing import Any

from ruamel.yaml import YAML
from ruamel.yaml.comments import CommentedMap, CommentedSeq
from ruamel.yaml.scalarstring import DoubleQuotedScalarString

_YAML_1_1_BOOLEANS = frozenset({"y", "yes", "n", "no", "on", "off"})
_ONE_LINE = 150


def as_yaml(document: dict[str, Any]) -> str:
    """A document that was read from a file keeps its own layout and comments."""
    yaml = YAML()
    yaml.width = 4096
    yaml.indent(mapping=2, sequence=4, offset=2)
    yaml.representer.ignore_aliases = lambda *_: True
    output = io.StringIO()
    yaml.dump(document if isinstance(document, CommentedMap) else _styled(document, depth=0), output)
    return output.getvalue()


def _styled(value: Any, depth: int) -> Any:
    """Below the sections, whatever fits on a line takes one, but an address has a line to itself."""
    styled: CommentedMap | CommentedSeq
    if isinstance(value, dict):
        styled = CommentedMap({_styled(key, depth): _styled(each, depth + 1) for key, each in value.items()})
    elif isinstance(value, list):
        styled = CommentedSeq(_styled(each, depth + 1) for each in value)
    elif isinstance(value, str) and (value.lower() in _YAML_1_1_BOOLEANS or ":" in value):
        # Between brackets, some readers end a plain string at a colon.
        return DoubleQuotedScalarString(value)
    else:
        return value
    if depth > 1 and len(str(value)) <= _ONE_LINE and "url" not in value:
        styled.fa.set_flow_style()
    return styled
