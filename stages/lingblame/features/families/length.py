"""LEN: the length of a form."""

from lingblame.core.corpus import SPACES
from lingblame.core.family import TypeFamily, WordType
from lingblame.features.vocabulary import Vocabulary

_WORDING = {
    "LEN=1-3": "1 to 3 characters",
    "LEN=4-6": "4 to 6 characters",
    "LEN=7-9": "7 to 9 characters",
    "LEN=10+": "10 or more characters",
}
_BINS = tuple(_WORDING)


def _extract(word: WordType, vocabulary: Vocabulary) -> list[str]:
    """Characters as written, since lower-casing lengthens Turkish İ; spaces aside, as the authors count."""
    length = max(len(SPACES.sub("", word.form)), 1)
    return [_BINS[min((length - 1) // 3, 3)]]


FAMILY = TypeFamily("length", "control", ("LEN",), _extract, _WORDING)
