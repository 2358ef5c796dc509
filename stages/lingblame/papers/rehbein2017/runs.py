"""Evaluate the study's own parsers: in the encoding that they were trained on, and converted back."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from lingblame.analysis.evaluated import GOLD_TAGS, RESTORED, Output, run_name
from lingblame.analysis.gold import Gold
from lingblame.core.corpus import ORIGINAL, Corpus
from lingblame.core.items import Evaluation
from lingblame.formats.conllu import parse_conllu
from lingblame.formats.inputs import Input
from lingblame.formats.text import Text
from lingblame.formats.ud import has_ud_relations
from lingblame.papers.rehbein2017.own import restore
from lingblame.papers.rehbein2017.parsers.settings import WITH_GOLD_TAGS, Run
from lingblame.papers.rehbein2017.schemes.encodings import convert_back, version_of_scheme
from lingblame.papers.rehbein2017.schemes.names import OwnEncoding
from lingblame.tasks import udp


@dataclass(frozen=True, eq=False)
class ParserRuns:
    gold: Gold
    runs: Sequence[Run]
    own: Mapping[str, OwnEncoding]
    encoded: Callable[[str, str], Corpus]
    """Gives the `train`, `dev` or `test` part of an encoding."""
    parsed: Callable[[Run, str], Text]
    """Gives a run's output on a part."""

    def outputs(self, encodings: Sequence[str]) -> dict[str, Output]:
        golds = {encoding: self._gold_in(encoding) for encoding in encodings}
        outputs = {}
        for run in self.runs:
            output = self._output(run, golds[run.encoding])
            seeds = [each for each in self.runs if (each.parser, each.encoding) == (run.parser, run.encoding)]
            if len(seeds) == 1:
                outputs[run.system] = output
            else:
                outputs[run_name(seeds[0].system, run.seed)] = replace(output, run_of=seeds[0].system)
        return outputs

    def _gold_in(self, encoding: str) -> Gold:
        gold = self.gold
        test = gold.scored if encoding == ORIGINAL else self.encoded(encoding, "test")
        words = replace(gold.context.words, head=test.head, relation=test.relation)
        is_trained = any(run.encoding == encoding for run in self.runs)
        train = self.encoded(encoding, "train") if is_trained else None
        name, options = gold.scored.name, self._options
        if encoding in self.own:
            name = f"{name} in the encoding {encoding}"
            leaves_ud = has_ud_relations(gold.scored) and not has_ud_relations(test)
            scheme = {"scheme": "other"} if leaves_ud else {}
            options = udp.ParsingOptions.model_validate(
                {**dict(options), **scheme, **self.own[encoding].options}
            )
            udp.require_relations(replace(test, name=name), options)
        context = replace(gold.context, words=words, train=train)
        return replace(gold, options=options, scored=replace(test, name=name), context=context)

    def _output(self, run: Run, gold: Gold) -> Output:
        def file(part: str) -> Input:
            return Input("system", run.system, run.system, "", self.parsed(run, part))

        variants, dev_score, shared_dev_gain = {}, None, None
        if run.predicted_tags:
            variants[GOLD_TAGS] = gold.task.evaluate(gold.scored, file(WITH_GOLD_TAGS), gold.options)
        if run.encoding in self.own and not self.own[run.encoding].back:
            shared_dev_gain = self._shared_dev_gain(run)
        elif any(each.parser == run.parser and each.encoding != ORIGINAL for each in self.runs):
            headline = gold.task.metric(gold.task.headline)
            dev_score = headline.of(self._restored(run, "dev", self._dev).counts[headline.name])
            if run.encoding != ORIGINAL:
                variants[RESTORED] = self._restored(run, "test", self.gold.scored)
        return replace(
            gold.evaluate(file("test")),
            parser=run.parser,
            encoding=run.encoding,
            seed=run.seed,
            dev_score=dev_score,
            shared_dev_gain=shared_dev_gain,
            variants=variants,
        )

    def _restored(self, run: Run, part: str, original: Corpus) -> Evaluation:
        output = parse_conllu(self.parsed(run, part))
        if run.encoding in self.own:
            output = restore(self.own[run.encoding], output)
        elif run.encoding != ORIGINAL:
            output = convert_back(output, run.encoding, self._version)
        return udp.compare(original, output, self._options)

    def _shared_dev_gain(self, run: Run) -> float | None:
        (twin,) = (
            each
            for each in self.runs
            if (each.parser, each.seed, each.encoding) == (run.parser, run.seed, ORIGINAL)
        )
        baseline = self._restored(twin, "dev", self._dev)
        shared = baseline.items.labelled & (self.encoded(run.encoding, "dev").head == self._dev.head)
        heads = parse_conllu(self.parsed(run, "dev")).head, baseline.predicted["head"]
        right, baseline_right = (np.sum(shared & (head == self._dev.head)) for head in heads)
        return float(100 * (right - baseline_right) / shared.sum()) if shared.any() else None

    @cached_property
    def _options(self) -> udp.ParsingOptions:
        return udp.ParsingOptions.model_validate(self.gold.options)

    @cached_property
    def _dev(self) -> Corpus:
        return self.encoded(ORIGINAL, "dev")

    @cached_property
    def _version(self) -> int:
        return version_of_scheme(self.gold.context.train or self.gold.scored, self._options.scheme)
