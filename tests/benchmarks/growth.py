"""How CPU time grows with ten times the words or the systems, and the peak memory for a million words.

python tests/benchmarks/growth.py [million] [TASK ...]

Each task analyses longer versions of the example files, in a running Python. `million` is a study of three
parsers on Spanish AnCora, which is repeated with other letters. Each of its stages is a fresh process.
"""

import os
import re
import sys
import tempfile
import time
from pathlib import Path
from unittest.mock import patch

sys.path.extend(str(Path(__file__).parents[2] / each) for each in ("tests", "examples"))
from generate import example_files
from toy_language import SENTENCES, make_sentences

import lingblame
from lingblame.formats.text import write_text
from lingblame.study.stages.registry import STAGES
from lingblame.tasks.registry import TASKS
from support.timing import Cost, stage_costs, write_corpus, write_study
from support.workspace import EXAMPLE_INPUTS

LENGTH = 4
"""The smaller case is so many times as long as the examples."""
SYSTEM = re.compile(r"system-[ab]")


def write_examples(folder, length, copies):
    """With `length` times the text, and with `copies` of each system, whether it has a file or rows."""

    def longer(seed, count=SENTENCES):
        return make_sentences(seed, count * length)

    with patch("generate.make_sentences", longer), patch("toy_texts.make_sentences", longer):
        files = example_files()
    for name, text in files.items():
        if name.startswith("inflection"):
            rows = [line.split("\t") for line in text.splitlines(keepends=True)]
            starts = [chr(97 + each % 26) + chr(97 + each // 26) for each in range(length)]
            text = "".join(f"{x}{lemma}\t{x}{form}\t{tags}" for x in starts for lemma, form, tags in rows)
        rows = "".join(filter(SYSTEM.search, text.splitlines(keepends=True)))
        text += "".join(SYSTEM.sub(rf"\g<0>{copy}", rows) for copy in range(1, copies))
        for own in {name, *(SYSTEM.sub(rf"\g<0>{copy}", name) for copy in range(1, copies))}:
            write_text(folder / own, text)
    return folder


def measure(task, folder):
    """The CPU seconds, the number of systems, and the words or items of one."""
    files = {role: folder / name for role, name in EXAMPLE_INPUTS[task].items()}
    if task == "items":
        files = {"systems": files["gold"]}
    if "systems" in files and task != "mt":
        files["systems"] = sorted(files["systems"].parent.glob("system-*"))
    start = time.process_time()
    rates = lingblame.analyze(**files, task=task).error_rates
    return time.process_time() - start, len(rates), rates["tokens"].max()


def of_tasks(tasks, scratch):
    sizes = (LENGTH, 1), (10 * LENGTH, 1), (LENGTH, 10)
    folders = [write_examples(scratch / str(place), *size) for place, size in enumerate(sizes)]
    for task in tasks:
        # The first run imports and compiles.
        _, (base, systems, words), *larger = (measure(task, each) for each in (folders[0], *folders))
        growth = (f"{each / base:.1f} times for {count} x {size:,}" for each, count, size in larger)
        print(f"{task}: {base:.2f} s for {systems} x {words:,}; {'; '.join(growth)}", flush=True)


def of_a_study(copies, folder):
    write_study(folder, corpora={"es": write_corpus(folder, "es_ancora", 3, copies)})
    costs = stage_costs(folder, STAGES)
    stages = ", ".join(f"{name} {cost.cpu:.0f} s {cost.gigabytes:.2f} GB" for name, cost in costs.items())
    total = sum(costs.values(), Cost())
    print(f"es_ancora x {copies}: {total.cpu:.0f} s, {total.gigabytes:.2f} GB ({stages})", flush=True)
    return total.cpu


if __name__ == "__main__":
    os.environ["LINGBLAME_WORKERS"] = "1"
    wanted = sys.argv[1:] or ["million", *TASKS]
    with tempfile.TemporaryDirectory() as scratch:
        if "million" in wanted:
            small, large = (of_a_study(copies, Path(scratch, f"study{copies}")) for copies in (2, 20))
            print(f"Ten times the words take {large / small:.1f} times the CPU time")
        if tasks := [each for each in wanted if each != "million"]:
            of_tasks(tasks, Path(scratch))
