"""Tell a model from an output, and make a system of it for one task and corpus."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Any

from lingblame.core.corpus import Corpus
from lingblame.formats.entities import TAG
from lingblame.formats.inputs import Input
from lingblame.support.errors import LingblameError
from lingblame.support.wording import listed
from lingblame.systems.callable import Function
from lingblame.systems.layers import SENTENCES, TAGS, TEXT, WORDS, has_raw_text, rawest, up_to
from lingblame.systems.system import Runner, System

_JUDGED = {
    "udp": ("head", "relation"),
    "upos": ("upos",),
    "feats": ("feats",),
    "lemma": ("lemma",),
    "ner": (TAG,),
}


def is_live(given: Any) -> bool:
    """Whether it is a model to run, and not an output."""
    return callable(given)


def open_system(given: Any, name: str, task: str, gold: Corpus, *, lenient: bool = False) -> Runner:
    if task not in _JUDGED:
        raise LingblameError(
            f"{name}: models are run for {listed(list(_JUDGED))}; for {task}, give an output"
        )
    model, judged = Function(given), _JUDGED[task]
    accepts = model.accepts
    if {"upos", "feats"} & {*judged} or (gold.upos == "_").all():
        accepts -= {TAGS}
    if WORDS in accepts and not has_raw_text(gold):
        accepts -= {TEXT, SENTENCES}
    return Runner(name, model, judged, accepts, lenient)


def run_systems(systems: Mapping[str, Sequence[System]], gold: Corpus) -> list[Input]:
    """The output of each run of each system, from the rawest input that it takes."""
    return [
        replace(run(gold, up_to(rawest(run.accepts))), system=name)
        for name, runs in systems.items()
        for run in runs
    ]
