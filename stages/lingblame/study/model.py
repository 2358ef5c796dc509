"""The typed model of params.yaml. docs/parameters.md describes each key."""

import re
from collections.abc import Callable, Iterator
from typing import Annotated, Any, Literal, Self, TypeVar

from pydantic import (
    AfterValidator,
    BaseModel,
    BeforeValidator,
    ConfigDict,
    Discriminator,
    Field,
    StrictBool,
    StrictInt,
    Tag,
    field_validator,
    model_validator,
)

from lingblame.errors import LingblameError
from lingblame.learn.settings import ClassifierSettings
from lingblame.parsers.settings import ParserSettings
from lingblame.schemes.names import ORIGINAL, parse_encoding
from lingblame.sources.source import SYSTEM, Source
from lingblame.stats.settings import DiagnosisSettings
from lingblame.study.languages import language_code

FORMAT = 1
T = TypeVar("T")


def _validator(parse: Callable[[str], str]) -> AfterValidator:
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


def _single(source: Source) -> Source:
    if source.is_pattern or source.exclude:
        raise ValueError(f"{SYSTEM} and exclude belong under submissions")
    return source


def _pattern(source: Source) -> Source:
    if not source.is_pattern:
        raise ValueError(f"path or member needs {SYSTEM} where the system's name stands")
    return source


Key = Annotated[str, _validator(_key)]
Language = Annotated[str, _validator(language_code)]
Encoding = Annotated[str, _validator(parse_encoding)]
File = Annotated[Source, AfterValidator(_single)]
Several = Annotated[tuple[T, ...], BeforeValidator(lambda x: x if isinstance(x, list | tuple) else [x])]
Count = Annotated[StrictInt, Field(ge=1)]


class _Section(BaseModel):
    model_config = ConfigDict(frozen=True, extra="forbid")


class CorpusEntry(_Section):
    language: Language
    task: Literal["udp", "sem", "vmwe", "mt"] = "udp"
    gold: Several[File] = ()
    train: Several[File] = ()
    dev: Several[File] = ()
    treebank: Several[File] = ()
    split_by: str | None = None
    max_train_sentences: Count | None = None
    systems: dict[Annotated[str, Field(min_length=1)], File] = {}
    submissions: Several[Annotated[Source, AfterValidator(_pattern)]] = ()
    scheme: Literal["ud", "ud1", "ud2", "other"] = "ud"
    punctuation: str = "punct"
    ignore: Several[str] = ()
    encodings: Several[Encoding] = ()
    keep_annotation: StrictBool = False
    feats: Literal["all", "universal"] = "all"

    @property
    def is_trainable(self) -> bool:
        return bool(self.train or self.treebank)

    @model_validator(mode="after")
    def _check(self) -> Self:
        parsing_keys = {"train", "dev", "treebank", "split_by", "max_train_sentences", "scheme"}
        parsing_keys |= {"punctuation", "ignore", "encodings"}
        given = [key for key in sorted(parsing_keys) if key in self.model_fields_set]
        faults = {
            "give either gold or treebank": bool(self.gold) == bool(self.treebank),
            "treebank stands for train, dev and gold together": self.treebank and (self.train or self.dev),
            "split_by goes with treebank": self.split_by and not self.treebank,
            "max_train_sentences goes with train or treebank": (
                self.max_train_sentences and not self.is_trainable
            ),
            "encodings need a UD scheme": self.scheme == "other" and set(self.encodings) - {ORIGINAL},
            "UD's punctuation relation is punct; set scheme: other": (
                self.scheme != "other" and self.punctuation != "punct"
            ),
            f"{', '.join(given)}: only for the task udp": self.task != "udp" and given,
            "only the task udp takes several gold files": self.task != "udp" and len(self.gold) > 1,
            "the task mt takes one entry under systems: the text that gold tags": (
                self.task == "mt" and (len(self.systems) != 1 or self.submissions)
            ),
        }
        for cause, holds in faults.items():
            if holds:
                raise ValueError(cause)
        return self


class GroupEntry(_Section):
    members: dict[Key, CorpusEntry] = Field(min_length=1)


def _entry_kind(entry: Any) -> str:
    is_group = isinstance(entry, GroupEntry) or (isinstance(entry, dict) and "members" in entry)
    return "[group]" if is_group else "[corpus]"


Entry = Annotated[
    Annotated[CorpusEntry, Tag("[corpus]")] | Annotated[GroupEntry, Tag("[group]")],
    Discriminator(_entry_kind),
]


class ParserEntry(_Section):
    """In params.yaml, the keys of `settings` stand beside the others, and `kind` defaults to the name."""

    settings: ParserSettings
    seeds: Annotated[Count, Field(le=100)] = 1
    corpora: Several[Key] | None = None
    encodings: Several[Encoding] | None = None


class LanguageEntry(_Section):
    reference: Several[File] = ()
    udlexicons: Several[File] = ()
    unimorph: Several[File] = ()
    mfe: Several[File] = ()


class TaggerEntry(_Section):
    model: File | None = None
    train: Several[File] = ()
    dev: Several[File] = ()
    options: str | None = None

    @model_validator(mode="after")
    def _check(self) -> Self:
        if bool(self.model) == bool(self.train) or (self.model and (self.dev or self.options)):
            raise ValueError("give either model, or train with dev and options if you like")
        return self


class FeatureSettings(_Section):
    min_count: Count = 10
    mfe_sample: Annotated[Count, Field(le=10_000)] = 20


class LabelSettings(_Section):
    mark_missed_mwes: StrictBool = True


class Study(_Section):
    format: Literal[1] = 1
    seed: StrictInt = 1
    corpora: dict[Key, Entry] = Field(min_length=1)
    parsers: dict[Key, ParserEntry] = {}
    languages: dict[Language, LanguageEntry] = {}
    taggers: dict[Key, TaggerEntry] = {}
    features: FeatureSettings = FeatureSettings()
    labels: LabelSettings = LabelSettings()
    classifier: ClassifierSettings = ClassifierSettings()
    diagnosis: DiagnosisSettings = DiagnosisSettings.model_validate({})

    @property
    def groups(self) -> dict[str, dict[str, CorpusEntry]]:
        """A corpus outside any group is a group of its own."""
        return {
            key: entry.members if isinstance(entry, GroupEntry) else {key: entry}
            for key, entry in self.corpora.items()
        }

    def all_corpora(self) -> Iterator[tuple[str, CorpusEntry]]:
        return (item for members in self.groups.values() for item in members.items())

    def trains(self, parser: str, name: str, corpus: CorpusEntry) -> bool:
        chosen = self.parsers[parser].corpora
        return corpus.is_trainable and (chosen is None or name in chosen)

    @field_validator("languages", "features", "labels", "classifier", "diagnosis", mode="before")
    @classmethod
    def _allow_empty(cls, section: Any) -> Any:
        """What is left of a section when its keys are commented out."""
        return {} if section is None else section

    @field_validator("parsers", mode="before")
    @classmethod
    def _nest_settings(cls, parsers: Any) -> Any:
        def nest(name: str, keys: Any) -> Any:
            if not isinstance(keys, dict):
                return keys
            own = {key: keys[key] for key in ("seeds", "corpora", "encodings") if key in keys}
            return {**own, "settings": {"kind": name} | {key: keys[key] for key in keys if key not in own}}

        if not isinstance(parsers, dict):
            return parsers
        return {name: nest(name, {} if keys is None else keys) for name, keys in parsers.items()}

    @field_validator("languages", "taggers", mode="before")
    @classmethod
    def _one_entry_per_language(cls, entries: Any) -> Any:
        if isinstance(entries, dict):
            try:
                _require_distinct("language", [language_code(str(key)) for key in entries])
            except LingblameError as error:
                raise ValueError(str(error)) from None
        return entries

    @model_validator(mode="after")
    def _check(self) -> Self:
        names = [name for name, _ in self.all_corpora()]
        _require_distinct("corpus", names)
        _require_distinct("group", list(self.corpora))
        _require_distinct("parser", list(self.parsers))
        # DVC names a parsing stage by joining both keys with a hyphen.
        _require_distinct("stage", [f"parse@{group}-{key}" for group in self.corpora for key in self.parsers])
        trainable = [name for name, corpus in self.all_corpora() if corpus.is_trainable]
        encodings = {ORIGINAL}.union(*(corpus.encodings for _, corpus in self.all_corpora()))
        for key, parser in self.parsers.items():
            if unknown := [name for name in parser.corpora or () if name not in trainable]:
                raise ValueError(f"parsers.{key}.corpora: {unknown[0]} is no corpus with train or treebank")
            if unknown := [name for name in parser.encodings or () if name not in encodings]:
                raise ValueError(f"parsers.{key}.encodings: no corpus lists {unknown[0]} under its encodings")
        for name, corpus in self.all_corpora():
            is_parsed = any(self.trains(parser, name, corpus) for parser in self.parsers)
            if not (corpus.systems or corpus.submissions or corpus.encodings or is_parsed):
                raise ValueError(
                    f"the corpus {name} has nothing to analyse: give it systems, submissions or encodings, "
                    "or training data and a parser"
                )
        return self


def _require_distinct(kind: str, names: list[str]) -> None:
    """Names become folders, and some file systems ignore case."""
    seen = set()
    for name in names:
        if name.lower() in seen:
            raise ValueError(f"the {kind} {name} is named twice")
        seen.add(name.lower())
