"""The preset `sud` through the real `dvc repro`: its time, and the figures of docs/papers/schemes.md.

python tests/benchmarks/ud_against_sud.py

It runs on one worker, so the CPU time bounds the time on two cores. Exits with status 1 past 10 minutes.
"""

import sys
import tempfile
from pathlib import Path

sys.path.insert(0, str(Path(__file__).parents[1]))
from lingblame import open_results
from lingblame.study.initialise import initialise
from support.timing import cost_of

MOST_SECONDS = 600
QUERIES = (
    "SELECT corpus, parser, comparison, metric, words_percent, orig_score, score, difference, low, high "
    "FROM encoding_comparisons",
    "SELECT corpus, parser, cause, points, low, high, from_trees FROM encoding_budget",
    "SELECT corpus, parser, recommended, verdict, dev_gain, test_gain FROM recommendations",
    "SELECT corpus, encoding, dependency_length, same_head_percent FROM encodings",
)

if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(scratch, "study")
        initialise(folder, "sud", (), mirror_only=False)
        seconds = cost_of("dvc", "repro", cwd=folder).cpu
        results = open_results(folder / "data")
        for query in QUERIES:
            print(results.sql(query).round(2).to_string(index=False), end="\n\n")
    print(f"{seconds:.0f} CPU seconds (target {MOST_SECONDS})")
    sys.exit(seconds > MOST_SECONDS)
