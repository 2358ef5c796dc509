"""One training of one of a study's parsers."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Run:
    corpus: str
    system: str
    """The name of its output."""
    parser: str
    encoding: str
    seed: int
