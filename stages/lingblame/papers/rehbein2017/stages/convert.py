"""Stage `convert`: split each treebank of a group, write it in each encoding, and measure the encodings."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import asdict, dataclass, field
from pathlib import Path
from typing import TYPE_CHECKING, Any

import numpy as np

from lingblame.core.corpus import ORIGINAL, Corpus
from lingblame.formats.conllu import write_conllu
from lingblame.formats.inputs import Input, with_role
from lingblame.formats.text import write_text
from lingblame.formats.treebanks import Splits, read_splits
from lingblame.papers.rehbein2017.own import ROLE, OwnEncoding
from lingblame.papers.rehbein2017.schemes import measures
from lingblame.papers.rehbein2017.schemes.encodings import convert, convert_back, version_of_scheme
from lingblame.store.parquet import write_tables
from lingblame.study.workspace import Plans, Workspace, part_file, read_inputs, read_plan
from lingblame.support.files import atomic_folder, derive_seed
from lingblame.support.tables import Tables
from lingblame.support.wording import counted
from lingblame.support.workers import fan_out
from lingblame.systems.commands import possible_files

if TYPE_CHECKING:
    from lingblame.study.model import Study

_SCORES = ("las", "uas", "las_no_punct", "uas_no_punct")
_ENTROPIES = ("ade", "ade_per_type", "ade_lexicalised", "head_entropy")


@dataclass(frozen=True)
class TreebankPlan:
    """How one treebank is split and encoded."""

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


@dataclass(frozen=True)
class ConvertPlan:
    seed: int
    corpora: dict[str, TreebankPlan]

    def possible_files(self) -> list[str]:
        own = [each for corpus in self.corpora.values() for each in corpus.own.values()]
        return possible_files(*(command for each in own for command in (each.convert, each.back)))


def plans(study: "Study") -> Plans[ConvertPlan]:
    return {
        (group,): ConvertPlan(
            study.seed,
            {
                name: TreebankPlan(
                    each.parsing.scheme,
                    each.parsing.punctuation,
                    each.split_by,
                    each.max_train_sentences,
                    each.all_encodings,
                    each.own_settings,
                )
                for name, each in members.items()
                if each.is_trainable or each.encodings or each.own_encodings
            },
        )
        for group, members in study.groups.items()
    }


def run(workspace: Workspace, group: str) -> None:
    plan = read_plan(workspace, ConvertPlan, "convert", group)
    with (
        atomic_folder(workspace.encodings(group)) as encodings,
        atomic_folder(workspace.tables("convert", group)) as tables,
    ):
        # DVC warns of an empty folder.
        for folder in (encodings, tables):
            write_text(folder / "corpora.txt", "".join(f"{name}\n" for name in plan.corpora))
        jobs = [
            (name, corpus, workspace.treebank(group) / name, encodings, tables, derive_seed(plan.seed, "ade"))
            for name, corpus in plan.corpora.items()
        ]
        list(fan_out(_convert, jobs, len(jobs), "Converting"))


def _convert(name: str, plan: TreebankPlan, treebank: Path, encodings: Path, tables: Path, seed: int) -> None:
    def keep(encoding: str, part: str, corpus: Corpus) -> None:
        write_conllu(part_file(encodings, name, encoding, part), corpus)

    write_tables(tables / name, convert_treebank(read_inputs(treebank), plan, seed, keep), corpus=name)


def convert_treebank(
    inputs: Sequence[Input], plan: TreebankPlan, seed: int, keep: Callable[[str, str, Corpus], None]
) -> Tables:
    """`keep` gets the name of each encoding and part, with its trees."""
    treebank = [file for file in inputs if file.role != ROLE]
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
            files = [file for file in with_role(inputs, ROLE) if file.system == encoding]
            texts, retagged = own.encode(treebank, files)
            encoded = read_splits(texts, plan.split_by)
            restored = own.convert_back(encoded.test) if own.back else None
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
