"""The gold entity or multiword expression that a word is in: its shape, and whether training has it."""

from collections import defaultdict

import numpy as np

from lingblame.core.corpus import Corpus
from lingblame.core.family import Cause, ColumnUse, Context, TokenFamily, WordColumn
from lingblame.formats.cupt import Mwe, mwes_by_sentence
from lingblame.formats.entities import Entities, entities_of
from lingblame.formats.text import composed
from lingblame.support.arrays import Strings, strings

_ENTITY_LENGTH = Cause(
    "entity_length",
    "entity length",
    bins=(1, 2, 3),
    reference="one word in the name",
    exposed="several words in the name",
)
_UNSEEN_ENTITY = Cause(
    "entity_in_train",
    "unseen entities",
    levels=("seen", "other type", "unseen"),
    reference="a name that training has with this type",
    exposed="a name that training lacks or gives another type",
    related=("seen", "train_count"),
)
_PHRASES = {"other type": "a name that training has only with another type", "unseen": "an unseen name"}


def _entity_columns(context: Context) -> dict[str, WordColumn]:
    entities = entities_of(context.words)

    def of_entity(values: Strings) -> Strings:
        return np.append(values, strings([None]))[entities.of_word]

    length = np.append(entities.last - entities.first + 1, 0)[entities.of_word]
    columns = {
        "entity_type": WordColumn(
            of_entity(entities.type),
            ColumnUse("entity type", True, Cause("entity_type", "entity type", related=("label",))),
        ),
        "entity_length": WordColumn(length, ColumnUse("entity length", cause=_ENTITY_LENGTH)),
    }
    if context.train is not None:
        use = ColumnUse("entity in training", True, _UNSEEN_ENTITY, phrases=_PHRASES)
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
    return [composed(" ".join(forms[first : last + 1])) for first, last in spans]


ENTITIES = TokenFamily("entities", _entity_columns)


_GAP = Cause(
    "mwe_gap",
    "gaps in MWEs",
    bins=(0, 1, 2),
    reference="no gap in their MWE",
    exposed="a gap in their MWE",
)
_UNSEEN_MWE = Cause(
    "mwe_in_train",
    "unseen MWEs",
    levels=("seen", "unseen"),
    reference="an MWE seen in training",
    exposed="an MWE unseen in training",
)


def _mwe_columns(context: Context) -> dict[str, WordColumn]:
    """The phenomena by which PARSEME 1.1 divides its results (Ramisch et al. 2018)."""
    words, train = context.words, context.train
    known = set() if train is None else {_lemmas(train, mwe) for mwe in _mwes(train)}
    gap, seen = np.full(len(words), np.nan), strings([None] * len(words))
    for mwe in reversed(_mwes(words)):
        gap[[*mwe.words]] = max(mwe.words) - min(mwe.words) + 1 - len(mwe.words)
        seen[[*mwe.words]] = "seen" if _lemmas(words, mwe) in known else "unseen"
    columns = {
        "in_mwe": WordColumn(~np.isnan(gap), ColumnUse("place in a gold MWE", role="control")),
        "mwe_gap": WordColumn(gap, ColumnUse("MWE gap", cause=_GAP)),
    }
    if train is not None:
        columns["mwe_in_train"] = WordColumn(seen, ColumnUse("MWE in training", cause=_UNSEEN_MWE))
    return columns


def _mwes(corpus: Corpus) -> list[Mwe]:
    return [mwe for sentence in mwes_by_sentence(corpus) for mwe in sentence]


def _lemmas(corpus: Corpus, mwe: Mwe) -> tuple[str, ...]:
    names = (corpus.form[word] if corpus.lemma[word] == "_" else corpus.lemma[word] for word in mwe.words)
    return tuple(sorted(composed(name).lower() for name in names))


MWES = TokenFamily("MWEs", _mwe_columns)
