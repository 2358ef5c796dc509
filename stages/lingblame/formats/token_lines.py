"""Read a token and its labels on each line: CoNLL 2003, HIPE, conlleval's input and taggers' output."""

import re
from collections import Counter, defaultdict
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import islice
from typing import Any

import numpy as np
import pandas as pd

from lingblame.core.corpus import NO_HEAD, Corpus
from lingblame.formats.conllu import COLUMNS_COMMENT, with_clean_labels
from lingblame.formats.entities import OUTSIDE, TAG, are_chunks, is_tag, with_checked_tags
from lingblame.formats.frames import Frame
from lingblame.formats.roles import gold_column, output_column
from lingblame.formats.tables import plain_name
from lingblame.formats.text import Text
from lingblame.formats.ud import UPOS
from lingblame.formats.word_tables import FORM_NAMES, Labels, labels_of, repeats_gold
from lingblame.support.arrays import Bools, Strings, strings
from lingblame.support.errors import LingblameError, error_at
from lingblame.support.wording import listed

_DOCUMENT_START = "-DOCSTART-"
_SAMPLE_LINES = 500
_LEAST_LINES = 10
_WIDEST_TAGGER_OUTPUT = 4
_TOKEN_NAMES = (*FORM_NAMES, "text")
_HIPE_ENTITIES = "ne_coarse_lit"
_ANNOTATION = ("lemma", "upos", "feats")
_COMMENT = re.compile(r"#([^=]+)=(.*)")
_DOCUMENT_KEY = re.compile(r"newdoc[ _]id|(.*:)?document_id")
_IS_LABEL: dict[str, Callable[[str], object]] = {
    TAG: is_tag,
    "upos": UPOS.__contains__,
    "feats": re.compile(r"_|.+=.+").fullmatch,
}


@dataclass(frozen=True)
class _Columns:
    """Counted from 0."""

    has_tabs: bool
    width: int
    names: Sequence[str]
    """As `plain_name` spells them; empty for a file without a header."""
    header: str | None
    token: int
    labels: Sequence[int]
    """Those that could hold the judged labels."""
    later: Sequence[Sequence[str]]
    """The first cells of the columns after them that nothing explains."""
    are_entities: bool


def is_token_lines(text: Text) -> bool:
    """As opposed to CoNLL-U, however broken."""
    sample = dict(islice(_token_lines(text), _SAMPLE_LINES))
    if not sample or _declared_names(text, min(sample)):
        return False
    ((width, _),) = Counter(len(line.split()) for line in sample.values()).most_common(1)
    return 1 < width <= _WIDEST_TAGGER_OUTPUT or (width == 1 and not sample[min(sample)].startswith("1"))


def parse_token_lines(text: Text, labels: Labels) -> Corpus:
    (judged,), layout = labels.judged, _find_columns(text, labels)
    is_token, cells = _split(text, layout)
    words = _words(text, layout, is_token, cells, lenient=labels.lenient)

    def with_labels(column: int, *, lenient: bool = True) -> Corpus:
        if judged == TAG:
            return with_checked_tags(replace(words, extra={TAG: cells[column]}), lenient=lenient)
        own: dict[str, Any] = {judged: np.where(cells[column] == "", "_", cells[column])}
        return with_clean_labels(replace(words, **own))

    column = (
        layout.labels[0] if len(layout.labels) == 1 else _by_name(text, layout, cells, labels, with_labels)
    )
    if column is None:
        column = _by_values({each: with_labels(each) for each in layout.labels}, layout, labels)
    corpus = with_labels(column, lenient=labels.lenient)
    if labels.gold is not None and len(layout.labels) == 1 and any(map(_are_classes, layout.later)):
        raise LingblameError(
            f"{text.name}: column {column + 1} could be a copy of gold, and a later one the output as class "
            f"numbers; write those as tags, or give output_column={column + 1} if that is the output"
        )
    if layout.later and labels.gold is not None and repeats_gold(corpus, labels.gold, judged):
        raise LingblameError(
            f"{text.name}: column {column + 1} only repeats gold, which is not scored against itself, and "
            "the later ones hold no tags; choose the output with the option output_column"
        )
    name = f" ({layout.names[column][:40]})" if column < len(layout.names) else ""
    note = (
        f"{text.name}: {len(layout.labels)} columns hold tags; column {column + 1}{name} is read as "
        f"{'gold' if labels.gold is None else 'the output'}, and the option {labels.option} chooses another"
    )
    return replace(corpus, notes=(note, *corpus.notes)) if len(layout.labels) > 1 else corpus


def _cells_of(line: str, *, has_tabs: bool) -> list[str]:
    """Only tabs and plain spaces separate: a no-break space is part of its token."""
    if has_tabs and "\t" in line:
        return line.split("\t")
    return [cell for cell in line.replace("\t", " ").split(" ") if cell]


def _token_lines(text: Text) -> Iterator[tuple[int, str]]:
    """Without those that may be comments."""
    for number, line in enumerate(text.lines, 1):
        if line.strip() and not line.startswith(("#", _DOCUMENT_START, "```")):
            yield number, line


def _declared_names(text: Text, before: int) -> list[str]:
    found = next(filter(None, map(COLUMNS_COMMENT.fullmatch, text.lines[:before])), None)
    return list(map(plain_name, found[1].split())) if found else []


def _find_columns(text: Text, labels: Labels) -> _Columns:
    sample = dict(islice(_token_lines(text), _SAMPLE_LINES)) or {
        number: line for number, line in enumerate(text.lines, 1) if is_tag(line[1:].strip())
    }
    if not sample:
        raise error_at(text.name, 1, "the file holds no sentence")
    has_tabs = 2 * sum("\t" in line.strip() for line in sample.values()) > len(sample)
    rows = [[cell.strip() for cell in _cells_of(line, has_tabs=has_tabs)] for line in sample.values()]
    names, header = _declared_names(text, min(sample)), None
    if len(rows) > 1 and (_is_header(rows[0], rows[1:]) or _stands_out(rows, labels)):
        names, header = list(map(plain_name, rows.pop(0))), sample.pop(min(sample))
    width = Counter(map(len, rows)).most_common(1)[0][0]
    columns = list(zip(*(row for row in rows if len(row) == width), strict=True))
    is_numbered = width > 2 and 10 * sum(map(str.isdecimal, columns[0])) > 9 * len(columns[0])
    names, (judged,) = names[:width], labels.judged
    token = next((names.index(name) for name in _TOKEN_NAMES if name in names), int(is_numbered))
    if labels.column is None:
        left = _unexplained(columns, names, judged, {token, 0} if is_numbered else {token})
        found = _label_columns(left, judged)
    else:
        left, found = {}, [_asked(text, labels.column, names, width)]
    if not found:
        first = sample[min(sample)][:40]
        cause = "expected a token and its tag, separated by a tab or a space, but"
        cause = "no column holds tags such as O, B-PER and I-PER;" if width > 1 and judged == TAG else cause
        raise error_at(text.name, min(sample), f"{cause} found {first!r}")
    later = [cells for place, cells in left.items() if place > found[-1]]
    return _Columns(has_tabs, width, names, header, token, found, later, judged == TAG)


def _are_classes(cells: Sequence[str]) -> bool:
    """Whole numbers that recur, as those of classes do and offsets do not."""
    return all(map(str.isdecimal, cells)) and 1 < len(set(cells)) <= len(cells) / 2


def _is_header(cells: Sequence[str], rows: Sequence[Sequence[str]]) -> bool:
    """A file may also start with the word "text" and its tag."""
    others = [cell for cell in cells if cell.lower() not in _TOKEN_NAMES]
    labels = {*UPOS, *(row[-1] for row in rows if row != cells)}
    return 0 < len(others) < len(cells) and not any(is_tag(cell) or cell in labels for cell in others)


def _stands_out(rows: Sequence[Sequence[str]], labels: Labels) -> bool:
    """A header in any language ends in a name, where all other lines have labels of one kind."""
    first, *others = (row[-1] for row in rows)
    kinds = (UPOS.__contains__, _IS_LABEL["feats"], lambda cell: cell == cell.upper())
    is_likely = labels.judged in (("upos",), ("feats",)) and first.isidentifier() and first != "_"
    differs = any(all(map(fits, others)) and not fits(first) for fits in kinds)
    return is_likely and differs and len(others) >= _LEAST_LINES


def _asked(text: Text, wanted: int | str, names: Sequence[str], width: int) -> int:
    column = names.index(plain_name(wanted)) if plain_name(wanted) in names else -1
    column = wanted - 1 if isinstance(wanted, int) else column
    if not 0 <= column < width:
        found = f"its columns are {', '.join(names)}" if names else f"it has {width} columns and no header"
        raise LingblameError(
            f"{text.name}: has no column {wanted}; {found}. The option tag_column names the tags of gold, "
            "and output_column those of the outputs"
        )
    return column


def _unexplained(
    columns: Sequence[Sequence[str]], names: Sequence[str], judged: str, taken: set[int]
) -> dict[int, Sequence[str]]:
    """By place, the columns that are not empty and that no name gives another role, as HIPE's layers have."""
    others = {*_ANNOTATION, "xpos", "chunk", "misc"} - {judged}
    if _HIPE_ENTITIES in names:
        others = {*names} - {_HIPE_ENTITIES}
    taken = taken | {place for place, name in enumerate(names) if name in others}
    return {place: cells for place, cells in enumerate(columns) if place not in taken and any(cells)}


def _label_columns(columns: Mapping[int, Sequence[str]], judged: str) -> list[int]:
    """CoNLL 2003 has chunks beside its entities. Bare types such as PER show only by the O among them."""
    is_label = _IS_LABEL.get(judged, bool)
    fitting = [
        place for place, cells in columns.items() if 2 * sum(map(bool, map(is_label, cells))) >= len(cells)
    ]
    if judged != TAG or len(columns) == 1:
        return fitting or list(columns)
    fitting = fitting or [place for place, cells in columns.items() if OUTSIDE in cells]
    return [place for place in fitting if not are_chunks(columns[place])] or fitting


def _by_name(
    text: Text, layout: _Columns, cells: Mapping[int, Strings], labels: Labels, read: Callable[[int], Corpus]
) -> int | None:
    """None if the header does not settle it. An output's plain name for the labels may be gold's."""
    places = {layout.names[place]: place for place in layout.labels if place < len(layout.names)}
    if len(places) < len(layout.labels):
        return None
    table = pd.DataFrame({name: cells[place] for name, place in places.items()}, dtype=object)
    (judged,), frame = labels.judged, Frame(text.name, table)
    role = labels.role(judged)
    try:
        if labels.gold is None:
            return places[gold_column(frame, role)]
        name = output_column(frame, role, system=labels.system)
    except LingblameError:
        return None
    return (
        None if name in role.names and repeats_gold(read(places[name]), labels.gold, judged) else places[name]
    )


def _by_values(readings: Mapping[int, Corpus], layout: _Columns, labels: Labels) -> int:
    """conlleval and Flair write gold and then the output. GermEval numbers its tokens, and nests entities."""
    (judged,), gold, (first, *rest) = labels.judged, labels.gold, readings
    used = {place: {*labels_of(each, judged).tolist()} for place, each in readings.items()}
    is_nested = layout.token > 0 and not layout.names and judged == TAG
    if gold is None:
        is_prediction = used[rest[0]] == {OUTSIDE} or (used[first] & used[rest[0]]) - {OUTSIDE}
        found = [first] if is_nested or (len(rest) == 1 and is_prediction) else []
    else:
        found = [place for place, each in readings.items() if not repeats_gold(each, gold, judged)]
        if is_nested:
            found = [first] if first in found else []
        elif not found:
            found = rest[-1:]
        elif used[found[0]].isdisjoint(labels_of(gold, judged).tolist()):
            found = []
    if len(found) != 1:
        raise LingblameError(
            f"{readings[first].name}: the columns {listed([str(place + 1) for place in readings])} could "
            f"each hold the {labels.role(judged).title}; choose one with the option {labels.option}"
        )
    return found[0]


def _split(text: Text, layout: _Columns) -> tuple[Bools, dict[int, Strings]]:
    """Which lines are tokens, and their cells by column. Each distinct line is split only once."""
    named = [place for place, name in enumerate(layout.names) if name in (*_ANNOTATION, "misc")]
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
    wanted = {layout.token, *layout.labels, *named}
    return row >= 0, {column: strings(cells[column::width])[row[row >= 0]] for column in wanted}


def _is_break(line: str, layout: _Columns) -> bool:
    return not line.strip() or line == layout.header or line.startswith(_DOCUMENT_START)


def _unusual_cells(line: str, layout: _Columns) -> list[str]:
    """Empty unless the line is a token."""
    if _is_break(line, layout):
        return []
    cells = _cells_of(line, has_tabs=layout.has_tabs)
    if "\t" in line and layout.has_tabs and len(cells) > max(layout.token, *layout.labels):
        # Editors drop empty cells at the end of a line, and spreadsheets add them.
        cells = cells if any(cells[layout.width :]) else (cells + [""] * layout.width)[: layout.width]
    if len(cells) == layout.width:
        return (
            []
            if line.startswith("#") and _is_comment(line, cells[layout.labels[0]].strip(), layout)
            else cells
        )
    is_plain = not layout.has_tabs and (layout.width, layout.token) == (2, 0) and not line.startswith("#")
    has_spaces_in_token = len(cells) > 2 and is_tag(cells[-1]) and not any(map(is_tag, cells[1:-1]))
    return [" ".join(cells[:-1]), cells[-1]] if is_plain and has_spaces_in_token else []


def _is_comment(line: str, label: str, layout: _Columns) -> bool:
    """For a line that starts with # and has as many cells as a token's."""
    if layout.are_entities:
        return not (is_tag(label) or (label.isalpha() and label.isupper()))
    return line.startswith("# ") and (label.islower() or " = " in line)


def _words(
    text: Text, layout: _Columns, is_token: Bools, cells: Mapping[int, Strings], *, lenient: bool
) -> Corpus:
    following, size = np.cumsum(is_token), int(is_token.sum())
    breaks, skipped = {0, size}, []
    comments: dict[int, dict[str, str]] = defaultdict(dict)
    for index, word in zip(np.flatnonzero(~is_token).tolist(), following[~is_token].tolist(), strict=True):
        line = text.lines[index]
        if _is_break(line, layout):
            breaks.add(word)
            if line.startswith(_DOCUMENT_START):
                comments[word]["document"] = f"line {index + 1}"
        elif comment := _COMMENT.fullmatch(line):
            key = comment[1].strip()
            comments[word]["document" if _DOCUMENT_KEY.fullmatch(key) else key] = comment[2].strip()
        elif not line.startswith("#"):
            skipped.append(index + 1)
    if skipped and not lenient:
        line = text.lines[skipped[0] - 1]
        found = f"{len(_cells_of(line, has_tabs=layout.has_tabs))}: {line[:40]!r}"
        raise error_at(
            text.name, skipped[0], f"expected {layout.width} columns, as on most lines, but found {found}"
        )
    if not size:
        raise error_at(text.name, 1, "the file holds no sentence")
    named = {name: cells[place] for place, name in enumerate(layout.names) if place in cells}
    # HIPE's sentence ends are a tool's guesses, and its scorer lets an entity run on past them.
    ends = (word for word, cell in enumerate(named.get("misc", [])[:-1], 1) if "EndOfSentence" in cell)
    starts = sorted(breaks | {word for word in ends if cells[layout.labels[0]][word][:1] not in "IELM"})
    unknown = strings(["_"]).repeat(size)
    lemma, upos, feats = (
        np.where(named[name] == "", unknown, named[name]) if name in named else unknown
        for name in _ANNOTATION
    )
    place = f"{len(skipped):,}, first at line {min(skipped, default=0)}"
    corpus = Corpus(
        name=text.name,
        starts=np.array(starts),
        line=np.flatnonzero(is_token) + 1,
        form=cells[layout.token],
        lemma=lemma,
        upos=upos,
        xpos=unknown,
        feats=feats,
        head=np.full(size, NO_HEAD),
        relation=unknown,
        metadata=_metadata(comments, starts[:-1]),
        notes=(f"{text.name}: lines that are no token with its tag are left out ({place})",) * bool(skipped),
    )
    if (is_empty := corpus.form == "").any() and not lenient:
        raise corpus.error(is_empty.argmax(), "the token is empty")
    return corpus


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
