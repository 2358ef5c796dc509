"""Read inflection data as SIGMORPHON and UniMorph write it: a lemma, a form and its tags on each line."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from functools import cache
from statistics import fmean

import numpy as np

from lingblame.core.corpus import NO_HEAD, Corpus
from lingblame.formats.frames import Frame
from lingblame.formats.inputs import Input
from lingblame.formats.text import Text
from lingblame.formats.unimorph import as_feats, looks_like_tags, part_of_speech
from lingblame.formats.word_tables import table_or_text
from lingblame.support.arrays import Ints, Strings, map_distinct, strings
from lingblame.support.errors import error_at

TAGS = "UniMorph tags"
"""The column of `Corpus.extra` that holds the tags as they were written."""

_SAMPLE_LINES = 1_000
_TAG_NAMES = ("tags", "feats", "features", "msd")
_HEADER_ADVICE = "a first line with the names lemma, form and tags says which column is which"


def read_inflections(file: Input, *, is_output: bool = False, lenient: bool = False) -> Corpus:
    """Each item is a sentence of one word. Only an output's form may be empty."""
    content = table_or_text(file, "lemma", "form", "tags")
    corpus = _from_frame(content) if isinstance(content, Frame) else _from_text(content, lenient=lenient)
    needed = {"lemma": corpus.lemma, "set of tags": corpus.extra[TAGS]} | (
        {} if is_output else {"form": corpus.form}
    )
    for name, values in needed.items():
        if (is_empty := values == "").any() and not lenient:
            raise corpus.error(is_empty.argmax(), f"the {name} is empty")
    return corpus


def _from_frame(frame: Frame) -> Corpus:
    tags = next((name for name in _TAG_NAMES if name in frame.table.columns), "tags")
    frame.require("lemma", "form", tags)
    line = frame.table.index.to_numpy(np.int64) if frame.by_line else np.arange(len(frame.table))
    corpus = _corpus(frame.name, line, frame.text("lemma"), frame.text("form", missing=""), frame.text(tags))
    return replace(corpus, unit="line" if frame.by_line else "row")


def _from_text(text: Text, *, lenient: bool) -> Corpus:
    rows = {number: _cells(line) for number, line in enumerate(text.lines, 1) if line.strip()}
    order = _named_order(rows[min(rows)]) if rows else None
    if order:
        del rows[min(rows)]
    if not rows:
        raise error_at(text.name, 1, "the file holds no item")
    widest = max(order or [2]) + 1
    faulty = [number for number, cells in rows.items() if len(cells) < widest]
    if faulty and (not lenient or len(faulty) == len(rows)):
        line = text.lines[faulty[0] - 1]
        found = f"{line[:60]!r}" if "\t" in line else f"no tab in {line[:60]!r}"
        cause = f"expected a lemma, a form and tags separated by tabs, but found {found}"
        raise error_at(text.name, faulty[0], cause)
    kept = {number: cells for number, cells in rows.items() if len(cells) >= widest}
    columns = [strings([cells[column] for cells in kept.values()]) for column in range(widest)]
    notes = [] if order else list(_spare_columns(text.name, kept))
    lemma, form, tags = (columns[each] for each in order or _guessed_order(text.name, min(kept), columns))
    if faulty:
        place = f"{len(faulty):,}, first at line {faulty[0]}"
        notes.append(f"{text.name}: lines without three columns are left out ({place})")
    return replace(_corpus(text.name, np.array(list(kept)), lemma, form, tags), notes=tuple(notes))


def _cells(line: str) -> list[str]:
    """Spaces around a cell, and empty cells after the third, are an editor's or a spreadsheet's."""
    cells = [cell.strip(" ") for cell in line.split("\t")]
    return cells if any(cells[3:]) else cells[:3]


def _named_order(cells: Sequence[str]) -> list[int] | None:
    """If the cells are a header, the columns of the lemma, the form and the tags."""
    names = [cell.lower() for cell in cells]
    tags = next((names.index(name) for name in _TAG_NAMES if name in names), None)
    if "lemma" not in names or tags is None:
        return None
    others = [column for column in range(max(len(names), 3)) if column not in (names.index("lemma"), tags)]
    if "form" not in names and len(others) > 1:
        return None
    return [names.index("lemma"), names.index("form") if "form" in names else others[0], tags]


def _guessed_order(name: str, line: int, columns: Sequence[Strings]) -> list[int]:
    """The tags come last until SIGMORPHON 2022, and second in 2023."""
    found = [fmean(map(looks_like_tags, column[:_SAMPLE_LINES])) for column in columns]
    if max(found[1:]) <= max(found[0], 0.5):
        cause = "neither the second nor the third column holds UniMorph tags, such as N;GEN;PL"
        raise error_at(name, line, f"{cause}; {_HEADER_ADVICE}")
    return [0, 1, 2] if found[2] >= found[1] else [0, 2, 1]


def _spare_columns(name: str, rows: Mapping[int, list[str]]) -> Iterator[str]:
    """Such as frequencies. One that repeats forms may be gold beside a prediction, or the reverse."""
    wide = {number: cells for number, cells in rows.items() if len(cells) > 3}
    if twice := [number for number, cells in wide.items() if {*cells[1:3]} & {*cells[3:]} - {""}]:
        raise error_at(name, twice[0], f"two columns seem to hold forms; {_HEADER_ADVICE}")
    is_tags = cache(looks_like_tags)
    if shifted := [number for number, cells in wide.items() if not any(map(is_tags, cells[1:3]))]:
        raise error_at(
            name, shifted[0], f"has {len(wide[shifted[0]])} columns, and no tags in the second or third"
        )
    if wide:
        yield f"{name}: columns after the third are left out ({len(wide):,} lines, first line {min(wide)})"


def _corpus(name: str, line: Ints, lemma: Strings, form: Strings, tags: Strings) -> Corpus:
    unknown = strings(["_"] * len(form))
    return Corpus(
        name=name,
        starts=np.arange(len(form) + 1),
        line=line,
        form=form,
        lemma=lemma,
        upos=map_distinct(part_of_speech, tags),
        xpos=unknown,
        feats=map_distinct(as_feats, tags),
        head=np.full(len(form), NO_HEAD),
        relation=unknown,
        extra={TAGS: tags},
    )
