"""Write the example files: sentences of a toy language, and system outputs with planted errors.

Usage: python examples/generate.py [FOLDER]
"""

import random
import sys
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import TypeVar

T = TypeVar("T")

SENTENCES = 150
TREEBANK_SENTENCES = 170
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
ROLES = {"nsubj": "A0", "obj": "A1", "obl": "AM-LOC"}
CUPT_HEADER = "# global.columns = ID FORM LEMMA UPOS XPOS FEATS HEAD DEPREL DEPS MISC PARSEME:MWE\n"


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
LIGHT_VERBS = VERBS[:8]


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


def is_past(word: Word) -> bool:
    return word.has(Tense="Past")


def is_plural_nominal(word: Word) -> bool:
    return word.has(Number="Plur") and "Case" in word.feats


def slips(dice: Dice, weakness: Weakness | None, word: Word) -> bool:
    """Whether a system errs on a word. Gold has no weakness and never does."""
    return weakness is not None and dice.chance(PLANTED_RATE if weakness(word) else NOISE_RATE)


def head_of(word: Word, sentence: Sentence) -> int:
    return sentence.index(word.head) + 1 if word.head else 0


def conllu_row(word: Word, sentence: Sentence) -> list[str]:
    feats = "|".join(f"{name}={value}" for name, value in word.feats.items()) or "_"
    position, head = str(sentence.index(word) + 1), str(head_of(word, sentence))
    return [position, word.form, word.lemma, word.upos, "_", feats, head, word.relation, "_", "_"]


def block(rows: list[list[str]], *comments: str) -> str:
    return "\n".join([*comments, *map("\t".join, rows)]) + "\n\n"


def text_of(sentence: Sentence) -> str:
    return " ".join(word.form for word in sentence)


def udp_file(sentences: list[Sentence], dice: Dice, weakness: Weakness | None) -> str:
    """A slip moves a word up to its grandparent or, below the root, gives it the relation `dep`."""
    blocks = []
    for number, sentence in enumerate(sentences, 1):
        rows = [conllu_row(word, sentence) for word in sentence]
        for word, row in zip(sentence, rows, strict=True):
            if word.head and slips(dice, weakness, word):
                if word.head.head:
                    row[6] = str(head_of(word.head, sentence))
                else:
                    row[7] = "dep"
        blocks.append(block(rows, f"# sent_id = {number}", f"# text = {text_of(sentence)}"))
    return "".join(blocks)


def sem_file(sentences: list[Sentence], dice: Dice, weakness: Weakness | None) -> str:
    """A slip gives a predicate the wrong sense, and any other word a wrong role."""
    blocks = []
    for sentence in sentences:
        predicates = [word for word in sentence if word.upos == "VERB"]
        rows = []
        for position, word in enumerate(sentence, 1):
            sense = f"{word.lemma}.01" if word in predicates else "_"
            roles = [ROLES.get(word.relation, "_") if word.head is verb else "_" for verb in predicates]
            if predicates and slips(dice, weakness, word):
                if word in predicates:
                    sense = f"{word.lemma}.02"
                else:
                    roles[0] = "A2"
            tag, head = word.upos[0].lower(), str(head_of(word, sentence))
            syntax = [word.lemma, word.lemma, tag, tag, "_", "_", head, head, word.relation, word.relation]
            rows.append(
                [str(position), word.form, *syntax, "Y" if word in predicates else "_", sense, *roles]
            )
        blocks.append(block(rows))
    return "".join(blocks)


def vmwe_file(sentences: list[Sentence], dice: Dice, weakness: Weakness | None) -> str:
    """A light verb and its object form an MWE. A slip on either word leaves that word out."""
    blocks = [CUPT_HEADER]
    for number, sentence in enumerate(sentences, 1):
        codes: dict[Word, str] = {}
        identifier = 0
        for word in sentence:
            if word.relation == "obj" and word.head and word.head.lemma.removesuffix("i") in LIGHT_VERBS:
                found = [member for member in (word.head, word) if not slips(dice, weakness, member)]
                identifier += bool(found)
                codes |= zip(found, (f"{identifier}:LVC.full", str(identifier)), strict=False)
        rows = [[*conllu_row(word, sentence), codes.get(word, "*")] for word in sentence]
        blocks.append(block(rows, f"# source_sent_id = . . {number}", f"# text = {text_of(sentence)}"))
    return "".join(blocks)


def tags_file(sentences: list[Sentence], dice: Dice, weakness: Weakness, *, gaps: bool) -> str:
    lines = []
    for sentence in sentences:
        tags = ["BAD" if slips(dice, weakness, word) else "OK" for word in sentence]
        lines.append(f"OK {' OK '.join(tags)} OK\n" if gaps else " ".join(tags) + "\n")
    return "".join(lines)


def example_files() -> dict[str, str]:
    files = {"treebank.conllu": udp_file(make_sentences("treebank", TREEBANK_SENTENCES), Dice(""), None)}
    tasks = {
        "udp": ("conllu", udp_file, is_genitive_plural, lambda word: word.has(Case="Dat")),
        "sem": ("txt", sem_file, is_genitive_plural, is_past),
        "vmwe": ("cupt", vmwe_file, is_plural_nominal, is_past),
    }
    for task, (suffix, write, weakness_a, weakness_b) in tasks.items():
        sentences = make_sentences(task)
        for name, weakness in {"gold": None, "system-a": weakness_a, "system-b": weakness_b}.items():
            files[f"{task}/{name}.{suffix}"] = write(sentences, Dice(f"{task} {name}"), weakness)
    sides = {
        ("system-a.txt", "gold.tags"): (is_genitive_plural, True),
        ("source.txt", "gold.source_tags"): (is_past, False),
    }
    for (text, tags), (weakness, gaps) in sides.items():
        sentences = make_sentences(text)
        files[f"mt/{text}"] = "".join(text_of(sentence) + "\n" for sentence in sentences)
        files[f"mt/{tags}"] = tags_file(sentences, Dice(tags), weakness, gaps=gaps)
    return files


def main(folder: Path) -> None:
    for name, content in example_files().items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text(content, encoding="utf-8", newline="\n")


if __name__ == "__main__":
    main(Path(sys.argv[1]) if len(sys.argv) > 1 else Path(__file__).parent)
