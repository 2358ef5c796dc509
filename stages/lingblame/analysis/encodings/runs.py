"""Evaluate the study's own parsers: in the encoding that they were trained on, and converted back."""

from collections.abc import Callable, Sequence
from dataclasses import replace

from lingblame.analysis.evaluate import Runs
from lingblame.analysis.evaluated import RESTORED, Output
from lingblame.analysis.gold import Gold
from lingblame.formats.conllu import parse_conllu
from lingblame.formats.corpus import Corpus
from lingblame.formats.inputs import Input
from lingblame.formats.text import Text
from lingblame.parsers.runs import Run
from lingblame.schemes.encodings import convert_back
from lingblame.schemes.names import ORIGINAL
from lingblame.schemes.versions import version_of_scheme
from lingblame.tasks import udp
from lingblame.tasks.evaluation import Evaluation


def evaluate_runs(
    gold: Gold,
    encodings: Sequence[str],
    runs: Sequence[Run],
    encoded: Callable[[str, str], Corpus],
    parsed: Callable[[Run, str], Text],
) -> Runs:
    """`encoded` gives the `train`, `dev` or `test` part of an encoding, and `parsed` a run's output on it."""
    golds = {
        each: _in_encoding(gold, each, encoded, any(run.encoding == each for run in runs))
        for each in encodings
    }
    compared = {run.parser for run in runs if run.encoding != ORIGINAL}
    options = udp.ParsingOptions.model_validate(gold.options)
    originals = {"dev": encoded(ORIGINAL, "dev"), "test": gold.scored} if compared else {}
    version = version_of_scheme(gold.context.train or gold.scored, options.scheme) if compared else 0

    def restored(run: Run, part: str) -> Evaluation:
        output = convert_back(parse_conllu(parsed(run, part)), run.encoding, version)
        return udp.compare(originals[part], output, options)

    def evaluate(run: Run) -> Output:
        output = golds[run.encoding].evaluate(
            Input("system", run.system, run.system, "", parsed(run, "test"))
        )
        output = replace(output, parser=run.parser, encoding=run.encoding, seed=run.seed)
        if run.parser not in compared:
            return output
        headline = gold.task.metric(gold.task.headline)
        return replace(
            output,
            dev_score=headline.of(restored(run, "dev").counts[headline.name]),
            variants={} if run.encoding == ORIGINAL else {RESTORED: restored(run, "test")},
        )

    trees = {encoding: each.context.words for encoding, each in golds.items() if encoding != ORIGINAL}
    return Runs(trees, {run.system: evaluate(run) for run in runs})


def _in_encoding(gold: Gold, encoding: str, encoded: Callable[[str, str], Corpus], is_trained: bool) -> Gold:
    test = gold.scored if encoding == ORIGINAL else encoded(encoding, "test")
    words = replace(gold.context.words, head=test.head, relation=test.relation)
    context = replace(gold.context, words=words, train=encoded(encoding, "train") if is_trained else None)
    return replace(gold, scored=replace(test, name=gold.scored.name), context=context)
