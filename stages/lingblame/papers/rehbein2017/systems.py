"""The study's parsers and its tagger as systems, such as `train:transition`."""

from dataclasses import dataclass, replace
from functools import cached_property, partial
from importlib import import_module
from typing import Any

from pydantic import TypeAdapter

from lingblame.core.corpus import Corpus
from lingblame.formats.treebanks import Splits
from lingblame.papers.rehbein2017.parsers.settings import Parser, ParserSettings
from lingblame.papers.rehbein2017.parsers.training import MODULES, TAGGER, train_parser
from lingblame.support.files import derive_seed, hash_bytes, package_hash
from lingblame.support.workers import progress_bar
from lingblame.systems.answers import packed
from lingblame.systems.layers import TAGS, WORDS
from lingblame.systems.runs import BATCH_WORDS


@dataclass(frozen=True, eq=False)
class TrainedParser:
    """It is trained as in a study with `tags: predicted` and no dev set, once an answer is needed."""

    kind: str
    train: Corpus
    seed: int
    run: int
    accepts = frozenset({WORDS, TAGS})
    batch_words = BATCH_WORDS

    @cached_property
    def signature(self) -> str:
        return f"train {self.kind} {self.seed} {self.run} {package_hash()} {hash_bytes(packed(self.train))}"

    def trained_on(self, train: Corpus) -> "TrainedParser":
        return replace(self, train=train)

    def load(self) -> Any:
        return self._trained

    @cached_property
    def _trained(self) -> tuple[Any, Parser]:
        """The tagger, if the training data has tags, and the parser."""
        parts = Splits(self.train, None, self.train).for_training(None).parts()
        train, dev, tagger = parts["train"], parts["dev"], None
        settings: ParserSettings = TypeAdapter(ParserSettings).validate_python({"kind": self.kind})
        with progress_bar(f"Training {self.kind} on {len(self.train):,} words") as advance:
            if (train.upos != "_").any():
                tagging, seed = import_module(TAGGER), derive_seed(self.seed, "tags")
                tagger = tagging.train_tagger(train, seed)
                train, dev = tagging.jackknife(train, seed), tagger.tag(dev)
            return tagger, train_parser(
                settings, train, dev, derive_seed(self.seed, "parse", self.run), advance
            )

    def predict(self, batch: Corpus, layer: str) -> Corpus:
        tagger, parser = self._trained
        tagged = tagger.tag(batch) if tagger else batch
        return parser.parse(replace(tagged, upos=batch.upos, feats=batch.feats) if layer == TAGS else tagged)


class TrainedTagger(TrainedParser):
    accepts = frozenset({WORDS})

    @cached_property
    def _trained(self) -> Any:
        with progress_bar(f"Training a tagger on {len(self.train):,} words"):
            return import_module(TAGGER).train_tagger(self.train, derive_seed(self.seed, "tags", self.run))

    def predict(self, batch: Corpus, layer: str) -> Corpus:
        tagged: Corpus = self._trained.tag(batch)
        return tagged


TRAINABLE = {
    "udp": {kind: partial(TrainedParser, kind) for kind in MODULES if kind != "command"},
    **{task: {"tagger": partial(TrainedTagger, "tagger")} for task in ("upos", "feats", "lemma")},
}
"""By task and name."""
