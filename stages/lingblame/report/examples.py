"""A corpus and its outputs' errors for the browser, where `corpus.js` searches them.

Words are numbered through the corpus. A sentence is stored once, and an output as its departures from gold.
An ascending list of numbers is stored as its steps, which repeat and so compress well.
"""

from collections.abc import Mapping
from typing import Any

import numpy as np

from lingblame.report.addresses import condition_key
from lingblame.report.reader import Conditions, Reader, Row, where
from lingblame.report.terms import Terms
from lingblame.support.arrays import Ints
from lingblame.support.conditions import quote_name

_USERS_WORDS = 'SELECT system, sentence, position FROM marked WHERE "#chosen"'


def corpus_examples(reader: Reader, corpus: str, conditions: Conditions) -> Row:
    """With the words that meet each of the conditions, which are those behind the pages' links."""
    about, terms = reader.corpora[corpus], Terms(reader, corpus)
    sentences, words = (reader.columns(f"example_{part}", corpus=corpus) for part in ("sentences", "words"))
    lengths = np.bincount(words.pop("sentence") - 1, minlength=about["sentences"])
    if about["example"] != "tree":
        words |= reader.columns("example_labels", corpus=corpus)
    outputs = _Outputs(reader, corpus, np.cumsum([0, *lengths]), conditions)
    return {
        "example": "losses" if terms.is_continuous else about["example"],
        "terms": {
            "word": [terms.word, terms.words],
            "item": [terms.scale.item, terms.scale.items],
            "sentence": terms.sentence,
            "unit": terms.scale.unit,
            "definition": terms.definition,
        },
        "stamp": reader.stamp(corpus),
        "sentences": _listed({"length": lengths, **sentences}),
        "words": _listed(words),
        "trees": _trees(reader.columns("example_trees", corpus=corpus), int(lengths.sum())),
        "details": outputs.details,
        "conditions": {condition_key(each): each for _, each in sorted(conditions)},
        "outputs": {row["system"]: outputs.examples(row) for row in reader.rows("outputs", corpus)},
    }


class _Outputs:
    """The words on which a corpus's outputs depart from gold. With a continuous loss, all judged words do."""

    def __init__(self, reader: Reader, corpus: str, starts: Ints, conditions: Conditions) -> None:
        """`starts` has the number of each sentence's first word."""
        self._reader, self._corpus, self._starts, self._conditions = (
            reader,
            corpus,
            starts,
            sorted(conditions),
        )
        self.details = {row["name"]: row["title"] for row in reader.rows("example_details", corpus)}
        self._chosen_by_user = self._evaluate_hypotheses()
        reader.columns("set_aside_departures", corpus=corpus)

    def examples(self, output: Row) -> Row:
        reader, system = self._reader, output["system"]
        linked = [each for owner, each in self._conditions if owner == system]
        plain = [each for each in linked if each not in self._chosen_by_user]
        further = [f"{quote_name(name)} AS {quote_name(f'detail {name}')}" for name in self.details]
        further += [f'({condition}) IS TRUE AS "#{number}"' for number, condition in enumerate(plain)]
        rows = reader.columns("example_departures", further, system=system)
        words = self._words(rows.pop("sentence"), rows.pop("position"))
        holds = {condition: rows.pop(f"#{number}") for number, condition in enumerate(plain)}
        for condition in sorted(set(linked) - set(plain)):
            holds[condition] = np.isin(words, self._chosen_by_user[condition].get(system, []))
        extra = reader.of("example_sentence_errors", output)
        return {
            "encoding": output["encoding"],
            "words": _steps(words),
            "departures": _listed(rows),
            "selections": {condition_key(each): _steps(np.flatnonzero(holds[each])) for each in holds},
            "own": _listed(reader.columns("example_output_words", corpus=self._corpus, system=system)),
            "extra": {row["kind"]: [row["sentences"], row["errors"]] for row in extra},
        }

    def _evaluate_hypotheses(self) -> dict[str, dict[Any, Ints]]:
        """A user's expression may look beyond its own word, so it runs on all, in a sealed copy."""
        from lingblame.store.selection import Sandbox, copying

        reader, corpus = self._reader, self._corpus
        rows = [
            *reader.rows("hypotheses", corpus),
            *where(reader.rows("findings", corpus), kind="hypothesis"),
        ]
        sandbox = Sandbox(copying(reader.results, corpus))
        return {
            condition: {
                system: self._words(own["sentence"], own["position"])
                for system, own in sandbox.query(condition, _USERS_WORDS).groupby("system")
            }
            for condition in {row["where"] for row in rows} & {each for _, each in self._conditions}
        }

    def _words(self, sentences: Any, positions: Any) -> Ints:
        return np.asarray(self._starts[np.asarray(sentences) - 1] + np.asarray(positions) - 1)


def _trees(trees: dict[str, Any], words: int) -> Row:
    encodings = trees.pop("encoding")
    return {
        encodings[start]: _listed({name: values[start : start + words] for name, values in trees.items()})
        for start in range(0, len(encodings), words)
    }


def _steps(numbers: Ints) -> list[int]:
    return list(np.diff(numbers, prepend=0).tolist())


def _listed(columns: Mapping[str, Any]) -> dict[str, list[Any]]:
    """Without the columns that hold only NULL."""
    return {name: column.tolist() for name, column in columns.items() if np.ma.count(column)}
