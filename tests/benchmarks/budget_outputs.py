"""The error budget on every CoNLL 2018 output: whether it adds up, its floor, its cost and how that grows.

python tests/benchmarks/budget_outputs.py [outputs] [growth]
"""

import sys
import time
from dataclasses import replace
from pathlib import Path

import pandas as pd

sys.path.insert(0, str(Path(__file__).parents[1]))
from lingblame.analysis.budget.tables import analyse
from support.evaluated import diagnosis_of
from support.mirror import conll2018, mirror_path
from support.planted_causes import BASELINE, content, real_diagnosis
from support.timing import respelt

MOST_SECONDS = 0.25
"""For 10,000 words."""


def training_file(treebank):
    found = mirror_path("ud/r2.2").glob(f"*/{treebank}-ud-train.conllu*")
    return dict(zip(["train"], found, strict=False))


def timed(diagnosis):
    start = time.process_time()
    tables = analyse(diagnosis)
    return tables, time.process_time() - start


def rows_of(treebank):
    (gold, teams), train = conll2018(treebank), training_file(treebank)
    diagnosis = diagnosis_of(content(gold), {name: content(text) for name, text in teams.items()}, **train)
    tables, seconds = timed(diagnosis)
    lines = pd.DataFrame(tables["budget"]).pivot(index="system", columns="cause", values="points")
    for name, output in diagnosis.corpus.outputs.items():
        correct, words, _ = output.evaluation.counts["las"].sum(axis=0)
        total, own = 100 - 100 * correct / words, lines.loc[name]
        yield {
            "treebank": treebank,
            "has_train": bool(train),
            "words": words,
            "seconds": seconds / len(teams),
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
    print(f"{1e4 * rows.seconds.sum() / rows.words.sum():.3f} CPU seconds for 10,000 words, gaps included")
    return rows.missed.max() < 1e-9 and rows.lowest.min() >= 0


def growth():
    (gold, teams), rates = conll2018("hu_szeged"), []
    for copies in (1, 5, 25):
        texts = [
            "".join(respelt(each.lines, copy) for copy in range(copies)) for each in (gold, teams[BASELINE])
        ]
        diagnosis = diagnosis_of(texts[0], {BASELINE: texts[1]}, **training_file("hu_szeged"))
        seconds, words = min(timed(replace(diagnosis))[1] for _ in range(3)), len(diagnosis.corpus.words)
        rates.append(1e4 * seconds / words)
        print(f"One output of {words:,} words: {seconds:.2f} CPU seconds, or {rates[-1]:.3f} for 10,000")
    return max(rates) <= MOST_SECONDS


if __name__ == "__main__":
    analyse(real_diagnosis("hu_szeged"))  # Loads the compiled kernel, which a run does once.
    met = [part() for part in (outputs, growth) if part.__name__ in sys.argv or len(sys.argv) == 1]
    sys.exit(not all(met))
