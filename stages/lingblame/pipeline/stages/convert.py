"""Stage `convert`: split each treebank of a group, write it in each encoding, and measure the encodings."""

from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING

from lingblame.analysis.encodings.conversion import Conversions, convert_treebank
from lingblame.files import atomic_folder
from lingblame.formats.conllu import write_conllu
from lingblame.formats.corpus import Corpus
from lingblame.formats.splits import read_splits
from lingblame.pipeline.runtime.inputs import read_inputs
from lingblame.pipeline.runtime.plan_files import Plans, read_plan
from lingblame.pipeline.runtime.workspace import Workspace, part_file
from lingblame.seeds import derive_seed
from lingblame.store.parquet import write_tables
from lingblame.workers import fan_out

if TYPE_CHECKING:
    from lingblame.study.model import Study


@dataclass(frozen=True)
class ConvertPlan:
    seed: int
    corpora: dict[str, Conversions]


def plans(study: "Study") -> Plans[ConvertPlan]:
    return {
        (group,): ConvertPlan(
            study.seed,
            {
                name: Conversions(
                    each.scheme, each.punctuation, each.split_by, each.max_train_sentences, each.all_encodings
                )
                for name, each in members.items()
                if each.is_trainable or each.encodings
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
        jobs = [
            (name, corpus, workspace.treebank(group) / name, encodings, tables, derive_seed(plan.seed, "ade"))
            for name, corpus in plan.corpora.items()
        ]
        list(fan_out(_convert, jobs, len(jobs), "Converting"))


def _convert(name: str, plan: Conversions, treebank: Path, encodings: Path, tables: Path, seed: int) -> None:
    def keep(encoding: str, part: str, corpus: Corpus) -> None:
        write_conllu(part_file(encodings, name, encoding, part), corpus)

    given = read_splits(read_inputs(treebank), plan.split_by)
    write_tables(tables / name, convert_treebank(given, plan, seed, keep), corpus=name)
