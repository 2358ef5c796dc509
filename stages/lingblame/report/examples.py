"""A corpus and its outputs' errors, packed for the browser, where `corpus.js` searches them.

Words are numbered through the corpus. A sentence is stored once, and an output as its departures from gold.
"""

from collections.abc import Iterable, Mapping
from typing import Any

import numpy as np
import pandas as pd

from lingblame.arrays import Bools, Ints
from lingblame.conditions import quote_name
from lingblame.report.reader import Reader, grouped

Columns = Mapping[str, Any]


def pack_corpus(reader: Reader, corpus: str) -> dict[str, Any]:
    """Call it when all pages that link to the corpus's examples are made, as it holds their conditions."""
    about = reader.corpora[corpus]
    sentences, words = (reader.columns(f"example_{part}", corpus) for part in ("sentences", "words"))
    lengths = np.bincount(words.pop("sentence") - 1, minlength=about["sentences"])
    if about["example"] != "tree":
        words |= reader.columns("example_labels", corpus)
    details = {row["name"]: row["title"] for row in reader.rows("example_details", corpus)}
    conditions = reader.conditions_of(corpus)
    more = [
        *map(quote_name, details),
        *(f'({each}\n) IS TRUE AS "#{n}"' for n, each in enumerate(conditions)),
    ]
    departures = reader.columns("example_departures", corpus, more)
    word = (np.cumsum(lengths) - lengths)[departures.pop("sentence") - 1] + departures.pop("position") - 1
    system, systems = pd.factorize(departures.pop("system"), sort=True)
    order = np.lexsort((word, system))
    holds = {each: departures.pop(f"#{n}") for n, each in enumerate(conditions)}
    return {
        **{key: about[key] for key in ("example", "label_title", "wrong_means")},
        "stamp": reader.stamp(corpus),
        "sentences": {
            "length": lengths.tolist(),
            **{name: _listed(each) for name, each in sentences.items()},
        },
        "words": _coded(words),
        "trees": _trees(reader.columns("example_trees", corpus), int(lengths.sum())),
        "encodings": {row["system"]: row["encoding"] for row in reader.rows("outputs", corpus)},
        "systems": list(zip(systems.tolist(), np.bincount(system).tolist(), strict=True)),
        "departing": _gaps(word[order]),
        "departures": _coded({name: values[order] for name, values in departures.items()}),
        "details": details,
        "conditions": dict(_selections(holds, word, np.argsort(order))),
        "own": _coded(reader.columns("example_output_words", corpus)),
        "extra": {
            name: {row["kind"]: [row["sentences"], row["errors"]] for row in rows}
            for name, rows in grouped(reader.rows("example_sentence_errors", corpus), "system").items()
        },
    }


def _selections(holds: Mapping[str, Bools], word: Ints, place: Ints) -> Iterable[tuple[str, Columns]]:
    """A condition on gold holds for a word in all outputs or in none, and then the words are stored, once."""
    outputs = np.bincount(word)
    for condition, mask in holds.items():
        rows = np.flatnonzero(mask)
        hits = np.bincount(word[rows], minlength=len(outputs))
        words = np.flatnonzero(hits)
        is_shared = np.array_equal(hits[words], outputs[words])
        yield condition, {"words": _gaps(words)} if is_shared else {"rows": _gaps(np.sort(place[rows]))}


def _trees(trees: dict[str, Any], words: int) -> dict[str, Columns]:
    encodings = trees.pop("encoding")
    return {
        encodings[start]: _coded({name: values[start : start + words] for name, values in trees.items()})
        for start in range(0, len(encodings), words)
    }


def _coded(columns: Columns) -> Columns:
    """Each column as its distinct values, and for each row a number: 0 for NULL, otherwise from 1."""
    coded = {}
    for name, column in columns.items():
        known = ~np.ma.getmaskarray(column)
        codes = np.zeros(len(column), dtype=np.int64)
        found, values = pd.factorize(np.ma.getdata(column)[known])
        codes[known] = found + 1
        coded[name] = {"values": values.tolist(), "codes": codes.tolist() if len(values) else []}
    return coded


def _listed(column: Any) -> list[Any]:
    return column.tolist() if np.ma.count(column) else []  # type: ignore[no-any-return]


def _gaps(numbers: Ints) -> list[int]:
    """Differences have fewer digits."""
    return np.diff(numbers, prepend=0).tolist()  # type: ignore[no-any-return]
