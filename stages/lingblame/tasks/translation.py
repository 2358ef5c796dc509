"""Machine translation against references: a reference word is wrong if the output lacks it."""

import unicodedata
from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import Literal

import numpy as np
import pandas as pd
import regex

from lingblame.core.corpus import Corpus
from lingblame.core.items import Evaluation, Items, Note, OutputWords
from lingblame.core.scale import Scale
from lingblame.core.task import Annotate, Task, Wording
from lingblame.formats.inputs import Input
from lingblame.formats.parallel import pair
from lingblame.formats.running_text import TOKEN, is_unspaced, letters, sample_of
from lingblame.formats.segments import Segments
from lingblame.support.arrays import Bools, Ints, Strings, map_distinct, strings
from lingblame.support.edit_paths import align
from lingblame.tasks.mt_scores import BLEU, CHRF, Scorer
from lingblame.tasks.references import (
    Reference,
    TextOptions,
    read_hypotheses,
    read_reference,
    read_text_of,
    words_of,
)
from lingblame.tasks.words.matching import FAULTS
from lingblame.tasks.wrong_forms import (
    WRONG_FORM,
    WRONG_WORD,
    at,
    counterparts,
    lemma_keys,
    tagged_output,
    with_analyses,
)

_ABSENT = "missing"
_MISLEADING_POINTS = 1
_PROXY = (
    "a reference word counts as wrong if the output lacks it. This is a proxy: a good translation may choose "
    "other words, so compare the rates of words and of systems, and take none for a rate of true errors"
)


class TranslationOptions(TextOptions):
    bleu_tokenizer: Literal["auto", "13a", "intl", "zh", "char", "none", "ja-mecab", "ko-mecab"] = "auto"


def read_gold(files: Sequence[Input], outputs: Sequence[Input], options: TranslationOptions) -> Corpus:
    """The first reference gives the words. All give the scores."""
    first = read_reference(files[0], outputs, options, may_have_ids=False)
    plain = options.model_copy(update={"keep_columns": ()})
    others = [pair(first, read_text_of(file, plain, may_have_ids=False)) for file in files[1:]]
    texts = [first.texts, *([text or "" for text in each.texts] for each in others)]
    notes = [_PROXY, *(note for each in others for note in (*each.notes, *each.warnings))]
    if others:
        notes.append(f"the words that are judged are those of the first reference, {first.name}")
    return Reference.of(words_of(first, first.texts, TOKEN.findall), first, texts, files[0], options, notes)


def read_train(file: Input, options: TranslationOptions) -> Corpus:
    segments = read_text_of(file, options, may_have_ids=False)
    return words_of(segments, segments.texts, TOKEN.findall)


def evaluate(gold: Corpus, file: Input, options: TranslationOptions) -> Evaluation:
    assert isinstance(gold, Reference)
    given = read_hypotheses(gold, file, options, may_have_ids=False)
    words = words_of(given.segments, given.segments.texts, TOKEN.findall)
    scorer = gold.derived(_scorer)
    output = OutputWords(words, _same_words(gold, words), words.sentence)
    own = counterparts(gold, output)
    labelled = map_distinct(letters, gold.form) != ""
    wrong = labelled & (own < 0)
    forced_by = strings(["", FAULTS])[(wrong & given.missing[gold.sentence]) * 1]
    signature = Note(f"sacrebleu's signatures: {scorer.signature}", about_gold=True)
    counts = scorer.counts(given.segments.texts)
    return Evaluation(
        items=Items.of_errors(strings(["", _ABSENT])[wrong * 1], labelled, forced_by=forced_by),
        counts=counts,
        label=gold.form,
        predicted={"label": at(words.form, own)},
        output_words=output,
        notes=(*given.notes, *_on_unicode(gold, given.segments, counts[CHRF.name]), signature),
    )


def explain(evaluation: Evaluation, gold: Corpus, annotate: Annotate | None) -> Evaluation:
    """A missing word is in a wrong form if a word of the output that matches no other has its lemma."""
    assert evaluation.output_words is not None
    wrong = evaluation.items.wrong
    needed = np.bincount(gold.sentence[wrong], minlength=gold.sentence_count) > 0
    output = tagged_output(evaluation.output_words, needed, annotate)
    words, lemma, own_lemma = output.words, lemma_keys(gold), lemma_keys(output.words)
    is_spare = (output.gold_word < 0) & (map_distinct(letters, words.form) != "")
    found = _pair_equal(gold, words, _numbers(lemma, own_lemma), wrong & (lemma != ""), is_spare)
    wrong_form = np.isin(np.arange(len(gold)), found)
    is_untagged = (
        np.bincount(words.sentence[is_spare & (words.upos == "_")], minlength=gold.sentence_count) > 0
    )
    undecided = wrong & ~wrong_form & ((lemma == "") | is_untagged[gold.sentence])
    names = strings(["", _ABSENT, WRONG_FORM, f"{WRONG_WORD} or none"])
    refined = replace(
        evaluation,
        output_words=replace(output, gold_word=np.maximum(output.gold_word, found)),
        items=replace(evaluation.items, kind=names[np.select([undecided, wrong_form, wrong], [1, 2, 3])]),
    )
    return with_analyses(refined, gold, evaluation.items.labelled & ~wrong, wrong_form, undecided)


def _on_unicode(gold: Reference, output: Segments, counts: Ints) -> Iterator[Note]:
    """sacrebleu takes a letter with its accent for another than the same letter followed by that accent."""
    sides = (*gold.texts, output.texts)
    uncomposed = [
        index
        for index, texts in enumerate(zip(*sides, strict=True))
        if not all(unicodedata.is_normalized("NFC", text) for text in texts)
    ]
    if not uncomposed:
        return
    *references, texts = (
        [unicodedata.normalize("NFC", side[index]) for index in uncomposed] for side in sides
    )
    composed = counts.copy()
    composed[uncomposed] = Scorer(references, "none").counts(texts)[CHRF.name]
    before, after = (round(CHRF.of(each) or 0, 2) for each in (counts, composed))
    if after > before:
        text = (
            f"{output.name}: differs from the reference in Unicode normalisation: chrF is {before:.2f}, "
            f"and {after:.2f} with both in NFC"
        )
        yield Note(text, undermines=after - before >= _MISLEADING_POINTS)


def _scorer(gold: Corpus) -> Scorer:
    assert isinstance(gold, Reference)
    assert isinstance(gold.options, TranslationOptions)
    chosen = gold.options.bleu_tokenizer
    return Scorer(gold.texts, _usual_tokenizer(gold.texts[0]) if chosen == "auto" else chosen)


def _usual_tokenizer(reference: list[str]) -> str:
    if not is_unspaced(reference):
        return "13a"
    sample = sample_of(reference)
    return "zh" if regex.search(r"\p{Han}", sample) and not regex.search(r"\p{Hiragana}", sample) else "char"


def _same_words(gold: Corpus, words: Corpus) -> Ints:
    """For each output word, a gold word of its segment that is spelt alike but for case, or -1.

    Where a word repeats, the occurrences that align in order pair first.
    """
    ours, theirs = _numbers(
        *(map_distinct(lambda form: letters(form) or form, each.form) for each in (gold, words))
    )
    aligned = align(ours, gold.starts, theirs, words.starts)
    aligned[ours[aligned] != theirs] = -1
    is_free = ~np.isin(np.arange(len(gold)), aligned)
    return np.maximum(aligned, _pair_equal(gold, words, (ours, theirs), is_free, aligned < 0))


def _numbers(ours: Strings, theirs: Strings) -> tuple[Ints, Ints]:
    number = pd.factorize(np.concatenate([ours, theirs]))[0]
    return number[: len(ours)], number[len(ours) :]


def _pair_equal(gold: Corpus, words: Corpus, keys: tuple[Ints, Ints], free: Bools, spare: Bools) -> Ints:
    """For each `spare` output word, the first `free` gold word left in its segment with its key, or -1."""
    waiting: dict[tuple[int, int], list[int]] = {}
    for word in np.flatnonzero(free)[::-1].tolist():
        waiting.setdefault((gold.sentence[word], keys[0][word]), []).append(word)
    found = np.full(len(words), -1)
    for word in np.flatnonzero(spare).tolist():
        if candidates := waiting.get((words.sentence[word], keys[1][word])):
            found[word] = candidates.pop()
    return found


TASK = Task(
    name="translation",
    wording=Wording(
        "translation",
        "the output lacks it, which is only a proxy for an error",
        label="word",
        example="text",
        sentence="segment",
    ),
    scale=Scale("reference words that the output lacks, per 100"),
    metrics=(CHRF, BLEU),
    tracked=(BLEU.name,),
    read_gold=read_gold,
    read_train=read_train,
    evaluate=evaluate,
    explain=explain,
    options=TranslationOptions,
    open_labels=True,
    several_gold_files=True,
)
