"""Annotated words, from CoNLL-U or from a frame."""

from collections.abc import Sequence
from dataclasses import replace

from lingblame.core.corpus import Corpus
from lingblame.formats.conllu import parse_conllu, sentence_metadata
from lingblame.formats.frames import Frame, corpus_of
from lingblame.formats.text import Text
from lingblame.formats.trees import require_trees

TREE_COLUMNS = ("head", "relation")


def read_words(content: Text | Frame, required: Sequence[str] = ()) -> Corpus:
    """A frame must have the `required` columns. A file has them all, if only as `_`."""
    return parse_conllu(content) if isinstance(content, Text) else corpus_of(content, required)


def with_metadata(corpus: Corpus) -> Corpus:
    """Take in what the comments say of each sentence. Only gold needs this."""
    return replace(corpus, metadata={**sentence_metadata(corpus), **corpus.metadata})


def read_treebank(content: Text | Frame) -> Corpus:
    """Gold trees, in which every word reaches a root."""
    corpus = with_metadata(read_words(content, TREE_COLUMNS))
    require_trees(corpus)
    return corpus
