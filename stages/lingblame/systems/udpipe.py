"""A model of UDPipe 1 (Straka and Straková 2017), and the training of one that tags."""

import os
import re
import sys
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from functools import cached_property
from importlib.metadata import version
from pathlib import Path
from typing import Any

from lingblame.core.corpus import STRING_COLUMNS, Corpus, Multiword
from lingblame.support.errors import LingblameError
from lingblame.support.files import hash_file
from lingblame.systems.answers import labelled_words
from lingblame.systems.layers import LAYERS, SENTENCES, TAGS, TEXT, WORDS
from lingblame.systems.runs import BATCH_WORDS

DEFAULT_OPTIONS = "iterations=2;guesser_suffix_rules=4;guesser_enrich_dictionary=1;guesser_prefixes_max=0"
"""UDPipe's tagger options, chosen for speed on the development set of UD 2.2 English-EWT."""

_OPTIONS = frozenset(
    {
        *(
            "dictionary_flat_lemmas",
            "dictionary_max_form_analyses",
            "dictionary_suffix_len",
            "early_stopping",
        ),
        *("guesser_enrich_dictionary", "guesser_prefix_min_count", "guesser_prefixes_max"),
        *("guesser_suffix_len", "guesser_suffix_rules", "iterations", "models", "provide_feats"),
        *("provide_lemma", "provide_xpostag", "prune_features", "templates", "use_feats", "use_lemma"),
        "use_xpostag",
    }
)
# UDPipe's dictionary stores lengths in one byte, so in training a long URL gives way to its beginning.
_DICTIONARY_BYTES = 200
_STAND_IN_CHARACTERS = 40
_FIELDS = {"upos": "upostag", "xpos": "xpostag", "relation": "deprel"}


@dataclass(frozen=True)
class Udpipe:
    path: Path
    name: str
    parses: bool
    batch_words = BATCH_WORDS

    @cached_property
    def signature(self) -> str:
        self.load()
        return f"udpipe {version('ufal.udpipe')} {hash_file(self.path)}"

    @cached_property
    def accepts(self) -> frozenset[str]:
        """Tags reach only the parser: a word's lemma is chosen together with its tag."""
        raw = set() if self._model.newTokenizer("") else {TEXT, SENTENCES}
        return frozenset(LAYERS) - raw - (set() if self.parses else {TAGS})

    def load(self) -> Any:
        return self._model

    @cached_property
    def _model(self) -> Any:
        udpipe = require_udpipe()
        if not os.path.isfile(self.path):  # noqa: PTH113 (pathlib raises for a name that is too long)
            raise LingblameError(f"{self.name}: no such file")
        if (model := udpipe.Model.load(str(self.path))) is None:
            raise LingblameError(f"{self.name}: is not a UDPipe 1 model")
        return model

    def predict(self, batch: Corpus, layer: str) -> Corpus:
        starts, tokens = [0], []
        columns: dict[str, list[Any]] = {name: [] for name in (*STRING_COLUMNS, "head")}
        for sentence in self._given(batch) if layer in (WORDS, TAGS) else self._split(batch, layer):
            size = starts[-1]
            self._apply(self._model.tag, sentence)
            # Word 0 is UDPipe's artificial root. Indexing gives the word itself, and iterating a copy.
            words = [sentence.words[index] for index in range(1, len(sentence.words))]
            for index, word in enumerate(words if layer == TAGS else (), size):
                word.upostag, word.feats = batch.upos[index], batch.feats[index].removeprefix("_")
            if self.parses:
                self._apply(self._model.parse, sentence)
            for name, column in columns.items():
                column += [getattr(word, _FIELDS.get(name, name)) for word in words]
            tokens += [
                Multiword(size + t.idFirst - 1, size + t.idLast, t.form) for t in sentence.multiwordTokens
            ]
            starts.append(size + len(words))
        return labelled_words(self.name, starts, columns, tokens)

    def _apply(self, step: Any, sentence: Any) -> None:
        if not step(sentence, "", error := require_udpipe().ProcessingError()):
            raise LingblameError(error.message)

    def _split(self, batch: Corpus, layer: str) -> Iterator[Any]:
        tokenizer = self._model.newTokenizer("presegmented" if layer == SENTENCES else "")
        for text in batch.form.tolist():
            tokenizer.setText(text)
            while tokenizer.nextSentence(sentence := require_udpipe().Sentence()):
                yield sentence

    def _given(self, batch: Corpus) -> Iterator[Any]:
        for words in batch.sentences():
            sentence = require_udpipe().Sentence()
            for form in batch.form[words].tolist():
                sentence.addWord(form)
            yield sentence


def train_tagger(train: Corpus, dev: Corpus | None, options: str = DEFAULT_OPTIONS) -> bytes:
    """Train a UDPipe model that predicts UPOS, FEATS and lemmas. `dev` chooses the best iteration."""
    udpipe = require_udpipe()
    _check_options(options)
    for corpus in (train, dev):
        if corpus is not None and (corpus.upos == "_").all():
            raise LingblameError(f"{corpus.name}: has no UPOS tags, so it cannot serve to train a tagger")
    train_sentences = _annotated_sentences(udpipe, train)
    dev_sentences = udpipe.Sentences() if dev is None else _annotated_sentences(udpipe, dev)
    error, none = udpipe.ProcessingError(), udpipe.Trainer.NONE
    with _native_log_hidden():
        model = udpipe.Trainer.train(
            "morphodita_parsito", train_sentences, dev_sentences, none, options, none, error
        )
    if error.occurred():
        raise LingblameError(f"{train.name}: UDPipe cannot train a tagger with {options!r}: {error.message}")
    return bytes(model)


def require_udpipe() -> Any:
    try:
        from ufal import udpipe
    except ImportError:
        raise LingblameError("UDPipe needs the udpipe extra: pip install 'lingblame[udpipe]'") from None
    return udpipe


def _check_options(options: str) -> None:
    """UDPipe passes over a misspelt option in silence."""
    for option in filter(None, options.split(";")):
        key = option.partition("=")[0]
        # A suffix such as _2 addresses one of several models.
        if re.sub(r"_[1-4]$", "", key) not in _OPTIONS:
            raise LingblameError(f"unknown tagger option {key!r}; choose from {', '.join(sorted(_OPTIONS))}")


def _annotated_sentences(udpipe: Any, corpus: Corpus) -> Any:
    """XPOS is left out: no feature uses it, and it would multiply the tags to choose from."""
    sentences = udpipe.Sentences()
    for words in corpus.sentences():
        sentence = udpipe.Sentence()
        columns = (column[words] for column in (corpus.form, corpus.lemma, corpus.upos, corpus.feats))
        for form, lemma, upos, feats in zip(*columns, strict=True):
            if max(len(form.encode()), len(lemma.encode())) > _DICTIONARY_BYTES:
                form = lemma = form[:_STAND_IN_CHARACTERS]
            word = sentence.addWord(form)
            word.lemma, word.upostag, word.feats = lemma, upos, "" if feats == "_" else feats
        sentences.append(sentence)
    return sentences


@contextmanager
def _native_log_hidden() -> Iterator[None]:
    """UDPipe logs from C++ to file descriptor 2, which `contextlib.redirect_stderr` does not reach."""
    sys.stderr.flush()
    saved = os.dup(2)
    try:
        with tempfile.TemporaryFile() as log:
            os.dup2(log.fileno(), 2)
            yield
    finally:
        os.dup2(saved, 2)
        os.close(saved)
