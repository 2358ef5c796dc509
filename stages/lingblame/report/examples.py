"""A corpus and its outputs' errors for the browser, where `corpus.js` searches them.

Words are numbered through the corpus. A sentence is stored once, and an output as its departures from gold.
An ascending list of numbers is stored as its steps, which repeat and so compress well.
"""

from collections import defaultdict
from collections.abc import Iterator, Mapping
from itertools import chain
from typing import Any

import numpy as np
import pandas as pd

from lingblame.report.addresses import condition_key
from lingblame.report.reader import Conditions, Reader, Row, where
from lingblame.report.terms import Terms
from lingblame.support.arrays import Ints
from lingblame.support.conditions import quote_name

_USUAL_COLUMNS = ("forced_by", "in_budget", "is_error")
"""Most conditions read some of these. They have few values, so to group by all of them saves queries."""


def corpus_examples(reader: Reader, corpus: str, conditions: Conditions) -> Row:
    """With the words that meet each of the conditions, which are those behind the pages' links."""
    about, terms = reader.corpora[corpus], Terms(reader, corpus)
    sentences, words = (reader.columns(f"example_{part}", corpus=corpus) for part in ("sentences", "words"))
    lengths = np.bincount(words.pop("sentence") - 1, minlength=about["sentences"])
    if about["example"] != "tree":
        words |= reader.columns("example_labels", corpus=corpus)
    departures = _Departures(reader, corpus, np.cumsum([0, *lengths]), conditions)
    return {
        "example": "losses" if terms.is_continuous else about["example"],
        "hasWholeTexts": about["example"] == "item",
        "terms": {
            "word": [terms.word, terms.words],
            "item": [terms.scale.item, terms.scale.items],
            "sentence": terms.sentence,
            "unit": terms.scale.unit,
            "definition": terms.definition,
            "sides": about["sides"].split(", "),
        },
        "stamp": reader.stamp,
        "sentences": _listed({"length": lengths, **sentences}),
        "words": _listed(words),
        "trees": _trees(reader.columns("example_trees", corpus=corpus), int(lengths.sum())),
        "details": departures.details,
        "selections": departures.selections(),
        "outputs": {
            row["system"]: departures.of(row) for row in where(reader.rows("outputs", corpus), runs=None)
        },
    }


class _Departures:
    """A row for each word on which an output departs from gold, or has a continuous loss."""

    def __init__(self, reader: Reader, corpus: str, starts: Ints, conditions: Conditions) -> None:
        """`starts` has the number of each sentence's first word, and then the number of words."""
        self._reader, self._corpus, self._starts = reader, corpus, starts
        self._linked: dict[str, list[str]] = defaultdict(list)
        for system, condition in sorted(conditions):
            self._linked[condition].append(system)
        asked = [
            *reader.rows("hypotheses", corpus),
            *where(reader.rows("findings", corpus), kind="hypothesis"),
        ]
        self._users = sorted({row["where"] for row in asked} & self._linked.keys())
        self._by_columns: dict[tuple[str, ...], list[str]] = defaultdict(list)
        read = reader.columns("columns_read", conditions=sorted(self._linked.keys() - set(self._users)))
        for condition, used in zip(read["condition"], read["names"], strict=True):
            own = {"features#" if name == "features" else name for name in (*used, *_USUAL_COLUMNS)}
            self._by_columns[tuple(map(quote_name, sorted(own)))].append(condition)
        self.details = {row["name"]: row["title"] for row in reader.rows("example_details", corpus)}
        further = [f"{quote_name(name)} AS {quote_name(f'#detail {name}')}" for name in self.details]
        reader.columns("set_aside_features", corpus=corpus)
        reader.columns(
            "set_aside_departures",
            [*further, *sorted(set(chain(*self._by_columns)) - {quote_name("features#")})],
            corpus=corpus,
        )
        columns = reader.columns("example_departures")
        self._columns = {name.removeprefix("#"): values for name, values in columns.items()}
        self._words = self._numbers(self._columns.pop("sentence"), self._columns.pop("position"))
        names = [row["system"] for row in reader.rows("outputs", corpus)]
        self._owners = pd.Index(names).get_indexer(self._columns.pop("system"))
        self._codes = {name: code for code, name in enumerate(names)}
        self._rows: dict[Any, Ints] = {
            name: np.flatnonzero(self._owners == code) for name, code in self._codes.items()
        }
        self._departs = np.zeros((len(names), starts[-1]), dtype=np.bool_)
        self._departs[self._owners, self._words] = True

    def of(self, output: Row) -> Row:
        system, extra = output["system"], self._reader.of("example_sentence_errors", output)
        return {
            "encoding": output["encoding"],
            "words": _steps(self._words[self._rows[system]]),
            "departures": _listed(
                {name: values[self._rows[system]] for name, values in self._columns.items()}
            ),
            "own": _listed(self._reader.columns("example_output_words", corpus=self._corpus, system=system)),
            "extra": {row["kind"]: [row["sentences"], row["errors"]] for row in extra},
        }

    def selections(self) -> Row:
        evaluated = chain(self._evaluate_stored(), self._evaluate_users())
        return {condition_key(condition): self._selection(condition, rows) for condition, rows in evaluated}

    def _selection(self, condition: str, rows: Ints) -> Row:
        """Outputs mostly agree on which `rows` meet it, so it has the majority's words, and exceptions."""
        systems = self._linked[condition]
        words, places = np.unique(self._words[rows], return_inverse=True)
        meets = np.zeros((len(self._codes), len(words)), dtype=np.bool_)
        meets[self._owners[rows], places] = True
        voters = [self._codes[system] for system in systems]
        meets, departs = meets[voters], self._departs[:, words][voters]
        is_usual = 2 * meets.sum(axis=0) > departs.sum(axis=0)
        exceptions = zip(systems, departs & (meets != is_usual), strict=True)
        return {
            "condition": condition,
            "words": _steps(words[is_usual]),
            "exceptions": {system: _steps(words[own]) for system, own in exceptions},
        }

    def _evaluate_stored(self) -> Iterator[tuple[str, Ints]]:
        """Once for each distinct combination of the columns that a condition reads, since those are few."""
        for names, conditions in self._by_columns.items():
            further = [f'({condition}) IS TRUE AS "#{number}"' for number, condition in enumerate(conditions)]
            groups = self._reader.columns("departures_alike", further, names)
            for number, each in enumerate(conditions):
                yield each, np.concatenate([np.zeros(0, np.int64), *groups["#rows"][groups[f"#{number}"]]])

    def _evaluate_users(self) -> Iterator[tuple[str, Ints]]:
        """A user's expression may look beyond its own word, so it runs on all, in a sealed copy."""
        from lingblame.store.selection import CHOSEN_WORDS, Sandbox, copying

        sandbox = Sandbox(copying(self._reader.results, self._corpus))
        for condition in self._users:
            holds = np.zeros(len(self._words), dtype=np.bool_)
            for system, chosen in sandbox.query(condition, CHOSEN_WORDS).groupby("system"):
                rows = self._rows[system]
                holds[rows] = np.isin(
                    self._words[rows], self._numbers(chosen["sentence"], chosen["position"])
                )
            yield condition, np.flatnonzero(holds)

    def _numbers(self, sentences: Any, positions: Any) -> Ints:
        return np.asarray(self._starts[np.asarray(sentences) - 1] + np.asarray(positions) - 1)


def _trees(trees: dict[str, Any], words: int) -> Row:
    encodings = trees.pop("encoding")
    return {
        encodings[start]: _listed({name: values[start : start + words] for name, values in trees.items()})
        for start in range(0, len(encodings), words)
    }


def _steps(numbers: Ints) -> list[int]:
    return [*numbers[:1].tolist(), *(numbers[1:] - numbers[:-1]).tolist()]


def _listed(columns: Mapping[str, Any]) -> dict[str, list[Any]]:
    """Without the columns that hold only NULL."""
    return {name: column.tolist() for name, column in columns.items() if np.ma.count(column)}
