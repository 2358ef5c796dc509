"""An entry under `corpora` in params.yaml, and the types that all sections are made of."""

import re
from collections.abc import Callable
from typing import Annotated, Any, Literal, Self, TypeVar

from pydantic import (
    AfterValidator,
    BaseModel,
    BeforeValidator,
    ConfigDict,
    Field,
    StrictBool,
    StrictInt,
    model_validator,
)

from lingblame.analysis.settings import Hypothesis
from lingblame.core.corpus import ORIGINAL
from lingblame.features.language_codes import language_code
from lingblame.papers.rehbein2017.schemes.names import (
    ALL_ENCODINGS,
    OwnEncoding,
    built_in_name,
    parse_encoding,
)
from lingblame.sources.source import SYSTEM, Source
from lingblame.support.errors import LingblameError
from lingblame.systems.commands import checked_template
from lingblame.systems.registry import is_live
from lingblame.tasks.registry import DEFAULT_TASK, TASKS, task_named
from lingblame.tasks.udp import ParsingOptions

T = TypeVar("T")


def checked_by(parse: Callable[[str], str]) -> AfterValidator:
    def validate(text: str) -> str:
        try:
            return parse(text)
        except LingblameError as error:
            raise ValueError(str(error)) from None

    return AfterValidator(validate)


def _key(text: str) -> str:
    if not re.fullmatch(r"[A-Za-z][A-Za-z0-9_-]*", text):
        raise LingblameError("a name starts with a letter and has only ASCII letters, digits, _ and -")
    return text


def _own_encoding(text: str) -> str:
    if built_in_name(text):
        raise LingblameError(f"{text} is the name of a built-in encoding; choose another")
    return _key(text)


def _single(source: Source) -> Source:
    if source.is_pattern or source.exclude:
        raise ValueError(f"{SYSTEM} and exclude belong under submissions")
    return source


def _is_model(source: Source) -> bool:
    return source.model_dump(exclude_defaults=True).keys() == {"path"} and is_live(source.path)


def _alike(runs: tuple[Source, ...]) -> tuple[Source, ...]:
    if len(set(map(_is_model, runs))) > 1:
        raise ValueError("the runs of one system must be all outputs, or all models")
    return runs


def _pattern(source: Source) -> Source:
    if not source.is_pattern:
        raise ValueError(f"path or member needs {SYSTEM} where the system's name stands")
    return source


Key = Annotated[str, checked_by(_key)]
Language = Annotated[str, checked_by(language_code)]
Encoding = Annotated[str, checked_by(parse_encoding)]
OwnEncodingName = Annotated[str, checked_by(_own_encoding)]
AnyEncoding = Annotated[str, checked_by(lambda name: built_in_name(name) or name)]
File = Annotated[Source, AfterValidator(_single)]
Pattern = Annotated[Source, AfterValidator(_pattern)]
Several = Annotated[tuple[T, ...], BeforeValidator(lambda x: x if isinstance(x, list | tuple) else [x])]
RunFiles = Annotated[Several[File], Field(min_length=1), AfterValidator(_alike)]
"""The output or model of a system, or one for each of its training runs."""
Count = Annotated[StrictInt, Field(ge=1)]


class Section(BaseModel):
    model_config = ConfigDict(frozen=True, extra="forbid")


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
    systems: dict[Name, RunFiles] = {}
    submissions: Several[Pattern] = ()
    with_gold_tags: dict[Name, RunFiles] = {}
    experiments: StrictBool = True
    tagged: Several[File] = ()
    columns: Several[File] = ()
    baselines: dict[Name, str | bool | int | float] = {}
    source: File | None = None
    tokenizer: Name | None = None
    hypotheses: dict[Name, Hypothesis] = {}
    encodings: Several[Encoding] = ()
    own_encodings: dict[OwnEncodingName, EncodingEntry] = {}
    keep_annotation: StrictBool = False
    feats: Literal["all", "universal"] = "all"

    @property
    def models(self) -> dict[str, list[str]]:
        """Those of `systems` that are run, such as `spacy:NAME`."""
        return {
            name: [str(run.path) for run in runs] for name, runs in self.systems.items() if _is_model(runs[0])
        }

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
            "give either gold or treebank": bool(self.gold) == bool(self.treebank)
            and (self.gold or task.needs_gold or not set(self.systems) - set(self.models)),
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
