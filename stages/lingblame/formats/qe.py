"""Read word-level quality estimation data of WMT: a tokenised text, and a file of OK and BAD tags."""

import html
import re
from dataclasses import dataclass, replace

import numpy as np

from lingblame.core.corpus import Corpus
from lingblame.formats.text import Text
from lingblame.support.arrays import map_distinct, strings
from lingblame.support.errors import LingblameError, error_at

TAG = "QE:TAG"
"""The column of `Corpus.extra` that holds each word's tag as written; see `BAD_TAGS`."""
GAP = "QE:GAP"
"""The column of `Corpus.extra` that holds the tag of the gap before each word, if the file has gap tags."""

BAD_TAGS = frozenset({"BAD", "1"})
"""In upper case."""
EOS = "<EOS>"

_SPELLINGS = ({"OK", "BAD"}, {"0", "1"})
# What the Moses tokeniser writes. `html.unescape` on whole tokens would also turn `R&reg` into `R®`.
_ESCAPE = re.compile(r"&(?:amp|lt|gt|apos|quot|#124|#91|#93);")
_NO_BREAK_SPACE = re.compile("[\u00a0\u2007\u202f]")
_SPLIT_HYPHEN = "@-@"

_Lines = list[tuple[int, list[str]]]


@dataclass(frozen=True)
class Tokens:
    """The words of a text, and what was done to get them."""

    corpus: Corpus
    has_eos: bool
    unescaped: int
    empty_lines: int


def parse_tokens(text: Text) -> Tokens:
    """One sentence a line. A final `<EOS>` is dropped, escapes are undone, and empty lines are left out."""
    return _tokens(text.name, _split(text))


def parse_qe(tags: Text, text: Text) -> Corpus:
    """The words of `text` with their tags. Throughout the file, n tokens have n tags, or 2n+1 with gaps."""
    tag_lines = _split(tags)
    _check_spelling(tags.name, tag_lines)
    text_lines = _split(text)
    tokens = _tokens(text.name, text_lines)
    pairs = _pair_lines(tags, tag_lines, text, text_lines)
    has_gaps = _has_gaps(tags.name, text, pairs)
    word_tags: list[str] = []
    gap_tags: list[str] = []
    for pair in pairs:
        words = max(pair.tokens - tokens.has_eos, 0)
        word_tags += (pair.tags[1::2] if has_gaps else pair.tags)[:words]
        gap_tags += pair.tags[::2][:words]
    extra = {TAG: strings(word_tags)} | ({GAP: strings(gap_tags)} if has_gaps else {})
    return replace(tokens.corpus, extra=extra)


@dataclass(frozen=True, slots=True)
class _Pair:
    """A line of tags, and the number of tokens on its line of the text."""

    tag_line: int
    tags: list[str]
    text_line: int
    tokens: int

    def fits(self, *, gaps: bool) -> bool:
        return len(self.tags) == (2 * self.tokens + 1 if gaps else self.tokens)


def _split(text: Text) -> _Lines:
    """The lines that are not blank, with their numbers. A no-break space is part of a token."""
    lines = []
    for number, line in enumerate(text.lines, 1):
        if "\r" in line:
            raise error_at(text.name, number, "a line ends with CR alone; save the file with LF or CRLF ends")
        if tokens := list(filter(None, line.replace("\t", " ").split(" "))):
            lines.append((number, tokens))
    if not lines:
        raise error_at(text.name, 1, "the file holds no sentence")
    return lines


def _tokens(name: str, lines: _Lines) -> Tokens:
    has_eos = _has_eos(name, lines)
    sentences = [tokens[:-1] if has_eos else tokens for _, tokens in lines]
    if not any(sentences):
        raise error_at(name, 1, "the file holds no sentence")
    line = np.repeat([number for number, _ in lines], list(map(len, sentences)))
    written = Corpus.of_words(name, list(filter(None, sentences)), line)
    corpus = replace(written, form=map_distinct(_unescape, written.form))
    unescaped = int(np.sum(corpus.form != written.form))
    return Tokens(corpus, has_eos, unescaped, lines[-1][0] - corpus.sentence_count)


def _unescape(token: str) -> str:
    return "-" if token == _SPLIT_HYPHEN else _ESCAPE.sub(lambda match: html.unescape(match[0]), token)


def _has_eos(name: str, lines: _Lines) -> bool:
    marked = [number for number, tokens in lines if tokens[-1] == EOS]
    unmarked = [number for number, tokens in lines if tokens[-1] != EOS]
    if marked and unmarked:
        raise error_at(name, unmarked[0], f"does not end in {EOS}, but line {marked[0]} does")
    return bool(marked)


def _check_spelling(name: str, lines: _Lines) -> None:
    first = lines[0][1][0].upper()
    allowed = next((spelling for spelling in _SPELLINGS if first in spelling), set())
    for number, tags in lines:
        for tag in dict.fromkeys(tags):
            if tag.upper() not in allowed:
                cause = f"found {tag[:40]!r}; a tags file holds only OK and BAD, or only 0 and 1"
                raise error_at(name, number, cause)


def _pair_lines(tags: Text, tag_lines: _Lines, text: Text, text_lines: _Lines) -> list[_Pair]:
    """Blank lines count only where a file has them for a reason: an empty translation has one gap tag."""
    if len(tag_lines) == len(text_lines):
        return [
            _Pair(*line, number, len(tokens))
            for line, (number, tokens) in zip(tag_lines, text_lines, strict=True)
        ]
    last = max(tag_lines[-1][0], text_lines[-1][0])
    if min(len(tags.lines), len(text.lines)) < last:
        raise LingblameError(
            f"{tags.name} has {len(tag_lines)} lines of tags, up to line {tag_lines[-1][0]}, but {text.name} "
            f"has {len(text_lines)} sentences, up to line {text_lines[-1][0]}"
        )
    tags_at, tokens_at = dict(tag_lines), dict(text_lines)
    return [
        _Pair(number, tags_at.get(number, []), number, len(tokens_at.get(number, [])))
        for number in sorted(tags_at.keys() | tokens_at.keys())
    ]


def _has_gaps(tags_name: str, text: Text, pairs: list[_Pair]) -> bool:
    """Take the layout that most lines have, so that the message names the odd line."""
    plain, gapped = (sum(pair.fits(gaps=gaps) for pair in pairs) for gaps in (False, True))
    has_gaps = gapped > plain
    for pair in pairs:
        if not pair.fits(gaps=has_gaps):
            with_gaps = f"{2 * pair.tokens + 1} with gap tags"
            if plain == gapped == 0:
                needed = f"{pair.tokens}, or {with_gaps}"
            else:
                needed = f"{with_gaps if has_gaps else pair.tokens}, in the layout of the other lines"
            cause = (
                f"has {len(pair.tags)} tags, but {text.name}, line {pair.text_line} has {pair.tokens} "
                f"tokens; expected {needed}"
            )
            if _NO_BREAK_SPACE.search(text.lines[pair.text_line - 1]):
                cause += ". That line has a no-break space, which does not separate tokens"
            raise error_at(tags_name, pair.tag_line, cause)
    return has_gaps
