"""Notice labels that an output spells otherwise than gold throughout, such as `ROOT` for `root`.

The official score counts them as errors, and stays as it is. A note says what they cost.
"""

from collections import Counter
from collections.abc import Callable
from dataclasses import replace

import numpy as np

from lingblame.core.items import Items, Note
from lingblame.support.arrays import Bools, Strings, is_among, strings
from lingblame.support.wording import count, counted

SPELLING = "label_spelling"
"""The cause, in `Items.forced_by`, of the words that a convention of the output makes wrong."""

# Where no inventory says which labels exist, a label that a small gold file lacks may be a plain error.
_LEAST_WORDS = 5
_LEAST_AGREEMENT = 0.5
_LEAST_FOREIGN_SHARE = 0.01
_SHOWN = 6


def spelling_notes(
    name: str,
    what: str,
    gold: Strings,
    predicted: Strings,
    title: str,
    score: Callable[[Strings], float | None],
    *,
    known: frozenset[str] = frozenset(),
    separator: str | None = None,
) -> list[Note]:
    """At most one note, on the output `name`, whose labels are called `what`, such as "relations".

    `predicted` is None for words to leave out. `score` gives the metric `title` for such a column.
    `known` is the inventory of gold's scheme. With a `separator`, each part of a label is judged alone.
    """

    def parts(label: str) -> list[str]:
        return [] if label == "_" else label.split(separator) if separator else [label]

    ours, theirs = _distinct(gold, separator), _distinct(predicted, separator)
    foreign = theirs - ours - known
    if not foreign:
        return []
    if not known and set(map(str.casefold, foreign)).isdisjoint(map(str.casefold, ours)):
        marked = frozenset(each for each in set(predicted) - {None} if not foreign.isdisjoint(parts(each)))
        if is_among(predicted, marked).sum() < _LEAST_WORDS:
            return []
    pairs = Counter(zip(gold.tolist(), predicted.tolist(), strict=True))
    words = [(parts(g), parts(p), size) for (g, p), size in pairs.items() if None not in (g, p)]
    respelt, is_spelling = _counterparts(words, foreign, ours - theirs, known)
    changed = {
        label: (separator or "").join(respelt.get(part, part) for part in parts(label))
        for _, label in pairs
        if label is not None and not respelt.keys().isdisjoint(parts(label))
    }
    if not changed:
        return []
    is_changed = is_among(predicted, frozenset(changed))
    renamed = strings([changed.get(label, label) for label in predicted])
    before, after = score(predicted), score(renamed)
    best = after if separator else score(np.where(is_changed, gold, predicted))
    if before is None or after is None or best is None or (best == before and not known):
        return []
    shown = [_visible(own) + f" for {_visible(other)}" * is_spelling for own, other in respelt.items()]
    more = f", and {count(len(shown) - _SHOWN)} more" if len(shown) > _SHOWN else ""
    scores = [f"{after:.2f} with gold's names for them"] if is_spelling else []
    if not is_spelling or round(best, 2) != round(after, 2):
        scores.append(f"{best:.2f} if each of these words had gold's label")
    cost = f"{abs(after - before):.2f}" if is_spelling else f"up to {abs(best - before):.2f}"
    text = (
        f"{name}: has {what} that gold never uses, on {counted(is_changed.sum(), 'word')}: "
        f"{', '.join(shown[:_SHOWN])}{more}. They cost {cost} points: {title} is {before:.2f}, and would be "
        f"{', or '.join(scores)}"
    )
    return [Note(text, undermines=True)]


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


def charged_to_spelling(items: Items, words: Bools) -> Items:
    """Mark the wrong ones of these words, unless something else left them no way to be right."""
    is_forced = words & items.wrong & (items.forced_by == "")
    return replace(items, forced_by=np.where(is_forced, SPELLING, items.forced_by))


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
    is_common = in_output.total() >= max(_LEAST_WORDS, _LEAST_FOREIGN_SHARE * sum(each[2] for each in words))
    if is_common:
        sure |= {label for label, other in likeliest.items() if label.casefold() == other.casefold()}
    if known and (sure or is_common):
        return likeliest, bool(sure)
    return {label: other for label, other in likeliest.items() if label in sure}, True
