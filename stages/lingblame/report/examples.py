"""A corpus and all its outputs' errors, packed for the browser, where `corpus.js` searches them."""

from collections.abc import Hashable, Iterable, Sequence
from typing import Any, TypeVar

import numpy as np

from lingblame.report.addresses import examples_script
from lingblame.report.reader import Reader, Row

Key = TypeVar("Key", bound=Hashable)


def pack_corpus(reader: Reader, corpus: str) -> dict[str, Any]:
    """Words are numbered through the corpus. An output is stored as its departures from gold."""
    (sentences,), (words,), (types,) = (
        reader.rows(f"example_{part}", corpus) for part in ("sentences", "words", "types")
    )
    type_number = {word_type: number for number, word_type in enumerate(types["types"])}
    analyses: dict[tuple[str, str], int] = {}
    relations: dict[str | None, int] = {}
    packed = {
        "path": examples_script(corpus),
        **sentences,
        "types": [type_number[each] for each in words["types"]],
        "forms": types["forms"],
        "analysisOf": _numbered(zip(types["tags"], types["feats"], strict=True), analyses),
        "features": {
            row["feature"]: _gaps([type_number[each] for each in row["types"]])
            for row in reader.rows("example_features", corpus)
        },
        "trees": {
            row["encoding"]: {"heads": row["heads"], "relations": _numbered(row["relations"], relations)}
            for row in reader.rows("example_trees", corpus)
        },
        "outputs": [
            _pack_output(row, len(words["types"]), relations)
            for row in reader.rows("example_outputs", corpus)
        ],
    }
    return packed | {"analyses": list(analyses), "relations": list(relations)}


def _pack_output(output: Row, words: int, relations: dict[str | None, int]) -> dict[str, Any]:
    wrong = output["wrong"] or []
    order = np.argsort(wrong).tolist()
    with_arcs = order if order and output["heads"][0] is not None else []
    unlabelled = np.ones(words, dtype=np.bool_)
    unlabelled[output["labelled"] or []] = False
    return {
        "system": output["system"],
        "encoding": output["encoding"],
        "wrong": _gaps([wrong[index] for index in order]),
        "heads": [output["heads"][index] for index in with_arcs],
        "relations": _numbered((output["relations"][index] for index in with_arcs), relations),
        "unlabelled": _gaps(np.flatnonzero(unlabelled).tolist()),
    }


def _numbered(values: Iterable[Key], numbers: dict[Key, int]) -> list[int]:
    return [numbers.setdefault(value, len(numbers)) for value in values]


def _gaps(ascending: Sequence[int]) -> list[int]:
    """Differences have fewer digits."""
    return [number - before for before, number in zip([0, *ascending], ascending, strict=False)]
