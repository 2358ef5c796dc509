"""What defines a task. No module outside `tasks` knows one task from another but through this."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Any, ClassVar, Literal

from pydantic import BaseModel, ConfigDict, ValidationError, field_validator

from lingblame.errors import LingblameError
from lingblame.features.family import TokenFamily
from lingblame.formats.corpus import Corpus
from lingblame.formats.inputs import Input
from lingblame.stats.metric import Metric, f1_metric
from lingblame.tasks.evaluation import Evaluation

TOKEN_ACCURACY = f1_metric("token_accuracy", "word accuracy")
"""The share of the labelled words that are right, which every task has beside its own metrics."""

Annotate = Callable[[Corpus], Corpus]
"""Gives bare words the lemmas, tags and FEATS of the tagger that served for gold."""


class Options(BaseModel):
    """A task's own choices. Each is a key of a corpus in params.yaml, and an option of `analyze`."""

    model_config = ConfigDict(frozen=True, extra="forbid")

    honours_lenient: ClassVar[bool] = False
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
class Task:
    name: str
    title: str
    """As in "errors in parsing"."""
    wrong_means: str
    """Completes "A word is wrong if ..."."""
    metrics: tuple[Metric, ...]
    headline: str
    """The metric that ranks the systems and names the best."""
    read_gold: Callable[[Sequence[Input], Sequence[Input], Any], Corpus]
    """From the gold files, the outputs and the options to the words that get labels.

    The outputs are for gold that has no words of its own.
    """
    evaluate: Callable[[Corpus, Input, Any], Evaluation]
    """Labels and scores one output against what `read_gold` returned, under the options."""
    read_train: Callable[[Input, Any], Corpus]
    options: type[Options] = Options
    check_gold: Callable[[Corpus, Any], None] | None = None
    """Refuses options that do not fit the gold words, also where those are split off a treebank."""
    tracked: tuple[str, ...] = ()
    """The metrics that `dvc metrics diff` shows beside the headline."""
    label_title: str = "label"
    """What `Evaluation.label` is called, such as "relation"."""
    open_labels: bool = False
    """Whether labels are words, such as lemmas: too many for a breakdown or a confusion matrix."""
    loss_title: str = "wrong words per 100"
    """What the error budget divides, such as "100 minus LAS recall"."""
    items_title: str = "words"
    """What the budget counts, where a word stands for more, as in "the 80 entities with several words"."""
    counted_titles: Mapping[str, str] = field(default_factory=dict)
    """For a kind of `Losses.extra`, what completes "loses 3 points to ..."."""
    non_causes: tuple[str, ...] = ()
    """Causes of the budget that would only restate one of this task's own, and take a share of its cost."""
    example: Literal["tree", "labels", "text"] = "labels"
    """An example is drawn as a tree, as words with their gold and predicted labels, or as running text."""
    families: tuple[TokenFamily, ...] = ()
    """Features that only this task has."""
    has_trees: bool = False
    """Whether gold is a treebank, which can be split, re-encoded and given to parsers."""
    has_gold_tags: bool = False
    """Whether gold's own lemmas, tags and FEATS always give the features, so that no tagger is used."""
    trusts_own_tags: bool = False
    """Whether the tags that gold has serve in any scheme, and even in part, unless a tagger is given."""
    all_feats_are_morphology: bool = False
    """Whether FEATS outside UD's universal ones are inflection too, and none is an annotators' flag."""
    several_gold_files: bool = False
    one_output: bool = False
    """Whether gold judges one text only."""
    own_words: bool = False
    """Whether each system has words of its own, so that the sentences' metadata name their `system`.

    Systems are then paired by the metadata `segment`. Where no output is given, gold holds them all.
    """
    systems_in: Callable[[Corpus], Iterable[str]] | None = None
    """The systems that gold holds, for a task with `own_words` whose systems may share their words too."""
    explain: Callable[[Evaluation, Corpus, Annotate | None], Evaluation] | None = None
    """Refines an evaluation, given the gold words with their annotation and the tagger behind it."""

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
            "give gold": not golds,
            f"the task {self.name} takes one gold file": golds > 1 and not self.several_gold_files,
            "give at least one system": not outputs and not self.own_words,
            f"gold judges one text, so the task {self.name} takes one system": self.one_output
            and outputs > 1,
        }
        for cause, holds in faults.items():
            if holds:
                raise LingblameError(cause)

    def outputs_in(self, gold: Corpus, file: Input) -> list[Input]:
        """Where the gold file holds the systems' words too, it stands for each of them."""
        named = (
            self.systems_in(gold) if self.systems_in else gold.metadata["system"] if self.own_words else ()
        )
        return [replace(file, role="system", system=system) for system in dict.fromkeys(named)]

    def for_words(self, gold: Corpus) -> "Task":
        """The task as it applies to this gold: systems that share their words are paired word by word."""
        return replace(self, own_words=False) if self.own_words and "system" not in gold.metadata else self

    def summary(self, evaluation: Evaluation) -> dict[str, float | None]:
        """What `lingblame score` prints."""
        scores = {name: self.metric(name).of(counts) for name, counts in evaluation.counts.items()}
        return {**evaluation.sizes(), **evaluation.tallies, **scores}
