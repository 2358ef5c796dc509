import os
import shutil
import sys

from support.workspace import ROOT, run

SCRIPT = """
from pathlib import Path
from lingblame.pipeline.runtime.fingerprints import code_hash
from lingblame.pipeline.resolve import resolve
from lingblame.study.params import study_from
corpus = {"language": "qaa", "gold": "g", "train": "t"}
study = study_from({"corpora": {"c": corpus}, "parsers": {"transition": {}, "graph": {}}}, "")
for (stage, *keys), plan in resolve(study).items():
    print(keys[-1] if stage == "parse" else stage, code_hash(stage, plan))
"""


def test_a_change_of_code_makes_only_the_stages_stale_that_use_it(tmp_path):
    package = tmp_path / "lingblame"
    shutil.copytree(ROOT / "stages/lingblame", package, ignore=shutil.ignore_patterns("__pycache__"))

    def hashes():
        return set(
            run(
                sys.executable, "-c", SCRIPT, env=os.environ | {"PYTHONPATH": str(tmp_path)}
            ).stdout.splitlines()
        )

    before = hashes()
    for file, stale in {
        "report/templates/index.html": {"report"},
        "parsers/graph/__init__.py": {"graph"},
        "stats/slices.py": {"diagnose"},
        "learn/kernel.py": {"tabulate", "classify", "diagnose"},
        "tasks/vmwe.py": {"tabulate"},
        "store/sql/50_errors_views.sql": {"database", "report"},
    }.items():
        (package / file).write_text((package / file).read_text() + "\n")
        after = hashes()
        assert {line.split()[0] for line in after - before} == stale, file
        before = after
