"""The logs of Inspect: a zip archive `.eval`, or one JSON file."""

import io
import json
import re
import sys
import zlib
from collections.abc import Callable
from math import comb
from statistics import mean, median, mode
from typing import Any

import numpy as np
import pandas as pd

from lingblame.core.items import Note
from lingblame.formats.harness import on_completeness
from lingblame.formats.item_rows import ItemRows, Wanted, choose, direction_of
from lingblame.support import limits
from lingblame.support.errors import LingblameError
from lingblame.support.wording import listed

# Current logs are compressed with Zstandard.
if sys.version_info >= (3, 14):
    import zipfile

    from compression.zstd import ZstdError
else:
    from backports.zstd import ZstdError, zipfile

Record = dict[str, Any]

_START = re.compile(rb'PK\x03\x04.{26}(_journal/|header\.json|samples/)|.{0,200}"eval"\s*:\s*\{', re.DOTALL)
# These grades are no letters of choices: correct, incorrect, partly correct, and no answer.
_GRADES = {"c": 1, "i": 0, "p": 0.5, "n": 0, "yes": 1, "true": 1, "no": 0, "false": 0}
_KEPT = ("id", "epoch", "input", "choices", "target", "output", "scores", "metadata")
_REDUCERS: dict[str, Callable[[list[float], int], float]] = {
    "mean": lambda values, _: mean(values),
    "median": lambda values, _: median(values),
    "mode": lambda values, _: mode(values),
    "max": lambda values, _: max(values),
    "at_least": lambda values, k: sum(each >= 1 for each in values) >= k,
    "pass_at": lambda values, k: 1 - comb(sum(each < 1 for each in values), k) / (comb(len(values), k) or 1),
}


def is_inspect_log(content: bytes) -> bool:
    return bool(_START.match(content))


def read_inspect_log(name: str, content: bytes, wanted: Wanted) -> ItemRows:
    """An item that was run in several epochs has what the run's first reducer makes of them."""
    header, samples = _unzipped(name, content) if content.startswith(b"PK") else _parsed(name, content)
    scores = [dict(_scores(each)) for each in samples]
    keys = dict.fromkeys(key for each in scores for key in each)
    values = {key: [_number(each.get(key, {}).get("value")) for each in scores] for key in keys}
    values = {key: own for key, own in values.items() if not np.isnan(own).all()}
    if not values:
        raise LingblameError(f"{name}: is unscored, or has no samples. Score it with `inspect score`")
    metric = choose(name, "metric", wanted.metric, values)
    rows = pd.DataFrame(_row(each, own.get(metric, {})) for each, own in zip(samples, scores, strict=True))
    rows = rows.assign(value=values[metric], line=np.arange(len(rows)) + 1).sort_values(
        "epoch", kind="stable"
    )
    by_item = rows.groupby("id")
    reduced = (
        by_item["value"].transform(_reducer(name, header)) if len(by_item) < len(rows) else rows["value"]
    )
    # The answer that is shown is that of the epoch nearest to the outcome.
    nearest = (reduced - rows["value"]).abs().fillna(np.inf).groupby(rows["id"], sort=False).idxmin()
    rows = rows.assign(value=reduced, is_unextracted=by_item["is_unextracted"].transform("all")).loc[nearest]
    about = pd.DataFrame([samples[row].get("metadata") or {} for row in rows.index], rows.index, dtype=object)
    reported = [each for each in (header.get("results") or {}).get("scores", ()) if each["name"] == metric]
    figures = reported[0]["metrics"] if reported else {}
    published = figures.get("accuracy", figures.get("mean", {})).get("value")
    due = len(header["eval"]["dataset"].get("sample_ids") or ())
    notes = list(on_completeness(name, rows["value"], due, published))
    if (status := header.get("status", "started")) != "success":
        notes.append(Note(f"{name}: is cut off: the run's status is {status}", undermines=True))
    is_graded = any(each.get(metric, {}).get("value") in ("C", "I") for each in scores)
    higher = True if is_graded or "accuracy" in figures else direction_of(metric)
    found = ItemRows(name, rows, about, header["eval"]["model"], metric, higher, notes, "sample")
    return found.take(slice(None))


def _reducer(name: str, header: Record) -> Callable[["pd.Series[float]"], float]:
    declared = (header["eval"].get("config", {}).get("epochs_reducer") or ["mean"])[0]
    kind, *k = re.split(r"_(?=\d+$)", declared)
    if kind not in _REDUCERS or bool(k) != (kind in ("at_least", "pass_at")):
        raise LingblameError(
            f"{name}: reduces its epochs by {declared}, which is none of {listed(list(_REDUCERS))}; "
            "give its outcomes as a table"
        )
    reduce, number = _REDUCERS[kind], int(k[0]) if k else 0
    return lambda values: float(reduce(values.dropna().tolist(), number)) if values.count() else np.nan


def _parsed(name: str, content: bytes) -> tuple[Record, list[Record]]:
    try:
        log = json.loads(content)
    except (ValueError, RecursionError) as fault:
        raise LingblameError(f"{name}: is cut off or damaged: {fault}") from None
    return log, log.get("samples") or []


def _unzipped(name: str, content: bytes) -> tuple[Record, list[Record]]:
    """A run that did not end has no header, and a sample that was tried again is stored twice."""
    try:
        with zipfile.ZipFile(io.BytesIO(content)) as archive:
            if max(each.file_size for each in archive.infolist()) > limits.FILE_BYTES:
                raise LingblameError(f"{name}: has a part past the limit of {limits.FILE_BYTES:,} bytes")
            names = dict.fromkeys(archive.namelist())
            header = json.loads(
                archive.read("header.json" if "header.json" in names else "_journal/start.json")
            )
            samples = (json.loads(archive.read(each)) for each in names if each.startswith("samples/"))
            return header, [{key: each.get(key) for key in _KEPT} for each in samples]
    except (zipfile.BadZipFile, ZstdError, zlib.error, EOFError, NotImplementedError) as fault:
        raise LingblameError(f"{name}: is cut off or damaged: {fault}") from None


def _scores(sample: Record) -> list[tuple[str, Record]]:
    """A scorer that gives several values has a metric for each key."""
    return [
        (key, {**score, "value": value})
        for scorer, score in (sample.get("scores") or {}).items()
        for key, value in (
            score["value"] if isinstance(score["value"], dict) else {scorer: score["value"]}
        ).items()
    ]


def _number(value: Any) -> float:
    try:
        return float(_GRADES.get(value.lower(), value) if isinstance(value, str) else value)
    except (ValueError, TypeError):
        return np.nan


def _row(sample: Record, score: Record) -> Record:
    asked, target = sample["input"], sample.get("target") or ""
    if not isinstance(asked, str):
        asked = next((each["content"] for each in reversed(asked) if each["role"] == "user"), "")
    replies = (sample.get("output") or {}).get("choices") or [{"message": {"content": ""}}]
    response, answer = _text(replies[0]["message"]["content"]), score.get("answer")
    return {
        "id": str(sample["id"]),
        "epoch": sample.get("epoch") or 1,
        "text": _text(asked),
        "label": (target if isinstance(target, str) else " | ".join(target)).strip(),
        "answer": response if answer is None else answer.strip(),
        "response": response,
        "choices": sample.get("choices") or [],
        "is_unextracted": score.get("value") == "N" or answer == "" or not response,
    }


def _text(content: Any) -> str:
    parts = [content] if isinstance(content, str) else (each.get("text", "") for each in content)
    return "\n".join(filter(None, parts)).strip()
