"""For benchmarks: studies of real outputs, and the cost of commands in fresh processes."""

import json
import os
import string
import subprocess
import time
from dataclasses import dataclass

from lingblame.formats.text import write_text
from lingblame.study.params import read_study
from lingblame.study.stages.plan import all_plans
from support.mirror import conll2018


@dataclass(frozen=True)
class Cost:
    wall: float = 0
    cpu: float = 0
    gigabytes: float = 0
    """The peak of the largest process."""

    def __add__(self, other):
        return Cost(self.wall + other.wall, self.cpu + other.cpu, max(self.gigabytes, other.gigabytes))


def cost_of(*command, cwd=None, workers=1):
    environment = os.environ | {"LINGBLAME_WORKERS": str(workers), "OPENBLAS_NUM_THREADS": "1"}
    start = time.perf_counter()
    process = subprocess.Popen(command, cwd=cwd, env=environment, stdout=subprocess.DEVNULL)
    _, status, usage = os.wait4(process.pid, 0)
    assert status == 0, command
    return Cost(time.perf_counter() - start, usage.ru_utime + usage.ru_stime, usage.ru_maxrss / 2**20)


def stage_costs(folder, names, workers=1):
    """Run the named stages of a workspace as DVC does, and sum their costs over the groups."""
    costs = {}
    for stage in [("plan",), *all_plans(read_study(folder / "params.yaml"))]:
        if stage[0] in names:
            cost = cost_of("lingblame", "stage", *stage, cwd=folder, workers=workers)
            costs[stage[0]] = costs.get(stage[0], Cost()) + cost
    return costs


def respelt(lines, shift):
    """The text of a file, with the letters of each FORM and LEMMA moved along the alphabet."""
    cases = string.ascii_lowercase, string.ascii_uppercase
    letters = str.maketrans("".join(cases), "".join(case[shift:] + case[:shift] for case in cases))
    rows = (line.split("\t") for line in lines)
    moved = ([row[0], *(field.translate(letters) for field in row[1:3]), *row[3:]] for row in rows)
    return "\n".join(map("\t".join, moved)).rstrip("\n") + "\n\n"


def write_corpus(folder, treebank, systems=None, copies=1):
    """Write a CoNLL 2018 treebank's files, and return its entry for params.yaml.

    Each of the `copies` within a file has words of its own. Teams repeat to make up `systems`.
    """
    gold, teams = conll2018(treebank)
    names = sorted(teams)
    files = {f"system-{index}": teams[names[index % len(names)]] for index in range(systems or len(names))}
    for name, text in {"gold": gold, **files}.items():
        content = "".join(respelt(text.lines, copy) for copy in range(copies))
        write_text(folder / treebank / f"{name}.conllu", content)
    return {
        "language": treebank.partition("_")[0],
        "gold": f"{treebank}/gold.conllu",
        "submissions": f"{treebank}/system-{{system}}.conllu",
    }


def write_study(folder, **sections):
    write_text(folder / "params.yaml", json.dumps(sections))
    return folder
