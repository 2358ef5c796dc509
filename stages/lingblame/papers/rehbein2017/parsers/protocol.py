"""What the pipeline asks of a parser."""

from collections.abc import Callable
from typing import Protocol

from lingblame.core.corpus import Corpus

Progress = Callable[[int, int], None]
"""Called with the steps done and the steps in all."""


class Parser(Protocol):
    def parse(self, corpus: Corpus) -> Corpus:
        """Return the corpus with predicted heads and relations. Those that it has are never read."""
        ...
