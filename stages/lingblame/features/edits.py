"""EDIT features: where a form differs from its lemma."""

import re

import edlib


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
