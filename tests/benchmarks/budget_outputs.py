"""The error budget on every CoNLL 2018 output: whether it adds up, and its floor.

python tests/benchmarks/budget_outputs.py
"""

import sys
from pathlib import Path

import pandas as pd

sys.path.insert(0, str(Path(__file__).parents[1]))
from lingblame.analysis.budget.tables import analyse
from support.evaluated import diagnosis_of
from support.mirror import conll2018, mirror_path
from support.planted_causes import content


def training_file(treebank):
    found = mirror_path("ud/r2.2").glob(f"*/{treebank}-ud-train.conllu*")
    return dict(zip(["train"], found, strict=False))


def rows_of(treebank):
    (gold, teams), train = conll2018(treebank), training_file(treebank)
    diagnosis = diagnosis_of(content(gold), {name: content(text) for name, text in teams.items()}, **train)
    lines = pd.DataFrame(analyse(diagnosis)["budget"]).pivot(index="system", columns="cause", values="points")
    for name, output in diagnosis.corpus.outputs.items():
        correct, words, _ = output.evaluation.counts["las"].sum(axis=0)
        total, own = 100 - 100 * correct / words, lines.loc[name]
        yield {
            "treebank": treebank,
            "has_train": bool(train),
            "missed": abs(own.sum() - total),
            "floor": own.floor / total,
            "lowest": own.min(),
        }


def outputs():
    treebanks = [each.name.partition(".")[0] for each in sorted(mirror_path("conll2018").glob("*.tar.xz"))]
    rows = pd.DataFrame(row for treebank in treebanks for row in rows_of(treebank))
    print(f"{len(rows)} outputs; the lines miss 100 minus LAS recall by at most {rows.missed.max():.0e}")
    for has_train, own in rows.groupby("has_train"):
        print(f"{len(own)} with{'' if has_train else 'out'} training data: floor {own.floor.median():.1%}")
    print(f"The lowest line is {rows.lowest.min():.2f}; the highest floor is {rows.floor.max():.0%}")
    return rows.missed.max() < 1e-9 and rows.lowest.min() >= 0


if __name__ == "__main__":
    sys.exit(not outputs())
