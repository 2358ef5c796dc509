"""What defines a task. No module outside `tasks` knows one task from another but through this."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import TYPE_CHECKING, Any, ClassVar, Literal

import numpy as np
from pydantic import BaseModel, ConfigDict, ValidationError, field_validator

from lingblame.core.corpus import Annotate, Corpus
from lingblame.core.family import TokenFamily
from lingblame.core.items import UNALIGNED, Evaluation
from lingblame.core.language_model import LanguageModel
from lingblame.core.metric import Metric, f1_metric
from lingblame.core.scale import Scale
from lingblame.support.errors import LingblameError

if TYPE_CHECKING:
    import pandas as pd

    from lingblame.formats.inputs import Input
    from lingblame.formats.treebanks import Splits

TOKEN_ACCURACY = f1_metric("token_accuracy", "word accuracy")
"""The share of the labelled words that are right, which every task has beside its own metrics."""


class Options(BaseModel):
    """A task's own choices. Each is a key of a corpus in params.yaml, and an option of `analyze`."""

    model_config = ConfigDict(frozen=True, extra="forbid")

    honours_lenient: ClassVar[bool] = False
    of_models: ClassVar[tuple[str, ...]] = ()
    """The options that say how a model is run, and so nothing of an output that was given."""
    lenient: bool = False
    """Score what can be matched with gold and count the rest as wrong, instead of refusing the output."""

    @field_validator("lenient")
    @classmethod
    def _refuse_unless_honoured(cls, lenient: bool) -> bool:
        if lenient and not cls.honours_lenient:
            raise ValueError("this task has no lenient reading")
        return lenient


class LenientOptions(Options):
    """For a task that honours `lenient`."""

    honours_lenient: ClassVar[bool] = True


@dataclass(frozen=True)
class Wording:
    """The task's own words, for findings and the report."""

    title: str
    """As in "errors in parsing"."""
    wrong_means: str = ""
    """For a loss of 0 or 1, what completes "A word is wrong if ..."."""
    label: str = "label"
    """What `Evaluation.label` is called, such as "relation"."""
    sentence: str = "sentence"
    """What a sentence of the corpus is called, such as "utterance"."""
    counted: Mapping[str, str] = field(default_factory=dict)
    """For a kind of `Items.extra`, what completes "loses 3 points to ..."."""
    example: Literal["tree", "labels", "text", "item"] = "labels"
    """An example is drawn as a tree, as words with their gold and predicted labels, as running text, or
    as a question with its target and its answer."""
    sides: tuple[str, ...] = ("Text",)
    """The title of gold's running text, and of the output's if that has words of its own."""


@dataclass(frozen=True)
class Task:
    name: str
    wording: Wording
    scale: Scale
    metrics: tuple[Metric, ...]
    """The first is the headline, which ranks the systems and names the best."""
    read_gold: Callable[[Sequence["Input"], Sequence["Input"], Any], Corpus]
    """From the gold files, the outputs and the options to the words that are judged.

    The outputs are for gold that has no words of its own.
    """
    evaluate: Callable[[Corpus, "Input", Any], Evaluation]
    """Judges and scores one output against what `read_gold` returned, under the options."""
    read_train: Callable[["Input", Any], Corpus]
    options: type[Options] = Options
    tracked: tuple[str, ...] = ()
    """The metrics that `dvc metrics diff` shows beside the headline."""
    families: tuple[TokenFamily, ...] = ()
    """Features that only this task has."""
    non_causes: tuple[str, ...] = ()
    """Causes and families that would only restate one of this task's own, and take a share of its cost."""
    open_labels: bool = False
    """Whether labels are words, such as lemmas: too many for a breakdown or a confusion matrix."""
    tags: Literal["gold", "any scheme", "ud"] = "ud"
    """Which of gold's tags give the features: always gold's, so that no tagger is used; or, unless a tagger
    is given, those of any scheme, or only UD's."""
    several_gold_files: bool = False
    read_splits: Callable[[Sequence["Input"], str | None], "Splits"] | None = None
    """Reads a treebank's train, dev and test parts, which a study can re-encode and give to parsers."""
    systems_in: Callable[[Corpus], Iterable[str]] | None = None
    """Names the systems, where gold holds their outputs too."""
    check_gold: Callable[[Corpus, Any], None] | None = None
    """Refuses options that do not fit the gold words, also where those are split off a treebank."""
    explain: Callable[[Evaluation, Corpus, Annotate | None], Evaluation] | None = None
    """Refines an evaluation, given the gold words with their annotation and the tagger behind it."""
    ask_model: Callable[[LanguageModel, Corpus, Any], "pd.DataFrame"] | None = None
    """Makes `hf:NAME` a language model: from it, gold and the options to the table that is its output."""
    scored_as: Callable[[Evaluation], str] = lambda evaluation: ""
    """Where only some outputs' scores compare, which sort an output is, as in "a masked model"."""
    needs_gold: bool = True
    """Not where the outputs can hold their own questions and outcomes."""
    words_of: Callable[[Corpus], Corpus] | None = None
    """Where each form is a whole text, cuts those into the words that taggers and features get."""
    is_running_text: bool = True
    """Whether neighbouring sentences belong together. If not, their order means nothing."""
    is_scored_by_word: bool = False
    """Whether the headline is the words' mean loss. Outputs are then compared on the words that all judge."""
    settle: Callable[[Corpus, Any], Options] | None = None
    """The options as gold completes them. They are stored, and decide the `variant`."""
    variant: Callable[[Any], "Task"] | None = None
    """The task with the scale and the metrics that settled options call for."""

    def fitted_to(self, gold: Corpus, options: Options) -> tuple["Task", Options]:
        options = self.settle(gold, options) if self.settle else options
        return self.variant(options) if self.variant else self, options

    @property
    def headline(self) -> str:
        return self.metrics[0].name

    def metric(self, name: str) -> Metric:
        return next(metric for metric in (*self.metrics, TOKEN_ACCURACY) if metric.name == name)

    def options_from(self, values: Mapping[str, Any]) -> Options:
        try:
            return self.options.model_validate(values)
        except ValidationError as failure:
            fault = failure.errors()[0]
            offered = (
                key for key in self.options.model_fields if key != "lenient" or self.options.honours_lenient
            )
            known = ", ".join(offered) or "none"
            key = ".".join(map(str, fault["loc"]))
            if fault["type"] == "extra_forbidden":
                raise LingblameError(f"the task {self.name} has no option {key}; it has {known}") from None
            cause = fault["msg"].removeprefix("Value error, ")
            raise LingblameError(f"option {key}: {cause} (found {fault['input']!r:.60})") from None

    def check_counts(self, golds: int, outputs: int) -> None:
        faults = {
            "give gold": not golds and (self.needs_gold or not outputs),
            f"the task {self.name} takes one gold file": golds > 1 and not self.several_gold_files,
            "give at least one system": not outputs and not self.systems_in,
        }
        for cause, holds in faults.items():
            if holds:
                raise LingblameError(cause)

    def require_comparable(self, evaluations: Mapping[str, Evaluation]) -> None:
        sorts = {self.scored_as(each): name for name, each in evaluations.items()}
        if len(sorts) > 1:
            named = " and ".join(f"{name} is {sort}" for sort, name in sorts.items())
            raise LingblameError(f"{named}, so their scores do not compare; analyse each alone")

    def outputs_in(self, gold: Corpus, file: "Input") -> list["Input"]:
        """Where the gold file holds the systems' outputs too, it stands for each of them."""
        named = self.systems_in(gold) if self.systems_in else ()
        return [
            replace(file, role="system", system=system, stands_in=True) for system in dict.fromkeys(named)
        ]

    def sizes(self, evaluation: Evaluation) -> dict[str, int | None]:
        """A continuous loss has no errors to count."""
        items = evaluation.items
        errors = int(items.wrong.sum()) if self.scale.link.is_binary else None
        return {
            "tokens": int(items.labelled.sum()),
            "errors": errors,
            "unaligned": int(np.sum(items.kind == UNALIGNED)),
        }

    def summary(self, evaluation: Evaluation) -> dict[str, float | None]:
        """What `lingblame score` prints."""
        scores = {name: self.metric(name).of(counts) for name, counts in evaluation.counts.items()}
        further = {score.name: score.value for score in evaluation.further_scores}
        return {**self.sizes(evaluation), **evaluation.tallies, **scores, **further}
