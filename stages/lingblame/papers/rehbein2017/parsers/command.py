"""The user's own parser, run through a command template."""

from dataclasses import dataclass
from functools import partial

from lingblame.core.corpus import Corpus
from lingblame.papers.rehbein2017.parsers.outside import bare_conllu, with_trees_of
from lingblame.papers.rehbein2017.parsers.protocol import Progress
from lingblame.papers.rehbein2017.parsers.settings import CommandSettings
from lingblame.systems.commands import run_template


@dataclass(frozen=True)
class CommandParser:
    """One command both trains and parses, so each call of `parse` trains anew."""

    template: str
    train: Corpus
    dev: Corpus
    seed: int

    def parse(self, corpus: Corpus) -> Corpus:
        files = {
            "train": bare_conllu(self.train, with_trees=True),
            "dev": bare_conllu(self.dev, with_trees=True),
            "input": bare_conllu(corpus, with_trees=False),
        }
        return run_template(self.template, files, partial(with_trees_of, corpus), seed=self.seed)


def train(
    settings: CommandSettings, train: Corpus, dev: Corpus, seed: int, progress: Progress | None = None
) -> CommandParser:
    return CommandParser(settings.command, train, dev, seed)
