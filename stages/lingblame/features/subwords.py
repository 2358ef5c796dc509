"""How the user's tokenizer cuts each word, as it would after a space in running text."""

import json
from itertools import takewhile
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from lingblame.core.family import Cause, ColumnUse, Context, TokenFamily, WordColumn
from lingblame.formats.inputs import Input
from lingblame.formats.text import read_bytes
from lingblame.support.arrays import strings
from lingblame.support.errors import LingblameError

MAX_TOKENIZER_BYTES = 256 * 1024**2
_BEFORE = "a "
_MIN_STEM = 2
_MAX_PIECES = 40
_NO_YES = ("no", "yes")
_SPLITTING = Cause(
    "subwords",
    "splitting into subwords",
    bins=(0, 2, 3, 4),
    reference="one subword",
    exposed="two or more subwords",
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


class Pieces(NamedTuple):
    size: int
    cuts: frozenset[int]
    """The characters at which a piece starts, other than the first; none if decoding changes the length."""
    has_unknown: bool


def _subwords(context: Context) -> dict[str, WordColumn]:
    if "tokenizer" not in context.inputs:
        return {}
    words = context.words
    form, forms = pd.factorize(words.form)
    pieces = _cut(context.inputs["tokenizer"], forms.tolist())
    columns = {"subwords": WordColumn(np.array([each.size for each in pieces])[form], _PIECES)}
    if any(each.has_unknown for each in pieces):
        columns["unknown_piece"] = WordColumn(
            strings([_NO_YES[each.has_unknown] for each in pieces])[form], _UNKNOWN
        )
    if (words.lemma != "_").any():
        places = strings(
            [
                _stem_cut(forms[index], lemma, pieces[index])
                for index, lemma in zip(form, words.lemma, strict=True)
            ]
        )
        columns["stem_cut"] = WordColumn(places, ColumnUse("subword cut"))
        columns["misses_stem"] = WordColumn(strings(_NO_YES)[(places == "elsewhere") * 1], _MISSED)
    return columns


def _stem_cut(form: str, lemma: str, pieces: Pieces) -> str | None:
    """The stem is what form and lemma start with. None for a word that has no ending, or is not cut."""
    # Lemmas mark the parts of a compound with #.
    letters = zip(form, lemma.replace("#", ""), strict=False)
    stem = len(list(takewhile(lambda pair: pair[0].lower()[0] == pair[1].lower()[0], letters)))
    if not (pieces.cuts and _MIN_STEM <= stem < len(form)):
        return None
    return "at the stem" if stem in pieces.cuts else "elsewhere"


def _cut(file: Input, forms: list[str]) -> list[Pieces]:
    tokenizer, unknown = _load(file)
    skipped = len(tokenizer.encode(_BEFORE.strip(), add_special_tokens=False).ids)
    pieces = []
    for form in forms:
        ids = list(tokenizer.encode(_BEFORE + form, add_special_tokens=False).ids)
        is_plain = len(ids) <= _MAX_PIECES and len(tokenizer.decode(ids)) == len(_BEFORE + form)
        starts = [tokenizer.decode(ids[:end]) for end in range(skipped + 1, len(ids))] if is_plain else []
        # A cut within the bytes of one character decodes to U+FFFD.
        cuts = frozenset(len(start) - len(_BEFORE) for start in starts if not start.endswith("\ufffd"))
        pieces.append(Pieces(len(ids) - skipped, cuts - {0, -1}, unknown in ids[skipped:]))
    return pieces


def _load(file: Input) -> tuple[Any, int | None]:
    """The tokenizer, and the id that it gives to what it does not know."""
    try:
        from tokenizers import Tokenizer
    except ImportError:
        raise LingblameError(
            "a tokenizer needs the subwords extra: pip install 'lingblame[subwords]'"
        ) from None
    if file.path.stat().st_size > MAX_TOKENIZER_BYTES:
        raise LingblameError(
            f"{file.name}: is past the limit of {MAX_TOKENIZER_BYTES:,} bytes for a tokenizer"
        )
    content = read_bytes(file.path, file.name)
    try:
        description = json.loads(content)
        tokenizer = Tokenizer.from_str(json.dumps(description | {"padding": None, "truncation": None}))
        # From version 1 of the library, only a compiled tokenizer encodes.
        tokenizer = tokenizer.compile() if hasattr(tokenizer, "compile") else tokenizer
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
