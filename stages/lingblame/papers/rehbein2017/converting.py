"""Split a treebank, put it into each encoding, and measure the encodings."""

from collections.abc import Callable, Sequence
from dataclasses import asdict
from typing import TYPE_CHECKING, Any

import numpy as np

from lingblame.core.corpus import ORIGINAL, Corpus
from lingblame.formats.inputs import Input, with_role
from lingblame.formats.treebanks import Splits, read_splits
from lingblame.papers.rehbein2017 import ENCODING_ROLE
from lingblame.papers.rehbein2017.own import encode, restore
from lingblame.papers.rehbein2017.schemes import measures
from lingblame.papers.rehbein2017.schemes.encodings import convert, convert_back, version_of_scheme
from lingblame.support.tables import Tables
from lingblame.support.wording import counted

if TYPE_CHECKING:
    from lingblame.papers.rehbein2017.stages.convert import TreebankPlan

_SCORES = ("las", "uas", "las_no_punct", "uas_no_punct")
_ENTROPIES = ("ade", "ade_per_type", "ade_lexicalised", "head_entropy")


def convert_treebank(
    inputs: Sequence[Input], plan: "TreebankPlan", seed: int, keep: Callable[[str, str, Corpus], None]
) -> Tables:
    """`keep` gets the name of each encoding and part, with its trees."""
    treebank = [file for file in inputs if file.role != ENCODING_ROLE]
    given = read_splits(treebank, plan.split_by)
    version = version_of_scheme(_measured(given), plan.scheme) if plan.built_in else 0
    sizes = {
        f"{part}_{what}": count
        for part, each in given.for_training(plan.max_train_sentences).parts().items()
        for what, count in {"sentences": each.sentence_count, "words": len(each)}.items()
    }
    about = {
        **sizes,
        "ud_version": version or None,
        "measured_on": "test" if given.train is None else "train",
    }
    rows, notes = dict[str, dict[str, Any]](), list[dict[str, Any]]()
    for encoding in plan.encodings:
        encoded, restored, punctuation = given, None, plan.punctuation
        if own := plan.own.get(encoding):
            files = [file for file in with_role(inputs, ENCODING_ROLE) if file.system == encoding]
            texts, retagged = encode(own, treebank, files)
            encoded = read_splits(texts, plan.split_by)
            restored = restore(own, encoded.test) if own.back else None
            punctuation = own.options.get("punctuation", punctuation)
            notes += [_retagged_note(encoding, retagged)] if retagged else []
        elif encoding != ORIGINAL:
            encoded = _converted(given, encoding, version)
            restored = convert_back(encoded.test, encoding, version)
        for part, corpus in encoded.for_training(plan.max_train_sentences).parts().items():
            keep(encoding, part, corpus)
        rows[encoding] = about | _measure(_measured(given), _measured(encoded), punctuation, seed)
        if restored is not None:
            trip = asdict(measures.judge_trip(given.test, encoded.test, restored, plan.punctuation))
            rows[encoding] |= {
                f"round_trip_{key}" if key in _SCORES else key: each for key, each in trip.items()
            }
    encodings = [{"encoding": name, **row, **_changes(row, rows[ORIGINAL])} for name, row in rows.items()]
    return {"encodings": encodings, "notes": notes}


def _changes(row: dict[str, Any], orig: dict[str, Any]) -> dict[str, float]:
    return {f"{key}_change": row[key] - orig[key] for key in _ENTROPIES if None not in (row[key], orig[key])}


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
