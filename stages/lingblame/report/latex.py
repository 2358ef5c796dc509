"""Tables and figures as LaTeX floats that fit a two-column ACL paper. They need booktabs and graphicx."""

import re
import textwrap
import unicodedata
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property, lru_cache, partial
from heapq import nlargest
from typing import Literal

Width = Literal["column", "page"]
_POINTS = {"column": 219, "page": 455}
_CENTIMETRES = {"column": 7.7, "page": 16}

_TYPE, _SMALL_TYPE, _GAP = 9, 8, 6
"""Widths are reckoned at the first size. The second lets a table into a column."""
_EM = 1.07
"""TeX's em over the size of the type, in Computer Modern."""
_LINES_IN_A_FLOAT = 44
_FLOATS_HELD_BACK = 12
_NARROWEST_TEXT, _WIDEST_WHOLE_WORD = 56, 112
"""In points. A wider word, such as a checksum, is broken so that the table fits."""
_LONGEST_HEADING_WORD = 20
# Upper bounds in ems, for Computer Modern and Times.
_EMS = {
    **dict.fromkeys("0123456789acegkosvxyz", 0.53),
    **dict.fromkeys("bdhnpqu", 0.58),
    **dict.fromkeys(" .,:;'[]()fijlrt-", 0.41),
    **dict.fromkeys(" .,:[]il", 0.35),
    **dict(zip("IJSLFEPCT", (0.4, 0.56, 0.6, 0.67, 0.7, 0.73, 0.73, 0.77, 0.77), strict=True)),
    **dict.fromkeys("mMW%&@", 1.06),
}
_ESCAPES = str.maketrans(
    {character: "\\" + character for character in "&%$#_{}"}
    | {"\\": r"\textbackslash{}", "~": r"\textasciitilde{}", "^": r"\textasciicircum{}", "\n": " "}
    | {"<": r"\textless{}", ">": r"\textgreater{}", "|": r"\textbar{}", "[": "{[}", "]": "{]}", "*": "{*}"}
    | {"−": "$-$", "≤": r"$\leq$", "≥": r"$\geq$", "→": r"$\to$", "\u200b": r"\allowbreak{}"}
)
# Beyond what pdfLaTeX sets without further packages.
_FOREIGN = re.compile(r"[^\0\n -~À-ÏÑ-Ýß-ïñ-ýÿ-ăĆ-ďĒ-ėĚ-ĥĨ-ĭİıĴ-ľŁ-ňŌ-ťŨ-űŴ-žȘ-ț–—‘’“”…·±]+")
_FOREIGN_MACRO = (
    "% pdfLaTeX prints a question mark for each letter that it lacks. XeLaTeX and LuaLaTeX print them all.\n"
    r"\providecommand{\foreignletters}[2]{\ifdefined\Umathchar#1\else#2\fi}%"
)
_GREEK = {
    letter: f"$\\{unicodedata.name(letter).split()[-1].lower()}$" for letter in "αβγδεζηθικμνξπρστυφχψω"
}
_GREEK["λ"] = r"$\lambda$"
_PIECES = re.compile(".+?(?:[-|/_=,]|$)"), re.compile(".{1,5}")
_LONG_WORD = re.compile(r"[^\s\u200b]{10,}")


@dataclass(frozen=True)
class Column:
    heading: str
    cells: Sequence[str]
    is_number: bool
    wrapped_to: float = 0
    is_stacked: bool = False
    """Whether each interval stands below its number."""

    @cached_property
    def ems(self) -> float:
        """The width of its cells."""
        if not self.is_number:
            return max(map(_ems, set(self.cells)), default=0)
        numbers, intervals = self.number_ems
        return max(numbers, intervals) if self.is_stacked else numbers + intervals

    @cached_property
    def number_ems(self) -> list[float]:
        """Of the numbers and of their intervals. Digits are all as wide, so only the longest are measured."""
        parts = zip(*map(_number_and_interval, ("", *self.cells)), strict=True)
        return [max(map(_ems, nlargest(3, each, key=len))) for each in parts]

    @property
    def heading_lines(self) -> list[str]:
        return _heading_lines(self.heading, max(7, int(2 * self.ems)))

    @cached_property
    def width(self) -> float:
        """In points, with the gap to the next column."""
        return (self.wrapped_to or _TYPE * max(self.ems, *map(_ems, self.heading_lines))) + _GAP

    @cached_property
    def least_width(self) -> float:
        if self.is_number or self.wrapped_to:
            return self.width
        words = {word for text in {self.heading, *self.cells} for word in text.replace("-", "- ").split()}
        widest = min(_TYPE * max(map(_ems, words), default=0), _WIDEST_WHOLE_WORD)
        return min(self.width, max(widest + 1, _NARROWEST_TEXT) + _GAP)

    def lines_of(self, cell: str) -> list[str]:
        if self.wrapped_to:
            character = _TYPE * _ems(cell) / max(len(cell), 1)
            return textwrap.wrap(cell, max(int(self.wrapped_to / max(character, 1)) - 2, 1))
        return cell.replace(" [", "\n[").split("\n") if self.is_stacked else [cell]


def tabulars(table: Sequence[Column]) -> str:
    """The table without a float around it, no wider than a page."""
    pieces = (piece for part in _parts(table, _POINTS["page"]) for piece in _pieces(part))
    return document(_sized("\\par\\medskip\n".join(pieces), _TYPE))


def table_floats(table: Sequence[Column], label: str, caption: str, width: Width) -> str:
    """Text wraps, and columns or rows that still do not fit go on in a further float.

    A table that fits a column as it is takes only that. One that a column would cut up takes the page.
    """
    size, parts = _TYPE, _parts(table, _POINTS["page"])
    if sum(each.width for each in table) <= _POINTS["column"]:
        width = "column"
    elif width == "column":
        room = _POINTS["column"] * _TYPE // _SMALL_TYPE
        if _misfit(narrow := _parts(table, room), room) == (1, False):
            size, parts = _SMALL_TYPE, narrow
        else:
            width = "page"
    floats = []
    for number, piece in enumerate(piece for part in parts for piece in _pieces(part, size)):
        own = (f"Table~\\ref{{tab:{label}}}, continued.", "") if number else (prose(caption), f"tab:{label}")
        floats.append(_float("table", width, _sized(piece, size), *own))
        if number % _FLOATS_HELD_BACK == _FLOATS_HELD_BACK - 1:
            floats.append("\\clearpage")
    return document("\n".join(floats))


def figure_float(name: str, label: str, caption: str, width: Width) -> str:
    """The picture is found beside the file, so that two folders of exports can go into one paper."""
    path = rf"\ifx\CurrentFilePath\empty\else\CurrentFilePath/\fi {name}.pdf"
    picture = f"\\includegraphics[width={_CENTIMETRES[width]}cm]{{{path}}}"
    return document(_float("figure", width, picture, prose(caption), f"fig:{label}"))


def prose(text: str) -> str:
    """For a caption or a paragraph, where only a word that is wider than a column may break."""
    return _escaped(_breakable(text, _POINTS["column"] * 0.7))


def document(text: str) -> str:
    """With the macro that the text needs, if it does."""
    return f"{_FOREIGN_MACRO}\n" * ("\\foreignletters" in text) + text + "\n"


def _float(kind: str, width: Width, body: str, caption: str, label: str) -> str:
    kind += "*" * (width == "page")
    ending = [f"\\caption{{{caption}}}", *[f"\\label{{{label}}}"] * bool(label), f"\\end{{{kind}}}"]
    return "\n".join([f"\\begin{{{kind}}}[tp]", "\\centering\\sloppy", body, *ending])


def _sized(text: str, size: int) -> str:
    gap = rf"\setlength{{\tabcolsep}}{{{_GAP / 2 * size / _TYPE:.1f}pt}}"
    return rf"\begingroup\fontsize{{{size}}}{{{size + 2}}}\selectfont{gap}%" + f"\n{text}\\endgroup"


def _parts(table: Sequence[Column], room: int) -> list[list[Column]]:
    """Intervals go below their numbers if that saves a part."""
    stacked = [replace(each, is_stacked=each.is_number) for each in table]
    parts = min((list(_split(each, room)) for each in (table, stacked)), key=lambda own: _misfit(own, room))
    return [_wrapped(part, room) for part in parts]


def _misfit(parts: list[list[Column]], room: int) -> tuple[int, bool]:
    return len(parts), sum(each.least_width for each in parts[0]) > room


def _split(table: Sequence[Column], room: int) -> Iterator[list[Column]]:
    """Each part repeats the columns that name the rows, as far as they leave room for others."""
    keys = list(table[:1])
    for column in table[1:]:
        if column.is_number or sum(each.least_width for each in (*keys, column)) > 0.6 * room:
            break
        keys.append(column)
    part = keys
    for column in table[len(keys) :]:
        if len(part) > len(keys) and sum(each.least_width for each in (*part, column)) > room:
            yield part
            part = keys
        part = [*part, column]
    yield part


def _wrapped(part: list[Column], room: int) -> list[Column]:
    """Text columns share the spare room, and those that need more than their share wrap."""
    spare = max(room - sum(each.least_width for each in part), 0)
    wants = sorted((each.width - each.least_width for each in part), reverse=True)
    while wants and wants[-1] <= spare / len(wants):
        spare -= wants.pop()
    return [
        replace(each, wrapped_to=int(each.least_width + spare / len(wants)) - _GAP)
        if wants and each.width - each.least_width >= wants[-1]
        else each
        for each in part
    ]


def _pieces(part: list[Column], size: int = _TYPE) -> Iterator[str]:
    """A `tabular` for as many rows at a time as fit the height of a page."""
    alignment = "".join(
        f"p{{{each.wrapped_to * size // _TYPE:.0f}pt}}" if each.wrapped_to else "lr"[each.is_number]
        for each in part
    )
    ending = r" \tabularnewline" if part[-1].wrapped_to else r" \\"
    top = [rf"\begin{{tabular}}{{{alignment}}}", r"\toprule", " & ".join(map(_heading, part)) + ending]
    tall = [each for each in part if each.wrapped_to or each.is_stacked]
    pieces: list[list[str]] = [[]]
    lines = 0
    for row, cells in enumerate(zip(*(_cells(each, each.cells) for each in part), strict=True)):
        height = max([1, *(len(each.lines_of(each.cells[row])) for each in tall)])
        if lines and lines + height > _LINES_IN_A_FLOAT:
            pieces.append([])
            lines = 0
        pieces[-1].append(" & ".join(cells) + ending)
        lines += height
    for rows in pieces:
        yield "\n".join([*top, r"\midrule", *rows, r"\bottomrule", r"\end{tabular}%", ""])


def _cells(column: Column, texts: Sequence[str]) -> list[str]:
    if column.wrapped_to:
        start = r"\raggedright\hyphenpenalty=10000 "
        return [start + _escaped(_breakable(text, column.wrapped_to)) for text in texts]
    if column.is_stacked:
        return [_stack(column.lines_of(text), "t", "r") for text in texts]
    escaped = _escaped("\0".join(texts)).split("\0") if texts else []
    if not column.is_number or not (room := column.number_ems[1]):
        return escaped
    # The numbers line up, whatever their intervals' widths.
    parts = (_number_and_interval(cell.replace(" {[}", " [").replace("{]}", "]")) for cell in escaped)
    return [rf"{number}\makebox[{room / _EM:.2f}em][l]{{{interval}}}" for number, interval in parts]


def _number_and_interval(cell: str) -> tuple[str, str]:
    number, bracket, interval = cell.partition(" [")
    return number, bracket + interval


def _heading(column: Column) -> str:
    if column.wrapped_to:
        return _cells(column, [column.heading])[0]
    if column.is_number and column.number_ems[1] and not column.is_stacked:
        return rf"\multicolumn{{1}}{{c}}{{{_stack(column.heading_lines, 'b', 'c')}}}"
    return _stack(column.heading_lines, "b", "lr"[column.is_number])


def _stack(lines: list[str], baseline: str, side: str) -> str:
    text = r"\\".join(map(_escaped, lines))
    return rf"\begin{{tabular}}[{baseline}]{{@{{}}{side}@{{}}}}{text}\end{{tabular}}" if lines[1:] else text


def _breakable(text: str, points: float) -> str:
    """A word that is too wide breaks at its punctuation, or failing that anywhere."""

    def broken(word: re.Match[str], piece: re.Pattern[str]) -> str:
        return word[0] if _ems(word[0]) * _TYPE <= points else "\u200b".join(piece.findall(word[0]))

    for piece in _PIECES:
        text = _LONG_WORD.sub(partial(broken, piece=piece), text)
    return text


def _escaped(text: str) -> str:
    plain = text.translate(_ESCAPES).replace("--", "-{}-")
    return _FOREIGN.sub(_with_stand_in, plain)


def _with_stand_in(run: re.Match[str]) -> str:
    return rf"\foreignletters{{{run[0]}}}{{{''.join(_GREEK.get(letter, '?') for letter in run[0])}}}"


@lru_cache(maxsize=4096)
def _heading_lines(heading: str, width: int) -> list[str]:
    longest = max(map(len, heading.split()), default=0)
    return textwrap.wrap(heading, max(width, min(longest, _LONGEST_HEADING_WORD))) or [""]


@lru_cache(maxsize=4096)
def _ems(text: str) -> float:
    return sum(_EMS.get(character, 0.82) for character in text)
