"""The gold side of `tabulate`: a corpus's words, their annotation and their features."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from pathlib import Path

from lingblame.arrays import map_distinct
from lingblame.errors import LingblameError
from lingblame.features.mfe import mfe
from lingblame.features.table import FeatureTable, extract_features, missing_features
from lingblame.features.tagging import has_ud_annotation, tag
from lingblame.features.vocabulary import Vocabulary, count_ambiguity, count_forms, seen_analyses
from lingblame.formats.corpus import Corpus, concatenate, universal_feats
from lingblame.formats.text import Text
from lingblame.pipeline.inputs import Input
from lingblame.pipeline.language import TAGGER_FILE, Language, read_language
from lingblame.pipeline.plans import TabulateCorpus, TabulatePlan
from lingblame.pipeline.splits import Splits, read_splits
from lingblame.seeds import derive_seed
from lingblame.tasks.registry import task_module


@dataclass(frozen=True)
class Described:
    gold: Corpus
    """As the task judges against it."""
    words: Corpus
    """As the features see it."""
    features: FeatureTable
    facts: dict[str, object]
    """A row of the table `corpora`."""
    notes: list[str]
    sources: list[dict[str, str | None]]


def describe(
    corpus: TabulateCorpus, plan: TabulatePlan, treebank: list[Input], outputs: list[Input], languages: Path
) -> Described:
    language = read_language(languages / corpus.language)
    if corpus.task == "udp":
        splits, annotation = read_splits(treebank, corpus.split_by), "gold"
    else:
        bare = task_module(corpus.task).read_gold(treebank[0].read(), _readable(outputs))
        annotated, annotation = _annotate(bare, corpus, language, languages / corpus.language / TAGGER_FILE)
        splits = Splits(None, None, annotated)
    words = gold = splits.test
    if corpus.feats == "universal":
        words = replace(gold, feats=map_distinct(universal_feats, gold.feats))
    vocabulary = _vocabulary(language, splits)
    features = extract_features(words, vocabulary)
    notes = [*language.notes, *missing_features(words, features)]
    if not language.frequency_source and len(splits.parts()) == 1:
        notes.append(f"{gold.name}: no reference treebank is given, so FREQ counts forms in this file alone")
    if annotation != "gold":
        notes.append(f"{gold.name}: tags, lemmas and FEATS are predicted by {annotation}")
    if language.mfe is None:
        sample, source = (gold, "gold") if splits.train is None else (splits.train, "train")
        entropy = mfe(sample, derive_seed(plan.seed, "mfe"), plan.mfe_sample)
        language = replace(language, mfe=entropy, mfe_source=source)
    facts = {
        **{key: getattr(corpus, key) for key in ("task", "language", "language_name", "scheme")},
        "sentences": gold.sentence_count,
        "words": len(gold),
        "annotation": annotation,
        "frequency_source": vocabulary.frequency_source,
        "lexical_source": vocabulary.lexical_source,
        "mfe": language.mfe,
        "mfe_sample": plan.mfe_sample,
        "mfe_source": language.mfe_source,
    }
    used = [row for row in language.sources if row["role"] != "tagger" or annotation != "gold"]
    return Described(gold, words, features, facts, notes, used)


def _readable(outputs: list[Input]) -> Iterator[Text]:
    for output in outputs:
        try:
            yield output.read()
        except LingblameError:
            # `tabulate` meets a submission's fault again, and records it.
            if output.role != "submission":
                raise


def _annotate(words: Corpus, corpus: TabulateCorpus, language: Language, model: Path) -> tuple[Corpus, str]:
    if language.tagger and not corpus.keep_annotation:
        return tag(words, model, language.tagger), language.tagger
    if has_ud_annotation(words):
        return words, "gold"
    if corpus.keep_annotation:
        raise LingblameError(f"{words.name}: has no UD annotation to keep; remove keep_annotation")
    raise LingblameError(
        f"{words.name}: has no UD annotation, so it needs a tagger: give a UDPipe model, or a UD treebank to "
        f"train one on, with --tagger or under taggers.{corpus.language} in params.yaml"
    )


def _vocabulary(language: Language, splits: Splits) -> Vocabulary:
    """What the language lacks comes from all parts of the corpus's own treebank."""
    if language.frequency_source and language.lexical_source:
        return Vocabulary(
            language.counts, language.ambiguity, language.frequency_source, language.lexical_source
        )
    own = concatenate(list(splits.parts().values()))
    source = f"the {'gold file' if own is splits.test else 'whole treebank'} ({len(own):,} words)"
    ambiguity = language.ambiguity if language.lexical_source else count_ambiguity(seen_analyses(own))
    return Vocabulary(count_forms(own), ambiguity, source, language.lexical_source or source)
