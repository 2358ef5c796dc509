"""A study before it is written as params.yaml: its pinned treebanks, and the ways to narrow it."""

import difflib
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from typing import Any

from ruamel.yaml.comments import CommentedMap, CommentedSeq
from ruamel.yaml.scalarstring import DoubleQuotedScalarString

from lingblame.features.language_codes import language_code
from lingblame.sources.locate import locate, mirror_folder
from lingblame.sources.source import Source
from lingblame.sources.ud_pins import ADDRESS, MIRROR_PATH, matching_pins, name_of
from lingblame.study.migration import FORMAT
from lingblame.study.named_sources import SECTION, UD_PINS, files_of
from lingblame.study.params import as_yaml
from lingblame.support.errors import LingblameError
from lingblame.tasks.registry import DEFAULT_TASK, task_named

Entry = dict[str, Any]

_YAML_1_1_BOOLEANS = frozenset({"y", "yes", "n", "no", "on", "off"})
_ONE_LINE = 150


@dataclass
class Preset:
    description: str
    document: Entry
    notes: list[str] = field(default_factory=list)
    """What was left out or replaced."""

    def keep_only(self, names: Sequence[str]) -> None:
        """Keep the corpora, or whole groups, of these names."""
        known = {*self.document["corpora"], *(name for _, name, _ in self._corpora())}
        for name in names:
            if name not in known:
                similar = difflib.get_close_matches(name, known, cutoff=0.4) or sorted(known)[:3]
                raise LingblameError(
                    f"the study has no corpus {name}; it has, for example, {', '.join(similar)}"
                )
        self._remove([name for group, name, _ in self._corpora() if name not in names and group not in names])

    def keep_mirrored(self) -> None:
        """Leave out what would need the network."""
        if not mirror_folder():
            raise LingblameError("--mirror-only needs LINGBLAME_MIRROR to name the mirror's folder")
        absent = [
            name
            for _, name, corpus in self._corpora()
            if not self._all_mirrored(corpus, "gold", "submissions")
        ]
        self._note("the mirror lacks these corpora", absent)
        self._remove(absent)
        untrainable = [
            name for _, name, corpus in self._corpora() if not self._all_mirrored(corpus, "train", "dev")
        ]
        self._note("the mirror lacks training data, so no parser is trained on", untrainable)
        for _, name, corpus in self._corpora():
            if name in untrainable:
                corpus.pop("train")
                corpus.pop("dev", None)
        for role in ("reference", "udlexicons", "unimorph", "mfe"):
            self._keep_mirrored_files(role)
        self._train_taggers()

    def to_yaml(self) -> str:
        """Easy to edit, and read by YAML 1.1 tools as by 1.2. A document from a file keeps its own style."""
        is_from_file = isinstance(self.document, CommentedMap)
        styled: Any = self.document if is_from_file else _styled({"format": FORMAT, **self.document}, depth=0)
        header = [*self.description.splitlines(), *(f"Note: {note}." for note in self.notes)]
        return "".join(f"# {line}\n" for line in header) + as_yaml(styled)

    def _corpora(self) -> Iterator[tuple[str, str, Entry]]:
        for group, entry in self.document["corpora"].items():
            for name, corpus in entry.get("members", {group: entry}).items():
                yield group, name, corpus

    def _remove(self, names: list[str]) -> None:
        """Remove corpora, and the groups, languages and taggers that only they needed."""
        corpora = self.document["corpora"]
        for group, name, _ in list(self._corpora()):
            if name in names:
                members = corpora[group].get("members", {})
                members.pop(name, None)
                if not members:
                    del corpora[group]
        if not corpora:
            raise LingblameError("no corpus of the study is left")
        left = [
            (language_code(corpus["language"]), corpus.get("task", DEFAULT_TASK))
            for _, _, corpus in self._corpora()
        ]
        needed = {
            "languages": {code for code, _ in left},
            "taggers": {code for code, task in left if task_named(task).tags != "gold"},
        }
        for section, codes in needed.items():
            for key in list(self.document.get(section, {})):
                if language_code(key) not in codes:
                    del self.document[section][key]

    def _keep_mirrored_files(self, role: str) -> None:
        reduced = []
        for code, language in self.document.get("languages", {}).items():
            if not self._all_mirrored(language, role):
                language[role] = self._mirrored_among(language[role])
                reduced.append(code)
        self._note(f"the mirror lacks {role} files of", reduced)

    def _train_taggers(self) -> None:
        taggers = self.document.get("taggers", {})
        absent = [code for code, tagger in taggers.items() if not self._all_mirrored(tagger, "model")]
        self._note("the mirror lacks the UDPipe models, so they are trained on its UD 2.2 files, for", absent)
        for code in absent:
            taggers[code] = {"train": self._mirrored_among([f"ud:r2.2/{code}_*/train,dev,test"])}
            if not taggers[code]["train"]:
                raise LingblameError(
                    f"the mirror has neither a UDPipe model nor a UD 2.2 treebank for {code}"
                )

    def _note(self, text: str, names: list[str]) -> None:
        if names:
            self.notes.append(f"{text}: {' '.join(names)}")

    def _mirrored_among(self, files: list[Any]) -> list[Any]:
        return [single for file in files for single in self._one_by_one(file) if self._is_mirrored(single)]

    def _one_by_one(self, file: Any) -> list[Any]:
        """A name for several pinned files gives way to the name of each."""
        source, _, name = str(file).partition(":")
        if self.document.get(SECTION, {}).get(source, {}).get(UD_PINS):
            return [f"{source}:{name_of(pin)}" for pin in matching_pins(name)]
        return [file]

    def _all_mirrored(self, entry: Entry, *roles: str) -> bool:
        values = [entry[role] for role in roles if role in entry]
        return all(
            self._is_mirrored(file)
            for value in values
            for file in (value if isinstance(value, list) else [value])
        )

    def _is_mirrored(self, file: Any) -> bool:
        sources = map(Source.model_validate, files_of(file, self.document.get(SECTION, {})))
        return all(source.path is not None or locate(source) for source in sources)


def _styled(value: Any, depth: int) -> Any:
    """Below the sections, whatever fits on a line takes one, but an address has a line to itself."""
    styled: CommentedMap | CommentedSeq
    if isinstance(value, dict):
        styled = CommentedMap({_styled(key, depth): _styled(each, depth + 1) for key, each in value.items()})
    elif isinstance(value, list):
        styled = CommentedSeq(_styled(each, depth + 1) for each in value)
    elif isinstance(value, str) and (value.lower() in _YAML_1_1_BOOLEANS or ":" in value):
        # Between brackets, some readers end a plain string at a colon.
        return DoubleQuotedScalarString(value)
    else:
        return value
    if depth > 1 and len(str(value)) <= _ONE_LINE and "url" not in value:
        styled.fa.set_flow_style()
    return styled


_ROLES = {"train": "train", "dev": "dev", "gold": "test"}


def treebank_files(release: str, treebank: str, *splits: str) -> list[dict[str, str]]:
    """The sources of a treebank such as `tr_imst`, or of all that match `tr_*`; by default every split."""
    return [
        {
            "url": ADDRESS.format(**pin),
            pin["kind"]: pin["checksum"],
            "mirror": MIRROR_PATH.format(**pin),
        }
        for pin in matching_pins(f"{release}/{treebank}/{','.join(splits) or '*'}")
    ]


def treebank_entry(release: str, treebank: str, encodings: list[str]) -> dict[str, Any]:
    """A corpus for the schemes study."""
    parts = {role: treebank_files(release, treebank, split) for role, split in _ROLES.items()}
    return {
        "language": treebank.partition("_")[0],
        "scheme": "ud1" if release.startswith("r1.") else "ud2",
        **{role: sources for role, sources in parts.items() if sources},
        "encodings": encodings,
    }
