"""CPU time to read and score outputs, against the official scorer in udtools.

python tests/benchmarks/scoring_speed.py [TREEBANK ...]
"""

import io
import sys
import time
from pathlib import Path

from udtools import udeval

sys.path.insert(0, str(Path(__file__).parents[1]))
from support.mirror import conll2018
from support.parsing import gold_of, judge

TARGET = 3
REPEATS = 3
TEAMS = 5


def official(gold, systems):
    trees, *outputs = (udeval.load_conllu(io.StringIO(text), "", {}) for text in (gold, *systems))
    return [udeval.evaluate(trees, output)["LAS"].correct for output in outputs]


def ours(gold, systems):
    trees = gold_of(gold)
    return [judge(trees, text).counts["las"][:, 0].sum() for text in systems]


def best_seconds(score, *texts):
    """And the result."""
    seconds = []
    for _ in range(REPEATS):
        start = time.process_time()
        result = score(*texts)
        seconds.append(time.process_time() - start)
    return min(seconds), result


if __name__ == "__main__":
    ratios = []
    for treebank in sys.argv[1:] or ["tr_imst", "zh_gsd", "et_edt", "he_htb"]:
        gold, teams = conll2018(treebank)
        gold, *systems = ("\n".join(text.lines) + "\n" for text in (gold, *map(teams.get, sorted(teams))))
        (fast, found), (slow, wanted) = (
            best_seconds(each, gold, systems[:TEAMS]) for each in (ours, official)
        )
        assert found == wanted
        ratios.append(slow / fast)
        print(
            f"{treebank}: {fast:.2f} s against {slow:.2f} s, {slow / fast:.1f} times faster (target {TARGET})"
        )
    sys.exit(min(ratios) < TARGET)
