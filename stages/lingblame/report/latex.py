"""Tables for LaTeX that fit the text block of an A4 paper, and need only booktabs and longtable."""

import re
import textwrap
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property, lru_cache
from heapq import nlargest

TEXT_WIDTH = 455
"""In points."""

_ROWS_ON_A_PAGE = 45
_LARGEST_TYPE, _SMALL_TYPE = 12, 9
_USUAL_GAP, _SMALL_GAP = 12, 8
_NARROWEST_TEXT = 64
_LONGEST_WHOLE_WORD = 20
"""In a heading, in characters. A longer one, as a query may have, is cut so that the table fits."""
# Upper bounds in ems, for Computer Modern and Times.
_EMS = {
    **dict.fromkeys("0123456789acegkosvxyz", 0.53),
    **dict.fromkeys("bdhnpqu", 0.58),
    **dict.fromkeys(" .,:;'[]()fijlrt-", 0.41),
    **dict.fromkeys(" .,:[]il", 0.35),
    **dict.fromkeys("mMW%&@", 1.06),
}
_ESCAPES = str.maketrans(
    {character: "\\" + character for character in "&%$#_{}"}
    | {"\\": r"\textbackslash{}", "~": r"\textasciitilde{}", "^": r"\textasciicircum{}", "\n": " "}
    | {"<": r"\textless{}", ">": r"\textgreater{}", "|": r"\textbar{}", "[": "{[}", "]": "{]}", "*": "{*}"}
    | {"−": "$-$", "≤": r"$\leq$", "≥": r"$\geq$", "→": r"$\to$", "\u200b": r"\allowbreak{}"}
)
# Beyond what pdfLaTeX sets without further packages.
_FOREIGN = re.compile(r"[^\0 -~À-ÏÑ-Ýß-ïñ-ýÿ-ăĆ-ďĒ-ėĚ-ĥĨ-ĭİıĴ-ľŁ-ňŌ-ťŨ-űŴ-žȘ-ț–—‘’“”…·±]+")
_FOREIGN_MACRO = (
    "% pdfLaTeX prints a question mark for each letter that it lacks. XeLaTeX and LuaLaTeX print them all.\n"
    r"\providecommand{\foreignletters}[2]{\ifdefined\Umathchar#1\else#2\fi}"
)
_PIECE = re.compile(".{1,5}")
_LONG_WORD = re.compile(r"[^\s\u200b]{10,}")


@dataclass(frozen=True)
class _Column:
    heading: str
    cells: Sequence[str]
    is_number: bool
    ems: float
    """The width of its cells."""
    wrapped_to: float = 0

    @property
    def heading_lines(self) -> list[str]:
        return _lines(self.heading, max(7, int(2 * self.ems)))

    @cached_property
    def width(self) -> float:
        """In points, in small type, with the gap to the next column."""
        natural = _SMALL_TYPE * max(self.ems, *map(_ems, self.heading_lines))
        return (self.wrapped_to or natural) + _SMALL_GAP

    @property
    def least_width(self) -> float:
        return self.width if self.is_number else min(self.width, _NARROWEST_TEXT + _SMALL_GAP)


def latex_table(headings: Sequence[str], columns: Sequence[Sequence[str]], numeric: Sequence[bool]) -> str:
    """A plain `tabular` if that fits. Otherwise the type gets smaller and text wraps.

    Columns that still do not fit go on in a further table, and a table that is longer than a page becomes
    a `longtable`.
    """
    table = [
        _Column(heading, cells, is_number, _widest(cells, is_number))
        for heading, cells, is_number in zip(headings, columns, numeric, strict=True)
    ]
    plain = sum(_LARGEST_TYPE * max(each.ems, _ems(each.heading)) + _USUAL_GAP for each in table)
    text = ""
    if plain <= TEXT_WIDTH:
        text += _environment(table, [_escaped(each.heading) for each in table])
    else:
        size = rf"\fontsize{{{_SMALL_TYPE}}}{{11}}\selectfont\setlength{{\tabcolsep}}{{{_SMALL_GAP // 2}pt}}"
        for part in map(_wrapped, _parts(table)):
            text += "\\par\\medskip\n" if text else f"\\begingroup{size}%\n"
            text += _environment(part, list(map(_stacked, part)))
        text += "\\endgroup\n"
    words = "".join(map("".join, (headings, *(each.cells for each in table if not each.is_number))))
    return f"{_FOREIGN_MACRO}%\n{text}" if _FOREIGN.search(words.translate(_ESCAPES)) else text


def _parts(table: list[_Column]) -> Iterator[list[_Column]]:
    """Each part repeats the columns that name the rows."""
    names = next((place for place, each in enumerate(table) if each.is_number), 1)
    keys = part = table[: min(max(names, 1), 4)]
    for column in table[len(keys) :]:
        if len(part) > len(keys) and sum(each.least_width for each in (*part, column)) > TEXT_WIDTH:
            yield part
            part = keys
        part = [*part, column]
    yield part


def _wrapped(part: list[_Column]) -> list[_Column]:
    """Text columns share the room that the numbers leave, and those that need more than their share wrap."""
    room = TEXT_WIDTH - sum(each.width for each in part if each.is_number)
    texts = sorted((each.width for each in part if not each.is_number), reverse=True)
    while texts and texts[-1] <= room / len(texts):
        room -= texts.pop()
    if not texts:
        return part
    share = int(room / len(texts)) - _SMALL_GAP
    return [
        replace(each, wrapped_to=share) if not each.is_number and each.width >= texts[-1] else each
        for each in part
    ]


def _environment(part: list[_Column], headings: list[str]) -> str:
    columns = [_cells(each, each.cells) for each in part]
    ending = r" \tabularnewline" if part[-1].wrapped_to else r" \\"
    header = " & ".join(headings) + ending
    lines = sum(
        len(cell) * _SMALL_TYPE * 0.6 // each.wrapped_to
        for each in part
        if each.wrapped_to
        for cell in each.cells
    )
    is_long = len(columns[0]) + lines > _ROWS_ON_A_PAGE
    name = "longtable" if is_long else "tabular"
    alignment = "".join(
        f"p{{{each.wrapped_to}pt}}" if each.wrapped_to else "lr"[each.is_number] for each in part
    )
    top = [rf"\begin{{{name}}}{{{alignment}}}", r"\toprule", header, r"\midrule", *[r"\endhead"] * is_long]
    rows = (" & ".join(cells) + ending for cells in zip(*columns, strict=True))
    return "\n".join([*top, *rows, r"\bottomrule", rf"\end{{{name}}}%", ""])


def _cells(column: _Column, texts: Sequence[str]) -> list[str]:
    if not column.wrapped_to:
        escaped = _escaped("\0".join(texts))
        if column.is_number:
            # Only a bracket that starts a row would be taken for an option.
            escaped = escaped.replace(" {[}", " [").replace("{]}", "]")
        return escaped.split("\0") if texts else []

    def breakable(word: re.Match[str]) -> str:
        fits = _ems(word[0]) * _SMALL_TYPE <= column.wrapped_to
        return word[0] if fits else "\u200b".join(_PIECE.findall(word[0]))

    return [r"\raggedright " + _escaped(_LONG_WORD.sub(breakable, text)) for text in texts]


def _stacked(column: _Column) -> str:
    if column.wrapped_to:
        return _cells(column, [column.heading])[0]
    lines = list(map(_escaped, column.heading_lines))
    stack = r"\\".join(lines)
    return rf"\shortstack[{'lr'[column.is_number]}]{{{stack}}}" if len(lines) > 1 else stack


def _escaped(text: str) -> str:
    plain = text.translate(_ESCAPES).replace("--", "-{}-")
    return _FOREIGN.sub(lambda run: rf"\foreignletters{{{run[0]}}}{{{'?' * len(run[0])}}}", plain)


def _widest(cells: Sequence[str], is_number: bool) -> float:
    """Digits are all as wide, so among numbers only the few longest are measured."""
    return max(map(_ems, nlargest(3, cells, key=len) if is_number else set(cells)), default=0)


@lru_cache(maxsize=4096)
def _lines(heading: str, width: int) -> list[str]:
    longest = max(map(len, heading.split()), default=0)
    return textwrap.wrap(heading, max(width, min(longest, _LONGEST_WHOLE_WORD))) or [""]


@lru_cache(maxsize=4096)
def _ems(text: str) -> float:
    return sum(_EMS.get(character, 0.82) for character in text)
