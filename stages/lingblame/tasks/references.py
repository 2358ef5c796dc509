"""What the tasks share whose gold is a reference text: their options, and the reading of both sides."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, fields, replace
from typing import Annotated, Self

import numpy as np
from pydantic import BeforeValidator

from lingblame.core.corpus import Corpus
from lingblame.core.items import Note
from lingblame.core.task import LenientOptions
from lingblame.features.tagged_text import TaggedText
from lingblame.formats.inputs import Input
from lingblame.formats.parallel import filled_length, pair
from lingblame.formats.segments import Layout, Segments, Wanted, read_segments
from lingblame.support.arrays import Bools, strings
from lingblame.support.errors import LingblameError
from lingblame.support.wording import counted

_PLAIN = ("text", "sentence", "transcript", "transcription", "translation")
_REFERENCE = ("reference", "ref", "gold", "target", *_PLAIN)
_OUTPUT = ("hypothesis", "hyp", "prediction", "pred_text", "inferred", "output", "mt")


class TextOptions(LenientOptions):
    layout: Layout = "auto"
    reference_column: str | None = None
    output_column: str | None = None
    keep_columns: Annotated[tuple[str, ...], BeforeValidator(lambda x: [x] if isinstance(x, str) else x)] = ()
    """Columns of the reference's table that say something of each segment, such as the speaker's accent."""


@dataclass(frozen=True, eq=False, kw_only=True)
class Reference(Corpus):
    """The words of a reference, with a sentence for each segment, even an empty one."""

    segments: Segments
    """As they were read."""
    texts: tuple[list[str], ...]
    """As they are scored: this reference, and any further ones."""
    file_hash: str
    options: TextOptions

    @classmethod
    def of(
        cls,
        words: Corpus,
        segments: Segments,
        texts: Sequence[list[str]],
        file: Input,
        options: TextOptions,
        notes: Sequence[str],
    ) -> Self:
        if not len(words):
            raise LingblameError(f"{segments.name}: holds no word")
        ids = {"sent_id": strings(segments.ids)} if segments.ids and segments.words is None else {}
        said = (*(f"{segments.name}: {note}" for note in segments.notes), *notes, *_on_empty(segments))
        words = replace(words, metadata={**ids, **segments.metadata}, notes=said)
        return cls(
            **{each.name: getattr(words, each.name) for each in fields(Corpus)},
            segments=segments,
            texts=tuple(texts),
            file_hash=file.sha256,
            options=options,
        )


@dataclass(frozen=True)
class Hypotheses:
    """An output's text for each segment of the reference."""

    segments: Segments
    missing: Bools
    notes: tuple[Note, ...]


def read_text_of(file: Input, options: TextOptions, *, may_have_ids: bool) -> Segments:
    """A reference, or training data."""
    kept = {name: name for name in options.keep_columns} if file.role != "train" else {}
    wanted = Wanted("reference_column", options.reference_column, _REFERENCE, options.layout, may_have_ids)
    segments = read_segments(file, replace(wanted, metadata=kept))
    if kept and segments.column is None:
        raise LingblameError(f"{file.name}: is no table, so the option keep_columns has no use")
    return segments


def read_reference(
    file: Input, outputs: Sequence[Input], options: TextOptions, *, may_have_ids: bool
) -> Segments:
    """A blank line at the end is a segment only if an output has text for it."""
    segments = read_text_of(file, options, may_have_ids=may_have_ids)
    size = filled_length(segments.texts)
    if size == len(segments.texts) or segments.ids or segments.column:
        return segments
    for output in outputs:
        try:
            texts = _read_output(segments, "", output, options, may_have_ids).texts
        except LingblameError:
            # It is refused when its turn comes.
            continue
        if len(texts) == len(segments.texts) and _filled(texts) > _filled(segments.texts):
            size = max(size, filled_length(texts))
    return replace(segments, texts=segments.texts[:size], lines=segments.lines[:size])


def read_hypotheses(gold: Reference, file: Input, options: TextOptions, *, may_have_ids: bool) -> Hypotheses:
    given = _read_output(gold.segments, gold.file_hash, file, options, may_have_ids)
    paired = pair(gold.segments, given, lenient=options.lenient)
    notes = (
        *(Note(text, about_gold=True) for text in gold.notes),
        *(Note(f"{given.name}: {note}") for note in given.notes if note not in gold.segments.notes),
        *map(Note, paired.notes),
        *(Note(text, undermines=True) for text in paired.warnings),
    )
    texts = [text or "" for text in paired.texts]
    segments = replace(
        given, texts=texts, lines=given.lines if len(given.lines) >= len(texts) else gold.segments.lines
    )
    return Hypotheses(segments, np.array([text is None for text in paired.texts]), notes)


def words_of(segments: Segments, texts: Sequence[str], split: Callable[[str], list[str]]) -> Corpus:
    """With the annotation that a frame of words gave, if any."""
    sentences = list(map(split, texts))
    line = np.repeat(np.asarray(segments.lines[: len(texts)], dtype=np.int64), list(map(len, sentences)))
    words = replace(Corpus.of_words(segments.name, sentences, line), unit=segments.unit)
    is_tagged = segments.words is not None and (segments.words.upos != "_").any()
    return TaggedText([segments.words]).annotate(words) if is_tagged and segments.words else words


def _read_output(
    gold: Segments, gold_hash: str, file: Input, options: TextOptions, may_have_ids: bool
) -> Segments:
    """One table may hold the reference and several outputs, each in a column with its system's name."""
    own = str(file.system).lower()
    is_gold = bool(gold_hash) and file.sha256 == gold_hash
    usual = [*([] if own in _REFERENCE else [own]), *_OUTPUT, *([] if is_gold else _PLAIN)]
    usual = [name for name in usual if not (is_gold and name == str(gold.column).lower())]
    wanted = Wanted(
        "output_column", options.output_column, usual, options.layout, may_have_ids, set(gold.ids or ())
    )
    return read_segments(file, wanted)


def _on_empty(reference: Segments) -> Iterator[str]:
    """A cell that is missing or null is read as empty too."""
    if empty := [index for index, text in enumerate(reference.texts) if not text.strip()]:
        yield (
            f"{reference.place(empty[0])}: the reference is empty, so whatever an output has there is "
            f"surplus ({counted(len(empty), 'such segment')})"
        )


def _filled(texts: list[str]) -> int:
    return sum(1 for text in texts if text.strip())
