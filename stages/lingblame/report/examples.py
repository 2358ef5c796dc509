"""A corpus and its outputs' errors, packed for the browser, where `corpus.js` searches them.

Words are numbered through the corpus. A sentence is stored once, and an output as its departures from gold.
"""

from collections.abc import Mapping
from typing import Any

import numpy as np
import pandas as pd

from lingblame.core.corpus import ORIGINAL
from lingblame.report.reader import Reader, grouped
from lingblame.report.selections import Selections, as_columns
from lingblame.support.conditions import quote_name

Columns = Mapping[str, Any]


def pack_corpus(reader: Reader, corpus: str, conditions: list[str]) -> dict[str, Any]:
    """With the words that meet each of the conditions, which are those behind the pages' links."""
    about = reader.corpora[corpus]
    sentences, words = (reader.columns(f"example_{part}", corpus=corpus) for part in ("sentences", "words"))
    lengths = np.bincount(words.pop("sentence") - 1, minlength=about["sentences"])
    if about["example"] != "tree":
        words |= reader.columns("example_labels", corpus=corpus)
    gold = _coded(words)
    trees = _trees(reader.columns("example_trees", corpus=corpus), int(lengths.sum()))
    selections = Selections(reader, corpus, np.cumsum([0, *lengths]), conditions)
    return {
        **{key: about[key] for key in ("example", "label_title", "wrong_means")},
        "stamp": reader.stamp(corpus),
        "sentences": {"length": lengths, **{name: _listed(each) for name, each in sentences.items()}},
        "words": gold,
        "trees": trees,
        "encodings": {row["system"]: row["encoding"] for row in reader.rows("outputs", corpus)},
        **_departures(reader, corpus, selections, {**gold, **trees.get(ORIGINAL, {})}),
        "own": _coded(reader.columns("example_output_words", corpus=corpus)),
        "extra": {
            name: {row["kind"]: [row["sentences"], row["errors"]] for row in rows}
            for name, rows in grouped(reader.rows("example_sentence_errors", corpus), "system").items()
        },
    }


def _departures(reader: Reader, corpus: str, selections: Selections, gold: Columns) -> Columns:
    """The words on which each output departs from gold, and those of them that each condition selects."""
    details = {row["name"]: row["title"] for row in reader.rows("example_details", corpus)}
    further = [f"{quote_name(name)} AS {quote_name(f'detail {name}')}" for name in details]
    rows = reader.columns("example_departures", [*further, *as_columns(selections.on_output)], corpus=corpus)
    slots = selections.slots_of(rows)
    systems = pd.Index(list(selections.first_slots))
    codes = systems.get_indexer(rows["system"])
    cells = (slots - np.array([*selections.first_slots.values()], dtype=np.int64)[codes]) * len(
        systems
    ) + codes
    # Outputs err alike, so word by word the rows compress best.
    order = np.argsort(cells)
    rows = {name: values[order] for name, values in rows.items() if name not in ("sentence", "position")}
    holds = [rows.pop(f"#{number}") for number in range(len(selections.on_output))]
    departs = np.zeros(len(gold["form"]["codes"]) * len(systems), dtype=np.bool_)
    departs[cells] = True
    names, coded = rows.pop("system"), _coded(rows)
    keys = {name: coded[name]["codes"] for name in ("is_error", "forced_by", "error_kind")}
    word = cells[order] // len(systems)
    keys |= {name: gold[name]["codes"][word] for name in gold if name != "form"}
    # A predicted label is NULL both where it is gold's and where the word was not judged.
    predicted, label = coded["predicted_label"]["codes"], keys["relation" if "relation" in gold else "label"]
    keys["prediction"] = np.where(predicted > 0, 2 * predicted + 1, 2 * label * (keys["is_error"] > 0))
    return {
        **selections.pack(names, slots[order], holds, keys),
        "first_slots": list(selections.first_slots.items()),
        "departs": departs,
        "departures": coded,
        "details": details,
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
