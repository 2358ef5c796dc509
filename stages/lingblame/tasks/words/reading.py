"""Read gold, training data and outputs for the tasks that judge a label on each word."""

import re
from dataclasses import replace
from typing import Annotated

from pydantic import BeforeValidator

from lingblame.core.corpus import NO_HEAD, Corpus
from lingblame.core.task import LenientOptions
from lingblame.formats.conllu import declared_columns, parse_conllu
from lingblame.formats.conllu_lenient import salvage_conllu
from lingblame.formats.frames import Frame
from lingblame.formats.inputs import Input
from lingblame.formats.text import Text
from lingblame.formats.treebanks import is_conllu, read_words
from lingblame.formats.word_tables import Labels, has_forms, has_labels, repeats_gold, words_or_text
from lingblame.support.errors import LingblameError
from lingblame.tasks.words.matching import read_or_advise
from lingblame.tasks.words.spelling import Renaming

_TWO_TREES = re.compile(r"(?:[^\t]*\t){6}(\d+\t[^\t]*)\t(?!\1$)\d+\t[^\t]*$")
_SAMPLE_LINES = 2_000
_Column = Annotated[
    int | str | None, BeforeValidator(lambda cell: int(cell) if str(cell).isdecimal() else cell)
]


class ColumnOptions(LenientOptions):
    tag_column: _Column = None
    """The name of the column that holds gold's labels, or its number from 1. By default it is recognised."""
    output_column: _Column = None
    """Likewise for the outputs, where it is another than gold's."""
    rename: Renaming = None


def read_gold_words(file: Input, judged: str, options: ColumnOptions) -> Corpus:
    gold = read_words(words_or_text(file), Labels((judged,), options.tag_column))
    if has_forms(gold):
        return gold
    note = f"{gold.name}: has labels but no words, so no cause that depends on the words can be found"
    return replace(gold, notes=(*gold.notes, note))


def own_output(gold: Corpus) -> list[str]:
    """The name of the system whose labels stand beside gold's, as in conlleval's input."""
    return ["system"]


def read_training_words(file: Input, judged: str, options: ColumnOptions, *, needs_labels: bool) -> Corpus:
    content = words_or_text(file)
    is_bare = isinstance(content, Frame) and not (
        needs_labels or options.tag_column or has_labels(content, judged)
    )
    corpus = read_words(content, None if is_bare else Labels((judged,), options.tag_column))
    if isinstance(content, Frame) and not has_forms(corpus):
        raise LingblameError(f"{corpus.name}: has no words; training data is needed for its words")
    return corpus


def read_labels(gold: Corpus, output: Input, judged: str, options: ColumnOptions) -> Corpus:
    """An output's labels stand where gold's do, unless that column is only a copy of gold's."""
    if output.from_model:
        return read_system(output, Labels((judged,), gold=gold))
    labels = Labels((judged,), options.output_column, gold, output.system, options.lenient)
    is_inherited = options.output_column is None and options.tag_column is not None and not output.stands_in
    inherited = replace(labels, column=options.tag_column, is_inherited=True)
    system = read_system(output, inherited if is_inherited else labels)
    if (output.stands_in or is_inherited) and repeats_gold(system, gold, judged):
        if output.stands_in:
            raise LingblameError(f"give at least one system: {output.name} holds no other labels than gold's")
        if not repeats_gold(read_system(output, labels), gold, judged):
            raise LingblameError(
                f"{output.name}: the column {options.tag_column} only repeats gold, which is not scored "
                "against itself; choose the output with the option output_column"
            )
    return system


def read_system(output: Input, labels: Labels) -> Corpus:
    content = words_or_text(output)
    if isinstance(content, Text) and "head" in labels.judged:
        _require_one_tree(content)

    def read(*, lenient: bool) -> Corpus:
        if isinstance(content, Text) and is_conllu(content, labels):
            return _conllu(content, needs_heads="head" in labels.judged, lenient=lenient)
        return read_words(content, replace(labels, lenient=lenient))

    return read_or_advise(read, lenient=labels.lenient)


def _require_one_tree(text: Text) -> None:
    """Some parsers leave gold in CoNLL-X's HEAD and write into PHEAD, and others do the reverse."""
    if any(map(_TWO_TREES.match, text.lines[:_SAMPLE_LINES])) and not declared_columns(text):
        raise LingblameError(
            f"{text.name}: columns 7 and 8 hold one tree, and columns 9 and 10 another. Put the output's "
            "into columns 7 and 8, and _ into 9 and 10"
        )


def _conllu(text: Text, *, needs_heads: bool, lenient: bool) -> Corpus:
    try:
        return parse_conllu(text)
    except LingblameError as fault:
        if not lenient:
            raise
        try:
            salvaged = salvage_conllu(text)
        except LingblameError:
            raise fault from None
        if needs_heads and (salvaged.head == NO_HEAD).all():
            raise
        return salvaged
