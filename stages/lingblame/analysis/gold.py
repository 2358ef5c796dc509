"""The gold side of a corpus: its words, their annotation and their features."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from lingblame.analysis.annotation import UNTAGGED, annotated
from lingblame.analysis.evaluated import Output, numbered_runs
from lingblame.analysis.settings import CorpusSettings
from lingblame.core.corpus import Annotate, Corpus, concatenate, universal_feats
from lingblame.core.family import Context, TokenFamily, WordColumn
from lingblame.core.task import Options, Task
from lingblame.features.frequency import per_million
from lingblame.features.item_texts import item_features
from lingblame.features.language import Language, with_mfe
from lingblame.features.leakage import without_leak
from lingblame.features.registry import TOKEN_FAMILIES, extract_columns
from lingblame.features.table import FeatureTable, extract_features, missing_features
from lingblame.features.user_columns import USER_COLUMNS, with_baselines
from lingblame.features.vocabulary import Vocabulary, count_ambiguity, count_forms, seen_analyses
from lingblame.formats.inputs import Input, with_role
from lingblame.formats.running_text import bare
from lingblame.formats.segments import with_source
from lingblame.formats.treebanks import Splits
from lingblame.formats.trees import broken_tree_notes
from lingblame.support.arrays import map_distinct
from lingblame.support.errors import LingblameError
from lingblame.systems.taggers import Tagger
from lingblame.tasks.registry import task_named

OUTPUT_ROLES = ("system", "submission")


@dataclass(frozen=True, eq=False)
class Gold:
    task: Task
    options: Options
    scored: Corpus
    """As the task judges against it."""
    context: Context
    """As the features see it."""
    features: FeatureTable
    annotate: Annotate | None
    facts: Mapping[str, object]
    """Columns of the table `corpora`."""
    notes: list[str]
    sources: list[dict[str, str | None]]
    """Of the language and the tagger."""
    baselines: Mapping[str, str]

    def evaluate(self, output: Input) -> Output:
        words = self.context.words
        evaluation = self.task.evaluate(self.scored, output, self.options)
        for word in np.flatnonzero(np.isinf(evaluation.items.loss))[:1].tolist():
            raise LingblameError(
                f"{output.name}: the loss of {words.form[word]!r} ({words.place(word)}) is infinite"
            )
        if self.task.explain:
            evaluation = self.task.explain(evaluation, words, self.annotate)
        families = [
            TokenFamily(self.task.name, lambda _: evaluation.columns, prefix_on_clash="own_"),
            *(family for family in self._families if family.per_output),
        ]
        context = replace(self.context, predicted=evaluation.predicted, output=evaluation.output_words)
        own = extract_columns(families, context, self._columns)
        changed = with_baselines(self._columns | own, self.baselines)
        shared, own = ({name: changed[name] for name in each} for each in (self._columns, own))
        return Output(words, evaluation, shared, own)

    @property
    def _families(self) -> tuple[TokenFamily, ...]:
        return (*self.task.families, *([USER_COLUMNS] if self.task.words_of else TOKEN_FAMILIES))

    @cached_property
    def _columns(self) -> dict[str, WordColumn]:
        return extract_columns((family for family in self._families if not family.per_output), self.context)


def without_leaks(outputs: Mapping[str, Output]) -> dict[str, Output]:
    """A column that restates one output's outcome is a cause for none, so that their budgets compare."""
    checked: dict[str, list[WordColumn]] = defaultdict(list)
    for output in outputs.values():
        for name, column in output.columns.items():
            checked[name].append(without_leak(column, output.evaluation.items, output.words.sentence))

    def verdicts(columns: Mapping[str, WordColumn]) -> dict[str, WordColumn]:
        kept = dict(columns)
        for name, column in columns.items():
            if column.use.is_users:
                worst = max(checked[name], key=lambda each: (not each.use.cause, len(each.notes)))
                kept[name] = replace(worst, values=column.values)
        return kept

    return {
        name: replace(
            each, shared_columns=verdicts(each.shared_columns), own_columns=verdicts(each.own_columns)
        )
        for name, each in outputs.items()
    }


def read_gold(
    settings: CorpusSettings, inputs: Sequence[Input], language: Language, tagger: Tagger | None
) -> Gold:
    task = task_named(settings.task)
    options = task.options_from(settings.options)
    splits = _read_parts(task, options, inputs, settings.split_by)
    if texts := with_role(inputs, "source"):
        splits = replace(splits, test=with_source(splits.test, texts[0]))
    if task.check_gold:
        task.check_gold(splits.test, options)
    scored, (task, options) = splits.test, task.fitted_to(splits.test, options)
    if task.words_of:
        splits = replace(splits, test=task.words_of(scored))
    annotation = annotated(splits.test, task, settings, tagger, with_role(inputs, "tagged"))
    words = annotation.words
    with_tags = splits if task.tags == "gold" else Splits(None, None, words)
    if settings.feats == "universal":
        words = replace(words, feats=map_distinct(universal_feats, words.feats))
    vocabulary = _vocabulary(language, splits, with_tags)
    features = extract_features(bare(words), vocabulary)
    has_tags = annotation.source != UNTAGGED
    notes = [*language.notes, *(missing_features(words, features) if has_tags else ()), *annotation.notes]
    notes += broken_tree_notes(words)
    if not language.frequency_source and len(splits.parts()) == 1:
        notes.append(f"{words.name}: no reference treebank is given, so frequencies are of this file alone")
    if language.mfe is None and has_tags:
        sample, source = (with_tags.test, "gold") if with_tags.train is None else (with_tags.train, "train")
        language = with_mfe(language, [sample], settings.seed, settings.mfe_sample, source)
    facts = {
        "language": settings.language,
        "language_name": settings.language_name,
        "scheme": getattr(options, "scheme", None),
        "annotation": annotation.source,
        "frequency_source": vocabulary.frequency_source,
        "lexical_source": vocabulary.lexical_source,
        "mfe": language.mfe,
        "mfe_sample": settings.mfe_sample,
        "mfe_source": language.mfe_source,
        "annotated_mfe": language.annotated_mfe,
        "options": options.model_dump_json(),
    }
    context = Context(
        words,
        splits.train,
        with_role(inputs, "tokenizer", "columns"),
        vocabulary=vocabulary,
        sentence=task.wording.sentence,
    )
    if task.words_of:
        context, features = replace(context, words=scored, text=(words, features)), item_features(words)
    sources = language.sources + annotation.sources
    return Gold(
        task,
        options,
        scored,
        context,
        features,
        annotation.annotate,
        facts,
        notes,
        sources,
        settings.baselines,
    )


def _read_parts(task: Task, options: Options, inputs: Sequence[Input], split_by: str | None) -> Splits:
    if task.read_splits:
        return task.read_splits(with_role(inputs, "gold", "train", "dev", "treebank"), split_by)
    outputs, _ = numbered_runs(with_role(inputs, *OUTPUT_ROLES))
    gold = task.read_gold(with_role(inputs, "gold"), outputs, options)
    train = [task.read_train(file, options) for file in with_role(inputs, "train")]
    return Splits(concatenate(train) if train else None, None, gold)


def _vocabulary(language: Language, splits: Splits, with_tags: Splits) -> Vocabulary:
    """What the language lacks comes from all parts of the corpus."""
    counts: Mapping[str, float] = language.counts
    frequency_source = language.frequency_source
    ambiguity, lexical_source = language.ambiguity, language.lexical_source
    if language.wordfreq:
        counts = {**counts, **per_million(bare(splits.test), language.wordfreq)}
    if not frequency_source:
        own, frequency_source = _whole(splits)
        counts = count_forms(own)
    if not lexical_source:
        own, lexical_source = _whole(with_tags)
        ambiguity = count_ambiguity(seen_analyses(own))
    return Vocabulary(counts, ambiguity, frequency_source, lexical_source)


def _whole(splits: Splits) -> tuple[Corpus, str]:
    own = concatenate(list(splits.parts().values()))
    parts = (
        "gold file"
        if own is splits.test
        else "whole treebank"
        if own.has_trees
        else "gold and training files"
    )
    return bare(own), f"the {parts} ({len(own):,} words)"
