"""An entry under `corpora` in params.yaml."""

from typing import Annotated, Any, Literal, Self

from pydantic import AfterValidator, ConfigDict, Field, StrictBool, model_validator

from lingblame.analysis.settings import Hypothesis
from lingblame.core.corpus import ORIGINAL
from lingblame.papers.rehbein2017.own import OwnEncoding
from lingblame.papers.rehbein2017.schemes.names import ALL_ENCODINGS
from lingblame.sources.source import SYSTEM, Source
from lingblame.study.sections import (
    Count,
    Encoding,
    File,
    Language,
    OwnEncodingName,
    Pattern,
    Section,
    Several,
    checked_by,
)
from lingblame.systems.commands import checked_template
from lingblame.tasks.registry import DEFAULT_TASK, TASKS, task_named
from lingblame.tasks.udp import ParsingOptions

Name = Annotated[str, Field(min_length=1)]
_TREEBANK_KEYS = {
    "dev",
    "treebank",
    "split_by",
    "max_train_sentences",
    "encodings",
    "own_encodings",
}


def _with_wildcard(source: Source) -> Source:
    """A `*` stands for many files, as `{system}` does among submissions."""
    key = "member" if source.member else "path"
    name = getattr(source, key)
    return source.model_copy(update={key: name.replace("*", SYSTEM, 1)}) if name else source


Command = Annotated[str, AfterValidator(checked_template)]


class EncodingEntry(Section):
    """An entry under a corpus's `own_encodings`."""

    files: Several[Annotated[Source, AfterValidator(_with_wildcard)]] = ()
    convert: Command | None = None
    back: Command | None = None
    labels: Literal["base", "full"] | None = None
    punctuation: str | None = None
    ignore: Several[str] | None = None

    @property
    def settings(self) -> OwnEncoding:
        options: dict[str, Any] = self.model_dump(
            include={"labels", "punctuation", "ignore"}, exclude_none=True
        )
        return OwnEncoding(self.convert, self.back, options)

    @model_validator(mode="after")
    def _check(self) -> Self:
        if bool(self.files) == bool(self.convert):
            raise ValueError("give either files, or a command as convert")
        return self


class CorpusEntry(Section):
    """Any further key is an option of the task."""

    model_config = ConfigDict(extra="allow")

    language: Language
    task: Annotated[str, checked_by(lambda name: task_named(name).name)] = DEFAULT_TASK
    gold: Several[File] = ()
    train: Several[File] = ()
    dev: Several[File] = ()
    treebank: Several[File] = ()
    split_by: str | None = None
    max_train_sentences: Count | None = None
    systems: dict[Name, File] = {}
    submissions: Several[Pattern] = ()
    with_gold_tags: dict[Name, File] = {}
    tagged: Several[File] = ()
    columns: Several[File] = ()
    source: File | None = None
    tokenizer: Name | None = None
    hypotheses: dict[Name, Hypothesis] = {}
    encodings: Several[Encoding] = ()
    own_encodings: dict[OwnEncodingName, EncodingEntry] = {}
    keep_annotation: StrictBool = False
    feats: Literal["all", "universal"] = "all"

    @property
    def is_trainable(self) -> bool:
        return bool(self.train or self.treebank) and bool(task_named(self.task).read_splits)

    @property
    def all_encodings(self) -> list[str]:
        built_in = [encoding for encoding in ALL_ENCODINGS if encoding in (ORIGINAL, *self.encodings)]
        return [*built_in, *self.own_encodings]

    @property
    def own_settings(self) -> dict[str, OwnEncoding]:
        return {name: entry.settings for name, entry in self.own_encodings.items()}

    @property
    def parsing(self) -> ParsingOptions:
        """The options of a corpus that is converted or trained on."""
        return ParsingOptions.model_validate(self.options())

    @property
    def scheme(self) -> str:
        return self.parsing.scheme

    @property
    def punctuation(self) -> str:
        return self.parsing.punctuation

    def options(self, **defaults: Any) -> dict[str, Any]:
        """The task's options. `defaults` are the whole study's, and count where the task has them."""
        known = task_named(self.task).options.model_fields
        return {key: value for key, value in defaults.items() if key in known} | (self.model_extra or {})

    @model_validator(mode="before")
    @classmethod
    def _check_options(cls, keys: Any) -> Any:
        task = keys.get("task", DEFAULT_TASK) if isinstance(keys, dict) else None
        if isinstance(task, str) and task in TASKS:
            task_named(task).options.model_validate(
                {key: keys[key] for key in keys if key not in cls.model_fields}
            )
        return keys

    @model_validator(mode="after")
    def _check(self) -> Self:
        task, given = task_named(self.task), sorted(_TREEBANK_KEYS & self.model_fields_set)
        faults = {
            "give either gold or treebank": bool(self.gold) == bool(self.treebank),
            "treebank stands for train, dev and gold together": self.treebank and (self.train or self.dev),
            "split_by goes with treebank": self.split_by and not self.treebank,
            f"{', '.join(given)}: only for the task udp": not task.read_splits and given,
            "max_train_sentences goes with train or treebank": self.max_train_sentences
            and not self.is_trainable,
            "encodings need a UD scheme": task.read_splits
            and not self.parsing.is_ud
            and set(self.encodings) - {ORIGINAL},
            "UD's punctuation relation is punct; set scheme: other": (
                task.read_splits and self.parsing.is_ud and self.parsing.punctuation != "punct"
            ),
            f"the task {task.name} takes one gold file": len(self.gold) > 1 and not task.several_gold_files,
            f"the task {task.name} takes its features from gold, so tagged would not be used": (
                self.tagged and task.tags == "gold"
            ),
        }
        for cause, holds in faults.items():
            if holds:
                raise ValueError(cause)
        return self
