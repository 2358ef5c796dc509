"""A corpus as a table of hashed word attributes. Heads and relations never enter it."""

from collections.abc import Callable
from hashlib import blake2b

import numpy as np

from lingblame.core.corpus import Corpus, split_feats
from lingblame.support.arrays import Bools, Ints, Strings, map_distinct
from lingblame.support.errors import error_at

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
