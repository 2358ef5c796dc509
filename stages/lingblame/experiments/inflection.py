"""Split a word's bits into choosing its lemma and choosing its inflection.

With F the forms of the word's lemma and POS, each scored after the same context and with a boundary after it,
the inflection costs -log2(P(word) / sum of P(F)). That is a lower bound, which grows with F.
"""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
import pandas as pd
from scipy.special import log_softmax

from lingblame.analysis.evaluated import Output
from lingblame.analysis.gold import Gold
from lingblame.core.language_model import Choice
from lingblame.experiments.pairing import Experiment, Result, gain_of
from lingblame.features.language import INFLECTING, Language, are_plain_forms, paradigms_of
from lingblame.formats.frames import Frame
from lingblame.formats.inputs import Input
from lingblame.formats.log_probabilities import BITS_PER_NAT
from lingblame.formats.running_text import bare
from lingblame.formats.text import composed
from lingblame.stats.clusters import Clusters
from lingblame.support.arrays import Floats, is_among, strings
from lingblame.systems.language_models import Scorer
from lingblame.tasks.surprisal import SurprisalOptions
from lingblame.tasks.words.surface import Surface

MOST_RIVALS = 24
_SHOWN_FORMS = 4
_DOTTED_I = ("tur", "aze")
_INFLECTION = Experiment("inflection", "knowing each word's inflection", "morphology")
_ROWS = {
    "inflection_bits": (
        _INFLECTION,
        f"A word is scored beside up to {MOST_RIVALS} other forms of its lemma, after the same context. The "
        "bits for choosing among them are a lower bound, which grows with the forms that are known.",
    ),
    "baseline_bits": (
        Experiment("inflection_baseline", "choosing the inflection by form counts", kind="reference"),
        "The same choice without any context: by each form's count, plus one. It is no gain.",
    ),
    "lemma_bits": (
        Experiment("inflection_lemma", "choosing the lemma", kind="reference"),
        "What remains of the bits of the same words. It is no gain.",
    ),
}


def applies_to(gold: Gold) -> bool:
    return isinstance(gold.options, SurprisalOptions)


@dataclass(frozen=True, eq=False)
class Inflection:
    """One for a corpus, so that all its models choose among the same forms."""

    gold: Gold
    language: Language

    def split(self, model: Scorer, output: Input) -> Input:
        """The model's output, with the bits of each choice as further columns."""
        if self.obstacle(model):
            return output
        assert isinstance(output.content, Frame)
        options = self.gold.options
        assert isinstance(options, SurprisalOptions)
        table, passages = output.content.table, options.passages(self.gold.scored)
        is_own = (table["bits"].notna() & ~table["is_shared"]).to_numpy()
        due = [place for place in self._forms if is_own[place]]
        asked: dict[int, list[Choice]] = {}
        for place in due:
            offset, counts = self._forms[place]
            choice = Choice(int(passages.starts[place]) + offset, list(counts))
            asked.setdefault(passages.of_word[place], []).append(choice)
        texts = [passages.texts[each] for each in asked]
        answers = model.choices(texts, list(asked.values()), options.prefix_of(passages))
        bits, shown = np.full((2, len(table)), np.nan), strings([None] * len(table))
        for place, scores in zip(due, (each for answer in answers for each in answer), strict=True):
            if not np.isnan(scores).any():
                counts, share = self._forms[place][1], log_softmax(scores)
                baseline = log_softmax(np.log1p(list(counts.values())))
                bits[:, place], shown[place] = (-share[0], -baseline[0]), _shown(list(counts), share)
        own, by_counts = bits * BITS_PER_NAT
        table = table.assign(
            inflection_bits=own, lemma_bits=table["bits"] - own, baseline_bits=by_counts, rivals=shown
        )
        return replace(output, content=Frame(output.name, table))

    def obstacle(self, model: Scorer) -> str | None:
        if model.is_masked:
            return "a masked model gives forms no probabilities"
        if not self._words["is_plain"].any():
            return "the text has no lemmas and UD tags; give a treebank, or --tagger"
        if not self._forms:
            return "no other form of any word is known; give --train, a treebank as --reference, or --lexicon"
        return None

    def results(self, model: Scorer, output: Output, clusters: Clusters) -> Iterator[Result]:
        reason, judged = self.obstacle(model), output.evaluation.items.labelled
        if reason or not (covered := judged & ~np.isnan(output.columns["inflection_bits"].values)).any():
            yield Result(_INFLECTION, reason=reason or "the model cannot score rival forms side by side")
            return
        words, eligible = int(covered.sum()), int(self._words["inflects"].sum())
        for column, (experiment, method) in _ROWS.items():
            bits = output.columns[column].values[covered]
            gain = gain_of(self.gold, output, clusters, output.words.sentence[covered], bits)
            yield Result(experiment, gain, method, words, words / eligible)

    @cached_property
    def _words(self) -> pd.DataFrame:
        """A row for each written word."""
        surface, words = self.gold.scored.derived(Surface), self.gold.context.words
        columns = {"written": words.form, "form": bare(words).form, "lemma": words.lemma, "pos": words.upos}
        table = pd.DataFrame({name: each[surface.word] for name, each in columns.items()}, dtype=object)
        inflects = is_among(words.upos[surface.word], INFLECTING)
        return table.assign(inflects=inflects, is_plain=are_plain_forms(bare(words))[surface.word])

    @cached_property
    def _forms(self) -> dict[int, tuple[int, dict[str, float]]]:
        """By written word: the punctuation before it, and the counts of its own form and of the rivals."""
        words, known, found = self._words, self._paradigms(), {}
        chosen = words[words["is_plain"]]
        for place, written, form, lemma, pos in chosen[["written", "form", "lemma", "pos"]].itertuples():
            own, key = self._lower(form), self._lower(lemma)
            counts = known.get((key, pos), {})
            rivals = [each for each in counts if each != own][:MOST_RIVALS]
            capitals = next((n for n in (0, 1, None) if self._cased(own, n) == composed(form)), -1)
            if rivals and capitals != -1:
                forms = {self._cased(each, capitals): counts[each] for each in rivals}
                found[place] = written.index(form), {form: counts.get(own, 0)} | forms
        return found

    def _paradigms(self) -> dict[tuple[str, str], dict[str, float]]:
        """The forms of each of the text's lemmas, the commonest first.

        A lexicon has no counts, so without a treebank those of wordfreq serve, if any.
        """
        train = self.gold.context.train
        sources = [self.language.paradigms, None if train is None else paradigms_of(bare(train))]
        if not (given := [each for each in sources if each is not None and len(each)]):
            return {}
        table = pd.concat(given)
        table = table.assign(lemma=table["lemma"].map(self._lower))
        table = table[table["lemma"].isin({*map(self._lower, self._words["lemma"])})]
        table = table.assign(form=table["form"].map(self._lower))
        counts = table.groupby(["lemma", "pos", "form"], as_index=False)[["count"]].sum()
        if not any(each["count"].any() for each in given):
            counts["count"] = [self.language.counts.get(form, 0) for form in counts["form"]]
        known: dict[tuple[str, str], dict[str, float]] = {}
        for lemma, pos, form, count in counts.sort_values("count", ascending=False, kind="stable").to_numpy():
            known.setdefault((lemma, pos), {})[form] = count
        return known

    def _lower(self, text: str) -> str:
        text = composed(text).replace("İ", "i")
        return (text.replace("I", "ı") if self.gold.facts["language"] in _DOTTED_I else text).lower()

    def _cased(self, form: str, capitals: int | None) -> str:
        """With so many capitals at its start; None for all."""
        start = form[:capitals]
        dotted = start.replace("i", "İ") if self.gold.facts["language"] in _DOTTED_I else start
        return dotted.upper() + form[len(start) :]


def _shown(forms: list[str], share: Floats) -> str:
    """As in "dog 62%, dogs 38%": the likeliest, and always the word itself."""
    order = np.argsort(-share, kind="stable").tolist()
    kept = dict.fromkeys([*order[:_SHOWN_FORMS], 0])
    return ", ".join(f"{forms[each]} {np.exp(share[each]):.0%}" for each in kept)
