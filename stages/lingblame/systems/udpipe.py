"""UD tags and lemmas for text that has none, from UDPipe 1 (Straka and Straková 2017)."""

import os
import re
import sys
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np

from lingblame.core.corpus import Corpus, Multiword
from lingblame.features.tagged_text import carried_over, running_text, spaces_before
from lingblame.formats.running_text import TOKEN, bare, is_unspaced
from lingblame.formats.ud import has_ud_tags
from lingblame.support.arrays import strings
from lingblame.support.errors import LingblameError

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
_LONG_SENTENCE_WORDS = 10
_DENSE_SHARE = 0.4
_BARE_SHARE = 0.1


def has_ud_annotation(corpus: Corpus) -> bool:
    """Whether the corpus's own tags are UD's, and its FEATS do not cover just a part of it.

    FEATS and lemmas may be empty throughout, as they are in some UD treebanks.
    """
    return has_ud_tags(corpus) and not _has_patchy_feats(corpus)


def _has_patchy_feats(corpus: Corpus) -> bool:
    """Whether over a tenth of the long sentences have no FEATS, while the others are rich in them.

    PARSEME's English joins corpora with and without FEATS; a feature would there tell a word's source.
    """
    words = np.diff(corpus.starts)
    with_feats = np.bincount(corpus.sentence, corpus.feats != "_")
    is_long = words >= _LONG_SENTENCE_WORDS
    annotated = is_long & (with_feats > 0)
    is_dense = with_feats[annotated].sum() > _DENSE_SHARE * words[annotated].sum()
    return bool(is_dense and np.sum(is_long & ~annotated) > _BARE_SHARE * is_long.sum())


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


def tag(corpus: Corpus, model: Path, name: str) -> Corpus:
    """Replace lemmas, UPOS, XPOS and FEATS by the model's, which messages call `name`. Tokens stay."""
    udpipe = require_udpipe()
    if not model.is_file():
        raise LingblameError(f"{name}: no such file")
    tagger = udpipe.Model.load(str(model))
    if tagger is None:
        raise LingblameError(f"{name}: is not a UDPipe 1 model")
    # CoNLL-U has syntactic words already. Other text is split as the model's treebank is, where it can be.
    tokenizer = None if corpus.blocks else tagger.newTokenizer(udpipe.Model.TOKENIZER_PRESEGMENTED)
    error, tagged, tokens, size = udpipe.ProcessingError(), [], [], 0
    for sentence in _split(udpipe, corpus, tokenizer) if tokenizer else _given(udpipe, bare(corpus), name):
        if not tagger.tag(sentence, udpipe.Model.DEFAULT, error):
            raise LingblameError(f"{name}: cannot tag {corpus.name}: {error.message}")
        # Word 0 is UDPipe's artificial root.
        tagged.append([(w.form, w.lemma, w.upostag, w.xpostag, w.feats) for w in sentence.words][1:])
        tokens += [Multiword(size + t.idFirst - 1, size + t.idLast, t.form) for t in sentence.multiwordTokens]
        size += len(tagged[-1])
    if tokenizer:
        return carried_over(corpus, tagged, tokens)
    rows = [row for sentence in tagged for row in sentence]
    lemma, upos, xpos, feats = (strings([row[field] or "_" for row in rows]) for field in range(1, 5))
    return replace(corpus, lemma=lemma, upos=upos, xpos=xpos, feats=feats)


def _split(udpipe: Any, corpus: Corpus, tokenizer: Any) -> Iterator[Any]:
    for text in running_text(corpus, spaces_before(corpus)):
        tokenizer.setText(text.strip())
        while tokenizer.nextSentence(sentence := udpipe.Sentence()):
            yield sentence


def _given(udpipe: Any, corpus: Corpus, name: str) -> Iterator[Any]:
    forms = corpus.form.tolist()
    are_characters = is_unspaced(forms) and all(
        len(TOKEN.findall(f)) < 2 for f in set(forms) if is_unspaced([f])
    )
    if are_characters and not corpus.blocks:
        raise LingblameError(
            f"{name}: has no tokenizer to find the words of {corpus.name}, whose script has no spaces. "
            "Use a published model, a spaCy pipeline, or tagged text"
        )
    for words in corpus.sentences():
        sentence = udpipe.Sentence()
        for form in forms[words]:
            sentence.addWord(form)
        yield sentence


def require_udpipe() -> Any:
    try:
        from ufal import udpipe
    except ImportError:
        raise LingblameError(
            "tagging needs UDPipe; install the udpipe extra: pip install 'lingblame[udpipe]'"
        ) from None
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
