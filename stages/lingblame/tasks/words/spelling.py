"""Labels that an output spells otherwise than gold throughout, such as `ROOT` for `root`.

The official score counts them as errors, and stays as it is unless the user renames them. Their cost is
what that renaming would gain, in the budget's points, so that the warning and the budget give one figure.
"""

import re
import shlex
from collections import Counter
from collections.abc import Callable, Collection, Mapping
from contextlib import suppress
from dataclasses import dataclass, replace
from typing import Annotated, Any

import numpy as np
from pydantic import BeforeValidator

from lingblame.core.items import Items, Note
from lingblame.support.arrays import Bools, Strings, is_among, map_distinct, strings
from lingblame.support.wording import count, counted

SPELLING, DESPITE_RENAMING = "label_spelling", "despite_renaming"
"""Causes in `Items.forced_by`: of the words that gold's spelling would make right, and of the other words
whose gold label the output never writes. Either kind alone would be chosen by its outcome, and so distort
what is estimated from the rest."""
SPELLING_CAUSES = frozenset({SPELLING, DESPITE_RENAMING})

# Where no inventory says which labels exist, a label that a small gold file lacks may be a plain error.
_LEAST_WORDS = 5
_LEAST_AGREEMENT = 0.5
_LEAST_FOREIGN_SHARE = 0.01
_SHOWN = 3
_LONGEST_ADVICE = 600
_COMMA_LIST = re.compile(r"[^=,]+=[^=,]+(,[^=,]+=[^=,]+)+")


def _read_pairs(given: Any) -> Any:
    """`OLD=NEW OLD=NEW`. A feature holds an equals sign itself, so a pair is cut at the middle one."""
    if not isinstance(given, str | list):
        return given
    names: dict[str, str] = {}
    for pair in filter(None, (given if isinstance(given, str) else " ".join(map(str, given))).split(" ")):
        parts = pair.split("=")
        old, new = "=".join(parts[: (cut := (len(parts) + 1) // 2)]), "=".join(parts[cut:])
        if not (old and new) or (_COMMA_LIST.fullmatch(pair) and new != "_"):
            raise ValueError("expected pairs with spaces between them, as in 'PERSON=PER GPE=LOC'")
        if names.setdefault(old, new) != new:
            raise ValueError(f"{old} is given two new names")
    return names


Renaming = Annotated[dict[str, str] | None, BeforeValidator(_read_pairs)]
"""From an output's labels to gold's."""


def renamed(labels: Strings, names: Mapping[str, str], separator: str | None = None) -> Strings:
    """With a `separator`, each part of a label is renamed, and the new name `_` drops it."""

    def rename(label: str) -> str:
        if label is None or not separator:
            return names.get(label, label)
        parts = (names.get(part, part) for part in label.split(separator))
        return separator.join(part for part in parts if part != "_") or "_"

    return map_distinct(rename, labels)


def renaming_notes(name: str, before: Strings, after: Strings, unused: Collection[str]) -> list[Note]:
    """`unused` are the old names that match none of the output's labels."""
    changed = counted(np.sum(before != after), "label")
    notes = [Note(f"{name}: is scored after the option rename has changed {changed}")]
    labels = ", ".join(map(_visible, sorted(unused)))
    return [Note(f"{name}: has no label {labels}, which the option rename names")] * bool(unused) + notes


@dataclass(frozen=True)
class Spelling:
    """Where an output's conventions part it from gold."""

    notes: tuple[Note, ...] = ()
    mended: Bools | bool = False
    """The wrong words that would be right by gold's conventions."""
    affected: Bools | bool = False
    """The words that the output's conventions leave no way to be right."""

    def charge(self, items: Items) -> Items:
        """Unless something else left a word no way to be right."""
        if not self.notes:
            return items
        is_open = items.wrong & (items.forced_by == "")
        cause = np.select([is_open & self.mended, is_open & self.affected], [1, 2])
        forced_by = np.where(cause, strings(["", SPELLING, DESPITE_RENAMING])[cause], items.forced_by)
        return replace(items, forced_by=forced_by)


def find_spelling(
    name: str,
    what: str,
    gold: Strings,
    predicted: Strings,
    title: str,
    right: Callable[[Strings], Bools],
    *,
    size: int,
    known: frozenset[str] = frozenset(),
    separator: str | None = None,
    is_judged: bool = True,
) -> Spelling:
    """For the output `name`, whose labels are called `what`, such as "relations".

    `predicted` is None for words to leave out. `right` marks the words that such a column would make right
    in the metric `title`, which counts `size` gold words. `known` is the inventory of gold's scheme.
    With a `separator`, each part of a label is judged alone.
    """

    def parts(label: str) -> list[str]:
        return [] if label == "_" else label.split(separator) if separator else [label]

    ours, theirs = _distinct(gold, separator), _distinct(predicted, separator)
    foreign = theirs - ours - known
    if not foreign:
        return Spelling()
    if not known and set(map(str.casefold, foreign)).isdisjoint(map(str.casefold, ours)):
        marked = frozenset(each for each in set(predicted) - {None} if not foreign.isdisjoint(parts(each)))
        if is_among(predicted, marked).sum() < _LEAST_WORDS:
            return Spelling()
    pairs = Counter(zip(gold.tolist(), predicted.tolist(), strict=True))
    words = [(parts(g), parts(p), number) for (g, p), number in pairs.items() if None not in (g, p)]
    names, is_spelling = _counterparts(words, foreign, ours - theirs, known)
    respelt = renamed(predicted, names, separator)
    is_changed = respelt != predicted
    mended = right(respelt if is_spelling else np.where(is_changed, gold, predicted)) & ~right(predicted)
    if not (is_changed if known else mended).any():
        return Spelling()
    if separator:
        known = frozenset(each for each in set(predicted.tolist()) - {None} if {*parts(each)} <= ours)
    shown = [_visible(own) + f" for {_visible(other)}" * is_spelling for own, other in names.items()]
    points = float(100 * mended.sum() / size)
    cost = f"{points:.2f} points of {title} recall"
    if 2 * mended.sum() < is_changed.sum() and is_spelling:
        cost += ". Most of these words would stay wrong, so the schemes may differ in more than names"
    useful = {part for label in set(predicted[mended].tolist()) for part in parts(label)}
    advised = {old: new for old, new in names.items() if old in useful and is_spelling and is_judged}
    note = foreign_note(name, what, counted(is_changed.sum(), "word"), shown, cost, advised)
    return Spelling(
        (replace(note, points=points if is_judged else None),), mended, never_written(gold, predicted, known)
    )


def foreign_note(
    name: str, what: str, uses: str, shown: list[str], cost: str, names: Mapping[str, str]
) -> Note:
    """With `names`, it gives the option that gains the cost back."""
    more = f", and {count(len(shown) - _SHOWN)} more" if len(shown) > _SHOWN else ""
    text = f"{name}: has {what} that gold never uses, on {uses}: {', '.join(shown[:_SHOWN])}{more}. "
    option, advice = " ".join(map("=".join, names.items())), "the option rename"
    with suppress(ValueError):
        if _read_pairs(option) == names and option.isprintable() and len(option) <= _LONGEST_ADVICE:
            advice = f"--option rename={shlex.quote(option)}"
    advice = f". To score them by gold's names, use {advice}" if names else ""
    return Note(f"{text}They cost {cost}{advice}", undermines=True)


def is_a_convention(uses: int, total: int) -> bool:
    """Whether labels that gold lacks are too common to be slips."""
    return uses >= max(_LEAST_WORDS, _LEAST_FOREIGN_SHARE * total)


def never_written(gold: Strings, predicted: Strings, known: frozenset[str]) -> Bools:
    """The words whose gold label the output never has, and mostly replaces by one that gold's scheme lacks.

    They are chosen by their gold label, right head or not: choosing by outcome would distort the rest.
    """
    ours, theirs = frozenset(gold.tolist()), frozenset(predicted.tolist())
    sizes, replaced = (
        Counter(gold[is_among(predicted, labels - {None})].tolist())
        for labels in (theirs, theirs - ours - known)
    )
    return is_among(gold, frozenset(label for label in ours - theirs if 2 * replaced[label] > sizes[label]))


def _visible(label: str) -> str:
    return label[:40] if label.isprintable() and label == label.strip() else repr(label[:40])


def _distinct(labels: Strings, separator: str | None) -> set[str]:
    found = set(labels.tolist()) - {None, "_"}
    return set(separator.join(found).split(separator)) if separator and found else found


def _counterparts(
    words: list[tuple[list[str], list[str], int]], foreign: set[str], unused: set[str], known: frozenset[str]
) -> tuple[dict[str, str], bool]:
    """The `foreign` labels to speak of, commonest first, each with the gold label that it mostly stands for.

    Then whether any is surely another name for that one, and not a placeholder such as `unk`.
    `words` has gold's parts, the output's, and how many words have both. The output never has an `unused`.
    """
    in_gold, in_output = Counter[str](), Counter[str]()
    beside: dict[str, Counter[str]] = {label: Counter() for label in foreign}
    for ours, theirs, size in words:
        in_gold.update(dict.fromkeys(ours, size))
        for label in foreign.intersection(theirs):
            in_output[label] += size
            beside[label].update({other: size for other in ours if other not in theirs})
    by_case = {label.casefold(): label for label in [*sorted(known), *sorted(in_gold)]}
    likeliest, sure = {}, set()
    for label, size in sorted(in_output.items(), key=lambda item: (-item[1], item[0])):
        # Dice's coefficient, since among the parts of a bundle the commonest need not be the counterpart.
        dice = {other: 2 * both / (size + in_gold[other]) for other, both in sorted(beside[label].items())}
        if label.casefold() in by_case:
            likeliest[label] = other = by_case[label.casefold()]
            sure |= {label} if other in unused else set()
        elif dice:
            likeliest[label] = other = max(dice, key=(beside[label] if known else dice).__getitem__)
            if other in unused and dice[other] >= _LEAST_AGREEMENT and (known or size >= _LEAST_WORDS):
                sure.add(label)
    is_common = is_a_convention(in_output.total(), sum(each[2] for each in words))
    if is_common:
        sure |= {label for label, other in likeliest.items() if label.casefold() == other.casefold()}
    if known and (sure or is_common):
        return likeliest, bool(sure)
    return {label: other for label, other in likeliest.items() if label in sure}, True
