"""What the tasks share whose gold is a reference text: their options, and the reading of both sides."""

import re
from collections import Counter
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, fields, replace
from typing import Annotated, Any, ClassVar, Self

import numpy as np
from pydantic import BeforeValidator

from lingblame.core.corpus import Corpus
from lingblame.core.items import Note
from lingblame.core.metric import Counts, Metric
from lingblame.core.task import LenientOptions
from lingblame.features.tagged_text import TaggedText
from lingblame.formats.inputs import Input
from lingblame.formats.segments import Layout, Reading, Segments, filled_length, read_segments
from lingblame.support.arrays import Bools, strings
from lingblame.support.errors import LingblameError
from lingblame.support.wording import counted
from lingblame.tasks.segments.parallel import Paired, pair

MISLEADING_POINTS = 1
"""A note on what moves a score by this much is a warning."""

SPECIAL_TOKEN = re.compile(
    r"<\|[^\s|]+\|>|<+/?[A-Za-z_][\w-]*>+|\[(?:[A-Z_]{3,}|noise|laughter|music|unk)\]|>>\w+<<|__\w+__"
    r"|\b[a-z]{2,3}_[A-Z](?:[a-z]{3}|[A-Z])\b"
)
"""Such as `<pad>`, `<|en|>`, `[UNK]`, `<PERIOD>`, and the language codes of NLLB and mBART."""

_SUBWORD_MARK = re.compile(r"(?<=\S)@@( |$)|▁")
_RUNAWAY_WORDS, _RUNAWAY_FACTOR = 20, 3


def _listed(value: Any) -> Any:
    """On the command line, an option is repeated, or has commas between its values."""
    values = [value] if isinstance(value, str) else value
    if not (isinstance(values, list | tuple) and all(isinstance(each, str) for each in values)):
        return value
    return [item.strip() for each in values for item in each.split(",") if item.strip()]


LISTED = BeforeValidator(_listed)


class TextOptions(LenientOptions):
    noun: ClassVar[str] = "segment"
    is_speech: ClassVar[bool] = False

    layout: Layout = "auto"
    reference_column: str | None = None
    output_column: str | None = None
    id_column: str | None = None
    keep_columns: Annotated[tuple[str, ...], BeforeValidator(lambda x: [x] if isinstance(x, str) else x)] = ()
    """Columns of the reference's table that say something of each segment, such as the speaker's accent."""

    def pair(self, reference: Segments, output: Segments) -> Paired:
        return pair(reference, output, lenient=self.lenient)


@dataclass(frozen=True, eq=False, kw_only=True)
class Reference(Corpus):
    """The words of a reference, with a sentence for each segment, even an empty one."""

    segments: Segments
    """As they were read."""
    texts: tuple[list[str], ...]
    """As they are scored: this reference, and any further ones."""
    options: TextOptions

    @classmethod
    def of(
        cls,
        words: Corpus,
        segments: Segments,
        texts: Sequence[list[str]],
        options: TextOptions,
        notes: Sequence[str],
    ) -> Self:
        if not len(words):
            raise LingblameError(f"{segments.name}: holds no word")
        ids = {"sent_id": strings(list(known))} if (known := segments.distinct_ids) else {}
        said = (
            *(f"{segments.name}: {note}" for note in segments.notes),
            *notes,
            *_on_empty(segments, options),
        )
        words = replace(words, metadata={**ids, **words.metadata, **segments.metadata}, notes=said)
        return cls(
            **{each.name: getattr(words, each.name) for each in fields(Corpus)},
            segments=segments,
            texts=tuple(texts),
            options=options,
        )


@dataclass(frozen=True)
class Hypotheses:
    """An output's text for each segment of the reference."""

    segments: Segments
    missing: Bools
    notes: tuple[Note, ...]
    recordings: Sequence[Sequence[int]]
    """As in `Paired`."""


def read_text_of(file: Input, options: TextOptions, first: Segments | None = None) -> Segments:
    """A reference, a further one beside the `first`, or training data."""
    kept = options.keep_columns if file.role != "train" and first is None else ()
    reading = Reading(
        "reference",
        options.layout,
        options.reference_column,
        options.id_column,
        kept,
        options.is_speech,
        first,
    )
    segments = read_segments(file, reading)
    if kept and segments.column is None:
        raise LingblameError(f"{file.name}: is no table, so the option keep_columns has no use")
    return segments


def read_reference(file: Input, outputs: Sequence[Input], options: TextOptions) -> Segments:
    """A blank line at the end is a segment only if an output has text for it."""
    segments = read_text_of(file, options)
    size = filled_length(segments.texts)
    if size == len(segments.texts) or segments.layout != "lines":
        return segments
    for output in outputs:
        try:
            texts = _read_output(segments, output, options).texts
        except LingblameError:
            # It is refused when its turn comes.
            continue
        if len(texts) == len(segments.texts) and _filled(texts) > _filled(segments.texts):
            size = max(size, filled_length(texts))
    return replace(segments, texts=segments.texts[:size], lines=segments.lines[:size])


def read_hypotheses(gold: Reference, file: Input, options: TextOptions) -> Hypotheses:
    given = _read_output(gold.segments, file, options)
    if options.id_column and not any(each.ids for each in (gold.segments, given)):
        raise LingblameError(f"{given.name}: neither it nor {gold.name} has the column {options.id_column}")
    paired = options.pair(gold.segments, given)
    notes = (
        *(Note(text, about_gold=True) for text in gold.notes),
        *(Note(f"{given.name}: {note}") for note in given.notes if note not in gold.segments.notes),
        *map(Note, paired.notes),
        *(Note(text, undermines=True) for text in paired.warnings),
    )
    segments = replace(given, texts=[text or "" for text in paired.texts], lines=paired.lines)
    return Hypotheses(segments, np.array([text is None for text in paired.texts]), notes, paired.recordings)


def words_of(segments: Segments, texts: Sequence[str], split: Callable[[str], list[str]]) -> Corpus:
    """With the annotation that a frame of words gave, if any."""
    sentences = list(map(split, texts))
    line = np.repeat(np.asarray(segments.lines[: len(texts)], dtype=np.int64), list(map(len, sentences)))
    words = replace(Corpus.of_words(segments.name, sentences, line), unit=segments.unit)
    is_tagged = segments.words is not None and (segments.words.upos != "_").any()
    return TaggedText([segments.words]).annotate(words) if is_tagged and segments.words else words


def has_subword_marks(texts: Sequence[str]) -> bool:
    """Those of BPE or SentencePiece, in a hundredth of the texts."""
    return 100 * sum(bool(_SUBWORD_MARK.search(text)) for text in texts) >= len(texts) > 0


def without_subword_marks(text: str) -> str:
    return text.replace(" ", "").replace("▁", " ").strip() if "▁" in text else _SUBWORD_MARK.sub("", text)


def on_special_tokens(
    gold: Reference, output: Segments, remedy: str, normalise: Callable[[str], str] = str
) -> Iterator[Note]:
    """Those that only one side has, and that `normalise` leaves. In a hundredth of the texts, a warning."""
    sides = (gold.segments, output)
    found = [list(map(SPECIAL_TOKEN.findall, side.texts)) for side in sides]
    for side, own, other in zip(sides, found, reversed(found), strict=True):
        shared = {token.lower() for tokens in other for token in tokens}
        counts = Counter(token for tokens in own for token in tokens if token.lower() not in shared)
        if lone := [token for token, _ in counts.most_common() if normalise(token).strip()]:
            texts = len(own) - sum(map(set(lone).isdisjoint, own))
            text = (
                f"{side.name}: has tokens that the other side lacks, in {counted(texts, gold.options.noun)}: "
                f"{' '.join(lone):.120}. They are scored as text; {remedy}"
            )
            yield Note(text, undermines=100 * texts >= len(own))


def on_runaways(
    gold: Reference, words: Corpus, metric: Metric, counts: Mapping[str, Counts]
) -> Iterator[Note]:
    """A decoder that loops on one input can cost more than all its other errors together."""
    said, written = np.diff(gold.starts), np.diff(words.starts)
    surplus = written - said
    is_runaway = (surplus >= _RUNAWAY_WORDS) & (written >= _RUNAWAY_FACTOR * said)
    score, rest = (metric.of(each) for each in (counts[metric.name], counts[metric.name][~is_runaway]))
    if not is_runaway.any() or score is None or rest is None:
        return
    worst, noun = int(np.where(is_runaway, surplus, 0).argmax()), gold.options.noun
    ids = gold.segments.distinct_ids
    others = int(is_runaway.sum()) - 1
    ending = " ".join(words.form[words.starts[worst] : words.starts[worst + 1]][-8:])
    text = (
        f"{words.place(words.starts[worst])}: {noun} {ids[worst][:80] if ids else worst + 1} runs on for "
        f"{written[worst]:,} words where the reference has {said[worst]:,}, as when a decoder loops "
        f"(“… {ending:.80}”). {metric.title} is {score:.2f}, and {rest:.2f} without it"
    )
    text += f" and {others:,} more like it" if others else ""
    points = abs(score - rest)
    yield Note(text, undermines=points >= min(MISLEADING_POINTS, score / 10), points=points)


def _read_output(gold: Segments, file: Input, options: TextOptions) -> Segments:
    """One table may hold the reference and several outputs, each in a column with its system's name."""
    return read_segments(
        file,
        Reading(
            "output", options.layout, options.output_column, options.id_column, (), options.is_speech, gold
        ),
    )


def _on_empty(reference: Segments, options: TextOptions) -> Iterator[str]:
    """A cell that is missing or null is read as empty too."""
    if empty := [index for index, text in enumerate(reference.texts) if not text.strip()]:
        yield (
            f"{reference.place(empty[0])}: the reference is empty, so whatever an output has there is "
            f"surplus ({counted(len(empty), f'such {options.noun}')})"
        )


def _filled(texts: Sequence[str]) -> int:
    return sum(1 for text in texts if text.strip())
