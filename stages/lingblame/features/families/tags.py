"""The word's part of speech and its FEATS, as gold or a tagger gives them."""

from lingblame.features.family import TypeFamily, WordType
from lingblame.features.vocabulary import Vocabulary
from lingblame.formats.corpus import split_feats

POS = "U:POS"


def _pos(word: WordType, vocabulary: Vocabulary) -> list[str]:
    return [] if word.upos == "_" else [f"{POS}={word.upos}"]


def _feats(word: WordType, vocabulary: Vocabulary) -> list[str]:
    return [f"U:{pair}" for pair in split_feats(word.feats)]


PART_OF_SPEECH = TypeFamily("pos", "other", (POS,), _pos)
FEATS = TypeFamily("feats", "morphology", ("U:",), _feats)
