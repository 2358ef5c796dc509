"""CPU time to read and score a gold file and one output, against the official scorer in udtools.

python tests/benchmarks/scoring_speed.py [TREEBANK ...]
"""

import io
import sys
import time
from pathlib import Path

from udtools import udeval

sys.path.insert(0, str(Path(__file__).parents[1]))
from lingblame.formats.text import Text
from lingblame.tasks import udp
from lingblame.tasks.evaluation import Rules
from support.mirror import conll2018

TARGET = 3
REPEATS = 5


def official(gold, system):
    scores = udeval.evaluate(*(udeval.load_conllu(io.StringIO(text), "", {}) for text in (gold, system)))
    return scores["LAS"].correct


def ours(gold, system):
    return udp.evaluate(udp.read_gold(Text.of(gold)), Text.of(system), Rules()).counts["las"].correct.sum()


def best_seconds(score, texts):
    seconds = []
    for _ in range(REPEATS):
        start = time.process_time()
        score(*texts)
        seconds.append(time.process_time() - start)
    return min(seconds)


if __name__ == "__main__":
    ratios = []
    for treebank in sys.argv[1:] or ["tr_imst", "et_edt", "he_htb", "zh_gsd"]:
        gold, systems = conll2018(treebank)
        texts = ["\n".join(text.lines) + "\n" for text in (gold, systems["HIT-SCIR-18"])]
        assert ours(*texts) == official(*texts)
        fast, slow = best_seconds(ours, texts), best_seconds(official, texts)
        ratios.append(slow / fast)
        print(
            f"{treebank}: {fast:.3f} s against {slow:.3f} s, {slow / fast:.1f} times faster (target {TARGET})"
        )
    sys.exit(min(ratios) < TARGET)
