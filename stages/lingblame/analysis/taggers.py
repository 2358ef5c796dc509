"""A tagger for text without UD annotation, kept in a folder so that a study prepares it once."""

import json
import shutil
import tempfile
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from functools import partial
from os import PathLike
from pathlib import Path

from lingblame.features.tagging import DEFAULT_OPTIONS, tag, train_tagger
from lingblame.formats.corpus import Corpus, concatenate
from lingblame.formats.given import file_input
from lingblame.formats.inputs import Input
from lingblame.formats.text import read_bytes
from lingblame.formats.treebanks import read_words
from lingblame.progress import progress_bar
from lingblame.tasks.task import Annotate

_MODEL, _ABOUT = "model.udpipe", "about.json"
# A UDPipe 1 model starts with the length of its kind's name, and that name.
_MODEL_START = b"\x12morphodita_parsito"


@dataclass(frozen=True)
class Tagger:
    description: str
    annotate: Annotate
    sources: list[dict[str, str | None]]


def save_model(folder: Path, model: Input) -> None:
    shutil.copyfile(model.path, folder / _MODEL)
    _describe(folder, f"UDPipe model {model.name}", [model])


def save_trained(folder: Path, train: Sequence[Input], dev: Sequence[Input], options: str | None) -> None:
    corpus = _read(train)
    with progress_bar(f"Training a tagger on {len(corpus):,} words"):
        model = train_tagger(corpus, _read(dev) if dev else None, options or DEFAULT_OPTIONS)
    (folder / _MODEL).write_bytes(model)
    _describe(folder, f"UDPipe trained on {len(corpus):,} words of {corpus.name}", [*train, *dev])


def load_tagger(folder: Path) -> Tagger | None:
    if not folder.exists():
        return None
    about = json.loads((folder / _ABOUT).read_bytes())
    annotate = partial(tag, model=folder / _MODEL, name=about["description"])
    return Tagger(about["description"], annotate, about["sources"])


@contextmanager
def open_tagger(choice: str | PathLike[str] | None, language: str) -> Iterator[Tagger | None]:
    """The tagger that `analyze` was given, for the language of this ISO 639-3 code."""
    if choice is None:
        yield None
        return
    file = file_input(choice, "tagger")
    with tempfile.TemporaryDirectory(prefix="lingblame-") as scratch:
        if read_bytes(file.path, file.name).startswith(_MODEL_START):
            save_model(Path(scratch), file)
        else:
            save_trained(Path(scratch), [file], [], None)
        yield load_tagger(Path(scratch))


def _describe(folder: Path, description: str, files: Sequence[Input]) -> None:
    about = {"description": description, "sources": [file.provenance() for file in files]}
    (folder / _ABOUT).write_bytes(json.dumps(about, indent=1).encode())


def _read(files: Sequence[Input]) -> Corpus:
    return concatenate([read_words(file.read()) for file in files])
