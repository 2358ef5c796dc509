"""A corpus as numbers: a table of hashed word attributes and, apart from it, the training trees."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from hashlib import blake2b

import numpy as np

from lingblame.core.corpus import Corpus, split_feats
from lingblame.formats.trees import require_trees
from lingblame.papers.rehbein2017.parsers.settings import Progress
from lingblame.support.arrays import Bools, Ints, Strings, map_distinct, strings
from lingblame.support.errors import LingblameError, error_at

MAX_WORDS = 2_000
MAX_FEATS = 24

ATTRIBUTES = ("form", "lemma", "tag", "fine", "feats", "suffix", "shape", "ahead")
"""The first columns of the table, which templates can name."""
TAG = ATTRIBUTES.index("tag")
VERBS, MARKS, CONJUNCTIONS, FEAT_BITS, FEAT_COUNT, FIRST_FEAT = range(len(ATTRIBUTES), len(ATTRIBUTES) + 6)
"""Running counts of three word classes, then FEATS: as a bit set, its size, and each pair's hash."""


def sentence_tables(corpus: Corpus) -> list[Ints]:
    """One table for each sentence of n words, with n + 2 rows: the root, the words, and an end mark."""
    _refuse_long_sentences(corpus)
    table = _word_table(corpus)
    padded = np.zeros((len(corpus) + 2 * corpus.sentence_count, table.shape[1]), dtype=np.int64)
    padded[np.arange(len(corpus)) + 2 * corpus.sentence + 1] = table
    bounds = corpus.starts + 2 * np.arange(len(corpus.starts))
    padded[bounds[1:] - 1, : len(ATTRIBUTES)] = 1
    return np.split(padded, bounds[1:-1]) if corpus.sentence_count else []


def stable_hash(text: str) -> int:
    """Unlike `hash`, the same in every process."""
    return int.from_bytes(blake2b(text.encode(), digest_size=8).digest(), "big", signed=True)


def _word_table(corpus: Corpus) -> Ints:
    form = map_distinct(str.lower, corpus.form)
    tag = np.where(corpus.upos == "_", corpus.xpos, corpus.upos)
    feats = map_distinct(lambda field: "|".join(sorted(split_feats(field))), corpus.feats)
    verb, mark = (tag == "VERB") | (tag == "AUX"), tag == "PUNCT"
    attributes = {
        "form": form,
        "lemma": np.where(corpus.lemma == "_", map_distinct(_prefix, form), corpus.lemma),
        "tag": tag,
        "fine": tag + map_distinct(_syntactic_feats, feats),
        "feats": tag + feats,
        "suffix": map_distinct(_suffix, form),
        "shape": map_distinct(word_shape, corpus.form),
    }
    columns = {name: _code(stable_hash, values) for name, values in attributes.items()}
    columns["ahead"] = _ahead(corpus, verb, mark)
    counts = [_running_count(corpus, words) for words in (verb, mark, (tag == "CONJ") | (tag == "CCONJ"))]
    return np.column_stack([*(columns[name] for name in ATTRIBUTES), *counts, _feat_columns(feats)])


def _code(function: Callable[[str], int], values: Strings) -> Ints:
    items = values.tolist()
    codes = {value: function(value) for value in set(items)}
    return np.fromiter(map(codes.__getitem__, items), dtype=np.int64, count=len(items))


def _prefix(form: str) -> str:
    return form[: min(5, (len(form) + 1) // 2)]


def _suffix(form: str) -> str:
    return form[-min(3, (len(form) + 1) // 2) :]


def word_shape(form: str) -> str:
    return f"{form[:1].isupper()} {form.isupper()} {form.isalpha()} {form[:1].isdigit()} {min(len(form), 3)}"


def _syntactic_feats(feats: str) -> str:
    return "|".join(pair for pair in feats.split("|") if pair.startswith(("Case=", "VerbForm=", "PronType=")))


def _running_count(corpus: Corpus, words: Bools) -> Ints:
    total = np.concatenate([[0], np.cumsum(words)])
    counts: Ints = total[1:] - total[corpus.starts[corpus.sentence]]
    return counts


def _ahead(corpus: Corpus, verb: Bools, mark: Bools) -> Ints:
    """Code how many verbs follow each word before the next punctuation mark, and whether any comes later."""
    verbs = np.cumsum(verb)
    last = corpus.starts[corpus.sentence + 1] - 1
    marks = np.append(np.flatnonzero(mark), len(corpus))
    stop = np.minimum(marks[np.searchsorted(marks, np.arange(len(corpus)), side="right")], last)
    code: Ints = 2 + 2 * np.minimum(verbs[stop] - verbs, 2) + (verbs[last] > verbs[stop])
    return code


def _feat_columns(feats: Strings) -> Ints:
    fields = {field: index for index, field in enumerate(dict.fromkeys(feats.tolist()))}
    hashes = [[stable_hash(pair) for pair in split_feats(field)[:MAX_FEATS]] for field in fields]
    table = np.zeros((len(fields), 2 + max(map(len, hashes), default=0)), dtype=np.int64)
    for row, pairs in zip(table, hashes, strict=True):
        row[: 2 + len(pairs)] = sum({1 << pair % 63 for pair in pairs}), len(pairs), *pairs
    return table[_code(fields.__getitem__, feats)]


def _refuse_long_sentences(corpus: Corpus) -> None:
    lengths = np.diff(corpus.starts)
    if np.any(lengths > MAX_WORDS):
        sentence = np.argmax(lengths > MAX_WORDS)
        raise error_at(
            corpus.name,
            corpus.line[corpus.starts[sentence]],
            f"the sentence has {lengths[sentence]:,} words, and this parser takes at most {MAX_WORDS:,}; "
            "split it",
        )


MAX_LABELS = 1_000
HEAD, LABEL = 0, 1
"""The rows of a tree, an array of shape (2, n + 1). Its column 0 stands for the root and holds zeros."""


@dataclass(frozen=True)
class Labels:
    names: Strings
    allowed: Bools
    """Row 0 marks the labels that an arc between words may take; row 1 those of the root's arc."""

    def annotate(self, corpus: Corpus, trees: Sequence[Ints]) -> Corpus:
        arcs = np.concatenate([np.zeros((2, 0), dtype=np.int64), *(tree[:, 1:] for tree in trees)], axis=1)
        return replace(corpus, head=arcs[HEAD], relation=self.names[arcs[LABEL]])


@dataclass(frozen=True)
class Treebank:
    sentences: list[Ints]
    trees: list[Ints]
    labels: Labels

    @classmethod
    def of(cls, corpus: Corpus) -> "Treebank":
        if not len(corpus):
            raise LingblameError(f"{corpus.name}: there is no sentence to train on")
        require_trees(corpus)
        sentences = sentence_tables(corpus)
        # Numbered by first appearance, so that renaming a relation changes nothing else.
        numbers = {name: index for index, name in enumerate(dict.fromkeys(corpus.relation.tolist()))}
        if len(numbers) > MAX_LABELS:
            raise LingblameError(
                f"{corpus.name}: has {len(numbers):,} different relations, "
                f"and this parser takes at most {MAX_LABELS:,}"
            )
        arcs = np.stack([corpus.head, [numbers[name] for name in corpus.relation.tolist()]])
        trees = [np.zeros((2, len(words) - 1), dtype=np.int64) for words in sentences]
        for tree, words in zip(trees, corpus.sentences(), strict=True):
            _keep_one_root(arcs[HEAD, words])
            tree[:, 1:] = arcs[:, words]
        allowed = np.zeros((2, len(numbers)), dtype=np.bool_)
        allowed[(arcs[HEAD] == 0).astype(np.int64), arcs[LABEL]] = True
        if not allowed[0].any():
            allowed[0] = True
        return cls(sentences, trees, Labels(strings(list(numbers)), allowed))

    def schedule(
        self, epochs: int, random: np.random.Generator, progress: Progress | None = None
    ) -> Iterator[tuple[int, float]]:
        """Each epoch's sentence numbers in a new order, with the share of training that has passed."""
        size = len(self.trees)
        for epoch in range(epochs):
            for done, index in enumerate(random.permutation(size).tolist(), epoch * size):
                yield index, done / (epochs * size)
            if progress:
                progress(epoch + 1, epochs)


def _keep_one_root(heads: Ints) -> None:
    """Hang all other roots from the one with the most words below it."""
    roots = np.flatnonzero(heads == 0)
    if len(roots) > 1:
        top = np.where(heads == 0, np.arange(len(heads)), heads - 1)
        for _ in range(len(heads).bit_length()):
            top = top[top]
        main = np.bincount(top).argmax()
        heads[roots[roots != main]] = main + 1
