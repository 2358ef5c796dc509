"""The six families of a word type's features (Bollmann and Søgaard 2021, Table 1)."""

import re
from collections.abc import Mapping

import edlib

from lingblame.core.corpus import SPACES, split_feats, universal_feats
from lingblame.core.family import TypeFamily, WordType
from lingblame.features.vocabulary import Vocabulary
from lingblame.support.errors import LingblameError

POS = "U:POS"
FEATS_COLUMNS = {
    re.sub(r"(?<=.)(?=[A-Z])", "_", category).lower(): category
    for category in (
        *("Case", "Number", "Gender", "Animacy", "NounClass", "Definite", "Degree", "PronType"),
        *("Person", "Tense", "Mood", "Aspect", "Voice", "VerbForm", "Polarity", "Evident"),
    )
}
"""The columns that the view `words` reads off FEATS, such as `verb_form`, unless the user has the name."""

# Inflection and word classes that UD documents beyond the features of CoNLL 2018's scorer.
_FURTHER_MORPHOLOGY = frozenset(
    {
        *("AdjType", "AdpType", "AdvType", "Agglutination", "Clitic", "Clusivity", "ConjType", "Connegative"),
        *("Deixis", "DeixisRef", "Derivation", "Echo", "Focus", "Form", "HebBinyan", "HebExistential"),
        *("InfForm", "InflClass", "Mutation", "NameType", "NounClass", "NounType", "PartForm", "PartType"),
        *("Position", "Prefix", "PrepCase", "PrepForm", "Red", "Strength", "Subcat", "Valency", "Variant"),
        "VerbType",
    }
)
_MIN_UD_SHARE = 0.75


def annotators_flags(counts: Mapping[str, int]) -> frozenset[str]:
    """Of features with their numbers of words, the FEATS that UD does not know as morphology.

    These are notes such as `HebSource=ConvUncertainHead` or `Typo=Yes`. Layers, as in `Number[psor]`, count
    as their feature. Where much of FEATS is not UD's, it follows another scheme, and none is a flag.
    """
    feats = {
        name: size
        for name, size in counts.items()
        if name.startswith("U:") and not name.startswith(f"{POS}=")
    }
    flags = frozenset(
        name for name in feats if not _is_morphology(name[2:].partition("=")[0].partition("[")[0])
    )
    is_ud = sum(feats[name] for name in flags) <= (1 - _MIN_UD_SHARE) * sum(feats.values())
    return flags if is_ud else frozenset()


def _is_morphology(category: str) -> bool:
    return category in _FURTHER_MORPHOLOGY or universal_feats(category) != "_"


def _pos(word: WordType, vocabulary: Vocabulary) -> list[str]:
    return [] if word.upos == "_" else [f"{POS}={word.upos}"]


def _feats(word: WordType, vocabulary: Vocabulary) -> list[str]:
    return [f"U:{pair}" for pair in split_feats(word.feats)]


PART_OF_SPEECH = TypeFamily("pos", "other", (POS,), _pos)
FEATS = TypeFamily("feats", "morphology", ("U:",), _feats)


_AMBIGUITY_WORDING = {
    "AMBIG_POS=NO": "one possible POS",
    "AMBIG_POS=YES": "2 to 4 possible POS",
    "AMBIG_POS=HIGH": "5 or more possible POS",
    "AMBIG_LEX=NO": "one possible lemma",
    "AMBIG_LEX=YES": "several possible lemmas",
    "SYNCRETIC=NO": "one possible analysis",
    "SYNCRETIC=YES": "2 to 4 possible analyses",
    "SYNCRETIC=HIGH": "5 or more possible analyses",
}


def _ambiguity(word: WordType, vocabulary: Vocabulary) -> list[str]:
    return vocabulary.lexical_features(word.form)


AMBIGUITY = TypeFamily(
    "ambiguity", "morphology", ("AMBIG_POS", "AMBIG_LEX", "SYNCRETIC"), _ambiguity, _AMBIGUITY_WORDING
)


_EDIT_WORDING = {
    "EDIT=PRE": "a beginning unlike the lemma’s",
    "EDIT=SUF": "an ending unlike the lemma’s",
    "EDIT=IN": "a change inside the lemma",
    "EDIT=FULL": "no likeness to the lemma",
}
_NO_DIGITS = str.maketrans("", "", "0123456789")


def edit_features(form: str, lemma: str) -> list[str]:
    """Read them off a global alignment of the lower-cased strings. An unknown lemma gives none."""
    form, known = form.lower(), lemma.lower()
    if lemma == "_" or form == known:
        return []
    # A CIGAR string without its run lengths: `=` is a run of matches, any other letter a run of edits.
    runs = edlib.align(form, known, mode="NW", task="path")["cigar"].translate(_NO_DIGITS)
    if "=" not in runs:
        return ["EDIT=FULL"]
    places = {"PRE": runs[0] != "=", "SUF": runs[-1] != "=", "IN": runs.count("=") > 1}
    return [f"EDIT={place}" for place, edited in places.items() if edited]


def _edits(word: WordType, vocabulary: Vocabulary) -> list[str]:
    try:
        return edit_features(word.form, word.lemma)
    except ValueError:
        raise LingblameError(
            "FORM and LEMMA together have more than 256 distinct characters, the limit of edlib"
        ) from None


EDITS = TypeFamily("edits", "morphology", ("EDIT",), _edits, _EDIT_WORDING)


_LENGTH_WORDING = {
    "LEN=1-3": "1 to 3 characters",
    "LEN=4-6": "4 to 6 characters",
    "LEN=7-9": "7 to 9 characters",
    "LEN=10+": "10 or more characters",
}
_LENGTHS = tuple(_LENGTH_WORDING)


def _length(word: WordType, vocabulary: Vocabulary) -> list[str]:
    """Characters as written, since lower-casing lengthens Turkish İ; spaces aside, as the authors count."""
    length = max(len(SPACES.sub("", word.form)), 1)
    return [_LENGTHS[min((length - 1) // 3, 3)]]


LENGTH = TypeFamily("length", "control", ("LEN",), _length, _LENGTH_WORDING)


_FREQUENCY_WORDING = {
    "FREQ=99": "a form among the commonest 1%",
    "FREQ=98": "a frequency in the 98th percentile",
    "FREQ=95": "a frequency in the 95th to 97th percentile",
    "FREQ=90": "a frequency in the 90th to 94th percentile",
    "FREQ=UNCOMMON": "an uncommon form",
    "FREQ=RARE": "a rare form",
}


def _frequency(word: WordType, vocabulary: Vocabulary) -> list[str]:
    return [vocabulary.frequency_feature(word.form)]


FREQUENCY = TypeFamily("frequency", "control", ("FREQ",), _frequency, _FREQUENCY_WORDING)
