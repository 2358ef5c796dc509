"""Any system that tags, for text without UD annotation. A study prepares it once, in a folder."""

import json
import tempfile
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, replace
from functools import partial
from os import PathLike
from pathlib import Path
from typing import Any

from lingblame.core.corpus import Annotate, Corpus
from lingblame.features.tagged_text import TaggedText
from lingblame.formats.given import file_input
from lingblame.formats.running_text import TOKEN, bare, is_unspaced
from lingblame.formats.text import read_bytes
from lingblame.sources.fetch import Fetcher
from lingblame.support.errors import LingblameError
from lingblame.support.files import cache_folder
from lingblame.systems.layers import SENTENCES, TEXT, WORDS, with_spacing
from lingblame.systems.registry import is_live, name_parts, open_model
from lingblame.systems.spacy import Spacy, pipeline_title
from lingblame.systems.system import Model, Runner
from lingblame.systems.tagger_files import ABOUT, MODEL, UDPIPE, published_model, save_model, save_trained
from lingblame.systems.udpipe import Udpipe, require_udpipe

# A UDPipe 1 model starts with the length of its kind's name, and that name.
_MODEL_START = b"\x12morphodita_parsito"


@dataclass(frozen=True)
class Tagger:
    description: str
    annotate: Annotate
    sources: list[dict[str, str | None]]


def _of_system(system: Any) -> Tagger:
    model = open_model(system, "upos")
    is_named = isinstance(model, Spacy) and isinstance(system, str)
    title = pipeline_title(system.partition(":")[2]) if is_named else ("the tagger", *name_parts(system))[-1]
    return Tagger(title, partial(tag, model=model, name=title), [])


def load_tagger(folder: Path) -> Tagger | None:
    if not folder.exists():
        return None
    about = json.loads((folder / ABOUT).read_bytes())
    if system := about.get("system"):
        return _of_system(system)
    title = about["description"]
    model = Udpipe(folder / MODEL, title, parses=False)
    return Tagger(title, partial(tag, model=model, name=title), about["sources"])


def tag(corpus: Corpus, model: Model, name: str) -> Corpus:
    """Replace lemmas, UPOS, XPOS and FEATS by the model's. The words stay.

    A model expects its own tokens, so it gets running text. Only UDPipe's are the words of CoNLL-U.
    """
    if not len(corpus):
        return corpus
    raw = [layer for layer in (SENTENCES, TEXT) if layer in model.accepts]

    def run(text: Corpus, layer: str) -> Corpus:
        # UDPipe keeps each word, but cuts it at a NUL.
        lenient = layer != WORDS or isinstance(model, Udpipe)
        # The workers of a cluster need not see the study's folder.
        runner = Runner(name, model, ("upos",), model.accepts, lenient, is_local=True)
        if len(tagged := runner.words(text, layer)) and (tagged.upos == "_").all():
            raise LingblameError(f"{name} gives no parts of speech; choose a tagger that does")
        return tagged

    if raw and not (corpus.blocks and isinstance(model, Udpipe)):
        # The answer is found again by its letters, so `del` must be written as gold's words, `de el`.
        return TaggedText([run(replace(with_spacing(corpus), multiwords=()), raw[0])]).annotate(corpus)
    if not corpus.blocks and _are_characters(bare(corpus).form.tolist()):
        raise LingblameError(
            f"{name}: has no tokenizer to find the words of {corpus.name}, whose script has no spaces. "
            "Use a published model, a spaCy pipeline, or tagged text"
        )
    if len(tagged := run(bare(corpus), WORDS)) != len(corpus):
        return TaggedText([tagged]).annotate(corpus)
    return replace(corpus, lemma=tagged.lemma, upos=tagged.upos, xpos=tagged.xpos, feats=tagged.feats)


def _are_characters(forms: Sequence[str]) -> bool:
    return is_unspaced(forms) and all(
        len(TOKEN.findall(form)) < 2 for form in set(forms) if is_unspaced([form])
    )


@contextmanager
def open_tagger(choice: Any, language: str) -> Iterator[Tagger | None]:
    """The tagger that `analyze` was given, for the language of this ISO 639-3 code."""
    if choice is None or is_live(choice):
        yield None if choice is None else _of_system(choice)
        return
    with tempfile.TemporaryDirectory(prefix="lingblame-") as scratch:
        _save(Path(scratch), choice, language)
        yield load_tagger(Path(scratch))


def _save(folder: Path, choice: str | PathLike[str], language: str) -> None:
    if choice == UDPIPE:
        source = published_model(language)
        require_udpipe()
        save_model(folder, Fetcher(cache_folder() / "checksums.json").one(source).as_input("tagger"))
    elif read_bytes((file := file_input(choice, "tagger")).path, file.name).startswith(_MODEL_START):
        save_model(folder, file)
    else:
        save_trained(folder, [file], [], None)
