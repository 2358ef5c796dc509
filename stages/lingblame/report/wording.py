"""How numbers and names are written, the same in findings, tables and the terminal."""

import re
from collections.abc import Callable, Sequence

TASKS = {"udp": "parsing", "sem": "semantic roles", "vmwe": "verbal MWEs", "mt": "translation"}
METRICS = {
    "las": "LAS",
    "uas": "UAS",
    "cnc": "CNC",
    "clas": "CLAS",
    "mlas": "MLAS",
    "blex": "BLEX",
    "las_no_punct": "LAS without punctuation",
    "uas_no_punct": "UAS without punctuation",
    "core": "LAS on core relations",
    "non_core": "LAS on non-core relations",
    "function": "LAS on function relations",
    "words": "word segmentation F1",
    "labelled_f1": "labelled F1",
    "unlabelled_f1": "unlabelled F1",
    "mwe_f1": "MWE F1",
    "token_f1": "token F1",
    "token_accuracy": "word accuracy",
}
DIMENSIONS = {
    "all": "all words",
    "relation": "gold relation",
    "upos": "part of speech",
    "arc_length": "arc length",
    "direction": "arc direction",
    "depth": "depth in the tree",
    "projectivity": "projectivity",
    "sentence_length": "sentence length",
    "vocabulary": "seen in training",
}
_UNPRINTABLE = re.compile(r"[\x00-\x1f\x7f-\x9f\u2028\u2029\u202a-\u202e\u2066-\u2069\ufffe\uffff]")


def visible(text: str) -> str:
    """Spell out the characters that would break an SVG file, steer a terminal or reorder the text around."""
    return _UNPRINTABLE.sub(lambda match: ascii(match[0])[1:-1], text)


def metric_name(metric: str) -> str:
    return METRICS.get(metric, metric)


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


def task_name(task: str) -> str:
    return TASKS.get(task, task)


def listed(items: Sequence[str]) -> str:
    return " and ".join(filter(None, [", ".join(items[:-1]), *items[-1:]]))


def interval(low: float | None, high: float | None, write: Callable[[float], str]) -> str:
    return "no interval" if low is None or high is None else f"95% CI {write(low)} to {write(high)}"
