"""Where the tags, lemmas and FEATS behind the features come from. They never change what is scored."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace

from lingblame.analysis.corpus_settings import CorpusSettings
from lingblame.analysis.taggers import Tagger
from lingblame.arrays import strings
from lingblame.errors import LingblameError
from lingblame.features.tagging import has_ud_annotation
from lingblame.formats.corpus import Corpus
from lingblame.formats.inputs import Input
from lingblame.formats.tagset import has_ud_tags
from lingblame.tasks.task import Annotate, Task

GOLD = "gold"
UNTAGGED = "none"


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
    if task.has_gold_tags:
        return Annotated(gold)
    if tagger and not settings.keep_annotation:
        note = f"{gold.name}: tags, lemmas and FEATS are predicted by {tagger.description}"
        return Annotated(tagger.annotate(gold), tagger.description, tagger.annotate, [note], tagger.sources)
    if has_ud_annotation(gold):
        return Annotated(gold)
    if settings.keep_annotation:
        raise LingblameError(f"{gold.name}: has no UD annotation to keep; remove keep_annotation")
    return _untagged(gold)


def _untagged(gold: Corpus) -> Annotated:
    """Another scheme's tags are dropped, so that none is taken for UD's. Lemmas need no scheme."""
    unknown = strings(["_"] * len(gold))
    words = replace(gold, upos=gold.upos if has_ud_tags(gold) else unknown, feats=unknown)
    note = (
        f"{gold.name}: has no UD annotation, so its morphology is not analysed. To add it, give --tagger "
        "(udpipe, spacy:NAME or a model) or --tagged (CoNLL-U from any tool); in params.yaml, the keys "
        "are taggers and tagged"
    )
    return Annotated(words, UNTAGGED, notes=[note])
