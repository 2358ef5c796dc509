"""A slice in plain words."""

from collections.abc import Sequence

from lingblame.analysis.slices.terms import Term
from lingblame.features.word_types import POS
from lingblame.support.wording import listed

_NOUNS = {
    f"{POS}={tag}": noun
    for tag, noun in {
        "ADJ": "adjectives",
        "ADP": "adpositions",
        "ADV": "adverbs",
        "AUX": "auxiliaries",
        "CCONJ": "coordinating conjunctions",
        "CONJ": "conjunctions",
        "DET": "determiners",
        "INTJ": "interjections",
        "NOUN": "nouns",
        "NUM": "numerals",
        "PART": "particles",
        "PRON": "pronouns",
        "PROPN": "proper nouns",
        "PUNCT": "punctuation marks",
        "SCONJ": "subordinating conjunctions",
        "SYM": "symbols",
        "VERB": "verbs",
    }.items()
}
_ADJECTIVES = {"FREQ=RARE": "rare", "FREQ=UNCOMMON": "uncommon"}


def described(terms: Sequence[Term]) -> str:
    """`FREQ=RARE & U:Case=Gen & U:POS=NOUN` are rare nouns with Case=Gen."""
    adjectives = [_ADJECTIVES[term.name] for term in terms if term.name in _ADJECTIVES]
    noun = next((_NOUNS[term.name] for term in terms if term.name in _NOUNS), "words")
    properties = [term.wording for term in terms if term.name not in _ADJECTIVES and term.name not in _NOUNS]
    return " with ".join(filter(None, [" ".join([*adjectives, noun]), listed(properties)]))


def capitalised(text: str) -> str:
    return text[:1].upper() + text[1:]
