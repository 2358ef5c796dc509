"""The user's own experiment: a function that rewrites a sentence's words, and perhaps a placebo for it."""

from collections.abc import Callable, Collection, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, TypeAlias

import numpy as np

from lingblame.core.corpus import Corpus
from lingblame.experiments.pairing import Experiment, Result, Subject, examples
from lingblame.formats.conllu import sentence_title
from lingblame.support.arrays import Strings, strings
from lingblame.support.errors import LingblameError

Rewrite: TypeAlias = Callable[[list[str]], Sequence[str]]
"""From a sentence's words to as many others, of which gold's annotation still holds."""
Rewrites: TypeAlias = Mapping[str, Rewrite | tuple[Rewrite, Rewrite]]


@dataclass(frozen=True, eq=False)
class Rewritten:
    """Gold's forms in the two arms of one experiment."""

    name: str
    treatment: Strings
    placebo: Strings | None = None


def apply_rewrites(rewrites: Rewrites, gold: Corpus, taken: Collection[str]) -> list[Rewritten]:
    """Done once for all systems, so that a random rewrite gives each the same text."""
    found = []
    for name, given in rewrites.items():
        functions = given if isinstance(given, tuple | list) else [given]
        if not (name and isinstance(name, str)) or name in taken:
            raise LingblameError(
                f"experiments: {name!r} cannot name a rewrite; use text other than {', '.join(taken)}"
            )
        if len(functions) not in (1, 2) or not all(map(callable, functions)):
            raise LingblameError(
                f"experiments: {name} must be a function, or a pair of a function and its placebo"
            )
        titles = f"the rewrite {name}", f"the placebo of {name}"
        found.append(Rewritten(name, *(_forms(*each, gold) for each in zip(titles, functions, strict=False))))
    return found


def _forms(title: str, rewrite: Rewrite, gold: Corpus) -> Strings:
    forms: list[str] = []
    for number, sentence in enumerate(gold.sentences()):
        try:
            words = rewrite(gold.form[sentence].tolist())
        except Exception as fault:
            raise LingblameError(f"{title} failed on {sentence_title(gold, number)}: {fault!r}") from fault
        if cause := _fault_in(words, sentence.stop - sentence.start):
            raise LingblameError(f"{title} returned {cause} for {sentence_title(gold, number)}")
        forms += words
    return strings(forms)


def _fault_in(words: Any, due: int) -> str | None:
    if not isinstance(words, list | tuple):
        return f"{type(words).__name__} in place of a list of words"
    if len(words) != due:
        return f"{len(words)} words in place of {due}, so that gold no longer fits,"
    for word in words:
        if not isinstance(word, str) or not word.strip() or "\t" in word or word.splitlines() != [word]:
            return f"{word!r:.40}, which is no word,"
    return None


def own_rewrite(subject: Subject, rewritten: Rewritten) -> Result:
    """The gain is against the placebo, or without one against the words as they are."""
    gold, name = subject.gold.scored, rewritten.name
    experiment = Experiment(name, f"the rewrite {name}")
    treatment, placebo = rewritten.treatment, gold.form if rewritten.placebo is None else rewritten.placebo
    for title, forms in (("original", gold.form), ("placebo", placebo)):
        if np.array_equal(treatment, forms):
            return Result(experiment, reason=f"the rewritten words are all those of the {title}")
    sentences = np.unique(gold.sentence[(treatment != gold.form) | (placebo != gold.form)])
    try:
        control = original = subject.run_changed("original", sentences, {"form": gold.form})
        treated = subject.run_changed("rewritten", sentences, {"form": treatment})
        if rewritten.placebo is not None:
            control = subject.run_changed("placebo", sentences, {"form": placebo})
    except LingblameError as fault:
        return Result(experiment, reason=str(fault))
    gain, arms = subject.gain(sentences, control.losses() - treated.losses()), {}
    method = "Against the original words. Without a placebo, this holds whatever else the rewrite disturbs."
    if control is not original:
        method = "Against your placebo."
        for column, arm in (("rewrite_gain", treated), ("placebo_gain", control)):
            arms[column] = subject.gain(sentences, original.losses() - arm.losses())
    words = int(np.sum(treatment != gold.form))
    return Result(experiment, gain, method, words, examples=examples(control, treated, gain), arms=arms)
