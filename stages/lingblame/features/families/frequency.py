"""FREQ: how common a form is in the reference treebanks."""

from lingblame.core.family import TypeFamily, WordType
from lingblame.features.vocabulary import Vocabulary

_WORDING = {
    "FREQ=99": "a form among the commonest 1%",
    "FREQ=98": "a frequency in the 98th percentile",
    "FREQ=95": "a frequency in the 95th to 97th percentile",
    "FREQ=90": "a frequency in the 90th to 94th percentile",
    "FREQ=UNCOMMON": "an uncommon form",
    "FREQ=RARE": "a rare form",
}


def _extract(word: WordType, vocabulary: Vocabulary) -> list[str]:
    return [vocabulary.frequency_feature(word.form)]


FAMILY = TypeFamily("frequency", "control", ("FREQ",), _extract, _WORDING)
