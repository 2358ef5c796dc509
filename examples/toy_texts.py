"""The example files of speech and translation, in the toy language."""

import csv
import io
import json
from collections.abc import Mapping

from toy_files import tagged_file, text_of
from toy_language import (
    NOUNS,
    Dice,
    Sentence,
    Weakness,
    is_dative,
    is_genitive_plural,
    make_sentences,
    nominal,
    slips,
)

WEAKNESSES = {"system-a": is_genitive_plural, "system-b": is_dative}
SEGMENTS_PER_DOCUMENT = 5


def lines(sentences: list[Sentence]) -> str:
    return "".join(f"{text_of(sentence)}\n" for sentence in sentences)


def glosses(sentence: Sentence) -> str:
    """Stands for the source text."""
    return " ".join(".".join([word.lemma, *word.feats.values()]).upper() for word in sentence)


def tagged(sentences: list[Sentence]) -> str:
    """Each distinct sentence as a perfect tagger would give it."""
    return tagged_file(list({text_of(each): each for each in sentences if each}.values()), Dice(""), {})


def garbled(sentence: Sentence, dice: Dice, weakness: Weakness) -> Sentence:
    """A weak word loses its case. Any other slip drops a word, replaces it, or adds one."""
    words = []
    for word in sentence:
        if not slips(dice, weakness, word):
            words.append(word)
        elif weakness(word):
            words.append(nominal(word.lemma, word.upos, "Nom", word.feats["Number"]))
        else:
            other = nominal(dice.pick(NOUNS), "NOUN", "Nom", "Sing")
            words += dice.pick([[], [other], [other], [word, other]])
    return words


def reference_files(
    task: str, sentences: list[Sentence], weaknesses: Mapping[str, Weakness]
) -> dict[str, str]:
    outputs = {
        system: [garbled(sentence, dice, weakness) for sentence in sentences]
        for system, weakness in weaknesses.items()
        for dice in [Dice(f"{task} {system}")]
    }
    return {
        "reference.txt": lines(sentences),
        **{f"{system}.txt": lines(output) for system, output in outputs.items()},
        "tagged.conllu": tagged([*sentences, *(each for output in outputs.values() for each in output)]),
    }


def marked(sentence: Sentence, dice: Dice, weakness: Weakness) -> list[tuple[int, int, str]]:
    """The start, end and severity of each span that a judge marks."""
    spans, start = [], 0
    for word in sentence:
        if slips(dice, weakness, word):
            spans.append((start, start + len(word.form), dice.pick(("minor", "minor", "major"))))
        start += len(word.form) + 1
    return spans


def mqm_files(sentences: list[Sentence], weaknesses: Mapping[str, Weakness]) -> dict[str, str]:
    rows = [["system", "doc", "seg_id", "rater", "source", "target", "category", "severity"]]
    for system, weakness in weaknesses.items():
        dice = Dice(f"mqm {system}")
        for number, sentence in enumerate(sentences):
            source, text = glosses(sentence), text_of(sentence)
            errors = [
                [
                    source,
                    f"{text[:start]}<v>{text[start:end]}</v>{text[end:]}",
                    dice.pick(("Fluency/Grammar", "Accuracy/Mistranslation")),
                    severity.title(),
                ]
                for start, end, severity in marked(sentence, dice, weakness)
            ]
            if dice.chance(0.03):
                errors.append([f"{source} <v>TODAY</v>", text, "Accuracy/Omission", "Major"])
                errors = [[f"{source} TODAY", *each[1:]] for each in errors[:-1]] + errors[-1:]
            place = [system, f"doc{number // SEGMENTS_PER_DOCUMENT + 1}", str(number + 1), "rater1"]
            rows += [place + each for each in errors or [[source, text, "No-error", "No-error"]]]
    return {"ratings.tsv": "".join("\t".join(row) + "\n" for row in rows)}


def esa_files(sentences: list[Sentence], weaknesses: Mapping[str, Weakness]) -> dict[str, str]:
    table = io.StringIO()
    for system, weakness in weaknesses.items():
        dice = Dice(f"esa {system}")
        for number, sentence in enumerate(sentences):
            spans = [
                {"start_i": start, "end_i": end - 1, "severity": severity}
                for start, end, severity in marked(sentence, dice, weakness)
            ]
            if dice.chance(0.03):
                spans.append({"start_i": "missing", "end_i": "missing", "severity": "major"})
            score = max(0, 100 - sum(25 if span["severity"] == "major" else 8 for span in spans))
            document = f"doc{number // SEGMENTS_PER_DOCUMENT + 1}"
            row = [
                "judge1",
                system,
                number,
                "TGT",
                "eng",
                "qaa",
                score,
                document,
                False,
                json.dumps(spans),
                0,
                0,
            ]
            csv.writer(table, lineterminator="\n").writerow(row)
    return {"ratings.csv": table.getvalue(), **{f"{system}.txt": lines(sentences) for system in weaknesses}}


def text_files() -> dict[str, str]:
    spoken, written = [sentence[:-1] for sentence in make_sentences("asr")], make_sentences("translation")
    source = {"source.txt": "".join(f"{glosses(sentence)}\n" for sentence in written)}
    folders = {
        "asr": reference_files("asr", spoken, WEAKNESSES),
        "translation": reference_files("translation", written, WEAKNESSES) | source,
        "mqm": mqm_files(written, WEAKNESSES),
        "esa": esa_files(written, WEAKNESSES),
    }
    return {f"{task}/{name}": content for task, files in folders.items() for name, content in files.items()}
