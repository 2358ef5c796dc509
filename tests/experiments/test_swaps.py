"""What a swap may replace, what takes its place, and what its interval allows for."""

from dataclasses import replace

import numpy as np
import pytest

from lingblame.core.estimate import Estimate
from lingblame.core.family import Context
from lingblame.experiments import swaps
from lingblame.experiments.matching import Donors, Spans, swapped
from lingblame.experiments.more_data import forecast, nested_samples
from lingblame.features.language import Language
from lingblame.formats.conllu import parse_conllu
from lingblame.formats.entities import entities_of
from lingblame.formats.text import Text
from support.planted_boxes import LANGUAGE, Box, World
from support.samples import conllu_text, corpus_of


class Spy:
    """Records what a system is asked."""

    def __init__(self, system):
        self.system, self.accepts, self.train, self.asked = system, system.accepts, None, []

    def __call__(self, words, given):
        self.asked.append(words)
        return self.system(words, given)


def spied(world, mechanism):
    subject, _ = world.subject(Box(world, mechanism))
    return replace(subject, system=Spy(subject.system))


@pytest.mark.parametrize("swap", [*swaps.OF_WORDS, swaps.OF_NAMES[0]], ids=lambda swap: swap.experiment.name)
def test_both_arms_replace_the_same_words_and_only_the_placebo_keeps_the_property(swap):
    name = swap.experiment.name
    world = World("ner" if name == "seen_names" else "udp", 200, 1)
    subject, gold = spied(world, name), world.gold.scored
    (result,) = swaps.matched_swaps(subject, LANGUAGE, 0, [swap])
    placebo, treated = subject.system.asked
    origin = np.searchsorted(gold.line, placebo.line)
    is_changed = placebo.form != gold.form[origin]
    assert np.array_equal(is_changed, treated.form != gold.form[origin])
    assert is_changed.sum() == result.words > 20
    assert world.has(name, placebo)[is_changed].all()
    assert not world.has(name, treated)[is_changed].any()

    def annotated(words):
        tags = entities_of(words).tags if world.task == "ner" else words.relation
        return set(zip(words.form, words.lemma, words.upos, words.feats, tags, strict=True))

    assert annotated(placebo) | annotated(treated) <= annotated(gold)
    if world.task == "udp":
        assert result.coverage == is_changed.sum() / world.has(name, gold).sum()


def test_expressions_multiword_tokens_flagged_words_and_function_words_are_left_alone():
    text = conllu_text(
        "kind/NOUN/3/advmod of/ADP/1/fixed works/VERB/0/root teh/NOUN/3/obj/Typo=Yes now/ADV/3/advmod",
        "give/VERB/0/root me/PRON/1/iobj bread/NOUN/1/obj",
    )
    words = parse_conllu(Text.of(text.replace("1\tgive", "1-2\tgimme" + "\t_" * 8 + "\n1\tgive")))
    assert words.form[Spans.of_words(words).is_free].tolist() == ["works", "now", "bread"]


def test_a_donor_has_the_capitals_of_the_word_that_it_replaces():
    words = corpus_of(
        "Dogs/NOUN/2/nsubj bark/VERB/0/root",
        *(f"then/ADV/3/advmod {noun}/NOUN/3/nsubj bark/VERB/0/root" for noun in ("cats", "COWS", "Hens")),
    )
    spans = Spans.of_words(words)
    donors = Donors.among(spans, spans.kind, words.upos == "NOUN")
    (targets,) = np.nonzero(donors.can_replace)
    columns = swapped(words, spans, targets, donors.draw(targets, np.random.default_rng(0)))
    assert columns["form"][words.upos == "NOUN"].tolist() == ["Cats", "cats", "COWS", "Hens"]
    assert columns["lemma"][0] == "cats"


def test_without_training_data_counts_come_from_the_reference_and_else_from_the_test_text():
    subject = spied(World("udp", 200, 1), "common_words")
    untrained = replace(
        subject, gold=replace(subject.gold, context=replace(subject.gold.context, train=None))
    )
    forms = subject.gold.scored.form
    reference = Language({form: 9 for form in forms if form < "m"}, "a reference")
    common, unseen = (swaps.OF_WORDS[each : each + 1] for each in (0, 1))
    (by_reference,) = swaps.matched_swaps(untrained, reference, 0, common)
    assert "in the reference" in by_reference.method
    treated = subject.system.asked[1]
    assert (treated.form[treated.upos == "NOUN"] < "m").all()
    assert "in the test text" in next(swaps.matched_swaps(untrained, LANGUAGE, 0, common)).method
    assert "--train" in next(swaps.matched_swaps(untrained, LANGUAGE, 0, unseen)).reason


def test_a_few_donors_that_differ_widen_the_interval():
    """With 4 donors whose effects have an SD of 1, the mean of 400 swaps has an SD of 0.5, not of 0.05."""
    donor, effect = np.arange(400) % 4, np.array([-1.0, -1, 1, 1])
    near = effect[donor] / 400
    plain = Estimate(0, near, 399)
    wide = swaps.with_reuse(plain, near[np.newaxis], donor[np.newaxis], np.arange(400))
    assert (plain.standard_error, wide.standard_error) == pytest.approx((0.05, 0.5))
    assert wide.degrees == pytest.approx(3, abs=0.1)


def test_samples_of_training_data_are_nested_and_of_the_right_sizes():
    train = World("udp", 30, 1).gold.context.train
    samples = nested_samples(train, (1 / 8, 1 / 4, 1 / 2), 1)
    assert [len(each) / len(train) for each in samples] == pytest.approx([1 / 8, 1 / 4, 1 / 2], abs=0.005)
    assert set(samples[0].line) < set(samples[1].line) < set(samples[2].line)


def test_the_forecast_continues_a_power_law():
    sizes = np.array([1000, 2100, 3900, 8000])
    losses = np.outer(sizes**-0.25, [100, 300])
    gain = forecast(sizes.tolist(), losses, lambda errors: Estimate(errors.sum(), np.ones(1), 30))
    assert gain.points == pytest.approx(400 * (8000**-0.25 - 16000**-0.25))


def test_a_donor_takes_the_same_complements_and_has_one_part_of_speech():
    words = corpus_of(
        "see/VERB/0/root it/PRON/1/obj",
        "eat/VERB/0/root it/PRON/1/obj",
        "sleep/VERB/0/root now/ADV/1/advmod",
        "have/VERB/0/root it/PRON/1/obj",
        "have/AUX/2/aux gone/VERB/0/root",
    )
    spans = Spans.of_words(words)
    donors = Donors.among(spans, spans.kind, words.upos == "VERB")
    assert set(words.form[donors.draw(np.zeros(50, np.int64), np.random.default_rng(0))]) == {"eat"}


def test_a_word_that_one_stretch_of_the_test_text_repeats_is_not_common():
    subject = spied(World("udp", 30, 1), "common_words")
    nouns = ["topic" if at < 10 else "usual" if at % 10 == 0 else f"rare{at}" for at in range(100)]
    words = corpus_of(*(f"sees/VERB/0/root {noun}/NOUN/1/obj" for noun in nouns))
    gold = replace(subject.gold, scored=words, context=Context(words))
    known = swaps.Vocabulary(replace(subject, gold=gold), LANGUAGE)
    assert set(words.form[swaps.OF_WORDS[0].contrast(known).lacks]) == {"sees", "usual"}
