"""A user's own encoding of a treebank: parallel files, or a command that converts."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import partial
from typing import Any

import numpy as np

from lingblame.core.corpus import Corpus
from lingblame.formats.conllu import format_conllu
from lingblame.formats.inputs import Input
from lingblame.formats.text import Text
from lingblame.formats.treebanks import read_treebank
from lingblame.papers.rehbein2017.parsers.outside import bare_conllu, with_trees_of
from lingblame.papers.rehbein2017.schemes.parallel import twins
from lingblame.systems.commands import run_template

ROLE = "encoding"
"""Of a parallel file among the inputs, whose `system` is the encoding's name."""


@dataclass(frozen=True)
class OwnEncoding:
    convert: str | None = None
    """None if the encoding is given as files."""
    back: str | None = None
    options: Mapping[str, Any] = field(default_factory=dict)
    """The task's options that differ from the corpus's."""

    def encode(self, treebank: Sequence[Input], files: Sequence[Input]) -> tuple[list[Input], int]:
        """The treebank's files with the encoding's trees, and how many words the encoding tags otherwise.

        Those tags are not taken, so that the parsers of all encodings see the same input.
        """
        originals = [read_treebank(file.read()) for file in treebank]
        if self.convert:
            found = [
                run_template(self.convert, {"input": format_conllu(each)}, partial(_twin, each))
                for each in originals
            ]
        else:
            found = twins(originals, [read_treebank(file.read()) for file in files])
        encoded, retagged = [], 0
        for file, original, twin in zip(treebank, originals, found, strict=True):
            retagged += int(np.sum((twin.upos != original.upos) | (twin.feats != original.feats)))
            text = format_conllu(replace(original, head=twin.head, relation=twin.relation))
            encoded.append(replace(file, content=Text.of(text, file.name)))
        return encoded, retagged

    def convert_back(self, corpus: Corpus) -> Corpus:
        """The command sees no DEPS, MISC or comments, which could still hold the original tree."""
        assert self.back
        files = {"input": bare_conllu(corpus, with_trees=True)}
        return run_template(self.back, files, partial(with_trees_of, corpus))


def _twin(original: Corpus, converted: Text) -> Corpus:
    return twins([original], [read_treebank(converted)])[0]
