"""A system that lingblame can run: any model, shielded from gold, in batches that are cached and checked."""

import json
import os
import signal
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from itertools import pairwise
from typing import Any, Protocol, runtime_checkable

import numpy as np

from lingblame.core.corpus import Corpus, concatenate
from lingblame.formats.conllu import sentence_title
from lingblame.formats.inputs import Input
from lingblame.support.arrays import Ints
from lingblame.support.errors import LingblameError
from lingblame.support.files import cached_bytes, hash_bytes, package_hash
from lingblame.support.workers import progress_bar
from lingblame.systems.answers import as_output, packed, read_answer, unpacked
from lingblame.systems.layers import LAYERS, passages, rawest, up_to

BATCH_WORDS = 2_000
_DEFAULT_SECONDS = 300
_SEARCH_PATIENCE = 0.1


class System(Protocol):
    """What analyses and experiments run."""

    @property
    def signature(self) -> str:
        """Changes whenever the answers could. Empty where that cannot be known, as for a callable."""

    @property
    def accepts(self) -> frozenset[str]:
        """The `LAYERS` that it can start from."""

    @property
    def train(self) -> Corpus | None:
        """What lingblame trains it on; None for a system that comes trained."""

    def __call__(self, corpus: Corpus, given: frozenset[str]) -> Input:
        """Its output for gold sentences, of which it sees only the `given` layers."""

    def trained_on(self, train: Corpus) -> "System":
        """The same system with other training data. Only for one that has `train`."""


class Model(Protocol):
    """One kind of program. `Runner` makes a system of it."""

    @property
    def signature(self) -> str: ...

    @property
    def accepts(self) -> frozenset[str]: ...

    @property
    def batch_words(self) -> int: ...

    def load(self) -> object:
        """Called before each batch that the cache lacks, and outside its time limit."""

    def predict(self, batch: Corpus, layer: str) -> Any:
        """For some `layers.passages`, a `Corpus` or anything else that counts as an output."""


@runtime_checkable
class Trainable(Model, Protocol):
    @property
    def train(self) -> Corpus | None: ...

    def trained_on(self, train: Corpus) -> "Trainable": ...


class _TimeIsUp(BaseException):
    """No `Exception`, which a model's own code might catch."""


@dataclass(frozen=True, eq=False)
class Runner:
    name: str
    model: Model
    judged: tuple[str, ...]
    """The columns that it must fill."""
    accepts: frozenset[str]
    """Those of the model's layers that gold has, and that hold nothing on which it is judged."""
    lenient: bool = False
    _answers: dict[str, bytes] = field(default_factory=dict, init=False)

    @property
    def signature(self) -> str:
        return self.model.signature

    @property
    def train(self) -> Corpus | None:
        return self.model.train if isinstance(self.model, Trainable) else None

    def trained_on(self, train: Corpus) -> "Runner":
        if not isinstance(self.model, Trainable):
            raise LingblameError(f"{self.name}: cannot be trained")
        return replace(self, model=self.model.trained_on(train))

    def __call__(self, corpus: Corpus, given: frozenset[str]) -> Input:
        return as_output(self.words(corpus, max(given, key=LAYERS.index)), self.name, self.judged)

    def output(self, corpus: Corpus) -> Input:
        """What is analysed: the output from the rawest input that it takes."""
        return self(corpus, up_to(rawest(self.accepts)))

    def words(self, corpus: Corpus, layer: str) -> Corpus:
        """The model's own words and labels."""
        if layer not in self.accepts:
            raise LingblameError(f"{self.name}: cannot be given gold {layer}")
        shown, first = passages(corpus, layer)
        starts = np.flatnonzero(np.diff(corpus.starts[first] // self.model.batch_words, prepend=-1))
        first, answers = np.append(first, corpus.sentence_count), []
        with progress_bar(f"Running {self.name}") as advance:
            for start, end in pairwise([*starts.tolist(), shown.sentence_count]):
                advance(int(first[start]), corpus.sentence_count)
                batch = _Batch(self, corpus, layer, shown.select(range(start, end)), first[start : end + 1])
                answers.append(unpacked(self._cached(batch), self.name))
        return concatenate(answers)

    def _cached(self, batch: "_Batch") -> bytes:
        asked = [package_hash(), self.signature, batch.layer, self.judged, self.lenient]
        key = hash_bytes(json.dumps([*asked, *batch.shown.metadata["text"]]).encode() + packed(batch.shown))
        if key not in self._answers:
            self._answers[key] = (
                cached_bytes(f"runs/{key}", batch.answer) if self.signature else batch.answer()
            )
        return self._answers[key]


@dataclass(frozen=True)
class _Batch:
    runner: Runner
    gold: Corpus
    """Only for messages."""
    layer: str
    shown: Corpus
    first: Ints
    """Passage `p` holds the gold sentences `first[p]:first[p + 1]`."""

    def answer(self) -> bytes:
        _time_limit()
        self.runner.model.load()
        try:
            return self._attempt(1)
        except (Exception, _TimeIsUp) as fault:
            error = self._blame(fault)
        raise error

    @property
    def _seconds(self) -> float:
        words = np.diff(self.gold.starts[self.first[[0, -1]]])[0]
        return _time_limit() * max(1, float(words) / BATCH_WORDS)

    def _attempt(self, patience: float) -> bytes:
        runner = self.runner
        with _within(patience * self._seconds):
            answer = runner.model.predict(self.shown, self.layer)
            words = read_answer(answer, self.shown, runner.judged, lenient=runner.lenient)
        return packed(words)

    def _blame(self, fault: BaseException) -> LingblameError:
        """Narrow a fault down by halves, to the fewest passages that cause one."""
        size, hangs = self.shown.sentence_count, isinstance(fault, _TimeIsUp)
        for start, end in pairwise([0, size // 2, size] if size > 1 else []):
            half = replace(
                self, shown=self.shown.select(range(start, end)), first=self.first[start : end + 1]
            )
            try:
                half._attempt(_SEARCH_PATIENCE if hangs else 1)
            except (Exception, _TimeIsUp) as own:
                return half._blame(own)
        cause = f"{type(fault).__name__}: {fault}".removeprefix("LingblameError: ")
        if hangs:
            cause = f"it does not answer in time. LINGBLAME_TIMEOUT allows {_time_limit():g} seconds a batch"
        first, last = int(self.first[0]), int(self.first[-1])
        place = sentence_title(self.gold, first) if last - first == 1 else f"sentences {first + 1} to {last}"
        error = self.gold.error(
            self.gold.starts[first],
            f"{self.runner.name} fails on {place}, {self.shown.metadata['text'][0][:60]!r}: {cause}",
        )
        error.__cause__ = None if hangs else fault
        return error


def _time_limit() -> float:
    setting = os.environ.get("LINGBLAME_TIMEOUT") or str(_DEFAULT_SECONDS)
    if not setting.replace(".", "", 1).isdecimal() or not 0 < float(setting) < 10**7:
        raise LingblameError(
            f"LINGBLAME_TIMEOUT is {setting!r}; it must be seconds, above 0 and below 10000000"
        )
    return float(setting)


@contextmanager
def _within(seconds: float) -> Iterator[None]:
    """Only a signal stops a model in this process, and only the main thread of a POSIX system gets one."""
    if not hasattr(signal, "SIGALRM") or threading.current_thread() is not threading.main_thread():
        yield
        return

    def give_up(*_: object) -> None:
        raise _TimeIsUp

    handler = signal.signal(signal.SIGALRM, give_up)
    timer = signal.setitimer(signal.ITIMER_REAL, seconds)
    try:
        yield
    finally:
        signal.setitimer(signal.ITIMER_REAL, *timer)
        signal.signal(signal.SIGALRM, handler)
