"""Tell a model from an output, and make a system of it for one task and corpus."""

# pathlib raises for a command that is too long for a name.
# ruff: noqa: PTH110, PTH111
import re
from os.path import exists, expanduser
from pathlib import Path
from typing import Any

from lingblame.core.corpus import Corpus
from lingblame.core.papers import paper_modules
from lingblame.core.task import Options
from lingblame.formats.entities import TAG
from lingblame.formats.given import is_from
from lingblame.support.errors import LingblameError
from lingblame.support.files import package_hash
from lingblame.support.wording import listed
from lingblame.systems.callable import Function
from lingblame.systems.classifiers import Classifier, classifier_of
from lingblame.systems.commands import Command
from lingblame.systems.huggingface import TokenClassifier
from lingblame.systems.language_models import LanguageSystem, Scorer
from lingblame.systems.layers import SENTENCES, TAGS, TEXT, WORDS, has_raw_text
from lingblame.systems.spacy import Spacy
from lingblame.systems.system import Model, Runner
from lingblame.systems.udpipe import Udpipe
from lingblame.tasks.registry import task_named

JUDGED = {
    "udp": ("head", "relation"),
    "upos": ("upos",),
    "feats": ("feats",),
    "lemma": ("lemma",),
    "ner": (TAG,),
}
"""The tasks for which a model can be run, and the columns that it must fill."""

_NAMED = re.compile(r"(spacy|udpipe|hf|command|train):(.*)", re.DOTALL)
_OF_TREEBANKS = ("udp", "upos", "feats", "lemma")
_TASKS_OF = {"udpipe": _OF_TREEBANKS, "hf": ("upos", "feats", "ner"), "train": _OF_TREEBANKS}
# Short sentences and boilerplate recur by chance, in any treebank.
_TELLING_WORDS = 8
_MOST_SHARED = 0.1


def is_live(given: Any) -> bool:
    """Whether it is a model to run, and not an output. A file stays one, whatever its name."""
    return callable(given) or (isinstance(given, str) and bool(_NAMED.match(given)) and not exists(given))


def name_parts(model: Any) -> tuple[str, ...]:
    """What a system is called by default, after any folders that could tell it from another."""
    kind, source = _kind_of(model)
    if isinstance(source, str) and kind != "command":
        path = Path(source).absolute()
        return (*path.parts[1:-1], path.stem if kind == "udpipe" else path.name)
    name = f"{source.lang}_{source.meta['name']}" if kind == "spacy" else getattr(source, "__name__", "")
    return (name,) if name.isidentifier() else ()


def open_system(
    model: Any,
    name: str,
    task: str,
    gold: Corpus,
    train: Corpus | None = None,
    seeds: tuple[int, int] = (1, 1),
    *,
    lenient: bool = False,
    options: Options | None = None,
) -> Runner | LanguageSystem | Classifier:
    """`seeds` are the analysis's seed and the number of the run, for a system that is trained here."""
    kind, source = _kind_for(model, task)
    if ask := task_named(task).ask_model:
        chosen = options or task_named(task).options()
        return LanguageSystem(name, Scorer(source), lambda scorer, corpus: ask(scorer, corpus, chosen))
    if task_named(task).words_of:
        return Classifier(name, classifier_of(kind, source))
    opened = _trained(source, task, gold, train, seeds) if kind == "train" else open_model(model, task)
    accepts = opened.accepts
    if {"upos", "feats"} & {*JUDGED[task]} or (gold.upos == "_").all():
        accepts -= {TAGS}
    if WORDS in accepts and not has_raw_text(gold):
        accepts -= {TEXT, SENTENCES}
    # Each worker of a cluster would train anew, and a command may need anything on this machine.
    return Runner(name, opened, JUDGED[task], accepts, lenient, is_local=kind in ("train", "command"))


def signature_of(model: str, task: str) -> str:
    """Without the data, and so before any is fetched."""
    kind, source = _kind_for(model, task)
    if task_named(task).ask_model:
        return Scorer(source).signature
    if task_named(task).words_of:
        return classifier_of(kind, source).signature
    return package_hash() if kind == "train" else open_model(model, task).signature


def _kind_of(model: Any) -> tuple[str, Any]:
    if isinstance(model, str):
        kind, _, source = model.partition(":")
        return kind, source
    if is_from("spacy", model) and hasattr(model, "make_doc"):
        return "spacy", model
    return "hf" if is_from("transformers", model) and hasattr(model, "task") else "callable", model


def _kind_for(model: Any, task: str) -> tuple[str, Any]:
    kind, source = _kind_of(model)
    if task_named(task).ask_model:
        if kind != "hf":
            raise LingblameError(f"for {task}, give a language model as hf:NAME or a pipeline, or an output")
    elif task_named(task).words_of:
        if kind not in ("hf", "callable"):
            raise LingblameError(f"for {task}, give a text classifier as hf:NAME or a callable, or an output")
    elif task not in (tasks := _TASKS_OF.get(kind, tuple(JUDGED))):
        raise LingblameError(
            f"a system of the kind {kind} serves {listed(tasks)}; for {task}, give an output"
        )
    if isinstance(source, str) and not source.strip():
        raise LingblameError(f"{kind}: must be followed by the model to run")
    return kind, source


def open_model(model: Any, task: str) -> Model:
    """One that comes trained."""
    (kind, source), judged = _kind_for(model, task), JUDGED[task]
    match kind:
        case "train":
            raise LingblameError(f"{model} cannot serve here; to train a tagger, give the treebank itself")
        case "spacy":
            return Spacy(source, judged)
        case "udpipe":
            return Udpipe(Path(expanduser(source)), source, parses="head" in judged)
        case "hf":
            return TokenClassifier(source, judged)
        case "command":
            return Command(source)
    return Function(source)


def _trained(name: str, task: str, gold: Corpus, train: Corpus | None, seeds: tuple[int, int]) -> Model:
    known = {key: make for paper in paper_modules("systems") for key, make in paper.TRAINABLE[task].items()}
    if name not in known:
        raise LingblameError(
            f"train:{name} names nothing to train for {task}; choose from {', '.join(known)}"
        )
    if train is None:
        raise LingblameError(f"train:{name} needs training data; give --train")
    tested, seen = ({tuple(each.form[words]) for words in each.sentences()} for each in (gold, train))
    tested = {words for words in tested if len(words) >= _TELLING_WORDS} or tested
    if (share := len(tested & seen) / len(tested)) > _MOST_SHARED:
        raise LingblameError(
            f"train:{name} would be trained on {share:.0%} of the sentences of {gold.name}, on which it is "
            "judged; take them out of the training data"
        )
    model: Model = known[name](train, *seeds)
    return model
