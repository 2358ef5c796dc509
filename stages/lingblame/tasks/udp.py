"""Dependency parsing: token labels, the CoNLL 2018 scores, and those of Rehbein et al. (2017)."""

from collections.abc import Sequence
from typing import Literal

import numpy as np

from lingblame.arrays import Bools, Ints, is_among, map_distinct, strings
from lingblame.errors import LingblameError
from lingblame.formats import relations
from lingblame.formats.corpus import Corpus, concatenate, universal_feats
from lingblame.formats.inputs import Input
from lingblame.formats.treebanks import TREE_COLUMNS, read_treebank, read_words
from lingblame.formats.trees import require_heads, tree_warning
from lingblame.stats.metric import Counts, f1_metric
from lingblame.tasks.alignment import align
from lingblame.tasks.evaluation import UNALIGNED, Evaluation, Losses, Note, OutputWords, per_sentence
from lingblame.tasks.task import Options, Task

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
_KINDS = strings(["", "wrong head", "wrong relation", "wrong head and relation", UNALIGNED])


class ParsingOptions(Options):
    scheme: Literal["ud", "ud1", "ud2", "other"] = "ud"
    punctuation: str = relations.PUNCTUATION
    ignore: tuple[str, ...] = ()
    """Words with one of these gold relations get no label and enter no score."""

    @property
    def is_ud(self) -> bool:
        """Whether the scores that are defined on UD's relation sets apply."""
        return self.scheme != "other"


def read_gold(files: Sequence[Input], outputs: Sequence[Input], options: ParsingOptions) -> Corpus:
    return concatenate([read_train(file, options) for file in files])


def read_train(file: Input, options: ParsingOptions) -> Corpus:
    return read_treebank(file.read())


def evaluate(gold: Corpus, output: Input, options: ParsingOptions) -> Evaluation:
    return compare(gold, read_words(output.read(), TREE_COLUMNS), options)


def compare(gold: Corpus, system: Corpus, options: ParsingOptions) -> Evaluation:
    """An aligned word is wrong if its head, or its relation without subtype, differs from gold."""
    require_heads(system)
    pair = _Pair(gold, system, options)
    everything = np.ones(len(gold), dtype=np.bool_), np.ones(len(system), dtype=np.bool_)
    is_word = gold.base_relation != options.punctuation.partition(":")[0]
    counts = {
        "words": pair.f1(pair.aligned, *everything),
        "uas": pair.f1(pair.attached, *everything),
        "las": pair.f1(pair.correct, *everything),
        "uas_no_punct": pair.accuracy(pair.attached, is_word),
        "las_no_punct": pair.accuracy(pair.correct, is_word),
    }
    if options.is_ud:
        counts |= _conll_content_counts(pair) | _relation_set_counts(pair, is_word)
    labelled = pair.aligned & pair.gold_kept
    notes = []
    if faults := tree_warning(system, root_label="root" if options.is_ud else None):
        notes.append(Note(faults))
    if options.is_ud and (scheme := _scheme_warning(gold)):
        notes.append(Note(scheme, about_gold=True))
    return Evaluation(
        labelled=labelled,
        wrong=labelled & ~pair.correct,
        counts=counts,
        label=gold.base_relation,
        predicted=pair.predicted,
        detailed_losses=pair.losses(),
        output_words=pair.output_words,
        notes=tuple(notes),
    )


def require_relations(gold: Corpus, options: ParsingOptions) -> None:
    """A misspelt relation would silently leave its words in the scores."""
    present = {*gold.relation.tolist(), *gold.base_relation.tolist()}
    named = [("ignore", relation) for relation in options.ignore]
    named += [("punctuation", options.punctuation)] if options.punctuation != relations.PUNCTUATION else []
    for key, relation in named:
        if relation not in present:
            raise LingblameError(
                f"{gold.name}: has no relation {relation!r}, which params.yaml names as {key}"
            )


class _Pair:
    """Gold and system words, lined up."""

    def __init__(self, gold: Corpus, system: Corpus, options: ParsingOptions) -> None:
        alignment = align(gold, system)
        self.gold, self.system = gold, system
        self.match = alignment.system_word
        self.aligned = self.match >= 0
        # The spare last entry lets "no parent" (-1) look up "no gold word".
        gold_word = np.full(len(system) + 1, -1)
        gold_word[self.match[self.aligned]] = np.flatnonzero(self.aligned)
        parent = gold_word[system.parent[self.match]]
        head = np.where((parent >= 0) & (gold.sentence[parent] == gold.sentence), gold.position[parent], -1)
        head[system.head[self.match] == 0] = 0
        columns = {name: getattr(system, name) for name in ("relation", "lemma", "upos", "feats")}
        self.predicted = {
            name: np.append(column, strings([None]))[self.match]
            for name, column in {"label": system.base_relation, **columns}.items()
        } | {"head": np.where(self.aligned, head, -1)}
        self.attached: Bools = self.predicted["head"] == gold.head
        self.same_label: Bools = self.predicted["label"] == gold.base_relation
        self.correct: Bools = self.attached & self.same_label
        self.gold_kept = _kept(gold, options)
        self.system_kept = _kept(system, options)
        self.system_kept[self.match[self.aligned]] = self.gold_kept[self.aligned]
        self.output_words = OutputWords(system, gold_word[:-1], alignment.gold_sentence)

    def f1(self, right: Bools, in_gold: Bools, in_system: Bools) -> Counts:
        system = self.output_words.gold_sentence[in_system & self.system_kept]
        kept = in_gold & self.gold_kept
        sizes = np.bincount(system, minlength=self.gold.sentence_count)
        return np.column_stack([per_sentence(self.gold, right & kept, kept), sizes])

    def accuracy(self, right: Bools, in_gold: Bools) -> Counts:
        kept = in_gold & self.gold_kept
        return per_sentence(self.gold, right & kept, kept, kept)

    def losses(self) -> Losses:
        """A word cannot be right if it or its gold head is unaligned, or the system parts the two."""
        parent, sentence = self.gold.parent, self.system.sentence[self.match]
        is_cut_off = (parent >= 0) & (~self.aligned[parent] | (sentence != sentence[parent]))
        kind = np.where(self.aligned, ~self.attached + 2 * ~self.same_label, 4) * self.gold_kept
        is_forced = self.gold_kept & (~self.aligned | is_cut_off)
        return Losses(self.gold_kept, _KINDS[kind], strings(["", "segmentation"])[is_forced * 1])


def _kept(corpus: Corpus, options: ParsingOptions) -> Bools:
    ignored = frozenset(options.ignore)
    return ~(is_among(corpus.base_relation, ignored) | is_among(corpus.relation, ignored))


def _conll_content_counts(pair: _Pair) -> dict[str, Counts]:
    """CLAS, MLAS and BLEX (Zeman et al. 2018)."""
    gold, system, match = pair.gold, pair.system, pair.match
    content = [is_among(side.base_relation, relations.CONLL_CONTENT) for side in (gold, system)]
    gold_function, system_function = (
        is_among(side.base_relation, relations.CONLL_FUNCTION) for side in (gold, system)
    )
    gold_feats, system_feats = (map_distinct(universal_feats, side.feats) for side in (gold, system))
    tagged = pair.correct & (gold.upos == system.upos[match]) & (gold_feats == system_feats[match])
    function_words = _count_children(gold, gold_function)
    same_function_words = (function_words == _count_children(gold, gold_function & tagged)) & (
        function_words == _count_children(system, system_function)[match]
    )
    same_lemma = (gold.lemma == "_") | (gold.lemma == system.lemma[match])
    return {
        "clas": pair.f1(pair.correct, *content),
        "mlas": pair.f1(tagged & same_function_words, *content),
        "blex": pair.f1(pair.correct & same_lemma, *content),
    }


def _relation_set_counts(pair: _Pair, is_word: Bools) -> dict[str, Counts]:
    """LAS over sets of gold relations. CNC is defined by exclusion, so it counts UD 1's labels too."""
    function = is_among(pair.gold.base_relation, relations.FUNCTION)
    core = is_among(pair.gold.base_relation, relations.CORE)
    content = is_word & ~function
    sets = {"cnc": content, "core": core, "non_core": content & ~core, "function": function}
    return {metric: pair.accuracy(pair.correct, words) for metric, words in sets.items()}


def _count_children(corpus: Corpus, children: Bools) -> Ints:
    return np.bincount(corpus.parent[children & (corpus.head > 0)], minlength=len(corpus))


def _scheme_warning(gold: Corpus) -> str | None:
    labels = set(gold.base_relation.tolist())
    if foreign := sorted(labels - relations.UD):
        return (
            f"{gold.name}: has relations that are not UD's ({', '.join(foreign[:5])}); "
            "CLAS, MLAS, BLEX, CNC and the scores without punctuation assume UD's relations"
        )
    if old := sorted(labels & relations.UD1_ONLY):
        return (
            f"{gold.name}: has UD 1 relations ({', '.join(old[:5])}), which the official CLAS, MLAS and BLEX "
            "leave out; CNC counts them"
        )
    return None


TASK = Task(
    name="udp",
    title="parsing",
    wrong_means="its head, or its relation without subtype, differs from gold",
    metrics=tuple(f1_metric(name, title) for name, title in _TITLES.items()),
    headline="las",
    tracked=("uas", "cnc"),
    options=ParsingOptions,
    read_gold=read_gold,
    read_train=read_train,
    evaluate=evaluate,
    check_gold=require_relations,
    label_title="relation",
    loss_title="100 minus LAS recall",
    example="tree",
    has_trees=True,
    has_gold_tags=True,
    several_gold_files=True,
)
