"""Stage `parse`: train one parser on each encoding and seed of a group, and parse dev and test."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from itertools import groupby
from pathlib import Path
from typing import TYPE_CHECKING

from lingblame.formats.conllu import format_conllu, parse_conllu
from lingblame.formats.text import Text, read_text, write_text
from lingblame.papers.rehbein2017.parsers.settings import CommandSettings, ParserSettings, Run
from lingblame.papers.rehbein2017.parsers.training import (
    MODULES,
    PARTS,
    TAGGER,
    Tags,
    parse_parts,
    predict_tags,
)
from lingblame.study.workspace import Plans, Workspace, part_file, read_plan
from lingblame.support.files import atomic_folder, derive_seed
from lingblame.support.workers import fan_out
from lingblame.systems.commands import possible_files

if TYPE_CHECKING:
    from lingblame.study.model import Study


@dataclass(frozen=True)
class ParsePlan:
    seed: int
    settings: ParserSettings
    runs: list[Run]

    def modules(self) -> list[str]:
        return [MODULES[self.settings.kind], *(TAGGER for each in self.runs[:1] if each.predicted_tags)]

    def possible_files(self) -> list[str]:
        return possible_files(self.settings.command) if isinstance(self.settings, CommandSettings) else []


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
        # DVC warns of an empty folder.
        write_text(folder / "systems.txt", "".join(f"{each.corpus}/{each.system}\n" for each in plan.runs))
        # A user's command may name any file of this machine.
        portable, jobs = plan.settings.kind != "command", _jobs(plan, workspace.encodings(group))
        outputs = fan_out(_train_and_parse, jobs, len(plan.runs), f"Training {parser}", portable=portable)
        for each, parsed in zip(plan.runs, outputs, strict=True):
            for part, content in parsed.items():
                write_text(part_file(folder, each.corpus, each.system, part), content)


def _jobs(
    plan: ParsePlan, encodings: Path
) -> Iterator[tuple[ParserSettings, Mapping[str, Text], Tags | None, int]]:
    for corpus, runs in groupby(plan.runs, lambda each: each.corpus):
        tags = None
        for each in runs:
            texts = {part: read_text(part_file(encodings, corpus, each.encoding, part)) for part in PARTS}
            if each.predicted_tags and tags is None:
                parts = {part: parse_conllu(text) for part, text in texts.items()}
                tags = predict_tags(parts, derive_seed(plan.seed, "tags"))
            # All encodings share a seed, so that they do not differ by the order of training.
            yield plan.settings, texts, tags, derive_seed(plan.seed, "parse", each.seed)


def _train_and_parse(
    settings: ParserSettings, texts: Mapping[str, Text], tags: Tags | None, seed: int
) -> dict[str, str]:
    parts = {part: parse_conllu(text) for part, text in texts.items()}
    return {part: format_conllu(parsed) for part, parsed in parse_parts(settings, parts, tags, seed).items()}
