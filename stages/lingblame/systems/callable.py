"""A Python function as a model."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import Any

from lingblame.core.corpus import Corpus
from lingblame.systems.layers import WORDS
from lingblame.systems.runs import BATCH_WORDS


@dataclass(frozen=True)
class Function:
    """It gets a list of sentences, each a list of words. It may hold any state, so it has no signature."""

    function: Callable[[list[list[str]]], Any]
    signature = ""
    accepts = frozenset({WORDS})
    batch_words = BATCH_WORDS

    def load(self) -> None:
        pass

    def predict(self, batch: Corpus, layer: str) -> Any:
        answer = self.function([batch.form[words].tolist() for words in batch.sentences()])
        return list(answer) if isinstance(answer, Iterator) and not hasattr(answer, "read") else answer
