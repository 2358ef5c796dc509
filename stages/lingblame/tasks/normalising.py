"""The ways in which the task asr may normalise both texts before it scores them."""

import re
import unicodedata
from collections.abc import Sequence
from typing import Literal

import regex

from lingblame.formats.running_text import sample_of

Normalising = Literal["none", "basic", "whisper"]

_SIGNS = regex.compile(r"[\p{P}\p{S}]+")
_SIGNS_AND_MARKS = regex.compile(r"[\p{P}\p{S}\p{M}]+")
_BRACKETED = re.compile(r"[<\[][^>\]]{0,1000}[>\]]|\([^)]{1,1000}\)")


def normalised(texts: Sequence[str], method: Normalising, reference: Sequence[str]) -> list[str]:
    """`basic` is NFKC in lower case, with spaces for punctuation and symbols.

    `whisper` follows Radford et al. (2023, appendix C): it also drops what stands in brackets, and turns
    combining marks into spaces, which breaks up the words of Indic scripts.
    """
    if method == "none":
        return list(texts)
    if method == "whisper":
        texts = [unicodedata.normalize("NFKC", _BRACKETED.sub("", text.lower())) for text in texts]
        return [" ".join(_SIGNS_AND_MARKS.sub(" ", text).lower().split()) for text in texts]
    sample = sample_of(reference)
    # Turkish and its relatives pair I with ı, and İ with i.
    small_i = "ı" if 10 * sample.count("ı") > sample.count("i") else "i"
    joined = unicodedata.normalize("NFKC", "\n".join([text.replace("\n", " ") for text in texts]))
    lower = joined.replace("İ", "i").replace("I", small_i).lower()
    return list(map(" ".join, map(str.split, _SIGNS.sub(" ", lower).split("\n"))))
