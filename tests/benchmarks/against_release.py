"""The real `dvc repro` on two workers, with this checkout and with the release of format 1.

python tests/benchmarks/against_release.py [toy] [study]

`toy` is two outputs of the example files. `study` is the parsing part of bollmann2021 in the mirror.
Each version first runs the toy once, which compiles its kernels. Wall times need two idle cores.
It also names the release's tables and views that have lost or changed a row, at six decimals.
"""

import os
import re
import resource
import shutil
import sys
import tempfile
import time
from collections import Counter
from pathlib import Path

import duckdb

sys.path.insert(0, str(Path(__file__).parents[1]))
from support.workspace import EXAMPLES, ROOT, run, start_repro

RELEASE = "bb9c395"
TARGETS = {"toy": 0.5, "study": 0.6}
MOST_MEGABYTES = 40
STUDY = ("--study", "bollmann2021", "--mirror-only", "--only", "udp_a-e", "udp_f-h", "udp_i-p", "udp_r-z")
TOY = """corpora:
  toy: {language: en, gold: udp/gold.conllu, submissions: "udp/system-{system}.conllu"}
"""


def make_workspace(case, folder, environment):
    run("lingblame", "init", folder, *(STUDY if case == "study" else ()), env=environment)
    if case == "toy":
        shutil.copytree(EXAMPLES / "udp", folder / "udp")
        (folder / "params.yaml").write_text(TOY)
    return folder


def stage_seconds(folder, environment):
    """DVC's own work on a stage counts with that stage."""
    seconds, stage, start = Counter(), "start", time.perf_counter()
    printed = []
    with start_repro(folder, environment) as process:
        for line in process.stdout:
            printed.append(line)
            if match := re.match(r"Running stage '([a-z]+)", line):
                seconds[stage] += time.perf_counter() - start
                stage, start = match[1], time.perf_counter()
    assert process.returncode == 0, "".join(printed[-30:])
    seconds[stage] += time.perf_counter() - start
    return seconds


def children_cpu():
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    return usage.ru_utime + usage.ru_stime


def measure(case, version, folder, environment):
    """Print a run's figures, and return its wall seconds and the megabytes of its report."""
    make_workspace(case, folder, environment)
    before = children_cpu()
    seconds = stage_seconds(folder, environment)
    cpu = children_cpu() - before
    idle = stage_seconds(folder, environment).total()
    megabytes = sum(each.stat().st_size for each in folder.glob("reports/**/*") if each.is_file()) / 1e6
    stages = ", ".join(f"{stage} {each:.1f}" for stage, each in seconds.items())
    print(f"{case}, {version}: {seconds.total():.1f} s ({stages}), {cpu:.1f} CPU seconds, ", end="")
    print(f"a report of {megabytes:.1f} MB, {idle:.1f} s with nothing changed", flush=True)
    return seconds.total(), megabytes


def changed_rows(before, now):
    """For each table and view of the earlier database: its rows, and those that the later one lacks."""
    with duckdb.connect(before, read_only=True) as old, duckdb.connect(now, read_only=True) as new:
        for (name,) in old.sql("SHOW TABLES").fetchall():
            table = old.table(name)
            columns = ", ".join(
                f'round("{column}", 6)' if str(kind) == "DOUBLE" else f'"{column}"'
                for column, kind in zip(table.columns, table.types, strict=True)
            )
            query = f"SELECT hash({columns}) AS row FROM {name}"
            hashes = [each.sql(query).df()["row"] for each in (old, new)]
            yield name, len(hashes[0]), (~hashes[0].isin(hashes[1])).sum()


if __name__ == "__main__":
    met = []
    with tempfile.TemporaryDirectory() as name:
        scratch = Path(name)
        run("git", "archive", "--output", scratch / "release.tar", RELEASE, "stages", cwd=ROOT)
        shutil.unpack_archive(scratch / "release.tar", scratch)
        versions = {
            version: os.environ
            | {
                "PYTHONPATH": str(root / "stages"),
                "LINGBLAME_WORKERS": "2",
                "LINGBLAME_CACHE": str(scratch / f"cache-{version}"),
            }
            for version, root in {RELEASE: scratch, "now": ROOT}.items()
        }
        for version, environment in versions.items():
            stage_seconds(make_workspace("toy", scratch / f"first-{version}", environment), environment)
        for case in sys.argv[1:] or TARGETS:
            (before, _), (now, megabytes) = (
                measure(case, version, scratch / f"{case}-{version}", environment)
                for version, environment in versions.items()
            )
            print(f"{case}: {now / before:.2f} of the time (target {TARGETS[case]})", flush=True)
            databases = (scratch / f"{case}-{version}/data/results.duckdb" for version in versions)
            for table, rows, changed in changed_rows(*databases):
                if changed:
                    print(f"{table}: {changed:,} of {rows:,} rows differ")
            met.append(now <= TARGETS[case] * before and megabytes <= MOST_MEGABYTES)
    sys.exit(not all(met))
