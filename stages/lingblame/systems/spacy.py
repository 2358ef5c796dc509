"""A spaCy pipeline as a model."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property, lru_cache
from pathlib import Path
from typing import Any

import numpy as np

from lingblame.core.corpus import Corpus
from lingblame.formats.entities import OUTSIDE, TAG
from lingblame.formats.given import doc_columns
from lingblame.support.errors import LingblameError
from lingblame.support.files import hash_folder
from lingblame.systems.answers import labelled_words
from lingblame.systems.layers import SENTENCES, SPACED, TEXT, WORDS
from lingblame.systems.runs import BATCH_WORDS


@dataclass(frozen=True)
class Spacy:
    """It takes no gold tags, since its parser would not read them."""

    source: Any
    """The name of an installed pipeline, its folder, or a `Language`."""
    judged: tuple[str, ...]
    accepts = frozenset({TEXT, SENTENCES, WORDS})
    batch_words = BATCH_WORDS

    @cached_property
    def signature(self) -> str:
        """A `Language` has none: its components may be any code."""
        if not isinstance(self.source, str):
            return ""
        return f"spacy {_require_spacy().__version__} {hash_folder(_folder(self.source))}"

    def load(self) -> Any:
        return self._pipeline

    @cached_property
    def _pipeline(self) -> Any:
        return _load(self.source, self.signature) if isinstance(self.source, str) else self.source

    def predict(self, batch: Corpus, layer: str) -> Corpus:
        # A tagger keeps its parser: the rules that give English its UPOS read the relations.
        unused = [] if TAG in self.judged else ["ner"]
        columns: dict[str, list[Any]] = defaultdict(list)
        for doc in self._pipeline.pipe(self._docs(batch, layer), disable=unused):
            for name, cells in doc_columns(doc).items():
                columns[name] += [] if name == "text" else cells
        starts = np.flatnonzero([*columns["starts_sentence"], True]).tolist()
        tags = [tag or OUTSIDE for tag in columns["ner_tags"]]
        return labelled_words(batch.name, starts, {**columns, "form": columns["tokens"], TAG: tags})

    def _docs(self, batch: Corpus, layer: str) -> Iterator[Any]:
        for words in batch.sentences():
            if layer == WORDS:
                spaces = [*map(bool, batch.extra[SPACED][words][1:]), False]
                doc = _require_spacy().tokens.Doc(self._pipeline.vocab, batch.form[words].tolist(), spaces)
            else:
                doc = self._pipeline.make_doc(batch.form[words.start])
            if layer != TEXT and not doc.has_annotation("DEP"):
                for token in doc:
                    token.is_sent_start = token.i == 0
            yield doc


def pipeline_title(name: str) -> str:
    about = _require_spacy().util.get_model_meta(_folder(name))
    return f"spaCy's {about['lang']}_{about['name']} {about['version']}"


def _require_spacy() -> Any:
    try:
        import spacy
    except ImportError:
        raise LingblameError("spacy:NAME needs the spacy extra: pip install 'lingblame[spacy]'") from None
    return spacy


def _folder(name: str) -> Path:
    """As in `spacy.load`, an installed package comes before a folder of that name."""
    util = _require_spacy().util
    try:
        folder = util.get_package_path(name) if name and util.is_package(name) else Path(name).expanduser()
        util.get_model_meta(folder)
    except (ImportError, OSError, RuntimeError, ValueError):
        raise LingblameError(
            f"spaCy finds no pipeline {name}; give its folder, or install it: python -m spacy download {name}"
        ) from None
    return Path(folder)


@lru_cache(maxsize=1)
def _load(name: str, signature: str) -> Any:
    """With the signature among the arguments, a folder that was trained anew is loaded anew."""
    spacy = _require_spacy()
    spacy.prefer_gpu()
    try:
        return spacy.load(name if spacy.util.is_package(name) else _folder(name))
    except (AttributeError, ImportError, OSError, TypeError, ValueError) as fault:
        raise LingblameError(f"spaCy cannot load {name} as a pipeline: {fault}") from None
