"""Languages, by their ISO 639-3 codes."""

import re

import pycountry

from lingblame.support.errors import LingblameError

UNKNOWN = "und"
# Treebanks go by these names, where ISO 639-3 has longer ones.
_NAMES = {
    "ell": "Greek",
    "grc": "Ancient Greek",
    "fro": "Old French",
    "chu": "Old Church Slavonic",
    "pcm": "Naija",
    "bxr": "Buryat",
    "kmr": "Kurmanji",
    "sme": "North Sami",
    "uig": "Uyghur",
    UNKNOWN: "Unknown language",
}
_PRIVATE_USE = re.compile("q[a-t][a-z]")


def language_code(text: str) -> str:
    """The code of `tr`, `tur` or `Turkish`. Codes come first, as some languages are named `Ga` or `En`."""
    key = text.strip().lower()
    if _PRIVATE_USE.fullmatch(key):
        return key
    for field in ("alpha_2", "alpha_3", "bibliographic", "name"):
        if language := pycountry.languages.get(**{field: key}):
            return str(language.alpha_3)
    for code, name in _NAMES.items():
        if name.lower() == key:
            return code
    raise LingblameError(
        f"{text!r} is no language: give an ISO 639 code or an English name, "
        "or qaa to qtz for one that has none"
    )


def language_name(code: str) -> str:
    return _NAMES.get(code) or str(getattr(pycountry.languages.get(alpha_3=code), "name", code))
