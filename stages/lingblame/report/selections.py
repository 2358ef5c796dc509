"""Which words meet each condition behind a link, for the browser.

A condition on gold is worked out and stored once for all the outputs that share their gold columns.
"""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Sequence
from typing import Any

import numpy as np
import pandas as pd

from lingblame.report.addresses import condition_key
from lingblame.report.reader import Reader
from lingblame.support.arrays import Bools, Ints
from lingblame.support.conditions import quote_name

_NAMES = re.compile(r"""'[^']*'|"((?:[^"]|"")*)"|(\w+)""")
_TRIAL = 1000
"""Most keys fail within this many rows."""
_ACROSS_ROWS = {"over", "select", "from", "columns", "words"}
"""With one of these, a user's expression may look beyond its own row."""


class Selections:
    """A slot is a word in a set of gold columns, and a row is a word on which an output departs from gold."""

    def __init__(self, reader: Reader, corpus: str, starts: Ints, conditions: Sequence[str]) -> None:
        """`starts` has the number of each sentence's first word, and then the number of words."""
        self._reader, self._corpus, self._starts = reader, corpus, starts
        sets = {row["system"]: row["column_set"] for row in reader.rows("outputs", corpus)}
        names = sorted(set(sets.values()))
        self.first_slots = {system: names.index(name) * int(starts[-1]) for system, name in sets.items()}
        self._slots = len(names) * int(starts[-1])
        columns = {row["name"].lower(): row for row in reader.rows("word_columns")}
        self.on_output: list[str] = []
        """The caller evaluates these beside its rows."""
        self._on_gold: dict[tuple[str, ...], list[str]] = defaultdict(list)
        self._gold_columns: set[str] = set()
        self._used: dict[str, frozenset[str]] = {}
        self._across_rows: list[str] = []
        for condition in conditions:
            found = _NAMES.findall(condition)
            used = {(quoted.replace('""', '"') or bare).lower() for quoted, bare in found} & columns.keys()
            self._used[condition] = frozenset(used)
            if any(bare.lower() in _ACROSS_ROWS for _, bare in found):
                self._across_rows.append(condition)
            elif any(columns[name]["is_own"] for name in used):
                self.on_output.append(condition)
            else:
                self._gold_columns |= used
                # Searching a list is slow, so each distinct list is searched once.
                self._on_gold[tuple(sorted(used)) if "features" in used else ()].append(condition)

    def slots_of(self, rows: Mapping[str, Any]) -> Ints:
        codes, systems = pd.factorize(np.asarray(rows["system"]))
        first = np.array([self.first_slots[system] for system in systems], dtype=np.int64)[codes]
        return np.asarray(first + self._starts[np.asarray(rows["sentence"]) - 1] + rows["position"] - 1)

    def pack(
        self, systems: Any, slots: Ints, on_output: Sequence[Bools], keys: Mapping[str, Ints]
    ) -> dict[str, Any]:
        """From each row's system and slot, and whether each condition `on_output` holds for it.

        Conditions that read the same columns and exclude each other, as those for the relations do, share a
        layer, in which each has a code. `keys` are codes that the browser has for each row.
        """
        layers: list[Ints] = []
        alike: dict[frozenset[str], list[int]] = defaultdict(list)
        sizes: Counter[int] = Counter()
        conditions = {}
        for condition, holds in self._evaluate(systems, slots, on_output):
            chosen, places = np.flatnonzero(holds), alike[self._used[condition]]
            place = next((each for each in places if not layers[each][chosen].any()), len(layers))
            if place == len(layers):
                places.append(place)
                layers.append(np.zeros(len(slots), dtype=np.int32))
            sizes[place] += 1
            layers[place][chosen] = sizes[place]
            conditions[condition_key(condition)] = {"text": condition, "layer": place, "code": sizes[place]}
        keys = {**keys, "slot": np.unique(slots, return_inverse=True)[1]}
        return {"conditions": conditions, "layers": [_by_key(layer, keys) for layer in layers]}

    def _evaluate(self, systems: Any, slots: Ints, on_output: Sequence[Bools]) -> Iterator[tuple[str, Bools]]:
        yield from ((condition, holds[slots]) for condition, holds in self._evaluate_on_gold())
        yield from zip(self.on_output, on_output, strict=True)
        yield from ((each, self._evaluate_whole(each, systems, slots)) for each in self._across_rows)

    def _evaluate_on_gold(self) -> Iterator[tuple[str, Bools]]:
        if not self._on_gold:
            return
        systems = [row["system"] for row in self._reader.rows("gold_systems", self._corpus)]
        needed = map(quote_name, sorted(self._gold_columns - {"sentence", "position"}))
        self._reader.columns("set_aside_gold", needed, corpus=self._corpus, systems=systems)
        slots = self.slots_of(self._reader.columns("gold_places"))
        for columns, conditions in self._on_gold.items():
            further = as_columns(conditions)
            if columns:
                found = self._reader.columns("gold_groups", further, map(quote_name, columns))
                rows, sizes = np.concatenate(found["#rows"]), list(map(len, found["#rows"]))
            else:
                found = self._reader.columns("gold_rows", further)
                rows, sizes = found["#rows"], [1]
            for number, condition in enumerate(conditions):
                holds = np.zeros(self._slots, dtype=np.bool_)
                holds[slots[rows]] = np.repeat(found[f"#{number}"], sizes)
                yield condition, holds

    def _evaluate_whole(self, condition: str, systems: Any, slots: Ints) -> Bools:
        """On all the corpus's words, in the sealed copy in which the analysis evaluated it."""
        from lingblame.store.selection import Sandbox, copying

        query = 'SELECT system, sentence, position FROM marked WHERE "#chosen"'
        chosen = Sandbox(copying(self._reader.results, self._corpus)).query(condition, query)
        pairs = pd.MultiIndex.from_arrays([chosen["system"], self.slots_of(dict(chosen))])
        return np.asarray(pd.MultiIndex.from_arrays([systems, slots]).isin(pairs))


def _by_key(layer: Ints, keys: Mapping[str, Ints]) -> dict[str, Any]:
    """Where a key determines a layer, as FEATS do the case, a code for each of its values is enough."""
    for name, key in keys.items():
        codes = np.zeros(key.max(initial=0) + 1, dtype=layer.dtype)
        codes[key[:_TRIAL]] = layer[:_TRIAL]
        if np.array_equal(codes[key[:_TRIAL]], layer[:_TRIAL]):
            codes[key] = layer
            if np.array_equal(codes[key], layer):
                return {"by": name, "codes": codes}
    return {"by": "row", "codes": layer}


def as_columns(conditions: Sequence[str]) -> list[str]:
    """Named `#0`, `#1` and so on. The line break ends a comment."""
    return [f'({condition}\n) IS TRUE AS "#{number}"' for number, condition in enumerate(conditions)]
