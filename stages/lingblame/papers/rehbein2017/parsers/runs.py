"""One training of one of a study's parsers."""

from dataclasses import dataclass

WITH_GOLD_TAGS = "test-gold-tags"
"""What a run with predicted tags parses beside `dev` and `test`."""


@dataclass(frozen=True)
class Run:
    corpus: str
    system: str
    """The name of its output."""
    parser: str
    encoding: str
    seed: int
    predicted_tags: bool = False
