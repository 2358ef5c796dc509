"""Questions or texts with an outcome for each, as every reader of them returns them, and a table of such."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Any

import numpy as np
import pandas as pd

from lingblame.core.items import Note
from lingblame.formats.frames import Frame
from lingblame.formats.pairing import ID_NAMES
from lingblame.formats.roles import Role, find_column, require_column
from lingblame.formats.tables import MISSING, are_placeholders, cells, plain_name, row_numbers
from lingblame.support.errors import LingblameError
from lingblame.support.wording import listed

PARTS = "PARTS"
"""The column of `Corpus.extra` with the parts of each item's text, such as a premise and a hypothesis."""

_LOWER = "errors?|wrong|incorrect|loss|[wct]er|ppl|perplexity|bits|nll|surprisal|mse|mae|brier"
_HIGHER = r"acc|accuracy|correct|right|match|em|f1|bleu|chrf|comet|rouge\w*|pass\S*|^score$|^rating$|^reward$"
_TRUE_OR_FALSE = ("correct", "is_correct", "right", "acc", "accuracy", "exact_match", "is_error", "wrong")
_OUTCOMES = (
    *_TRUE_OR_FALSE,
    *(
        "error",
        "score",
        "rating",
        "reward",
        "f1",
        "bleu",
        "chrf",
        "comet",
        "loss",
        "wer",
        "cer",
        "perplexity",
    ),
)
_TRUTH = dict.fromkeys(("true", "yes"), 1.0) | dict.fromkeys(("false", "no"), 0.0)
_VERDICTS = dict.fromkeys(("correct", "right"), 1.0) | dict.fromkeys(("incorrect", "wrong"), 0.0)
_ROLES = {
    "id": Role("ids", (*ID_NAMES, "doc_id", "item_id", "question_id", "sample_id", "idx")),
    "label": Role("targets", ("label", "gold", "gold_label", "true_label", "target", "reference", "answer")),
    "answer": Role("answers", ("prediction", "predicted", "predicted_label", "pred", "output")),
    "system": Role("systems", ("system", "model")),
    "document": Role("documents", ("document",)),
}


@dataclass(frozen=True)
class Wanted:
    """The user's options on what to read."""

    metric: str | None = None
    filter: str | None = None
    text: Sequence[str] = ()


@dataclass(frozen=True)
class ItemRows:
    name: str
    rows: pd.DataFrame
    """`line`, and any of `id`, `text`, its `parts`, `document`, `label` (the target), `answer`, `value` (NaN
    if not scored), `response` (before any filter), `choices` and `is_unextracted`.

    Beside `choices`, the target and the answer are letters."""
    about: pd.DataFrame
    """The items' metadata."""
    system: str | None = None
    metric: str = ""
    higher_is_better: bool | None = None
    notes: Sequence[Note] = field(default_factory=tuple)
    unit: str = "line"
    is_log: bool = True

    def take(self, places: Any) -> "ItemRows":
        rows, about = (each.iloc[places].reset_index(drop=True) for each in (self.rows, self.about))
        return replace(self, rows=rows, about=about)


def direction_of(metric: str) -> bool | None:
    """Whether higher is better, where the name leaves no doubt."""
    name = plain_name(metric)
    found = (higher for higher, words in ((False, _LOWER), (True, _HIGHER)) if _has_word(name, words))
    return next(found, None)


def _has_word(name: str, words: str) -> bool:
    return bool(re.search(f"(^|_)({words})(_|$)", name))


def choose(file: str, option: str, chosen: str | None, known: Mapping[str, Sequence[float]]) -> str:
    """One of a log's metrics or filters, each with its values. Equal values leave nothing to choose."""
    if chosen is not None and chosen in known:
        return chosen
    if chosen is None and len({np.array(values).tobytes() for values in known.values()}) == 1:
        return next(iter(known))
    fault = f"no {option} {chosen}, but" if chosen else f"the {option}s"
    raise LingblameError(f"{file}: has {fault} {listed(list(known))}; choose with the option {option}")


def letter(place: int) -> str:
    """A choice's name, by its place from 0."""
    return chr(ord("A") + place) if place < 26 else str(place + 1)


def read_item_table(frame: Frame, wanted: Wanted) -> list[ItemRows]:
    """One for each system that the table names."""
    if wanted.filter:
        raise LingblameError(f"{frame.name}: is a table, and the option filter is for logs")
    named = {key: name for key, role in _ROLES.items() if (name := find_column(frame, role)) is not None}
    text = Role("texts", ("text", "question", "sentence", "prompt", "input"), "text")
    if wanted.text and plain_name(wanted.text[0]) in map(plain_name, frame.table.columns):
        texts = [require_column(frame, replace(text, chosen=each)) for each in wanted.text]
    else:
        texts = [name] if (name := find_column(frame, text)) is not None else []
    lines, unit = row_numbers(frame)
    rows = pd.DataFrame({"line": lines, **{key: cells(frame, name) for key, name in named.items()}})
    if texts:
        rows["parts"] = list(zip(*(cells(frame, name) for name in texts), strict=True))
        rows["text"] = list(map("\n".join, rows["parts"]))
        is_total = (rows["text"].str.strip() == "") & (rows.index == len(rows) - 1)
        frame.refuse(texts[0], is_total.to_numpy(), "is empty in the last row; if that is a total, remove it")
    # Gold and an output with answers alone need no outcome, whatever the other files have.
    is_named = plain_name(wanted.metric) in map(plain_name, frame.table.columns)
    chosen = wanted.metric if is_named or not {"label", "answer"} & named.keys() else None
    outcome = find_column(frame, Role("outcomes", _OUTCOMES, "metric", chosen))
    higher = None
    if outcome is not None and not is_named and {"label", "answer"} <= named.keys():
        outcome = _unless_confidence(frame, outcome)
    if outcome is not None:
        rows["value"], higher = _values(frame, outcome)
    if "answer" in rows:
        rows["is_unextracted"] = rows["answer"].str.strip() == ""
    for key in (key for key in ("id", "system") if key in rows):
        frame.refuse(named[key], (rows[key] == "").to_numpy(), "is empty")
    if "id" in rows:
        keys = rows[[key for key in ("id", "system") if key in rows]]
        advice = "comes twice. If the rows are of several systems or languages, name those in a column system"
        frame.refuse(named["id"], keys.duplicated().to_numpy(), advice)
    about = frame.table.drop(columns=[*named.values(), *texts, *filter(None, [outcome])])
    whole = ItemRows(frame.name, rows, about, None, str(outcome or ""), higher, (), unit, is_log=False)
    if "system" not in rows:
        return [whole.take(slice(None))]
    groups = rows.groupby("system", sort=False).indices
    return [replace(whole.take(own), system=str(system)) for system, own in groups.items()]


def _unless_confidence(frame: Frame, column: str) -> str:
    """A classifier's pipeline calls its confidence `score`."""
    if plain_name(column) == "score":
        raise LingblameError(
            f"{frame.name}: the column {column} could be the outcome, or the confidence of the prediction. "
            f"Give the option metric={column}, or rename the column to have the predictions judged"
        )
    return column


def _values(frame: Frame, column: str) -> tuple[Any, bool | None]:
    """The numbers, and whether higher is better."""
    text = pd.Series(cells(frame, column), dtype=object).str.strip().str.lower()
    is_empty = text.isin(MISSING)
    if (text.isin(_VERDICTS) | is_empty).all():
        return text.map(_VERDICTS).to_numpy(np.float64), True
    values = pd.to_numeric(text, errors="coerce").fillna(text.map(_TRUTH)).to_numpy(np.float64)
    frame.refuse(column, ~(np.abs(values) < 1e100) & ~is_empty.to_numpy(), "is no truth value and no number")
    is_placeholder = are_placeholders(values) & (values < 0)
    frame.refuse(column, is_placeholder, "is a placeholder; to leave an item out, empty its cell")
    if plain_name(column) in _TRUE_OR_FALSE and (np.abs(values[~is_empty.to_numpy()]) == 1).all():
        values = np.maximum(values, 0)
    return values, direction_of(column)
