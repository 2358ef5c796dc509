"""Read PARSEME's cupt format: CoNLL-U Plus with a column of multiword expressions (MWEs)."""

import re
from collections.abc import Iterator
from dataclasses import dataclass

from lingblame.core.corpus import Block, Corpus
from lingblame.formats.conllu import COLUMNS, parse_conllu
from lingblame.formats.text import Text
from lingblame.support.errors import error_at

MWE_COLUMN = "PARSEME:MWE"
NO_MWE = "*"
UNANNOTATED = "_"

_CODE = re.compile(r"([0-9]{1,9})(?::(\S+))?")
_ROW_ID = re.compile(r"[0-9]+([-.][0-9]+)?")


@dataclass(frozen=True, slots=True)
class Mwe:
    category: str
    words: frozenset[int]
    """Indices into the columns of the corpus."""


@dataclass(frozen=True, slots=True)
class Row:
    """A word (ID `8`), an empty node (`8.1`) or a multiword token (`8-9`)."""

    line: int
    identifier: str
    form: str
    code: str


def parse_cupt(text: Text) -> Corpus:
    corpus = parse_conllu(text, (*COLUMNS, MWE_COLUMN), restarts=True)
    if MWE_COLUMN not in corpus.extra:
        raise error_at(text.name, 1, f"global.columns names no {MWE_COLUMN} column")
    if (corpus.extra[MWE_COLUMN] == UNANNOTATED).all():
        cause = f"{MWE_COLUMN} is _ throughout, as in a blind test file; a word outside all MWEs has *"
        raise error_at(text.name, corpus.line[0], cause)
    return corpus


def mwes_by_sentence(corpus: Corpus) -> list[list[Mwe]]:
    """The MWEs of each sentence, in the order of their first words."""
    sentences: list[dict[int, tuple[str, list[int]]]] = [{} for _ in range(corpus.sentence_count)]
    for word, cell in enumerate(corpus.extra[MWE_COLUMN].tolist()):
        if cell in (NO_MWE, UNANNOTATED):
            continue
        found = sentences[corpus.sentence[word]]
        for code in cell.split(";"):
            if not (match := _CODE.fullmatch(code)):
                cause = f"{MWE_COLUMN} is {cell[:40]!r}; expected *, or codes such as 1:VID or 1;2:LVC.full"
                raise error_at(corpus.name, corpus.line[word], cause)
            number, given = int(match[1]), match[2]
            category, words = found.setdefault(number, (given, []))
            if not category:
                raise error_at(
                    corpus.name, corpus.line[word], f"the first word of MWE {number} has no category"
                )
            if given not in (None, category) and not _has_restart(corpus, word):
                cause = f"MWE {number} has two categories, {category} and {given}"
                raise error_at(corpus.name, corpus.line[word], cause)
            words.append(word)
    return [[Mwe(category, frozenset(words)) for category, words in found.values()] for found in sentences]


def _has_restart(corpus: Corpus, word: int) -> bool:
    """Where IDs start again, so may the MWEs' numbers. The official scorer joins those that share one."""
    return sum(row.identifier == "1" for row in rows_of(corpus.blocks[corpus.sentence[word]])) > 1


def rows_of(block: Block) -> Iterator[Row]:
    """All rows of a sentence, including those that are no words."""
    indices = [block.columns.index(name) for name in ("ID", "FORM", MWE_COLUMN)]
    for number, line in enumerate(block.lines, block.first_line):
        cells = line.rstrip(" ").split("\t")
        if len(cells) == len(block.columns) and _ROW_ID.fullmatch(cells[indices[0]]):
            yield Row(number, *(cells[index] for index in indices))
