"""CPU time of `analyze` with the diagnosis, against the same run less that part; and of each question in it.

python tests/benchmarks/diagnose_cost.py [TREEBANK:SYSTEMS[:COPIES] ...]

COPIES repeats the files, as in `et_edt:1:24` for a million tokens. Each copy has words of its own and the
same errors, so that even chance slices become significant: the hardest case for the search.
"""

import resource
import sys
import tempfile
import time
from collections import Counter
from functools import partial
from pathlib import Path
from unittest.mock import patch

sys.path.insert(0, str(Path(__file__).parents[1]))
import lingblame
from lingblame.analysis import registry as diagnose
from support.timing import write_corpus
from support.workspace import EXAMPLES

TARGET = 3
CASES = ["tr_imst:1", "tr_imst:25", "et_edt:3"]


def timed(used, analyse, diagnosis):
    start = time.process_time()
    tables = analyse(diagnosis)
    used[analyse.__module__.split(".")[2]] += time.process_time() - start
    return tables


def measure(treebank, systems, copies=1):
    """The CPU seconds of each question and of the whole analysis, and the words of all outputs."""
    used = Counter()
    analyses = [partial(timed, used, each) for each in diagnose.ANALYSES]
    with tempfile.TemporaryDirectory() as scratch, patch.object(diagnose, "ANALYSES", analyses):
        gold = Path(scratch, write_corpus(Path(scratch), treebank, systems, copies)["gold"])
        start = time.process_time()
        results = lingblame.analyze(gold, sorted(gold.parent.glob("system-*")))
        return used, time.process_time() - start, results.error_rates.tokens.sum()


if __name__ == "__main__":
    # One worker keeps all the work in this process. The first analysis imports and compiles.
    with patch.dict("os.environ", LINGBLAME_WORKERS="1"):
        lingblame.analyze(EXAMPLES / "udp/gold.conllu", sorted(EXAMPLES.glob("udp/system-*")))
        ratios = []
        for case in sys.argv[1:] or CASES:
            treebank, *sizes = case.split(":")
            used, whole, words = measure(treebank, *map(int, sizes))
            ratios.append(whole / (whole - used.total()))
            parts = ", ".join(f"{name} {1e4 * each / words:.3f}" for name, each in used.most_common())
            print(
                f"{case}: {whole:.1f} s, {ratios[-1]:.2f} times that without diagnosis (target {TARGET}); "
                f"peak so far {resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 2**20:.2f} GB\n"
                f"  seconds for 10,000 words of output: {1e4 * used.total() / words:.3f} ({parts})",
                flush=True,
            )
    sys.exit(max(ratios) > TARGET)
