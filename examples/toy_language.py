"""Sentences of a toy language, and the weaknesses of systems that work on it."""

import random
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from typing import TypeVar

T = TypeVar("T")

SENTENCES = 150
PLANTED_RATE = 0.85
NOISE_RATE = 0.04

# The accusative plural equals the nominative plural, so the language has some syncretism.
NOUN_ENDINGS = {
    "Sing": {"Nom": "", "Acc": "em", "Gen": "is", "Dat": "ul"},
    "Plur": {"Nom": "et", "Acc": "et", "Gen": "orum", "Dat": "ibul"},
}
VERB_ENDINGS = {"Sing": "a", "Plur": "anu"}
PAST_PREFIX = "ge"
ADPOSITIONS = {"na": "Dat", "pri": "Dat", "ot": "Gen", "za": "Acc"}


class Dice:
    """Draws built on `random.random` alone, the one method whose results Python keeps across versions."""

    def __init__(self, seed: str) -> None:
        self._uniform = random.Random(seed).random

    def chance(self, probability: float) -> bool:
        return self._uniform() < probability

    def pick(self, options: Sequence[T]) -> T:
        return options[int(self._uniform() * len(options))]

    def pick_skewed(self, options: Sequence[T]) -> T:
        """Favour early options, as running text favours a few words."""
        return options[int(self._uniform() ** 2 * len(options))]


@dataclass(eq=False)
class Word:
    form: str
    lemma: str
    upos: str
    feats: dict[str, str] = field(default_factory=dict)
    head: "Word | None" = None
    relation: str = "root"

    def has(self, **feats: str) -> bool:
        return feats.items() <= self.feats.items()


Sentence = list[Word]
Weakness = Callable[[Word], bool]


def invent_stems(kind: str, count: int, finals: str) -> list[str]:
    dice = Dice(kind)
    stems: dict[str, None] = {}
    while len(stems) < count:
        syllables = [dice.pick("bdfklmprstv") + dice.pick("aeiou") for _ in range(dice.pick((1, 1, 2)))]
        stems["".join(syllables) + dice.pick(finals)] = None
    return list(stems)


NOUNS = invent_stems("nouns", 70, "klnr")
VERBS = invent_stems("verbs", 24, "dpv")
ADJECTIVES = invent_stems("adjectives", 14, "sz")


def attach(phrase: Sentence, head: Word, relation: str) -> Sentence:
    top = top_of(phrase)
    top.head, top.relation = head, relation
    return phrase


def top_of(phrase: Sentence) -> Word:
    return next(word for word in phrase if word.head not in phrase)


def nominal(stem: str, upos: str, case: str, number: str) -> Word:
    return Word(stem + NOUN_ENDINGS[number][case], stem, upos, {"Case": case, "Number": number})


def verbal(stem: str, upos: str, tense: str, number: str) -> Word:
    form = (PAST_PREFIX if tense == "Past" else "") + stem + VERB_ENDINGS[number]
    return Word(form, stem + "i", upos, {"Number": number, "Tense": tense})


def noun_phrase(dice: Dice, case: str, *, nested: bool = False) -> Sentence:
    number = dice.pick(("Sing", "Plur"))
    noun = nominal(dice.pick_skewed(NOUNS), "NOUN", case, number)
    words = [noun]
    if dice.chance(0.2):
        words = attach([nominal(dice.pick_skewed(ADJECTIVES), "ADJ", case, number)], noun, "amod") + words
    if dice.chance(0.15):
        words = attach([Word("ta", "ta", "DET")], noun, "det") + words
    if not nested and dice.chance(0.35):
        words += attach(noun_phrase(dice, "Gen", nested=True), noun, "nmod")
    if not nested and dice.chance(0.1):
        words += conjunct(noun_phrase(dice, case, nested=True), noun)
    return words


def conjunct(phrase: Sentence, first: Word) -> Sentence:
    return attach(attach([Word("i", "i", "CCONJ")], top_of(phrase), "cc") + phrase, first, "conj")


def adpositional_phrase(dice: Dice) -> Sentence:
    form = dice.pick(list(ADPOSITIONS))
    phrase = noun_phrase(dice, ADPOSITIONS[form], nested=True)
    return attach([Word(form, form, "ADP")], top_of(phrase), "case") + phrase


def clause(dice: Dice) -> Sentence:
    subject = noun_phrase(dice, "Nom")
    number, tense = top_of(subject).feats["Number"], dice.pick(("Pres", "Past"))
    if dice.chance(0.2):
        predicate = nominal(dice.pick_skewed(ADJECTIVES), "ADJ", "Nom", number)
        words = [*attach([verbal("es", "AUX", tense, number)], predicate, "cop"), predicate]
    else:
        predicate = verbal(dice.pick_skewed(VERBS), "VERB", tense, number)
        words = [predicate]
        if dice.chance(0.8):
            words += attach(noun_phrase(dice, "Acc"), predicate, "obj")
    if dice.chance(0.4):
        words += attach(adpositional_phrase(dice), predicate, "obl")
    return attach(subject, predicate, "nsubj") + words


def make_sentences(seed: str, count: int = SENTENCES) -> list[Sentence]:
    dice = Dice(seed)
    sentences = []
    for _ in range(count):
        words = clause(dice)
        root = top_of(words)
        if dice.chance(0.12):
            words += conjunct(clause(dice), root)
        sentences.append(words + attach([Word(".", ".", "PUNCT")], root, "punct"))
    return sentences


def is_genitive_plural(word: Word) -> bool:
    return word.has(Case="Gen", Number="Plur")


def is_dative(word: Word) -> bool:
    return word.has(Case="Dat")


def is_past(word: Word) -> bool:
    return word.has(Tense="Past")


def is_plural_nominal(word: Word) -> bool:
    return word.has(Number="Plur") and "Case" in word.feats


def slips(dice: Dice, weakness: Weakness | None, word: Word) -> bool:
    """Whether a system errs on a word. Gold has no weakness and never does."""
    return weakness is not None and dice.chance(PLANTED_RATE if weakness(word) else NOISE_RATE)
