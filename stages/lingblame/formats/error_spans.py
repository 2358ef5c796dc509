"""Translations in which people have marked errors. Each system's segment is a sentence of its own."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field, fields, replace

import numpy as np

from lingblame.core.corpus import Corpus
from lingblame.formats.running_text import TOKEN
from lingblame.support.arrays import Floats, Ints, Strings, strings
from lingblame.support.errors import LingblameError

OMISSION, WITHOUT_WORDS = "omission", "error outside the words"
WORD_COLUMNS = ("kind", "category", "severity", "span", "omitted")


@dataclass(frozen=True)
class Span:
    start: int
    end: int
    """Characters `start:end` of the translation."""
    severity: str
    category: str | None
    weight: float
    """A word in several spans takes the heaviest."""


@dataclass
class Judged:
    """One system's translation of one segment, with what all its judges say."""

    system: str
    segment: str
    text: str
    line: int
    document: str | None = None
    source: str | None = None
    score: float = 0.0
    spans: list[Span] = field(default_factory=list)
    omissions: list[str] = field(default_factory=list)
    """The source words that each lacks; empty if they are not marked."""


@dataclass(frozen=True, eq=False, kw_only=True)
class Judgements(Corpus):
    scores: Floats
    """Of each sentence."""
    marks: dict[str, Strings]
    """The `WORD_COLUMNS`, with None where a word has no such thing."""
    unplaced: dict[str, Ints]
    """By kind, each sentence's errors that cover no word."""
    all_scores: dict[str, list[float]]
    """By system, the score of each segment that it is rated on, even of one that is left out."""

    @classmethod
    def of(
        cls,
        name: str,
        segments: Sequence[Judged],
        notes: Sequence[str],
        unit: str = "line",
        *,
        only_shared: bool,
    ) -> "Judgements":
        """If `only_shared`, a segment is left out unless every system is rated on it."""
        all_scores: dict[str, list[float]] = {}
        for each in segments:
            all_scores.setdefault(each.system, []).append(each.score)
        if only_shared and segments:
            systems = Counter(each.segment for each in segments)
            segments = [each for each in segments if systems[each.segment] == len(all_scores)]
            if not segments:
                raise LingblameError(
                    f"{name}: no segment is rated for all {len(all_scores):,} systems. Give systems that "
                    "share segments, or score each on its own with the option segments=all"
                )
        sentences = [TOKEN.findall(each.text) for each in segments]
        line = np.repeat([each.line for each in segments], list(map(len, sentences)))
        metadata = {
            key: strings([getattr(each, key) for each in segments])
            for key in ("segment", "document", "source", "text")
            if any(getattr(each, key) is not None for each in segments)
        }
        words = replace(
            Corpus.of_words(name, sentences, line),
            metadata=metadata,
            written_by=strings([each.system for each in segments]),
            unit=unit,
            notes=tuple(notes),
        )
        if not len(words):
            raise LingblameError(f"{name}: the translations hold no word")
        marks = {column: strings([None] * len(words)) for column in WORD_COLUMNS}
        outside = [
            _mark(each, {column: values[sentence] for column, values in marks.items()})
            for each, sentence in zip(segments, words.sentences(), strict=True)
        ]
        return cls(
            **{each.name: getattr(words, each.name) for each in fields(Corpus)},
            scores=np.array([each.score for each in segments]),
            marks=marks,
            all_scores=all_scores,
            unplaced={
                OMISSION: np.array([len(each.omissions) for each in segments]),
                WITHOUT_WORDS: np.array(outside),
            },
        )


def _mark(segment: Judged, marks: dict[str, Strings]) -> int:
    """Mark each word that a span touches, and count the spans that touch none."""
    if any(segment.omissions):
        marks["omitted"][:] = " … ".join(dict.fromkeys(filter(None, segment.omissions)))
    if not segment.spans:
        return 0
    starts, ends = np.array([word.span() for word in TOKEN.finditer(segment.text)]).reshape(-1, 2).T
    outside = 0
    for span in sorted(segment.spans, key=lambda span: span.weight):
        covered = (starts < span.end) & (ends > span.start) & (span.end > span.start)
        outside += not covered.any()
        kind = f"{span.category} ({span.severity})" if span.category else span.severity
        values = (kind, span.category, span.severity, segment.text[span.start : span.end].strip())
        for column, value in zip(WORD_COLUMNS, values, strict=False):
            marks[column][covered] = value
    return outside
