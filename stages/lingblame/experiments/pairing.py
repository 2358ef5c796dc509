"""What all experiments share: run a system in two arms, and pair the arms by sentence."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Any, Literal

import numpy as np

from lingblame.analysis.evaluated import Output
from lingblame.analysis.gold import Gold
from lingblame.core.corpus import Corpus
from lingblame.core.estimate import Estimate
from lingblame.core.items import Evaluation
from lingblame.stats.clusters import Clusters
from lingblame.support.arrays import Bools, Floats, Ints
from lingblame.systems.layers import LAYERS, WORDS, up_to, with_spacing
from lingblame.systems.system import System

EXAMPLES = 3
_SHORTEST_EXAMPLE = 5


@dataclass(frozen=True)
class Experiment:
    name: str
    title: str
    """Completes "gains 2 points from ..."."""
    cause: str | None = None
    budget_lines: tuple[str, ...] = ()
    """The lines of the budget, or parts of lines, that together estimate the same gain."""
    kind: Literal["measured", "forecast", "reference"] = "measured"
    """A `reference` is no gain, but a figure to set beside one."""


@dataclass(frozen=True)
class Result:
    experiment: Experiment
    gain: Estimate | None = None
    method: str | None = None
    """What was done, in a sentence or two."""
    words: int | None = None
    coverage: float | None = None
    reason: str | None = None
    """Why there is no gain."""
    examples: Sequence[dict[str, Any]] = ()
    arms: Mapping[str, Estimate] = field(default_factory=dict)
    """For a rewrite with a placebo, the gain of each against the original words, by its column."""


@dataclass(frozen=True, eq=False)
class Arm:
    """One run of a system, on some sentences of gold or on changed versions of them."""

    title: str
    words: Corpus
    evaluation: Evaluation
    sentences: Ints
    """The sentence of gold that each of its own stands for."""
    is_changed: Bools

    @classmethod
    def on_gold(cls, title: str, words: Corpus, evaluation: Evaluation) -> "Arm":
        return cls(title, words, evaluation, np.arange(words.sentence_count), np.zeros(len(words), np.bool_))

    def losses(self, counted: Bools | bool = True) -> Floats:
        """Of each of its sentences, with the errors that belong to no word."""
        items = self.evaluation.items
        on_words = np.bincount(self.words.sentence, items.lost * counted, len(self.sentences))
        return np.asarray(np.sum([on_words, *items.extra.values()], axis=0))


@dataclass(frozen=True, eq=False)
class Subject:
    """A live system, with the gold that it is judged on and the output that was analysed."""

    system: System
    gold: Gold
    output: Output
    clusters: Clusters
    seed: int

    @property
    def layers(self) -> list[str]:
        """Those that it can start from. The first, which is the rawest, gave `output`."""
        return [layer for layer in LAYERS if layer in self.system.accepts]

    def run_on_gold(self, title: str, layer: str) -> Arm:
        gold = self.gold.scored
        return Arm.on_gold(
            title, gold, self.output.evaluation if layer == self.layers[0] else self._run(gold, layer)
        )

    def run_changed(self, title: str, sentences: Ints, columns: Mapping[str, Any]) -> Arm:
        """Run some sentences with other words, from gold's tokenisation if the system takes that.

        A multiword token with a changed word falls apart.
        """
        gold = self.gold.scored.derived(with_spacing)
        is_changed = columns["form"] != gold.form
        kept = [token for token in gold.multiwords if not is_changed[token.start : token.end].any()]
        words = replace(gold, **columns, multiwords=kept, blocks=()).select(sentences)
        evaluation = self._run(words, WORDS if WORDS in self.layers else self.layers[-1])
        return Arm(title, words, evaluation, sentences, is_changed[np.isin(gold.sentence, sentences)])

    def gain(self, sentences: Ints, fewer_errors: Floats) -> Estimate:
        return gain_of(self.gold, self.output, self.clusters, sentences, fewer_errors)

    def _run(self, words: Corpus, layer: str) -> Evaluation:
        return self.gold.task.evaluate(words, self.system(words, up_to(layer)), self.gold.options)


def gain_of(
    gold: Gold, output: Output, clusters: Clusters, sentences: Ints, fewer_errors: Floats
) -> Estimate:
    """In the budget's points, from the errors that go in some sentences. The other sentences gain nothing."""
    points = np.bincount(sentences, gold.task.scale.link.points * fewer_errors, output.words.sentence_count)
    return clusters.ratio(points.astype(np.float64), clusters.by_sentence(output.evaluation.items.in_budget))


def examples(control: Arm, treated: Arm, gain: Estimate) -> list[dict[str, Any]]:
    """Short sentences in both arms. They differ in the direction of the gain, so they only illustrate it."""
    length = np.diff(control.words.starts)
    differing = np.flatnonzero(np.sign(gain.points) * (control.losses() - treated.losses()) > 0)
    chosen = sorted(differing.tolist(), key=lambda each: (length[each] < _SHORTEST_EXAMPLE, length[each]))
    return [_example(arm, sentence) for sentence in chosen[:EXAMPLES] for arm in (control, treated)]


def _example(arm: Arm, sentence: int) -> dict[str, Any]:
    words = range(*arm.words.starts[sentence : sentence + 2])
    forms = (f"[{arm.words.form[word]}]" if arm.is_changed[word] else arm.words.form[word] for word in words)
    return {
        "sentence": int(arm.sentences[sentence]) + 1,
        "arm": arm.title,
        "text": " ".join(forms),
        "errors": round(arm.losses()[sentence]),
        "answers": "; ".join(_wrong_answers(arm, words)),
    }


def _wrong_answers(arm: Arm, words: range) -> Iterator[str]:
    """As in "dogs: obj of chase, not nsubj of chase"."""
    evaluation, gold = arm.evaluation, arm.words

    def answer(word: int, labels: Any, heads: Any) -> str:
        if not evaluation.has_trees or heads[word] == 0:
            return str(labels[word])
        head = gold.form[words[heads[word] - 1]] if heads[word] > 0 else "a word outside this sentence"
        return f"{labels[word]} of {head}"

    for word in (each for each in words if evaluation.items.kind[each]):
        if evaluation.predicted["label"][word] is None:
            yield f"{gold.form[word]}: {evaluation.items.kind[word]}"
            continue
        theirs = answer(word, evaluation.predicted["label"], evaluation.predicted.get("head"))
        if theirs != (ours := answer(word, evaluation.label, gold.head)):
            yield f"{gold.form[word]}: {theirs}, not {ours}"
