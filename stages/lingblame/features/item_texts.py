"""What makes a whole question or text hard: its words, its choices and its metadata."""

import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace

import numpy as np
import pandas as pd
from pandas.api.types import is_scalar

from lingblame.core.corpus import Corpus, split_feats, universal_feats
from lingblame.core.family import MORPHOLOGY, Cause, Column, ColumnUse, Context, WordColumn
from lingblame.features.subwords import SUBWORDS
from lingblame.features.table import FeatureTable
from lingblame.features.user_columns import MAX_KEYS, word_column
from lingblame.formats.item_rows import letter
from lingblame.formats.running_text import TOKEN, letters
from lingblame.support.arrays import Bools, Floats, map_distinct, strings

VERSION = "version"
"""Where some systems were asked in other words, the key of the metadata that says whose text this is."""

_MIN_ITEMS_EACH = 5
# Ids, and fields that hold the target.
_NO_METADATA = re.compile(r"(.*_|pair)?(id|idx|index)|label|gold|target|.*answer.*|solution", re.IGNORECASE)
_LENGTH = Cause("length", "length", related=("is_long",))
_SUBWORDS = Cause("subwords", "splitting into subwords")
_POSITION = "position of the right choice"
_CHOICE_LENGTH = "length of the right choice"
_LENGTHS = {
    "longest": "a right choice that is the longest",
    "shortest": "a right choice that is the shortest",
    "neither": "a right choice that is neither the longest nor the shortest",
}


def words_of(items: Corpus) -> Corpus:
    """A sentence for each item, whose one form is its whole text."""
    sentences = [TOKEN.findall(text) or ["_"] for text in items.form.tolist()]
    words = Corpus.of_words(items.name, sentences, np.repeat(items.line, list(map(len, sentences))))
    texts = strings([" ".join(text.split()) for text in items.form.tolist()])
    return replace(words, metadata={**items.metadata, "text": texts}, unit=items.unit)


def item_features(words: Corpus) -> FeatureTable:
    """An item has the universal FEATS of any of its words, and `ITEM`, so that none is without a feature.

    Translated items have no FEATS, which would name the slices of a system that saw another language.
    """
    feats = map_distinct(
        lambda field: "_" if VERSION in words.metadata else universal_feats(field), words.feats
    )
    found = [
        {f"U:{pair}" for field in set(feats[own]) for pair in split_feats(field)} for own in words.sentences()
    ]
    return FeatureTable.of_types([["ITEM", *each] for each in found], np.arange(len(found)), words.name)


def size_columns(words: Corpus, context: Context) -> dict[str, WordColumn]:
    """Those that need no knowledge of the language."""
    is_word = _is_word(words)
    length = np.bincount(words.sentence, is_word).astype(np.int64)
    columns = {"sentence_length": _rising(length, _LENGTH, "word count")}
    longest = {"true": "a text among the longest quarter", "false": "a text outside the longest quarter"}
    use = ColumnUse("long text", sliced=True, phrases=longest)
    columns["is_long"] = WordColumn(length > np.quantile(length, 0.75), use)
    if pieces := SUBWORDS.extract(Context(words, inputs=context.inputs)):
        rate = _mean(words, pieces["subwords"].values)
        columns["subwords_per_word"] = _rising(rate, _SUBWORDS, "subwords per word")
    return columns


def language_columns(context: Context) -> dict[str, WordColumn]:
    """Those that rest on the tagger and the frequencies, which are of one language."""
    assert context.text is not None
    words, table = context.text
    whose = f" in the text of {words.metadata[VERSION][0]}" if VERSION in words.metadata else ""
    if context.train is None:
        is_rare = table.matrix[:, np.array(table.names) == "FREQ=RARE"].sum(axis=1)[table.word_type] > 0
    else:
        seen = set(map_distinct(letters, context.train.form).tolist())
        is_rare = np.array([letters(form) not in seen for form in words.form.tolist()])
    title = f"{'rare' if context.train is None else 'unseen'} words{whose}"
    columns = {
        "rare_words": _rising(
            np.round(100 * _mean(words, is_rare)), Cause("rare_words", title), f"percentage of {title}"
        )
    }
    if (words.feats != "_").any():
        count = np.array([len(split_feats(universal_feats(field))) for field in words.feats.tolist()])
        title, line = f"FEATS per word{whose}", "" if whose else MORPHOLOGY
        columns["feats_per_word"] = _rising(_mean(words, count), Cause("feats_per_word", title, part_of=line))
    return columns


def _is_word(words: Corpus) -> Bools:
    return np.asarray(map_distinct(letters, words.form) != "")


def _mean(words: Corpus, values: Column) -> Floats:
    """Over the words of each item, punctuation aside."""
    is_word = _is_word(words)
    sums, sizes = (np.bincount(words.sentence, each) for each in (values * is_word, is_word))
    return np.asarray(np.round(sums / np.maximum(sizes, 1), 2))


def _rising(values: Column, cause: Cause, measure: str = "") -> WordColumn:
    """A cause whose quartiles are costed against the lowest."""
    bins = np.unique(np.quantile(values, [0, 0.25, 0.5, 0.75], method="lower")).tolist()
    bins += [values[values > bins[0]].min().item()] if len(bins) == 1 and np.ptp(values) else []
    return WordColumn(values, ColumnUse(measure or cause.title, cause=replace(cause, bins=tuple(bins))))


def choice_columns(choices: Sequence[Sequence[str]], targets: Sequence[str]) -> dict[str, WordColumn]:
    """For multiple choice, where each target is a letter."""
    positions, lengths = strings([None] * len(targets)), strings([None] * len(targets))
    for item, (own, target) in enumerate(zip(choices, targets, strict=True)):
        sizes = {letter(place): len(text) for place, text in enumerate(own)}
        if len(sizes) > 1 and (size := sizes.pop(target, None)) is not None:
            is_longest, is_shortest = size > max(sizes.values()), size < min(sizes.values())
            positions[item] = target
            lengths[item] = "longest" if is_longest else "shortest" if is_shortest else "neither"
    if pd.isna(positions).all():
        return {}
    places = {each: f"the right choice at {each}" for each in sorted(filter(None, set(positions)))}
    position, length = (
        Cause("answer_position", f"the {_POSITION}"),
        Cause("answer_length", f"the {_CHOICE_LENGTH}"),
    )
    return {
        position.name: WordColumn(positions, ColumnUse(_POSITION, False, position, phrases=places)),
        length.name: WordColumn(lengths, ColumnUse(_CHOICE_LENGTH, True, length, phrases=_LENGTHS)),
    }


def metadata_columns(about: pd.DataFrame, *, is_log: bool) -> Mapping[str, WordColumn]:
    """All columns of a user's table. Of a log's fields, those that can be causes, and no two alike."""
    columns, partitions = dict[str, WordColumn](), set()
    for name, column in _scalar_columns(about):
        codes = pd.factorize(column.values)[0].tobytes()
        is_new = column.use.cause and codes not in partitions and len(columns) < MAX_KEYS
        if not is_log or (is_new and not _NO_METADATA.fullmatch(name)):
            columns[name] = column
            partitions.add(codes)
    return columns


def _scalar_columns(about: pd.DataFrame) -> Iterator[tuple[str, WordColumn]]:
    """Text may have any number of values that items share, as MMLU's 57 subjects."""
    for label, cells in about.items():
        if all(map(is_scalar, cells)) and pd.notna((column := word_column(str(label), cells)).values).any():
            name, values = str(label), column.values
            if values.dtype == object and (size := len(pd.unique(values))) > 1:
                is_shared = size * _MIN_ITEMS_EACH <= len(values)
                if is_shared and not column.use.cause:
                    cause = Cause(name, name, costs_missing=True)
                    column = WordColumn(values, ColumnUse(name, True, cause, is_users=True))
                elif column.use.cause and size * 2 > len(values):
                    column = WordColumn(values, ColumnUse(name))
            yield name, column
