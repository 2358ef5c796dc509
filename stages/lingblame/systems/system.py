"""A system that lingblame can run: a model that labels words, shielded from gold and checked."""

import json
from dataclasses import dataclass, field, replace
from functools import partial
from itertools import pairwise, starmap
from typing import Any, Protocol, runtime_checkable

import numpy as np

from lingblame.core.corpus import Corpus, concatenate
from lingblame.formats.conllu import sentence_title
from lingblame.formats.entities import OUTSIDE, TAG
from lingblame.formats.given import as_input
from lingblame.formats.inputs import Input
from lingblame.formats.word_tables import Labels, has_forms
from lingblame.support.arrays import strings
from lingblame.support.errors import LingblameError
from lingblame.support.wording import counted
from lingblame.systems.answers import as_output, packed, unpacked
from lingblame.systems.layers import LAYERS, passages, rawest, up_to
from lingblame.systems.runs import BATCH_WORDS as BATCH_WORDS
from lingblame.systems.runs import Batch, Program, run_batches
from lingblame.tasks.words.alignment import align
from lingblame.tasks.words.reading import read_system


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


class Model(Program, Protocol):
    """One that labels words. `Runner` makes a system of it."""

    @property
    def accepts(self) -> frozenset[str]: ...

    @property
    def batch_words(self) -> int: ...

    def predict(self, batch: Corpus, layer: str) -> Any:
        """For some `layers.passages`, a `Corpus` or anything else that counts as an output."""


@runtime_checkable
class Trainable(Model, Protocol):
    @property
    def train(self) -> Corpus | None: ...

    def trained_on(self, train: Corpus) -> "Trainable": ...


@dataclass(frozen=True, eq=False)
class Runner:
    name: str
    model: Model
    judged: tuple[str, ...]
    """The columns that it must fill."""
    accepts: frozenset[str]
    """Those of the model's layers that gold has, and that hold nothing on which it is judged."""
    lenient: bool = False
    is_local: bool = False
    """Whether it must stay off a cluster."""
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
        # Passage `p` holds the gold sentences `first[p]:first[p + 1]`.
        first = np.append(first, corpus.sentence_count)

        def batch(start: int, end: int) -> Batch:
            own, asked = shown.select(range(start, end)), (layer, self.judged, self.lenient)
            key = json.dumps([*asked, *own.metadata["text"]]).encode() + packed(own)
            words = int(corpus.starts[first[end]] - corpus.starts[first[start]])
            return Batch(key, range(start, end), words, partial(_answer, own, *asked))

        def blame(part: range, cause: str) -> LingblameError:
            start, end, text = (
                int(first[part.start]),
                int(first[part.stop]),
                shown.metadata["text"][part.start],
            )
            place = sentence_title(corpus, start) if end - start == 1 else f"sentences {start + 1} to {end}"
            return corpus.error(corpus.starts[start], f"{self.name} fails on {place}, {text[:60]!r}: {cause}")

        batches = list(starmap(batch, pairwise([*starts.tolist(), shown.sentence_count])))
        answers = run_batches(self.name, self.model, batches, blame, self._answers, is_local=self.is_local)
        return concatenate([unpacked(answer, self.name) for answer in answers])


def _answer(
    batch: Corpus, layer: str, judged: tuple[str, ...], lenient: bool, model: Model, part: range
) -> bytes:
    shown = batch if len(part) == batch.sentence_count else batch.select(part)
    return packed(_read_answer(model.predict(shown, layer), shown, judged, lenient=lenient))


def _read_answer(answer: Any, batch: Corpus, judged: tuple[str, ...], *, lenient: bool = False) -> Corpus:
    """The labelled words for a batch of passages. Unless `lenient`, they must spell its text."""
    if isinstance(answer, list | tuple) and all(isinstance(own, list | tuple) and not own for own in answer):
        _require_counts(len(answer), 0, batch)
    if not isinstance(answer, Corpus):
        given = answer if isinstance(answer, Input) else as_input(answer, "answer")
        blank = replace(batch, extra={TAG: strings([OUTSIDE] * len(batch))})
        answer = read_system(given, Labels(judged, gold=blank, lenient=lenient))
    words: Corpus = answer
    if not has_forms(words):
        _require_counts(words.sentence_count, len(words), batch)
        if not np.array_equal(words.starts, batch.starts):
            raise LingblameError("it gives some sentences too many labels, and others too few")
        words = replace(words, form=batch.form)
    if np.array_equal(words.form, batch.form) and np.array_equal(words.starts, batch.starts):
        return replace(words, multiwords=batch.multiwords)
    if not lenient and not np.array_equal(words.form, batch.form) and align(batch, words) is None:
        raise LingblameError(f"it answers with another text, {' '.join(words.form[:60])!r:.200}")
    return words


def _require_counts(answers: int, labels: int, batch: Corpus) -> None:
    if answers != batch.sentence_count:
        sizes = counted(answers, "answer"), counted(batch.sentence_count, "sentence")
        raise LingblameError("it gives {} for {}".format(*sizes))
    if labels != len(batch):
        raise LingblameError(f"it gives {counted(labels, 'label')} for {counted(len(batch), 'word')}")
