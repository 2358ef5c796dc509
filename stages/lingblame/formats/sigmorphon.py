"""Read inflection data as SIGMORPHON and UniMorph write it: a lemma, a form and its tags on each line."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from lingblame.arrays import Ints, Strings, map_distinct, strings
from lingblame.errors import error_at
from lingblame.formats.corpus import NO_HEAD, Corpus
from lingblame.formats.frames import Frame
from lingblame.formats.inputs import Input
from lingblame.formats.text import Text
from lingblame.formats.unimorph import as_feats, looks_like_tags, part_of_speech
from lingblame.formats.word_tables import table_or_text

TAGS = "UniMorph tags"
"""The column of `Corpus.extra` that holds the tags as they were written."""

_SAMPLE_LINES = 1_000
_TAG_NAMES = ("tags", "feats", "features", "msd")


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
    if (
        rows
        and "lemma" in (header := [cell.lower() for cell in rows[min(rows)]])
        and {*header} & {*_TAG_NAMES}
    ):
        del rows[min(rows)]
    faulty = [number for number, cells in rows.items() if len(cells) != 3]
    if faulty and (not lenient or len(faulty) == len(rows)):
        line = text.lines[faulty[0] - 1]
        found = "spaces" if "\t" not in line and len(line.split()) > 2 else repr(line[:60])
        cause = f"expected a lemma, a form and tags separated by tabs, but found {found}"
        raise error_at(text.name, faulty[0], cause)
    if not rows:
        raise error_at(text.name, 1, "the file holds no item")
    kept = {number: cells for number, cells in rows.items() if len(cells) == 3}
    columns = [strings(column) for column in zip(*kept.values(), strict=True)]
    tags = columns.pop(_tag_column(text.name, min(kept), columns))
    corpus = _corpus(text.name, np.array(list(kept)), columns[0], columns[1], tags)
    if not faulty:
        return corpus
    place = f"{len(faulty):,}, first at line {faulty[0]}"
    return replace(corpus, notes=(f"{text.name}: lines without three columns are left out ({place})",))


def _cells(line: str) -> list[str]:
    """Spaces around a cell, and empty cells after the third, are an editor's or a spreadsheet's."""
    cells = [cell.strip(" ") for cell in line.split("\t")]
    return cells if any(cells[3:]) else cells[:3]


def _tag_column(name: str, line: int, columns: Sequence[Strings]) -> int:
    """The tags come last until SIGMORPHON 2022, and second in 2023."""
    found = [np.mean([looks_like_tags(cell) for cell in column[:_SAMPLE_LINES]]) for column in columns]
    if max(found[1:]) <= max(found[0], 0.5):
        raise error_at(
            name, line, "neither the second nor the third column holds UniMorph tags, such as N;GEN;PL"
        )
    return 2 if found[2] >= found[1] else 1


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
