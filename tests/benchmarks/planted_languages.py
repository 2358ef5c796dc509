"""Which measure of morphology compares across languages: docs/reproduction.md quotes this table.

python tests/benchmarks/planted_languages.py [RUNS]

Morphology costs the same in 24 languages, so a measure that changes with MFE misleads. Each cell has
Pearson's r with MFE, starred at p < 0.05, and the values that the fitted line gives at an MFE of 3 and of 9.
"""

import sys
from pathlib import Path

import numpy as np
import pandas as pd
from scipy.stats import linregress

sys.path.insert(0, str(Path(__file__).parents[1]))
from support.planted_languages import SCENARIOS, measure

TITLES = {
    "delta_f1": "Delta F1",
    "corrected_gain": "Corrected gain",
    "gain_beyond_pos": "Gain beyond POS",
    "morphology_points": "Cost",
    "morphology_points_with_indirect": "Cost, with indirect costs",
}
TREEBANKS = """
    af_afribooms cu_proiel da_ddt el_gdt eu_bdt fa_seraji fi_pud fro_srcmf ga_idt gl_treegal got_proiel he_htb
    hu_szeged id_gsd la_ittb lv_lvtb nl_alpino pl_sz pt_bosque ru_taiga sme_giella sv_lines tr_imst ug_udt
"""


def cell(points):
    fit = linregress(points.mfe, points.value)
    simple, rich = fit.intercept + fit.slope * np.array([3, 9])
    digits = "z.1f" if points.measure.iloc[0].startswith("morphology") else "z.3f"
    return f"{fit.rvalue:z.2f}{'*' * int(fit.pvalue < 0.05)} ({simple:{digits}} to {rich:{digits}})"


if __name__ == "__main__":
    runs = int(sys.argv[1]) if sys.argv[1:] else 5
    rows = pd.concat(measure(treebank, SCENARIOS, runs) for treebank in TREEBANKS.split())
    means = rows.groupby(["measure", "scenario", "treebank"]).mean().reset_index()
    cells = {key: cell(points) for key, points in means.groupby(["measure", "scenario"])}
    table = [["Measure", *SCENARIOS], ["---"] * (1 + len(SCENARIOS))]
    table += [[title, *(cells[name, scenario] for scenario in SCENARIOS)] for name, title in TITLES.items()]
    print(*("| " + " | ".join(row) + " |" for row in table), sep="\n")
