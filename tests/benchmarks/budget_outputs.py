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
from support.planted_causes import BASELINE, content
from support.timing import respelt


def training_file(treebank):
    found = mirror_path("ud/r2.2").glob(f"*/{treebank}-ud-train.conllu*")
    return dict(zip(["train"], found, strict=False))


def timed(diagnosis):
    start = time.process_time()
    tables = analyse(replace(diagnosis))
    return tables, time.process_time() - start


def outputs():
    rows = []
    for archive in sorted(mirror_path("conll2018").glob("*.tar.xz")):
        treebank = archive.name.partition(".")[0]
        (gold, teams), train = conll2018(treebank), training_file(treebank)
        diagnosis = diagnosis_of(
            content(gold), {name: content(text) for name, text in teams.items()}, **train
        )
        tables, seconds = timed(diagnosis)
        lines = pd.DataFrame(tables["budget_lines"]).pivot(index="system", columns="cause", values="points")
        for name, output in diagnosis.corpus.outputs.items():
            correct, words, _ = output.evaluation.counts["las"].sum(axis=0)
            total, own = 100 - 100 * correct / words, lines.loc[name]
            rows.append(
                (treebank, bool(train), words, seconds / len(teams), own.sum() - total, own.floor / total)
            )
    rows = pd.DataFrame(rows, columns=["treebank", "has_train", "words", "seconds", "missed", "floor"])
    print(rows[rows.has_train].groupby("treebank").floor.agg(["size", "median"]).round(2).to_string())
    print(
        f"{len(rows)} outputs; the lines miss 100 minus LAS recall by at most {rows.missed.abs().max():.0e}"
    )
    for has_train, own in rows.groupby("has_train"):
        print(f"{len(own)} with{'' if has_train else 'out'} training data: floor {own.floor.median():.1%}")
    print(f"{1e4 * rows.seconds.sum() / rows.words.sum():.2f} CPU seconds for 10,000 words, gaps included")


def growth():
    gold, teams = conll2018("hu_szeged")
    for copies in (1, 10, 100):
        texts = [
            "".join(respelt(each.lines, copy % 26) for copy in range(copies))
            for each in (gold, teams[BASELINE])
        ]
        diagnosis = diagnosis_of(texts[0], {BASELINE: texts[1]}, **training_file("hu_szeged"))
        seconds = min(timed(diagnosis)[1] for _ in range(3 if copies < 100 else 1))
        print(f"{len(diagnosis.corpus.words):,} words: {seconds:.2f} CPU seconds")


if __name__ == "__main__":
    for part in (outputs, growth):
        if part.__name__ in sys.argv or len(sys.argv) == 1:
            part()
