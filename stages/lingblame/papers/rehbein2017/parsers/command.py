"""The user's own parser, run through a command, and what any outside program gets to see and may return."""

from dataclasses import dataclass, replace
from functools import partial

import numpy as np

from lingblame.core.corpus import Corpus
from lingblame.formats.conllu import parse_conllu
from lingblame.formats.text import Text
from lingblame.formats.trees import require_heads
from lingblame.papers.rehbein2017.parsers.settings import CommandSettings, Progress
from lingblame.support.errors import LingblameError, error_at
from lingblame.systems.commands import run_template


def bare_conllu(corpus: Corpus, *, with_trees: bool) -> str:
    """Write word lines only. DEPS, MISC, comments and empty nodes can all give the gold tree away."""
    blank = ["_"] * len(corpus)
    trees = (map(str, corpus.head.tolist()), corpus.relation) if with_trees else (blank, blank)
    tags = (corpus.form, corpus.lemma, corpus.upos, corpus.xpos, corpus.feats)
    identifiers = map(str, corpus.position.tolist())
    rows = ["\t".join(cells) + "\n" for cells in zip(identifiers, *tags, *trees, blank, blank, strict=True)]
    return "".join("".join(rows[words]) + "\n" for words in corpus.sentences())


def with_trees_of(corpus: Corpus, output: Text) -> Corpus:
    """Take heads and relations from a parser's output, which must hold the same words in the same order."""
    parsed = parse_conllu(output)
    shared = min(len(corpus), len(parsed))
    differs = (parsed.form[:shared] != corpus.form[:shared]) | (
        parsed.position[:shared] != corpus.position[:shared]
    )
    if differs.any():
        word = int(np.argmax(differs))
        raise error_at(
            output.name,
            parsed.line[word],
            f"has {parsed.form[word]!r} as word {parsed.position[word]}, where {corpus.name}, line "
            f"{corpus.line[word]}, has {corpus.form[word]!r} as word {corpus.position[word]}",
        )
    if len(parsed) != len(corpus):
        raise LingblameError(f"{output.name}: has {len(parsed)} words, and {corpus.name} has {len(corpus)}")
    require_heads(parsed)
    return replace(corpus, head=parsed.head, relation=parsed.relation)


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
