"""Named entities from tags in the BIO family of schemes, as conlleval reads them (Tjong Kim Sang 2002)."""

import re
from collections.abc import Collection, Iterable
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
import pandas as pd

from lingblame.core.corpus import Corpus
from lingblame.formats.text import composed
from lingblame.support.arrays import Bools, Ints, Strings, map_distinct, strings

TAG = "entity tag"
"""The column of `Corpus.extra` that holds the tags: O, or one of B, I, E and S with its type, as in B-PER."""
OUTSIDE = "O"

# BILOU and BMES spell the same places of a word otherwise, and conlleval's brackets are entities of one word.
_PLACES = {**dict(zip("BIESMLU", "BIESIES", strict=True)), "[": "S", "]": "S"}
_TYPE = r"(?P<type>\S+( (?![BIO]\b)\S+)*)"
_PREFIXED = re.compile(rf"(?P<place>[BIESMLUbiesmlu\[\]])([-_:]{_TYPE}?)?")
_SUFFIXED = re.compile(rf"{_TYPE}[-_](?P<place>[BIESMLU])")
_JOINED = re.compile(r"(?P<place>[BIES])(?P<type>[A-Z]\w+)")
_BARE = re.compile(r"(?P<type>[^\W\d_]\S*)(?P<place>)")
_NO_ENTITY = re.compile(r"[Oo.]|O-\S*")
_CHUNKS = frozenset(
    {"NP", "VP", "PP", "ADJP", "ADVP", "SBAR", "PRT", "CONJP", "INTJ", "LST", "UCP", "NC", "VC", "PC"}
)


@dataclass(frozen=True, eq=False)
class Entities:
    """The entities of a corpus in their order. No two overlap."""

    first: Ints
    last: Ints
    type: Strings
    """Empty where the tags have none."""
    of_word: Ints
    """For each word, its entity, or -1."""
    repaired: Bools
    """For each word, whether its tag breaks the scheme."""
    is_iob1: bool
    """Whether B- serves only to part two neighbours of one type, so that entities start with I-."""

    def __len__(self) -> int:
        return len(self.first)

    @cached_property
    def tags(self) -> Strings:
        """For each word its tag in BIO, whatever the scheme of the file."""
        codes, types = pd.factorize(self.type)
        names = strings(
            [OUTSIDE, *(f"{place}-{each}" if each else place for each in types for place in "IB")]
        )
        index = np.append(1 + 2 * codes, 0)[self.of_word]
        index[self.first] += 1
        return np.asarray(names[index])


def entities_of(corpus: Corpus) -> Entities:
    """A tag that cannot continue the entity before it starts one. An entity ends with its sentence."""
    codes, tags = pd.factorize(corpus.extra[TAG])
    place = [tag[0] for tag in tags]
    type_codes, types = pd.factorize(strings([tag[2:] for tag in tags]))
    kind = type_codes[codes]
    inside, opens, closes = (np.isin(place, [*places])[codes] for places in ("BIES", "BS", "ES"))
    may_continue = np.append(False, (inside & ~closes)[:-1] & (kind[:-1] == kind[1:]))
    may_continue[corpus.starts[:-1]] = False
    starts = inside & (opens | ~may_continue)
    ends = inside & np.append((starts | ~inside)[1:], True)
    first = np.flatnonzero(starts)
    unopened = starts & ~opens
    return Entities(
        first=first,
        last=np.flatnonzero(ends),
        type=types[kind[first]],
        of_word=np.where(inside, np.cumsum(starts) - 1, -1),
        repaired=unopened | (ends & ~closes & closes.any()),
        is_iob1=bool(unopened.any() and not closes.any() and may_continue[opens].all()),
    )


def is_tag(cell: str) -> bool:
    """Whether it shows as an entity tag by itself, which a bare type does not."""
    is_placed = any(pattern.fullmatch(cell) for pattern in (_PREFIXED, _SUFFIXED))
    return cell == OUTSIDE or (is_placed and (len(cell) > 1 or cell.isupper()))


def are_chunks(tags: Iterable[str]) -> bool:
    """Whether they mark phrases, as a column of CoNLL 2003 does."""
    types = {tag[2:] for tag in tags} - {""}
    return bool(types) and types <= _CHUNKS


def with_checked_tags(corpus: Corpus, *, lenient: bool) -> Corpus:
    """Respell the tags as `TAG` has them. If `lenient`, what is no tag is read as O."""
    written = set(corpus.extra[TAG].tolist())
    plain = {tag: composed(tag.strip()) for tag in written}
    pattern = _spelling(
        [tag for tag in plain.values() if not _NO_ENTITY.fullmatch(tag)], OUTSIDE in plain.values()
    )
    respelt = {tag: _respelt(own, pattern) for tag, own in plain.items()}
    if all(tag == own != "" for tag, own in respelt.items()):
        return corpus
    tags, notes = map_distinct(respelt.__getitem__, corpus.extra[TAG]), list(corpus.notes)
    if (is_faulty := tags == "").any():
        first = is_faulty.argmax()
        tag = corpus.extra[TAG][first][:40]
        if not lenient:
            cause = f"{tag!r} is no entity tag; expected O, or a type after B-, I-, E- or S-"
            is_number = all(map(str.isdecimal, written))
            raise corpus.error(
                first, "the tags are numbers; write their names, such as O and B-PER" if is_number else cause
            )
        place = f"{is_faulty.sum()}, first {tag!r} at {corpus.unit} {corpus.line[first]}"
        notes.append(f"{corpus.name}: what is no entity tag is read as O ({place})")
        tags[is_faulty] = OUTSIDE
    if pattern is _BARE:
        notes.append(
            f"{corpus.name}: its tags are bare types, so neighbouring words of one type are one entity"
        )
    return replace(corpus, extra={TAG: tags}, notes=tuple(notes))


def _spelling(tags: Collection[str], has_outside: bool) -> re.Pattern[str]:
    """The way of writing that fits the most of a file's distinct tags."""
    fits = {each: sum(map(bool, map(each.fullmatch, tags))) for each in (_PREFIXED, _SUFFIXED)}
    if any(fits.values()) or not (tags and has_outside):
        return max(fits, key=fits.__getitem__)
    is_joined = all(map(_JOINED.fullmatch, tags)) and len({tag[1:] for tag in tags}) < len(tags)
    return _JOINED if is_joined else _BARE


def _respelt(tag: str, pattern: re.Pattern[str]) -> str:
    """Empty if it is no tag. A bare type continues any entity of that type before it."""
    if _NO_ENTITY.fullmatch(tag):
        return OUTSIDE
    if not (found := pattern.fullmatch(tag)):
        return ""
    place = _PLACES[found["place"].upper() or "I"]
    return f"{place}-{found['type']}" if found["type"] else place
