"""CPU time of a whole analysis, against the time that the official scorer in udtools takes only to score.

python tests/benchmarks/against_scorer.py [pair] [memory] [teams] [classifier] [first]

The commands are `lingblame analyze` with its report, and `udeval` once for each output. In memory, both
are called in a process that has run them before. `first` is what compiling adds to the first run.
"""

import io
import os
import sys
import tempfile
import time
from functools import partial
from pathlib import Path
from unittest.mock import patch

from udtools import udeval

sys.path.insert(0, str(Path(__file__).parents[1]))
import lingblame
from support.timing import cost_of, write_corpus

TREEBANK = "tr_imst"
REPEATS = 2


def command(gold, systems, *options):
    out = tempfile.mkdtemp(dir=gold.parent)
    return cost_of("lingblame", "analyze", "--gold", gold, "--system", *systems, "--out", out, *options).cpu


def as_commands(gold, systems, *options):
    return command(gold, systems, *options), sum(cost_of("udeval", gold, each).cpu for each in systems)


def in_memory(gold, systems):
    texts = {path: path.read_text() for path in (gold, *systems)}
    start = time.process_time()
    lingblame.analyze(io.StringIO(texts[gold]), {each.stem: io.StringIO(texts[each]) for each in systems})
    middle = time.process_time()
    for each in systems:
        udeval.evaluate(*(udeval.load_conllu(io.StringIO(texts[path]), "", {}) for path in (gold, each)))
    return middle - start, time.process_time() - middle


def compiling_seconds(gold, systems):
    with patch.dict(os.environ, NUMBA_CACHE_DIR=tempfile.mkdtemp(dir=gold.parent)):
        return command(gold, systems) - command(gold, systems)


if __name__ == "__main__":
    # The time of a worker process would not be counted in memory.
    os.environ["LINGBLAME_WORKERS"] = "1"
    with tempfile.TemporaryDirectory() as scratch:
        gold = Path(scratch, write_corpus(Path(scratch), TREEBANK)["gold"])
        teams = sorted(gold.parent.glob("system-*"))
        cases = {
            "pair": partial(as_commands, gold, teams[:2]),
            "memory": partial(in_memory, gold, teams[:2]),
            "teams": partial(as_commands, gold, teams),
            "classifier": partial(as_commands, gold, teams, "--classifier"),
        }
        wanted = sys.argv[1:] or [*cases, "first"]
        command(gold, teams[:2], "--classifier")  # Compiles.
        for case in filter(wanted.__contains__, cases):
            ours, theirs = map(min, zip(*(cases[case]() for _ in range(REPEATS)), strict=True))
            print(f"{case}: {ours:.2f} s against {theirs:.2f} s, {ours / theirs:.2f} times", flush=True)
        if "first" in wanted:
            print(f"first: {compiling_seconds(gold, teams[:2]):.0f} s longer")
