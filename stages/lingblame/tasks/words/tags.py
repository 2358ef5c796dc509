"""UPOS, FEATS and lemmas as CoNLL 2018 compares them, and conventions that part an output from gold."""

import re
from collections.abc import Callable, Iterable, Iterator
from dataclasses import replace
from typing import Any

import numpy as np

from lingblame.core.corpus import Corpus, universal_feats
from lingblame.core.items import Note
from lingblame.core.metric import f1_metric
from lingblame.formats.ud import UPOS
from lingblame.support.arrays import Bools, Ints, Strings, map_distinct, strings
from lingblame.tasks.words.matching import Matched
from lingblame.tasks.words.spelling import spelling_notes

TAG_METRICS = (f1_metric("upos", "UPOS"), f1_metric("feats", "UFeats"), f1_metric("lemma", "lemma accuracy"))


def same_tags(gold: Corpus, system: Corpus, match: Ints) -> dict[str, Bools]:
    """For each of `TAG_METRICS`, marks the gold words whose system word, `match` or -1 for none, is right.

    Only universal features count, in any order. Where gold has no lemma, any lemma is right.
    """
    same = {
        "upos": gold.upos == system.upos[match],
        "feats": gold.derived(_universal) == _universal(system)[match],
        "lemma": (gold.lemma == "_") | (gold.lemma == system.lemma[match]),
    }
    return {name: marks & (match >= 0) for name, marks in same.items()}


def _universal(corpus: Corpus) -> Strings:
    return map_distinct(universal_feats, corpus.feats)


_METRICS = {metric.name: metric for metric in TAG_METRICS}
_BOUNDARY = re.compile(r"[#|_=+](?<=\w.)(?=\w)")
_LEMMA_HABITS = {
    "capital letters": str.lower,
    "marks between the parts of a word, such as # or +": lambda lemma: _BOUNDARY.sub("", lemma),
}
# A habit that one side has on so many times as many words as the other is a convention, and no slip.
_ONE_SIDED = 20
_LEAST_WORDS = 5
_LEAST_SHARE = 0.005


def annotated_columns(corpus: Corpus) -> list[str]:
    """Those of `TAG_METRICS` that are not `_` throughout."""
    return [name for name in _METRICS if any(map("_".__ne__, getattr(corpus, name)))]


def tag_notes(matched: Matched, names: Iterable[str] = tuple(_METRICS)) -> list[Note]:
    """Where the output writes one of these columns by other conventions than gold."""
    shared = {*matched.gold.derived(annotated_columns)} & {*annotated_columns(matched.system)}
    return [note for name in names if name in shared for note in _notes(matched, name)]


def _notes(matched: Matched, name: str) -> list[Note]:
    gold, output = getattr(matched.gold, name), matched.system.name
    predicted = matched.predicted(getattr(matched.system, name))

    def score(column: Strings) -> float | None:
        own: dict[str, Any] = {name: getattr(matched.system, name).copy()}
        own[name][matched.system_word[matched.aligned]] = column[matched.aligned]
        right = same_tags(matched.gold, replace(matched.system, **own), matched.system_word)[name]
        return _METRICS[name].of(matched.f1(right))

    if name == "feats":
        return spelling_notes(output, "features", gold, predicted, "UFeats", score, separator="|")
    if name == "upos":
        tags = set(gold.tolist())
        known = UPOS - {"CCONJ" if "CONJ" in tags else "CONJ"} if tags <= UPOS else frozenset()
        return spelling_notes(output, "POS tags", gold, predicted, "UPOS", score, known=known)
    notes = []
    for habit, mended in _lemma_habits(matched, predicted):
        before, after = (score(column) or 0 for column in (predicted, np.where(mended, gold, predicted)))
        cost = f"That costs {after - before:.2f} points of lemma accuracy: {before:.2f} against {after:.2f}"
        notes.append(Note(f"{output}: {habit}. {cost}", undermines=True))
    return notes


def _lemma_habits(matched: Matched, predicted: Strings) -> Iterator[tuple[str, Bools]]:
    """Each one-sided habit in words, and the lemmas that differ by it alone."""
    gold = matched.gold.lemma
    wrong = matched.sound & (gold != predicted) & (gold != "_")
    for habit, without in _LEMMA_HABITS.items():
        mended = wrong.copy()
        mended[wrong] = _rewritten(gold[wrong], without) == _rewritten(predicted[wrong], without)
        if mended.sum() < max(_LEAST_WORDS, _LEAST_SHARE * len(gold)):
            continue
        ours, theirs = matched.gold.derived(_habit_counts)[habit], _count_habit(matched.system.lemma, without)
        if max(ours, theirs) > _ONE_SIDED * min(ours, theirs):
            has, lacks = ("gold's", "the output's") if ours > theirs else ("the output's", "gold's")
            yield f"{has} lemmas have {habit}, and {lacks} hardly ever do", mended


def _habit_counts(gold: Corpus) -> dict[str, int]:
    return {habit: _count_habit(gold.lemma, without) for habit, without in _LEMMA_HABITS.items()}


def _count_habit(lemmas: Strings, without: Callable[[str], str]) -> int:
    return int(np.sum(_rewritten(lemmas, without) != lemmas))


def _rewritten(lemmas: Strings, without: Callable[[str], str]) -> Strings:
    """Lemmas hold no tab, so one call serves the whole column."""
    return strings(without("\t".join(lemmas.tolist())).split("\t")[: len(lemmas)])
