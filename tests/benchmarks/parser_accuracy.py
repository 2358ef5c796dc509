"""Train parsers on UD 1.3 with gold tags, and set their LAS beside Table 2 of Rehbein et al. (2017).

python tests/benchmarks/parser_accuracy.py [--parser KIND ...] [--treebank CODE ...] [--split dev]

Needs LINGBLAME_MIRROR. Exits with status 1 if a target is missed on the test split.
"""

import argparse
import os
import sys
from dataclasses import dataclass
from pathlib import Path

import pytest
from pydantic import TypeAdapter, ValidationError

sys.path.insert(0, str(Path(__file__).parents[1]))
from lingblame.papers.rehbein2017.parsers.settings import ParserSettings
from lingblame.papers.rehbein2017.parsers.training import MODULES, train_parser
from lingblame.tasks.udp import TASK, ParsingOptions, compare
from support.mirror import expected, ud

LINEAR = ("transition", "graph")
ALLOWED_SHORTFALL = {"transition": 1.5, "graph": 2.5, "head-selection": 2.5}
SHARE_OF_UDPIPE_TIME = 0.1


@dataclass(frozen=True)
class Run:
    las: float
    training_seconds: float
    parsing_seconds: float


def cpu_seconds():
    """With child processes, in which some parsers train."""
    return sum(os.times()[:4])


def run(settings, treebank, split, seed):
    train, dev, gold = (ud("r1.3", treebank, name) for name in ("train", "dev", split))
    if settings.kind in LINEAR:
        # Compiling happens once per installation, so it stays out of the times.
        train_parser(settings, train.select(range(5)), dev, seed).parse(dev.select([0]))
    started = cpu_seconds()
    parser = train_parser(settings, train, dev, seed)
    trained = cpu_seconds()
    parsed = parser.parse(gold)
    finished = cpu_seconds()
    las = TASK.summary(compare(gold, parsed, ParsingOptions()))["las_no_punct"]
    return Run(las, trained - started, finished - trained)


def report_accuracy(treebank, kind, result, split):
    """Print one row, and return whether it meets its target. The paper has test figures only."""
    row = f"{treebank:9}{kind:15}{result.las:6.2f}{result.training_seconds:9.1f}{result.parsing_seconds:9.1f}"
    met = True
    if split == "test" and kind in ALLOWED_SHORTFALL:
        paper = (
            expected("rehbein_tables").set_index("language").loc[treebank, "las_" + kind.replace("-", "_")]
        )
        met = result.las >= paper - ALLOWED_SHORTFALL[kind]
        row += f"{paper:7.1f}  {'within' if met else 'NOT within'} {ALLOWED_SHORTFALL[kind]}"
    print(row, flush=True)
    return met


def report_against_udpipe(treebank, kind, result, udpipe, split):
    share = result.training_seconds / udpipe.training_seconds
    met = result.las > udpipe.las and share <= SHARE_OF_UDPIPE_TIME
    print(
        f"{treebank}: {kind} has {result.las - udpipe.las:+.2f} LAS against udpipe, "
        f"in {share:.3f} of its training time{'' if met else ': NOT better in a tenth of the time'}"
    )
    return met or split != "test"


def main():
    options = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    options.add_argument("--parser", nargs="+", action="extend", choices=list(MODULES))
    options.add_argument("--treebank", nargs="+", action="extend", metavar="CODE")
    options.add_argument("--split", choices=["dev", "test"], default="test")
    options.add_argument("--seed", type=int, default=1)
    options.add_argument("--command", help="the template for --parser command")
    arguments = options.parse_args()
    try:
        parsers = [
            TypeAdapter(ParserSettings).validate_python(
                {"kind": kind} | ({"command": arguments.command} if kind == "command" else {})
            )
            for kind in arguments.parser or LINEAR
        ]
    except ValidationError as error:
        options.error(str(error))
    print(f"LAS without punctuation on {arguments.split}; CPU seconds")
    print(f"{'treebank':9}{'parser':15}{'LAS':>6}{'train':>9}{'parse':>9}{'paper':>7}")
    met = []
    for treebank in arguments.treebank or ["tr", "zh", "en"]:
        results = {}
        for settings in parsers:
            results[settings.kind] = run(settings, treebank, arguments.split, arguments.seed)
            met.append(report_accuracy(treebank, settings.kind, results[settings.kind], arguments.split))
        if udpipe := results.get("udpipe"):
            met += [
                report_against_udpipe(treebank, kind, result, udpipe, arguments.split)
                for kind, result in results.items()
                if kind in LINEAR
            ]
    return 0 if all(met) else 1


if __name__ == "__main__":
    try:
        sys.exit(main())
    except pytest.skip.Exception as missing_data:
        sys.exit(str(missing_data))
