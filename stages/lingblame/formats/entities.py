"""Named entities from tags in the BIO family of schemes, as conlleval reads them (Tjong Kim Sang 2002)."""

import re
from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pandas as pd

from lingblame.core.corpus import Corpus
from lingblame.support.arrays import Bools, Ints, Strings, strings

TAG = "entity tag"
"""The column of `Corpus.extra` that holds the tags as they were written."""
OUTSIDE = "O"
WELL_FORMED = re.compile(r"O|[BIESLUM](-\S+)?")

# BILOU and BMES spell the same five places of a word otherwise.
_PLACES = {"O": "O", "B": "B", "I": "I", "M": "I", "E": "E", "L": "E", "S": "S", "U": "S"}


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
    place = [_PLACES[tag[0]] for tag in tags]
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
