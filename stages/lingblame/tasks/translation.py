"""Machine translation against references: a reference word is wrong if the output lacks it."""

import re
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import replace
from typing import Annotated, Literal

import numpy as np
import pandas as pd
from pydantic import BeforeValidator

from lingblame.core.corpus import Annotate, Corpus
from lingblame.core.items import Evaluation, Items, Note, OutputWords
from lingblame.core.metric import Counts
from lingblame.core.scale import Scale
from lingblame.core.task import Task, Wording
from lingblame.formats.inputs import Input
from lingblame.formats.running_text import TOKEN, letters
from lingblame.formats.segments import Segments
from lingblame.formats.text import composed
from lingblame.support.arrays import Bools, Ints, Strings, map_distinct, strings
from lingblame.support.edit_paths import align
from lingblame.support.errors import LingblameError
from lingblame.support.wording import listed
from lingblame.tasks.segments.error_kinds import (
    WRONG_FORM,
    WRONG_WORD,
    at,
    counterparts,
    lemma_keys,
    tagged_output,
    with_analyses,
)
from lingblame.tasks.segments.mt_scores import (
    BLEU,
    CHRF,
    CHRF_PLUS_PLUS,
    TER,
    Scorer,
    tokenizer_fault,
    usual_tokenizer,
)
from lingblame.tasks.segments.parallel import pair
from lingblame.tasks.segments.references import (
    LISTED,
    Reference,
    TextOptions,
    has_subword_marks,
    on_runaways,
    on_special_tokens,
    read_hypotheses,
    read_reference,
    read_text_of,
    without_subword_marks,
    words_of,
)
from lingblame.tasks.words.matching import FAULTS

_ABSENT = "missing"
_TOKENISED = re.compile(r"\w [.,](?: |$)|&apos;|&quot;| @-@ ")
_TOKENISED_SHARE = 0.25
_PROXY = (
    "a reference word counts as wrong if the output lacks it. This is a proxy: a good translation may choose "
    "other words, so compare the rates of words and of systems, and take none for a rate of true errors"
)
_Metric = Annotated[Literal["chrf", "bleu", "chrf++", "ter"], BeforeValidator(lambda name: str(name).lower())]


class TranslationOptions(TextOptions):
    bleu_tokenizer: Literal["auto", "13a", "intl", "zh", "char", "none", "ja-mecab", "ko-mecab"] = "auto"
    metrics: Annotated[tuple[_Metric, ...], LISTED] = ()
    """To be given beside chrF and BLEU."""


def read_gold(files: Sequence[Input], outputs: Sequence[Input], options: TranslationOptions) -> Corpus:
    """The first reference gives the words. All give the scores."""
    first = read_reference(files[0], outputs, options)
    others = [pair(first, read_text_of(file, options, first)) for file in files[1:]]
    texts = [list(first.texts), *([text or "" for text in each.texts] for each in others)]
    notes = [_PROXY, *(note for each in others for note in (*each.notes, *each.warnings))]
    if others:
        notes.append(f"the words that are judged are those of the first reference, {first.name}")
    notes += [
        f"{file.name}: its empty lines are missing references, for which the others serve ({empty:,})"
        for file, own in zip(files[1:], texts[1:], strict=True)
        if (empty := sum(not text.strip() for text in own))
    ]
    return Reference.of(_words(first), first, texts, options, notes)


def read_train(file: Input, options: TranslationOptions) -> Corpus:
    return _words(read_text_of(file, options))


def evaluate(gold: Corpus, file: Input, options: TranslationOptions) -> Evaluation:
    assert isinstance(gold, Reference)
    given = read_hypotheses(gold, file, options)
    words = _words(given.segments)
    scorer, on_scorer = gold.derived(_scorer)
    output = OutputWords(words, _same_words(gold, words), words.sentence)
    own = counterparts(gold, output)
    labelled = map_distinct(letters, gold.form) != ""
    wrong = labelled & (own < 0)
    forced_by = strings(["", FAULTS])[(wrong & given.missing[gold.sentence]) * 1]
    counts = scorer.counts(list(map(composed, given.segments.texts)))
    return Evaluation(
        items=Items.of_errors(strings(["", _ABSENT])[wrong * 1], labelled, forced_by=forced_by),
        counts=counts,
        label=gold.form,
        predicted={"label": at(words.form, own)},
        output_words=output,
        notes=(
            *on_runaways(gold, words, CHRF, counts),
            *given.notes,
            *on_special_tokens(gold, given.segments, "remove them, unless they belong to it"),
            *_on_surface(gold, given.segments, counts),
            *on_scorer,
        ),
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


def _words(segments: Segments) -> Corpus:
    texts = list(map(composed, segments.texts))
    words = words_of(segments, texts, TOKEN.findall)
    return replace(words, metadata={"text": strings(texts)})


def _scorer(gold: Corpus) -> tuple[Scorer, list[Note]]:
    """Another tokenizer would give another BLEU, so there is none if the usual one is not installed."""
    assert isinstance(gold, Reference)
    assert isinstance(gold.options, TranslationOptions)
    references, chosen = [list(map(composed, texts)) for texts in gold.texts], gold.options.bleu_tokenizer
    tokenizer = usual_tokenizer(references[0]) if chosen == "auto" else chosen
    if (fault := tokenizer_fault(tokenizer)) and chosen != "auto":
        raise LingblameError(fault)
    extra = [each for each in (CHRF_PLUS_PLUS, TER) if each.name in gold.options.metrics]
    scorer = Scorer(references, [CHRF, *([] if fault else [BLEU]), *extra], tokenizer)
    notes = [f"sacrebleu's signatures: {scorer.signature}"]
    notes += [f"{fault}. BLEU is left out; bleu_tokenizer=char needs nothing"] if fault else []
    return scorer, [Note(text, about_gold=True) for text in notes]


def _on_surface(gold: Reference, output: Segments, counts: Mapping[str, Counts]) -> Iterator[Note]:
    """What moves the scores, and is not in the words."""
    scores = _scores_with(gold, output, counts, composed)
    if (verbatim := _scores_with(gold, output, counts, str)) != scores:
        yield Note(
            f"{output.name}: it and the reference are scored in Unicode's composed form (NFC). "
            f"sacrebleu takes them as they are, and gives {verbatim}"
        )
    names = [each.name for each in (gold.segments, output) if has_subword_marks(each.texts)]
    if names:
        joined = _scores_with(gold, output, counts, lambda text: composed(without_subword_marks(text)))
        text = (
            f"the marks of subwords, @@ or ▁, are left in {listed(list(dict.fromkeys(names)))}: {scores} "
            f"would be {joined} with the pieces joined"
        )
        yield Note(text, undermines=True)
    sides = [each for each in (gold.segments, output) if _is_tokenised(each.texts)]
    for each in sides:
        text = f"{each.name}: seems to be tokenised; published scores are for detokenised text"
        yield Note(text, undermines=len(sides) == 1, about_gold=each is gold.segments)


def _is_tokenised(texts: Sequence[str]) -> bool:
    return sum(bool(_TOKENISED.search(text)) for text in texts) > max(_TOKENISED_SHARE * len(texts), 1)


def _scores_with(
    gold: Reference, output: Segments, counts: Mapping[str, Counts], change: Callable[[str], str]
) -> str:
    """The scores in words, if `change` took the place of composing both sides."""
    scorer, sides = gold.derived(_scorer)[0], (*gold.texts, output.texts)
    changed = [
        index
        for index, texts in enumerate(zip(*sides, strict=True))
        if any(change(text) != composed(text) for text in texts)
    ]
    counts = {name: each.copy() for name, each in counts.items()}
    if changed:
        *references, texts = ([change(side[index]) for index in changed] for side in sides)
        for name, each in Scorer(references, scorer.metrics, scorer.tokenizer).counts(texts).items():
            counts[name][changed] = each
    return listed([f"{each.title} {each.of(counts[each.name]) or 0:.2f}" for each in scorer.metrics])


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
        sides=("Reference", "Translation"),
    ),
    scale=Scale("reference words that the output lacks, per 100", unit="points of word recall"),
    metrics=(CHRF, BLEU, CHRF_PLUS_PLUS, TER),
    tracked=(BLEU.name,),
    read_gold=read_gold,
    read_train=read_train,
    evaluate=evaluate,
    explain=explain,
    options=TranslationOptions,
    open_labels=True,
    several_gold_files=True,
)
