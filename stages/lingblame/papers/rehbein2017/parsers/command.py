"""The user's own parser: a `Command` that is given training data too."""

from dataclasses import dataclass
from functools import partial

from lingblame.core.corpus import Corpus
from lingblame.papers.rehbein2017.parsers.settings import CommandSettings, Progress
from lingblame.systems.answers import with_trees_of, word_lines
from lingblame.systems.commands import Command
from lingblame.systems.layers import TAGS


@dataclass(frozen=True)
class CommandParser(Command):
    def parse(self, corpus: Corpus) -> Corpus:
        """Each call trains anew, so it has no batches, no time limit and no search for a faulty sentence."""
        return self.run(word_lines(corpus, with_trees=False), TAGS, partial(with_trees_of, corpus))


def train(
    settings: CommandSettings, train: Corpus, dev: Corpus, seed: int, progress: Progress | None = None
) -> CommandParser:
    parts = {"train": word_lines(train, with_trees=True), "dev": word_lines(dev, with_trees=True)}
    return CommandParser(settings.command, parts, seed)
