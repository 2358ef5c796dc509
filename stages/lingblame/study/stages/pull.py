"""Stage `pull`: fetch and verify the files of a group.

Treebanks and system outputs are separate outputs, so that a new system retrains no parser.
"""

from dataclasses import dataclass
from typing import TYPE_CHECKING

from lingblame.formats.inputs import Input
from lingblame.papers.rehbein2017 import ENCODING_ROLE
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
    systems: dict[str, tuple[Source, ...]]
    """A file for each run."""
    submissions: tuple[Source, ...]
    with_gold_tags: dict[str, tuple[Source, ...]]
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
                    {key: runs for key, runs in corpus.systems.items() if key not in corpus.models},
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


def _by_system(systems: dict[str, tuple[Source, ...]], role: str, fetcher: Fetcher) -> list[Input]:
    return [fetcher.one(source).as_input(role, name) for name, runs in systems.items() for source in runs]


def _parallel(corpus: PullCorpus, fetcher: Fetcher) -> list[Input]:
    return [
        file.as_input(ENCODING_ROLE, encoding)
        for encoding, sources in corpus.encodings.items()
        for source in sources
        for file in fetcher.all(source)
    ]


def _outputs(corpus: PullCorpus, fetcher: Fetcher) -> list[Input]:
    outputs = _by_system(corpus.systems, "system", fetcher)
    for pattern in corpus.submissions:
        for file in fetcher.all(pattern):
            if other := next((each for each in outputs if each.system == file.system), None):
                raise LingblameError(f"two systems are named {file.system}: {other.name} and {file.name}")
            outputs.append(file.as_input("submission", file.system))
    return outputs


def _others(corpus: PullCorpus, fetcher: Fetcher) -> list[Input]:
    files = _by_system(corpus.with_gold_tags, "with_gold_tags", fetcher)
    if corpus.tokenizer:
        from lingblame.sources.tokenizers import tokenizer_input

        files.append(tokenizer_input(corpus.tokenizer))
    return files + _by_role(corpus.others, fetcher)
