"""The tables that hold an evaluated corpus, and the corpus that they hold, in Parquet or in a database."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import replace
from itertools import pairwise
from typing import Any

import numpy as np
import pandas as pd
from pydantic import TypeAdapter

from lingblame.analysis.evaluate import evaluate_corpus
from lingblame.analysis.evaluated import EvaluatedCorpus, Output
from lingblame.analysis.gold import Gold
from lingblame.core.corpus import NO_HEAD, ORIGINAL, Corpus
from lingblame.core.family import Column, ColumnUse, WordColumn
from lingblame.core.items import Evaluation, Items, OutputWords
from lingblame.core.scale import LOGIT
from lingblame.core.task import TOKEN_ACCURACY, Task
from lingblame.features.table import FeatureTable, category_of
from lingblame.formats.inputs import Input
from lingblame.support.arrays import pack_array, strings, unpack_array
from lingblame.support.errors import LingblameError
from lingblame.support.tables import Rows, Tables, stack, stack_tables
from lingblame.tasks.registry import task_named

Columns = Mapping[str, Column]
Codes = Mapping[str, pd.CategoricalDtype]
Read = Callable[[str, Sequence[str] | None], Columns]
"""Gives some or all columns of one corpus's rows in a table, in their order, with NULL masked."""

_TOKEN_KEYS = ("form", "lemma", "upos", "feats")
_SENTENCE_KEYS = ("sent_id", "document", "segment", "source")
_OUTPUT_KEYS = ("parser", "encoding", "run_of", "seed", "dev_score", "shared_dev_gain")
_USE = TypeAdapter(ColumnUse)
# By NumPy's kind: the type of a column, and what stands for NULL in it.
_KINDS = {"b": (np.bool_, False), "i": (np.int64, 0), "f": (np.float64, np.nan), "O": (object, None)}


def describe_task(task: Task) -> dict[str, object]:
    """Its columns of the table `corpora`."""
    wording, scale, headline = task.wording, task.scale, task.metric(task.headline)
    return {
        "task": task.name,
        "task_title": wording.title,
        "headline": headline.name,
        "headline_title": headline.title,
        "higher_is_better": headline.higher_is_better,
        "wrong_means": wording.wrong_means,
        "label_title": wording.label,
        "sentence_title": wording.sentence,
        "example": wording.example,
        "sides": ", ".join(wording.sides),
        "loss_title": scale.loss,
        "item_title": scale.item,
        "items_title": scale.items,
        "loss_unit": scale.unit,
        "is_continuous": scale.link is not LOGIT,
    }


def tabulate(
    name: str, gold: Gold, inputs: Sequence[Input], min_count: int, trained: Mapping[str, Output]
) -> tuple[EvaluatedCorpus, Tables]:
    """Evaluate the given outputs and those of a study's `trained` parsers: the first step of any analysis."""
    corpus, provenance = evaluate_corpus(name, gold, inputs, min_count, trained)
    return corpus, {**provenance, **_corpus_tables(corpus, gold.facts)}


def _corpus_tables(corpus: EvaluatedCorpus, facts: Mapping[str, object]) -> Tables:
    words, features, units = corpus.words, corpus.features, corpus.clusters.unit
    types, columns = np.nonzero(features.matrix)
    sizes = {
        "sentences": words.sentence_count,
        "words": len(words),
        "min_count": corpus.min_count,
        "unit": corpus.clusters.unit_name,
        "units": words.sentence_count if units is None else int(units.max()) + 1,
    }
    sentences = {
        "sentence": np.arange(words.sentence_count) + 1,
        **{key: words.metadata.get(key) for key in _SENTENCE_KEYS},
        "written_by": words.written_by,
        "unit": units,
        "text": _texts(words),
    }
    tokens = {**{key: getattr(words, key) for key in (*_TOKEN_KEYS, "line")}, "word_type": features.word_type}
    tokens |= {"head": words.head, "relation": words.relation} if corpus.task.read_splits else {}
    sets = {output.column_set: output for output in corpus.outputs.values()}
    codes = _codes(corpus)
    own = {name: _output_tables(corpus, name, codes) for name in corpus.outputs}
    own |= {
        name: _mean_tables([own[run] for run in runs])
        for name, runs in corpus.systems.items()
        if name not in own
    }
    return {
        "corpora": [{**describe_task(corpus.task), **sizes, **facts}],
        "sentences": _frame(sentences),
        "tokens": _by_word(words, tokens),
        "features": pd.DataFrame(
            {"word_type": types, "feature": pd.Categorical.from_codes(columns, pd.Index(features.names))}
        ),
        "word_columns": stack(((name, _shared(output)) for name, output in sets.items()), "column_set"),
        **stack_tables(sorted(own.items()), "system"),
    }


def _texts(words: Corpus) -> Column:
    given = words.metadata.get("text", [None] * words.sentence_count)
    return strings(
        [text or " ".join(words.form[own]) for text, own in zip(given, words.sentences(), strict=True)]
    )


def _shared(output: Output) -> Rows:
    words = output.words
    tree = {"head": pd.array(words.head), "relation": words.relation} if output.evaluation.has_trees else {}
    return _by_word(words, {**tree, **_values(output.shared_columns)})


def _judgements(evaluation: Evaluation) -> dict[str, Column]:
    items, predicted = evaluation.items, evaluation.predicted
    return {
        "error_kind": np.where(items.kind == "", strings([None]), items.kind),
        "forced_by": np.where(items.forced_by == "", strings([None]), items.forced_by),
        **({} if evaluation.label is None else {"label": evaluation.label}),
        **{f"predicted_{key}": values for key, values in predicted.items()},
    }


def _codes(corpus: EvaluatedCorpus) -> Codes:
    """The texts of all outputs' `_judgements`. As codes, they take an eighth of the memory in `outcomes`."""
    found: dict[str, set[str | None]] = {}
    for output in corpus.outputs.values():
        for evaluation in (output.evaluation, *output.variants.values()):
            for name, values in _judgements(evaluation).items():
                if values.dtype == object:
                    found.setdefault(name, set()).update(values.tolist())
    known = {name: sorted(each for each in texts if each is not None) for name, texts in found.items()}
    return {name: pd.CategoricalDtype(pd.Index(each, dtype=object)) for name, each in known.items() if each}


def _coded(texts: Column, kind: pd.CategoricalDtype) -> pd.Categorical:
    """pandas would check every string first, unless it is told that they are objects."""
    return pd.Categorical.from_codes(kind.categories.get_indexer(pd.Index(texts, dtype=object)), dtype=kind)


def _output_tables(corpus: EvaluatedCorpus, name: str, codes: Codes) -> Tables:
    output, words = corpus.outputs[name], corpus.words
    evaluation, features, items = output.evaluation, corpus.pruned_features(name), output.evaluation.items
    wrong = FeatureTable(features.names, features.matrix, corpus.features.word_type[items.wrong])
    variants = {"": evaluation, **output.variants}
    outcomes = [
        (variant, rows)
        for variant, each in variants.items()
        for rows in _outcomes(words, name, each, {} if variant else output.own_columns, codes)
    ]
    uncounted = {} if corpus.task.scale.link is LOGIT else {"errors": None}
    system = {
        **{key: getattr(output, key) for key in (*_OUTPUT_KEYS, "column_set")},
        **corpus.task.sizes(evaluation),
        "mean_loss": items.loss[items.labelled].mean() if items.labelled.any() else np.nan,
        "predicts": " ".join(evaluation.predicted),
    }
    counts = {
        "category": list(map(category_of, features.names)),
        "tokens": features.counts(),
        "errors": wrong.counts(),
    }
    return {
        "systems": [system],
        "outcomes": stack(outcomes, "output_variant"),
        "column_uses": [
            {
                "name": key,
                "title": column.use.title,
                "is_shared": key in output.shared_columns,
                "kind": column.values.dtype.kind,
                "use": _USE.dump_json(column.use).decode(),
            }
            for key, column in output.columns.items()
        ],
        "scores": list(_scores(corpus, evaluation)),
        "sentence_counts": [
            {"output_variant": variant, "metric": metric, "counts": pack_array(counts)}
            for variant, each in variants.items()
            for metric, counts in corpus.counts(each).items()
        ],
        "feature_counts": pd.DataFrame({"feature": features.names, **counts, **uncounted}),
        "output_words": _output_words(words, evaluation.output_words) if evaluation.output_words else [],
    }


def _mean_tables(runs: Sequence[Tables]) -> Tables:
    """The rows of a system that has several runs. It has a score only where each run has one."""
    systems, scores = (
        pd.concat([pd.DataFrame(run[table]) for run in runs]) for table in ("systems", "scores")
    )
    counts = systems[["tokens", "errors", "unaligned"]].astype(float).mean().round()
    means = systems[["mean_loss", "dev_score", "shared_dev_gain"]].astype(float).mean()
    system = {**systems.iloc[0][["parser", "encoding"]], **counts, **means, "runs": len(runs)}
    by_metric = scores.astype({"value": float}).groupby("metric", sort=False)
    described = by_metric[["title", "higher_is_better", "is_tracked"]].first()
    value = by_metric["value"].mean().where(by_metric["value"].count() == len(runs))
    return {"systems": [system], "scores": described.assign(value=value).reset_index()}


def _outcomes(
    words: Corpus, system: str, evaluation: Evaluation, own: Mapping[str, WordColumn], codes: Codes
) -> Iterator[Rows]:
    """The rows of the system's words, and then those of the errors that belong to no word."""
    items = evaluation.items
    columns = {
        "loss": items.loss,
        "in_budget": pd.array(items.in_budget),
        **{
            name: _coded(values, codes[name]) if name in codes else values
            for name, values in _judgements(evaluation).items()
        },
        **_values(own),
    }
    rows = _by_word(words, columns)
    yield rows if words.written_by is None else rows[(words.written_by == system)[words.sentence]]
    for kind, errors in items.extra.items():
        sentence = np.flatnonzero(errors)
        yield _frame(
            {
                "sentence": sentence + 1,
                "error_kind": strings([kind] * len(sentence)),
                "loss": errors[sentence],
            }
        )


def _scores(corpus: EvaluatedCorpus, evaluation: Evaluation) -> Iterator[dict[str, Any]]:
    task, counts = corpus.task, corpus.counts(evaluation)
    for metric in map(task.metric, dict.fromkeys([task.headline, *evaluation.counts])):
        sums = dict(zip(metric.parts, counts[metric.name].sum(axis=0).tolist(), strict=True))
        yield {
            "metric": metric.name,
            "value": metric.of(counts[metric.name]),
            **{key: sums.get(key) for key in ("correct", "gold", "predicted")},
            "title": metric.title,
            "higher_is_better": metric.higher_is_better,
            "is_tracked": metric.name in (task.headline, *task.tracked),
        }
    for score in evaluation.further_scores:
        yield {
            "metric": score.name,
            "value": score.value,
            "correct": None if score.correct is None or score.correct % 1 else int(score.correct),
            "gold": score.gold,
            "predicted": score.predicted,
            "title": score.title,
            "higher_is_better": score.higher_is_better,
            "is_tracked": False,
        }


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


def _by_word(words: Corpus, columns: Mapping[str, Any]) -> pd.DataFrame:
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
        {
            name: pd.Series(values, dtype=values.dtype, copy=False)
            for name, values in columns.items()
            if values is not None
        },
        copy=False,
    )


def read_corpus(read: Read, *, losses_only: bool = False) -> EvaluatedCorpus:
    """With `losses_only`, an output says only what each word lost, which is far quicker."""
    (facts,) = _records(read("corpora", None))
    tokens, task = read("tokens", None), task_named(facts["task"])
    if task.variant:
        task = task.variant(task.options.model_validate_json(facts["options"]))
    words = _words(facts["corpus"], tokens, read("sentences", None))
    features = _features(read("features", ["word_type", "feature"]), _filled(tokens["word_type"], "i"))
    outputs = dict((_losses if losses_only else _outputs)(read, words))
    return EvaluatedCorpus(facts["corpus"], task, words, features, outputs, facts["min_count"])


def _words(name: str, tokens: Columns, sentences: Columns) -> Corpus:
    line = _filled(tokens["line"], "i")
    form, lemma, upos, feats = (_filled(tokens[column], "O") for column in _TOKEN_KEYS)
    metadata = {
        key: _filled(sentences[key], "O") for key in (*_SENTENCE_KEYS, "written_by") if _has(sentences, key)
    }
    starts = np.searchsorted(tokens["sentence"], np.arange(len(sentences["sentence"]) + 1) + 1)
    unknown, head = strings(["_"] * len(line)), np.full(len(line), NO_HEAD)
    words = _with_trees(Corpus(name, starts, line, form, lemma, upos, unknown, feats, head, unknown), tokens)
    return replace(words, written_by=metadata.pop("written_by", None), metadata=metadata)


def _with_trees(words: Corpus, rows: Columns) -> Corpus:
    if not _has(rows, "head"):
        return words
    return replace(words, head=_filled(rows["head"], "i"), relation=_filled(rows["relation"], "O"))


def _features(pairs: Columns, word_type: Column) -> FeatureTable:
    names = sorted(set(pairs["feature"].tolist()))
    number = {name: index for index, name in enumerate(names)}
    matrix = np.zeros((int(word_type.max()) + 1, len(names)), dtype=np.bool_)
    matrix[pairs["word_type"], [number[name] for name in pairs["feature"].tolist()]] = True
    return FeatureTable(tuple(names), matrix, word_type)


def _losses(read: Read, words: Corpus) -> Iterator[tuple[str, Output]]:
    outcomes = read("outcomes", ["system", "output_variant", "sentence", "position", "loss"])
    for (name, variant), rows in _split(outcomes, "system", "output_variant").items():
        if not variant:
            yield name, Output(words, Evaluation(Items.of(_spread(words, rows, "loss", "f"))))


def _outputs(read: Read, words: Corpus) -> Iterator[tuple[str, Output]]:
    outcomes, counts = (
        _split(read(table, None), "system", "output_variant") for table in ("outcomes", "sentence_counts")
    )
    if outcomes.keys() - counts.keys():
        raise LingblameError(
            f"{words.name}: its database was written by a release of lingblame that did not keep the counts "
            "behind the scores; analyse the outputs again, by `lingblame analyze` or `dvc repro`"
        )
    uses = _split(read("column_uses", None), "system")
    stored = _split(read("word_columns", None), "column_set")
    sets: dict[str, tuple[Corpus, dict[str, WordColumn]]] = {}
    for row in (each for each in _records(read("systems", None)) if each.get("runs") is None):
        name, column_set, columns = row["system"], row["column_set"], _records(uses.get((row["system"],), {}))
        if column_set not in sets:
            rows = stored[column_set,]
            shared = _columns(words, rows, [each for each in columns if each["is_shared"]])
            sets[column_set] = words if row["encoding"] == ORIGINAL else _with_trees(words, rows), shared
        variants = {
            variant: _evaluation(words, rows, row["predicts"].split(), counts[system, variant])
            for (system, variant), rows in outcomes.items()
            if system == name
        }
        own = _columns(words, outcomes[name, ""], [each for each in columns if not each["is_shared"]])
        (gold, shared), identity = sets[column_set], {key: row[key] for key in _OUTPUT_KEYS}
        yield name, Output(gold, variants.pop(""), shared, own, **identity, variants=variants)


def _evaluation(words: Corpus, rows: Columns, predicts: list[str], counts: Columns) -> Evaluation:
    def column(name: str, kind: str, unknown: Any = None) -> Column:
        return _spread(words, rows, name, kind, unknown)

    extra: dict[str, Column] = {}
    for row in np.flatnonzero(np.ma.getmaskarray(rows["position"])).tolist():
        errors = extra.setdefault(rows["error_kind"][row], np.zeros(words.sentence_count, dtype=np.int64))
        errors[rows["sentence"][row] - 1] = rows["loss"][row]
    kind, forced_by = column("error_kind", "O", ""), column("forced_by", "O", "")
    return Evaluation(
        Items(column("loss", "f"), column("in_budget", "b"), kind, forced_by, extra),
        {
            row["metric"]: unpack_array(row["counts"])
            for row in _records(counts)
            if row["metric"] != TOKEN_ACCURACY.name
        },
        column("label", "O") if _has(rows, "label") else None,
        {key: column(f"predicted_{key}", "i" if key == "head" else "O") for key in predicts},
    )


def _columns(words: Corpus, rows: Columns, uses: list[dict[str, Any]]) -> dict[str, WordColumn]:
    # The database spells a column as the first corpus that has it does.
    spelling = {name.lower(): name for name in rows}
    return {
        use["name"]: WordColumn(
            _spread(words, rows, spelling[use["name"].lower()], use["kind"]),
            _USE.validate_json(use["use"]),
        )
        for use in uses
    }


def _spread(words: Corpus, rows: Columns, column: str, kind: str, unknown: Any = None) -> Column:
    """A value for each gold word, also where the rows are those of one system's own words."""
    count = np.ma.count(rows["position"])
    values = _filled(rows[column][:count], kind, unknown)
    if count == len(words):
        return values
    spread = np.full(len(words), _KINDS[kind][1] if unknown is None else unknown, values.dtype)
    spread[words.starts[rows["sentence"][:count] - 1] + _filled(rows["position"][:count], "i") - 1] = values
    return spread


def _filled(column: Column, kind: str, unknown: Any = None) -> Column:
    """In place where the type is right, since a copy of every column would double the memory."""
    known, values, (dtype, null) = ~np.ma.getmaskarray(column), np.asarray(column), _KINDS[kind]
    if values.dtype != dtype:
        found, values = values[known], np.empty(len(column), dtype)
        # A column that is text in another corpus is text in the database.
        values[known] = found == "true" if kind == "b" and found.dtype == object else found
    values[~known] = null if unknown is None else unknown
    return values


def _has(rows: Columns, column: str) -> bool:
    return column in rows and not np.ma.getmaskarray(rows[column]).all()


def _split(rows: Columns, *keys: str) -> dict[tuple[str, ...], Columns]:
    """Rows that agree in the keys lie together."""
    if not rows or not len(rows[keys[0]]):
        return {}
    changes = np.logical_or.reduce([rows[key][1:] != rows[key][:-1] for key in keys])
    edges = [0, *(np.flatnonzero(changes) + 1).tolist(), len(rows[keys[0]])]
    return {
        tuple(rows[key][start] for key in keys): {name: values[start:end] for name, values in rows.items()}
        for start, end in pairwise(edges)
    }


def _records(rows: Columns) -> list[dict[str, Any]]:
    return [
        dict(zip(rows, row, strict=True))
        for row in zip(*(each.tolist() for each in rows.values()), strict=True)
    ]
