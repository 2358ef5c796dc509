"""Pair an output's segments with the reference's, by id or by line, and never out of step in silence."""

from collections.abc import Iterable
from dataclasses import dataclass
from itertools import accumulate
from operator import add

from lingblame.formats.running_text import CHARACTER
from lingblame.formats.segments import Segments
from lingblame.support.errors import LingblameError

_MAX_COMPARISONS = 1_000_000
_CHECKED_LINES = 200
_STEM = 4
_ALIKE = 0.2


@dataclass(frozen=True)
class Paired:
    texts: list[str | None]
    """For each segment of the reference; None if the output skips it."""
    notes: tuple[str, ...] = ()
    warnings: tuple[str, ...] = ()


def filled_length(texts: list[str]) -> int:
    """Without the blank lines at the end."""
    return next((size for size in range(len(texts), 0, -1) if texts[size - 1].strip()), 0)


def pair(reference: Segments, output: Segments, *, lenient: bool = False) -> Paired:
    if reference.ids and output.ids and (reference.words is None) == (output.words is None):
        return _by_id(reference, output, lenient)
    texts, size = output.texts, len(reference.texts)
    if not texts:
        raise LingblameError(f"{output.name}: is empty")
    last = filled_length(texts) - 1
    if lenient and last >= size and texts[0].startswith("```") and texts[last].strip() == "```":
        texts = texts[1:last]
    by_line = texts[:size] if filled_length(texts) <= size <= len(texts) else None
    by_text = _without_blanks(reference.texts, texts)
    if by_text and by_text != by_line and _fit(reference.texts, by_text) > _fit(reference.texts, by_line):
        return Paired(
            [*by_text], (f"{output.name}: blank lines are passed over, as the other lines pair up",)
        )
    if by_line is None:
        return _with_gaps(reference, output, texts, lenient)
    return Paired([*by_line], warnings=_out_of_step(reference, output))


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


def _by_id(reference: Segments, output: Segments, lenient: bool) -> Paired:
    wanted, given = reference.ids or [], dict(zip(output.ids or [], output.texts, strict=True))
    missing = [index for index, key in enumerate(wanted) if key not in given]
    known = set(wanted)
    surplus = [index for index, key in enumerate(given) if key not in known]
    # A frame of words has no row for an empty text.
    if output.words is not None and not surplus:
        note = f"{output.name}: has no word for {len(missing):,} sentences, which count as empty"
        return Paired([given.get(key, "") for key in wanted], (note,) if missing else ())
    faults = []
    if missing:
        first = f"{wanted[missing[0]][:80]} ({reference.place(missing[0])})"
        faults.append(f"{output.name}: lacks {len(missing):,} of the {len(wanted):,} ids, first {first}")
    if surplus:
        first = f"{output.place(surplus[0])}: the id {list(given)[surplus[0]][:80]}"
        faults.append(f"{first} is not in {reference.name} ({len(surplus):,} such ids)")
    if len(missing) == len(wanted):
        raise LingblameError("; ".join(faults))
    remedy = "a missing segment counts as wrong, and a surplus one is left out"
    if faults and not lenient:
        raise LingblameError("; ".join([*faults, f"with --lenient, {remedy}"]))
    return Paired(
        [given.get(key) for key in wanted], warnings=("; ".join([*faults, remedy]),) if faults else ()
    )


def _without_blanks(reference: list[str], texts: list[str]) -> list[str] | None:
    filled = list(filter(str.strip, texts))
    if len(filled) != len(list(filter(str.strip, reference))):
        return None
    if len(filled) == len(reference):
        return filled
    remaining = iter(filled)
    return [next(remaining) if text.strip() else "" for text in reference]


def _with_gaps(reference: Segments, output: Segments, texts: list[str], lenient: bool) -> Paired:
    size = len(reference.texts)
    is_short = len(texts) < size
    texts = texts if is_short else texts[: filled_length(texts)]
    fault = f"{output.name}: has {len(texts):,} segments, but {reference.name} has {size:,}"
    if not texts or min(size, len(texts)) * abs(size - len(texts)) > _MAX_COMPARISONS:
        raise LingblameError(fault)
    paired: list[str | None] = [None] * size
    if is_short:
        places = _places(texts, reference.texts)
        for place, text in zip(places, texts, strict=True):
            paired[place] = text
        fault += f"; the first that it seems to skip is {reference.place(paired.index(None))}"
        remedy = "the words of a skipped segment count as wrong"
    else:
        places = _places(reference.texts, texts)
        paired = [" ".join(texts[a:b]) for a, b in zip([0, *places[1:]], [*places[1:], None], strict=True)]
        first = next((index for index, place in enumerate(places) if index != place), size)
        fault += f"; the first that seems to be surplus is {output.place(first)}"
        remedy = "a surplus line is joined to the one before it"
    if not lenient:
        raise LingblameError(f"{fault}. With --lenient, {remedy}")
    return Paired(paired, warnings=(f"{fault}. Lines are paired by their words, and {remedy}",))


def _places(fewer: list[str], more: list[str]) -> list[int]:
    """For each of the fewer texts its place among the others, in order, so that they share most words."""
    own, others, slack = list(map(_stems, fewer)), list(map(_stems, more)), len(more) - len(fewer)
    gains = (
        [_likeness(stems, each) for each in others[index : index + slack + 1]]
        for index, stems in enumerate(own)
    )
    return best_places(gains)


def _out_of_step(reference: Segments, output: Segments) -> tuple[str, ...]:
    """Warns if three checked lines in a row are far more like a neighbour's reference than their own."""
    size, run = len(reference.texts), list[int]()
    for index in range(0, size, max(1, size // _CHECKED_LINES)):
        run = [*run, index] if _is_misplaced(output.texts[index], reference.texts, index) else []
        if len(run) == 3:
            return (
                f"{output.place(run[0])}: from about here, lines are more like a neighbouring line of "
                f"{reference.name} than like their own; the files seem to be out of step",
            )
    return ()


def _is_misplaced(text: str, reference: list[str], index: int) -> bool:
    # Whole words settle most lines, and cost less than stems.
    if _likeness(frozenset(text.split()), frozenset(reference[index].split())) >= _ALIKE:
        return False
    stems = _stems(text)
    own = _likeness(stems, _stems(reference[index]))
    near = reference[max(index - 3, 0) : index + 4] if own < _ALIKE else []
    return any(_likeness(stems, _stems(other)) > own + 0.25 for other in near)


def _fit(reference: list[str], texts: list[str] | None) -> float:
    if texts is None:
        return -1
    return sum(_likeness(_stems(one), _stems(other)) for one, other in zip(reference, texts, strict=True))


def _stems(text: str) -> frozenset[str]:
    return frozenset(word[:_STEM] for word in CHARACTER.findall(text.lower()))


def _likeness(one: frozenset[str], other: frozenset[str]) -> float:
    """Dice's coefficient."""
    return 2 * len(one & other) / (len(one) + len(other) or 1)
