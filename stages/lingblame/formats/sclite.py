"""Read trn, STM and CTM, as the manual of NIST's sclite defines them (SCTK, doc/infmts.htm)."""

import re
from bisect import bisect_right
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import accumulate, product
from math import prod

from lingblame.formats.text import Text
from lingblame.support.errors import LingblameError, error_at

Choices = list[list[str]]
"""A transcript as its stretches, each with its alternatives: `a { b / @ }` is `[["a"], ["b", ""]]`."""

TRN = re.compile(r"(?P<text>.*)\((?P<id>[^\s()]+)(?: -?\d+)?\)\s*")
"""Sphinx writes a score after the id."""
_TIME = r"(\d+(?:\.\d*)?|\.\d+)"
_STM = re.compile(rf"\s*(\S+)\s+(\S+)\s+(\S+)\s+{_TIME}\s+{_TIME}(?:\s+(<\S*>))?(\s.*)?")
_CTM = re.compile(
    rf"\s*(\S+)\s+(\S+)\s+(?:{_TIME}\s+{_TIME}|\*\s+\*)\s+(\S+)(?:\s+(?:[-+.\de]+|NA)(?:\s.*)?)?\s*"
)
_IGNORED = "ignore_time_segment_in_scoring"
_ALTERNATION_MARKS = {"<ALT_BEGIN>": "{", "<ALT>": "/", "<ALT_END>": "}"}
_HAS_ALTERNATION = re.compile(r"\{[^{}/]*/")
_PIECE = re.compile(r"[{}/]|[^{}/]+")
_TAG = re.compile(r"(?<=[^\s\\]);\S+")
_MAX_ALTERNATIVES = 1_000


@dataclass(frozen=True)
class Timed:
    """A segment of STM, or a word or a whole alternation of CTM."""

    line: int
    recording: str
    channel: str
    start: float
    end: float
    text: str
    speaker: str | None = None

    @property
    def track(self) -> str:
        return f"{self.recording} {self.channel}".lower()

    @property
    def is_ignored(self) -> bool:
        return self.text.lower() == _IGNORED


def timed_layout(name: str, lines: Sequence[str]) -> str | None:
    """`stm` or `ctm`, by a file's name, or else if most of its lines are of that form."""
    if suffix := re.search(r"\.(stm|ctm)(\.(gz|bz2|xz))?$", name.lower()):
        return suffix[1]
    records = [line for line in lines if not line.startswith(";;")]
    for layout, pattern, times in (("ctm", _CTM, slice(2, 4)), ("stm", _STM, slice(3, 5))):
        # Whole numbers alone could be spoken digits.
        fitting = [
            line for line in records if pattern.fullmatch(line) and "." in "".join(line.split()[times])
        ]
        if 2 * len(fitting) > len(records):
            return layout
    return None


def read_stm(text: Text) -> list[Timed]:
    segments = []
    for number, found in _records(text, _STM, "STM: recording, channel, speaker, start, end and words"):
        recording, channel, speaker, start, end, label, words = found.groups("")
        # A transcript may start with the word <unk>, which is no label.
        words = label + words if label.lower() == "<unk>" else words
        segments.append(
            Timed(number, recording, channel, float(start), float(end), _untagged(words), speaker)
        )
    return segments


def read_ctm(text: Text) -> list[Timed]:
    """An alternation takes the time of its last word."""
    words: list[Timed] = []
    held: list[str] = []
    times = 0.0, 0.0
    for number, found in _records(text, _CTM, "CTM: recording, channel, start, duration and a word"):
        recording, channel, start, duration, word = found.groups()
        if start is not None:
            times = float(start), float(start) + float(duration)
        held.append(_ALTERNATION_MARKS.get(word.upper(), _untagged(word)))
        if held.count("{") <= held.count("}"):
            words.append(Timed(number, recording, channel, *times, " ".join(held)))
            held = []
    if held:
        raise error_at(text.name, len(text.lines), "the file ends before <ALT_END>")
    return words


def by_track(pieces: Iterable[Timed]) -> list[Timed]:
    """All that is said on each channel of each recording, in the order of time."""
    tracks: dict[str, list[Timed]] = {}
    for each in sorted(pieces, key=lambda each: each.start):
        tracks.setdefault(each.track, []).append(each)
    joined = (replace(own[0], text=" ".join(each.text for each in own)) for own in tracks.values())
    return sorted(joined, key=lambda each: each.line)


def cut_by_time(segments: Sequence[Timed], words: Iterable[Timed]) -> list[str]:
    """A word goes to the first segment of its track that ends after its midpoint, or else to the last.

    The words of a track that no segment has are left out.
    """
    tracks: dict[str, list[int]] = {}
    for index in sorted(range(len(segments)), key=lambda index: segments[index].start):
        tracks.setdefault(segments[index].track, []).append(index)
    ends = {
        track: list(accumulate((segments[each].end for each in own), max)) for track, own in tracks.items()
    }
    heard: list[list[str]] = [[] for _ in segments]
    for word in sorted(words, key=lambda word: word.start):
        if own := tracks.get(word.track):
            place = bisect_right(ends[word.track], (word.start + word.end) / 2)
            heard[own[min(place, len(own) - 1)]].append(word.text)
    return list(map(" ".join, heard))


def choices_in(text: str, place: str) -> Choices:
    """Braces without a slash, as in `{NOISE}`, are part of a word."""
    if not _HAS_ALTERNATION.search(text):
        return [[text]]
    outer: Choices = []
    # For each open brace, its alternatives so far.
    opened: list[list[Choices]] = []
    for piece in _PIECE.findall(text):
        if piece == "{":
            opened.append([[]])
        elif piece == "/" and opened:
            opened[-1].append([])
        elif piece == "}" and opened:
            alternatives = _spelt_out(opened.pop(), place)
            (opened[-1][-1] if opened else outer).append(alternatives)
        elif opened:
            opened[-1][-1].append([" ".join(word for word in piece.split() if word != "@")])
        elif outer and len(outer[-1]) == 1:
            outer[-1][0] += piece
        else:
            outer.append([piece])
    if opened:
        raise LingblameError(f"{place}: an alternation lacks its closing brace")
    return outer


def _spelt_out(alternatives: list[Choices], place: str) -> list[str]:
    if sum(prod(map(len, each)) for each in alternatives) > _MAX_ALTERNATIVES:
        raise LingblameError(
            f"{place}: an alternation is past the limit of {_MAX_ALTERNATIVES:,} alternatives"
        )
    spelt = [" ".join(filter(None, path)) for each in alternatives for path in product(*each)]
    return spelt if len(alternatives) > 1 else [f" {{{each}}} " for each in spelt]


def _records(text: Text, pattern: re.Pattern[str], layout: str) -> Iterator[tuple[int, re.Match[str]]]:
    for number, line in enumerate(text.lines, 1):
        if line.strip() and not line.startswith(";;"):
            if not (found := pattern.fullmatch(line)):
                raise error_at(text.name, number, f"is no line of {layout}")
            yield number, found


def _untagged(words: str) -> str:
    """sclite takes what follows a semicolon in a word for tags, unless a backslash stands before it."""
    return _TAG.sub("", words).replace("\\;", ";").strip()
