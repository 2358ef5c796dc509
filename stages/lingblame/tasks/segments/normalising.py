"""The ways in which the task asr may normalise both texts before it scores them."""

import re
import unicodedata
from collections import defaultdict
from collections.abc import Callable, Mapping, Sequence
from typing import Literal

import regex

from lingblame.formats.running_text import OPTIONAL_MARKS, has_unspaced
from lingblame.formats.text import composed
from lingblame.support.errors import LingblameError

Normalising = Literal["none", "basic", "whisper", "whisper_english"]
Normaliser = Callable[[str], str]

# Two letters stand for the apostrophe in some spellings. Persian's half space is often typed as a whole one.
# IPA's tone bars and rhotic hook are symbols to Unicode.
_SIGNS = regex.compile(r"(?V1)[[\p{P}\p{S}\u02bb\u02bc\u200b]--[\u02de\u02e5-\u02e9]]|(?<=\p{Arabic})\u200c")
_SPOKEN_SIGN = regex.compile(
    r"(?P<unit>(?<=\d ?)[\p{Sc}%]|[\p{Sc}%](?= ?\d))"
    r"|(?P<minus>(?<!\S)[-−](?=\d))"
    r"|(?P<point>(?<=\d)[.,](?=\d)(?!\d{3}\b))"
)
# NFKC would turn IPA's raised letters into plain ones.
_UNRAISED = regex.compile(r"[^\u02b0-\u02b8\u02e0-\u02e4\u1d2c-\u1dbf\u207f]+")
# Before these letters had code points, they were written as a consonant, virama and zero-width joiner.
_ATOMIC = dict(zip("ണനരലളകত", "ൺൻർൽൾൿৎ", strict=True))
_JOINED = regex.compile(rf"([{''.join(_ATOMIC)}])[\u0d4d\u09cd]\u200d")
_DIGIT = re.compile(r"\d")
_LETTERS = regex.compile(r"[\p{L}\p{M}]+")
_ONE_I = str.maketrans("Iİı", "iii")
_UNSEEN = regex.compile(r"[\p{Cf}\p{Variation_Selector}]|(?<!\S)\p{M}+")
_SIGNS_AND_MARKS = regex.compile(r"[\p{P}\p{S}\p{M}]+")
_BRACKETED = re.compile(r"[<\[][^>\]]{0,1000}[>\]]|\([^)]{1,1000}\)")
_WORD_CHARACTER = r"[\p{L}\p{M}\p{N}]"


def normaliser(method: Normalising, replacements: Mapping[str, str]) -> Normaliser:
    """The user's `replacements` come first, so that they can name symbols and brackets."""
    fold: Normaliser = _folded if method != "none" else str
    finish = _whisper_english() if method == "whisper_english" else _METHODS[method]
    if replacements:
        replace = _replacer({" ".join(fold(old).split()): fold(new) for old, new in replacements.items()})
        return lambda text: finish(replace(fold(text)))
    return (lambda text: _basic(fold(text))) if method == "basic" else finish


def with_dotless_i(texts: Sequence[str], others: Sequence[str]) -> list[str]:
    """`I` is the capital of `i`, but in Turkish of `ı`. It becomes `ı` where the others' word has that."""
    if not (any("I" in text for text in texts) and any("ı" in text for text in others)):
        return list(texts)
    spellings = defaultdict(list)
    for word in _LETTERS.findall(composed(" ".join(others))):
        spellings[word.translate(_ONE_I).lower()].append(word)

    def respelt(found: regex.Match[str]) -> str:
        left = spellings[found[0].translate(_ONE_I).lower()] or [found[0]]
        other = left.pop(0) if len(left) > 1 else left[0]
        pairs = zip(found[0], other, strict=False)
        return "".join("ı" if pair == ("I", "ı") else pair[0] for pair in pairs)

    return [_LETTERS.sub(respelt, composed(text)) for text in texts]


def _folded(text: str) -> str:
    if text.isascii():
        return text.lower()
    plain = _UNRAISED.sub(lambda run: unicodedata.normalize("NFKC", run[0]), text)
    # Python lowers İ to i with a further dot.
    lower = _JOINED.sub(lambda found: _ATOMIC[found[1]], plain).lower().replace("i\u0307", "i")
    return unicodedata.normalize("NFC", OPTIONAL_MARKS.sub("", lower))


def _basic(folded: str) -> str:
    """Signs that are spoken stay: a number's minus, its decimal point, and as a word of its own its unit."""
    pieces, start = [], 0
    for found in _SPOKEN_SIGN.finditer(folded) if _DIGIT.search(folded) else ():
        sign = "-" if found["minus"] else "." if found["point"] else f" {found[0]} "
        pieces += [_SIGNS.sub(" ", folded[start : found.start()]), sign]
        start = found.end()
    text = "".join([*pieces, _SIGNS.sub(" ", folded[start:])])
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
