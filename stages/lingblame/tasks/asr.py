"""Speech recognition: a reference word is wrong if the transcript substitutes or deletes it."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import Annotated, Any, ClassVar, Literal

import numpy as np
import pandas as pd
import regex
from pydantic import BeforeValidator, Field

from lingblame.core.corpus import Corpus
from lingblame.core.family import Cause, ColumnUse, Context, TokenFamily, WordColumn
from lingblame.core.items import Evaluation, Items, Note, OutputWords, per_sentence
from lingblame.core.metric import Counts, ratio_metric
from lingblame.core.scale import Scale
from lingblame.core.task import Task, Wording
from lingblame.formats.inputs import Input
from lingblame.formats.running_text import (
    CHARACTER,
    has_unspaced,
    is_unspaced,
    running,
    sample_of,
    with_bare_forms,
)
from lingblame.formats.segments import Segments
from lingblame.support.arrays import Ints, Strings, map_distinct, strings
from lingblame.support.edit_paths import align
from lingblame.tasks.segments.error_kinds import (
    DELETION,
    INSERTION,
    SUBSTITUTION,
    at,
    counterparts,
    explain_substitutions,
)
from lingblame.tasks.segments.normalising import Normalising, normaliser, with_dotless_i
from lingblame.tasks.segments.parallel import Paired, pair_speech
from lingblame.tasks.segments.references import (
    LISTED,
    MISLEADING_POINTS,
    SPECIAL_TOKEN,
    Hypotheses,
    Reference,
    TextOptions,
    has_subword_marks,
    on_runaways,
    on_special_tokens,
    read_hypotheses,
    read_reference,
    read_text_of,
    words_of,
)
from lingblame.tasks.segments.transcripts import Reader, Transcripts, sclite_counts
from lingblame.tasks.words.matching import FAULTS

WER, CER, WER_VERBATIM, CER_VERBATIM, WER_SCLITE = METRICS = tuple(
    ratio_metric(name, title, {"edits": 100}, {"gold": 1}, higher_is_better=False)
    for name, title in {
        "wer": "WER",
        "cer": "CER",
        "wer_verbatim": "verbatim WER",
        "cer_verbatim": "verbatim CER",
        "wer_sclite": "WER by sclite's rules",
    }.items()
)

# To jiwer, a lone tab or no-break space does not end a word.
_VERBATIM = Reader(str, re.compile(r"\S+(?:[^\S ]\S+)*"))
_NO_BREAK_SPACE = re.compile(r"\S[\u00a0\u2007\u202f]\S")
_CAPITAL_OR_SIGN = regex.compile(r"[\p{Lu}\p{P}\p{S}]")
_SIGN_AS_LETTER = re.compile(r"[a-z][A-Z]|[$*<>|{}~^@\\][A-Za-z]")
_AS_WRITTEN = Cause(
    "case_and_punctuation",
    "case and punctuation",
    ("no", "yes"),
    reference="no capital or punctuation in the reference",
    exposed="a capital or punctuation in the reference",
)


def _method(value: Any) -> Any:
    return {"true": "basic", "false": "none"}.get(str(value).lower(), value)


def _replacements(value: Any) -> Any:
    """On the command line, each is `OLD=NEW`."""
    if not isinstance(value, str | list | tuple):
        return value
    pairs = [str(each).partition("=") for each in ([value] if isinstance(value, str) else value)]
    if not all(old.strip() and sign for old, sign, _ in pairs):
        raise ValueError("write each replacement as OLD=NEW")
    return {old: new for old, _, new in pairs}


class AsrOptions(TextOptions):
    noun: ClassVar[str] = "utterance"
    is_speech: ClassVar[bool] = True

    normalize: Annotated[Normalising, BeforeValidator(_method)] = "basic"
    replace: Annotated[dict[str, str], BeforeValidator(_replacements)] = Field(default_factory=dict)
    fillers: Annotated[tuple[str, ...], LISTED] = ()
    unit: Literal["auto", "word", "character"] = "auto"
    long_form: bool = False
    """Whether the lines of an output are to be joined, since they are not the reference's utterances."""

    def pair(self, reference: Segments, output: Segments) -> Paired:
        return pair_speech(reference, output, lenient=self.lenient, long_form=self.long_form)


def read_gold(files: Sequence[Input], outputs: Sequence[Input], options: AsrOptions) -> Corpus:
    segments = read_reference(files[0], outputs, options)
    reader, notes = _reader(segments, options), []
    texts = reader.texts(segments)
    if options.normalize != "none":
        notes.append(
            f"reference and outputs are normalised (normalize={options.normalize}); wer_verbatim and "
            "cer_verbatim score them as they are written"
        )
    if options.unit == "character" or reader.word is CHARACTER:
        which = "characters" if options.unit == "character" else "the characters of scripts without spaces"
        notes.append(f"{segments.name}: {which} are judged in place of words, also in WER")
    words = with_bare_forms(words_of(segments, texts, reader.word.findall))
    return Reference.of(words, segments, [texts], options, notes)


def read_train(file: Input, options: AsrOptions) -> Corpus:
    segments = read_text_of(file, options)
    reader = _reader(segments, options)
    return with_bare_forms(words_of(segments, reader.texts(segments), reader.word.findall))


def evaluate(gold: Corpus, file: Input, options: AsrOptions) -> Evaluation:
    assert isinstance(gold, Reference)
    given, reader = read_hypotheses(gold, file, options), _reader(gold.segments, options)
    sides = _in_one_case(gold.segments, given) if options.normalize == "basic" else (gold.segments, given)
    texts = Transcripts.of(*sides, reader)
    words = words_of(given.segments, texts.output, reader.word.findall)
    # With alternations, the words that were said depend on the output.
    said = strings([None] * len(gold))
    said[texts.judged] = [word for text in texts.reference for word in reader.word.findall(text)]
    output = _aligned(gold, said, words)
    own = counterparts(gold, output)
    form = at(words.form, own)
    wrong = np.asarray(form != said)
    inserted = per_sentence(words, output.gold_word < 0)[:, 0]
    is_respaced = options.normalize != "none" and options.unit != "word"
    counts = {
        WER.name: per_sentence(gold, wrong, texts.judged) + np.outer(inserted, [1, 0]),
        CER.name: texts.character_counts((lambda text: running(text.split())) if is_respaced else str.strip),
        **_official_counts(gold, given),
    }
    kind = strings(["", SUBSTITUTION, DELETION])[wrong * (1 + (own < 0))]
    forced_by = strings(["", FAULTS])[(wrong & given.missing[gold.sentence]) * 1]
    return Evaluation(
        items=Items.of_errors(kind, texts.judged, forced_by=forced_by, extra={INSERTION: inserted}),
        counts=counts,
        label=gold.form,
        predicted={"label": form},
        output_words=output,
        notes=(
            *on_runaways(gold, words, WER, counts),
            *given.notes,
            *on_special_tokens(gold, given.segments, "the option fillers drops them", reader.normalise),
            *_on_surface(gold, given, options, counts[WER.name]),
        ),
        tallies={
            "substitutions": int(np.sum(kind == SUBSTITUTION)),
            "deletions": int(np.sum(kind == DELETION)),
            "insertions": int(inserted.sum()),
        },
    )


def _reader(reference: Segments, options: AsrOptions) -> Reader:
    has_characters = is_unspaced if options.normalize == "none" else has_unspaced
    word = re.compile(r"\S" if options.unit == "character" else r"\S+")
    return Reader(
        normaliser(options.normalize, dict.fromkeys(options.fillers, "") | options.replace),
        CHARACTER if options.unit == "auto" and has_characters(reference.texts) else word,
    )


def _in_one_case(reference: Segments, given: Hypotheses) -> tuple[Segments, Hypotheses]:
    """Each side says what the other's capital I stands for, so that no language need be known."""
    ours, theirs = list(reference.texts), list(given.segments.texts)
    for rows in given.recordings or ([row] for row in range(len(ours))):
        one, other = ([side[row] for row in rows] for side in (ours, theirs))
        for row, *texts in zip(rows, with_dotless_i(one, other), with_dotless_i(other, one), strict=True):
            ours[row], theirs[row] = texts
    return replace(reference, texts=ours), replace(given, segments=replace(given.segments, texts=theirs))


def _aligned(gold: Corpus, said: Strings, words: Corpus) -> OutputWords:
    judged = np.flatnonzero(pd.notna(said))
    number: Ints = pd.factorize(np.concatenate([said[judged], words.form]))[0]
    paired = align(
        number[: len(judged)], np.searchsorted(judged, gold.starts), number[len(judged) :], words.starts
    )
    return OutputWords(words, np.append(judged, -1)[paired], words.sentence)


def _official_counts(gold: Reference, given: Hypotheses) -> dict[str, Counts]:
    """As jiwer counts by default, and for sclite's own formats as that does."""
    texts = Transcripts.of(gold.segments, given, _VERBATIM)
    counts: dict[str, Counts] = {
        WER_VERBATIM.name: texts.word_counts(),
        CER_VERBATIM.name: texts.character_counts(str.strip),
    }
    by_sclite = sclite_counts(gold.segments, given)
    return counts if by_sclite is None else counts | {WER_SCLITE.name: by_sclite}


def _on_surface(gold: Reference, given: Hypotheses, options: AsrOptions, counts: Counts) -> Iterator[Note]:
    """What the user should know of differences that are not in the words."""
    for side in (gold.segments, given.segments):
        is_gold = side is gold.segments
        if has_subword_marks(side.texts):
            text = f"{side.name}: has the marks of subwords, @@ or ▁, whose pieces count as words; join them"
            yield Note(text, undermines=True, about_gold=is_gold)
        if _NO_BREAK_SPACE.search(" ".join(side.texts)):
            yield Note(
                f"{side.name}: a no-break space separates words, except in wer_verbatim", about_gold=is_gold
            )
    if options.normalize != "none":
        words = SPECIAL_TOKEN.sub(" ", sample_of(gold.segments.texts)).split()
        if 5 * sum(bool(_SIGN_AS_LETTER.search(word)) for word in words) > len(words):
            text = (
                f"{gold.name}: capitals or signs seem to be letters, as in Buckwalter or X-SAMPA. "
                "Normalising hides errors in them, so set the option normalize=false"
            )
            yield Note(text, undermines=True, about_gold=True)
        return
    reader = _reader(gold.segments, options.model_copy(update={"normalize": "basic"}))
    normalised = Transcripts.of(*_in_one_case(gold.segments, given), reader)
    as_given, wer = WER.of(counts), WER.of(normalised.word_counts())
    if as_given is not None and wer is not None and round(as_given - wer, 2) > 0:
        text = (
            f"{as_given - wer:.2f} points of the WER of {as_given:.2f} are only case, punctuation or Unicode "
            f"form: with the option normalize=true, it is {wer:.2f}"
        )
        yield Note(text, undermines=as_given - wer >= MISLEADING_POINTS, points=as_given - wer)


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
        sides=("Reference", "Transcript"),
    ),
    scale=Scale("WER"),
    metrics=METRICS,
    tracked=(CER.name,),
    read_gold=read_gold,
    read_train=read_train,
    evaluate=evaluate,
    explain=explain_substitutions,
    options=AsrOptions,
    open_labels=True,
    families=(TokenFamily("asr", _as_written),),
)
