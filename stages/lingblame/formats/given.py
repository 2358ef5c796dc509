"""Turn what a Python caller holds into an `Input`: a path stays one, and all else becomes text or a frame."""

# pathlib raises for a sentence that is too long for a name, or starts with a tilde.
# ruff: noqa: PTH110, PTH111, PTH112, PTH113
import re
from collections.abc import Iterable, Mapping, Sequence, Set
from os import PathLike
from os.path import exists, expanduser, isdir, isfile
from pathlib import Path
from typing import IO, Any, TypeAlias

import numpy as np
import pandas as pd
from pandas.api.types import is_scalar

from lingblame.formats.frames import Frame
from lingblame.formats.inputs import Input
from lingblame.formats.text import Text
from lingblame.support import limits
from lingblame.support.errors import LingblameError
from lingblame.support.files import hash_bytes, hash_file

File: TypeAlias = str | PathLike[str]
Given: TypeAlias = "File | IO[str] | pd.DataFrame | Iterable[Any]"

_KINDS = (
    "a path, an open text file, a frame, a Hugging Face dataset, or a list of strings, of lists of tags, "
    "of records, of spaCy Docs or of conllu's sentences"
)
_SPAN_LABELS = frozenset(("entity", "entity_group", "label"))
_PATH_LIKE = re.compile(r".*\w\.[a-z][a-z0-9]{1,6}|\S*/\S+")


class _Inputs(list[Any]):
    """What `several` has sorted out. Looked at again, one list of strings in it would pass for a sentence."""


def several(given: Any) -> list[Any]:
    """One input, or any number of them, as a list.

    A list is one input if it holds lists of tags, records, Docs, or strings that are not all files.
    """
    if given is None:
        return []
    if isinstance(given, _Inputs):
        return given
    if _is_one_object(given):
        return _Inputs([given])
    items = list(given)
    is_files = all(isinstance(item, str) and _is_file(item) for item in items)
    if is_files or not all(map(_is_row, items)):
        return _Inputs(items)
    return _Inputs([given if isinstance(given, Set) else items])


def file_name(given: Any) -> str | None:
    """The path behind an input, where it has one."""
    if isinstance(given, str | PathLike):
        return str(given)
    name = getattr(given, "name", None) if _is_stream(given) else None
    return name if isinstance(name, str) and not name.startswith("<") else None


def file_input(file: File, role: str, system: str | None = None) -> Input:
    if not isinstance(file, str | PathLike):
        raise LingblameError(f"{system or role}: expected a path, but found {type(file).__name__}")
    if "\n" in str(file):
        raise LingblameError(f"{system or role}: a string is taken for a path; wrap text in io.StringIO")
    path = Path(expanduser(file))
    if not isfile(path):
        cause = "is a pipe or a device; save the text to a file first" if exists(path) else "no such file"
        raise LingblameError(f"{str(file)[:500]}: {'is a folder, not a file' if isdir(path) else cause}")
    return Input(role, system, str(file), hash_file(path), path)


def as_input(given: Given, role: str, system: str | None = None) -> Input:
    """In a frame made here, strings are the column `text`, and lists of strings the column `labels`."""
    if isinstance(given, str | PathLike):
        return file_input(given, role, system)
    label = role if system is None else f"system {system}"
    if role == "columns" and isinstance(given, pd.Series):
        given = given.to_frame("value" if given.name is None else given.name)
    content = _read(given, label) if _is_stream(given) else _content(given, label)
    if isinstance(content, str):
        text = Text.of(content.removeprefix("\ufeff"), file_name(given) or f"the {label} text")
        return Input(role, system, text.name, hash_bytes(content.encode(errors="replace")), text)
    if content.index.inferred_type == "string" and content.index.name is None:
        content = content.rename_axis("id")
    name = f"the {label} {'frame' if isinstance(given, pd.DataFrame) else 'data'}"
    frame = Frame(name, content, has_own_index=isinstance(given, pd.DataFrame | pd.Series))
    written = content.to_csv(index=any(content.index.names))
    return Input(role, system, frame.name, hash_bytes(written.encode(errors="replace")), frame)


def _is_file(path: File) -> bool:
    return isfile(expanduser(path))


def _is_stream(given: Any) -> bool:
    """pandas makes an attribute of any column or label, also of one called `read`."""
    return not isinstance(given, pd.DataFrame | pd.Series) and hasattr(given, "read")


def is_from(package: str, given: Any) -> bool:
    """Tells a library's objects without importing it."""
    return any(each.__module__.partition(".")[0] == package for each in type(given).__mro__)


def _is_doc(given: Any) -> bool:
    return is_from("spacy", given) and hasattr(type(given), "ents")


def _is_one_object(given: Any) -> bool:
    return (
        isinstance(given, str | bytes | PathLike | Mapping | np.ndarray | pd.DataFrame | pd.Series)
        or not isinstance(given, Iterable)
        or _is_stream(given)
        or _is_doc(given)
        or is_from("datasets", given)
        or _is_conllu(given)
    )


def _is_conllu(given: Any) -> bool:
    return is_from("conllu", given) and hasattr(given, "serialize")


def _is_row(item: Any) -> bool:
    """Whether it stands for one sentence or segment."""
    return (
        is_scalar(item) or isinstance(item, Mapping) or _is_doc(item) or _is_conllu(item) or _is_words(item)
    )


def _is_words(item: Any) -> bool:
    """Whether it lists labels, a tuple for each word, or the spans that a pipeline has found."""
    if not isinstance(item, list | tuple) and not (isinstance(item, np.ndarray) and item.ndim == 1):
        return False
    is_tuples = all(isinstance(each, tuple) for each in item) and {*map(len, item)} in ({2}, {3})
    return is_tuples or all(map(is_scalar, item)) or all(map(_is_span, item))


def _is_span(item: Any) -> bool:
    return isinstance(item, Mapping) and {"start", "end"} <= {*item} and not _SPAN_LABELS.isdisjoint(item)


def _read(stream: Any, label: str) -> str:
    name = file_name(stream) or f"the {label} text"
    try:
        content = stream.read(limits.FILE_BYTES + 1)
    except (ValueError, OSError) as fault:
        raise LingblameError(f"{name}: cannot be read: {fault}") from None
    if not isinstance(content, str):
        raise LingblameError(f'{name}: gives bytes; open it as text, with encoding="utf-8"')
    if len(content) > limits.FILE_BYTES:
        raise LingblameError(f"{name}: larger than the limit of {limits.FILE_BYTES:,} characters")
    return content


def _content(given: Any, label: str) -> str | pd.DataFrame:
    if isinstance(given, pd.DataFrame):
        return given
    if isinstance(given, Mapping):
        return _of_columns(given, label)
    if is_from("datasets", given) and hasattr(given, "to_dict"):
        features = given.features or {}
        columns = {name: _with_names(cells, features.get(name)) for name, cells in given.to_dict().items()}
        return _of_columns(columns, label)
    is_array = isinstance(given, np.ndarray | pd.Series)
    if isinstance(given, bytes | Set) or not isinstance(given, Iterable) or getattr(given, "ndim", 1) == 0:
        _refuse_files(given if isinstance(given, Set) else (), label)
        raise LingblameError(f"{label}: expected {_KINDS}, but found {type(given).__name__}")
    rows: list[Any] = [given] if _is_doc(given) or _is_conllu(given) else list(given)
    if is_from("datasets", given):
        rows = _with_names(rows, getattr(given, "features", None))
    elif not is_array:
        _refuse_files(rows, label)
    if rows and all(map(_is_conllu, rows)):
        return "".join(row.serialize() for row in rows)
    table = _of_rows(rows, label)
    return table.set_axis(given.index) if isinstance(given, pd.Series) else table


def _refuse_files(rows: Iterable[Any], label: str) -> None:
    """A mistyped path must not be scored as a sentence."""
    texts = [row for row in rows if isinstance(row, str)]
    files, others = [each for each in texts if _is_file(each)], [each for each in texts if not _is_file(each)]
    advice = "If these strings are text, pass them as a pandas Series"
    if files and not others:
        raise LingblameError(f"{label}: is one input, but {files[0][:200]!r} in its list is a file. {advice}")
    if files:
        raise LingblameError(f"{others[0][:200]}: no such file, though {files[0][:200]} is one. {advice}")
    if others and all(len(each) < 500 and _PATH_LIKE.fullmatch(each) for each in others):
        raise LingblameError(f"{others[0]}: no such file. {advice}")


def _of_rows(rows: Sequence[Any], label: str) -> pd.DataFrame:
    if all(isinstance(row, str) or (is_scalar(row) and pd.isna(row)) for row in rows):
        return pd.DataFrame({"text": rows}, dtype=object)
    if all(isinstance(row, Mapping) for row in rows):
        return pd.DataFrame([dict(row) for row in rows], dtype=object)
    if all(map(_is_doc, rows)):
        return _of_docs(rows)
    if all(map(_is_words, rows)):
        return _of_sentences(
            [row.tolist() if isinstance(row, np.ndarray) else list(row) for row in rows], label
        )
    kinds = dict.fromkeys(type(row).__name__ for row in rows)
    raise LingblameError(f"{label}: expected {_KINDS}, but found a list of {' and '.join(list(kinds)[:3])}")


def _of_sentences(sentences: list[list[Any]], label: str) -> pd.DataFrame:
    """A word is its label, a pair of form and label as in NLTK, or a pair of head and relation."""
    words = [word for sentence in sentences for word in sentence]
    if any(_is_span(word) or (isinstance(word, tuple) and len(word) > 2) for word in words):
        raise LingblameError(
            f"{label}: has items such as {words[0]!r:.80}; give each sentence as a list with a label for "
            "every word, or with a pair of word and label"
        )
    if not (words and all(isinstance(word, tuple) for word in words)):
        return pd.DataFrame({"labels": pd.Series(sentences, dtype=object)})
    names = ("tokens", "labels") if isinstance(words[0][0], str) else ("head", "relation")
    return pd.DataFrame(
        [{name: [word[place] for word in each] for place, name in enumerate(names)} for each in sentences]
    )


def _of_columns(columns: Mapping[Any, Any], label: str) -> pd.DataFrame:
    if any(is_from("datasets", each) and hasattr(each, "to_dict") for each in columns.values()):
        raise LingblameError(f"{label}: has the splits {', '.join(map(str, columns))}; choose one")
    is_columns = all(isinstance(each, list | tuple | np.ndarray | pd.Series) for each in columns.values())
    if is_columns and len(set(map(len, columns.values()))) == 1:
        return pd.DataFrame({name: pd.Series(list(cells), dtype=object) for name, cells in columns.items()})
    raise LingblameError(
        f"{label}: a dict must map the names of columns to lists of one length. For a row under each id, "
        "pass pandas.Series(the_dict)"
    )


def _with_names(cells: Any, feature: Any) -> Any:
    """A `ClassLabel` of Hugging Face holds the names of its numbers. A negative number is no label."""
    names = getattr(getattr(feature, "feature", feature), "names", None)
    if names is None or cells is None:
        return cells
    if is_scalar(cells):
        return names[cells] if 0 <= cells < len(names) else None
    return [_with_names(cell, feature) for cell in cells]


def _of_docs(docs: Sequence[Any]) -> pd.DataFrame:
    """A row for each, without the columns that no component has filled."""
    table = pd.DataFrame(map(doc_columns, docs))
    empty = [name for name in table.columns[2:] if not any(map(any, table[name]))]
    table["ner_tags"] = [[tag or "O" for tag in tags] for tags in table["ner_tags"]]
    return table.drop(columns=empty)


def doc_columns(doc: Any) -> dict[str, Any]:
    """In CoNLL-U's terms: spaces are no words, heads count from 1, and the root has the head 0."""
    words = [token for token in doc if not token.text.isspace()]
    tags = {word.i: "O" if word.ent_iob_ else "" for word in words}
    for entity in doc.ents:
        for place, word in enumerate(token for token in entity if not token.text.isspace()):
            tags[word.i] = f"{'I' if place else 'B'}-{entity.label_}"
    position, count = {}, 0
    for token in doc:
        # An entity keeps its sentence open, since tags could not span two.
        count *= not token.is_sent_start or tags.get(token.i, "").startswith("I-")
        if not token.text.isspace():
            position[token.i] = count = count + 1
    heads = [next((position[each.i] for each in word.ancestors if each.i in position), 0) for word in words]
    return {
        "text": doc.text,
        "tokens": [word.text for word in words],
        "starts_sentence": [position[word.i] == 1 for word in words],
        "lemma": [word.lemma_ for word in words],
        "upos": [word.pos_ for word in words],
        "xpos": [word.tag_ for word in words],
        "feats": [str(word.morph) for word in words],
        "head": heads,
        "relation": ["root" if word.dep_ == "ROOT" else word.dep_ for word in words],
        "ner_tags": list(tags.values()),
    }
