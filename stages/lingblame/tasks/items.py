"""One outcome for each question or text, from an evaluation log, a table or a classifier.

An item is one row of the view `words`, and its form is the whole text.
"""

import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from math import ceil
from textwrap import shorten
from typing import Any, Literal

import numpy as np
import pandas as pd
from pydantic import FiniteFloat, field_validator

from lingblame.core.corpus import Corpus
from lingblame.core.family import ColumnUse, Context, TokenFamily, WordColumn
from lingblame.core.items import Evaluation, Items, Note, OutputWords, Score, accuracy_counts
from lingblame.core.metric import f1_metric, ratio_metric
from lingblame.core.scale import IDENTITY, SHORTFALL, Scale
from lingblame.core.task import Options, Task, Wording
from lingblame.features.item_texts import (
    VERSION,
    choice_columns,
    language_columns,
    metadata_columns,
    size_columns,
    words_of,
)
from lingblame.formats.inputs import Input
from lingblame.formats.item_files import is_reworded, pair_items, read_items
from lingblame.formats.item_rows import PARTS, ItemRows, Wanted, letter
from lingblame.support.arrays import Floats, Strings, strings
from lingblame.support.errors import LingblameError
from lingblame.support.wording import counted, listed

UNEXTRACTED = "failed_extraction"
_SHOWN_CHARACTERS = 1_000
_MAX_CLASSES = 30
_ACCURACY, _DISTANCE = "accuracy", "absolute_error"
"""The ways in which answers can be judged."""


class ItemOptions(Options):
    metric: str | None = None
    """The metric or scorer of a log, or the column of a table, that is the outcome."""
    filter: str | None = None
    """The harness's filter, by name or by its number from 1."""
    text: tuple[str, ...] = ()
    """The columns or fields that make up an item's text."""
    better: Literal["higher", "lower"] | None = None
    best: FiniteFloat | None = None
    """The value at which an item loses nothing. An outcome that has one is continuous."""

    @field_validator("text", mode="before")
    @classmethod
    def _as_several(cls, given: Any) -> Any:
        return [given] if isinstance(given, str) else given

    @field_validator("filter", mode="before")
    @classmethod
    def _as_text(cls, given: Any) -> Any:
        return str(given) if isinstance(given, int) else given


@dataclass(frozen=True, eq=False)
class Questions(Corpus):
    """The items that gold and all outputs have."""

    gold: Any = None
    """Their `ItemRows` in gold, or else in the first output."""
    outputs: Mapping[str, ItemRows] = field(default_factory=dict)
    """By system, in the same order."""
    whole: Mapping[str, Floats] = field(default_factory=dict)
    """The values of all items of each system that has more."""
    options: ItemOptions = field(default_factory=ItemOptions)
    """With what the data say of a continuous outcome."""
    shared: Mapping[str, WordColumn] = field(default_factory=dict)
    """The columns on choices and metadata that are the same for all systems."""


def read_gold(files: Sequence[Input], outputs: Sequence[Input], options: ItemOptions) -> Questions:
    wanted = Wanted(options.metric, options.filter, options.text)
    in_gold = [each for file in files for each in read_items(file, wanted)]
    given = {str(file.system): _only(read_items(file, wanted)) for file in outputs}
    first = _by_id([*in_gold, *given.values()][0])
    _require_texts(first)
    if not outputs:
        given = {each.system or "system": each for each in in_gold if {"value", "answer"} & {*each.rows}}
    rows = {system: pair_items(first, each) for system, each in given.items()}
    paired = {
        system: _judged(given[system].take(row[row >= 0]), first.take(row >= 0), options)
        for system, row in rows.items()
    }
    is_shared = np.ones(len(first.rows), dtype=np.bool_)
    for system, row in rows.items():
        is_shared &= row >= 0
        is_shared[row >= 0] &= paired[system].rows["value"].notna().to_numpy()
    if not is_shared.any():
        raise LingblameError(f"{listed([each.name for each in given.values()])}: no item is scored in all")
    gold = first.take(is_shared)
    shared = {system: paired[system].take(is_shared[row >= 0]) for system, row in rows.items()}
    settled = _settled(options, list(shared.values()))
    whole: dict[str, Floats] = {}
    for system, each in shared.items():
        own = (given if "value" in given[system].rows else paired)[system].rows["value"].dropna().to_numpy()
        whole |= {system: own} if len(own) > len(each.rows) else {}
        due = max(len(first.rows), len(given[system].rows))
        shared[system] = replace(each, notes=(*each.notes, *_on_missing(each, len(own), due)))
    columns = [_columns(each) for each in (gold, *shared.values())]
    items = _texts(gold)
    known = {"sent_id": "id", "document": "document"}
    metadata = {
        key: strings([cell or None for cell in gold.rows[own]])
        for key, own in known.items()
        if own in gold.rows
    }
    if any(is_reworded(gold, each).mean() > 0.5 for each in shared.values()):
        metadata[VERSION] = strings(["gold" if files and outputs else next(iter(shared))] * len(items))
    parts = gold.rows.get("parts", gold.rows["text"].map(lambda text: (text,))).to_numpy(object)
    return Questions.extending(
        replace(items, extra={PARTS: parts}, metadata=metadata, unit=gold.unit),
        gold=gold,
        outputs=shared,
        whole=whole,
        options=settled,
        shared={name: each for name, each in columns[0].items() if _is_common(name, each, columns)},
    )


def _require_texts(items: ItemRows) -> None:
    if "text" not in items.rows:
        raise LingblameError(f"{items.name}: has no column text; name that of the texts with the option text")


def _texts(items: ItemRows) -> Corpus:
    _require_texts(items)
    return Corpus.of_words(items.name, [[text] for text in items.rows["text"]], items.rows["line"].to_numpy())


def _only(systems: list[ItemRows]) -> ItemRows:
    if len(systems) > 1:
        raise LingblameError(f"{systems[0].name}: holds several systems; give it alone, as gold")
    return systems[0]


def _by_id(items: ItemRows) -> ItemRows:
    """Logs hold their items in the order in which they finished. Numbers in ids are sorted by value."""
    ids = [re.sub(r"\d+", lambda number: number[0].zfill(20), each) for each in items.rows.get("id", ())]
    return items.take(np.argsort(strings(ids), kind="stable")) if ids else items


def _judged(items: ItemRows, gold: ItemRows, options: ItemOptions) -> ItemRows:
    """With gold's targets where it has none, and with its answers judged where it has no outcome."""
    rows = (
        items.rows
        if "label" in items.rows or "label" not in gold.rows
        else items.rows.assign(label=gold.rows["label"])
    )
    if "value" in rows:
        return replace(items, rows=rows)
    if "answer" not in rows or "label" not in rows:
        raise LingblameError(
            f"{items.name}: has no outcome. Give it a column correct or score, or name one with the option "
            "metric; or give a column prediction, and the targets in a column label"
        )
    targets = gold.rows.get("label", rows["label"]) if not is_reworded(gold, items).any() else rows["label"]
    right, given = (pd.to_numeric(each, errors="coerce") for each in (targets, rows["answer"]))
    if options.metric == _DISTANCE:
        for row in np.flatnonzero(~np.isfinite(given - right) & (targets != ""))[:1].tolist():
            raise LingblameError(
                f"{items.name}, {items.unit} {rows['line'][row]}: an absolute error needs two numbers, but "
                f"the answer is {rows['answer'][row]!r:.40} and the target {targets[row]!r:.40}"
            )
        rows = rows.assign(label=targets, value=(given - right).abs())
        return replace(items, rows=rows, metric=_DISTANCE, higher_is_better=False)
    if options.metric != _ACCURACY and (right.notna() & (given % 1 > 0) & ~given.isin(right)).mean() > 0.5:
        raise LingblameError(
            f"{items.name}: most answers are fractions that no target has, as a regression's are. "
            f"Give the option metric={_DISTANCE}, or metric={_ACCURACY} to count only exact answers"
        )
    label, answer = (
        each.str.casefold().str.replace(r"^label_(?=\d+$)|(?<=\d)\.0+$", "", regex=True)
        for each in (targets, rows["answer"])
    )
    classes, said = ({*each} - {""} for each in (label, answer))
    if said and classes and not said & classes and len(said | classes) <= min(_MAX_CLASSES, len(rows) / 2):
        ours, theirs = (listed(sorted({*each} - {""})) for each in (rows["answer"], targets))
        raise LingblameError(
            f"{items.name}: answers {ours:.200}, but the labels are {theirs:.200}; spell them alike"
        )
    # Answers are spelt as the targets are, so that each confusion is counted once.
    spelling = dict(zip(label, targets, strict=True))
    answers = [spelling.get(plain, own) for plain, own in zip(answer, rows["answer"], strict=True)]
    rows = rows.assign(label=targets, answer=answers, value=np.where(label == "", np.nan, label == answer))
    return replace(items, rows=rows, metric=_ACCURACY, higher_is_better=True)


def _settled(options: ItemOptions, outputs: Sequence[ItemRows]) -> ItemOptions:
    """By default, the best value is 0 if lower is better, and else 1, 100 or the highest that occurs."""
    if options.metric == _DISTANCE and not outputs:
        return options.model_copy(update={"better": "lower", "best": options.best or 0.0})
    for each in outputs:
        value = each.rows["value"]
        if options.best is None and {*value[value < 0]} == {-1} and {*value} != {-1, 1}:
            line = each.rows["line"].iloc[value.argmin()]
            raise LingblameError(
                f"{each.name}, {each.unit} {line}: its {each.metric} is -1, and "
                "no other is negative. If that marks a failure, write the worst outcome, or nothing to leave "
                "the item out; if it is a grade, give the option best"
            )
        if each.higher_is_better is None and options.better is None:
            raise LingblameError(
                f"{each.name}: nothing says whether a higher {each.metric} is better; give the option "
                "better=higher or better=lower"
            )
    values = np.concatenate([[], *(each.rows["value"] for each in outputs)])
    if not outputs or (options.best is None and np.isin(values, (0, 1)).all()):
        return options
    if len({each.metric.lower() for each in outputs}) > 1:
        found = listed([f"{each.metric} in {each.name}" for each in outputs])
        raise LingblameError(f"the outcomes are not of one kind: {found}")
    is_higher, top = _is_higher(outputs[0], options), float(values.max())
    usual = (100 if 10 < top <= 100 else max(ceil(top), 0)) if is_higher else 0
    settled = {"metric": outputs[0].metric, "better": "higher" if is_higher else "lower"}
    return options.model_copy(
        update={**settled, "best": float(usual if options.best is None else options.best)}
    )


def _is_higher(items: ItemRows, options: ItemOptions) -> bool:
    return options.better == "higher" if options.better else bool(items.higher_is_better)


def _on_missing(items: ItemRows, scored: int, due: int) -> Iterator[Note]:
    if scored < due:
        text = (
            f"{items.name}: has an outcome for {scored:,} of {due:,} items; the others are left out for all"
        )
        yield Note(text, undermines=True)
    if len(items.rows) < scored:
        text = (
            f"{items.name}: is scored on the {len(items.rows):,} of its {scored:,} items that all files have"
        )
        yield Note(text, undermines=True)


def _columns(items: ItemRows) -> dict[str, WordColumn]:
    rows = items.rows
    choices = choice_columns(_choices(rows), rows["label"].tolist()) if "choices" in rows else {}
    return {**metadata_columns(items.about, is_log=items.is_log), **choices}


def _choices(rows: pd.DataFrame) -> list[list[str]]:
    return [own if isinstance(own, list) else [] for own in rows["choices"]]


def _is_common(name: str, column: WordColumn, columns: Sequence[Mapping[str, WordColumn]]) -> bool:
    return all(pd.Series(column.values).equals(pd.Series(own[name].values)) for own in columns if name in own)


def evaluate(gold: Corpus, output: Input, given: ItemOptions) -> Evaluation:
    assert isinstance(gold, Questions)
    options, system = gold.options, str(output.system)
    if output.from_model and (options.best is None or options.metric == _DISTANCE):
        found = _judged(read_items(output, Wanted())[0], gold.gold, options)
    elif output.from_model or system not in gold.outputs or output.role == "with_gold_tags":
        raise LingblameError(f"{output.name}: has no outcomes of the kind that the other files have")
    else:
        found = gold.outputs[system]
    rows, is_higher = (
        found.rows,
        bool(found.higher_is_better) if output.from_model else _is_higher(found, options),
    )
    value, whole = rows["value"].to_numpy(np.float64), gold.whole.get(system)
    loss = ((1.0 * is_higher if options.best is None else options.best) - value) * (
        1 if is_higher else -1
    ) + 0.0
    is_unextracted = np.asarray(rows.get("is_unextracted", False) & (loss > 0))
    forced_by, everything = strings(["", UNEXTRACTED])[is_unextracted * 1], ~np.isnan(loss)
    task = variant(options)
    if options.best is None:
        kind = strings(["", "wrong answer", "no answer extracted"])[(loss > 0) * 1 + is_unextracted]
        items = Items.of_errors(kind, everything, forced_by=forced_by)
        counts: Any = accuracy_counts(gold, loss == 0, everything)
        whole = None if whole is None else 100 * (whole if is_higher else 1 - whole)
    else:
        items, counts = (
            replace(Items.of(loss), forced_by=forced_by),
            np.column_stack([np.nan_to_num(value), everything]),
        )
    texts = strings(list(rows["text"])) if "text" in rows else gold.form
    asked, places = (
        Corpus.of_words(found.name, [[each] for each in texts], gold.line),
        np.arange(len(gold)),
    )
    own = {
        name: each
        for name, each in (_columns(gold.gold) | _columns(found)).items()
        if name not in gold.shared
    }
    return Evaluation(
        items,
        {task.headline: counts},
        label=_shown(rows["label"]) if "label" in rows else None,
        predicted={"label": _shown(rows["answer"])} if "answer" in rows else {},
        columns=own | _details(rows),
        output_words=OutputWords(asked, places, places),
        notes=(*found.notes, *_on_outcomes(gold, found, items)),
        tallies={"unextracted": int(is_unextracted.sum())},
        further_scores=() if whole is None else (Score.on_all(task.metrics[0], "items", whole),),
    )


def _shown(texts: Any) -> Strings:
    """Reasoning can run to pages, and its end holds the answer."""
    return strings(
        [each if len(each) <= _SHOWN_CHARACTERS else f"…{each[-_SHOWN_CHARACTERS:]}" for each in texts]
    )


def _details(rows: pd.DataFrame) -> dict[str, WordColumn]:
    """What examples show. Each system has its own, since targets and choices may be translated."""
    details = {"target": _shown(rows["label"])} if "label" in rows else {}
    if "choices" in rows:
        lines = ([f"{letter(place)}. {text}" for place, text in enumerate(own)] for own in _choices(rows))
        details["choices"] = strings(["\n".join(each) or None for each in lines])
    if "response" in rows:
        details["response"] = np.where(rows["response"] == rows["answer"], None, _shown(rows["response"]))  # type: ignore[call-overload]
    return {name: WordColumn(each, ColumnUse(name)) for name, each in details.items() if pd.notna(each).any()}


def _on_outcomes(gold: Questions, found: ItemRows, items: Items) -> Iterator[Note]:
    rows, failed = found.rows, int(np.sum(items.forced_by != ""))
    if gold.options.best is None and items.wrong[items.labelled].all():
        text = f"{found.name}: every item is wrong, so no cause can be found"
        if {"answer", "label"} <= {*rows}:
            answer, target = (shorten(rows[key][0], 80, placeholder="…") for key in ("answer", "label"))
            text += f". Check the scoring: the first answer is “{answer}”, and its target “{target}”"
        yield Note(text, undermines=True)
    if failed:
        text = f"{found.name}: no answer could be extracted for {counted(failed, 'item')} of {len(rows):,}"
        yield Note(f"{text}; those count against it, apart from wrong answers", 10 * failed > len(rows))
    if unlabelled := int(np.sum(~items.labelled)):
        yield Note(f"{gold.name}: has no label for {counted(unlabelled, 'item')}, left out", about_gold=True)
    if reworded := int(is_reworded(gold.gold, found).sum()):
        yield Note(
            f"{found.name}: has another text than {gold.name} for {counted(reworded, 'item')}. They are "
            "paired as versions of one item, as translations are"
        )


def systems_in(gold: Corpus) -> Mapping[str, ItemRows]:
    assert isinstance(gold, Questions)
    return gold.outputs or {"system": _judged(gold.gold, gold.gold, gold.options)}


def read_train(file: Input, options: ItemOptions) -> Corpus:
    return words_of(_texts(read_items(file, Wanted(text=options.text))[0]))


def _of_gold(context: Context) -> dict[str, WordColumn]:
    assert context.text is not None
    sizes = {} if VERSION in context.words.metadata else size_columns(context.text[0], context)
    return sizes | language_columns(context)


def _of_output(context: Context) -> dict[str, WordColumn]:
    """A translation has a length and subwords of its own."""
    assert context.output is not None
    return size_columns(words_of(context.output.words), context) if VERSION in context.words.metadata else {}


def variant(options: ItemOptions) -> Task:
    """For a number where higher is better, the loss is the distance to the best value."""
    if options.best is None:
        return TASK
    name, best, is_higher = options.metric, f"{options.best:g}", options.better == "higher"
    loss = f"{best} minus {name}" if is_higher else f"{name} minus {best}" if options.best else str(name)
    link = SHORTFALL if is_higher or options.best else IDENTITY
    mean = ratio_metric("mean", f"mean {name}", {"sum": 1}, {"gold": 1}, higher_is_better=is_higher)
    return replace(TASK, scale=Scale(loss, "item", unit=f"points of {name}", link=link), metrics=(mean,))


TASK = Task(
    name="items",
    wording=Wording(
        "questions and texts",
        "its log or table says so, or its answer is not the target",
        "target",
        "item",
        example="item",
    ),
    scale=Scale("100 minus accuracy", "item"),
    metrics=(f1_metric("accuracy", "accuracy"),),
    options=ItemOptions,
    read_gold=read_gold,
    read_train=read_train,
    evaluate=evaluate,
    families=(
        TokenFamily("text", _of_gold),
        TokenFamily("own text", _of_output, per_output=True),
        TokenFamily("about", lambda context: vars(context.words)["shared"], prefix_on_clash="own_"),
    ),
    non_causes=("feats", "flags"),
    systems_in=systems_in,
    needs_gold=False,
    words_of=words_of,
    is_running_text=False,
    settle=lambda gold, _: vars(gold)["options"],
    variant=variant,
)
