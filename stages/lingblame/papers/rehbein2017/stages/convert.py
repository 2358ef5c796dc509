"""Stage `convert`: split each treebank of a group, write it in each encoding, and measure the encodings."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import TYPE_CHECKING

from lingblame.core.corpus import ORIGINAL, Corpus
from lingblame.formats.text import write_text
from lingblame.papers.rehbein2017.schemes.names import OwnEncoding
from lingblame.study.workspace import Plans, Workspace, part_file, read_inputs, read_plan
from lingblame.support.files import atomic_folder, derive_seed
from lingblame.support.workers import fan_out

if TYPE_CHECKING:
    from lingblame.study.model import Study


@dataclass(frozen=True)
class TreebankPlan:
    """How one treebank is split and encoded."""

    scheme: str
    punctuation: str
    split_by: str | None
    max_train_sentences: int | None
    encodings: list[str]
    """`orig`, the built-in conversions and the user's own."""
    own: Mapping[str, OwnEncoding] = field(default_factory=dict)

    @property
    def built_in(self) -> list[str]:
        return [encoding for encoding in self.encodings if encoding not in (ORIGINAL, *self.own)]


@dataclass(frozen=True)
class ConvertPlan:
    seed: int
    corpora: dict[str, TreebankPlan]

    def possible_files(self) -> list[str]:
        from lingblame.systems.commands import possible_files

        own = [each for corpus in self.corpora.values() for each in corpus.own.values()]
        return possible_files(*(command for each in own for command in (each.convert, each.back)))


def plans(study: "Study") -> Plans[ConvertPlan]:
    return {
        (group,): ConvertPlan(
            study.seed,
            {
                name: TreebankPlan(
                    each.parsing.scheme,
                    each.parsing.punctuation,
                    each.split_by,
                    each.max_train_sentences,
                    each.all_encodings,
                    each.own_settings,
                )
                for name, each in members.items()
                if each.is_trainable or each.encodings or each.own_encodings
            },
        )
        for group, members in study.groups.items()
    }


def run(workspace: Workspace, group: str) -> None:
    plan = read_plan(workspace, ConvertPlan, "convert", group)
    with (
        atomic_folder(workspace.encodings(group)) as encodings,
        atomic_folder(workspace.tables("convert", group)) as tables,
    ):
        # DVC warns of an empty folder.
        for folder in (encodings, tables):
            write_text(folder / "corpora.txt", "".join(f"{name}\n" for name in plan.corpora))
        jobs = [
            (name, corpus, workspace.treebank(group) / name, encodings, tables, derive_seed(plan.seed, "ade"))
            for name, corpus in plan.corpora.items()
        ]
        list(fan_out(_convert, jobs, len(jobs), "Converting"))


def _convert(name: str, plan: TreebankPlan, treebank: Path, encodings: Path, tables: Path, seed: int) -> None:
    from lingblame.formats.conllu import write_conllu
    from lingblame.papers.rehbein2017.converting import convert_treebank
    from lingblame.store.parquet import write_tables

    def keep(encoding: str, part: str, corpus: Corpus) -> None:
        write_conllu(part_file(encodings, name, encoding, part), corpus)

    write_tables(tables / name, convert_treebank(read_inputs(treebank), plan, seed, keep), corpus=name)
