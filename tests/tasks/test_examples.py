"""The files in examples/ are what their script writes, and hold the errors that their README names."""

import re

import numpy as np
import pytest

from lingblame.formats.conllu import read_conllu
from lingblame.formats.trees import require_trees
from support.scoring import evaluate, read_gold
from support.toy_language import EXAMPLES, generate

GENITIVE_PLURAL, DATIVE, PAST = ".*orum", ".*ul", "ge.*(a|anu)"
PAIRS = [
    ("udp", "gold.conllu", "system-a.conllu", GENITIVE_PLURAL),
    ("udp", "gold.conllu", "system-b.conllu", DATIVE),
    ("upos", "gold.conllu", "system-a.conllu", GENITIVE_PLURAL),
    ("upos", "gold.conllu", "system-b.conllu", DATIVE),
    ("feats", "gold.conllu", "system-a.conllu", DATIVE),
    ("feats", "gold.conllu", "system-b.conllu", GENITIVE_PLURAL),
    ("lemma", "gold.conllu", "system-a.conllu", PAST),
    ("lemma", "gold.conllu", "system-b.conllu", DATIVE),
    ("ner", "gold.txt", "system-a.txt", GENITIVE_PLURAL),
    ("ner", "gold.txt", "system-b.txt", DATIVE),
    ("inflection", "gold.tsv", "system-a.tsv", GENITIVE_PLURAL),
    ("inflection", "gold.tsv", "system-b.tsv", PAST),
    ("sem", "gold.txt", "system-a.txt", GENITIVE_PLURAL),
    ("sem", "gold.txt", "system-b.txt", PAST),
    ("vmwe", "gold.cupt", "system-a.cupt", ".*et"),
    ("vmwe", "gold.cupt", "system-b.cupt", PAST),
    ("mt", "gold.tags", "system-a.txt", GENITIVE_PLURAL),
    ("mt", "gold.source_tags", "source.txt", PAST),
]


def test_the_script_writes_the_committed_files():
    files = generate.example_files()
    assert files == {name: (EXAMPLES / name).read_text(encoding="utf-8") for name in files}


def test_the_treebank_holds_trees():
    require_trees(read_conllu(EXAMPLES / "treebank.conllu"))


@pytest.mark.parametrize(("task", "gold_name", "system_name", "pattern"), PAIRS)
def test_errors_gather_on_the_planted_words(task, gold_name, system_name, pattern):
    folder = EXAMPLES / ("tagging" if task in ("upos", "feats", "lemma") else task)
    gold = read_gold(task, folder / gold_name, [folder / system_name])
    result = evaluate(task, gold, folder / system_name)
    planted = np.array([re.fullmatch(pattern, form) is not None for form in gold.form])
    assert 0 < 3 * result.items.wrong[~planted].mean() < result.items.wrong[planted].mean()
