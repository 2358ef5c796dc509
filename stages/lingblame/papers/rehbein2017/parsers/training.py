"""Train a parser of any kind, with gold or predicted tags. Its module is imported only then."""

from collections.abc import Mapping
from dataclasses import replace
from importlib import import_module
from itertools import accumulate, pairwise
from typing import Any

from lingblame.core.corpus import Corpus, concatenate
from lingblame.papers.rehbein2017.parsers.settings import WITH_GOLD_TAGS, Parser, ParserSettings, Progress
from lingblame.support.errors import LingblameError

MODULES: dict[str, str] = {
    "transition": "lingblame.papers.rehbein2017.parsers.transition",
    "graph": "lingblame.papers.rehbein2017.parsers.graph",
    "head-selection": "lingblame.papers.rehbein2017.parsers.head_selection",
    "udpipe": "lingblame.papers.rehbein2017.parsers.udpipe",
    "command": "lingblame.papers.rehbein2017.parsers.command",
}
"""Each module has `train(settings, train, dev, seed, progress)`, which returns a `Parser`."""

_EXTRAS = {"torch": "neural", "ufal": "udpipe", "ufal.udpipe": "udpipe"}
PARTS = ("train", "dev", "test")
TAGGER = "lingblame.papers.rehbein2017.parsers.tagger"
"""Loaded by name, so that an edit to it retrains only the parsers that use it."""
Tags = Mapping[str, Mapping[str, Any]]
"""For each part, the columns that the tagger fills. They serve all encodings, whose words are the same."""


def train_parser(
    settings: ParserSettings, train: Corpus, dev: Corpus, seed: int, progress: Progress | None = None
) -> Parser:
    try:
        module = import_module(MODULES[settings.kind])
    except ModuleNotFoundError as error:
        if error.name not in _EXTRAS:
            raise
        extra = _EXTRAS[error.name]
        raise LingblameError(
            f"the {settings.kind} parser needs the `{extra}` extra: run `pip install 'lingblame[{extra}]'`, "
            f"or `pip install '.[{extra}]'` in a clone"
        ) from error
    parser: Parser = module.train(settings, train, dev, seed, progress)
    return parser


def predict_tags(parts: Mapping[str, Corpus], seed: int) -> Tags:
    tagged = import_module(TAGGER).tag_parts(parts, seed)
    return {
        part: {column: getattr(corpus, column) for column in ("lemma", "upos", "xpos", "feats")}
        for part, corpus in tagged.items()
    }


def parse_parts(
    settings: ParserSettings, parts: Mapping[str, Corpus], tags: Tags | None, seed: int
) -> dict[str, Corpus]:
    """With `tags`, the same model parses the test set again, with only UPOS and FEATS set to gold's."""
    texts = dict(parts)
    if tags:
        texts = {part: replace(parts[part], **tags[part]) for part in PARTS}
        texts[WITH_GOLD_TAGS] = replace(texts["test"], upos=parts["test"].upos, feats=parts["test"].feats)
    parser = train_parser(settings, texts.pop("train"), texts["dev"], seed)
    # One call for all, since a command trains anew whenever it parses.
    parsed = parser.parse(concatenate(list(texts.values())))
    edges = pairwise(accumulate((text.sentence_count for text in texts.values()), initial=0))
    return {part: parsed.select(range(*edge)) for part, edge in zip(texts, edges, strict=True)}
