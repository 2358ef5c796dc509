"""A change that leaves an input's meaning alone gives the clean score or a refusal, never another number."""

import random
import re
import unicodedata
from functools import partial

import pandas as pd
import pytest

from lingblame.formats.conllu import read_conllu
from lingblame.formats.given import as_input
from lingblame.support.errors import LingblameError
from lingblame.tasks.registry import task_named
from support.mutations import assert_invariant
from support.samples import input_of
from support.toy_language import EXAMPLES

SENTENCES, ROUNDS = 6, 40
COLUMNS = {
    "udp": ["head", "relation"],
    "upos": ["upos"],
    "feats": ["feats"],
    "lemma": ["lemma"],
    "ner": ["tag"],
}


def headline(task, gold, system=None):
    def read(content, role):
        name, content = content if isinstance(content, tuple) else (role, content)
        return (
            input_of(content, role, role, name) if isinstance(content, str) else as_input(content, role, role)
        )

    kind, gold = task_named(task), read(gold, "gold")
    options, outputs = kind.options_from({}), [] if system is None else [read(system, "system")]
    words = kind.read_gold([gold], outputs, options)
    return kind.summary(kind.evaluate(words, *(outputs or kind.outputs_in(words, gold)), options))[
        kind.headline
    ]


def words_and_guesses(task):
    """Two tables with a row for each word. The second has a fifth of its labels from other words."""
    corpus, dice = read_conllu(EXAMPLES / "udp/gold.conllu").select(range(SENTENCES)), random.Random(task)
    names = ("sentence", "position", "form", "lemma", "upos", "feats", "head", "relation")
    gold = pd.DataFrame({name: getattr(corpus, name) for name in names})
    gold["tag"] = gold["upos"].map({"NOUN": "B-LIEU", "VERB": "B-ÉTAT"}).fillna("O")
    gold[["form", "lemma"]] = gold[["form", "lemma"]].replace("e", "é", regex=True)
    gold, judged = gold[[*names[:3], *COLUMNS[task]]], COLUMNS[task][-1]
    guesses = [dice.choice(gold[judged]) if dice.random() < 0.2 else cell for cell in gold[judged]]
    return gold, gold.assign(**{judged: guesses})


@pytest.mark.parametrize("task", COLUMNS)
@pytest.mark.parametrize("is_beside_gold", [False, True])
def test_tables(task, is_beside_gold):
    gold, system = words_and_guesses(task)
    assert 0 < headline(task, gold, system) < 100
    if is_beside_gold:
        system = gold.assign(**{f"pred_{name}": system[name] for name in COLUMNS[task]})
    assert_invariant(partial(headline, task), [gold, system], rounds=ROUNDS)


def test_a_table_of_outcomes():
    gold, system = words_and_guesses("upos")
    outcomes = gold.assign(is_error=gold["upos"] != system["upos"])
    assert_invariant(lambda table: headline("table", table), [outcomes], rounds=ROUNDS)


@pytest.mark.parametrize(
    ("task", "files", "has_ids"),
    [
        ("udp", "udp/{}.conllu", True),
        ("lemma", "tagging/{}.conllu", True),
        ("vmwe", "vmwe/{}.cupt", True),
        ("sem", "sem/{}.txt", False),
        ("ner", "ner/{}.txt", False),
    ],
)
def test_files_in_the_formats_of_shared_tasks(task, files, has_ids):
    def blocks(name):
        text = re.sub(r"(?m)^#.*\n", "", (EXAMPLES / files.format(name)).read_text()).replace("u", "ü")
        return [
            f"# sent_id = {number}\n" * has_ids + each for number, each in enumerate(text.split("\n\n")[:30])
        ]

    sides = blocks("gold"), blocks("system-a")
    clean, found = headline(task, *("\n\n".join(each) for each in sides)), []
    for seed in range(12):
        dice, is_shuffled = random.Random(seed), seed % 2
        ordered = (dice.sample(each, len(each)) if is_shuffled else each for each in sides)
        texts = ["\n\n".join(each).replace("\n", dice.choice(["\n", "\r\n"])) for each in ordered]
        texts = [unicodedata.normalize(dice.choice(["NFC", "NFD"]), text) for text in texts]
        if is_shuffled and not has_ids:
            with pytest.raises(LingblameError):
                headline(task, *texts)
        else:
            found.append(headline(task, *texts))
    assert clean < 100
    assert found == [pytest.approx(clean)] * len(found)
