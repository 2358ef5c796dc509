"""Stage `convert`: split each treebank of a group, write it in each encoding, and measure the encodings."""

from dataclasses import asdict
from pathlib import Path
from typing import Any

from lingblame.files import whole_folder
from lingblame.formats.conllu import write_conllu
from lingblame.formats.corpus import Corpus
from lingblame.pipeline.inputs import read_inputs
from lingblame.pipeline.plans import ConvertCorpus, ConvertPlan, read_plan
from lingblame.pipeline.splits import read_splits
from lingblame.pipeline.workers import fan_out
from lingblame.pipeline.workspace import Workspace, part_file
from lingblame.schemes import measures
from lingblame.schemes.encodings import convert
from lingblame.schemes.names import ORIGINAL
from lingblame.schemes.roundtrip import round_trip
from lingblame.schemes.versions import settle_version
from lingblame.seeds import derive_seed
from lingblame.store.tables import stack, write_tables


def run(workspace: Workspace, group: str) -> None:
    plan = read_plan(workspace, ConvertPlan, "convert", group)
    with (
        whole_folder(workspace.encodings(group)) as encodings,
        whole_folder(workspace.tables("convert", group)) as tables,
    ):
        jobs = [
            (name, corpus, workspace.treebank(group) / name, encodings, tables, derive_seed(plan.seed, "ade"))
            for name, corpus in plan.corpora.items()
        ]
        list(fan_out(_convert, jobs, len(jobs), "Converting"))


def _convert(
    name: str, plan: ConvertCorpus, treebank: Path, encodings: Path, tables: Path, seed: int
) -> None:
    given = read_splits(read_inputs(treebank), plan.split_by)
    parts = given.for_training(plan.max_train_sentences).parts()
    measured_on, measured = ("test", given.test) if given.train is None else ("train", given.train)
    converted = [encoding for encoding in plan.encodings if encoding != ORIGINAL]
    declared = {"ud1": 1, "ud2": 2}.get(plan.scheme)
    version = settle_version(measured, declared, "set its scheme to ud1 or ud2") if converted else None

    def encode(corpus: Corpus, encoding: str) -> Corpus:
        return convert(corpus, encoding, version) if version else corpus

    for encoding in plan.encodings:
        for part, corpus in parts.items():
            write_conllu(part_file(encodings, name, encoding, part), encode(corpus, encoding))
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
    write_tables(tables / name, {**rows, "round_trip_failures": failures}, corpus=name)


def _measure(original: Corpus, corpus: Corpus, punctuation: str, seed: int) -> dict[str, Any]:
    return {"dlm_ratio": measures.dlm_ratio(original, corpus), **measures.summary(corpus, seed, punctuation)}
