"""Matched swaps: replace words so that one property changes, and compare with a placebo that keeps it.

Any swap makes a sentence odd, and that costs errors. The placebo is as odd, so that cost cancels.
"""

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from lingblame.core.estimate import Estimate
from lingblame.core.family import MORPHOLOGY, Column, Context, WordColumn
from lingblame.experiments.matching import Donors, Spans, coded, distinct_within, swapped
from lingblame.experiments.pairing import Arm, Experiment, Result, Subject, examples
from lingblame.features.language import Language
from lingblame.features.training import RARITY, SPARSITY, SYNCRETISM
from lingblame.features.vocabulary import count_forms
from lingblame.formats.entities import TAG
from lingblame.formats.text import composed
from lingblame.support.arrays import Bools, Floats, Ints
from lingblame.support.errors import LingblameError
from lingblame.support.files import derive_seed
from lingblame.support.wording import counted

MOST_DRAWS = 5
FEWEST_SENTENCES = 20
_COMMON = 5
"""So many occurrences make a word common, as in the budget."""
_FEWEST_TENTHS = 3
"""A word that only one stretch of the test text repeats is its topic, and may well be new to the system."""
_AS_FREQUENT = (1, 2, _COMMON, 20, 100)
"""Where each band of counts starts."""
_TEST_TEXT = "the test text"
_NEEDS_TRAIN = "it needs the system's training data, which --train gives"


@dataclass(frozen=True, eq=False)
class Vocabulary:
    """What is known of each span: from the training data, else the reference, else the test text."""

    subject: Subject
    language: Language

    @property
    def has_names(self) -> bool:
        return TAG in self.subject.gold.scored.extra

    @cached_property
    def spans(self) -> Spans:
        gold = self.subject.gold
        if self.has_names:
            return Spans.of_names(gold.context.words)
        if not (spans := Spans.of_words(gold.scored)).is_free.any():
            raise LingblameError("it needs gold with UD's parts of speech, by which words are matched")
        return spans

    @property
    def is_trained(self) -> bool:
        return self.subject.gold.context.train is not None

    @property
    def source(self) -> str:
        if self.is_trained:
            return "the training data"
        return "the reference" if self.language.frequency_source else _TEST_TEXT

    @cached_property
    def form_count(self) -> Column:
        """Of a name, that of its rarest word."""
        train, words = self.subject.gold.context.train, self.spans.words
        counts = count_forms(train) if train else self.language.counts or count_forms(words)
        own = np.array([counts.get(composed(form).lower(), 0) for form in words.form.tolist()])
        return self.spans.reduced(np.minimum, own)

    @cached_property
    def lemma_count(self) -> Column:
        """That of the form, where the counts have no lemmas."""
        is_counted = "lemma_count" in self._columns and (self.is_trained or not self.language.counts)
        return self.column("lemma_count", "") if is_counted else self.form_count

    def column(self, name: str, if_absent: str) -> Column:
        """A column of the view `words`, at the first word of each span."""
        if name not in self._columns:
            raise LingblameError(if_absent)
        return np.asarray(self._columns[name].values[self.spans.first])

    @cached_property
    def _columns(self) -> Mapping[str, WordColumn]:
        words = self.subject.gold.context.words
        return {
            **self.subject.output.columns,
            **({} if self.is_trained else RARITY.extract(Context(words, words))),
        }


@dataclass(frozen=True)
class Contrast:
    has: Bools
    """The spans with the property. They are replaced, and are the placebo's donors."""
    lacks: Bools
    """The treatment's donors."""
    alike: Sequence[Column]
    """What a donor must share with the span that it replaces, beside its annotation."""
    method: str


def _common_words(known: Vocabulary) -> Contrast:
    method = f"Rare is under {_COMMON} occurrences in {known.source}."
    is_common, words = known.form_count >= _COMMON, known.spans.words
    if known.source == _TEST_TEXT:
        tenth = 10 * words.sentence // words.sentence_count
        is_common &= distinct_within(known.spans.spelling, tenth) >= _FEWEST_TENTHS
        method += " That says little about what the system has seen; --train or --reference says more."
    return Contrast(known.lemma_count < _COMMON, is_common, (), method)


def _seen_forms(known: Vocabulary) -> Contrast:
    if not known.is_trained:
        raise LingblameError(_NEEDS_TRAIN)
    lemmas, is_seen = (
        known.column("lemma_count", "it needs lemmas in gold and in training"),
        known.form_count > 0,
    )
    method = "The donors' lemmas are as frequent in training."
    return Contrast(~is_seen & (lemmas > 0), is_seen, [np.digitize(lemmas, _AS_FREQUENT)], method)


def _unambiguous_forms(known: Vocabulary) -> Contrast:
    has_one = known.column(SYNCRETISM, "it needs FEATS in gold and in any training data") == "none"
    source = known.source if known.is_trained else _TEST_TEXT
    method = f"An ambiguous form has several FEATS in {source}. The donors are as frequent."
    return Contrast(~has_one, has_one, [np.digitize(known.form_count, _AS_FREQUENT)], method)


def _fewer_subwords(known: Vocabulary) -> Contrast:
    spans, columns = known.spans, known.subject.output.columns
    if "subwords" not in columns:
        raise LingblameError("it needs the system's tokenizer, which --tokenizer gives")
    pieces = spans.reduced(np.maximum, columns["subwords"].values)
    most = int(np.median(pieces[spans.is_free]))
    most -= most > 1 and most == pieces[spans.is_free].max()
    alike = [np.digitize(known.form_count, _AS_FREQUENT)]
    alike += [known.column("entity_in_train", "")] if known.has_names and known.is_trained else []
    method = (
        f"Few is at most {counted(most, 'subword')} to a word. The donors are as frequent in {known.source}."
    )
    return Contrast(pieces > most, pieces <= most, alike, method)


def _seen_names(known: Vocabulary) -> Contrast:
    status = known.column("entity_in_train", _NEEDS_TRAIN)
    return Contrast(status == "unseen", status == "seen", (), "The donors have the same type and length.")


@dataclass(frozen=True)
class Swap:
    experiment: Experiment
    contrast: Callable[[Vocabulary], Contrast]


_SUBWORDS = Swap(
    Experiment("fewer_subwords", "few subwords in place of many", "subwords", ("subwords", "added_subwords")),
    _fewer_subwords,
)
OF_WORDS = (
    Swap(
        Experiment("common_words", "common words in place of rare ones", "rarity", ("rarity", "frequency")),
        _common_words,
    ),
    Swap(
        Experiment("seen_forms", "seen forms in place of unseen ones", MORPHOLOGY, (SPARSITY,)),
        _seen_forms,
    ),
    Swap(
        Experiment(
            "unambiguous_forms", "unambiguous forms in place of ambiguous ones", MORPHOLOGY, (SYNCRETISM,)
        ),
        _unambiguous_forms,
    ),
    _SUBWORDS,
)
OF_NAMES = (
    Swap(
        Experiment("seen_names", "seen names in place of unseen ones", "rarity", ("entity_in_train",)),
        _seen_names,
    ),
    _SUBWORDS,
)


@dataclass(frozen=True, eq=False)
class _Plan:
    """The spans that a swap replaces, and the donors of its two arms."""

    experiment: Experiment
    contrast: Contrast
    spans: Spans
    targets: Ints
    placebo: Donors
    treatment: Donors

    @classmethod
    def of(cls, swap: Swap, known: Vocabulary) -> "_Plan":
        contrast, spans = swap.contrast(known), known.spans
        group = coded(spans.kind, *contrast.alike)
        placebo, treatment = (Donors.among(spans, group, marks) for marks in (contrast.has, contrast.lacks))
        targets = np.flatnonzero(contrast.has & spans.is_free & placebo.can_replace & treatment.can_replace)
        plan = cls(swap.experiment, contrast, spans, targets, placebo, treatment)
        if len(plan.sentences) < FEWEST_SENTENCES:
            found = counted(len(plan.sentences), "sentence")
            raise LingblameError(f"both arms have a donor in {found}, and it needs {FEWEST_SENTENCES}")
        return plan

    @cached_property
    def sentences(self) -> Ints:
        return np.unique(self.spans.words.sentence[self.spans.first[self.targets]])

    @property
    def passes(self) -> float:
        """What one draw costs. Only sentences with a swap are run."""
        words = self.spans.words
        return 2 * float(np.diff(words.starts)[self.sentences].sum()) / len(words)


def matched_swaps(
    subject: Subject, language: Language, passes: float, swaps: Sequence[Swap]
) -> Iterator[Result]:
    """Each swap gets one draw of donors, and further ones in turn while they fit into so many `passes`."""
    known, plans = Vocabulary(subject, language), []
    for swap in swaps:
        try:
            plans.append(_Plan.of(swap, known))
        except LingblameError as lack:
            yield Result(swap.experiment, reason=str(lack))
    draws, left = dict.fromkeys(plans, 1), passes - sum(plan.passes for plan in plans)
    for plan in plans * (MOST_DRAWS - 1):
        if plan.passes <= left:
            draws[plan], left = draws[plan] + 1, left - plan.passes
    for plan in plans:
        try:
            yield _measure(subject, plan, draws[plan])
        except LingblameError as fault:
            yield Result(plan.experiment, reason=str(fault))


def _measure(subject: Subject, plan: _Plan, draws: int) -> Result:
    spans, targets, sentences = plan.spans, plan.targets, plan.sentences
    random = np.random.default_rng(derive_seed(subject.seed, "swap", plan.experiment.name))
    donors = np.array(
        [[each.draw(targets, random) for each in (plan.placebo, plan.treatment)] for _ in range(draws)]
    )
    arms = [
        [
            subject.run_changed(title, sentences, swapped(subject.gold.scored, spans, targets, own))
            for title, own in zip(("placebo", "treatment"), draw, strict=True)
        ]
        for draw in donors
    ]
    gain = subject.gain(
        sentences, np.mean([placebo.losses() - treated.losses() for placebo, treated in arms], 0)
    )
    items = subject.output.evaluation.items.in_budget.sum()
    near = _gains_near_swaps(plan, arms) * subject.gold.task.scale.link.points / (items * draws)
    for arm in (0, 1):
        gain = with_reuse(
            gain, near, spans.spelling[donors[:, arm]], spans.words.sentence[spans.first[targets]]
        )
    method = f"{plan.contrast.method} Against a placebo, over {counted(draws, 'draw')} of donors."
    coverage = len(targets) / int(plan.contrast.has.sum())
    words = int(spans.length[targets].sum())
    return Result(
        plan.experiment, gain, method, words, coverage, examples=examples(arms[0][0], arms[0][1], gain)
    )


def _gains_near_swaps(plan: _Plan, arms: Sequence[Sequence[Arm]]) -> Floats:
    """Shape (draws, targets). A word counts for its own swap, else for its head's, else for the nearest."""
    words, places = plan.spans.words, plan.spans.words_of(plan.targets)
    owner = np.repeat(np.arange(len(plan.targets)), plan.spans.length[plan.targets])
    run = np.flatnonzero(np.isin(words.sentence, plan.sentences))
    anchor = np.where(~np.isin(run, places) & np.isin(words.parent[run], places), words.parent[run], run)
    # Sentences are moved apart, so that the nearest swap is in the word's own.
    spread = np.arange(len(words)) + len(words) * words.sentence
    nearest = owner[np.searchsorted((spread[places][1:] + spread[places][:-1]) / 2, spread[anchor])]
    lost = ([arm.evaluation.items.lost for arm in pair] for pair in arms)
    return np.array([np.bincount(nearest, placebo - treated, len(plan.targets)) for placebo, treated in lost])


def with_reuse(gain: Estimate, near: Floats, donor: Ints, sentence: Ints) -> Estimate:
    """Add the covariance of the swaps that share a donor but not a sentence, as in two-way clustering.

    `near` and `donor` have the shape (draws, targets). A few much-used donors leave few degrees of freedom.
    """
    residual, donor = (near - near.mean()).ravel(), coded(donor.ravel())
    both = coded(donor, np.tile(sentence, len(near)))
    added = float(np.sum(np.bincount(donor, residual) ** 2) - np.sum(np.bincount(both, residual) ** 2))
    pairs = np.bincount(donor) * (np.bincount(donor) - 1.0)
    if added <= 0 or not pairs.any() or not (variance := gain.standard_error**2):
        return gain
    donor_degrees = max(pairs.sum() ** 2 / (pairs @ pairs) - 1, 1)
    degrees = (variance + added) ** 2 / (variance**2 / gain.degrees + added**2 / donor_degrees)
    return replace(gain, spread=gain.spread * np.sqrt(1 + added / variance), degrees=degrees)
