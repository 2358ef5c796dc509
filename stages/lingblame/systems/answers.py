"""Read what a model answers, in whatever shape, and write it as the output that a task judges."""

import json
from collections.abc import Mapping, Sequence
from dataclasses import astuple, replace
from typing import Any

import numpy as np
import pandas as pd

from lingblame.core.corpus import NO_HEAD, STRING_COLUMNS, Corpus, Multiword
from lingblame.formats.conllu import parse_conllu
from lingblame.formats.entities import OUTSIDE, TAG
from lingblame.formats.frames import Frame
from lingblame.formats.given import as_input
from lingblame.formats.inputs import Input
from lingblame.formats.text import Text
from lingblame.formats.trees import require_heads
from lingblame.formats.word_tables import Labels, has_forms
from lingblame.support.arrays import strings
from lingblame.support.errors import LingblameError, error_at
from lingblame.support.files import hash_bytes
from lingblame.support.wording import counted
from lingblame.tasks.words.alignment import align
from lingblame.tasks.words.reading import read_system

_COLUMNS = (*STRING_COLUMNS, "head")


def read_answer(answer: Any, batch: Corpus, judged: tuple[str, ...], *, lenient: bool = False) -> Corpus:
    """The labelled words for a batch of passages. Unless `lenient`, they must spell its text."""
    if isinstance(answer, list | tuple) and all(isinstance(own, list | tuple) and not own for own in answer):
        _require_counts(len(answer), 0, batch)
    if not isinstance(answer, Corpus):
        given = answer if isinstance(answer, Input) else as_input(answer, "answer")
        blank = replace(batch, extra={TAG: strings([OUTSIDE] * len(batch))})
        answer = read_system(given, Labels(judged, gold=blank, lenient=lenient))
    words: Corpus = answer
    if not has_forms(words):
        _require_counts(words.sentence_count, len(words), batch)
        if not np.array_equal(words.starts, batch.starts):
            raise LingblameError("it gives some sentences too many labels, and others too few")
        words = replace(words, form=batch.form)
    if np.array_equal(words.form, batch.form) and np.array_equal(words.starts, batch.starts):
        return replace(words, multiwords=batch.multiwords)
    if not lenient and not np.array_equal(words.form, batch.form) and align(batch, words) is None:
        raise LingblameError(f"it answers with another text, {' '.join(words.form[:60])!r:.200}")
    return words


def _require_counts(answers: int, labels: int, batch: Corpus) -> None:
    if answers != batch.sentence_count:
        sizes = counted(answers, "answer"), counted(batch.sentence_count, "sentence")
        raise LingblameError("it gives {} for {}".format(*sizes))
    if labels != len(batch):
        raise LingblameError(f"it gives {counted(labels, 'label')} for {counted(len(batch), 'word')}")


def labelled_words(
    name: str, starts: Sequence[int], columns: Mapping[str, Sequence[Any]], tokens: Sequence[Multiword] = ()
) -> Corpus:
    """`columns` are named as in `Corpus`, or `TAG`. An empty cell is `_`."""
    size = starts[-1]
    own: dict[str, Any] = {
        column: strings([cell or "_" for cell in columns.get(column, [""] * size)])
        for column in STRING_COLUMNS
    }
    head = np.array(columns.get("head", [NO_HEAD] * size), np.int64)
    extra = {TAG: strings(columns[TAG])} if TAG in columns else {}
    line = np.arange(size) + 1
    return Corpus(name, np.array(starts), line, head=head, extra=extra, multiwords=tokens, unit="word", **own)


def packed(words: Corpus) -> bytes:
    columns = {name: getattr(words, name).tolist() for name in _COLUMNS}
    columns |= {TAG: words.extra[TAG].tolist()} if TAG in words.extra else {}
    return json.dumps([words.starts.tolist(), columns, list(map(astuple, words.multiwords))]).encode()


def unpacked(content: bytes, name: str) -> Corpus:
    starts, columns, tokens = json.loads(content)
    return labelled_words(name, starts, columns, [Multiword(*token) for token in tokens])


def plain_conllu(corpus: Corpus) -> str:
    """Words and multiword tokens only. DEPS, MISC, comments and empty nodes can all give gold away."""
    blank = ["_"] * len(corpus)
    heads = ["_" if head == NO_HEAD else str(head) for head in corpus.head.tolist()]
    tags = (corpus.form, corpus.lemma, corpus.upos, corpus.xpos, corpus.feats)
    columns = [map(str, corpus.position.tolist()), *tags, heads, corpus.relation, blank, blank]
    rows = ["\t".join(cells) + "\n" for cells in zip(*columns, strict=True)]
    for token in corpus.multiwords:
        span = f"{corpus.position[token.start]}-{corpus.position[token.end - 1]}"
        rows[token.start] = "\t".join([span, token.form, *"_" * 8]) + "\n" + rows[token.start]
    return "".join("".join(rows[words]) + "\n" for words in corpus.sentences())


def word_lines(corpus: Corpus, *, with_trees: bool) -> Corpus:
    """What a study's outside parsers and converters are shown: words with their tags, and no tokens."""
    bare = replace(corpus, multiwords=())
    return (
        bare
        if with_trees
        else replace(bare, head=np.full(len(bare), NO_HEAD), relation=strings(["_"] * len(bare)))
    )


def with_trees_of(corpus: Corpus, output: Text) -> Corpus:
    """Take heads and relations from a parser's output, which must hold the same words in the same order."""
    parsed = parse_conllu(output)
    shared = min(len(corpus), len(parsed))
    differs = (parsed.form[:shared] != corpus.form[:shared]) | (
        parsed.position[:shared] != corpus.position[:shared]
    )
    if differs.any():
        word = int(np.argmax(differs))
        raise error_at(
            output.name,
            parsed.line[word],
            f"has {parsed.form[word]!r} as word {parsed.position[word]}, where {corpus.name}, line "
            f"{corpus.line[word]}, has {corpus.form[word]!r} as word {corpus.position[word]}",
        )
    if len(parsed) != len(corpus):
        raise LingblameError(f"{output.name}: has {len(parsed)} words, and {corpus.name} has {len(corpus)}")
    require_heads(parsed)
    return replace(corpus, head=parsed.head, relation=parsed.relation)


def as_output(words: Corpus, name: str, judged: tuple[str, ...]) -> Input:
    content: Text | Frame
    if TAG in judged:
        table = {"sentence": words.sentence, "form": words.form, "ner_tags": words.extra[TAG]}
        content = Frame(name, pd.DataFrame(table, dtype=object))
    else:
        content = Text.of(plain_conllu(words), name)
    return Input("system", name, name, hash_bytes(packed(words)), content, from_model=True)
