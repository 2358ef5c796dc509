"""How numbers and names are written, the same in findings, tables and the terminal."""

import re
from collections.abc import Callable, Sequence
from math import isnan

NO_LABEL = ("_", "*")
"""How CoNLL's formats write that a word has none."""
_UNPRINTABLE = re.compile(r"[\x00-\x1f\x7f-\x9f\u2028\u2029\u202a-\u202e\u2066-\u2069\ufffe\uffff]")
_END_OF_SENTENCE = re.compile(r"(?<!\bEq\.)(?<!\bal\.)(?<=\.) (?![^“]*”)(?![^(]*\))")


def visible(text: str) -> str:
    """Spell out the characters that would break an SVG file, steer a terminal or reorder the text around."""
    return _UNPRINTABLE.sub(lambda match: ascii(match[0])[1:-1], text)


def sentences(text: str) -> list[str]:
    """Of a finding. The first makes its point, and the others support it."""
    return _END_OF_SENTENCE.split(text)


def count(value: float) -> str:
    return f"{int(value):,}"


def counted(value: float, noun: str, plural: str | None = None) -> str:
    return f"{count(value)} {noun if value == 1 else plural or noun + 's'}"


def percent(value: float) -> str:
    """Only all is 100%, and only none is 0%."""
    if 0 < value < 0.0005 or 0.9995 <= value < 1:
        return "<0.1%" if value < 0.5 else ">99.9%"
    return f"{100 * value:.1f}%"


def points(value: float) -> str:
    """A difference of two shares, in percentage points."""
    return f"{100 * value:+z.1f}"


def p_value(value: float) -> str:
    return "<0.001" if value < 0.001 else f"{value:.3f}"


def p_clause(value: float, symbol: str = "p") -> str:
    return f"{symbol} < 0.001" if value < 0.001 else f"{symbol} = {value:.3f}"


def capitalised(text: str) -> str:
    """Unlike `str.capitalize`, it leaves WER as it is."""
    return text[:1].upper() + text[1:]


def listed(items: Sequence[str]) -> str:
    return " and ".join(filter(None, [", ".join(items[:-1]), *items[-1:]]))


def interval(low: float | None, high: float | None, write: Callable[[float], str]) -> str:
    if low is None or high is None or isnan(low) or isnan(high):
        return "no interval"
    return f"95% CI {write(low)} to {write(high)}"
