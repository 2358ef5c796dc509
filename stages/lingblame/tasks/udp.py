"""Dependency parsing: token labels, the CoNLL 2018 scores, and those of Rehbein et al. (2017)."""

from collections.abc import Iterable

import numpy as np

from lingblame.arrays import Bools, Ints, is_among, map_distinct
from lingblame.formats import relations
from lingblame.formats.conllu import parse_conllu
from lingblame.formats.corpus import Corpus, universal_feats
from lingblame.formats.text import Text
from lingblame.formats.trees import require_heads, require_trees, tree_warning
from lingblame.tasks.alignment import align
from lingblame.tasks.evaluation import Arcs, Counts, Evaluation, Rules


def read_gold(gold: Text, systems: Iterable[Text] = ()) -> Corpus:
    corpus = parse_conllu(gold)
    require_trees(corpus)
    return corpus


def evaluate(gold: Corpus, system: Text, rules: Rules) -> Evaluation:
    return compare(gold, parse_conllu(system), rules)


def compare(gold: Corpus, system: Corpus, rules: Rules) -> Evaluation:
    """An aligned word is wrong if its head, or its relation without subtype, differs from gold."""
    require_heads(system)
    pair = _Pair(gold, system, rules)
    everything = np.ones(len(gold), dtype=np.bool_), np.ones(len(system), dtype=np.bool_)
    is_word = gold.base_relation != rules.punctuation.partition(":")[0]
    counts = {
        "words": pair.f1(pair.aligned, *everything),
        "uas": pair.f1(pair.attached, *everything),
        "las": pair.f1(pair.correct, *everything),
        "uas_no_punct": pair.accuracy(pair.attached, is_word),
        "las_no_punct": pair.accuracy(pair.correct, is_word),
    }
    if rules.ud:
        counts |= _conll_content_counts(pair) | _relation_set_counts(pair, is_word)
    labelled = pair.aligned & pair.gold_kept
    notes = (
        tree_warning(system, root_label="root" if rules.ud else None),
        _scheme_warning(gold) if rules.ud else None,
    )
    return Evaluation(
        labelled=labelled,
        wrong=labelled & ~pair.correct,
        counts=counts,
        unaligned=int(np.sum(pair.gold_kept & ~pair.aligned)),
        notes=tuple(filter(None, notes)),
        arcs=pair.arcs,
    )


class _Pair:
    """Gold and system words, lined up."""

    def __init__(self, gold: Corpus, system: Corpus, rules: Rules) -> None:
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
        self.arcs = Arcs(
            head=np.where(self.aligned, head, -1),
            relation=np.where(self.aligned, system.base_relation[self.match], "_"),
        )
        self.attached: Bools = self.arcs.head == gold.head
        self.correct: Bools = self.attached & (self.arcs.relation == gold.base_relation)
        self.gold_kept = _kept(gold, rules)
        self.system_kept = _kept(system, rules)
        self.system_kept[self.match[self.aligned]] = self.gold_kept[self.aligned]
        self.system_sentence = alignment.gold_sentence

    def f1(self, right: Bools, in_gold: Bools, in_system: Bools) -> Counts:
        system = self.system_sentence[in_system & self.system_kept]
        return Counts(
            self._per_sentence(right & in_gold),
            self._per_sentence(in_gold),
            np.bincount(system, minlength=self.gold.sentence_count),
        )

    def accuracy(self, right: Bools, in_gold: Bools) -> Counts:
        total = self._per_sentence(in_gold)
        return Counts(self._per_sentence(right & in_gold), total, total)

    def _per_sentence(self, words: Bools) -> Ints:
        return np.bincount(self.gold.sentence[words & self.gold_kept], minlength=self.gold.sentence_count)


def _kept(corpus: Corpus, rules: Rules) -> Bools:
    return ~(is_among(corpus.base_relation, rules.ignore) | is_among(corpus.relation, rules.ignore))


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
