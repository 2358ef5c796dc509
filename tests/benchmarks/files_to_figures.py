"""CPU time from files to F1, delta F1 and importance, against a plain script.

python tests/benchmarks/files_to_figures.py [TREEBANK ...]

lingblame runs its stages from `plan` to `classify` for all systems, each in a fresh process. That includes
the permutation tests, which the plain script lacks. The script (`conllu.parse`, the official scorer,
`RandomForestClassifier` on token rows) is timed on one system, and multiplied. It gets its labels and
features for free, and pays nothing to start.
"""

import sys
import tempfile
import time
from pathlib import Path

import conllu

sys.path.insert(0, str(Path(__file__).parents[1]))
from forest_speed import our_forest, their_forest
from scoring_speed import official

from support.labelled import real_errors
from support.mirror import conll2018
from support.timing import Cost, stage_costs, write_corpus, write_study

TARGET = 50
STAGES = ("plan", "pull", "index", "convert", "tabulate", "classify")
TIMED = "HIT-SCIR-18"


def plain_seconds(treebank):
    gold, systems = conll2018(treebank)
    texts = ["\n".join(text.lines) + "\n" for text in (gold, systems[TIMED])]
    tokens = real_errors(treebank, TIMED)
    our_forest(tokens)  # Compiles the kernel, which happens once for an installation.
    start = time.process_time()
    conllu.parse(texts[1])
    official(texts[0], texts[1:])
    their_forest(tokens)
    return (time.process_time() - start) * len(systems), len(systems)


def our_seconds(treebank):
    with tempfile.TemporaryDirectory() as scratch:
        folder = write_study(Path(scratch), corpora={treebank: write_corpus(Path(scratch), treebank)})
        return sum(stage_costs(folder, STAGES).values(), Cost()).cpu


if __name__ == "__main__":
    ratios = []
    for treebank in sys.argv[1:] or ["tr_imst", "et_edt"]:
        (slow, systems), fast = plain_seconds(treebank), our_seconds(treebank)
        ratios.append(slow / fast)
        print(f"{treebank}, {systems} systems: {fast:.1f} s against {slow:.0f} s, ", end="")
        print(f"{slow / fast:.0f} times less (target {TARGET})", flush=True)
    sys.exit(min(ratios) < TARGET)
