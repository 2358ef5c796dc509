"""However a file is damaged, a task gives a sound evaluation or a LingblameError."""

import random

import pytest

from lingblame.errors import LingblameError
from lingblame.tasks.registry import task_named
from support.scoring import given
from support.toy_language import EXAMPLES

FILES = {
    "upos": "tagging/gold.conllu",
    "feats": "tagging/gold.conllu",
    "lemma": "tagging/gold.conllu",
    "ner": "ner/gold.txt",
    "sem": "sem/gold.txt",
    "vmwe": "vmwe/gold.cupt",
    "inflection": "inflection/gold.tsv",
    "table": "table/outcomes.csv",
}
PIECES = [
    *'\t\n\r ,;"#_-()|=0\u00a0\x00',
    "",
    "\n\n",
    "O",
    "I-",
    "S-X",
    "-DOCSTART-",
    "token",
    "lemma",
    "```",
    "1-2",
    "9" * 30,
]


def damaged(rng, text):
    for _ in range(rng.randint(1, 3)):
        lines, place = text.split("\n"), rng.randrange(len(text) + 1)
        first, last = sorted(rng.choices(range(len(lines)), k=2))
        text = rng.choice(
            [
                text[:place] + rng.choice(PIECES) + text[place + rng.randint(0, 6) :],
                text[:place] + rng.choice(PIECES) + text[place:],
                text[:place],
                text.replace(rng.choice("\t\n ,O"), rng.choice(PIECES)),
                "\n".join(lines[:first] + lines[last:]),
                "\n".join(lines[:last] + lines[first:]),
            ]
        )
    return text


def evaluations(task, gold, system, options):
    file = given(gold, "gold")
    outputs = [] if task.own_words else [given(system, "system")]
    words = task.read_gold([file], outputs, options)
    return [task.evaluate(words, each, options) for each in outputs or task.outputs_in(words, file)]


@pytest.mark.parametrize("runs", [150, pytest.param(3000, marks=pytest.mark.slow)])
@pytest.mark.parametrize("name", FILES)
def test_a_damaged_file_never_gives_a_traceback(name, runs):
    rng, task, read = random.Random(name), task_named(name), 0
    text = (EXAMPLES / FILES[name]).read_text()
    clean = (
        "\n\n".join(text.split("\n\n")[:6] if "\n\n" in text else ["\n".join(text.split("\n")[:20])]) + "\n"
    )
    for _ in range(runs):
        broken = damaged(rng, clean)
        gold, system = rng.choice([(broken, broken), (clean, broken), (clean, broken), (broken, clean)])
        options = task.options_from({"lenient": task.options.honours_lenient and rng.random() < 0.6})
        try:
            found = evaluations(task, gold, system, options)
        except LingblameError:
            continue
        read += 1
        for each in found:
            assert 0 <= task.summary(each)[task.headline] <= 100
            assert (each.wrong == (each.labelled & (each.losses.kind != ""))).all()
    assert runs / 10 < read < runs
