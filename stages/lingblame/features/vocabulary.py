"""What is known of a language's forms outside the text at hand: their frequency and their ambiguity."""

from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pandas as pd

from lingblame.core.corpus import Corpus, split_feats
from lingblame.formats.text import composed
from lingblame.support.arrays import map_distinct

_PERCENTILES = (99, 98, 95, 90)
_UNCOMMON_FROM = 4
_HIGH_FROM = 5

Ambiguity = Mapping[str, tuple[int, int, int]]
"""For each form, its number of parts of speech, lemmas and feature sets; 0 where the source has none."""


@dataclass(frozen=True)
class Vocabulary:
    counts: Mapping[str, float]
    """From wordfreq, they are those of a million words."""
    ambiguity: Ambiguity
    frequency_source: str
    lexical_source: str

    @cached_property
    def _bins(self) -> list[tuple[float, str]]:
        seen = [count for count in self.counts.values() if count >= 1]
        thresholds = np.round(np.percentile(seen, _PERCENTILES)).tolist()
        return [
            *zip(thresholds, map(str, _PERCENTILES), strict=True),
            (_UNCOMMON_FROM, "UNCOMMON"),
            (0, "RARE"),
        ]

    def frequency_feature(self, form: str) -> str:
        count = self.counts.get(composed(form).lower(), 0)
        return "FREQ=" + next(name for threshold, name in self._bins if count >= threshold)

    def lexical_features(self, form: str) -> list[str]:
        form = composed(form)
        for spelling in (form, form.lower(), form.capitalize()):
            if found := self.ambiguity.get(spelling):
                tags, lemmas, feature_sets = found
                sizes = {"AMBIG_POS": tags, "AMBIG_LEX": min(lemmas, 2), "SYNCRETIC": feature_sets}
                return [f"{category}={_degree(size)}" for category, size in sizes.items() if size]
        return []


def count_forms(corpus: Corpus) -> Counter[str]:
    return Counter(map_distinct(lambda form: composed(form).lower(), corpus.form).tolist())


def seen_analyses(corpus: Corpus) -> pd.DataFrame:
    """A treebank's analyses, in the shape of a lexicon's."""
    feats = map_distinct(lambda field: "|".join(sorted(split_feats(field))) or "_", corpus.feats)
    columns = {"form": corpus.form, "lemma": corpus.lemma, "pos": corpus.upos, "feats": feats}
    return pd.DataFrame(columns, dtype=object).drop_duplicates()


def count_ambiguity(analyses: pd.DataFrame) -> Ambiguity:
    """Count the distinct `pos`, `lemma` and `feats` of each `form`.

    An unknown tag or lemma is no reading. An empty feature set is one if the word has a tag, and the source
    has other sets too.
    """
    form, forms = pd.factorize(map_distinct(composed, analyses["form"].to_numpy(dtype=object)))
    sizes = []
    for name in ("pos", "lemma", "feats"):
        column = analyses[name].to_numpy(dtype=object)
        known = (column != "_") & (column != "")
        if name == "feats":
            known |= known.any() & (analyses["pos"].to_numpy(dtype=object) != "_")
        value, values = pd.factorize(column)
        pairs = np.unique(form[known] * len(values) + value[known])
        sizes.append(np.bincount(pairs // max(len(values), 1), minlength=len(forms)).tolist())
    return dict(zip(forms.tolist(), zip(*sizes, strict=True), strict=True))


def _degree(size: int) -> str:
    return "NO" if size == 1 else "YES" if size < _HIGH_FROM else "HIGH"
