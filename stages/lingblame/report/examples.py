"""A corpus and its outputs' errors, packed for the browser, where `corpus.js` searches them.

Words are numbered through the corpus. A sentence is stored once, and an output as its departures from gold.
"""

from collections.abc import Mapping
from typing import Any

import numpy as np
import pandas as pd

from lingblame.conditions import quote_name
from lingblame.report.addresses import condition_key
from lingblame.report.reader import Reader, grouped
from lingblame.report.selections import Selections, as_columns

Columns = Mapping[str, Any]


def pack_corpus(reader: Reader, corpus: str) -> dict[str, Any]:
    """Call it when all pages that link to the corpus's examples are made, as it holds their conditions."""
    about = reader.corpora[corpus]
    sentences, words = (reader.columns(f"example_{part}", corpus=corpus) for part in ("sentences", "words"))
    lengths = np.bincount(words.pop("sentence") - 1, minlength=about["sentences"])
    if about["example"] != "tree":
        words |= reader.columns("example_labels", corpus=corpus)
    return {
        **{key: about[key] for key in ("example", "label_title", "wrong_means")},
        "stamp": reader.stamp(corpus),
        "sentences": {"length": lengths, **{name: _listed(each) for name, each in sentences.items()}},
        "words": _coded(words),
        "trees": _trees(reader.columns("example_trees", corpus=corpus), int(lengths.sum())),
        "encodings": {row["system"]: row["encoding"] for row in reader.rows("outputs", corpus)},
        **_departures(reader, corpus, Selections(reader, corpus, np.cumsum([0, *lengths]))),
        "own": _coded(reader.columns("example_output_words", corpus=corpus)),
        "extra": {
            name: {row["kind"]: [row["sentences"], row["errors"]] for row in rows}
            for name, rows in grouped(reader.rows("example_sentence_errors", corpus), "system").items()
        },
    }


def _departures(reader: Reader, corpus: str, selections: Selections) -> Columns:
    """The words on which each output departs from gold, and those of them that each condition selects."""
    details = {row["name"]: row["title"] for row in reader.rows("example_details", corpus)}
    further = [f"{quote_name(name)} AS {quote_name(f'detail {name}')}" for name in details]
    rows = reader.columns("example_departures", [*further, *as_columns(selections.on_output)], corpus=corpus)
    slots = selections.slots_of(rows)
    codes, systems = pd.factorize(rows["system"], sort=True)
    order = np.lexsort((slots, codes))
    rows, slots = {name: values[order] for name, values in rows.items()}, slots[order]
    holds = [rows.pop(f"#{number}") for number in range(len(selections.on_output))]
    bits = selections.bits(rows.pop("system"), slots, holds)
    own_slots = np.split(slots, np.cumsum(np.bincount(codes))[:-1]) if len(systems) else []
    del rows["sentence"], rows["position"]
    return {
        # Differences have fewer digits.
        "departing": [
            [system, np.diff(each, prepend=selections.first_slots[system])]
            for system, each in zip(systems, own_slots, strict=True)
        ],
        "departures": _coded(rows),
        "details": details,
        "first_slots": selections.first_slots,
        "conditions": {condition_key(text): {"text": text, **each} for text, each in bits},
    }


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
        coded[name] = {"values": values.tolist(), "codes": codes}
    return coded


def _listed(column: Any) -> list[Any]:
    return column.tolist() if np.ma.count(column) else []
