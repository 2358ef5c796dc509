"""Read inflection data as SIGMORPHON and UniMorph write it: a lemma, a form and its tags on each line."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from functools import cache
from statistics import fmean

import numpy as np

from lingblame.core.corpus import NO_HEAD, Corpus
from lingblame.formats.frames import Frame
from lingblame.formats.inputs import Input
from lingblame.formats.roles import Role, gold_column, output_column, require_column
from lingblame.formats.tables import cells, plain_name, row_numbers, table_or_text
from lingblame.formats.text import Text, composed
from lingblame.formats.unimorph import as_feats, looks_like_tags, part_of_speech
from lingblame.support.arrays import Ints, Strings, map_distinct, strings
from lingblame.support.errors import error_at

TAGS = "UniMorph tags"
"""The column of `Corpus.extra` that holds the tags as they were written."""

_SAMPLE_LINES = 1_000
_LEMMA = Role("lemmas", ("lemma",))
_FORM = Role("forms", ("form", "inflected", "inflection"))
_TAGS = Role("tags", ("tags", "feats", "features", "msd"))
_HEADER_ADVICE = (
    "add a first line that names each column: lemma, form and tags, and prediction for an output beside gold"
)


def read_inflections(file: Input, gold: Corpus | None = None, *, lenient: bool = False) -> Corpus:
    """Each item is a sentence of one word, in NFC. With `gold`, it is an output, and forms may be empty."""
    content = table_or_text(file, _LEMMA.names, _TAGS.names)
    if isinstance(content, Frame):
        corpus = _from_frame(content, gold, file.system)
    else:
        corpus = _from_text(content, is_output=gold is not None, lenient=lenient)
    needed = {"lemma": corpus.lemma, "set of tags": corpus.extra[TAGS]} | (
        {} if gold else {"form": corpus.form}
    )
    for name, values in needed.items():
        if (is_empty := values == "").any() and not lenient:
            raise corpus.error(is_empty.argmax(), f"the {name} is empty")
    return corpus


def _from_frame(frame: Frame, gold: Corpus | None, system: str | None) -> Corpus:
    known = [require_column(frame, role) for role in (_LEMMA, _TAGS)]
    others = [column for column in frame.table.columns if column not in known]
    if len(others) == 1:
        form = others[0]
    elif gold:
        form = output_column(frame, _FORM, system=system, known=known)
    else:
        form = gold_column(frame, _FORM)
    lemma, tags, forms = (
        map_distinct(lambda cell: cell.strip(" "), cells(frame, each)) for each in (*known, form)
    )
    line, unit = row_numbers(frame)
    notes = (
        () if plain_name(form) == "form" else (f"{frame.name}: the forms are read from the column {form}",)
    )
    return replace(_corpus(frame.name, line, lemma, forms, tags), unit=unit, notes=notes)


def _from_text(text: Text, *, is_output: bool, lenient: bool) -> Corpus:
    rows = {number: _cells(line) for number, line in enumerate(text.lines, 1) if line.strip()}
    if not rows:
        raise error_at(text.name, 1, "the file holds no item")
    faulty = [number for number, row in rows.items() if len(row) < 3]
    if faulty and (not lenient or len(faulty) == len(rows)):
        line = text.lines[faulty[0] - 1]
        found = f"{line[:60]!r}" if "\t" in line else f"no tab in {line[:60]!r}"
        cause = f"expected a lemma, a form and tags separated by tabs, but found {found}"
        raise error_at(text.name, faulty[0], cause)
    kept = {number: row for number, row in rows.items() if len(row) >= 3}
    columns = [strings([row[column] for row in kept.values()]) for column in range(3)]
    notes = list(_spare_columns(text.name, kept, is_output=is_output))
    lemma, form, tags = (columns[each] for each in _guessed_order(text.name, min(kept), columns))
    if faulty:
        place = f"{len(faulty):,}, first at line {faulty[0]}"
        notes.append(f"{text.name}: lines without three columns are left out ({place})")
    return replace(_corpus(text.name, np.array(list(kept)), lemma, form, tags), notes=tuple(notes))


def _cells(line: str) -> list[str]:
    """Spaces around a cell, and empty cells after the third, are an editor's or a spreadsheet's."""
    row = [cell.strip(" ") for cell in line.split("\t")]
    return row if any(row[3:]) else row[:3]


def _guessed_order(name: str, line: int, columns: Sequence[Strings]) -> list[int]:
    """The tags come last until SIGMORPHON 2022, and second in 2023."""
    found = [fmean(map(looks_like_tags, column[:_SAMPLE_LINES])) for column in columns]
    if max(found[1:]) <= max(found[0], 0.5):
        cause = "neither the second nor the third column holds UniMorph tags, such as N;GEN;PL"
        raise error_at(name, line, f"{cause}; {_HEADER_ADVICE}")
    return [0, 1, 2] if found[2] >= found[1] else [0, 2, 1]


def _spare_columns(name: str, rows: Mapping[int, list[str]], *, is_output: bool) -> Iterator[str]:
    """Such as frequencies. One that repeats forms, or has any letters in an output, may be the prediction."""
    wide = {number: row for number, row in rows.items() if len(row) > 3}
    is_tags = cache(looks_like_tags)
    if shifted := [number for number, row in wide.items() if not any(map(is_tags, row[1:3]))]:
        raise error_at(
            name, shifted[0], f"has {len(wide[shifted[0]])} columns, and no tags in the second or third"
        )
    for number, row in wide.items():
        if {*row[1:3]} & {*row[3:]} - {""} or (is_output and any(map(str.isalpha, "".join(row[3:])))):
            raise error_at(name, number, f"two columns seem to hold forms; {_HEADER_ADVICE}")
    if wide:
        yield f"{name}: columns after the third are left out ({len(wide):,} lines, first line {min(wide)})"


def _corpus(name: str, line: Ints, lemma: Strings, form: Strings, tags: Strings) -> Corpus:
    unknown = strings(["_"] * len(form))
    return Corpus(
        name=name,
        starts=np.arange(len(form) + 1),
        line=line,
        form=map_distinct(composed, form),
        lemma=map_distinct(composed, lemma),
        upos=map_distinct(part_of_speech, tags),
        xpos=unknown,
        feats=map_distinct(as_feats, tags),
        head=np.full(len(form), NO_HEAD),
        relation=unknown,
        extra={TAGS: tags},
    )
