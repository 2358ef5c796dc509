"""How well each experiment recovers a planted mechanism, and ignores a mere correlation.

python tests/benchmarks/planted_experiments.py [RUNS] [FIRST_SEED]
"""

import sys
from pathlib import Path

sys.path.insert(0, str(Path(__file__).parents[1]))
from support.planted_boxes import simulate


def main(runs=300, first_seed=1000):
    found = simulate(runs, first_seed=first_seed)
    cells = found.groupby(["suffers", "experiment"])[["truth", "points", "covers", "is_found"]].mean()
    print(cells.round(3).to_string())


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))
