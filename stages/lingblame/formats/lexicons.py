"""Read morphological lexicons: UDLexicons (Sagot 2018) in CoNLL-UL, and UniMorph."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import lru_cache
from typing import Literal

import pandas as pd

from lingblame.formats.text import Text
from lingblame.support.errors import LingblameError, error_at

Kind = Literal["udlexicons", "unimorph"]

_Analysis = tuple[str, str, str, str]

_LAYOUTS: dict[Kind, str] = {
    "udlexicons": "FROM, TO, FORM, LEMMA, UPOS, CPOS, FEATS and MISC",
    "unimorph": "lemma, form and tags such as N;GEN;PL",
}
_UNIMORPH_POS = frozenset(
    {
        *("ADJ", "ADP", "ADV", "ART", "AUX", "CLF", "COMP", "CONJ", "DET", "INTJ", "N", "NUM", "PART"),
        *("PRO", "PRON", "PROPN", "V"),
    }
)
_BAD_BYTE = "\N{REPLACEMENT CHARACTER}"
_SAMPLE_BYTES = 1 << 18


@dataclass(frozen=True, eq=False)
class Lexicon:
    analyses: pd.DataFrame
    """Distinct rows of form, lemma, pos and feats. Features are sorted and joined by `|`; none is `_`."""
    kind: Kind
    skipped: int
    """Rows that give no analysis: a multiword token's own row, bad bytes, missing columns or no POS."""


def parse_lexicon(data: bytes, name: str, kind: Kind) -> Lexicon:
    """Refuses a file in which most rows give no analysis."""
    lines = _lines(data, name)
    analyses = _analyses(lines, kind)
    skipped = analyses.count(None)
    if not analyses:
        raise error_at(name, 1, "the lexicon is empty")
    if 2 * skipped > len(analyses):
        numbers = [number for number, line in enumerate(lines, 1) if line.strip()]
        cause = (
            f"this and most other rows ({skipped} of {len(analyses)}) give no analysis; "
            f"expected {_LAYOUTS[kind]}, separated by tabs, in UTF-8"
        )
        raise error_at(name, numbers[analyses.index(None)], cause)
    rows = list(filter(None, dict.fromkeys(analyses)))
    return Lexicon(pd.DataFrame(rows, columns=["form", "lemma", "pos", "feats"], dtype="str"), kind, skipped)


def lexicon_kind(data: bytes, name: str) -> Kind:
    """The layout that most of the first rows have. No row can have both."""
    lines = _lines(data[:_SAMPLE_BYTES], name)
    for kind in _LAYOUTS:
        analyses = _analyses(lines, kind)
        if 2 * analyses.count(None) < len(analyses):
            return kind
    raise LingblameError(
        f"{name}: is neither a UDLexicons file ({_LAYOUTS['udlexicons']}) nor a UniMorph file "
        f"({_LAYOUTS['unimorph']}); both separate their columns by tabs and are in UTF-8"
    )


def _lines(data: bytes, name: str) -> list[str]:
    return Text.of(data.decode("utf-8-sig", "replace"), name).lines


def _analyses(lines: list[str], kind: Kind) -> list[_Analysis | None]:
    """One entry for each line that is not blank."""
    read = _ROW_READERS[kind]
    return [None if _BAD_BYTE in line else read(line.split("\t")) for line in lines if line.strip()]


def _udlexicons_row(cells: list[str]) -> _Analysis | None:
    if not (7 <= len(cells) <= 10 and cells[0].isdecimal() and cells[1].isdecimal()):
        return None
    # The parts of a multiword token lack CPOS. With a value in the last column, MISC may be lacking instead.
    if len(cells) == 7 and cells[6] != "_":
        return None
    form, lemma, pos = cells[2:5]
    feats = _ud_feats(cells[5 if len(cells) == 7 else 6])
    return (form, lemma, pos, feats) if form and lemma and pos not in ("", "_") and feats else None


@lru_cache(maxsize=1 << 16)
def _ud_feats(feats: str) -> str | None:
    pairs = set(feats.split("|")) - {"", "_"}
    return ("|".join(sorted(pairs)) or "_") if all("=" in pair for pair in pairs) else None


def _unimorph_row(cells: list[str]) -> _Analysis | None:
    # Some languages add a fourth column, with a segmentation or a note.
    if len(cells) not in (3, 4):
        return None
    pos, feats = _unimorph_tags(cells[2])
    return (cells[1], cells[0], pos, feats) if cells[0] and cells[1] and pos else None


@lru_cache(maxsize=1 << 16)
def _unimorph_tags(bundle: str) -> tuple[str, str]:
    """POS and features. The POS may stand anywhere, and `V.PTCP` is a verb with the feature `V.PTCP`."""
    tags = _split_bundle(bundle)
    pos = {tag.partition(".")[0] for tag in tags} & _UNIMORPH_POS
    return "|".join(sorted(pos)), "|".join(sorted(tags - pos)) or "_"


def _split_bundle(bundle: str) -> set[str]:
    """Split at semicolons outside brackets: `NOM(1;SG);ACC(3;PL)` is not `NOM(1;PL);ACC(3;SG)`."""
    tags: list[list[str]] = []
    depth = 0
    for piece in bundle.split(";"):
        if not depth:
            tags.append([])
        tags[-1].append(piece.strip())
        depth = max(depth + piece.count("(") - piece.count(")"), 0)
    return set(map(";".join, tags)) - {""}


_ROW_READERS: dict[Kind, Callable[[list[str]], _Analysis | None]] = {
    "udlexicons": _udlexicons_row,
    "unimorph": _unimorph_row,
}
