"""UD tags and lemmas from a spaCy pipeline."""

from functools import lru_cache
from typing import Any

from lingblame.core.corpus import Corpus
from lingblame.features.tagged_text import carried_over, running_text, spaces_before
from lingblame.support.errors import LingblameError

# The parser must stay: the rules that give English its UPOS read the relations.
_UNUSED = ("ner", "senter")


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
    """Replace lemmas, UPOS, XPOS and FEATS by the pipeline's. Tokens stay.

    It gets running text: its models expect its own tokens, and for Japanese the tokenizer is the tagger.
    """
    pipeline, texts = load_pipeline(name), running_text(corpus, spaces_before(corpus))
    try:
        sentences = [
            [(word.text, word.lemma_, word.pos_, word.tag_, str(word.morph)) for word in sentence]
            for sentence in pipeline.pipe(map(str.strip, texts), batch_size=128)
        ]
    # Its components are other libraries, whose faults share no narrower class.
    except Exception as fault:
        raise LingblameError(f"{corpus.name}: the spaCy pipeline {name} cannot tag it: {fault}") from None
    if len(corpus) and not any(upos for sentence in sentences for _, _, upos, _, _ in sentence):
        raise LingblameError(f"the spaCy pipeline {name} gives no parts of speech; choose one that does")
    return carried_over(corpus, sentences)
