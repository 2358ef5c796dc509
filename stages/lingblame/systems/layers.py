"""What a system gets to see of gold: its text, and then its sentences, its words and its tags."""

from dataclasses import replace
from itertools import pairwise

import numpy as np

from lingblame.core.corpus import Corpus
from lingblame.formats.running_text import running_text, spaces_before
from lingblame.support.arrays import Bools, Ints, strings

LAYERS = TEXT, SENTENCES, WORDS, TAGS = ("text", "sentences", "words", "tags")
"""From the rawest. Each includes those before it. Tags are UPOS and FEATS."""
SPACED = "SPACED"
"""The column of `Corpus.extra` that is a space for each word that follows one, and else empty."""

_SENTENCES_JOINED = 10


def up_to(layer: str) -> frozenset[str]:
    return frozenset(LAYERS[: LAYERS.index(layer) + 1])


def rawest(layers: frozenset[str]) -> str:
    return min(layers, key=LAYERS.index)


def with_spacing(corpus: Corpus) -> Corpus:
    """Record the spaces of the text, so that they stay where they are when words are replaced."""
    if SPACED in corpus.extra:
        return corpus
    return replace(corpus, extra={**corpus.extra, SPACED: strings(["", " "])[spaces_before(corpus) * 1]})


def has_raw_text(corpus: Corpus) -> bool:
    """Words that are merely joined by spaces are no text that a tokenizer was made for."""
    return any(corpus.metadata.get("text", ()))


def passages(corpus: Corpus, layer: str) -> tuple[Corpus, Ints]:
    """A new corpus with no more than this layer, and the sentence at which each of its passages starts.

    All that any system sees is made here. A passage is a sentence, or a paragraph for `text`, and is written
    out in the metadata `text`. Unless words are given, that text is its only word.
    """
    corpus = with_spacing(corpus)
    first = np.flatnonzero(np.diff(corpus.starts))
    corpus = corpus if len(first) == corpus.sentence_count else corpus.select(first)
    texts = _texts(corpus)
    if layer in (TEXT, SENTENCES):
        opens = _opens_paragraph(corpus) if layer == TEXT else np.ones(len(first), np.bool_)
        edges = [*np.flatnonzero(opens).tolist(), len(first)]
        texts = ["".join(texts[start:end]).strip() for start, end in pairwise(edges)]
        shown = Corpus.of_words(
            corpus.name, [[text] for text in texts], corpus.line[corpus.starts[:-1][opens]]
        )
        first = first[opens]
    else:
        words = Corpus.of_words(corpus.name, [corpus.form[own] for own in corpus.sentences()], corpus.line)  # type: ignore[misc]
        shown = replace(words, multiwords=corpus.multiwords, extra={SPACED: corpus.extra[SPACED]})
        if layer == TAGS:
            shown = replace(shown, upos=corpus.upos, feats=corpus.feats)
    return replace(shown, metadata={"text": strings([text.strip() for text in texts])}), first


def _texts(corpus: Corpus) -> list[str]:
    """A multiword token is written as it stands in the text, and not as its words."""
    form, spaced = corpus.form.copy(), corpus.extra[SPACED] != ""
    for token in corpus.multiwords:
        form[token.start : token.end], spaced[token.start + 1 : token.end] = "", False
        form[token.start] = token.form
    return running_text(replace(corpus, form=form), spaced)


def _opens_paragraph(corpus: Corpus) -> Bools:
    """Where gold marks no paragraph, one starts with every tenth sentence of a document."""
    nothing = np.full(corpus.sentence_count, None)
    document, paragraph = (corpus.metadata.get(key, nothing) for key in ("document", "newpar id"))
    opens, is_marked = np.append(True, document[1:] != document[:-1]), np.not_equal(paragraph, nothing)
    if is_marked.any():
        return np.asarray(opens | is_marked)
    sentence = np.arange(corpus.sentence_count)
    return np.asarray((sentence - np.maximum.accumulate(sentence * opens)) % _SENTENCES_JOINED == 0)
