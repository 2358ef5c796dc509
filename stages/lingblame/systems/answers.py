"""Labelled words, as they pass to a model, from it, into the cache, and to the task that judges them."""

import json
from collections.abc import Mapping, Sequence
from dataclasses import astuple, replace
from typing import Any

import numpy as np
import pandas as pd

from lingblame.core.corpus import NO_HEAD, STRING_COLUMNS, Corpus, Multiword
from lingblame.formats.conllu import parse_conllu
from lingblame.formats.entities import TAG
from lingblame.formats.frames import Frame
from lingblame.formats.inputs import Input
from lingblame.formats.text import Text
from lingblame.formats.trees import require_heads
from lingblame.support.arrays import strings
from lingblame.support.errors import LingblameError, error_at
from lingblame.support.files import hash_bytes

_COLUMNS = (*STRING_COLUMNS, "head")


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
