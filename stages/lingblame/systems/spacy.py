"""UD tags and lemmas from a spaCy pipeline."""

from dataclasses import replace
from functools import lru_cache
from typing import Any

from lingblame.core.corpus import Corpus
from lingblame.support.arrays import strings
from lingblame.support.errors import LingblameError

_UNUSED = ("parser", "ner", "senter")


@lru_cache(maxsize=1)
def load_pipeline(name: str) -> Any:
    """An installed pipeline, or the one in a folder."""
    try:
        import spacy
    except ImportError:
        raise LingblameError("spacy:NAME needs the spacy extra: pip install 'lingblame[spacy]'") from None
    try:
        return spacy.load(name, exclude=_UNUSED)
    except OSError:
        raise LingblameError(
            f"spaCy finds no pipeline {name}; install it with: python -m spacy download {name}"
        ) from None
    except (AttributeError, ImportError, TypeError, ValueError) as fault:
        raise LingblameError(f"spaCy cannot load {name} as a pipeline: {fault}") from None


def tag_with_spacy(corpus: Corpus, name: str) -> Corpus:
    """Replace lemmas, UPOS, XPOS and FEATS by the pipeline's. Tokens stay."""
    pipeline = load_pipeline(name)
    from spacy.tokens import Doc

    sentences = (Doc(pipeline.vocab, words=corpus.form[words].tolist()) for words in corpus.sentences())
    rows = [
        (word.lemma_, word.pos_.replace("SPACE", "X"), word.tag_, str(word.morph))
        for sentence in pipeline.pipe(sentences, batch_size=128)
        for word in sentence
    ]
    lemma, upos, xpos, feats = (strings([row[column] or "_" for row in rows]) for column in range(4))
    if rows and (upos == "_").all():
        raise LingblameError(f"the spaCy pipeline {name} gives no parts of speech; choose one that does")
    return replace(corpus, lemma=lemma, upos=upos, xpos=xpos, feats=feats)
