"""Where the tags, lemmas and FEATS behind the features come from. They never change what is scored."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any

import numpy as np

from lingblame.analysis.settings import CorpusSettings
from lingblame.core.corpus import Annotate, Corpus
from lingblame.core.task import Task
from lingblame.features.tagged_text import TaggedText
from lingblame.formats.inputs import Input
from lingblame.formats.treebanks import read_words
from lingblame.formats.ud import has_ud_tags
from lingblame.support.arrays import strings
from lingblame.support.errors import LingblameError
from lingblame.systems.taggers import Tagger

GOLD = "gold"
UNTAGGED = "none"
_UNTAGGED_SHARE = 0.05
_LONG_SENTENCE_WORDS = 10
_DENSE_SHARE = 0.4
_BARE_SHARE = 0.1


@dataclass(frozen=True)
class Annotated:
    words: Corpus
    source: str = GOLD
    annotate: Annotate | None = None
    """Annotates an output's words in the same way, where that can be done."""
    notes: list[str] = field(default_factory=list)
    sources: list[dict[str, str | None]] = field(default_factory=list)


def annotated(
    gold: Corpus, task: Task, settings: CorpusSettings, tagger: Tagger | None, tagged: Sequence[Input]
) -> Annotated:
    if task.tags == "gold":
        return Annotated(gold)
    if tagged:
        return _from_tagged(gold, tagged, tagger)
    if tagger and not settings.keep_annotation:
        note = f"{gold.name}: tags, lemmas and FEATS are predicted by {tagger.description}"
        return Annotated(tagger.annotate(gold), tagger.description, tagger.annotate, [note], tagger.sources)
    has_tags = any((column != "_").any() for column in (gold.upos, gold.feats))
    if (task.tags == "any scheme" and has_tags) or has_ud_annotation(gold):
        return Annotated(gold)
    if settings.keep_annotation:
        raise LingblameError(f"{gold.name}: has no UD annotation to keep; remove keep_annotation")
    return _untagged(gold)


def has_ud_annotation(corpus: Corpus) -> bool:
    """Whether the corpus's own tags are UD's, and its FEATS do not cover just a part of it.

    FEATS and lemmas may be empty throughout, as they are in some UD treebanks.
    """
    return has_ud_tags(corpus) and not _has_patchy_feats(corpus)


def _has_patchy_feats(corpus: Corpus) -> bool:
    """Whether over a tenth of the long sentences have no FEATS, while the others are rich in them.

    PARSEME's English joins corpora with and without FEATS; a feature would there tell a word's source.
    """
    words = np.diff(corpus.starts)
    with_feats = np.bincount(corpus.sentence, corpus.feats != "_")
    is_long = words >= _LONG_SENTENCE_WORDS
    annotated = is_long & (with_feats > 0)
    is_dense = with_feats[annotated].sum() > _DENSE_SHARE * words[annotated].sum()
    return bool(is_dense and np.sum(is_long & ~annotated) > _BARE_SHARE * is_long.sum())


def _from_tagged(gold: Corpus, files: Sequence[Input], tagger: Tagger | None) -> Annotated:
    """A tagger, if there is one too, serves for the sentences that the files lack."""
    corpora = [read_words(file.read()) for file in files]
    for corpus in corpora:
        if not has_ud_tags(corpus):
            raise LingblameError(
                f"{corpus.name}: tagged text needs UD's tags in UPOS, and FEATS in UD's form"
            )
    text, names = TaggedText(corpora), ", ".join(Path(file.name).name for file in files)

    def annotate(corpus: Corpus) -> Corpus:
        words = text.annotate(corpus)
        return _completed(words, tagger) if tagger else words

    words = annotate(gold)
    notes = [f"{gold.name}: tags, lemmas and FEATS are taken from {names}"]
    if tagger:
        notes[0] += f", and for any other sentence from {tagger.description}"
    if len(untagged := np.flatnonzero(words.upos == "_")):
        lacking = len(np.unique(words.sentence[untagged]))
        cause = f"{lacking:,} of {gold.sentence_count:,} sentences are not in {names}, or lack tags there"
        if len(untagged) > _UNTAGGED_SHARE * len(gold):
            raise gold.error(untagged[0], f"{cause}; this is the first. Tag the text just as it is given")
        notes.append(f"{gold.place(untagged[0])}: {cause}, so their words have no morphology")
    return Annotated(words, f"the tagged text {names}", annotate, notes, tagger.sources if tagger else [])


def _completed(words: Corpus, tagger: Tagger) -> Corpus:
    sentences = np.unique(words.sentence[words.upos == "_"])
    tagged, chosen = tagger.annotate(words.select(sentences)), np.isin(words.sentence, sentences)
    columns: dict[str, Any] = {
        name: getattr(words, name).copy() for name in ("lemma", "upos", "xpos", "feats")
    }
    for name, column in columns.items():
        column[chosen] = getattr(tagged, name)
    return replace(words, **columns)


def _untagged(gold: Corpus) -> Annotated:
    """Another scheme's tags are dropped, so that none is taken for UD's. Lemmas need no scheme."""
    unknown = strings(["_"] * len(gold))
    words = replace(gold, upos=gold.upos if has_ud_tags(gold) else unknown, feats=unknown)
    note = (
        f"{gold.name}: has no UD annotation, so its morphology is not analysed. To add it, give --tagger "
        "(udpipe, spacy:NAME or a model) or --tagged (CoNLL-U from any tool)"
    )
    return Annotated(words, UNTAGGED, notes=[note])
