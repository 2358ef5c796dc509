"""The parsing part of the bollmann2021 study in the mirror, through the real `dvc repro` on two workers.

python tests/benchmarks/whole_study.py

It prints the wall time of each stage, the projection to the paper's outputs, and the time of a run with
nothing changed. It needs two idle cores.
"""

import os
import re
import sys
import tempfile
import time
from collections import Counter
from pathlib import Path

sys.path.insert(0, str(Path(__file__).parents[1]))
from lingblame import open_results
from lingblame.pipeline.initialise import initialise
from support.timing import cost_of
from support.workspace import start_repro

PAPERS_OUTPUTS = 2_400
MOST_MINUTES, MOST_IDLE_SECONDS = 60, 15


def stage_seconds(folder):
    """DVC's own work on a stage counts with that stage."""
    seconds, stage, start = Counter(), "DVC's start", time.perf_counter()
    printed = []
    with start_repro(folder) as process:
        for line in process.stdout:
            printed.append(line)
            if match := re.match(r"Running stage '([a-z]+)", line):
                seconds[stage] += time.perf_counter() - start
                stage, start = match[1], time.perf_counter()
    assert process.returncode == 0, "".join(printed[-30:])
    seconds[stage] += time.perf_counter() - start
    return seconds


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        os.environ |= {"LINGBLAME_WORKERS": "2", "LINGBLAME_CACHE": str(Path(scratch, "cache"))}
        folder = Path(scratch, "study")
        initialise(folder, "bollmann2021", ["udp_a-e", "udp_f-h", "udp_i-p", "udp_r-z"], mirror_only=True)
        seconds = stage_seconds(folder)
        idle = cost_of("dvc", "repro", cwd=folder).wall
        tokens = open_results(folder / "data").error_rates.groupby("corpus").tokens
    outputs = tokens.size().sum()
    # The mirror has all teams only for small treebanks, so its outputs are smaller than the paper's.
    growth = PAPERS_OUTPUTS * tokens.mean().mean() / tokens.sum().sum()
    minutes = seconds.total() * growth / 60
    print("\n".join(f"{stage:12}{each:6.0f} s" for stage, each in seconds.items()))
    print(f"{outputs} outputs with {tokens.sum().sum():,} words: {seconds.total():.0f} s")
    print(
        f"{PAPERS_OUTPUTS} outputs, spread evenly over the treebanks, have {growth:.1f} times the words: ",
        end="",
    )
    print(f"{minutes:.0f} minutes (target {MOST_MINUTES})")
    print(f"nothing changed: {idle:.1f} s (target {MOST_IDLE_SECONDS})")
    sys.exit(minutes > MOST_MINUTES or idle > MOST_IDLE_SECONDS)
