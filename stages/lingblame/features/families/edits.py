"""EDIT features: where a form differs from its lemma."""

import re

import edlib

from lingblame.core.family import TypeFamily, WordType
from lingblame.features.vocabulary import Vocabulary
from lingblame.support.errors import LingblameError

_WORDING = {
    "EDIT=PRE": "a beginning unlike the lemma’s",
    "EDIT=SUF": "an ending unlike the lemma’s",
    "EDIT=IN": "a change inside the lemma",
    "EDIT=FULL": "no likeness to the lemma",
}


def edit_features(form: str, lemma: str) -> list[str]:
    """Read them off a global alignment of the lower-cased strings. An unknown lemma gives none."""
    form, known = form.lower(), lemma.lower()
    if lemma == "_" or form == known:
        return []
    # A CIGAR string without its run lengths: `=` is a run of matches, any other letter a run of edits.
    runs = re.sub(r"\d", "", edlib.align(form, known, mode="NW", task="path")["cigar"])
    if "=" not in runs:
        return ["EDIT=FULL"]
    places = {"PRE": runs[0] != "=", "SUF": runs[-1] != "=", "IN": runs.count("=") > 1}
    return [f"EDIT={place}" for place, edited in places.items() if edited]


def _extract(word: WordType, vocabulary: Vocabulary) -> list[str]:
    try:
        return edit_features(word.form, word.lemma)
    except ValueError:
        raise LingblameError(
            "FORM and LEMMA together have more than 256 distinct characters, the limit of edlib"
        ) from None


FAMILY = TypeFamily("edits", "morphology", ("EDIT",), _extract, _WORDING)
