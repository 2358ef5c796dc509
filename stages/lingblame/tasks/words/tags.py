"""UPOS, FEATS and lemmas as CoNLL 2018 compares them, and conventions that part an output from gold."""

import re
from collections.abc import Callable, Iterator, Mapping
from dataclasses import replace
from functools import partial
from typing import Any

import numpy as np

from lingblame.core.corpus import Corpus, universal_feats
from lingblame.core.items import Note, Score
from lingblame.core.metric import Counts, Metric, f1_metric
from lingblame.formats.ud import UPOS
from lingblame.support.arrays import Bools, Ints, Strings, composed_cells, is_among, map_distinct, strings
from lingblame.support.wording import counted
from lingblame.tasks.words.matching import Matched
from lingblame.tasks.words.spelling import Spelling, find_spelling

LEMMA = f1_metric("lemma", "lemma accuracy")
UFEATS = f1_metric("feats", "UFeats")
TAG_METRICS = (f1_metric("upos", "UPOS"), UFEATS, LEMMA)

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
# spaCy 2 writes -PRON- for every pronoun, and TreeTagger @card@ for every number.
_PLACEHOLDER = re.compile(r"-[A-Z]+-|@[a-z]+@")


def same_tags(gold: Corpus, system: Corpus, match: Ints) -> dict[str, Bools]:
    """For each of `TAG_METRICS`, marks the gold words whose system word, `match` or -1 for none, is right.

    Only universal features count, in any order. Where gold has no lemma, any lemma is right.
    Unlike in that scorer, canonically equivalent lemmas are the same.
    """
    same = {
        "upos": gold.upos == system.upos[match],
        "feats": gold.derived(_universal) == _universal(system)[match],
        "lemma": (gold.lemma == "_") | (gold.derived(_lemmas) == _lemmas(system)[match]),
    }
    return {name: marks & (match >= 0) for name, marks in same.items()}


def _universal(corpus: Corpus) -> Strings:
    return map_distinct(universal_feats, corpus.feats)


def _lemmas(corpus: Corpus) -> Strings:
    return composed_cells(corpus.lemma)


def annotated_columns(corpus: Corpus) -> list[str]:
    """Those of `TAG_METRICS` that are not `_` throughout."""
    return [name for name in _METRICS if any(map("_".__ne__, getattr(corpus, name)))]


def verbatim_lemmas(
    matched: Matched, same: Bools, counts: Mapping[Metric, Callable[[Bools], Counts]]
) -> tuple[tuple[Score, ...], list[Note]]:
    """The official scores, where Unicode forms make them differ. `counts` gets the lemmas that are right."""
    gold = matched.gold
    verbatim = same & ((gold.lemma == "_") | (gold.lemma == matched.system.lemma[matched.system_word]))
    if not (words := int(np.sum(same != verbatim))):
        return (), []
    scores = tuple(Score.verbatim(metric, each(verbatim)) for metric, each in counts.items())
    text = (
        f"{matched.system.name}: has lemmas in another Unicode form than gold ({words:,}), which count as "
        f"the same. To the official scorer they are wrong: {scores[0].name} is {scores[0].value:.2f}"
    )
    return scores, [Note(text)]


def conventions(matched: Matched, name: str, *, is_judged: bool = False) -> Spelling:
    """Where the output writes this column by other conventions than gold."""
    gold, output = getattr(matched.gold, name), matched.system.name
    if name not in matched.gold.derived(annotated_columns) or name not in annotated_columns(matched.system):
        return Spelling()
    predicted = matched.predicted(getattr(matched.system, name))

    def right(column: Strings) -> Bools:
        own: dict[str, Any] = {name: getattr(matched.system, name).copy()}
        own[name][matched.system_word[matched.aligned]] = column[matched.aligned]
        same = same_tags(matched.gold, replace(matched.system, **own), matched.system_word)
        return same[name] & matched.sound

    if name == "lemma":
        if not (found := list(_lemma_habits(matched, predicted))):
            return Spelling()
        habits, mended, affected = zip(*found, strict=True)
        words = np.any(mended, axis=0) & ~right(predicted)
        points = 100 * float(words.mean())
        text = f"{output}: {'; '.join(habits)}. That costs {points:.2f} points of lemma recall"
        return Spelling(
            (Note(text, undermines=True, points=points if is_judged else None),),
            words,
            np.any(affected, axis=0),
        )
    find = partial(find_spelling, right=right, size=len(gold), is_judged=is_judged)
    if name == "feats":
        return find(output, "features", gold, predicted, "UFeats", separator="|")
    tags = set(gold.tolist())
    known = UPOS - {"CCONJ" if "CONJ" in tags else "CONJ"} if tags <= UPOS else frozenset()
    return find(output, "POS tags", gold, predicted, "UPOS", known=known)


def _lemma_habits(matched: Matched, predicted: Strings) -> Iterator[tuple[str, Bools, Bools]]:
    """Each one-sided habit in words, the lemmas that differ by it alone, and all that have it."""
    gold = matched.gold.lemma
    wrong = matched.sound & (gold != predicted) & (gold != "_")
    for lemma in sorted(filter(_PLACEHOLDER.fullmatch, set(predicted[wrong].tolist()))):
        if lemma in gold.tolist():
            continue
        words = wrong & is_among(predicted, frozenset([lemma]))
        yield (
            f"has the placeholder {lemma[:40]} for {counted(words.sum(), 'lemma')}, and gold never does",
            words,
            words,
        )
    for habit, without in _LEMMA_HABITS.items():
        mended = wrong.copy()
        mended[wrong] = _rewritten(gold[wrong], without) == _rewritten(predicted[wrong], without)
        if mended.sum() < max(_LEAST_WORDS, _LEAST_SHARE * len(gold)):
            continue
        ours, theirs = matched.gold.derived(_habit_counts)[habit], _count_habit(matched.system.lemma, without)
        if max(ours, theirs) > _ONE_SIDED * min(ours, theirs):
            has, lacks = ("gold's", "the output's") if ours > theirs else ("the output's", "gold's")
            words, lemmas = wrong.copy(), (gold if ours > theirs else predicted)[wrong]
            words[wrong] = _rewritten(lemmas, without) != lemmas
            yield f"{has} lemmas have {habit}, and {lacks} hardly ever do", mended, words


def _habit_counts(gold: Corpus) -> dict[str, int]:
    return {habit: _count_habit(gold.lemma, without) for habit, without in _LEMMA_HABITS.items()}


def _count_habit(lemmas: Strings, without: Callable[[str], str]) -> int:
    return int(np.sum(_rewritten(lemmas, without) != lemmas))


def _rewritten(lemmas: Strings, without: Callable[[str], str]) -> Strings:
    """Lemmas hold no tab, so one call serves the whole column."""
    return strings(without("\t".join(lemmas.tolist())).split("\t")[: len(lemmas)])
