"""Time and peak memory of a whole study, at ten times the tokens and at ten times the systems.

python tests/benchmarks/growth.py [tokens] [systems]
"""

import sys
import tempfile
from pathlib import Path

sys.path.insert(0, str(Path(__file__).parents[1]))
from lingblame.study.stages.registry import STAGES
from support.timing import Cost, stage_costs, write_corpus, write_study

MOST_GROWTH, MOST_GIGABYTES = 11, 4
# Treebank, systems and copies. Twenty copies of es_ancora are just over a million words.
CASES = {
    "tokens": [("es_ancora", 3, 2), ("es_ancora", 3, 20)],
    "systems": [("tr_imst", 25, 1), ("tr_imst", 250, 1)],
}


def measure(treebank, systems, copies):
    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(scratch)
        write_study(folder, corpora={treebank: write_corpus(folder, treebank, systems, copies)})
        costs = stage_costs(folder, STAGES)
    stages = ", ".join(f"{name} {cost.cpu:.0f} s {cost.gigabytes:.1f} GB" for name, cost in costs.items())
    total = sum(costs.values(), Cost())
    print(f"{treebank} x {copies}, {systems} systems: {total.cpu:.0f} s, {total.gigabytes:.2f} GB ({stages})")
    return total


if __name__ == "__main__":
    met = []
    for case in sys.argv[1:] or CASES:
        small, large = (measure(*size) for size in CASES[case])
        time, memory = large.cpu / small.cpu, large.gigabytes / small.gigabytes
        print(
            f"ten times the {case}: {time:.1f} times the CPU time, {memory:.1f} times the memory", flush=True
        )
        met.append(max(time, memory) <= MOST_GROWTH and large.gigabytes < MOST_GIGABYTES)
    sys.exit(not all(met))
