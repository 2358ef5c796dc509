"""Speech recognition: a reference word is wrong if the transcript substitutes or deletes it."""

import re
from collections.abc import Callable, Iterator, Sequence
from itertools import chain
from typing import Annotated, Any, Literal

import numpy as np
import pandas as pd
import regex
from pydantic import BeforeValidator

from lingblame.core.corpus import Corpus
from lingblame.core.family import Cause, ColumnUse, Context, TokenFamily, WordColumn
from lingblame.core.items import Evaluation, Items, Note, OutputWords, per_sentence
from lingblame.core.metric import ratio_metric
from lingblame.core.scale import Scale
from lingblame.core.task import Task, Wording
from lingblame.formats.inputs import Input
from lingblame.formats.running_text import CHARACTER, is_unspaced, with_bare_forms
from lingblame.support.arrays import Ints, map_distinct, strings
from lingblame.support.edit_paths import align, distances
from lingblame.tasks import substitutions
from lingblame.tasks.normalising import Normalising, normalised
from lingblame.tasks.references import (
    Reference,
    TextOptions,
    read_hypotheses,
    read_reference,
    read_text_of,
    words_of,
)
from lingblame.tasks.substitutions import DELETION, INSERTION, SUBSTITUTION
from lingblame.tasks.words.matching import FAULTS
from lingblame.tasks.wrong_forms import at, counterparts

WER = ratio_metric("wer", "WER", {"edits": 100}, {"gold": 1}, higher_is_better=False)
CER = ratio_metric("cer", "CER", {"edits": 100}, {"gold": 1}, higher_is_better=False)

_MISLEADING_POINTS = 1
_NO_BREAK_SPACE = re.compile(r"\S[\u00a0\u2007\u202f]\S")
_CAPITAL_OR_SIGN = regex.compile(r"[\p{Lu}\p{P}\p{S}]")
_AS_WRITTEN = Cause(
    "case_and_punctuation",
    "case and punctuation",
    ("no", "yes"),
    reference="no capital or punctuation in the reference",
    exposed="a capital or punctuation in the reference",
)


def _method(value: Any) -> Any:
    return {"true": "basic", "false": "none"}.get(str(value).lower(), value)


class AsrOptions(TextOptions):
    normalize: Annotated[Normalising, BeforeValidator(_method)] = "none"
    unit: Literal["auto", "word", "character"] = "auto"


def read_gold(files: Sequence[Input], outputs: Sequence[Input], options: AsrOptions) -> Corpus:
    segments = read_reference(files[0], outputs, options, may_have_ids=True)
    texts = normalised(segments.texts, options.normalize, segments.texts)
    split, notes = _splitter(segments.texts, options), []
    if options.normalize != "none":
        notes.append(f"reference and outputs are normalised (normalize={options.normalize})")
    if split is not str.split:
        notes.append(
            f"{segments.name}: characters are judged in place of words, also in WER; "
            "their morphology needs --tagged, as a tagger would see single characters"
        )
    return Reference.of(
        with_bare_forms(words_of(segments, texts, split)), segments, [texts], files[0], options, notes
    )


def read_train(file: Input, options: AsrOptions) -> Corpus:
    segments = read_text_of(file, options, may_have_ids=True)
    texts = normalised(segments.texts, options.normalize, segments.texts)
    return with_bare_forms(words_of(segments, texts, _splitter(segments.texts, options)))


def evaluate(gold: Corpus, file: Input, options: AsrOptions) -> Evaluation:
    assert isinstance(gold, Reference)
    given = read_hypotheses(gold, file, options, may_have_ids=True)
    texts = normalised(given.segments.texts, options.normalize, gold.segments.texts)
    split = _splitter(gold.segments.texts, options)
    words = words_of(given.segments, texts, split)
    output = _aligned(gold, words)
    own = counterparts(gold, output)
    form = at(words.form, own)
    wrong = form != gold.form
    inserted = per_sentence(words, output.gold_word < 0)[:, 0]
    edits = per_sentence(gold, wrong)[:, 0] + inserted
    stripped = [text.strip() for text in gold.texts[0]]
    characters = distances(stripped, [text.strip() for text in texts])
    kind = strings(["", SUBSTITUTION, DELETION])[wrong * 1 + (own < 0)]
    forced_by = strings(["", FAULTS])[given.missing[gold.sentence] * 1]
    notes = _on_surface(gold, words, texts, split, int(edits.sum())) if options.normalize == "none" else ()
    return Evaluation(
        items=Items.of_errors(kind, forced_by=forced_by, extra={INSERTION: inserted}),
        counts={
            WER.name: np.column_stack([edits, np.diff(gold.starts)]),
            CER.name: np.column_stack([characters, list(map(len, stripped))]),
        },
        label=gold.form,
        predicted={"label": form},
        output_words=output,
        notes=(*given.notes, *notes),
        tallies={
            "substitutions": int(np.sum(wrong & (own >= 0))),
            "deletions": int(np.sum(own < 0)),
            "insertions": int(inserted.sum()),
        },
    )


def _splitter(reference: Sequence[str], options: AsrOptions) -> Callable[[str], list[str]]:
    if options.unit == "character":
        return re.compile(r"\S").findall
    return CHARACTER.findall if options.unit == "auto" and is_unspaced(reference) else str.split


def _aligned(gold: Corpus, words: Corpus) -> OutputWords:
    number: Ints = pd.factorize(np.concatenate([gold.form, words.form]))[0]
    return OutputWords(
        words, align(number[: len(gold)], gold.starts, number[len(gold) :], words.starts), words.sentence
    )


def _on_surface(
    gold: Reference, words: Corpus, texts: list[str], split: Callable[[str], list[str]], edits: int
) -> Iterator[Note]:
    """What the user should know of differences that are not in the words."""
    for name, side in ((gold.name, gold.texts[0]), (words.name, texts)):
        joined = " ".join(side)
        if any(space in joined for space in "\u00a0\u2007\u202f") and _NO_BREAK_SPACE.search(joined):
            yield Note(
                f"{name}: a no-break space separates words, as any space does", about_gold=name == gold.name
            )
    errors, size = _normalised_edits(gold, words, split)
    as_given, wer = 100 * edits / len(gold), 100 * errors / max(size, 1)
    if size and round(as_given - wer, 2) > 0:
        text = (
            f"{as_given - wer:.2f} points of the WER of {as_given:.2f} are only case, punctuation or Unicode "
            f"form: with the option normalize=true, it is {wer:.2f}"
        )
        yield Note(text, undermines=as_given - wer >= _MISLEADING_POINTS)


def _normalised_edits(gold: Reference, words: Corpus, split: Callable[[str], list[str]]) -> tuple[int, int]:
    """The edits and the reference words under `normalize=true`. Each distinct word is normalised once."""
    word, forms = pd.factorize(np.concatenate([gold.form, words.form]))
    plain = normalised(forms.tolist(), "basic", gold.segments.texts)
    if plain == forms.tolist():
        return 0, 0
    pieces = list(map(split, plain))
    number = pd.factorize(strings(list(chain.from_iterable(pieces))))[0]
    sizes = np.array(list(map(len, pieces)))
    ends = np.cumsum(np.append(0, sizes[word]))
    items = number[np.arange(ends[-1]) + np.repeat(np.cumsum(sizes)[word] - ends[1:], sizes[word])]
    size = int(ends[len(gold)])
    ours, theirs = items[:size], items[size:]
    paired = align(ours, ends[gold.starts], theirs, ends[len(gold) + words.starts] - size)
    right = np.sum(ours[paired[paired >= 0]] == theirs[paired >= 0])
    return int(size - right + np.sum(paired < 0)), size


def _as_written(context: Context) -> dict[str, WordColumn]:
    """Without this cause, what capitals and full stops cost would fall on first and last words."""
    marked = map_distinct(lambda form: "yes" if _CAPITAL_OR_SIGN.search(form) else "no", context.words.form)
    if (marked == "no").all():
        return {}
    return {
        "has_case_or_punctuation": WordColumn(marked, ColumnUse("capital or punctuation", cause=_AS_WRITTEN))
    }


TASK = Task(
    name="asr",
    wording=Wording(
        "speech recognition",
        "the transcript substitutes or deletes it",
        label="word",
        counted={INSERTION: "inserted words"},
        example="text",
        sentence="utterance",
    ),
    scale=Scale("WER"),
    metrics=(WER, CER),
    tracked=(CER.name,),
    read_gold=read_gold,
    read_train=read_train,
    evaluate=evaluate,
    explain=substitutions.explain,
    options=AsrOptions,
    open_labels=True,
    families=(TokenFamily("asr", _as_written),),
)
