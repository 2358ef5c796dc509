"""Read what a language model made of a text: bits or log-probabilities, by word or by token."""

import re
from dataclasses import dataclass, replace

import numpy as np
import pandas as pd

from lingblame.core.corpus import Corpus
from lingblame.formats.frames import Frame
from lingblame.formats.inputs import Input
from lingblame.formats.joining import join_to_words
from lingblame.formats.roles import Role, find_column, with_names
from lingblame.formats.tables import MISSING, are_placeholders, cells, plain_name, table_or_text
from lingblame.formats.text import Text
from lingblame.support.arrays import Bools, Floats
from lingblame.support.errors import LingblameError, error_at

BITS_PER_NAT = 1 / np.log(2)
ROUNDING = 1e-3
"""A log-probability may be so far above 0."""
NO_SCORE = "is a placeholder, and no model's score"

_UNITS = {
    Role("bits", ("bits", "surprisal_bits", "surprisal_base2", "sum_surprisal_base2")): 1.0,
    Role("nats", ("nats", "surprisal_nats", "nll")): BITS_PER_NAT,
    Role(
        "log-probabilities",
        ("logprob", "logprobs", "log_prob", "log_probability", "token_logprobs", "log_likelihood", "logp"),
    ): -BITS_PER_NAT,
}
_WORDS, _TOKENS = Role("words", ("form", "word")), Role("tokens", ("token", "tokens"))
_MASK, _ENOUGH_NUMBERS = 1e6, 100
_SPECIAL = re.compile(r"<\|\w+\|>|</?s>|<[be]os>|<pad>|\[(CLS|SEP|PAD)\]")
_ESCAPED = re.compile(r"(<0x[0-9A-F]{2}>)+|(bytes:)?\s?(\\x[0-9a-f]{2})+|bytes:.*")
# Byte-level BPE writes each byte as itself if that is visible, and the others from U+0100 on.
_VISIBLE = [*range(0x21, 0x7F), *range(0xA1, 0xAD), *range(0xAE, 0x100)]
_AS_BYTES = {0x100 + place: byte for place, byte in enumerate(sorted({*range(256)} - {*_VISIBLE}))}


@dataclass(frozen=True)
class Scores:
    bits: Floats
    """For each of `pieces`, or else for each gold word; NaN where none is given."""
    pieces: list[bytes] | None = None
    """Tokens or words that spell the text, in UTF-8."""
    are_tokens: bool = False
    is_masked: bool = False


def read_scores(file: Input, gold: Corpus) -> Scores:
    names = [name for role in _UNITS for name in role.names]
    frame = table_or_text(file, [*names, "surprisal", "position", *_WORDS.names, *_TOKENS.names])
    if isinstance(frame, Text):
        return Scores(_of_lines(frame, gold))
    column, unit = next(
        ((name, _UNITS[role]) for role in _UNITS if (name := find_column(frame, role))), ("", 0)
    )
    if not column:
        raise LingblameError(
            f"{frame.name}: needs a column whose name gives its unit: bits, nats, or logprob for natural "
            f"logarithms. It has {', '.join(map(str, frame.table.columns[:20]))}"
        )
    word, token = find_column(frame, _WORDS), find_column(frame, _TOKENS)
    if (piece := word or token) and isinstance(frame.table[column].iloc[0], list | np.ndarray):
        frame = _exploded(frame, piece, column)
    bits, present = _bits(frame, column, unit), set(map(plain_name, frame.table.columns))
    masked = cells(frame, name) if (name := find_column(frame, Role("masking", ("masked",)))) else ()
    is_masked = any(cell.lower() in ("true", "yes", "1") for cell in masked)
    if piece and not (word and "position" in present):
        texts, whole = cells(frame, piece).tolist(), " ".join(gold.metadata["text"])
        foreign = {text for text in set(texts) if _SPECIAL.fullmatch(text) and text not in whole}
        kept = [text not in foreign for text in texts]
        texts = [text for text in texts if text not in foreign]
        pieces = [text.encode(errors="replace") for text in texts] if word else _decoded(texts)
        return Scores(bits[kept], pieces, not word, is_masked)
    if "position" not in present:
        raise LingblameError(
            f"{frame.name}: needs the columns sentence and position, or a column word or token"
        )
    frame = with_names(replace(frame, table=frame.table.assign(_bits=bits, _given=True)), _WORDS)
    try:
        joined = join_to_words(_from_one(frame, gold), gold).table
    except LingblameError as fault:
        advice = ". If its words are cut otherwise than gold's, remove the column position"
        raise LingblameError(f"{fault}{advice * bool(word and 'that position' in str(fault))}") from None
    lacking = joined["_given"].isna().to_numpy().copy()
    for each in gold.multiwords:
        lacking[each.start : each.end] = lacking[each.start : each.end].all()
    for first in np.flatnonzero(lacking)[:1].tolist():
        raise LingblameError(
            f"{frame.name}: has no row for {gold.form[first]!r} ({gold.place(first)}). Each word needs one, "
            "under its ID; to leave a word out, leave its cell empty"
        )
    return Scores(joined["_bits"].to_numpy(np.float64), is_masked=is_masked)


def _from_one(frame: Frame, gold: Corpus) -> Frame:
    """Sentences and positions may be counted from 0. A row for BOS would make more rows than words."""
    frame, ids = with_names(frame, "sentence", "position"), gold.metadata.get("sent_id", ())
    for column in frame.table.columns.intersection(["position", *["sentence"] * ("0" not in ids)]):
        numbers = pd.to_numeric(frame.table[column], errors="coerce")
        if numbers.notna().all() and numbers.min() == 0 and len(numbers) <= len(gold):
            frame = replace(frame, table=frame.table.assign(**{column: numbers + 1}))
    return frame


def is_no_score(numbers: Floats) -> Bools:
    """For a sentence. Masks in code are huge numbers."""
    return are_placeholders(numbers) | (np.abs(numbers) >= _MASK)


def _is_no_words_score(numbers: Floats) -> Bools:
    """PyTorch marks a label to ignore by -100, which a sentence could score."""
    return is_no_score(numbers) | np.isin(np.abs(numbers), (100, 1000, 10_000))


def _exploded(frame: Frame, *columns: str) -> Frame:
    """Completion APIs give each text a list of tokens and one of log-probabilities."""
    try:
        return replace(frame, table=frame.table.explode(list(columns)), is_taken=True)
    except ValueError:
        raise LingblameError(f"{frame.name}: the lists in {' and '.join(columns)} differ in length") from None


def _bits(frame: Frame, column: str, unit: float) -> Floats:
    written = pd.Series([cell.strip().lower() for cell in cells(frame, column)])
    numbers = pd.to_numeric(written, errors="coerce").to_numpy(np.float64)
    bits = numbers * unit
    frame.refuse(column, ~np.isfinite(bits) & ~written.isin(MISSING).to_numpy(), "is no finite number")
    sign = "above 0, as no log-probability is" if unit < 0 else "below 0, as no surprisal is"
    frame.refuse(column, bits < -ROUNDING, f"is {sign}; call the column bits, nats or logprob by its unit")
    frame.refuse(column, _is_no_words_score(numbers), f"{NO_SCORE}; to leave a word out, empty its cell")
    if np.sum(numbers > 0) >= _ENOUGH_NUMBERS and np.nanmax(numbers) < 1:
        raise LingblameError(
            f"{frame.name}: all of {column} lies between 0 and 1, as probabilities do; give their logarithms"
        )
    return bits


def _decoded(tokens: list[str]) -> list[bytes]:
    """Tokens may be text, or be spelt as in the vocabulary of byte-level BPE, SentencePiece or WordPiece."""
    marks = {token[:1] for token in tokens}
    if "Ġ" in marks and " " not in marks:
        return [token.translate(_AS_BYTES).encode("latin-1", "replace") for token in tokens]
    found = []
    for token in tokens:
        if _ESCAPED.fullmatch(token):
            escaped = re.sub(r"<0x(..)>", r"\\x\1", token.removeprefix("bytes:")).encode(errors="replace")
            found.append(re.sub(rb"\\x([0-9a-fA-F]{2})", lambda byte: bytes([int(byte[1], 16)]), escaped))
        else:
            text = token.replace("▁", " ") if marks & {" ", "▁"} else token.removeprefix("##") or token
            found.append(text.encode(errors="replace"))
    return found


def _of_lines(text: Text, gold: Corpus) -> Floats:
    """A line for each sentence, with the natural log-probability of each word, as compare-mt takes them."""
    rows = {number: line.split() for number, line in enumerate(text.lines, 1) if line.strip()}
    numbers = pd.to_numeric(pd.Series(rows, dtype=object).explode(), errors="coerce")
    for number in numbers.index[~(np.isfinite(numbers) & (numbers <= 0))][:1]:
        raise error_at(
            text.name,
            number,
            "expected a log-probability, 0 or below, for each word; or a table with a header such as "
            "sentence, position, bits, or token, logprob",
        )
    for number in numbers.index[_is_no_words_score(numbers.to_numpy(np.float64))][:1]:
        raise error_at(text.name, number, f"has a number that {NO_SCORE}; give a table, with that cell empty")
    for (number, row), size in zip(rows.items(), np.diff(gold.starts).tolist(), strict=False):
        if len(row) != size:
            raise error_at(text.name, number, f"has {len(row):,} numbers for a sentence of {size:,} words")
    if len(rows) != gold.sentence_count:
        raise LingblameError(f"{text.name}: has {len(rows):,} lines for {gold.sentence_count:,} sentences")
    return np.asarray(numbers.to_numpy(np.float64) * -BITS_PER_NAT)
