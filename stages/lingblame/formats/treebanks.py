"""Annotated words, from CoNLL-U or a table, and the train, dev and test parts of a treebank."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from lingblame.core.corpus import Corpus, concatenate
from lingblame.formats.conllu import parse_conllu, sentence_metadata
from lingblame.formats.entities import TAG
from lingblame.formats.frames import Frame
from lingblame.formats.inputs import Input
from lingblame.formats.text import Text
from lingblame.formats.token_lines import is_token_lines, parse_token_lines
from lingblame.formats.trees import require_trees
from lingblame.formats.word_tables import Labels, read_word_table, words_or_text
from lingblame.support.errors import LingblameError

TREE_COLUMNS = ("head", "relation")

_PARTS = ("train", "dev", "test")


def read_words(content: Text | Frame, labels: Labels | None = None) -> Corpus:
    """A table must have the judged columns. CoNLL-U has them all, if only as `_`."""
    labels = labels or Labels()
    if isinstance(content, Frame):
        return read_word_table(content, labels)
    return parse_conllu(content) if is_conllu(content, labels) else parse_token_lines(content, labels)


def is_conllu(text: Text, labels: Labels) -> bool:
    """Where one column is judged, a file may also hold only tokens and their labels."""
    return len(labels.judged) != 1 or not (labels.judged == (TAG,) or is_token_lines(text))


def with_metadata(corpus: Corpus) -> Corpus:
    """Take in what the comments say of each sentence. Only gold needs this."""
    return replace(corpus, metadata={**sentence_metadata(corpus), **corpus.metadata})


def read_treebank(content: Text | Frame) -> Corpus:
    """Gold trees, in which every word reaches a root."""
    corpus = with_metadata(read_words(content, Labels(TREE_COLUMNS)))
    require_trees(corpus)
    return corpus


@dataclass(frozen=True)
class Splits:
    train: Corpus | None
    dev: Corpus | None
    test: Corpus

    def parts(self) -> dict[str, Corpus]:
        return {name: corpus for name in _PARTS if (corpus := getattr(self, name)) is not None}

    def for_training(self, max_sentences: int | None) -> "Splits":
        """Where there is no dev set, every tenth training sentence serves. The cap keeps an even spread."""
        if self.train is None:
            return self
        train, dev = _every_tenth(self.train) if self.dev is None else (self.train, self.dev)
        if max_sentences and train.sentence_count > max_sentences:
            train = train.select(np.arange(max_sentences) * train.sentence_count // max_sentences)
        return Splits(train, dev, self.test)


def read_splits(inputs: Sequence[Input], split_by: str | None) -> Splits:
    """A `treebank` is split by its comments `# <split_by> = train`, or else gives every tenth to test."""
    parts: dict[str, list[Corpus]] = {name: [] for name in _PARTS}
    for file in inputs:
        corpus = read_treebank(words_or_text(file))
        if file.role != "treebank":
            found = {"test" if file.role == "gold" else file.role: corpus}
        elif split_by:
            found = _by_comment(corpus, split_by)
        else:
            found = dict(zip(("train", "test"), _every_tenth(corpus), strict=True))
        for name, part in found.items():
            parts[name].append(part)
    for name in ("train", "test") if split_by else ():
        if not parts[name]:
            raise LingblameError(f"{inputs[0].name}: no sentence has the comment `# {split_by} = {name}`")
    train, dev = (concatenate(parts[name]) if parts[name] else None for name in ("train", "dev"))
    return Splits(train, dev, concatenate(parts["test"]))


def _every_tenth(corpus: Corpus) -> tuple[Corpus, Corpus]:
    if corpus.sentence_count < 10:
        raise LingblameError(
            f"{corpus.name}: has {corpus.sentence_count} sentences, too few to hold out a tenth"
        )
    is_tenth = np.arange(corpus.sentence_count) % 10 == 9
    return corpus.select(np.flatnonzero(~is_tenth)), corpus.select(np.flatnonzero(is_tenth))


def _by_comment(corpus: Corpus, key: str) -> dict[str, Corpus]:
    sentences: dict[str, list[int]] = {}
    for sentence, value in enumerate(corpus.metadata.get(key, [None])):
        if value not in _PARTS:
            cause = f"the sentence needs a comment `# {key} = train`, `dev` or `test`"
            raise corpus.error(corpus.starts[sentence], cause)
        sentences.setdefault(str(value), []).append(sentence)
    return {name: corpus.select(chosen) for name, chosen in sentences.items()}
