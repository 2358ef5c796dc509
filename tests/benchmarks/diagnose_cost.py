"""CPU time of `lingblame analyze` with the default diagnosis, against the same run without that stage.

python tests/benchmarks/diagnose_cost.py [TREEBANK:SYSTEMS[:COPIES] ...]

COPIES repeats the files, as in `et_edt:1:24` for a million tokens. Each copy has words of its own and the
same errors, so that even chance slices become significant: the hardest case for the search.
"""

import json
import os
import subprocess
import sys
import tempfile
from pathlib import Path

sys.path.insert(0, str(Path(__file__).parents[1]))
from lingblame.formats.text import write_text
from support.mirror import conll2018
from support.timing import respelt

TARGET = 3
CASES = ["tr_imst:1", "tr_imst:25", "et_edt:3"]

# The command line in a fresh process, so that imports and loading the kernel count for whoever needs them.
PROGRAM = """
import atexit, json, resource, sys, time
from lingblame.pipeline import stages

skipped, run_stage, used = sys.argv.pop(1), stages.run_stage, {}

def timed(workspace, stage, *keys):
    start = time.process_time()
    if stage != skipped:
        run_stage(workspace, stage, *keys)
    used[stage] = used.get(stage, 0) + time.process_time() - start
    used[f"peak after {stage}"] = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 2**20

stages.run_stage = timed
atexit.register(lambda: print(json.dumps(used | {"all": time.process_time()})))
from lingblame.cli.main import main
main()
"""


def usage(arguments, skipped=""):
    """CPU seconds by stage and in `all`, and the peak memory in GB after each stage."""
    environment = os.environ | {"LINGBLAME_WORKERS": "1", "OMP_NUM_THREADS": "1", "OPENBLAS_NUM_THREADS": "1"}
    command = [sys.executable, "-c", PROGRAM, skipped, *arguments]
    printed = subprocess.run(command, env=environment, check=True, stdout=subprocess.PIPE, text=True).stdout
    return json.loads(printed.splitlines()[-1])


def measure(treebank, count, copies=1):
    gold, systems = conll2018(treebank)
    with tempfile.TemporaryDirectory() as scratch:
        arguments = ["analyze", "--out", Path(scratch, "out")]
        for name, text in [("gold", gold), *sorted(systems.items())[:count]]:
            path = Path(scratch, f"{name}.conllu")
            write_text(path, "".join(respelt(text.lines, copy) for copy in range(copies)))
            arguments += ["--gold" if text is gold else "--system", path]
        return usage(arguments, skipped="diagnose"), usage(arguments)


def compile_kernels():
    examples = Path(__file__).parents[2] / "examples" / "udp"
    with tempfile.TemporaryDirectory() as scratch:
        files = ["--gold", examples / "gold.conllu", "--system", examples / "system-a.conllu"]
        usage(["analyze", *files, "--out", scratch], skipped="report")


if __name__ == "__main__":
    compile_kernels()
    ratios = []
    for case in sys.argv[1:] or CASES:
        treebank, *sizes = case.split(":")
        rest, whole = measure(treebank, *map(int, sizes))
        ratios.append(whole["all"] / rest["all"])
        bare = (whole["all"] - whole["report"]) / (rest["all"] - rest["report"])
        print(
            f"{case}: {whole['all']:.1f} s against {rest['all']:.1f} s, "
            f"{ratios[-1]:.2f} times (target {TARGET}); {bare:.2f} without the report\n"
            f"  classify takes {whole['classify']:.1f} s and diagnose {whole['diagnose']:.1f} s; peak memory "
            f"{whole['peak after classify']:.2f} GB before it, {whole['peak after diagnose']:.2f} after",
            flush=True,
        )
    sys.exit(max(ratios) > TARGET)
