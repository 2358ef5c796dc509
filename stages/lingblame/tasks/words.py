"""The check that an output has the words of gold, for tasks whose tokens are given."""

import numpy as np

from lingblame.errors import LingblameError
from lingblame.formats.corpus import Corpus


def require_same_words(gold: Corpus, system: Corpus) -> None:
    size = min(len(gold), len(system))
    differs = (gold.form[:size] != system.form[:size]) | (gold.position[:size] != system.position[:size])
    if differs.any() or len(gold) != len(system):
        word = int(np.append(differs, True).argmax())
        raise LingblameError(
            f"the texts of gold and system differ: {_describe(gold, word)}, but {_describe(system, word)}"
        )


def _describe(corpus: Corpus, word: int) -> str:
    if word == len(corpus):
        return f"{corpus.place(-1)} is its last word"
    place = f"word {corpus.position[word]} of sentence {corpus.sentence[word] + 1}"
    return f"{corpus.place(word)} has {corpus.form[word][:40]!r} as {place}"
