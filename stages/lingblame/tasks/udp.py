"""Dependency parsing: token labels, the CoNLL 2018 scores, and those of Rehbein et al. (2017)."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from functools import cached_property, partial
from typing import ClassVar, Literal

import numpy as np

from lingblame.core.corpus import NO_HEAD, Corpus, concatenate
from lingblame.core.items import Evaluation, Items, Note, per_sentence
from lingblame.core.metric import Counts, f1_metric
from lingblame.core.scale import Scale
from lingblame.core.task import Options, Task, Wording
from lingblame.formats import ud
from lingblame.formats.conllu import sentence_title
from lingblame.formats.inputs import Input
from lingblame.formats.treebanks import TREE_COLUMNS, read_splits, read_treebank
from lingblame.formats.word_tables import Labels, words_or_text
from lingblame.support.arrays import Bools, Ints, Strings, is_among, strings
from lingblame.support.errors import LingblameError
from lingblame.tasks.words.matching import FAULTS, TOKENISATION, Matched, match_words
from lingblame.tasks.words.reading import read_system
from lingblame.tasks.words.spelling import Renaming, Spelling, find_spelling, renamed, renaming_notes
from lingblame.tasks.words.tags import (
    LEMMA,
    TAG_METRICS,
    annotated_columns,
    conventions,
    same_tags,
    verbatim_lemmas,
)
from lingblame.tasks.words.tree_notes import empty_column_notes, numbering_notes, scheme_notes, tree_notes

_TITLES = {
    "las": "LAS",
    "uas": "UAS",
    "clas": "CLAS",
    "mlas": "MLAS",
    "blex": "BLEX",
    "cnc": "CNC",
    "core": "LAS on core relations",
    "function": "LAS on function relations",
    "las_no_punct": "LAS without punctuation",
    "non_core": "LAS on non-core relations",
    "uas_no_punct": "UAS without punctuation",
    "words": "word segmentation F1",
}
_KINDS = strings(["", "wrong head", "wrong relation", "wrong head and relation"])
_LAS, _BLEX = (f1_metric(name, _TITLES[name]) for name in ("las", "blex"))


class ParsingOptions(Options):
    honours_lenient: ClassVar[bool] = True
    scheme: Literal["ud", "ud1", "ud2", "other"] = "ud"
    punctuation: str = ud.PUNCTUATION
    ignore: tuple[str, ...] = ()
    """Words with one of these gold relations get no label and enter no score."""
    labels: Literal["base", "full"] | None = None
    """Whether relations are judged without or with their subtypes. By default, without only for UD."""
    rename: Renaming = None

    @property
    def is_ud(self) -> bool:
        """Whether the scores that are defined on UD's relation sets apply."""
        return self.scheme != "other"

    def labels_for(self, gold: Corpus) -> Literal["base", "full"]:
        is_ud = self.scheme in ("ud1", "ud2") or (self.is_ud and gold.derived(ud.has_ud_relations))
        return self.labels or ("base" if is_ud else "full")


def read_gold(files: Sequence[Input], outputs: Sequence[Input], options: ParsingOptions) -> Corpus:
    return concatenate([read_train(file, options) for file in files])


def read_train(file: Input, options: ParsingOptions) -> Corpus:
    return read_treebank(words_or_text(file))


def evaluate(gold: Corpus, output: Input, options: ParsingOptions) -> Evaluation:
    labels = Labels(TREE_COLUMNS, gold=gold, lenient=options.lenient)
    return compare(gold, read_system(output, labels), options)


def compare(gold: Corpus, system: Corpus, options: ParsingOptions) -> Evaluation:
    """An aligned word is wrong if its head or its relation differs from gold."""
    _require_parses(system, options)
    system = replace(system, head=np.where(system.past_last_word, NO_HEAD, system.head))
    renamings = []
    if options.rename:
        relation = _renamed(system.relation, options.rename)
        unused = options.rename.keys() - {*system.relation, *system.base_relation}
        renamings = renaming_notes(system.name, system.relation, relation, unused)
        system = replace(system, relation=relation)
    matched = match_words(gold, system, lenient=options.lenient)
    pair = _Pair(matched, options)
    tags = same_tags(gold, matched.system, matched.system_word)
    is_word = gold.base_relation != options.punctuation.partition(":")[0]
    counts = {
        "words": pair.f1(matched.aligned),
        "uas": pair.f1(pair.attached),
        "las": pair.f1(pair.correct),
        "uas_no_punct": pair.accuracy(pair.attached, is_word),
        "las_no_punct": pair.accuracy(pair.correct, is_word),
    }
    if options.is_ud:
        counts |= _conll_content_counts(pair, tags) | _relation_set_counts(pair, is_word)
    counts |= {name: pair.f1(tags[name]) for name in gold.derived(annotated_columns)}
    spelling = pair.spelling()
    by_lemmas = {LEMMA: pair.f1} | ({_BLEX: partial(_blex_counts, pair)} if options.is_ud else {})
    verbatim, unicode_notes = verbatim_lemmas(matched, tags["lemma"], by_lemmas)
    return Evaluation(
        items=spelling.charge(pair.items()),
        counts=counts,
        label=pair.label,
        predicted=pair.predicted,
        output_words=matched.output_words,
        further_scores=verbatim,
        notes=(
            *spelling.notes,
            *(Note(text, about_gold=True) for text in gold.notes),
            *matched.notes,
            *unicode_notes,
            *tree_notes(matched.system, is_ud=options.is_ud),
            *numbering_notes(matched.system, partial(_las, matched, options)),
            *renamings,
            *(replace(note, undermines=False) for name in tags for note in conventions(matched, name).notes),
            *empty_column_notes(gold, matched.system, is_ud=options.is_ud),
            *scheme_notes(gold, options.labels, options.labels_for(gold), is_ud=options.is_ud),
        ),
    )


def require_relations(gold: Corpus, options: ParsingOptions) -> None:
    """A misspelt relation would silently leave its words in the scores."""
    present = {*gold.relation.tolist(), *gold.base_relation.tolist()}
    named = [("ignore", relation) for relation in options.ignore]
    named += [("punctuation", options.punctuation)] if options.punctuation != ud.PUNCTUATION else []
    for key, relation in named:
        if relation not in present:
            raise LingblameError(
                f"{gold.name}: has no relation {relation!r}, which params.yaml names as {key}"
            )


def _require_parses(system: Corpus, options: ParsingOptions) -> None:
    has_head = system.head != NO_HEAD
    if not has_head.any():
        raise system.error(
            0, "HEAD is missing ('_') throughout; for a tagger, use --task upos, feats or lemma"
        )
    if not any(map("_".__ne__, system.relation)) and not options.lenient:
        cause = "DEPREL is _ throughout, as if the parser never ran. With --lenient, the heads are scored"
        raise system.error(0, cause)
    if not has_head.all() and not options.lenient:
        word = has_head.argmin()
        cause = f"HEAD is missing ('_') in {sentence_title(system, system.sentence[word])}"
        raise system.error(word, f"{cause}. With --lenient, it counts as a wrong head")


class _Pair:
    """The trees of gold and system, lined up."""

    def __init__(self, matched: Matched, options: ParsingOptions) -> None:
        self.matched, gold, system, match = matched, matched.gold, matched.system, matched.system_word
        # The spare last entry lets "no parent" (-1) look up "no gold word".
        parent = np.append(matched.output_words.gold_word, -1)[system.parent[match]]
        head = np.where((parent >= 0) & (gold.sentence[parent] == gold.sentence), gold.position[parent], -1)
        head[system.head[match] == 0] = 0
        judged = "relation" if options.labels_for(gold) == "full" else "base_relation"
        self.label: Strings = getattr(gold, judged)
        columns = {"label": judged, **{name: name for name in ("relation", "lemma", "upos", "feats")}}
        self.predicted = {name: matched.predicted(getattr(system, own)) for name, own in columns.items()}
        self.predicted["head"] = np.where(matched.aligned, head, -1)
        self.attached: Bools = matched.sound & (self.predicted["head"] == gold.head)
        self.same_label: Bools = self.predicted["label"] == self.label
        self.correct: Bools = self.attached & self.same_label
        self.gold_kept, self.system_kept = _kept(gold, options), _kept(system, options)
        self.system_kept[match[matched.aligned]] = self.gold_kept[matched.aligned]

    def f1(self, right: Bools, in_gold: Bools | bool = True, in_system: Bools | bool = True) -> Counts:
        return self.matched.f1(right, in_gold & self.gold_kept, in_system & self.system_kept)

    def accuracy(self, right: Bools, in_gold: Bools) -> Counts:
        kept = in_gold & self.gold_kept
        return per_sentence(self.matched.gold, right & kept, kept, kept)

    def items(self) -> Items:
        """A word cannot be right if it or its gold head has no counterpart, or the system parts the two."""
        matched, parent = self.matched, self.matched.gold.parent
        sentence, is_lost = matched.system.sentence[matched.system_word], ~matched.aligned[parent]
        is_cut_off, is_parted = (parent >= 0) & is_lost, (parent >= 0) & (sentence != sentence[parent])
        is_headless = matched.system.head[matched.system_word] == NO_HEAD
        by_fault = matched.aligned & (is_headless | (is_cut_off & matched.faulty[parent]))
        causes = [matched.faulty | by_fault, ~matched.aligned | is_cut_off, is_parted]
        cause = np.select(causes, [1, 2, 3]) * self.gold_kept
        kind = matched.items(_KINDS[~self.attached + 2 * ~self.same_label]).kind
        kind[~self.gold_kept] = ""
        forced_by = strings(["", FAULTS, TOKENISATION, "sentence_splitting"])[cause]
        labelled = matched.labelled & self.gold_kept
        return Items.of_errors(kind, labelled, in_budget=self.gold_kept, forced_by=forced_by)

    @cached_property
    def known(self) -> frozenset[str]:
        """The labels of gold's scheme, where that is UD. Any subtype is one of them."""
        known = self.matched.gold.derived(ud.inventory)
        return known | {
            label for label in set(self.matched.system.relation) if label.partition(":")[0] in known
        }

    def spelling(self) -> Spelling:
        def right(predicted: Strings) -> Bools:
            return np.asarray(self.attached & (predicted == self.label))

        name, size = self.matched.system.name, int(self.gold_kept.sum())
        predicted = np.where(self.gold_kept, self.predicted["label"], strings([None]))
        return find_spelling(
            name, "relations", self.label, predicted, "LAS", right, size=size, known=self.known
        )


def _renamed(relations: Strings, names: Mapping[str, str]) -> Strings:
    """A relation that is named without its subtype keeps that."""
    parts = (relation.partition(":") for relation in set(relations.tolist()))
    subtypes = {
        base + colon + rest: names[base] + colon + rest for base, colon, rest in parts if base in names
    }
    return renamed(relations, {**subtypes, **names})


def _las(matched: Matched, options: ParsingOptions, system: Corpus) -> float:
    """With other heads for the system's words."""
    pair = _Pair(replace(matched, system=system), options)
    return _LAS.of(pair.f1(pair.correct)) or 0


def _kept(corpus: Corpus, options: ParsingOptions) -> Bools:
    if not options.ignore:
        return np.ones(len(corpus), dtype=np.bool_)
    ignored = frozenset(options.ignore)
    return ~(is_among(corpus.base_relation, ignored) | is_among(corpus.relation, ignored))


def _conll_content_counts(pair: _Pair, tags: dict[str, Bools]) -> dict[str, Counts]:
    """CLAS, MLAS and BLEX (Zeman et al. 2018)."""
    gold, system, match = pair.matched.gold, pair.matched.system, pair.matched.system_word
    (gold_content, gold_function), (system_content, system_function) = (
        gold.derived(_classes),
        _classes(system),
    )
    tagged = pair.correct & tags["upos"] & tags["feats"]
    function_words = _count_children(gold, gold_function)
    same_function_words = (function_words == _count_children(gold, gold_function & tagged)) & (
        function_words == _count_children(system, system_function)[match]
    )
    right = {"clas": pair.correct, "mlas": tagged & same_function_words, "blex": pair.correct & tags["lemma"]}
    return {metric: pair.f1(words, gold_content, system_content) for metric, words in right.items()}


def _blex_counts(pair: _Pair, same_lemma: Bools) -> Counts:
    content = (_classes(side)[0] for side in (pair.matched.gold, pair.matched.system))
    return pair.f1(pair.correct & same_lemma, *content)


def _classes(corpus: Corpus) -> list[Bools]:
    return [is_among(corpus.base_relation, each) for each in (ud.CONLL_CONTENT, ud.CONLL_FUNCTION)]


def _relation_set_counts(pair: _Pair, is_word: Bools) -> dict[str, Counts]:
    """LAS over sets of gold relations. CNC is defined by exclusion, so it counts UD 1's labels too."""
    function, core = pair.matched.gold.derived(_function_and_core)
    content = is_word & ~function
    sets = {"cnc": content, "core": core, "non_core": content & ~core, "function": function}
    return {metric: pair.accuracy(pair.correct, words) for metric, words in sets.items()}


def _function_and_core(corpus: Corpus) -> list[Bools]:
    return [is_among(corpus.base_relation, each) for each in (ud.FUNCTION, ud.CORE)]


def _count_children(corpus: Corpus, children: Bools) -> Ints:
    return np.bincount(corpus.parent[children & (corpus.head > 0)], minlength=len(corpus))


TASK = Task(
    name="udp",
    wording=Wording(
        "parsing",
        "its head or its relation differs from gold (with base labels, subtypes do not count)",
        label="relation",
        example="tree",
    ),
    scale=Scale("100 minus LAS recall"),
    metrics=(*(f1_metric(name, title) for name, title in _TITLES.items()), *TAG_METRICS),
    tracked=("uas", "cnc"),
    options=ParsingOptions,
    read_gold=read_gold,
    read_train=read_train,
    evaluate=evaluate,
    check_gold=require_relations,
    several_gold_files=True,
    tags="gold",
    read_splits=read_splits,
    # In parsing these say little that FEATS do not, and would take a share of the cost of morphology.
    non_causes=("word_length", "ambiguity", "edits"),
)
