"""The ways in which the task asr may normalise both texts before it scores them."""

import re
import unicodedata
from collections.abc import Callable, Mapping, Sequence
from functools import partial
from typing import Literal

import regex

from lingblame.formats.running_text import OPTIONAL_MARKS, has_unspaced, sample_of
from lingblame.support.errors import LingblameError

Normalising = Literal["none", "basic", "whisper", "whisper_english"]
Normaliser = Callable[[str], str]

# Two letters stand for the apostrophe in some spellings. Persian's half space is often typed as a whole one.
_SIGNS = regex.compile(r"[\p{P}\p{S}\u02bb\u02bc\u200b]+|(?<=\p{Arabic})\u200c")
_UNSEEN = regex.compile(r"[\p{Cf}\p{Variation_Selector}]|(?<!\S)\p{M}+")
_SIGNS_AND_MARKS = regex.compile(r"[\p{P}\p{S}\p{M}]+")
_BRACKETED = re.compile(r"[<\[][^>\]]{0,1000}[>\]]|\([^)]{1,1000}\)")
_WORD_CHARACTER = r"[\p{L}\p{M}\p{N}]"


def normaliser(method: Normalising, reference: Sequence[str], replacements: Mapping[str, str]) -> Normaliser:
    """The user's `replacements` come first, so that they can name symbols and brackets."""
    sample = sample_of(reference)
    # Turkish and its relatives pair I with ı, and İ with i.
    is_dotless = 10 * (sample.count("ı") + sample.count("İ")) > sample.count("i") + sample.count("I")
    fold: Normaliser = partial(_folded, "ı" if is_dotless else "i") if method != "none" else str
    finish = _whisper_english() if method == "whisper_english" else _METHODS[method]
    if replacements:
        replace = _replacer({" ".join(fold(old).split()): fold(new) for old, new in replacements.items()})
        return lambda text: finish(replace(fold(text)))
    return (lambda text: _basic(fold(text))) if method == "basic" else finish


def _folded(small_i: str, text: str) -> str:
    lower = unicodedata.normalize("NFKC", text).replace("İ", "i").replace("I", small_i).lower()
    return lower if lower.isascii() else unicodedata.normalize("NFC", OPTIONAL_MARKS.sub("", lower))


def _basic(folded: str) -> str:
    text = _SIGNS.sub(" ", folded)
    return " ".join((text if text.isascii() else _UNSEEN.sub("", text)).split())


def _whisper(text: str) -> str:
    """Radford et al. (2023, appendix C). It turns combining marks into spaces, which breaks Indic words."""
    text = unicodedata.normalize("NFKC", _BRACKETED.sub("", text.lower()))
    return " ".join(_SIGNS_AND_MARKS.sub(" ", text).lower().split())


_METHODS: dict[str, Normaliser] = {"none": str, "basic": _basic, "whisper": _whisper}


def _whisper_english() -> Normaliser:
    try:
        from whisper_normalizer.english import EnglishTextNormalizer
    except ImportError:
        raise LingblameError(
            "normalize=whisper_english needs an extra: pip install 'lingblame[whisper]'"
        ) from None
    normalise = EnglishTextNormalizer()
    return lambda text: " ".join(normalise(text).split())


def _replacer(replacements: Mapping[str, str]) -> Normaliser:
    """Whole words only, the longest first, and in one pass, so that no replacement is replaced again."""

    def edge(sign: str, look: str) -> str:
        is_spaced_word = regex.match(_WORD_CHARACTER, sign) and not has_unspaced([sign])
        return f"(?{look}{_WORD_CHARACTER})" if is_spaced_word else ""

    olds = sorted(filter(None, replacements), key=len, reverse=True)
    pattern = regex.compile(
        "|".join(edge(old[0], "<!") + regex.escape(old) + edge(old[-1], "!") for old in olds) or "(?!)"
    )
    return lambda text: " ".join(
        pattern.sub(lambda old: f" {replacements[old[0]]} ", " ".join(text.split())).split()
    )
