"""The files in examples/ are what their script writes, and hold the errors that their README names."""

import re
import runpy
from pathlib import Path

import numpy as np
import pytest

from lingblame.formats.conllu import read_conllu
from lingblame.formats.text import read_text
from lingblame.formats.trees import require_trees
from lingblame.tasks.evaluation import Rules
from lingblame.tasks.registry import task_module

EXAMPLES = Path(__file__).parents[2] / "examples"
GENITIVE_PLURAL, DATIVE, PAST = ".*orum", ".*ul", "ge.*(a|anu)"
PAIRS = [
    ("udp", "gold.conllu", "system-a.conllu", GENITIVE_PLURAL),
    ("udp", "gold.conllu", "system-b.conllu", DATIVE),
    ("sem", "gold.txt", "system-a.txt", GENITIVE_PLURAL),
    ("sem", "gold.txt", "system-b.txt", PAST),
    ("vmwe", "gold.cupt", "system-a.cupt", ".*et"),
    ("vmwe", "gold.cupt", "system-b.cupt", PAST),
    ("mt", "gold.tags", "system-a.txt", GENITIVE_PLURAL),
    ("mt", "gold.source_tags", "source.txt", PAST),
]


def judge(task, gold_path, system_path):
    module, system = task_module(task), read_text(system_path)
    gold = module.read_gold(read_text(gold_path), [system])
    return gold, module.evaluate(gold, system, Rules())


def test_the_script_writes_the_committed_files():
    files = runpy.run_path(str(EXAMPLES / "generate.py"))["example_files"]()
    assert files == {name: (EXAMPLES / name).read_text(encoding="utf-8") for name in files}


def test_the_treebank_holds_trees():
    require_trees(read_conllu(EXAMPLES / "treebank.conllu"))


@pytest.mark.parametrize(("task", "gold_name", "system_name", "pattern"), PAIRS)
def test_errors_gather_on_the_planted_words(task, gold_name, system_name, pattern):
    gold, result = judge(task, EXAMPLES / task / gold_name, EXAMPLES / task / system_name)
    planted = np.array([re.fullmatch(pattern, form) is not None for form in gold.form])
    assert 0 < 3 * result.wrong[~planted].mean() < result.wrong[planted].mean()
