"""Read tokens with entity tags: CoNLL 2002 and 2003, MasakhaNER, HIPE and their like, or a table."""

import re
from collections import defaultdict
from collections.abc import Mapping
from dataclasses import replace

import numpy as np

from lingblame.core.corpus import NO_HEAD, Corpus
from lingblame.formats.entities import OUTSIDE, TAG, WELL_FORMED
from lingblame.formats.frames import Frame, corpus_of
from lingblame.formats.inputs import Input
from lingblame.formats.text import Text
from lingblame.formats.token_columns import DOCUMENT_START, Layout, cells_of, find_layout
from lingblame.formats.word_tables import table_or_text
from lingblame.support.arrays import Bools, Strings, is_among, map_distinct, strings
from lingblame.support.errors import LingblameError, error_at

_ANNOTATION = ("lemma", "upos", "feats")
_TAG_NAMES = ("tag", "label", "ner", "ner_tag", "ner_tags")
_COMMENT = re.compile(r"#([^=]+)=(.*)")
_DOCUMENT_KEY = re.compile(r"newdoc[ _]id|(.*:)?document_id")


def read_tagged_tokens(
    file: Input, column: int | str | None, *, is_output: bool = False, lenient: bool = False
) -> Corpus:
    """The tags are `Corpus.extra[TAG]`. If `lenient`, faulty lines are left out and faulty tags read as O."""
    content = table_or_text(file, "sentence", "form")
    if isinstance(content, Frame):
        corpus = _from_frame(content, column, is_output=is_output)
    else:
        corpus = _from_text(content, find_layout(content, column, is_output=is_output), lenient=lenient)
    return _with_checked_tags(corpus, lenient=lenient)


def _from_frame(frame: Frame, wanted: int | str | None, *, is_output: bool) -> Corpus:
    present = frame.table.columns
    if isinstance(wanted, int):
        raise LingblameError(
            f"{frame.name}: choose the tags of a table by their column's name, not by number"
        )
    names = [*(f"predicted_{name}" for name in _TAG_NAMES if is_output), *_TAG_NAMES]
    return corpus_of(frame, extra={wanted or next((name for name in names if name in present), "tag"): TAG})


def _from_text(text: Text, layout: Layout, *, lenient: bool) -> Corpus:
    is_token, columns = _token_columns(text, layout)
    following, size = np.cumsum(is_token), int(is_token.sum())
    breaks, notes, skipped = {0, size}, [layout.choice] if layout.choice else [], []
    comments: dict[int, dict[str, str]] = defaultdict(dict)
    for index, word in zip(np.flatnonzero(~is_token).tolist(), following[~is_token].tolist(), strict=True):
        line = text.lines[index]
        if _is_break(line, layout):
            breaks.add(word)
            if line.startswith(DOCUMENT_START):
                comments[word]["document"] = f"line {index + 1}"
        elif comment := _COMMENT.fullmatch(line):
            key = comment[1].strip()
            comments[word]["document" if _DOCUMENT_KEY.fullmatch(key) else key] = comment[2].strip()
        elif not line.startswith("#"):
            skipped.append(index + 1)
    if skipped and not lenient:
        line = text.lines[skipped[0] - 1]
        found = f"{len(cells_of(line, has_tabs=layout.has_tabs))}: {line[:40]!r}"
        raise error_at(
            text.name, skipped[0], f"expected {layout.width} columns, as on most lines, but found {found}"
        )
    if skipped:
        place = f"{len(skipped):,}, first at line {skipped[0]}"
        notes.append(f"{text.name}: lines that are no token with its tag are left out ({place})")
    if not size:
        raise error_at(text.name, 1, "the file holds no sentence")
    starts = sorted(breaks | _marked_ends(columns))
    unknown = strings(["_"]).repeat(size)
    lemma, upos, feats = (
        np.where(columns[name] == "", unknown, columns[name]) if name in columns else unknown
        for name in _ANNOTATION
    )
    return Corpus(
        name=text.name,
        starts=np.array(starts),
        line=np.flatnonzero(is_token) + 1,
        form=columns["form"],
        lemma=lemma,
        upos=upos,
        xpos=unknown,
        feats=feats,
        head=np.full(size, NO_HEAD),
        relation=unknown,
        extra={TAG: columns[TAG]},
        metadata=_metadata(comments, starts[:-1]),
        notes=tuple(notes),
    )


def _token_columns(text: Text, layout: Layout) -> tuple[Bools, dict[str, Strings]]:
    """Which lines are tokens, and their cells by name. Each distinct line is split only once."""
    names = layout.names[: layout.width]
    wanted = {name: names.index(name) for name in (*_ANNOTATION, "misc") if name in names}
    wanted |= {"form": layout.token, TAG: layout.tag}
    separator, width = "\t" if layout.has_tabs else " ", layout.width
    row_of, lines, others = dict.fromkeys(text.lines, -1), list[str](), list[str]()
    for line in row_of:
        fits = line.count(separator) == width - 1 and (layout.has_tabs or "\t" not in line)
        is_usual = fits and line[:1] not in "#- \t" and line != layout.header
        (lines if is_usual else others).append(line)
    cells = separator.join(lines).split(separator) if lines else []
    for line in others:
        if own := _unusual_cells(line, layout):
            lines.append(line)
            cells += own
    row_of.update(zip(lines, range(len(lines)), strict=True))
    row = np.fromiter(map(row_of.__getitem__, text.lines), np.int64, len(text.lines))
    return row >= 0, {name: strings(cells[column::width])[row[row >= 0]] for name, column in wanted.items()}


def _is_break(line: str, layout: Layout) -> bool:
    return not line.strip() or line == layout.header or line.startswith(DOCUMENT_START)


def _unusual_cells(line: str, layout: Layout) -> list[str]:
    """Empty unless the line is a token."""
    if _is_break(line, layout):
        return []
    cells = cells_of(line, has_tabs=layout.has_tabs)
    if "\t" in line and layout.has_tabs and len(cells) > max(layout.token, layout.tag):
        # Editors drop empty cells at the end of a line, and spreadsheets add them.
        cells = cells if any(cells[layout.width :]) else (cells + [""] * layout.width)[: layout.width]
    fits = len(cells) == layout.width
    if line.startswith("#") and not (fits and WELL_FORMED.fullmatch(cells[layout.tag].strip())):
        return []
    if fits:
        return cells
    return [" ".join(cells[:-1]), cells[-1]] if _has_spaces_in_token(cells, layout) else []


def _marked_ends(columns: Mapping[str, Strings]) -> set[int]:
    """HIPE's sentence ends are a tool's guesses, and its scorer lets an entity run on past them."""
    marks = columns["misc"][:-1].tolist() if "misc" in columns else []
    ends = (word for word, cell in enumerate(marks, 1) if "EndOfSentence" in cell)
    return {word for word in ends if columns[TAG][word][:1] not in "IELM"}


def _has_spaces_in_token(cells: list[str], layout: Layout) -> bool:
    is_tag = [bool(WELL_FORMED.fullmatch(cell)) for cell in cells]
    has_two_columns = not layout.has_tabs and (layout.width, layout.tag) == (2, 1)
    return has_two_columns and len(cells) > 2 and is_tag[-1] and not any(is_tag[1:-1])


def _metadata(comments: dict[int, dict[str, str]], starts: list[int]) -> dict[str, Strings]:
    """What is said beside a document's name holds for all its sentences."""
    values: dict[str, Strings] = defaultdict(lambda: np.full(len(starts), None))
    document: dict[str, str] = {}
    for sentence, start in enumerate(starts if comments else ()):
        own = comments.get(start, {})
        if "document" in own:
            document = {key: value for key, value in own.items() if key not in ("sent_id", "text")}
        for key, value in (document | own).items():
            values[key][sentence] = value
    values.pop("global.columns", None)
    return dict(values)


def _with_checked_tags(corpus: Corpus, *, lenient: bool) -> Corpus:
    if (is_empty := corpus.form == "").any() and not lenient:
        raise corpus.error(is_empty.argmax(), "the token is empty")
    if all(map(WELL_FORMED.fullmatch, set(corpus.extra[TAG].tolist()))):
        return corpus
    tags = map_distinct(str.strip, corpus.extra[TAG])
    is_faulty = ~is_among(tags, frozenset(filter(WELL_FORMED.fullmatch, set(tags.tolist()))))
    notes = corpus.notes
    if is_faulty.any():
        first = is_faulty.argmax()
        if not lenient:
            cause = f"{tags[first][:40]!r} is no entity tag; expected O, or a type after B-, I-, E- or S-"
            raise corpus.error(first, cause)
        place = f"{is_faulty.sum()}, first {tags[first][:40]!r} at {corpus.unit} {corpus.line[first]}"
        notes += (f"{corpus.name}: what is no entity tag is read as O ({place})",)
        tags[is_faulty] = OUTSIDE
    return replace(corpus, extra={TAG: tags}, notes=notes)
