"""Verbal multiword expressions: token labels and the scores of PARSEME 1.1 (Ramisch et al. 2018)."""

from collections.abc import Iterable
from dataclasses import replace

import numpy as np
from scipy.optimize import linear_sum_assignment

from lingblame.arrays import Bools, strings
from lingblame.errors import error_at
from lingblame.formats.corpus import Corpus
from lingblame.formats.cupt import MWE_COLUMN, NO_MWE, UNANNOTATED, Mwe, mwes_by_sentence, parse_cupt, rows_of
from lingblame.formats.tagset import has_ud_tags
from lingblame.formats.text import Text
from lingblame.tasks.evaluation import Counts, Evaluation, Rules
from lingblame.tasks.words import require_same_words

_WordSets = set[frozenset[int]]


def read_gold(gold: Text, systems: Iterable[Text] = ()) -> Corpus:
    """UPOS and FEATS are kept only if they are UD's."""
    corpus = parse_cupt(gold)
    unannotated = corpus.extra[MWE_COLUMN] == UNANNOTATED
    if unannotated.any():
        cause = f"{MWE_COLUMN} is _ (not annotated); in gold, a word outside all MWEs has *"
        raise error_at(gold.name, corpus.line[unannotated.argmax()], cause)
    # Bad codes are gold's fault, so they must show now and not as a fault of each output.
    mwes_by_sentence(corpus)
    if has_ud_tags(corpus):
        return corpus
    unknown = strings(["_"] * len(corpus))
    return replace(corpus, upos=unknown, feats=unknown)


def evaluate(gold: Corpus, system: Text, rules: Rules) -> Evaluation:
    """Label words by the rule of Bollmann and Søgaard (2021, section 4.2)."""
    output = parse_cupt(system)
    is_word = _gold_words(gold, output)
    require_same_words(gold, _keep_words(output, is_word))
    expected, predicted = mwes_by_sentence(gold), _on_gold_words(mwes_by_sentence(output), is_word)
    wrong = np.zeros(len(gold), dtype=np.bool_)
    for ours, theirs in zip(expected, predicted, strict=True):
        wrong[list(_wrong_words(ours, theirs, mark_missed=rules.mark_missed_mwes))] = True
    # The official scores ignore categories, and count MWEs with the same words once.
    pairs = [
        ({mwe.words for mwe in ours}, {mwe.words for mwe in theirs})
        for ours, theirs in zip(expected, predicted, strict=True)
    ]
    return Evaluation(
        labelled=np.ones(len(gold), dtype=np.bool_),
        wrong=wrong,
        counts={
            "mwe_f1": Counts(*np.array([_mwe_counts(*pair) for pair in pairs]).T),
            "token_f1": Counts(*np.array([_token_counts(*pair) for pair in pairs]).T),
        },
        notes=_notes(gold, output, is_word),
    )


def _gold_words(gold: Corpus, output: Corpus) -> Bools:
    """False for the words of an output that are empty nodes in gold, numbered as if they were words."""
    is_word = np.ones(len(output), dtype=np.bool_)
    for block, ours, theirs in zip(gold.blocks, gold.sentences(), output.sentences(), strict=False):
        if theirs.stop - theirs.start > ours.stop - ours.start:
            nodes = [row for row in rows_of(block) if "-" not in row.identifier]
            if [node.form for node in nodes] == output.form[theirs].tolist():
                is_word[theirs] = ["." not in node.identifier for node in nodes]
    return is_word


def _keep_words(output: Corpus, kept: Bools) -> Corpus:
    forms = [output.form[words][kept[words]].tolist() for words in output.sentences()]
    return Corpus.of_words(output.name, forms, output.line[kept])


def _on_gold_words(sentences: list[list[Mwe]], is_word: Bools) -> list[list[Mwe]]:
    index = np.cumsum(is_word) - 1

    def moved(mwe: Mwe) -> Mwe:
        return Mwe(mwe.category, frozenset(int(index[word]) for word in mwe.words if is_word[word]))

    return [[mwe for mwe in map(moved, mwes) if mwe.words] for mwes in sentences]


def _wrong_words(gold: list[Mwe], system: list[Mwe], *, mark_missed: bool) -> set[int]:
    """Match each gold MWE in turn to the unused predicted MWE of its category with the largest overlap."""
    wrong: set[int] = set()
    unused = system.copy()
    for mwe in gold:
        overlaps = [len(mwe.words & other.words) * (mwe.category == other.category) for other in unused]
        if any(overlaps):
            wrong |= mwe.words ^ unused.pop(overlaps.index(max(overlaps))).words
        elif mark_missed:
            wrong |= mwe.words
    return wrong.union(*(mwe.words for mwe in unused))


def _mwe_counts(gold: _WordSets, system: _WordSets) -> tuple[int, int, int]:
    return len(gold & system), len(gold), len(system)


def _token_counts(gold: _WordSets, system: _WordSets) -> tuple[int, int, int]:
    """Correct are the words in common under the one-to-one pairing of MWEs that has the most."""
    correct = 0
    if gold and system:
        overlap = np.array([[len(ours & theirs) for theirs in system] for ours in gold])
        correct = int(overlap[linear_sum_assignment(overlap, maximize=True)].sum())
    return correct, sum(map(len, gold)), sum(map(len, system))


def _notes(gold: Corpus, output: Corpus, is_word: Bools) -> tuple[str, ...]:
    is_blank = output.extra[MWE_COLUMN] == UNANNOTATED
    oddities = [
        (output, output.line[~is_word].tolist(), "words that are empty nodes in gold are left out"),
        (output, output.line[is_blank].tolist(), f"_ in {MWE_COLUMN} is read as no MWE"),
        *(
            (corpus, _stray_codes(corpus), "MWE codes on multiword tokens and empty nodes are ignored")
            for corpus in (gold, output)
        ),
    ]
    return tuple(
        f"{corpus.name}: {what} ({len(lines)}, first at line {lines[0]})"
        for corpus, lines, what in oddities
        if lines
    )


def _stray_codes(corpus: Corpus) -> list[int]:
    """The lines that are no words and yet belong to an MWE."""
    return [
        row.line
        for block in corpus.blocks
        for row in rows_of(block)
        if not row.identifier.isdecimal() and row.code not in (NO_MWE, UNANNOTATED)
    ]
