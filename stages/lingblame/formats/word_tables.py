"""Read words and their labels from a table that has a row for each word, or lists for each sentence."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import chain, islice

import numpy as np
import pandas as pd

from lingblame.core.corpus import STRING_COLUMNS, Corpus
from lingblame.formats.conllu import with_clean_labels
from lingblame.formats.entities import TAG, entities_of, is_tag, with_checked_tags
from lingblame.formats.frames import Frame, corpus_of, sentence_numbers
from lingblame.formats.inputs import Input
from lingblame.formats.pairing import Rows, require_same_index
from lingblame.formats.roles import Role, find_column, gold_column, output_column
from lingblame.formats.tables import cells, plain_name, table_or_text
from lingblame.formats.text import Text
from lingblame.formats.ud import UPOS
from lingblame.support import limits
from lingblame.support.arrays import Strings, composed_cells
from lingblame.support.errors import LingblameError
from lingblame.support.wording import listed

FORM_NAMES = ("form", "token", "tokens", "word", "words")
NO_FORM = "_"
"""Stands for each word of an input that gives only labels."""

_SENTENCE_NAMES = ("sentence", "sent_id", "sentence_id", "sentence_#", "sentence_idx", "sent")
_ANY_LABEL = ("tag", "tags", "label", "labels")
_ANNOTATION = {
    "lemma": ("lemma", "lemmas"),
    "upos": ("upos",),
    "xpos": ("xpos",),
    "feats": ("feats",),
    "head": ("head", "heads"),
    "relation": ("relation", "relations", "deprel", "deprels", "dep"),
}
_JUDGED = {
    TAG: Role("tags", (*_ANY_LABEL, "ner", "ner_tag", "ner_tags", "ne", "ne_coarse_lit", "entity", "bio")),
    "upos": Role("tags", ("upos", "upos_tags", "pos", "pos_tag", "pos_tags", *_ANY_LABEL)),
    "feats": Role("features", ("feats", "morph", *_ANY_LABEL)),
    "lemma": Role("lemmas", ("lemma", "lemmas", *_ANY_LABEL)),
    "head": Role("heads", _ANNOTATION["head"]),
    "relation": Role("relations", _ANNOTATION["relation"]),
}
_OWN_NAMES = ("position", "id", "sent_id", "starts_sentence")
_DOCUMENT_NAMES = ("document", "document_id", "doc_id", "doc")
# Columns that corpora have beside their labels, and that are never a system's output.
_OTHER_NAMES = ("text", "misc", "deps", "pos", "pos_tags", "chunk", "chunk_tags", "ner", "ner_tags")
_SAMPLE_ROWS = 100
_LISTS = (list, tuple, np.ndarray)
_WRITTEN_LIST = re.compile(r"""[\[{]\s*['"].*[\]}]""", re.DOTALL)
_SLASHED = re.compile(r"\S+[/_|][A-Z][A-Z$-]*|\S+/\W+")
_NO_WORD_ID = re.compile(r"\d+-\d+|\d+\.[1-9]\d*|[(\[]\d+, '[-.]', \d+[)\]]")


@dataclass(frozen=True)
class Labels:
    """Which labels of an input are read."""

    judged: tuple[str, ...] = ()
    """Columns of `Corpus`, or `entities.TAG`."""
    column: int | str | None = None
    """The user's choice for the one judged column: its name, or its number from 1."""
    gold: Corpus | None = None
    """For an output: what it is judged against."""
    system: str | None = None
    lenient: bool = False
    """Whether faulty lines are left out, and faulty entity tags read as O."""
    is_inherited: bool = False
    """Whether `column` was chosen for gold, so that in an output it may hold a copy of gold."""

    @property
    def option(self) -> str:
        return "tag_column" if self.gold is None else "output_column"

    def role(self, name: str) -> Role:
        if len(self.judged) > 1:
            return replace(_JUDGED[name], renaming=self.renaming)
        role = replace(_JUDGED[name], option=self.option)
        if self.is_inherited:
            return replace(role, names=(plain_name(self.column),))
        return role if self.column is None else replace(role, chosen=str(self.column))

    @property
    def renaming(self) -> str:
        whose, mark = ("gold's", "gold") if self.gold is None else ("the output's", "pred")
        return f"call {whose} columns {listed([f'{mark}_{name}' for name in self.judged])}"


def words_or_text(file: Input) -> Frame | Text:
    """Lines of tags alone, as Hugging Face's scripts write them, are a table with a sentence in each row."""
    content = table_or_text(file, _SENTENCE_NAMES, (*FORM_NAMES, "text"))
    if isinstance(content, Frame):
        return content
    sample = [line.split() for line in islice(filter(str.strip, content.lines), _SAMPLE_ROWS)]
    items = set(chain.from_iterable(sample))
    if len(set(map(len, sample))) > 1 and (items <= UPOS or all(map(is_tag, items))):
        rows = {number: line.split() for number, line in enumerate(content.lines, 1) if line.strip()}
        return Frame(content.name, pd.Series(rows).to_frame("labels"), by_line=True)
    if items and all(map(_SLASHED.fullmatch, items)):
        raise LingblameError(
            f"{content.name}: joins each word to its tag, as in {sample[0][0][:40]}; give a word and its tag "
            "on each line, separated by a tab, and a blank line after each sentence"
        )
    return content


def labels_of(corpus: Corpus, name: str) -> Strings:
    """A judged column, spelt alike whatever the file's scheme of entity tags or Unicode form."""
    if name == TAG:
        return corpus.derived(entities_of).tags
    return corpus.head if name == "head" else composed_cells(getattr(corpus, name))


def repeats_gold(corpus: Corpus, gold: Corpus, name: str) -> bool:
    """Whether a column is a copy of gold's. Where the words are not in gold's order, its counts decide."""
    own, theirs = labels_of(corpus, name), labels_of(gold, name)
    if np.array_equal(corpus.form, gold.form) and has_forms(gold):
        return np.array_equal(own, theirs)
    return Counter(own.tolist()) <= Counter(theirs.tolist())


def has_forms(corpus: Corpus) -> bool:
    return any(map(NO_FORM.__ne__, corpus.form))


def read_word_table(frame: Frame, labels: Labels) -> Corpus:
    if isinstance(labels.column, int):
        raise LingblameError(f"{frame.name}: choose a table's column by its name, not by its number")
    if frame.table.columns.tolist() == ["text"]:
        frame = _as_labels(frame)
    columns = _structure(frame)
    known = [
        *columns.values(),
        *(each for names in (*_ANNOTATION.values(), _OTHER_NAMES) for each in _named(frame, names)),
    ]
    judged = {name: _judged_column(frame, labels, name, known) for name in labels.judged}
    outranked = [name for name, column in judged.items() if {*_named(frame, _JUDGED[name].names)} - {column}]
    if len({*judged.values()}) < len(judged) or 0 < len(outranked) < len(judged):
        raise LingblameError(f"{frame.name}: it is unclear which columns are meant; {labels.renaming}")
    if "form" not in columns and (outranked or {*frame.table.columns} - {*known, *judged.values()}):
        # The words may stand under another name, and would then prove nothing.
        frame.require("form")
    columns = _annotation(frame, labels, is_beside_gold=bool(outranked)) | columns
    columns |= {"tag" if name == TAG else name: column for name, column in judged.items()}
    return _words(frame, columns, labels)


def has_labels(frame: Frame, name: str) -> bool:
    return bool(_named(frame, _JUDGED[name].names))


def in_order(frame: Frame, *groups: str) -> Frame:
    """Where rows have a `position`, they may come in any order. Sentences stay as they first appear."""
    if not {"sentence", "position"} <= {*frame.table.columns}:
        return frame
    keys = [pd.factorize(frame.table[name])[0] for name in groups if name in frame.table.columns]
    order = np.lexsort([frame.whole_numbers("position"), sentence_numbers(frame), *keys])
    return frame if (np.diff(order) > 0).all() else frame.take(order)


def _as_labels(frame: Frame) -> Frame:
    """A list of strings gives a label for each word. Nothing but their order says for which."""
    if not frame.table.index.is_monotonic_increasing:
        raise LingblameError(f"{frame.name}: has no words, and its index is out of order; sort or reset it")
    return replace(frame, table=frame.table.rename(columns={"text": "labels"}))


def _named(frame: Frame, names: Sequence[str]) -> list[str]:
    return [column for column in frame.table.columns if plain_name(column) in names]


def _first(frame: Frame, title: str, *tiers: Sequence[str]) -> str | None:
    return next(filter(None, (find_column(frame, Role(title, tuple(names))) for names in tiers)), None)


def _structure(frame: Frame) -> dict[str, str]:
    """The columns that give the words and their places, by their names in `corpus_of`."""
    found = {name: _first(frame, name, [name]) for name in _OWN_NAMES}
    found["sentence"] = _first(frame, "sentences", *([name] for name in _SENTENCE_NAMES))
    found["document"] = _first(frame, "documents", *([name] for name in _DOCUMENT_NAMES))
    has_lists = any(isinstance(cell, _LISTS) for cell in frame.table.iloc[0])
    found["form"] = _first(frame, "words", FORM_NAMES[:1], FORM_NAMES, [] if has_lists else ["text"])
    return {name: column for name, column in found.items() if column is not None}


def _judged_column(frame: Frame, labels: Labels, name: str, known: Sequence[str]) -> str:
    if labels.gold is None:
        return gold_column(frame, labels.role(name))
    return output_column(frame, labels.role(name), system=labels.system, known=known)


def _annotation(frame: Frame, labels: Labels, *, is_beside_gold: bool) -> dict[str, str]:
    """Where an output has gold's labels beside its own, its other unmarked columns are gold's too."""
    found = {}
    for name in (each for each in STRING_COLUMNS[1:] if each not in labels.judged):
        names = _ANNOTATION[name]
        marks = ("gold", "true") if labels.gold is None else ("predicted", "pred")
        marked = [each for mark in marks for own in names for each in (f"{mark}_{own}", f"{own}_{mark}")]
        found[name] = _first(frame, name, marked, () if labels.gold is not None and is_beside_gold else names)
    return {name: column for name, column in found.items() if column is not None}


def _words(frame: Frame, columns: dict[str, str], labels: Labels) -> Corpus:
    judged = ["tag" if name == TAG else name for name in labels.judged]
    if "form" not in columns and not judged:
        frame.require("form")
    leading = "form" if "form" in columns else judged[0]
    own = replace(frame, table=frame.table[list(columns.values())].set_axis(list(columns), axis=1))
    _refuse_written_lists(own, [leading, *judged])
    if has_lists := isinstance(own.table[leading].iloc[0], _LISTS):
        rows = Rows.of_table(frame)
        if "form" not in columns and not rows.ids and labels.gold is not None:
            require_same_index((), rows)
        own = _exploded(own, leading, next(iter(rows.ids.values()), None))
    else:
        own = _with_sentences(own, frame, labels.gold)
    for name in (each for each in judged if each != "head"):
        is_number = np.array([isinstance(own.table[name].iloc[0], int | np.integer)])
        own.refuse(name, is_number, "is a number; give the names of the labels, such as NOUN or B-PER")
    if "form" not in columns or labels.gold is not None:
        # pandas makes a number or a missing value of some words; gold says what they were.
        forms = cells(own, "form") if "form" in columns else np.full(len(own.table), "", object)
        own = replace(own, table=own.table.assign(form=np.where(forms == "", NO_FORM, forms)))
    required = [name for name in labels.judged if name in ("head", "relation")]
    corpus = with_clean_labels(corpus_of(own, required, {"tag": TAG} if TAG in labels.judged else None))
    if "sentence" in columns and not has_lists:
        names = cells(own.take(corpus.starts[:-1]), "sentence")
        corpus = replace(corpus, metadata={**corpus.metadata, "sentence": names})
    return with_checked_tags(corpus, lenient=labels.lenient) if TAG in labels.judged else corpus


def _with_sentences(own: Frame, frame: Frame, gold: Corpus | None) -> Frame:
    """For a row a word. An output may leave its sentences to gold."""
    if "sentence" in own.table:
        own = _filled_down(own)
    if "id" in own.table:
        own = _by_word_id(own)
    if "sentence" in own.table:
        return in_order(own)
    if gold is None:
        found = ", ".join(map(str, frame.table.columns[:20]))
        raise LingblameError(
            f"{frame.name}: has no column sentence, and no list of words in each row; its columns are {found}"
        )
    if len(own.table) != len(gold):
        raise LingblameError(
            f"{frame.name}: has {len(own.table):,} rows and no column sentence, so each is read as a word, "
            f"but {gold.name} has {len(gold):,} words"
        )
    return replace(own, table=own.table.assign(sentence=gold.sentence))


def _filled_down(frame: Frame) -> Frame:
    """Some tables name a sentence only in its first row."""
    names = frame.table["sentence"].mask(frame.table["sentence"] == "")
    if names.notna().all() or names.dropna().astype("str").duplicated().any():
        return frame
    return replace(frame, table=frame.table.assign(sentence=names.ffill().to_numpy()))


def _by_word_id(frame: Frame) -> Frame:
    """CoNLL-U's ID: ranges and empty nodes are no words, and the others count from 1 in each sentence."""
    ids = frame.table["id"].map(str)
    is_word = ~ids.map(lambda cell: bool(_NO_WORD_ID.fullmatch(cell))).to_numpy(np.bool_)
    numbers = pd.to_numeric(ids[is_word], errors="coerce").to_numpy(np.float64)
    if "sentence" not in frame.table or "position" in frame.table or not is_word.any():
        return frame
    ranks = (
        pd.Series(numbers).groupby(frame.table["sentence"].map(str).to_numpy()[is_word]).rank(method="first")
    )
    if not np.array_equal(ranks, numbers):
        return frame
    words = frame if is_word.all() else frame.take(np.flatnonzero(is_word))
    return replace(words, table=words.table.assign(position=numbers))


def _exploded(frame: Frame, leading: str, ids: Sequence[str] | None) -> Frame:
    """A row for each item of the lists. Messages still name the row of the list."""
    table = frame.table.assign(**({"sent_id": ids} if ids else {}))
    lists = table.columns.difference(["sentence", "sent_id", "document", "id", "position"], sort=False)
    sizes = {
        name: np.array([len(each) if isinstance(each, _LISTS) else -1 for each in table[name]])
        for name in lists
    }
    for name in lists:
        frame.refuse(name, sizes[name] < 0, "is no list, as the other cells of a sentence are")
        frame.refuse(name, sizes[name] != sizes[leading], f"is not as long as the list in {leading}")
    if sizes[leading].sum() > limits.FRAME_ROWS:
        raise LingblameError(f"{frame.name}: is past the limit of {limits.FRAME_ROWS:,} words")
    row = np.repeat(np.arange(len(table)), sizes[leading])
    words = replace(frame, table=table.drop(columns=["id", "position"], errors="ignore")).take(row)
    items = {name: np.fromiter(chain.from_iterable(table[name]), object, len(row)) for name in lists}
    opens = (np.diff(row, prepend=-1) > 0) | np.asarray(items.get("starts_sentence", False), np.bool_)
    return replace(words, table=words.table.assign(**items, sentence=np.cumsum(opens)))


def _refuse_written_lists(frame: Frame, names: Sequence[str]) -> None:
    """They would be read as one long word or label."""
    for name in names:
        texts = [str(cell).strip() for cell in frame.table[name].iloc[:_SAMPLE_ROWS] if isinstance(cell, str)]
        is_written = [
            bool(_WRITTEN_LIST.fullmatch(each)) or (name in ("upos", "relation") and " " in each)
            for each in texts
        ]
        if 2 * sum(is_written) > len(texts):
            raise LingblameError(
                f"{frame.name}: the column {name} has lists or dicts that are written as text, such as "
                f"{texts[is_written.index(True)]!r:.40}; give a row for each word, or save the lists as "
                "JSON lines or Parquet"
            )
