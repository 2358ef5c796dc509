"""Read tokens with entity tags: CoNLL 2002 and 2003, MasakhaNER, HIPE and their like, or a table."""

import re
from collections import defaultdict
from dataclasses import dataclass, field, replace

import numpy as np

from lingblame.arrays import Strings, is_among, map_distinct, strings
from lingblame.errors import LingblameError, error_at
from lingblame.formats.corpus import NO_HEAD, Corpus
from lingblame.formats.entities import OUTSIDE, TAG, WELL_FORMED
from lingblame.formats.frames import Frame, corpus_of
from lingblame.formats.inputs import Input
from lingblame.formats.text import Text
from lingblame.formats.token_columns import DOCUMENT_START, Layout, cells_of, find_layout
from lingblame.formats.word_tables import table_or_text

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


@dataclass
class _Tokens:
    form: list[str] = field(default_factory=list)
    tag: list[str] = field(default_factory=list)
    line: list[int] = field(default_factory=list)
    annotation: dict[int, list[str]] = field(default_factory=dict)
    """By column."""
    breaks: set[int] = field(default_factory=lambda: {0})
    comments: dict[int, dict[str, str]] = field(default_factory=lambda: defaultdict(dict))
    """By the token that follows them."""
    skipped: list[int] = field(default_factory=list)


def _from_text(text: Text, layout: Layout, *, lenient: bool) -> Corpus:
    tokens = _scan(text, layout, lenient=lenient)
    size = len(tokens.form)
    if not size:
        raise error_at(text.name, 1, "the file holds no sentence")
    starts = sorted({*tokens.breaks, size})
    unknown = strings(["_"] * size)
    given = {layout.names[column]: strings(cells) for column, cells in tokens.annotation.items()}
    lemma, upos, feats = (given.get(name, unknown) for name in _ANNOTATION)
    notes = [layout.choice] if layout.choice else []
    if skipped := tokens.skipped:
        notes.append(
            f"{text.name}: lines that are no token with its tag are left out "
            f"({len(skipped)}, first at line {skipped[0]})"
        )
    return Corpus(
        name=text.name,
        starts=np.array(starts),
        line=np.array(tokens.line),
        form=strings(tokens.form),
        lemma=lemma,
        upos=upos,
        xpos=unknown,
        feats=feats,
        head=np.full(size, NO_HEAD),
        relation=unknown,
        extra={TAG: strings(tokens.tag)},
        metadata=_metadata(tokens.comments, starts[:-1]),
        notes=tuple(notes),
    )


def _scan(text: Text, layout: Layout, *, lenient: bool) -> _Tokens:
    named = {name: column for column, name in enumerate(layout.names[: layout.width])}
    tokens = _Tokens(annotation={named[name]: [] for name in _ANNOTATION if name in named})
    forms, misc, separator = tokens.form, named.get("misc"), "\t" if layout.has_tabs else " "
    # Equal strings share one object, which a million tokens need.
    shared: dict[str, str] = {}
    marked = []
    for number, line in enumerate(text.lines, 1):
        cells = line.split(separator)
        is_unusual = len(cells) != layout.width or not cells[0] or line[0] in "#-" or line == layout.header
        if is_unusual and not (cells := _unusual_line(text, number, layout, tokens, lenient=lenient)):
            continue
        form, tag = cells[layout.token], cells[layout.tag]
        forms.append(shared.setdefault(form, form))
        tokens.tag.append(shared.setdefault(tag, tag))
        tokens.line.append(number)
        for column, values in tokens.annotation.items():
            values.append(shared.setdefault(cells[column], cells[column]) or "_")
        if misc and "EndOfSentence" in cells[misc]:
            marked.append(len(forms))
    # HIPE's sentence ends are a tool's guesses, and its scorer lets an entity run on past them.
    tokens.breaks.update(word for word in marked if word < len(forms) and tokens.tag[word][:1] not in "IELM")
    return tokens


def _unusual_line(text: Text, number: int, layout: Layout, tokens: _Tokens, *, lenient: bool) -> list[str]:
    """Record what the line means, and return its cells if it is a token after all."""
    line, following = text.lines[number - 1], len(tokens.form)
    if not line.strip() or line == layout.header or line.startswith(DOCUMENT_START):
        tokens.breaks.add(following)
        if line.startswith(DOCUMENT_START):
            tokens.comments[following]["document"] = f"line {number}"
        return []
    cells = cells_of(line, has_tabs=layout.has_tabs)
    if "\t" in line and layout.has_tabs and len(cells) > max(layout.token, layout.tag):
        # Editors drop empty cells at the end of a line, and spreadsheets add them.
        cells = cells if any(cells[layout.width :]) else (cells + [""] * layout.width)[: layout.width]
    fits = len(cells) == layout.width
    if line.startswith("#") and not (fits and WELL_FORMED.fullmatch(cells[layout.tag].strip())):
        if comment := _COMMENT.fullmatch(line):
            key = comment[1].strip()
            tokens.comments[following]["document" if _DOCUMENT_KEY.fullmatch(key) else key] = comment[
                2
            ].strip()
        return []
    if fits:
        return cells
    if _has_spaces_in_token(cells, layout):
        return [" ".join(cells[:-1]), cells[-1]]
    if not lenient:
        cause = f"expected {layout.width} columns, as on most lines, but found {len(cells)}: {line[:40]!r}"
        raise error_at(text.name, number, cause)
    tokens.skipped.append(number)
    return []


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
