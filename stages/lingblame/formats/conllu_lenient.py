"""Read what can be read of CoNLL-U, or of a format like it, that a language model has written."""

import re
from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from lingblame.core.corpus import NO_HEAD, Corpus, Multiword, sentence_too_long
from lingblame.formats.conllu import ANNOTATION, COLUMNS, declared_columns, with_clean_labels
from lingblame.formats.text import Text
from lingblame.support import limits
from lingblame.support.arrays import strings
from lingblame.support.errors import error_at
from lingblame.support.wording import count

UNREADABLE = "lingblame:unreadable"
"""The column of `Corpus.extra` that is not empty for a word of which only the form could be read."""

_ID = re.compile(r"([0-9]{1,9})(?:([-.])([0-9]{1,9}))?")
_HEAD = re.compile(r"-?[0-9]+|_")
_TABLE_RULE = re.compile(r"(?<!\S)\|(?!\S)")
_NO_ROWS = "lines that are no rows, such as code fences"
_SENT_ID = re.compile(r"#\s*sent_id\s*=(.*)")

Repairs = dict[str, list[int]]
"""For each kind of repair, the lines that needed it."""


@dataclass(frozen=True, slots=True)
class _Row:
    line: int
    first: int
    last: int | None
    """Where a multiword token ends; None for a word."""
    cells: dict[str, str]
    sent_id: str | None
    follows_break: bool


def salvage_conllu(text: Text) -> Corpus:
    """Rows keep their order, and heads follow the IDs as written. The corpus's `notes` list the repairs."""
    repairs: Repairs = {}
    sentences = list(_sentences(_rows(text, repairs), repairs))
    if not sentences:
        raise error_at(text.name, 1, "no line is a row of CoNLL-U")
    if 2 * sum(rows[0].first == 0 for rows in sentences) > len(sentences):
        raise error_at(
            text.name, sentences[0][0].line, "IDs count from 0, so HEAD 0 could be the root or a word"
        )
    words: list[_Row] = []
    heads: list[int] = []
    multiwords: list[Multiword] = []
    starts = [0]
    for rows in sentences:
        own = [row for row in rows if row.last is None]
        if len(own) > limits.SENTENCE_WORDS:
            raise sentence_too_long(text.name, own[limits.SENTENCE_WORDS].line)
        if odd := [row.line for position, row in enumerate(own, 1) if row.first != position]:
            repairs.setdefault("sentences whose word IDs do not count 1, 2, 3", []).append(odd[0])
        positions = {str(row.first): position for position, row in enumerate(own, 1)} | {"0": 0}
        heads += [positions.get(row.cells.get("HEAD", "_"), NO_HEAD) for row in own]
        multiwords += _multiwords(rows, len(words), repairs)
        words += own
        starts.append(len(words))
    if all(UNREADABLE in row.cells for row in words):
        raise error_at(text.name, words[0].line, "no row can be read in full")
    corpus = Corpus(
        name=text.name,
        starts=np.array(starts),
        line=np.array([row.line for row in words]),
        form=strings([row.cells["FORM"] for row in words]),
        head=np.array(heads),
        extra={UNREADABLE: strings([row.cells.get(UNREADABLE, "") for row in words])},
        multiwords=multiwords,
        metadata={"sent_id": strings([rows[0].sent_id for rows in sentences])},
        notes=(_note(text.name, repairs),) if repairs else (),
        **{
            attribute: strings([row.cells.get(name) or "_" for row in words])  # type: ignore[arg-type]
            for name, attribute in ANNOTATION.items()
        },
    )
    return with_clean_labels(corpus)


def _note(name: str, repairs: Repairs) -> str:
    done = (f"{what} ({count(len(lines))}, first at line {lines[0]})" for what, lines in repairs.items())
    return f"{name}: was read leniently, despite {'; '.join(done)}"


def _rows(text: Text, repairs: Repairs) -> Iterator[_Row]:
    columns = declared_columns(text) or COLUMNS
    sent_id, follows_break = None, True
    for number, line in enumerate(map(str.strip, text.lines), 1):
        if comment := _SENT_ID.fullmatch(line):
            sent_id = comment[1].strip()
        if not line or (line.startswith("#") and line.count("\t") != len(columns) - 1):
            follows_break |= not line
            continue
        if line.startswith("|") and "\t" not in line:
            line = "\t".join(_TABLE_RULE.split(line)[1:]).replace("\\|", "|").rstrip("\t")
            repairs.setdefault("lines of a Markdown table", []).append(number)
        if (names := tuple(line.upper().split()))[:2] == COLUMNS[:2] and {*names} <= {*COLUMNS}:
            columns, follows_break = names, True
            repairs.setdefault("headers, which name the columns", []).append(number)
            continue
        cells, repair = _cells(line, columns)
        identifier = _ID.fullmatch(cells.get("ID", ""))
        is_virtual_root = (cells.get("ID"), cells.get("FORM", "").strip("<>[]-").upper()) == ("0", "ROOT")
        if not identifier or not cells.get("FORM") or is_virtual_root:
            repairs.setdefault(_NO_ROWS, []).append(number)
            continue
        if repair:
            repairs.setdefault(repair, []).append(number)
        if cells.get("HEAD", "").endswith(".0"):
            cells["HEAD"] = cells["HEAD"].removesuffix(".0")
            repairs.setdefault("heads with a decimal point, as pandas writes them", []).append(number)
        if identifier[2] != ".":
            last = int(identifier[3]) if identifier[2] else None
            yield _Row(number, int(identifier[1]), last, cells, sent_id, follows_break)
            sent_id, follows_break = None, False


def _cells(line: str, columns: tuple[str, ...]) -> tuple[dict[str, str], str | None]:
    """A row with too few or too many cells is trusted only if a head stands where HEAD belongs."""
    values = [value.strip() for value in line.split("\t")]
    if len(values) == len(columns):
        return dict(zip(columns, values, strict=True)), None
    spaced = line.split()
    if len(spaced) == len(columns):
        return dict(zip(columns, spaced, strict=True)), "rows with spaces for tabs"
    cells = dict(zip(columns, values if len(values) > 1 else spaced, strict=False))
    if _HEAD.fullmatch(cells.get("HEAD", "")) and not _HEAD.fullmatch(cells.get("DEPREL", "_")):
        return cells, "rows with too few or too many columns"
    if len(values) == 1 and "_" not in spaced:
        return {}, None
    known = {name: cells.get(name, "") for name in ("ID", "FORM")}
    return known | {UNREADABLE: "yes"}, "rows of which only ID and FORM are certain"


def _sentences(rows: Iterator[_Row], repairs: Repairs) -> Iterator[list[_Row]]:
    """A blank line ends a sentence unless the IDs count on. The ID 1 starts one."""
    sentence: list[_Row] = []
    previous = 0
    for row in rows:
        if previous and (row.first == 1 or (row.follows_break and row.first != previous + 1)):
            if not row.follows_break:
                repairs.setdefault("sentences with no blank line before them", []).append(row.line)
            yield sentence
            sentence, previous = [], 0
        elif previous and row.follows_break:
            repairs.setdefault("blank lines inside a sentence", []).append(row.line - 1)
        sentence.append(row)
        previous = row.first if row.last is None else previous
    if previous:
        yield sentence


def _multiwords(rows: list[_Row], word: int, repairs: Repairs) -> Iterator[Multiword]:
    for index, row in enumerate(rows):
        if row.last is None:
            word += 1
            continue
        size = min(row.last - row.first + 1, len(rows))
        parts = rows[index + 1 : index + 1 + max(size, 0)]
        if len(parts) == size > 0 and all(
            part.last is None and part.first == row.first + offset for offset, part in enumerate(parts)
        ):
            yield Multiword(word, word + size, row.cells["FORM"])
        else:
            repairs.setdefault("multiword tokens that do not fit their words", []).append(row.line)
