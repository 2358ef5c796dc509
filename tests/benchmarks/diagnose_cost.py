"""CPU time of `lingblame analyze` with the default diagnosis, against the same run without that stage.

python tests/benchmarks/diagnose_cost.py [TREEBANK:SYSTEMS ...]
"""

import os
import resource
import subprocess
import sys
import tempfile
from pathlib import Path

sys.path.insert(0, str(Path(__file__).parents[1]))
from lingblame.formats.text import write_text
from support.mirror import conll2018

TARGET = 3

# The command line in a fresh process, so that imports and loading the kernel count for whoever needs them.
WITH = "from lingblame.cli.main import main; main()"
WITHOUT = f"""
import sys, types
sys.modules["lingblame.pipeline.diagnose"] = types.SimpleNamespace(run=lambda workspace, group: None)
{WITH}
"""


def cpu_seconds(program, arguments):
    def used():
        return sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2])

    start = used()
    environment = os.environ | {"LINGBLAME_WORKERS": "1", "OMP_NUM_THREADS": "1", "OPENBLAS_NUM_THREADS": "1"}
    subprocess.run([sys.executable, "-c", program, *arguments], env=environment, check=True, capture_output=True)
    return used() - start


def measure(treebank, count):
    gold, systems = conll2018(treebank)
    with tempfile.TemporaryDirectory() as scratch:
        arguments = ["analyze", "--out", Path(scratch, "out")]
        for name, text in [("gold", gold), *sorted(systems.items())[:count]]:
            path = Path(scratch, f"{name}.conllu")
            write_text(path, "\n".join(text.lines) + "\n")
            arguments += ["--gold" if text is gold else "--system", path]
        # The first run may have to compile the kernel.
        cpu_seconds(WITHOUT, arguments[:7])
        return cpu_seconds(WITHOUT, arguments), cpu_seconds(WITH, arguments)


if __name__ == "__main__":
    ratios = []
    for case in sys.argv[1:] or ["tr_imst:1", "tr_imst:10", "et_edt:1", "af_afribooms:26"]:
        treebank, count = case.split(":")
        rest, whole = measure(treebank, int(count))
        ratios.append(whole / rest)
        print(f"{case}: {whole:.1f} s against {rest:.1f} s, {whole / rest:.2f} times (target {TARGET})")
    sys.exit(max(ratios) > TARGET)
