"""Stage `parse`: train one parser on each encoding and seed of a group, and parse dev and test."""

import shlex
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING

from lingblame.files import atomic_folder
from lingblame.formats.conllu import format_conllu, parse_conllu
from lingblame.formats.corpus import concatenate
from lingblame.formats.text import Text, read_text, write_text
from lingblame.parsers.registry import MODULES, train_parser
from lingblame.parsers.runs import Run
from lingblame.parsers.settings import CommandSettings, ParserSettings
from lingblame.pipeline.runtime.plan_files import Plans, read_plan
from lingblame.pipeline.runtime.workspace import Workspace, part_file
from lingblame.seeds import derive_seed
from lingblame.workers import fan_out

if TYPE_CHECKING:
    from lingblame.study.model import Study


@dataclass(frozen=True)
class ParsePlan:
    seed: int
    settings: ParserSettings
    runs: list[Run]

    def modules(self) -> list[str]:
        return [MODULES[self.settings.kind]]

    def possible_files(self) -> list[str]:
        """The script, model or configuration that a user's command names."""
        if not isinstance(self.settings, CommandSettings):
            return []
        return [argument.rpartition("=")[2] for argument in shlex.split(self.settings.command)]


def plans(study: "Study") -> Plans[ParsePlan]:
    return {
        (group, key): ParsePlan(
            study.seed,
            parser.settings,
            [
                each
                for name, corpus in members.items()
                for each in study.runs(name, corpus)
                if each.parser == key
            ],
        )
        for group, members in study.groups.items()
        for key, parser in study.parsers.items()
    }


def run(workspace: Workspace, group: str, parser: str) -> None:
    plan = read_plan(workspace, ParsePlan, "parse", group, parser)
    with atomic_folder(workspace.parses(group, parser)) as folder:
        # A user's command may name any file of this machine.
        portable, jobs = plan.settings.kind != "command", _jobs(plan, workspace.encodings(group))
        outputs = fan_out(_train_and_parse, jobs, len(plan.runs), f"Training {parser}", portable=portable)
        for each, parsed in zip(plan.runs, outputs, strict=True):
            for part, content in parsed.items():
                write_text(part_file(folder, each.corpus, each.system, part), content)


def _jobs(plan: ParsePlan, encodings: Path) -> Iterator[tuple[ParserSettings, Text, Text, Text, int]]:
    for each in plan.runs:
        paths = (part_file(encodings, each.corpus, each.encoding, part) for part in ("train", "dev", "test"))
        train, dev, test = map(read_text, paths)
        # All encodings share a seed, so that they differ by the encoding and not by the order of training.
        yield plan.settings, train, dev, test, derive_seed(plan.seed, "parse", each.seed)


def _train_and_parse(
    settings: ParserSettings, train: Text, dev: Text, test: Text, seed: int
) -> dict[str, str]:
    development, held_out = parse_conllu(dev), parse_conllu(test)
    parser = train_parser(settings, parse_conllu(train), development, seed)
    # One call for both, since a command trains anew whenever it parses.
    parsed = parser.parse(concatenate([development, held_out]))
    edge = development.sentence_count
    parts = {"dev": range(edge), "test": range(edge, parsed.sentence_count)}
    return {part: format_conllu(parsed.select(sentences)) for part, sentences in parts.items()}
