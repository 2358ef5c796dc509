"""An evaluated corpus as tables. `decode` is the way back."""

from collections.abc import Mapping
from typing import Any

import numpy as np
import pandas as pd
from pydantic import TypeAdapter

from lingblame.analysis.evaluate import Tabulated
from lingblame.analysis.evaluated import EvaluatedCorpus, Output
from lingblame.analysis.units import resampling_units
from lingblame.core.corpus import ORIGINAL, Corpus
from lingblame.core.family import Column, ColumnUse, WordColumn
from lingblame.core.items import Evaluation, OutputWords
from lingblame.core.task import TOKEN_ACCURACY
from lingblame.features.table import FeatureTable
from lingblame.support.arrays import pack_array, strings
from lingblame.support.tables import Rows, Tables, stack, stack_tables

SENTENCE_KEYS = ("sent_id", "document", "segment", "source")
OUTPUT_KEYS = ("parser", "encoding", "seed", "dev_score", "shared_dev_gain")
COLUMN_USE = TypeAdapter(ColumnUse)


def encode(tabulated: Tabulated) -> Tables:
    corpus = tabulated.corpus
    words, features = corpus.words, corpus.features
    types, columns = np.nonzero(features.matrix)
    text = {name: getattr(words, name) for name in ("form", "lemma", "upos", "feats")}
    trees = {ORIGINAL: words, **corpus.encodings} if corpus.task.read_splits else {}
    shared = {output.column_set: output.shared_columns for output in corpus.outputs.values()}
    return {
        **tabulated.provenance,
        **_task_tables(corpus, tabulated.facts),
        "sentences": _sentences(corpus),
        "tokens": _by_word(words, {**text, "word_type": features.word_type, "line": words.line}),
        "trees": stack(
            (
                (name, _by_word(words, {"head": each.head, "relation": each.relation}))
                for name, each in trees.items()
            ),
            "encoding",
        ),
        "features": pd.DataFrame(
            {"word_type": types, "feature": pd.Categorical.from_codes(columns, pd.Index(features.names))}
        ),
        "word_columns": stack(
            ((name, _by_word(words, _values(each))) for name, each in shared.items()), "column_set"
        ),
        **stack_tables(((name, _output_tables(corpus, name)) for name in corpus.outputs), "system"),
    }


def _task_tables(corpus: EvaluatedCorpus, facts: Mapping[str, object]) -> Tables:
    task = corpus.task
    about = {
        "headline": task.headline,
        "wrong_means": task.wording.wrong_means,
        "label_title": task.wording.label,
        "loss_title": task.scale.loss,
        "example": task.wording.example,
    }
    sizes = {
        "sentences": corpus.words.sentence_count,
        "words": len(corpus.words),
        "min_count": corpus.min_count,
    }
    return {
        "corpora": [{"task": task.name, "task_title": task.wording.title, **about, **sizes, **facts}],
        "corpus_metrics": [
            {
                "metric": metric.name,
                "title": metric.title,
                "higher_is_better": metric.higher_is_better,
                "is_tracked": metric.name in (task.headline, *task.tracked),
                "ordinal": place,
            }
            for place, metric in enumerate(dict.fromkeys((*task.metrics, TOKEN_ACCURACY)), 1)
        ],
    }


def _sentences(corpus: EvaluatedCorpus) -> Rows:
    words, units = corpus.words, resampling_units(corpus)
    columns: dict[str, Any] = {"sentence": np.arange(words.sentence_count) + 1}
    columns |= {key: words.metadata[key] for key in SENTENCE_KEYS if key in words.metadata}
    columns |= {"written_by": words.written_by} if corpus.has_own_words else {}
    return _frame(columns if units is None else {**columns, "unit": units})


def _output_tables(corpus: EvaluatedCorpus, name: str) -> Tables:
    output, words = corpus.outputs[name], corpus.words
    evaluation, features = output.evaluation, corpus.pruned_features(name)
    wrong = FeatureTable(features.names, features.matrix, corpus.features.word_type[evaluation.items.wrong])
    outcomes = _outcomes(words, evaluation, output.own_columns)
    if corpus.has_own_words:
        outcomes = outcomes[np.asarray(words.written_by == name)[words.sentence]]
    variants = {"": evaluation, **output.variants}
    identity = {key: getattr(output, key) for key in (*OUTPUT_KEYS, "column_set")}
    return {
        "systems": [{**identity, **evaluation.items.sizes(), "predicts": " ".join(evaluation.predicted)}],
        "outcomes": outcomes,
        "variant_outcomes": stack(
            ((key, _outcomes(words, each, {})) for key, each in output.variants.items()), "variant"
        ),
        "column_uses": _column_uses(output),
        "system_scores": _scores(corpus, evaluation),
        "sentence_counts": [
            {"variant": variant, "metric": metric, "counts": pack_array(counts)}
            for variant, each in variants.items()
            for metric, counts in corpus.counts(each).items()
        ],
        "sentence_errors": [
            {"variant": variant, "kind": kind, "sentence": sentence + 1, "errors": int(errors[sentence])}
            for variant, each in variants.items()
            for kind, errors in each.items.extra.items()
            for sentence in np.flatnonzero(errors).tolist()
        ],
        "system_features": pd.DataFrame(
            {"feature": features.names, "tokens": features.counts(), "errors": wrong.counts()}
        ),
        "output_words": _output_words(words, evaluation.output_words) if evaluation.output_words else [],
    }


def _outcomes(words: Corpus, evaluation: Evaluation, own: Mapping[str, WordColumn]) -> pd.DataFrame:
    items = evaluation.items
    columns = {
        "in_budget": items.in_budget,
        "error_kind": np.where(items.kind == "", strings([None]), items.kind),
        "forced_by": np.where(items.forced_by == "", strings([None]), items.forced_by),
        **({} if evaluation.label is None else {"label": evaluation.label}),
        **{f"predicted_{key}": values for key, values in evaluation.predicted.items()},
        **_values(own),
    }
    return _by_word(words, columns).assign(
        is_error=pd.arrays.BooleanArray(evaluation.items.wrong, ~evaluation.items.labelled)
    )


def _scores(corpus: EvaluatedCorpus, evaluation: Evaluation) -> Rows:
    rows = []
    for name, counts in evaluation.counts.items():
        metric = corpus.task.metric(name)
        sums = dict(zip(metric.parts, counts.sum(axis=0).tolist(), strict=True))
        rows.append(
            {"metric": name, "value": metric.of(counts)}
            | {key: sums.get(key) for key in ("correct", "gold", "predicted")}
        )
    return rows


def _column_uses(output: Output) -> Rows:
    return [
        {
            "name": name,
            "title": column.use.title,
            "is_shared": name in output.shared_columns,
            "kind": column.values.dtype.kind,
            "use": COLUMN_USE.dump_json(column.use).decode(),
        }
        for name, column in output.columns.items()
    ]


def _output_words(gold: Corpus, output: OutputWords) -> Rows:
    """Only for the sentences that the gold words and `outcomes` cannot show."""
    words, sentence, parent = output.words, output.gold_sentence, output.words.parent
    ordinal = np.arange(len(words)) - np.searchsorted(sentence, sentence) + 1
    is_inside = (parent >= 0) & (sentence[parent] == sentence)
    is_plain = (output.gold_word == gold.starts[sentence] + ordinal - 1) & (
        words.form == gold.form[output.gold_word]
    )
    differs = np.bincount(sentence, minlength=gold.sentence_count) != np.diff(gold.starts)
    differs[sentence[~is_plain | ((parent >= 0) & ~is_inside)]] = True
    columns = {
        "sentence": sentence + 1,
        "ordinal": ordinal,
        "form": words.form,
        "position": np.where(output.gold_word >= 0, gold.position[output.gold_word], np.nan),
    }
    if (words.head >= 0).any():
        columns["head"] = np.where(is_inside, ordinal[parent], np.where(words.head == 0, 0, -1))
        columns["head_form"] = np.where(parent >= 0, words.form[parent], strings([None]))
        columns["relation"] = words.relation
    return _frame({name: values[differs[sentence]] for name, values in columns.items()})


def _values(columns: Mapping[str, WordColumn]) -> dict[str, Any]:
    """In pandas' own types, which stay as they are when another output lacks the column."""
    return {
        name: pd.array(each.values) if each.values.dtype.kind in "bi" else each.values
        for name, each in columns.items()
    }


def _by_word(words: Corpus, columns: Mapping[str, Column]) -> pd.DataFrame:
    return _frame(
        {
            "sentence": words.sentence.astype(np.int32) + 1,
            "position": words.position.astype(np.int32),
            **columns,
        }
    )


def _frame(columns: Mapping[str, Any]) -> pd.DataFrame:
    """Text stays in object columns, since pandas would otherwise check and copy every string."""
    return pd.DataFrame(
        {name: pd.Series(values, dtype=values.dtype, copy=False) for name, values in columns.items()},
        copy=False,
    )
