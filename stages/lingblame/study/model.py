"""The typed model of params.yaml. docs/parameters.md describes each key."""

from collections.abc import Iterator
from typing import Annotated, Any, Literal, Self

from pydantic import Discriminator, Field, StrictBool, StrictInt, Tag, field_validator, model_validator

from lingblame.analysis.settings import DiagnosisSettings
from lingblame.core.corpus import ORIGINAL
from lingblame.features.language_codes import language_code
from lingblame.papers.bollmann2021.settings import ClassifierSettings
from lingblame.papers.rehbein2017.parsers.settings import ParserSettings, Run
from lingblame.study.corpus import AnyEncoding, CorpusEntry, Count, File, Key, Language, Section, Several
from lingblame.study.migration import FORMAT
from lingblame.study.named_sources import without_named_sources
from lingblame.support.errors import LingblameError
from lingblame.systems.registry import is_live, signature_of
from lingblame.tasks.registry import task_named


class TaggerEntry(Section):
    """The strings `udpipe`, `spacy:NAME` and those of other systems serve as they do after `--tagger`."""

    model: File | None = None
    train: Several[File] = ()
    dev: Several[File] = ()
    options: str | None = None
    udpipe: StrictBool = False
    """Whether to take the published model of the language."""
    spacy: str | None = Field(default=None, min_length=1)
    system: str | None = None

    @property
    def live(self) -> str | None:
        return f"spacy:{self.spacy}" if self.spacy else self.system

    @property
    def signature(self) -> str:
        return signature_of(self.live, "upos") if self.live else ""

    @model_validator(mode="before")
    @classmethod
    def _from_string(cls, value: Any) -> Any:
        if isinstance(value, str) and value.startswith("spacy:"):
            return {"spacy": value.removeprefix("spacy:")}
        if isinstance(value, str) and is_live(value):
            return {"system": value}
        return {"udpipe": True} if value == "udpipe" else value

    @model_validator(mode="after")
    def _check(self) -> Self:
        chosen = sum(map(bool, (self.model, self.train, self.udpipe, self.spacy, self.system)))
        if chosen != 1 or (not self.train and (self.dev or self.options)):
            raise ValueError(
                "give either model, or train with dev and options if you like, or udpipe, spacy or system"
            )
        if self.system and not is_live(self.system):
            raise ValueError("system must name a model to run, such as hf:NAME or command:TEMPLATE")
        return self


class GroupEntry(Section):
    members: dict[Key, CorpusEntry] = Field(min_length=1)


def _entry_kind(entry: Any) -> str:
    is_group = isinstance(entry, GroupEntry) or (isinstance(entry, dict) and "members" in entry)
    return "[group]" if is_group else "[corpus]"


Entry = Annotated[
    Annotated[CorpusEntry, Tag("[corpus]")] | Annotated[GroupEntry, Tag("[group]")],
    Discriminator(_entry_kind),
]


class ParserEntry(Section):
    """In params.yaml, the keys of `settings` stand beside the others, and `kind` defaults to the name."""

    settings: ParserSettings
    seeds: Annotated[Count, Field(le=100)] = 1
    corpora: Several[Key] | None = None
    encodings: Several[AnyEncoding] | None = None
    tags: Literal["gold", "predicted"] = "gold"


class LanguageEntry(Section):
    reference: Several[File] = ()
    udlexicons: Several[File] = ()
    unimorph: Several[File] = ()
    mfe: Several[File] = ()


class FeatureSettings(Section):
    min_count: Count = 10
    mfe_sample: Annotated[Count, Field(le=10_000)] = 20


class LabelSettings(Section):
    mark_missed_mwes: StrictBool = True


class Settings(Section):
    """What holds for all corpora, in a study and in a quick analysis."""

    format: Literal[2] = FORMAT
    seed: StrictInt = 1
    features: FeatureSettings = FeatureSettings()
    labels: LabelSettings = LabelSettings()
    classifier: ClassifierSettings = ClassifierSettings()
    diagnosis: DiagnosisSettings = DiagnosisSettings.model_validate({})


class Study(Settings):
    corpora: dict[Key, Entry] = Field(min_length=1)
    parsers: dict[Key, ParserEntry] = {}
    languages: dict[Language, LanguageEntry] = {}
    taggers: dict[Key, TaggerEntry] = {}

    @property
    def groups(self) -> dict[str, dict[str, CorpusEntry]]:
        """A corpus outside any group is a group of its own."""
        return {
            key: entry.members if isinstance(entry, GroupEntry) else {key: entry}
            for key, entry in self.corpora.items()
        }

    def all_corpora(self) -> Iterator[tuple[str, CorpusEntry]]:
        return (item for members in self.groups.values() for item in members.items())

    def parameters(self) -> dict[str, Any]:
        """The keys of params.yaml with their defaults filled in, those of the tasks' options too."""
        keys = self.model_dump(mode="json", exclude_none=True)
        for group, members in self.groups.items():
            entry = keys["corpora"][group]
            for name, corpus in members.items():
                options = task_named(corpus.task).options_from(corpus.options(**dict(self.labels)))
                own = entry["members"][name] if "members" in entry else entry
                own.update(options.model_dump(mode="json", exclude_none=True))
        return keys

    def trains(self, parser: str, name: str, corpus: CorpusEntry) -> bool:
        chosen = self.parsers[parser].corpora
        return corpus.is_trainable and (chosen is None or name in chosen)

    def runs(self, name: str, corpus: CorpusEntry) -> list[Run]:
        return [
            Run(name, _run_name(key, encoding, seed), key, encoding, seed, parser.tags == "predicted")
            for key, parser in self.parsers.items()
            if self.trains(key, name, corpus)
            for encoding in corpus.all_encodings
            if parser.encodings is None or encoding in (ORIGINAL, *parser.encodings)
            for seed in range(1, parser.seeds + 1)
        ]

    @model_validator(mode="before")
    @classmethod
    def _write_out_sources(cls, document: Any) -> Any:
        return without_named_sources(document)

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
            own = {key: keys[key] for key in ("seeds", "corpora", "encodings", "tags") if key in keys}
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
        encodings = {encoding for _, corpus in self.all_corpora() for encoding in corpus.all_encodings}
        for key, parser in self.parsers.items():
            if unknown := [name for name in parser.corpora or () if name not in trainable]:
                raise ValueError(f"parsers.{key}.corpora: {unknown[0]} is no corpus with train or treebank")
            if unknown := [name for name in parser.encodings or () if name not in encodings]:
                raise ValueError(f"parsers.{key}.encodings: no corpus lists {unknown[0]} under its encodings")
        for name, corpus in self.all_corpora():
            _require_distinct("encoding", corpus.all_encodings)
            systems = [*corpus.systems, *(run.system for run in self.runs(name, corpus))]
            if twice := [system for system in systems if systems.count(system) > 1]:
                raise ValueError(f"the corpus {name} would have two systems named {twice[0]}")
            is_encoded = corpus.encodings or corpus.own_encodings
            if not (systems or corpus.submissions or is_encoded or task_named(corpus.task).systems_in):
                raise ValueError(
                    f"the corpus {name} has nothing to analyse: give it systems, submissions or encodings, "
                    "or training data and a parser"
                )
        return self


def _run_name(parser: str, encoding: str, seed: int) -> str:
    return parser + (f"_{encoding}" if encoding != ORIGINAL else "") + (f"_seed{seed}" if seed > 1 else "")


def _require_distinct(kind: str, names: list[str]) -> None:
    """Names become folders, and some file systems ignore case."""
    seen = set()
    for name in names:
        if name.lower() in seen:
            raise ValueError(f"the {kind} {name} is named twice")
        seen.add(name.lower())
