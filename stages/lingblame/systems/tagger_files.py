"""A tagger in a folder: a UDPipe model, given or trained here, or the name of a system to run."""

import json
import shutil
from collections.abc import Sequence
from pathlib import Path

from lingblame.core.corpus import Corpus, concatenate
from lingblame.formats.inputs import Input
from lingblame.formats.treebanks import read_words
from lingblame.sources.source import Source
from lingblame.sources.udpipe_models import MODELS, udpipe_model
from lingblame.support.errors import LingblameError
from lingblame.support.workers import progress_bar
from lingblame.systems.udpipe import DEFAULT_OPTIONS, train_tagger

UDPIPE = "udpipe"
_UNKNOWN_LANGUAGE = "und"
MODEL, ABOUT = "model.udpipe", "about.json"


def save_model(folder: Path, model: Input) -> None:
    shutil.copyfile(model.path, folder / MODEL)
    _describe(folder, f"UDPipe model {model.name}", [model])


def save_trained(folder: Path, train: Sequence[Input], dev: Sequence[Input], options: str | None) -> None:
    corpus = _read(train)
    with progress_bar(f"Training a tagger on {len(corpus):,} words"):
        model = train_tagger(corpus, _read(dev) if dev else None, options or DEFAULT_OPTIONS)
    (folder / MODEL).write_bytes(model)
    _describe(folder, f"UDPipe trained on {len(corpus):,} words of {corpus.name}", [*train, *dev])


def save_system(folder: Path, system: str, signature: str) -> None:
    """The model stays where it is. Its signature makes the stages that read the folder stale."""
    _describe(folder, system, [], system=system, signature=signature)


def published_model(language: str) -> Source:
    """UDPipe's model for an ISO 639-3 code."""
    if language == _UNKNOWN_LANGUAGE:
        raise LingblameError(f"the tagger {UDPIPE} needs the text's language; give --language")
    if not (source := udpipe_model(language)):
        raise LingblameError(
            f"no UDPipe model is listed for the language {language}; give a model, or a treebank to train "
            f"one on. Those listed are {', '.join(MODELS)}"
        )
    return source


def _describe(folder: Path, description: str, files: Sequence[Input], **more: str) -> None:
    about = {"description": description, "sources": [file.provenance() for file in files], **more}
    (folder / ABOUT).write_bytes(json.dumps(about, indent=1).encode())


def _read(files: Sequence[Input]) -> Corpus:
    return concatenate([read_words(file.read()) for file in files])
