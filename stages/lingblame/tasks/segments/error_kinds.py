"""What kind of error a word is where an output has words of its own: a wrong form, or a wrong word, say."""

from dataclasses import replace
from itertools import pairwise, takewhile
from operator import eq

import numpy as np

from lingblame.core.corpus import Annotate, Corpus
from lingblame.core.items import Evaluation, Items, Note, OutputWords
from lingblame.formats.running_text import letters, with_bare_forms
from lingblame.support.arrays import Bools, Ints, Strings, map_distinct, strings
from lingblame.tasks.segments.parallel import best_places

WRONG_FORM, WRONG_WORD = "wrong form", "wrong word"


def lemma_keys(words: Corpus) -> Strings:
    """Empty where the lemma is unknown. Case and the marks between a compound's parts do not count."""
    return map_distinct(letters, words.lemma)


def counterparts(gold: Corpus, output: OutputWords) -> Ints:
    """For each gold word, its word in the output, or -1."""
    own, is_paired = np.full(len(gold), -1), output.gold_word >= 0
    own[output.gold_word[is_paired]] = np.flatnonzero(is_paired)
    return own


def at(values: Strings, index: Ints) -> Strings:
    """None where the index is -1."""
    return np.append(values, strings([None]))[index]


def tagged_output(output: OutputWords, needed: Bools, annotate: Annotate | None) -> OutputWords:
    """Annotate the output in the sentences that are marked, since tagging is the slowest step."""
    if annotate is None or not needed.any():
        return output
    words, tagged = output.words, annotate(output.words.select(np.flatnonzero(needed)))
    lemma, upos, feats = words.lemma.copy(), words.upos.copy(), words.feats.copy()
    chosen = needed[words.sentence]
    lemma[chosen], upos[chosen], feats[chosen] = tagged.lemma, tagged.upos, tagged.feats
    return replace(output, words=replace(words, lemma=lemma, upos=upos, feats=feats))


def with_analyses(
    evaluation: Evaluation, gold: Corpus, same: Bools, wrong_form: Bools, undecided: Bools
) -> Evaluation:
    """Add the output's lemmas and tags. FEATS compare only within a lemma, so a wrong word gets none.

    A word that is the `same` as gold's takes gold's analysis, so that the tagger's errors are no confusions.
    """
    output = evaluation.output_words
    assert output is not None
    own, words = counterparts(gold, output), output.words
    predicted = {**evaluation.predicted, "label": at(words.form, own)}
    if (gold.upos == "_").all():
        return replace(evaluation, predicted=predicted)
    for name in ("lemma", "upos", "feats"):
        known = wrong_form if name == "feats" else ~undecided
        analyses = at(getattr(words, name), np.where(known, own, -1))
        predicted[name] = np.where(same, getattr(gold, name), analyses)
    note = (
        f"{words.name}: for {int(undecided.sum()):,} wrong words a lemma is unknown, so wrong forms are "
        "not told from wrong words; give --tagger, or this output as --tagged too"
    )
    notes = (Note(note),) if 20 * undecided.sum() > evaluation.items.wrong.sum() else ()
    return replace(evaluation, predicted=predicted, notes=(*evaluation.notes, *notes))


SUBSTITUTION, DELETION, INSERTION = "substitution", "deletion", "insertion"
_SURFACE, _BOUNDARY = "case or punctuation", "word boundary"
_MAX_COMPARISONS = 2_500


def explain_substitutions(evaluation: Evaluation, gold: Corpus, annotate: Annotate | None) -> Evaluation:
    assert evaluation.output_words is not None
    output = replace(evaluation.output_words, words=with_bare_forms(evaluation.output_words.words))
    spelt, written = map_distinct(letters, gold.form), map_distinct(letters, output.words.form)
    output, recut = _repaired(gold, output, evaluation.items, spelt, written)
    own = counterparts(gold, output)
    replaced = evaluation.items.wrong & (own >= 0)
    same_letters = replaced & (spelt == at(written, own))
    recut &= replaced & ~same_letters
    other = replaced & ~same_letters & ~recut
    output = tagged_output(
        output, np.bincount(gold.sentence[other], minlength=gold.sentence_count) > 0, annotate
    )
    lemma, own_lemma = lemma_keys(gold), at(lemma_keys(output.words), own)
    known = other & (gold.lemma != "_") & (at(output.words.lemma, own) != "_")
    wrong_form = known & (lemma == own_lemma)
    kinds = {_SURFACE: same_letters, _BOUNDARY: recut, WRONG_FORM: wrong_form, WRONG_WORD: known}
    names = ["", *(f"{SUBSTITUTION}: {kind}" for kind in kinds), SUBSTITUTION, DELETION]
    kind = strings(names)[
        np.select([*kinds.values(), replaced, evaluation.items.wrong], range(1, len(names)))
    ]
    refined = replace(evaluation, output_words=output, items=replace(evaluation.items, kind=kind))
    return with_analyses(
        refined,
        gold,
        (evaluation.items.labelled & ~evaluation.items.wrong) | same_letters,
        wrong_form,
        other & ~known,
    )


def _repaired(
    gold: Corpus, output: OutputWords, items: Items, spelt: Strings, written: Strings
) -> tuple[OutputWords, Bools]:
    """Between two right words, pair those that are most alike, which leaves the count of each edit as it is.

    Also marks the gold words of a stretch whose letters are right, and whose spaces are not.
    """
    gold_word, recut = output.gold_word.copy(), np.zeros(len(gold), dtype=np.bool_)
    right = items.labelled & ~items.wrong
    sides = _stretches(gold, right), _stretches(output.words, np.append(right, False)[gold_word])
    for a, b, c, d in np.hstack(sides)[(np.diff(sides[0]) * np.diff(sides[1]) > 1)[:, 0]].tolist():
        if not items.labelled[a:b].all():
            continue
        ours, theirs = spelt[a:b].tolist(), written[c:d].tolist()
        recut[a:b] = _cut_otherwise(ours, theirs)
        if len(ours) > len(theirs) and len(ours) * len(theirs) <= _MAX_COMPARISONS:
            gold_word[c:d] = a + _likest(theirs, ours)
        elif len(ours) < len(theirs) and len(ours) * len(theirs) <= _MAX_COMPARISONS:
            gold_word[c:d] = -1
            gold_word[c + _likest(ours, theirs)] = np.arange(a, b)
    return replace(output, gold_word=gold_word), recut


def _stretches(words: Corpus, is_right: Bools) -> Ints:
    """The start and end of what lies before each right word and each sentence's end, even if nothing."""
    right = np.flatnonzero(is_right)
    starts, ends = np.concatenate([right + 1, words.starts[:-1]]), np.concatenate([right, words.starts[1:]])
    return np.column_stack([np.sort(starts), np.sort(ends)])


def _cut_otherwise(ours: list[str], theirs: list[str]) -> list[bool]:
    """Marks a word that the output splits in two, or joins to its neighbour."""
    halves = {one + other for one, other in pairwise(theirs) if one and other}
    whole, is_same = set(theirs), "".join(ours) == "".join(theirs)
    joined = [bool(one and other) and one + other in whole for one, other in pairwise(ours)]
    return [
        is_same or word in halves or any(joined[max(index - 1, 0) : index + 1])
        for index, word in enumerate(ours)
    ]


def _likest(fewer: list[str], more: list[str]) -> Ints:
    """For each of the fewer words its place among the others, in order, so that they are most alike."""
    slack = len(more) - len(fewer)
    return np.array(
        best_places(
            [
                [_likeness(word, other) for other in more[index : index + slack + 1]]
                for index, word in enumerate(fewer)
            ]
        )
    )


def _likeness(one: str, other: str) -> float:
    """The share of two words that their common beginning or end makes up."""
    common = max(sum(takewhile(bool, map(eq, one[::step], other[::step]))) for step in (1, -1))
    return common / max(len(one), len(other), 1)
