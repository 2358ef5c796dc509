"""How the user's tokenizer cuts each word in running text."""

import json
from contextlib import suppress
from dataclasses import replace
from functools import cache
from itertools import takewhile
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from lingblame.core.corpus import Corpus
from lingblame.core.family import MORPHOLOGY, Cause, ColumnUse, Context, TokenFamily, WordColumn
from lingblame.formats.inputs import Input, with_role
from lingblame.formats.running_text import running_text, spaces_before
from lingblame.formats.text import read_bytes
from lingblame.support.arrays import Bools, Ints, strings
from lingblame.support.errors import LingblameError

MAX_TOKENIZER_BYTES = 256 * 1024**2
_MIN_STEM = 2
_PLACES = strings([None, "at the stem", "elsewhere"])
_NO_YES = ("no", "yes")
_SPLITTING = Cause(
    "subwords",
    "splitting into subwords",
    bins=(0, 2, 3, 4),
    reference="one subword",
    exposed="two or more subwords",
)
_OF_LEMMA = replace(
    _SPLITTING,
    reference="a lemma of one subword",
    exposed="a lemma of two or more subwords",
    related=("subwords",),
)
_ADDED = Cause(
    "added_subwords",
    "subwords that inflection adds",
    bins=(0, 1, 2),
    reference="no more subwords than their lemma",
    exposed="more subwords than their lemma",
    related=("subwords",),
    part_of=MORPHOLOGY,
)
_STEM_CUT = Cause(
    "stem_cut",
    "subword cuts that miss the stem's end",
    _NO_YES,
    reference="a cut at the stem's end, no cut or no ending",
    exposed="cuts that all miss the stem's end",
)
_UNKNOWN_PIECE = Cause(
    "unknown_piece",
    "subwords that the tokenizer lacks",
    _NO_YES,
    reference="only known subwords",
    exposed="an unknown subword",
)
_PIECES = ColumnUse("subword count", cause=_SPLITTING)
_MISSED = ColumnUse("cuts that miss the stem's end", cause=_STEM_CUT)
_UNKNOWN = ColumnUse("unknown subword", cause=_UNKNOWN_PIECE)


class _Pieces(NamedTuple):
    """The subwords of a corpus, each with the characters `start:end` of all its text."""

    start: Ints
    end: Ints
    is_unknown: Bools


def _subwords(context: Context) -> dict[str, WordColumn]:
    files, words = with_role(context.inputs, "tokenizer"), context.words
    if not files:
        return {}
    spaced, length = spaces_before(words), np.array(list(map(len, words.form.tolist())))
    tokenizer = _load(files[0])
    pieces, end = _cut(*tokenizer, running_text(words, spaced)), np.cumsum(spaced + length)
    start = end - length
    # A word has the pieces `first:last`. One may reach into its neighbours, as Chinese pieces do.
    first, last = np.searchsorted(pieces.end, start, "right"), np.searchsorted(pieces.start, end)
    columns = {"subwords": WordColumn(last - first, _PIECES)}
    unknown = np.cumsum(np.append(0, pieces.is_unknown))
    if (has_unknown := unknown[last] > unknown[first]).any():
        columns["unknown_piece"] = WordColumn(strings(_NO_YES)[has_unknown * 1], _UNKNOWN)
    if (words.lemma != "_").any():
        own = _lemma_pieces(tokenizer, words, spaced, last - first)
        columns["subwords"] = WordColumn(last - first, ColumnUse(_PIECES.title))
        columns["lemma_subwords"] = WordColumn(own, ColumnUse("lemma's subword count", cause=_OF_LEMMA))
        columns[_ADDED.name] = WordColumn(last - first - own, ColumnUse("added subwords", cause=_ADDED))
        # Pieces that share a character are its bytes, and do not cut the word there.
        cuts = pieces.start[1:][pieces.start[1:] >= pieces.end[:-1]]
        is_cut = np.searchsorted(cuts, end) > np.searchsorted(cuts, start, "right")
        stem = np.array(list(map(_stem_length, words.form.tolist(), words.lemma.tolist())))
        place = (is_cut & (stem >= _MIN_STEM) & (stem < length)) * (2 - np.isin(start + stem, cuts))
        columns["stem_cut"] = WordColumn(_PLACES[place], ColumnUse("subword cut"))
        columns["misses_stem"] = WordColumn(strings(_NO_YES)[(place == 2) * 1], _MISSED)
    return columns


def _lemma_pieces(tokenizer: tuple[Any, int | None], words: Corpus, spaced: Bools, of_form: Ints) -> Ints:
    """Those that the lemma would have in the word's place, and with its capital; at most the word's own."""
    texts = []
    for form, lemma, has_space in zip(
        words.form.tolist(), words.lemma.tolist(), spaced.tolist(), strict=True
    ):
        plain = lemma.replace("#", "")
        plain = (
            plain.upper() if form.isupper() else plain[:1].upper() + plain[1:] if form.istitle() else plain
        )
        texts.append("" if lemma == "_" or plain.lower() == form.lower() else " " * has_space + plain)
    code, distinct = pd.factorize(strings(texts))
    ends = np.cumsum([len(each) for each in distinct])
    counts = np.diff(np.searchsorted(_cut(*tokenizer, distinct.tolist()).start, ends), prepend=0)[code]
    return np.where(counts > 0, np.minimum(counts, of_form), of_form)


def _stem_length(form: str, lemma: str) -> int:
    """The stem is what form and lemma start with. Lemmas mark the parts of a compound with #."""
    letters = zip(form, lemma.replace("#", ""), strict=False)
    return len(list(takewhile(lambda pair: pair[0].lower()[0] == pair[1].lower()[0], letters)))


def _cut(tokenizer: Any, unknown: int | None, texts: list[str]) -> _Pieces:
    """A piece that is only a space, as SentencePiece's bare `▁` is, belongs to no word."""
    is_space = cache(lambda piece: not tokenizer.decode([piece], skip_special_tokens=False).strip(" ▁"))
    rows, offset = [], 0
    for text in texts:
        encoding = tokenizer.encode(text, add_special_tokens=False)
        rows += [
            (offset + start, offset + end, piece == unknown)
            for piece, (start, end) in zip(encoding.ids, encoding.offsets, strict=True)
            if not is_space(piece)
        ]
        offset += len(text)
    start, end, is_unknown = np.array(rows, dtype=np.int64).reshape(-1, 3).T
    return _Pieces(start, end, is_unknown > 0)


def require_tokenizers() -> Any:
    """Version 1 of the library does not say which characters a piece covers."""
    with suppress(ImportError):
        import tokenizers

        if hasattr(tokenizers.Encoding, "offsets"):
            return tokenizers
    raise LingblameError("a tokenizer needs the subwords extra: pip install 'lingblame[subwords]'")


def _load(file: Input) -> tuple[Any, int | None]:
    """The tokenizer, and the id that it gives to what it does not know."""
    library = require_tokenizers()
    if file.path.stat().st_size > MAX_TOKENIZER_BYTES:
        raise LingblameError(
            f"{file.name}: is past the limit of {MAX_TOKENIZER_BYTES:,} bytes for a tokenizer"
        )
    content = read_bytes(file.path, file.name)
    try:
        description = json.loads(content)
        tokenizer = library.Tokenizer.from_str(
            json.dumps(description | {"padding": None, "truncation": None})
        )
        tokenizer.encode("\U0010fffd")
    # The library raises nothing narrower.
    except Exception as fault:
        raise LingblameError(
            f"{file.name}: is no tokenizer.json of the tokenizers library: {fault}"
        ) from None
    model = description["model"]
    unknown = tokenizer.token_to_id(model["unk_token"]) if model.get("unk_token") else model.get("unk_id")
    return tokenizer, unknown


SUBWORDS = TokenFamily("subwords", _subwords)
