"""Give each segment of a reference its text in an output, where rows do not simply pair one to one."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import accumulate, product
from operator import add

import numpy as np

from lingblame.formats.pairing import Pairing, likeness, pair_by_id, proven, stems
from lingblame.formats.running_text import CHARACTER
from lingblame.formats.sclite import cut_by_time
from lingblame.formats.segments import Segments, filled_length
from lingblame.formats.tables import plain_name
from lingblame.support.edit_paths import distances
from lingblame.support.errors import LingblameError
from lingblame.support.wording import counted

_MAX_COMPARISONS = 1_000_000
_OUT_OF_TIME = 0.2
_LONG_FORM = "If it is the same recording cut at other places, set the option long_form=true"


@dataclass(frozen=True)
class Paired:
    texts: list[str | None]
    """For each segment of the reference; None if the output skips it."""
    lines: Sequence[int]
    """Where each stands in the output, for messages."""
    notes: tuple[str, ...] = ()
    warnings: tuple[str, ...] = ()
    recordings: Sequence[Sequence[int]] = ()
    """Segments for which the output has one text together, which stands at the first of them."""


def pair(reference: Segments, output: Segments, noun: str = "segment", *, lenient: bool = False) -> Paired:
    """By id, or else by line. `noun` is the task's word for a segment."""
    if reference.words is not None and output.words is not None:
        reference, output = (replace(each, ids=each.others, others={}) for each in (reference, output))
    if output.layout == "fairseq" and reference.layout != "fairseq":
        # Its ids are the positions of the lines that it was given.
        output = replace(output, ids={})
    # Words given one by one leave no row for an empty text.
    is_by_word = output.layout in ("words", "ctm")
    pairing = pair_by_id(reference, output, lenient=lenient, partial=is_by_word)
    if pairing is None:
        return _by_line(reference, output, noun, lenient)
    paired = _paired(output, proven(reference, output, pairing, lenient=lenient))
    if is_by_word and (silent := paired.texts.count(None)):
        note = f"{output.name}: has no word for {counted(silent, noun)}, which count as empty"
        return replace(paired, texts=[text or "" for text in paired.texts], notes=(note,))
    return paired


def pair_speech(reference: Segments, output: Segments, *, lenient: bool, long_form: bool) -> Paired:
    """Also by time, or by recording where the output is not cut into the reference's utterances."""
    if (reference.layout, output.layout) == ("stm", "ctm") and not long_form:
        return _in_time(reference, output, _by_time(reference, output, lenient), lenient)
    are_stm = reference.layout == output.layout == "stm"
    is_cut_otherwise = are_stm and not {*output.ids["id"]} <= {*reference.ids["id"]}
    for ours, theirs in _recordings(reference, output):
        if (
            long_form
            or is_cut_otherwise
            or _is_long(reference, ours, output, theirs)
            or _is_long(output, theirs, reference, ours)
        ):
            texts: list[str | None] = [""] * len(reference.texts)
            lines = [0] * len(texts)
            for own, rows in zip(ours, theirs, strict=True):
                texts[own[0]] = " ".join(output.texts[row] for row in rows)
                for index in own:
                    lines[index] = output.lines[rows[0]]
            note = (
                f"{output.name}: is not cut into the reference's utterances, so it is aligned with the whole "
                f"reference of {counted(len(ours), 'recording')}"
            )
            return Paired(texts, lines, (note,), recordings=ours)
    return pair(reference, output, "utterance", lenient=lenient)


def best_places(gains: Iterable[list[float]]) -> list[int]:
    """Rising places with the greatest total gain, where item `i` gains `gains[i][k]` at place `i + k`."""
    totals: list[list[float]] = []
    for row in gains:
        totals.append(list(map(add, accumulate(totals[-1], max), row)) if totals else row)
    places, slack = [], len(totals[-1]) - 1
    for index in reversed(range(len(totals))):
        slack = totals[index].index(max(totals[index][: slack + 1]))
        places.append(index + slack)
    return places[::-1]


def _paired(output: Segments, pairing: Pairing) -> Paired:
    rows = pairing.row.tolist()
    texts = [output.texts[row] if row >= 0 else None for row in rows]
    return Paired(texts, [output.lines[row] for row in rows], warnings=pairing.warnings)


def _by_time(reference: Segments, output: Segments, lenient: bool) -> Paired:
    ours, theirs = ({each.track for each in side.timed} for side in (reference, output))
    faults = [
        f"{each.name}, line {first.line}: the recording and channel {first.track:.80} is not in {other.name}"
        for each, other, known in ((output, reference, ours), (reference, output, theirs))
        if (first := next((word for word in each.timed if word.track not in known), None))
    ]
    remedy = "a missing recording counts as deleted, and a surplus one is left out"
    if not ours & theirs or (theirs - ours and not lenient):
        raise LingblameError("; ".join([*faults, *([f"with --lenient, {remedy}"] if ours & theirs else [])]))
    heard = zip(reference.timed, cut_by_time(reference.timed, output.timed), strict=True)
    first_line = dict(zip(output.others["track"], output.lines, strict=True))
    return Paired(
        [text for segment, text in heard if not segment.is_ignored],
        [first_line.get(track, 1) for track in reference.others["track"]],
        warnings=("; ".join([*faults, remedy]),) if faults else (),
    )


def _in_time(reference: Segments, output: Segments, paired: Paired, lenient: bool) -> Paired:
    """Refuse times by which the texts agree far less than they do as whole recordings."""
    sides = [[(text or "").lower() for text in texts] for texts in (reference.texts, paired.texts)]
    tracks = _grouped(reference, reference.others["track"]).values()
    wholes = ([" ".join(filter(None, (side[row] for row in rows))) for rows in tracks] for side in sides)
    if distances(*sides).sum() - distances(*wholes).sum() <= _OUT_OF_TIME * sum(map(len, sides[0])):
        return paired
    fault = (
        f"{output.name}: its times do not fit those of {reference.name}, as the texts agree far better "
        "without them. Mend the times, or align whole recordings with the option long_form=true"
    )
    if not lenient:
        raise LingblameError(fault)
    return replace(paired, warnings=(*paired.warnings, fault))


def _recordings(reference: Segments, output: Segments) -> Iterator[tuple[list[list[int]], list[list[int]]]]:
    """Ways to group the rows of both sides alike: by a column that names recordings, or all as one."""
    names = ("track", "recording", "document")
    columns = [
        [
            *side.ids.values(),
            *(side.others[each] for name in names for each in side.others if plain_name(each) == name),
        ]
        for side in (reference, output)
    ]
    for one, other in product(*columns):
        if set(map(str.lower, one)) == set(map(str.lower, other)):
            ours, theirs = _grouped(reference, one), _grouped(output, other)
            yield list(ours.values()), [theirs[key] for key in ours]
    if output.texts and not all(columns):
        ours, theirs = (_grouped(side, [""] * len(side.texts)) for side in (reference, output))
        yield [ours[""]], [theirs[""]]


def _grouped(side: Segments, keys: Sequence[str]) -> dict[str, list[int]]:
    """The rows of each key, in the order of their times if they have any."""
    times = next((side.others[each] for each in side.others if plain_name(each) in ("start", "offset")), ())
    is_timed = times and all(each.replace(".", "", 1).isdecimal() for each in times)
    groups: dict[str, list[int]] = {}
    for row in sorted(range(len(keys)), key=lambda row: float(times[row]) if is_timed else row):
        groups.setdefault(keys[row].lower(), []).append(row)
    return groups


def _is_long(cut: Segments, groups: list[list[int]], whole: Segments, rows: list[list[int]]) -> bool:
    """Whether `whole` has one text for each group, which is more like all its segments than like one."""
    is_whole = all(sum(bool(whole.texts[row].strip()) for row in own) <= 1 for own in rows)
    if not is_whole or len(cut.texts) < 1.5 * len(rows):
        return False
    sizes = [[len(CHARACTER.findall(cut.texts[row])) for row in group] for group in groups]
    longest, total = sum(map(max, sizes)), sum(map(sum, sizes))
    size = sum(len(CHARACTER.findall(text)) for text in whole.texts)
    return total > longest and abs(size - total) < abs(size - longest)


def _by_line(reference: Segments, output: Segments, noun: str, lenient: bool) -> Paired:
    size = len(reference.texts)
    if not output.texts:
        raise LingblameError(f"{output.name}: is empty")
    last = filled_length(output.texts) - 1
    if lenient and last >= size and output.texts[0].startswith("```") and output.texts[last].strip() == "```":
        output = replace(output, texts=output.texts[1:last], lines=output.lines[1:last])
    texts = list(output.texts)
    by_line = texts[:size] if filled_length(texts) <= size <= len(texts) else None
    by_text = _without_blanks(reference.texts, texts) if output.layout == "lines" else None
    notes: tuple[str, ...] = ()
    if by_text and by_text != by_line and _fit(reference.texts, by_text) > _fit(reference.texts, by_line):
        filled = (line for line, text in zip(output.lines, texts, strict=True) if text.strip())
        output = replace(output, texts=by_text, lines=[next(filled) if text else 1 for text in by_text])
        notes = (f"{output.name}: blank lines are passed over, as the other lines pair up",)
    elif by_line is None:
        return _with_gaps(reference, output, noun, lenient)
    return replace(
        _paired(output, proven(reference, output, Pairing(np.arange(size)), lenient=lenient)), notes=notes
    )


def _without_blanks(reference: Sequence[str], texts: list[str]) -> list[str] | None:
    filled = list(filter(str.strip, texts))
    if len(filled) != len(list(filter(str.strip, reference))):
        return None
    remaining = iter(filled)
    return [next(remaining) if text.strip() else "" for text in reference]


def _with_gaps(reference: Segments, output: Segments, noun: str, lenient: bool) -> Paired:
    size = len(reference.texts)
    is_short = len(output.texts) < size
    texts = output.texts if is_short else output.texts[: filled_length(output.texts)]
    fault = f"{output.name}: has {counted(len(texts), noun)}, but {reference.name} has {size:,}"
    advice = f". {_LONG_FORM}" if noun == "utterance" else ""
    # One text for several cannot be paired by leaving some out.
    is_joined = 3 * len(texts) <= size and 2 * sum(map(len, texts)) > sum(map(len, reference.texts))
    if not texts or is_joined or min(size, len(texts)) * abs(size - len(texts)) > _MAX_COMPARISONS:
        raise LingblameError(fault + advice)
    if is_short:
        row = np.full(size, -1)
        row[_places(texts, reference.texts)] = np.arange(len(texts))
        paired = _paired(output, proven(reference, output, Pairing(row), lenient=lenient))
        fault += f"; the first that it seems to skip is {reference.place(paired.texts.index(None))}"
        remedy = f"the words of a skipped {noun} count as wrong"
    else:
        places = _places(reference.texts, texts)
        joined = (" ".join(texts[a:b]) for a, b in zip([0, *places[1:]], [*places[1:], None], strict=True))
        paired = Paired([*joined], [output.lines[place] for place in places])
        first = next((index for index, place in enumerate(places) if index != place), size)
        fault += f"; the first that seems to be surplus is {output.place(first)}"
        remedy = "a surplus line is joined to the one before it"
    if not lenient:
        raise LingblameError(f"{fault}. With --lenient, {remedy}{advice}")
    warning = f"{fault}. Lines are paired by their words, and {remedy}{advice}"
    return replace(paired, warnings=(warning, *paired.warnings))


def _places(fewer: Sequence[str], more: Sequence[str]) -> list[int]:
    """For each of the fewer texts its place among the others, in order, so that they share most words."""
    own, others, slack = list(map(stems, fewer)), list(map(stems, more)), len(more) - len(fewer)
    return best_places(
        [likeness(found, each) for each in others[index : index + slack + 1]]
        for index, found in enumerate(own)
    )


def _fit(reference: Sequence[str], texts: list[str] | None) -> float:
    if texts is None:
        return -1
    return sum(likeness(stems(one), stems(other)) for one, other in zip(reference, texts, strict=True))
