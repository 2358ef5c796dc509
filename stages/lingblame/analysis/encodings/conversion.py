"""Put a treebank into each encoding, and measure what that does to its trees."""

from collections.abc import Callable
from dataclasses import asdict, dataclass
from typing import Any

from lingblame.formats.corpus import Corpus
from lingblame.formats.splits import Splits
from lingblame.schemes import measures
from lingblame.schemes.encodings import convert
from lingblame.schemes.names import ORIGINAL
from lingblame.schemes.roundtrip import round_trip
from lingblame.schemes.versions import version_of_scheme
from lingblame.tables import Tables, stack


@dataclass(frozen=True)
class Conversions:
    scheme: str
    punctuation: str
    split_by: str | None
    max_train_sentences: int | None
    encodings: list[str]


def convert_treebank(
    given: Splits, plan: Conversions, seed: int, keep: Callable[[str, str, Corpus], None]
) -> Tables:
    """`keep` gets the name of each encoding and part, with its trees."""
    parts = given.for_training(plan.max_train_sentences).parts()
    measured_on, measured = ("test", given.test) if given.train is None else ("train", given.train)
    converted = [encoding for encoding in plan.encodings if encoding != ORIGINAL]
    version = version_of_scheme(measured, plan.scheme) if converted else None

    def encode(corpus: Corpus, encoding: str) -> Corpus:
        return convert(corpus, encoding, version) if version else corpus

    for encoding in plan.encodings:
        for part, corpus in parts.items():
            keep(encoding, part, encode(corpus, encoding))
    trips = {encoding: round_trip(given.test, encoding, version) for encoding in converted if version}
    rows = {
        "splits": [
            {"split": part, "sentences": corpus.sentence_count, "words": len(corpus), "ud_version": version}
            for part, corpus in parts.items()
        ],
        "round_trips": [
            {"encoding": encoding, **{key: value for key, value in asdict(trip).items() if key != "failures"}}
            for encoding, trip in trips.items()
        ],
        "encoding_measures": [
            {"encoding": encoding, "measured_on": measured_on}
            | _measure(measured, encode(measured, encoding), plan.punctuation, seed)
            for encoding in plan.encodings
        ],
    }
    failures = stack(((encoding, trip.failures) for encoding, trip in trips.items()), "encoding")
    return {**rows, "round_trip_failures": failures}


def _measure(original: Corpus, corpus: Corpus, punctuation: str, seed: int) -> dict[str, Any]:
    return {"dlm_ratio": measures.dlm_ratio(original, corpus), **measures.summary(corpus, seed, punctuation)}
