"""What a task can ask of a language model. Log-probabilities are in nats."""

from collections.abc import Sequence
from typing import NamedTuple, Protocol

from lingblame.support.arrays import Bools, Floats, Ints


class Tokens(NamedTuple):
    """The tokens of one text, without BOS and without those of a prefix."""

    spans: Ints
    """Shape (tokens, 2): where each starts and ends in the text. The bytes of a character share its span."""
    log_probability: Floats
    unknown: Bools
    """Marks the tokens that stand for text which the vocabulary cannot spell."""
    boundary: Floats
    """Shape (tokens + 1, 2), before each token and after the last: the log-probability of a boundary.

    A boundary is a token that ends the text, or begins with no letter, digit or mark (column 0) or with a
    space (column 1). It is 0 before a token that is no such boundary, and throughout for a masked model.
    """


class Choice(NamedTuple):
    """Forms that could stand at the character `start` of a text."""

    start: int
    forms: Sequence[str]


class LanguageModel(Protocol):
    """Each text is scored as it is, after BOS and `prefix`, with no added space and no EOS."""

    @property
    def is_masked(self) -> bool:
        """Its scores are then pseudo-log-likelihoods, which do not compare with a causal model's."""

    def tokens(self, texts: Sequence[str], prefix: str = "") -> list[Tokens]: ...

    def totals(self, texts: Sequence[str], prefix: str = "") -> tuple[Floats, Ints]:
        """Each text's summed log-probability, and its number of tokens."""

    def choices(
        self, texts: Sequence[str], asked: Sequence[Sequence[Choice]], prefix: str = ""
    ) -> list[list[Floats]]:
        """For each choice of each text, the log-probability of each form and of a boundary after it.

        It is NaN for a form that cannot be scored after the same tokens as the others, and for all forms if
        the model is masked or takes no attention mask in the shape of a tree.
        """
