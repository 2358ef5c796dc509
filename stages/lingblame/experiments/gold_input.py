"""Gold sentences, words and tags: give a system one more layer of gold at each step."""

from collections.abc import Iterator
from dataclasses import replace

from lingblame.analysis.evaluated import GOLD_TAGS, Output
from lingblame.analysis.gold import Gold
from lingblame.experiments.pairing import Arm, Experiment, Result, Subject, examples, gain_of
from lingblame.stats.clusters import Clusters
from lingblame.support.errors import LingblameError
from lingblame.systems.layers import LAYERS, SENTENCES, TAGS, TEXT, WORDS

STEPS = {
    SENTENCES: Experiment(
        "gold_sentences", "gold sentence boundaries", "sentence_splitting", ("sentence_splitting",)
    ),
    WORDS: Experiment("gold_words", "gold tokenisation", "tokenisation", ("tokenisation",)),
    TAGS: Experiment(GOLD_TAGS, "gold tags", "tags", ("tags",)),
}
_INPUTS = {TEXT: "raw text", SENTENCES: "gold sentences", WORDS: "gold words", TAGS: "gold tags"}


def step_by_step(subject: Subject) -> Iterator[Result]:
    """A step's gain is against the step before, and so holds that of a layer that the system skips."""
    before = rawest = subject.layers[0]
    control = subject.run_on_gold(_INPUTS[rawest], rawest)
    for layer, experiment in STEPS.items():
        if LAYERS.index(layer) <= LAYERS.index(rawest):
            yield Result(experiment, reason=f"the analysed run has {_INPUTS[layer]} already")
            continue
        try:
            if layer not in subject.layers:
                raise LingblameError(f"the system cannot be given {_INPUTS[layer]} in this task")
            treated = subject.run_on_gold(_INPUTS[layer], layer)
        except LingblameError as fault:
            yield Result(experiment, reason=str(fault))
            continue
        added = LAYERS[LAYERS.index(before) + 1 : LAYERS.index(layer) + 1]
        gain = subject.gain(control.sentences, control.losses() - treated.losses())
        yield Result(
            replace(
                experiment, budget_lines=tuple(line for each in added for line in STEPS[each].budget_lines)
            ),
            gain,
            f"A run from {treated.title}, against one from {control.title}.",
            len(control.words),
            examples=examples(control, treated, gain),
        )
        before, control = layer, treated


def given_gold_tags(gold: Gold, output: Output, clusters: Clusters) -> Result:
    """From a second output, which the user or a study's parser made.

    The two may be tokenised differently, so a word whose error is forced in either is left out.
    """
    control = Arm.on_gold("its own tags", output.words, output.evaluation)
    treated = Arm.on_gold(_INPUTS[TAGS], output.words, output.variants[GOLD_TAGS])
    is_free = (control.evaluation.items.forced_by == "") & (treated.evaluation.items.forced_by == "")
    gain = gain_of(
        gold, output, clusters, control.sentences, control.losses(is_free) - treated.losses(is_free)
    )
    method = "The output from gold tags, against the one from the system's own."
    return Result(STEPS[TAGS], gain, method, int(is_free.sum()), examples=examples(control, treated, gain))
