"""Put a treebank into each encoding, and measure what that does to its trees."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import asdict, dataclass, field
from typing import Any

import numpy as np

from lingblame.core.corpus import ORIGINAL, Corpus
from lingblame.formats.inputs import Input, with_role
from lingblame.formats.treebanks import Splits, read_splits
from lingblame.papers.rehbein2017.own import ROLE, OwnEncoding
from lingblame.papers.rehbein2017.schemes import measures
from lingblame.papers.rehbein2017.schemes.encodings import convert, convert_back
from lingblame.papers.rehbein2017.schemes.roundtrip import RoundTrip, judge_trip
from lingblame.papers.rehbein2017.schemes.versions import version_of_scheme
from lingblame.support.tables import Tables, stack
from lingblame.support.wording import counted


@dataclass(frozen=True)
class Conversions:
    scheme: str
    punctuation: str
    split_by: str | None
    max_train_sentences: int | None
    encodings: list[str]
    """`orig`, the built-in conversions and the user's own."""
    own: Mapping[str, OwnEncoding] = field(default_factory=dict)

    @property
    def built_in(self) -> list[str]:
        return [encoding for encoding in self.encodings if encoding not in (ORIGINAL, *self.own)]


def convert_treebank(
    inputs: Sequence[Input], plan: Conversions, seed: int, keep: Callable[[str, str, Corpus], None]
) -> Tables:
    """`keep` gets the name of each encoding and part, with its trees."""
    treebank = [file for file in inputs if file.role != ROLE]
    given = read_splits(treebank, plan.split_by)
    version = version_of_scheme(_measured(given), plan.scheme) if plan.built_in else 0
    trips: dict[str, RoundTrip] = {}
    rows: dict[str, list[dict[str, Any]]] = {"encoding_measures": [], "notes": []}
    for encoding in plan.encodings:
        encoded, restored, punctuation = given, None, plan.punctuation
        if own := plan.own.get(encoding):
            files = [file for file in with_role(inputs, ROLE) if file.system == encoding]
            texts, retagged = own.encode(treebank, files)
            encoded = read_splits(texts, plan.split_by)
            restored = own.convert_back(encoded.test) if own.back else None
            punctuation = own.options.get("punctuation", punctuation)
            rows["notes"] += [_retagged_note(encoding, retagged)] if retagged else []
        elif encoding != ORIGINAL:
            encoded = _converted(given, encoding, version)
            restored = convert_back(encoded.test, encoding, version)
        for part, corpus in encoded.for_training(plan.max_train_sentences).parts().items():
            keep(encoding, part, corpus)
        if restored is not None:
            trips[encoding] = judge_trip(given.test, encoded.test, restored, plan.punctuation)
        rows["encoding_measures"].append(
            {"encoding": encoding, "measured_on": "test" if given.train is None else "train"}
            | _measure(_measured(given), _measured(encoded), punctuation, seed)
        )
    rows["splits"] = [
        {"split": part, "sentences": each.sentence_count, "words": len(each), "ud_version": version or None}
        for part, each in given.for_training(plan.max_train_sentences).parts().items()
    ]
    rows["round_trips"] = [
        {"encoding": encoding, **{key: value for key, value in asdict(trip).items() if key != "failures"}}
        for encoding, trip in trips.items()
    ]
    failures = stack(((encoding, trip.failures) for encoding, trip in trips.items()), "encoding")
    return {**rows, "round_trip_failures": failures}


def _converted(given: Splits, encoding: str, version: int) -> Splits:
    parts = {part: convert(corpus, encoding, version) for part, corpus in given.parts().items()}
    return Splits(parts.get("train"), parts.get("dev"), parts["test"])


def _measured(splits: Splits) -> Corpus:
    return splits.test if splits.train is None else splits.train


def _measure(original: Corpus, corpus: Corpus, punctuation: str, seed: int) -> dict[str, Any]:
    same_head = corpus.head == original.head
    return {
        "dlm_ratio": measures.dlm_ratio(original, corpus),
        **measures.summary(corpus, seed, punctuation),
        "same_head_percent": 100 * np.mean(same_head),
        "same_arc_percent": 100 * np.mean(same_head & (corpus.relation == original.relation)),
    }


def _retagged_note(encoding: str, words: int) -> dict[str, Any]:
    note = (
        f"the encoding {encoding} gives {counted(words, 'word')} other UPOS or FEATS; "
        "only its heads and relations are used, with the treebank's own tags"
    )
    return {"note": note, "undermines": False}
