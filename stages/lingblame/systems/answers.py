"""Read what a model answers, in whatever shape, and write it as the output that a task judges."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd

from lingblame.core.corpus import NO_HEAD, Corpus
from lingblame.formats.conllu import COLUMNS, parse_conllu
from lingblame.formats.entities import OUTSIDE, TAG
from lingblame.formats.frames import Frame
from lingblame.formats.given import as_input
from lingblame.formats.inputs import Input
from lingblame.formats.text import Text
from lingblame.formats.word_tables import Labels, has_forms
from lingblame.support.arrays import strings
from lingblame.support.errors import LingblameError
from lingblame.support.files import hash_bytes
from lingblame.support.wording import counted
from lingblame.tasks.words.alignment import align
from lingblame.tasks.words.reading import read_system

_WITH_ENTITIES = (*COLUMNS, "ENTITY")


def read_answer(answer: Any, batch: Corpus, judged: tuple[str, ...], *, lenient: bool = False) -> Corpus:
    """The labelled words for a batch of passages. Unless `lenient`, they must spell its text."""
    if not isinstance(answer, Corpus):
        given = answer if isinstance(answer, Input) else as_input(answer, "answer")
        blank = replace(batch, extra={TAG: strings([OUTSIDE] * len(batch))})
        answer = read_system(given, Labels(judged, gold=blank, lenient=lenient))
    words: Corpus = answer
    if not has_forms(words):
        if words.sentence_count != batch.sentence_count:
            sizes = counted(words.sentence_count, "answer"), counted(batch.sentence_count, "sentence")
            raise LingblameError("it gives {} for {}".format(*sizes))
        if not np.array_equal(words.starts, batch.starts):
            raise LingblameError(f"it gives {counted(len(words), 'label')} for {counted(len(batch), 'word')}")
        words = replace(words, form=batch.form)
    if np.array_equal(words.form, batch.form) and np.array_equal(words.starts, batch.starts):
        return replace(words, multiwords=batch.multiwords)
    if not lenient and not np.array_equal(words.form, batch.form) and align(batch, words) is None:
        raise LingblameError(f"it answers with another text, {' '.join(words.form[:60])!r:.200}")
    return words


def plain_conllu(corpus: Corpus, *, with_entities: bool = False) -> str:
    """Words and multiword tokens only. DEPS, MISC, comments and empty nodes can all give gold away."""
    blank = ["_"] * len(corpus)
    heads = ["_" if head == NO_HEAD else str(head) for head in corpus.head.tolist()]
    tags = (corpus.form, corpus.lemma, corpus.upos, corpus.xpos, corpus.feats)
    columns = [map(str, corpus.position.tolist()), *tags, heads, corpus.relation, blank, blank]
    columns += [corpus.extra[TAG]] if with_entities else []
    rows = ["\t".join(cells) + "\n" for cells in zip(*columns, strict=True)]
    for token in corpus.multiwords:
        span = f"{corpus.position[token.start]}-{corpus.position[token.end - 1]}"
        rows[token.start] = (
            "\t".join([span, token.form, *"_" * (len(columns) - 2)]) + "\n" + rows[token.start]
        )
    return "".join("".join(rows[words]) + "\n" for words in corpus.sentences())


def as_output(batches: Sequence[str], name: str, judged: tuple[str, ...]) -> Input:
    """From each batch's `plain_conllu`."""
    content = "".join(batches)
    text = Text.of(content, name)
    output = Input("system", name, name, hash_bytes(content.encode()), text)
    if TAG not in judged:
        return output
    words = parse_conllu(text, _WITH_ENTITIES)
    table = {"sentence": words.sentence, "form": words.form, "ner_tags": words.extra[_WITH_ENTITIES[-1]]}
    return replace(output, content=Frame(name, pd.DataFrame(table, dtype=object)))
