"""CPU time of a whole analysis, against the time that the official scorer in udtools takes only to score.

python tests/benchmarks/against_scorer.py [pair] [memory] [teams] [first]

The commands are `lingblame analyze` with its report, and `udeval` once for each output. In memory, both
are called in a process that has run them before. `first` is what compiling adds to the first run.
"""

import io
import os
import sys
import tempfile
import time
from pathlib import Path
from unittest.mock import patch

from udtools import udeval

sys.path.insert(0, str(Path(__file__).parents[1]))
import lingblame
from support.timing import cost_of, write_corpus

TREEBANK = "tr_imst"
TARGETS = {"pair": 3, "memory": 1, "teams": 1}
MOST_COMPILING_SECONDS = 30
REPEATS = 3


def command(gold, systems):
    out = tempfile.mkdtemp(dir=gold.parent)
    workers = os.cpu_count()
    return cost_of(
        "lingblame", "analyze", "--gold", gold, "--system", *systems, "--out", out, workers=workers
    )


def as_commands(gold, systems):
    return command(gold, systems).cpu, sum(cost_of("udeval", gold, each).cpu for each in systems)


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
        first, second = command(gold, systems), command(gold, systems)
    return first.wall - second.wall


if __name__ == "__main__":
    # The time of a worker process would not be counted in memory.
    os.environ["LINGBLAME_WORKERS"] = "1"
    wanted, met = sys.argv[1:] or [*TARGETS, "first"], []
    with tempfile.TemporaryDirectory() as scratch:
        gold = Path(scratch, write_corpus(Path(scratch), TREEBANK)["gold"])
        teams = sorted(gold.parent.glob("system-*"))
        cases = {
            "pair": (as_commands, teams[:2]),
            "memory": (in_memory, teams[:2]),
            "teams": (as_commands, teams),
        }
        command(gold, teams[:2])
        for case in filter(wanted.__contains__, TARGETS):
            measure, systems = cases[case]
            ours, theirs = map(min, zip(*(measure(gold, systems) for _ in range(REPEATS)), strict=True))
            print(f"{case}: {ours:.2f} s against {theirs:.2f} s, ", end="")
            print(f"{ours / theirs:.2f} times (target {TARGETS[case]})", flush=True)
            met.append(ours <= TARGETS[case] * theirs)
        if "first" in wanted:
            seconds = compiling_seconds(gold, teams[:2])
            print(f"first: {seconds:.0f} s longer (target {MOST_COMPILING_SECONDS})")
            met.append(seconds <= MOST_COMPILING_SECONDS)
    sys.exit(not all(met))
