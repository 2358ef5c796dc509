"""Stage `pull`: fetch and verify the files of a group.

Treebanks and system outputs are separate outputs, so that a new system retrains no parser.
"""

from dataclasses import dataclass
from typing import TYPE_CHECKING

from lingblame.formats.inputs import Input
from lingblame.papers.rehbein2017.own import ROLE
from lingblame.sources.fetch import Fetcher
from lingblame.sources.source import Source
from lingblame.study.workspace import Plans, Workspace, read_plan, write_inputs
from lingblame.support.errors import LingblameError
from lingblame.support.files import atomic_folder
from lingblame.support.workers import progress_bar

if TYPE_CHECKING:
    from lingblame.study.model import Study


@dataclass(frozen=True)
class PullCorpus:
    treebank: dict[str, tuple[Source, ...]]
    """By role: `gold`, `train`, `dev` or `treebank`."""
    systems: dict[str, Source]
    submissions: tuple[Source, ...]
    with_gold_tags: dict[str, Source]
    others: dict[str, tuple[Source, ...]]
    """By role: what the features need, and no parser."""
    tokenizer: str | None
    encodings: dict[str, tuple[Source, ...]]
    """The parallel files of the user's own encodings."""


@dataclass(frozen=True)
class PullPlan:
    corpora: dict[str, PullCorpus]

    def possible_files(self) -> list[str]:
        return [corpus.tokenizer for corpus in self.corpora.values() if corpus.tokenizer]


def plans(study: "Study") -> Plans[PullPlan]:
    return {
        (group,): PullPlan(
            {
                name: PullCorpus(
                    {role: getattr(corpus, role) for role in ("gold", "train", "dev", "treebank")},
                    corpus.systems,
                    corpus.submissions,
                    corpus.with_gold_tags,
                    {
                        "tagged": corpus.tagged,
                        "columns": corpus.columns,
                        "source": (corpus.source,) if corpus.source else (),
                    },
                    corpus.tokenizer,
                    {encoding: entry.files for encoding, entry in corpus.own_encodings.items()},
                )
                for name, corpus in members.items()
            }
        )
        for group, members in study.groups.items()
    }


def run(workspace: Workspace, group: str) -> None:
    plan = read_plan(workspace, PullPlan, "pull", group)
    fetcher = Fetcher(workspace.checksums)
    with (
        atomic_folder(workspace.treebank(group)) as treebanks,
        atomic_folder(workspace.systems(group)) as systems,
        progress_bar("Fetching") as advance,
    ):
        for done, (name, corpus) in enumerate(plan.corpora.items()):
            advance(done, len(plan.corpora))
            write_inputs(treebanks / name, _by_role(corpus.treebank, fetcher) + _parallel(corpus, fetcher))
            write_inputs(systems / name, _outputs(corpus, fetcher) + _others(corpus, fetcher))


def _by_role(roles: dict[str, tuple[Source, ...]], fetcher: Fetcher) -> list[Input]:
    return [fetcher.one(source).as_input(role) for role, sources in roles.items() for source in sources]


def _parallel(corpus: PullCorpus, fetcher: Fetcher) -> list[Input]:
    return [
        file.as_input(ROLE, encoding)
        for encoding, sources in corpus.encodings.items()
        for source in sources
        for file in fetcher.all(source)
    ]


def _outputs(corpus: PullCorpus, fetcher: Fetcher) -> list[Input]:
    outputs = {name: fetcher.one(source).as_input("system", name) for name, source in corpus.systems.items()}
    for pattern in corpus.submissions:
        for file in fetcher.all(pattern):
            if other := outputs.get(file.system):
                raise LingblameError(f"two systems are named {file.system}: {other.name} and {file.name}")
            outputs[file.system] = file.as_input("submission", file.system)
    return list(outputs.values())


def _others(corpus: PullCorpus, fetcher: Fetcher) -> list[Input]:
    files = [
        fetcher.one(source).as_input("with_gold_tags", name) for name, source in corpus.with_gold_tags.items()
    ]
    if corpus.tokenizer:
        from lingblame.sources.tokenizers import tokenizer_input

        files.append(tokenizer_input(corpus.tokenizer))
    return files + _by_role(corpus.others, fetcher)
