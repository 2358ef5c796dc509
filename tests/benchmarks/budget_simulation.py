"""How well the error budget recovers planted causes.

python tests/benchmarks/budget_simulation.py [RUNS [SEED [TREEBANK ...]]]

The method's constants were chosen on tr_imst, hu_szeged and got_proiel, so the default treebanks are others.
"""

import sys
from pathlib import Path

import pandas as pd

sys.path.insert(0, str(Path(__file__).parents[1]))
from support.planted_causes import GAPS, OF_ALL_CAUSES, OF_MORPHOLOGY, simulate, simulate_gaps

TREEBANKS = ("el_gdt", "sme_giella", "cu_proiel", "ru_taiga")
FIGURES = ["truth", "points", "covers", "is_finding"]


def simulated(function, scenarios, treebanks, runs, seed):
    cases = [(treebank, name) for treebank in treebanks for name in scenarios]
    return pd.concat(
        function(treebank, scenarios[name], runs, [seed, case]).assign(treebank=treebank, scenario=name)
        for case, (treebank, name) in enumerate(cases)
    )


def show(title, rows, *keys):
    means = rows.groupby(list(keys), sort=False)[FIGURES].mean()
    print(f"{title}\n{means.round(3).to_string()}\n")
    return means


def main(runs, seed, treebanks):
    lines = simulated(simulate, OF_MORPHOLOGY | OF_ALL_CAUSES, treebanks, runs, seed)
    morphology = lines[(lines.cause == "morphology") & lines.scenario.isin(OF_MORPHOLOGY)]
    show("Morphology on each treebank", morphology, "scenario", "treebank")
    means = show("Morphology", morphology, "scenario")
    show("Planted lines", lines[lines.is_planted & lines.scenario.isin(OF_ALL_CAUSES)], "scenario", "cause")
    show("Harmless lines", lines[~lines.is_planted], "cause")
    show("All lines", lines, "is_planted")
    false = lines[~lines.is_planted].groupby(["scenario", "treebank", "run"]).is_finding.any().mean()
    worst = lines.groupby(["scenario", "cause"]).covers.mean().nsmallest(3).round(3).to_dict()
    print(
        f"Coverage {lines.covers.mean():.1%}; the worst {worst}; outputs with a false finding {false:.1%}\n"
    )
    gaps = simulated(simulate_gaps, GAPS, treebanks, runs // 2, seed)
    general = show("Gaps", gaps[gaps.is_planted | (gaps.cause == "general")], "scenario", "cause")
    share = general.points["uniformly weaker", "general"] / general.truth["uniformly weaker", "general"]
    false = gaps[~gaps.is_planted].groupby(["scenario", "treebank", "run"]).is_finding.any().mean()
    print(f"Coverage of gaps {gaps.covers.mean():.1%}; false findings {false:.1%}; general {share:.0%}")
    is_harmless = means.truth == 0
    return (
        ((means.points - means.truth).abs() <= is_harmless.map({True: 0.35, False: 0.4})).all()
        and (means.is_finding[is_harmless] <= 0.05).all()
        and 0.9 <= lines.covers.mean() <= 0.98
        and share >= 0.85
    )


if __name__ == "__main__":
    runs, seed = (int(sys.argv[at]) if len(sys.argv) > at else default for at, default in ((1, 50), (2, 2)))
    sys.exit(not main(runs, seed, sys.argv[3:] or TREEBANKS))
