"""Find the columns of a file that has a token and its entity tag on each line."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import islice

from lingblame.formats.entities import WELL_FORMED
from lingblame.formats.text import Text
from lingblame.support.errors import LingblameError, error_at

DOCUMENT_START = "-DOCSTART-"

_SAMPLE_LINES = 500
_TOKEN_NAMES = ("form", "token", "tokens", "word", "words", "text")
_DECLARATION = re.compile(r"#\s*global\.columns\s*=(.*)")


@dataclass(frozen=True)
class Layout:
    has_tabs: bool
    width: int
    names: Sequence[str]
    """In lower case; empty for a file without a header."""
    header: str | None
    token: int
    tag: int
    choice: str | None
    """Says which column gives the tags, where several could."""


def cells_of(line: str, *, has_tabs: bool) -> list[str]:
    """Only tabs and plain spaces separate: a no-break space is part of its token."""
    if has_tabs and "\t" in line:
        return line.split("\t")
    return [cell for cell in line.replace("\t", " ").split(" ") if cell]


def find_layout(text: Text, wanted: int | str | None, *, is_output: bool) -> Layout:
    """`wanted` is the tag column's name, or its number from 1."""
    sample = dict(islice(_token_lines(text), _SAMPLE_LINES)) or {
        number: line for number, line in enumerate(text.lines, 1) if WELL_FORMED.fullmatch(line[1:].strip())
    }
    if not sample:
        raise error_at(text.name, 1, "the file holds no sentence")
    has_tabs = 2 * sum("\t" in line.strip() for line in sample.values()) > len(sample)
    rows = [[cell.strip() for cell in cells_of(line, has_tabs=has_tabs)] for line in sample.values()]
    names, header = _declared_names(text, min(sample)), None
    if len(rows) > 1 and _is_header(rows[0]):
        names, header = [name.lower() for name in rows.pop(0)], sample.pop(min(sample))
    width = Counter(map(len, rows)).most_common(1)[0][0]
    rows = [row for row in rows if len(row) == width]
    is_numbered = width > 2 and 10 * sum(row[0].isdecimal() for row in rows) > 9 * len(rows)
    token = next((names.index(name) for name in _TOKEN_NAMES if name in names), int(is_numbered))
    tagged = [
        column
        for column in range(width)
        if column != token and 2 * sum(bool(WELL_FORMED.fullmatch(row[column])) for row in rows) >= len(rows)
    ]
    if wanted is not None:
        return Layout(has_tabs, width, names, header, token, _asked(text, wanted, names, width), None)
    if not tagged:
        raise error_at(text.name, min(sample), _why_no_tags(sample[min(sample)], rows[0]))
    tag = _likeliest(tagged, names, is_output=is_output, is_numbered=is_numbered)
    name = f" ({names[tag][:40]})" if tag < len(names) else ""
    choice = (
        f"{text.name}: {len(tagged)} columns hold tags; column {tag + 1}{name} is read, and the option "
        f"{'output_column' if is_output else 'tag_column'} chooses another"
    )
    return Layout(has_tabs, width, names, header, token, tag, choice if len(tagged) > 1 else None)


def _token_lines(text: Text) -> Iterator[tuple[int, str]]:
    """Without those that may be comments."""
    for number, line in enumerate(text.lines, 1):
        if line.strip() and not line.startswith(("#", DOCUMENT_START, "```")):
            yield number, line


def _declared_names(text: Text, before: int) -> list[str]:
    found = next(filter(None, map(_DECLARATION.fullmatch, text.lines[:before])), None)
    return found[1].lower().split() if found else []


def _is_header(cells: Sequence[str]) -> bool:
    return any(cell.lower() in _TOKEN_NAMES for cell in cells) and not any(map(WELL_FORMED.fullmatch, cells))


def _asked(text: Text, wanted: int | str, names: Sequence[str], width: int) -> int:
    column = names.index(str(wanted).lower()) if str(wanted).lower() in names else -1
    column = wanted - 1 if isinstance(wanted, int) else column
    if not 0 <= column < width:
        found = f"its columns are {', '.join(names)}" if names else f"it has {width} columns and no header"
        raise LingblameError(
            f"{text.name}: has no column {wanted}; {found}. The option tag_column names the tags of gold, "
            "and output_column those of the outputs"
        )
    return column


def _likeliest(tagged: Sequence[int], names: Sequence[str], *, is_output: bool, is_numbered: bool) -> int:
    """CoNLL 2003 has chunks before its entities. HIPE and GermEval have nested entities after them."""
    for start in ("pred" if is_output else "gold", "ne-coarse-lit", "ne"):
        if named := [column for column in tagged if column < len(names) and names[column].startswith(start)]:
            return named[0]
    return tagged[0] if is_numbered else tagged[-1]


def _why_no_tags(line: str, cells: Sequence[str]) -> str:
    if line.startswith(("{", "[")):
        return "this is JSON; write a token and its tag on each line, or pass a frame"
    if len(cells) == 1:
        return f"expected a token and its tag, separated by a tab or a space, but found {line[:40]!r}"
    if cells[-1].isdecimal():
        return "the tags are numbers; write their names, such as O and B-PER"
    return f"no column holds tags such as O, B-PER and I-PER; found {line[:40]!r}"
