"""Write sentences of the toy language in each task's format: as gold, or as a system with a weakness."""

import json
from collections.abc import Mapping
from dataclasses import replace

from toy_language import NOUN_ENDINGS, NOUNS, VERBS, Dice, Sentence, Weakness, Word, nominal, slips, verbal

ROLES = {"nsubj": "A0", "obj": "A1", "obl": "AM-LOC"}
CUPT_HEADER = "# global.columns = ID FORM LEMMA UPOS XPOS FEATS HEAD DEPREL DEPS MISC PARSEME:MWE\n"
LIGHT_VERBS = VERBS[:8]
ENTITY_TYPES = dict(zip(NOUNS[::2], ["PER", "LOC", "ORG"] * len(NOUNS), strict=False))
OTHER_NUMBER = {"Sing": "Plur", "Plur": "Sing"}
UNIMORPH = {"Sing": "SG", "Plur": "PL", "Pres": "PRS", "Past": "PST", "NOUN": "N", "VERB": "V"}


def head_of(word: Word, sentence: Sentence) -> int:
    return sentence.index(word.head) + 1 if word.head else 0


def feats_of(word: Word) -> str:
    return "|".join(f"{name}={value}" for name, value in sorted(word.feats.items())) or "_"


def conllu_row(word: Word, sentence: Sentence) -> list[str]:
    position, head = str(sentence.index(word) + 1), str(head_of(word, sentence))
    return [position, word.form, word.lemma, word.upos, "_", feats_of(word), head, word.relation, "_", "_"]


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


def tagged_file(sentences: list[Sentence], dice: Dice, weaknesses: Mapping[str, Weakness]) -> str:
    """CoNLL-U without trees. Each of `upos`, `feats` and `lemma` may have a weakness of its own."""
    blocks = []
    for number, sentence in enumerate(sentences, 1):
        rows = []
        for position, word in enumerate(sentence, 1):
            tagged = replace(word)
            if slips(dice, weaknesses.get("upos"), word):
                tagged.upos = "ADJ" if word.upos == "NOUN" else "NOUN"
            if slips(dice, weaknesses.get("feats"), word):
                tagged.feats = word.feats | {"Case": "Acc" if word.has(Case="Nom") else "Nom"}
            if slips(dice, weaknesses.get("lemma"), word):
                tagged.lemma = word.form if word.form != word.lemma else word.form + "i"
            rows.append([str(position), word.form, tagged.lemma, tagged.upos, "_", feats_of(tagged), *"____"])
        blocks.append(block(rows, f"# sent_id = {number}"))
    return "".join(blocks)


def ner_file(sentences: list[Sentence], dice: Dice, weakness: Weakness | None) -> str:
    """Half of the nouns are names, with their adjectives. A slip misses one, mistypes it or extends it."""
    blocks = []
    for sentence in sentences:
        tags = ["O"] * len(sentence)
        for last, word in enumerate(sentence):
            if not (kind := ENTITY_TYPES.get(word.lemma)):
                continue
            first = last - (sentence[last - 1].relation == "amod")
            slip = (
                dice.pick(("missed", "missed", "type", "boundary")) if slips(dice, weakness, word) else None
            )
            kind = kind if slip != "type" else "LOC" if kind == "PER" else "PER"
            if slip != "missed":
                end = last + (slip == "boundary" and sentence[last + 1].lemma not in ENTITY_TYPES)
                tags[first : end + 1] = [f"B-{kind}"] + [f"I-{kind}"] * (end - first)
        if weakness and tags[0] == "O" and dice.chance(0.05):
            tags[0] = "B-PER"
        blocks.append(
            "".join(f"{word.form} {tag}\n" for word, tag in zip(sentence, tags, strict=True)) + "\n"
        )
    return "".join(blocks)


def paradigm_cells(seed: str, share: float) -> list[Word]:
    """A sample of all the forms of the nouns and verbs."""
    cells = [(case, number) for number, endings in NOUN_ENDINGS.items() for case in endings]
    words = [nominal(stem, "NOUN", *cell) for stem in NOUNS for cell in cells]
    words += [
        verbal(stem, "VERB", tense, number)
        for stem in VERBS
        for tense in ("Pres", "Past")
        for number in NOUN_ENDINGS
    ]
    dice = Dice(seed)
    return [word for word in words if dice.chance(share)]


def inflection_file(words: list[Word], dice: Dice, weakness: Weakness | None) -> str:
    """A slip gives the ending of the genitive singular, or for that cell the bare lemma."""
    rows = []
    for word in words:
        wrong = word.lemma if word.form == word.lemma + "is" else word.lemma + "is"
        tags = ";".join(UNIMORPH.get(value, value.upper()) for value in (word.upos, *word.feats.values()))
        rows.append(f"{word.lemma}\t{wrong if slips(dice, weakness, word) else word.form}\t{tags}\n")
    return "".join(rows)


def table_file(sentences: list[Sentence], dice: Dice, weaknesses: Mapping[str, Weakness]) -> str:
    """The outcomes of the systems that `weaknesses` names. The column `genre` has no bearing on them."""
    rows = [["system", "sentence", "form", "lemma", "upos", "feats", "genre", "is_error"]]
    for system, weakness in weaknesses.items():
        for number, sentence in enumerate(sentences, 1):
            genre = "news" if number % 3 else "fiction"
            for word in sentence:
                outcome = str(int(slips(dice, weakness, word)))
                rows.append(
                    [system, str(number), word.form, word.lemma, word.upos, feats_of(word), genre, outcome]
                )
    return "".join(",".join(row) + "\n" for row in rows)


def items_file(sentences: list[Sentence], dice: Dice, weakness: str) -> str:
    """A log of lm-evaluation-harness, in which a model chooses the lemma of a sentence's first verb."""
    rows = []
    for number, sentence in enumerate(sentences):
        lemma, target = next(word.lemma for word in sentence if "Tense" in word.feats), number % 3
        choices = [each for each in (f"{stem}i" for stem in VERBS[number % 5 :]) if each != lemma][:2]
        choices.insert(target, lemma)
        is_hard = target == 2 if weakness == "position" else len(sentence) > 10
        answer = (target + dice.pick((1, 2))) % 3 if dice.chance(0.85 if is_hard else 0.04) else target
        text = text_of(sentence)
        row = {"doc_id": number, "doc": {"question": text}, "target": str(target)}
        row["arguments"] = [[text, f" {choice}"] for choice in choices]
        row["filtered_resps"] = [["-1" if place == answer else "-3", "False"] for place in range(3)]
        rows.append(json.dumps(row | {"acc": float(answer == target)}, ensure_ascii=False) + "\n")
    return "".join(rows)


def pairs_file(sentences: list[Sentence], dice: Dice, weakness: Weakness | None) -> str:
    """The first verb gets the other number. Gold says what is known of a pair, and a system scores it."""
    scores = ["good_logprob", "bad_logprob", "good_tokens", "bad_tokens"]
    rows = [["good", "bad", *(scores if weakness else ["upos", "feats", "distance"])]]
    for sentence in sentences:
        subject = next(word for word in sentence if word.relation == "nsubj")
        verb = next(word for word in sentence if "Tense" in word.feats)
        other = verbal(verb.lemma[:-1], verb.upos, verb.feats["Tense"], OTHER_NUMBER[verb.feats["Number"]])
        texts = [text_of(sentence), text_of([other if word is verb else word for word in sentence])]
        good = -5 * len(sentence)
        bad = good + dice.pick((1, 2, 3)) * (1 if slips(dice, weakness, verb) else -1)
        facts = [verb.upos, feats_of(verb), sentence.index(verb) - sentence.index(subject)]
        rows.append([*texts, *([good, bad, *(len(text) // 4 for text in texts)] if weakness else facts)])
    return "".join("\t".join(map(str, row)) + "\n" for row in rows)


def bits_file(sentences: list[Sentence], dice: Dice, weakness: Weakness, *, by_token: bool) -> str:
    """A slip costs 8 bits more. By token, a word is cut after three letters, and scored in nats."""
    rows = [["token", "logprob"] if by_token else ["sentence", "position", "bits"]]
    for number, sentence in enumerate(sentences, 1):
        for position, word in enumerate(sentence, 1):
            bits = dice.pick_skewed(range(2, 10)) + 8 * slips(dice, weakness, word)
            pieces = list(filter(None, ["▁" + word.form[:3], word.form[3:]]))
            by_piece = [[piece, f"{-0.693 * bits / len(pieces):.3f}"] for piece in pieces]
            rows += by_piece if by_token else [[number, position, bits]]
    return "".join("\t".join(map(str, row)) + "\n" for row in rows)
