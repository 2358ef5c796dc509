"""Which system of the new version is set against which of the old, and whether they share their gold."""

from collections.abc import Collection, Mapping
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

import numpy as np

from lingblame.analysis.context import Select
from lingblame.analysis.evaluated import EvaluatedCorpus, Seeds
from lingblame.analysis.slices.space import SliceSpace
from lingblame.core.items import Evaluation
from lingblame.core.scale import Scale
from lingblame.support.arrays import Bools, Floats, Strings
from lingblame.support.errors import LingblameError


@dataclass(frozen=True, eq=False)
class Version:
    """One corpus as a database holds it."""

    corpus: EvaluatedCorpus
    options: Mapping[str, Any] = field(default_factory=dict)
    """The task's."""
    hypotheses: Mapping[str, str] = field(default_factory=dict)
    """The condition of each name."""
    select: Select | None = None
    rated: Mapping[str, int] = field(default_factory=dict)
    """The items that a system is rated on, where the corpus keeps only those that all systems share."""

    @cached_property
    def systems(self) -> Seeds:
        """Those that can be judged against the original gold."""
        comparable = self.corpus.comparable.keys()
        return {name: seeds for name, seeds in self.corpus.systems.items() if comparable >= set(seeds)}

    @cached_property
    def space(self) -> SliceSpace:
        return SliceSpace.of(self.corpus)


@dataclass(frozen=True)
class Side:
    version: Version
    system: str

    @property
    def seeds(self) -> list[str]:
        return self.version.systems[self.system]

    @property
    def runs(self) -> list[Evaluation]:
        return [self.version.corpus.comparable[seed] for seed in self.seeds]

    @property
    def scale(self) -> Scale:
        return self.version.corpus.task.scale

    @cached_property
    def judged(self) -> Bools:
        """The words that every run answers, or is charged for."""
        return np.asarray(np.all([each.items.labelled | each.items.in_budget for each in self.runs], axis=0))

    @cached_property
    def losses(self) -> Floats:
        """Shape (runs, words). A word that was tokenised otherwise has the loss that the budget charges."""
        return np.array(
            [np.where(each.items.labelled, each.items.loss, each.items.lost) for each in self.runs]
        )


def matched(new: Collection[str], old: Collection[str]) -> dict[str, str]:
    """The old name of each new one. Where each version has only one, the two need not be named alike."""
    if len(new) == len(old) == 1:
        return dict(zip(new, old, strict=True))
    return {name: name for name in new if name in old}


def require_same_gold(new: Side, old: Side) -> None:
    name, options = new.version.corpus.name, old.version.options
    for key in sorted((new.version.options.keys() & options.keys()) - {"lenient", "rename"}):
        if (value := new.version.options[key]) != options[key]:
            # The command line repeats an option for a list, and has no way to spell null.
            values = (
                []
                if options[key] is None
                else options[key]
                if isinstance(options[key], list)
                else [options[key]]
            )
            given = [
                f"--option {key}={str(each).lower() if isinstance(each, bool) else each}" for each in values
            ]
            way = f"with {' '.join(given)}" if given else f"without the option {key}"
            raise LingblameError(
                f"{name}: the option {key} is {value!r} in the new version and {options[key]!r} in the old, "
                f"so they are judged differently; analyse the new one {way}, or the old one again"
            )
    task = new.version.corpus.task
    if task.words_of and task.name == old.version.corpus.task.name:
        _require_same_items(new, old)
    if cause := _difference(new, old):
        raise LingblameError(
            f"{name}: the two versions have different gold: {cause}; "
            "analyse both outputs against one gold file, for one task"
        )
    task.require_comparable({"the new version": new.runs[0], "the old": old.runs[0]})


def _require_same_items(new: Side, old: Side) -> None:
    """Where an item is a whole text, it comes from the outputs, and there may be no gold."""
    ours, theirs = (side.version.corpus.words.form for side in (new, old))
    if len(ours) != len(theirs):
        cause = f"the new one has {len(ours):,}, and the old {len(theirs):,}"
    elif len(differing := np.flatnonzero(ours != theirs)):
        cause = f"item {differing[0] + 1} has another text"
    else:
        return
    raise LingblameError(
        f"{new.version.corpus.name}: the two versions have different items: {cause}. Run both on the same "
        "items, or give both outputs to one `lingblame analyze`, which compares them on those that they share"
    )


def own_segments(side: Side) -> Strings:
    """For a task with `own_words`: the segment of each sentence, and None where another system wrote it."""
    words = side.version.corpus.words
    segments = words.metadata["segment"].copy()
    segments[words.written_by != side.system] = None
    return segments


def _difference(new: Side, old: Side) -> str | None:
    ours, theirs = new.version.corpus, old.version.corpus
    if ours.task.name != theirs.task.name:
        return f"the task is {ours.task.name} in the new one and {theirs.task.name} in the old"
    if ours.has_own_words or theirs.has_own_words:
        return _other_segments(new, old)
    words, before = ours.words, theirs.words
    if not np.array_equal(words.starts, before.starts):
        one, other = (f"{len(each):,} words in {each.sentence_count:,} sentences" for each in (words, before))
        return (
            "the sentences have other lengths" if one == other else f"the new one has {one}, the old {other}"
        )
    names = ["form", "head", "relation", *(["lemma", "upos", "feats"] if ours.task.tags == "gold" else [])]
    columns = {name: (getattr(words, name), getattr(before, name)) for name in names}
    if new.runs[0].label is not None and old.runs[0].label is not None:
        columns[ours.task.wording.label + " as it is judged"] = new.runs[0].label, old.runs[0].label
    for name, (values, earlier) in columns.items():
        for word in np.flatnonzero(values != earlier)[:1].tolist():
            return (
                f"in sentence {words.sentence[word] + 1}, the {name} of word {words.position[word]} "
                f"is {str(values[word])!r} in the new one and {str(earlier[word])!r} in the old"
            )
    return None


def _other_segments(new: Side, old: Side) -> str | None:
    """Each system has its own words, so the versions share only the segments and their sources."""
    found = []
    for side in (new, old):
        metadata = side.version.corpus.words.metadata
        if "segment" not in metadata or not side.version.corpus.has_own_words:
            return "the systems have words of their own, and no segments pair them with the other version's"
        segments = own_segments(side)
        pairs = zip(segments.tolist(), metadata.get("source", segments).tolist(), strict=True)
        found.append({pair for pair in pairs if pair[0] is not None})
    shared = {segment for segment, _ in found[0]} & {segment for segment, _ in found[1]}
    if differing := shared & {segment for segment, _ in found[0] ^ found[1]}:
        return f"the segment {min(differing)!r} has another source in one"
    return None
