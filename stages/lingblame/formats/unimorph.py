"""UniMorph's tags as a part of speech and `Category=TAG` pairs, by its schema (Sylak-Glassman 2016)."""

import re
from collections.abc import Iterator
from itertools import islice, pairwise, takewhile

_PARTS_OF_SPEECH = {
    **{tag: tag for tag in ("PROPN", "ADJ", "ADV", "DET", "AUX", "ADP", "NUM", "PART", "INTJ")},
    "N": "NOUN",
    "PRO": "PRON",
    "CLF": "NOUN",
    "ART": "DET",
    "V": "VERB",
    "COMP": "SCONJ",
    "CONJ": "CCONJ",
}
# A category has UD's name where UD has one.
_TAGS = {
    "Aktionsart": "STAT DYN TEL ATEL PCT DUR ACH ACCMP SEMEL ACTY",
    "Animacy": "ANIM INAN HUM NHUM",
    "Aspect": "IPFV PFV PRF PROG PROSP ITER HAB",
    "Case": "NOM ACC ERG ABS NOMS DAT BEN PRP GEN REL PRT INS COM VOC COMPV EQTV PRIV PROPR AVR FRML TRANS "
    "BYWAY INTER AT POST IN CIRC ANTE APUD ON ONHR ONVR SUB REM PROXM ESS ALL ABL APPRX TERM LOC",
    "Definite": "DEF INDF NDEF SPEC NSPEC",
    "Degree": "CMPR SPRL AB RL EQT",
    "Deixis": "PROX MED REMT REF1 REF2 NOREF PHOR VIS NVIS ABV EVEN BEL",
    "Evident": "FH DRCT SEN VISU NVSEN AUD NFH QUOT RPRT HRSY INFER ASSUM",
    "Focus": "TOP FOC",
    "Gender": "MASC FEM NEUT",
    "Interrogativity": "DECL INT",
    "Mood": "IND SBJV REAL IRR AUPRP AUNPRP IMP COND PURP INTEN POT LKLY ADM OBLIG DEB PERM DED SIM OPT",
    "Number": "SG PL GRPL DU TRI PAUC GPAUC INVN",
    "Person": "0 1 2 3 4 INCL EXCL PRX OBV",
    "Polarity": "POS NEG",
    "Polite": "INFM FORM ELEV HUMB POL AVOID LOW HIGH STELEV STSUPR LIT FOREG COL",
    "Poss": "ALN NALN",
    "SwitchReference": "SS SSADV DS DSADV OR SIMMA SEQMA LOG",
    "Tense": "PRS PST FUT IMMED HOD 1DAY RCT RMT",
    "Valency": "IMPRS INTR TR DITR REFL RECP CAUS APPL",
    "VerbForm": "FIN NFIN V.PTCP V.MSDR V.CVB",
    "Voice": "ACT MID PASS ANTIP DIR INV AGFOC PFOC LFOC BFOC ACFOC IFOC CFOC",
}
_CATEGORY = {tag: category for category, tags in _TAGS.items() for tag in tags.split()}
_CATEGORY_BY_START = {
    "PSS": "Poss",
    "ARG": "Argument",
    "BANTU": "Gender",
    "NAKH": "Gender",
    "LGSPEC": "LGSPEC",
}
_PIECES = re.compile(r"[^;,()\s]+|[()]")


def looks_like_tags(cell: str) -> bool:
    return any(piece in _PARTS_OF_SPEECH or _category(piece) != "Other" for piece in _PIECES.findall(cell))


def part_of_speech(tags: str) -> str:
    """In UD's spelling, or `_`."""
    named = (_PARTS_OF_SPEECH.get(piece.partition(".")[0]) for piece in _PIECES.findall(tags))
    return next(filter(None, named), "_")


def as_feats(tags: str) -> str:
    """`N;PL;GEN` gives `Case=GEN|Number=PL`, and `V;NOM(1,SG)` gives `Number[nom]=SG|Person[nom]=1`."""
    return "|".join(sorted(set(_pairs(tags)))) or "_"


def _pairs(tags: str) -> Iterator[str]:
    """UniMorph 4 nests a verb's arguments under their case, and a noun's own features under its case.

    A noun has no person of its own, so a case that holds one is the argument of a noun used as a predicate.
    """
    pieces, upos = _PIECES.findall(tags), part_of_speech(tags)
    layers: list[str] = []
    for place, (piece, following) in enumerate(pairwise([*pieces, ""])):
        inside = takewhile(lambda each: each not in "()", islice(pieces, place + 2, None))
        if piece == ")":
            del layers[-1:]
        elif following == "(" and (
            upos == "VERB"
            or _category(piece) != "Case"
            or (upos != "PRON" and "Person" in map(_category, inside))
        ):
            layers.append(piece.lower())
        elif piece != "(" and piece not in _PARTS_OF_SPEECH:
            layer = next((f"[{each}]" for each in reversed(layers) if each), "")
            yield f"{_category(piece)}{layer}={piece.replace('|', '/')}"
            layers += [""] * (following == "(")


def _category(tag: str) -> str:
    """A compound such as `IN+ABL` goes by its first part."""
    first = re.split("[+/]", tag)[0]
    by_start = (category for start, category in _CATEGORY_BY_START.items() if first.startswith(start))
    return _CATEGORY.get(first) or next(by_start, "Other")
