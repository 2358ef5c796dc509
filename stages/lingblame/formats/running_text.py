"""Words in text that nobody has tokenised, in any script."""

import unicodedata
from collections.abc import Iterable, Sequence
from dataclasses import replace
from functools import cache

import numpy as np
import regex

from lingblame.core.corpus import Corpus, Multiword
from lingblame.support.arrays import Bools, map_distinct

BARE = "BARE"
"""The column of `Corpus.extra` with each form less the punctuation at its ends, where forms keep theirs."""

_UNSPACED = r"\p{Han}\p{Hiragana}\p{Katakana}\p{Thai}\p{Lao}\p{Khmer}\p{Myanmar}\p{Tibetan}ー"
_LETTER = rf"[[\p{{L}}\p{{M}}\p{{N}}\u200c\u200d\u00ad]--[{_UNSPACED}]]"
TOKEN = regex.compile(rf"(?V1){_LETTER}+(?:(?:[-'’]|(?<=\d)[.,:](?=\d)){_LETTER}+)*|(?=\S)\X")
"""A word or number with any hyphens and apostrophes inside it, or else one character as a reader sees it."""
CHARACTER = regex.compile(rf"[{_UNSPACED}]|[^\s{_UNSPACED}]+")
"""One character of a script without spaces, or what stands between spaces in any other."""
OPTIONAL_MARKS = regex.compile(
    r"(?V1)[\u0640\u064b-\u0652\u0656-\u065f\u0670[[\u0591-\u05c7\u06d6-\u06ed\u0730-\u074a]&&\p{Mn}]]"
    r"|(?<=\p{Cyrillic})\u0301"
)
"""What writers may leave out: vowel points in Arabic, Hebrew and Syriac, and stress marks in Cyrillic."""

_IDLE_SPACE = regex.compile(rf"(?<=[{_UNSPACED}]) | (?=[{_UNSPACED}])")
_UNSPACED_LETTER = regex.compile(rf"[{_UNSPACED}]")
_ANY_LETTER = regex.compile(r"[\p{L}\p{M}]")
_EDGES = regex.compile(r"^\p{P}+|(?<!\p{P})\p{P}+$")
_NO_LETTERS = regex.compile(r"[^\p{L}\p{M}\p{N}]+")
_SAMPLE_CHARACTERS = 5_000


def sample_of(texts: Sequence[str]) -> str:
    """Some text from all parts of a file."""
    return " ".join(text[:50] for text in texts[:: max(1, len(texts) * 50 // _SAMPLE_CHARACTERS)])


def is_unspaced(texts: Sequence[str]) -> bool:
    """Whether a third of the letters are of a script that puts no spaces between words."""
    sample = sample_of(texts)
    return 3 * len(_UNSPACED_LETTER.findall(sample)) > len(_ANY_LETTER.findall(sample))


def has_unspaced(texts: Sequence[str]) -> bool:
    return any(not text.isascii() and _UNSPACED_LETTER.search(text) for text in texts)


def running(words: Iterable[str]) -> str:
    """Words as text, with no space beside a letter of a script that has none."""
    text = " ".join(words)
    return text if text.isascii() else str(_IDLE_SPACE.sub("", text))


def letters(text: str) -> str:
    """The letters and digits alone, without case, so that two spellings of a word compare equal."""
    folded = unicodedata.normalize("NFKC", text).replace("İ", "i").casefold()
    return str(_NO_LETTERS.sub("", folded if folded.isascii() else OPTIONAL_MARKS.sub("", folded)))


def with_bare_forms(corpus: Corpus) -> Corpus:
    forms = map_distinct(lambda form: form if form.isalnum() else _EDGES.sub("", form) or form, corpus.form)
    return replace(corpus, extra={**corpus.extra, BARE: forms})


def bare(corpus: Corpus) -> Corpus:
    """The words as taggers and features should see them: `house.` is no inflected form of `house`."""
    return replace(corpus, form=corpus.extra[BARE]) if BARE in corpus.extra else corpus


def spaces_before(words: Corpus) -> Bools:
    """Whether each word follows a space in running text. The first of a sentence counts as doing so.

    A sentence's own `text` decides where it fits the words. Scripts without spaces get none.
    """
    forms = words.form.tolist()
    spaced = np.array([not needs_no_space(form[:1]) for form in forms], dtype=np.bool_)
    ends = np.array([not needs_no_space(form[-1:]) for form in forms], dtype=np.bool_)
    spaced &= np.roll(ends, 1) | (words.position == 1)
    tokens = {token.start: token for token in words.multiwords}
    for sentence, text in zip(words.sentences(), words.metadata.get("text", ()), strict=False):
        found: list[bool] = []
        place, word = 0, sentence.start
        while text and word < sentence.stop:
            token = tokens.get(word) or Multiword(word, word + 1, forms[word])
            start = text.find(token.form, place)
            if start < 0 or text[place:start].strip():
                break
            # The words of `del` or `zum` are written apart, since they do not spell it.
            are_apart = "".join(forms[word : token.end]) != token.form
            found += [start > place, *[are_apart] * (token.end - word - 1)]
            place, word = start + len(token.form), token.end
        if word == sentence.stop:
            spaced[sentence][1:] = found[1:]
    return spaced


def running_text(words: Corpus, spaced: Bools) -> list[str]:
    """Each sentence, with a space before the words that `spaced` marks."""
    written = [" " * space + form for space, form in zip(spaced.tolist(), words.form.tolist(), strict=True)]
    return ["".join(written[sentence]) for sentence in words.sentences()]


@cache
def needs_no_space(character: str) -> bool:
    is_wide = bool(character) and unicodedata.east_asian_width(character) in ("W", "F")
    return is_unspaced([character]) or (is_wide and unicodedata.category(character)[0] == "P")
