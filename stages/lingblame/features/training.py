"""What the training data says of a word: how often it has the lemma, the form and the construction."""

from collections import Counter
from collections.abc import Callable
from dataclasses import replace
from operator import attrgetter

import numpy as np
import pandas as pd

from lingblame.core.corpus import Corpus, split_feats
from lingblame.core.family import MORPHOLOGY, Cause, Column, ColumnUse, Context, TokenFamily, WordColumn
from lingblame.features.syntax import feature_values, head_pos
from lingblame.features.word_types import annotators_flags
from lingblame.formats.text import composed
from lingblame.formats.ud import has_ud_relations
from lingblame.support.arrays import Floats, Ints, Strings, map_distinct, strings

RARE_CONSTRUCTION, SPARSITY, SYNCRETISM = "rare_construction", "sparsity", "syncretism"

_RARITY = Cause(
    "rarity",
    "rarity in training",
    bins=(0, 1, 5),
    reference_bin=2,
    reference="5 or more occurrences in training",
    exposed="under 5 occurrences in training",
    related=("seen", "train_count"),
)
_RARE_LEMMA = replace(
    _RARITY,
    reference="a lemma that occurs 5 times or more in training",
    exposed="a lemma that occurs under 5 times in training",
)
_SPARSITY = Cause(
    SPARSITY,
    "forms that are rarer than their lemma",
    (
        "none",
        "a rare form of a common lemma",
        "an unseen form of a rare lemma",
        "an unseen form of a common lemma",
    ),
    reference="a form as common as their lemma",
    exposed="a form that is rarer in training than their lemma",
    related=("seen", "train_count"),
    part_of=MORPHOLOGY,
)
_SYNCRETISM = Cause(
    SYNCRETISM,
    "forms with several analyses",
    ("none", "the form's commonest analysis", "a rarer analysis of the form"),
    reference="a form with one analysis",
    exposed="a form with several analyses",
    part_of=MORPHOLOGY,
)


def _forms(corpus: Corpus) -> Strings:
    return map_distinct(composed, corpus.form)


def _rarity(context: Context) -> dict[str, WordColumn]:
    if context.train is None:
        return {}
    counts = Counter(_forms(context.train).tolist())
    count = np.array([counts[form] for form in _forms(context.words).tolist()], dtype=np.int64)
    of_lemmas = _sparsity(context.train, context.words)
    return {
        "seen": WordColumn(count > 0, ColumnUse("seen in training")),
        "train_count": WordColumn(
            count, ColumnUse("count in training", cause=None if of_lemmas else _RARITY)
        ),
        **of_lemmas,
        **_syncretism(context.train, context.words),
    }


def _coded(train: Corpus, words: Corpus, column: str) -> Ints:
    """Number the values of the training words and then the test words. A capital is no inflection."""
    values = np.concatenate([getattr(train, column), getattr(words, column)])
    return pd.factorize(map_distinct(lambda each: composed(each).lower(), values))[0]


def _trained(codes: Ints, trained: int) -> Ints:
    """For each test word, the training words with its code. Those are the first `trained` entries."""
    return np.bincount(codes[:trained], minlength=codes.max() + 1)[codes[trained:]]


def _sparsity(train: Corpus, words: Corpus) -> dict[str, WordColumn]:
    """Inflection spreads a lemma over many forms. That part of a form's rarity belongs to morphology."""
    if (train.lemma == "_").all() or (words.lemma == "_").all():
        return {}
    forms, lemmas = (_trained(_coded(train, words, column), len(train)) for column in ("form", "lemma"))
    lemmas = np.maximum(forms, lemmas * (words.lemma != "_"))
    form, lemma = (np.digitize(each, _RARITY.bins[1:]) for each in (forms, lemmas))
    level = np.select([form == lemma, form > 0], [0, 1], 1 + lemma)
    return {
        "lemma_count": WordColumn(lemmas, ColumnUse("lemma's count in training", cause=_RARE_LEMMA)),
        SPARSITY: WordColumn(strings(_SPARSITY.levels)[level], _worded(_SPARSITY)),
    }


def _syncretism(train: Corpus, words: Corpus) -> dict[str, WordColumn]:
    """Whether training and this word give its form and POS several FEATS, in the categories of both."""
    if not (shared := _inflection(train) & _inflection(words)):
        return {}

    def analysis(feats: str) -> str:
        return "|".join(sorted(each for each in split_feats(feats) if each.partition("=")[0] in shared))

    form = _paired(_coded(train, words, "form"), _coded(train, words, "upos"))
    reading = _paired(
        form, pd.factorize(map_distinct(analysis, np.concatenate([train.feats, words.feats])))[0]
    )
    commonest = np.zeros(form.max() + 1, dtype=np.int64)
    np.maximum.at(commonest, form, np.bincount(reading[: len(train)], minlength=reading.max() + 1)[reading])
    own = _trained(reading, len(train))
    level = (own < _trained(form, len(train))) * (1 + (own < commonest[form[len(train) :]]))
    return {SYNCRETISM: WordColumn(strings(_SYNCRETISM.levels)[level], _worded(_SYNCRETISM))}


def _worded(cause: Cause) -> ColumnUse:
    phrases = {level: level for level in cause.levels} | {cause.levels[0]: cause.reference}
    return ColumnUse(cause.name, cause=cause, phrases=phrases)


def _inflection(corpus: Corpus) -> set[str]:
    """The categories of its FEATS, without the annotators' flags."""
    counts = Counter[str]()
    for feats, count in Counter(corpus.feats.tolist()).items():
        counts.update({f"U:{each}": count for each in split_feats(feats)})
    return {each.removeprefix("U:").partition("=")[0] for each in counts.keys() - annotators_flags(counts)}


RARITY = TokenFamily("training", _rarity)


SHARE_BINS = (0, 2, 10, 30)

_USUAL = SHARE_BINS[-1]
_CONSTRUCTION = Cause(
    RARE_CONSTRUCTION,
    "constructions that are rare in training",
    bins=SHARE_BINS,
    reference_bin=3,
    reference=f"an arc that is usual for their POS and case ({_USUAL}% or more in training)",
    exposed="an arc that is unusual for their POS and case",
    related=("relation", "label", "direction", "head_upos"),
    is_mediator=True,
    trees_only=True,
)
_USE = Cause(
    "unusual_use",
    "known words in an unusual role",
    ("no", "rare", "new"),
    reference="a usual relation or an unseen form",
    exposed=f"a relation that is unusual for their form (under {_USUAL}% in training)",
    related=("relation", "label", "seen", "train_count"),
    is_mediator=True,
    trees_only=True,
)


def _constructions(context: Context) -> dict[str, WordColumn]:
    words, train = context.words, context.train
    if train is None or not (words.has_trees and train.has_trees):
        return {}
    # Outside UD, what follows a colon is no mere subtype.
    judged = "base_relation" if words.derived(has_ud_relations) else "relation"

    def coded(column: Callable[[Corpus], Column]) -> Ints:
        return pd.factorize(np.concatenate([column(train), column(words)]))[0]

    relation, columns = coded(attrgetter(judged)), {}
    if (words.upos != "_").any() and (train.upos != "_").any():
        kind = _paired(coded(attrgetter("upos")), coded(lambda each: feature_values(each.feats, "Case")))
        arc = _paired(_paired(relation, coded(head_pos)), coded(lambda each: each.head > each.position))
        use = ColumnUse("percentage of like arcs in training", cause=_CONSTRUCTION)
        columns["arc_share"] = WordColumn(np.nan_to_num(_share(kind, arc, len(train))), use)
    # An unseen form is at the reference: its cost is that of rarity.
    share = _share(coded(_forms), relation, len(train))
    level = (share < _USUAL).astype(np.int64) + (share == 0)
    columns["unusual_use"] = WordColumn(strings(_USE.levels)[level], ColumnUse("unusual use", cause=_USE))
    return columns


def _share(condition: Ints, outcome: Ints, trained: int) -> Floats:
    """For each test word, the percentage of training words with its condition that have its outcome too.

    The first `trained` entries are of the training words. NaN if none of them has the condition.
    """
    alike, among = _trained(_paired(condition, outcome), trained), _trained(condition, trained)
    return np.asarray(100 * alike / np.where(among, among, np.nan))


def _paired(first: Ints, second: Ints) -> Ints:
    return np.asarray(pd.factorize(first * (second.max() + 1) + second)[0])


CONSTRUCTIONS = TokenFamily("constructions", _constructions)
