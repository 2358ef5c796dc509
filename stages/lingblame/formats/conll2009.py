"""Read the semantic columns of CoNLL-2009 (Hajič et al. 2009).

A file has all columns, or only PRED and the APREDs (column 14 onwards), as the task's gold files do.
"""

import re
from collections.abc import Iterator
from dataclasses import replace
from itertools import islice

import numpy as np

from lingblame.core.corpus import Corpus
from lingblame.formats.text import Text
from lingblame.support.arrays import strings
from lingblame.support.errors import error_at

PRED = "PRED"
"""The column of `Corpus.extra` that holds a predicate's sense, and `_` for other words."""
ROLES = "ROLES"
"""The column of `Corpus.extra` that holds a word's roles; equal sets are equal strings. See `split_roles`."""

_PRED_COLUMN = 13
_WORD_ID = re.compile(r"\s*\d+(\s|$)")
# The task's Chinese files write a dash.
_NOTHING = frozenset({"_", "-"})

_Row = tuple[int, list[str]]


def has_words(text: Text) -> bool:
    """Whether most of the first rows start with a word ID, not with PRED."""
    rows = list(islice((line for line in text.lines if line.strip() and not line.startswith("#")), 20))
    return 2 * sum(bool(_WORD_ID.match(line)) for line in rows) > len(rows)


def parse_conll2009(text: Text) -> Corpus:
    """Read forms, predicates and roles. Where the file has no words, every form is `_`."""
    is_full = has_words(text)
    forms: list[list[str]] = []
    line: list[int] = []
    senses: list[str] = []
    roles: list[str] = []
    for rows in _sentences(text, skip_comments=is_full):
        if is_full:
            _check_word_columns(text.name, rows)
        skipped = _PRED_COLUMN if is_full else 0
        frames = [(number, cells[skipped:]) for number, cells in rows]
        _check_semantic_columns(text.name, frames, skipped)
        predicates = [position for position, (_, cells) in enumerate(frames, 1) if cells[0] not in _NOTHING]
        _check_predicate_count(text.name, frames, len(predicates), skipped)
        forms.append([cells[1] if is_full else "_" for _, cells in rows])
        line += [number for number, _ in rows]
        senses += ["_" if cells[0] in _NOTHING else cells[0] for _, cells in frames]
        roles += [_join_roles(predicates, cells[1:]) for _, cells in frames]
    if not forms:
        raise error_at(text.name, 1, "the file holds no sentence")
    corpus = Corpus.of_words(text.name, forms, np.array(line))
    return replace(corpus, extra={PRED: strings(senses), ROLES: strings(roles)})


def split_roles(roles: str) -> list[tuple[int, str]]:
    """A value of the ROLES column as pairs of a predicate's position and a role."""
    pairs = (entry.split(":", 1) for entry in roles.split())
    return [(int(position), role) for position, role in pairs]


def _join_roles(predicates: list[int], cells: list[str]) -> str:
    """A cell may hold several roles, as in the task's Czech files."""
    return " ".join(
        f"{position}:{role}"
        for position, cell in zip(predicates, cells, strict=False)
        if cell not in _NOTHING
        for role in sorted(set(cell.split("|")))
    )


def _sentences(text: Text, *, skip_comments: bool) -> Iterator[list[_Row]]:
    rows: list[_Row] = []
    for number, line in enumerate([*text.lines, ""], 1):
        if not line.strip():
            if rows:
                yield rows
            rows = []
        elif "\r" in line:
            raise error_at(text.name, number, "a line ends with CR alone; save the file with LF or CRLF ends")
        elif not (skip_comments and line.startswith("#")):
            rows.append((number, line.rstrip(" \t").split("\t")))


def _check_word_columns(name: str, rows: list[_Row]) -> None:
    for position, (number, cells) in enumerate(rows, 1):
        if len(cells) <= _PRED_COLUMN < len(" ".join(cells).split()):
            raise error_at(name, number, "columns are separated by spaces; the format needs tabs")
        if len(cells) <= _PRED_COLUMN:
            cause = f"expected at least {_PRED_COLUMN + 1} columns separated by tabs, found {len(cells)}"
            raise error_at(name, number, cause + f": {cells[0][:40]!r}" * (len(cells) == 1))
        if cells[0] != str(position):
            hint = "; a blank line may be missing before it" if cells[0] == "1" else ""
            raise error_at(name, number, f"expected the word ID {position}, found {cells[0][:40]!r}{hint}")
        if not cells[1]:
            raise error_at(name, number, "FORM is empty")


def _check_semantic_columns(name: str, frames: list[_Row], skipped: int) -> None:
    first_line, width = frames[0][0], len(frames[0][1])
    for number, cells in frames:
        if any(" " in cell for cell in cells):
            raise error_at(name, number, "PRED or an APRED holds spaces; columns must be separated by tabs")
        if "" in cells:
            raise error_at(name, number, f"column {skipped + cells.index('') + 1} is empty; write _ for none")
        if len(cells) != width:
            cause = (
                f"expected {skipped + width} columns, as on line {first_line}, found {skipped + len(cells)}"
            )
            raise error_at(name, number, cause)


def _check_predicate_count(name: str, frames: list[_Row], predicates: int, skipped: int) -> None:
    """The k-th APRED belongs to the k-th predicate. Spare columns at the end pass if they hold nothing."""
    columns = len(frames[0][1]) - 1
    spare = {cell for _, cells in frames for cell in cells[predicates + 1 :]}
    if columns < predicates or not spare <= _NOTHING:
        cause = (
            f"the sentence that starts here has {predicates} predicates in PRED but {columns} APRED columns"
        )
        hint = "; the file is read as columns 14 onwards, since it does not start with a word ID and a tab"
        raise error_at(name, frames[0][0], cause + ("" if skipped else hint))
