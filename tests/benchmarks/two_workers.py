"""Wall time of the heavy stages with one worker and with two. It needs two idle cores.

python tests/benchmarks/two_workers.py [SYSTEMS]

The outputs are those of the ten treebanks with all teams, in one group. With SYSTEMS, teams repeat to
make up that many for each treebank: 60 gives the size of a group in the paper's whole study.
"""

import sys
import tempfile
from pathlib import Path

sys.path.insert(0, str(Path(__file__).parents[1]))
from support.mirror import ud_path
from support.timing import stage_costs, write_corpus, write_study

TARGET = 1.7
HEAVY = ("parse", "classify", "diagnose")
TREEBANKS = "af_afribooms br_keb el_gdt ga_idt hu_szeged kk_ktb pcm_nsc tr_imst ug_udt vi_vtb"

if __name__ == "__main__":
    systems = int(sys.argv[1]) if sys.argv[1:] else None
    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(scratch)
        members = {name: write_corpus(folder, name, systems) for name in TREEBANKS.split()}
        files = {
            role: str(ud_path("r1.3", "tr", split)) for role, split in (("train",) * 2, ("gold", "test"))
        }
        members["grid"] = {"language": "tr", "encodings": ["cop-prep-coord"], **files}
        write_study(folder, corpora={"all": {"members": members}}, parsers={"transition": {"seeds": 2}})
        # The first `parse` may compile the parser.
        stage_costs(folder, ("plan", "pull", "index", "convert", "parse"), workers=2)
        two, one = (stage_costs(folder, (*HEAVY, "tabulate"), workers) for workers in (2, 1))
    for name in one:
        print(f"{name}: {one[name].wall:.1f} s against {two[name].wall:.1f} s, ", end="")
        print(f"{one[name].wall / two[name].wall:.2f} times faster" + f" (target {TARGET})" * (name in HEAVY))
    sys.exit(any(one[name].wall < TARGET * two[name].wall for name in HEAVY))
