"""Conditions on the view `words`, as DuckDB expressions. Whatever a name or a value holds, it stays text."""

import re
from collections.abc import Iterable

WRONG = "is_error"
LABELLED = "is_error IS NOT NULL"
OUTCOMES = frozenset({"is_error", "error_kind", "loss"})
"""A hypothesis that selects by one of these columns is circular."""


def is_judged(is_binary: bool) -> str:
    """A continuous loss has no `is_error`."""
    return LABELLED if is_binary else "loss IS NOT NULL"


def quote_name(name: str) -> str:
    return '"' + name.replace('"', '""') + '"'


def quote_text(text: str) -> str:
    return "'" + text.replace("'", "''").replace("\0", "' || chr(0) || '") + "'"


def equals(column: str, value: str | float | bool | None) -> str:
    if value is None:
        return f"{quote_name(column)} IS NULL"
    literal = quote_text(value) if isinstance(value, str) else str(value).lower()
    return f"{quote_name(column)} = {literal}"


def between(column: str, first: float, last: float | None) -> str:
    """From `first` to `last`, both included; upwards without end if `last` is None."""
    if last is None:
        return f"{quote_name(column)} >= {first}"
    return f"{quote_name(column)} BETWEEN {first} AND {last}"


def has_feature(feature: str) -> str:
    """A feature of the word type, such as `U:Case=Gen`."""
    return f"list_contains(features, {quote_text(feature)})"


def with_own_loss(condition: str) -> str:
    """Rewrite a condition of format 1, in which `loss` could only be the user's own column."""
    return re.sub(
        r"""('(?:[^']|'')*')|"loss"|("(?:[^"]|"")*")|\bloss\b""",
        lambda match: match[1] or match[2] or "own_loss",
        condition,
        flags=re.IGNORECASE,
    )


def all_of(conditions: Iterable[str]) -> str:
    parts = list(conditions)
    return parts[0] if len(parts) == 1 else " AND ".join(f"({part})" for part in parts) or "true"
