"""Which measure of morphology compares across languages: docs/papers/morphology.md quotes this table.

python tests/benchmarks/planted_languages.py [RUNS]

Morphology costs the same in 24 languages, so a measure that changes with MFE misleads. Each cell has
Pearson's r with MFE, starred at p < 0.05, and the values that the fitted line gives at an MFE of 3 and of 9.
As in the study, the treebanks whose training set the mirror has are given it.
"""

import sys
from pathlib import Path

import numpy as np
import pandas as pd
from scipy.stats import linregress

sys.path.insert(0, str(Path(__file__).parents[1]))
from lingblame.papers.bollmann2021.findings import COMPARABLE, MOST_IN_ONE_FORM
from support.mirror import ud_path
from support.planted_languages import SCENARIOS, measure

TITLES = {
    "delta_f1": "Delta F1",
    "corrected_gain": "Corrected gain",
    "gain_beyond_pos": "Gain beyond POS",
    "points": "Cost",
    "points_with_indirect": "Cost, with indirect costs",
    "values_points": "Its part for values",
    "values_points_with_indirect": "That part, with indirect costs",
    "fair_points": "The same, where nouns inflect",
}
TRAINED = """
    af_afribooms cu_proiel el_gdt ga_idt gl_treegal got_proiel hu_szeged ru_taiga sme_giella sv_lines tr_imst
    ug_udt
"""
OTHERS = "da_ddt eu_bdt fa_seraji fi_pud fro_srcmf he_htb id_gsd la_ittb lv_lvtb nl_alpino pl_sz pt_bosque"


def cell(points):
    fit = linregress(points.mfe, points.value)
    simple, rich = fit.intercept + fit.slope * np.array([3, 9])
    digits = "z.1f" if "points" in points.measure.iloc[0] else "z.3f"
    return f"{fit.rvalue:z.2f}{'*' * int(fit.pvalue < 0.05)} ({simple:{digits}} to {rich:{digits}})"


def show(rows):
    fair = rows[(rows.measure == COMPARABLE) & (rows.commonest_form_share <= MOST_IN_ONE_FORM)]
    rows = pd.concat([rows, fair.assign(measure="fair_points")])
    means = rows.groupby(["measure", "scenario", "treebank"]).mean().reset_index()
    cells = {key: cell(points) for key, points in means.groupby(["measure", "scenario"])}
    table = [["Measure", *SCENARIOS], ["---"] * (1 + len(SCENARIOS))]
    table += [[title, *(cells[name, scenario] for scenario in SCENARIOS)] for name, title in TITLES.items()]
    print(*("| " + " | ".join(row) + " |" for row in table), sep="\n")


if __name__ == "__main__":
    runs = int(sys.argv[1]) if sys.argv[1:] else 2
    inputs = {name: {"train": ud_path("r2.2", name, "train")} for name in TRAINED.split()}
    inputs |= {name: {} for name in OTHERS.split()}
    rows = pd.concat(measure(treebank, SCENARIOS, runs, **own) for treebank, own in inputs.items())
    show(rows)
