"""The evaluated corpus behind the tables that `encode` made, wherever they are kept."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import replace
from itertools import pairwise
from typing import Any

import numpy as np

from lingblame.analysis.evaluated import EvaluatedCorpus, Output
from lingblame.core.corpus import NO_HEAD, ORIGINAL, Corpus
from lingblame.core.family import Column, WordColumn
from lingblame.core.items import Evaluation, Items
from lingblame.core.task import TOKEN_ACCURACY
from lingblame.features.table import FeatureTable
from lingblame.store.encode import COLUMN_USE, OUTPUT_KEYS, SENTENCE_KEYS
from lingblame.support.arrays import strings, unpack_array
from lingblame.tasks.registry import task_named

Columns = Mapping[str, Column]
Read = Callable[[str, Sequence[str] | None], Columns]
"""Gives some or all columns of one corpus's rows in a table, in their order, with NULL masked."""

_UNKNOWN = {"b": False, "i": 0, "f": np.nan, "O": None}
_TYPES = {"b": np.bool_, "i": np.int64, "f": np.float64, "O": object}


def decode(read: Read, *, errors_only: bool = False) -> EvaluatedCorpus:
    """With `errors_only`, an output says only which words are labelled and wrong, which is far quicker."""
    (facts,) = _records(read("corpora", None))
    tokens = read("tokens", None)
    words = _words(facts["corpus"], tokens, read("sentences", None))
    trees = {
        encoding: replace(words, head=_filled(tree["head"], "i"), relation=_filled(tree["relation"], "O"))
        for (encoding,), tree in _split({} if errors_only else read("trees", None), "encoding").items()
    }
    words = trees.pop(ORIGINAL, words)
    decoder = _errors if errors_only else _outputs
    outputs = dict(decoder(read, {ORIGINAL: words, **trees}))
    features = _features(read("features", ["word_type", "feature"]), _filled(tokens["word_type"], "i"))
    return EvaluatedCorpus(
        facts["corpus"],
        task_named(facts["task"]),
        words,
        features,
        outputs,
        facts["min_count"],
        trees,
    )


def _words(name: str, tokens: Columns, sentences: Columns) -> Corpus:
    line = _filled(tokens["line"], "i")
    form, lemma, upos, feats = (_filled(tokens[column], "O") for column in ("form", "lemma", "upos", "feats"))
    keys = {key: key for key in SENTENCE_KEYS}
    written_by = _filled(sentences["written_by"], "O") if _has(sentences, "written_by") else None
    metadata = {
        key: _filled(sentences[column], "O") for key, column in keys.items() if _has(sentences, column)
    }
    starts = np.searchsorted(tokens["sentence"], np.arange(len(sentences["sentence"]) + 1) + 1)
    unknown, head = strings(["_"] * len(line)), np.full(len(line), NO_HEAD)
    return Corpus(
        name,
        starts,
        line,
        form,
        lemma,
        upos,
        unknown,
        feats,
        head,
        unknown,
        metadata=metadata,
        written_by=written_by,
    )


def _features(pairs: Columns, word_type: Column) -> FeatureTable:
    names = sorted(set(pairs["feature"].tolist()))
    number = {name: index for index, name in enumerate(names)}
    matrix = np.zeros((int(word_type.max()) + 1, len(names)), dtype=np.bool_)
    matrix[pairs["word_type"], [number[name] for name in pairs["feature"].tolist()]] = True
    return FeatureTable(tuple(names), matrix, word_type)


def _errors(read: Read, golds: Mapping[str, Corpus]) -> Iterator[tuple[str, Output]]:
    words = golds[ORIGINAL]
    for (name,), rows in _split(
        read("outcomes", ["system", "sentence", "position", "is_error"]), "system"
    ).items():
        yield name, Output(words, Evaluation(Items.of(_spread(words, rows, "is_error", "f"))))


def _outputs(read: Read, golds: Mapping[str, Corpus]) -> Iterator[tuple[str, Output]]:
    outcomes = {(name, ""): rows for (name,), rows in _split(read("outcomes", None), "system").items()}
    outcomes |= _split(read("variant_outcomes", None), "system", "variant")  # type: ignore[arg-type]
    counts, extra = (
        _split(read(table, None), "system", "variant") for table in ("sentence_counts", "sentence_errors")
    )
    uses, word_columns = (
        _split(read("column_uses", None), "system"),
        _split(read("word_columns", None), "column_set"),
    )
    shared: dict[str, dict[str, WordColumn]] = {}
    for row in _records(read("systems", None)):
        name, words, column_set = row["system"], golds[row["encoding"]], row["column_set"]
        variants = {
            key[1]: _evaluation(words, rows, row["predicts"].split(), counts[key], extra.get(key, {}))
            for key, rows in outcomes.items()
            if key[0] == name
        }
        columns = _records(uses.get((name,), {}))
        if column_set not in shared:
            shared[column_set] = _columns(
                words, word_columns[column_set,], [each for each in columns if each["is_shared"]]
            )
        own = _columns(words, outcomes[name, ""], [each for each in columns if not each["is_shared"]])
        identity = {key: row[key] for key in OUTPUT_KEYS}
        yield name, Output(words, variants.pop(""), shared[column_set], own, **identity, variants=variants)


def _evaluation(
    words: Corpus, rows: Columns, predicts: list[str], counts: Columns, extra: Columns
) -> Evaluation:
    errors = {}
    for (kind,), found in _split(extra, "kind").items():
        errors[kind] = np.bincount(found["sentence"] - 1, found["errors"], words.sentence_count).astype(
            np.int64
        )
    kinds = (_spread(words, rows, column, "O", "") for column in ("error_kind", "forced_by"))
    return Evaluation(
        Items(
            _spread(words, rows, "is_error", "f"),
            _spread(words, rows, "in_budget", "b"),
            next(kinds),
            next(kinds),
            errors,
        ),
        counts={
            row["metric"]: unpack_array(row["counts"])
            for row in _records(counts)
            if row["metric"] != TOKEN_ACCURACY.name
        },
        label=_spread(words, rows, "label", "O") if _has(rows, "label") else None,
        predicted={
            key: _spread(words, rows, f"predicted_{key}", "i" if key == "head" else "O") for key in predicts
        },
    )


def _columns(words: Corpus, rows: Columns, uses: list[dict[str, Any]]) -> dict[str, WordColumn]:
    # The database spells a column as the first corpus that has it does.
    spelling = {name.lower(): name for name in rows}
    return {
        use["name"]: WordColumn(
            _spread(words, rows, spelling[use["name"].lower()], use["kind"]),
            COLUMN_USE.validate_json(use["use"]),
        )
        for use in uses
    }


def _spread(words: Corpus, rows: Columns, column: str, kind: str, unknown: Any = None) -> Column:
    """A value for each gold word, also where the rows are those of one system's own words."""
    values = _filled(rows[column], kind, unknown)
    if len(values) == len(words):
        return values
    spread = np.full(len(words), _UNKNOWN[kind] if unknown is None else unknown, values.dtype)
    spread[words.starts[rows["sentence"] - 1] + rows["position"] - 1] = values
    return spread


def _filled(column: Column, kind: str, unknown: Any = None) -> Column:
    known = ~np.ma.getmaskarray(column)
    values: Column = np.full(len(column), _UNKNOWN[kind] if unknown is None else unknown, _TYPES[kind])
    found = np.asarray(column)[known]
    # A column that is text in another corpus is text in the database.
    values[known] = found == "true" if kind == "b" and found.dtype == object else found
    return values


def _has(rows: Columns, column: str) -> bool:
    return column in rows and not np.ma.getmaskarray(rows[column]).all()


def _split(rows: Columns, *keys: str) -> dict[tuple[str, ...], Columns]:
    """Rows that agree in the keys lie together."""
    if not rows or not len(rows[keys[0]]):
        return {}
    changes = np.logical_or.reduce([rows[key][1:] != rows[key][:-1] for key in keys])
    edges = [0, *(np.flatnonzero(changes) + 1).tolist(), len(rows[keys[0]])]
    return {
        tuple(rows[key][start] for key in keys): {name: values[start:end] for name, values in rows.items()}
        for start, end in pairwise(edges)
    }


def _records(rows: Columns) -> list[dict[str, Any]]:
    return [
        dict(zip(rows, row, strict=True))
        for row in zip(*(each.tolist() for each in rows.values()), strict=True)
    ]
