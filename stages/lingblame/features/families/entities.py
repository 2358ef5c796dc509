"""The gold entity that a word is in: its type, its length, and what training says of it."""

from collections import defaultdict

import numpy as np

from lingblame.core.corpus import Corpus
from lingblame.core.family import Cause, ColumnUse, Context, TokenFamily, WordColumn
from lingblame.formats.entities import Entities, entities_of
from lingblame.support.arrays import Strings, strings

_LENGTH = Cause(
    "entity_length",
    "entity length",
    bins=(1, 2, 3),
    reference="one word in the name",
    exposed="several words in the name",
)
_TRAINING = Cause(
    "entity_in_train",
    "unseen entities",
    levels=("seen", "other type", "unseen"),
    reference="a name that training has with this type",
    exposed="a name that training lacks or gives another type",
    related=("seen", "train_count"),
)
_PHRASES = {"other type": "a name that training has only with another type", "unseen": "an unseen name"}


def _extract(context: Context) -> dict[str, WordColumn]:
    entities = entities_of(context.words)

    def of_entity(values: Strings) -> Strings:
        return np.append(values, strings([None]))[entities.of_word]

    length = np.append(entities.last - entities.first + 1, 0)[entities.of_word]
    columns = {
        "entity_type": WordColumn(
            of_entity(entities.type),
            ColumnUse("entity type", True, Cause("entity_type", "entity type", related=("label",))),
        ),
        "entity_length": WordColumn(length, ColumnUse("entity length", cause=_LENGTH)),
    }
    if context.train is not None:
        use = ColumnUse("entity in training", True, _TRAINING, phrases=_PHRASES)
        columns["entity_in_train"] = WordColumn(
            of_entity(_in_training(context.words, entities, context.train)), use
        )
    return columns


def _in_training(words: Corpus, entities: Entities, train: Corpus) -> Strings:
    known, types = entities_of(train), defaultdict(set)
    for name, kind in zip(_names(train, known), known.type.tolist(), strict=True):
        types[name].add(kind)
    pairs = zip(_names(words, entities), entities.type.tolist(), strict=True)
    return strings(
        ["seen" if kind in types[name] else "other type" if types[name] else "unseen" for name, kind in pairs]
    )


def _names(corpus: Corpus, entities: Entities) -> list[str]:
    forms, spans = corpus.form.tolist(), zip(entities.first.tolist(), entities.last.tolist(), strict=True)
    return [" ".join(forms[first : last + 1]) for first, last in spans]


FAMILY = TokenFamily("entities", _extract)
