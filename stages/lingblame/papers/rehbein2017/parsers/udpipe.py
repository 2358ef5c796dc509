"""UDPipe 1's parser (Straka et al. 2015), trained and run on the tags that the corpus has."""

import re
import subprocess
import sys
import tempfile
from collections import Counter
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np
from ufal.udpipe import Model, Pipeline, ProcessingError

from lingblame.core.corpus import Corpus
from lingblame.formats.text import Text, write_text
from lingblame.formats.trees import require_trees
from lingblame.papers.rehbein2017.parsers.settings import Progress, UdpipeSettings
from lingblame.support.errors import LingblameError
from lingblame.systems.answers import plain_conllu, with_trees_of, word_lines
from lingblame.systems.commands import describe_exit, with_log

_ITERATIONS = re.compile(r"iterations=(\d+)")
_ITERATION = re.compile(r"Iteration (\d+)")


@dataclass(frozen=True)
class UdpipeParser:
    model: Model
    root_label: str
    """The corpus's name for what the model calls `root`."""

    def parse(self, corpus: Corpus) -> Corpus:
        error = ProcessingError()
        pipeline = Pipeline(self.model, "conllu", Pipeline.NONE, Pipeline.DEFAULT, "conllu")
        output = pipeline.process(plain_conllu(word_lines(corpus, with_trees=False)), error)
        if error.occurred():
            raise LingblameError(f"{corpus.name}: UDPipe cannot parse it: {error.message}")
        return _relabel(with_trees_of(corpus, Text.of(output, "UDPipe's output")), "root", self.root_label)


def train(
    settings: UdpipeSettings, train: Corpus, dev: Corpus, seed: int, progress: Progress | None = None
) -> UdpipeParser:
    """UDPipe's own random numbers have a fixed seed, so `seed` sets the order of the training sentences."""
    require_trees(train)
    require_trees(dev)
    root_label = _root_label(train)
    train, dev = (_relabel(corpus, root_label, "root") for corpus in (train, dev))
    shuffled = train.select(np.random.default_rng(seed).permutation(train.sentence_count))
    # A later option overrides an earlier one, so the user has the last word.
    options = f"single_root={int(_has_ud_roots(train))};{settings.options}"
    with tempfile.TemporaryDirectory(prefix="lingblame-") as folder:
        paths = [Path(folder, name) for name in ("train.conllu", "dev.conllu", "model.udpipe")]
        write_text(paths[0], plain_conllu(word_lines(shuffled, with_trees=True)))
        write_text(paths[1], plain_conllu(word_lines(dev, with_trees=True)))
        status, log = _run_trainer([*map(str, paths), options], progress)
        if status:
            raise with_log(f"{train.name}: UDPipe's trainer {describe_exit(status)}", log)
        model = Model.load(str(paths[2]))
    if model is None:
        raise with_log(f"{train.name}: UDPipe's trainer wrote a model that cannot be loaded", log)
    return UdpipeParser(model, root_label)


def _root_label(corpus: Corpus) -> str:
    """UDPipe crashes without the label `root`, so another scheme's commonest root label takes that name."""
    if np.any(corpus.relation == "root"):
        return "root"
    return str(Counter(corpus.relation[corpus.head == 0].tolist()).most_common(1)[0][0])


def _relabel(corpus: Corpus, old: str, new: str) -> Corpus:
    return replace(corpus, relation=np.where(corpus.relation == old, new, corpus.relation))


def _has_ud_roots(corpus: Corpus) -> bool:
    """What UDPipe's `single_root` demands: one root a sentence, and the label `root` there and only there."""
    is_root = corpus.head == 0
    return bool(is_root.sum() == corpus.sentence_count and np.array_equal(is_root, corpus.relation == "root"))


def _run_trainer(arguments: list[str], progress: Progress | None) -> tuple[int, str]:
    """Return the exit status and the log, whose lines also tell the progress."""
    log: list[str] = []
    iterations = 0
    with subprocess.Popen(
        [sys.executable, "-P", "-m", "lingblame.papers.rehbein2017.parsers.udpipe_trainer", *arguments],
        stdin=subprocess.DEVNULL,
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        encoding="utf-8",
        errors="replace",
    ) as process:
        try:
            for line in process.stdout or ():
                log.append(line)
                if total := _ITERATIONS.search(line):
                    iterations = int(total[1])
                if progress and (done := _ITERATION.match(line)):
                    progress(int(done[1]), iterations)
        except BaseException:
            process.kill()
            raise
    return process.returncode, "".join(log)
