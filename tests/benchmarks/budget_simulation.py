"""How well the error budget recovers planted causes.

python tests/benchmarks/budget_simulation.py [RUNS]
"""

import sys
from pathlib import Path

import pandas as pd

sys.path.insert(0, str(Path(__file__).parents[1]))
from support.planted_causes import SCENARIOS, simulate, simulate_gaps

TREEBANKS = ("tr_imst", "hu_szeged")
PAIRS = (("all five", "tags and arc"), ("case", "none"), ("four", "four"))


def main(runs):
    cases = [(treebank, name) for treebank in TREEBANKS for name in SCENARIOS]
    lines = pd.concat(
        simulate(treebank, SCENARIOS[name], runs, seed).assign(treebank=treebank, scenario=name)
        for seed, (treebank, name) in enumerate(cases)
    )
    cells = lines.groupby(["is_planted", "cause", "scenario", "treebank"])
    cells = cells[["truth", "error", "covers", "is_finding"]].mean()
    print(cells.round(2).to_string())
    for is_planted, own in cells.groupby("is_planted"):
        print(
            f"{'Planted' if is_planted else 'Harmless'} causes: absolute bias {own.error.abs().mean():.2f}, "
            f"worst {own.error.abs().max():.2f}; coverage {own.covers.mean():.1%}, "
            f"worst {own.covers.min():.0%}"
        )
    bias, coverage = cells.error.abs().groupby("is_planted").mean().max(), lines.covers.mean()
    print(f"All causes: absolute bias {cells.error.abs().mean():.2f}; coverage {coverage:.1%}")
    harmless = lines[~lines.is_planted].groupby(["scenario", "treebank", "run"])
    false = harmless[["is_finding", "is_significant"]].any()
    print(
        "Outputs with a false cause:", false.groupby(["scenario", "treebank"]).mean(), false.mean(), sep="\n"
    )
    gaps = pd.concat(
        simulate_gaps(treebank, [SCENARIOS[name] for name in pair], runs // 4, seed)
        for treebank in TREEBANKS
        for seed, pair in enumerate(PAIRS)
    )
    print(f"Coverage of gaps: {gaps.covers.mean():.1%}")
    return bias <= 0.2 and 0.92 <= coverage <= 0.98 and false.is_finding.mean() <= 0.07


if __name__ == "__main__":
    sys.exit(not main(int(sys.argv[1]) if len(sys.argv) > 1 else 100))
