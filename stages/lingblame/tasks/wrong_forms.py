"""Tell the right lemma in a wrong form from a wrong word, where an output has words of its own."""

from dataclasses import replace

import numpy as np

from lingblame.core.corpus import Corpus
from lingblame.core.items import Evaluation, Note, OutputWords
from lingblame.core.task import Annotate
from lingblame.formats.running_text import letters
from lingblame.support.arrays import Bools, Ints, Strings, map_distinct, strings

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
