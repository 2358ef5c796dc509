"""The files `samples_<task>_<time>.jsonl` that lm-evaluation-harness writes with `--log_samples`."""

import json
import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from contextlib import suppress
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from lingblame.core.items import Note
from lingblame.formats.inputs import HARNESS_LOG, Input, results_beside
from lingblame.formats.item_rows import ItemRows, Wanted, choose, direction_of, letter
from lingblame.formats.text import Text, read_text
from lingblame.support.errors import LingblameError, error_at
from lingblame.support.wording import listed

Row = dict[str, Any]

# A row's `perplexity` is a log-likelihood, and the figure of that name is not its mean.
_NO_METRICS = frozenset({"doc_id", "target", "#line", "perplexity"})
_CHOICE = re.compile(r"(option|choice|mc_answer|ending|sol)_?[a-j0-9]|[a-j]", re.IGNORECASE)
_SHORTEST_TEXT, _PASSAGE_CHARACTERS = 8, 200


def is_harness_log(text: Text) -> bool:
    first = next(filter(str.strip, text.lines), "")
    return first.lstrip().startswith("{") and all(f'"{key}"' in first for key in ("doc_id", "filtered_resps"))


def read_harness_log(file: Input, text: Text, wanted: Wanted) -> ItemRows:
    rows, notes = _rows(text)
    results, task = _results_beside(file)
    config = results.get("configs", {}).get(task, {})
    by_filter = _by_filter(rows, [each["name"] for each in config.get("filter_list", ())])
    metric = choose(text.name, "metric", wanted.metric, _metrics(text.name, rows, config))
    values = {name: _values(own.values(), metric) for name, own in by_filter.items()}
    numbered = {str(number): name for number, name in enumerate(by_filter, 1) if str(number) not in values}
    name = choose(text.name, "filter", numbered.get(str(wanted.filter), wanted.filter), values)
    rows = list(by_filter[name].values())
    docs = pd.DataFrame([row["doc"] for row in rows], dtype=object)
    requests = list(map(_requests, rows))
    answers = pd.DataFrame(_answer(*each, metric) for each in zip(rows, requests, strict=True))
    table = answers.assign(line=[row["#line"] for row in rows], id=list(by_filter[name]), value=values[name])
    if "is_right" in table and (table.pop("is_right") != table["value"]).any():
        # The metric is not the share of likeliest choices that are the target.
        table = table.drop(columns=["answer", "choices"]).assign(label=[str(row["target"]) for row in rows])
    fields = wanted.text or _text_fields(docs, [own[0][0] for own in requests])
    if absent := [each for each in fields if each not in docs]:
        raise LingblameError(f"{text.name}: its items have no {absent[0]}, but {listed(list(docs.columns))}")
    if fields:
        table["text"] = ["\n".join(map(str, parts)) for parts in docs[list(fields)].fillna("").to_numpy()]
        if len(fields) > 1 and docs[fields[0]].astype(str).str.len().mean() > _PASSAGE_CHARACTERS:
            table["document"] = (pd.factorize(docs[fields[0]].astype(str))[0] + 1).astype(str)
    published = results.get("results", {}).get(task, {}).get(f"{metric},{name}")
    due = results.get("n-samples", {}).get(task, {}).get("effective")
    notes += on_completeness(text.name, table["value"], due, published)
    higher = results.get("higher_is_better", {}).get(task, {}).get(metric, direction_of(metric))
    about = docs.drop(columns=[*fields, *filter(_CHOICE.fullmatch, docs.columns)], errors="ignore")
    return ItemRows(text.name, table, about, results.get("model_name"), metric, higher, notes)


def on_completeness(name: str, values: "pd.Series[float]", due: int | None, published: Any) -> Iterator[Note]:
    """Sets a log against what its run reports of itself."""
    if due and len(values) < due:
        text = f"{name}: is cut off: it has {len(values):,} of the run's {due:,} items, and only those count"
        yield Note(text, undermines=True)
    elif isinstance(published, int | float) and not np.isclose(published, values.mean(), 1e-4, 1e-6):
        text = f"{name}: the mean of its items is {values.mean():.4g}, but the run reports {published:.4g}"
        yield Note(text, undermines=True)


def _rows(text: Text) -> tuple[list[Row], list[Note]]:
    lines = [(number, line) for number, line in enumerate(text.lines, 1) if line.strip()]
    rows, notes = list[Row](), []
    for number, line in lines:
        try:
            rows.append({**json.loads(line), "#line": number})
        except (ValueError, TypeError, RecursionError):
            if number != lines[-1][0] or not rows:
                raise error_at(text.name, number, "is no whole JSON object, so the log is damaged") from None
            notes.append(Note(f"{text.name}: is cut off in line {number}, which is left out", True))
    return rows, notes


def _results_beside(file: Input) -> tuple[Row, str]:
    """The run's `results_<time>.json`, where it lies beside the log, and the task's name in it."""
    if not (isinstance(file.content, Path) and (path := results_beside(file.name, file.content))):
        return {}, ""
    try:
        return json.loads("\n".join(read_text(path).lines)), HARNESS_LOG.sub(r"\1", file.name)
    except ValueError:
        cause = "the results_*.json beside it is no valid JSON; mend that, or move it away"
        raise LingblameError(f"{file.name}: {cause}") from None


def _by_filter(rows: Sequence[Row], names: Sequence[str]) -> dict[str, dict[str, Row]]:
    """The rows by filter and id. Older logs name no filter, and repeat the items for each in turn.

    Joined logs of several tasks repeat each `doc_id` with other items, whose ids get a number before them.
    """
    docs, repeats = defaultdict[Any, dict[str, int]](dict), Counter[str]()
    by_filter = defaultdict[str, dict[str, Row]](dict)
    for row in rows:
        known = docs[row["doc_id"]]
        part = known.setdefault(json.dumps(row["doc"], sort_keys=True), len(known))
        key = f"{part + 1}/{row['doc_id']}" if part else str(row["doc_id"])
        repeats[key] += 1
        turn = repeats[key]
        name = row.get("filter") or (names[turn - 1] if turn <= len(names) else str(turn))
        if by_filter[name].setdefault(key, row) is not row:
            raise ValueError(f"line {row['#line']} repeats the item of line {by_filter[name][key]['#line']}")
    return {"none": by_filter["1"]} if list(by_filter) == ["1"] else by_filter


def _metrics(name: str, rows: Sequence[Row], config: Row) -> dict[str, list[float]]:
    """Those whose figure is the mean of a number for each item, as corpus BLEU is not."""
    pooled = {each["metric"] for each in config.get("metric_list", ()) if _is_pooled(each)}
    keys = [key for key in rows[0].get("metrics") or rows[0] if key not in _NO_METRICS | pooled]
    metrics = {key: values for key in keys if not np.isnan(values := _values(rows, key)).all()}
    if not metrics:
        cause = "it was made with --predict_only" if "bypass" in rows[0] else "no metric is a number per item"
        raise LingblameError(f"{name}: is unscored, since {cause}. Run it with a metric such as exact_match")
    return metrics


def _is_pooled(metric: Row) -> bool:
    return metric.get("aggregation") in ("perplexity", "weighted_perplexity", "bits_per_byte", "median")


def _values(rows: Any, metric: str) -> list[float]:
    return [float(cell) if isinstance(cell := row.get(metric), int | float) else np.nan for row in rows]


def _requests(row: Row) -> list[list[Any]]:
    """The context of each, and its continuation or its settings for generation."""
    given = row["arguments"]
    if isinstance(given, list):
        return given
    requests = (given[f"gen_args_{number}"] for number in range(len(given)))
    return [[each[key] for key in sorted(each)] for each in requests]


def _answer(row: Row, requests: list[list[Any]], metric: str) -> Row:
    target, filtered = str(row["target"]).strip(), row["filtered_resps"]
    if not isinstance(requests[0][-1], str) or len(requests[0]) == 1:
        response, answer = (_first(each) for each in (row["resps"], filtered))
        choices = _listed_choices(row["doc"])
        found = {"text": requests[0][0], "label": target, "answer": answer, "response": response}
        is_lettered = target in map(letter, range(len(choices)))
        return {**found, "is_unextracted": answer in ("", "[invalid]"), "choices": choices * is_lettered}
    if len(requests) == 1:
        return {"text": requests[0][0], "label": target}
    # WinoGrande's choices are contexts, which share one continuation.
    varies = int(len({each[1] for each in requests}) > 1 or len({each[0] for each in requests}) == 1)
    choices = [each[varies].removeprefix(" ") for each in requests]
    sizes = {"acc_norm": list(map(len, choices)), "acc_bytes": [len(each.encode()) for each in choices]}
    chosen = int(np.argmax(np.array([float(each[0]) for each in filtered]) / sizes.get(metric, 1)))
    right = choices.index(target) if target in choices else -1
    right = int(target) if target.isdecimal() and int(target) < len(choices) else right
    if max(map(len, choices)) <= 3 and len(written := _listed_choices(row["doc"])) == len(choices):
        choices = written
    return {
        "text": requests[0][0] or choices[max(right, 0)],
        "label": letter(max(right, 0)),
        "answer": letter(chosen),
        "choices": choices,
        "is_right": float(chosen == right) if right >= 0 else np.nan,
    }


def _first(responses: Any) -> str:
    while isinstance(responses, list):
        responses = responses[0] if responses else ""
    return str(responses).strip()


def _listed_choices(doc: Row) -> list[str]:
    given: Any = (
        doc.get("choices") or doc.get("options") or [doc[key] for key in doc if _CHOICE.fullmatch(key)]
    )
    with suppress(KeyError, TypeError):
        given = given["text"]
    return [str(each) for each in given if each is not None] if isinstance(given, list) else []


def _text_fields(docs: pd.DataFrame, prompts: Sequence[str]) -> list[str]:
    """The fields that the prompt quotes and that differ by item, without instructions and examples.

    A template may change a field's first letter and drop its last.
    """

    def is_text(name: str) -> bool:
        own = [cell if isinstance(cell, str) else "" for cell in docs[name]]
        size, pairs = np.mean(list(map(len, own))), zip(own, prompts, strict=True)
        is_quoted = np.mean([len(cell) > 2 and cell.strip()[1:-1] in prompt for cell, prompt in pairs]) > 0.8
        varies = len(set(own)) > (0.5 * len(own) if size <= _PASSAGE_CHARACTERS else 1)
        return bool(is_quoted and varies and size >= _SHORTEST_TEXT and not _CHOICE.fullmatch(name))

    return list(filter(is_text, docs.columns))
