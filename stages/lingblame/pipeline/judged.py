"""A corpus with its features and its judged systems, as `tabulate` writes it and later stages read it."""

from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from lingblame.arrays import Ints, strings
from lingblame.features.table import FeatureTable
from lingblame.formats.conllu import comment_values
from lingblame.formats.corpus import NO_HEAD, Corpus
from lingblame.schemes.names import ORIGINAL
from lingblame.stats.morphology import LabelledTokens
from lingblame.store.tables import Rows, read_table, stack
from lingblame.tasks.evaluation import Arcs, Counts, Evaluation


@dataclass(frozen=True)
class JudgedSystem:
    evaluation: Evaluation
    features: FeatureTable
    """Of the labelled words, after pruning."""
    parser: str | None = None
    encoding: str = ORIGINAL
    seed: int | None = None


@dataclass(frozen=True)
class Judged:
    gold: dict[str, Corpus]
    """By encoding. Only heads and relations differ."""
    features: FeatureTable
    systems: dict[str, JudgedSystem]

    def labelled(self, name: str) -> LabelledTokens:
        system = self.systems[name]
        kept = system.evaluation.labelled
        return LabelledTokens(
            system.features, system.evaluation.wrong[kept], self.gold[ORIGINAL].sentence[kept]
        )


def judged_tables(judged: Judged, *, has_trees: bool) -> dict[str, Rows]:
    words, features = judged.gold[ORIGINAL], judged.features
    place = {"sentence": _small(words.sentence + 1), "position": _small(words.position)}
    text = {name: _text(getattr(words, name)) for name in ("form", "lemma", "upos", "feats")}
    types, columns = np.nonzero(features.matrix)
    trees = (
        (encoding, pd.DataFrame({**place, "head": _small(gold.head), "relation": _text(gold.relation)}))
        for encoding, gold in judged.gold.items()
        if has_trees
    )
    per_system = {name: _system_tables(judged, name, place) for name in sorted(judged.systems)}
    identifiers = comment_values(words, "sent_id")
    return {
        "sentences": pd.DataFrame(
            {"sentence": np.arange(len(identifiers)) + 1, "sent_id": _text(identifiers)}
        ),
        "tokens": pd.DataFrame({**place, **text, "word_type": features.word_type, "line": words.line}),
        "trees": stack(trees, "encoding"),
        "features": pd.DataFrame(
            {"word_type": types, "feature": pd.Categorical.from_codes(columns, pd.Index(features.names))}
        ),
        **{
            table: stack(((name, tables[table]) for name, tables in per_system.items()), "system")
            for table in ("systems", "labels", "system_scores", "sentence_counts", "system_features")
        },
    }


def read_judged(folder: Path) -> Judged:
    tokens = read_table(folder, "tokens")
    words = _words(folder.name, tokens)
    gold = {ORIGINAL: words}
    for encoding, tree in _by(read_table(folder, "trees"), "encoding").items():
        head, relation = tree["head"].to_numpy(np.int64), tree["relation"].to_numpy(object)
        gold[encoding] = replace(words, head=head, relation=relation)
    pairs = read_table(folder, "features")
    column, names = pd.factorize(pairs["feature"], sort=True)
    matrix = np.zeros((int(tokens["word_type"].max()) + 1, len(names)), dtype=np.bool_)
    matrix[pairs["word_type"].to_numpy(), column] = True
    features = FeatureTable(tuple(names), matrix, tokens["word_type"].to_numpy(np.int64))
    labels, counts, kept = (
        _by(read_table(folder, table), "system") for table in ("labels", "sentence_counts", "system_features")
    )
    systems = {}
    for row in read_table(folder, "systems").to_dict("records"):
        name = row["system"]
        evaluation = _evaluation(words, labels.get(name), counts.get(name), row["unaligned"])
        chosen = np.flatnonzero(names.isin(kept[name]["feature"] if name in kept else []))
        pruned = FeatureTable(
            tuple(names[chosen]), matrix[:, chosen], features.word_type[evaluation.labelled]
        )
        parser, seed = (row["parser"], int(row["seed"])) if pd.notna(row["parser"]) else (None, None)
        systems[name] = JudgedSystem(evaluation, pruned, parser, row["encoding"], seed)
    return Judged(gold, features, systems)


def _system_tables(judged: Judged, name: str, place: dict[str, Any]) -> dict[str, Rows]:
    system = judged.systems[name]
    evaluation, features = system.evaluation, system.features
    kept = evaluation.labelled
    labels = {key: column[kept] for key, column in place.items()} | {"is_error": evaluation.wrong[kept]}
    if arcs := evaluation.arcs:
        labels |= {
            "predicted_head": _small(arcs.head[kept]),
            "predicted_relation": _text(arcs.relation[kept]),
        }
    wrong = FeatureTable(features.names, features.matrix, features.word_type[labels["is_error"]])
    summary = evaluation.summary()
    identity = {"parser": system.parser, "encoding": system.encoding, "seed": system.seed}
    counts = {
        metric: {"correct": each.correct, "gold": each.gold, "predicted": each.system}
        for metric, each in evaluation.counts.items()
    }
    return {
        "systems": [identity | {key: summary[key] for key in ("tokens", "errors", "unaligned")}],
        "labels": pd.DataFrame(labels),
        "system_scores": [
            {"metric": metric, "value": summary[metric]}
            | {key: int(part.sum()) for key, part in parts.items()}
            for metric, parts in counts.items()
        ],
        # One row holds a metric's counts for all sentences, as 32-bit integers.
        "sentence_counts": [
            {"metric": metric} | {key: part.astype("<i4").tobytes() for key, part in parts.items()}
            for metric, parts in counts.items()
        ],
        "system_features": pd.DataFrame(
            {"feature": features.names, "tokens": features.counts(), "errors": wrong.counts()}
        ),
    }


def _words(name: str, tokens: pd.DataFrame) -> Corpus:
    starts = np.append(np.flatnonzero(tokens["position"] == 1), len(tokens))
    form, lemma, upos, feats = (
        tokens[column].to_numpy(object) for column in ("form", "lemma", "upos", "feats")
    )
    unknown, head = strings(["_"] * len(tokens)), np.full(len(tokens), NO_HEAD)
    return Corpus(
        name, starts, tokens["line"].to_numpy(np.int64), form, lemma, upos, unknown, feats, head, unknown
    )


def _evaluation(
    words: Corpus, labels: pd.DataFrame | None, counts: pd.DataFrame | None, unaligned: int
) -> Evaluation:
    labelled, wrong, arcs = np.zeros(len(words), np.bool_), np.zeros(len(words), np.bool_), None
    if labels is not None:
        index = words.starts[labels["sentence"].to_numpy() - 1] + labels["position"].to_numpy() - 1
        labelled[index], wrong[index] = True, labels["is_error"].to_numpy()
        if "predicted_head" in labels:
            arcs = Arcs(np.full(len(words), -1), strings(["_"] * len(words)))
            arcs.head[index], arcs.relation[index] = labels["predicted_head"], labels["predicted_relation"]
    scores = {
        row["metric"]: Counts(
            *(np.frombuffer(row[key], "<i4").astype(np.int64) for key in ("correct", "gold", "predicted"))
        )
        for row in ([] if counts is None else counts.to_dict("records"))
    }
    return Evaluation(labelled, wrong, scores, unaligned, arcs=arcs)


def _by(frame: pd.DataFrame, column: str) -> dict[str, pd.DataFrame]:
    return {str(key): rows for key, rows in frame.groupby(column)} if len(frame) else {}


def _small(values: Ints) -> Any:
    return values.astype(np.int32)


def _text(values: Any) -> "pd.Series[Any]":
    """pandas would otherwise check and copy every string."""
    return pd.Series(values, dtype=object)
