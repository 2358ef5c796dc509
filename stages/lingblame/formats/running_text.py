"""Words in text that nobody has tokenised, in any script."""

import unicodedata
from collections.abc import Iterable, Sequence
from dataclasses import replace

import regex

from lingblame.core.corpus import Corpus
from lingblame.support.arrays import map_distinct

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
